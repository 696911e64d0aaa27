"""One component's variables, as bars or as a line."""

from typing import Literal

import numpy as np

from pca_dash.core.model import Model
from pca_dash.figures.loading_lines import sequence, sequence_axis
from pca_dash.figures.render import theme
from pca_dash.figures.render.axes import ROW_HEIGHT, component_label, named_axis
from pca_dash.figures.render.theme import Figure, Size
from pca_dash.tables.arrays import Array
from pca_dash.wording import when

Measure = Literal["loadings", "correlations", "contributions", "cos2"]
TITLES = {"loadings": "Loading", "correlations": "Correlation", "contributions": "Contribution (%)", "cos2": "cos²"}


def measured(model: Model, measure: Measure, components: range | list[int]) -> Array:
    measures = {
        "loadings": model.loadings,
        "correlations": model.correlations,
        "contributions": model.contributions,
        "cos2": model.cos2,
    }
    return measures[measure](components)


def bars_shown(model: Model, size: Size) -> int:
    return min(len(model.variables), max((size.height - theme.TOP - theme.BOTTOM) // ROW_HEIGHT, 3))


def draw_loadings(model: Model, component: int, measure: Measure, size: Size, bounds: Array | None = None) -> Figure:
    """`bounds` are the lower and upper ends of an interval for each loading."""
    values, title = (
        measured(model, measure, [component])[:, 0],
        f"{TITLES[measure]} on {component_label(model, component)}",
    )
    if (positions := sequence(model)) is not None:
        traces = [
            theme.line(positions, values, theme.ACCENT, hoverinfo=None, hovertemplate="%{x}: %{y:.3~f}<extra></extra>")
        ]
        if bounds is not None:
            band = {"fill": "toself", "fillcolor": theme.translucent(theme.ACCENT, 0.2)}
            traces.insert(
                0,
                theme.line(
                    np.r_[positions, positions[::-1]], np.r_[bounds[0], bounds[1][::-1]], theme.ACCENT, width=0, **band
                ),
            )
        x = sequence_axis(model, positions, size)
        return theme.figure(traces, size, x, theme.axis(title, fixedrange=True), dragmode=False, hovermode="x")
    return bars(model, values, title, size, bounds)


def bars(model: Model, values: Array, title: str, size: Size, bounds: Array | None = None) -> Figure:
    shown = np.argsort(-np.abs(values), kind="stable")[: bars_shown(model, size)]
    shown = shown[np.argsort(-values[shown], kind="stable")]
    names = [model.variables[place] for place in shown]
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": values[shown],
        "y": np.arange(len(shown)),
        "hovertext": [theme.under_the_pointer(model.dataset.described(name)) for name in names],
        "hovertemplate": "<b>%{hovertext}</b><br>%{x:.3~f}<extra></extra>",
        "marker": {"color": [theme.ACCENT if value >= 0 else theme.BRICK_LIGHT for value in values[shown]]},
    }
    if bounds is not None:
        below, above = np.abs(bounds[:, shown] - values[shown])
        trace["error_x"] = {"array": above, "arrayminus": below, "color": theme.INK, "thickness": 1, "width": 2}
    y, margin = named_axis(names, size)
    title += when(len(shown) < len(values), f", largest {len(shown)} of {len(values):,}")
    return theme.figure([trace], size, theme.axis(title, fixedrange=True), y, margin=margin, bargap=0.3, dragmode=False)
