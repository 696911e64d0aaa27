"""Whether 1,234 and 1.234 are about one or about a thousand. Every other number shows it by its own spelling."""

from typing import NamedTuple, get_args

import numpy as np

from pca_dash.tables.arrays import Array, Arrow, bytes_of
from pca_dash.tables.notes import Question, Topic
from pca_dash.tables.parsing.numbers import Parsed, Sign
from pca_dash.tables.reading import Mark, Reading

PROOF, DOUBT = int(Sign.POINT | Sign.COMMA), int(Sign.DOUBTFUL_POINT | Sign.DOUBTFUL_COMMA)
HALFWAY = 1000**0.5  # between the two readings, as a factor


class Marks(NamedTuple):
    usual: Mark = "."
    exceptions: tuple[int, ...] = ()  # the columns that use the other

    @property
    def other(self) -> Mark:
        return "," if self.usual == "." else "."


class Evidence(NamedTuple):
    """For each column. It is only ever that some cell exists, so the length of a table does not matter."""

    signs: Array
    largest_whole: Array
    least_doubtful: Array  # as it would be with a decimal mark

    @classmethod
    def none(cls, width: int) -> Evidence:
        return cls(np.zeros(width, np.uint8), np.full(width, np.nan), np.full(width, np.nan))

    def joined(self, other: Evidence) -> Evidence:
        return Evidence(self.signs | other.signs, np.fmax(self[1], other[1]), np.fmin(self[2], other[2]))


def gather(cells: Arrow, parsed: Parsed, rows: int, unproven: Array, mark: Mark) -> Evidence:
    """From a block of rows. Plain numbers are many, and are looked at only in the `unproven` columns."""
    stride = len(cells) // rows
    found = Evidence.none(stride)
    np.bitwise_or.at(found.signs, parsed.odd % stride, parsed.signs)
    if not len(unproven):
        return found
    sizes = np.abs(parsed.values.reshape(rows, stride)[:, unproven])
    bounds, content = bytes_of(cells)
    if len(parsed.odd) or (content == ord(mark)).any():
        signs = np.zeros(len(cells), np.uint8)
        signs[parsed.odd] = parsed.signs | 128  # the last bit only marks them as odd
        signs = signs.reshape(rows, stride)[:, unproven]
        starts, ends = (part.reshape(rows, stride)[:, unproven] for part in (bounds[:-1], bounds[1:]))

        def has_decimals(digits: int) -> Array:
            return np.asarray(
                (content.take(ends - digits - 1, mode="clip") == ord(mark)) & (ends - starts > digits + 1)
            )

        plain_doubtful = (signs == 0) & has_decimals(3) & (sizes >= 1) & (sizes < 1000)
        proving = (signs == 0) & ~plain_doubtful & ((np.floor(sizes) < sizes) | (has_decimals(1) & (sizes >= 0)))
        proof, doubt = (Sign.POINT, Sign.DOUBTFUL_POINT) if mark == "." else (Sign.COMMA, Sign.DOUBTFUL_COMMA)
        found.signs[unproven] |= (proving.any(0) * int(proof) | plain_doubtful.any(0) * int(doubt)).astype(np.uint8)
        doubtful = plain_doubtful | (signs & DOUBT > 0)
        as_decimals = np.where(sizes >= 1000, sizes / 1000, sizes)
        found.least_doubtful[unproven] = np.fmin.reduce(np.where(doubtful, as_decimals, np.nan))
        sizes[doubtful] = np.nan
    found.largest_whole[unproven] = np.fmax.reduce(sizes)
    return found


def decide(evidence: Evidence, numeric: Array, reading: Reading) -> tuple[Marks, list[Question]]:
    """`numeric` lists the columns that count."""
    if reading.decimal:
        return Marks(reading.decimal), []
    signs = evidence.signs[numeric]
    points, commas, doubtful = signs & PROOF == int(Sign.POINT), signs & PROOF == int(Sign.COMMA), signs & DOUBT > 0
    if points.any() or commas.any():
        usual: Mark = "," if commas.sum() > points.sum() else "."
        return Marks(usual, tuple(numeric[doubtful & (points if usual == "," else commas)].tolist())), []
    if not doubtful.any():
        return Marks(), []
    for mark in get_args(Mark):
        if reading.marks_like == (reading.separator or "", mark):
            return Marks(mark), []
    return _without_proof(Evidence(*(part[numeric[doubtful]] for part in evidence)), reading.separator)


def _without_proof(evidence: Evidence, separator: str | None) -> tuple[Marks, list[Question]]:
    """Whole numbers in the same columns tell which reading is of their size. So does the separator, less surely."""
    sign: Mark = "," if (evidence.signs & int(Sign.DOUBTFUL_COMMA)).any() else "."
    whole, least = evidence.largest_whole, evidence.least_doubtful
    for_thousands = np.count_nonzero((whole > HALFWAY * least) & (whole < 1000)) - np.count_nonzero(
        whole <= HALFWAY * least
    )
    is_usual_mark = (sign == ",") == (separator == "semicolon")
    if sign == ".":
        groups = bool(for_thousands > 0) and separator != "comma"
        is_sure = bool(for_thousands <= 0) and is_usual_mark
    else:
        groups = bool(for_thousands > 0 or (for_thousands == 0 and not is_usual_mark))
        is_sure = bool(for_thousands > 0) and not is_usual_mark
    marks = Marks(Marks(sign).other if groups else sign)
    example = float(np.nan_to_num(np.fmin.reduce(least), nan=1.234))
    typed, units, thousands = f"{example:.3f}".replace(".", sign), f"{example:.3f}", f"{example * 1000:.0f}"
    taken, other = (thousands, units) if groups else (units, thousands)
    text = f"“{typed}” could be read two ways, and is read as {taken}. Is it {other}?"
    return marks, [] if is_sure else [Question(Topic.VALUES, text, {"decimal": marks.other})]
