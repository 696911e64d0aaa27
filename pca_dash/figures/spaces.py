"""The scores on more than two components: in three dimensions, or as a grid of pairs."""

from itertools import combinations
from typing import Any

import numpy as np

from pca_dash.core.model import Model
from pca_dash.figures import planes, scatter, theme
from pca_dash.figures.marks import Marks
from pca_dash.figures.theme import Figure, Size, Trace
from pca_dash.figures.viewport import Viewport
from pca_dash.tables.arrays import Array

MOST_3D_POINTS = 8000
MOST_PAIRED = 4
PANEL_GAP = 8  # pixels
SYMBOLS_3D = dict(
    zip(
        theme.SYMBOLS,
        ["circle", "square", "circle-open", "diamond", "square-open", "cross", "diamond-open", "x"],
        strict=True,
    )
)


def in_three_dimensions(marks: Marks, size: Size) -> Figure:
    model = marks.model
    axes = marks.view.axes(model, 3)
    scores = model.drawn_scores(axes)
    rows = planes.with_extremes(scores, MOST_3D_POINTS)
    names, parts = tuple(f"PC{axis + 1}" for axis in axes), [(rows, 0.9)]
    if marks.selected is not None:
        chosen = np.flatnonzero(marks.selected)
        chosen = chosen if len(chosen) <= scatter.SELECTED_POINTS else rows[marks.selected[rows]]
        parts = [(rows[~marks.selected[rows]], 0.12), (chosen, 1)]
    traces = [trace for some, opacity in parts for trace in points_in_space(scores, names, some, marks, opacity)]
    reach = 1.05 * max(float(np.abs(values).max()) for values in scores)
    drawn = space(traces, [planes.axis_title(model, axis) for axis in axes], reach, size)
    drawn["layout"]["meta"] = {"rows": True}
    return scatter.legend_of(marks, drawn)


def points_in_space(
    coordinates: list[Array], names: tuple[str, ...], rows: Array, marks: Marks, opacity: float
) -> list[Trace]:
    size = 2.6 if len(coordinates[0]) < 1000 else 1.6
    traces = scatter.point_traces(dict(zip("xyz", coordinates, strict=True)), names, rows, marks, size, opacity)
    for trace in traces:
        for flat_only in ("selected", "unselected", "selectedpoints"):
            trace.pop(flat_only, None)
        trace["marker"].pop("line", None)
        if "symbol" in trace["marker"]:
            trace["marker"]["symbol"] = [SYMBOLS_3D[symbol] for symbol in trace["marker"]["symbol"]]
        trace |= {"type": "scatter3d", "showlegend": trace["showlegend"] and opacity > 0.5}
    return traces


def space(traces: list[Trace], titles: list[str], reach: float, size: Size) -> Figure:
    """A cube with the same scale on its three axes."""
    scene: dict[str, Any] = {
        "aspectmode": "cube",
        "uirevision": "kept",
        "camera": {"eye": {"x": 1.1, "y": -1.6, "z": 0.7}, "center": {"z": -0.2}},
    }
    for name, title in zip("xyz", titles, strict=True):
        lines = {"gridcolor": theme.GRID, "zerolinecolor": theme.ZERO, "showspikes": False}
        scene[f"{name}axis"] = {"title": {"text": title}, "range": [-reach, reach], **lines}
    drawn = theme.figure(traces, size, {}, {}, scene=scene, margin=dict.fromkeys("lrtb", 0))
    del drawn["layout"]["xaxis"], drawn["layout"]["yaxis"]
    return drawn


def paired(model: Model) -> int:
    return min(model.rank, MOST_PAIRED)


def panels(model: Model) -> list[tuple[int, ...]]:
    return list(combinations(range(paired(model)), 2))


def pairs(marks: Marks, size: Size) -> Figure:
    """The lower triangle, with one scale for every axis."""
    model = marks.model
    side = paired(model) - 1
    whole = Viewport.around((0, 1, 0, 1), size, False)
    width, height = ((total - PANEL_GAP * (side - 1)) / side for total in (whole.width, whole.height))
    panel_size = Size(round(width) + theme.LEFT + theme.RIGHT, round(height) + theme.TOP + theme.BOTTOM)
    clouds = [planes.score_cloud(model, axes) for axes in panels(model)]
    unit = max(Viewport.around(cloud.bounds(marks), panel_size, True).units[0] for cloud in clouds)
    traces: list[Trace] = []
    layout: dict[str, Any] = {"images": [], "dragmode": "lasso", "selectdirection": "d"}
    for number, ((across, down), cloud) in enumerate(zip(panels(model), clouds, strict=True), 1):
        left, right, bottom, top = cloud.bounds(marks)
        x, y, half_x, half_y = (left + right) / 2, (bottom + top) / 2, unit * width / 2, unit * height / 2
        viewport = Viewport.around((x - half_x, x + half_x, y - half_y, y + half_y), panel_size, False, 0)
        layer = scatter.draw_rows(cloud, marks, viewport, most=scatter.MOST_POINTS // 4)
        suffix = str(number) if number > 1 else ""
        for trace in layer.traces:
            trace["marker"]["size"] = 3.5
            traces.append(
                trace
                | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}", "showlegend": trace["showlegend"] and number == 1}
            )
        layout["images"] += [image | {"xref": f"x{suffix}", "yref": f"y{suffix}"} for image in layer.images]
        for name, other, title, start, extent, total, limits, outer in (
            ("x", "y", cloud.titles[0], across, width, whole.width, viewport[0:2], down == side),
            ("y", "x", cloud.titles[1], side - down, height, whole.height, viewport[2:4], across == 0),
        ):
            low = start * (extent + PANEL_GAP) / total
            layout[f"{name}axis{suffix}"] = theme.axis(
                title * outer,
                **{"domain": [low, min(low + extent / total, 1)], "range": list(limits), "anchor": f"{other}{suffix}"},
                **{"showticklabels": outer, "nticks": 4, "showline": True, "mirror": True, "linecolor": theme.GRID},
            )
    layout["meta"] = {"rows": True, "density": bool(layout["images"]), "panels": len(clouds)}
    return scatter.legend_of(marks, theme.figure(traces, size, layout.pop("xaxis"), layout.pop("yaxis"), **layout))
