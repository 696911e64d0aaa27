"""Numbers that are not measurements: rows of totals, and codes that stand for a gap."""

import warnings
from functools import partial

import numpy as np

from pca_dash.tables import vocabulary
from pca_dash.tables.dataset import Array, Arrow, Note, Rank
from pca_dash.tables.draft import Draft
from pca_dash.tables.numbers import matches
from pca_dash.wording import count, listing

NEGATIVE_CODES = [-99, -99.9, -99.99, -999, -999.9, -999.99, -999.25, -9999, -9999.9, -99999, -999999, -32768]
POSITIVE_CODES = [999, 999.9, 999.99, 9999, 9999.9, 99999, 999999, 9999999]
SURVEY_CODE = 99
REPEATED_CODES = [-9, -77, -88, -98, -100, -200, -500, -777, -888, -1000, -8888]  # once, these may be values
ENDS = 200  # rows at each end of the table that are searched first


def set_aside_totals(draft: Draft) -> None:
    ends = np.union1d(np.arange(min(ENDS, draft.rows)), np.arange(max(0, draft.rows - ENDS), draft.rows))
    found: dict[int, str] = {}
    for text in [*draft.texts.values(), *(text for text, _ in draft.words.values())][:20]:
        if matches(text.take(ends), f"{vocabulary.SUMMARY}|{vocabulary.PART_TOTAL}").any():
            found |= _summary_rows(draft, text)
    for text in list(draft.texts.values())[:1]:  # a laboratory puts its limits above the samples
        found |= {int(row): text[row].as_py() for row in np.flatnonzero(matches(text[:3], vocabulary.LIMITS))}
    some = _judged(draft)
    for row, rest, place in ((draft.rows - 1, some[:-1], "the last row"), (0, some[1:], "the first row")):
        # Among a few small numbers a row can be the sum of the rest by chance, so it must also lack a name.
        is_nameless = any(not text[row].as_py() for text in draft.texts.values())
        if len(rest) >= (3 if is_nameless else 8) and row not in found and _adds_up(rest, some[row], is_total=True):
            found[row] = next(filter(None, (text[row].as_py() for text in draft.texts.values())), place)
    if found and len(found) < draft.rows / 2:
        which = listing([f"“{name}”" for name in dict.fromkeys(found.values())])
        text = f"Set aside {count(len(found), 'row')} of totals or other summaries: {which}."
        draft.notes.append(Note(text, Rank.OMISSION, "Keep as data", {"keep_totals": True}))
        draft.drop_rows(np.array(sorted(found)))


def _judged(draft: Draft) -> Array:
    """The last columns, since codes come first; and fewer of a long table, where chance agrees less."""
    return draft.numbers[:, -50 if draft.rows < 5000 else -3 :]


def _summary_rows(draft: Draft, text: Arrow) -> dict[int, str]:
    """A name alone is not enough, for Max may be a person and SD a state: the numbers or the place must agree."""
    plain = matches(text, vocabulary.SUMMARY)
    rows = np.flatnonzero(plain | matches(text, f"{vocabulary.PART_TOTAL}|{vocabulary.LESSER_SUMMARY}"))
    names = dict(zip(rows.tolist(), text.take(rows).to_pylist(), strict=True))
    data = np.ones(draft.rows, bool)
    data[rows] = False
    some, found, start = _judged(draft), {}, 0
    for row, name in list(names.items())[:1000]:
        is_total = bool(vocabulary.TOTAL.search(name.lower().replace("sub", "")))
        if is_total and _adds_up(some[start:row], some[row], is_total):
            found[row] = name
        elif len(names) <= 20 or row == draft.rows - 1:
            closes_table = not data[row:].any() and (row - 1 in found or (plain[row] and (is_total or len(name) > 3)))
            if closes_table or _adds_up(some[data], some[row], is_total):
                found[row] = name
        if plain[row] or row in found:
            start = row + 1
    return found


def _adds_up(rest: Array, claimed: Array, is_total: bool) -> bool:
    """Whether a row is the sum (or else the mean, or another summary) of the rest, in most of its columns."""
    usable = ~np.isnan(claimed) & (claimed != 0)
    if not len(rest) or usable.sum() < 2:
        return False
    with warnings.catch_warnings(action="ignore"):  # of columns that are all gaps
        summaries = (
            [np.nansum] if is_total else [np.nanmean, np.nanmedian, partial(np.nanstd, ddof=1), np.nanmin, np.nanmax]
        )
        agree = [np.isclose(claimed, summary(rest, axis=0), rtol=2e-3)[usable] for summary in summaries]  # type: ignore[operator]
    return any(np.mean(columns) > 0.6 for columns in agree)


def blank_sentinels(draft: Draft) -> None:
    """A code such as -999 is a gap only where it lies far from the column's other values."""
    if draft.rows < 5:
        return
    low, high = np.fmin.reduce(draft.numbers), np.fmax.reduce(draft.numbers)
    names = list(draft.slots)
    found: dict[float, list[str]] = {}
    total = 0
    for extreme, codes in ((low, [*NEGATIVE_CODES, *REPEATED_CODES]), (high, [*POSITIVE_CODES, SURVEY_CODE])):
        for slot in np.flatnonzero(np.isin(extreme, codes)):
            column, code = draft.numbers[:, slot], extreme[slot]
            coded = column == code
            others = column[~coded & ~np.isnan(column)]
            if len(others) and _is_far(code, others, int(coded.sum())):
                column[coded] = np.nan
                total += int(coded.sum())
                found.setdefault(code, []).append(names[slot])
    if found:
        where = listing([f"{code:g} in {listing(columns, 3)}" for code, columns in found.items()], 3)
        text = f"Read {where} as a gap ({count(total, 'cell')}), being far from the other values."
        draft.notes.append(Note(text, Rank.OMISSION, "Keep as numbers", {"keep_sentinels": True}))


def _is_far(code: float, others: Array, times: int) -> bool:
    low, high = others.min(), others.max()
    if code in REPEATED_CODES and (times < 3 or len(others) < 15 or low < code / 4 or low == high):
        return False
    if code < 0:
        return bool(low >= 0 or low - code > 1.5 * (high - low))
    if code == SURVEY_CODE:
        return bool(len(others) >= 15 and low >= 0 and 1 < high <= 10 and times > 1 and np.all(others % 1 == 0))
    return bool(len(others) >= 10 and code - high > 3 * (high - low) and low < high)
