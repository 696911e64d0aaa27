"""Delimited text as a grid."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path

import pyarrow as pa

from pca_dash.errors import LayoutError
from pca_dash.settings import Settings
from pca_dash.tables.formats import dialect
from pca_dash.tables.formats.grid import Block, Row, Shortcut, head_of
from pca_dash.tables.formats.splitting import LONGEST_CELL, Split, split, split_typed
from pca_dash.tables.formats.text import Text
from pca_dash.tables.notes import Note
from pca_dash.tables.reading import Reading

HEAD_BLOCK, BLOCK, BLOCK_PER_COLUMN = 1 << 15, 1 << 20, 100  # characters
SHOWN_LENGTH = 400


@dataclass(frozen=True)
class _Outcome[T]:
    """Of the work on some lines of text."""

    text: str
    rows: int  # that are whole, and the lines that they take
    lines: int
    results: list[T]  # none, if the text stops within a quoted cell
    unclosed: int | None = None  # the line of a quote mark that swallows rows


class DelimitedText:
    blank_above, stores_numbers = 0, False

    def __init__(self, path: Path, reading: Reading, settings: Settings) -> None:
        self.text, self.settings = Text(path, reading.encoding, settings), settings
        self.sheets: list[str] = []
        self.notes: list[Note] = []
        self.questions = self.text.questions
        judged = islice(self.text.first_lines((reading.skip or 0) + dialect.JUDGED_LINES), reading.skip, None)
        self.separator = dialect.checked(reading.separator or dialect.detect(judged))
        self.reading = replace(reading, encoding=self.text.encoding, separator=dialect.name_of(self.separator))
        self._lines = [1]  # where each row of the head starts, and the row after

    @cached_property
    def head(self) -> list[Row]:
        return head_of(self._rows(), self.settings, self.reading.skip)

    def _rows(self) -> Iterator[Row]:
        for outcome in self._outcomes(0, HEAD_BLOCK, partial(self._the_long_way, work=lambda whole: whole), threads=1):
            (rows,) = outcome.results
            first, cells = self._lines[-1], rows.cells.to_pylist()
            for row, (start, end) in enumerate(zip(rows.starts.tolist(), rows.ends.tolist(), strict=True)):
                self._lines.append(first + rows.line_of(row + 1))
                yield cells[start:end]

    def as_saved(self, rows: int) -> list[Row]:
        return [[line[:SHOWN_LENGTH]] for line in self.text.first_lines(rows)]

    def line_of(self, row: int) -> int:
        return self._lines[row]

    def map_blocks[T](
        self, start: int, width: int, work: Callable[[Block], T], shortcut: Shortcut[T] | None
    ) -> Iterator[T]:
        self._check_length(start, width)

        def on_rows(rows: Split) -> T:
            self.settings.check_shape(len(rows.ends), width)
            return work(rows.as_block(width))

        def attempt(text: str) -> _Outcome[T]:
            columns = shortcut and split_typed(text, self.separator, shortcut)
            if shortcut and columns and (result := shortcut.work(columns)):
                return _Outcome(text, len(columns), len(columns), [result])
            return self._the_long_way(text, on_rows)

        total, size = 0, max(BLOCK, BLOCK_PER_COLUMN * width)
        threads = pa.cpu_count() if self.text.path.stat().st_size > size else 1
        for outcome in self._outcomes(self.line_of(start) - 1, size, attempt, threads):
            self.settings.check_shape(total := total + outcome.rows, width)
            yield from outcome.results

    def _the_long_way[T](self, text: str, work: Callable[[Split], T]) -> _Outcome[T]:
        rows = split(text, self.separator)
        unclosed = None if rows.unclosed is None else rows.line_of(rows.unclosed)
        return _Outcome(
            text, len(rows.ends), rows.line_of(len(rows.ends)), [] if rows.is_open else [work(rows)], unclosed
        )

    def _outcomes[T](
        self, line: int, size: int, attempt: Callable[[str], _Outcome[T]], threads: int
    ) -> Iterator[_Outcome[T]]:
        """From this line on, counted from 0."""
        unfinished = None  # a block that stopped within a quoted cell, so that the next was split in vain
        for outcome in _in_order(attempt, self.text.blocks(line, size), threads):
            outcome = attempt(unfinished.text + outcome.text) if unfinished else outcome
            if outcome.unclosed is not None:
                raise unclosed_quote(1 + line + outcome.unclosed)
            unfinished = None if outcome.results else outcome
            if unfinished is None:
                line += outcome.lines
                yield outcome
            elif len(outcome.text) > LONGEST_CELL + size:
                break
        if unfinished:
            raise unclosed_quote(1 + line + unfinished.lines)

    def _check_length(self, start: int, width: int) -> None:
        """Counting lines is far quicker than parsing them, and needed only near the limit."""
        cells = list(islice(chain.from_iterable(reversed(self.head)), 1000))
        cell_size = sum(len(cell) + 1 for cell in cells) / len(cells)
        if self.text.path.stat().st_size / cell_size > self.settings.max_cells / 2:
            with self.text.path.open("rb") as file:
                lines = sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 22), b""))
            self.settings.check_shape(lines - start, width)


def unclosed_quote(line: int) -> LayoutError:
    return LayoutError(f"A quote mark on line {line} is never closed. Remove it or close it.")


def _in_order[T, U](work: Callable[[T], U], items: Iterator[T], threads: int) -> Iterator[U]:
    if threads == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(work, items, buffersize=2 * threads)
