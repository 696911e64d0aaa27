"""Groups that are named once for many rows. A cell merged downwards is saved in its first row only."""

import numpy as np
import pyarrow.compute as pc

from pca_dash.tables.arrays import Array, count_gaps
from pca_dash.tables.columns import named
from pca_dash.tables.draft import Draft
from pca_dash.tables.notes import Note, Rank

JUDGED_COLUMNS = 50
MOSTLY = 0.75
LEADING = 3  # columns; further right, sparse text is more often a remark, and sparse numbers a measurement


def fill(draft: Draft) -> None:
    filled = []
    for place, name in enumerate(draft.names[:JUDGED_COLUMNS]):
        if name in draft.texts and draft.texts[name][0].as_py():
            text = draft.texts[name]
            starts = np.flatnonzero(np.asarray(pc.binary_length(text)))
            if _is_sparse(starts, draft.rows):
                is_distinct = len(pc.unique(text)) == len(starts) + 1
                if _is_even(starts, draft.rows) or (is_distinct and place < LEADING):
                    draft.texts[name] = text.take(_from_above(starts, draft.rows))
                    filled.append(name)
        elif name in draft.slots and place < LEADING and count_gaps(draft.values(name)[:, None])[0]:
            values = draft.values(name)
            starts = np.flatnonzero(~np.isnan(values))
            if _is_sparse(starts, draft.rows) and _is_even(starts, draft.rows) and not np.any(values % 1 > 0):
                values[:] = values[_from_above(starts, draft.rows)]
                draft.codes.pop(name, None)
                filled.append(name)
    if filled:
        draft.notes.append(
            Note(f"Filled the blanks in {named(filled)} from the cell above, as merged cells.", Rank.GUESS)
        )


def _is_sparse(starts: Array, rows: int) -> bool:
    return bool(1 < len(starts) < rows and starts[0] == 0 and np.mean(np.diff(starts, append=rows) > 1) >= MOSTLY)


def _is_even(starts: Array, rows: int) -> bool:
    runs = np.diff(starts, append=rows)
    return bool(np.mean(runs == np.median(runs)) >= MOSTLY)


def _from_above(starts: Array, rows: int) -> Array:
    return np.repeat(starts, np.diff(starts, append=rows))
