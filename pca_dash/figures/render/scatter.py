"""The one way that rows are drawn: as points if they are few, and otherwise as an image under the extreme ones."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pca_dash.figures.render import callouts, labels, raster, theme
from pca_dash.figures.render.row_style import Categories, RowStyle, Scale
from pca_dash.figures.render.theme import Figure, Size, Trace
from pca_dash.figures.render.viewport import Viewport, Window, within
from pca_dash.tables.arrays import Array, spread
from pca_dash.wording import shorten

MOST_POINTS, MOST_ON_PAPER = 2000, 10_000  # a file can wait for more, and they stay vectors in it
SIZES = {MOST_POINTS + 1: 3, 1001: 4, 301: 5.5, 0: 7}  # of a point, from so many rows
EXTREME_POINTS = 100
SELECTED_POINTS = 300  # so few would be lost in an image
MOST_LABELS, EXTREME_LABELS = 250, 10
FAINT, FAINT_IN_THE_DARK = 0.47, 0.65  # the opacity of rows behind arrows


@dataclass(frozen=True, eq=False)
class Cloud:
    """Two coordinates for each fitted row."""

    key: Hashable  # tells it from the other clouds of its model
    x: Array
    y: Array
    names: tuple[str, str]
    titles: tuple[str, str]
    equal: bool = True

    def bounds(self, style: RowStyle) -> Window:
        def find() -> Window:
            return float(self.x.min()), float(self.x.max()), float(self.y.min()), float(self.y.max())

        return style.model.remember(("bounds", self.key), find)


class Layer(NamedTuple):
    traces: list[Trace]
    images: list[dict[str, Any]]
    rows: Array  # those drawn as points


def draw_rows(cloud: Cloud, style: RowStyle, viewport: Viewport, faint: bool = False, share: int = 1) -> Layer:
    """A panel among several has one `share` of the points."""
    most = (MOST_POINTS if style.merged else MOST_ON_PAPER) // share
    rows, source = np.arange(min(len(cloud.x), most)), None
    if len(cloud.x) > most:
        key = "rows", cloud.key, style.look, viewport, most
        rows, source = style.model.remember(key, lambda: _many_rows(cloud, style, viewport, most))
    size = 4 if source else next(size for least, size in SIZES.items() if len(rows) >= least)
    faded = FAINT_IN_THE_DARK if style.dark else FAINT
    axes = {"x": cloud.x, "y": cloud.y}
    traces = point_traces(axes, cloud.names, rows, style, size - 1 if faint else size, faded if faint else 0.9)
    if source is None:
        return Layer(traces, [], rows)
    image = raster.placed(source, viewport) | {"opacity": faded if faint and style.selected is None else 1}
    return Layer(traces, [image], rows)


def _many_rows(cloud: Cloud, style: RowStyle, viewport: Viewport, most: int) -> tuple[Array, str | None]:
    left, right, bottom, top = cloud.bounds(style)
    in_view = None
    if not within(viewport.window, np.array([left, right]), np.array([bottom, top])).all():
        in_view = np.flatnonzero(within(viewport.window, cloud.x, cloud.y))
        if len(in_view) <= most:
            return in_view, None
    rows = style.model.remember(("extremes", cloud.key), lambda: extremes([cloud.x, cloud.y], EXTREME_POINTS))
    rows = rows[: EXTREME_POINTS * min(most, MOST_POINTS) // MOST_POINTS]
    if style.selected is not None and np.count_nonzero(style.selected) <= SELECTED_POINTS:
        rows = np.union1d(rows, np.flatnonzero(style.selected))
    if len(cloud.x if in_view is None else in_view) > raster.MOST_DOTS:
        return rows, raster.density(cloud.x, cloud.y, style, viewport)
    return rows, raster.dots(cloud.x, cloud.y, np.arange(len(cloud.x)) if in_view is None else in_view, style, viewport)


def extremes(axes: list[Array], most: int) -> Array:
    """The rows furthest from the origin, the furthest first, with each axis in units of its own spread."""
    sample = spread(len(axes[0]), 5000)
    distance = sum(np.square(axis * (1 / (float(axis[sample].std()) or 1))) for axis in axes)
    assert isinstance(distance, np.ndarray)
    # A bar taken from the sample spares most rows the sort.
    far = np.flatnonzero(distance >= np.sort(distance[sample])[-min(most, len(sample))])
    if len(far) > most:
        far = far[np.argpartition(-distance[far], most)[:most]]
    return np.asarray(far[np.argsort(-distance[far], kind="stable")])


def point_traces(
    axes: dict[str, Array], names: tuple[str, ...], rows: Array, style: RowStyle, size: float, opacity: float
) -> list[Trace]:
    """A trace for each colour."""
    colouring, filled = style.colouring, style.model.prepared.filled
    hover = np.array(style.hover(rows), object)
    template = "%{text}<br>" + ", ".join(
        f"{theme.escape(name)} %{{{axis}:.4~g}}" for axis, name in zip(axes, names, strict=True)
    )
    traces = []
    for name, part, paint in _by_colour(style, rows):
        some = rows[part]
        marker = {"size": size * style.view.point_size, "opacity": opacity, **paint}
        if style.shapes:
            marker["symbol"] = np.array(list(theme.SYMBOLS))[style.shapes.codes[some]].tolist()
        if filled is not None and filled[some].any():
            marker["line"] = {"color": theme.INK, "width": filled[some].astype(np.float32) * min(size / 6, 1)}
        trace = {
            "type": "scatter",
            "mode": "markers",
            **{axis: values[some] if len(some) else [None] for axis, values in axes.items()},  # or the legend omits it
            "text": hover[part].tolist(),
            "hovertemplate": template + "<extra></extra>",
            "name": theme.escape(shorten(name, 22)),
            "showlegend": bool(name and colouring.column) and not style.shapes,
            "marker": marker,
            "selected": {"marker": {"opacity": 1}},
            "unselected": {"marker": {"opacity": 0.25 if style.dark else 0.15}},
        }
        if "z" in axes:
            trace["customdata"] = style.model.rows[some]  # in space, a click gives a point and no position
        elif style.selected is not None:
            trace["selectedpoints"] = np.flatnonzero(style.selected[some]).tolist()
        traces.append(trace)
    return traces


def _by_colour(style: RowStyle, rows: Array) -> list[tuple[str, Array, dict[str, Any]]]:
    colouring = style.colouring
    if isinstance(colouring, Categories):
        codes = colouring.codes[rows]
        if style.merged and colouring.column:
            return [("", np.arange(len(rows)), {"color": np.array(colouring.colours)[codes].tolist()})]
        return [
            (name, np.flatnonzero(codes == code), {"color": colour})
            for code, (name, colour) in enumerate(zip(colouring.names, colouring.colours, strict=True))
            if colouring.counts[code]
        ]
    values = colouring.values[rows]
    missing = np.isnan(values)
    gaps = [("no value", np.flatnonzero(missing), {"color": theme.NEUTRAL})] if missing.any() else []
    return [*gaps, ("", np.flatnonzero(~missing), {"color": values[~missing], "coloraxis": "coloraxis"})]


def row_labels(cloud: Cloud, style: RowStyle, viewport: Viewport, rows: Array, most: int = MOST_LABELS) -> list[Trace]:
    named, texts, boxes = place_labels(cloud, style, viewport, rows, most, as_callouts=not style.merged)
    lines = [] if style.merged else callouts.leaders(np.column_stack([cloud.x[named], cloud.y[named]]), boxes, viewport)
    return [*lines, labels.trace(texts, boxes, viewport, theme.INK)]


def place_labels(
    cloud: Cloud, style: RowStyle, viewport: Viewport, rows: Array, most: int, as_callouts: bool = False
) -> tuple[Array, list[str], Array]:
    """The rows whose labels have room, their labels and the boxes. The selected go first, then those furthest out."""
    rows = rows[within(viewport.window, cloud.x[rows], cloud.y[rows])]
    if style.view.labels and style.view.labelled == "selected":
        rows = rows[:0] if style.selected is None else rows[style.selected[rows]]
    most = min(most, EXTREME_LABELS) if style.view.labels and style.view.labelled == "extreme" else most
    points = np.column_stack([cloud.x[rows], cloud.y[rows]])
    order = np.argsort(-np.hypot(*(points / viewport.units).T), kind="stable")
    if style.selected is not None:
        order = order[np.argsort(~style.selected[rows[order]], kind="stable")]
    order = order[:most]
    texts = style.model.row_names(style.model.rows[rows[order]], 20)
    if as_callouts:
        some = spread(len(cloud.x), MOST_ON_PAPER)
        placed, boxes = callouts.place(points[order], texts, np.column_stack([cloud.x[some], cloud.y[some]]), viewport)
    else:
        placed, boxes = labels.place(points[order], texts, viewport)
    return rows[order[placed]], [texts[label] for label in placed], boxes


def other_rows(points: Array, names: list[str], title: str, symbol: str) -> Trace:
    """Rows that are shown but were not fitted."""
    return {
        "type": "scatter",
        "mode": "markers",
        "x": points[:, 0],
        "y": points[:, 1],
        "text": [theme.escape(shorten(name, 60)) for name in names],
        "hovertemplate": f"<b>%{{text}}</b><br>{title}<br>%{{x:.4~g}}, %{{y:.4~g}}<extra></extra>",
        "name": title,
        "showlegend": True,
        "marker": {"symbol": symbol, "size": 7 if len(points) < 300 else 5, "color": theme.INK, "opacity": 0.75},
    }


def with_legend(style: RowStyle, drawn: Figure) -> Figure:
    """Add what a figure needs to explain its colours and shapes when it stands alone."""
    colouring, title = style.colouring, theme.escape(shorten(style.colouring.column, 22))
    legend: dict[str, Any] = {"itemsizing": "constant", "font": {"color": theme.INK}}
    if isinstance(colouring, Scale):
        drawn["layout"]["coloraxis"] = {
            "colorscale": [[step / (len(theme.VIRIDIS) - 1), colour] for step, colour in enumerate(theme.VIRIDIS)],
            "cmin": colouring.low,
            "cmax": colouring.high,
            "showscale": False,
            "colorbar": {
                **{
                    "title": {"text": title},
                    "thickness": 12,
                    "len": 0.45,
                    "y": 0,
                    "yanchor": "bottom",
                    "outlinewidth": 0,
                },
                **{"tickvals": [colouring.low, colouring.high], "ticktext": list(colouring.ends)},
            },
        }
    elif not style.shapes:
        legend["title"] = {"text": title}
    drawn["layout"]["legend"] = legend
    nowhere = {"type": "scatter3d", "z": [None]} if "scene" in drawn["layout"] else {}
    if style.model.prepared.filled is not None and style.model.prepared.filled.any() and not (style.merged or nowhere):
        ring = {"mode": "markers", "marker": {"symbol": "circle-open", "color": theme.INK}, "legendgroup": "marks"}
        drawn["data"].append({"x": [None], "y": [None], "name": "gaps filled", "showlegend": True} | ring)
    if style.shapes:  # a trace would show the shape of its first point, as if its colour went with that shape
        for column, keys in style.legend.items():
            group = {"legendgroup": column, "legendgrouptitle": {"text": theme.escape(shorten(column, 22))}}
            for key in keys:
                marker = {"symbol": key.symbol, "color": key.colour}
                look = (
                    {"mode": "markers", "marker": marker} if key.symbol else {"line": {"color": key.colour, "width": 8}}
                )
                name = theme.escape(shorten(key.name, 22))
                drawn["data"].append(
                    {"x": [None], "y": [None], "mode": "lines", "name": name, "showlegend": True}
                    | nowhere
                    | group
                    | look
                )
    return drawn


def figure(cloud: Cloud, style: RowStyle, viewport: Viewport, size: Size, traces: list[Trace], layer: Layer) -> Figure:
    x = theme.axis(cloud.titles[0], range=[viewport.left, viewport.right])
    y = theme.axis(cloud.titles[1], range=[viewport.bottom, viewport.top])
    if cloud.equal:
        y |= {"scaleanchor": "x", "scaleratio": 1}
    return with_legend(style, theme.figure(traces, size, x, y, **selectable(layer.images, viewport.units)))


def selectable(images: list[dict[str, Any]], units: tuple[float, float]) -> dict[str, Any]:
    """The layout of a picture whose rows can be picked. A click comes back with `units`, to tell how near it was."""
    meta = {"units": list(units)}
    return {"images": images, "hoveranywhere": bool(images), "dragmode": "lasso", "selectdirection": "d", "meta": meta}
