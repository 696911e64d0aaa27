"""Joining a second table that describes the rows."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array, Arrow, is_whole, known
from pca_dash.tables.columns import Column, Reason, Role, label_of, named
from pca_dash.tables.dataset import Dataset, Joined
from pca_dash.tables.infer.names import distinct_names
from pca_dash.tables.notes import MOST_NAMED, Note, Rank
from pca_dash.tables.reading import Reading
from pca_dash.wording import count, listing, shorten, without_shared

SHEET_READING = Reading(transpose=False, keep_words=True)
MOST_KEYS = 12  # columns that are tried, on each side
MOST_TRIMMED = 5000  # names
MOST_CODES = 8  # whole numbers that may be categories
ROWS_A_KEY = 3  # in a sheet; a column that repeats more is a group, which may match by chance


class NamesColumnsError(InputError):
    """The sheet describes the table's columns."""


class _Match(NamedTuple):
    ours: str
    theirs: str
    rows: Array  # for each row of the table, the first row of the sheet with its key; or -1
    firsts: Array  # and the same for each row of the sheet
    keys: int  # that both have


def annotated(dataset: Dataset, sheet: Dataset, label: str | None = None) -> Dataset:
    """The table with the sheet's columns added. Its rows stay as they are, in number and in order."""
    label = label if label in dataset.columns else label_of(dataset.columns)
    match = _best_match(dataset, sheet, label)
    if match.theirs in dataset.text(match.ours, np.flatnonzero(match.rows < 0)).to_pylist():
        raise InputError(
            f"The first line of {sheet.name} describes {match.theirs}. Put a line of column names above it."
        )
    added = [c for c in sheet.columns.values() if c.name != match.theirs and c.reason is not Reason.EMPTY]
    if not added:
        raise InputError(f"{sheet.name} has no column but {match.theirs}, so there is nothing to add.")
    names = distinct_names([*dataset.columns, *(column.name for column in added)])[0][len(dataset.columns) :]
    columns, texts, numbers = dict(dataset.columns), dict(dataset.texts), list[Array]()
    disputed = [_disputed(sheet.text(column.name), match.firsts) for column in added]
    for name, column, unsure in zip(names, added, disputed, strict=True):
        source = np.where(np.isin(match.rows, unsure), -1, match.rows)
        cells = pc.fill_null(sheet.text(column.name).take(pa.array(source, mask=source < 0)), "")
        slot = dataset.numbers.shape[1] + len(numbers) if column.slot >= 0 else -1
        if column.slot >= 0:
            numbers.append(np.where(source < 0, np.nan, sheet.values(column.name)[source]))
        if column.name in sheet.texts:
            texts[name] = cells
        columns[name] = Column(name, column.kind, *_role(sheet, column), pc.sum(pc.equal(cells, "")).as_py(), slot)
    notes = _account(dataset, sheet, match, names, np.concatenate(disputed))
    return replace(
        dataset,
        columns=columns,
        texts=texts,
        numbers=np.vstack([dataset.numbers.T, *numbers]).T if numbers else dataset.numbers,
        remarks=(*dataset.remarks, *notes),
        origin=None,
        joined=Joined(dataset, sheet, int(np.sum(match.rows >= 0))),
    )


def _disputed(cells: Arrow, firsts: Array) -> Array:
    """The first row of each key whose rows do not agree."""
    return np.unique(firsts[np.asarray(pc.not_equal(cells, cells.take(firsts.clip(0)))) & (firsts >= 0)])


def _role(sheet: Dataset, column: Column) -> tuple[Role, Reason]:
    """Nothing in a sheet is fitted, so numbers that repeat like those of a batch can safely be a group."""
    if column.role is Role.VARIABLE:
        found = np.unique(known(sheet.values(column.name)))
        if len(found) <= min(sheet.rows / 2, MOST_CODES) and np.isin(found, range(MOST_CODES + 1)).all():
            return Role.GROUP, Reason.JOINED
    roles = {Role.VARIABLE: Role.SUPPLEMENTARY, Role.LABEL: Role.IGNORED}
    return roles.get(column.role, column.role), Reason.JOINED


def _best_match(dataset: Dataset, sheet: Dataset, label: str | None) -> _Match:
    """By the labels; or if they match nothing, by another column that is not fitted."""
    first = next(iter(sheet.columns))
    keys = [column for column in sheet.columns.values() if column.name == first or _could_be_key(sheet, column)][
        :MOST_KEYS
    ]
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
        f"which are {listing(dataset.row_names(label, np.arange(min(dataset.rows, 3))), total=dataset.rows)}"
        if label
        else "as it has none"
    )
    raise InputError(
        f"No column of {sheet.name} matches the labels of the table's rows, {some}. "
        "Give both a column with the same names, and make it the label (--label)."
    )


def _could_be_key(sheet: Dataset, column: Column) -> bool:
    distinct = len(pc.unique(sheet.text(column.name)))
    if column.role is Role.VARIABLE:
        return distinct == sheet.rows and bool(is_whole(sheet.values(column.name)))
    return ROWS_A_KEY * distinct > sheet.rows


def _matches(dataset: Dataset, ours: str, sheet: Dataset, theirs: str) -> Iterator[_Match]:
    """As they are typed, and then ever more loosely, but never so that two of the table's names become one."""
    left, right = dataset.text(ours).dictionary_encode(), sheet.text(theirs)
    ways: list[tuple[Callable[[Arrow], Arrow], ...]] = [(_same, _same), (_loose, _loose)]
    if max(len(left.dictionary), len(right)) <= MOST_TRIMMED:
        ways += [(_trimmed, _loose), (_loose, _trimmed)]
    for spell_ours, spell_theirs in ways:
        our_keys, their_keys = spell_ours(left.dictionary), spell_theirs(right)
        if len(pc.unique(our_keys)) < len(our_keys):
            continue
        found, firsts = _first_with(our_keys, their_keys), _first_with(their_keys, their_keys)
        shared = int(np.sum(found >= 0))
        yield _Match(ours, theirs, found[left.indices.to_numpy()], firsts, shared)
        if shared in (len(our_keys), len(their_keys)):
            return


def _first_with(keys: Arrow, among: Arrow) -> Array:
    """Where each key first occurs; -1 if it does not, or is blank."""
    return np.asarray(pc.if_else(pc.equal(keys, ""), -1, pc.fill_null(pc.index_in(keys, among), -1)))


def _same(names: Arrow) -> Arrow:
    return names


def _loose(names: Arrow) -> Arrow:
    """Without case, the kind of spacer, leading zeros, or the X that R puts before a digit. CD4+ is not CD4-."""
    words = pc.replace_substring_regex(pc.utf8_lower(pc.utf8_trim_whitespace(names)), r"[-_. ]+([\pL\pN])", r"_\1")
    return pc.replace_substring_regex(words, r"^x?0*(\d)", r"\1")


def _trimmed(names: Arrow) -> Arrow:
    """Without the words that all begin or end with, such as a folder or `.bam`; unless mere numbers would be left."""
    rest = without_shared(names.to_pylist())
    return _loose(names if all(name.isdigit() for name in rest) else pa.array(rest, pa.string()))


def _account(dataset: Dataset, sheet: Dataset, match: _Match, added: list[str], disputed: Array) -> list[Note]:
    def naming(text: str, rows: Array, rank: Rank, in_table: bool = False) -> list[Note]:
        names = (
            dataset.row_names(match.ours, rows[:MOST_NAMED])
            if in_table
            else sheet.row_names(match.theirs, rows[:MOST_NAMED])
        )
        some = listing([shorten(name, 30, names[:20]) for name in names[:5]], total=len(rows))
        return [Note(f"{text} {some}.", rank, rows=tuple(names))] if len(rows) else []

    name, matched, unmatched = shorten(sheet.name), np.flatnonzero(match.rows >= 0), np.flatnonzero(match.rows < 0)
    ours, theirs = dataset.text(match.ours, matched), sheet.text(match.theirs, match.rows[matched])
    unlike = np.flatnonzero(np.asarray(pc.not_equal(ours, theirs)))
    loosely = f", {len(unlike):,} of them loosely, as {ours[unlike[0]]} did {theirs[unlike[0]]}" if len(unlike) else ""
    joined = f"{len(matched):,} of {count(dataset.rows, 'row')} matched{loosely}"
    is_used = np.isin(match.firsts, match.rows[matched])
    repeated = np.flatnonzero(np.bincount(match.firsts[is_used]) > 1)
    return [
        Note(f"Joined {name} by its column {match.theirs}: {joined}. It adds {named(added)}.", Rank.GUESS),
        *naming(f"{name} says nothing of {count(len(unmatched), 'row')}:", unmatched, Rank.WARNING, in_table=True),
        *naming(f"In {name}, but not in the table:", np.flatnonzero(~is_used), Rank.OMISSION),
        *naming(
            f"Listed more than once in {name}, so left blank what differs:",
            np.intersect1d(repeated, disputed),
            Rank.WARNING,
        ),
        *naming(f"Repeated alike in {name}, and taken once:", np.setdiff1d(repeated, disputed), Rank.GUESS),
        *(Note(f"In {name}: {remark.text}", remark.rank, rows=remark.rows) for remark in sheet.remarks),
    ]
