"""What is done to every block: which rows are kept, and the steps, as far as they are known."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pca_dash.core.blockwise.agreement import Codes
from pca_dash.core.preprocess import rules
from pca_dash.core.preprocess.logs import Logs
from pca_dash.core.preprocess.rules import Rule
from pca_dash.core.preprocess.step import run
from pca_dash.errors import InputError
from pca_dash.tables import parts
from pca_dash.tables.arrays import Array, count_gaps, take_rows
from pca_dash.tables.columns import named
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.more_rows import numbers_of, reading_notes
from pca_dash.tables.notes import Note
from pca_dash.tables.reading import Reading
from pca_dash.wording import figure, when

BY_RULE, WITH_GAPS, WITHOUT_WEIGHT, EMPTY = "by the rules", "with gaps", "with no weight", "with no values"


class Block(NamedTuple):
    dataset: Dataset
    rows: Array  # that are fitted
    as_read: Array  # their variables
    observed: Array  # after any logarithms, and still with their gaps
    values: Array
    weights: Array | None
    omitted: Counter[str]
    notes: list[Note]


@dataclass(frozen=True, eq=False)
class Plan:
    reading: Reading
    columns: list[str]  # that every part must have
    rules: list[Rule]
    weight: str | None
    fills_gaps: bool
    variables: list[str]
    gap_codes: Codes = field(default_factory=dict)
    logs: Logs | None = None
    means: Array | None = None  # that fill the gaps

    def blocks(self, part: parts.Part) -> Iterator[Block]:
        with parts.named(part.name):
            for dataset in part.blocks(self.reading):
                self._check_columns(dataset)
                yield self.prepared(dataset)

    def _check_columns(self, dataset: Dataset) -> None:
        lacking = [name for name in self.columns if name not in dataset.columns]
        more = sorted(dataset.columns.keys() - set(self.columns))
        if lacking or more:
            how = " and ".join(
                filter(None, [when(lacking, f"lacks {named(lacking)}"), when(more, f"has {named(more)}")])
            )
            raise InputError(f"Its columns are not those of the other parts: it {how}. Mend it, or move it away.")

    def prepared(self, dataset: Dataset) -> Block:
        notes, omitted, kept = reading_notes(dataset), Counter[str](), np.ones(dataset.rows, bool)

        def leave_out(rows: Array, why: str) -> None:
            omitted[why] = int(np.sum(rows & kept))
            kept[rows] = False

        values, weights = numbers_of(dataset, self.variables, notes, self.gap_codes), None
        if self.rules:
            leave_out(~rules.meeting(dataset, self.rules), BY_RULE)
        if self.weight:
            weights = numbers_of(dataset, [self.weight], notes)[:, 0]
            if np.any(negative := kept & (weights < 0)):
                cell = f"{self.weight} is {figure(weights[negative.argmax()])} in row {negative.argmax() + 1:,}"
                raise InputError(f"Weights cannot be negative, but {cell}.")
            leave_out(~(weights > 0), WITHOUT_WEIGHT)
        if has_gaps := count_gaps(values).any():
            gaps = np.isnan(values)
            is_lost = np.all if self.fills_gaps else np.any
            leave_out(is_lost(gaps, axis=1), EMPTY if self.fills_gaps else WITH_GAPS)
        as_read = values if kept.all() else take_rows(values, kept)
        values = observed = run([self.logs] if self.logs else [], as_read)
        if has_gaps and self.fills_gaps:
            values = np.where(np.isnan(observed), 0 if self.means is None else self.means, observed)
        weights = None if weights is None else weights[kept]
        return Block(dataset, np.flatnonzero(kept), as_read, observed, values, weights, +omitted, notes)
