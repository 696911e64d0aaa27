"""The card that says what the picture shows, or what sets the selected rows apart."""

import numpy as np
from dash import html
from dash.development.base_component import Component

from pca_dash.core.diagnostics.cautions import cautions
from pca_dash.core.interpret import contrast, sentences
from pca_dash.tables.arrays import Array
from pca_dash.web import widgets as w
from pca_dash.web.scene import Later, Parts, Props, Scene
from pca_dash.wording import count, figure, percent, shorten

INSTANT_CELLS = 100_000
MOST_DIFFERENCES, MOST_EXCESSES, MOST_LISTED = 6, 3, 100


def parts(scene: Scene) -> Parts:
    view, selected = scene.state.view, scene.marks.selected
    axes = view.axes(scene.model, 3 if view.layout == "3d" else 2)
    key = scene.fit_key, axes, view.layout, view.selected, scene.state.panels.listed
    instant = len(scene.model.rows) * len(scene.model.variables) <= INSTANT_CELLS

    def build() -> Props:
        return {"children": _components(scene, axes) if selected is None else _selection(scene, selected)}

    return {
        "insights-title": {"children": "What it shows" if selected is None else "What sets these apart"},
        "insights": Later(key, build, instant),
    }


def _components(scene: Scene, axes: tuple[int, ...]) -> list[Component]:
    model = scene.model
    said = [*(sentences.describe(model, axis) for axis in axes), *sentences.best_separations(model, axes)]
    warnings = cautions(model, axes[:2])
    return [
        *(w.note(note) for note in warnings if note.changes != {"layout": scene.state.view.layout}),
        *(html.P([html.B(subject), " ", rest]) for subject, rest in said),
        html.P("Lasso some rows to see what sets them apart.", className="hint"),
    ]


def _selection(scene: Scene, selected: Array) -> list[Component]:
    listed = scene.state.panels.listed
    buttons = [
        w.button("Compare" if listed else "List", {"listed": not listed}),
        w.download("Download", "selected.csv"),
    ]
    if selected.all():
        return [
            html.Div(buttons, className="buttons"),
            *(_rows(scene, selected) if listed else [html.P("Every row is selected.")]),
        ]
    buttons += [w.action("Exclude", "exclude", "selected"), w.action("Keep only", "exclude", "others")]
    return [html.Div(buttons, className="buttons"), *(_rows(scene, selected) if listed else _contrast(scene, selected))]


def _contrast(scene: Scene, selected: Array) -> list[Component]:
    excesses = [
        html.P(
            [
                f"{shorten(column, 24)} is ",
                html.B(shorten(category, 24)),
                f" in {percent(these)} of these, {percent(rest)} of the rest.",
            ]
        )
        for column, category, these, rest in contrast.excesses(scene.model, selected, MOST_EXCESSES)
    ]
    logged = scene.model.prepared.logged
    rows = [
        [
            f"log {shorten(name, 17)}" if name in logged else shorten(name, 21),
            figure(these),
            figure(rest),
            f"{gap:+.1f} SD",
        ]
        for name, gap, these, rest in contrast.differences(scene.model, selected, MOST_DIFFERENCES)
    ]
    mean = "Mean, as shares" if scene.model.key.shares else "Mean of"
    return [*excesses[:1], w.table([mean, "These", "Rest", "Gap"], rows, "numbers"), *excesses[1:]]


def _rows(scene: Scene, selected: Array) -> list[Component]:
    rows = np.flatnonzero(selected)
    lines = [
        html.Li([html.B(name), *(f" · {text}" for text in rest)])
        for name, *rest in scene.marks.describe(rows[:MOST_LISTED])
    ]
    more = f"The download has the other {count(len(rows) - MOST_LISTED, 'row')} too."
    return [html.Ul(lines), *[html.P(more, className="hint")] * (len(rows) > MOST_LISTED)]
