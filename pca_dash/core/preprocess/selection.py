"""Which rows and variables are fitted, with an account of what was left out."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import compress
from typing import get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.core.options import Missing, Options
from pca_dash.core.preprocess.complete import LEAST_ROWS, Complete, Outline, complete, outline
from pca_dash.core.preprocess.logs import Logs
from pca_dash.core.preprocess.step import Step
from pca_dash.core.rows import Rows
from pca_dash.errors import InputError, LayoutError
from pca_dash.memo import NAME_BYTES, lazy
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Column, Reason, Role, by_reason, label_of, named
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.infer.names import is_made_up
from pca_dash.tables.notes import MOST_NAMED, Note, Rank
from pca_dash.wording import count, listing, shorten

NAMED_IN_TEXT = 3  # rows


@dataclass(frozen=True, eq=False)
class Prepared:
    columns: dict[str, Column]  # with the roles in force
    variables: list[str]
    complete: Complete
    complete_key: Hashable  # in the dataset's memo
    picked: Array  # the variables' columns in complete.values
    excluded: Array  # mask of the rows that the user left out
    notes: tuple[Note, ...]

    @property
    def nbytes(self) -> int:
        """Without `complete`, which the memo counts by itself."""
        return self.excluded.nbytes + NAME_BYTES * len(self.columns)

    @lazy
    def steps(self) -> list[Step]:
        """Those before centring."""
        return [step.of_columns(self.picked) for step in self.complete.steps]

    @property
    def filled(self) -> Array | None:
        """Which of the fitted rows had a gap."""
        return self.complete.fill.rows if self.complete.fill else None

    @property
    def logged(self) -> set[str]:
        masks = (step.logged for step in self.steps if isinstance(step, Logs))
        return {name for mask in masks for name in compress(self.variables, mask)}

    @lazy
    def others(self) -> list[Column]:
        """The columns that are not fitted, which are few even in a wide table."""
        return [column for column in self.columns.values() if column.role is not Role.VARIABLE]

    def named(self, role: Role) -> list[str]:
        return self.variables if role is Role.VARIABLE else [c.name for c in self.others if c.role is role]

    def matrix(self, rows: Array | slice = slice(None)) -> Array:
        """The variables before centring and scaling, at some of the fitted rows."""
        return self._of_variables(self.complete.values[rows])

    def observed(self, rows: Array | slice = slice(None)) -> Array:
        """The same, with NaN where a gap was filled."""
        return self._of_variables(self.complete.observed(rows))

    def observed_column(self, variable: int) -> Array:
        values, fill = self.complete.values[:, self.picked[variable]], self.complete.fill
        return np.where(fill.cells[:, self.picked[variable]], np.nan, values) if fill else values

    def _of_variables(self, values: Array) -> Array:
        return values if np.array_equal(self.picked, np.arange(values.shape[1])) else values[:, self.picked]


def prepare(dataset: Dataset, options: Options) -> Prepared:
    options = replace(options.of_decomposition, standardise=True, pareto=False)
    prepared = dataset.memo.get(options, lambda: _prepare(dataset, options))
    # Used last, the matrix outlasts every result that holds on to it, and so stays counted.
    dataset.memo.get(prepared.complete_key, lambda: prepared.complete)
    return prepared


def columns_in_force(dataset: Dataset, options: Options) -> dict[str, Column]:
    columns = dict(dataset.columns)
    if options.label in columns:
        columns |= {name: c._replace(role=Role.IGNORED) for name, c in columns.items() if c.role is Role.LABEL}
    for name, role in options.roles().items():
        if name in dataset.left_out and name not in columns and role is not Role.VARIABLE:
            continue  # of the file as it was saved; transposing has already left it out
        column = dataset.column(name)
        if role in (Role.VARIABLE, Role.SUPPLEMENTARY) and column.slot < 0:
            raise InputError(f"The column {name!r} holds {column.kind}, not numbers. Make it a group or a label.")
        columns[name] = column._replace(role=role, reason=Reason.CHOSEN)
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
    pool = sorted(pool, key=lambda column: column.slot)
    slots = np.array([column.slot for column in pool]).tobytes()
    key = slots, Rows.of_mask(excluded), options.shares, options.log, options.missing
    matrix = dataset.memo.get(key, lambda: complete(dataset, pool, ~excluded, options))

    usable = dict(zip(matrix.slots.tolist(), range(len(matrix.slots)), strict=True))
    constant = matrix.constant.tolist()
    names, picked = [], []
    for column in variables:
        place = usable.get(column.slot)
        if place is None or constant[place]:
            reason = Reason.TOO_MANY_GAPS if place is None else Reason.CONSTANT
            columns[column.name] = column._replace(role=Role.IGNORED, reason=reason)
        else:
            names.append(column.name)
            picked.append(place)
    _check_enough(dataset, names, len(matrix.rows))
    label = label_of(columns)
    omissions = [_omission(dataset, label, "Left out", rows, why) for rows, why in matrix.omitted]
    notes = [*_set_aside(columns), *omissions, *matrix.notes]
    if excluded.any():
        note = _omission(dataset, label, "Excluded", np.flatnonzero(excluded), "at your request")
        notes.insert(0, note._replace(fix="Bring back", changes={"exclude": (), "exclude_rows": ""}))
    return Prepared(columns, names, matrix, key, np.array(picked), excluded, tuple(notes))


def gap_plans(dataset: Dataset, options: Options) -> dict[str, Outline]:
    """What each method would keep and fill. Empty if the variables have no gaps."""
    columns = columns_in_force(dataset, options)
    variables = [column for column in columns.values() if column.role is Role.VARIABLE]
    if not any(column.gaps for column in variables):
        return {}
    variables.sort(key=lambda column: column.slot)
    keep = ~_excluded(dataset, options, columns)
    return {method: outline(dataset, variables, keep, replace(options, missing=method)) for method in get_args(Missing)}


def _check_enough(dataset: Dataset, variables: list[str], rows: int) -> None:
    if rows < LEAST_ROWS:
        left = "has" if rows == dataset.rows else "is left with"
        way = "Add rows." if rows == dataset.rows else "Fill the gaps (--missing pca), or bring back excluded rows."
        raise InputError(f"The table {left} only {count(rows, 'row')}, and PCA needs at least {LEAST_ROWS}. {way}")
    if len(variables) >= 2:
        return
    if len(dataset.columns) == 1:
        raise InputError("The table has only one column, and PCA needs at least 2. Check the separator.")
    found = f"only one numeric variable ({variables[0]})" if variables else "no numeric variables"
    for question in dataset.doubts:
        if "pivot" in question.options:
            pivot = " ".join(f'"{name}"' for name in question.options["pivot"])
            raise LayoutError(f"The table has {found}, and PCA needs 2. It looks long: pivot it (--pivot {pivot}).")
    others = [
        f"{c.name} ({c.reason})"
        for c in dataset.columns.values()
        if c.name not in variables and c.role is not Role.VARIABLE
    ]
    error = LayoutError if not any(column.slot >= 0 for column in dataset.columns.values()) else InputError
    why = f"Not variables: {listing(others, 4)}." if others else "Keep more variables that vary."
    raise error(f"The table has {found} to fit, and PCA needs at least 2. {why}")


def _excluded(dataset: Dataset, options: Options, columns: dict[str, Column]) -> Array:
    excluded = options.exclude_rows.mask(dataset.rows)
    if excluded.sum() < len(options.exclude_rows):
        raise InputError(f"A row to exclude is past the end of the table, which has {count(dataset.rows, 'row')}.")
    if options.exclude:
        labels = dataset.text(label_of(columns))
        named = pc.is_in(labels, pa.array(options.exclude))
        if unknown := sorted(set(options.exclude) - {*labels.filter(named).to_pylist(), *dataset.left_out}):
            some = listing(labels[:4].to_pylist(), total=len(labels))
            raise InputError(f"No row is labelled {listing([repr(name) for name in unknown])}. The labels are {some}.")
        excluded |= np.asarray(named)
    return excluded


def _omission(dataset: Dataset, label: str | None, verb: str, rows: Array, why: str) -> Note:
    names = dataset.row_names(label, rows[:MOST_NAMED])
    some = listing([shorten(name, 30, names[:20]) for name in names[:NAMED_IN_TEXT]], total=len(rows))
    return Note(f"{verb} {count(len(rows), 'row')} {why}: {some}.", Rank.OMISSION, rows=tuple(names))


def _set_aside(columns: dict[str, Column]) -> list[Note]:
    """Account for the numeric columns that are not among the variables."""
    unfitted = (
        column
        for column in columns.values()
        if column.slot >= 0 and column.role is not Role.VARIABLE
        if not (column.reason is Reason.EMPTY and is_made_up(column.name))
    )
    return [
        Note(f"Not fitted: {named(names)} ({reason}).", Rank.OMISSION) for reason, names in by_reason(unfitted).items()
    ]
