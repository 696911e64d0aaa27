"""Tables as one Excel workbook.

XlsxWriter makes the workbook and its headers. The rows of data are spliced in as it is sent, because
XlsxWriter rounds to 16 digits, needs a whole file, and takes minutes over a million rows.
"""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter

from pca_dash import zipping
from pca_dash.exports.csv_files import joined, number_rows
from pca_dash.exports.tables import Table
from pca_dash.tables.arrays import Arrow, matches

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 1_048_575, 16_384, 32_767  # Excel's, less the header
MOST_CELLS = 45_000_000  # a sheet's XML must stay under 2 GB
# Excel reads _x0041_ as the letter A.
ESCAPES = [
    (r"_(x[0-9A-Fa-f]{4})", r"_x005F_\1"),
    ("&", "&amp;"),
    ("<", "&lt;"),
    (">", "&gt;"),
    (r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]", " "),
]


def why_left_out(name: str, table: Table) -> str | None:
    if table.rows <= MOST_ROWS and len(table.header) <= MOST_COLUMNS and table.rows * len(table.header) <= MOST_CELLS:
        return None
    return (
        f"The {name} table has {table.rows:,} rows and {len(table.header):,} columns. A sheet holds at most "
        f"{MOST_ROWS:,} rows, {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells, so it is in {name}.csv only, whole."
    )


def write(tables: dict[str, Table], about: list[str]) -> Iterator[bytes]:
    left_out = {name: why for name, table in tables.items() if (why := why_left_out(name, table))}
    skeleton, spliced = io.BytesIO(), {}
    with xlsxwriter.Workbook(skeleton, {"in_memory": True}) as book:
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # the same analysis gives the same bytes
        bold, wrapped = (
            book.add_format({"bold": True, "bottom": 1}),
            book.add_format({"text_wrap": True, "valign": "top"}),
        )
        paragraphs = {**{name: [why] for name, why in left_out.items()}, "about": [*about, *left_out.values()]}
        for number, name in enumerate([*tables, "about"], 1):
            sheet = book.add_worksheet(name)
            if name in paragraphs:
                sheet.set_column(0, 0, 120, wrapped)
                for row, text in enumerate(paragraphs[name]):
                    sheet.write_string(row, 0, text)
                continue
            table = spliced[f"xl/worksheets/sheet{number}.xml"] = tables[name]
            sheet.freeze_panes(1, 1)
            sheet.set_column(0, len(table.header) - 1, 15)
            for column, text in enumerate(table.header):
                sheet.write_string(0, column, text, bold)
    with zipfile.ZipFile(skeleton) as parts:
        yield from zipping.write(
            (name, _sheet(parts.read(name), spliced[name]) if name in spliced else [parts.read(name)])
            for name in parts.namelist()
        )


def _sheet(header_only: bytes, table: Table) -> Iterator[bytes]:
    start, end = header_only.split(b"</sheetData>")
    yield re.sub(rb'(<dimension ref="A1:[A-Z]+)1"', rb'\g<1>%d"' % (table.rows + 1), start)
    for leading, numbers in table:
        cells = number_rows(numbers, b"</v></c><c><v>", gap=b"")
        rows = joined(["<row>", *map(_cells, leading), "<c><v>", cells], "", "</v></c></row>")
        yield rows.replace(b"<c><v></v></c>", b"<c/>")
    yield b"</sheetData>" + end


def _cells(column: Arrow) -> Arrow:
    """An inline string is never taken for a formula."""
    if column.type != pa.string():
        return pc.binary_join_element_wise("<c><v>", column.cast(pa.string()), "</v></c>", "")
    column = pc.utf8_slice_codeunits(column, 0, MOST_CHARACTERS)
    if matches(column, "|".join(pattern for pattern, _ in ESCAPES)).any():
        for pattern, replacement in ESCAPES:
            column = pc.replace_substring_regex(column, pattern, replacement)
    return pc.binary_join_element_wise('<c t="inlineStr"><is><t>', column, "</t></is></c>", "")
