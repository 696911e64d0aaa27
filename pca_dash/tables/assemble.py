"""From a Draft to a Dataset."""

import pandas as pd

from pca_dash.tables import cells, roles
from pca_dash.tables.dataset import Column, Dataset, Note, Reading, Role
from pca_dash.tables.draft import Draft


def assemble(
    name: str, draft: Draft, reading: Reading, judge_numbers: bool = True, index: pd.Index | None = None
) -> Dataset:
    columns: dict[str, Column] = roles.assign(draft, judge_numbers)
    in_use = {name for name in draft.words if columns[name].role in (Role.VARIABLE, Role.SUPPLEMENTARY)}
    notes: list[Note] = [*draft.notes, *cells.note_words(draft, in_use)]
    draft.numbers.flags.writeable = False
    return Dataset(name, columns, draft.numbers, draft.texts, tuple(notes), reading, index=index)
