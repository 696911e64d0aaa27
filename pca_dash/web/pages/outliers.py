"""Outliers: which rows are odd, why, and how new rows compare."""

import numpy as np
from dash import Dash, Output, html
from dash.development.base_component import Component

from pca_dash.core.diagnostics import outliers, skew
from pca_dash.core.diagnostics.outliers import LEVELS, Distances, Yardstick
from pca_dash.core.interpret import contrast
from pca_dash.core.rows import Rows
from pca_dash.exports.prose import tally
from pca_dash.figures.distances import distance_cloud, draw_distances, has_q, new_points
from pca_dash.figures.render import picking
from pca_dash.figures.render.scatter import Cloud
from pca_dash.figures.render.theme import Figure
from pca_dash.web.components import new_rows, selection, upload
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Action, Changes, Context, Drawing, Page, Props
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.views import add_view, due, each
from pca_dash.wording import count, figure, percent, shorten, when

MOST_LISTED, MOST_VARIABLES = 20, 8


def layout() -> list[Component]:
    limits = [
        html.Span("unusual: past a 95% limit", className="dotted"),
        html.Span("extreme: rare in one bell-shaped cloud of this size", className="dashed"),
        html.Span("limits for new rows", id="new-limits", className="dashed grey", hidden=True),
    ]
    return [
        w.card(
            "distances",
            "Outliers",
            w.graph("distances", "T² against Q for each row", tools=True),
            html.P(limits, id="limits", className="key"),
            tools=[w.help_mark("wild rows", 9, case=3)],
        ),
        w.card("ranked", "Oddest rows", w.scroller("ranked", "The oddest rows")),
        w.card(
            "oddity",
            "Why it is odd",
            w.scroller("oddity", "What makes one row odd"),
            hint="Click any row to see what sets it apart",
            tools=[html.Div(id="oddity-tools", className="buttons")],
        ),
        w.card(
            "new-rows",
            "New rows",
            *upload.layout("rows", "new", "new rows", "Columns are matched by name"),
            w.scroller("new-rows", "New rows, placed in the model"),
        ),
    ]


def _cloud(context: Context, _: int = 0) -> Cloud:
    return distance_cloud(context.model, context.kept)


def register(app: Dash, tables: OpenTables) -> None:
    add_view(app, tables, draw, [Output("distances", "figure")], due("outliers"))
    words = [
        *each(
            "children",
            "distances-hint",
            "ranked-title",
            "ranked-hint",
            "ranked",
            "oddity-title",
            "oddity-tools",
            "oddity",
        ),
        *each("children", "new-rows-hint", "new-rows"),
        *each("hidden", "new", "new-rows", "new-limits", "limits"),
    ]
    add_view(app, tables, describe, words, due("outliers"))


def draw(context: Context) -> Props:
    return {"distances.figure": _figure(context)}


def _figure(context: Context) -> Figure:
    zoom = context.state.zooms.distances_zoom
    return draw_distances(context.style, context.kept, context.size("distances"), zoom, context.new_rows)


def describe(context: Context) -> Props:
    model, style, kept = context.model, context.style, context.kept
    found = outliers.of_fitted_rows(model, kept)
    hint = f"With {count(kept, 'component')}. Usual rows lie in the lower left"
    if not (has_q(found) or found.why_unjudged):
        hint = "Every component is kept, so Q is zero and only T² counts"
        if np.isinf(found.t2_limits.unusual):
            hint = "With every component of so few rows kept, all rows are equally far out. Keep fewer"
    among = None if style.selected is None or style.selected.sum() == 1 else np.flatnonzero(style.selected)
    ranked = found.ranked(MOST_LISTED, among)
    rows = [
        _listed(
            found,
            row,
            w.action(name, "row", position, "link"),
            style.selected is not None and among is None and style.selected[row],
        )
        for row, position, name in zip(
            ranked, model.rows[ranked].tolist(), model.row_names(model.rows[ranked], 26), strict=True
        )
    ]
    return {
        "distances-hint.children": hint,
        "limits.hidden": bool(found.why_unjudged),
        "ranked-title.children": "Oddest rows" if among is None else "Oddest of the selected",
        "ranked-hint.children": tally(found, among),
        "ranked.children": [*_doubts(context, found), *_ranked(rows, "The export of scores")],
        **_oddity(
            context, found, int(ranked[0] if style.selected is None or among is not None else style.selected.argmax())
        ),
        **_new_rows(context),
    }


def _ranked(rows: list[Component], whole: str) -> list[Component]:
    said = when(len(rows) == MOST_LISTED, f"These are the oddest {MOST_LISTED}. {whole} has every row's T² and Q.")
    return [w.table(["Row", "T²", "Q", "Level"], rows, "numbers"), html.P(said, className="hint")]


def _doubts(context: Context, found: Distances) -> list[Component]:
    if found.why_unjudged:
        return [html.P(f"{found.why_unjudged} The rows are ranked by T².", className="hint")]
    if note := skew.as_cause_of_outliers(context.model, context.kept):
        return [w.note(note)]
    return [html.P(outliers.ASSUMPTION, className="hint")] if found.level.max() == LEVELS.index("extreme") else []


def _listed(found: Distances, row: int, name: Component, chosen: bool) -> Component:
    level = found.level_names[found.level[row]]
    cells = [
        html.Td(name),
        html.Td(figure(found.t2[row])),
        html.Td(figure(found.q[row])),
        html.Td(level, className=level),
    ]
    return w.chosen_if(chosen, cells)


def _oddity(context: Context, found: Distances, row: int) -> Props:
    """Of the chosen new row, or else of this fitted one."""
    model, new, kept, exclude = context.model, context.new_rows, context.kept, list[Component]()
    if new and 0 < context.state.panels.new_row <= len(new.rows):
        row, found = context.state.panels.new_row - 1, new.distances(Yardstick.of(model, kept))
        scaled, name, values = new.scaled(np.array([row]))[0], new.names(np.array([row]))[0], new.readable[row]
    else:
        position = model.rows[[row]]
        exclude = [w.action("Exclude", "exclude-row", int(position[0]), title="Fit again without this row")]
        scaled, name, values = (
            model.scaled(np.array([row]))[0],
            model.row_names(position, 26)[0],
            model.readable(np.array([row]))[0],
        )
    shares = outliers.variable_shares(
        model.eigenvalues[:kept], model.loadings(range(kept)), scaled, ~np.isnan(values), found
    )
    top = np.argsort(-shares, kind="stable")[:MOST_VARIABLES]
    names = [model.variables[place] for place in top]
    rows = [
        html.Tr(
            [
                html.Td(model.short(variable, 18), title=variable),
                *map(html.Td, [percent(share), figure(value), figure(middle), f"{figure(low)} to {figure(high)}"]),
            ]
        )
        for variable, value, share, (low, middle, high) in zip(
            names, values[top], shares[top], contrast.typical_values(model, top), strict=True
        )
    ]
    return {
        "oddity-title.children": f"{shorten(name, 26)} is {found.level_names[found.level[row]]}",
        "oddity-tools.children": exclude,
        "oddity.children": w.table(["Variable", "Part", "This row", "Median", "Middle 90%"], rows, "numbers"),
    }


def _new_rows(context: Context) -> Props:
    new, content, hint = context.new_rows, [], "See whether other rows fit this model"
    if new:
        found = new.distances(Yardstick.of(context.model, context.kept))
        ranked = found.ranked(MOST_LISTED)
        rows = [
            _listed(
                found,
                row,
                w.button(
                    new_rows.marked(new, row, name),
                    {"new_row": row + 1},
                    "link",
                ),
                row + 1 == context.state.panels.new_row,
            )
            for row, name in zip(ranked.tolist(), new.names(ranked), strict=True)
        ]
        content = [*new_rows.heading(context, new), *_ranked(rows, "The download")]
        hint = f"{shorten(new.dataset.name, 24)}: {tally(found)}"
    return {
        "new.hidden": bool(new),
        "new-rows-hint.children": hint,
        "new-rows.children": content,
        "new-rows.hidden": not new,
        "new-limits.hidden": not new,
    }


def _on_figure(context: Context, action: Action) -> Changes:
    if action.at and (new := context.new_rows):
        model, kept = context.model, context.kept
        x, y = new_points(model, kept, new, new.distances(Yardstick.of(model, kept))).T
        if (row := picking.nearest(x, y, action.at, (action.units[0] / 2, action.units[1] / 2))) is not None:
            return {"new_row": row + 1}
    return selection.in_cloud(context, action, _cloud(context))


def _exclude(context: Context, action: Action) -> Changes:
    rows = context.dataset.rows
    excluded = context.state.options.exclude_rows.mask(rows) | (np.arange(rows) == action.value)
    return {"exclude_rows": Rows.of_mask(excluded), "selected": None}


PAGE = Page(
    "outliers",
    "Outliers",
    layout,
    register,
    handlers={
        "distances": _on_figure,
        "exclude-row": _exclude,
        **new_rows.HANDLERS,
    },
    figures={"distances": Drawing("T² against Q", _figure)},
    clouds={"distances": _cloud},
)
