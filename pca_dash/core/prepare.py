"""From the table as read to the complete matrix that is decomposed, with an account of what was left out."""

from dataclasses import dataclass, field, replace
from typing import get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.core import gaps
from pca_dash.core.decompose import Reduced, reduce_rows
from pca_dash.core.options import Missing, Options
from pca_dash.errors import InputError, LayoutError
from pca_dash.memo import lazy
from pca_dash.tables.dataset import Array, Column, Dataset, Note, Rank, Role
from pca_dash.tables.draft import constant_columns, take_rows
from pca_dash.wording import count, listing

LEAST_ROWS = 3
CHOSEN = "you chose this"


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
    recipe: Recipe = field(default_factory=Recipe)
    filled: Array | None = None  # which of its rows had a gap
    sparse: Array = field(default_factory=lambda: np.array([], int))  # slots set aside for their gaps
    notes: tuple[Note, ...] = ()

    @lazy
    def reduced(self) -> Reduced:
        return reduce_rows(self.values)

    @lazy
    def constant(self) -> Array:
        return constant_columns(self.values)


@dataclass(frozen=True, eq=False)
class Prepared:
    columns: dict[str, Column]  # with the roles in force
    variables: list[str]
    complete: Complete
    picked: Array  # the variables' columns in complete.values
    excluded: Array  # mask of the rows that the user left out
    notes: tuple[Note, ...]

    @property
    def recipe(self) -> Recipe:
        return self.complete.recipe.of_columns(self.picked)

    def named(self, role: Role) -> list[str]:
        return [name for name, column in self.columns.items() if column.role is role]

    def matrix(self, rows: Array | slice = slice(None)) -> Array:
        """The variables before centring and scaling, at some of the fitted rows."""
        values = self.complete.values[rows]
        return values if np.array_equal(self.picked, np.arange(values.shape[1])) else values[:, self.picked]


def prepare(dataset: Dataset, options: Options) -> Prepared:
    options = replace(options, standardise=True, pareto=False, components=None, threshold=1, flip=())
    return dataset.memo.get(options, lambda: _prepare(dataset, options))


def columns_in_force(dataset: Dataset, options: Options) -> dict[str, Column]:
    columns = dict(dataset.columns)
    if options.label is not None:
        columns |= {name: c._replace(role=Role.IGNORED) for name, c in columns.items() if c.role is Role.LABEL}
    for name, role in options.roles().items():
        column = dataset.column(name)
        if role in (Role.VARIABLE, Role.SUPPLEMENTARY) and column.slot < 0:
            raise InputError(f"The column {name!r} holds {column.kind}, not numbers. Make it a group or a label.")
        columns[name] = column._replace(role=role, reason=CHOSEN)
    return columns


def _prepare(dataset: Dataset, options: Options) -> Prepared:
    columns = columns_in_force(dataset, options)
    variables = [column for column in columns.values() if column.role is Role.VARIABLE]
    _check_enough(dataset, [column.name for column in variables], dataset.rows)
    excluded = _excluded(dataset, options, columns)
    pool = variables
    if not (options.shares or options.log or any(column.gaps for column in variables)) and options.roles():
        usual = [c for c in dataset.columns.values() if c.role is Role.VARIABLE and not c.gaps]
        pool = list({column.name: column for column in (*usual, *variables)}.values())
    slots = np.sort([column.slot for column in pool])
    key = slots.tobytes(), options.exclude, options.label, options.exclude_rows, options.shares, options.log
    complete = dataset.memo.get((key, options.missing), lambda: _complete(dataset, slots, ~excluded, options))

    usable = dict(zip(complete.slots.tolist(), range(len(complete.slots)), strict=True))
    constant = complete.constant.tolist()
    names, picked = [], []
    for column in variables:
        place = usable.get(column.slot)
        if place is None or constant[place]:
            reason = "too many gaps" if column.slot in complete.sparse else "constant"
            columns[column.name] = column._replace(role=Role.IGNORED, reason=reason)
        else:
            names.append(column.name)
            picked.append(place)
    _check_enough(dataset, names, len(complete.rows))
    notes = [*complete.notes, *_set_aside(columns)]
    if excluded.any():
        text = f"Excluded {count(int(excluded.sum()), 'row')} at your request."
        notes.append(Note(text, Rank.OMISSION, "Bring back", {"exclude": (), "exclude_rows": ""}))
    return Prepared(columns, names, complete, np.array(picked), excluded, tuple(notes))


def gap_plans(dataset: Dataset, options: Options) -> dict[str, gaps.Plan]:
    """What each method would keep and fill. Empty if the variables have no gaps."""
    columns = columns_in_force(dataset, options)
    variables = [column for column in columns.values() if column.role is Role.VARIABLE]
    if not any(column.gaps for column in variables):
        return {}
    missing = np.isnan(dataset.numbers)[:, [column.slot for column in variables]]
    missing = take_rows(missing, ~_excluded(dataset, options, columns))
    return {method: gaps.plan(missing, method) for method in get_args(Missing)}


def _check_enough(dataset: Dataset, variables: list[str], rows: int) -> None:
    if rows < LEAST_ROWS:
        left = "has" if rows == dataset.rows else "is left with"
        way = "Add rows." if rows == dataset.rows else "Exclude fewer, or fill the gaps (--missing pca)."
        raise InputError(f"The table {left} only {count(rows, 'row')}, and PCA needs at least {LEAST_ROWS}. {way}")
    if len(variables) >= 2:
        return
    if len(dataset.columns) == 1:
        raise InputError("The table has only one column, and PCA needs at least 2. Check the separator.")
    found = f"only one numeric variable ({variables[0]})" if variables else "no numeric variables"
    for note in dataset.remarks:
        if "pivot" in note.changes:
            pivot = " ".join(f'"{name}"' for name in note.changes["pivot"])
            raise LayoutError(f"The table has {found}, and PCA needs 2. It looks long: pivot it (--pivot {pivot}).")
    others = [
        f"{c.name} ({c.reason})" for c in dataset.columns.values() if c.name not in variables and c.role != "variable"
    ]
    error = LayoutError if not any(column.slot >= 0 for column in dataset.columns.values()) else InputError
    why = f"Not variables: {listing(others, 4)}." if others else "Keep more variables that vary."
    raise error(f"The table has {found} to fit, and PCA needs at least 2. {why}")


def _excluded(dataset: Dataset, options: Options, columns: dict[str, Column]) -> Array:
    excluded = options.exclude_rows.mask(dataset.rows)
    if excluded.sum() < len(options.exclude_rows):
        raise InputError(f"A row to exclude is past the end of the table, which has {count(dataset.rows, 'row')}.")
    if options.exclude:
        labels = dataset.text(next((name for name, c in columns.items() if c.role is Role.LABEL), None))
        named = pc.is_in(labels, pa.array(options.exclude))
        if unknown := sorted(set(options.exclude) - set(labels.filter(named).to_pylist())):
            some = listing(labels[:4].to_pylist(), total=len(labels))
            raise InputError(f"No row is labelled {listing([repr(name) for name in unknown])}. The labels are {some}.")
        excluded |= np.asarray(named)
    return excluded


def _complete(dataset: Dataset, slots: Array, keep: Array, options: Options) -> Complete:
    by_slot = {column.slot: column for column in dataset.columns.values()}
    adjacent = slots[-1] - slots[0] == len(slots) - 1
    values = dataset.numbers[:, slots[0] : slots[-1] + 1] if adjacent else dataset.numbers[:, slots]
    rows, notes = np.arange(dataset.rows), []
    sparse = slots[:0]

    def names(which: Array) -> str:
        return listing([by_slot[slot].name for slot in slots[which][:5]], total=int(which.sum()))

    def keep_only(kept_rows: Array | None = None, kept_columns: Array | None = None) -> None:
        nonlocal values, rows, slots
        if kept_columns is not None and not kept_columns.all():
            values, slots = values[:, kept_columns], slots[kept_columns]
        if kept_rows is not None and not kept_rows.all():
            values, rows = take_rows(values, kept_rows), rows[kept_rows]

    keep_only(keep)
    method = "drop"
    if len(rows) and any(by_slot[slot].gaps for slot in slots.tolist()):
        missing = np.isnan(values)
        plan = gaps.plan(missing, options.missing)
        method, sparse = plan.method if plan.filled else "drop", slots[~plan.columns]
        if lost := int((~plan.rows).sum()):
            why = (
                f"with gaps in {names(np.any(missing, axis=0))}" if plan.method == "drop" else "for being mostly empty"
            )
            notes.append(Note(f"Left out {count(lost, 'row')} {why}.", Rank.OMISSION))
        keep_only(plan.rows, plan.columns)
    if options.shares and len(slots):
        if (negative := np.fmin.reduce(values, initial=0) < 0).any():
            raise InputError(f"Shares of a total need values of zero or more, but {names(negative)} has negatives.")
        totals = np.nansum(values, axis=1)
        if lost := int((totals == 0).sum()):
            notes.append(Note(f"Left out {count(lost, 'row')} with a total of zero.", Rank.OMISSION))
        keep_only(totals > 0)
    if len(rows) < LEAST_ROWS or len(slots) < 2:
        return Complete(values, slots, rows, sparse=sparse)
    if method != "drop" or (options.log and not options.shares):
        keep_only(kept_columns=~constant_columns(values))

    recipe = Recipe()
    if options.shares:
        means = np.nanmean(values, axis=0)
        recipe = Recipe(typical_shares=means / means.sum())
        values = recipe.apply(values)
        notes.append(Note("Each row was divided by its total.", Rank.GUESS))
    if options.log:
        low = np.fmin.reduce(values)
        least_positive = np.fmin.reduce(values, where=values > 0, initial=np.inf)
        offsets = np.select([(low < 0) | np.isinf(least_positive), low == 0], [np.nan, least_positive / 2], 0)
        values, recipe = Recipe(log_offsets=offsets).apply(values), replace(recipe, log_offsets=offsets)
        zeros = f" Half the least positive value was first added to {names(offsets > 0)}, for their zeros."
        notes.append(Note(f"Took natural logarithms.{zeros if (offsets > 0).any() else ''}", Rank.GUESS))
        if (low < 0).any():
            notes.append(Note(f"No log was taken of {names(low < 0)}, for their negative values.", Rank.WARNING))

    filled = None
    if method != "drop" and (missing := np.isnan(values)).any():
        filled, values = np.any(missing, axis=1), np.array(values, order="F")
        if method == "mean" or len(slots) < 2:
            gaps.fill_with_means(values)
            how = "with the column's mean"
        else:
            how = f"by regularised iterative PCA of rank {gaps.fill_by_pca(values)}"
        cells = f"{count(int(missing.sum()), 'gap')} in {count(int(filled.sum()), 'row')}"
        notes.append(Note(f"Filled {cells} {how}. The gaps were in {names(np.any(missing, axis=0))}.", Rank.OMISSION))
    return Complete(values, slots, rows, recipe, filled, sparse, tuple(notes))


def _set_aside(columns: dict[str, Column]) -> list[Note]:
    """Account for the numeric columns that are not among the variables."""
    by_reason: dict[str, list[str]] = {}
    for column in columns.values():
        if column.role is Role.VARIABLE or (column.reason == "empty" and column.name.startswith("Column ")):
            continue
        if column.slot >= 0:
            by_reason.setdefault(column.reason, []).append(column.name)
    return [Note(f"Not fitted: {listing(names)} ({reason}).", Rank.OMISSION) for reason, names in by_reason.items()]
