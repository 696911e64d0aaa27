"""Numbers such as -999, which stand for a gap where they lie far from the column's other values."""

import numpy as np

from pca_dash.tables.arrays import Array, known
from pca_dash.tables.columns import named
from pca_dash.tables.draft import Draft
from pca_dash.tables.notes import Note, Rank
from pca_dash.wording import count, listing

NEGATIVE_CODES = [-99, -99.9, -99.99, -999, -999.9, -999.99, -999.25, -9999, -9999.9, -99999, -999999, -32768]
POSITIVE_CODES = [999, 999.9, 999.99, 9999, 9999.9, 99999, 999999, 9999999]
REPEATED_CODES = [-9, -77, -88, -98, -100, -200, -500, -777, -888, -1000, -8888]  # once, these may be values
LEAST_REPEATS, LEAST_ROWS, MANY_VALUES = 3, 5, 10
FAR_BELOW, FAR_ABOVE, FAR_IF_ROUND = 1.5, 3, 4  # times the range of the other values; and times their least

Found = dict[str, Array]  # for each column, the codes in it


def blank_far_codes(draft: Draft) -> tuple[Array, Array]:
    """Gives the extremes that each column is left with."""
    low, high = np.fmin.reduce(draft.numbers), np.fmax.reduce(draft.numbers)
    suspects = np.isin(low, [*NEGATIVE_CODES, *REPEATED_CODES]) | np.isin(high, POSITIVE_CODES)
    names, found = list(draft.slots), {}
    for slot in np.flatnonzero(suspects & (draft.rows >= LEAST_ROWS)):
        values, codes = known(draft.numbers[:, slot]), []
        # One code may hide another, as -9999 does -999.
        while far := [end for end in (values.min(), values.max()) if _is_far(end, values)]:
            values = values[values != far[0]]
            codes.append(far[0])
        if codes:
            found[names[slot]], low[slot], high[slot] = np.array(codes), values.min(), values.max()
    blank(draft, found, "far from the other values", {"keep_sentinels": True})
    return low, high


def _is_far(code: float, values: Array) -> bool:
    others = values[values != code]
    if not len(others):
        return False
    low, high = others.min(), others.max()
    if code in POSITIVE_CODES:
        return bool(len(others) >= MANY_VALUES and low < high and code - high > FAR_ABOVE * (high - low))
    is_repeated = len(values) - len(others) >= LEAST_REPEATS and len(others) >= MANY_VALUES
    is_code = code in NEGATIVE_CODES or (code in REPEATED_CODES and is_repeated and code / FAR_IF_ROUND <= low < high)
    return bool(is_code and (low >= 0 or low - code > FAR_BELOW * (high - low)))


def where(found: Found) -> str:
    columns: dict[float, list[str]] = {}
    for name, codes in found.items():
        for code in codes.tolist():
            columns.setdefault(code, []).append(name)
    return listing([f"{code:g} in {named(names, 3)}" for code, names in columns.items()], 3)


def blank(draft: Draft, found: Found, why: str, undo: dict[str, object]) -> None:
    total = 0
    for name, codes in found.items():
        coded = np.isin(draft.values(name), codes)
        draft.values(name)[coded] = np.nan
        draft.gap_codes.setdefault(name, []).extend(codes.tolist())
        total += int(coded.sum())
    if found:
        text = f"Read {where(found)} as a gap ({count(total, 'cell')}), being {why}."
        draft.notes.append(Note(text, Rank.OMISSION, "Keep as numbers", undo))
