"""Transposing and pivoting, and telling when a table needs either."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pyarrow as pa

from pca_dash.errors import InputError
from pca_dash.settings import Settings
from pca_dash.tables import vocabulary
from pca_dash.tables.assemble import assemble
from pca_dash.tables.dataset import Array, Column, Dataset, Note, Rank, Role, label_of
from pca_dash.tables.draft import Draft, take_rows
from pca_dash.tables.layout import distinct_names
from pca_dash.tables.roles import AVERAGE, BOOKKEEPING, COORDINATE, TOTAL
from pca_dash.wording import count, listing

Annotations = dict[str, dict[str, str]]
NO_SAMPLES = {verdict.reason for verdict in (TOTAL, AVERAGE, BOOKKEEPING, COORDINATE)}
LONG_COLUMNS = 12  # a long table has few columns
LONG_SAMPLE = 20_000  # rows


def reshape(dataset: Dataset, settings: Settings, annotations: Annotations | None = None) -> Dataset:
    """Do what `dataset.reading` asks for. Unasked, act on plain evidence and offer the rest."""
    reading = dataset.reading
    wanted, why = reading.pivot, ""
    unasked = not reading.pivot and reading.transpose is None
    offer = _as_long_table(dataset) if unasked and not annotations else None
    if offer and len(_with_role(dataset, Role.VARIABLE)) == 1 and offer[2] in dataset.columns:
        wanted, why = offer, "This is a long table, with one value to a row. "
    if wanted:
        dataset = _pivot(dataset, wanted, settings, why)
    if reading.transpose or (unasked and annotations):
        why = "" if reading.transpose else f"The row {listing(list(annotations or ()))} describes samples in columns. "
        return _transpose(dataset, annotations or {}, settings, why)
    notes = []
    if annotations:
        notes.append(Note(f"Left out the annotation row {listing(list(annotations))}.", Rank.OMISSION))
    if offer and not wanted:
        text = f"This looks like a long table: each {offer[0]} has a {offer[2].partition('=')[0]} for each {offer[1]}."
        notes.append(Note(text, Rank.OFFER, "Pivot it", {"pivot": offer}))
    elif unasked and not wanted and _looks_transposed(dataset):
        text = "The columns look like samples, and the rows like variables."
        notes.append(Note(text, Rank.OFFER, "Transpose", {"transpose": True}))
    return replace(dataset, remarks=(*dataset.remarks, *notes), reading=replace(dataset.reading, transpose=False))


def _with_role(dataset: Dataset, *roles: Role) -> list[Column]:
    return [column for column in dataset.columns.values() if column.role in roles]


def _transpose(dataset: Dataset, annotations: Annotations, settings: Settings, why: str) -> Dataset:
    label = label_of(dataset.columns)
    if label is None and (first := next(iter(dataset.columns.values()))).kind != "number":
        label = first.name
    kept = [c for c in dataset.columns.values() if c.slot >= 0 and c.name != label and c.gaps < dataset.rows]
    kept = [column for column in kept if column.role != Role.IGNORED or column.reason == "constant"]
    kept = [column for column in kept if column.reason not in NO_SAMPLES]
    settings.check_shape(len(kept), dataset.rows, "Transposed, the table")
    samples = [column.name for column in kept]
    variables = [name or f"Row {row}" for row, name in enumerate(dataset.text(label).to_pylist(), 1)]
    if label is None:
        variables = [f"Row {number}" for number in variables]
    names, notes = distinct_names(["sample", *annotations, *variables])
    texts = [samples, *([said[sample] for sample in samples] for said in annotations.values())]
    text = f"{why}Transposed: {count(len(kept), 'column')} became the rows."
    if left := [name for name in dataset.columns.keys() - {label, *samples} if dataset.columns[name].reason != "empty"]:
        text += f" Left out {listing(sorted(left))}, which are not samples."
    draft = Draft(
        names,
        np.asfortranarray(dataset.numbers[:, [column.slot for column in kept]].T),
        {name: slot for slot, name in enumerate(names[len(texts) :])},
        {name: pa.array(cells, pa.string()) for name, cells in zip(names, texts, strict=False)},
        [*dataset.remarks, Note(text, Rank.OMISSION if left else Rank.GUESS), *notes],
    )
    turned = assemble(dataset.name, draft, replace(dataset.reading, transpose=True), judge_numbers=False)
    return replace(turned, left_out=tuple(sorted(left)))


def _codes(dataset: Dataset, name: str, rows: Array | None = None) -> tuple[Array, list[str]]:
    """Each row's level, and the levels: numbers in order of size, and text in order of appearance."""
    if dataset.columns[name].slot >= 0:
        values = dataset.values(name) if rows is None else dataset.values(name)[rows]
        codes, _ = pd.factorize(values, sort=True, use_na_sentinel=False)
        first = np.unique(codes, return_index=True)[1]
        return codes, dataset.text(name, first if rows is None else rows[first]).to_pylist()
    codes, levels = pd.factorize(dataset.text(name, rows).to_pandas())
    return codes, list(levels)


def _pivot(dataset: Dataset, pivot: tuple[str, ...], settings: Settings, why: str) -> Dataset:
    row, column, value = pivot
    value, _, wanted = (value, "", "") if value in dataset.columns else value.partition("=")
    if len({dataset.column(name).name for name in (row, column, value)}) < 3:
        raise InputError("A pivot needs three different columns: row, column and value.")
    (row_codes, labels), (column_codes, variables) = _codes(dataset, row), _codes(dataset, column)
    shape = len(labels), len(variables)
    settings.check_shape(*shape, "Pivoted, the table")
    values = _pivot_values(dataset, value, wanted)
    known = ~np.isnan(values)
    cells = (column_codes * shape[0] + row_codes)[known]
    times = np.bincount(cells, minlength=shape[0] * shape[1])
    numbers = np.bincount(cells, values[known], len(times)).astype(float)
    text = f"{why}Pivoted: a row for each {row}, a column for each {column}, "
    if wanted:
        numbers = np.minimum(numbers, 1)
        text += f"1 where {value} is “{wanted}” and 0 everywhere else."
    else:
        numbers = np.divide(numbers, times, out=np.full(len(times), np.nan), where=times > 0)
        text += f"holding {value}."
    notes = [*dataset.remarks, Note(text, Rank.GUESS)]
    if not wanted and (repeats := int((times > 1).sum())):
        notes.append(
            Note(f"Averaged the values of {count(repeats, 'repeated pair')} of {row} and {column}.", Rank.WARNING)
        )

    # A column that has one value for each row of the result still describes that row.
    first = np.unique(row_codes, return_index=True)[1]
    others = [c.name for c in dataset.columns.values() if c.name not in (row, column, value) and c.reason != "empty"]
    carried = [
        name for name in others[:50] if np.array_equal(codes := _codes(dataset, name)[0], codes[first][row_codes])
    ]
    if lost := [name for name in others if name not in carried]:
        notes.append(Note(f"The pivot leaves out {listing(lost)}.", Rank.OMISSION))
    matrix = numbers.reshape(shape, order="F")
    if wanted and not (present := matrix.any(1)).all():
        never = listing([labels[place] for place in np.flatnonzero(~present)[:5]], total=int((~present).sum()))
        notes.append(Note(f"Left out {never}, whose {value} is never “{wanted}”.", Rank.OMISSION))
        matrix, first = take_rows(matrix, present), first[present]
    names, repeated = distinct_names([row, *carried, *variables])
    draft = Draft(
        names,
        matrix,
        {name: slot for slot, name in enumerate(names[1 + len(carried) :])},
        {name: dataset.text(name, first) for name in (row, *carried)},
        [*notes, *repeated],
    )
    return assemble(dataset.name, draft, replace(dataset.reading, pivot=pivot), judge_numbers=False)


def _pivot_values(dataset: Dataset, value: str, wanted: str) -> Array:
    if not wanted and dataset.columns[value].slot >= 0:
        return dataset.values(value)
    codes, levels = _codes(dataset, value)
    chosen = np.array([level.casefold() == wanted.casefold() for level in levels], bool)
    if not wanted or not chosen.any():
        raise InputError(f"Say which {value} counts as 1, as {value}=TEXT. Its values are {listing(levels, 8)}.")
    return chosen[codes].astype(float)


def _as_long_table(dataset: Dataset) -> tuple[str, str, str] | None:
    """A pivot, if two columns of repeated values lay out a grid and one other column fills it."""
    columns = [column for column in dataset.columns.values() if column.reason not in ("empty", "constant")]
    measured = [column.name for column in _with_role(dataset, Role.VARIABLE)]
    if not 3 <= len(columns) <= LONG_COLUMNS or len(measured) > 2 or dataset.rows < 6:
        return None
    rows = np.arange(min(dataset.rows, LONG_SAMPLE))
    if dataset.rows > LONG_SAMPLE:
        rows = np.union1d(rows, np.arange(0, dataset.rows, dataset.rows // 1000))
    coded = {column.name: _codes(dataset, column.name, rows) for column in columns}
    sizes = {name: len(levels) for name, (_, levels) in coded.items()}
    keys = [name for name in coded if 2 <= sizes[name] <= len(rows) / 1.5]
    keys.sort(key=lambda name: (-sizes[name], "code" in name.lower()))  # a name reads better than its code
    for row, column in combinations(keys, 2):
        pairs = len(np.unique(coded[row][0] * sizes[column] + coded[column][0]))
        if pairs < len(rows) or (dataset.rows <= LONG_SAMPLE and pairs < 0.5 * sizes[row] * sizes[column]):
            continue
        rest = [name for name in measured if name not in (row, column)]
        is_studied = vocabulary.words(column) in vocabulary.UNITS_OF_STUDY - {"item"}  # as often a question
        if vocabulary.FEATURE.match(vocabulary.words(row)) or is_studied:
            row, column = column, row
        if len(rest) == 1:
            return row, column, rest[0]
        answers = [c.name for c in _with_role(dataset, Role.GROUP) if c.name not in (row, column)]
        if not rest and answers:
            codes, levels = coded[answers[-1]]
            return row, column, f"{answers[-1]}={levels[np.bincount(codes).argmax()]}"
    return None


def _looks_transposed(dataset: Dataset) -> bool:
    labels, variables = _with_role(dataset, Role.LABEL), _with_role(dataset, Role.VARIABLE)
    if not labels or len(variables) < 3 or dataset.rows < 2 * len(variables):
        return False
    samples = sum(bool(vocabulary.SAMPLE.search(vocabulary.words(column.name))) for column in variables[:50])
    if vocabulary.FEATURE.match(vocabulary.words(labels[0].name)) or samples > min(len(variables), 50) / 2:
        return True
    # Samples of one kind agree closely on which variables are large, and are about the same size.
    values = dataset.numbers[:2000][:, [column.slot for column in variables[:50]]]
    values = values[~np.isnan(values).any(1)]
    if len(values) < 8 or values.min() < 0 or any(vocabulary.position(c.name) for c in variables[:50]):
        return False
    with np.errstate(all="ignore"):
        sizes = values.mean(0)
        alike = sizes.max() < 2 * sizes.min() and np.all(values.std(0) > sizes)
        return bool(alike and np.corrcoef(values.T).min() > 0.9)
