"""The scores in the plane of two components."""

from dataclasses import replace
from typing import Any

import numpy as np

from pca_dash.core import new_rows
from pca_dash.core.interpret.ellipses import Ellipse, outlines
from pca_dash.core.model import Model
from pca_dash.core.new_rows import NewRows
from pca_dash.figures.render import scatter, theme
from pca_dash.figures.render.axes import score_title
from pca_dash.figures.render.row_style import CLEAR_ELLIPSES, Categories, RowStyle
from pca_dash.figures.render.scatter import Cloud
from pca_dash.figures.render.theme import Figure, Size, Trace
from pca_dash.figures.render.viewport import Viewport, Window, widened
from pca_dash.tables.arrays import Array, spread

FEW_SELECTED = 3  # rows, which are labelled so that they can be found


def score_cloud(model: Model, axes: tuple[int, ...], standardised: bool = False) -> Cloud:
    x, *others = model.drawn_scores(axes)
    if standardised:
        x, *others = (
            values / size for values, size in zip([x, *others], model.score_spread(axes).tolist(), strict=True)
        )
    key = axes, tuple(model.signs(axes)), standardised
    names, titles = [model.name(axis) for axis in axes], [score_title(model, axis) for axis in axes]
    if not others:
        return Cloud(
            key,
            x,
            np.zeros_like(x),
            (names[0], "none"),
            (titles[0], f"The rows lie on one line: there is no {model.prefix}2"),
        )
    return Cloud(key, x, others[0], (names[0], names[1]), (titles[0], titles[1]))


def ellipses(cloud: Cloud, style: RowStyle) -> list[Ellipse]:
    colouring, kind = style.colouring, style.ellipses
    if kind == "none" or not isinstance(colouring, Categories):
        return []
    found = style.model.remember(
        ("ellipses", cloud.key, colouring.column, style.model.added, kind),
        lambda: outlines(cloud.x, cloud.y, colouring.codes, kind),
    )
    return [ellipse for ellipse in found if ellipse.level < colouring.real]


def home_window(cloud: Cloud, style: RowStyle) -> Window:
    window = cloud.bounds(style)
    for ellipse in ellipses(cloud, style):
        window = widened(window, ellipse.outline)
    return window


def draw_scores(style: RowStyle, size: Size, zoom: Window | None = None, new: NewRows | None = None) -> Figure:
    model, view = style.model, style.view
    axes = view.axes(model)
    cloud = replace(score_cloud(model, axes), equal=view.equal)
    others = _unfitted(style, axes, new)
    window = home_window(cloud, style)
    for trace in others:
        window = widened(window, np.column_stack([trace["x"], trace["y"]]))
    viewport = Viewport.around(zoom, size, view.equal, 0) if zoom else Viewport.around(window, size, view.equal)
    layer = scatter.draw_rows(cloud, style, viewport)
    traces = [*layer.traces, *others]
    if view.labels:
        traces += scatter.row_labels(cloud, style, viewport, layer.rows)
    elif style.merged and style.selected is not None and np.count_nonzero(style.selected) <= FEW_SELECTED:
        traces += scatter.row_labels(cloud, style, viewport, np.flatnonzero(style.selected))
    drawn = scatter.figure(cloud, style, viewport, size, traces, layer)
    drawn["layout"]["shapes"] = _ellipse_shapes(cloud, style, filled=not layer.images)
    return drawn


def _ellipse_shapes(cloud: Cloud, style: RowStyle, filled: bool) -> list[dict[str, Any]]:
    found, colouring = ellipses(cloud, style), style.colouring
    shapes = []
    for level, outline in found:
        assert isinstance(colouring, Categories)
        colour = colouring.colours[level]
        path = "M" + "L".join(f"{x:.5g},{y:.5g}" for x, y in outline.tolist()) + "Z"
        fill = theme.translucent(colour, 0.07 if filled and len(found) <= CLEAR_ELLIPSES else 0)
        line = {"color": colour, "width": 1}
        # Plotly leaves old shapes behind in the layer "between".
        shapes.append({"type": "path", "path": path, "line": line, "fillcolor": fill, "layer": "above"})
    return shapes


def _unfitted(style: RowStyle, axes: tuple[int, ...], new: NewRows | None) -> list[Trace]:
    model, traces = style.model, []

    def add(points: Array, names: list[str], title: str, total: int, symbol: str) -> None:
        said = title if total == len(names) else f"{title} (a sample of {total:,})"
        traces.append(scatter.other_rows(np.pad(points, [(0, 0), (0, 2 - len(axes))]), names, said, symbol))

    if style.view.hollow and model.can_place_excluded:
        excluded = np.flatnonzero(model.prepared.excluded)
        rows, points = new_rows.scores_of(model, excluded[spread(len(excluded), scatter.MOST_POINTS)], axes)
        if len(rows):
            add(
                points,
                model.row_names(rows),
                "excluded",
                len(rows) if len(excluded) <= scatter.MOST_POINTS else len(excluded),
                "triangle-down-open",
            )
    if new and len(new.rows):
        points = new.scores(model.score_weights(axes))
        some = with_extremes(list(points.T), scatter.MOST_POINTS)
        add(points[some], new.names(some), "new rows", len(points), "triangle-up")
    return traces


def with_extremes(axes: list[Array], most: int) -> Array:
    """A sample of rows that keeps the extreme ones."""
    if len(axes[0]) <= most:
        return np.arange(len(axes[0]))
    return np.union1d(
        spread(len(axes[0]), most - scatter.EXTREME_POINTS), scatter.extremes(axes, scatter.EXTREME_POINTS)
    )
