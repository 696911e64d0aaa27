"""Scripts that reproduce an analysis. They hold numbers only: no user's text ever becomes code."""

from itertools import compress

import numpy as np

from pca_dash.core.analysis import Analysis
from pca_dash.core.decompose import largest_entries
from pca_dash.core.preprocess.step import literal
from pca_dash.core.rotation import Rotated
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
        turn=literal(analysis.shown.turn.ravel()) if isinstance(analysis.shown, Rotated) else "",
        rotation=analysis.options.rotate,
        centres=_centres(analysis),
        rank=model.rank,
        kept=kept,
        largest=largest_entries(model.loadings(range(kept))).tolist(),
        flipped=(np.flatnonzero(model.signs(range(kept)) < 0) + 1).tolist(),
    )


def _centres(analysis: Analysis) -> str:
    """Unless a rule has since refitted some of the clusters by themselves."""
    found, model = analysis.clusters, analysis.model
    if not (found and len(found.centres) > 1 and np.array_equal(found.rows, model.rows)):
        return ""
    return literal((found.centres * model.signs(range(analysis.components))).ravel())
