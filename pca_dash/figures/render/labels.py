"""Placing labels so that none overlaps another."""

import unicodedata

import numpy as np

from pca_dash.figures.render import theme
from pca_dash.figures.render.viewport import Viewport
from pca_dash.tables.arrays import Array

HEIGHT = theme.FONT_SIZE + 4
GAP = 4
TYPICAL = 0.9  # of `width`, which is enough for a longer text
MOST_CROSSINGS = 3
_TURNS = np.radians([0, 35, -35, 70, -70, 100, -100, 180])


def width(text: str) -> float:
    """A generous estimate, since the browser chooses the font."""
    return theme.FONT_SIZE * sum(map(_advance, text)) + 4


def _advance(character: str) -> float:
    if character.isascii():
        return (
            0.34
            if character in "iljI.,:;'|! "
            else 0.96
            if character in "mwMW@%"
            else 0.74
            if character.isupper()
            else 0.62
        )
    return 1.2 if unicodedata.east_asian_width(character) in "WF" else 0.95


def place(anchors: Array, texts: list[str], viewport: Viewport, arrows: bool = False) -> tuple[list[int], Array]:
    """Which labels have room, earlier ones first, and their boxes in pixels: centre, and half the size.

    Each tries the side that faces away from the origin, and then ever further round its anchor.
    """
    points, origin = viewport.pixels(anchors), viewport.pixels(np.zeros(2))
    area = np.array([viewport.width, viewport.height])
    angles = np.arctan2(*(points - origin).T[::-1])[:, None] + (_TURNS[:-1] if arrows else _TURNS)
    directions = np.stack([np.cos(angles), np.sin(angles)], axis=2)
    sides = np.clip(directions * 1.8, -1, 1)
    halves = np.array([[width(text) / 2, HEIGHT / 2] for text in texts]).reshape(-1, 1, 2)
    centres = points[:, None] + directions * GAP + sides * halves
    in_view = np.all((points >= 0) & (points <= area), axis=1)
    inside = np.all((centres >= halves) & (centres <= area - halves), axis=2) & in_view[:, None]
    boxes = np.empty((len(texts), 2, 2))
    cost = np.zeros(inside.shape)
    if arrows:  # a label over another arrow would seem to name that one
        along = origin + (points - origin)[:, None] * np.linspace(0.5, 1, 12)[:, None]
        along[:, -1] = points + directions[:, 0] * HEIGHT * 0.8  # where its own label would go
        covered = (np.abs(centres[:, :, None, None] - along) < halves[:, :, None, None] - 2).all(4)
        covered &= (np.hypot(*(points[:, None] - points).T) > HEIGHT / 2)[:, None, :, None]  # not its own bundle
        cost = covered.any(3).sum(2) + 2 * covered[..., -2:].sum((2, 3))
    placed: list[int] = []
    for label in np.flatnonzero(inside.any(1)).tolist():
        taken = boxes[: len(placed)]
        clashes = (np.abs(centres[label][:, None] - taken[:, 0]) < halves[label] + taken[:, 1]).all(2).any(1)
        if (free := inside[label] & ~clashes & (cost[label] <= MOST_CROSSINGS)).any():
            boxes[len(placed)] = (centres[label, np.where(free, cost[label], np.inf).argmin()], halves[label, 0])
            placed.append(label)
    return placed, boxes[: len(placed)]


def trace(texts: list[str], boxes: Array, viewport: Viewport, colour: object) -> theme.Trace:
    x, y = viewport.data(boxes[:, 0]).T
    return theme.note(x, y, [theme.escape(text) for text in texts], colour)
