"""T² against Q, with their limits."""

import numpy as np

from pca_dash.core.diagnostics import outliers
from pca_dash.core.diagnostics.outliers import Distances, Yardstick
from pca_dash.core.diagnostics.residuals import room
from pca_dash.core.model import Model
from pca_dash.core.new_rows import NewRows
from pca_dash.figures.render import labels, scatter, theme
from pca_dash.figures.render.row_style import RowStyle
from pca_dash.figures.render.scatter import Cloud
from pca_dash.figures.render.theme import Figure, Size, Trace
from pca_dash.figures.render.viewport import Viewport, Window, widened, within
from pca_dash.tables.arrays import Array
from pca_dash.wording import figure

T2_TITLE = "Far out within the components (T²)"
Q_TITLE = "Far from the components (Q)"
NAMED_EXTREMES = 12
MOST_WILD, WILD = 3, 3  # rows; and times


def has_q(found: Distances) -> bool:
    return bool(np.isfinite(found.q_limits.unusual) or found.q.any())


def distance_cloud(model: Model, kept: int) -> Cloud:
    """With every component kept Q is zero, and the rows are spread out by their number instead."""
    found = outliers.of_fitted_rows(model, kept)
    if has_q(found):
        return Cloud(("distances", kept), found.t2, found.q, ("T²", "Q"), (T2_TITLE, Q_TITLE), equal=False)
    return Cloud(("distances", kept), found.t2, model.rows + 1.0, ("T²", "row"), (T2_TITLE, "Row number"), equal=False)


def new_points(model: Model, kept: int, new: NewRows, found: Distances) -> Array:
    return np.column_stack([found.t2, found.q if has_q(outliers.of_fitted_rows(model, kept)) else new.rows + 1.0])


def draw_distances(
    style: RowStyle, kept: int, size: Size, zoom: Window | None = None, new: NewRows | None = None
) -> Figure:
    model = style.model.principal
    cloud, found = distance_cloud(model, kept), outliers.of_fitted_rows(model, kept)
    judged, others = [(found, "", theme.BRICK)], []
    wild = _wild(found)
    left, right, bottom, top = cloud.bounds(style)
    if len(wild):  # they would squeeze all others into a corner, so they stand at the edge
        right, top = (float(np.delete(values, wild).max()) for values in (cloud.x, cloud.y))
    window = widened((left, right, bottom, top), np.zeros((1, 2)))
    if new and len(new.rows):
        of_new = new.distances(Yardstick.of(model, kept))
        points = new_points(model, kept, new, of_new)
        some = of_new.ranked(scatter.MOST_POINTS)
        title = "new rows" if len(some) == len(points) else f"new rows (the oddest of {len(points):,})"
        others.append(scatter.other_rows(points[some], new.names(some), title, "triangle-up"))
        judged.append((of_new, ", new rows", theme.MUTED))
        window = widened(window, points)
    for limits, _, _ in judged:
        window = widened(
            window, np.nan_to_num(np.array([[limits.t2_limits.extreme, limits.q_limits.extreme]]), posinf=0)
        )
    viewport = Viewport.around(zoom, size, False, 0) if zoom else Viewport.around(window, size, False)
    layer = scatter.draw_rows(cloud, style, viewport)
    named = layer.rows if style.view.labels else found.ranked(NAMED_EXTREMES, np.flatnonzero(found.level == 2))
    traces = [trace for limits in judged if not found.why_unjudged for trace in _limit_lines(*limits, viewport)]
    traces += [*layer.traces, *others, *scatter.row_labels(cloud, style, viewport, named)]
    traces += [] if zoom else _at_the_edge(model, cloud, wild, viewport)
    return scatter.figure(cloud, style, viewport, size, traces, layer)


def _wild(found: Distances) -> Array:
    """The few rows that lie many times as far out as the limits, and as any other row."""
    few = found.ranked(MOST_WILD + 1)
    if found.why_unjudged or len(few) <= MOST_WILD or not has_q(found):
        return few[:0]
    far = np.maximum(found.t2[few] / found.t2_limits.extreme, found.q[few] / found.q_limits.extreme)
    return np.asarray(few[far > WILD * max(far.min(), 1)])


def _at_the_edge(model: Model, cloud: Cloud, rows: Array, viewport: Viewport) -> list[Trace]:
    rows = rows[~within(viewport.window, cloud.x[rows], cloud.y[rows])]
    if not len(rows):
        return []
    real = np.column_stack([cloud.x[rows], cloud.y[rows]])
    points = np.minimum(real, viewport.data(np.array([viewport.width, viewport.height]) - 2 * labels.GAP))
    names = model.row_names(model.rows[rows], 16)
    texts = [f"{name}: T² {figure(t2)}, Q {figure(q)}" for name, (t2, q) in zip(names, real.tolist(), strict=True)]
    placed, boxes = labels.place(points, texts, viewport)
    marker = {"symbol": "triangle-ne", "size": 9, "color": theme.BRICK}
    said = {
        "hoverinfo": "text",
        "hovertext": list(map(theme.escape, texts)),
        "name": "off the scale",
        "showlegend": True,
    }
    marks = (
        theme.line(points[:, 0], points[:, 1], theme.BRICK, mode="markers", marker=marker, legendgroup="marks") | said
    )
    return [marks, labels.trace([texts[label] for label in placed], boxes, viewport, theme.BRICK)]


def _limit_lines(found: Distances, whose: str, colour: str, viewport: Viewport) -> list[Trace]:
    """Each level's two limits as one corner. They are named in the legend, where names cannot collide."""
    traces = []
    for level, dash, t2, q in zip(outliers.LEVELS[1:], ("dot", "dash"), found.t2_limits, found.q_limits, strict=True):
        x, y = min(t2, 2 * viewport.right - viewport.left), min(q, 2 * viewport.top - viewport.bottom)
        corner = [0, x, x], [y, y * room(np.array([x]), found.t2_ceiling).item(), min(viewport.bottom, 0)]
        traces.append(
            theme.line(*corner, colour, dash, 1.2, name=f"{level}{whose}", showlegend=True, legendgroup="marks")
        )
    return traces
