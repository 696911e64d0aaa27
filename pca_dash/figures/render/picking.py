"""Which rows a pointer means. The browser sends only outlines and positions, so this is exact at any size."""

import numpy as np

from pca_dash.figures.render.viewport import within
from pca_dash.tables.arrays import Array

REACH = 12  # pixels


def inside(x: Array, y: Array, outline: Array) -> Array:
    """A mask of the points within a polygon, by the even-odd rule."""
    (left, bottom), (right, top) = outline.min(0).tolist(), outline.max(0).tolist()
    near = np.flatnonzero(within((left, right, bottom, top), x, y))
    # With the points in horizontal bands, each edge is tested only against the bands that it crosses.
    bands = 255
    scale = bands / ((top - bottom) or 1)
    band = ((y[near].astype(float) - bottom) * scale).clip(0, bands).astype(np.uint8)
    near = near[np.argsort(band, kind="stable")]
    starts = np.concatenate([[0], np.cumsum(np.bincount(band, minlength=bands + 1))])
    xs, ys, odd = x[near].astype(float), y[near].astype(float), np.zeros(len(near), bool)
    for (x0, y0), (x1, y1) in zip(outline.tolist(), np.roll(outline, 1, axis=0).tolist(), strict=True):
        if y0 != y1:
            low, high = (min(int((end - bottom) * scale), bands) for end in sorted((y0, y1)))
            part = slice(starts[low], starts[high + 1])
            spans = (ys[part] >= y0) != (ys[part] >= y1)
            odd[part] ^= spans & (xs[part] < x0 + (ys[part] - y0) * ((x1 - x0) / (y1 - y0)))
    mask = np.zeros(len(x), bool)
    mask[near[odd]] = True
    return mask


def nearest(x: Array, y: Array, at: tuple[float, float], units: tuple[float, float]) -> int | None:
    """The point closest to a position, if one is within reach. `units` are data units to a pixel."""
    dx, dy = REACH * units[0], REACH * units[1]
    near = np.flatnonzero(within((at[0] - dx, at[0] + dx, at[1] - dy, at[1] + dy), x, y))
    distances = np.hypot((x[near] - at[0]) / dx, (y[near] - at[1]) / dy)
    return int(near[distances.argmin()]) if len(near) and distances.min() <= 1 else None
