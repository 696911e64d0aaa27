"""T² against Q, with their limits."""

import numpy as np

from pca_dash.core.diagnostics import outliers
from pca_dash.core.diagnostics.outliers import Distances
from pca_dash.core.diagnostics.residuals import room
from pca_dash.core.model import Model
from pca_dash.core.new_rows import NewRows
from pca_dash.figures.render import scatter, theme
from pca_dash.figures.render.row_style import RowStyle
from pca_dash.figures.render.scatter import Cloud
from pca_dash.figures.render.theme import Figure, Size, Trace
from pca_dash.figures.render.viewport import Viewport, Window, widened
from pca_dash.tables.arrays import Array

T2_TITLE = "Far out within the components (T²)"
Q_TITLE = "Far from the components (Q)"
NAMED_EXTREMES = 12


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
    model = style.model
    cloud, found = distance_cloud(model, kept), outliers.of_fitted_rows(model, kept)
    judged, others = [(found, "", theme.BRICK)], []
    window = widened(cloud.bounds(style), np.zeros((1, 2)))
    if new and len(new.rows):
        of_new = new.distances(model, kept)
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
    traces += [*layer.traces, *others, scatter.row_labels(cloud, style, viewport, named)]
    return scatter.figure(cloud, style, viewport, size, traces, layer)


def _limit_lines(found: Distances, whose: str, colour: str, viewport: Viewport) -> list[Trace]:
    """Each level's two limits as one corner. They are named in the legend, where names cannot collide."""
    traces = []
    for level, dash, t2, q in zip(outliers.LEVELS[1:], ("dot", "dash"), found.t2_limits, found.q_limits, strict=True):
        x, y = min(t2, 2 * viewport.right - viewport.left), min(q, 2 * viewport.top - viewport.bottom)
        corner = [0, x, x], [y, y * room(np.array([x]), found.t2_ceiling).item(), min(viewport.bottom, 0)]
        traces.append(theme.line(*corner, colour, dash, 1.2, name=f"{level}{whose}", showlegend=True))
    return traces
