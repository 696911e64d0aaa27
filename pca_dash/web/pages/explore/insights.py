"""The card that says what the picture shows, or what sets the selected rows apart."""

import numpy as np
from dash import html
from dash.development.base_component import Component

from pca_dash.core.diagnostics.cautions import cautions
from pca_dash.core.interpret import contrast, sentences
from pca_dash.figures.loading_lines import shown_components
from pca_dash.tables.arrays import Array
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Context, Props
from pca_dash.wording import count, figure, percent, shorten, when

MOST_DIFFERENCES, MOST_EXCESSES, MOST_LISTED = 6, 3, 100


def describe(context: Context) -> Props:
    if (selected := context.style.selected) is not None:
        return {"insights-title.children": "What sets these apart", "insights.children": _selection(context, selected)}
    view = context.state.view
    axes = view.axes(context.shown, 3 if view.layout == "3d" else 2)
    if context.state.options.is_in_time:
        axes = (*axes, *(shown for shown in shown_components(context.shown, view) if shown not in axes))
    return {"insights-title.children": "What it shows", "insights.children": _components(context, axes)}


def _components(context: Context, axes: tuple[int, ...]) -> list[Component]:
    model = context.shown
    said = [*(sentences.describe(model, axis) for axis in axes), *sentences.best_separations(model, axes)]
    said += sentences.of_references(model, axes) if model.key.is_spectral else []
    warnings = cautions(model, axes[:2])
    return [
        *(w.note(note) for note in warnings if note.changes != {"layout": context.state.view.layout}),
        *(html.P([html.B(subject), " ", rest]) for subject, rest in said),
        html.P("Lasso some rows to see what sets them apart.", className="hint"),
    ]


def _selection(context: Context, selected: Array) -> list[Component]:
    listed = context.state.panels.listed
    buttons = [
        w.button("Compare" if listed else "List", {"listed": not listed}),
        w.download("Download", "selected.csv"),
    ]
    if selected.all():
        return [
            html.Div(buttons, className="buttons"),
            *(_rows(context, selected) if listed else [html.P("Every row is selected.")]),
        ]
    buttons += [w.action("Exclude", "exclude", "selected"), w.action("Keep only", "exclude", "others")]
    buttons.append(w.typed("name-selection", None, "", "Name as a group"))
    return [
        html.Div(buttons, className="buttons"),
        *(_rows(context, selected) if listed else _contrast(context, selected)),
    ]


def _contrast(context: Context, selected: Array) -> list[Component]:
    excesses = [
        html.P(
            [
                f"{shorten(column, 24)} is ",
                html.B(shorten(category, 24)),
                f" in {percent(these)} of these, {percent(rest)} of the rest.",
            ]
        )
        for column, category, these, rest in contrast.excesses(context.model, selected, MOST_EXCESSES)
    ]
    logged = context.model.prepared.logged
    rows = [
        [
            f"log {context.model.short(name, 17)}" if name in logged else context.model.short(name, 21),
            figure(these),
            figure(rest),
            f"{gap:+.1f} SD",
        ]
        for name, gap, these, rest in contrast.differences(context.model, selected, MOST_DIFFERENCES)
    ]
    mean = "Mean, as shares" if context.model.key.shares else "Mean of"
    mean = "Mean, as prepared" if context.model.prepared.reversible_steps is None else mean
    return [*excesses[:1], w.table([mean, "These", "Rest", "Gap"], rows, "numbers"), *excesses[1:]]


def _rows(context: Context, selected: Array) -> list[Component]:
    rows = np.flatnonzero(selected)
    lines = [
        html.Li([html.B(name), *(f" · {text}" for text in rest)])
        for name, *rest in context.style.describe(rows[:MOST_LISTED])
    ]
    more = f"The download has the other {count(len(rows) - MOST_LISTED, 'row')} too."
    return [html.Ul(lines), html.P(when(len(rows) > MOST_LISTED, more), className="hint")]
