"""How far each row lies within the kept components (T²) and away from them (Q), and the limits for both."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pca_dash.core.decompose import blocks
from pca_dash.core.model import Model
from pca_dash.memo import lazy
from pca_dash.tables.arrays import Array, spread

LEVELS = ("usual", "unusual", "extreme")
ALPHA = 0.05
GROSS = 7  # robust standard deviations of Q's cube root
MOST_GROSS = 20_000


class Limits(NamedTuple):
    """Infinite where the statistic cannot tell rows apart."""

    unusual: float
    extreme: float


@dataclass(frozen=True, eq=False)
class Distances:
    t2: Array
    q: Array
    t2_limits: Limits
    q_limits: Limits

    @lazy
    def level(self) -> Array:
        unusual = (self.t2 > self.t2_limits.unusual) | (self.q > self.q_limits.unusual)
        extreme = (self.t2 > self.t2_limits.extreme) | (self.q > self.q_limits.extreme)
        return np.asarray(unusual.astype(np.int8) + extreme)

    @lazy
    def oddness(self) -> Array:
        """How near a row comes to its nearer extreme limit; above 1 it is past it."""
        if np.isinf([self.t2_limits.extreme, self.q_limits.extreme]).all():
            return self.t2
        return np.asarray(np.maximum(self.t2 / self.t2_limits.extreme, self.q / self.q_limits.extreme))

    def ranked(self, most: int, among: Array | None = None) -> Array:
        rows = np.arange(len(self.t2)) if among is None else among
        priority = -(self.level + np.tanh(self.oddness / 100))[rows]
        top = np.argpartition(priority, most)[:most] if len(rows) > most else np.arange(len(rows))
        return np.asarray(rows[top[np.argsort(priority[top], kind="stable")]])


def of_fitted_rows(model: Model, kept: int) -> Distances:
    return model.remember(("distances", kept), lambda: _of_fitted_rows(model, kept))


def _of_fitted_rows(model: Model, kept: int) -> Distances:
    from scipy.special import betainccinv

    n, loadings = len(model.rows), model.loadings(range(kept))
    t2, q = np.empty(n), np.empty(n)
    for block in blocks(n, len(model.variables), least=64):
        t2[block], q[block] = _t2_and_q(model, model.scaled(model.prepared.matrix(block)), loadings)
    moments = _residual_moments(model, kept, q)
    if moments is None:
        q[:] = 0
    tails = _tails(n, moments)
    t2_limits = (n - 1) ** 2 / n * betainccinv(kept / 2, (n - kept - 1) / 2, tails) if kept < n - 1 else tails * np.inf
    return Distances(t2, q, Limits(*t2_limits.tolist()), _q_limits(moments, tails))


def of_new_rows(model: Model, kept: int, scaled: Array) -> Distances:
    from scipy.special import fdtri

    n = len(model.rows)
    t2, q = _t2_and_q(model, scaled, model.loadings(range(kept)))
    moments = _residual_moments(model, kept, of_fitted_rows(model, kept).q)
    if kept == len(model.variables):
        q[:] = 0
    tails = _tails(len(scaled), moments)
    t2_limits = kept * (n * n - 1) / (n * (n - kept)) * fdtri(kept, n - kept, 1 - tails)
    # The fit bends towards its own rows. A new row also meets the error in the means, scales and directions.
    free = max(n - 1 - kept, 1)
    growth = (n + 1) / n * ((n - 1) / free) ** 2 * ((n - 1) / max(n - 3, 1)) ** model.key.power
    return Distances(
        t2, q, Limits(*t2_limits.tolist()), Limits(*(growth * limit for limit in _q_limits(moments, tails)))
    )


def _t2_and_q(model: Model, scaled: Array, loadings: Array) -> tuple[Array, Array]:
    scores = loadings.T @ scaled.T
    residuals = scaled.T - loadings @ scores
    return 1 / model.eigenvalues[: len(scores)] @ scores**2, np.einsum("ij,ij->j", residuals, residuals)


def _tails(rows: int, moments: Array | None) -> Array:
    """The chance of passing each limit. The extreme one is shared among all rows and both statistics."""
    tests = max(rows, 1) * (1 if moments is None else 2)
    return np.array([ALPHA, -np.expm1(np.log1p(-ALPHA) / tests)])


def _q_limits(moments: Array | None, tails: Array) -> Limits:
    from scipy.special import chdtri

    if moments is None:
        return Limits(np.inf, np.inf)
    first, second, third = moments  # the last two in units of the first, so that they cannot overflow
    h = second**3 / third**2
    return Limits(*(first * (1 + (chdtri(h, tails) - h) * np.sqrt(second / h))).tolist())


def _residual_moments(model: Model, kept: int, q: Array) -> Array | None:
    """θ1, θ2 / θ1² and θ3 / θ1³ of the discarded eigenvalues. None if nothing was discarded."""
    discarded, n = model.eigenvalues[kept:], len(q)
    gross = _gross_rows(q) if len(discarded) else q[:0]
    if len(gross):
        # Gross outliers would widen the limit until it hid them, so their share is taken out.
        scores = model.scores(range(kept, model.rank), gross)
        cleaned = np.linalg.eigvalsh(np.diag(discarded * (n - 1)) - scores.T @ scores) / (n - 1 - len(gross))
        discarded = np.maximum(cleaned, discarded[0] * 1e-14)
    if model.decomposition.truncated:
        others = min(n - 1, len(model.variables)) - model.rank
        rest = model.decomposition.total_variance - model.eigenvalues.sum()
        discarded = np.append(discarded, np.full(others, max(rest, 1e-300) / others))
    if not len(discarded):
        return None
    shares = discarded / discarded.sum()
    return np.array([discarded.sum(), np.sum(shares**2), np.sum(shares**3)])


def _gross_rows(q: Array) -> Array:
    roots = np.cbrt(q[spread(len(q), 20_000)])
    middle = np.median(roots)
    width = 1.4826 * np.median(np.abs(roots - middle))
    gross = np.flatnonzero(q > (middle + GROSS * max(width, 0.05 * middle)) ** 3)
    return gross if len(q) >= 12 and width and len(gross) <= min(len(q) / 4, MOST_GROSS) else gross[:0]


def variable_shares(model: Model, kept: int, scaled_row: Array, limits: Distances) -> Array:
    """Each variable's share in a row's oddness: its parts in T² and in Q, each measured against its limit."""
    in_t2, in_q = variable_parts(model, kept, scaled_row)
    t2_limit = limits.t2_limits.unusual
    parts = np.maximum(in_t2 / (t2_limit if np.isfinite(t2_limit) else 1) + in_q / limits.q_limits.unusual, 0)
    return np.asarray(parts / (parts.sum() or 1))


def variable_parts(model: Model, kept: int, scaled_row: Array) -> tuple[Array, Array]:
    """Each variable's part in a row's T² and in its Q. Both add up to the whole."""
    loadings = model.loadings(range(kept))
    scores = scaled_row @ loadings
    return scaled_row * (loadings @ (scores / model.eigenvalues[:kept])), (scaled_row - loadings @ scores) ** 2
