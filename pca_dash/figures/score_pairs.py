"""The scores on every pair of the first components."""

from itertools import combinations
from typing import Any

from pca_dash.core.model import Model
from pca_dash.figures.render import scatter, theme
from pca_dash.figures.render.row_style import RowStyle
from pca_dash.figures.render.theme import Figure, Size, Trace
from pca_dash.figures.render.viewport import Viewport
from pca_dash.figures.scores import score_cloud
from pca_dash.wording import when

MOST_PAIRED = 4
MOST_LABELS = 30  # in a panel
PANEL_GAP = 8  # pixels


def paired(model: Model) -> int:
    return min(model.rank, MOST_PAIRED)


def panels(model: Model) -> list[tuple[int, ...]]:
    return list(combinations(range(paired(model)), 2))


def draw_pairs(style: RowStyle, size: Size) -> Figure:
    """The lower triangle, with one scale for every axis."""
    model = style.model
    side = paired(model) - 1
    whole = Viewport.around((0, 1, 0, 1), size, False)
    width, height = ((total - PANEL_GAP * (side - 1)) / side for total in (whole.width, whole.height))
    panel_size = Size(round(width) + theme.LEFT + theme.RIGHT, round(height) + theme.TOP + theme.BOTTOM)
    clouds = [score_cloud(model, axes) for axes in panels(model)]
    unit = max(Viewport.around(cloud.bounds(style), panel_size, True).units[0] for cloud in clouds)
    traces: list[Trace] = []
    layout: dict[str, Any] = {}
    images: list[dict[str, Any]] = []
    for number, ((across, down), cloud) in enumerate(zip(panels(model), clouds, strict=True), 1):
        left, right, bottom, top = cloud.bounds(style)
        x, y, half_x, half_y = (left + right) / 2, (bottom + top) / 2, unit * width / 2, unit * height / 2
        viewport = Viewport.around((x - half_x, x + half_x, y - half_y, y + half_y), panel_size, False, 0)
        layer = scatter.draw_rows(cloud, style, viewport, share=4)
        suffix = str(number) if number > 1 else ""
        for trace in layer.traces:
            trace["marker"]["size"] = 3.5 * style.view.point_size
        if style.view.labels:
            layer.traces.extend(scatter.row_labels(cloud, style, viewport, layer.rows, MOST_LABELS))
        for trace in layer.traces:
            traces.append(
                trace
                | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}", "showlegend": trace["showlegend"] and number == 1}
            )
        images += [image | {"xref": f"x{suffix}", "yref": f"y{suffix}"} for image in layer.images]
        for name, other, title, start, extent, total, limits, outer in (
            ("x", "y", cloud.titles[0], across, width, whole.width, viewport[0:2], down == side),
            ("y", "x", cloud.titles[1], side - down, height, whole.height, viewport[2:4], across == 0),
        ):
            low = start * (extent + PANEL_GAP) / total
            layout[f"{name}axis{suffix}"] = theme.axis(
                when(outer, title),
                fixedrange=True,
                **{"domain": [low, min(low + extent / total, 1)], "range": list(limits), "anchor": f"{other}{suffix}"},
                **{"showticklabels": outer, "showline": True, "mirror": True, "linecolor": theme.GRID},
                ticklabeloverflow="hide past domain",
                dtick=float(f"{unit * min(extent / 3.2, 70):.1g}"),
            )
    layout |= scatter.selectable(images, (unit, unit))
    return scatter.with_legend(style, theme.figure(traces, size, layout.pop("xaxis"), layout.pop("yaxis"), **layout))
