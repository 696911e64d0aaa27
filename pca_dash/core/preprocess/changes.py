"""Series: each row against the one before it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pca_dash.core.preprocess.step import Code, Names, Step
from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.notes import Note, Rank
from pca_dash.wording import count

REPEATED_TIMES = 0.1  # the share of the rows beyond which a table holds several series, and not one with a few slips
LONG_STEP, USUAL_STEP = 5, 0.95  # times that quantile of the steps, which takes in weekends and nights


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

    def doubts(self, dataset: Dataset, rows: Array, times: Array) -> list[Note]:
        """Of the times of these rows, which are in their order. Several series in one table are refused."""
        steps, notes = np.diff(times), []

        def when_was(place: int) -> str:
            return str(dataset.text(self.column, rows[[place]])[0])

        if len(again := np.flatnonzero(steps == 0)):
            example = when_was(int(again[0]))
            said = f"In {count(len(again), 'row')}, {self.column} is the same as in another, such as {example}."
            if len(again) > REPEATED_TIMES * len(times):
                raise InputError(f"{said} Keep one series with a rule (--where), or pivot the table (--pivot).")
            notes.append(Note(f"{said} They are taken in the order of the table.", Rank.WARNING))
        if steps.any() and (long := steps > LONG_STEP * np.quantile(steps[steps > 0], USUAL_STEP)).any():
            longest = f"from {when_was(int(steps.argmax()))} to {when_was(int(steps.argmax()) + 1)}"
            text = f"Far more time than usual passes in {count(int(long.sum()), 'change')}, the longest {longest}."
            notes.append(Note(text, Rank.WARNING))
        return notes

    def at_times(self, rows: Array, times: Array) -> Array:
        """Of rows in any order, which they keep."""
        order = in_order(rows, times)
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


def in_order(rows: Array, times: Array) -> Array:
    """One without a time or without any value is passed over."""
    order = np.argsort(times, kind="stable")
    return np.asarray(order[~(np.isnan(times) | is_blank(rows))[order]])


def is_blank(rows: Array) -> Array:
    blank = np.isnan(rows[:, 0])
    blank[blank] = np.isnan(rows[blank]).all(1)
    return np.asarray(blank)
