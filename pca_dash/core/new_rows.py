"""Other rows, placed in a fitted model."""

from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
import pandas as pd

from pca_dash.core.decompose import blocks, project
from pca_dash.core.diagnostics.outliers import Distances, Yardstick, variable_shares
from pca_dash.core.model import Model
from pca_dash.core.preprocess.categories import indicator_values
from pca_dash.core.preprocess.changes import Changes, in_order
from pca_dash.core.preprocess.step import Step, run
from pca_dash.core.recipe import Filling, Recipe
from pca_dash.errors import InputError
from pca_dash.memo import Memo
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Role, label_of
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.infer.vocabulary import plain
from pca_dash.tables.more_rows import numbers_of, reading_notes
from pca_dash.tables.notes import Note, Rank
from pca_dash.tables.timeline import timeline
from pca_dash.wording import count, listing, shorten, when


@dataclass(frozen=True, eq=False)
class NewRows:
    dataset: Dataset
    recipe: Recipe
    rows: Array  # those that could be placed
    readable: Array  # as `Model.readable`
    prepared: Array  # before scaling
    filled: Array | None  # masks the cells of that which were gaps; None if the fit filled none
    notes: tuple[Note, ...]
    label: str | None
    _last: Memo = field(default_factory=lambda: Memo(1))

    def scaled(self, which: Array | slice) -> Array:
        return self.recipe.scaling.apply(self.prepared[which])

    def scores(self, weights: Array) -> Array:
        """By a model's `score_weights`."""
        scaling = self.recipe.scaling
        return project(self.prepared, scaling.mean, scaling.spread, weights / scaling.scale[:, None])

    def distances(self, yardstick: Yardstick) -> Distances:
        def measure() -> Distances:
            t2, q = np.empty((2, len(self.rows)))
            for part in blocks(len(self.rows), len(self.recipe.variables), least=64):
                filled = None if self.filled is None else self.filled[part]
                t2[part], q[part] = yardstick.measure(self.scaled(part), filled)
            return yardstick.judge(t2, q)

        return self._last.get(yardstick, measure)

    def shares(self, yardstick: Yardstick, which: Array | slice) -> Array:
        """Each variable's share in the oddness of some of the rows."""
        known, found = True if self.filled is None else ~self.filled[which], self.distances(yardstick)
        return variable_shares(yardstick.eigenvalues, yardstick.loadings, self.scaled(which), known, found)

    @property
    def marks(self) -> dict[str, Array]:
        """Further columns for a table of the placed rows."""
        return {} if self.filled is None else {"gaps": self.filled.sum(1)}

    def names(self, which: Array) -> list[str]:
        return self.dataset.row_names(self.label, self.rows[which])

    def to_frame(self, values: Array, names: list[str] | pd.Index, **more: Array) -> pd.DataFrame:
        """From values for the placed rows, a table of all the rows."""
        table, everyone = pd.DataFrame(values, columns=names, copy=False).assign(**more), np.arange(self.dataset.rows)
        if len(self.rows) < len(everyone):
            table = table.set_axis(self.rows).reindex(everyone)
        return table.set_axis(self.dataset.index(everyone))


def place(recipe: Recipe, dataset: Dataset) -> NewRows:
    """Columns are matched by name. A row with a gap is placed only if the fit filled gaps; a note says which."""
    notes, steps, label, filled = reading_notes(dataset), recipe.steps, _label(recipe, dataset), None
    values = inputs = _inputs(recipe, dataset, notes)
    notes = [note._replace(text=f"New rows: {note.text}") for note in notes]
    if steps and isinstance(steps[0], Changes):
        values, steps = _changes(steps[0], dataset, inputs, notes), steps[1:]
    prepared = readable = run(steps, values)
    if recipe.filling:
        prepared, filled = _with_fills(recipe.filling, steps, values, prepared)
        if len(some := np.flatnonzero(filled.any(1))):
            text = (
                f"Placed {count(len(some), 'new row')} with gaps by their other cells: {_some(dataset, label, some)}."
            )
            notes.append(Note(text, Rank.OMISSION))
    readable, is_whole = values if recipe.is_reversible else readable, _is_whole(prepared)
    if len(lost := np.flatnonzero(~is_whole)):
        lack = _lack(recipe, inputs[lost], prepared[lost])
        text = f"Could not place {count(len(lost), 'new row')}, for lack of {lack}: {_some(dataset, label, lost)}."
        notes.append(Note(text, Rank.OMISSION))
        readable, prepared, filled = (
            readable[is_whole],
            prepared[is_whole],
            None if filled is None else filled[is_whole],
        )
    return NewRows(dataset, recipe, np.flatnonzero(is_whole), readable, prepared, filled, tuple(notes), label)


def scores_of(model: Model, rows: Array, components: tuple[int, ...]) -> tuple[Array, Array]:
    """Where rows of the table itself fall, fitted or not: those that can be placed, and their scores."""
    scaled = run(model.steps, model.inputs(rows))
    usable = _is_whole(scaled)
    return rows[usable], scaled[usable] @ model.score_weights(components)


def _is_whole(rows: Array) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray(np.isfinite(rows @ np.ones(rows.shape[1])))


def _changes(step: Changes, dataset: Dataset, values: Array, notes: list[Note]) -> Array:
    if dataset.rows < 2:
        raise InputError("A change needs the row before it too. Add that to the new rows.")
    found = filter(None, _matching(dataset, [step.column]))
    first = {name: dataset.columns[name]._replace(role=Role.LABEL) for name in found}
    time = timeline(dataset, first | {name: column for name, column in dataset.columns.items() if name not in first})
    order = in_order(values, time.times)
    notes += replace(step, column=time.column).doubts(dataset, order, time.times[order])
    return step.at_times(values, time.times)


def _lack(recipe: Recipe, inputs: Array, prepared: Array) -> str:
    """Of the rows that could not be placed."""
    is_series = any(isinstance(step, Changes) for step in recipe.steps)
    names = [*compress(recipe.inputs, np.any(~np.isfinite(inputs) | (recipe.needs_amounts & (inputs < 0)), axis=0))]
    if not (names or is_series):
        names = [*compress(recipe.variables, np.any(~np.isfinite(prepared), axis=0))]
    where = listing(list(dict.fromkeys(map(recipe.source_of, names))))
    causes = when(is_series, "an earlier new row to take the change from"), when(where, f"a usable value in {where}")
    return " or ".join(filter(None, causes))


def _some(dataset: Dataset, label: str | None, rows: Array) -> str:
    return listing(list(map(shorten, dataset.row_names(label, rows[:3]))), total=len(rows))


def _label(recipe: Recipe, dataset: Dataset) -> str | None:
    """The fitted one. A few rows can make a category look like names."""
    own = label_of(dataset.columns)
    fitted = _matching(dataset, [recipe.label])[0] if recipe.label else None
    return fitted or (None if own in recipe.groups else own)


def _with_fills(how: Filling, steps: list[Step], values: Array, prepared: Array) -> tuple[Array, Array]:
    """What the fit's way of filling settles on: the mean, or the expected value under probabilistic PCA."""
    filled, gappy = np.zeros(prepared.shape, bool), np.flatnonzero(~_is_whole(prepared))
    (p, rank), prepared = how.loadings.shape, prepared.copy(order="K") if len(gappy) else prepared
    products = np.einsum("ij,ik->ijk", how.loadings, how.loadings).reshape(p, rank**2)
    for part in blocks(len(gappy), p + rank**2, least=64):
        rows = gappy[part]
        is_sound = _is_whole(run(steps, np.where(np.isnan(values[rows]), 1.0, values[rows])))  # but for its gaps
        rows = rows[is_sound & (np.isnan(prepared[rows]).mean(1) <= how.most)]
        filled[rows] = gaps = np.isnan(prepared[rows])
        precision = (~gaps @ products).reshape(len(rows), rank, rank) + np.eye(rank)
        known = np.where(gaps, 0, how.scaling.apply(prepared[rows]))
        expected = np.linalg.solve(precision, (known @ how.loadings)[..., None])[..., 0] @ how.loadings.T
        prepared[rows] = np.where(gaps, how.scaling.undo(expected, expected), prepared[rows])
    return prepared, filled


def _inputs(recipe: Recipe, dataset: Dataset, notes: list[Note]) -> Array:
    """It is a view of the table's numbers, if they can serve as they are."""
    inputs, needed = recipe.inputs, recipe.table.needed
    found = {name: match for name, match in zip(needed, _matching(dataset, needed), strict=True) if match}
    if missing := [name for name in needed if name not in found]:
        raise InputError(
            f"The new rows lack {count(len(missing), 'column')} of the model: {listing(missing, 10)}. "
            "Add them, or leave them out of the fit."
        )
    numeric = [name for name in inputs if name not in recipe.indicators]  # the levels come last
    names, codes = [found[name] for name in numeric], {found.get(it, it): some for it, some in recipe.gap_codes.items()}
    values = numbers_of(dataset, names, notes, codes) if names else np.empty((dataset.rows, 0))
    if recipe.indicators:
        values = np.hstack([values, np.zeros((dataset.rows, len(inputs) - len(numeric)))])
    for category in {indicator.column for indicator in recipe.indicators.values()} & found.keys():
        places = [at for at, name in enumerate(inputs) if name != category == recipe.source_of(name)]
        levels = [recipe.indicators[inputs[at]].level for at in places]
        values[:, places] = indicator_values(dataset, found[category], levels)
    return values


def _matching(dataset: Dataset, names: list[str]) -> list[str | None]:
    loose = {} if dataset.columns.keys() >= set(names) else {plain(name): name for name in dataset.columns}
    return [name if name in dataset.columns else loose.get(plain(name)) for name in names]
