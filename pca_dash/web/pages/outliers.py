"""Outliers: which rows are odd, why, and how new rows compare."""

import numpy as np
from dash import html
from dash.development.base_component import Component

from pca_dash.core.diagnostics import outliers, skew
from pca_dash.core.diagnostics.outliers import LEVELS, Distances
from pca_dash.core.interpret import contrast
from pca_dash.exports.prose import tally
from pca_dash.figures import distances, picking
from pca_dash.figures.scatter import Cloud
from pca_dash.web import selecting
from pca_dash.web import widgets as w
from pca_dash.web.scene import Changes, Event, Graph, Page, Parts, Scene, fingerprint
from pca_dash.wording import count, figure, percent, shorten

MOST_LISTED, MOST_VARIABLES = 20, 8


def layout() -> list[Component]:
    prompt = [html.Span(["Drop new rows here or ", html.B("browse")]), html.Small("Columns are matched by name")]
    return [
        w.card(
            "distances",
            "Outliers",
            w.graph("distances", "T² against Q for each row"),
            html.P(id="limits", className="key"),
            tools=[w.help_mark("wild rows", 9, case=3)],
        ),
        w.card("ranked", "Oddest rows", w.scroller("ranked", "The oddest rows")),
        w.card("oddity", "Why it is odd", w.scroller("oddity", "What makes one row odd")),
        w.card(
            "new-rows",
            "New rows",
            html.Button(prompt, id="new", **w.attributes(data_upload="rows")),
            html.Div(id="rows-status", className="status", role="status"),
            w.scroller("new-rows", "New rows, placed in the model"),
        ),
    ]


def _cloud(scene: Scene, _: int = 0) -> Cloud:
    return distances.distance_cloud(scene.model, scene.kept)


def parts(scene: Scene) -> Parts:
    model, marks, kept = scene.model, scene.marks, scene.kept
    found = outliers.of_fitted_rows(model, kept)
    plane = fingerprint((scene.fit_key, kept))
    zoom, size = scene.zoom("distances", plane), scene.size("distances")
    hint = f"With {count(kept, 'component')}. Usual rows lie in the lower left"
    if not distances.has_q(found):
        hint = "Every component is kept, so Q is zero and only T² counts"
        if np.isinf(found.t2_limits.unusual):
            hint = "With every component of so few rows kept, all rows are equally far out. Keep fewer"
    among = None if marks.selected is None or marks.selected.sum() == 1 else np.flatnonzero(marks.selected)
    ranked = found.ranked(MOST_LISTED, among)
    rows = [
        _listed(
            found,
            row,
            w.action(name, "row", position, "link"),
            marks.selected is not None and among is None and marks.selected[row],
        )
        for row, position, name in zip(
            ranked, model.rows[ranked].tolist(), model.row_names(model.rows[ranked], 26), strict=True
        )
    ]
    key = plane, marks.key, marks.view.labels, zoom, scene.state.panels.new
    return {
        "distances": Graph(key, lambda: distances.t2_against_q(marks, kept, size, zoom, scene.new_rows), plane),
        "distances-hint": {"children": hint},
        "limits": {"children": _key(scene)},
        "ranked-title": {"children": "Oddest rows" if among is None else "Oddest of the selected"},
        "ranked-hint": {"children": tally(found.level if among is None else found.level[among])},
        "ranked": {"children": [*_doubts(scene, found), w.table(["Row", "T²", "Q", "Level"], rows, "numbers")]},
        **_oddity(
            scene, found, int(ranked[0] if marks.selected is None or among is not None else marks.selected.argmax())
        ),
        **_new_rows(scene),
    }


def _doubts(scene: Scene, found: Distances) -> list[Component]:
    if note := skew.as_cause_of_outliers(scene.model, scene.kept):
        return [w.note(note)]
    return [html.P(outliers.ASSUMPTION, className="hint")] if found.level.max() == LEVELS.index("extreme") else []


def _key(scene: Scene) -> list[Component]:
    said: list[Component] = [
        html.Span("unusual: past a 95% limit", className="dotted"),
        html.Span("extreme: rare in one bell-shaped cloud of this size", className="dashed"),
    ]
    return [*said, html.Span("limits for new rows", className="dashed grey")] if scene.new_rows else said


def _listed(found: Distances, row: int, name: Component, chosen: bool) -> Component:
    level = LEVELS[found.level[row]]
    cells = [
        html.Td(name),
        html.Td(figure(found.t2[row])),
        html.Td(figure(found.q[row])),
        html.Td(level, className=level),
    ]
    return html.Tr(cells, className="chosen" * bool(chosen))


def _oddity(scene: Scene, found: Distances, row: int) -> Parts:
    """Of the chosen new row, or else of this fitted one."""
    model, new, kept = scene.model, scene.new_rows, scene.kept
    if new and 0 < scene.state.panels.new_row <= len(new.rows):
        row, found = scene.state.panels.new_row - 1, new.distances(model, kept)
        scaled, name, values = new.scaled[row], new.names(np.array([row]))[0], new.original[row]
    else:
        position = model.rows[[row]]
        scaled, name, values = (
            model.scaled(np.array([row]))[0],
            model.row_names(position, 26)[0],
            model.original(position)[0],
        )
    shares = outliers.variable_shares(model, kept, scaled, ~np.isnan(values), found)
    top = np.argsort(-shares, kind="stable")[:MOST_VARIABLES]
    names = [model.variables[place] for place in top]
    rows = [
        [shorten(variable, 18), percent(share), figure(value), figure(middle), f"{figure(low)} to {figure(high)}"]
        for variable, value, share, (low, middle, high) in zip(
            names, values[top], shares[top], contrast.typical_values(model, names), strict=True
        )
    ]
    return {
        "oddity-title": {"children": f"{shorten(name, 26)} is {LEVELS[found.level[row]]}"},
        "oddity-hint": {"children": "Click any row to see what sets it apart"},
        "oddity": {"children": w.table(["Variable", "Part", "This row", "Median", "Middle 90%"], rows, "numbers")},
    }


def _new_rows(scene: Scene) -> Parts:
    new, content, hint = scene.new_rows, [], "See whether other rows fit this model"
    if new:
        found = new.distances(scene.model, scene.kept)
        ranked = found.ranked(MOST_LISTED)
        rows = [
            _listed(
                found,
                row,
                w.button(shorten(name, 26), {"new_row": row + 1}, "link"),
                row + 1 == scene.state.panels.new_row,
            )
            for row, name in zip(ranked.tolist(), new.names(ranked), strict=True)
        ]
        buttons = [w.download("Download", "projected.csv"), w.button("Remove", {"new": None, "new_row": None})]
        content = [
            html.Div(buttons, className="buttons"),
            *map(w.note, new.notes),
            w.table(["Row", "T²", "Q", "Level"], rows, "numbers"),
        ]
        hint = f"{shorten(new.dataset.name, 24)}: {tally(found.level)}"
    return {
        "new": {"hidden": bool(new)},
        "new-rows-hint": {"children": hint},
        "new-rows": {"children": content, "hidden": not new},
    }


def _on_figure(scene: Scene, event: Event) -> Changes:
    if event.at and (new := scene.new_rows):
        x, y = distances.new_points(scene.model, scene.kept, new, new.distances(scene.model, scene.kept)).T
        if (row := picking.nearest(x, y, event.at, (event.units[0] / 2, event.units[1] / 2))) is not None:
            return {"new_row": row + 1}
    return selecting.in_cloud(scene, event, _cloud(scene))


PAGE = Page(
    "outliers",
    "Outliers",
    layout,
    parts,
    {"distances": _on_figure},
    {"distances": "T² against Q"},
    {"distances": _cloud},
)
