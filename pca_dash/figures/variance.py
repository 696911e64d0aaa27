"""The scree and the cumulative variance."""

from typing import Any

import numpy as np

from pca_dash.core.diagnostics import how_many
from pca_dash.core.model import Model
from pca_dash.figures import theme
from pca_dash.figures.theme import Figure, Size

LEAST_BARS = 30
MOST_MARKERS = 40


def _component_axis(title: str, shown: int, size: Size) -> dict[str, Any]:
    room = max((size.width - theme.LEFT - theme.RIGHT) // (9 + 7 * len(str(shown))), 2)
    step = next(step for power in range(9) for step in np.array([1, 2, 5]) * 10**power if shown / step <= room)
    ticks = sorted({1, *range(step, shown + 1, step)} - ({1} if step == 2 else set()))
    pad = max(0.6, shown / 50)
    return theme.axis(
        title, range=[1 - pad, shown + pad], tickvals=ticks, showgrid=False, zeroline=False, fixedrange=True
    )


def _share_axis(title: str, top: float) -> dict[str, Any]:
    return theme.axis(title, range=[0, top], tickformat=".1~%", fixedrange=True, nticks=6)


def bars_shown(model: Model, kept: int) -> int:
    """With hundreds of components the first few would be slivers, so the long flat tail is cut."""
    return model.rank if model.rank <= LEAST_BARS + 10 else min(model.rank, max(LEAST_BARS, kept + kept // 4 + 2))


def scree(model: Model, kept: int, size: Size, shuffled: bool = True) -> Figure:
    shown = bars_shown(model, kept)
    numbers, shares = np.arange(1, shown + 1), model.shares[:shown]
    bars = {
        "type": "bar",
        "x": numbers,
        "y": shares,
        "customdata": model.eigenvalues[:shown],
        "marker": {"color": [theme.ACCENT] * kept + [theme.FAINT] * (shown - kept), "line": {"width": 0}},
        "hovertemplate": "<b>PC%{x}</b><br>%{y:.1%} of the variance<br>eigenvalue %{customdata:.4~g}<extra></extra>",
        "showlegend": False,
    }
    traces, top = [bars], shares[0]
    if shuffled:
        noise = how_many.shuffled(model).eigenvalues[:shown] / model.scaling.total_variance
        top = max(top, noise[0])
        above = max(noise[2 * shown // 3 :].max(), shares[2 * shown // 3 :].max()) + top / 40
        traces += [
            theme.line(numbers, noise, theme.BRICK, "dot"),
            theme.note([shown + 0.4], [above], ["shuffled data"], theme.BRICK, "top left"),
        ]
        top = max(top, above * 1.1)
    title = (
        "Component" if shown == model.rank and not model.decomposition.truncated else f"Component (the first {shown})"
    )
    x, y = _component_axis(title, shown, size), _share_axis("Variance", float(top) * 1.05)
    return theme.figure(traces, size, x, y, bargap=0.18 if shown < 100 else 0, dragmode=False, hovermode="x")


def cumulative(model: Model, kept: int, threshold: float, size: Size) -> Figure:
    numbers, totals = np.arange(1, model.rank + 1), np.cumsum(model.shares)
    needed = how_many.for_threshold(model, threshold)
    mode = "lines+markers" if model.rank <= MOST_MARKERS else "lines"
    hover = "<b>%{x} kept</b><br>%{y:.1%} of the variance<extra></extra>"
    curve = theme.line(numbers, totals, theme.FAINT, width=2, mode=mode, hovertemplate=hover, hoverinfo=None)
    sizes = [7 if model.rank <= MOST_MARKERS else 0] * (kept - 1) + [8]
    marker = {"size": sizes, "opacity": 1, "line": {"width": 0}}
    chosen = theme.line(numbers[:kept], totals[:kept], theme.ACCENT, width=2, mode="lines+markers", marker=marker)
    x = _component_axis("Components kept", model.rank, size)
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
            [f" {said} "],
            theme.BRICK,
            "middle right" if late else "middle left",
        ),
        theme.note([kept], [label_y], [f" {reached:.1%} "], theme.ACCENT, f"middle {side}", weight=600, size=12),
    ]
    y = _share_axis("Variance", 1 + 1.6 * lift)
    return theme.figure(traces, size, x, y, dragmode=False, hovermode="x")
