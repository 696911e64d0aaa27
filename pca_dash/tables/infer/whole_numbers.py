"""What can be seen of each column of whole numbers: its levels, its order, its place, and its like neighbours."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np

from pca_dash.tables.arrays import Array, known, unit_ranks
from pca_dash.tables.columns import Reason
from pca_dash.tables.draft import Draft
from pca_dash.tables.infer import patterns, vocabulary
from pca_dash.tables.infer.verdicts import Verdict
from pca_dash.tables.parsing.dates import YEARS

END_COLUMNS = 150  # of a wider table, codes are looked for only at the ends
FIRST_ROWS = 1000  # a pattern is looked for in the whole column only if these show it
CORRELATED_ROWS = 400
MOST_LEADING = 8  # numeric columns that can stand among the labels
ITEM_LEVELS = 12
LEAST_ITEMS, LEAST_BINARY_ITEMS, LEAST_QUESTIONS = 3, 4, 6  # the last for a questionnaire
MANY_SPECIES = 8
DENSE = 0.7  # the share of the numbers in its range that a column uses
BY_CHANCE = 3.5  # standard errors of a correlation
RELATED_ITEMS, FEW_PEOPLE = 0.2, 50
VALLEY, VALLEY_ROWS = 3, 15  # how many times, and by how many rows, a level is rarer than those on both sides
LONG_TAIL, FEW_ROWS = 6, 20  # levels, from which single counts are too noisy to compare; rows, too few to correlate


@dataclass
class Whole:
    name: str
    said: str  # its name in plain words
    values: Array  # with gaps
    sample: Array  # of the values, in order and without gaps
    levels: Array  # of the sample
    counts: Array
    ranks: Array  # whose product with those of another column is their correlation
    is_related: bool  # to any other column, beyond chance
    place: int  # among the numeric columns
    is_last: bool
    is_leading: bool  # it stands among the labels, before any measurement
    is_item: bool = False  # one of a run of like columns, as answers and counts of species are
    is_lone_item: bool = False  # of a short run beside measurements, which hardly goes together as a scale would

    @property
    def is_first(self) -> bool:
        return self.place == 0

    @property
    def is_early(self) -> bool:
        return self.is_first or self.is_leading

    @property
    def is_at_an_edge(self) -> bool:
        return self.is_early or self.is_last

    @property
    def is_distinct(self) -> bool:
        return len(self.levels) == len(self.sample)

    @property
    def repeats(self) -> bool:
        return len(self.levels) <= len(self.sample) / 2 or len(self.levels) <= 3 < len(self.sample)

    @property
    def is_dense(self) -> bool:
        return bool(len(self.levels) >= DENSE * (np.ptp(self.levels) + 1))

    @property
    def is_numbered(self) -> bool:
        """As someone would number things: 1, 2, 3 or 0, 1, 2."""
        return self.is_dense and self.levels[0] in (0, 1)

    @property
    def could_be_years(self) -> bool:
        return bool(YEARS[0] <= self.levels[0] and self.levels[-1] <= YEARS[1])

    @property
    def tails_off(self) -> bool:
        """As a count does, from zero."""
        if self.levels[0] != 0 or len(self.levels) < 3:
            return False
        if len(self.levels) > LONG_TAIL:
            return bool(np.median(self.sample) < self.levels[-1] / 3)
        return bool(
            self.counts.argmax() <= 1 and 3 * self.counts[-1] < self.counts.max() and patterns.is_hump(self.counts)
        )

    @property
    def is_like_a_rating(self) -> bool:
        return len(self.levels) >= 5 and patterns.is_hump(self.counts) and self.counts.max() > 2 * self.counts.min()

    @property
    def is_sparse(self) -> bool:
        return bool(self.levels[0] == 0 and self.counts.argmax() == 0)

    @property
    def is_jagged(self) -> bool:
        """Whether a rare level lies between common ones, which steps of a scale seldom do."""
        walls = np.minimum(np.maximum.accumulate(self.counts), np.maximum.accumulate(self.counts[::-1])[::-1])
        return bool(np.any(walls > VALLEY * self.counts + VALLEY_ROWS))

    def shows(self, pattern: Callable[[Array], bool]) -> bool:
        if len(self.values) > FIRST_ROWS:
            first = known(self.values[:FIRST_ROWS])
            if len(first) and not (patterns.is_in_long_runs(first) or pattern(first)):
                return False
        return pattern(known(self.values))


def describe(draft: Draft, sample: Array, whole: list[str], verdicts: dict[str, Verdict]) -> list[Whole]:
    """`sample` has some rows of the numbers, and `verdicts` what is already known of other columns."""
    numeric = [name for name in draft.slots if name not in verdicts]
    numeric = list(dict.fromkeys(numeric[:END_COLUMNS] + numeric[-END_COLUMNS:]))
    sample = sample[:, [draft.slots[name] for name in numeric]]
    ranks = unit_ranks(sample[:: len(sample) // CORRELATED_ROWS + 1])
    strongest = np.abs(ranks.T @ ranks - np.eye(len(numeric))).max(0) * np.sqrt(len(ranks))
    leading = _among_the_labels(draft, set(whole), verdicts)
    columns = [
        Whole(
            name,
            "" if name in draft.unnamed else vocabulary.words(name),
            draft.values(name),
            values,
            *cast(tuple[Array, Array], np.unique(values, return_counts=True)),
            ranks[:, at],
            is_related=len(ranks) < FEW_ROWS or strongest[at] > BY_CHANCE,
            is_last=at == len(numeric) - 1,
            place=at,
            is_leading=name in leading,
        )
        for at, name in enumerate(numeric)
        if name in whole and len(values := known(sample[:, at]))
    ]
    _mark_items(columns, len(numeric))
    return columns


def _among_the_labels(draft: Draft, whole: set[str], verdicts: dict[str, Verdict]) -> set[str]:
    """The labels end with the last text before any fraction, if most of the columns come after it."""
    leading: set[str] = set()
    passed: list[str] = []
    for name in draft.names[: len(draft.names) // 2 + 1]:
        if name not in verdicts:
            passed.append(name)
            if name not in whole or len(passed) > MOST_LEADING:
                break
        elif name in draft.texts and verdicts[name].reason is not Reason.EMPTY:
            leading.update(passed)
    return leading


def _mark_items(columns: list[Whole], numeric: int) -> None:
    runs: list[list[Whole]] = []
    for column in columns:
        near = (run for run in runs[-2:] if column.place - run[-1].place <= 2)
        run = next((run for run in near if any(_are_alike(other, column) for other in run[-3:])), None)
        if run is None:
            runs.append(run := [])
        run.append(column)
    for run in runs:
        least = LEAST_BINARY_ITEMS if all(len(column.levels) == 2 for column in run) else LEAST_ITEMS
        is_pair = len(run) == 2 and _share_a_stem(*run) and not any(column.is_leading for column in run)
        for column in run:
            column.is_item = len(run) >= least or (is_pair and least == LEAST_ITEMS)
        if least <= len(run) < min(LEAST_QUESTIONS, numeric / 2 + 1) and not _go_together(run):
            for column in run:
                column.is_lone_item = True
    # In a table of species, a rare one is no code, whatever its neighbours are like.
    sparse = [column for column in columns if column.is_sparse and len(column.levels) > 2]
    for column in columns if len(sparse) >= max(MANY_SPECIES, numeric / 3) else ():
        column.is_item |= column.levels[0] == 0


def _go_together(run: list[Whole]) -> bool:
    ranks = np.array([column.ranks for column in run])
    correlations = np.abs(ranks @ ranks.T)[np.triu_indices(len(run), 1)]
    return _share_a_stem(*run[:2]) or bool(correlations.mean() > RELATED_ITEMS + 1 / np.sqrt(ranks.shape[1]))


def _share_a_stem(one: Whole, other: Whole) -> bool:
    """As sp1 and sp2 do. Names that a program made up say nothing."""
    stem, other_stem = (re.sub(r"\d+.?$", "", column.name) for column in (one, other))
    return stem == other_stem != one.name and bool(one.said) and not re.fullmatch(r"(?i)[vxa]?|var0*", stem)


def _are_alike(one: Whole, other: Whole) -> bool:
    (fewer, more), (lower, higher) = (
        sorted(pair) for pair in ([len(one.levels), len(other.levels)], [one.levels[-1], other.levels[-1]])
    )
    if more == 2:
        return bool(np.array_equal(one.levels, other.levels))
    if one.is_sparse and other.is_sparse:
        return bool(fewer > 2 or higher > 4 or _share_a_stem(one, other))  # sparse counts
    if more > ITEM_LEVELS or one.is_leading != other.is_leading:
        return _share_a_stem(one, other) and one.is_leading == other.is_leading
    if (one.is_jagged or other.is_jagged) and not (lower == higher and _share_a_stem(one, other)):
        return False
    if lower == higher and fewer > 2:
        return True
    # Not every item gets the highest answer, least of all from few people.
    is_related = abs(one.ranks @ other.ranks) > RELATED_ITEMS or len(one.sample) < FEW_PEOPLE
    return bool(higher - lower <= 1 + higher // 7 and (_share_a_stem(one, other) or (is_related and fewer > 2)))
