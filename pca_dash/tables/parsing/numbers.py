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
    CODE = auto()  # digits that a number would not keep as they are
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
GAP = (
    r"(?i)^(|n\.?/?a\.?|nan|null|none|nil|missing|n\.?/?d\.?|<na>|\\n|nat|:?-+:?|[.?*_:…]+|: [a-z]{1,2}"
    r"|[+-]?(inf|infinity|∞)|-?1\.#\w+|#[\pL/0 .]+[!?]|#n/?[avd]|#+|err:\d+)$"
)
PLAIN = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
EITHER_WAY = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
GROUPED_BY_COMMAS = r"^[+-]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?$"  # two digits for lakhs
GROUPED_BY_POINTS = r"^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$"
GROUPED_BY_SPACES = r"^[+-]?\d{1,3}([ '’]\d{3})+([.,]\d*)?$"
CURRENCY = r"(?:(?:R|US|AU?|CA?|NZ|HK)?\p{Sc}|USD|EUR|GBP|CHF|kr\.?|zł|Kč)"
DASH = rf"^({CURRENCY} ?)?-{{1,2}}( ?{CURRENCY})?$"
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
    _mark_codes(cells, plain, values, sorts)
    odd = np.flatnonzero(filled ^ plain)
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


def _mark_codes(cells: Arrow, plain: Array, values: Array, sorts: Array) -> None:
    """Among plain numbers: those with leading zeros or very many digits. One too large to hold becomes a gap."""
    bounds, content = bytes_of(cells)
    zeros = np.flatnonzero(content.take(bounds[:-1], mode="clip") == ord("0"))
    zeros = zeros[_is_digit(content.take(bounds[zeros] + 1, mode="clip")) & (bounds[zeros + 1] - bounds[zeros] > 1)]
    sorts[zeros[plain[zeros] & (values[zeros] % 1 == 0)]] = Cell.CODE
    if max(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0)) >= EXACT_UP_TO:
        huge = np.flatnonzero(np.abs(values) >= EXACT_UP_TO)
        sorts[huge[matches(cells.take(huge), r"^\d+$")]] = Cell.CODE
        sorts[np.isinf(values)], values[np.isinf(values)] = Cell.GAP, np.nan


def _parse_spellings(cells: Arrow, mark: Mark) -> tuple[Array, Array, Array]:
    (values, signs), sorts = _without_marks(cells, mark), np.zeros(len(cells), np.uint8)
    rest = np.flatnonzero(np.isnan(values))
    if len(rest):
        cells = _plain_signs(cells.take(rest))
        found, signs[rest] = _without_marks(_undecorated(cells), mark)
        tests = {Cell.DASH: matches(cells, DASH), Cell.GAP: matches(cells, GAP), Cell.WORD: np.isnan(found)}
        tests |= {sort: matches(cells, pattern) for sort, pattern in SORTS.items()}
        for letters, power in POWERS.items() if tests[Cell.SCALED].any() else ():
            found[matches(cells, rf"\d({letters})$")] *= power
        values[rest] = np.where(tests[Cell.BELOW_LIMIT], found / 2, found)
        sorts[rest] = np.select(list(tests.values()), list(tests))
    sorts[np.isinf(values)], values[np.isinf(values)] = Cell.GAP, np.nan
    return values, sorts, signs


def _plain_signs(cells: Arrow) -> Arrow:
    cells = pc.replace_substring_regex(cells, r"\p{Zs}+", " ")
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
