"""Where a group's rows, or its mean, lie in a plane."""

from typing import Literal, NamedTuple

import numpy as np

from pca_dash.tables.arrays import Array

EllipseKind = Literal["rows", "mean"]
COVERAGE = 0.95


def ellipse_radius_squared(rows: int, kind: EllipseKind) -> float:
    """c² from the F distribution, whose quantiles with 2 degrees of freedom have a closed form."""
    f = (rows - 2) / 2 * np.expm1(-2 / (rows - 2) * np.log(1 - COVERAGE))
    return float(2 * (rows**2 - 1 if kind == "rows" else rows - 1) / (rows * (rows - 2)) * f)


class Ellipse(NamedTuple):
    level: int
    outline: Array  # points by 2


def outlines(x: Array, y: Array, codes: Array, kind: EllipseKind) -> list[Ellipse]:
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
