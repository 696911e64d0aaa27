"""All the rows of a large table as one image: a dot for each, or a density when they are too many for that."""

import base64
import io

import numpy as np
from PIL import Image

from pca_dash.figures.render import theme
from pca_dash.figures.render.row_style import STEPS, Categories, RowStyle
from pca_dash.figures.render.viewport import Viewport
from pca_dash.tables.arrays import Array

MOST_DOTS = 20_000
DOT_DETAIL = 2  # image pixels to one of the page, so that dots are round on a sharp screen
DOT_OPACITIES = (40, 150, 205, 240)  # of 255: unselected; and under one, two, or more rows
LONE_ROW_OPACITY, UNSELECTED_OPACITY = 0.55, 0.22
CELL = 2  # pixels
BLOCK = 1 << 16  # rows; the steps of binning then stay in the processor's cache


def dots(x: Array, y: Array, rows: Array, style: RowStyle, viewport: Viewport) -> str:
    """A PNG as a data address. Where dots overlap, one chosen at random gives the colour, and all the opacity."""
    rows = np.random.default_rng(0).permutation(rows)  # or a sorted table's last group would cover the others
    selected = np.ones(len(rows), bool) if style.selected is None else style.selected[rows]
    symbols = style.shapes.codes[rows] if style.shapes else np.zeros(len(rows), np.uint8)
    radius = max(style.view.point_size, 0.5) * DOT_DETAIL * (1.9 if len(rows) < 6000 or style.shapes else 1.45)
    stamps = _stamps(radius)
    edge = stamps.shape[1] // 2
    columns, lines = DOT_DETAIL * viewport.width, DOT_DETAIL * viewport.height
    width = columns + 2 * edge + 1
    across = _steps(x[rows], viewport.left, viewport.right, columns) - 1
    corners = (_steps(y[rows], viewport.top, viewport.bottom, lines) - 1).clip(0, lines - 1) * width + across.clip(0)
    palette = _palette(style)
    first_entries = (1 + len(DOT_OPACITIES) * style.colouring.codes[rows]).astype(np.uint8)
    entries, covers = np.zeros((2, (lines + 2 * edge) * width), np.uint8)
    for step in np.argwhere(stamps[np.unique(symbols)].any(0)):
        inked = stamps[symbols, step[0], step[1]]
        pixels = corners + step @ (width, 1)
        faint, strong = pixels[inked & ~selected], pixels[inked & selected]
        entries[faint] = np.where(covers[faint], entries[faint], first_entries[inked & ~selected])
        covers[strong] = covered = np.minimum(covers[strong] + 1, len(DOT_OPACITIES) - 1)
        entries[strong] = first_entries[inked & selected] + covered
    image = Image.fromarray(entries.reshape(-1, width)[edge:-edge, edge : edge + columns])
    rgba = [[*colour, opacity] for colour in palette.astype(int).tolist() for opacity in DOT_OPACITIES]
    image.putpalette(np.array([[0, 0, 0, 0], *rgba], np.uint8).tobytes(), "RGBA")
    return _as_address(image)


def _stamps(radius: float) -> Array:
    """For each of the theme's symbols, the pixels round its centre that it covers."""
    reach = int(1.3 * radius)
    x, y = np.abs(np.mgrid[-reach : reach + 1, -reach : reach + 1]) / radius
    circle, square, diamond = np.hypot(x, y), 1.1 * np.maximum(x, y), (x + y) / 1.3
    solid = [circle <= 1, square <= 1, diamond <= 1, np.minimum(x, y) < 0.3, (np.abs(x - y) < 0.3) & (x < 1.1)]
    return np.stack([*solid, *((size <= 1.1) & (size > 0.7) for size in (square, diamond, circle))])


def density(x: Array, y: Array, style: RowStyle, viewport: Viewport) -> str:
    """A PNG as a data address. A cell's colour blends its rows', and its opacity grows with their number."""
    columns, lines = max(viewport.width // CELL, 1), max(viewport.height // CELL, 1)
    cells, codes = _cells(x, y, viewport, columns, lines), style.colouring.codes
    pixels = np.zeros(((columns + 2) * (lines + 2), 4), np.uint8)
    occupied, colours, counts = _blend(cells, codes, style, len(pixels))
    inner = np.pad(np.ones((lines, columns), bool), 1).ravel()
    densest = np.log(max(counts[inner[occupied]].max(initial=2), 2))

    def paint(strength: float) -> None:
        opacity = LONE_ROW_OPACITY + (1 - LONE_ROW_OPACITY) * np.minimum(np.log(counts) / densest, 1)
        pixels[occupied, :3], pixels[occupied, 3] = colours, 255 * strength * opacity

    paint(1 if style.selected is None else UNSELECTED_OPACITY)
    if style.selected is not None:
        chosen = np.flatnonzero(style.selected)
        occupied, colours, counts = _blend(cells[chosen], codes[chosen], style, len(pixels))
        counts = counts * 2
        paint(1)
    return _as_address(Image.fromarray(pixels.reshape(lines + 2, columns + 2, 4)[-2:0:-1, 1:-1]))


def shading(places: Array, counts: Array, viewport: Viewport) -> str:
    """The same in one colour, of rows that have been counted already at these places."""
    columns, lines = max(viewport.width // CELL, 1), max(viewport.height // CELL, 1)
    bordered = np.bincount(
        _cells(places[:, 0], places[:, 1], viewport, columns, lines), counts, (columns + 2) * (lines + 2)
    )
    totals = bordered.reshape(lines + 2, columns + 2)[-2:0:-1, 1:-1]
    pixels = np.empty((lines, columns, 4), np.uint8)
    pixels[..., :3] = list(bytes.fromhex(theme.ACCENT[1:]))
    pixels[..., 3] = 255 * (totals > 0) * (0.2 + 0.8 * np.log(np.maximum(totals, 1)) / np.log(max(totals.max(), 2)))
    return _as_address(Image.fromarray(pixels))


def placed(source: str, viewport: Viewport) -> dict[str, object]:
    """An image that fills the plot, for a figure's layout."""
    return {
        "source": source,
        **{"xref": "x", "x": viewport.left, "sizex": viewport.right - viewport.left},
        **{"yref": "y", "y": viewport.top, "sizey": viewport.top - viewport.bottom},
        **{"sizing": "stretch", "layer": "below"},
    }


def _as_address(image: Image.Image) -> str:
    file = io.BytesIO()
    image.save(file, "png", compress_level=1)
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


def _palette(style: RowStyle) -> Array:
    """The red, green and blue of each of the colouring's codes."""

    def rgb(colours: list[str]) -> Array:
        return np.array([list(bytes.fromhex(theme.themed(colour, style.dark)[1:])) for colour in colours], float)

    if isinstance(style.colouring, Categories):
        return rgb(style.colouring.colours)
    stops = np.linspace(0, STEPS - 1, len(theme.VIRIDIS))
    colours = list(map(theme.grey, theme.VIRIDIS)) if style.view.palette == "grey" else theme.VIRIDIS
    ramp = np.column_stack([np.interp(np.arange(STEPS), stops, channel) for channel in rgb(colours).T])
    return np.vstack([ramp, rgb([theme.NEUTRAL])])


def _blend(cells: Array, codes: Array, style: RowStyle, size: int) -> tuple[Array, Array, Array]:
    """The cells that hold rows, their colours, and their numbers of rows."""
    palette = _palette(style)
    if isinstance(style.colouring, Categories):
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
    return occupied, palette[np.where(measured > 0, steps.round(), STEPS).astype(int)], counts[occupied]
