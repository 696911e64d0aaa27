"""Excel and OpenDocument workbooks as a grid."""

import datetime
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from pca_dash.errors import InputError
from pca_dash.settings import UNPACKED, Settings
from pca_dash.tables.formats import ods, xlsx
from pca_dash.tables.formats.grid import HEAD_ROWS, Block, Row, Shortcut, head_of
from pca_dash.tables.formats.outline import Outline, scattered
from pca_dash.tables.notes import MOST_NAMED, Note, Question, Rank, Topic
from pca_dash.tables.reading import Reading
from pca_dash.wording import count, listing

BLOCK_CELLS = 1 << 17
MUCH_LARGER = 10  # times the size of the sheet that is read; such a sheet may be the one that was meant


class Workbook:
    stores_numbers = True

    def __init__(self, path: Path, reading: Reading, settings: Settings) -> None:
        self.path, self.reading, self.settings = path, reading, settings
        self.notes: list[Note] = []
        self.questions: list[Question] = []
        try:
            self._load()
        except InputError:
            raise
        except BaseException as error:
            # On some damaged files the Rust library panics, which is not an Exception.
            if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
                raise
            raise InputError("The workbook is damaged or has a password. Save it again, or as CSV.") from None
        self.head = head_of(([_text(cell) for cell in row] for row in self._rows), settings, reading.skip)

    def _load(self) -> None:
        self._is_ods = ods.is_ods(self.path)
        with (self._is_ods and ods.within_limits(self.path, self.settings)) or self.path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        self.sheets = [*visible, *(sheet.name for sheet in sheets if sheet.name not in visible)]
        self._sizes, asked = xlsx.sheet_sizes(self.path), self.reading.sheet
        if asked is not None and asked not in self.sheets:
            raise InputError(f"There is no sheet {asked!r}. Choose from {listing(self.sheets, 20)}.")
        sheet, outline = self._first_table(book, self.sheets if asked is None else [asked])
        self.reading = replace(self.reading, sheet=sheet.name)
        self.blank_above, left = map(int, sheet.start or (0, 0))
        self._rows = [[]] * self.blank_above + sheet.to_python()
        merged = sheet.merged_cell_ranges if outline.has_merged_cells else []
        self._merged = [(top, bottom, first - left) for (top, first), (bottom, _) in merged]
        self._hidden(outline.hidden_rows, {column - left for column in outline.hidden_columns})
        if strays := outline.strays:
            text = f"Left out {count(len(strays), 'stray cell')}, far from the table: {listing(strays)}."
            self.notes.append(Note(text, Rank.OMISSION))
        if len(self.sheets) > 1:
            self.notes.append(
                Note(f"Read the sheet “{sheet.name}”, of {count(len(self.sheets), 'sheet')}.", Rank.GUESS)
            )
        if asked is None:
            self._ask_about_a_larger_sheet(sheet.name, visible)

    def _first_table(self, book: CalamineWorkbook, names: list[str]) -> tuple[Any, Outline]:
        """Cover sheets and notes often come before the data."""
        first = None
        for name in names:
            outline = self._outline(name)
            if outline.is_scattered and (first or name != names[-1]):
                text = f"Passed over the sheet “{name}”, which has a stray cell far from the rest."
                self.notes.append(Note(text, Rank.WARNING))
                continue
            if outline.is_scattered:
                raise scattered(name)
            self.settings.check_shape(outline.rows, outline.columns, "The sheet")
            self.settings.check_size(outline.text_bytes, UNPACKED)
            strayless = outline.strays and xlsx.without_cells(self.path, name, outline.strays)
            source = CalamineWorkbook.from_filelike(strayless) if strayless else book
            sheet = source.get_sheet_by_name(name, load_merged_cells=outline.has_merged_cells)
            self.settings.check_shape(sheet.height, sheet.width, "The sheet")
            rows = islice(sheet.iter_rows(), HEAD_ROWS) if sheet.height else []
            if sum(sum(type(cell) in (int, float) for cell in row) >= 2 for row in rows) >= 3:
                return sheet, outline
            first = first or (sheet, outline)
        if first is None:
            raise InputError("The workbook has no sheet of cells. Save it again, or as CSV.")
        return first

    def _outline(self, sheet: str) -> Outline:
        if self._is_ods:
            return ods.outline(self.path, sheet)
        return xlsx.outline(self.path, sheet) if sheet in self._sizes else Outline()

    def _ask_about_a_larger_sheet(self, read: str, visible: list[str]) -> None:
        sizes = self._sizes
        largest = max(visible, key=lambda name: sizes.get(name, 0), default=read)
        if sizes.get(largest, 0) > MUCH_LARGER * sizes.get(read, 0):
            text = f"The sheet “{read}” is read, but “{largest}” holds much more. Read that one instead?"
            self.questions.append(Question(Topic.OTHER_SHEET, text, {"sheet": largest}))

    def _hidden(self, hidden_rows: frozenset[int], hidden_columns: set[int]) -> None:
        """Only what holds something counts."""
        rows = sorted(row for row in hidden_rows if row < len(self._rows) and any(self._rows[row]))
        columns = [column for column in range(len(self._rows[-1]) if self._rows else 0) if column in hidden_columns]
        columns = [column for column in columns if any(row and row[column] for row in self._rows)]
        if not rows and not columns:
            return
        what = listing(
            [count(len(found), f"hidden {noun}") for found, noun in ((rows, "row"), (columns, "column")) if found]
        )
        if not self.reading.drop_hidden:
            text = f"The sheet has {what}, read like the rest. Leave out what is hidden?"
            self.questions.append(Question(Topic.ROWS, text, {"drop_hidden": True}))
            return
        names = tuple(f"row {row + 1:,} of the sheet" for row in rows[:MOST_NAMED])
        self.notes.append(Note(f"Left out {what}.", Rank.OMISSION, "Bring back", {"drop_hidden": False}, names))
        for cells in filter(None, self._rows):
            for column in columns:
                cells[column] = ""
        for row in rows:
            self._rows[row] = [""] * len(self._rows[row])

    def as_saved(self, rows: int) -> list[Row]:
        return self.head[self.blank_above :][:rows]

    def line_of(self, row: int) -> int:
        return row + 1

    def map_blocks[T](
        self, start: int, width: int, work: Callable[[Block], T], shortcut: Shortcut[T] | None
    ) -> Iterator[T]:
        self._fill_merged(start)
        step = max(BLOCK_CELLS // width, 1)
        for top in range(start, len(self._rows), step):
            yield work(_block([row or [""] * width for row in self._rows[top : top + step]], width))

    def _fill_merged(self, start: int) -> None:
        """A cell merged downwards is stored in its first row only."""
        filled = 0
        for top, bottom, column in self._merged:
            if start <= top < len(self._rows) and 0 <= column < len(self._rows[top]) and self._rows[top][column] != "":
                for row in filter(any, self._rows[top + 1 : bottom + 1]):
                    filled += row[column] == ""
                    row[column] = self._rows[top][column]
        if filled:
            self.notes.append(Note(f"Gave {count(filled, 'merged cell')} the value at the top of each.", Rank.GUESS))


def _block(rows: list[list[Any]], width: int) -> Block:
    cells = np.fromiter(chain.from_iterable(rows), object)
    is_number = np.fromiter(map(float.__instancecheck__, cells), bool, len(cells))
    numbers = np.full(len(cells), np.nan)
    numbers[is_number] = cells[is_number]
    others = np.flatnonzero(~is_number)
    texts = pa.array(["", *map(_text, cells[others])], pa.string())
    which = np.zeros(len(cells), np.int32)
    which[others] = np.arange(1, len(others) + 1)
    return Block(texts.take(which), np.full(len(rows), width), others[:0], numbers)


def _text(cell: Any) -> str:
    if isinstance(cell, datetime.timedelta):
        cell = cell.total_seconds()
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        return f"{text}0" if text[-4:-3] == "." and "e" not in text else text  # 1.234 could pass for 1234
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell)
