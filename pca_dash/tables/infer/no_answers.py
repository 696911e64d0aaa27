"""Codes such as 9 or 99, which stand for no answer beyond a short scale."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from pca_dash.tables.arrays import Array, known, spread
from pca_dash.tables.draft import Draft
from pca_dash.tables.infer.sentinels import Found, blank, where
from pca_dash.tables.notes import Topic
from pca_dash.tables.reading import Reading

CODES = [-9, -8, -7, -2, -1, 7, 8, 9, 66, 77, 88, 96, 97, 98, 99, 777, 888, 997, 998]
LONGEST_SCALE, LOWEST_CODE, HIGHEST_START = 11, 9, 2  # 7 and 8 are codes only beside a 9
LEAST_ANSWERS, LEAST_ITEMS, MOST_ITEMS = 15, 3, 2000
SLIPS = 0.02  # the share of the answers that may be neither on the scale nor a code
JUDGED_ROWS = 2000


class _Scale(NamedTuple):
    bottom: float
    top: float


def blank_codes(draft: Draft, reading: Reading, low: Array, high: Array) -> None:
    """`low` and `high` are each column's extremes."""
    if reading.no_answer == "number":
        return
    found, is_shared = _find(draft, low, high)
    if not found:
        return
    are_far = all(np.abs(codes).min() > LONGEST_SCALE for codes in found.values())
    clues = 2 if reading.no_answer else is_shared + are_far
    said = f"The answers go beyond their scale, with {where(found)}"
    if clues == 0:
        draft.ask(Topic.VALUES, f"{said}. Does that mean “no answer”?", no_answer="gap")
        return
    if clues == 1:
        draft.ask(Topic.VALUES, f"{said}, which is read as “no answer”. Is it a real value?", no_answer="number")
    blank(draft, found, "beyond the scale of the answers", {"no_answer": "number"})


def _find(draft: Draft, low: Array, high: Array) -> tuple[Found, bool]:
    """The codes, and whether their scale is shared by several items."""
    are_whole = (low % 1 == 0) & (high % 1 == 0)
    small = np.flatnonzero(are_whole & (low >= min(CODES)) & (low <= HIGHEST_START) & (high <= max(CODES)))
    if len(small) > MOST_ITEMS or not np.isin([low[small], high[small]], CODES).any():
        return {}, False
    rows = spread(draft.rows, JUDGED_ROWS)
    scales = {slot: scale for slot in small.tolist() if (scale := _scale_of(known(draft.numbers[rows, slot])))}
    names, tops = list(draft.slots), Counter(scale.top for scale in scales.values())
    found, is_shared = {}, False
    for slot, scale in scales.items():
        if low[slot] < scale.bottom or high[slot] > scale.top:
            codes = _codes_beyond(scale, known(draft.numbers[:, slot]))
            longer_scales = sum(items for top, items in tops.items() if top >= codes.max(initial=0) > 0)
            if len(codes) and longer_scales <= tops[scale.top]:
                found[names[slot]] = codes
                is_shared |= tops[scale.top] >= LEAST_ITEMS
    return found, is_shared


def _scale_of(values: Array) -> _Scale | None:
    """The unbroken run of whole numbers from the bottom up."""
    levels = np.unique(values[values >= 0])
    run = levels[: int(np.argmax(np.append(np.diff(levels) != 1, True))) + 1]
    is_scale = len(run) >= 2 and run[0] in range(HIGHEST_START + 1) and run[-1] <= LONGEST_SCALE
    return _Scale(run[0], run[-1]) if is_scale else None


def _codes_beyond(scale: _Scale, values: Array) -> Array:
    is_beyond = (values < scale.bottom) | (values > scale.top)
    answers, beyond = values[~is_beyond], values[is_beyond]
    codes = np.unique(beyond[np.isin(beyond, CODES)])
    if not len(codes) or len(answers) < LEAST_ANSWERS or np.sum(~np.isin(beyond, CODES)) > SLIPS * len(values):
        return codes[:0]
    from_zero, highest = scale.bottom == 0, codes.max()
    is_count = from_zero and np.median(answers) <= scale.top / 3 and 0 < codes.min() <= highest <= LONGEST_SCALE
    is_signed = from_zero and -1 in codes and (scale.top <= HIGHEST_START + 1 or -2 in codes)  # as from -2 to 2
    return codes[:0] if is_count or is_signed or 0 < highest < LOWEST_CODE else codes
