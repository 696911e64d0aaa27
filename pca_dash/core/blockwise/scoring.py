"""The last pass: each row's scores and outlier level, and a picture of them all that does not grow with the rows."""

from dataclasses import dataclass, replace
from functools import reduce
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from pca_dash.core.blockwise.plan import Block, Plan
from pca_dash.core.blockwise.sampled import Sampled
from pca_dash.core.decompose import blocks
from pca_dash.core.diagnostics.outliers import Distances, Yardstick
from pca_dash.core.preprocess.scaling import Scaling
from pca_dash.core.saved_model import Components
from pca_dash.tables.arrays import Array
from pca_dash.tables.infer.names import distinct_names
from pca_dash.tables.parts import Part
from pca_dash.writing import write_whole

CELLS_A_DEVIATION = 100  # of the density, along each of the first two components
FURTHEST_CELL = 1 << 30
MOST_ODDEST = 100


class Overview(NamedTuple):
    cells: Array  # of the density, each as one number
    counts: Array
    levels: Array  # how many rows have each
    oddest: pd.DataFrame  # with their names, scores in the plane, T², Q, level and oddness

    def merged(self, other: Overview) -> Overview:
        cells, which = np.unique(np.append(self.cells, other.cells), return_inverse=True)
        oddest = pd.concat([self.oddest, other.oddest]).sort_values(
            ["level", "oddness"], ascending=False, kind="stable"
        )
        counts = np.bincount(which, np.append(self.counts, other.counts))
        return Overview(cells, counts, self.levels + other.levels, oddest.head(MOST_ODDEST))

    def places(self, spread: Array) -> Array:
        """The scores at the middle of each cell."""
        steps = np.column_stack(np.divmod(self.cells, 4 * FURTHEST_CELL)) - FURTHEST_CELL
        return np.asarray(steps * spread / CELLS_A_DEVIATION)


@dataclass(frozen=True, eq=False)
class Scoring:
    """What a worker needs of the fit."""

    plan: Plan
    picked: Array
    scaling: Scaling
    kept: Components
    plane: Array  # the score weights of the two components that are drawn
    spread: Array  # and their standard deviations
    yardstick: Yardstick
    limits: Distances
    label: str | None
    described: list[str]
    rows_before: dict[int, int]  # each part

    @classmethod
    def of(cls, analysis: Sampled, plan: Plan, lengths: dict[int, int]) -> Scoring:
        model, saved, axes = analysis.shown, analysis.without_data, (analysis.plane * 2)[:2]
        return cls(
            plan,
            model.prepared.picked,
            model.scaling,
            saved.kept,
            model.score_weights(axes),
            model.score_spread(axes),
            saved.yardstick,
            replace(analysis.distances, t2=np.empty(0), q=np.empty(0)),
            model.label,
            [*filter(None, [model.label]), *model.groups],
            dict(zip(sorted(lengths), accumulate(map(lengths.get, sorted(lengths)), initial=0), strict=False)),  # type: ignore[arg-type]
        )

    def _measured(self, block: Block) -> tuple[Array, Array, Distances]:
        """The scores, those in the plane, and the distances."""
        weights = np.column_stack([self.kept.score_weights, self.plane])
        scores, (t2, q) = np.empty((len(block.rows), weights.shape[1])), np.empty((2, len(block.rows)))
        for some in blocks(len(q), len(self.picked), least=64):
            scaled = self.scaling.apply(block.values[some][:, self.picked])
            filled = np.isnan(block.observed[some][:, self.picked]) if self.plan.fills_gaps else None
            scores[some], (t2[some], q[some]) = scaled @ weights, self.yardstick.measure(scaled, filled)
        return scores[:, :-2], scores[:, -2:], replace(self.limits, t2=t2, q=q)

    def scores(self, part: Part, number: int) -> pd.DataFrame:
        """Of the fitted rows, by a DataFrame's own index or else by position."""
        frames, before = [pd.DataFrame(columns=self.kept.names, dtype=float)], self.rows_before.get(number, 0)
        for block in self.plan.blocks(part):
            index = block.dataset.index(block.rows) if block.dataset.frame is not None else before + block.rows
            frames.append(pd.DataFrame(self._measured(block)[0], index, self.kept.names))
            before += block.dataset.rows
        return pd.concat(frames[1:] or frames)

    def write(self, folder: Path, part: Part, number: int) -> Overview | None:
        """A file for each block, with every row as read. Writing one twice does no harm."""
        overviews, before = [], self.rows_before.get(number, 0)
        for at, block in enumerate(self.plan.blocks(part)):
            scores, plane, found = self._measured(block)
            pyarrow.parquet.write_table(
                self._table(block, before, scores, found), content := pa.BufferOutputStream(), use_dictionary=False
            )
            write_whole(folder / f"part-{number:06}-{at:04}.parquet", [content.getvalue()])
            overviews.append(self._overview(block, before, plane, found))
            before += block.dataset.rows
        return reduce(Overview.merged, overviews) if overviews else None

    def _table(self, block: Block, before: int, scores: Array, found: Distances) -> pa.Table:
        dataset, numbers = block.dataset, np.full((scores.shape[1] + 2, block.dataset.rows), np.nan)
        numbers[:, block.rows], levels = [*scores.T, found.t2, found.q], np.full(dataset.rows, len(found.level_names))
        levels[block.rows] = found.level
        ours = ["row", "level", *self.kept.names, "t2", "q"]
        theirs = distinct_names([*ours, *self.described])[0][len(ours) :]
        columns = [
            pa.array(before + 1 + np.arange(dataset.rows)),
            *(dataset.text(name).cast(pa.string()) for name in self.described),
            pa.array([*found.level_names, "left out"]).take(levels),
            *(pa.array(values, from_pandas=True) for values in numbers),
        ]
        return pa.table(columns, [ours[0], *theirs, *ours[1:]])

    def _overview(self, block: Block, before: int, plane: Array, found: Distances) -> Overview:
        steps = np.rint(plane * (CELLS_A_DEVIATION / self.spread)).clip(-FURTHEST_CELL, FURTHEST_CELL)
        cells, counts = np.unique((steps.astype(np.int64) + FURTHEST_CELL) @ [4 * FURTHEST_CELL, 1], return_counts=True)
        top = found.ranked(MOST_ODDEST)
        rows = block.rows[top]
        labels = block.dataset.text(self.label, rows).to_pylist() if self.label else [""] * len(rows)
        names = [label or f"row {before + row + 1:,}" for label, row in zip(labels, rows.tolist(), strict=True)]
        facts = {"t2": found.t2, "q": found.q, "level": found.level, "oddness": found.oddness}
        oddest = pd.DataFrame(plane[top], columns=["x", "y"]).assign(
            name=names, **{k: v[top] for k, v in facts.items()}
        )
        return Overview(cells, counts, np.bincount(found.level, minlength=3), oddest)
