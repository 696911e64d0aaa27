"""Other rows, placed in a fitted model."""

from dataclasses import dataclass

import numpy as np

from pca_dash.core.diagnostics import outliers
from pca_dash.core.model import Components, Model
from pca_dash.core.preprocess.step import run
from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import label_of
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.infer.vocabulary import plain
from pca_dash.tables.notes import Note, Rank
from pca_dash.wording import count, listing


@dataclass(frozen=True, eq=False)
class NewRows:
    dataset: Dataset
    rows: Array  # those that could be placed
    original: Array
    scaled: Array
    notes: tuple[Note, ...]

    def scores(self, model: Model, components: Components) -> Array:
        return np.asarray(self.scaled @ model.loadings(components))

    def distances(self, model: Model, kept: int) -> outliers.Distances:
        return model.remember((self, kept), lambda: outliers.of_new_rows(model, kept, self.scaled))

    @property
    def label(self) -> str | None:
        return label_of(self.dataset.columns)

    def names(self, which: Array) -> list[str]:
        return self.dataset.row_names(self.label, self.rows[which])


def place(model: Model, dataset: Dataset) -> NewRows:
    """Columns are matched by name. A row with a gap is not placed, and a note says so."""
    columns = _match(model, dataset)
    values = np.full((dataset.rows, len(columns)), np.nan)
    numeric = [place for place, name in enumerate(columns) if dataset.columns[name].slot >= 0]
    values[:, numeric] = dataset.numbers[:, [dataset.columns[columns[place]].slot for place in numeric]]
    for place, name in enumerate(model.variables if model.dataset.gap_codes else ()):
        values[np.isin(values[:, place], model.dataset.gap_codes.get(name, ())), place] = np.nan
    rows, scaled = _scaled(model, values)
    notes: tuple[Note, ...] = ()
    if lost := dataset.rows - len(rows):
        unusable = ~np.all(np.isfinite(run(model.steps, values)), axis=0)
        where = listing([name for name, is_bad in zip(model.variables, unusable, strict=True) if is_bad])
        notes = (
            Note(f"Could not place {count(lost, 'new row')}, for lack of a usable value in {where}.", Rank.OMISSION),
        )
    return NewRows(dataset, rows, values[rows] if lost else values, scaled, notes)


def scores_of(model: Model, rows: Array, components: tuple[int, ...]) -> tuple[Array, Array]:
    """Where rows of the table itself fall, fitted or not: those that can be placed, and their scores."""
    usable, scaled = _scaled(model, model.original(rows))
    return rows[usable], scaled @ model.loadings(components)


def _scaled(model: Model, values: Array) -> tuple[Array, Array]:
    usable = ~np.isnan(values).any(1)
    scaled = run(model.steps, values)
    usable &= np.isfinite(scaled).all(1)
    return np.flatnonzero(usable), scaled if usable.all() else scaled[usable]


def _match(model: Model, dataset: Dataset) -> list[str]:
    loose = {plain(name): name for name in dataset.columns}
    found = [name if name in dataset.columns else loose.get(plain(name)) for name in model.variables]
    if missing := [name for name, match in zip(model.variables, found, strict=True) if match is None]:
        raise InputError(
            f"The new rows lack {count(len(missing), 'column')} of the model: {listing(missing, 10)}. "
            "Add them, or leave them out of the fit."
        )
    return [name for name in found if name is not None]
