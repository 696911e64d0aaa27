"""OpenDocument sheets, in which any row or cell may stand for thousands like it."""

import html
import io
import re
import zipfile
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from xml.etree import ElementTree

from pca_dash.settings import UNPACKED, Settings
from pca_dash.tables.formats.outline import FAR_ROWS, LAST_ROW, Outline, blocks, is_scattered, repacked, scattered

ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
CONTENT, ROW_END = "content.xml", b"</table:table-row>"
ROWS_REPEATED = re.compile(rb"""(rows-repeated\s*=\s*["'])\+?(\d+)""")
CELLS_REPEATED = re.compile(rb"""columns-repeated\s*=\s*["']\+?(\d+)[^>]*?(?:/>|>.*?(?=<table:|$))""", re.DOTALL)
SPACES = re.compile(rb"""text:c\s*=\s*["']\+?(\d+)""")
SHEET = re.compile(rb"""<table:table [^>]*?table:name=["']([^"']*)""")
CELL_BYTES, EMPTY_CELL_BYTES = 100, len("<table:table-cell/>")


def is_ods(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, CONTENT).exists()


def within_limits(path: Path, settings: Settings) -> io.BytesIO | None:
    """The reader writes out every repeat of every sheet at once, so their sum is checked first.

    Gives a copy with shorter runs of empty rows, if there is anything far below a table.
    """
    size, has_far_rows = 0, False
    with zipfile.ZipFile(path) as archive:
        for sheet, rows in groupby(_with_sheets(_rows(archive)), itemgetter(0)):
            height = width = empty = filled = 0
            for _, row in rows:
                times = sum(int(found[1]) for found in ROWS_REPEATED.findall(row)) or 1
                cells, length = _written_out(row)
                if not cells:
                    empty += min(times, FAR_ROWS)
                    continue
                has_far_rows |= empty >= FAR_ROWS
                height, width, empty = height + empty + times, max(width, cells), 0
                size, filled = size + times * length, filled + times * length // CELL_BYTES
                settings.check_size(size, UNPACKED)
            if is_scattered(height * width, filled):
                raise scattered(sheet)
            settings.check_shape(height, width, "The sheet")
            settings.check_size(size := size + max(height * width - filled, 0) * EMPTY_CELL_BYTES, UNPACKED)
        return repacked(archive, CONTENT, map(_shortened, _rows(archive))) if has_far_rows else None


def _with_sheets(rows: Iterator[bytes]) -> Iterator[tuple[str, bytes]]:
    sheet = ""
    for row in rows:
        if b"<table:table " in row and (names := SHEET.findall(row)):
            sheet = html.unescape(names[-1].decode(errors="replace"))
        yield sheet, row


def _rows(archive: zipfile.ZipFile) -> Iterator[bytes]:
    """Each with what stands before it."""
    for block in blocks(archive, CONTENT, ROW_END):
        *rows, rest = block.split(ROW_END)
        yield from (row + ROW_END for row in rows)
        yield rest


def _written_out(row: bytes) -> tuple[int, int]:
    """The cells up to the last that has content, and the bytes that they would take with no repeats."""
    if (last := max(row.rfind(b"office:value"), row.rfind(b"table:formula"))) < 0:
        return 0, 0
    end = row.find(b"<table:", last)
    row = row[max(row.rfind(b"<table:table-row", 0, last), 0) : end if end > 0 else None]
    cells, length = row.count(b"table-cell") - row.count(b"</table:table-cell"), _with_spaces(row)
    for found in CELLS_REPEATED.finditer(row):
        more = max(int(found[1]) - 1, 0)
        cells, length = cells + more, length + more * _cell_length(row, found)
    return cells, length


def _cell_length(row: bytes, repeat: re.Match[bytes]) -> int:
    """Nothing, if it is empty."""
    cell = row[row.rfind(b"<", 0, repeat.start()) : repeat.end()]
    return _with_spaces(cell) if b"office:value" in cell or b"table:formula" in cell else 0


def _with_spaces(xml: bytes) -> int:
    return len(xml) + sum(map(int, SPACES.findall(xml)))


def _shortened(row: bytes) -> bytes:
    return (
        row if _written_out(row)[0] else ROWS_REPEATED.sub(lambda it: b"%s%d" % (it[1], min(int(it[2]), FAR_ROWS)), row)
    )


def outline(path: Path, sheet: str) -> Outline:
    with zipfile.ZipFile(path) as archive:
        if not any(b"table:visibility=" in block for block in blocks(archive, CONTENT, b">")):
            return Outline(has_merged_cells=False)
        return _with_hidden(archive, sheet)


def _with_hidden(archive: zipfile.ZipFile, sheet: str) -> Outline:
    hidden: dict[str, set[int]] = {"row": set(), "column": set()}
    reached, current = dict.fromkeys(hidden, 0), None
    with archive.open(CONTENT) as file:
        for event, element in ElementTree.iterparse(file, ("start", "end")):
            what = element.tag.removeprefix(f"{ODS_TABLE}table-")
            if event == "end":
                element.clear()
            elif element.tag == f"{ODS_TABLE}table":
                current = element.get(f"{ODS_TABLE}name")
            elif current == sheet and what in hidden:
                end = min(reached[what] + int(element.get(f"{ODS_TABLE}number-{what}s-repeated", 1)), LAST_ROW)
                if element.get(f"{ODS_TABLE}visibility", "visible") != "visible":
                    hidden[what].update(range(reached[what], end))
                reached[what] = end
    return Outline(0, 0, frozenset(hidden["row"]), frozenset(hidden["column"]), has_merged_cells=False)
