"""Numbers that stand for a gap, and dashes that stand for zero."""

from collections import Counter
from typing import Literal

import numpy as np

from pca_dash.tables.arrays import Array, known, spread
from pca_dash.tables.columns import named
from pca_dash.tables.draft import Draft
from pca_dash.tables.notes import Note, Rank, Topic
from pca_dash.tables.reading import Reading
from pca_dash.wording import count, listing

NEGATIVE_CODES = [-99, -99.9, -99.99, -999, -999.9, -999.99, -999.25, -9999, -9999.9, -99999, -999999, -32768]
POSITIVE_CODES = [999, 999.9, 999.99, 9999, 9999.9, 99999, 999999, 9999999]
REPEATED_CODES = [-9, -77, -88, -98, -100, -200, -500, -777, -888, -1000, -8888]  # once, these may be values
NO_ANSWER_CODES = [-9, -8, -7, -2, -1, 7, 8, 9, 66, 77, 88, 96, 97, 98, 99, 777, 888, 997, 998]
LONGEST_SCALE, LEAST_ANSWERS, LEAST_ITEMS, MOST_ITEMS = 11, 15, 3, 2000
NEAR_ZERO = 0.4  # a column's least sizes, as a share of its median size
CROWDED = 0.45  # its median size, as a share of its greatest; answers on a scale lie higher
LEAST_DASHES = 3
JUDGED_ROWS = 2000

Found = dict[str, Array]  # for each column, the codes in it


def read_dashes(draft: Draft, reading: Reading) -> Literal["zero", "gap"] | None:
    """Gives what was done with them, if there was any doubt."""
    dashes = {name: rows for name, rows in draft.dashes.items() if len(rows)}
    if not dashes or reading.dashes == "gap":
        return reading.dashes
    zeroed = list(dashes) if reading.dashes else _dashed_for_zero(draft, dashes)
    for name in zeroed:
        draft.values(name)[dashes[name]] = 0
    if zeroed:
        cells = count(sum(len(dashes[name]) for name in zeroed), "cell")
        draft.notes.append(Note(f"Read dashes as zero in {named(zeroed)} ({cells}).", Rank.GUESS))
    return "zero" if zeroed else None


def _dashed_for_zero(draft: Draft, dashes: dict[str, Array]) -> list[str]:
    """Where no cell holds zero, though the values crowd towards it, a dash is zero."""
    sizes = {name: found for name in dashes if len(found := np.abs(known(draft.values(name))))}
    without_zero = [name for name, found in sizes.items() if found.min() > 0]
    suspects = [name for name in without_zero if _comes_near_zero(sizes[name])]
    if not suspects or 2 * len(without_zero) < len(sizes):
        return []
    crowded = [name for name in suspects if np.median(sizes[name]) < CROWDED * sizes[name].max()]
    if 2 * len(crowded) <= len(without_zero) or sum(len(dashes[name]) for name in crowded) < LEAST_DASHES:
        draft.ask(Topic.VALUES, f"The dashes in {named(suspects)} are read as gaps. Do they mean zero?", dashes="zero")
        return []
    text = f"The dashes in {named(suspects)} are read as zero, since no cell holds 0. Do they mean “not known”?"
    draft.ask(Topic.VALUES, text, dashes="gap")
    return suspects


def _comes_near_zero(sizes: Array) -> bool:
    """Relative to its usual values; or in that zero would be the next step down."""
    lowest = np.unique(sizes)[:5]
    is_next_step = len(lowest) > 1 and lowest[0] <= 1.5 * np.diff(lowest).min()
    return bool(is_next_step or np.quantile(sizes, 0.02) < NEAR_ZERO * np.median(sizes))


def blank_codes(draft: Draft, reading: Reading) -> Literal["gap", "number"] | None:
    """Gives what was done with the codes for no answer."""
    if reading.keep_sentinels or draft.rows < 5:
        return reading.no_answer
    low, high = np.fmin.reduce(draft.numbers), np.fmax.reduce(draft.numbers)
    if _blank(draft, _sentinels(draft, low, high), "far from the other values", {"keep_sentinels": True}):
        low, high = np.fmin.reduce(draft.numbers), np.fmax.reduce(draft.numbers)
    if reading.no_answer == "number":
        return "number"
    found, is_likely = _no_answers(draft, low, high)
    if not found:
        return reading.no_answer
    is_sure = min(np.abs(codes).min() for codes in found.values()) > LONGEST_SCALE
    if reading.no_answer is None and not (is_sure and is_likely):
        said = f"Beyond the other answers {'lies' if len(found) == 1 else 'lie'} {_where(found)}"
        if not (is_likely or is_sure):
            draft.ask(Topic.VALUES, f"{said}. Does that mean “no answer”?", no_answer="gap")
            return "number"
        draft.ask(Topic.VALUES, f"{said}, which is read as “no answer”. Is it a real value?", no_answer="number")
    _blank(draft, found, "beyond the scale of the answers", {"no_answer": "number"})
    return "gap"


def _where(found: Found) -> str:
    columns: dict[float, list[str]] = {}
    for name, codes in found.items():
        for code in codes.tolist():
            columns.setdefault(code, []).append(name)
    return listing([f"{code:g} in {named(names, 3)}" for code, names in columns.items()], 3)


def _blank(draft: Draft, found: Found, why: str, undo: dict[str, object]) -> bool:
    total = 0
    for name, codes in found.items():
        coded = np.isin(draft.values(name), codes)
        draft.values(name)[coded] = np.nan
        total += int(coded.sum())
    if found:
        text = f"Read {_where(found)} as a gap ({count(total, 'cell')}), being {why}."
        draft.notes.append(Note(text, Rank.OMISSION, "Keep as numbers", undo))
    return bool(found)


def _sentinels(draft: Draft, low: Array, high: Array) -> Found:
    names, found = list(draft.slots), dict[str, Array]()
    for extreme, codes in ((low, [*NEGATIVE_CODES, *REPEATED_CODES]), (high, POSITIVE_CODES)):
        for slot in np.flatnonzero(np.isin(extreme, codes)):
            column, code = draft.numbers[:, slot], extreme[slot]
            others = known(column[column != code])
            if len(others) and _is_far(code, others, int(np.sum(column == code))):
                found[names[slot]] = np.append(found.get(names[slot], []), code)
    return found


def _is_far(code: float, others: Array, times: int) -> bool:
    low, high = others.min(), others.max()
    if code in REPEATED_CODES and (times < 3 or len(others) < LEAST_ANSWERS or low < code / 4 or low == high):
        return False
    if code < 0:
        return bool(low >= 0 or low - code > 1.5 * (high - low))
    return bool(len(others) >= 10 and code - high > 3 * (high - low) and low < high)


def _no_answers(draft: Draft, low: Array, high: Array) -> tuple[Found, bool]:
    """Codes that an empty stretch parts from a short scale; and whether that scale is shared by several items."""
    small = np.flatnonzero((low % 1 == 0) & (high % 1 == 0) & (low >= -9) & (low <= 3) & (high <= 998))
    if len(small) > MOST_ITEMS or not np.isin([low[small], high[small]], NO_ANSWER_CODES).any():
        return {}, False
    names, rows = list(draft.slots), spread(draft.rows, JUDGED_ROWS)
    scales, coded = {}, []
    for slot in small.tolist():
        levels = np.unique(np.append(known(draft.numbers[rows, slot]), [low[slot], high[slot]]))
        scale = _scale_of(levels)
        if len(scale):
            scales[slot] = scale[0], scale[-1]
            coded += [slot] * (len(scale) < len(levels))
    tops = Counter(top for _, top in scales.values())
    found, is_likely = {}, False
    for slot in coded:
        values, (bottom, top) = known(draft.numbers[:, slot]), scales[slot]
        codes = np.unique(values[(values < bottom) | (values > top)])
        answers = np.bincount(values[(values >= bottom) & (values <= top)].astype(int))
        # A count tails off from zero, and now and then reaches 9.
        is_count = bottom == 0 and answers.argmax() == 0 and codes.max() <= LONGEST_SCALE and codes.min() > 0
        in_use = sum(times for other, times in tops.items() if other >= codes.max() > 0) > tops[top]
        if np.isin(codes, NO_ANSWER_CODES).all() and answers.sum() >= LEAST_ANSWERS and not is_count and not in_use:
            found[names[slot]] = codes
            is_likely |= tops[top] >= LEAST_ITEMS
    return found, is_likely


def _scale_of(levels: Array) -> Array:
    """The run of whole numbers from 0, 1 or 2 up, if all the other levels are possible codes that lie apart from it."""
    rest = levels[levels >= 0]
    end = int(np.argmax(np.append(np.diff(rest) != 1, True))) + 1
    scale, others = rest[:end], np.append(levels[levels < 0], rest[end:])
    is_scale = len(scale) >= 2 and scale[0] in (0, 1, 2) and scale[-1] <= LONGEST_SCALE
    is_signed = is_scale and scale[0] == 0 and -1 in others and (scale[-1] <= 3 or -2 in others)  # from -2 to 2
    is_apart = is_scale and not is_signed and np.isin(others, NO_ANSWER_CODES).all()
    return scale if is_apart and (others.max(initial=0) >= 9 or others.max(initial=0) <= 0) else scale[:0]
