"""Rows reduced to a mean and a triangular factor, in a form that merges."""

from typing import NamedTuple

import numpy as np

from pca_dash.core.decompose import Reduced, reduce_rows, reduce_weighted
from pca_dash.tables.arrays import Array


class Factor(NamedTuple):
    rows: int
    weight: float  # their sum
    mean: Array
    root: Array  # root' root is the weighted, centred cross-product

    @classmethod
    def of(cls, values: Array, weights: Array | None) -> Factor:
        if not len(values):
            return cls(0, 0, np.zeros(values.shape[1]), values)
        unit = 1.0 if weights is None else float(weights.mean())
        reduced = reduce_rows(values) if weights is None else reduce_weighted(values, weights / unit)
        return cls(len(values), len(values) * unit, reduced.mean, reduced.root * np.sqrt(unit))

    def merged(self, other: Factor) -> Factor:
        """The step between the two means adds one row (Chan, Golub and LeVeque)."""
        if not (self.rows and other.rows):
            return self if self.rows else other
        weight, step = self.weight + other.weight, other.mean - self.mean
        share = other.weight / weight
        root = np.linalg.qr(np.vstack([self.root, other.root, np.sqrt(self.weight * share) * step]), mode="r")
        return Factor(self.rows + other.rows, weight, self.mean + share * step, np.asarray(root))

    @property
    def reduced(self) -> Reduced:
        root = self.root * np.sqrt(self.rows / self.weight)
        return Reduced(self.rows, self.mean, np.linalg.norm(root, axis=0) / np.sqrt(self.rows - 1), root)
