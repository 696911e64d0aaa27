"""The loadings of the first components as lines, where the variables have an order."""

from typing import Any

import numpy as np

from pca_dash.core.interpret.sentences import curve_shape
from pca_dash.core.model import Model
from pca_dash.figures.render import labels, theme
from pca_dash.figures.render.axes import component_label, spectrum_axis
from pca_dash.figures.render.theme import Figure, Size, Trace
from pca_dash.figures.view import View
from pca_dash.tables.arrays import Array
from pca_dash.tables.infer import vocabulary
from pca_dash.tables.infer.roles import LONG_RUN
from pca_dash.wording import when

LINES = 3
MOST_MARKERS = 40
LOOKS = (theme.ACCENT, "solid"), (theme.BRICK, "dash"), (theme.INK, "dot")  # unlike the colours of groups
SIGNS = {"solid": "—", "dash": "- -", "dot": "···"}
KEY_ROOM = 20  # pixels


def shown_components(model: Model, view: View) -> list[int]:
    """Those that are plotted, and then the first."""
    return sorted(list(dict.fromkeys([*view.axes(model), *range(min(LINES, model.rank))]))[:LINES])


def sequence(model: Model) -> Array | None:
    """The variables' places along a line: wavelengths, years, or the order of a series' columns."""
    if model.key.is_spectral:
        return np.array([model.prepared.bands[name] for name in model.variables], float)
    if model.key.is_in_time:
        return np.arange(1.0, len(model.variables) + 1)
    if len(model.variables) < LONG_RUN or vocabulary.position(model.variables[0]) is None:
        return None
    positions = np.array([vocabulary.position(name) for name in model.variables], float)
    steps = np.diff(positions)
    return positions if np.all(steps > 0) or np.all(steps < 0) else None


def sequence_axis(model: Model, positions: Array, size: Size) -> dict[str, Any]:
    if model.key.is_spectral:
        room = np.ptp(positions) / 50  # for the last tick's label
        return spectrum_axis(model.variables, positions, [positions.min() - room, positions.max() + room])
    axis = theme.axis("Variable", fixedrange=True, zeroline=False, exponentformat="none")
    if not model.key.is_in_time:
        return axis
    names = [model.short(name, 12) for name in model.variables]
    step = int(
        np.ceil(
            len(names) * max(map(labels.width, names[:200])) * labels.TYPICAL / (size.width - theme.LEFT - theme.RIGHT)
        )
    )
    ticks = {"tickvals": positions[::step].tolist(), "ticktext": list(map(theme.escape, names[::step]))}
    return axis | ticks | {"range": [0.5, len(names) + 0.5]}


def draw_loading_lines(model: Model, view: View, size: Size) -> Figure:
    components, positions = shown_components(model, view), sequence(model)
    positions = np.arange(1.0, len(model.variables) + 1) if positions is None else positions
    key: list[dict[str, Any]] = []
    traces, width = [], size.width - theme.LEFT - theme.RIGHT
    for component, values, (colour, dash) in zip(components, model.loadings(components).T, LOOKS, strict=False):
        is_few, shape = len(values) <= MOST_MARKERS, curve_shape(model, component)
        said: Trace = {
            "hoverinfo": None,
            "hovertemplate": f"{component_label(model, component)} %{{y:.3~f}}<extra></extra>",
        }
        mode = "lines+markers" if is_few else "lines"
        traces.append(theme.line(positions, values, colour, dash if is_few else "solid", mode=mode, **said))
        text = component_label(model, component, 14) + when(shape and width > 400, f" {shape}")
        text += when(width > 480, f" ({model.shares[component]:.1%})")
        place = {
            "xref": "paper",
            "yref": "paper",
            "x": len(key) / LINES,
            "y": 1,
            "xanchor": "left",
            "yanchor": "bottom",
        }
        key.append(
            {
                "text": f"{SIGNS[dash if is_few else 'solid']} {text}",
                "font": {"color": colour, "size": 12},
                "showarrow": False,
                **place,
            }
        )
    margin = {"l": theme.LEFT, "r": theme.RIGHT, "t": theme.TOP + KEY_ROOM, "b": theme.BOTTOM}
    x, y = sequence_axis(model, positions, size), theme.axis("Loading", fixedrange=True)
    return theme.figure(traces, size, x, y, annotations=key, margin=margin, dragmode=False, hovermode="x")
