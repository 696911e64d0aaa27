"""Keeping a refit from mirroring the picture."""

import numpy as np
import pandas as pd

from pca_dash.core.interpret.associations import correlation
from pca_dash.core.model import Model
from pca_dash.tables.arrays import spread

FIRST_COMPONENTS = 4
SAMPLE_CELLS = 200_000
ALIKE = 0.5  # the correlation from which two components count as the same one
CONGRUENT = 0.85  # the cosine between their loadings from which one name suits both


def are_alike(before: Model, after: Model, component: int) -> bool:
    """Whether a component is made of much the same variables, whichever way it runs."""
    if component >= min(before.rank, after.rank):
        return False
    old, new = (pd.Series(model.loadings([component])[:, 0], model.variables) for model in (before, after))
    return bool(abs((old * new).sum()) > CONGRUENT * np.linalg.norm(old) * np.linalg.norm(new))


def matching_flips(before: Model, after: Model, plotted: tuple[int, ...]) -> tuple[int, ...]:
    """The flips that make the new components run the same way as the old ones, where they resemble them."""
    rank = min(before.rank, after.rank)
    components = [component for component in sorted({*range(FIRST_COMPONENTS), *plotted}) if component < rank]
    flips = {number for number in after.flip if number <= after.rank}
    new = spread(len(after.rows), int(np.clip(SAMPLE_CELLS / len(after.variables), 30, 1000)))
    old = np.minimum(np.searchsorted(before.rows, after.rows[new]), len(before.rows) - 1)
    shared = before.rows[old] == after.rows[new]
    if shared.sum() >= 3:
        pairs = zip(
            components, before.scores(components, old[shared]).T, after.scores(components, new[shared]).T, strict=True
        )
        flips ^= {component + 1 for component, was, now in pairs if correlation(was, now[:, None])[0] < -ALIKE}
    return tuple(sorted(flips))
