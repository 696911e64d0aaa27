"""Labels for a figure on paper, where no pointer can ask: clear of the marks, with a line to their own if need be."""

import numpy as np

from pca_dash.figures.render import labels, theme
from pca_dash.figures.render.theme import Trace
from pca_dash.figures.render.viewport import Viewport
from pca_dash.tables.arrays import Array

FEW = 20  # labels, which may stand apart and cover a little; more stand only beside their mark, and only in the clear
REACHES = np.array([labels.GAP, 14, 26, 40, 56, 76])  # pixels
TURNS = np.radians(np.arange(-180, 180, 20))
COVERING, CROSSING, TURNING = 25, 12, 5  # in pixels of reach: for a mark under a label, or its line; and a radian


def place(anchors: Array, texts: list[str], marks: Array, viewport: Viewport) -> tuple[list[int], Array]:
    """As `labels.place`. `marks` are the places that no label should cover."""
    points, area = viewport.pixels(anchors), np.array([viewport.width, viewport.height])
    outwards = np.arctan2(*(points - viewport.pixels(np.zeros(2))).T[::-1])
    reaches, turns = (part.ravel() for part in np.meshgrid(REACHES if len(texts) <= FEW else REACHES[:1], TURNS))
    counts = _running_counts(viewport.pixels(marks), area)
    boxes, lines, placed = np.empty((0, 2, 2)), np.empty((0, 2)), []
    for label in np.flatnonzero(np.all((points >= 0) & (points <= area), axis=1)).tolist():
        half = np.array([labels.width(texts[label]) * labels.TYPICAL, labels.HEIGHT - 2]) / 2
        directions = np.column_stack([np.cos(outwards[label] + turns), np.sin(outwards[label] + turns)])
        centres = points[label] + directions * reaches[:, None] + np.clip(directions * 1.8, -1, 1) * half
        paths = np.linspace(points[label], np.clip(points[label], centres - half, centres + half), 12, axis=1)
        covered = _count(counts, centres - half - 1, centres + half + 1)
        is_free = np.all((centres >= half) & (centres <= area - half), axis=1) & ((covered == 0) | (len(texts) <= FEW))
        is_free &= ~(np.abs(centres[:, None] - boxes[:, 0]) < half + boxes[:, 1]).all(2).any(1)
        is_free &= ~np.any((np.abs(paths[:, 2:, None] - boxes[:, 0]) < boxes[:, 1]).all(3), axis=(1, 2))
        is_free &= ~(np.abs(centres[:, None] - lines) < half).all(2).any(1)
        if is_free.any():
            crossed = (_count(counts, paths[:, 3:] - 1, paths[:, 3:] + 1) > 0).sum(1) * (reaches > labels.GAP)
            cost = reaches + TURNING * np.abs(turns) + COVERING * covered + CROSSING * crossed
            best = np.where(is_free, cost, np.inf).argmin()
            boxes, lines = np.r_[boxes, [[centres[best], half]]], np.r_[lines, paths[best, 2:-1]]
            placed.append(label)
    return placed, boxes


def _running_counts(pixels: Array, area: Array) -> Array:
    """For each pixel, the marks below it and to its left."""
    counts = np.histogramdd(pixels, area.tolist(), [(0, side) for side in area])[0]
    return np.pad(counts.cumsum(0).cumsum(1), [(1, 0), (1, 0)])


def _count(counts: Array, low: Array, high: Array) -> Array:
    """The marks in each box."""
    (left, bottom), (right, top) = (
        np.moveaxis(np.clip(corner.round(), 0, np.array(counts.shape) - 1).astype(int), -1, 0) for corner in (low, high)
    )
    return np.asarray(counts[right, top] - counts[left, top] - counts[right, bottom] + counts[left, bottom])


def leaders(anchors: Array, boxes: Array, viewport: Viewport) -> list[Trace]:
    """A line to each label that does not stand beside its mark."""
    points = viewport.pixels(anchors)
    ends = np.clip(points, boxes[:, 0] - boxes[:, 1], boxes[:, 0] + boxes[:, 1])
    is_apart = np.hypot(*(ends - points).T) > 1.5 * labels.GAP
    lines = theme.segments(anchors[is_apart], viewport.data(ends[is_apart]), theme.MUTED, width=0.6)
    return [lines] if is_apart.any() else []
