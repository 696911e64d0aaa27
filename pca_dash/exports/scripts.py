"""Scripts that reproduce an analysis. They hold numbers only: no user's text ever becomes code."""

from itertools import compress

import numpy as np

from pca_dash.core.analysis import Analysis
from pca_dash.core.decompose import largest_entries
from pca_dash.exports.templating import render


def script(name: str, analysis: Analysis) -> bytes:
    model, kept = analysis.model, analysis.components
    return render(
        name,
        is_filled=model.prepared.filled is not None,
        has_inputs=model.prepared.reversible_steps is None,
        is_weighted=model.weights is not None,
        categories=len(set(map(model.dataset.source_of, compress(model.variables, model.is_level)))),
        cuts=[len(model.dataset.source_of(name)) for name in compress(model.variables, model.is_level)],
        steps=[step.code for step in model.prepared.steps],
        scaling=model.scaling.code,
        rank=model.rank,
        kept=kept,
        largest=largest_entries(model.loadings(range(kept))).tolist(),
        flipped=(np.flatnonzero(model.signs(range(kept)) < 0) + 1).tolist(),
    )
