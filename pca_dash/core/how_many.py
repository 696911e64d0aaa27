"""Rules for the number of components."""

from dataclasses import dataclass

import numpy as np

from pca_dash.core import shuffling
from pca_dash.core.model import Model
from pca_dash.tables.arrays import Array

INSTANT_CELLS = 1e6


@dataclass(frozen=True, eq=False)
class Shuffled:
    """Parallel analysis: the 95th percentile of each eigenvalue when every column is shuffled."""

    eigenvalues: Array
    runs: int
    rows: int  # shuffled in a run; fewer than were fitted if the table is very tall
    suggested: int


def is_instant(model: Model) -> bool:
    return model.knows("shuffled") or shuffling.effort(*model.prepared.complete.values.shape).cells <= INSTANT_CELLS


def shuffled(model: Model) -> Shuffled:
    return model.remember("shuffled", lambda: _shuffle(model))


def _shuffle(model: Model) -> Shuffled:
    complete, picked, deviation = model.prepared.complete, model.prepared.picked, model.decomposition.deviation
    n, p = complete.values.shape
    if p > n:
        found = shuffling.wide_eigenvalues(model.scaled(model.prepared.matrix()))
    else:
        scales = np.outer(deviation, deviation)
        found = np.array([np.linalg.eigvalsh(run[np.ix_(picked, picked)] * scales) for run in complete.shuffled])
    found, runs, rows = found[:, ::-1][:, : model.rank], len(found), shuffling.effort(n, p).rows
    # A few runs cannot show a 95th percentile directly; tables that allow so few have nearly normal eigenvalues.
    line = np.quantile(found, 0.95, axis=0) if runs >= 40 else found.mean(0) + 2 * found.std(0, ddof=1)
    above = model.eigenvalues > line * (1 + 1e-6)
    return Shuffled(line, runs, rows, model.rank if above.all() else int(above.argmin()))


def elbow(model: Model) -> int:
    """The components before the point of the scree that lies furthest below the line between its ends."""
    values = model.eigenvalues[:50]
    return max(1, int(np.argmax(np.linspace(values[0], values[-1], len(values)) - values)))


def for_threshold(model: Model, threshold: float) -> int | None:
    """None if it takes more components than were computed."""
    reached = np.cumsum(model.shares) >= threshold - 1e-12
    return int(reached.argmax()) + 1 if reached.any() else None if model.decomposition.truncated else model.rank


def above_one(model: Model) -> int | None:
    """Kaiser's rule, which makes sense for standardised variables only."""
    return int(np.sum(model.eigenvalues > 1 + 1e-12)) if model.key.power == 1 else None
