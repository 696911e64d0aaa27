"""What the workbook reader does not tell of an xlsx or ods sheet: how far it reaches, and what is hidden."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
LAST_COLUMN, LAST_ROW = 1 << 14, 1 << 20


class Outline(NamedTuple):
    rows: int = 0
    columns: int = 0
    hidden_rows: frozenset[int] = frozenset()  # counted from 0
    hidden_columns: frozenset[int] = frozenset()
    has_merged_cells: bool = True  # that the reader may find, which takes it a second pass


def outline(path: Path, sheet: str) -> Outline:
    if not zipfile.is_zipfile(path):
        return Outline()
    with zipfile.ZipFile(path) as archive:
        if "content.xml" in archive.namelist():
            return _of_ods(archive, sheet)
        part = _parts(archive).get(sheet)
        return _of_xlsx(archive, part) if part else Outline()


def sheet_sizes(path: Path) -> dict[str, int]:
    """In bytes, for the formats that can tell without reading the sheets."""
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


def _blocks(archive: zipfile.ZipFile, part: str) -> Iterator[bytes]:
    """Each ends with a whole tag."""
    rest = b""
    with archive.open(part) as file:
        while block := file.read(1 << 24):
            whole, end, rest = (rest + block).rpartition(b">")
            yield whole + end


def _of_xlsx(archive: zipfile.ZipFile, part: str) -> Outline:
    rows, letters, hidden_rows, hidden_columns = 0, {b"A"}, set[int](), set[int]()
    has_merged_cells = False
    for block in _blocks(archive, part):
        has_merged_cells |= b"mergeCell " in block
        # Only cells with content count, and only those past column Z can add up to much.
        letters.update(re.findall(rb'c r="([A-Z]{2,3})\d+"[^>/]*>', block))
        last = re.findall(rb'c r="[A-Z]+(\d+)"[^>/]*>', block[: block.rfind(b"</c>")][-4096:])
        rows = max([rows, *map(int, last)])
        for tag in re.findall(rb'<(?:row|col) [^>]*hidden="(?:1|true)"[^>]*', block) if b"hidden=" in block else ():
            place = {name: int(number) for name, number in re.findall(rb' (r|min|max)="(\d+)"', tag)}
            hidden_rows.update([place[b"r"] - 1] if b"r" in place else ())
            hidden_columns.update(range(place.get(b"min", 1) - 1, min(place.get(b"max", 0), LAST_COLUMN)))
    furthest = max(letters, key=lambda name: (len(name), name))
    columns = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(furthest)))
    return Outline(rows, columns, frozenset(hidden_rows), frozenset(hidden_columns), has_merged_cells)


def _of_ods(archive: zipfile.ZipFile, sheet: str) -> Outline:
    if not any(b"table:visibility=" in block for block in _blocks(archive, "content.xml")):
        return Outline(has_merged_cells=False)
    hidden: dict[str, set[int]] = {"row": set(), "column": set()}
    reached, current = dict.fromkeys(hidden, 0), None
    with archive.open("content.xml") as file:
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
