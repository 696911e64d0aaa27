"""Whether a row's numbers are the sum or a statistic of other rows, beyond chance."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from pca_dash.tables.arrays import Array, resolution, spread

JUDGED_COLUMNS, JUDGED_ROWS = 40, 2000
CLOSING_ROWS = 12  # that may be a block of statistics
SUM_TOLERANCE, MEAN_TOLERANCE = 2e-3, 0.02  # as a share of the sum, and of the standard deviation
# The evidence for a sum is counted in digits that agree. A row without a telling name needs more.
DIGITS_IF_NAMED, DIGITS_IF_NOT, MOST_DIGITS_A_COLUMN = 1.5, 7, 2.7
MOST_COLUMNS = 0.6  # the share that must agree
MANY_PARTS = 5  # a row as large as so many others is no chance, even if only some columns add up
LEAST_COLUMNS, ALIKE = 4, 0.8  # a row lies at the mean by chance if the columns are fewer, or so correlated
CENTRAL = 0.4  # standard deviations from the mean, in most columns: a weighted average
MEAN_AND_DEVIATION: list[Callable[..., Any]] = [np.nanmean, partial(np.nanstd, ddof=1)]
OTHER_STATISTICS: list[Callable[..., Any]] = [np.nanmedian, np.nanmin, np.nanmax]


class RowArithmetic:
    def __init__(self, numbers: Array, summaries: set[int]) -> None:
        """The rows in `summaries`, which grows as the search goes on, count in no sum."""
        self.numbers, self.summaries = numbers, summaries
        sample = numbers[spread(len(numbers), 200), -10 * JUDGED_COLUMNS :]
        # The last columns that are mostly filled, since codes come first.
        filled = np.minimum(np.sum(np.abs(sample) > 0, axis=0), len(sample) // 2)
        best = np.argsort(filled, kind="stable")[-JUDGED_COLUMNS:]
        self.columns = best + numbers.shape[1] - sample.shape[1]
        self.unit, self.deviation = resolution(sample[:, best]), np.nanstd(sample[:, best], axis=0)
        self.rounding = self.unit * (self.unit < 1)  # whole numbers are counts

    def _at(self, rows: Array | slice | int) -> Array:
        return np.asarray(self.numbers[rows][..., self.columns])

    def _sum(self, start: int, end: int) -> Array:
        part = self.numbers[start:end]
        total = (np.ones(len(part)) @ part)[self.columns]
        for slot in np.flatnonzero(np.isnan(total)):
            total[slot] = np.nansum(part[:, self.columns[slot]])
        inside = np.array(
            list(self.summaries.intersection(range(start, end)) if len(part) < JUDGED_ROWS else self.summaries), int
        )
        return np.asarray(total - np.nansum(self._at(inside[(inside >= start) & (inside < end)]), axis=0))

    def is_sum(self, row: int, start: int, end: int, is_named: bool) -> bool:
        """Of the rows from `start` to `end`. Rates do not add up, so a sum of many need not hold in most columns."""
        claimed, parts = self._at(row), end - start
        usable, rounding = np.abs(claimed) > 0, self.rounding * np.sqrt(max(parts, 0))
        agree = usable & (
            np.abs(self._sum(start, end) - claimed) <= np.maximum(SUM_TOLERANCE * np.abs(claimed), rounding)
        )
        digits = np.minimum(np.log10(np.abs(claimed) / np.maximum(rounding, self.unit)), MOST_DIGITS_A_COLUMN)[
            agree
        ].sum()
        is_most = agree.sum() > MOST_COLUMNS * usable.sum()
        if is_named:
            return bool(digits >= DIGITS_IF_NAMED and (is_most or parts >= MANY_PARTS))
        if parts >= max(len(self.numbers) - CLOSING_ROWS, 8) and agree.sum() >= 2:
            return bool(is_most or digits >= DIGITS_IF_NOT)
        return bool(parts >= 2 and is_most and digits >= DIGITS_IF_NOT)

    def is_statistic(self, row: int, end: int, is_hinted: bool) -> bool:
        """Of the rows before `end`. A row of data can hold every least or middle value, so those take a hint."""
        values, claimed = (
            self._at(np.delete(np.arange(end), [r for r in {row, *self.summaries} if r < end])),
            self._at(row),
        )
        deviation = np.nanstd(values, axis=0)
        usable = (np.abs(claimed) > 0) & (deviation > 0)
        if len(values) < 3 or usable.sum() < (2 if is_hinted else LEAST_COLUMNS):
            return False
        tolerance = MEAN_TOLERANCE * deviation
        if is_hinted:
            tolerance += np.minimum(resolution(claimed[None]) / 2, deviation / 4)
        elif np.abs(np.corrcoef(np.nan_to_num(values[:JUDGED_ROWS, usable]).T)).mean() > ALIKE:
            return False
        statistics = MEAN_AND_DEVIATION + OTHER_STATISTICS if is_hinted else MEAN_AND_DEVIATION
        agree = (np.abs(statistic(values, axis=0) - claimed)[usable] <= tolerance[usable] for statistic in statistics)
        return any(columns.mean() > MOST_COLUMNS for columns in agree)

    def is_unlike_data(self, row: int) -> bool:
        """Beyond all the others, as a total is; or more central than any one row would be."""
        values = self._at(np.setdiff1d(spread(len(self.numbers), JUDGED_ROWS), [row, *self.summaries]))
        distances = np.abs(self._at(row) - np.nanmean(values, 0)) / np.nanstd(values, 0)
        is_central = np.sum(distances >= 0) >= LEAST_COLUMNS and np.nanquantile(distances, 0.75) < CENTRAL
        return bool(is_central or np.mean(self._at(row) > 1.5 * np.nanmax(np.abs(values), 0)) > 1 / 3)

    # Quick looks, which show where the tests above are worth their time

    def near_running_sum(self, start: int) -> Iterator[int]:
        """The first rows after `start` that equal the sum since then, in one column."""
        column = np.nan_to_num(self.numbers[start : start + JUDGED_ROWS, self.columns[-1]])
        tolerance = SUM_TOLERANCE * np.abs(column) + 2 * self.rounding[-1]
        close = (np.abs(np.cumsum(column) - 2 * column) <= tolerance) & (column != 0)
        yield from (start + np.flatnonzero(close)[:3]).tolist()

    def near_closing_sum_or_mean(self) -> Iterator[int]:
        top = max(len(self.numbers) - CLOSING_ROWS, 3)
        total = self._sum(0, top)
        for row in range(top, len(self.numbers)):
            claimed = self._at(row)
            is_near_sum = np.abs(total - claimed) < 5 * SUM_TOLERANCE * np.abs(claimed)
            off_mean = np.abs(total / max(row - len(self.summaries), 1) - claimed)
            is_near_mean = off_mean <= np.minimum(
                10 * MEAN_TOLERANCE * self.deviation, 5 * MEAN_TOLERANCE * np.abs(claimed)
            )
            if is_near_sum.sum() >= 2 or is_near_mean.sum() > MOST_COLUMNS * np.sum(~np.isnan(claimed)):
                yield row
            total += 0 if row in self.summaries else np.nan_to_num(claimed)

    def first_row_stands_out(self) -> bool:
        return bool(np.sum(np.abs(self._at(0)) > 2 * np.nanmax(np.abs(self._at(slice(1, 50))), axis=0)) >= 2)
