"""The scores of a series, a line for each component, in the order of time."""

from typing import Any

import numpy as np

from pca_dash.core.model import Model
from pca_dash.figures.loading_lines import shown_components
from pca_dash.figures.render import theme
from pca_dash.figures.render.axes import component_label
from pca_dash.figures.render.row_style import RowStyle
from pca_dash.figures.render.theme import Figure, Size, Trace
from pca_dash.tables.arrays import Array, spread

MOST_MARKED = 1000
HOLE, STEPS_IN_A_HOLE = 0.02, 5  # a line breaks over this share of the whole time, and so many mean steps
BETWEEN_PANELS = 0.04
TICK_PIXELS = {"m": 130, "h": 130, "D": 95, "M": 80, "Y": 55}  # for a label in each unit
# The units of numpy's dates, with the steps that read well in each.
TICKS = {"m": (1, 5, 15), "h": (1, 3, 6), "D": (1, 2, 7, 14), "M": (1, 3, 6), "Y": (1, 2, 5, 10, 20, 50, 100, 500)}


def in_time(model: Model) -> tuple[Array, Array]:
    """The fitted rows that have a time, in its order; and those times."""

    def find() -> tuple[Array, Array]:
        times = model.of_fitted(model.timeline.times)
        order = np.argsort(times, kind="stable")[: np.count_nonzero(~np.isnan(times))]
        return order, times[order]

    return model.remember("in time", find)


def rows_between(model: Model, start: float, end: float) -> Array:
    order, times = in_time(model)
    return order[np.searchsorted(times, start) : np.searchsorted(times, end, "right")]


def row_nearest(model: Model, time: float) -> Array:
    order, times = in_time(model)
    return order[[np.abs(times - time).argmin()]] if len(order) else order


def draw_over_time(style: RowStyle, size: Size) -> Figure:
    model = style.model
    components, (order, times) = shown_components(model, style.view), in_time(model)
    marked = np.flatnonzero(style.selected[order]) if style.selected is not None else order[:0]
    marked = marked[spread(len(marked), MOST_MARKED)]
    axis = _time_axis(times, model.timeline.are_days, size)
    hole = np.ptp(times) * max(HOLE, STEPS_IN_A_HOLE / len(times)) if len(times) else 0
    traces: list[Trace] = []
    axes: dict[str, Any] = {}
    for panel, (component, scores) in enumerate(zip(components, model.drawn_scores(components), strict=True)):
        values, number = scores[order], str(panel + 1) if panel else ""
        drawn = _peaks(values, size.width // 2)
        where: Trace = {"xaxis": f"x{number}", "yaxis": f"y{number}"}
        holes = np.flatnonzero(np.diff(times[drawn]) > hole) + 1
        x, y = (np.insert(line[drawn], holes, np.nan) for line in (times, values))
        names = np.array(list(map(theme.escape, model.row_names(model.rows[order[drawn]]))), object)
        said: Trace = {
            "text": np.insert(names, holes, "").tolist(),
            "hovertemplate": f"<b>%{{text}}</b><br>{component_label(model, component)} %{{y:.4~g}}<extra></extra>",
            "hoverinfo": None,
        }
        colour = theme.FAINT if len(marked) else theme.ACCENT
        traces.append(theme.line(x, y, colour, width=1, **where, **said))
        if len(marked):
            dots: Trace = {"mode": "markers", "marker": {"color": theme.ACCENT, "size": 3 if len(marked) > 50 else 6}}
            traces.append(theme.line(times[marked], values[marked], theme.ACCENT, **where, **dots))
        top, is_last = 1 - panel / len(components), panel == len(components) - 1
        domain = [max(top - 1 / len(components) + (0 if is_last else BETWEEN_PANELS), 0), top]
        axes[f"yaxis{number}"] = theme.axis(
            component_label(model, component, 12),
            domain=domain,
            anchor=f"x{number}",
            fixedrange=True,
            nticks=4,
            tickformat=".3~g",
        )
        title = {"text": theme.escape(model.timeline.column[:40]) if is_last else ""}
        axes[f"xaxis{number}"] = axis | {
            "anchor": f"y{number}",
            "showticklabels": is_last,
            "title": axis["title"] | title,
        }
    return theme.figure(traces, size, axes.pop("xaxis"), axes.pop("yaxis"), **axes, **theme.DRAG_ALONG)


def _peaks(values: Array, stretches: int) -> Array:
    """The places of the least and the greatest value in each stretch, which is all that a line can show."""
    length = -(-len(values) // stretches)
    if length <= 2:
        return np.arange(len(values))
    rows = np.pad(values, (0, -len(values) % length), mode="edge").reshape(-1, length)
    starts = np.arange(0, len(values), length)
    return np.union1d(starts + rows.argmin(1), starts + rows.argmax(1))


def _time_axis(times: Array, are_days: bool, size: Size) -> dict[str, Any]:
    """Its values stay numbers, so that a drag comes back as numbers."""
    low, high = times[[0, -1]].tolist() if len(times) else (0, 1)
    margin = (high - low) / 100 or 1
    axis = theme.axis(range=[low - margin, high + margin], fixedrange=True, zeroline=False, exponentformat="none")
    if not are_days:
        return axis
    ends = np.array([low * 86400, high * 86400]).astype("M8[s]")
    for unit, steps in TICKS.items():
        first, last = ends.astype(f"M8[{unit}]").astype(int).tolist()
        for step in steps:
            if (last - first) / step < size.width / TICK_PIXELS[unit]:
                start = first - (first + (1970 if unit == "Y" else 0)) % step
                ticks = np.arange(start, last + 1, step).astype(f"M8[{unit}]")
                texts = np.char.replace(np.datetime_as_string(ticks, "m" if unit == "h" else None), "T", " ")
                return axis | {
                    "tickvals": (ticks.astype("M8[s]").astype(int) / 86400).tolist(),
                    "ticktext": texts.tolist(),
                }
    return axis
