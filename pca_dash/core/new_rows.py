"""Other rows, placed in a fitted model."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from pca_dash.core.diagnostics import outliers
from pca_dash.core.model import Components, Model
from pca_dash.core.preprocess.categories import indicator_values
from pca_dash.core.preprocess.changes import Changes, in_order
from pca_dash.core.preprocess.step import run
from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Role, label_of
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.infer.vocabulary import plain
from pca_dash.tables.notes import Note, Rank
from pca_dash.tables.timeline import timeline
from pca_dash.wording import count, listing, shorten, when


@dataclass(frozen=True, eq=False)
class NewRows:
    dataset: Dataset
    rows: Array  # those that could be placed
    readable: Array  # as `Model.readable`
    scaled: Array
    notes: tuple[Note, ...]

    def scores(self, model: Model, components: Components) -> Array:
        return np.asarray(self.scaled @ model.score_weights(components))

    def distances(self, model: Model, kept: int) -> outliers.Distances:
        return model.remember((self, kept), lambda: outliers.of_new_rows(model, kept, self.scaled))

    @property
    def label(self) -> str | None:
        return label_of(self.dataset.columns)

    def names(self, which: Array) -> list[str]:
        return self.dataset.row_names(self.label, self.rows[which])


def place(model: Model, dataset: Dataset) -> NewRows:
    """Columns are matched by name. A row with a gap is not placed, and a note says so."""
    values, steps = _inputs(model, dataset), model.prepared.steps
    unusable, why, notes = ~np.isfinite(values), "", list[Note]()
    if model.key.is_amounts or model.key.shares:
        unusable |= values < 0
    if steps and isinstance(changes := steps[0], Changes):
        named = {
            name: dataset.columns[name]._replace(role=Role.LABEL)
            for name in _matching(dataset, [changes.column])
            if name
        }
        time = timeline(dataset, named | {name: c for name, c in dataset.columns.items() if name not in named})
        order = in_order(values, time.times)
        notes += replace(changes, column=time.column).doubts(dataset, order, time.times[order])
        values, steps = changes.at_times(values, time.times), steps[1:]
        why = "an earlier new row to take the change from"
    prepared = run(steps, values)
    rows, scaled = _scaled(model, prepared)
    if lost := dataset.rows - len(rows):
        unplaced = np.setdiff1d(np.arange(dataset.rows), rows)
        names = [*compress(model.prepared.inputs, list(np.any(unusable[unplaced], axis=0)))]
        names = names or ([] if why else [*compress(model.variables, list(np.any(~np.isfinite(prepared), axis=0)))])
        where = listing(list(dict.fromkeys(map(model.dataset.source_of, names))))
        lack = " or ".join(filter(None, [why, when(where, f"a usable value in {where}")]))
        some = listing(list(map(shorten, dataset.row_names(label_of(dataset.columns), unplaced[:3]))), total=lost)
        notes.append(Note(f"Could not place {count(lost, 'new row')}, for lack of {lack}: {some}.", Rank.OMISSION))
    readable = prepared if model.prepared.reversible_steps is None else values
    return NewRows(dataset, rows, readable[rows] if lost else readable, scaled, tuple(notes))


def scores_of(model: Model, rows: Array, components: tuple[int, ...]) -> tuple[Array, Array]:
    """Where rows of the table itself fall, fitted or not: those that can be placed, and their scores."""
    usable, scaled = _scaled(model, run(model.prepared.steps, model.inputs(rows)))
    return rows[usable], scaled @ model.score_weights(components)


def _scaled(model: Model, prepared: Array) -> tuple[Array, Array]:
    scaled = run([model.scaling], prepared)
    usable = np.isfinite(scaled).all(1)
    return np.flatnonzero(usable), scaled if usable.all() else scaled[usable]


def _inputs(model: Model, dataset: Dataset) -> Array:
    fitted, inputs = model.dataset, model.prepared.inputs
    needed = list(dict.fromkeys(map(fitted.source_of, inputs)))
    found = {name: match for name, match in zip(needed, _matching(dataset, needed), strict=True) if match}
    if missing := [name for name in needed if name not in found]:
        raise InputError(
            f"The new rows lack {count(len(missing), 'column')} of the model: {listing(missing, 10)}. "
            "Add them, or leave them out of the fit."
        )
    values = np.full((dataset.rows, len(inputs)), np.nan)
    slots = np.array([-1 if name in fitted.indicators else dataset.columns[found[name]].slot for name in inputs])
    values[:, slots >= 0] = dataset.numbers[:, slots[slots >= 0]]
    for place, name in enumerate(inputs if fitted.gap_codes else ()):
        values[np.isin(values[:, place], fitted.gap_codes.get(name, ())), place] = np.nan
    for category in {indicator.column for indicator in fitted.indicators.values()} & found.keys():
        places = [at for at, name in enumerate(inputs) if name != category == fitted.source_of(name)]
        levels = [fitted.indicators[inputs[at]].level for at in places]
        values[:, places] = indicator_values(dataset, found[category], levels)
    return values


def _matching(dataset: Dataset, names: list[str]) -> list[str | None]:
    loose = {} if dataset.columns.keys() >= set(names) else {plain(name): name for name in dataset.columns}
    return [name if name in dataset.columns else loose.get(plain(name)) for name in names]
