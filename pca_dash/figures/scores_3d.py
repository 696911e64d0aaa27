"""The scores on three components."""

from typing import Any

import numpy as np

from pca_dash.figures.render import scatter, theme
from pca_dash.figures.render.axes import component_label, score_title
from pca_dash.figures.render.row_style import RowStyle
from pca_dash.figures.render.scatter import Cloud
from pca_dash.figures.render.theme import Figure, Size, Trace
from pca_dash.figures.render.viewport import Viewport
from pca_dash.figures.scores import with_extremes
from pca_dash.tables.arrays import Array

Camera = tuple[float, float, float, float, float, float]  # the eye, and the point that it looks at
HOME: Camera = 1.1, -1.6, 0.7, 0, 0, -0.2
HALF_VIEW = np.radians(22.5)  # as Plotly has it
MOST_3D_POINTS, MOST_LABELS = 8000, 40


def draw_scores_3d(style: RowStyle, size: Size, camera: Camera = HOME) -> Figure:
    model = style.model
    if camera == HOME and not style.merged:  # on paper no one can step back, and a narrow figure cuts off the titles
        back = max(1, 1.6 * size.height / size.width) * (1 + 40 / size.height)
        camera = HOME[0] * back, HOME[1] * back, HOME[2] * back, *HOME[3:]
    across, up, depth = style.view.axes(model, 3)
    axes = across, depth, up  # Plotly's z is upright
    scores = model.drawn_scores(axes)
    rows = with_extremes(scores, MOST_3D_POINTS)
    names, parts = tuple(component_label(model, axis) for axis in axes), [(rows, 0.9)]
    if style.selected is not None:
        chosen = np.flatnonzero(style.selected)
        chosen = chosen if len(chosen) <= scatter.SELECTED_POINTS else rows[style.selected[rows]]
        parts = [(rows[~style.selected[rows]], 0.25 if style.dark else 0.12), (chosen, 1)]
    traces = [trace for some, opacity in parts for trace in points_in_space(scores, names, some, style, opacity)]
    reach = 1.05 * max(float(np.abs(values).max()) for values in scores)
    if style.view.labels:
        drawn_rows = np.concatenate([some for some, _ in parts])
        traces.append(_labels(np.column_stack(scores), drawn_rows, reach, style, size, camera))
    titles = [score_title(model, axis) for axis in axes]
    return scatter.with_legend(style, space(traces, titles, reach, size, camera))


def _labels(points: Array, rows: Array, reach: float, style: RowStyle, size: Size, camera: Camera) -> Trace:
    """Those that have room as the camera sees them."""
    eye, centre = np.reshape(camera, (2, 3))
    ahead = centre - eye
    right = np.cross(ahead, [0, 0, 1])
    directions = np.array([right, np.cross(right, ahead), ahead])
    directions /= np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1e-9)
    seen = (points / (2 * reach) - eye) @ directions.T
    x, y = seen[:, :2].T / np.maximum(seen[:, 2], 1e-3) * (size.height / 2 / np.tan(HALF_VIEW))
    screen = Viewport(-size.width / 2, size.width / 2, -size.height / 2, size.height / 2, *size)
    named, texts, boxes = scatter.place_labels(Cloud(None, x, y, ("", ""), ("", "")), style, screen, rows, MOST_LABELS)
    sides = np.round((screen.data(boxes[:, 0]) - np.column_stack([x, y])[named]) / boxes[:, 1]).clip(-1, 1).astype(int)
    places = [f"{('middle', 'top', 'bottom')[up]} {('center', 'right', 'left')[side]}" for side, up in sides]
    at = dict(zip("xyz", points[named].T, strict=True))
    said = {"text": list(map(theme.escape, texts)), "textposition": places, "textfont": {"color": theme.INK}}
    return {"type": "scatter3d", "mode": "text", **at, **said, "hoverinfo": "skip", "showlegend": False}


def points_in_space(
    coordinates: list[Array], names: tuple[str, ...], rows: Array, style: RowStyle, opacity: float
) -> list[Trace]:
    size = 2.6 if len(coordinates[0]) < 1000 else 1.6
    traces = scatter.point_traces(dict(zip("xyz", coordinates, strict=True)), names, rows, style, size, opacity)
    for trace in traces:
        del trace["selected"], trace["unselected"]
        trace["marker"].pop("line", None)
        trace |= {"type": "scatter3d", "showlegend": trace["showlegend"] and opacity > 0.5}
    return traces


def space(traces: list[Trace], titles: list[str], reach: float, size: Size, camera: Camera = HOME) -> Figure:
    """A cube with the same scale on its three axes."""
    eye, centre = (dict(zip("xyz", point, strict=True)) for point in (camera[:3], camera[3:]))
    scene: dict[str, Any] = {"aspectmode": "cube", "dragmode": "turntable", "camera": {"eye": eye, "center": centre}}
    for name, title in zip("xyz", titles, strict=True):
        lines = {"gridcolor": theme.GRID, "zerolinecolor": theme.ZERO, "showspikes": False}
        scene[f"{name}axis"] = {"title": {"text": title}, "range": [-reach, reach], **lines}
    drawn = theme.figure(traces, size, {}, {}, scene=scene, margin=dict.fromkeys("lrtb", 0))
    del drawn["layout"]["xaxis"], drawn["layout"]["yaxis"]
    return drawn
