"""Groups and other columns against the components."""

from typing import Literal, NamedTuple

import numpy as np

from pca_dash.core.diagnostics.assumptions import why_absent
from pca_dash.core.levels import BLANK, levels
from pca_dash.core.model import Model
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Reason, Role
from pca_dash.wording import when


class Association(NamedTuple):
    measure: Literal["η²", "r"]
    values: Array  # for each component
    rows: int
    levels: int = 2  # a correlation is tested as two groups would be
    can_be_tested: bool = True

    def p_values(self) -> Array:
        from scipy.special import betainc

        if not (self.can_be_tested and 2 <= self.levels < self.rows):
            return np.full(len(self.values), np.nan)
        explained = np.minimum(self.values**2 if self.measure == "r" else self.values, 1)
        return np.asarray(betainc((self.rows - self.levels) / 2, (self.levels - 1) / 2, 1 - explained))


def of_other_columns(model: Model, kept: int) -> dict[str, Association]:
    def build() -> dict[str, Association]:
        supplementary = model.prepared.named(Role.SUPPLEMENTARY)
        scores = model.scores(range(kept)) if model.groups or supplementary else np.empty((0, kept))
        found = {name: of_group(model, name, scores) for name in model.groups}
        return found | {name: of_numbers(model, name, scores) for name in supplementary}

    return model.remember(("associations", model.flip, kept, model.added), build)


def of_group(model: Model, name: str, scores: Array) -> Association:
    """The share of each column of scores that lies between the groups. Rows without a group do not count."""
    found = levels(model.dataset, name)
    codes, weights = model.of_fitted(found.codes), model.weights
    if found.names[-1] == BLANK:
        known = codes < len(found.names) - 1
        codes, scores, weights = codes[known], scores[known], None if weights is None else weights[known]
    codes = codes.astype(np.intp)
    sizes = np.bincount(codes, weights)
    shares, used = np.full(scores.shape[1], np.nan), int(np.count_nonzero(sizes))
    for component, column in enumerate(scores.T if used >= 2 else ()):
        column = column - _mean(column, weights)
        weighted = column if weights is None else column * weights
        between, total = np.sum(np.bincount(codes, weighted) ** 2 / np.where(sizes, sizes, 1)), float(weighted @ column)
        shares[component] = min(between / total, 1) if total else np.nan
    is_fitted = model.prepared.columns[name].reason is Reason.FITTED_CATEGORY or name in model.dataset.added_groups
    return Association("η²", shares, len(codes), used, weights is None and not is_fitted)


def of_numbers(model: Model, name: str, scores: Array) -> Association:
    values, weights = model.of_fitted(model.dataset.values(name)), model.weights
    return Association("r", correlation(values, scores, weights), int(np.sum(~np.isnan(values))), 2, weights is None)


def why_untested(model: Model) -> str:
    """Empty if every column has its p-values."""
    if model.weights is not None:
        return why_absent(model, "p-values")
    fitted = when(
        model.dataset.indicators, "A fitted category has no p-value, since it helped to make the components. "
    )
    return fitted + when(
        model.dataset.added_groups, "Clusters and named groups have none, since they were made to differ."
    )


def correlation(values: Array, others: Array, weights: Array | None = None) -> Array:
    """Pearson's r of one column with each of several, over the rows where it has a value."""
    if (missing := np.isnan(values)).any():
        values, others, weights = values[~missing], others[~missing], None if weights is None else weights[~missing]
    if len(values) < 2 or values.min() == values.max():
        return np.full(others.shape[1], np.nan)
    values, others = values - _mean(values, weights), others - _mean(others, weights)
    if weights is not None:
        values, others = values * np.sqrt(weights), others * np.sqrt(weights)[:, None]
    with np.errstate(all="ignore"):
        return np.asarray(values @ others / np.sqrt(values @ values * np.einsum("ij,ij->j", others, others)))


def _mean(rows: Array, weights: Array | None) -> Array:
    return np.asarray(rows.mean(0, dtype=np.float64) if weights is None else weights @ rows / weights.sum())
