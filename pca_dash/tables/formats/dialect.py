"""What parts the cells of a text file."""

import csv
import re
from collections import Counter
from collections.abc import Iterable

from pca_dash.errors import InputError
from pca_dash.tables.formats.grid import Row

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|"}
# Columns lined up by eye: any run of spaces parts them, or only a wide one, so that names may hold a space.
ALIGNED = {"aligned": re.compile(r'"[^"]*"|\S+(?: \S+)*'), "spaces": re.compile(r'"[^"]*"|\S+')}
NUMBER = re.compile(r"\s*\W{0,2}\d+([., \xa0]\d{3})*([.,]\d+)?([eE][+-]?\d+)?\W{0,2}\s*")
QUOTED = re.compile(r'(?m)(?:^|(?<=[,;\t|]))"(?:[^"]|""){0,2000}"(?=[,;\t|]|$)')
JUDGED_LINES, JUDGED_CHARACTERS = 80, 1 << 20
DIALECT_LINES, DIALECT_LINE_LENGTH = 12, 250
# Shares of the digits that lie in fields which are numbers. Commas occur in numbers too, and so must do better.
WELL_SPLIT, WELL_SPLIT_BY_COMMAS, CLEARLY_BETTER = 0.1, 0.75, 0.2
REGULAR = 0.6  # the share of lines with the usual number of fields


def checked(separator: str) -> str:
    """A separator's character, or the name of a kind of alignment."""
    separator = SEPARATORS.get(separator, separator)
    if separator not in ALIGNED and (len(separator) != 1 or separator in '"\r\n'):
        names = ", ".join([*SEPARATORS, *ALIGNED])
        raise InputError(f"The separator {separator!r} is neither one character nor one of: {names}.")
    return separator


def name_of(separator: str) -> str:
    return {sign: name for name, sign in SEPARATORS.items()}.get(separator, separator)


def detect(first_lines: Iterable[str]) -> str:
    lines, size = [], 0
    for line in first_lines:
        lines.append(line)
        if (size := size + len(line)) > JUDGED_CHARACTERS:
            break
    if lines and (declared := re.fullmatch(r'"?sep=(.)"?', lines[0], re.IGNORECASE)):
        return declared[1]
    lines = [line.replace("\0", "") for line in _rows_on_one_line(lines) if re.search(r"\w", line)]
    lines = [line for line in lines if not line.startswith(("# ", "##", "```")) and line.count('"') % 2 == 0]
    if any(len(line) > DIALECT_LINE_LENGTH for line in lines):
        lines = [_clipped(line) for line in lines]
    # The first line, which is often the header, and the middle: titles lie above it and footnotes below.
    sample = "\n".join(lines[:1] + lines[max(1, (len(lines) - DIALECT_LINES) // 2) :][:DIALECT_LINES])
    separator = _or_aligned(_likeliest([sign for sign in SEPARATORS.values() if sign in sample], sample) or ",", lines)
    return ";" if separator == "," and _is_one_column_with_decimal_commas(lines) else separator


def _likeliest(signs: list[str], sample: str) -> str | None:
    if len(signs) < 2:
        return "".join(signs)
    import clevercsv

    dialect = clevercsv.Detector().detect(sample, delimiters=signs)
    return dialect.delimiter if dialect else None


def _rows_on_one_line(lines: list[str]) -> list[str]:
    """A quoted cell may run over a few lines."""
    if all(line.count('"') % 2 == 0 for line in lines):
        return lines
    return QUOTED.sub(lambda cell: cell[0].replace("\n", " "), "\n".join(lines)).split("\n")


def _is_one_column_with_decimal_commas(lines: list[str]) -> bool:
    return len(lines) > 1 and "," not in lines[0] and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in lines[1:])


def _clipped(line: str) -> str:
    """The first fields of a long line."""
    if start := re.match(r'(?:(?:"[^"]*"|[^";\t|,])*[;\t|,]){16}', line):
        return start[0][:-1]
    return line[: 10 * DIALECT_LINE_LENGTH]


def _or_aligned(separator: str, lines: list[str]) -> str:
    """The detector knows single characters only. Runs of spaces win where they split the numbers better."""
    rows = [row for line in lines for row in csv.reader([line], delimiter=separator)]
    if _regularity(rows) == 1 and _number_share(rows[:DIALECT_LINES]) > (
        WELL_SPLIT_BY_COMMAS if separator == "," else WELL_SPLIT
    ):
        return separator
    for name, pattern in ALIGNED.items():
        fields = [pattern.findall(line) for line in lines]
        gain = _regularity(fields) - _regularity(rows)
        if (
            gain >= 0
            and _regularity(fields) > REGULAR
            and _number_share(fields) - _number_share(rows) > (-0.01 if gain else CLEARLY_BETTER)
        ):
            separator, rows = name, fields
    # A program that parts cells by one space writes two for a gap.
    is_exact = separator == "spaces" and _regularity(rows) < _regularity(list(csv.reader(lines, delimiter=" "))) == 1
    return " " if is_exact else separator


def _regularity(rows: list[Row]) -> float:
    """The share of rows that have the usual number of fields, if that is more than one."""
    width, found = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    return found / len(rows) if width > 1 else 0


def _number_share(rows: list[Row]) -> float:
    """The share of the digits that lie in fields which are numbers. A wrong split leaves numbers joined."""
    digits = [(sum(map(str.isdecimal, cell)), bool(NUMBER.fullmatch(cell))) for row in rows for cell in row]
    return sum(found for found, is_number in digits if is_number) / max(sum(found for found, _ in digits), 1)
