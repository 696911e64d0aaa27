"""What a questionnaire paper reports of its items: communalities, adequacy, and the reliability of each scale."""

from typing import NamedTuple

import numpy as np

from pca_dash.core.model import Model
from pca_dash.tables.arrays import Array

MOST_VARIABLES = 1000  # whose correlations are inverted
SINGULAR = 1e-10  # the least eigenvalue of the correlations


class Adequacy(NamedTuple):
    """Kaiser, Meyer and Olkin's measure, and Bartlett's test that the variables are unrelated."""

    kmo: float
    chi2: float
    df: int
    p: float


class Scale(NamedTuple):
    """The items that load most on one component."""

    items: Array  # the strongest first
    reversed: Array  # masks those with a negative loading
    alpha: float  # Cronbach's; NaN for fewer than two items
    standardised_alpha: float  # from the correlations, for items in different units


def pattern(model: Model, kept: int) -> Array:
    """The loadings that papers print: V √λ or its rotation, for variables of variance 1."""
    return np.asarray(model.loadings(range(kept)) * model.score_spread(range(kept)) / model.scaling.deviation[:, None])


def communalities(model: Model, kept: int) -> Array:
    return np.asarray(model.principal.cos2(range(kept)).sum(1))


def why_no_adequacy(model: Model) -> str:
    if not model.is_plain:
        return "KMO and Bartlett's test do not hold with weights or categories."
    if len(model.variables) > MOST_VARIABLES:
        return f"KMO and Bartlett's test are worked out for at most {MOST_VARIABLES:,} variables."
    return "KMO and Bartlett's test do not exist here: the correlation matrix is singular."


def adequacy(model: Model) -> Adequacy | None:
    n, p = model.size, len(model.variables)
    if not model.is_plain or p >= n or p > MOST_VARIABLES:
        return None
    return model.principal.remember("adequacy", lambda: _adequacy(model, n, p))


def _adequacy(model: Model, n: int, p: int) -> Adequacy | None:
    from scipy.special import chdtrc

    root = _root(model) / (model.scaling.spread * np.sqrt(n - 1))
    correlations = root.T @ root
    np.fill_diagonal(correlations, 1)  # filled gaps leave it short
    values, vectors = np.linalg.eigh(correlations)
    if values[0] < SINGULAR:
        return None
    inverse = vectors / values @ vectors.T
    partial = inverse / np.sqrt(np.outer(inverse.diagonal(), inverse.diagonal()))
    plain, unexplained = (float(np.sum(np.triu(matrix, 1) ** 2)) for matrix in (correlations, partial))
    chi2, df = float(-(n - 1 - (2 * p + 5) / 6) * np.log(values).sum()), p * (p - 1) // 2
    return Adequacy(plain / ((plain + unexplained) or 1), chi2, df, float(chdtrc(df, max(chi2, 0))))


def scales(model: Model, kept: int) -> list[Scale]:
    loadings, root, found = pattern(model, kept), _root(model), []
    homes = np.abs(loadings).argmax(1)
    for component in range(kept):
        items = np.flatnonzero(homes == component)
        items = items[np.argsort(-np.abs(loadings[items, component]), kind="stable")]
        signs, alphas = np.sign(loadings[items, component]), [np.nan] * 2
        if len(items) > 1 and not model.is_level[items].any():
            spread = model.scaling.spread[items]
            alphas = [_alpha(root[:, items] * signs / unit, spread / unit, model.size) for unit in (1, spread)]
        found.append(Scale(items, signs < 0, *alphas))
    return found


def _alpha(root: Array, spread: Array, rows: int) -> float:
    together = np.sum(root.sum(1) ** 2) - np.sum(root**2)  # the covariances, which filling does not overstate
    return float(len(spread) / (len(spread) - 1) * together / (together + np.sum(spread**2) * (rows - 1)))


def _root(model: Model) -> Array:
    return np.asarray(model.prepared.complete.reduced.root[:, model.prepared.picked])
