"""Where the table starts in a grid of cells, and what its columns are called."""

import re
from dataclasses import dataclass, field

from pca_dash.errors import InputError
from pca_dash.tables.formats.grid import BLANKS, Row, is_blank, padded
from pca_dash.tables.infer import annotation_rows, vocabulary
from pca_dash.tables.infer.head import Head
from pca_dash.tables.infer.names import merged_names
from pca_dash.tables.notes import Note, Question, Rank, Topic
from pca_dash.tables.reading import Reading
from pca_dash.wording import count, listing, shorten


@dataclass(frozen=True)
class Layout:
    skip: int  # rows above the header
    start: int  # the first row of data
    end: int  # the row after the last one of the head that belongs to this table
    names: list[str]  # "" for a column without one
    notes: list[Note]
    questions: list[Question] = field(default_factory=list)
    headers: list[Row] = field(default_factory=list)  # as typed, to recognise them further down
    annotations: list[Row] = field(default_factory=list)  # those that describe samples held in columns

    @property
    def width(self) -> int:
        return len(self.names)


def find_layout(rows: list[Row], reading: Reading) -> Layout:
    head = Head(rows, reading.skip or 0)
    above = _rows_above_data(head, reading)
    start, end = _start(head, above, len(rows)), head.places[-1] + 1
    skip = head.places[above.headers[0]] if above.headers else start
    notes, questions = list[Note](), list[Question]()
    if titles := [rows[place] for place in head.places if place < skip]:
        notes.append(
            Note(f"Skipped {count(len(titles), 'line')} above the table, from {_quoted(titles[0])}.", Rank.GUESS)
        )
    if not above.headers:
        notes.append(Note("No header row was found, so the columns are numbered.", Rank.GUESS))
        return Layout(skip, start, end, [""] * head.width, notes)

    header_rows = above.headers
    if reading.header is None:
        coded, questions = annotation_rows.coded(head, above.end, len(header_rows))
        questions += _ask_about_numbers_as_names(head, header_rows)
        header_rows = [*header_rows, *coded]
        start = head.places[coded[-1]] + 1 if coded else start
    headers = [[" ".join(cell.strip(BLANKS).split()) for cell in head.rows[row]] for row in header_rows]
    main = _main_header(headers[: len(above.headers)], head.width)
    headers = _lined_up(headers, main, head, [row for row in rows[start:end] if not is_blank(row)], above.headers[main])
    names_index = head.names_the_index(above.headers[-1], above.headers[0])
    annotations = [row for row in headers[main + 1 :] if not names_index and annotation_rows.describes_samples(row)]
    for header in headers[:-1] if names_index else ():
        header[0] = ""  # the name of a level
    others = [row for row in headers if row is not headers[main] and row not in annotations]
    if others:
        notes.append(
            Note(f"Read {listing(list(map(_quoted, others)), 3)} as part of the header, not as data.", Rank.GUESS)
        )
    return Layout(skip, start, end, merged_names(headers[main], others), notes, questions, headers, annotations)


def _quoted(row: Row) -> str:
    return f"“{shorten(' '.join(row[:50]), 40)}”"


def _ask_about_numbers_as_names(head: Head, header_rows: list[int]) -> list[Question]:
    last = header_rows[-1]
    if not head.is_number[last].all():
        return []
    text = f"The row {_quoted(head.rows[last])} is read as a header, although it is all numbers. Is it data?"
    return [Question(Topic.LAYOUT, text, {"header": len(header_rows) - 1})]


def _main_header(headers: list[Row], width: int) -> int:
    """The most varied, and of those the fullest and the highest."""

    def merit(row: int) -> tuple[int, int, int]:
        varied = _variety(headers[row][width > 3 :])  # the corner is often merged downwards
        return varied, _variety([cell and str(place) for place, cell in enumerate(headers[row])]), -row

    return max(range(len(headers)), key=merit) if len(headers) > 1 else 0


def _lined_up(headers: list[Row], main: int, head: Head, body: list[Row], row: int) -> list[Row]:
    """The headers, with each name above its column."""
    if headers[main][0] == "#" and len(headers[main]) == head.width + 1 and headers[main][-1]:
        del headers[main][0]  # a comment sign, parted from the names by the space that also parts them
    headers[main][0] = headers[main][0].removeprefix("# ")
    if len(headers[main]) == head.width - 1 and any(row[-1].strip() for row in body if len(row) == head.width):
        _check_row_names(body, head.places[row])
        headers = [["", *header] for header in headers]  # R leaves the column of row names unnamed
    return [padded(header, max(head.width, len(headers[main]))) for header in headers]


@dataclass(frozen=True)
class _Above:
    headers: list[int]
    end: int


def _rows_above_data(head: Head, reading: Reading) -> _Above:
    if reading.skip is not None and reading.header is not None:
        end = min(reading.header, len(head.rows))
        return _Above(list(range(end)), end)
    end = head.first_data_row()
    candidates = [row for row in range(end) if head.spans_table[row]]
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


def _names_groups(head: Head, row: int) -> bool:
    """A sparse row of merged cells above the names."""
    return not head.is_remark(row) and len(head.rows[row]) >= head.width and bool(head.is_word[row, 2:].any())


def _start(head: Head, above: _Above, total: int) -> int:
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
