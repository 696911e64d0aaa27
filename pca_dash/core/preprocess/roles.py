"""Each column's role once the user's choices and the kind of data have had their say."""

from pca_dash.core.options import Options
from pca_dash.core.preprocess.bands import wavelengths
from pca_dash.core.preprocess.categories import fitted_categories
from pca_dash.errors import InputError
from pca_dash.tables.columns import Column, Reason, Role
from pca_dash.tables.dataset import Dataset


def columns_in_force(dataset: Dataset, options: Options) -> dict[str, Column]:
    columns = dict(dataset.columns)
    if options.is_spectral:
        columns |= _of_spectra(dataset)
    if options.label in columns:
        columns |= {name: c._replace(role=Role.IGNORED) for name, c in columns.items() if c.role is Role.LABEL}
    categories = fitted_categories(dataset, options)
    for name, role in options.roles().items():
        if name in dataset.left_out and name not in columns and role is not Role.VARIABLE:
            continue  # of the file as it was saved; transposing has already left it out
        column = dataset.column(name)
        if role is Role.SUPPLEMENTARY and column.slot < 0:
            raise InputError(f"The column {name!r} holds {column.kind}, not numbers. Make it a group or a label.")
        columns[name] = column._replace(role=role, reason=Reason.CHOSEN)
    columns |= {name: columns[name]._replace(role=Role.GROUP, reason=Reason.FITTED_CATEGORY) for name in categories}
    if options.weight is not None:
        column = dataset.column(options.weight)
        if column.slot < 0:
            raise InputError(f"The column {column.name!r} holds {column.kind}, so it cannot weight the rows.")
        if columns[column.name].reason is not Reason.CHOSEN:
            columns[column.name] = column._replace(role=Role.SUPPLEMENTARY, reason=Reason.WEIGHT)
    return columns


def _of_spectra(dataset: Dataset) -> dict[str, Column]:
    """Every band is a variable, even a constant one, since the steps need its place. No other column is."""
    run, changed = wavelengths(dataset), {}
    for name, column in dataset.columns.items() if run else ():
        if name in run and column.reason is not Reason.MEASURED:
            changed[name] = column._replace(role=Role.VARIABLE, reason=Reason.MEASURED)
        elif name not in run and (column.role is Role.VARIABLE or column.reason is Reason.BESIDE_RUN):
            changed[name] = column._replace(role=Role.SUPPLEMENTARY, reason=Reason.BESIDE_SPECTRUM)
    return changed
