"""Which rows and variables are fitted, with an account of what was left out."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.core.options import Missing, Options
from pca_dash.core.preprocess import rules
from pca_dash.core.preprocess.bands import bands, jumps, wavelengths, with_bands_in_order, within_span
from pca_dash.core.preprocess.categories import check_levels, fitted_categories, with_indicators
from pca_dash.core.preprocess.complete import Complete, Outline, complete, outline
from pca_dash.core.preprocess.keep import Keep
from pca_dash.core.preprocess.logs import Logs
from pca_dash.core.preprocess.preparation import LEAST_ROWS, Chosen
from pca_dash.core.preprocess.roles import columns_in_force
from pca_dash.core.preprocess.step import Reversible, Step
from pca_dash.core.rows import Rows
from pca_dash.core.shuffling import effective_rows
from pca_dash.errors import InputError, LayoutError
from pca_dash.memo import NAME_BYTES, Memo
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Column, Reason, Role, by_reason, label_of, named
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.infer.names import is_made_up
from pca_dash.tables.notes import MOST_NAMED, Note, Rank
from pca_dash.tables.timeline import timeline
from pca_dash.wording import count, listing, shorten, when

NAMED_IN_TEXT = 3  # rows


@dataclass(frozen=True, eq=False)
class Prepared:
    columns: dict[str, Column]  # with the roles in force
    variables: list[str]
    complete: Complete
    memo: Memo  # the dataset's
    complete_key: Hashable  # in it
    picked: Array  # the variables' columns in complete.values
    excluded: Array  # mask of the rows that the user left out by hand
    wanted: Array  # and of those that neither that nor a rule left out
    bands: dict[str, float]  # of spectra, inside the span or not: each one's place
    notes: tuple[Note, ...]

    @property
    def nbytes(self) -> int:
        """Without `complete`, which the memo counts by itself."""
        return 2 * int(self.excluded.nbytes) + NAME_BYTES * len(self.columns)

    @cached_property
    def reversible_steps(self) -> list[Reversible] | None:
        """The steps before centring, for the variables alone; None if any is not reversible."""
        steps = [step for step in self.complete.steps if isinstance(step, Reversible)]
        return [step.of_columns(self.picked) for step in steps] if len(steps) == len(self.complete.steps) else None

    @cached_property
    def steps(self) -> list[Step]:
        """From the inputs as read to the variables before centring."""
        if self.reversible_steps is not None:
            return [*self.reversible_steps]
        complete = self.complete
        return [*complete.steps, Keep(np.searchsorted(complete.outputs, complete.slots[self.picked]))]

    @cached_property
    def inputs(self) -> list[str]:
        """The columns that the steps need."""
        if self.reversible_steps is not None:
            return self.variables
        names = {column.slot: name for name, column in self.columns.items()}
        return [names[slot] for slot in self.complete.inputs.tolist()]

    @property
    def filled(self) -> Array | None:
        """Which of the fitted rows had a gap."""
        return self.complete.fill.rows if self.complete.fill else None

    @property
    def logged(self) -> set[str]:
        masks = (step.logged for step in self.steps if isinstance(step, Logs))
        return {name for mask in masks for name in compress(self.inputs, mask)}

    @cached_property
    def others(self) -> list[Column]:
        """The columns that are no variables, which are few even in a wide table."""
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


def as_fitted(dataset: Dataset, options: Options) -> Dataset:
    """With a column for each level of a fitted category, or with a spectrum's columns in order."""
    dataset = with_indicators(dataset, options)
    return with_bands_in_order(dataset) if options.is_spectral else dataset


def prepare(dataset: Dataset, options: Options) -> Prepared:
    options = options.of_preparation
    prepared = dataset.memo.get(options, lambda: _prepare(dataset, options))
    # Used last, the matrix outlasts every result that holds on to it, and so stays counted.
    dataset.memo.get(prepared.complete_key, lambda: prepared.complete)
    return prepared


class _Choice(NamedTuple):
    columns: dict[str, Column]
    variables: list[Column]
    excluded: Array
    by_rule: Array
    bands: dict[str, float]
    notes: list[Note]


def _choose(dataset: Dataset, options: Options) -> _Choice:
    """What the user asks for, before any step has seen it."""
    columns, notes = columns_in_force(dataset, options), []
    variables = [column.name for column in columns.values() if column.role is Role.VARIABLE]
    _check_rows(dataset, dataset.rows, [])
    check_variables(dataset, variables)
    if unfitted := [
        name for name in options.log_column if columns[dataset.column(name).name].role is not Role.VARIABLE
    ]:
        raise InputError(f"{named(unfitted)} is to have its logarithm taken, so it must stay a fitted number.")
    excluded, label = excluded_rows(dataset, options, columns), label_of(columns)
    if options.is_in_time:
        timeline(dataset, columns)
    if excluded.any():
        note = _omission(dataset, label, "Excluded", np.flatnonzero(excluded), "at your request")
        notes.append(note._replace(fix="Bring all back", changes={"exclude": (), "exclude_rows": ""}))
    by_rule = np.ones(dataset.rows, bool)
    if parsed := [rules.Rule.parse(text, dataset.columns) for text in options.where]:
        by_rule, said = rules.meeting(dataset, parsed), rules.in_words(parsed)
        notes += [note for rule in parsed for note in rule.doubts(dataset)]
        if (left := int(np.sum(by_rule & ~excluded))) < LEAST_ROWS:
            raise InputError(f"Keeping {said} leaves {count(left, 'row')}, and PCA needs at least {LEAST_ROWS}.")
        text = f"Kept the {count(int(by_rule.sum()), 'row')} where {said}, and left out {np.sum(~by_rule):,}."
        notes.append(Note(text, Rank.OMISSION, "Keep all", {"where": ()}))
    for name in fitted_categories(dataset, options):
        check_levels(dataset, name, by_rule & ~excluded)
    places = bands(dataset, variables) if options.is_spectral else {}
    if options.span and not (wavelengths(dataset) or options.kind == "spectra"):
        raise InputError("A span needs columns that are named by their wavelengths, such as 1100 or 1100 nm.")
    if options.span:
        variables, note = within_span(places, options.span)
        notes.append(note)
    if options.smoothing:
        notes += jumps({name: places[name] for name in variables})
    return _Choice(columns, [columns[name] for name in variables], excluded, by_rule, places, notes)


def _prepare(dataset: Dataset, options: Options) -> Prepared:
    columns, variables, excluded, by_rule, spectrum, notes = _choose(dataset, options)
    pool, label = variables, label_of(columns)
    if options.roles() and not (any(options.all_steps) or options.span or any(column.gaps for column in variables)):
        usual = [c for c in dataset.columns.values() if c.role is Role.VARIABLE and not c.gaps]
        pool = list({column.name: column for column in (*usual, *variables)}.values())
    pool = sorted(pool, key=lambda column: column.slot)
    slots = np.array([column.slot for column in pool]).tobytes()
    order = options.is_in_time and timeline(dataset, columns).column
    key = (
        slots,
        Rows.of_mask(~by_rule),
        Rows.of_mask(excluded),
        options.all_steps,
        options.missing,
        options.weight,
        order,
    )
    matrix = dataset.memo.get(key, lambda: complete(Chosen(dataset, columns, pool, by_rule, excluded), options))

    places = dict(zip(matrix.slots.tolist(), range(len(matrix.slots)), strict=True))
    constant, too_empty = matrix.constant.tolist(), set(matrix.too_empty.tolist())
    inputs, names, picked = set(matrix.inputs.tolist()), [], []
    for column in variables:
        place = places.get(column.slot)
        if place is not None and not constant[place]:
            names.append(column.name)
            picked.append(place)
        elif column.slot in too_empty:
            columns[column.name] = column._replace(role=Role.IGNORED, reason=Reason.TOO_MANY_GAPS)
        elif place is not None or column.slot not in inputs:  # any other is only not among the most variable
            columns[column.name] = column._replace(role=Role.IGNORED, reason=Reason.CONSTANT)
    _check_rows(dataset, len(matrix.rows), matrix.omitted)
    check_variables(dataset, names)
    omissions = [_omission(dataset, label, "Left out", rows, why) for rows, why in matrix.omitted]
    notes += [
        *set_aside(columns),
        *omissions,
        *matrix.notes,
        *_weights_and_categories(columns, options, matrix.weights),
    ]
    return Prepared(
        columns,
        names,
        matrix,
        dataset.memo,
        key,
        np.array(picked),
        excluded,
        by_rule & ~excluded,
        spectrum,
        tuple(notes),
    )


def weight_note(options: Options, worth: float, largest_share: float) -> Note:
    leaves = f"which leaves the worth of {count(round(worth), 'row')} of equal weight"
    rank = Rank.WARNING if largest_share > 0.5 else Rank.GUESS
    return Note(f"Means and covariances are weighted by {options.weight}, {leaves}.", rank, step="weight")


def _weights_and_categories(columns: dict[str, Column], options: Options, weights: Array | None) -> list[Note]:
    notes = [] if weights is None else [weight_note(options, effective_rows(weights), weights.max() / weights.sum())]
    if names := [name for name in options.variable if columns[name].reason is Reason.FITTED_CATEGORY]:
        how = "each level's indicator is centred and divided by the root of its share"
        notes.append(Note(f"Fitted {named(names)} as categories (FAMD): {how}.", Rank.GUESS, step="scale"))
    return notes


def gap_plans(dataset: Dataset, options: Options) -> dict[str, Outline]:
    """What each method would keep and fill. Empty if the variables have no gaps."""
    choice = _choose(dataset, options)
    if not any(column.gaps for column in choice.variables):
        return {}
    variables = sorted(choice.variables, key=lambda column: column.slot)
    chosen = Chosen(dataset, choice.columns, variables, choice.by_rule, choice.excluded)
    return {method: outline(chosen, replace(options, missing=method)) for method in get_args(Missing)}


def _check_rows(dataset: Dataset, rows: int, omitted: list[tuple[Array, str]]) -> None:
    if rows >= LEAST_ROWS:
        return
    left = "has" if rows == dataset.rows else "is left with"
    way = "Add rows." if rows == dataset.rows else "Bring back excluded rows."
    if omitted:
        way = f"Left out: {listing([f'{len(some):,} {why}' for some, why in omitted])}."
        way += when(any(column.gaps for column in dataset.columns.values()), " Gaps can be filled (--missing pca).")
    raise InputError(f"The table {left} only {count(rows, 'row')}, and PCA needs at least {LEAST_ROWS}. {way}")


def check_variables(dataset: Dataset, variables: list[str]) -> None:
    if dataset.indicators:  # a category's levels count as one
        variables = list(dict.fromkeys(map(dataset.source_of, variables)))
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


def excluded_rows(dataset: Dataset, options: Options, columns: dict[str, Column]) -> Array:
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


def set_aside(columns: dict[str, Column]) -> list[Note]:
    """Account for the numeric columns that are not among the variables."""
    unfitted = (
        column
        for column in columns.values()
        if column.slot >= 0 and column.role is not Role.VARIABLE
        if not (column.reason is Reason.EMPTY and is_made_up(column.name))
        if column.reason not in (Reason.WEIGHT, Reason.FITTED_CATEGORY)
    )
    return [
        Note(f"Not fitted: {named(names)} ({reason}).", Rank.OMISSION) for reason, names in by_reason(unfitted).items()
    ]
