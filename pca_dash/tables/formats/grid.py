"""What text files and workbooks have in common: a grid of cells whose layout is not yet known."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import pyarrow as pa

from pca_dash.settings import Settings
from pca_dash.tables.arrays import Array, Arrow
from pca_dash.tables.notes import Note, Question
from pca_dash.tables.reading import Mark, Reading

Row = list[str]
BLANKS = " \t\r\n\0\x1a\xa0\u2007\u2009\u202f\u200b\ufeff\u3000"
HEAD_ROWS = 200
HEAD_CELLS, HEAD_ROWS_IF_WIDE = 5000, 40  # with more cells, this many rows will do
MOST_HEAD_CELLS, LEAST_HEAD_ROWS = 100_000, 12
MOST_BLANK_ROWS = 20_000


class Block(NamedTuple):
    """Some whole rows of a grid."""

    cells: Arrow  # row after row, all equally long and at least as long as the table is wide
    fields: Array  # how many cells each row had, without the empty ones past the table's width
    extra_lines: Array  # a row's place, once for each line break within its cells
    numbers: Array | None = None  # for the cells that a workbook stores as numbers, whose text is empty


@dataclass(frozen=True)
class Shortcut[T]:
    """For a block whose columns all convert to these types. `work` may still decline it, with None."""

    types: list[pa.DataType]
    gaps: list[str]
    mark: Mark
    work: Callable[[pa.RecordBatch], T | None]


class Grid(Protocol):
    reading: Reading
    sheets: list[str]
    blank_above: int  # rows of a sheet above its first cell
    stores_numbers: bool  # as such, and not only as text
    notes: list[Note]
    questions: list[Question]

    @property
    def head(self) -> list[Row]:
        """The first rows, as text."""

    def as_saved(self, rows: int) -> list[Row]:
        """The top of the file for a person to look at, even if it cannot be split into a table."""

    def line_of(self, row: int) -> int:
        """The number that an editor shows for a row of the head, or for the one after."""

    def map_blocks[T](
        self, start: int, width: int, work: Callable[[Block], T], shortcut: Shortcut[T] | None
    ) -> Iterator[T]:
        """The result of `work` for each block of the rows from `start` on, in order."""


def is_blank(row: Row) -> bool:
    return not any(cell.strip(BLANKS) for cell in row)


def padded(row: Row, width: int) -> Row:
    return row if len(row) == width else row[:width] + [""] * (width - len(row))


def head_of(rows: Iterator[Row], settings: Settings, skip: int | None) -> list[Row]:
    """Enough rows to judge the layout by, after those that the user skips."""
    head: list[Row] = []
    cells = filled = 0
    for row in rows:
        settings.check_shape(len(head), len(row))
        head.append(row)
        if len(head) > (skip or 0):
            cells += len(row)
            filled += any(row)
        is_enough = (cells > HEAD_CELLS and filled >= HEAD_ROWS_IF_WIDE) or filled >= HEAD_ROWS
        is_plenty = cells > MOST_HEAD_CELLS and filled >= LEAST_HEAD_ROWS
        if is_enough or is_plenty or len(head) - (skip or 0) - filled > MOST_BLANK_ROWS:
            break
    return head
