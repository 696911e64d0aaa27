"""All that one pass learns of some blocks. It does not grow with their rows."""

from collections import Counter
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from pca_dash.core.blockwise.factors import Factor
from pca_dash.core.blockwise.plan import Block, Plan
from pca_dash.tables.arrays import Array, may_overflow
from pca_dash.tables.more_rows import numbers_of
from pca_dash.tables.notes import Note
from pca_dash.tables.parts import Part

MOST_NOTES = 10  # the first so many are given, and the rest counted
OVERSAMPLING = 4  # times its share of the sample is what a block offers, since blocks differ in length


@dataclass(frozen=True, eq=False)
class Summary:
    lengths: dict[int, int]  # the rows read, by the number of the part
    omitted: Counter[str]
    factor: Factor
    extents: Array  # of each fitted variable as read: its least, its least above zero, and minus its greatest
    undecided: Array  # the least and minus the greatest, of the columns that were constant or empty in the first block
    totals: Array  # of each variable: the weighted sum of its observed values, their weight, and its gaps
    weights: Array  # their sum of squares, and the greatest
    notes: list[Note]
    more_notes: int
    sample: pd.DataFrame  # of the fitted rows, in order, indexed by a random number

    def merged(self, other: Summary, sampled: int) -> Summary:
        sample, notes = pd.concat([self.sample, other.sample]), self.notes + other.notes
        return Summary(
            dict(Counter(self.lengths) + Counter(other.lengths)),
            self.omitted + other.omitted,
            self.factor.merged(other.factor),
            np.fmin(self.extents, other.extents),
            np.fmin(self.undecided, other.undecided),
            self.totals + other.totals,
            np.array([self.weights[0] + other.weights[0], max(self.weights[1], other.weights[1])]),
            notes[:MOST_NOTES],
            self.more_notes + other.more_notes + len(notes[MOST_NOTES:]),
            sample.iloc[_least(sample.index.to_numpy(), sampled)],
        )


@dataclass(frozen=True, eq=False)
class Pass:
    plan: Plan
    undecided: list[str]
    sampled: int  # rows, in all
    parts: int

    def summarise(self, part: Part, number: int) -> Summary | None:
        rng = np.random.default_rng(number)
        summaries = [self._of_block(block, number, rng) for block in self.plan.blocks(part)]
        return reduce(self.merge, summaries) if summaries else None

    def merge(self, first: Summary, second: Summary) -> Summary:
        return first.merged(second, self.sampled)

    @may_overflow
    def _of_block(self, block: Block, number: int, rng: np.random.Generator) -> Summary:
        dataset, keys = block.dataset, rng.random(len(block.rows))
        some = _least(keys, OVERSAMPLING * self.sampled // self.parts + 1)
        undecided = numbers_of(dataset, self.undecided, []) if self.undecided else block.values[:0, :0]
        weights = np.ones(len(keys)) if block.weights is None else block.weights
        notes = [note._replace(text=f"In {dataset.name}: {note.text}") for note in block.notes]
        return Summary(
            {number: dataset.rows},
            block.omitted,
            Factor.of(block.values, block.weights),
            extents(block.as_read, above_zero=self.plan.logs is not None),
            extents(undecided, above_zero=False)[[0, 2]],
            _totals(block.observed, weights) if self.plan.fills_gaps else np.zeros(3),
            np.array([weights @ weights, weights.max(initial=0)]),
            notes,
            0,
            dataset.to_frame(block.rows[some]).set_axis(keys[some]),
        )


def extents(values: Array, above_zero: bool) -> Array:
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    return np.array([low, np.fmin.reduce(values, where=values > 0, initial=np.inf) if above_zero else low, -high])


def _totals(observed: Array, weights: Array) -> Array:
    gaps = np.isnan(observed)
    return np.array([weights @ np.where(gaps, 0, observed), weights @ ~gaps, gaps.sum(0)])


def _least(keys: Array, most: int) -> Array:
    return np.arange(len(keys)) if len(keys) <= most else np.sort(np.argpartition(keys, most)[:most])
