"""Excel and OpenDocument workbooks."""

import datetime
import re
import zipfile
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from pca_dash.errors import InputError
from pca_dash.settings import Settings
from pca_dash.tables.dataset import Arrow, Reading
from pca_dash.tables.grid import HEAD_ROWS, Body, head_of
from pca_dash.tables.layout import Layout, Row
from pca_dash.tables.numbers import Mark
from pca_dash.wording import listing


class Workbook:
    def __init__(self, path: Path, reading: Reading, settings: Settings) -> None:
        try:
            if zipfile.is_zipfile(path):
                _check_extent(path, settings)
            with path.open("rb") as file:
                book = CalamineWorkbook.from_filelike(file)
            sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
            self.sheets = [sheet.name for sheet in sheets]
            if reading.sheet is not None and reading.sheet not in self.sheets:
                raise InputError(f"There is no sheet {reading.sheet!r}. Choose from {listing(self.sheets, 20)}.")
            name, sheet = _first_table(book, self.sheets if reading.sheet is None else [reading.sheet])
            settings.check_shape(sheet.height, sheet.width, "The sheet")
            self._rows = sheet.to_python()
        except InputError:
            raise
        except BaseException as error:
            # On some damaged files the Rust library panics, which is not an Exception.
            if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
                raise
            raise InputError("The workbook is damaged or has a password. Save it again, or as CSV.") from None
        self.reading = replace(reading, sheet=name)
        self.head, _ = head_of(([_text(cell) for cell in row] for row in self._rows), settings)

    def as_saved(self, rows: int) -> list[Row]:
        return self.head[:rows]

    def body(self, layout: Layout, plain: set[int], mark: Mark) -> Body:
        columns = list(zip(*self._rows[layout.start :], strict=True)) or [()] * layout.width
        return Body.of_columns([_column(cells) for cells in columns])


def _first_table(book: CalamineWorkbook, names: list[str]) -> tuple[str, Any]:
    """Cover sheets and notes often come before the data."""
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = islice(sheet.iter_rows(), HEAD_ROWS) if sheet.height else []
        if sum(sum(type(cell) in (int, float) for cell in row) >= 2 for row in rows) >= 3:
            return name, sheet
    return names[0], book.get_sheet_by_name(names[0], load_merged_cells=False)


def _check_extent(path: Path, settings: Settings) -> None:
    """The reader allots memory to every cell out to the furthest one, so a tiny file can ask for gigabytes."""
    with zipfile.ZipFile(path) as archive:
        for member in archive.namelist():
            if member.startswith("xl/worksheets/") and member.endswith(".xml"):
                rows, letters = 0, {b"A"}
                with archive.open(member) as file:
                    while block := file.read(1 << 24):
                        # Only cells with content count, and only those past column Z can add up to much.
                        letters.update(re.findall(rb'c r="([A-Z]{2,3})\d+"[^>/]*>', block))
                        last = re.findall(rb'c r="[A-Z]+(\d+)"[^>/]*>', block[: block.rfind(b"</c>")][-4096:])
                        rows = max([rows, *map(int, last)])
                furthest = max(letters, key=lambda name: (len(name), name))
                columns = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(furthest)))
                settings.check_shape(rows, columns, "A sheet")


def _column(cells: tuple[Any, ...]) -> Arrow:
    numbers = [None if cell == "" else cell for cell in cells]
    if set(map(type, numbers)) <= {float, int, type(None)}:
        return pa.array(numbers).cast(pa.float64(), safe=False)
    return pa.array([_text(cell) for cell in cells], pa.string())


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        return f"{text}0" if text[-4:-3] == "." and "e" not in text else text  # 1.234 could pass for 1234
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell)
