"""A table on its way to being a Dataset: typed columns that have no roles yet."""

from dataclasses import dataclass, field

import numpy as np

from pca_dash.tables.dataset import Array, Arrow, Note


@dataclass
class Draft:
    names: list[str]
    numbers: Array
    slots: dict[str, int]  # where each numeric column is in `numbers`
    texts: dict[str, Arrow]
    notes: list[Note] = field(default_factory=list)
    unnamed: frozenset[str] = frozenset()
    # For numeric columns that held words: the cells as typed, and the rows of the words.
    words: dict[str, tuple[Arrow, Array]] = field(default_factory=dict)

    @property
    def rows(self) -> int:
        return len(self.numbers)

    def values(self, name: str) -> Array:
        return self.numbers[:, self.slots[name]]

    def drop_rows(self, rows: Array) -> None:
        if not len(rows):
            return
        keep = np.ones(self.rows, bool)
        keep[rows] = False
        last = self.rows - len(rows)
        self.numbers = np.asfortranarray(self.numbers[:last]) if keep[:last].all() else take_rows(self.numbers, keep)
        self.texts = {name: text.filter(keep) for name, text in self.texts.items()}
        renumbered = np.cumsum(keep) - 1
        self.words = {name: (text.filter(keep), renumbered[at[keep[at]]]) for name, (text, at) in self.words.items()}


def take_rows(matrix: Array, keep: Array) -> Array:
    """The rows of a mask, with each column still in one piece."""
    return np.compress(keep, matrix.T, axis=1).T


def spread(total: int, most: int) -> Array:
    """Up to `most` rows from all over a table."""
    if total <= most:
        return np.arange(total)
    return np.sort(np.random.default_rng(0).choice(total, most, replace=False, shuffle=False))


def count_gaps(matrix: Array) -> Array:
    """Gaps per column. A column's sum shows cheaply whether it has any."""
    with np.errstate(all="ignore"):
        suspects = ~np.isfinite(np.ones(len(matrix)) @ matrix)
    gaps = np.zeros(matrix.shape[1], int)
    if suspects.any():
        gaps = np.count_nonzero(np.isnan(matrix), axis=0)
    return gaps


def constant_columns(matrix: Array) -> Array:
    """Whether each column's least value is also its greatest. Most show that they vary within a few rows."""
    constant = np.ones(matrix.shape[1], bool)
    for part in (matrix[:8], matrix[:: max(1, len(matrix) // 256)], matrix):
        if len(part) and constant.any():
            part = part if constant.all() else part[:, constant]
            constant[constant] = ~(np.fmin.reduce(part) < np.fmax.reduce(part))
    return constant
