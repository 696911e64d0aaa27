"""Small pictures for the lessons, in the shared theme."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from pca_dash.figures.render import scatter, theme
from pca_dash.figures.render.row_style import RowStyle
from pca_dash.figures.render.scatter import Cloud
from pca_dash.figures.render.theme import Figure, Size, Trace
from pca_dash.figures.render.viewport import Viewport
from pca_dash.tables.arrays import Array
from pca_dash.wording import shorten

CELL_EMS = 3.4  # the width that a number needs
LEAST_FONT = 9  # pixels; a product that would need smaller numbers takes two lines


def title(name: str, among: Sequence[str] = ()) -> str:
    return theme.escape(shorten(name, 30, among))


def frame(viewport: Viewport, titles: list[str], traces: list[Trace], size: Size, **more: Any) -> Figure:
    x = theme.axis(title(titles[0], titles), range=list(viewport[0:2]), fixedrange=True)
    y = theme.axis(title(titles[1], titles), range=list(viewport[2:4]), fixedrange=True)
    return theme.figure(traces, size, x, y, dragmode=False, **more)


def view_box(drawn: Figure, x_unit: float, y_unit: float) -> list[float]:
    """The ranges of a figure's axes as an SVG's viewBox, in which y runs downwards."""
    (left, right), (bottom, top) = (drawn["layout"][axis]["range"] for axis in ("xaxis", "yaxis"))
    return [left / x_unit, -top / y_unit, (right - left) / x_unit, (top - bottom) / y_unit]


def disc(points: Array, size: Size) -> Viewport:
    """A view with equal axes that holds the points however they are turned."""
    reach = float(np.hypot(*points.T).max())
    return Viewport.around((-reach, reach, -reach, reach), size, True, 0.02)


def snug(points: Array, size: Size, equal: bool) -> Viewport:
    (left, bottom), (right, top) = points.min(0).tolist(), points.max(0).tolist()
    return Viewport.around((left, right, bottom, top), size, equal)


def rows(points: Array, names: list[str], style: RowStyle, viewport: Viewport, faint: bool = False) -> list[Trace]:
    cloud = Cloud(None, points[:, 0], points[:, 1], (title(names[0], names), title(names[1], names)), ("", ""))
    return scatter.draw_rows(cloud, style, viewport, faint).traces


def dots(x: Any, y: Any, colour: str = theme.ACCENT, size: float = 9, opacity: float = 1) -> Trace:
    return theme.line(x, y, colour, mode="markers", marker={"size": size, "color": colour, "opacity": opacity})


def curve(x: Array, y: Array, titles: list[str], size: Size, extra: list[Trace]) -> Figure:
    low, high = min(0, float(y.min())), max(0, *(float(np.max(trace["y"])) for trace in extra), float(y.max()))
    viewport = Viewport.around((float(x[0]), float(x[-1]), low, high), size, False, 0.06)
    return frame(viewport, titles, [theme.line(x, y, theme.ACCENT, width=2), *extra], size)


def side_by_side(panels: list[tuple[list[Trace], list[str]]], reach: float, size: Size) -> Figure:
    """Square-scaled panels in a row, each with its own axes."""
    whole = Viewport.around((0, 1, 0, 1), size, False)
    width = (whole.width - theme.LEFT * (len(panels) - 1)) / len(panels)
    unit = 2 * reach / min(max(width, 1), whole.height)
    traces: list[Trace] = []
    layout: dict[str, Any] = {}
    for number, (drawn, titles) in enumerate(panels):
        suffix, start = str(number + 1) if number else "", number * (width + theme.LEFT) / whole.width
        traces += [trace | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"} for trace in drawn]
        for name, other, text, pixels in zip("xy", "yx", titles, (width, whole.height), strict=True):
            limits = [-unit * pixels / 2, unit * pixels / 2]
            layout[f"{name}axis{suffix}"] = theme.axis(
                title(text), range=limits, anchor=other + suffix, fixedrange=True, nticks=5
            )
        layout[f"xaxis{suffix}"]["domain"] = [start, min(start + width / whole.width, 1)]
    return theme.figure(traces, size, layout.pop("xaxis"), layout.pop("yaxis"), dragmode=False, **layout)


def matrices(parts: list[tuple[str, Array] | str], size: Size, pictures: bool = False) -> Figure:
    """Titled grids with signs between them. As `pictures`, square grey cells without their numbers."""

    def width(line: list[tuple[str, Array] | str]) -> int:
        return sum(1 if isinstance(part, str) else part[1].shape[1] for part in line)

    is_cramped = len(parts) > 5 and size.width / width(parts) < CELL_EMS * LEAST_FONT
    lines = [parts[:3], parts[3:]] if is_cramped else [parts]
    columns, traces, top = max(map(width, lines)), [], 0
    font = min(theme.FONT_SIZE, size.width / columns / CELL_EMS)
    for line in lines:
        grids = [part[1] for part in line if not isinstance(part, str)]
        for place, part in enumerate(line):
            left = width(line[:place])
            if isinstance(part, str):
                traces.append(theme.note([left], [top + 0.5], [part], theme.INK, size=18))
                continue
            name, values = part
            look = _as_grey(grids[0]) if pictures else _as_numbers(values, font)
            cells = {"type": "heatmap", "z": values, "x0": left, "y0": top, "showscale": False, "hoverinfo": "skip"}
            traces += [
                cells | look,
                theme.note([left + (values.shape[1] - 1) / 2], [top - 1], [name], theme.INK, size=12),
            ]
        top += max(map(len, grids)) + 2
    x = theme.axis(visible=False, range=[-0.6, columns - 0.4], fixedrange=True)
    y = theme.axis(visible=False, range=[(top if pictures else max(top, 9)) - 2.4, -1.6], fixedrange=True)
    if pictures:
        y["scaleanchor"] = "x"
    return theme.figure(traces, size, x, y, margin=dict.fromkeys("lrtb", 2), dragmode=False)


def _as_grey(scale: Array) -> Trace:
    return {"colorscale": [[0, theme.PAPER], [1, theme.INK]], "zmin": scale.min(), "zmax": scale.max()}


def _as_numbers(values: Array, font: float) -> Trace:
    largest = float(np.abs(values).max()) or 1
    return {
        "colorscale": [[0, theme.BRICK], [0.5, theme.PAPER], [1, theme.ACCENT]],
        "text": [[_in_a_cell(value, largest) for value in row] for row in values],
        "texttemplate": "%{text}",
        "textfont": {"color": theme.INK, "size": font},
        **{"zmin": -2 * largest, "zmax": 2 * largest, "xgap": 1, "ygap": 1},
    }


def _in_a_cell(value: float, largest: float) -> str:
    """In few characters. What is only rounding beside the largest of its grid is zero."""
    if abs(value) < 1e-12 * largest:
        return "0"
    if 0.01 <= abs(value) < 1e4:
        return f"{value:.{2 if abs(value) < 10 else 1 if abs(value) < 100 else 0}f}"
    return re.sub(r"e\+?(-?)0?", r"e\1", f"{value:.1e}" if largest >= 1e4 or largest < 0.1 else f"{value:.0e}")


def as_picture(names: list[str], values: Array) -> Array | None:
    """If the variables are named as pixel_ROW_COLUMN."""
    found = [re.fullmatch(r"pixel_?(\d\d?)_(\d\d?)", name) for name in names]
    places = np.array([[int(match[1]), int(match[2])] for match in found if match])
    if len(places) < len(names):
        return None
    picture = np.zeros(tuple(places.max(0) + 1))
    picture[places[:, 0], places[:, 1]] = values
    return picture
