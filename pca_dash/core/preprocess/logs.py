"""Natural logarithms."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pca_dash.core.preprocess.step import Code, Names, Reversible, literal
from pca_dash.tables.arrays import Array
from pca_dash.tables.notes import Note, Rank
from pca_dash.wording import when


@dataclass(frozen=True, eq=False)
class Logs(Reversible):
    name = "log"
    offsets: Array  # added first
    logged: Array  # masks the columns; the others stay as they are
    negative: Array  # and those that were asked for in vain

    @classmethod
    def fit(cls, rows: Array, asked: Array) -> Logs:
        low = np.fmin.reduce(rows)
        least_positive = np.fmin.reduce(rows, where=rows > 0, initial=np.inf)
        logged = asked & (low >= 0) & np.isfinite(least_positive)
        return cls(np.where(logged & (low == 0), least_positive / 2, 0), logged, asked & (low < 0))

    def apply(self, rows: Array) -> Array:
        return np.where(self.logged, np.log(rows + self.offsets), rows)

    def undo(self, rows: Array, original: Array) -> Array:
        return np.where(self.logged, np.exp(rows) - self.offsets, rows)

    def of_columns(self, picked: Array) -> Logs:
        return Logs(self.offsets[picked], self.logged[picked], self.negative[picked])

    @property
    def brief(self) -> str:
        return "" if not self.logged.any() else "log" if (self.logged | self.negative).all() else "some logs"

    def notes(self, names: Names) -> list[Note]:
        zeros = f" Half the least positive value was first added to {names(self.offsets > 0)}, because of zeros."
        which = when(not (self.logged | self.negative).all(), f" of {names(self.logged)}")
        taken = Note(f"Took natural logarithms{which}.{when(self.offsets.any(), zeros)}", Rank.GUESS)
        refused = Note(f"No log was taken of {names(self.negative)}, because of negative values.", Rank.WARNING)
        return [note for note, columns in ((taken, self.logged), (refused, self.negative)) if columns.any()]

    @property
    def code(self) -> Code:
        python, r = [], []
        if self.offsets.any():
            python.append(f"rows = rows + [{literal(self.offsets)}]")
            r.append(f'rows <- sweep(rows, 2, c({literal(self.offsets)}), "+")')
        if self.logged.all():
            return Code([*python, "rows = np.log(rows)"], [*r, "rows <- log(rows)"])
        places = np.flatnonzero(self.logged)
        python += [f"logged = rows.columns[[{literal(places, 16)}]]", "rows[logged] = np.log(rows[logged])"]
        r += [f"logged <- c({literal(places + 1, 16)})", "rows[, logged] <- log(rows[, logged])"]
        return Code(python, r)

    def to_sklearn(self) -> Any:
        from sklearn.preprocessing import FunctionTransformer

        return FunctionTransformer(np.log) if self.logged.all() and not self.offsets.any() else super().to_sklearn()
