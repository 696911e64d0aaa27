"""Text to cells.

Arrow parses it as a single column with a cell on each line, and a mark after each row. So one parser serves
rows of any length, and a table costs no more for being wide.
"""

import re
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from pca_dash.tables.arrays import Array, Arrow, bytes_of, swap_byte, with_bytes
from pca_dash.tables.formats.dialect import ALIGNED
from pca_dash.tables.formats.grid import BLANKS, Block, Shortcut

ROW_END, NEVER, STAND_IN = "\x1e", "\x1f", "\x1d"  # control characters, which no table needs
LINE_BREAK = f"\n{ROW_END}\n"
SPACE_BEFORE_QUOTE = re.compile(rb'(?m)^ +(?="(?!"[^\n]))')
NUMERIC_FIELD = r'(?m)(?:^|{0})[ "]*[-+]?[\d.,]+[ "]*(?={0}|$)'
JUDGED_LENGTH, LONGEST_CELL, ONE_BLOCK = 1 << 16, 1 << 24, (1 << 31) - 1

_ONE_COLUMN = {
    "read_options": pyarrow.csv.ReadOptions(column_names=["cell"], use_threads=False, block_size=ONE_BLOCK),
    "parse_options": pyarrow.csv.ParseOptions(delimiter=NEVER, newlines_in_values=True, ignore_empty_lines=False),
    "convert_options": pyarrow.csv.ConvertOptions(column_types={"cell": pa.string()}, check_utf8=False),
}


class Split(NamedTuple):
    cells: Arrow  # with the mark after each row
    ends: Array  # the places of the marks
    extra_lines: Array  # a row's place, once for each line break within its cells
    unclosed: int | None  # the first row with a quote mark that swallows the rows below it

    @property
    def is_open(self) -> bool:
        """Whether the text stops within a quoted cell."""
        return not len(self.ends) or self.ends[-1] != len(self.cells) - 1

    @property
    def starts(self) -> Array:
        return np.append(0, self.ends + 1)[:-1]

    def line_of(self, row: int) -> int:
        """Counted from 0."""
        return row + int(np.searchsorted(self.extra_lines, row))

    def as_block(self, width: int) -> Block:
        starts = self.starts
        fields = self.ends - starts
        if (fields == width).all():
            return Block(self.cells, fields, self.extra_lines)
        if (fields > width).any():
            filled = np.flatnonzero(np.asarray(pc.binary_length(pc.utf8_trim(self.cells, BLANKS + ROW_END))))
            last_filled = np.append(-1, filled)[np.searchsorted(filled, self.ends)]
            fields = np.where(fields > width, np.maximum(last_filled - starts + 1, width), fields)
        places = starts[:, None] + np.arange(width)
        present = pa.array(places.ravel(), mask=(places >= self.ends[:, None]).ravel())
        return Block(pc.fill_null(self.cells.take(present), ""), fields, self.extra_lines)


def split(text: str, separator: str) -> Split:
    """`text` is whole lines."""
    for reserved in (ROW_END, NEVER, STAND_IN):
        text = text.replace(reserved, " ") if reserved in text else text
    sign = separator if separator.isascii() and len(separator) == 1 else STAND_IN
    if pattern := ALIGNED.get(separator):
        lines = (STAND_IN.join(pattern.findall(line)) for line in text.split("\n"))
        text, separator = "\n".join(lines), " "
    elif sign != separator:
        text = text.replace(separator, sign)
    lined = swap_byte(np.frombuffer(text.encode().replace(b"\n", LINE_BREAK.encode()), np.uint8), sign, "\n")
    cells = _parse(lined)
    if " " in text and (_first_bytes(cells) == ord(" ")).any():
        if ' "' in text:  # Arrow would take such a quote mark literally
            cells = _parse(SPACE_BEFORE_QUOTE.sub(b"", lined.tobytes()))
        cells = pc.ascii_ltrim(cells, " ")
    bounds, content = bytes_of(cells)
    ends = np.flatnonzero(np.diff(bounds) == 1)
    ends = ends[content[bounds[ends]] == ord(ROW_END)]
    if '"' not in text or not (content[: bounds[-1]] == ord("\n")).any():
        return Split(cells, ends, ends[:0], None)
    return _with_quoted_text_restored(cells, ends, separator)


def split_typed(text: str, separator: str, shortcut: Shortcut[Any]) -> pa.RecordBatch | None:
    """Whole lines as typed columns, if each line is one full row and `split` would have nothing to mend."""
    if len(separator.encode()) != 1 or any(x in text and f"0{x}" in text for x in "xX"):  # Arrow reads 0x1F as 31
        return None
    names = list(map(str, range(len(shortcut.types))))
    try:
        (columns,) = pyarrow.csv.read_csv(
            pa.BufferReader(text.encode()),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=ONE_BLOCK),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict(zip(names, shortcut.types, strict=True)),
                null_values=shortcut.gaps,
                decimal_point=shortcut.mark,
                check_utf8=False,
            ),
        ).to_batches()
    except pa.ArrowInvalid:
        return None
    contents = (bytes_of(column)[1] for column in columns.columns if column.type == pa.string())
    return None if any(((content < ord(" ")) | (content == ord('"'))).any() for content in contents) else columns


def _parse(lined: Array | bytes) -> Arrow:
    return pyarrow.csv.read_csv(pa.BufferReader(pa.py_buffer(lined)), **_ONE_COLUMN)["cell"].chunk(0)


def _first_bytes(cells: Arrow) -> Array:
    bounds, content = bytes_of(cells)
    return content.take(bounds[:-1], mode="clip")


def _with_quoted_text_restored(cells: Arrow, ends: Array, separator: str) -> Split:
    """Within quotes, line breaks and separators are text."""
    bounds, content = bytes_of(cells)
    if separator.isascii() and np.count_nonzero(content[: bounds[-1]] == ord(ROW_END)) == len(ends):
        return Split(with_bytes(cells, swap_byte(content, "\n", separator)), ends, ends[:0], None)
    breaks = np.asarray(pc.count_substring(cells, LINE_BREAK))
    for old, new in ((LINE_BREAK, NEVER), ("\n", separator), (NEVER, "\n")):
        cells = pc.replace_substring(cells, old, new)
    broken = np.flatnonzero(breaks)
    rows = np.searchsorted(ends, broken)
    width = int(np.median(np.diff(ends, prepend=-1))) - 1 if len(ends) else len(cells)
    suspects = np.flatnonzero(np.asarray(pc.count_substring(cells.take(broken), separator)) >= max(width - 1, 1))
    unclosed = (int(rows[at]) for at in suspects if _holds_rows(cells[broken[at]].as_py(), width, separator))
    return Split(cells, ends, np.repeat(rows, breaks[broken]), next(unclosed, None))


def _holds_rows(cell: str, width: int, separator: str) -> bool:
    """A stray quote mark takes in a whole row's separators. In prose, a space follows them and no numbers."""
    start = cell[:JUDGED_LENGTH]
    numbers = re.findall(NUMERIC_FIELD.format(re.escape(separator)), start)
    return len(numbers) >= 2 or start.count(separator) - start.count(f"{separator} ") >= max(
        min(width - 1, JUDGED_LENGTH // 100), 2
    )
