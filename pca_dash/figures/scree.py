"""The scree: each component's share of the variance, against that of shuffled data."""

import numpy as np

from pca_dash.core.diagnostics.how_many import Variance
from pca_dash.core.model import Model
from pca_dash.figures.render import theme
from pca_dash.figures.render.axes import component_axis, share_axis
from pca_dash.figures.render.theme import Figure, Size

LEAST_BARS = 30


def bars_shown(rank: int, kept: int) -> int:
    """With hundreds of components the first few would be slivers, so the long flat tail is cut."""
    return rank if rank <= LEAST_BARS + 10 else min(rank, max(LEAST_BARS, kept + kept // 4 + 2))


def draw_scree(model: Model, kept: int, size: Size, shuffled: bool = True) -> Figure:
    return draw_variance(Variance.of(model, shuffled), kept, size)


def draw_variance(variance: Variance, kept: int, size: Size) -> Figure:
    shown = bars_shown(rank := len(variance.eigenvalues), kept)
    numbers, shares = np.arange(1, shown + 1), variance.eigenvalues[:shown] / variance.total
    bars = {
        "type": "bar",
        "x": numbers,
        "y": shares,
        "customdata": variance.eigenvalues[:shown],
        "marker": {"color": [theme.ACCENT] * kept + [theme.FAINT] * (shown - kept), "line": {"width": 0}},
        "hovertemplate": "<b>PC%{x}</b><br>%{y:.1%} of the variance<br>eigenvalue %{customdata:.4~g}<extra></extra>",
        "showlegend": False,
    }
    traces, top = [bars], shares[0]
    if variance.shuffled is not None:
        noise = variance.shuffled[:shown] / variance.total
        top = max(top, noise[0])
        above = max(noise[2 * shown // 3 :].max(), shares[2 * shown // 3 :].max()) + top / 40
        traces += [
            theme.line(numbers, noise, theme.BRICK, "dot"),
            theme.note([shown + 0.4], [above], ["shuffled data"], theme.BRICK, "top left"),
        ]
        top = max(top, above * 1.1)
    title = "Component" if shown == rank and not variance.is_truncated else f"Component (the first {shown})"
    x, y = component_axis(title, shown, size), share_axis("Variance", float(top) * 1.05)
    return theme.figure(traces, size, x, y, bargap=0.18 if shown < 100 else 0, dragmode=False, hovermode="x")
