"""Categories in the fit (Pagès, 2004): each level becomes a variable that is 1 in its rows and 0 in the others."""

from dataclasses import replace

import numpy as np

from pca_dash.core.levels import BLANK, levels
from pca_dash.core.options import Options
from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Column, Kind, Reason, Role, named
from pca_dash.tables.dataset import Dataset, Indicator
from pca_dash.tables.infer.vocabulary import plain

ROWS_A_LEVEL = 2  # on average; with fewer, the levels only tell the rows apart
MOST_LEVELS, MOST_CELLS = 1000, 100_000_000  # of all categories together


def fitted_categories(dataset: Dataset, options: Options) -> list[str]:
    """Text that is made a variable, and any column that is made both a variable and a group."""
    chosen = [dataset.column(name) for name in dict.fromkeys(options.variable)]
    return [column.name for column in chosen if column.slot < 0 or column.name in options.group]


def with_indicators(dataset: Dataset, options: Options) -> Dataset:
    if not (names := fitted_categories(dataset, options)):
        return dataset
    if options.is_spectral or options.shares or any(options.irreversible_steps):
        raise InputError(
            f"Categories such as {named(names)} can be fitted with plain measurements or their logarithms, and with no "
            "other step. Make them groups, or choose measurements as the kind of data."
        )
    return dataset.derived.get(tuple(names), lambda: _with_indicators(dataset, names))


def _with_indicators(dataset: Dataset, names: list[str]) -> Dataset:
    found = {name: _fit_levels(dataset, name) for name in names}
    width, added = dataset.numbers.shape[1], sum(map(len, found.values()))
    if added > (most := min(MOST_LEVELS, MOST_CELLS // dataset.rows)):
        raise InputError(f"The levels of {named(names)} come to {added:,}, and at most {most:,} can be fitted here.")
    numbers = np.empty((dataset.rows, width + added), order="F")
    numbers[:, :width] = dataset.numbers
    columns, indicators = dict(dataset.columns), {}
    for name, its_levels in found.items():
        numbers[:, width : width + len(its_levels)] = indicator_values(dataset, name, its_levels)
        gaps = int(np.count_nonzero(np.isnan(numbers[:, width])))
        for level in its_levels:
            if (variable := f"{name}={level}") in columns:
                raise InputError(f"A level of {name} and a column would both be called {variable!r}. Rename one.")
            columns[variable] = Column(variable, Kind.NUMBER, Role.VARIABLE, Reason.LEVEL, gaps, width)
            indicators[variable], width = Indicator(name, level), width + 1
    return replace(dataset, columns=columns, numbers=numbers, indicators=indicators)


def _fit_levels(dataset: Dataset, name: str) -> list[str]:
    check_levels(dataset, name, slice(None))
    return [level for level in levels(dataset, name).names if level != BLANK]


def check_levels(dataset: Dataset, name: str, rows: Array | slice) -> None:
    found = levels(dataset, name)
    sizes = np.bincount(found.codes[rows], minlength=len(found.names))[np.not_equal(found.names, BLANK)]
    if not sizes.any() or ROWS_A_LEVEL * np.count_nonzero(sizes) > sizes.sum():
        raise InputError(
            f"The column {name!r} has {np.count_nonzero(sizes):,} different values in {sizes.sum():,} rows, so as a "
            "category it would only tell the rows apart. Make it a label, or merge its rare values."
        )


def indicator_values(dataset: Dataset, name: str, wanted: list[str]) -> Array:
    """A column for each wanted level. A row that has none of them has gaps."""
    found = levels(dataset, name)
    places = {plain(level): place for place, level in enumerate(wanted)} | {
        level: at for at, level in enumerate(wanted)
    }
    codes = np.array([places.get(level, places.get(plain(level), -1)) for level in found.names], np.int16)[found.codes]
    values = (codes == np.arange(len(wanted), dtype=np.int16)[:, None]).astype(float).T
    values[codes < 0] = np.nan
    return np.asarray(values)
