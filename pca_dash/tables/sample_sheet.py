"""Joining a second table that describes the rows."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array, Arrow
from pca_dash.tables.columns import Column, Reason, Role, label_of, named
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.infer.names import distinct_names
from pca_dash.tables.notes import MOST_NAMED, Note, Rank
from pca_dash.tables.reading import Reading
from pca_dash.wording import count, listing, shorten, without_shared

SHEET_READING = Reading(transpose=False, keep_words=True)
MOST_KEYS = 12  # columns that are tried, on each side
MOST_TRIMMED = 5000  # names
ROWS_A_KEY = 3  # in a sheet; a column that repeats more is a group, which may match by chance


class NamesColumnsError(InputError):
    """The sheet describes the table's columns."""


class _Match(NamedTuple):
    ours: str
    theirs: str
    rows: Array  # each row's key, or -1
    entries: Array  # and that of each row of the sheet
    keys: int  # that both have


def annotated(dataset: Dataset, sheet: Dataset, label: str | None = None) -> Dataset:
    """The table with the sheet's columns added. Its rows stay as they are, in number and in order."""
    label = label if label in dataset.columns else label_of(dataset.columns)
    match = _best_match(dataset, sheet, label)
    first = np.full(max(match.rows.max(), match.entries.max()) + 2, -1)  # the last stands for no key
    first[match.entries[::-1]] = np.arange(sheet.rows)[::-1]
    first[-1] = -1
    added = [c for c in sheet.columns.values() if c.name != match.theirs and c.reason is not Reason.EMPTY]
    if not added:
        raise InputError(f"{sheet.name} has no column but {match.theirs}, so there is nothing to add.")
    names = distinct_names([*dataset.columns, *(column.name for column in added)])[0][len(dataset.columns) :]
    columns, texts, numbers = dict(dataset.columns), dict(dataset.texts), list[Array]()
    disputed = np.zeros(len(first), bool)
    for name, column in zip(names, added, strict=True):
        text = sheet.text(column.name)
        differs = np.zeros(len(first), bool)
        differs[match.entries[np.asarray(pc.not_equal(text, text.take(first[match.entries].clip(0))))]] = True
        disputed |= differs
        source = np.where(differs, -1, first)[match.rows]
        cells = pc.fill_null(text.take(pa.array(source, mask=source < 0)), "")
        slot = dataset.numbers.shape[1] + len(numbers) if column.slot >= 0 else -1
        if column.slot >= 0:
            numbers.append(np.append(sheet.values(column.name), np.nan)[source])
        if column.name in sheet.texts:
            texts[name] = cells
        columns[name] = Column(name, column.kind, *_role(column), pc.sum(pc.equal(cells, "")).as_py(), slot)
    notes = _account(dataset, sheet, label, match, first, names, disputed[:-1])
    return replace(
        dataset,
        columns=columns,
        texts=texts,
        numbers=np.vstack([dataset.numbers.T, *numbers]).T if numbers else dataset.numbers,
        remarks=(*dataset.remarks, *notes),
        joined=(sheet.name, int(np.sum(first[match.rows] >= 0))),
    )


def _role(column: Column) -> tuple[Role, Reason]:
    roles = {Role.VARIABLE: Role.SUPPLEMENTARY, Role.LABEL: Role.IGNORED}
    return roles.get(column.role, column.role), Reason.JOINED


def _best_match(dataset: Dataset, sheet: Dataset, label: str | None) -> _Match:
    """By the labels; or if they match nothing, by another column that is not fitted."""
    first = next(iter(sheet.columns))
    keys = [c for c in sheet.columns.values() if c.role is not Role.VARIABLE or c.name == first][:MOST_KEYS]
    keys = [c for c in keys if c.name == first or ROWS_A_KEY * len(pc.unique(sheet.text(c.name))) > sheet.rows]
    others = [name for name, c in dataset.columns.items() if c.role is not Role.VARIABLE and name != label]
    for ours in ([label] if label else [], others[:MOST_KEYS]):
        found = [match for name in ours for key in keys for match in _matches(dataset, name, sheet, key.name)]

        def merit(match: _Match) -> tuple[int, bool, bool]:
            """Row numbers match any ids from 1 up, so they lose a tie."""
            is_counter = sheet.columns[match.theirs].reason is Reason.COUNTER
            return match.keys, match.ours.casefold() == match.theirs.casefold(), not is_counter

        if found and (best := max(found, key=merit)).keys:
            return best
    names = set(_loose(pa.array(list(dataset.columns))).to_pylist())
    if any(len(names.intersection(_loose(sheet.text(key.name)).to_pylist())) >= 2 for key in keys):
        raise NamesColumnsError(f"{sheet.name} describes the columns of the table. Transpose the table (--transpose).")
    some = (
        f"which are {named(dataset.row_names(label, np.arange(min(dataset.rows, 20))), 3)}"
        if label
        else "as it has none"
    )
    raise InputError(
        f"No column of {sheet.name} matches the labels of the table's rows, {some}. "
        "Give both a column with the same names, and make it the label (--label)."
    )


def _matches(dataset: Dataset, ours: str, sheet: Dataset, theirs: str) -> Iterator[_Match]:
    """As they are typed, and then ever more loosely, but never so that two names become one."""
    left, right = dataset.text(ours).dictionary_encode(), sheet.text(theirs).dictionary_encode()
    ways: list[tuple[Callable[[Arrow], Arrow], ...]] = [(_same, _same), (_loose, _loose)]
    if max(len(left.dictionary), len(right.dictionary)) <= MOST_TRIMMED:
        ways += [(_trimmed, _loose), (_loose, _trimmed)]
    for spell_ours, spell_theirs in ways:
        our_keys, their_keys = spell_ours(left.dictionary), spell_theirs(right.dictionary)
        if len(pc.unique(our_keys)) < len(our_keys):
            continue
        keys = pa.concat_arrays([our_keys, their_keys])
        codes = np.where(np.asarray(pc.equal(keys, "")), -1, pd.factorize(keys.to_pandas())[0])
        rows, entries = codes[: len(our_keys)], codes[len(our_keys) :]
        shared = int(np.sum(np.isin(rows, entries) & (rows >= 0)))
        yield _Match(ours, theirs, rows[left.indices.to_numpy()], entries[right.indices.to_numpy()], shared)
        if shared in (len(our_keys), len(their_keys)):
            return


def _same(names: Arrow) -> Arrow:
    return names


def _loose(names: Arrow) -> Arrow:
    """Without case, the kind of punctuation, leading zeros, or the X that R puts before a digit."""
    words = pc.utf8_trim(pc.replace_substring_regex(pc.utf8_lower(names), r"[^\pL\pN]+", " "), " ")
    return pc.replace_substring_regex(words, r"^x?0*(\d)", r"\1")


def _trimmed(names: Arrow) -> Arrow:
    """Without the words that all begin or end with, such as a folder, `.bam` or `Intensity`."""
    return _loose(pa.array(without_shared(names.to_pylist()), pa.string()))


def _account(
    dataset: Dataset, sheet: Dataset, label: str | None, match: _Match, first: Array, added: list[str], disputed: Array
) -> list[Note]:
    def note(text: str, table: Dataset, key: str | None, rows: Array, rank: Rank) -> list[Note]:
        names = table.row_names(key, rows[:MOST_NAMED])
        some = listing([shorten(name, 30, names[:20]) for name in names[:5]], total=len(rows))
        return [Note(f"{text} {some}.", rank, rows=tuple(names))] if len(rows) else []

    name, unmatched = shorten(sheet.name), np.flatnonzero(first[match.rows] < 0)
    joined = f"{dataset.rows - len(unmatched):,} of {count(dataset.rows, 'row')} matched"
    is_used = np.isin(match.entries, match.rows) & (match.entries >= 0)
    repeated = np.flatnonzero(np.bincount(match.entries[is_used], minlength=len(disputed)) > 1)
    return [
        Note(f"Joined {name} by its column {match.theirs}: {joined}. It adds {named(added)}.", Rank.GUESS),
        *note(f"{name} says nothing of {count(len(unmatched), 'row')}:", dataset, label, unmatched, Rank.WARNING),
        *note(f"In {name}, but not in the table:", sheet, match.theirs, np.flatnonzero(~is_used), Rank.OMISSION),
        *note(
            f"Left blank what {name} says in two ways of",
            *(sheet, match.theirs, first[repeated[disputed[repeated]]], Rank.WARNING),
        ),
        *note(
            f"Took once the repeats in {name} of", sheet, match.theirs, first[repeated[~disputed[repeated]]], Rank.GUESS
        ),
        *(Note(f"In {name}: {remark.text}", remark.rank, rows=remark.rows) for remark in sheet.remarks),
    ]
