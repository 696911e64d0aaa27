"""What sets some rows apart from the rest."""

from typing import NamedTuple

import numpy as np

from pca_dash.core.decompose import blocks
from pca_dash.core.interpret.sentences import MOST_GROUPS
from pca_dash.core.levels import levels
from pca_dash.core.model import Model
from pca_dash.tables.arrays import Array, spread


class Difference(NamedTuple):
    variable: str
    standardised: float  # the difference of the means, in standard deviations of all fitted rows
    selected: float  # the means of the observed values, after any steps of preparation
    rest: float


class Excess(NamedTuple):
    column: str
    category: str
    selected: float  # the category's share of the selected rows, and of the rest
    rest: float


def differences(model: Model, selected: Array, most: int) -> list[Difference]:
    """`selected` masks the fitted rows, and must leave some on each side."""
    complete, picked = model.prepared.complete, model.prepared.picked
    sides = np.stack([selected, ~selected]).astype(float)
    sides *= 1 if model.weights is None else model.weights
    if complete.fill:
        sums, sizes = np.zeros((2, 2, complete.values.shape[1]))
        for block in blocks(*complete.values.shape):
            known = ~complete.fill.cells[block]
            sums += sides[:, block] @ (complete.values[block] * known)
            sizes += sides[:, block] @ known
    else:
        sums, sizes = sides @ complete.values, sides.sum(1, keepdims=True)
    with np.errstate(invalid="ignore"):
        these, rest = (sums / sizes)[:, picked]
    apart = np.where(model.is_level, np.nan, (these - rest) / model.scaling.spread)  # `excesses` tells of levels
    top = np.argsort(-np.abs(apart), kind="stable")[: min(most, np.isfinite(apart).sum())].tolist()
    return [Difference(model.variables[at], float(apart[at]), float(these[at]), float(rest[at])) for at in top]


def excesses(model: Model, selected: Array, most: int) -> list[Excess]:
    """The categories that are much commoner among the selected rows."""
    found = []
    for name in model.groups[:MOST_GROUPS]:
        column = levels(model.dataset, name)
        counts = np.bincount(
            2 * model.of_fitted(column.codes) + selected, model.weights, minlength=2 * len(column.names)
        )
        rest, chosen = (side / side.sum() for side in counts.reshape(-1, 2).T)
        for level in np.flatnonzero((chosen >= 1.5 * rest) & (chosen >= rest + 0.1)):
            found.append(Excess(name, column.names[level], float(chosen[level]), float(rest[level])))
    return sorted(found, key=lambda excess: excess.rest - excess.selected)[:most]


def typical_values(model: Model, variables: Array) -> Array:
    """The 5th, 50th and 95th percentile of some variables, as `Model.readable`; from a sample if rows are many."""
    sample = model.readable(spread(len(model.rows), 20_000), variables)
    return np.asarray(np.nanquantile(sample, [0.05, 0.5, 0.95], axis=0).T)
