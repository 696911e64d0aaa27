"""Delimited text: its encoding, its separator, and its rows."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import charset_normalizer
import clevercsv
import pyarrow as pa
import pyarrow.csv

from pca_dash.errors import InputError, LayoutError
from pca_dash.memo import lazy
from pca_dash.settings import Settings
from pca_dash.tables.dataset import Arrow, Reading
from pca_dash.tables.grid import Body, head_of
from pca_dash.tables.layout import Layout, Row, is_blank, padded
from pca_dash.tables.numbers import Mark, matches

ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251", "cp932", "gb18030"]
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|"}
# Columns lined up by eye: any run of spaces parts them, or only a wide one, so that names may hold a space.
ALIGNED = {"aligned": re.compile(r'"[^"]*"|\S+(?: \S+)*'), "spaces": re.compile(r'"[^"]*"|\S+')}
NUMBER = re.compile(r"\s*\W{0,2}\d+([., \xa0]\d{3})*([.,]\d+)?([eE][+-]?\d+)?\W{0,2}\s*")
ENCODING_SAMPLE = 1 << 20  # bytes
DIALECT_LINES, DIALECT_LINE_LENGTH = 12, 250
# With more columns than this, and fewer bytes in each, Arrow's cost per column outweighs its speed per cell.
WIDE, LONG = 1500, 10_000
BATCH_CELLS = 1 << 20
ARROW_GAPS = ["", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A", "?", "-"]

csv.field_size_limit(1 << 26)


class DelimitedText:
    def __init__(self, path: Path, reading: Reading, settings: Settings) -> None:
        self.path, self.settings = path, settings
        self.sheets: list[str] = []
        self.encoding = _checked(reading.encoding) if reading.encoding else _detect_encoding(path)
        with self._open(errors="replace") as file:
            sample = file.read(1 << 16)
        if len(re.findall(r"[\x00-\x08\x0e-\x19\x1c-\x1f]", sample[:4096])) > len(sample[:4096]) / 20:
            raise _binary() if reading.encoding is None else self._undecodable()
        separator = reading.separator or self._detect_separator()
        self.separator = SEPARATORS.get(separator, separator)
        if self.separator not in ALIGNED and (len(self.separator) != 1 or self.separator in '"\r\n'):
            names = ", ".join([*SEPARATORS, *ALIGNED])
            raise InputError(f"The separator {separator!r} is neither one character nor one of: {names}.")
        name = {sign: name for name, sign in SEPARATORS.items()}.get(self.separator, self.separator)
        self.reading = replace(reading, encoding=self.encoding, separator=name)
        self._first_lines: list[int] = []
        self.is_whole = False

    @lazy
    def head(self) -> list[Row]:
        rows, self.is_whole = head_of(self._noting_lines(), self.settings)
        return rows

    def as_saved(self, rows: int) -> list[Row]:
        with self._open(errors="replace") as file:
            return [[line.rstrip("\r\n")[:400]] for line in islice(file, rows)]

    def _open(self, errors: str = "strict") -> io.TextIOWrapper:
        encoding = "utf_8_sig" if self.encoding == "utf_8" else self.encoding
        return self.path.open(encoding=encoding, errors=errors, newline="")

    def _undecodable(self) -> InputError:
        return LayoutError(f"The file is not all {self.encoding} text. Choose its encoding (--encoding).")

    def _detect_separator(self) -> str:
        with self._open(errors="replace") as file:
            lines = [line.strip("\r\n") for line in _first_lines(file)]
        if lines and (declared := re.fullmatch(r'"?sep=(.)"?', lines[0], re.IGNORECASE)):
            return declared[1]
        lines = [line.replace("\0", "") for line in lines if re.search(r"\w", line)]
        lines = [line for line in lines if not line.startswith(("# ", "##", "```")) and line.count('"') % 2 == 0]
        if any(len(line) > DIALECT_LINE_LENGTH for line in lines):
            lines = [_clipped(line) for line in lines]
        # The first line, which is often the header, and the middle: titles lie above it and footnotes below.
        sample = "\n".join(lines[:1] + lines[max(1, (len(lines) - DIALECT_LINES) // 2) :][:DIALECT_LINES])
        dialect = clevercsv.Detector().detect(sample, delimiters=[*SEPARATORS.values()]) if sample else None
        return _or_aligned(dialect.delimiter if dialect and dialect.delimiter else ",", lines)

    def _records(self) -> Iterator[tuple[int, Row]]:
        """Each row, with the line that it starts on."""
        try:
            with self._open() as file:
                if pattern := ALIGNED.get(self.separator):
                    for number, line in enumerate(file, 1):
                        yield number, [cell.strip('"') for cell in pattern.findall(line)]
                    return
                reader, number = csv.reader(file, delimiter=self.separator, skipinitialspace=True), 1
                for row in reader:
                    if reader.line_num > number:
                        self._check_quotes(row, number)
                    yield number, row
                    number = reader.line_num + 1
        except UnicodeError:
            raise self._undecodable() from None
        except csv.Error as error:
            raise LayoutError(f"The text cannot be split into rows ({error}). Check its quote marks.") from None

    def _check_quotes(self, row: Row, line: int) -> None:
        """A stray quote mark would swallow the rows after it without a word."""
        for cell in row:
            later = cell.splitlines()[1:4]
            like_rows = all(self.separator in text and re.search(r"\d", text) for text in later)
            if later and like_rows and later[0].count(self.separator) >= max(len(row) - 1, 1):
                raise LayoutError(f"A quote mark on line {line} is never closed. Remove it or close it.")

    def _noting_lines(self) -> Iterator[Row]:
        for line, row in self._records():
            self._first_lines.append(line)
            yield row

    def body(self, layout: Layout, plain: set[int], mark: Mark) -> Body:
        if not self.is_whole:
            self._check_length(layout)
            is_tall = layout.width <= WIDE or self.path.stat().st_size > LONG * layout.width
            suits_arrow = is_tall and self.separator not in ALIGNED and self.separator.isascii()
            if suits_arrow and (columns := self._parse_regular(layout, plain, mark)):
                return Body.of_columns(columns)
        records = zip(self._first_lines, self.head, strict=True) if self.is_whole else self._records()
        return Body.of_batches(self._batches(islice(records, layout.start, None), layout.width), layout.width)

    def _check_length(self, layout: Layout) -> None:
        """Counting lines is far quicker than parsing them, and needed only near the limit."""
        cell_size = sum(len(cell) + 1 for cell in self.head[-1][:1000]) / max(len(self.head[-1][:1000]), 1)
        if self.path.stat().st_size / max(cell_size, 1) > self.settings.max_cells / 2:
            with self.path.open("rb") as file:
                lines = sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 22), b""))
            self.settings.check_shape(lines - layout.start, layout.width)

    def _parse_regular(self, layout: Layout, numeric: set[int], mark: Mark, again: bool = False) -> list[Arrow] | None:
        """The fast parse, on all cores. None if the file needs the forgiving one."""
        names = [str(place) for place in range(layout.width)]
        types = {name: pa.float64() if int(name) in numeric else pa.string() for name in names}
        multiline = self._first_lines[-1] - self._first_lines[layout.start] >= len(self.head) - layout.start

        def skip_if_blank(row: Any) -> str:
            return "error" if row.text.strip(f" \t\x1a{self.separator}") else "skip"

        try:
            with pa.OSFile(str(self.path)) as file:
                table = pyarrow.csv.read_csv(
                    file,
                    pyarrow.csv.ReadOptions(
                        skip_rows=self._first_lines[layout.start] - 1,
                        column_names=names,
                        encoding="utf8" if self.encoding == "utf_8" else self.encoding,
                        block_size=max(1 << 20, layout.width << 14),
                    ),
                    pyarrow.csv.ParseOptions(
                        delimiter=self.separator, newlines_in_values=multiline, invalid_row_handler=skip_if_blank
                    ),
                    pyarrow.csv.ConvertOptions(column_types=types, null_values=ARROW_GAPS, decimal_point=mark),
                )
        except (pa.ArrowInvalid, UnicodeError) as error:
            # A word stops a column of numbers. Take that one as text, and if it happens again, all of them.
            column = re.match(r"In CSV column #(\d+)", str(error))
            if not (column and int(column[1]) in numeric):
                return None
            return self._parse_regular(layout, set() if again else numeric - {int(column[1])}, mark, again=True)
        self.settings.check_shape(*table.shape)
        texts = (chunk for place, column in enumerate(table.columns) if place not in numeric for chunk in column.chunks)
        return None if any(_is_suspect(chunk, multiline) for chunk in texts) else list(table.columns)

    def _batches(self, records: Iterator[tuple[int, Row]], width: int) -> Iterator[Arrow]:
        total = 0
        while batch := list(islice(records, max(1, BATCH_CELLS // width))):
            rows = [row if len(row) == width else _fitted(row, width, line) for line, row in batch if row]
            total += len(rows)
            self.settings.check_shape(total, width)
            yield pa.array(list(chain.from_iterable(rows)), pa.string())


def _is_suspect(cells: Arrow, multiline: bool) -> bool:
    """Arrow takes a quote mark after a space literally, and lets an open one run on."""
    content = bytes(cells.buffers()[2] or b"")
    return (b"\n" in content and not multiline) or (b' "' in content and bool(matches(cells, '^ +"').any()))


def _fitted(row: Row, width: int, line: int) -> Row:
    if row[0].startswith("#") and len(row) > width:
        return padded([" ".join(row)], width)
    if not is_blank(row[width:]):
        raise LayoutError(
            f"Line {line} has {len(row)} fields, but the table has {width} columns. "
            "Put quotes around text that holds the separator, or choose another separator."
        )
    return padded(row, width)


def _detect_encoding(path: Path) -> str:
    with path.open("rb") as file:
        sample = file.read(ENCODING_SAMPLE)
    if len(sample) == ENCODING_SAMPLE:
        sample = sample.rpartition(b"\n")[0] or sample  # not in the middle of a character
    found = charset_normalizer.from_bytes(sample, steps=1, chunk_size=4096, threshold=1, cp_isolation=ENCODINGS)
    if not found:
        raise _binary()
    return min(found, key=lambda match: match.encoding != "utf_8").encoding  # text is not valid UTF-8 by chance


def _checked(encoding: str) -> str:
    try:
        "".encode(encoding)
        return codecs.lookup(encoding).name.replace("-", "_").removesuffix("_sig")
    except (LookupError, ValueError):
        raise InputError(f"{encoding!r} is not a known encoding. Try one of: {', '.join(ENCODINGS)}.") from None


def _binary() -> InputError:
    return InputError("The file is binary, not a table. Use CSV or other delimited text, Excel, ODS or Parquet.")


def _first_lines(file: io.TextIOWrapper) -> Iterator[str]:
    size = 0
    for line in islice(file, 80):
        yield line
        if (size := size + len(line)) > 1 << 20:
            return


def _clipped(line: str) -> str:
    """The first fields of a long line."""
    if start := re.match(r'(?:(?:"[^"]*"|[^";\t|,])*[;\t|,]){16}', line):
        return start[0][:-1]
    return line[: 10 * DIALECT_LINE_LENGTH]


def _or_aligned(separator: str, lines: list[str]) -> str:
    """The detector knows single characters only. Runs of spaces win where they split the numbers better."""
    rows = [row for line in lines for row in csv.reader([line], delimiter=separator)]
    if _regularity(rows) == 1 and _number_share(rows[:DIALECT_LINES]) > (0.75 if separator == "," else 0.1):
        return separator
    for name, pattern in ALIGNED.items():
        fields = [pattern.findall(line) for line in lines]
        gain = _regularity(fields) - _regularity(rows)
        if (
            gain >= 0
            and _regularity(fields) > 0.6
            and _number_share(fields) - _number_share(rows) > (-0.01 if gain else 0.2)
        ):
            separator, rows = name, fields
    return separator


def _regularity(rows: list[Row]) -> float:
    """The share of rows that have the usual number of fields, if that is more than one."""
    width, found = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    return found / len(rows) if width > 1 else 0


def _number_share(rows: list[Row]) -> float:
    """The share of the digits that lie in fields which are numbers. A wrong split leaves numbers joined."""
    digits = [(len(re.findall(r"\d", cell)), bool(NUMBER.fullmatch(cell))) for row in rows for cell in row]
    return sum(found for found, is_number in digits if is_number) / max(sum(found for found, _ in digits), 1)
