"""All the rows of a large table as one image."""

import base64
import io

import numpy as np
from PIL import Image

from pca_dash.figures import theme
from pca_dash.figures.marks import STEPS, Categories, Scale
from pca_dash.figures.viewport import Viewport
from pca_dash.tables.arrays import Array

LONE_ROW_OPACITY, UNSELECTED_OPACITY = 0.5, 0.22
BLOCK = 1 << 16  # rows; the steps of binning then stay in the processor's cache


def image(
    x: Array, y: Array, colouring: Categories | Scale, selected: Array | None, viewport: Viewport, rows: int
) -> str:
    """A PNG as a data address. A cell's colour blends its rows', and its opacity grows with their number."""
    cell = 3 if rows < 20_000 else 2
    columns, lines = max(viewport.width // cell, 1), max(viewport.height // cell, 1)
    cells = _cells(x, y, viewport, columns, lines)
    pixels = np.zeros(((columns + 2) * (lines + 2), 4), np.uint8)
    occupied, colours, counts = _blend(cells, colouring.codes, colouring, len(pixels))
    inner = np.pad(np.ones((lines, columns), bool), 1).ravel()
    densest = np.log(max(counts[inner[occupied]].max(initial=2), 2))

    def paint(strength: float) -> None:
        opacity = LONE_ROW_OPACITY + (1 - LONE_ROW_OPACITY) * np.minimum(np.log(counts) / densest, 1)
        pixels[occupied, :3], pixels[occupied, 3] = colours, 255 * strength * opacity

    paint(1 if selected is None else UNSELECTED_OPACITY)
    if selected is not None:
        chosen = np.flatnonzero(selected)
        occupied, colours, counts = _blend(cells[chosen], colouring.codes[chosen], colouring, len(pixels))
        counts = counts * 2
        paint(1)
    file = io.BytesIO()
    Image.fromarray(pixels.reshape(lines + 2, columns + 2, 4)[-2:0:-1, 1:-1]).save(file, "png", compress_level=1)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def _cells(x: Array, y: Array, viewport: Viewport, columns: int, lines: int) -> Array:
    """Each row's cell. Rows out of view fall in a border one cell wide."""
    cells = np.empty(len(x), np.intp)
    for start in range(0, len(x), BLOCK):
        block = slice(start, start + BLOCK)
        across = _steps(x[block], viewport.left, viewport.right, columns)
        cells[block] = _steps(y[block], viewport.bottom, viewport.top, lines) * (columns + 2) + across
    return cells


def _steps(values: Array, low: float, high: float, steps: int) -> Array:
    return np.asarray(np.clip((values - low) * (steps / (high - low)) + 1, 0, steps + 1).astype(np.int32))


def _rgb(colours: list[str]) -> Array:
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours], float)


def _blend(cells: Array, codes: Array, colouring: Categories | Scale, size: int) -> tuple[Array, Array, Array]:
    """The cells that hold rows, their colours, and their numbers of rows."""
    if isinstance(colouring, Categories):
        palette = _rgb(colouring.colours)
        tally = np.bincount(cells * len(palette) + codes, minlength=size * len(palette)).reshape(size, -1)
        occupied = np.flatnonzero(tally @ np.ones(len(palette), int))
        tally = tally[occupied].astype(float)
        totals = tally @ np.ones(len(palette))
        return occupied, tally @ palette / totals[:, None], totals
    known = codes < STEPS
    counts = np.bincount(cells, minlength=size)
    occupied = np.flatnonzero(counts)
    measured = counts[occupied] if known.all() else np.bincount(cells, known, size)[occupied]
    steps = np.bincount(cells, codes * known, size)[occupied] / np.maximum(measured, 1)
    stops = np.linspace(0, STEPS - 1, len(theme.VIRIDIS))
    colours = np.column_stack([np.interp(steps, stops, channel) for channel in _rgb(theme.VIRIDIS).T])
    return occupied, np.where(measured[:, None] > 0, colours, _rgb([theme.NEUTRAL])), counts[occupied]
