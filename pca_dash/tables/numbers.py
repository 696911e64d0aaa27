"""Text to numbers, many cells at a time, however the numbers were typed."""

import re
import unicodedata
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from enum import IntEnum
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.tables.dataset import Array, Arrow

Mark = Literal[".", ","]


class Cell(IntEnum):
    NUMBER = 0
    MARKED = 1  # followed by a footnote mark, a flag or an error
    BELOW_LIMIT = 2  # "<x", read as x/2
    GAP = 3
    WORD = 4


PIECE = 1 << 16  # cells; one odd cell slows only its own piece
BLANKS = " \t\r\n\0\xa0\u2007\u2009\u202f\u200b\ufeff\u3000"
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
# Flags and significance letters need their space, since 2a is a name. Those that are also units are left out.
SUFFIX = r"([\d%])(?: ?[*†‡]+| [abcefpu]{1,3}| ?(?:±|\+/-) ?[\d.,]+ ?[a-f*]{0,3})$"
DECORATIONS = [
    (SUFFIX, r"\1"),
    (r"^[<≤]=? ?", ""),
    (rf"^([+(-]?) ?{CURRENCY} *([\d(.,+-])", r"\1\2"),
    (rf"([\d)]) ?(?:{CURRENCY}|[%‰])(\)?)$", r"\1\2"),
    (r"^\( ?(\d[^()]*?) ?\)$", r"-\1"),
    (r"^(\d[\d., ]*)-$", r"-\1"),
    (r"^([+-]) ", r"\1"),
    (r"^'", ""),
    (r"(\.\d+)D([+-]\d+)$", r"\1E\2"),  # Fortran
]
TYPOGRAPHIC = str.maketrans("．，＋％（）＜٫٬", ".,+%()<.,")


def parse(cells: Arrow, mark: Mark) -> tuple[Array, Array]:
    """The value of each cell (NaN if it has none) and what sort of Cell it is."""
    values, sorts = np.empty(len(cells)), np.zeros(len(cells), np.uint8)

    def convert(start: int) -> None:
        piece, place = cells.slice(start, PIECE), slice(start, start + PIECE)
        try:
            values[place] = _cast(piece, mark)
        except pa.ArrowInvalid:
            values[place], sorts[place] = _parse_mixed(pa.chunked_array(piece_chunks(piece)), mark)
        unusable = ~np.isfinite(values[place])
        values[place][unusable] = np.nan
        sorts[place][unusable & (sorts[place] != Cell.WORD)] = Cell.GAP

    starts = range(0, len(cells), PIECE)
    if len(starts) > 1:
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            list(pool.map(convert, starts))
    elif starts:
        convert(0)
    return values, sorts


def piece_chunks(cells: Arrow) -> list[Arrow]:
    return list(cells.chunks) if isinstance(cells, pa.ChunkedArray) else [cells]


def _cast(cells: Arrow, mark: Mark) -> Array:
    if mark == ",":
        cells = pc.replace_substring(pc.replace_substring(cells, ".", "_"), ",", ".")
    return np.asarray(cells.cast(pa.float64()).to_numpy(zero_copy_only=False))


def _parse_mixed(cells: Arrow, mark: Mark) -> tuple[Array, Array]:
    """Each step sees only the cells that the cheaper steps before it could not read."""
    values, sorts = np.full(len(cells), np.nan), np.zeros(len(cells), np.uint8)
    cells = pc.utf8_trim(cells, BLANKS)
    plain = matches(cells, PLAIN.replace(r"\.", re.escape(mark)))
    values[plain] = _cast(cells.filter(plain), mark)
    rest = np.flatnonzero(~plain)
    if len(rest):
        spellings = cells.take(rest).combine_chunks().dictionary_encode()
        found, found_sorts = _parse_spellings(spellings.dictionary, mark)
        which = spellings.indices.to_numpy()
        values[rest], sorts[rest] = found[which], found_sorts[which]
    return values, sorts


def _parse_spellings(cells: Arrow, mark: Mark) -> tuple[Array, Array]:
    values, sorts = _without_marks(cells, mark), np.zeros(len(cells), np.uint8)
    rest = np.flatnonzero(np.isnan(values))
    if len(rest):
        cells = _plain_signs(cells.take(rest))
        found = _without_marks(_undecorated(cells), mark)
        below = matches(cells, "^[<≤]") & ~np.isnan(found)
        values[rest] = np.where(below, found / 2, found)
        sorts[rest] = np.select(
            [matches(cells, GAP), np.isnan(found), below, matches(cells, SUFFIX)],
            [Cell.GAP, Cell.WORD, Cell.BELOW_LIMIT, Cell.MARKED],
        )
    return values, sorts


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


def _without_marks(cells: Arrow, mark: Mark) -> Array:
    """A cell is read by its own spelling. The decimal mark settles only those like 1,234."""
    either_way = matches(cells, EITHER_WAY)
    for thousands, pattern in ((",", GROUPED_BY_COMMAS), (".", GROUPED_BY_POINTS), (" '’", GROUPED_BY_SPACES)):
        grouped = matches(cells, pattern) & ~(either_way & (mark == thousands))
        for sign in thousands if grouped.any() else "":
            cells = pc.if_else(grouped, pc.replace_substring(cells, sign, ""), cells)
    cells = pc.replace_substring(cells, ",", ".")
    return _cast(pc.if_else(matches(cells, PLAIN), cells, "nan"), ".").copy()


def matches(cells: Arrow, pattern: str) -> Array:
    return np.asarray(pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False), bool)


def mark_evidence(cells: Iterable[str]) -> tuple[Array, Array]:
    """Per cell: +1 if it can only have a decimal point, -1 if only a comma; and whether it could have either."""
    text = _undecorated(_plain_signs(pc.utf8_trim(pa.array(cells, pa.string()), BLANKS)))
    either_way = matches(text, EITHER_WAY)
    point = matches(text, rf"^[+-]?[\d '’]*\.\d+([eE][+-]?\d+)?$|{GROUPED_BY_COMMAS}")
    comma = matches(text, rf"^[+-]?[\d '’]*,\d+([eE][+-]?\d+)?$|{GROUPED_BY_POINTS}")
    return point.astype(int) - comma, either_way
