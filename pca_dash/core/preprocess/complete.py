"""A matrix without gaps, ready to be centred: what the steps made of the chosen rows and variables."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pca_dash.core import shuffling
from pca_dash.core.decompose import Reduced, is_wide, reduce_rows, reduce_weighted
from pca_dash.core.options import Options
from pca_dash.core.preprocess.fill import Fill, fill
from pca_dash.core.preprocess.preparation import Chosen, Preparation
from pca_dash.core.preprocess.scaling import Scaling
from pca_dash.core.preprocess.step import Step
from pca_dash.tables.arrays import Array, constant_columns, count_gaps, spread
from pca_dash.tables.notes import Note

LEAST_SHARE = 1e-9  # of a level, which filled gaps could otherwise take below zero


@dataclass(frozen=True, eq=False)
class Complete:
    """It may hold more columns than are fitted, so that leaving one out costs nothing."""

    values: Array
    slots: Array  # of its columns in Dataset.numbers
    rows: Array  # positions in the table as read
    weights: Array | None  # with a mean of 1
    is_level: Array  # masks the columns that stand for levels of a category
    steps: tuple[Step, ...]
    inputs: Array  # the slots that go into the steps
    outputs: Array  # and those that come out
    too_empty: Array  # and those that were lost to gaps
    input_rows: Array  # that the steps were fitted to, in the order in which they took them
    fill: Fill | None
    notes: tuple[Note, ...]
    omitted: list[tuple[Array, str]]  # positions of rows, and why they were left out

    @property
    def nbytes(self) -> int:
        """The most memory that it takes, once it has been reduced."""
        rows, columns = self.values.shape
        root = 8 * columns * (rows if is_wide(rows, columns) else columns)
        gaps = self.fill.cells.nbytes + root if self.fill else 0
        return int(self.values.nbytes + 3 * self.rows.nbytes + root + gaps)

    @property
    def size(self) -> int:
        return len(self.rows)

    @property
    def worth(self) -> float:
        """In rows of equal weight."""
        return self.size if self.weights is None else shuffling.effective_rows(self.weights)

    @cached_property
    def reduced(self) -> Reduced:
        return self._reduced(self.values)

    @cached_property
    def reduced_without_fills(self) -> Reduced:
        """With each gap at its column's mean."""
        return self._reduced(shuffling.centred(self.observed()))

    def _reduced(self, values: Array) -> Reduced:
        return reduce_rows(values) if self.weights is None else reduce_weighted(values, self.weights)

    @cached_property
    def shuffled(self) -> Array:
        return shuffling.correlations(
            self.observed(spread(len(self.rows), shuffling.effort(*self.values.shape).rows)), self.size
        )

    def observed(self, rows: Array | slice = slice(None)) -> Array:
        """With NaN where a gap was filled."""
        return np.where(self.fill.cells[rows], np.nan, self.values[rows]) if self.fill else self.values[rows]

    @cached_property
    def _spread(self) -> Array:
        if not self.fill or self.fill.spread is None:
            return self.reduced.deviation
        if self.weights is None:
            return self.fill.spread
        with np.errstate(invalid="ignore"):
            return np.asarray(self.reduced.deviation * self.fill.spread / self.values.std(0, ddof=1))

    def scaling(self, picked: Array, power: float) -> Scaling:
        mean, n, of_levels = self.reduced.mean[picked], len(self.rows), None
        if self.is_level[picked].any():
            # The root of a level's share, on the same n - 1 as the numbers' deviations.
            of_levels = np.sqrt(np.where(self.is_level[picked], np.maximum(mean, LEAST_SHARE), np.nan) * n / (n - 1))
        allows_for_gaps = bool(self.fill and self.fill.spread is not None)
        return Scaling(mean, self._spread[picked], power, allows_for_gaps, self.weights is not None, of_levels)

    @cached_property
    def constant(self) -> Array:
        return constant_columns(self.values)


class Outline(NamedTuple):
    rows: int
    variables: int
    filled: int


def complete(chosen: Chosen, options: Options) -> Complete:
    work, dataset = Preparation(chosen, options).run(), chosen.dataset
    values, filled, weights = work.values, None, None
    if options.weight and work.is_enough:
        weights = dataset.values(options.weight)[work.rows]
        weights = weights / weights.max()  # so that their sum cannot overflow
        weights /= weights.mean()
    if work.method != "drop" and work.is_enough:
        values, filled = fill(values, work.method == "pca", weights)
    return Complete(
        values,
        work.slots,
        work.rows,
        weights,
        work.slots >= dataset.numbers.shape[1] - len(dataset.indicators),
        tuple(work.steps),
        work.inputs,
        work.outputs,
        work.too_empty,
        work.input_rows,
        filled,
        (*work.notes, *(filled.notes(work.names, _first_of_each(chosen, work.slots)) if filled else ())),
        work.omitted,
    )


def _first_of_each(chosen: Chosen, slots: Array) -> Array:
    """Masks one column for each column as read, since a category has one for each level."""
    first = {chosen.dataset.source_of(column.name): column.slot for column in reversed(chosen.variables)}
    return np.isin(slots, list(first.values()))


def outline(chosen: Chosen, options: Options) -> Outline:
    """What `complete` would come to, without the cost of filling."""
    values = Preparation(chosen, options).run().values
    varying = ~constant_columns(values) if len(values) else np.zeros(values.shape[1], bool)
    return Outline(len(values), int(varying.sum()), int(count_gaps(values)[varying].sum()))
