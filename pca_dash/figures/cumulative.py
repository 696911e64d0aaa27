"""The share of the variance that the first components hold together."""

import numpy as np

from pca_dash.core.diagnostics import how_many
from pca_dash.core.model import Model
from pca_dash.figures.render import theme
from pca_dash.figures.render.axes import component_axis, share_axis
from pca_dash.figures.render.theme import Figure, Size

MOST_MARKERS = 40


def draw_cumulative(model: Model, kept: int, threshold: float, size: Size) -> Figure:
    numbers, totals = np.arange(1, model.rank + 1), np.cumsum(model.shares)
    needed = how_many.for_threshold(model, threshold)
    mode = "lines+markers" if model.rank <= MOST_MARKERS else "lines"
    hover = "<b>%{x} kept</b><br>%{y:.1%} of the variance<extra></extra>"
    curve = theme.line(numbers, totals, theme.FAINT, width=2, mode=mode, hovertemplate=hover, hoverinfo=None)
    sizes = [7 if model.rank <= MOST_MARKERS else 0] * (kept - 1) + [8]
    marker = {"size": sizes, "opacity": 1, "line": {"width": 0}}
    chosen = theme.line(numbers[:kept], totals[:kept], theme.ACCENT, width=2, mode="lines+markers", marker=marker)
    x = component_axis("Components kept", model.rank, size)
    reached = float(totals[kept - 1])
    beyond = f"needs more than {model.rank}" if model.decomposition.truncated else "is lost in the gaps"
    said = f"{threshold * 100:g}% {f'needs {needed}' if needed else beyond}"
    # The curve never rises above the line before it reaches it, nor falls below it afterwards.
    late = (needed or model.rank) > model.rank * 0.4
    lift = 15 / max(size.height - theme.TOP - theme.BOTTOM, 40)
    side = "left" if kept > 0.75 * model.rank else "right"
    label_y = reached - lift * 0.9 if reached > 0.15 else reached + lift * 1.5
    if (not late and side == "left") or (not late and kept > 0.45 * model.rank):
        label_y = reached + lift * 0.9
    traces = [
        theme.line(x["range"], [threshold] * 2, theme.BRICK, "dot"),
        curve | {"marker": {"size": 7}},
        chosen,
        theme.note(
            [x["range"][not late]],
            [threshold + lift * (0.65 if late else -0.75)],
            [f"\N{NO-BREAK SPACE}\N{NO-BREAK SPACE}{said} "],
            theme.BRICK,
            "middle right" if late else "middle left",
        ),
        theme.note([kept], [label_y], [f" {reached:.1%} "], theme.ACCENT, f"middle {side}", weight=600, size=12),
    ]
    y = share_axis("Variance", 1 + 1.6 * lift) | {"tickvals": np.linspace(0, 1, 6)}  # the room above is for words
    return theme.figure(traces, size, x, y, dragmode=False, hovermode="x")
