"""Components: how many, what each is made of, and how far to trust them."""

from typing import Any

import numpy as np
from dash import dcc, html
from dash.development.base_component import Component

from pca_dash.core.diagnostics import bootstrap, how_many
from pca_dash.core.interpret.varimax import varimax
from pca_dash.exports.prose import comparison
from pca_dash.figures import variables
from pca_dash.figures.arrows import Arrows
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Role
from pca_dash.web import widgets as w
from pca_dash.web.scene import Changes, Event, Graph, Later, Page, Parts, Props, Scene, Unfinished
from pca_dash.wording import figure, p_value, shorten

MEASURES = {"loadings": "Loadings", "correlations": "Correlations", "contributions": "Contributions", "cos2": "cos²"}
MEANINGS = {
    "loadings": "Each variable's weight in the component: R's rotation, scikit-learn's components_.",
    "correlations": "Of each variable with the scores. SPSS, JMP, psych and Prism call these loadings.",
    "contributions": "The percentage of the component that each variable makes up.",
    "cos2": "The share of each variable's variance that the component holds.",
}
MOST_ROWS, MOST_COLUMNS = 30, 10


def layout() -> list[Component]:
    measure = dcc.RadioItems(w.options_of(MEASURES), "loadings", id="measure", className="segments")
    component = [w.choice("component", "Component", {}), html.P(id="measure-hint", className="hint")]
    graphs = [
        w.graph("loadings", "One component's variables", clicks=False),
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


def _arrows(scene: Scene) -> Arrows:
    view = scene.state.view
    return variables.circle_arrows(
        scene.model, view.axes(scene.model), view.arrows, (*scene.state.panels.pair, *view.add), scene.size("circle")
    )


def parts(scene: Scene) -> Parts:
    model, panels, view, kept = scene.model, scene.state.panels, scene.state.view, scene.kept
    component, measure = min(max(panels.component, 1), kept) - 1, panels.measure
    progress, intervals = _intervals(scene)
    bounds = (
        intervals.loadings[:, :, component]
        if intervals and measure == "loadings" and component < bootstrap.MOST_COMPONENTS
        else None
    )
    key, axes = (scene.fit_key, kept), view.axes(model)
    bars = variables.bars_shown(model, scene.size("loadings"))
    cut = bars < len(model.variables) and variables.sequence(model) is None
    has_others = bool(model.groups or model.prepared.named(Role.SUPPLEMENTARY))
    return {
        "variance": Later(
            (key, scene.state.options.threshold, bool(intervals)),
            lambda: _variance(scene, intervals),
            scene.has_suggestion,
        ),
        "measure": {"value": measure},
        "measure-hint": {
            "children": MEANINGS[measure] + f" The bars are the largest {bars} of {len(model.variables):,}." * cut
        },
        "component": {
            "options": w.options_of({number: f"PC{number}" for number in range(1, kept + 1)}),
            "value": component + 1,
        },
        "loadings": Graph(
            (scene.fit_key, component, measure, bounds is None),
            lambda: variables.one_component(model, component, measure, scene.size("loadings"), bounds),
        ),
        "heat": Graph((key, measure), lambda: variables.heat_map(model, kept, measure, scene.size("heat"))),
        "circle": Graph(
            (scene.fit_key, axes, view.arrows, view.add, panels.pair),
            lambda: variables.circle(model, axes, _arrows(scene), panels.pair, scene.size("circle")),
        ),
        **_pair(scene),
        "extra-tables": {"hidden": not (has_others or panels.varimax)},
        "rotated-card": {"hidden": not panels.varimax},
        "associations-card": {"hidden": not has_others},
        "associations": Later(key, lambda: _associations(scene), len(model.rows) < 200_000),
        "differences": _differences(scene),
        "bootstrap": w.switched(panels.bootstrap),
        "intervals": progress,
        "varimax": w.switched(panels.varimax),
        "rotated": Later(
            (key, panels.varimax), lambda: _rotated(scene), not panels.varimax or len(model.variables) < 500
        ),
    }


def _intervals(scene: Scene) -> tuple[Props | Unfinished, bootstrap.Intervals | None]:
    if not scene.state.panels.bootstrap:
        return {"children": ""}, None
    done = bootstrap.advance(scene.model, scene.kept, working=scene.browser.patient)
    if done < 1:
        return Unfinished(
            {"children": [f"Resampling the rows: {done:.0%}", html.Progress(value=str(done), max="1")]}
        ), None
    found = bootstrap.intervals(scene.model, scene.kept)
    return {"children": f"From {found.runs} resamples. See the eigenvalues and loadings."}, found


def _variance(scene: Scene, intervals: bootstrap.Intervals | None) -> Props:
    analysis, kept = scene.analysis, scene.kept
    shuffled = how_many.shuffled(scene.model)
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
        rows.append(html.Tr([html.Td(cell) for cell in cells], className="dropped" * (component >= kept)))
    method = f"Shuffled data (parallel analysis) is {shuffled.words}"
    method += f" on {shuffled.rows:,} rows, scaled to stand for all." if shuffled.rows < len(scene.model.rows) else "."
    method += " It is judged on the observed values alone." * (scene.model.prepared.filled is not None)
    method += f" The export lists all {scene.model.rank:,} components." * (scene.model.rank > MOST_ROWS)
    table = w.table(["", "Eigenvalue", "Share", "Total", "95% interval" if intervals else "Shuffled"], rows, "numbers")
    return {"children": [html.Div(rules, className="buttons"), table, html.P(method, className="hint")]}


def _pair(scene: Scene) -> Parts:
    numeric = [*scene.model.variables, *scene.model.prepared.named(Role.SUPPLEMENTARY)]
    pair = [name for name in scene.state.panels.pair if name in numeric]
    said = f"r = {scene.analysis.correlation(*pair):.2f}" if len(pair) == 2 else ""
    return {
        "pair": {"options": w.name_options(scene, "pair", numeric, pair), "value": pair},
        "pair-r": {"children": said},
    }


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


def _associations(scene: Scene) -> Props:
    table, p_values = scene.current.associations, scene.current.association_p_values.to_numpy()
    values = table.iloc[:, 1:].to_numpy()
    order = np.argsort(-np.nan_to_num(np.abs(values)).max(1), kind="stable")[:MOST_ROWS]
    names = [f"{shorten(table.index[row], 22)} ({table['measure'].iloc[row]})" for row in order]
    said = (
        "η² is the share of a component's variance that lies between the groups, and r is a correlation. "
        "Each p-value stands alone: among twenty, one falls below 0.05 by chance."
    )
    shaded = _shaded(names, values[order, : 2 * MOST_COLUMNS], "PC", p_values=p_values[order])
    return {"children": [shaded, html.P(said, className="hint")]}


def _rotated(scene: Scene) -> Props:
    model = scene.model
    if not scene.state.panels.varimax:
        return {"children": []}
    correlations, shares = varimax(model, scene.kept)
    size = np.abs(correlations)
    shown = np.argsort(-size.max(1), kind="stable")[:MOST_ROWS]
    shown = shown[np.argsort(size[shown].argmax(1), kind="stable")]
    said = "Correlations with rotated axes, which are not principal components."
    said += f" The strongest {MOST_ROWS} variables." * (len(size) > MOST_ROWS)
    variance = ["Share of variance", *(f"{share:.0%}" for share in shares[:MOST_COLUMNS])]
    table = _shaded(
        [shorten(model.variables[row], 22) for row in shown], correlations[shown, :MOST_COLUMNS], "RC", variance
    )
    return {"children": [html.P(said, className="hint"), table]}


def _differences(scene: Scene) -> Props:
    head, rows, reasons = comparison(scene.model)
    return {"children": [w.table(head, rows, "numbers"), *(html.P(reason, className="hint") for reason in reasons)]}


def _on_circle(scene: Scene, event: Event) -> Changes:
    name = _arrows(scene).at(event.at) if event.at else None
    return {"pair": [*(other for other in scene.state.panels.pair if other != name), name][-2:] if name else None}


PAGE = Page(
    "components",
    "Components",
    layout,
    parts,
    {
        "circle": _on_circle,
        "heat": lambda _, event: {"component": round(event.at[0])} if event.at else {},
        "pair": lambda scene, event: {"pair": scene.state.changed({"pair": event.value}).panels.pair[-2:]},
    },
    {"loadings": "Loadings", "heat": "Heat map", "circle": "Correlation circle"},
)
