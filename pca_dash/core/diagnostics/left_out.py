"""Fits without some of the rows, which show how the components serve rows that they have not seen."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pca_dash.core import shuffling
from pca_dash.core.decompose import refit
from pca_dash.core.diagnostics import residuals
from pca_dash.core.diagnostics.residuals import Moments, possible
from pca_dash.core.model import Model
from pca_dash.tables.arrays import Array, spread

SEED = 0
FOLDS = 7
FEW_ROWS = 300  # of more, a formula tells the Q of new rows well enough
MOST_COMPONENTS, LOOK_AHEAD = 30, 2  # that cross-validation tries: in all, and past a rise in the error
MOST_CELLS, MOST_COLUMNS, MOST_ROWS = 150_000, 1000, 3000  # that it looks at


class _Fold(NamedTuple):
    scaled: Array  # the rows left out
    loadings: Array
    cells: tuple[Array, ...]  # where they are in the table


def _folds(table: Array, power: float, most: int) -> Iterator[_Fold]:
    order = np.random.default_rng(SEED).permutation(len(table))
    for rows in np.array_split(order, min(FOLDS, len(table))):
        if found := refit(np.delete(table, rows, axis=0), power):
            fit, cells = found[0], np.ix_(rows, found[1])
            yield _Fold(fit.scaling.apply(table[cells]), fit.loadings(np.arange(len(fit.eigenvalues[:most]))), cells)


def moments(model: Model, kept: int) -> Moments | None:
    """Of the Q of new rows, which also meet the error in the means, scales and directions."""
    return model.remember(("new rows' moments", kept), lambda: _moments(model, kept))


def _moments(model: Model, kept: int) -> Moments | None:
    n, fitted = model.size, residuals.of(model, kept)
    if (own := fitted.moments) is None:
        return None

    def growth(rows: float) -> float:
        return float((rows + 1) / max(rows - 1 - kept, 1) * ((rows - 1) / max(rows - 3, 1)) ** model.key.power)

    if n > FEW_ROWS or n < 2 * (kept + 2) or model.prepared.complete.fill:
        # The error in each kept direction adds a term of about θ1 / n to the sum of squares.
        return possible(own.first * growth(n), own.second + kept / n**2, own.third + kept / n**3)
    folds = _folds(model.prepared.matrix(np.flatnonzero(fitted.ordinary)), model.key.power, kept)
    q = np.concatenate([np.sum((scaled - scaled @ axes @ axes.T) ** 2, axis=1) for scaled, axes, _ in folds])
    second = max(own.second, np.var(q / q.mean(), ddof=1) / 2)
    third = own.third + kept * ((second - own.second) / kept) ** 1.5  # what is added lies along the kept components
    return possible(q.mean() * growth(n) / growth(n - max(n / FOLDS, 1)), second, third)


def cross_validated(model: Model) -> int | None:
    """The number of components that best predicts each value of a left-out row from its other values.

    None if that is more than are tried, or has no sound form.
    """
    if not model.is_plain:
        return None
    return model.remember("cross-validated", lambda: _cross_validated(model))


def _cross_validated(model: Model) -> int | None:
    columns = spread(len(model.variables), MOST_COLUMNS)
    observed = model.prepared.observed(spread(len(model.rows), min(MOST_CELLS // len(columns), MOST_ROWS)))[:, columns]
    most = min(MOST_COMPONENTS, max(len(columns) - 2, 1), model.rank)
    errors = [
        _errors(fold, ~np.isnan(observed[fold.cells]))
        for fold in _folds(shuffling.centred(observed), model.key.power, most)
    ]
    if not errors:
        return None
    tried = min(map(len, errors))
    total = np.sum([error[:tried] for error in errors], axis=0)
    # The first valley: where rows add up to a constant, nearly all components together give every value away.
    best = next(kept for kept in range(tried) if total[kept] <= total[kept : kept + LOOK_AHEAD + 1].min())
    return None if best == MOST_COMPONENTS else best


def _errors(fold: _Fold, known: Array) -> list[float]:
    """With 0, 1, 2… components. A residual over 1 − leverage is what it would be, had the scores not seen its cell."""
    misfit, leverage = fold.scaled.copy(), np.zeros(len(fold.loadings))
    errors = [float(np.sum(misfit**2, where=known))]
    for scores, loadings in zip((fold.scaled @ fold.loadings).T, fold.loadings.T, strict=True):
        misfit -= np.outer(scores, loadings)
        leverage += loadings**2
        unseen = np.einsum("ij,ij->j", misfit * known, misfit) / np.maximum(1 - leverage, 1e-9) ** 2
        errors.append(float(unseen.sum()) if leverage.max() < 1 - 1e-9 else np.inf)
    return errors
