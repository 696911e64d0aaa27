"""Groups and other columns against the components."""

from typing import Literal, NamedTuple

import numpy as np

from pca_dash.core.levels import BLANK, levels
from pca_dash.core.model import Model
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Role


class Association(NamedTuple):
    measure: Literal["η²", "r"]
    values: Array  # for each component
    rows: int
    levels: int = 2  # a correlation is tested as two groups would be

    def p_values(self) -> Array:
        from scipy.special import betainc

        if not 2 <= self.levels < self.rows:
            return np.full(len(self.values), np.nan)
        explained = np.minimum(self.values**2 if self.measure == "r" else self.values, 1)
        return np.asarray(betainc((self.rows - self.levels) / 2, (self.levels - 1) / 2, 1 - explained))


def of_other_columns(model: Model, kept: int) -> dict[str, Association]:
    def build() -> dict[str, Association]:
        supplementary = model.prepared.named(Role.SUPPLEMENTARY)
        scores = model.scores(range(kept)) if model.groups or supplementary else np.empty((0, kept))
        found = {name: of_group(model, name, scores) for name in model.groups}
        return found | {name: of_numbers(model.of_fitted(model.dataset.values(name)), scores) for name in supplementary}

    return model.remember(("associations", model.flip, kept), build)


def of_group(model: Model, name: str, scores: Array) -> Association:
    """The share of each column of scores that lies between the groups. Rows without a group do not count."""
    found = levels(model.dataset, name)
    codes = model.of_fitted(found.codes)
    if found.names[-1] == BLANK:
        known = codes < len(found.names) - 1
        codes, scores = codes[known], scores[known]
    codes = codes.astype(np.intp)
    sizes = np.bincount(codes)
    shares, used = np.full(scores.shape[1], np.nan), int(np.count_nonzero(sizes))
    for component, column in enumerate(scores.T if used >= 2 else ()):
        column = column - column.mean(dtype=np.float64)
        between, total = (np.sum(np.bincount(codes, column) ** 2 / np.maximum(sizes, 1)), float(column @ column))
        shares[component] = min(between / total, 1) if total else np.nan
    return Association("η²", shares, len(codes), used)


def of_numbers(values: Array, scores: Array) -> Association:
    return Association("r", correlation(values, scores), int(np.sum(~np.isnan(values))))


def correlation(values: Array, others: Array) -> Array:
    """Pearson's r of one column with each of several, over the rows where it has a value."""
    if (missing := np.isnan(values)).any():
        values, others = values[~missing], others[~missing]
    if len(values) < 2 or values.min() == values.max():
        return np.full(others.shape[1], np.nan)
    values, others = values - values.mean(), others - others.mean(0, dtype=np.float64)
    with np.errstate(all="ignore"):
        return np.asarray(values @ others / np.sqrt(values @ values * np.einsum("ij,ij->j", others, others)))
