"""What is known of the analysis whose settings are taken."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from pca_dash.core.analysis import Analysis
from pca_dash.core.options import Options
from pca_dash.core.saving.reader import AnalysisFile
from pca_dash.tables.settled import Settled

LEAST_ALIGNED = 6  # components, since one that is not kept may still be drawn


@dataclass(frozen=True)
class Earlier:
    name: str  # of its table
    settled: Settled
    options: Options
    presentation: Mapping[str, Any]
    kept: int
    loadings: pd.DataFrame  # as they were shown
    analysis: Analysis | None  # None if it was saved without data
    unsaved: tuple[str, ...] = ()

    @classmethod
    def of(cls, analysis: Analysis) -> Earlier:
        options, shown, kept = analysis.options, analysis.shown, analysis.components
        aligned = range(min(max(kept, LEAST_ALIGNED, len(options.component_name), *options.flip), shown.rank))
        loadings = pd.DataFrame(shown.loadings(aligned), shown.variables, list(map(shown.name, aligned)))
        settled = Settled.of(analysis.dataset.without_sheet)
        return cls(analysis.dataset.name, settled, options, analysis.presentation, kept, loadings, analysis)

    @classmethod
    def in_file(cls, file: AnalysisFile) -> Earlier:
        if file.manifest.has_data:
            return cls.of(file.analysis())
        (name, settled), model = file.manifest.files["table"], file.model
        style, unsaved = file.manifest.presentation, file.manifest.unsaved
        return cls(name, settled, file.options, style, model.components, model.loadings, None, unsaved)
