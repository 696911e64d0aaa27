"""All that one pass learns of some blocks. It does not grow with their rows."""

from collections import Counter
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np
import pandas as pd

from pca_dash.core.blockwise.agreement import Guesses
from pca_dash.core.blockwise.factors import Factor
from pca_dash.core.blockwise.plan import Block, Plan
from pca_dash.tables.arrays import Array, may_overflow
from pca_dash.tables.more_rows import numbers_of
from pca_dash.tables.notes import Note
from pca_dash.tables.parts import Part

MOST_NOTES = 10  # the first so many are given, and the rest counted


class Extents(NamedTuple):
    """Of each column."""

    low: Array
    least_positive: Array  # if it was asked for
    high: Array

    @classmethod
    def of(cls, values: Array, for_logs: bool = False) -> Extents:
        low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
        return cls(low, np.fmin.reduce(values, where=values > 0, initial=np.inf) if for_logs else low, high)

    def merged(self, other: Extents) -> Extents:
        positive = np.fmin(self.least_positive, other.least_positive)
        return Extents(np.fmin(self.low, other.low), positive, np.fmax(self.high, other.high))


class Totals(NamedTuple):
    """Of each variable: the weighted sum of its observed values, their weight, and the number of the others."""

    sums: Array
    weights: Array
    gaps: Array

    @classmethod
    def of(cls, observed: Array, weights: Array) -> Totals:
        gaps = np.isnan(observed)
        return cls(weights @ np.where(gaps, 0, observed), weights @ ~gaps, gaps.sum(0))


@dataclass(frozen=True, eq=False)
class Summary:
    lengths: Counter[int]  # the rows read, by the number of the part
    omitted: Counter[str]
    factor: Factor
    extents: Extents  # of the variables as read, in the fitted rows
    undecided: Extents  # of the columns that were constant or empty in the first block, in all rows
    totals: Totals  # if gaps are filled
    sums: Array  # of the variables as read
    guesses: Guesses
    squared_weights: float
    heaviest: float
    notes: list[Note]
    more_notes: int
    sample: pd.DataFrame  # of the fitted rows, in order: those with the least random keys, which index it
    highest_key: float  # up to which no block has held a row back

    @property
    def worth(self) -> float:
        """In rows of equal weight."""
        return self.factor.weight**2 / self.squared_weights

    @property
    def even_sample(self) -> pd.DataFrame:
        """Every fitted row was as likely to be in it."""
        return self.sample.take(np.flatnonzero(self.sample.index <= self.highest_key)).reset_index(drop=True)

    def merged(self, other: Summary, sample_size: int) -> Summary:
        sample, notes = pd.concat([self.sample, other.sample]), self.notes + other.notes
        return Summary(
            self.lengths + other.lengths,
            self.omitted + other.omitted,
            self.factor.merged(other.factor),
            self.extents.merged(other.extents),
            self.undecided.merged(other.undecided),
            Totals(*map(np.add, self.totals, other.totals, strict=True)),
            self.sums + other.sums,
            self.guesses.merged(other.guesses),
            self.squared_weights + other.squared_weights,
            max(self.heaviest, other.heaviest),
            notes[:MOST_NOTES],
            self.more_notes + other.more_notes + len(notes[MOST_NOTES:]),
            sample.take(_least(sample.index.to_numpy(), sample_size)),
            min(self.highest_key, other.highest_key),
        )


@dataclass(frozen=True, eq=False)
class Pass:
    plan: Plan
    undecided: list[str]
    sample_size: int
    offered: int  # the most rows that one block gives to the sample

    def summarise(self, part: Part, number: int) -> Summary | None:
        rng = np.random.default_rng(number)
        summaries = [self._of_block(block, number, rng) for block in self.plan.blocks(part)]
        return reduce(self.merge, summaries) if summaries else None

    def merge(self, first: Summary, second: Summary) -> Summary:
        return first.merged(second, self.sample_size)

    @may_overflow
    def _of_block(self, block: Block, number: int, rng: np.random.Generator) -> Summary:
        dataset, keys = block.dataset, rng.random(len(block.rows))
        some, weights = _least(keys, self.offered), np.ones(len(keys)) if block.weights is None else block.weights
        counted = slice(None if self.plan.fills_gaps else 0)
        return Summary(
            Counter({number: dataset.rows}),
            block.omitted,
            Factor.of(block.values, block.weights),
            Extents.of(block.as_read, for_logs=self.plan.logs is not None),
            Extents.of(numbers_of(dataset, self.undecided, []) if self.undecided else np.empty((0, 0))),
            Totals.of(block.observed[counted], weights[counted]),
            np.nansum(block.as_read, axis=0) if self.plan.fills_gaps else block.as_read.sum(0),
            Guesses.of(dataset, self.plan.variables),
            weights @ weights,
            weights.max(initial=0),
            [note._replace(text=f"In {dataset.name}: {note.text}") for note in block.notes],
            0,
            dataset.to_frame(block.rows[some]).set_axis(keys[some]),
            keys[some].max() if len(some) < len(keys) else 1,
        )


def _least(keys: Array, most: int) -> Array:
    return np.arange(len(keys)) if len(keys) <= most else np.sort(np.argpartition(keys, most)[:most])
