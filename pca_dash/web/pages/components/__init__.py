"""Components, in the order of the user's questions: how many, what each means, rotation, how sure, other columns."""

from dataclasses import replace

from dash import Dash, dcc, html
from dash.development.base_component import Component

from pca_dash.core.diagnostics import bootstrap
from pca_dash.core.interpret import sentences
from pca_dash.exports import text_tables
from pca_dash.figures.correlation_circle import circle_arrows, draw_circle
from pca_dash.figures.heat_map import MOST_HEAT_COLUMNS, draw_heat_map
from pca_dash.figures.loading_lines import sequence as sequence
from pca_dash.figures.loadings import bars_shown as bars_shown
from pca_dash.figures.loadings import draw_loadings
from pca_dash.figures.render.arrows import Arrows
from pca_dash.figures.render.theme import Figure
from pca_dash.figures.scree import draw_scree
from pca_dash.tables.columns import Role
from pca_dash.web.components import widgets as w
from pca_dash.web.components.naming import with_name
from pca_dash.web.components.sidebar import keep_clicked
from pca_dash.web.context import Action, Changes, Context, Drawing, Page, Props
from pca_dash.web.pages.components import resampling, tables
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.views import add_view, due, each
from pca_dash.wording import when

MEASURES = {"loadings": "Loadings", "correlations": "Correlations", "contributions": "Contributions", "cos2": "cos²"}
MEANINGS = {
    "loadings": "Each variable's weight in the component: R's rotation, scikit-learn's components_.",
    "correlations": "Of each variable with the scores. SPSS, JMP, psych and Prism call these loadings.",
    "contributions": "The percentage of the component that each variable makes up.",
    "cos2": "The share of each variable's variance that the component holds.",
}
PATTERN = "Each variable's loading on the rotated component: its pattern."
ANGLES = "Trust only long arrows' angles; click two for their true r."
OBLIQUE = "These axes are correlated, so arrows may pass the circle, and their angles mislead."
ROTATIONS = {None: "None", "varimax": "Varimax: unrelated", "promax": "Promax: may correlate"}
CUTS = {0: "Show all", 0.3: "0.3", 0.4: "0.4", 0.5: "0.5"}
MOST_DESCRIBED, MOST_IN_TABLE = 20, 20  # components


def layout() -> list[Component]:
    measure = dcc.RadioItems(w.options_of(MEASURES), "loadings", id="measure", className="segments")
    component = [w.choice("component", "Component", {}), measure, html.P(id="measure-hint", className="hint")]
    graphs = [
        w.graph("loadings", "One component's variables"),
        w.graph("heat", "Every variable on every kept component"),
    ]
    pair = [w.several("pair", "True r of", "Two variables"), html.B(id="pair-r", role="status")]
    circle = [
        html.P(id="circle-hint", className="hint"),
        w.graph("circle", "Each variable's correlations with two components"),
        html.Div(pair, className="controls"),
    ]
    differences = [html.Summary("Why do my numbers differ from another tool's?"), html.Div(id="differences")]
    return [
        w.card(
            "variance",
            "How many components?",
            html.Div(id="count-rules", className="buttons"),
            html.Div([w.graph("bars", "Variance of each component"), html.Div(id="variance")], className="halves"),
            hint="Each rule is a button that keeps that many",
            tools=[w.help_mark("how many to keep", 6)],
        ),
        w.card(
            "loadings",
            "What does each mean?",
            html.Div([html.Div(id="meanings"), html.Div(circle, id="circle-box")], className="halves"),
            html.Div(component, className="controls"),
            html.Div(graphs, className="graphs"),
            hint="Name a component, and the name reaches the axes and exports",
            tools=[w.help_mark("directions", 2)],
        ),
        w.card(
            "rotated",
            "Would a rotation be simpler?",
            html.Div(id="rotation", className="buttons"),
            html.Div(id="rotated"),
            hint="It turns the kept components, so that each variable loads mostly on one",
        ),
        w.card(
            "trust", "How sure are they?", w.switch("bootstrap", "95% intervals (bootstrap)"), html.Div(id="intervals")
        ),
        w.card("associations", "How do the other columns relate?", html.Div(id="associations")),
        html.Details(differences, className="more", id="differences-link"),
    ]


def register(app: Dash, open_tables: OpenTables) -> None:
    add_view(app, open_tables, draw, each("figure", "bars", "loadings", "heat", "circle"), due("components"))
    words = [
        *each("children", "count-rules", "variance", "meanings", "measure-hint", "pair-r", "rotation", "rotated"),
        *each("children", "circle-hint", "intervals", "associations", "differences"),
        *each("hidden", "associations-card"),
        *each("value", "measure", "component", "pair", "bootstrap"),
        *each("options", "component", "pair"),
    ]
    add_view(app, open_tables, describe, words, due("components"))


def draw(context: Context) -> Props:
    scree = draw_scree(context.model, context.kept, context.size("bars"), shuffled=context.has_suggestion)
    return {"bars.figure": scree} | {f"{name}.figure": it.draw(context) for name, it in PAGE.figures.items()}


def describe(context: Context) -> Props:
    model, panels = context.shown, context.state.panels
    numeric = [*model.variables, *model.prepared.named(Role.SUPPLEMENTARY)]
    pair = [name for name in panels.pair if name in numeric]
    rotation = [
        *("Rotation", w.one_of("rotate", ROTATIONS, context.state.options.rotate)),
        *("Hide loadings under", w.one_of("cut", CUTS, panels.cut)),
    ]
    return {
        "count-rules.children": tables.rules(context) if context.has_suggestion else [],
        "variance.children": tables.variance(context) if context.has_suggestion else [],
        "meanings.children": _meanings(context),
        "circle-hint.children": "Correlation circle. "
        + (OBLIQUE if context.state.options.rotate == "promax" else ANGLES),
        "measure.value": panels.measure,
        "measure-hint.children": _measure_hint(context),
        "component.options": w.options_of({at + 1: model.name(at) for at in range(context.kept)}),
        "component.value": _component(context) + 1,
        "pair.options": w.name_options(context, "pair", numeric, pair),
        "pair.value": pair,
        "pair-r.children": f"r = {context.analysis.correlation(*pair):.2f}" if len(pair) == 2 else "",
        "rotation.children": rotation,
        "rotated.children": _items(context) if context.has_suggestion else [],
        "bootstrap.value": w.switched(panels.bootstrap),
        "intervals.children": resampling.describe(context),
        "associations.children": tables.associations(context),
        "associations-card.hidden": not (model.groups or len(numeric) > len(model.variables)),
        "differences.children": tables.differences(context),
    }


def _meanings(context: Context) -> list[Component]:
    model, lines = context.shown, []
    for at in range(min(context.kept, MOST_DESCRIBED)):
        usual = model.usual_name(at)
        box = w.typed("component-name", at, when(model.name(at) != usual, model.name(at)), f"Name {usual}")
        said: list[str | Component] = [
            html.B(f"{usual} ({model.shares[at]:.1%})"),
            " ",
            sentences.describe(model, at).rest,
        ]
        strongest = (model.variables[place] for place in model.strongest([at], 3))
        said += [html.Small(text_tables.item(model, name)) for name in strongest if name in model.dataset.descriptions]
        lines.append(html.Div([box, html.P(said)], className="meaning"))
    more = when(context.kept > MOST_DESCRIBED, f"These are the first {MOST_DESCRIBED} of {context.kept}.")
    return [*lines, html.P(more, className="hint")]


def _measure_hint(context: Context) -> str:
    model, measure = context.shown, context.state.panels.measure
    said = PATTERN if model.is_rotated and measure == "loadings" else MEANINGS[measure]
    return said + when(context.kept > MOST_HEAT_COLUMNS, f" The map has the first {MOST_HEAT_COLUMNS} components.")


def _items(context: Context) -> list[Component]:
    if context.kept > MOST_IN_TABLE:
        return [html.P(f"The table of {context.kept} components is in the workbook and the report.", className="hint")]
    return w.text_table(text_tables.item_table(context.analysis, context.state.panels.cut))


def _component(context: Context) -> int:
    return min(max(context.state.panels.component, 1), context.kept) - 1


def _loadings(context: Context) -> Figure:
    component, measure = _component(context), context.state.panels.measure
    has_bounds = measure == "loadings" and component < bootstrap.MOST_COMPONENTS and not context.shown.is_rotated
    intervals = resampling.intervals(context) if has_bounds else None
    bounds = intervals.loadings[:, :, component] if intervals else None
    return draw_loadings(context.shown, component, measure, context.size("loadings"), bounds)


def _arrows(context: Context) -> Arrows:
    view = context.state.view
    return circle_arrows(
        context.shown,
        view.axes(context.shown),
        view.arrows,
        (*context.state.panels.pair, *view.add),
        context.size("circle"),
    )


def _heat(context: Context) -> Figure:
    is_grey = bool(context.paper_size) and context.state.view.palette == "grey"
    return draw_heat_map(context.shown, context.kept, context.state.panels.measure, context.size("heat"), is_grey)


def _circle(context: Context) -> Figure:
    axes = context.state.view.axes(context.shown)
    arrows = replace(_arrows(context), on_paper=bool(context.paper_size))
    return draw_circle(context.shown, axes, arrows, context.state.panels.pair, context.size("circle"))


def _on_circle(context: Context, action: Action) -> Changes:
    name = _arrows(context).at(action.at) if action.at else None
    return {"pair": [*(other for other in context.state.panels.pair if other != name), name][-2:] if name else None}


def _name(context: Context, action: Action) -> Changes:
    at, name = action.value
    return {"component_name": with_name(context.state.options.component_name, range(context.kept).index(at), name)}


PAGE = Page(
    "components",
    "Components",
    layout,
    register,
    handlers={
        "bars": keep_clicked,
        "circle": _on_circle,
        "component-name": _name,
        "heat": lambda _, action: {"component": round(action.at[0])} if action.at else {},
        "pair": lambda context, action: {"pair": context.state.changed({"pair": action.value}).panels.pair[-2:]},
    },
    figures={
        "loadings": Drawing("Loadings", _loadings),
        "heat": Drawing("Heat map", _heat),
        "circle": Drawing("Correlation circle", _circle),
    },
)
