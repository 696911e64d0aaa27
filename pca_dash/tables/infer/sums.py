"""Columns that are the sum or the average of others, whatever their names."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pca_dash.tables.arrays import Array, resolution

JUDGED_ROWS, SIFTING_ROWS, LEAST_ROWS = 40, 6, 6
ALL_COLUMNS_UP_TO, END_COLUMNS = 400, 3  # in a wider table, only the ends can be totals
ANY_PARTS_UP_TO = 150  # columns; beyond it, the parts must stand beside their sum
SPARE_ROWS, EXACT = 3, 1e-6  # among few rows, only an exact sum is evidence
NEARLY_ALWAYS = 0.9
COARSEST = 0.1  # the most that rounding may explain, in standard deviations of the sum
IF_NAMED = 0.01  # of its size: a published total is often a little off its parts


class Sum(NamedTuple):
    column: int
    is_beside_its_parts: bool


def rows_needed(columns: int) -> int:
    return JUDGED_ROWS + (columns if columns <= ANY_PARTS_UP_TO else 0)


def find(sample: Array, is_named: Array) -> list[Sum]:
    """`is_named` marks the columns that are called a total or an average."""
    complete = sample[~np.isnan(sample).any(1)]
    sample = complete if len(complete) >= min(len(sample), JUDGED_ROWS) / 2 else np.nan_to_num(sample)
    sample = sample[sample.any(1)]
    if len(sample) < LEAST_ROWS or sample.shape[1] < 3:
        return []
    table = _Table(sample, is_named)
    found: list[Sum] = []
    rest = np.arange(sample.shape[1])
    # Subtotals stand between a grand total and its parts, so it is found once they are gone.
    while beside := sorted(set(table.beside_their_parts(rest))):
        found += [Sum(column, True) for column in beside]
        rest = np.setdiff1d(rest, beside)
    return found + [Sum(column, False) for column in table.of_any_parts(rest)]


class _Table:
    def __init__(self, sample: Array, is_named: Array) -> None:
        self.sample, self.is_named = sample, is_named
        self.rows = sample[np.linspace(0, len(sample) - 1, min(len(sample), JUDGED_ROWS)).astype(int)]
        self.limit = COARSEST * sample.std(0)

    @cached_property
    def unit(self) -> Array:
        return resolution(self.rows)

    def _slack(self, rows: Array, columns: Array | int) -> Array:
        return np.asarray(np.abs(rows[..., columns]) * np.where(self.is_named[columns], IF_NAMED, 1e-6))

    def adds_up(self, column: int, parts: Array, divisor: int = 1) -> bool:
        rows, unit = self.sample, self.unit[[column, *parts]]
        # Whole numbers are counts, unless the sum is large enough for them to have been rounded.
        # A published average is often cut off, and not rounded.
        rounding = unit[0] / (2 if divisor == 1 else 1) + np.sqrt(np.sum(unit[1:] ** 2)) / divisor
        tolerance = np.minimum(
            rounding + self._slack(rows, column), self.limit[column] * (1 + 2 * self.is_named[column])
        )

        def holds(some: Array) -> bool:
            misses = np.abs(rows[:, some].sum(1) / divisor - rows[:, column]) > tolerance
            return bool(misses.sum() <= (1 - NEARLY_ALWAYS) * np.count_nonzero(rows[:, column]))

        if not holds(parts):
            return False
        is_copy = divisor == 1 and holds(parts[[np.abs(rows[:, parts]).sum(0).argmax()]])
        is_varied = len(np.unique(rows[:, column])) >= 4
        is_smooth = divisor > 1 and rows[:, parts].std(1).mean() < 10 * tolerance.mean()  # as a spectrum is
        return is_varied and not is_copy and not is_smooth

    def beside_their_parts(self, columns: Array) -> Iterator[int]:
        p = len(columns)
        rows = self.rows[:: max(len(self.rows) // SIFTING_ROWS, 1), columns][:SIFTING_ROWS]
        totals = np.arange(p) if p <= ALL_COLUMNS_UP_TO else np.r_[:END_COLUMNS, p - END_COLUMNS : p]
        before = np.cumsum(np.pad(rows, ((0, 0), (1, 0))), axis=1)
        # The parts run from a total's side up to an edge, counted between the columns.
        side = totals[:, None] + (np.arange(p + 1) > totals[:, None])
        total, edge = np.nonzero(np.abs(np.arange(p + 1) - side) >= 2)
        total, start, end = totals[total], np.minimum(side[total, edge], edge), np.maximum(side[total, edge], edge)
        for divisor in (np.ones(len(total), int), end - start):
            at, misses = np.arange(len(total)), np.zeros(len(total), int)
            for row, sums in zip(rows, before, strict=True):
                error = np.abs((sums[end[at]] - sums[start[at]]) / divisor[at] - row[total[at]])
                misses[at] += error > 3 * self.limit[columns[total[at]]]
                at = at[misses[at] <= 1]
            at = at[np.argsort((end - start)[at], kind="stable")]
            yield from self._confirmed(columns, total[at], start[at], end[at], divisor[at])

    def _confirmed(self, columns: Array, *candidates: Array) -> Iterator[int]:
        """Many at once are first tried roughly, since in a smooth table nearly all come close."""
        total, start, end, divisor = candidates
        if not len(total):
            return
        before = np.cumsum(np.pad(self.rows[:, columns], ((0, 0), (1, 0))), axis=1)
        errors = np.abs((before[:, end] - before[:, start]) / divisor - self.rows[:, columns[total]])
        unit = self.unit[columns]
        allowed = unit[total] + unit.max() * np.sqrt(end - start) / divisor + self._slack(self.rows, columns[total])
        done = set()
        for at in np.flatnonzero(np.mean(errors <= allowed, axis=0) >= 0.8)[:ALL_COLUMNS_UP_TO]:
            column = int(columns[total[at]])
            if column not in done and self.adds_up(column, columns[start[at] : end[at]], divisor[at]):
                done.add(column)
                yield column

    def of_any_parts(self, columns: Array) -> Iterator[int]:
        """From the smallest column up, a sum adds nothing to those before it, and its weights on them are 0 or 1."""
        if not 3 <= len(columns) <= ANY_PARTS_UP_TO:
            return
        columns = columns[np.argsort(np.abs(self.sample[:, columns]).sum(0), kind="stable")]
        sample = self.sample[:, columns]
        is_new = _adds_something(sample, self.limit[columns] * np.sqrt(len(sample)) / 3)
        for at in np.flatnonzero(~is_new):
            earlier = np.flatnonzero(is_new[:at])
            weights = np.round(np.linalg.lstsq(sample[:, earlier], sample[:, at])[0])
            parts = columns[earlier[weights == 1]]
            if len(parts) >= 2 and np.isin(weights, (0, 1)).all() and self.adds_up(columns[at], parts):
                yield int(columns[at])


def _adds_something(sample: Array, least: Array) -> Array:
    """Whether more than `least` of each column lies outside the span of those before it."""
    rows, columns = sample.shape
    if columns <= rows - LEAST_ROWS:
        return np.asarray(np.abs(np.diagonal(np.linalg.qr(sample, mode="r"))) > least)
    # With few rows, a sum must not use up a dimension; and once nearly all are used, no more can be told.
    is_new, basis = np.ones(columns, bool), np.zeros((0, rows))
    for at, column in enumerate(sample.T):
        if len(basis) > rows - SPARE_ROWS:
            break
        rest = column - basis @ column @ basis
        is_new[at] = np.linalg.norm(rest) > EXACT * np.linalg.norm(column)
        basis = np.vstack([basis, rest / np.linalg.norm(rest)]) if is_new[at] else basis
    return is_new
