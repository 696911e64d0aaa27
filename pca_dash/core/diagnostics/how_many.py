"""Rules for the number of components."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pca_dash.core import shuffling
from pca_dash.core.decompose import decompose
from pca_dash.core.model import Model
from pca_dash.tables.arrays import Array, spread

INSTANT_CELLS = 1e6
CLOSED = 0.1  # the spread of the totals, as a share of what unrelated variables would give
ENOUGH_RUNS = 40  # to show a percentile; tables that allow fewer have nearly normal eigenvalues


@dataclass(frozen=True, eq=False)
class Shuffled:
    """Parallel analysis: how high each eigenvalue comes by chance, when every column is shuffled."""

    eigenvalues: Array
    runs: int
    rows: int  # shuffled in a run; fewer than were fitted if the table is very tall
    suggested: int

    @property
    def words(self) -> str:
        """What the line is."""
        measure = "95th percentile" if self.runs >= ENOUGH_RUNS else "mean plus two standard deviations"
        return f"the {measure} of {self.runs} seeded shuffles"


class Variance(NamedTuple):
    """What a scree shows."""

    eigenvalues: Array
    total: float
    is_truncated: bool
    shuffled: Array | None

    @classmethod
    def of(cls, model: Model, with_shuffled: bool = True) -> Variance:
        line = shuffled(model).eigenvalues if with_shuffled else None
        return cls(model.eigenvalues, model.scaling.total_variance, model.decomposition.truncated, line)


def is_instant(model: Model) -> bool:
    return model.knows("shuffled") or shuffling.effort(*model.prepared.complete.values.shape).cells <= INSTANT_CELLS


def shuffled(model: Model) -> Shuffled:
    return model.remember("shuffled", lambda: _shuffle(model))


def _shuffle(model: Model) -> Shuffled:
    complete, picked = model.prepared.complete, model.prepared.picked
    n, p = complete.values.shape
    observed, deviation = _without_fills(model) if complete.fill else (model.eigenvalues, model.scaling.deviation)
    if not model.is_plain:
        found = _with_weights_or_levels(model, deviation)
    elif p > n:
        found = shuffling.wide_eigenvalues(model.scaling.apply(model.prepared.observed()))
    else:
        scales = np.outer(deviation, deviation)
        found = np.array([np.linalg.eigvalsh(run[np.ix_(picked, picked)] * scales) for run in complete.shuffled])
    found, runs, rows = found[:, ::-1][:, : model.rank], len(found), shuffling.effort(n, p).rows
    line = np.quantile(found, 0.95, axis=0) if runs >= ENOUGH_RUNS else found.mean(0) + 2 * found.std(0, ddof=1)
    # Filling raises an eigenvalue by no evidence, so its line rises with it.
    line *= model.eigenvalues / observed
    if model.key.shares or (
        not model.dataset.indicators and _is_closed(model)
    ):  # its variance has one dimension fewer than its shuffles'
        line *= len(picked) / (len(picked) - 1)
    above = model.eigenvalues > line * (1 + 1e-6)
    return Shuffled(line, runs, rows, model.rank if above.all() else int(above.argmin()))


def _with_weights_or_levels(model: Model, deviation: Array) -> Array:
    complete, picked, n = model.prepared.complete, model.prepared.picked, len(model.rows)
    effort = shuffling.effort(n, len(picked))
    some, weights = spread(n, effort.rows), np.ones(n) if model.weights is None else model.weights
    sample = shuffling.centred(model.prepared.observed(some))
    sources = np.unique(list(map(model.dataset.source_of, model.variables)), return_inverse=True)[1]
    if len(picked) > n:
        return shuffling.wide_by_source(sample, weights, sources, deviation, effort.runs)
    reduced = complete.reduced_without_fills if complete.fill else complete.reduced
    root = reduced.root[:, picked] / model.scaling.scale
    covariance = root.T @ root / (model.size - 1)
    return shuffling.by_source(sample, weights[some], complete.worth, sources, covariance, effort.runs)


def _is_closed(model: Model) -> bool:
    """Whether the rows add up to one total, but for rounding."""
    reduced, picked = model.prepared.complete.reduced, model.prepared.picked
    totals = reduced.root @ np.bincount(picked, minlength=len(reduced.mean))
    unrelated = np.linalg.norm(reduced.deviation[picked]) * np.sqrt(reduced.rows - 1)
    return bool(np.linalg.norm(totals) < CLOSED * unrelated)


def _without_fills(model: Model) -> tuple[Array, Array]:
    """The eigenvalues and the scaled columns' standard deviations, with each gap at its column's mean."""
    reduced, picked = model.prepared.complete.reduced_without_fills, model.prepared.picked
    found = decompose(reduced, picked, model.scaling).eigenvalues[: model.rank]
    return np.append(found, model.eigenvalues[len(found) :]), reduced.deviation[picked] / model.scaling.scale


def elbow(model: Model) -> int:
    """The components before the point of the scree that lies furthest below the line between its ends."""
    values = model.eigenvalues[:50]
    return max(1, int(np.argmax(np.linspace(values[0], values[-1], len(values)) - values)))


def for_threshold(model: Model, threshold: float) -> int | None:
    """None if it takes more components than were computed, or if what was lost with the gaps keeps it out of reach."""
    reached = np.cumsum(model.shares) >= threshold - 1e-12
    return int(reached.argmax()) + 1 if reached.any() else model.rank if _is_whole(model) else None


def _is_whole(model: Model) -> bool:
    return not (model.decomposition.truncated or model.scaling.allows_for_gaps)


def above_one(model: Model) -> int | None:
    """Kaiser's rule, which makes sense for standardised variables only."""
    return int(np.sum(model.eigenvalues > 1 + 1e-12)) if model.key.power == 1 else None
