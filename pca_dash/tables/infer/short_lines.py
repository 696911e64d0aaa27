"""Lines with too few fields. Some lack only their last cells; in others, the values have slid under other names."""

from typing import NamedTuple

import numpy as np

from pca_dash.tables.arrays import Array, spread
from pca_dash.tables.parsing import numbers
from pca_dash.tables.parsing.cells import Body
from pca_dash.tables.parsing.numbers import Cell

LEAST_WHOLE_LINES, JUDGED_LINES = 3, 2000
CLEARLY = 1  # the misfit of a word among numbers, or of a number a whole range beyond its column


class ShortLines(NamedTuple):
    cut_short: Array
    unusable: Array
    is_in_doubt: bool = False  # whether the unusable ones may be only cut short


def judge(body: Body, settled: Array) -> ShortLines:
    """The `settled` rows are not looked at."""
    none = np.arange(0)
    if body.fields.min() >= body.plan.width:
        return ShortLines(none, none)
    rows = np.setdiff1d(np.arange(body.rows), settled, assume_unique=True)
    longest = rows[body.fields[rows] == body.fields[rows].max(initial=0)]
    values, words = _cells(body, longest[spread(len(longest), JUDGED_LINES)])
    width = int(np.flatnonzero((words | ~np.isnan(values)).any(0)).max(initial=0)) + 1
    short, whole = rows[body.fields[rows] < width], rows[body.fields[rows] >= width]
    if not len(short) or len(whole) < LEAST_WHOLE_LINES:
        return ShortLines(short, none)
    usual = _Usual(*(part[:, :width] for part in _cells(body, whole[spread(len(whole), JUDGED_LINES)])))
    values, words = (part[:, :width] for part in _cells(body, short))
    gain = np.zeros(len(short))  # from moving a line's last values to the right, at the best place to part them
    for fields in np.unique(body.fields[short]).tolist():
        alike = body.fields[short] == fields
        cells = values[alike, :fields], words[alike, :fields]
        better = usual.misfit(*cells, slice(0, fields)) - usual.misfit(*cells, slice(width - fields, width))
        gain[alike] = np.cumsum(better[:, ::-1], axis=1).max(1)
    slid, in_place = gain >= CLEARLY, gain <= -CLEARLY
    # A program that writes an empty field for a gap does not drop one from the middle of a line.
    is_trimmed = in_place.mean() > 0.5 or (usual.has_inner_gaps and not usual.has_last_gaps)
    kept = in_place | (is_trimmed and not slid.any())
    return ShortLines(short[kept], short[~kept], not slid.any())


class _Usual:
    """What the whole lines hold."""

    def __init__(self, values: Array, words: Array) -> None:
        self.low, self.high = np.fmin.reduce(values), np.fmax.reduce(values)
        self.has_words, gaps = np.asarray(words.any(0)), np.isnan(values) & ~words
        self.has_inner_gaps, self.has_last_gaps = bool(gaps[:, :-1].any()), bool(gaps[:, -1].any())

    def misfit(self, values: Array, words: Array, columns: slice) -> Array:
        low, high = self.low[columns], self.high[columns]
        beyond = np.maximum(np.maximum(low - values, values - high), 0) / (high - low + 1e-300)
        of_numbers = np.where(np.isnan(low), 2 * CLEARLY, np.minimum(beyond, 2 * CLEARLY))
        return np.where(np.isnan(values), 2 * CLEARLY * (words & ~self.has_words[columns]), of_numbers)


def _cells(body: Body, rows: Array) -> tuple[Array, Array]:
    """Each cell's number, and whether it is a word."""
    values, words = np.full((len(rows), body.plan.width), np.nan), np.zeros((len(rows), body.plan.width), bool)
    for place, text in zip(body.plan.kept, body.texts, strict=True):
        parsed = numbers.parse(text.take(rows), body.plan.marks.usual)
        values[:, place], words[:, place] = parsed.values, parsed.sorts == Cell.WORD
    values[:, body.plan.parsed] = body.numbers[rows]
    at, places, sorts = body.remarkable
    wanted = (sorts == Cell.WORD) & np.isin(at, rows)
    words[np.searchsorted(rows, at[wanted]), places[wanted]] = True
    return values, words
