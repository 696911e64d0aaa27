"""A grid's cells as typed columns."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.tables import numbers, stray_rows
from pca_dash.tables.dataset import Array, Arrow, Note, Rank, Reading
from pca_dash.tables.draft import Draft, spread
from pca_dash.tables.grid import Body
from pca_dash.tables.layout import Layout, Row, distinct_names, padded
from pca_dash.tables.numbers import BLANKS, Cell, Mark, piece_chunks
from pca_dash.wording import count, listing

SAMPLE_CELLS = 4000
WIDEST_PLAIN = 10_000  # columns; no parser that could use the answer takes a wider table
CODE = r"^(0\d+|\d{16,})$"  # digits that a number would not keep as they are
ALTERED = {
    Cell.BELOW_LIMIT: "below a limit (“<x”) as half the limit",
    Cell.MARKED: "without the mark, flag or ± error after the number",
}


class Spelling:
    """How the first rows write their numbers."""

    def __init__(self, rows: list[Row], layout: Layout, reading: Reading) -> None:
        self.rows = [padded(row, layout.width) for row in rows[layout.start :] if len(row) > 1]
        self.mark: Mark = reading.decimal or "."
        self.exceptions: list[int] = []  # columns that use the other mark
        self.notes: list[Note] = []
        text = "\t".join(chain.from_iterable(self.rows))
        may_be_european = "," in text or reading.separator == "semicolon" or re.search(r"\.\d{3}\.\d{3}\b", text)
        if reading.decimal is None and may_be_european:
            self._weigh(layout, reading)

    def _weigh(self, layout: Layout, reading: Reading) -> None:
        cells = list(chain.from_iterable(self.rows))
        votes, either_way = (found.reshape(-1, layout.width) for found in numbers.mark_evidence(cells))
        by_column = np.sign((votes * ~either_way).sum(0))
        doubtful = [cells[place] for place in np.flatnonzero(either_way)[:50]]
        if by_column.any():
            self.mark = "," if by_column.sum() < 0 else "."
        elif doubtful:
            # Only thousands leave short whole numbers beside numbers with exactly three more digits.
            sign = "," if "," in doubtful[0] else "."
            beside = [cells[place] for place in np.flatnonzero(np.tile(either_way.any(0), len(self.rows)))]
            groups = any(re.fullmatch(r"\d{3}", cell.strip()) for cell in beside)
            groups |= sign == "," and reading.separator != "semicolon"
            self.mark = "," if (sign == ",") != groups else "."
            other = "." if self.mark == "," else ","
            read_as = doubtful[0].replace(sign, "" if groups else ".")
            text = f"“{doubtful[0]}” could be read two ways, and was read as {read_as}. Check the decimal mark."
            self.notes.append(Note(text, Rank.WARNING, "Read it the other way", {"decimal": other}))
        contrary = by_column == (1 if self.mark == "," else -1)
        self.exceptions = np.flatnonzero(contrary & either_way.any(0)).tolist()

    def plain_columns(self) -> set[int]:
        """The columns that a parser can be left to read as numbers."""
        if not self.rows or len(self.rows[0]) > WIDEST_PLAIN:
            return set()
        cells = pa.array(list(chain.from_iterable(self.rows[:40])), pa.string())
        plain = numbers.PLAIN.replace(r"\.", re.escape(self.mark))
        fits = numbers.matches(cells, rf"{plain}|^(|NA|N/A|NaN|\?)$") & ~numbers.matches(cells, CODE)
        return set(np.flatnonzero(fits.reshape(-1, len(self.rows[0])).all(0)).tolist())


def to_draft(body: Body, layout: Layout, spelling: Spelling) -> Draft:
    names, notes = distinct_names(layout.names)
    candidates, codes = _may_hold_numbers(body, spelling.mark)
    values, sorts = _parse(body, candidates, spelling)
    stray, stray_notes = stray_rows.find(body, layout, candidates, values, sorts)
    sorts[stray] = Cell.GAP
    words, found = np.zeros(len(candidates), int), np.zeros(len(candidates), int)
    if sorts.any():
        words, found = (sorts == Cell.WORD).sum(0), (sorts <= Cell.BELOW_LIMIT).sum(0)
    numeric = words <= found / 2
    for slot in np.flatnonzero(~numeric & (found >= 3)):
        # One word over and over, such as "absent", is a way to write a gap.
        typed = body.text(candidates[slot]).filter(sorts[:, slot] == Cell.WORD)
        numeric[slot] = pc.count_distinct(typed).as_py() == 1 and len(np.unique(values[:, slot])) > 10
    if len(candidates) and candidates[0] == 0 and numeric[0] and sorts[:, 0].any():
        # Whole numbers in the first column, some with a letter, are names: plot 12b.
        numeric[0] = np.any(values[:, 0] % 1 > 0) or numbers.matches(body.text(0), r"^\d+ ?[A-Za-z]$").sum() < 2
    places = sorted([*body.numbers, *candidates[numeric].tolist()])
    slots = {names[place]: slot for slot, place in enumerate(places)}
    parsed = values if numeric.all() else values[:, numeric]
    draft = Draft(
        names,
        _matrix(body, places, parsed),
        slots,
        {name: _trimmed(body.text(place)) for place, name in enumerate(names) if name not in slots},
        [*layout.notes, *notes, *spelling.notes, *stray_notes],
        frozenset(name for name, given in zip(names, layout.names, strict=True) if not given),
    )
    for slot in np.flatnonzero(numeric & ((words > 0) | codes)):
        typed = _trimmed(body.text(candidates[slot]))
        draft.words[names[candidates[slot]]] = typed, np.flatnonzero(sorts[:, slot] == Cell.WORD)
    for sort, how in ALTERED.items() if sorts.any() else ():
        if (altered := (sorts == sort).sum(0) * numeric).any():
            where = listing([names[place] for place in candidates[altered > 0]], 3)
            draft.notes.append(Note(f"Read {count(int(altered.sum()), 'value')} {how}, in {where}.", Rank.OMISSION))
    draft.drop_rows(stray)
    return draft


def _may_hold_numbers(body: Body, mark: Mark) -> tuple[Array, Array]:
    """The text columns worth parsing whole, and whether each looks like a code."""
    places = np.asarray(body.places, int)
    rows = spread(body.rows, max(8, min(400, SAMPLE_CELLS * 10 // max(len(places), 1))))
    if not len(places) or not len(rows):
        return places, np.zeros(len(places), bool)
    sample = body.texts(places, rows)
    sorts = numbers.parse(sample, mark)[1].reshape(len(places), -1)
    keep = (sorts <= Cell.BELOW_LIMIT).any(1) | ((sorts == Cell.WORD).sum(1) < min(8, len(rows)))
    return places[keep], np.any(numbers.matches(sample, CODE).reshape(len(places), -1)[keep], axis=1)


def _parse(body: Body, places: Array, spelling: Spelling) -> tuple[Array, Array]:
    shape = len(places), body.rows
    values, sorts = (found.reshape(shape).T for found in numbers.parse(body.texts(places), spelling.mark))
    other: Mark = "." if spelling.mark == "," else ","
    for slot in np.flatnonzero(np.isin(places, spelling.exceptions)):
        values[:, slot], sorts[:, slot] = numbers.parse(body.text(places[slot]), other)
    return values, sorts


def _matrix(body: Body, places: list[int], parsed: Array) -> Array:
    if not body.numbers:
        return np.asfortranarray(parsed)
    matrix = np.empty((body.rows, len(places)), order="F")
    matrix[:, [slot for slot, place in enumerate(places) if place not in body.numbers]] = parsed

    def copy(slot: int) -> None:
        column = matrix[:, slot]
        chunks = [chunk.to_numpy(zero_copy_only=False) for chunk in piece_chunks(body.numbers.pop(places[slot]))]
        np.concatenate(chunks or [[]], out=column)
        column[np.isinf(column)] = np.nan

    with ThreadPoolExecutor(pa.cpu_count() if body.rows > 20_000 else 1) as pool:
        list(pool.map(copy, [slot for slot, place in enumerate(places) if place in body.numbers]))
    if matrix.size > 1e7:
        pa.default_memory_pool().release_unused()  # or the parser's copy still counts while the table is fitted
    return matrix


def _trimmed(text: Arrow) -> Arrow:
    return pa.chunked_array(piece_chunks(pc.utf8_trim(text, BLANKS)), pa.string()).combine_chunks()


def note_words(draft: Draft, in_use: set[str]) -> list[Note]:
    """Say where a word stood in place of a number."""
    found = [(name, text, rows) for name, (text, rows) in draft.words.items() if name in in_use and len(rows)]
    if not found:
        return []
    first = [
        f"“{text[row].as_py()[:40]}” ({name}, row {row + 1:,})" for name, text, rows in found[:3] for row in rows[:3]
    ]
    total = sum(len(rows) for _, _, rows in found)
    return [Note(f"Not a number, so read as a gap: {listing(first, 4, total)}.", Rank.OMISSION)]


def annotation_texts(layout: Layout, names: list[str]) -> dict[str, dict[str, str]]:
    """For each annotation row, what it says of each column."""
    return {row[0]: dict(zip(names, row, strict=True)) for row in layout.annotations}
