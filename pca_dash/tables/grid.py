"""What text files and workbooks have in common: a grid of cells whose layout is not yet known."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
import pyarrow as pa

from pca_dash.settings import Settings
from pca_dash.tables.dataset import Array, Arrow, Reading
from pca_dash.tables.layout import Layout, Row
from pca_dash.tables.numbers import Mark, piece_chunks

HEAD_ROWS, HEAD_CELLS, HEAD_MIN_ROWS = 200, 5000, 40


@dataclass
class Body:
    """The cells below the header. Columns that are not yet numbers lie end to end, to be parsed in bulk."""

    rows: int
    width: int
    numbers: dict[int, Arrow] = field(default_factory=dict)
    cells: Arrow = None
    places: Sequence[int] = ()  # of the columns in `cells`
    by_row: bool = False  # whether `cells` runs along rows, and not down columns

    @classmethod
    def of_columns(cls, columns: list[Arrow]) -> "Body":
        numbers = {place: column for place, column in enumerate(columns) if column.type == pa.float64()}
        places = [place for place in range(len(columns)) if place not in numbers]
        cells = pa.chunked_array([chunk for place in places for chunk in piece_chunks(columns[place])], pa.string())
        return cls(len(columns[0]) if columns else 0, len(columns), numbers, cells, places)

    @classmethod
    def of_batches(cls, batches: Iterable[Arrow], width: int) -> "Body":
        cells = pa.chunked_array([pa.chunked_array(list(batches), pa.string()).combine_chunks()])
        return cls(len(cells) // width, width, {}, cells, range(width), by_row=True)

    def text(self, place: int) -> Arrow:
        return self.texts(np.array([place]))

    def texts(self, places: Array, rows: Array | None = None) -> Arrow:
        """These columns of `cells`, end to end."""
        slots = np.searchsorted(self.places, places)[:, None]
        if self.by_row:
            return _take(self.cells, slots + (np.arange(self.rows) if rows is None else rows) * self.width)
        if rows is not None:
            return _take(self.cells, slots * self.rows + rows)
        slices = (self.cells.slice(slot * self.rows, self.rows) for slot in slots[:, 0])
        return pa.chunked_array([chunk for part in slices for chunk in part.chunks], pa.string())


def _take(cells: Arrow, places: Array) -> Arrow:
    """Arrow joins all the chunks before it takes from them, which is a waste for a few cells."""
    if places.size < cells.num_chunks * 4:
        return pa.chunked_array([pa.array([cells[place] for place in places.ravel().tolist()], pa.string())])
    return cells.take(places.ravel())


class Grid(Protocol):
    reading: Reading
    sheets: list[str]

    @property
    def head(self) -> list[Row]:
        """The first rows, as text."""

    def as_saved(self, rows: int) -> list[Row]:
        """The top of the file for a person to look at, even if it cannot be split into a table."""

    def body(self, layout: Layout, plain: set[int], mark: Mark) -> Body:
        """All the data. The columns in `plain` hold only plain numbers, as far as the head shows."""


def head_of(rows: Iterator[Row], settings: Settings) -> tuple[list[Row], bool]:
    """Enough rows to judge the layout by, and whether they are all that there is."""
    head: list[Row] = []
    cells = filled = 0
    for row in rows:
        settings.check_shape(len(head), len(row))
        head.append(row)
        cells += len(row)
        filled += any(row)
        if (
            filled >= HEAD_ROWS
            or (cells > HEAD_CELLS and filled >= min(HEAD_MIN_ROWS, max(12, 100_000 // len(row or [""]))))
            or len(head) > 100 * HEAD_ROWS
        ):
            return head, False
    return head, True
