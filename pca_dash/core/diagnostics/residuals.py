"""What the kept components leave of each fitted row, and how much of that to expect."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pca_dash.core.decompose import blocks
from pca_dash.core.model import Model
from pca_dash.core.preprocess.fill import Fill
from pca_dash.tables.arrays import Array, spread

GROSS = 7  # robust standard deviations of Q's cube root
LEAST_ROWS = 12  # to call any of them gross
SAMPLE_CELLS, LEAST_SAMPLE = 1_000_000, 600  # of the residuals, where the eigenvalues do not tell their shape


class Moments(NamedTuple):
    """θ1, θ2 / θ1² and θ3 / θ1³, which cannot overflow. Q has mean θ1 and variance 2 θ2."""

    first: float
    second: float
    third: float

    def with_second(self, second: float) -> "Moments":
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


def t2_and_misfit(model: Model, scaled: Array, loadings: Array) -> tuple[Array, Array]:
    """The misfit has a row for each variable."""
    scores = loadings.T @ scaled.T
    return 1 / model.eigenvalues[: len(scores)] @ scores**2, scaled.T - loadings @ scores


def room(t2: Array, ceiling: float) -> Array:
    """The share of its Q that a row keeps, since the components lean towards rows that are far out."""
    shares = t2 / -ceiling
    shares += 1
    return np.asarray(np.maximum(shares, 1e-9, out=shares))


def _observed_misfit(model: Model, loadings: Array, rows: Array | slice) -> tuple[Array, Array]:
    t2, misfit = t2_and_misfit(model, model.scaled(rows), loadings)
    if fill := model.prepared.complete.fill:
        misfit *= ~fill.cells[rows][:, model.prepared.picked].T
    return t2, misfit


def _of(model: Model, kept: int) -> Residuals:
    n, p, loadings = len(model.rows), len(model.variables), model.loadings(range(kept))
    t2, q = np.empty(n), np.empty(n)
    for block in blocks(n, p, least=64):
        t2[block], misfit = _observed_misfit(model, loadings, block)
        q[block] = np.einsum("ij,ij->j", misfit, misfit)
    if kept == model.rank and not model.decomposition.truncated:
        return Residuals(t2, np.zeros(n), None, np.ones(n, bool))
    fill, expected = model.prepared.complete.fill, room(t2, (n - 1) ** 2 / n)
    if fill:
        expected *= (seen := _seen_shares(model, fill, loadings))
    ordinary = ~_are_gross(q, expected)
    first = float(q.sum(where=ordinary) / expected.sum(where=ordinary))
    if ordinary.all() and not (fill or model.decomposition.truncated):
        shares = model.eigenvalues[kept:] / model.eigenvalues[kept:].sum()
        return Residuals(t2, q, _unbiased(first, np.sum(shares**2), np.sum(shares**3), n - 1 - kept), ordinary)
    rows = np.flatnonzero(ordinary)
    rows = rows[_sample(len(rows), p)]
    misfit = _observed_misfit(model, loadings, rows)[1]
    misfit /= np.linalg.norm(misfit) or 1
    moments = _of_sample(first, misfit, n, kept)
    if fill:
        # θ2 has a part from each residual's variance, and one from their covariances, which gaps hide more of.
        alone = min(float(np.sum(np.einsum("ij,ij->i", misfit, misfit) ** 2)), moments.second)
        together = (moments.second - alone) / seen[rows].mean() ** 2
        moments, partial = moments.with_second(min(alone + together, 1)), fill.rows
        mean, seconds = first * expected[partial], np.minimum(alone / seen[partial] + together, 1)
        q[partial] = mean / seen[partial] * _as_if_complete(q[partial] / (mean + 1e-300), seconds, moments.second)
    return Residuals(t2, q, moments, ordinary)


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
    # The scores are fitted to fewer cells, and so take up more of them.
    return np.asarray(np.maximum((1 - lost) * (1 - kept / p * fill.per_row / (p - 1)), 1e-6))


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
    return _unbiased(first, np.sum(product**2), np.sum(product @ product * product), freedom)


def _unbiased(first: float, squares: float, cubes: float, m: float) -> Moments:
    """Sample eigenvalues on m degrees of freedom lie further apart than the true ones. They add up to 1 here."""
    if m < 2.5:
        return possible(first, squares, cubes)
    second = m**2 / ((m - 1) * (m + 2)) * (squares - 1 / m)
    third = m**4 / ((m - 1) * (m - 2) * (m + 2) * (m + 4)) * (cubes - 3 * squares / m + 2 / m**2)
    return possible(first, second, third)


def possible(first: float, second: float, third: float) -> Moments:
    second = float(np.clip(second, 1e-6, 1))
    return Moments(first, second, float(np.clip(third, second**2, second**1.5)))


def _are_gross(q: Array, expected: Array) -> Array:
    """Such rows would widen the limit until it hid them."""
    some = spread(len(q), 20_000)
    roots = np.cbrt(q[some] / expected[some])
    middle = np.median(roots)
    width = 1.4826 * np.median(np.abs(roots - middle))
    gross = q > expected * (middle + GROSS * max(width, 0.05 * middle)) ** 3
    return np.asarray(gross & bool(len(q) >= LEAST_ROWS and width and gross.sum() <= len(q) / 4))
