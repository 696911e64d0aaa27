"""A long table to a wide one."""

from dataclasses import replace

import numpy as np

from pca_dash.errors import InputError
from pca_dash.settings import Settings
from pca_dash.tables.arrays import Array
from pca_dash.tables.assemble import assemble
from pca_dash.tables.columns import Reason, named
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.draft import Declared, Draft
from pca_dash.tables.infer.long_tables import level_codes
from pca_dash.tables.infer.names import distinct_names
from pca_dash.tables.notes import MOST_NAMED, Note, Question, Rank, Topic
from pca_dash.wording import count, listing

MOST_CARRIED = 50  # columns that are looked at
MOST_TO_EXCLUDE = 20  # rows that a question names; where more never have the text, that is a result


def pivot(dataset: Dataset, columns: tuple[str, ...], settings: Settings, why: str = "") -> Dataset:
    row, column, value = columns
    value, _, wanted = (value, "", "") if value in dataset.columns else value.partition("=")
    if len({dataset.column(name).name for name in (row, column, value)}) < 3:
        raise InputError("A pivot needs three different columns: row, column and value.")
    keyed, notes = _rows_with_keys(dataset, row, column)
    (row_codes, labels), (column_codes, variables) = (level_codes(dataset, name, keyed) for name in (row, column))
    settings.check_shape(len(labels), len(variables), "Pivoted, the table")
    cells = column_codes * len(labels) + row_codes
    filling = _Filling(cells, (len(labels), len(variables)), f"{row} and {column}")
    if wanted:
        matrix = filling.of_text(dataset, keyed, value, wanted)
        # Rows that never have the text come last, so that the others have the same numbers with them and without.
        order = np.argsort(~matrix.any(1), kind="stable")
        filling.ask_about([labels[place] for place in np.flatnonzero(~matrix.any(1))], f"{value} “{wanted}”")
        holding = f"1 where {value} is “{wanted}” and 0 everywhere else"
    else:
        matrix, order, holding = filling.of_numbers(dataset, keyed, value), np.arange(len(labels)), f"holding {value}"
    notes.append(Note(f"{why}Pivoted: a row for each {row}, a column for each {column}, {holding}.", Rank.GUESS))

    # A column that has one value for each row of the result still describes that row.
    first = np.unique(row_codes, return_index=True)[1]
    others = [
        c.name for c in dataset.columns.values() if c.name not in (row, column, value) and c.reason is not Reason.EMPTY
    ]
    carried = [
        name
        for name in others[:MOST_CARRIED]
        if np.array_equal(codes := level_codes(dataset, name, keyed)[0], codes[first][row_codes])
    ]
    if lost := [name for name in others if name not in carried]:
        filling.notes.append(Note(f"The pivot leaves out {named(lost)}.", Rank.OMISSION))
    names, repeated = distinct_names([row, *carried, *variables])
    draft = Draft(
        names,
        np.asfortranarray(matrix[order]),
        {name: slot for slot, name in enumerate(names[1 + len(carried) :])},
        {name: dataset.text(name, keyed[first[order]]) for name in (row, *carried)},
        [*dataset.remarks, *notes, *filling.notes, *repeated],
        [*dataset.doubts, *filling.questions],
        declared={row: Declared.INDEX},
    )
    return assemble(dataset.name, draft, replace(dataset.reading, pivot=columns), judge_numbers=False)


def _rows_with_keys(dataset: Dataset, row: str, column: str) -> tuple[Array, list[Note]]:
    blank = np.zeros(dataset.rows, bool)
    keys = [name for name in (row, column) if dataset.columns[name].gaps]
    for name in keys:
        codes, levels = level_codes(dataset, name)
        blank |= codes == (levels.index("") if "" in levels else -1)
    if blank.all():
        raise InputError(f"No row has both a {row} and a {column}. Choose other columns for the pivot.")
    names = tuple(dataset.row_names(None, np.flatnonzero(blank)[:MOST_NAMED]))
    text = f"The pivot leaves out {count(int(blank.sum()), 'row')} with a blank {' or '.join(keys)}"
    notes = [Note(f"{text}: {listing(names, total=int(blank.sum()))}.", Rank.OMISSION, rows=names)] if names else []
    return np.flatnonzero(~blank), notes


class _Filling:
    """Puts each row's value into its cell."""

    def __init__(self, cells: Array, shape: tuple[int, int], pair: str) -> None:
        self.cells, self.shape, self.pair = cells, shape, pair
        self.notes: list[Note] = []
        self.questions: list[Question] = []

    def _sums(self, values: Array) -> Array:
        return np.bincount(self.cells, values, self.shape[0] * self.shape[1]).reshape(self.shape, order="F")

    def of_text(self, dataset: Dataset, rows: Array, value: str, wanted: str) -> Array:
        codes, levels = level_codes(dataset, value, rows)
        chosen = np.array([level.casefold() == wanted.casefold() for level in levels], bool)
        if not chosen.any():
            raise _which_counts(value, levels)
        return np.asarray(self._sums(chosen[codes].astype(float)) > 0, float)

    def ask_about(self, never: list[str], what: str) -> None:
        if 0 < len(never) <= MOST_TO_EXCLUDE:
            text = f"There is never a {what} for {named(never)}, which therefore hold only zeros. Leave them out?"
            self.questions.append(Question(Topic.ROWS, text, {"exclude": tuple(never)}))

    def of_numbers(self, dataset: Dataset, rows: Array, value: str) -> Array:
        if dataset.columns[value].slot < 0:
            raise _which_counts(value, level_codes(dataset, value, rows)[1])
        values = dataset.values(value)[rows]
        times = self._sums(np.isfinite(values).astype(float))
        matrix = np.divide(self._sums(np.nan_to_num(values)), times, out=np.full(self.shape, np.nan), where=times > 0)
        if repeats := int((times > 1).sum()):
            self.notes.append(
                Note(f"Averaged the values of {count(repeats, 'repeated pair')} of {self.pair}.", Rank.WARNING)
            )
        absent = self._sums(np.ones(len(rows))) == 0
        pairs = f"{count(int(absent.sum()), 'pair')} of {self.pair} with no row"
        if absent.any() and dataset.reading.absent_as_zero:
            matrix[absent] = 0
            self.notes.append(Note(f"Read {pairs} as 0.", Rank.GUESS))
        elif absent.any() and not np.any(values <= 0):
            text = f"The table has {pairs}, read as gaps. No value is 0. Does an absent pair mean 0?"
            self.questions.append(Question(Topic.VALUES, text, {"absent_as_zero": True}))
        return np.asarray(matrix)


def _which_counts(value: str, levels: list[str]) -> InputError:
    return InputError(f"Say which {value} counts as 1, as {value}=TEXT. Its values are {listing(levels, 8)}.")
