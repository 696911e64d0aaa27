"""How far each row lies within the kept components (T²) and away from them (Q), and the limits for both."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pca_dash.core.diagnostics import left_out, residuals
from pca_dash.core.diagnostics.assumptions import why_absent
from pca_dash.core.diagnostics.residuals import Moments
from pca_dash.core.model import Model
from pca_dash.tables.arrays import Array

LEVELS = ("usual", "unusual", "extreme")
ALPHA = 0.05
ASSUMPTION = "The limits assume one bell-shaped cloud. Skew, or groups far apart, also put rows past them."


class Limits(NamedTuple):
    """Infinite where the statistic cannot tell rows apart."""

    unusual: float
    extreme: float


NO_LIMITS = Limits(np.inf, np.inf)


@dataclass(frozen=True, eq=False)
class Distances:
    t2: Array
    q: Array
    t2_limits: Limits
    q_limits: Limits  # for a row at the centre
    t2_ceiling: float = np.inf  # a row so far out would pull the components onto itself, and have no Q
    why_unjudged: str = ""  # the limits are then infinite, and the levels mean nothing

    @property
    def level_names(self) -> tuple[str, ...]:
        return ("not judged",) * len(LEVELS) if self.why_unjudged else LEVELS

    @property
    def known_level(self) -> Array:
        return np.full(len(self.t2), np.nan) if self.why_unjudged else self.level

    @cached_property
    def _q_at_centre(self) -> Array:
        return np.asarray(self.q / residuals.room(self.t2, self.t2_ceiling))

    @cached_property
    def level(self) -> Array:
        unusual = (self.t2 > self.t2_limits.unusual) | (self._q_at_centre > self.q_limits.unusual)
        extreme = (self.t2 > self.t2_limits.extreme) | (self._q_at_centre > self.q_limits.extreme)
        return np.asarray(unusual.astype(np.int8) + extreme)

    @cached_property
    def oddness(self) -> Array:
        """How near a row comes to its nearer extreme limit; above 1 it is past it."""
        if np.isinf([self.t2_limits.extreme, self.q_limits.extreme]).all():
            return self.t2
        return np.asarray(np.maximum(self.t2 / self.t2_limits.extreme, self._q_at_centre / self.q_limits.extreme))

    def ranked(self, most: int, among: Array | None = None) -> Array:
        rows = np.arange(len(self.t2)) if among is None else among
        priority = -(self.level + np.tanh(self.oddness / 100))[rows]
        top = np.argpartition(priority, most)[:most] if len(rows) > most else np.arange(len(rows))
        return np.asarray(rows[top[np.argsort(priority[top], kind="stable")]])


def of_fitted_rows(model: Model, kept: int) -> Distances:
    return model.remember(("distances", kept), lambda: _of_fitted_rows(model, kept))


def _of_fitted_rows(model: Model, kept: int) -> Distances:
    from scipy.special import betainccinv

    n, found = model.size, residuals.of(model, kept)
    if why := why_absent(model, "outlier limits"):
        return Distances(found.t2, found.q, NO_LIMITS, NO_LIMITS, why_unjudged=why)
    tails, ceiling = _tails(n, found.moments), residuals.t2_ceiling(n)
    t2_limits = ceiling * betainccinv(kept / 2, (n - kept - 1) / 2, tails) if kept < n - 1 else tails * np.inf
    return Distances(found.t2, found.q, Limits(*t2_limits.tolist()), _q_limits(found.moments, tails), ceiling)


@dataclass(frozen=True, eq=False)
class Yardstick:
    """What new rows are measured and judged by."""

    rows: int  # that were fitted
    eigenvalues: Array  # of the kept components, without any rotation
    loadings: Array
    moments: Moments | None  # of the Q of new rows
    why_unjudged: str

    @classmethod
    def of(cls, model: Model, kept: int) -> Yardstick:
        def find() -> Yardstick:
            why = why_absent(model, "outlier limits")
            moments = None if why else left_out.moments(model, kept)
            return cls(model.size, model.eigenvalues[:kept], model.loadings(range(kept)), moments, why)

        return model.remember(("yardstick", kept), find)

    def measure(self, scaled: Array, filled: Array | None = None) -> tuple[Array, Array]:
        """T² and Q."""
        t2, misfit = residuals.t2_and_misfit(self.eigenvalues, scaled, self.loadings)
        if filled is not None and filled.any():
            residuals.refit_scores(misfit, self.loadings, ~filled.T)
        return t2, np.einsum("ij,ij->j", misfit, misfit) * (len(self.eigenvalues) < len(self.loadings))

    def judge(self, t2: Array, q: Array) -> Distances:
        from scipy.special import fdtri, ndtr, stdtrit

        if self.why_unjudged:
            return Distances(t2, q, NO_LIMITS, NO_LIMITS, why_unjudged=self.why_unjudged)
        n, kept, tails = self.rows, len(self.eigenvalues), _tails(len(t2), self.moments)
        t2_limits = kept * (n * n - 1) / (n * (n - kept)) * fdtri(kept, n - kept, 1 - tails)
        # The spread of Q is itself an estimate, as in Student's t.
        cautious = ndtr(stdtrit(max(n - 1 - kept, 3), tails))
        return Distances(t2, q, Limits(*t2_limits.tolist()), _q_limits(self.moments, cautious))


def _tails(rows: int, moments: Moments | None) -> Array:
    """The chance of passing each limit. The extreme one is shared among all rows and both statistics."""
    tests = max(rows, 1) * (1 if moments is None else 2)
    return np.array([ALPHA, -np.expm1(np.log1p(-ALPHA) / tests)])


def _q_limits(moments: Moments | None, tails: Array) -> Limits:
    from scipy.special import chdtri

    if moments is None:
        return NO_LIMITS
    first, second, third = moments
    h = second**3 / third**2
    return Limits(*(first * (1 + (chdtri(h, tails) - h) * np.sqrt(second / h))).tolist())


def variable_shares(eigenvalues: Array, loadings: Array, scaled: Array, known: Array | bool, found: Distances) -> Array:
    """Each `known` variable's share in each row's oddness: its parts in T² and in Q, measured against their limits."""
    in_t2, in_q = variable_parts(eigenvalues, loadings, scaled)
    t2_limit = found.t2_limits.unusual
    parts = np.maximum(in_t2 / (t2_limit if np.isfinite(t2_limit) else 1) + in_q / found.q_limits.unusual, 0) * known
    totals = parts.sum(-1, keepdims=True)
    return np.asarray(parts / np.where(totals > 0, totals, 1))


def variable_parts(eigenvalues: Array, loadings: Array, scaled: Array) -> tuple[Array, Array]:
    """Each variable's part in each row's T² and in its Q. Both add up to the whole."""
    scores = scaled @ loadings
    return scaled * (scores / eigenvalues @ loadings.T), (scaled - scores @ loadings.T) ** 2
