"""Text columns that are typed for the eye: a unit after every number, or a group named once for many rows."""

import re

import numpy as np
import pyarrow.compute as pc

from pca_dash.tables import numbers, vocabulary
from pca_dash.tables.dataset import Note, Rank
from pca_dash.tables.draft import Draft
from pca_dash.tables.numbers import Cell, Mark
from pca_dash.wording import listing

WITH_UNIT = re.compile(r"[-+−]?\d[\d.,]* ?([^\d\s.,][^\d\s]{0,7})")
TEXT_COLUMNS = 200  # that are looked at


def strip_units(draft: Draft, mark: Mark) -> None:
    """Only a unit that the whole column shares can go. Doses, such as a few levels of "10 mg", stay groups."""
    found, units = {}, []
    for name, text in list(draft.texts.items())[:TEXT_COLUMNS]:
        typed = next(filter(None, map(WITH_UNIT.fullmatch, text[:5].to_pylist())), None)
        if name == draft.names[0] or not typed or not vocabulary.UNIT.search(unit := typed[1]):
            continue
        bare = pc.replace_substring_regex(text, rf"(\d) ?\Q{unit}\E$", r"\1") if "\\" not in unit else text
        values, sorts = numbers.parse(bare, mark)
        if np.isin(sorts, [Cell.NUMBER, Cell.GAP]).all() and len(np.unique(values)) > min(draft.rows / 2, 10):
            found[name] = values
            units.append(f"“{unit}” in {name}")
    if found:
        columns = {name: draft.values(name) for name in draft.slots} | found
        draft.slots = {name: slot for slot, name in enumerate(name for name in draft.names if name in columns)}
        draft.numbers = np.array([columns[name] for name in draft.slots]).T
        draft.texts = {name: text for name, text in draft.texts.items() if name not in found}
        draft.notes.append(Note(f"Read the numbers without their unit: {listing(units, 3)}.", Rank.GUESS))


def fill_merged_groups(draft: Draft) -> None:
    """A cell merged down the first column is saved in its first row only."""
    name = draft.names[0]
    if name not in draft.texts or not draft.texts[name][0].as_py() or "" not in draft.texts[name][:500].to_pylist():
        return
    text = draft.texts[name]
    filled = np.asarray(pc.not_equal(text, ""))
    starts = np.flatnonzero(filled)
    runs = np.diff(starts, append=draft.rows)
    is_remark = re.search(r"\b(note|comment|remark|flag)s?\b", vocabulary.words(name))
    if len(starts) > 1 and np.mean(runs > 1) >= 0.75 and len(pc.unique(text)) == len(starts) + 1 and not is_remark:
        draft.texts[name] = text.take(np.repeat(starts, runs))
        draft.notes.append(Note(f"Filled the blanks in {name} from the cell above, as merged cells.", Rank.GUESS))
