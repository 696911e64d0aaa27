"""Scripts that reproduce an analysis. They hold numbers only: no user's text ever becomes code."""

import numpy as np

from pca_dash.core.analysis import Analysis
from pca_dash.core.decompose import largest_entries
from pca_dash.exports.templating import render
from pca_dash.wording import listing


def script(name: str, analysis: Analysis) -> bytes:
    model, options, kept = analysis.model, analysis.options, analysis.components
    done = {
        "as shares": options.shares,
        "logged": options.log,
        "with its gaps filled": model.prepared.complete.filled is not None,
    }
    steps = listing([step for step, used in done.items() if used])
    return render(
        name,
        steps=f", {steps}" if steps else "",
        power=options.power,
        rank=model.rank,
        kept=kept,
        largest=largest_entries(model.loadings(range(kept))).tolist(),
        flipped=(np.flatnonzero(model.signs(range(kept)) < 0) + 1).tolist(),
    )
