"""The outline of an xlsx sheet, from a quick look at its XML."""

import io
import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from pca_dash.tables.arrays import Array
from pca_dash.tables.formats.outline import FAR_COLUMNS, FAR_ROWS, LAST_COLUMN, Outline, blocks, is_scattered, repacked

ROW_END, STRINGS = b"row>", "xl/sharedStrings.xml"
CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^>/]*>')  # that has content
PLACE = re.compile(rb' r="[A-Z]*(\d+)"')  # of a cell or a row
SHARED = re.compile(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v[^>]*>\s*(\d{1,9})""")
SHORT_TEXT = 40  # bytes; a cell's own tags take about as many
SMALL_AREA, MOST_STRAYS, STRAY_SHARE = 1_000_000, 100, 0.1


def sheet_sizes(path: Path) -> dict[str, int]:
    """In bytes; none for a workbook of another format."""
    if not zipfile.is_zipfile(path):
        return {}
    with zipfile.ZipFile(path) as archive:
        return {sheet: archive.getinfo(part).file_size for sheet, part in _parts(archive).items()}


def _parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The file of each sheet of an xlsx workbook."""
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): "xl/" + link.get("Target", "").removeprefix("/").removeprefix("xl/") for link in links}
    return {
        sheet.get("name", ""): targets[link]
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for attribute, link in sheet.items()
        if attribute.endswith("}id") and targets.get(link) in archive.namelist()
    }


def outline(path: Path, sheet: str) -> Outline:
    with zipfile.ZipFile(path) as archive:
        part, lengths = _parts(archive)[sheet], _shared_lengths(archive)
        rows, letters, hidden_rows, hidden_columns = 0, {b"A"}, set[int](), set[int]()
        has_merged_cells, text_bytes = False, 0
        for block in blocks(archive, part, ROW_END):
            has_merged_cells |= b"mergeCell " in block
            # Only cells with content count, and only those past column Z can add up to much.
            letters.update(re.findall(rb' r="([A-Z]{2,3})\d+"[^>/]*>', block))
            end = max(block.rfind(b"</c>"), block.rfind(b":c>"), 0)
            if last := PLACE.match(block, max(block.rfind(b' r="', 0, end), 0)):
                rows = max(rows, int(last[1]))
            if lengths.max() > SHORT_TEXT:
                text_bytes += int(lengths.take(np.array(SHARED.findall(block), int), mode="clip").sum())
            for tag in re.findall(rb'<(?:row|col) [^>]*hidden="(?:1|true)"[^>]*', block) if b"hidden=" in block else ():
                place = {name: int(number) for name, number in re.findall(rb' (r|min|max)="(\d+)"', tag)}
                hidden_rows.update([place[b"r"] - 1] if b"r" in place else ())
                hidden_columns.update(range(place.get(b"min", 1) - 1, min(place.get(b"max", 0), LAST_COLUMN)))
        columns, hidden = max(map(_column_number, letters)), (frozenset(hidden_rows), frozenset(hidden_columns))
        found = Outline(rows, columns, *hidden, has_merged_cells, text_bytes=text_bytes)
        is_mostly_empty = rows * max(columns, 26) > max(SMALL_AREA, archive.getinfo(part).file_size)
        return _with_strays(found, archive, part) if is_mostly_empty else found


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _shared_lengths(archive: zipfile.ZipFile) -> Array:
    parts = blocks(archive, STRINGS, b"si>") if STRINGS in archive.namelist() else ()
    return np.array([*(len(text) for part in parts for text in re.split(rb"</(?:\w+:)?si>", part)[:-1]), 0])


def _with_strays(whole: Outline, archive: zipfile.ZipFile, part: str) -> Outline:
    cells = np.concatenate([np.array(CELL.findall(it), "S8").reshape(-1, 2) for it in blocks(archive, part, ROW_END)])
    if not len(cells):
        return whole
    letters, which = np.unique(cells[:, 0], return_inverse=True)
    rows, columns = cells[:, 1].astype(int), np.array(list(map(_column_number, letters)))[which]
    is_stray = _is_beyond_a_gap(rows, FAR_ROWS) | _is_beyond_a_gap(columns, FAR_COLUMNS)
    strays = tuple(b"".join(cell).decode() for cell in cells[is_stray])
    height, width = int(rows[~is_stray].max()), int(columns[~is_stray].max())
    return whole._replace(
        rows=height, columns=width, strays=strays, is_scattered=is_scattered(height * width, len(cells))
    )


def _is_beyond_a_gap(places: Array, far: int) -> Array:
    """Masks the few that lie far past all the others."""
    last = np.sort(places)[-1 - int(min(MOST_STRAYS, STRAY_SHARE * len(places))) :]
    gaps = np.flatnonzero(np.diff(last) > far)
    return np.asarray(places > last[gaps[0] if len(gaps) else -1])


def without_cells(path: Path, sheet: str, cells: tuple[str, ...]) -> io.BytesIO:
    """A workbook in which only this sheet can be read."""
    unwanted = re.compile(rf'(?s)<((?:\w+:)?c)(?: [^>]*)? r="(?:{"|".join(cells)})"[^>/]*>.*?</\1>'.encode())
    with zipfile.ZipFile(path) as archive:
        parts = _parts(archive)
        content = (unwanted.sub(b"", block) for block in blocks(archive, parts[sheet], ROW_END))
        return repacked(archive, parts[sheet], content, without=parts.values())
