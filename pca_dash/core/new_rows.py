"""Other rows, placed in a fitted model."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from pca_dash.core.decompose import blocks
from pca_dash.core.diagnostics import outliers
from pca_dash.core.model import Components, Model
from pca_dash.core.preprocess import gaps
from pca_dash.core.preprocess.categories import indicator_values
from pca_dash.core.preprocess.changes import Changes, in_order
from pca_dash.core.preprocess.step import run
from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Role, label_of
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.infer.vocabulary import plain
from pca_dash.tables.more_rows import reading_notes
from pca_dash.tables.notes import Note, Rank
from pca_dash.tables.timeline import timeline
from pca_dash.wording import count, listing, shorten, when

LEAST_NOISE = 1e-10  # of the first eigenvalue


@dataclass(frozen=True, eq=False)
class NewRows:
    dataset: Dataset
    rows: Array  # those that could be placed
    readable: Array  # as `Model.readable`
    scaled: Array
    notes: tuple[Note, ...]
    label: str | None
    filled: Array | None  # masks the cells of `scaled` that were gaps; None if the fit filled none

    def scores(self, model: Model, components: Components) -> Array:
        return np.asarray(self.scaled @ model.score_weights(components))

    def distances(self, model: Model, kept: int) -> outliers.Distances:
        return model.remember((self, kept), lambda: outliers.of_new_rows(model, kept, self.scaled, self.filled))

    @property
    def marks(self) -> dict[str, Array]:
        """Further columns for a table of the placed rows."""
        return {} if self.filled is None else {"gaps": self.filled.sum(1)}

    def names(self, which: Array) -> list[str]:
        return self.dataset.row_names(self.label, self.rows[which])


def place(model: Model, dataset: Dataset) -> NewRows:
    """Columns are matched by name. A row with a gap is placed only if the fit filled gaps; a note says which."""
    values, steps = _inputs(model, dataset), model.prepared.steps
    unusable, why, notes, label = ~np.isfinite(values), "", reading_notes(dataset), _label(model, dataset)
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
    scaled, filled = run([model.scaling], prepared), None
    if model.prepared.complete.fill:
        is_sound = np.isfinite(run(steps, np.where(np.isnan(values), 1.0, values))).all(1)  # but for its gaps
        filled = np.isnan(scaled)
        filled &= (is_sound & (filled.mean(1) <= gaps.most_in_a_row(model.key.missing)))[:, None]
        scaled = _with_fills(model, scaled, filled)
        if len(some_filled := np.flatnonzero(filled.any(1))):
            which = _some_named(dataset, label, some_filled)
            text = f"Placed {count(len(some_filled), 'new row')} with gaps by their other cells: {which}."
            notes.append(Note(text, Rank.OMISSION))
    rows, scaled = _whole_rows(scaled)
    if lost := dataset.rows - len(rows):
        unplaced = np.setdiff1d(np.arange(dataset.rows), rows)
        names = [*compress(model.prepared.inputs, list(np.any(unusable[unplaced], axis=0)))]
        names = names or ([] if why else [*compress(model.variables, list(np.any(~np.isfinite(prepared), axis=0)))])
        where = listing(list(dict.fromkeys(map(model.dataset.source_of, names))))
        lack = " or ".join(filter(None, [why, when(where, f"a usable value in {where}")]))
        some = _some_named(dataset, label, unplaced)
        notes.append(Note(f"Could not place {count(lost, 'new row')}, for lack of {lack}: {some}.", Rank.OMISSION))
    readable = prepared if model.prepared.reversible_steps is None else values
    filled = None if filled is None else filled[rows]
    return NewRows(dataset, rows, readable[rows] if lost else readable, scaled, tuple(notes), label, filled)


def _some_named(dataset: Dataset, label: str | None, rows: Array) -> str:
    return listing(list(map(shorten, dataset.row_names(label, rows[:3]))), total=len(rows))


def _label(model: Model, dataset: Dataset) -> str | None:
    """The fitted one. A few rows can make a category look like names."""
    own = label_of(dataset.columns)
    fitted = _matching(dataset, [model.label])[0] if model.label else None
    return fitted or (None if own in model.groups else own)


def _with_fills(model: Model, scaled: Array, filled: Array) -> Array:
    """What the fit's way of filling settles on: the mean, or the expected value under probabilistic PCA."""
    assert model.prepared.complete.fill
    scaled = np.where(filled, 0, scaled)
    if not (rank := min(model.prepared.complete.fill.rank or 0, model.rank - 1)):
        return scaled
    values, size = model.eigenvalues[:rank], min(len(model.rows) - 1, len(model.variables))
    noise = max((model.scaling.total_variance - values.sum()) / (size - rank), LEAST_NOISE * values[0])
    loadings = model.loadings(range(rank)) * np.sqrt(np.maximum(values / noise - 1, 0))
    products = np.einsum("ij,ik->ijk", loadings, loadings).reshape(len(loadings), -1)
    gappy = np.flatnonzero(filled.any(1))
    for part in blocks(len(gappy), len(loadings) + rank**2, least=64):
        rows = gappy[part]
        precision = (~filled[rows] @ products).reshape(-1, rank, rank) + np.eye(rank)
        factors = np.linalg.solve(precision, (scaled[rows] @ loadings)[..., None])[..., 0]
        scaled[rows] += filled[rows] * (factors @ loadings.T)
    return scaled


def scores_of(model: Model, rows: Array, components: tuple[int, ...]) -> tuple[Array, Array]:
    """Where rows of the table itself fall, fitted or not: those that can be placed, and their scores."""
    usable, scaled = _whole_rows(run(model.steps, model.inputs(rows)))
    return rows[usable], scaled @ model.score_weights(components)


def _whole_rows(scaled: Array) -> tuple[Array, Array]:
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
