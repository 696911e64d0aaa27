"""Text to numbers, many cells at a time, however the numbers were typed."""

import re
import unicodedata
from enum import IntEnum, IntFlag, auto
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.tables.arrays import Array, Arrow, bytes_of, matches, swap_byte, with_bytes
from pca_dash.tables.formats.grid import BLANKS
from pca_dash.tables.reading import Mark


class Cell(IntEnum):
    """Those before GAP have a value."""

    NUMBER = 0
    GROUPED = auto()  # 1,234, read as a thousand and more
    PERCENT = auto()
    SCALED = auto()  # 1.2M
    MARKED = auto()  # followed by a footnote mark, a flag or an error
    BELOW_LIMIT = auto()  # "<x", read as x/2
    ABOVE_LIMIT = auto()  # ">x", read as x
    GAP = auto()
    DASH = auto()
    WORD = auto()


class Sign(IntFlag):
    """What a number's spelling shows of the decimal mark."""

    POINT = auto()
    COMMA = auto()
    DOUBTFUL_POINT = auto()  # 1.234
    DOUBTFUL_COMMA = auto()  # 1,234


EXACT_UP_TO = 1e15
USUAL_GAPS = ["", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A", "?", "."]
GAP = (
    rf"(?i)^({'|'.join(map(re.escape, USUAL_GAPS))})$"
    r"|^(n\.?/?a\.?|none|nil|missing|n\.?/?d\.?|<na>|\\n|nat|:?[-–—]+:?|[.?*_:…]+|: [a-z]{1,2}"
    r"|[+-]?(inf|infinity|∞)|-?1\.#\w+|#[^!?1-9]+[!?]|#n/?[avd]|#+|err:\d+)$"
)
PLAIN = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
EITHER_WAY = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
GROUPED_BY_COMMAS = r"^[+-]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?$"  # two digits for lakhs
GROUPED_BY_POINTS = r"^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$"
GROUPED_BY_SPACES = r"^[+-]?\d{1,3}([ '’]\d{3})+([.,]\d*)?$"
CURRENCY = r"(?:(?:R|US|AU?|CA?|NZ|HK)?\p{Sc}|USD|EUR|GBP|CHF|kr\.?|zł|Kč)"
MAY_BE_NUMBER = rf"^([^A-Za-z]|{CURRENCY})"
NO_NUMBER = r"[A-Za-z]{4}|\d[-/:]\d|^[ -/:-~]*$"  # a word, a date or no digit: spared the search for decorations
DASH = rf"^({CURRENCY}\s*)?[-−‐-―－]{{1,2}}(\s*{CURRENCY})?$"
# Flags and significance letters need their space, since 2a is a name. Those that are also units are left out.
SUFFIX = r"([\d%])(?: ?[*†‡]+| [abcefpu]{1,3}| ?(?:±|\+/-) ?[\d.,]+ ?[a-f*]{0,3})$"
POWERS = {"k|K": 1e3, "M|mn": 1e6, "B|bn": 1e9, "T": 1e12}
POWER = rf"(\d)(?:{'|'.join(POWERS)})$"
DECORATIONS = [
    (SUFFIX, r"\1"),
    (r"^[<≤>≥]=? ?", ""),
    (rf"^([+(-]?) ?{CURRENCY} *([\d(.,+-])", r"\1\2"),
    (POWER, r"\1"),
    (rf"([\d)]) ?(?:{CURRENCY}|[%‰])(\)?)$", r"\1\2"),
    (r"^\( ?(\d[^()]*?) ?\)$", r"-\1"),
    (r"^(\d[\d., ]*)-$", r"-\1"),
    (r"^([+-]) ", r"\1"),
    (r"^'", ""),
    (r"(\.\d+)D([+-]\d+)$", r"\1E\2"),  # Fortran
]
SORTS = {
    Cell.BELOW_LIMIT: "^[<≤]",
    Cell.ABOVE_LIMIT: "^[>≥]",
    Cell.MARKED: SUFFIX,
    Cell.SCALED: POWER,
    Cell.PERCENT: "%",
}
TYPOGRAPHIC = str.maketrans("．，＋％（）＜＞٫٬", ".,+%()<>.,")


class Parsed(NamedTuple):
    values: Array  # NaN for a cell that has none
    sorts: Array  # of Cell
    odd: Array  # the places of the cells that are neither plain numbers nor empty
    spellings: Arrow  # those cells, as a dictionary array
    signs: Array  # the Sign of each of them


def parse(cells: Arrow, mark: Mark, wanted: Array | None = None) -> Parsed:
    """Each step sees only what the cheaper ones before it could not read. Cells not `wanted` are gaps."""
    bounds, content = bytes_of(cells)
    filled = bounds[1:] > bounds[:-1]
    filled = filled if wanted is None else filled & wanted
    plain = filled & _is_digit(content.take(bounds[1:] - 1, mode="clip"))
    try:
        values = _cast(cells, mark, plain)
    except pa.ArrowInvalid:
        plain &= matches(cells, PLAIN.replace(r"\.", re.escape(mark)))
        values = _cast(cells, mark, plain)
    sorts = (~plain).view(np.uint8) * np.uint8(Cell.GAP)
    odd = np.flatnonzero((filled ^ plain) | np.isinf(values))
    spellings = pc.utf8_trim(cells.take(odd), BLANKS).dictionary_encode()
    signs = np.zeros(len(odd), np.uint8)
    if len(odd):
        which = spellings.indices.to_numpy()
        values[odd], sorts[odd], signs = (found[which] for found in _parse_spellings(spellings.dictionary, mark))
    return Parsed(values, sorts, odd, spellings, signs)


def _is_digit(content: Array) -> Array:
    return np.asarray(content - np.uint8(ord("0")) < 10)


def _cast(cells: Arrow, mark: Mark, plain: Array) -> Array:
    content = bytes_of(cells)[1]
    if mark == ",":
        content = swap_byte(swap_byte(content, ".", "_"), ",", ".")
    values = np.frombuffer(with_bytes(cells, content, plain).cast(pa.float64()).buffers()[1], count=len(cells))
    values[~plain] = np.nan
    return values


def written_as_codes(cells: Arrow, places: Array, values: Array) -> Array:
    """Whether a number would not keep the digits of these cells: they have leading zeros, or are very many."""
    bounds, content = bytes_of(cells)
    starts = bounds[places]
    found = (content.take(starts, mode="clip") == ord("0")) & (bounds[places + 1] - starts > 1)
    found |= values >= EXACT_UP_TO
    found[found] = matches(cells.take(places[found]), r"^\d+$")
    return np.asarray(found)


def _parse_spellings(cells: Arrow, mark: Mark) -> tuple[Array, Array, Array]:
    """Values, sorts and Signs."""
    values, signs = np.full(len(cells), np.nan), np.zeros(len(cells), np.uint8)
    sorts = np.full(len(cells), Cell.NUMBER, np.uint8)
    may_be = np.flatnonzero(matches(cells, MAY_BE_NUMBER))
    may_be = may_be[~matches(cells.take(may_be), NO_NUMBER)] if len(may_be) else may_be
    if len(may_be):
        values[may_be], signs[may_be] = _without_marks(cells.take(may_be), mark)
        sorts[signs == (Sign.DOUBTFUL_COMMA if mark == "." else Sign.DOUBTFUL_POINT)] = Cell.GROUPED
    if len(rest := may_be[np.isnan(values[may_be])]):
        values[rest], sorts[rest], signs[rest] = _parse_decorated(_plain_signs(cells.take(rest)), mark)
    if len(rest := np.flatnonzero(~np.isfinite(values))):
        is_gap = matches(cells.take(rest), GAP) | np.isinf(values[rest])
        sorts[rest] = np.select([matches(cells.take(rest), DASH), is_gap], [Cell.DASH, Cell.GAP], Cell.WORD)
        values[rest] = np.nan
    return values, sorts, signs


def _parse_decorated(cells: Arrow, mark: Mark) -> tuple[Array, Array, Array]:
    values, signs = _without_marks(_undecorated(cells), mark)
    tests = {sort: matches(cells, pattern) for sort, pattern in SORTS.items()}
    for letters, power in POWERS.items() if tests[Cell.SCALED].any() else ():
        values[matches(cells, rf"\d({letters})$")] *= power
    values[tests[Cell.BELOW_LIMIT] & (values > 0)] /= 2
    return values, np.select(list(tests.values()), list(tests)), signs


def _plain_signs(cells: Arrow) -> Arrow:
    cells = pc.replace_substring_regex(cells, r"\p{Zs}+", " ")
    if pc.all(pc.string_is_ascii(cells)).as_py():
        return cells
    cells = pc.replace_substring_regex(cells, r"[−\p{Pd}]", "-")
    if matches(cells, r"[^\P{Nd}0-9]").any():
        digit = re.compile(r"\d")
        spelled = (digit.sub(lambda found: str(unicodedata.decimal(found[0])), cell) for cell in cells.to_pylist())
        cells = pa.array([cell.translate(TYPOGRAPHIC) for cell in spelled], pa.string())
    return cells


def _undecorated(cells: Arrow) -> Arrow:
    for pattern, replacement in DECORATIONS:
        cells = pc.replace_substring_regex(cells, pattern, replacement, max_replacements=1)
    return cells


def _without_marks(cells: Arrow, mark: Mark) -> tuple[Array, Array]:
    """Values and Signs. A cell is read by its own spelling; the decimal mark settles only those like 1,234."""
    either_way = matches(cells, EITHER_WAY)
    has_point, has_comma = (np.asarray(pc.match_substring(cells, sign)) for sign in ".,")
    signs = np.select([has_point, has_comma], [Sign.POINT, Sign.COMMA]).astype(np.uint8)
    for thousands, pattern, sign in ((",", GROUPED_BY_COMMAS, Sign.POINT), (".", GROUPED_BY_POINTS, Sign.COMMA)):
        grouped = matches(cells, pattern) & ~(either_way & (mark == thousands))
        if grouped.any():
            cells, signs[grouped] = pc.if_else(grouped, pc.replace_substring(cells, thousands, ""), cells), sign
    if (grouped := matches(cells, GROUPED_BY_SPACES)).any():
        cells = pc.if_else(grouped, pc.replace_substring_regex(cells, "[ '’]", ""), cells)
    signs[either_way] = np.where(has_point[either_way], Sign.DOUBTFUL_POINT, Sign.DOUBTFUL_COMMA)
    cells = pc.replace_substring(cells, ",", ".")
    is_number = matches(cells, PLAIN)
    return _cast(cells, ".", is_number), signs * is_number
