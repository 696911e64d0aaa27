"""Components: how many, what each is made of, and how far to trust them."""

import time
from dataclasses import replace
from typing import Any

import numpy as np
from dash import Dash, dcc, html
from dash.development.base_component import Component

from pca_dash.core.diagnostics import bootstrap, how_many
from pca_dash.core.interpret.associations import why_untested
from pca_dash.core.interpret.varimax import varimax
from pca_dash.exports.prose import comparison
from pca_dash.figures.correlation_circle import circle_arrows, draw_circle
from pca_dash.figures.heat_map import draw_heat_map
from pca_dash.figures.loading_lines import sequence
from pca_dash.figures.loadings import bars_shown, draw_loadings
from pca_dash.figures.render.arrows import Arrows
from pca_dash.figures.render.theme import Figure
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Role
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Action, Changes, Context, Page, Props
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.views import add_view, come_back_for, due, each
from pca_dash.wording import figure, p_value, shorten, when

MEASURES = {"loadings": "Loadings", "correlations": "Correlations", "contributions": "Contributions", "cos2": "cos²"}
MEANINGS = {
    "loadings": "Each variable's weight in the component: R's rotation, scikit-learn's components_.",
    "correlations": "Of each variable with the scores. SPSS, JMP, psych and Prism call these loadings.",
    "contributions": "The percentage of the component that each variable makes up.",
    "cos2": "The share of each variable's variance that the component holds.",
}
MOST_ROWS, MOST_COLUMNS = 30, 10
SECONDS_BETWEEN_REPORTS = 0.3  # of the bootstrap's progress


def layout() -> list[Component]:
    measure = dcc.RadioItems(w.options_of(MEASURES), "loadings", id="measure", className="segments")
    component = [w.choice("component", "Component", {}), html.P(id="measure-hint", className="hint")]
    graphs = [
        w.graph("loadings", "One component's variables"),
        w.graph("heat", "Every variable on every kept component"),
    ]
    made_of = html.Div(component, className="controls"), html.Div(graphs, className="graphs")
    circle = w.graph("circle", "Each variable's correlations with two components")
    pair = html.Div(
        [w.several("pair", "True r of", "Two variables"), html.B(id="pair-r", role="status")], className="controls"
    )
    on_request = (
        w.switch("bootstrap", "95% intervals (bootstrap)"),
        html.Div(id="intervals", className="hint"),
        w.switch("varimax", "Simpler axes (varimax rotation)"),
    )
    differences = w.scroller("differences", "This analysis in other tools")
    checks = [
        w.card("trust", "On request", pair, *on_request),
        w.card("differences", "Why do my numbers differ?", differences, tools=[w.help_mark("the decomposition", 4)]),
    ]
    tables = [
        w.card("rotated", "Varimax-rotated", w.scroller("rotated", "The rotated table")),
        w.card("associations", "Other columns", w.scroller("associations", "Other columns against the components")),
    ]
    lower = [
        w.card(
            "circle",
            "Correlation circle",
            circle,
            hint="Trust only long arrows' angles",
            tools=[w.help_mark("arrows", 8)],
        ),
        html.Div(checks, className="stack"),
        html.Div(tables, id="extra-tables", className="stack"),
    ]
    return [
        w.card(
            "variance",
            "How many to keep",
            w.scroller("variance", "The variance of each component"),
            tools=[w.help_mark("how many to keep", 6)],
        ),
        w.card("loadings", "What they are made of", *made_of, tools=[measure, w.help_mark("directions", 2)]),
        html.Div(lower, id="components-lower"),
    ]


def _arrows(context: Context) -> Arrows:
    view = context.state.view
    return circle_arrows(
        context.model,
        view.axes(context.model),
        view.arrows,
        (*context.state.panels.pair, *view.add),
        context.size("circle"),
    )


def register(app: Dash, tables: OpenTables) -> None:
    figures = [
        *each("figure", "loadings", "heat", "circle"),
        *each("hidden", "extra-tables", "rotated-card", "associations-card"),
    ]
    add_view(app, tables, draw, figures, due("components"))
    words = [
        *each("children", "variance", "measure-hint", "pair-r", "intervals", "differences", "rotated", "associations"),
        *each("value", "measure", "component", "pair", "bootstrap", "varimax"),
        *each("options", "component", "pair"),
    ]
    add_view(app, tables, describe, words, due("components"))


def draw(context: Context) -> Props:
    has_others = bool(context.model.groups or context.model.prepared.named(Role.SUPPLEMENTARY))
    return {
        "loadings.figure": _loadings(context),
        "heat.figure": _heat(context),
        "circle.figure": _circle(context),
        "extra-tables.hidden": not (has_others or context.state.panels.varimax),
        "rotated-card.hidden": not context.state.panels.varimax,
        "associations-card.hidden": not has_others,
    }


def describe(context: Context) -> Props:
    model, panels = context.model, context.state.panels
    bars = bars_shown(model, context.size("loadings"))
    cut = when(
        bars < len(model.variables) and sequence(model) is None,
        f" The bars are the largest {bars} of {len(model.variables):,}.",
    )
    numeric = [*model.variables, *model.prepared.named(Role.SUPPLEMENTARY)]
    pair = [name for name in panels.pair if name in numeric]
    return {
        "variance.children": _variance(context, _intervals(context)) if context.has_suggestion else [],
        "measure.value": panels.measure,
        "measure-hint.children": MEANINGS[panels.measure] + cut,
        "component.options": w.options_of({number: f"PC{number}" for number in range(1, context.kept + 1)}),
        "component.value": _component(context) + 1,
        "pair.options": w.name_options(context, "pair", numeric, pair),
        "pair.value": pair,
        "pair-r.children": f"r = {context.analysis.correlation(*pair):.2f}" if len(pair) == 2 else "",
        "associations.children": _associations(context),
        "differences.children": _differences(context),
        "bootstrap.value": w.switched(panels.bootstrap),
        "intervals.children": _resample(context) if panels.bootstrap else "",
        "varimax.value": w.switched(panels.varimax),
        "rotated.children": _rotated(context) if panels.varimax else [],
    }


def _component(context: Context) -> int:
    return min(max(context.state.panels.component, 1), context.kept) - 1


def _loadings(context: Context) -> Figure:
    component, measure, intervals = _component(context), context.state.panels.measure, _intervals(context)
    has_bounds = measure == "loadings" and component < bootstrap.MOST_COMPONENTS
    bounds = intervals.loadings[:, :, component] if intervals and has_bounds else None
    return draw_loadings(context.model, component, measure, context.size("loadings"), bounds)


def _heat(context: Context) -> Figure:
    return draw_heat_map(context.model, context.kept, context.state.panels.measure, context.size("heat"))


def _circle(context: Context) -> Figure:
    axes = context.state.view.axes(context.model)
    return draw_circle(context.model, axes, _arrows(context), context.state.panels.pair, context.size("circle"))


def _intervals(context: Context) -> bootstrap.Intervals | None:
    """Once the resampling is done: here, or in another worker."""
    is_done = context.for_paper or context.showing.awaited.get("intervals") == f"{context.fit_key} {context.kept} 100%"
    is_asked = context.state.panels.bootstrap and not bootstrap.why_none(context.model)
    return bootstrap.intervals(context.model, context.kept) if is_asked and is_done else None


def _resample(context: Context) -> object:
    if why := bootstrap.why_none(context.model):
        return why
    if found := _intervals(context):
        return f"From {found.runs} resamples. See the eigenvalues and loadings."
    deadline = time.monotonic() + SECONDS_BETWEEN_REPORTS
    while (done := bootstrap.advance(context.model, context.kept)) < 1 and time.monotonic() < deadline:
        pass
    come_back_for("intervals", f"{context.fit_key} {context.kept} {done:.0%}")
    return [f"Resampling the rows: {done:.0%}", html.Progress(value=str(done), max="1")]


def _variance(context: Context, intervals: bootstrap.Intervals | None) -> list[Component]:
    analysis, kept = context.analysis, context.kept
    shuffled = how_many.shuffled(context.model)
    titles = {
        "parallel analysis": "Above shuffled data",
        "cross-validation": "Cross-validation",
        "elbow": "Elbow",
        "threshold": f"{analysis.options.threshold * 100:g}% of the variance",
        "eigenvalue above 1": "Eigenvalue above 1",
    }
    rules = [
        w.button([f"{titles[rule]}: ", html.B(number)], {"components": max(number, 1)}, title=f"Keep {max(number, 1)}")
        for rule, number in analysis.suggestions.items()
        if number is not None
    ]
    rows = []
    for component, (name, (value, share, total, noise)) in enumerate(analysis.variance.head(MOST_ROWS).iterrows()):
        last = figure(noise)
        if intervals:
            last = (
                "{} to {}".format(
                    *(f"{end:.3g}" if end < 1000 else figure(end) for end in intervals.eigenvalues[:, component])
                )
                if component < intervals.eigenvalues.shape[1]
                else ""
            )
        cells = [str(name), figure(value), f"{share:.1%}", f"{total:.1%}", last]
        rows.append(html.Tr([html.Td(cell) for cell in cells], className=when(component >= kept, "dropped")))
    method = f"Shuffled data (parallel analysis) is {shuffled.words}"
    method += (
        f" on {shuffled.rows:,} rows, scaled to stand for all." if shuffled.rows < len(context.model.rows) else "."
    )
    method += when(context.model.prepared.filled is not None, " It is judged on the observed values alone.")
    method = when(not intervals, method)
    method += when(context.model.rank > MOST_ROWS, f" The export lists all {context.model.rank:,} components.")
    table = w.table(["", "Eigenvalue", "Share", "Total", "95% interval" if intervals else "Shuffled"], rows, "numbers")
    return [html.Div(rules, className="buttons"), table, html.P(method, className="hint")]


def _shaded(
    names: Any, values: Array, prefix: str, first: list[Any] | None = None, p_values: Array | None = None
) -> Component:
    """A table whose cells darken with the size of a number between -1 and 1."""

    def cell(row: int, column: int) -> Component:
        value = values[row, column]
        below = [] if p_values is None else [html.Small(p_value(p_values[row, column]))]
        shade = int(np.nan_to_num(abs(value)) * 3.99)
        return html.Td(["–" if np.isnan(value) else f"{value:z.2f}", *below], className=f"shade{shade}")

    columns = range(values.shape[1])
    rows = [html.Tr([html.Td(name), *(cell(row, column) for column in columns)]) for row, name in enumerate(names)]
    head = ["", *(f"{prefix}{column + 1}" for column in columns)]
    return w.table(head, [*([first] if first else []), *rows], "numbers shaded")


def _associations(context: Context) -> list[Component]:
    analysis = replace(context.analysis, options=replace(context.analysis.options, components=context.kept))
    table, p_values = analysis.associations, analysis.association_p_values.to_numpy()
    values = table.iloc[:, 1:].to_numpy()
    order = np.argsort(-np.nan_to_num(np.abs(values)).max(1), kind="stable")[:MOST_ROWS]
    names = [f"{shorten(table.index[row], 22)} ({table['measure'].iloc[row]})" for row in order]
    meanings = {
        "η²": "η² is the share of a component's variance that lies between the groups. ",
        "r": "r is a correlation. ",
    }
    said = "".join(meanings[measure] for measure in dict.fromkeys(table["measure"]))
    said += when(
        np.isfinite(p_values).any(), "Each p-value stands alone: among twenty, one falls below 0.05 by chance. "
    )
    said += why_untested(context.model)
    shaded = _shaded(names, values[order, : 2 * MOST_COLUMNS], "PC", p_values=p_values[order])
    return [shaded, html.P(said, className="hint")]


def _rotated(context: Context) -> list[Component]:
    model = context.model
    correlations, shares = varimax(model, context.kept)
    size = np.abs(correlations)
    shown = np.argsort(-size.max(1), kind="stable")[:MOST_ROWS]
    shown = shown[np.argsort(size[shown].argmax(1), kind="stable")]
    said = "Correlations with rotated axes, which are not principal components."
    said += when(len(size) > MOST_ROWS, f" The strongest {MOST_ROWS} variables.")
    variance = ["Share of variance", *(f"{share:.0%}" for share in shares[:MOST_COLUMNS])]
    table = _shaded(
        [shorten(model.variables[row], 22) for row in shown], correlations[shown, :MOST_COLUMNS], "RC", variance
    )
    return [html.P(said, className="hint"), table]


def _differences(context: Context) -> list[Component]:
    head, rows, reasons = comparison(context.model)
    return [w.table(head, rows, "numbers"), *(html.P(reason, className="hint") for reason in reasons)]


def _on_circle(context: Context, action: Action) -> Changes:
    name = _arrows(context).at(action.at) if action.at else None
    return {"pair": [*(other for other in context.state.panels.pair if other != name), name][-2:] if name else None}


PAGE = Page(
    "components",
    "Components",
    layout,
    register,
    handlers={
        "circle": _on_circle,
        "heat": lambda _, action: {"component": round(action.at[0])} if action.at else {},
        "pair": lambda context, action: {"pair": context.state.changed({"pair": action.value}).panels.pair[-2:]},
    },
    figures={
        "loadings": ("Loadings", _loadings),
        "heat": ("Heat map", _heat),
        "circle": ("Correlation circle", _circle),
    },
)
