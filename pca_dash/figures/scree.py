"""The scree: each component's share of the variance, against that of shuffled data."""

import numpy as np

from pca_dash.core.diagnostics import how_many
from pca_dash.core.model import Model
from pca_dash.figures.render import theme
from pca_dash.figures.render.axes import component_axis, share_axis
from pca_dash.figures.render.theme import Figure, Size

LEAST_BARS = 30


def bars_shown(model: Model, kept: int) -> int:
    """With hundreds of components the first few would be slivers, so the long flat tail is cut."""
    return model.rank if model.rank <= LEAST_BARS + 10 else min(model.rank, max(LEAST_BARS, kept + kept // 4 + 2))


def draw_scree(model: Model, kept: int, size: Size, shuffled: bool = True) -> Figure:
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
    x, y = component_axis(title, shown, size), share_axis("Variance", float(top) * 1.05)
    return theme.figure(traces, size, x, y, bargap=0.18 if shown < 100 else 0, dragmode=False, hovermode="x")
