"""Delimited text as a grid."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

import pyarrow as pa

from pca_dash.errors import LayoutError
from pca_dash.memo import lazy
from pca_dash.settings import Settings
from pca_dash.tables.formats import dialect
from pca_dash.tables.formats.grid import Block, Row, head_of
from pca_dash.tables.formats.splitting import LONGEST_CELL, Split, split
from pca_dash.tables.formats.text import Text
from pca_dash.tables.notes import Note
from pca_dash.tables.reading import Reading

T = TypeVar("T")
U = TypeVar("U")
HEAD_BLOCK, BLOCK, BLOCK_PER_COLUMN = 1 << 15, 1 << 20, 100  # characters
SHOWN_LENGTH = 400


class DelimitedText:
    blank_above, stores_numbers = 0, False

    def __init__(self, path: Path, reading: Reading, settings: Settings) -> None:
        self.text, self.settings = Text(path, reading.encoding), settings
        self.sheets: list[str] = []
        self.notes: list[Note] = []
        self.questions = self.text.questions
        judged = islice(self.text.first_lines((reading.skip or 0) + dialect.JUDGED_LINES), reading.skip, None)
        self.separator = dialect.checked(reading.separator or dialect.detect(judged))
        self.reading = replace(reading, encoding=self.text.encoding, separator=dialect.name_of(self.separator))
        self._lines = [1]  # where each row of the head starts, and the row after

    @lazy
    def head(self) -> list[Row]:
        return head_of(self._rows(), self.settings, self.reading.skip)

    def _rows(self) -> Iterator[Row]:
        for rows in self._map_splits(0, HEAD_BLOCK, lambda rows: rows, threads=1):
            first, cells = self._lines[-1], rows.cells.to_pylist()
            for row, (start, end) in enumerate(zip(rows.starts.tolist(), rows.ends.tolist(), strict=True)):
                self._lines.append(first + rows.line_of(row + 1))
                yield cells[start:end]

    def as_saved(self, rows: int) -> list[Row]:
        return [[line[:SHOWN_LENGTH]] for line in self.text.first_lines(rows)]

    def line_of(self, row: int) -> int:
        return self._lines[row]

    def map_blocks(self, start: int, width: int, work: Callable[[Block], T]) -> Iterator[T]:
        self._check_length(start, width)

        def on_rows(rows: Split) -> tuple[int, T]:
            self.settings.check_shape(len(rows.ends), width)
            return len(rows.ends), work(rows.as_block(width))

        total, size = 0, max(BLOCK, BLOCK_PER_COLUMN * width)
        threads = pa.cpu_count() if self.text.path.stat().st_size > size else 1
        for rows, result in self._map_splits(self.line_of(start) - 1, size, on_rows, threads):
            self.settings.check_shape(total := total + rows, width)
            yield result

    def _map_splits(self, line: int, size: int, work: Callable[[Split], T], threads: int) -> Iterator[T]:
        def attempt(text: str) -> tuple[str, Split, list[T]]:
            rows = split(text, self.separator)
            return text, rows, [] if rows.is_open else [work(rows)]

        unfinished = ""  # a block that stopped within a quoted cell, so that the next was split in vain
        for text, rows, results in _in_order(attempt, self.text.blocks(line, size), threads):
            if unfinished:
                text, rows, results = attempt(unfinished + text)
            if rows.unclosed is not None or (rows.is_open and len(text) > LONGEST_CELL + size):
                raise _unclosed(line + rows.line_of(len(rows.ends) if rows.unclosed is None else rows.unclosed))
            unfinished = text if rows.is_open else ""
            line += 0 if rows.is_open else rows.line_of(len(rows.ends))
            yield from results
        if unfinished:
            raise _unclosed(line + rows.line_of(len(rows.ends)))

    def _check_length(self, start: int, width: int) -> None:
        """Counting lines is far quicker than parsing them, and needed only near the limit."""
        cells = list(islice(chain.from_iterable(reversed(self.head)), 1000))
        cell_size = sum(len(cell) + 1 for cell in cells) / len(cells)
        if self.text.path.stat().st_size / cell_size > self.settings.max_cells / 2:
            with self.text.path.open("rb") as file:
                lines = sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 22), b""))
            self.settings.check_shape(lines - start, width)


def _unclosed(line: int) -> LayoutError:
    return LayoutError(f"A quote mark on line {line + 1} is never closed. Remove it or close it.")


def _in_order(work: Callable[[T], U], items: Iterator[T], threads: int) -> Iterator[U]:
    """As `Executor.map`, which before Python 3.14 would take in all the items at once."""
    if threads == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[U]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
