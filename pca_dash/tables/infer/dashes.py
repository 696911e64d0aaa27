"""Dashes that stand for zero."""

import numpy as np

from pca_dash.tables.arrays import Array, known
from pca_dash.tables.columns import named
from pca_dash.tables.draft import Draft
from pca_dash.tables.notes import Note, Rank, Topic
from pca_dash.tables.reading import Reading
from pca_dash.wording import count

LEAST, NEAR_ZERO = 0.02, 0.4  # a low quantile of a column's sizes, and its share of their median
NEXT_STEP, LOWEST_LEVELS = 1.5, 5  # the least size, in steps between the lowest levels
CROWDED = 0.45  # the median size, as a share of the greatest; answers on a scale lie higher
LEAST_DASHES = 3


def read_zeros(draft: Draft, reading: Reading) -> tuple[str, ...]:
    """Gives the columns whose dashes are zero."""
    dashes = {name: rows for name, rows in draft.dashes.items() if len(rows)}
    if reading.dashes or reading.zero_dashes:
        zeroed = [name for name in dashes if reading.dashes == "zero" or name in reading.zero_dashes]
    else:
        zeroed = _guess(draft, dashes)
    for name in zeroed:
        draft.values(name)[dashes[name]] = 0
    if zeroed:
        cells = count(sum(len(dashes[name]) for name in zeroed), "cell")
        text = f"Read dashes as zero in {named(zeroed)} ({cells})."
        draft.notes.append(Note(text, Rank.GUESS, "Read as gaps", {"dashes": "gap", "zero_dashes": ()}))
    return tuple(zeroed)


def _guess(draft: Draft, dashes: dict[str, Array]) -> list[str]:
    """Where no cell holds zero, though the values crowd towards it, a dash is zero."""
    sizes = {name: found for name in dashes if len(found := np.abs(known(draft.values(name))))}
    without_zero = [name for name, found in sizes.items() if found.min() > 0]
    suspects = [name for name in without_zero if _comes_near_zero(sizes[name])]
    if not suspects or 2 * len(without_zero) < len(sizes):
        return []
    crowded = [name for name in suspects if np.median(sizes[name]) < CROWDED * sizes[name].max()]
    said = f"The dashes in {named(suspects)} are read as"
    if 2 * len(crowded) <= len(without_zero) or sum(len(dashes[name]) for name in crowded) < LEAST_DASHES:
        draft.ask(Topic.VALUES, f"{said} gaps. Do they mean zero?", zero_dashes=tuple(suspects))
        return []
    draft.ask(Topic.VALUES, f"{said} zero, since no cell holds 0. Do they mean “not known”?", dashes="gap")
    return suspects


def _comes_near_zero(sizes: Array) -> bool:
    """Relative to its usual values; or in that zero would be the next step down."""
    lowest = np.unique(sizes)[:LOWEST_LEVELS]
    is_next_step = len(lowest) > 1 and lowest[0] <= NEXT_STEP * np.diff(lowest).min()
    return bool(is_next_step or np.quantile(sizes, LEAST) < NEAR_ZERO * np.median(sizes))
