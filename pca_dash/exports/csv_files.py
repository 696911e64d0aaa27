"""Tables as CSV that Excel opens correctly, and never runs."""

import codecs
from collections.abc import Iterator

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.exports.tables import Table
from pca_dash.tables.arrays import Array, Arrow, matches
from pca_dash.tables.parsing.numbers import PLAIN

FORMULA = r"^\s*[=+\-@＝＋－＠]|^[\t\r]"
NEEDS_QUOTES = r'[",;\t\r\n]'  # with a semicolon or tab too, since Excel splits there in some countries


def write(table: Table) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + ",".join(_fields(pa.array(table.header)).to_pylist()).encode() + b"\r\n"
    for leading, numbers in table:
        yield joined([*map(_fields, leading), number_rows(numbers, b",", gap=b"")], ",", "\r\n")


def _fields(column: Arrow) -> Arrow:
    if column.type != pa.string():
        return column.cast(pa.string())
    if matches(column, f"{FORMULA}|{NEEDS_QUOTES}").any():
        is_formula = matches(column, FORMULA) & ~matches(column, PLAIN)
        column = pc.if_else(is_formula, pc.binary_join_element_wise("'", column, ""), column)
        column = pc.replace_substring_regex(column, r"([;\t\n] *)([=@]|[+-][^\d.])", r"\1'\2")
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(column, '"', '""'), '"', "")
        column = pc.if_else(matches(column, NEEDS_QUOTES), quoted, column)
    return column


def number_rows(numbers: Array, between: bytes, gap: bytes) -> Arrow:
    """Each row as text, with the shortest digits that read back exactly. orjson writes these the fastest by far."""
    text = orjson.dumps(np.ascontiguousarray(numbers), option=orjson.OPT_SERIALIZE_NUMPY)[2:-2].replace(b"null", gap)
    rows = pc.split_pattern(pa.array([text]), b"],[").values.view(pa.string())
    return rows if between == b"," else pc.replace_substring(rows, ",", between)


def joined(columns: list[Arrow], between: str, end: str) -> bytes:
    lines = pc.binary_join_element_wise(*columns, between)
    return bytes(pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), end)[0].as_buffer()) + end.encode()
