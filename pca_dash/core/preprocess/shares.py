"""Each row as shares of its total."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pca_dash.core.preprocess.step import Code, Step
from pca_dash.tables.arrays import Array
from pca_dash.tables.notes import Note, Rank


@dataclass(frozen=True, eq=False)
class Shares(Step):
    name = "shares"
    typical: Array

    @classmethod
    def fit(cls, rows: Array) -> "Shares":
        means = np.nansum(rows, axis=0) / np.maximum(np.sum(~np.isnan(rows), axis=0), 1)
        return cls(means / means.sum())

    def _totals(self, rows: Array) -> Array:
        """A row with gaps is totalled as if they held their usual share."""
        return np.asarray(np.nansum(rows, axis=1) / (~np.isnan(rows) @ self.typical))[:, None]

    def apply(self, rows: Array) -> Array:
        return np.asarray(rows / self._totals(rows))

    def undo(self, rows: Array, original: Array) -> Array:
        return np.asarray(rows * self._totals(original))

    def of_columns(self, picked: Array) -> "Shares":
        return Shares(self.typical[picked])

    def notes(self) -> list[Note]:
        return [Note("Each row was divided by its total.", Rank.GUESS)]

    @property
    def code(self) -> Code:
        return Code(["rows = rows.div(rows.sum(axis=1), axis=0)"], ["rows <- rows / rowSums(rows)"])

    def to_sklearn(self) -> Any:
        from sklearn.preprocessing import Normalizer

        return Normalizer("l1")
