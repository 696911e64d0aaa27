"""What the kept components leave of each fitted row, and how much of that to expect."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pca_dash.core.decompose import blocks
from pca_dash.core.model import Model
from pca_dash.core.preprocess.fill import Fill
from pca_dash.tables.arrays import Array, spread

GROSS = 7  # robust standard deviations of Q's cube root
ROWS_FOR_GROSS = 12
MOST_STEPS, LEAST_SEEN = 6, 0.3
SAMPLE_CELLS, LEAST_SAMPLE = 1_000_000, 600  # of the residuals, where the eigenvalues do not tell their shape


class Moments(NamedTuple):
    """θ1, θ2 / θ1² and θ3 / θ1³, which cannot overflow. Q has mean θ1 and variance 2 θ2."""

    first: float
    second: float
    third: float

    def with_second(self, second: float) -> Moments:
        """Of the same skewness, if a sum of squares can have it."""
        return possible(self.first, second, self.third * (second / self.second) ** 1.5)


@dataclass(frozen=True, eq=False)
class Residuals:
    t2: Array
    q: Array
    moments: Moments | None  # for a complete row at the centre; None if nothing was discarded
    ordinary: Array  # the rows that are not gross outliers


def of(model: Model, kept: int) -> Residuals:
    return model.remember(("residuals", kept), lambda: _of(model, kept))


def t2_and_misfit(eigenvalues: Array, scaled: Array, loadings: Array) -> tuple[Array, Array]:
    """The misfit has a row for each variable."""
    scores = loadings.T @ scaled.T
    return 1 / eigenvalues[: len(scores)] @ scores**2, scaled.T - loadings @ scores


def t2_ceiling(n: int) -> float:
    """The most that the T² of one of n fitted rows can be."""
    return (n - 1) ** 2 / n


def room(t2: Array, ceiling: float) -> Array:
    """The share of its Q that a row keeps, since the components lean towards rows that are far out."""
    shares = t2 / -ceiling
    shares += 1
    return np.asarray(np.maximum(shares, 1e-9, out=shares))


def _observed_misfit(model: Model, loadings: Array, rows: Array | slice) -> tuple[Array, Array]:
    t2, misfit = t2_and_misfit(model.eigenvalues, model.scaled(rows), loadings)
    if fill := model.prepared.complete.fill:
        refit_scores(misfit, loadings, ~fill.cells[rows][:, model.prepared.picked].T)
    return t2, misfit


def refit_scores(misfit: Array, loadings: Array, known: Array) -> None:
    """To the known cells alone, so that a poor fill is not laid at a row's door. Conjugate gradients, in place."""
    misfit *= known
    direction, before = np.zeros((loadings.shape[1], misfit.shape[1])), np.array(np.inf)
    for _ in range(min(loadings.shape[1], MOST_STEPS)):
        slope = loadings.T @ misfit
        size = np.einsum("ij,ij->j", slope, slope)
        direction = slope + size / before * direction
        change = loadings @ direction
        change *= known
        before, length = np.where(size > 0, size, np.inf), np.einsum("ij,ij->j", change, change)
        change *= np.einsum("ij,ij->j", change, misfit) / np.where(length > 0, length, np.inf)
        misfit -= change


def _of(model: Model, kept: int) -> Residuals:
    n, p, loadings = model.size, len(model.variables), model.loadings(range(kept))
    t2, q = np.empty((2, len(model.rows)))
    for block in blocks(len(q), p, least=64):
        t2[block], misfit = _observed_misfit(model, loadings, block)
        q[block] = np.einsum("ij,ij->j", misfit, misfit)
    if kept == model.rank and not model.decomposition.truncated:
        return Residuals(t2, np.zeros(len(q)), None, np.ones(len(q), bool))
    fill, kept_share = model.prepared.complete.fill, room(t2, t2_ceiling(n))
    seen = _seen_shares(model, fill, loadings) if fill else None
    expected = kept_share if seen is None else kept_share * seen
    ordinary = ~_are_gross(q, expected)
    first = float(q.sum(where=ordinary) / expected.sum(where=ordinary))
    if ordinary.all() and not (fill or model.decomposition.truncated):
        shares = model.eigenvalues[kept:] / model.eigenvalues[kept:].sum()
        return Residuals(t2, q, _unbiased(first, np.sum(shares**2), np.sum(shares**3), n - 1 - kept, p), ordinary)
    rows = np.flatnonzero(ordinary)
    rows = rows[_sample(len(rows), p)]
    misfit = _observed_misfit(model, loadings, rows)[1]
    misfit /= np.linalg.norm(misfit) or 1
    moments = _of_sample(first, misfit, n, kept)
    if seen is None:
        return Residuals(t2, q, moments, ordinary)
    alone, together = _parts_of_second(misfit, moments.second, float(seen[rows].mean()))
    moments = moments.with_second(min(alone + together, 1))
    whole = _as_if_complete(q / (first * expected + 1e-300), np.minimum(alone / seen + together, 1), moments.second)
    return Residuals(t2, np.where(seen < 1, first * kept_share * whole, q), moments, ordinary)


def _parts_of_second(misfit: Array, second: float, seen: float) -> tuple[float, float]:
    """That from the residuals' variances, and that from their covariances, of which gaps hide more."""
    alone = min(float(np.sum(np.einsum("ij,ij->i", misfit, misfit) ** 2)), second)
    return alone or second, (second - alone) / max(seen, LEAST_SEEN) ** 2


def _sample(rows: int, variables: int) -> Array:
    return spread(rows, max(LEAST_SAMPLE, SAMPLE_CELLS // variables))


def _seen_shares(model: Model, fill: Fill, loadings: Array) -> Array:
    """How much of a complete row's Q each row can show in the cells that it has."""
    picked, (p, kept) = model.prepared.picked, loadings.shape
    misfit = _observed_misfit(model, loadings, _sample(len(model.rows), p))[1]
    variances = np.zeros(fill.cells.shape[1])
    variances[picked] = np.einsum("ij,ij->i", misfit, misfit) / np.maximum(np.sum(misfit != 0, axis=1), 1)
    weights = variances / (variances.sum() or 1)
    lost = np.concatenate([fill.cells[block] @ weights for block in blocks(*fill.cells.shape)])
    # The scores take up as many degrees of freedom of fewer cells.
    freedom = np.maximum(1 - kept / np.maximum(p - fill.per_row, 1), 0) / (1 - kept / p)
    return np.asarray(np.maximum((1 - lost) * freedom, 1e-6))


def _as_if_complete(ratios: Array, seconds: Array, second: float) -> Array:
    """Each Q over its mean, turned into one that is as rare in a complete row (by Wilson and Hilferty's cube root)."""
    normal = (np.cbrt(ratios) - 1 + 2 * seconds / 9) / np.sqrt(2 * seconds / 9)
    return np.asarray(np.maximum(1 - 2 * second / 9 + normal * np.sqrt(2 * second / 9), 0) ** 3)


def _of_sample(first: float, misfit: Array, n: int, kept: int) -> Moments:
    """From the residuals of some of n rows, scaled to a sum of squares of 1."""
    p, rows = misfit.shape
    product = misfit @ misfit.T if p < rows else misfit.T @ misfit
    fitted = (kept + 1) / n  # the share of the degrees of freedom
    freedom = rows * (1 - fitted) / (1 - fitted + fitted * (rows - 1) / (n - 1))
    return _unbiased(first, np.sum(product**2), np.sum(product @ product * product), freedom, p)


def _unbiased(first: float, squares: float, cubes: float, m: float, p: int) -> Moments:
    """Sample eigenvalues on m degrees of freedom lie further apart than the true ones. They add up to 1 here."""
    if m < 2.5:
        return possible(first, squares, cubes)
    second = m**2 / ((m - 1) * (m + 2)) * (squares - 1 / m)
    third = m**4 / ((m - 1) * (m - 2) * (m + 2) * (m + 4)) * (cubes - 3 * squares / m + 2 / m**2)
    return possible(first, max(second, 1 / p), third)  # p equal variances have the least


def possible(first: float, second: float, third: float) -> Moments:
    second = float(min(second, 1))
    return Moments(first, second, float(np.clip(third, second**2, second**1.5)))


def _are_gross(q: Array, expected: Array) -> Array:
    """Such rows would widen the limit until it hid them."""
    some = spread(len(q), 20_000)
    roots = np.cbrt(q[some] / expected[some])
    middle = np.median(roots)
    width = 1.4826 * np.median(np.abs(roots - middle))
    gross = q > expected * (middle + GROSS * max(width, 0.05 * middle)) ** 3
    return np.asarray(gross & bool(len(q) >= ROWS_FOR_GROSS and width and gross.sum() <= len(q) / 4))
