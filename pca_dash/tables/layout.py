"""Where the table starts in a grid of cells, and what its columns are called."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import pyarrow as pa

from pca_dash.errors import InputError
from pca_dash.tables import numbers, vocabulary
from pca_dash.tables.dataset import Array, Note, Rank, Reading
from pca_dash.tables.numbers import BLANKS, Cell
from pca_dash.wording import count, listing, shorten

Row = list[str]
JUDGED_COLUMNS = 120  # of a wider table, the first and the last are enough to tell rows apart
REMARK = re.compile(r"#|//|%|```|sep=.?$", re.IGNORECASE)
DECLARATION = re.compile(r"@(attribute|data)\b", re.IGNORECASE)  # of an ARFF file


@dataclass(frozen=True)
class Layout:
    skip: int  # rows above the header
    header_rows: int
    start: int  # the first row of data
    names: list[str]  # "" for a column without one
    header: Row  # as typed, to recognise it further down
    other_headers: list[Row]
    annotations: list[Row]  # rows that describe samples held in columns
    notes: list[Note]

    @property
    def width(self) -> int:
        return len(self.names)


def is_blank(row: Row) -> bool:
    return not any(cell.strip(BLANKS) for cell in row)


def padded(row: Row, width: int) -> Row:
    return row if len(row) == width else row[:width] + [""] * (width - len(row))


class _Head:
    """The first rows of a grid, without the blank ones, with each cell told apart as a number, gap or word."""

    def __init__(self, rows: list[Row], skip: int) -> None:
        self.places = [place for place, row in enumerate(rows) if place >= skip and not is_blank(row)]
        if not self.places:
            raise InputError("The file has no rows to read. Check that it was saved with its data.")
        self.rows = [rows[place] for place in self.places]
        lower = self.rows[len(self.rows) // 3 :]
        self.width = max(Counter(map(len, lower)).items(), key=lambda item: (item[1], item[0]))[0]
        half = JUDGED_COLUMNS // 2
        judged = [padded(row, self.width) for row in self.rows]
        if self.width > JUDGED_COLUMNS:
            judged = [row[:half] + row[-half:] for row in judged]
        cells = [cell.strip(BLANKS) for row in judged for cell in row]
        values, sorts = numbers.parse(pa.array(cells, pa.string()), ".")
        shape = len(judged), -1
        self.cells = np.array(cells, object).reshape(shape)
        self.values = values.reshape(shape)
        self.is_number = (sorts <= Cell.BELOW_LIMIT).reshape(shape)
        self.is_word = (sorts == Cell.WORD).reshape(shape)
        self.filled = np.array([bool(cell) for cell in cells]).reshape(shape)
        below = slice(-len(lower), None)
        self.numeric = self.is_number[below].sum(0) > self.is_word[below].sum(0)
        self.used = self.filled[below].any(0)

    def is_remark(self, row: int) -> bool:
        return bool(REMARK.match(self.rows[row][0].strip()))

    def spans_table(self, row: int) -> bool:
        if DECLARATION.match(self.rows[row][0]):
            return False
        filled = self.filled[row, self.used].sum()
        return bool(2 * filled > self.used.sum() or (self.used.sum() == 2 and not self.filled[row, 0]))

    def holds_data(self, row: int) -> bool:
        found, words = self.is_number[row, self.numeric].sum(), self.is_word[row, self.numeric].sum()
        return bool(found > words or (found and found == words and row and self.spans_table(row - 1)))

    def is_failed_row(self, row: int) -> bool:
        """Whether a row right under the header is data, although it has few numbers or none."""
        if vocabulary.UNIT_TITLE.match(self.rows[row][0]):
            return False
        words = set(self.cells[row, self.numeric & self.is_word[row]])
        has_numbers = self.is_number[row, self.numeric].any()
        if not words:
            says_gap = any(cell.strip("-:") for cell in self.cells[row])
            return bool(not has_numbers and says_gap)
        if any(vocabulary.UNIT.search(word) for word in words):
            return False
        below = self.cells[row + 1 :][self.is_number[row + 1 :, self.numeric].any(1)]
        named_above = self.is_word[row - 1, self.numeric].all() and self.filled[row, 0]
        return words <= set(below[:, self.numeric].ravel()) or bool(len(words) == 1 and has_numbers and named_above)

    def names_the_index(self, row: int, top: int) -> bool:
        """Under two or more levels of column names, pandas gives the name of the labels a row to itself."""
        columns = np.flatnonzero(self.numeric[1:]) + 1
        levels = self.cells[top:row, columns].tolist()
        is_lone_name = self.is_word[row, 0] and not self.filled[row, columns].any()
        if len(levels) < 2 or not is_lone_name or not all(map(all, levels)):
            return False
        has_units = any(all(vocabulary.UNIT.search(cell) for cell in level) for level in levels)
        return not has_units and any(len(set(level)) < len(level) for level in levels)

    def first_data_row(self) -> int:
        spanning = [row for row in range(len(self.rows)) if self.spans_table(row)] or [0]
        if not self.numeric.any():
            return spanning[0] + 1
        # Details such as "Run, 12" can pass for data in a narrow table, but the header is wider than they are.
        named = next((row for row in spanning if self.is_word[row, self.numeric].all()), 0)
        widths = self.filled[: named + 1, self.used].sum(1)
        if 0 < named < len(self.rows) / 2 and widths[-1] > widths[:-1].max():
            above = self.is_number[:named, self.numeric].sum(1)
            spanning = [named] if above.max() == 1 else spanning
        first = next((row for row in range(spanning[0], len(self.rows)) if self.holds_data(row)), spanning[0] + 1)
        if first < len(self.rows) - 1 and self.numbers_are_names(first, has_header=first > spanning[0]):
            return next((row for row in range(first + 1, len(self.rows)) if self.holds_data(row)), first + 1)
        return first

    def numbers_are_names(self, row: int, has_header: bool) -> bool:
        """Years, wavelengths and sample numbers head columns too."""
        columns = self.numeric & self.is_number[row]
        names, below = self.values[row, columns], self.values[row + 1 :, columns]
        if len(names) < 2 or len(set(names)) < len(names):
            return False
        low, high = np.fmin.reduce(below), np.fmax.reduce(below)
        apart = np.mean((names > high + (high - low)) | (names < low - (high - low))) > 0.5
        whole = np.all(names == np.round(names)) and np.mean(below != np.round(below)) > 0.5
        ordered = len(names) > 3 and _is_ordered(names) and np.mean([_is_ordered(other) for other in below]) < 0.5
        counting = len(names) > 2 and np.ptp(np.diff(names)) == 0
        if has_header:
            return bool(counting and apart and whole)
        corner_is_empty = not self.filled[row, 0] and self.filled[row + 1 :, 0].all()
        if np.any(self.values[row + 1 :, 0] % 1 > 0) and not _is_ordered(self.values[row + 1 :, 0]):
            corner_is_empty = False  # above measurements, it is a gap
        corner_is_named = bool(vocabulary.NAMES_ROWS.search(vocabulary.words(self.rows[row][0])))
        corner_is_named &= not any(character.isdigit() for character in self.rows[row][0])
        corner_is_named &= self.cells[row, 0] not in self.cells[row + 1 :, 0].tolist()
        heads_numbers = self.is_word[row, self.numeric].any()
        clues = [apart and len(below) > 3, whole, ordered, counting, corner_is_named, heads_numbers]
        return bool(corner_is_empty or not self.holds_data(row + 1) or sum(map(bool, clues)) >= 2)


def _is_ordered(values: Array) -> bool:
    return bool(np.all(values[1:] > values[:-1]) or np.all(values[1:] < values[:-1]))


def find_layout(rows: list[Row], reading: Reading) -> Layout:
    head = _Head(rows, reading.skip or 0)
    above = _rows_above_data(head, reading)
    start = _start(head, above, reading, len(rows))
    headers = [[" ".join(cell.strip(BLANKS).split()) for cell in head.rows[row]] for row in above.headers]
    skip = head.places[above.headers[0]] if headers else start
    notes = []
    if titles := [rows[place] for place in head.places if place < skip]:
        first = shorten(" ".join(titles[0]), 50)
        notes.append(Note(f"Skipped {count(len(titles), 'line')} above the table, from “{first}”.", Rank.GUESS))
    if not headers:
        notes.append(Note("No header row was found, so the columns are numbered.", Rank.GUESS))
        return Layout(skip, 0, start, [""] * head.width, [], [], [], notes)
    if reading.header is None and len(headers) == 1 and head.is_number[above.headers[0]].all():
        text = f"Read the first row, “{shorten(' '.join(headers[0]), 30)}”, as column names although it is all numbers."
        notes.append(Note(text, Rank.GUESS, "Read it as data", {"header": 0}))
    names_index = head.names_the_index(above.headers[-1], above.headers[0])

    main = max(
        range(len(headers)),
        key=lambda row: (
            _variety(headers[row][head.width > 3 :]),  # the corner is often merged downwards
            _variety([cell and str(place) for place, cell in enumerate(headers[row])]),
            -row,
        ),
    )
    if headers[main][0] == "#" and len(headers[main]) == head.width + 1 and headers[main][-1]:
        del headers[main][0]  # a comment sign, parted from the names by the space that also parts them
    headers[main][0] = headers[main][0].removeprefix("# ")
    body = [row for row in rows[start:] if not is_blank(row)]
    if len(headers[main]) == head.width - 1 and any(row[-1].strip() for row in body if len(row) == head.width):
        _check_row_names(body, head.places[above.headers[main]])
        headers = [["", *header] for header in headers]  # R leaves the column of row names unnamed
    width = max(head.width, len(headers[main]))
    headers = [padded(header, width) for header in headers]
    if head.numeric.any() and reading.header is None:
        start += _coded_annotations(rows[start:], headers)
    annotations = [row for row in headers[main + 1 :] if not names_index and _describes_samples(row)]
    if names_index:
        for header in headers[:-1]:
            header[0] = ""  # the name of a level
    others = [row for row in headers if row is not headers[main] and row not in annotations]
    if others:
        extra = listing([f"“{shorten(' '.join(row), 30)}”" for row in others], 3)
        notes.append(Note(f"Read {extra} as part of the header, not as data.", Rank.GUESS))
    names = _names(headers[main], others)
    return Layout(skip, len(headers), start, names, headers[main], others, annotations, notes)


@dataclass(frozen=True)
class _Above:
    headers: list[int]
    end: int


def _rows_above_data(head: _Head, reading: Reading) -> _Above:
    if reading.skip is not None and reading.header is not None:
        end = min(reading.header, len(head.rows))
        return _Above(list(range(end)), end)
    end = head.first_data_row()
    candidates = [row for row in range(end) if head.spans_table(row)]
    candidates = [row for row in candidates if not head.is_remark(row) or head.is_word[row, 1:].any()]
    if len(candidates) > 1:
        units = sum(bool(vocabulary.UNIT.search(cell)) for cell in head.cells[candidates[-1]])
        commented = 2 if 3 * units > head.used.sum() else 1  # the names, and perhaps their units
        candidates = [row for row in candidates if not head.is_remark(row)] or candidates[-commented:]
    if not candidates:
        top = end
    else:
        top = candidates[-1]
        # A blank line or a line of export details ends the header.
        while top - 1 in candidates and head.places[top - 1] == head.places[top] - 1:
            if len(head.rows[top - 1]) < len(head.rows[top]) - 1 or head.rows[top - 1][0].strip().endswith(":"):
                break
            top -= 1
        while end - 1 > top and head.is_failed_row(end - 1) and not head.names_the_index(end - 1, top):
            end -= 1
        if top and head.places[top - 1] == head.places[top] - 1 and _names_groups(head, top - 1):
            top -= 1
    if reading.skip is not None:
        top = 0
    if reading.header is not None:
        end = min(top + reading.header, len(head.rows))
    return _Above(list(range(top, end)), end)


def _names_groups(head: _Head, row: int) -> bool:
    """A sparse row of merged cells above the names."""
    return not head.is_remark(row) and len(head.rows[row]) >= head.width and head.is_word[row, 2:].any()


def _start(head: _Head, above: _Above, reading: Reading, total: int) -> int:
    if above.headers:
        return head.places[above.end - 1] + 1
    return head.places[above.end] if above.end < len(head.places) else total


def _variety(header: Row) -> int:
    """Rounded down, so that of two nearly full rows the upper one gives the names."""
    return round(4 * len(set(header) - {""}) / max(len(header), 1))


def _check_row_names(body: list[Row], place: int) -> None:
    first = [row[0] for row in body]
    if len(set(first)) < len(first) and not any(re.search(r"[^\d.,+\s-]", cell) for cell in first):
        raise InputError(
            f"The header on line {place + 1} has one field fewer than the rows below it. "
            "Give every column a name, and quote numbers that hold a comma."
        )


def _coded_annotations(body: list[Row], headers: list[Row]) -> int:
    """Move rows such as 'Class,0,0,1,1' from the data to the header, and say how many."""
    moved = 0
    for row in body[:3]:
        cells = [cell.strip() for cell in padded(row, len(headers[0]))]
        if not (vocabulary.ANNOTATION.fullmatch(cells[0].lower()) and _describes_samples(cells)):
            break
        headers.append(cells)
        moved += 1
    return moved


def _describes_samples(row: Row) -> bool:
    """A named row of a few repeated words, other than units."""
    cells = [cell for cell in row[1:] if cell]
    levels = set(cells)
    if not row[0] or vocabulary.UNIT_TITLE.match(row[0]) or len(cells) < max(4, 0.8 * (len(row) - 1)):
        return False
    if vocabulary.ANNOTATION.fullmatch(row[0].lower()):
        return len(levels) < len(cells)
    units = sum(bool(vocabulary.UNIT.search(level)) for level in levels)
    return 2 <= len(levels) <= len(cells) / 2 and 2 * units < len(levels)


def _or_left(left: str, cell: str) -> str:
    """A merged cell is saved in its first column only."""
    return cell or left


def _names(main: Row, others: list[Row]) -> list[str]:
    """Other header rows serve to fill in missing names and to tell repeated ones apart."""
    names = main
    for other in others:
        names = [name or cell.strip("-") for name, cell in zip(names, other, strict=True)]
        groups = [group.split() for group in accumulate(other, _or_left)]
        twins = defaultdict(list)
        for place, name in enumerate(names):
            twins[name].append(place)
        for name, places in twins.items():
            shared = set.intersection(*(set(groups[place]) for place in places))
            for place in places if name else ():
                if telling := " ".join(word for word in groups[place] if word not in shared):
                    names[place] = f"{name} ({telling})"
    return names


def distinct_names(names: list[str]) -> tuple[list[str], list[Note]]:
    """Number the columns that have no name, or the name of an earlier one."""
    if "" not in names and len(set(names)) == len(names):
        return names, []
    taken, seen, result, repeated = set(names), Counter[str](), [], []
    for place, given in enumerate(names):
        name = base = given or f"Column {place + 1}"
        seen[base] += 1
        if seen[base] > 1 or (not given and base in taken):
            while (name := f"{base} ({max(seen[base], 2)})") in taken:
                seen[base] += 1
            repeated.append(base)
        taken.add(name)
        result.append(name)
    text = f"Numbered the repeats of the column name {listing(list(dict.fromkeys(repeated)))}."
    return result, [Note(text, Rank.GUESS)] if repeated else []
