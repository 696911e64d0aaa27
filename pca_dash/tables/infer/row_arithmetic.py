"""Whether a row's numbers are the sum or a statistic of other rows, beyond chance."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from pca_dash.tables.arrays import Array, resolution, spread

JUDGED_COLUMNS, JUDGED_ROWS = 40, 2000
FIRST_LOOK, GROWTH, MOST_TRIED = 256, 64, 3  # rows; the factor from each look to the next; and rows tried in each
CLOSING_ROWS = 12  # that may be a block of statistics
SUM_TOLERANCE, MEAN_TOLERANCE = 2e-3, 0.02  # as a share of the sum, and of the standard deviation
# The evidence for a sum is counted in digits that agree. A row without a telling name needs more.
DIGITS_IF_NAMED, DIGITS_IF_NOT, MOST_DIGITS_A_COLUMN = 1.5, 7, 2.7
MOST_COLUMNS, NEARLY_ALL = 0.6, 0.79  # the share that must agree; the latter for a statistic without a name
MANY_PARTS = 5  # a row as large as so many others is no chance, even if only some columns add up
LEAST_COLUMNS, ALIKE = 4, 0.8  # a row lies at the mean by chance if the columns are fewer, or so correlated
LOW = 0.25  # a quantile
CENTRAL = 0.4  # standard deviations from the mean, in most columns: a weighted average
BY_CHANCE = 1e-4  # how seldom a row of data must agree so well, if nothing else shows that it is a statistic
STATISTICS: list[Callable[..., Any]] = [np.nanmean, partial(np.nanstd, ddof=1), np.nanmedian, np.nanmin, np.nanmax]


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
        self.low, self.high = np.fmin.reduce(sample[:, best]), np.fmax.reduce(sample[:, best])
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
        """Of the rows before `end`. Among small counts, a row of data can equal the mean by chance."""
        values, claimed = (
            self._at(np.delete(np.arange(end), [r for r in {row, *self.summaries} if r < end])),
            self._at(row),
        )
        deviation = np.nanstd(values, axis=0)
        usable = (np.abs(claimed) > 0 if is_hinted else ~np.isnan(claimed)) & (deviation > 0)
        if len(values) < 3 or usable.sum() < (2 if is_hinted else LEAST_COLUMNS):
            return False
        tolerance = MEAN_TOLERANCE * deviation
        if is_hinted:
            tolerance += np.minimum(resolution(claimed[None]) / 2, deviation / 4)
        elif np.abs(np.corrcoef(np.nan_to_num(values[:JUDGED_ROWS, usable]).T)).mean() > ALIKE:
            return False
        chances = (np.sum(np.abs(values - claimed) <= tolerance, axis=0) + 1) / (len(values) + 2)
        least = MOST_COLUMNS if is_hinted else NEARLY_ALL
        for statistic in STATISTICS:
            agree = usable & (np.abs(statistic(values, axis=0) - claimed) <= tolerance)
            if agree.sum() > least * usable.sum() and (is_hinted or chances[agree].prod() < BY_CHANCE):
                return True
        return False

    def is_unlike_data(self, row: int) -> bool:
        """Beyond all the others, as a total is; or more central than any one row would be."""
        values = self._at(np.setdiff1d(spread(len(self.numbers), JUDGED_ROWS), [row, *self.summaries]))
        distances = np.abs(self._at(row) - np.nanmean(values, 0)) / np.nanstd(values, 0)
        is_central = np.sum(distances >= 0) >= LEAST_COLUMNS and np.nanquantile(distances, 0.75) < CENTRAL
        return bool(is_central or np.mean(self._at(row) > 1.5 * np.nanmax(np.abs(values), 0)) > 1 / 3)

    def is_low(self, row: int) -> bool:
        """In most columns, among the least of the values."""
        lowest = np.nanquantile(self._at(spread(len(self.numbers), JUDGED_ROWS)), LOW, axis=0)
        return bool(np.sum(self._at(row) <= lowest) > MOST_COLUMNS * np.sum(~np.isnan(self._at(row))))

    # Quick looks, which show where the tests above are worth their time

    def near_running_sum(self, start: int) -> Iterator[int]:
        """Rows after `start` that equal the sum since then, in one column."""
        seen, length = 2, FIRST_LOOK
        # Short looks first, or a table with many subtotals would be summed anew for each.
        while length < GROWTH * (len(self.numbers) - start) + FIRST_LOOK:
            column = self.numbers[start : start + length, self.columns[-1]]
            off = np.abs(np.nancumsum(column) - 2 * column)
            close = np.flatnonzero(off <= SUM_TOLERANCE * np.abs(column) + 2 * self.rounding[-1])
            yield from (start + close[(column[close] != 0) & (close >= seen)][:MOST_TRIED]).tolist()
            seen, length = length, length * GROWTH

    def near_closing_statistics(self) -> Iterator[int]:
        top = max(len(self.numbers) - CLOSING_ROWS, 3)
        total = self._sum(0, top)
        for row in range(top, len(self.numbers)):
            claimed = self._at(row)
            is_near_sum = np.abs(total - claimed) < 5 * SUM_TOLERANCE * np.abs(claimed)
            off_mean = np.abs(total / max(row - len(self.summaries), 1) - claimed)
            is_near_mean = off_mean <= np.minimum(
                10 * MEAN_TOLERANCE * self.deviation, 5 * MEAN_TOLERANCE * np.abs(claimed)
            )
            is_extreme = np.all(claimed >= self.high) or np.all((claimed <= self.low) & (claimed != 0))
            if is_extreme or is_near_sum.sum() >= 2 or is_near_mean.sum() > MOST_COLUMNS * np.sum(~np.isnan(claimed)):
                yield row
            total += 0 if row in self.summaries else np.nan_to_num(claimed)

    def first_row_stands_out(self) -> bool:
        return bool(np.sum(np.abs(self._at(0)) > 2 * np.nanmax(np.abs(self._at(slice(1, 50))), axis=0)) >= 2)
