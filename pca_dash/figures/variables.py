"""Pictures of the variables: bars or a line for one component, a heat map for all, and the correlation circle."""

from typing import Any, Literal

import numpy as np

from pca_dash.core.interpret.associations import correlation
from pca_dash.core.model import Model
from pca_dash.figures import labels, planes, theme
from pca_dash.figures.arrows import Arrows, strongest
from pca_dash.figures.theme import Figure, Size
from pca_dash.figures.viewport import Viewport
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Role
from pca_dash.tables.infer import vocabulary
from pca_dash.tables.infer.roles import LONG_RUN
from pca_dash.wording import shorten

Measure = Literal["loadings", "correlations", "contributions", "cos2"]
TITLES = {"loadings": "Loading", "correlations": "Correlation", "contributions": "Contribution (%)", "cos2": "cos²"}
ROW_HEIGHT = 15
MOST_HEAT_ROWS, MOST_HEAT_COLUMNS = 300, 20
MOST_SUPPLEMENTARY = 12


def measured(model: Model, measure: Measure, components: range | list[int]) -> Array:
    measures = {
        "loadings": model.loadings,
        "correlations": model.correlations,
        "contributions": model.contributions,
        "cos2": model.cos2,
    }
    return measures[measure](components)


def sequence(model: Model) -> Array | None:
    """The wavelengths or years, if the variables are named by such a run."""
    if len(model.variables) < LONG_RUN or vocabulary.position(model.variables[0]) is None:
        return None
    positions = np.array([vocabulary.position(name) for name in model.variables], float)
    steps = np.diff(positions)
    return positions if np.all(steps > 0) or np.all(steps < 0) else None


def bars_shown(model: Model, size: Size) -> int:
    return min(len(model.variables), max((size.height - theme.TOP - theme.BOTTOM) // ROW_HEIGHT, 3))


def _named_axis(names: list[str], size: Size) -> tuple[dict[str, Any], dict[str, int]]:
    """A vertical axis of variables, naming as many as fit, and the margins that it needs."""
    step = -(-len(names) * (ROW_HEIGHT - 2) // max(size.height - theme.TOP - theme.BOTTOM, 1))
    said = [shorten(name, 20, names) for name in names[::step]]
    axis = theme.axis(
        tickvals=list(range(0, len(names), step)),
        ticktext=[theme.escape(name) + " " for name in said],
        range=[len(names) - 0.5, -0.5],
        showgrid=False,
        zeroline=False,
        fixedrange=True,
    )
    return axis, {
        "l": int(min(max(map(labels.width, said)) + 6, size.width / 2)),
        "r": theme.RIGHT,
        "t": theme.TOP,
        "b": theme.BOTTOM,
    }


def one_component(model: Model, component: int, measure: Measure, size: Size, bounds: Array | None = None) -> Figure:
    """`bounds` are the lower and upper ends of an interval for each loading."""
    values, title = measured(model, measure, [component])[:, 0], f"{TITLES[measure]} on PC{component + 1}"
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
        x = theme.axis("Variable", fixedrange=True, zeroline=False, exponentformat="none")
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
    y, margin = _named_axis(names, size)
    return theme.figure([trace], size, theme.axis(title, fixedrange=True), y, margin=margin, bargap=0.3, dragmode=False)


def heat_map(model: Model, kept: int, measure: Measure, size: Size) -> Figure:
    values = measured(model, measure, range(min(kept, MOST_HEAT_COLUMNS)))
    if sequence(model) is not None:
        shown = np.arange(0, len(values), -(-len(values) // MOST_HEAT_ROWS))
    else:
        shown = model.strongest(range(values.shape[1]), MOST_HEAT_ROWS)
    values, names = values[shown], [model.variables[place] for place in shown]
    top, signed = float(np.abs(values).max()), measure in ("loadings", "correlations")
    y, margin = _named_axis(names, size)
    cells = {
        "type": "heatmap",
        "z": values,
        "x": np.arange(1, values.shape[1] + 1),
        "hovertext": [[theme.under_the_pointer(model.dataset.described(name))] * values.shape[1] for name in names],
        "hovertemplate": "<b>%{hovertext}</b><br>PC%{x}: %{z:.3~f}<extra></extra>",
        "colorscale": [[0, theme.BRICK], [0.5, theme.PAPER], [1, theme.ACCENT]]
        if signed
        else [[0, theme.PAPER], [1, theme.ACCENT]],
        **{"zmin": -top * signed, "zmax": top, "xgap": 2, "ygap": int(len(names) <= 40)},
        "colorbar": {"thickness": 8, "outlinewidth": 0, "xpad": 4, "nticks": 5},
    }
    ticks = list(range(1, values.shape[1] + 1, 1 + values.shape[1] // 11))
    x = theme.axis("Component", tickvals=ticks, showgrid=False, zeroline=False, fixedrange=True)
    return theme.figure([cells], size, x, y, margin=margin | {"r": 56}, dragmode=False)


def circle_arrows(model: Model, axes: tuple[int, ...], most: int, added: tuple[str, ...], size: Size) -> Arrows:
    """The strongest variables, and the supplementary columns."""
    correlations = model.correlations(axes)
    shown = strongest(model.variables, correlations, most, added)
    extra = model.prepared.named(Role.SUPPLEMENTARY)
    extra = list(dict.fromkeys([*(name for name in added if name in extra), *extra]))[:MOST_SUPPLEMENTARY]

    def against_scores(name: str) -> Array:
        return np.nan_to_num(
            correlation(model.of_fitted(model.dataset.values(name)), np.stack(model.drawn_scores(axes)).T)
        )

    tips = np.pad(np.vstack([*map(against_scores, extra), correlations[shown]]), [(0, 0), (0, 2 - len(axes))])
    names = [*extra, *(model.variables[place] for place in shown)]
    return Arrows(
        names,
        tips,
        np.sum(tips**2, axis=1),
        Viewport.around((-1.05, 1.05, -1.05, 1.05), size, True),
        len(extra),
        model.dataset.described,
    )


def circle(model: Model, axes: tuple[int, ...], arrows: Arrows, marked: tuple[str, ...], size: Size) -> Figure:
    angles, viewport = np.linspace(0, 2 * np.pi, 91), arrows.viewport
    titles = [*(planes.axis_title(model, axis) for axis in axes), ""]
    x = theme.axis(
        titles[0], range=[viewport.left, viewport.right], fixedrange=True, dtick=0.5 if size.width > 400 else 1
    )
    y = theme.axis(titles[1], range=[viewport.bottom, viewport.top], fixedrange=True, dtick=0.5)
    traces = [theme.line(np.cos(angles), np.sin(angles), theme.ZERO, width=1), *arrows.traces(marked)]
    return theme.figure(traces, size, x, y, dragmode=False)
