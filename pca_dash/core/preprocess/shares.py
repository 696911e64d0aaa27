"""Each row as shares of its total."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pca_dash.core.preprocess.step import Code, Names, Reversible
from pca_dash.tables.arrays import Array
from pca_dash.tables.notes import Note, Rank

ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Shares(Reversible):
    name = "shares"
    typical: Array  # they add up to less than 1 once a constant share is left out of the fit

    @classmethod
    def fit(cls, rows: Array) -> Shares:
        means = np.nansum(rows, axis=0) / np.maximum(np.sum(~np.isnan(rows), axis=0), 1)
        return cls(means / means.sum())

    def totals(self, rows: Array) -> Array:
        """A row with gaps is totalled as if they held their usual share."""
        return np.asarray(np.nansum(rows, axis=1) / (~np.isnan(rows) @ self.typical))[:, None]

    def apply(self, rows: Array) -> Array:
        """Nothing is a share of a row with negatives. Rounding must not make a fixed share seem to vary."""
        shares = rows / np.where(np.fmin.reduce(rows, axis=1, keepdims=True) < 0, np.nan, self.totals(rows))
        np.copyto(shares, self.typical, where=np.abs(shares - self.typical) < ROUNDING * self.typical)
        return np.asarray(shares)

    def undo(self, rows: Array, original: Array) -> Array:
        return np.asarray(rows * self.totals(original))

    def of_columns(self, picked: Array) -> Shares:
        return Shares(self.typical[picked])

    @property
    def brief(self) -> str:
        return "as shares"

    def notes(self, names: Names) -> list[Note]:
        return [Note("Each row was divided by its total.", Rank.GUESS)]

    @property
    def code(self) -> Code:
        part = f" * {self._whole}" if self._whole != 1 else ""
        return Code([f"rows = rows.div(rows.sum(axis=1), axis=0){part}"], [f"rows <- rows / rowSums(rows){part}"])

    @property
    def _whole(self) -> float:
        return round(float(self.typical.sum()), 12)

    def to_sklearn(self) -> Any:
        from sklearn.preprocessing import Normalizer

        return Normalizer("l1") if self._whole == 1 else super().to_sklearn()
