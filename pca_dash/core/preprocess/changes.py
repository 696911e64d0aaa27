"""Series: each row against the one before it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pca_dash.core.preprocess.step import Code, Names, Step
from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array
from pca_dash.tables.notes import Note, Rank


@dataclass(frozen=True, eq=False)
class Changes(Step):
    name = "changes"
    of_logs: bool
    column: str  # that gives the order

    def apply(self, rows: Array) -> Array:
        """Of rows in the order of time. The first has nothing to be set against."""
        rows = np.log(rows) if self.of_logs else rows
        changes = np.empty_like(rows)
        changes[:1] = np.nan
        np.subtract(rows[1:], rows[:-1], out=changes[1:])
        return changes

    def at_times(self, rows: Array, times: Array) -> Array:
        """Of rows in any order, which they keep. One without a time or without any value is passed over."""
        order = np.argsort(times, kind="stable")
        order = order[~(np.isnan(times) | is_blank(rows))[order]]
        with np.errstate(all="ignore"):
            if np.array_equal(order, np.arange(len(rows))):
                return self.apply(rows)
            changes = np.full_like(rows, np.nan)
            changes[order] = self.apply(rows[order])
        return changes

    @property
    def brief(self) -> str:
        return "log returns" if self.of_logs else "differences"

    def notes(self, names: Names) -> list[Note]:
        return [
            Note(f"Took {self.brief}: each row against the one before it, in the order of {self.column}.", Rank.GUESS)
        ]

    @property
    def code(self) -> Code:
        why = "# the rows must be in date order, and the first is lost"
        return Code(
            [f"rows = {'np.log(rows)' if self.of_logs else 'rows'}.diff().iloc[1:]  {why}"],
            [f"rows <- diff({'log(rows)' if self.of_logs else 'rows'})  {why}"],
        )

    def to_sklearn(self) -> Any:
        raise InputError("A scikit-learn pipeline takes each row by itself, so it cannot express changes over time.")


def is_blank(rows: Array) -> Array:
    blank = np.isnan(rows[:, 0])
    blank[blank] = np.isnan(rows[blank]).all(1)
    return np.asarray(blank)
