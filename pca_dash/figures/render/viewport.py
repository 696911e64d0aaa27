"""The part of a plane that a figure shows, and where that falls in pixels."""

from typing import NamedTuple

import numpy as np

from pca_dash.figures.render import theme
from pca_dash.figures.render.theme import Size
from pca_dash.tables.arrays import Array

type Window = tuple[float, float, float, float]  # left, right, bottom, top
PADDING = 0.05


class Viewport(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float
    width: int  # of the plot area, in pixels
    height: int

    @classmethod
    def around(cls, window: Window, size: Size, equal: bool, padding: float = PADDING) -> Viewport:
        width = max(size.width - theme.LEFT - theme.RIGHT, 40)
        height = max(size.height - theme.TOP - theme.BOTTOM, 40)
        left, right, bottom, top = window
        half_x, half_y = (right - left) * (0.5 + padding), (top - bottom) * (0.5 + padding)
        if equal:
            unit = max(half_x / width, half_y / height)
            half_x, half_y = unit * width, unit * height
        x, y, half_x, half_y = (left + right) / 2, (bottom + top) / 2, half_x or 1, half_y or 1
        return cls(x - half_x, x + half_x, y - half_y, y + half_y, width, height)

    @property
    def window(self) -> Window:
        return self.left, self.right, self.bottom, self.top

    @property
    def units(self) -> tuple[float, float]:
        """Data units to a pixel, along each axis."""
        return (self.right - self.left) / self.width, (self.top - self.bottom) / self.height

    def pixels(self, points: Array) -> Array:
        """From the lower left corner."""
        return np.asarray((points - [self.left, self.bottom]) / self.units)

    def data(self, pixels: Array) -> Array:
        return np.asarray(pixels * self.units + [self.left, self.bottom])


def within(window: Window, x: Array, y: Array) -> Array:
    left, right, bottom, top = window
    return np.asarray((x >= left) & (x <= right) & (y >= bottom) & (y <= top))


def widened(window: Window, points: Array) -> Window:
    left, right, bottom, top = window
    (low_x, low_y), (high_x, high_y) = points.min(0).tolist(), points.max(0).tolist()
    return min(left, low_x), max(right, high_x), min(bottom, low_y), max(top, high_y)
