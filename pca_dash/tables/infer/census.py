"""Which columns hold numbers, by a count of their cells."""

import numpy as np
import pyarrow.compute as pc

from pca_dash.tables.arrays import Array, Arrow, count_gaps, known, matches, spread
from pca_dash.tables.parsing import numbers
from pca_dash.tables.parsing.cells import Body, Plan
from pca_dash.tables.parsing.decimal_mark import Marks
from pca_dash.tables.parsing.numbers import Cell

NUMBERS_PER_WORD = 2  # in a numeric column, at least
CLEARLY_NUMBERS = 10  # and with this many, its text will not be needed
MANY_VALUES = 10  # distinct ones; codes have fewer
LEAST_NUMBERS, JUDGED_ROWS = 3, 1000


class Census:
    def __init__(self, body: Body, strays: Array) -> None:
        """The rows at `strays` do not count."""
        self.body, self.strays = body, strays
        plan, (rows, places, sorts) = body.plan, body.remarkable
        self._counts = ~np.isin(rows, strays)
        self._word_numbers = np.cumsum(sorts == Cell.WORD) - 1
        self.found = np.zeros(plan.width, int)
        self.found[plan.parsed] = body.rows - count_gaps(body.numbers) - np.sum(~np.isnan(body.numbers[strays]), axis=0)
        self.words = np.bincount(places[self._counts & (sorts == Cell.WORD)], minlength=plan.width)
        is_numeric = np.zeros(plan.width, bool)
        is_numeric[plan.parsed] = (self.found >= NUMBERS_PER_WORD * self.words)[plan.parsed]
        for place, at in self._by_column(Cell.WORD, (self.found >= LEAST_NUMBERS) | is_numeric).items():
            is_numeric[place] = self._is_numeric_despite(place, self.words_at(at), bool(is_numeric[place]))
        for place, at in self._by_column(Cell.SCALED, is_numeric).items():
            is_numeric[place] = self._holds_amounts(place, len(at))
        self.numeric = np.flatnonzero(is_numeric)
        self._is_numeric = is_numeric

    def _holds_amounts(self, place: int, scaled: int) -> bool:
        """1B and 2M are names, since amounts have more digits. One letter throughout is a unit, as K is for kelvin."""
        is_unit = scaled == self.found[place] and sum(at == place for at, _ in self.body.powers) == 1
        return bool(place and not is_unit and len(np.unique(known(self.body.values(place)))) > MANY_VALUES)

    def _is_numeric_despite(self, place: int, words: Arrow, mostly_numbers: bool) -> bool:
        values = self.body.values(place)
        if not mostly_numbers:  # one word over and over, such as "absent", is a way to write a gap
            return bool(pc.count_distinct(words).as_py() == 1 and len(np.unique(values)) > MANY_VALUES)
        # Whole numbers in the first column, some with a letter, are names: plot 12b.
        return bool(place or np.any(values % 1 > 0) or matches(words, r"^\d+ ?[A-Za-z]$").sum() < 2)

    def words_at(self, remarkable: Array) -> Arrow:
        return self.body.words.take(self._word_numbers[remarkable])

    def cells_of(self, sort: Cell) -> dict[int, Array]:
        """For each numeric column that has any: where they are among the remarkable cells."""
        return self._by_column(sort, self._is_numeric)

    def _by_column(self, sort: Cell, columns: Array) -> dict[int, Array]:
        _, places, sorts = self.body.remarkable
        at = np.flatnonzero(self._counts & (sorts == sort) & columns[places])
        at = at[np.argsort(places[at], kind="stable")]
        found, starts = np.unique(places[at], return_index=True)
        return dict(zip(found.tolist(), np.split(at, starts[1:]), strict=False))

    def first_plan(self, marks: Marks, proven: Array) -> Plan:
        """For the whole table, if this is a count of its first rows."""
        parsed = (self.found > 0) | (self.words == 0)
        kept = ~self._is_numeric | (self.found < CLEARLY_NUMBERS * self.words) | self.body.has_codes
        measured = self.numeric[np.argsort(self.found[self.numeric], kind="stable")]
        if not self.found[measured].any():
            measured = measured[:0]
        return Plan(
            len(parsed), np.flatnonzero(parsed), np.flatnonzero(kept), measured, np.flatnonzero(parsed & ~proven), marks
        )

    def revised(self, marks: Marks) -> Plan:
        """The same plan if it has served, and otherwise one that will."""
        plan = self.body.plan
        unparsed = [
            (place, text) for place, text in zip(plan.kept, self.body.texts, strict=True) if place not in plan.parsed
        ]
        to_parse = [place for place, text in unparsed if has_numbers(text, self.strays)]
        to_keep = np.setdiff1d(np.flatnonzero(~self._is_numeric | self.body.has_codes), plan.kept)
        if not to_parse and not len(to_keep) and marks == plan.marks:
            return plan
        parsed, unproven = (np.union1d(places, to_parse).astype(int) for places in (plan.parsed, plan.unproven))
        return plan._replace(parsed=parsed, kept=np.union1d(plan.kept, to_keep), unproven=unproven, marks=marks)


def has_numbers(text: Arrow, strays: Array | tuple[()] = ()) -> bool:
    """Enough for a count to be worth its time."""
    sample = text.take(np.setdiff1d(spread(len(text), JUDGED_ROWS), strays, assume_unique=True))
    least = max(min(LEAST_NUMBERS, len(sample) // 2), 1)
    sample = sample.filter(matches(sample, numbers.MAY_BE_NUMBER))
    return bool(len(sample) >= least and np.sum(numbers.parse(sample, ".").sorts < Cell.GAP) >= least)
