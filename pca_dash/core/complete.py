"""A matrix without gaps: rows left out, shares and logarithms taken, and the rest filled in."""

from dataclasses import dataclass, replace

import numpy as np

from pca_dash.core import gaps, shuffling
from pca_dash.core.decompose import Reduced, reduce_rows
from pca_dash.core.options import Missing, Options
from pca_dash.errors import InputError
from pca_dash.memo import lazy
from pca_dash.tables.arrays import Array, constant_columns, take_rows
from pca_dash.tables.columns import Column
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.notes import Note, Rank
from pca_dash.wording import count, listing

LEAST_ROWS = 3


@dataclass(frozen=True, eq=False)
class Recipe:
    """The steps before centring, kept so that other rows can be given the same."""

    typical_shares: Array | None = None
    log_offsets: Array | None = None  # NaN for a column that stays as it is

    def totals(self, matrix: Array) -> Array:
        """A row with gaps is totalled as if they held their usual share."""
        assert self.typical_shares is not None
        return np.asarray(np.nansum(matrix, axis=1) / (~np.isnan(matrix) @ self.typical_shares))

    def of_columns(self, picked: Array) -> "Recipe":
        return Recipe(*(None if part is None else part[picked] for part in (self.typical_shares, self.log_offsets)))

    def apply(self, matrix: Array) -> Array:
        with np.errstate(all="ignore"):
            if self.typical_shares is not None:
                matrix = matrix / self.totals(matrix)[:, None]
            if self.log_offsets is not None:
                matrix = np.where(np.isnan(self.log_offsets), matrix, np.log(matrix + self.log_offsets))
        return matrix

    def undo_log(self, matrix: Array) -> Array:
        if self.log_offsets is None:
            return matrix
        with np.errstate(over="ignore"):
            return np.where(np.isnan(self.log_offsets), matrix, np.exp(matrix) - self.log_offsets)


@dataclass(frozen=True, eq=False)
class Complete:
    """A matrix without gaps. It may hold more columns than are fitted, so that leaving one out costs nothing."""

    values: Array
    slots: Array  # of its columns in Dataset.numbers
    rows: Array  # positions in the table as read
    recipe: Recipe
    filled: Array | None  # which of its rows had a gap
    notes: tuple[Note, ...]
    omitted: list[tuple[Array, str]]  # positions of rows, and why they were left out

    @lazy
    def reduced(self) -> Reduced:
        return reduce_rows(self.values)

    @lazy
    def shuffled(self) -> Array:
        return shuffling.correlations(self.values)

    @lazy
    def constant(self) -> Array:
        return constant_columns(self.values)


def complete(dataset: Dataset, columns: list[Column], keep: Array, options: Options) -> Complete:
    """`columns` are in the order of their slots, and `keep` masks the rows."""
    work = _Work(dataset, columns)
    work.keep_only(rows=keep)
    method = work.plan_gaps(options.missing) if keep.any() and any(column.gaps for column in columns) else "drop"
    if options.shares:
        work.check_totals()
    if len(work.rows) >= LEAST_ROWS and len(work.slots) >= 2:
        if options.shares:
            work.take_shares()
        if options.log:
            work.take_logs()
        if method != "drop":
            work.fill(method)
    return Complete(work.values, work.slots, work.rows, work.recipe, work.filled, tuple(work.notes), work.omitted)


class _Work:
    """The matrix between the steps. It stays a view of the dataset's until a step has to change it."""

    def __init__(self, dataset: Dataset, columns: list[Column]) -> None:
        self.columns = columns
        self.slots = slots = np.array([column.slot for column in columns])
        adjacent = slots[-1] - slots[0] == len(slots) - 1
        self.values = dataset.numbers[:, slots[0] : slots[-1] + 1] if adjacent else dataset.numbers[:, slots]
        self.rows = np.arange(dataset.rows)
        self.recipe = Recipe()
        self.filled: Array | None = None
        self.notes: list[Note] = []
        self.omitted: list[tuple[Array, str]] = []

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

    def take_shares(self) -> None:
        sums = np.nansum(self.values, axis=0) / np.maximum(np.sum(~np.isnan(self.values), axis=0), 1)
        self.recipe = Recipe(typical_shares=sums / sums.sum())
        self.values = self.recipe.apply(self.values)
        self.notes.append(Note("Each row was divided by its total.", Rank.GUESS))

    def take_logs(self) -> None:
        low = np.fmin.reduce(self.values)
        least_positive = np.fmin.reduce(self.values, where=self.values > 0, initial=np.inf)
        offsets = np.select([(low < 0) | np.isinf(least_positive), low == 0], [np.nan, least_positive / 2], 0)
        self.values, self.recipe = (
            Recipe(log_offsets=offsets).apply(self.values),
            replace(self.recipe, log_offsets=offsets),
        )
        zeros = f" Half the least positive value was first added to {self.names(offsets > 0)}, for their zeros."
        self.notes.append(Note(f"Took natural logarithms.{zeros if (offsets > 0).any() else ''}", Rank.GUESS))
        if (low < 0).any():
            self.notes.append(
                Note(f"No log was taken of {self.names(low < 0)}, for their negative values.", Rank.WARNING)
            )

    def fill(self, method: str) -> None:
        """A constant variable is not fitted, so its gaps get its one value and count for nothing."""
        varying = ~constant_columns(self.values)
        missing = np.isnan(self.values) & varying
        values = np.array(self.values, order="F")
        values[:, ~varying] = np.nan_to_num(np.fmax.reduce(values[:, ~varying]))
        if missing.any():
            part = values if varying.all() else np.asfortranarray(values[:, varying])
            if method == "mean" or part.shape[1] < 2:
                gaps.fill_with_means(part)
                how = "with the column's mean"
            else:
                how = f"by regularised iterative PCA of rank {gaps.fill_by_pca(part)}"
            if part is not values:
                values[:, varying] = part
            self.filled = np.any(missing, axis=1)
            cells = f"{count(int(missing.sum()), 'gap')} in {count(int(self.filled.sum()), 'row')}"
            where = self.names(np.any(missing, axis=0))
            self.notes.append(Note(f"Filled {cells} {how}. The gaps were in {where}.", Rank.OMISSION))
        self.values = values
