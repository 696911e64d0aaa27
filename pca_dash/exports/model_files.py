"""The exports that a model has without its data."""

from collections.abc import Iterable

from pca_dash.core.new_rows import NewRows
from pca_dash.core.saved_model import SavedModel
from pca_dash.errors import InputError
from pca_dash.exports import csv_files, tables


def write(name: str, model: SavedModel, new: NewRows | None) -> Iterable[bytes]:
    if name == "loadings.csv":
        return csv_files.write(tables.of_frame(model.loadings, "variable"))
    if name == "projected.csv" and new:
        return csv_files.write(tables.projected(model, new))
    raise InputError(f"A model without its data has no export named {name!r}.")
