"""Groups and other columns against the components."""

from typing import Literal, NamedTuple

import numpy as np

from pca_dash.core.levels import BLANK, levels
from pca_dash.core.model import Model
from pca_dash.tables.arrays import Array

EllipseKind = Literal["rows", "mean"]
COVERAGE = 0.95


def eta_squared(model: Model, name: str, scores: Array) -> Array:
    """The share of each column of scores that lies between the groups. Rows without a group do not count."""
    found = levels(model.dataset, name)
    codes = model.of_fitted(found.codes)
    if found.names[-1] == BLANK:
        known = codes < len(found.names) - 1
        codes, scores = codes[known], scores[known]
    codes = codes.astype(np.intp)
    sizes = np.bincount(codes)
    if np.count_nonzero(sizes) < 2:
        return np.full(scores.shape[1], np.nan)
    shares = []
    for column in scores.T:
        column = column - column.mean(dtype=np.float64)
        between, total = (np.sum(np.bincount(codes, column) ** 2 / np.maximum(sizes, 1)), float(column @ column))
        shares.append(min(between / total, 1) if total else np.nan)
    return np.array(shares)


def correlation(values: Array, others: Array) -> Array:
    """Pearson's r of one column with each of several, over the rows where it has a value."""
    if (missing := np.isnan(values)).any():
        values, others = values[~missing], others[~missing]
    if len(values) < 2 or values.min() == values.max():
        return np.full(others.shape[1], np.nan)
    values, others = values - values.mean(), others - others.mean(0, dtype=np.float64)
    with np.errstate(all="ignore"):
        return np.asarray(values @ others / np.sqrt(values @ values * np.einsum("ij,ij->j", others, others)))


def ellipse_radius_squared(rows: int, kind: EllipseKind) -> float:
    """c² from the F distribution, whose quantiles with 2 degrees of freedom have a closed form."""
    f = (rows - 2) / 2 * np.expm1(-2 / (rows - 2) * np.log(1 - COVERAGE))
    return float(2 * (rows**2 - 1 if kind == "rows" else rows - 1) / (rows * (rows - 2)) * f)


class Ellipse(NamedTuple):
    level: int
    outline: Array  # points by 2


def ellipses(x: Array, y: Array, codes: Array, kind: EllipseKind) -> list[Ellipse]:
    """One for each group of three rows or more."""
    codes = codes.astype(np.intp)
    sizes = np.bincount(codes)
    means = np.array([np.bincount(codes, axis) for axis in (x, y)]) / np.maximum(sizes, 1)
    dx, dy = x - means[0][codes], y - means[1][codes]
    xx, xy, yy = (np.bincount(codes, product) / np.maximum(sizes - 1, 1) for product in (dx * dx, dx * dy, dy * dy))
    angles = np.linspace(0, 2 * np.pi, 61)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    found = []
    for level in np.flatnonzero(sizes >= 3).tolist():
        variances, axes = np.linalg.eigh([[xx[level], xy[level]], [xy[level], yy[level]]])
        radii = np.sqrt(np.maximum(variances, 0) * ellipse_radius_squared(int(sizes[level]), kind))
        found.append(Ellipse(level, means[:, level] + circle * radii @ axes.T))
    return found
