"""The result tables, a block of rows at a time, so that none has to be in memory whole."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from pca_dash.core.analysis import Analysis
from pca_dash.core.decompose import blocks
from pca_dash.core.diagnostics.outliers import LEVELS
from pca_dash.core.interpret import items
from pca_dash.core.new_rows import NewRows
from pca_dash.core.saved_model import SavedModel
from pca_dash.exports import prose
from pca_dash.tables.arrays import Array, Arrow
from pca_dash.tables.infer.names import distinct_names

Block = tuple[list[Arrow], Array]  # the leading columns, each of text or whole numbers; and the numbers after them
MOST_IN_ORDER = 300  # columns; of more, the numbers come last, where they are written far faster
STATUSES = pa.array(["fitted", "fitted, gaps filled", "excluded", "left out"])


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: int
    block: Callable[[Array], Block]

    def __iter__(self) -> Iterator[Block]:
        for part in blocks(self.rows, len(self.header), least=8):
            yield self.block(np.arange(*part.indices(self.rows)))


def _header(*parts: list[str], fixed: tuple[int, ...] = (-1,)) -> list[str]:
    """Where two names clash, the parts numbered in `fixed` keep their own."""
    order = sorted(range(len(parts)), key=lambda part: part not in np.mod(fixed, len(parts)))
    names = iter(distinct_names([name for part in order for name in parts[part]])[0])
    renamed = {part: [next(names) for _ in parts[part]] for part in order}
    return [name for part in range(len(parts)) for name in renamed[part]]


def scores(analysis: Analysis, positions: Array | None = None, own_columns: bool = False) -> Table:
    """Every row as read, or those at `positions`: with its label and groups, or with all its own columns."""
    model, found, kept = analysis.shown, analysis.distances, analysis.components
    dataset, described, variables = model.dataset, [*filter(None, [model.label]), *model.groups], list[str]()
    if own_columns:
        described = [*analysis.dataset.columns, *dataset.added_groups]
        if len(described) > MOST_IN_ORDER:
            variables = [name for name in described if name not in dataset.texts]
            described = [name for name in described if name in dataset.texts]
    fitted_at = np.full(dataset.rows, -1)
    fitted_at[model.rows] = np.arange(len(model.rows))
    status = np.where(model.prepared.excluded, 2, 3).astype(np.int8)
    status[model.rows] = 0 if model.prepared.filled is None else model.prepared.filled

    def block(rows: Array) -> Block:
        rows = rows if positions is None else positions[rows]
        is_fitted = fitted_at[rows] >= 0
        fitted = fitted_at[rows][is_fitted]
        numbers, level = np.full((len(rows), kept + 2), np.nan), np.full(len(rows), len(LEVELS))
        numbers[is_fitted] = np.column_stack([model.scores(range(kept), fitted), found.t2[fitted], found.q[fitted]])
        level[is_fitted] = found.level[fitted]
        texts = [dataset.text(name, rows) for name in described]
        leading = [
            pa.array(rows + 1),
            *texts,
            STATUSES.take(status[rows]),
            pa.array([*found.level_names, ""]).take(level),
        ]
        return leading, np.column_stack([numbers, dataset.block(rows, variables)]) if variables else numbers

    ours = ["status", "level", *analysis.component_names, "t2", "q"]
    header = _header(["row"], described, ours, variables, fixed=(1, 3) if own_columns else (2,))
    return Table(header, dataset.rows if positions is None else len(positions), block)


def loadings(analysis: Analysis) -> Table:
    return of_frame(analysis.loadings, "variable")


def of_frame(frame: pd.DataFrame, first: str) -> Table:
    names, values = pa.array(list(map(str, frame.index)), pa.string()), frame.to_numpy(float)
    return Table(_header([first], list(frame.columns)), len(names), lambda rows: ([names.take(rows)], values[rows]))


def rotation(analysis: Analysis) -> Table:
    """The table of items in full, with what sums it up below."""
    model, kept = analysis.shown, analysis.components
    scales = items.scales(model, kept)
    order = np.concatenate([scale.items for scale in scales])
    table = pd.DataFrame(items.pattern(model, kept), analysis.variables, analysis.component_names)
    foot = {
        "sum of squares": model.eigenvalues[:kept],
        "share of variance": model.shares[:kept],
        "items": [len(scale.items) for scale in scales],
        "alpha": [scale.alpha for scale in scales],
        "standardised alpha": [scale.standardised_alpha for scale in scales],
    }
    between = analysis.component_correlations.add_prefix("r with ", axis=0)
    parts = [
        pd.concat([table, analysis.communalities], axis=1).iloc[order],
        pd.DataFrame(foot, table.columns).T,
        between,
    ]
    return of_frame(pd.concat(parts), "variable")


def intervals(analysis: Analysis) -> Table:
    eigenvalues, loadings = analysis.bootstrap()
    columns = {
        f"{name} {end}": [eigenvalues[end][name], *loadings[end][name]]
        for name in eigenvalues.index
        for end in eigenvalues
    }
    return of_frame(pd.DataFrame(columns, ["eigenvalue", *analysis.variables]), "95% interval of")


def variance(analysis: Analysis) -> Table:
    table = analysis.variance
    names, values = pa.array(list(table.index)), table.to_numpy()
    kept = pa.array(np.where(np.arange(len(table)) < analysis.components, "yes", "no"))
    return Table(
        ["component", "kept", *table.columns],
        len(table),
        lambda rows: ([names.take(rows), kept.take(rows)], values[rows]),
    )


def _labelled(analysis: Analysis, some: Array, columns: list[str], values: Callable[[Array], Array]) -> Table:
    """Of `some` rows of the table as read. `values` takes places among those."""
    model = analysis.model

    def block(rows: Array) -> Block:
        positions = some[rows]
        return [analysis.dataset.text(model.label, positions) if model.label else pa.array(positions + 1)], values(rows)

    return Table(_header([model.label or "row"], columns), len(some), block)


def reconstruction(analysis: Analysis) -> Table:
    return _labelled(analysis, analysis.model.rows, analysis.variables, analysis.rebuilt)


def cleaned(analysis: Analysis) -> Table:
    """The matrix that was fitted, before centring and scaling."""
    return _labelled(analysis, analysis.model.rows, analysis.variables, analysis.model.prepared.matrix)


def inputs(analysis: Analysis) -> Table:
    """What the steps were fitted to, as it was read."""
    model, rows = analysis.model, analysis.model.prepared.complete.input_rows
    return _labelled(analysis, rows, model.prepared.inputs, lambda places: model.inputs(rows[places]))


def weights(analysis: Analysis) -> Table:
    model = analysis.model
    values = model.of_fitted(model.dataset.values(model.key.weight or ""))[:, None]
    return _labelled(analysis, model.rows, ["weight"], values.__getitem__)


def projected(model: SavedModel, new: NewRows) -> Table:
    found, labels, total = model.distances_of(new), [new.label] if new.label else [], new.dataset.rows
    numbers, level = np.full((total, model.components + 2 + len(new.marks)), np.nan), np.full(total, len(LEVELS))
    numbers[new.rows] = np.column_stack([model.scores_of(new), found.t2, found.q, *new.marks.values()])
    level[new.rows] = found.level

    def block(rows: Array) -> Block:
        is_placed, reasons = level[rows] < len(LEVELS), np.full(len(rows), "", object)
        reasons[is_placed] = list(map(prose.reasons, model.reasons_of(new, np.searchsorted(new.rows, rows[is_placed]))))
        levels = pa.array([*found.level_names, "not placed"]).take(level[rows])
        texts = [new.dataset.text(name, rows) for name in labels]
        return [pa.array(rows + 1), *texts, levels, pa.array(reasons, pa.string())], numbers[rows]

    return Table(_header(["row"], labels, ["level", "reasons", *model.kept.names, "t2", "q", *new.marks]), total, block)
