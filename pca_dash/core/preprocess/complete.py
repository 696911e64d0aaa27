"""A matrix without gaps: rows left out, shares and logarithms taken, and the rest filled in."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pca_dash.core import shuffling
from pca_dash.core.decompose import Reduced, is_wide, reduce_rows
from pca_dash.core.options import Missing, Options
from pca_dash.core.preprocess import gaps
from pca_dash.core.preprocess.fill import Fill, fill
from pca_dash.core.preprocess.logs import Logs
from pca_dash.core.preprocess.scaling import Scaling
from pca_dash.core.preprocess.shares import Shares
from pca_dash.core.preprocess.step import Step, run
from pca_dash.errors import InputError
from pca_dash.memo import lazy
from pca_dash.tables.arrays import Array, constant_columns, count_gaps, spread, take_rows
from pca_dash.tables.columns import Column
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.notes import Note
from pca_dash.wording import listing

LEAST_ROWS = 3


@dataclass(frozen=True, eq=False)
class Complete:
    """A matrix without gaps. It may hold more columns than are fitted, so that leaving one out costs nothing."""

    values: Array
    slots: Array  # of its columns in Dataset.numbers
    rows: Array  # positions in the table as read
    steps: tuple[Step, ...]
    fill: Fill | None
    notes: tuple[Note, ...]
    omitted: list[tuple[Array, str]]  # positions of rows, and why they were left out

    @property
    def nbytes(self) -> int:
        """The most memory that it takes, once it has been reduced."""
        rows, columns = self.values.shape
        root = 8 * columns * (rows if is_wide(rows, columns) else columns)
        gaps = self.fill.cells.nbytes + root if self.fill else 0
        return int(self.values.nbytes + self.rows.nbytes + root + gaps)

    @lazy
    def reduced(self) -> Reduced:
        return reduce_rows(self.values)

    @lazy
    def reduced_without_fills(self) -> Reduced:
        """With each gap at its column's mean."""
        return reduce_rows(shuffling.centred(self.observed()))

    @lazy
    def shuffled(self) -> Array:
        return shuffling.correlations(
            self.observed(spread(len(self.rows), shuffling.effort(*self.values.shape).rows)), len(self.rows)
        )

    def observed(self, rows: Array | slice = slice(None)) -> Array:
        """With NaN where a gap was filled."""
        return np.where(self.fill.cells[rows], np.nan, self.values[rows]) if self.fill else self.values[rows]

    def scaling(self, picked: Array, power: float) -> Scaling:
        whole = self.fill.spread if self.fill else None
        deviation = self.reduced.deviation if whole is None else whole
        return Scaling(self.reduced.mean[picked], deviation[picked], power, whole is not None)

    @lazy
    def constant(self) -> Array:
        return constant_columns(self.values)


class Outline(NamedTuple):
    rows: int
    variables: int
    filled: int


def complete(dataset: Dataset, columns: list[Column], keep: Array, options: Options) -> Complete:
    """`columns` are in the order of their slots, and `keep` masks the rows."""
    work = _Work(dataset, columns, keep, options)
    values, filled = work.values, None
    if work.method != "drop" and work.is_enough:
        values, filled = fill(values, by_pca=work.method == "pca")
    notes = *work.notes, *(filled.notes(work.names) if filled else ())
    return Complete(values, work.slots, work.rows, tuple(work.steps), filled, notes, work.omitted)


def outline(dataset: Dataset, columns: list[Column], keep: Array, options: Options) -> Outline:
    """What `complete` would come to, without the cost of filling."""
    values = _Work(dataset, columns, keep, options).values
    varying = ~constant_columns(values) if len(values) else np.zeros(values.shape[1], bool)
    return Outline(len(values), int(varying.sum()), int(count_gaps(values)[varying].sum()))


class _Work:
    """The matrix up to the filling. It stays a view of the dataset's until a step has to change it."""

    def __init__(self, dataset: Dataset, columns: list[Column], keep: Array, options: Options) -> None:
        self.columns = columns
        self.slots = slots = np.array([column.slot for column in columns])
        adjacent = slots[-1] - slots[0] == len(slots) - 1
        self.values = dataset.numbers[:, slots[0] : slots[-1] + 1] if adjacent else dataset.numbers[:, slots]
        self.rows = np.arange(dataset.rows)
        self.steps: list[Step] = []
        self.notes: list[Note] = []
        self.omitted: list[tuple[Array, str]] = []
        self.keep_only(rows=keep)
        has_gaps = keep.any() and any(column.gaps for column in columns)
        self.method = self.plan_gaps(options.missing) if has_gaps else "drop"
        if options.shares:
            self.check_totals()
        if options.shares and self.is_enough:
            self.take(Shares.fit(self.values))
        if options.log and self.is_enough:
            self.take(Logs.fit(self.values))

    @property
    def is_enough(self) -> bool:
        return len(self.rows) >= LEAST_ROWS and len(self.slots) >= 2

    def take(self, step: Step) -> None:
        self.values = run([step], self.values)
        self.steps.append(step)
        self.notes += step.notes(self.names)

    def names(self, which: Array) -> str:
        first = set(self.slots[which][:5].tolist())
        return listing([column.name for column in self.columns if column.slot in first], total=int(which.sum()))

    def keep_only(self, rows: Array | None = None, columns: Array | None = None) -> None:
        if columns is not None and not columns.all():
            self.values, self.slots = self.values[:, columns], self.slots[columns]
        if rows is not None and not rows.all():
            self.values, self.rows = take_rows(self.values, rows), self.rows[rows]

    def leave_out(self, rows: Array, why: str) -> None:
        if rows.any():
            self.omitted.append((self.rows[rows], why))
            self.keep_only(rows=~rows)

    def plan_gaps(self, asked: Missing) -> str:
        """Leave out what will not be filled, and give the method for the rest."""
        missing = np.isnan(self.values)
        plan = gaps.plan(missing, asked)
        why = (
            f"with gaps in {self.names(np.any(missing, axis=0))}" if plan.method == "drop" else "for being mostly empty"
        )
        self.keep_only(columns=plan.columns)
        self.leave_out(~plan.rows, why)
        if plan.filled:  # a variable may have had its only values in those rows
            self.keep_only(columns=~np.all(np.isnan(self.values), axis=0))
        return plan.method if plan.filled else "drop"

    def check_totals(self) -> None:
        if (negative := np.fmin.reduce(self.values, initial=0) < 0).any():
            raise InputError(
                f"Shares of a total need values of zero or more, but {self.names(negative)} has negatives."
            )
        self.leave_out(np.nansum(self.values, axis=1) == 0, "with a total of zero")
