"""What a cell means can depend on its whole column, which no block has. So the blocks' guesses are compared."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.formats.parquet import draft_of_stored
from pca_dash.tables.reader import interpret
from pca_dash.tables.reading import Reading

Codes = Mapping[str, list[float]]
HALF = 0.49, 0.56  # of a column's sum, were one row the total of the rest; up to a tenth of those may be left out
LEAST_ROWS_FOR_HALF = 20


class Guesses(NamedTuple):
    """About the variables. With the first two goes the name of a block where each was made."""

    units: dict[tuple[str, str], str]  # by column and unit, which is "" for none
    dashed: dict[str, str]
    gap_codes: frozenset[tuple[str, float]]

    @classmethod
    def of(cls, block: Dataset, variables: list[str]) -> Guesses:
        filled = [name for name in variables if block.columns[name].gaps < block.rows]
        return cls(
            {(name, block.units.get(name, "")): block.name for name in filled},
            {name: block.name for name in block.dashed if name in variables},
            _pairs(block.gap_codes, variables),
        )

    def merged(self, other: Guesses) -> Guesses:
        return Guesses(other.units | self.units, other.dashed | self.dashed, self.gap_codes | other.gap_codes)

    def with_codes(self, codes: Codes) -> Guesses:
        return self._replace(gap_codes=self.gap_codes | _pairs(codes, list(codes)))

    def check(self, asked: Reading) -> None:
        seen: dict[str, tuple[str, str]] = {}
        for (name, unit), block in self.units.items():
            if (first := seen.setdefault(name, (unit, block)))[0] != unit:
                shared, where, other = (unit, block, first[1]) if unit else (*first, block)
                raise InputError(
                    f"Every value of {name} ends in “{shared}” in {where}, but not in {other}, so their scales may "
                    "differ. Write them as plain numbers, or leave the column out (--ignore)."
                )
        if self.dashed and not (asked.dashes or asked.zero_dashes):
            name, block = next(iter(self.dashed.items()))
            raise InputError(f"{name} has dashes in {block}. Say what they mean, with --dashes zero or --dashes gap.")

    def codes_for_all(self, sample: pd.DataFrame, reading: Reading) -> Codes:
        """Those of any block. The sample shows one that fills a block, and so stands out in none."""
        interpret(draft := draft_of_stored(sample), reading, typed_by_hand=False)
        codes: dict[str, list[float]] = {}
        for name, code in sorted(self.gap_codes | _pairs(draft.gap_codes, draft.names)):
            codes.setdefault(name, []).append(code)
        return codes


def _pairs(codes: Codes, variables: list[str]) -> frozenset[tuple[str, float]]:
    return frozenset((name, code) for name in codes if name in variables for code in codes[name])


def check_for_grand_total(rows: int, sums: Array, low: Array, high: Array) -> None:
    """Such a row adds up no block, but is half of the sum of each column."""
    shares = np.where(sums < 0, low, high) / np.where(sums == 0, np.inf, sums)
    if rows >= LEAST_ROWS_FOR_HALF and np.mean((shares > HALF[0]) & (shares < HALF[1])) > 0.5:
        raise InputError(
            "One row seems to be the total of all the others. Remove it or leave it out by a rule (--where); "
            "or, if it is data, add --keep-totals."
        )
