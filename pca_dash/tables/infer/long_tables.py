"""Long tables, which have one value to a row."""

from itertools import combinations

import numpy as np
import pandas as pd

from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Reason, Role
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.infer import vocabulary

LONG_COLUMNS = 12  # a long table has few columns
LONG_SAMPLE = 20_000  # rows
LEAST_FILLED = 0.2  # the share of the pairs that have a row; a list of species found has few


def level_codes(dataset: Dataset, name: str, rows: Array | None = None) -> tuple[Array, list[str]]:
    """Each row's level, and the levels: numbers in order of size, and text in order of appearance."""
    if name not in dataset.texts:
        values = dataset.values(name) if rows is None else dataset.values(name)[rows]
        codes, _ = pd.factorize(values, sort=True, use_na_sentinel=False)
        first = np.unique(codes, return_index=True)[1]
        return codes, dataset.text(name, first if rows is None else rows[first]).to_pylist()
    codes, levels = pd.factorize(dataset.text(name, rows).to_pandas())
    return codes, list(levels)


def as_long_table(dataset: Dataset) -> tuple[str, str, str] | None:
    """A pivot, if two columns of repeated values lay out a grid and one other column fills it."""
    if len(dataset.columns) > 10 * LONG_COLUMNS:
        return None
    columns = [column for column in dataset.columns.values() if column.reason not in (Reason.EMPTY, Reason.CONSTANT)]
    measured = [column.name for column in columns if column.role is Role.VARIABLE]
    if not 3 <= len(columns) <= LONG_COLUMNS or len(measured) > 2 or dataset.rows < 6:
        return None
    rows = np.arange(min(dataset.rows, LONG_SAMPLE))
    if dataset.rows > LONG_SAMPLE:
        rows = np.union1d(rows, np.arange(0, dataset.rows, dataset.rows // 1000))
    coded = {column.name: level_codes(dataset, column.name, rows) for column in columns}
    sizes = {name: len(levels) for name, (_, levels) in coded.items()}
    keys = [name for name in coded if 2 <= sizes[name] <= len(rows) / 1.5]
    keys.sort(key=lambda name: (-sizes[name], "code" in name.lower()))  # a name reads better than its code
    for row, column in combinations(keys, 2):
        pairs = len(np.unique(coded[row][0] * sizes[column] + coded[column][0]))
        if pairs < len(rows) or (dataset.rows <= LONG_SAMPLE and pairs < LEAST_FILLED * sizes[row] * sizes[column]):
            continue
        rest = [name for name in measured if name not in (row, column)]
        is_studied = vocabulary.UNIT_OF_STUDY.match(vocabulary.words(column)) and column.lower() != "item"  # a question
        if vocabulary.FEATURE.match(vocabulary.words(row)) or is_studied:
            row, column = column, row
        if len(rest) == 1:
            return row, column, rest[0]
        answers = [c.name for c in columns if c.role is Role.GROUP and c.name not in (row, column)]
        if not rest and answers:
            codes, levels = coded[answers[-1]]
            return row, column, f"{answers[-1]}={levels[np.bincount(codes).argmax()]}"
    return None
