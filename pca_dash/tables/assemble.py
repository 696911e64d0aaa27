"""From a Draft to a Dataset."""

import pandas as pd

from pca_dash.tables.columns import Column, Role
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.draft import Draft
from pca_dash.tables.infer import roles
from pca_dash.tables.notes import Note, Rank
from pca_dash.tables.reading import Reading
from pca_dash.wording import listing, shorten


def assemble(
    name: str, draft: Draft, reading: Reading, judge_numbers: bool = True, frame: pd.DataFrame | None = None
) -> Dataset:
    columns = roles.assign(draft, judge_numbers)
    draft.numbers.flags.writeable = False
    return Dataset(
        name,
        columns,
        draft.numbers,
        draft.texts,
        (*draft.notes, *_note_words(draft, columns)),
        reading,
        doubts=tuple(draft.questions),
        descriptions=draft.descriptions,
        gap_codes=draft.gap_codes,
        units=draft.units,
        dashed=tuple(name for name, rows in draft.dashes.items() if len(rows)),
        frame=frame,
    )


def _note_words(draft: Draft, columns: dict[str, Column]) -> list[Note]:
    """Say where a word stood in place of a number."""
    in_use = (Role.VARIABLE, Role.SUPPLEMENTARY)
    found = [(name, words) for name, words in draft.words.items() if columns[name].role in in_use and len(words.rows)]
    first = [
        f"“{shorten(word)}” ({name}, row {row + 1:,})"
        for name, (rows, typed) in found[:3]
        for row, word in zip(rows[:3], typed[:3].to_pylist(), strict=True)
    ]
    total = sum(len(words.rows) for _, words in found)
    return [Note(f"Not a number, so read as a gap: {listing(first, 4, total)}.", Rank.OMISSION)] if found else []
