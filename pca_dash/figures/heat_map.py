"""Every variable on every kept component."""

import numpy as np

from pca_dash.core.model import Model
from pca_dash.figures.loading_lines import sequence
from pca_dash.figures.loadings import TITLES, Measure, bars_shown, measured
from pca_dash.figures.render import theme
from pca_dash.figures.render.axes import CHARACTER_WIDTH, component_label, named_axis
from pca_dash.figures.render.theme import Figure, Size
from pca_dash.wording import when

MOST_HEAT_ROWS, MOST_HEAT_COLUMNS = 300, 20
BAR = 56  # pixels for the scale


def draw_heat_map(model: Model, kept: int, measure: Measure, size: Size, is_grey: bool = False) -> Figure:
    values = measured(model, measure, range(min(kept, MOST_HEAT_COLUMNS)))
    if sequence(model) is not None:
        shown = np.arange(0, len(values), -(-len(values) // MOST_HEAT_ROWS))
    else:
        shown = model.strongest(range(values.shape[1]), bars_shown(model, size))
    values, names = values[shown], [model.variables[place] for place in shown]
    top, signed = float(np.abs(values).max()), measure in ("loadings", "correlations")
    y, margin = named_axis(names, size)
    components = [component_label(model, component) for component in range(values.shape[1])]
    cells = {
        "type": "heatmap",
        "z": values,
        "x": np.arange(1, values.shape[1] + 1),
        "hovertext": [
            [f"<b>{theme.under_the_pointer(model.dataset.described(name))}</b><br>{on}" for on in components]
            for name in names
        ],
        "hovertemplate": "%{hovertext}: %{z:.3~f}<extra></extra>",
        "colorscale": [[0, theme.BRICK], [0.5, theme.PAPER], [1, theme.ACCENT]]
        if signed and not is_grey  # two dark ends would hide the sign
        else [[0, theme.PAPER], [1, theme.ACCENT]],
        **{"zmin": -top * signed, "zmax": top, "xgap": 2, "ygap": int(len(names) <= 40)},
        "colorbar": {"thickness": 8, "outlinewidth": 0, "xpad": 4, "nticks": 5},
    }
    room = int((size.width - margin["l"] - BAR) / values.shape[1] / CHARACTER_WIDTH)  # in characters
    ticks = list(range(1, values.shape[1] + 1, 1 + (room < 2)))
    said = [component_label(model, tick - 1, room) if room >= 5 else str(tick) for tick in ticks]
    some = when(len(names) < len(model.variables), f", {len(names)} of {len(model.variables):,} variables")
    x = theme.axis(
        f"{TITLES[measure]} on each {model.prefix}{some}",
        tickvals=ticks,
        ticktext=said,
        showgrid=False,
        zeroline=False,
        fixedrange=True,
    )
    return theme.figure([cells], size, x, y, margin=margin | {"r": BAR}, dragmode=False)
