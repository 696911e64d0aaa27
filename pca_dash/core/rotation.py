"""Kaiser's varimax and Hendrickson and White's promax, which turn the kept components towards a simpler pattern."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from pca_dash.core.decompose import largest_entries
from pca_dash.core.model import Components, Model
from pca_dash.core.options import Rotation
from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array

PROMAX_POWER = 4
WORST_CONDITION = 1e7  # the scores need its square to be inverted


@dataclass(frozen=True, eq=False)
class Rotated(Model):
    """Its loadings are the pattern, its eigenvalues their sums of squares, and its scores have variance 1."""

    prefix = "RC"
    unrotated: Model = field(kw_only=True)
    method: Rotation = field(kw_only=True)
    kept: int = field(kw_only=True)

    @classmethod
    def of(
        cls, model: Model, method: Rotation, kept: int, flip: tuple[int, ...] = (), names: tuple[str, ...] = ()
    ) -> Rotated:
        fit = model.dataset, model.key, model.prepared, model.decomposition
        return cls(*fit, flip, names, model.added, unrotated=model, method=method, kept=kept)

    @property
    def principal(self) -> Model:
        return self.unrotated

    @property
    def identity(self) -> Hashable:
        return self.principal.identity, self.method, self.kept

    def remember[T](self, what: Hashable, build: Callable[[], T]) -> T:
        return super().remember((self.method, self.kept, what), build)

    def knows(self, what: Hashable) -> bool:
        return super().knows((self.method, self.kept, what))

    @cached_property
    def _axes(self) -> Array:
        return self.decomposition.loadings(np.arange(self.kept))

    @cached_property
    def _roots(self) -> Array:
        return np.asarray(np.sqrt(self.decomposition.eigenvalues[: self.kept]))

    @cached_property
    def turn(self) -> Array:
        """Takes V √λ to the pattern."""
        found = self.remember("turn", lambda: _turn(self._axes * self._roots, self.method))
        return np.asarray(found * self.signs(range(self.kept)))

    @cached_property
    def _pattern(self) -> Array:
        return np.asarray(self._axes * self._roots @ self.turn)

    @cached_property
    def between(self) -> Array:
        """The correlations between the components."""
        found = np.linalg.inv(self.turn.T @ self.turn) if self.method == "promax" else np.eye(self.kept)
        np.fill_diagonal(found, 1)
        return np.asarray(found)

    @property
    def eigenvalues(self) -> Array:
        return np.asarray(np.einsum("ij,ij->j", self._pattern, self._pattern))

    def loadings(self, components: Components) -> Array:
        return self._pattern[:, list(components)]

    def score_weights(self, components: Components) -> Array:
        return np.asarray(self._axes / self._roots @ np.linalg.inv(self.turn).T[:, list(components)])

    def score_spread(self, components: Components) -> Array:
        return np.ones(len(components))

    def correlations(self, components: Components) -> Array:
        structure = self._pattern @ self.between[:, list(components)]
        return np.asarray(np.clip(structure / self.scaling.deviation[:, None], -1, 1))

    def in_plane(self, components: Components) -> Array:
        found, between = self.correlations(components), self.between[np.ix_(np.array(components), np.array(components))]
        return np.asarray(np.sum(found @ np.linalg.inv(between) * found, axis=1))

    def share_of(self, components: Components) -> float:
        return float(self.in_plane(components) @ self.scaling.deviation**2 / self.scaling.total_variance)

    def contributions(self, components: Components) -> Array:
        return np.asarray(100 * self.loadings(components) ** 2 / self.eigenvalues[list(components)])


def _turn(loadings: Array, method: Rotation) -> Array:
    """To components in the order of their sums of squares, each with its largest loading positive."""
    loadings = loadings / np.abs(loadings).max()  # so that powers cannot overflow
    turn = _varimax(loadings)
    if method == "promax":
        simple = loadings @ turn
        target = simple / np.abs(simple).max(0)
        oblique = np.linalg.lstsq(simple, target * np.abs(target) ** (PROMAX_POWER - 1))[0]
        if not np.linalg.cond(oblique) < WORST_CONDITION:
            raise InputError("These components differ too much in size for promax. Standardise, or keep fewer.")
        turn = turn @ oblique * np.linalg.norm(np.linalg.inv(oblique), axis=1)
    turn = turn[:, np.argsort(-np.sum((loadings @ turn) ** 2, axis=0))]
    rotated = loadings @ turn
    return np.asarray(turn * np.sign(rotated[largest_entries(rotated), np.arange(len(turn))]))


def _varimax(loadings: Array) -> Array:
    kept = loadings.shape[1]
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    normal = loadings / np.where(lengths > 0, lengths, 1)
    rotation = np.eye(kept)
    if kept > 1:
        # A slight turn, because equal loadings (as with two variables) sit on a saddle that the steps cannot leave.
        rotation = np.linalg.qr(rotation + 1e-3 * np.tri(kept, k=-1))[0]
    for _ in range(int(np.clip(4e8 / (normal.size * kept), 50, 2000))):
        turned = normal @ rotation
        squares = turned * turned
        left, _, right = np.linalg.svd(normal.T @ (turned * (squares - squares.mean(0))) + 0.01 * rotation)
        previous, rotation = rotation, left @ right
        if np.abs(rotation - previous).max() < 1e-8:
            break
    return np.asarray(rotation)
