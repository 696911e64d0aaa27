"""Groups: find clusters, name them and selections, and see all the groups of one column side by side."""

from dash import Dash, html
from dash.development.base_component import Component

from pca_dash.core.groups import as_option, column_for, named_groups
from pca_dash.core.interpret import profiles
from pca_dash.core.interpret.clusters import TRIED
from pca_dash.core.levels import BLANK, REST
from pca_dash.core.preprocess.rules import Rule
from pca_dash.errors import InputError
from pca_dash.exports import text_tables
from pca_dash.figures.render import theme
from pca_dash.figures.render.row_style import Categories
from pca_dash.figures.render.scatter import Cloud
from pca_dash.figures.render.theme import Figure
from pca_dash.figures.scores import draw_scores, score_cloud
from pca_dash.tables.columns import Reason
from pca_dash.web.components import selection
from pca_dash.web.components import widgets as w
from pca_dash.web.components.naming import with_name, without_choices_on
from pca_dash.web.context import Action, Changes, Context, Drawing, Page, Props
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.views import add_view, due, each
from pca_dash.wording import count, shorten, when

NUMBERS: dict[object, str] = {None: "None", "auto": "Suggest", **{number: str(number) for number in TRIED}}
OF_A_COLUMN = "members", "means", "cross"  # cards


def layout() -> list[Component]:
    finding = [html.Div(id="cluster-buttons", className="buttons"), html.P(id="clustering"), html.Div(id="naming")]
    return [
        w.card(
            "finding",
            "Are there groups?",
            html.Div(
                [html.Div(finding, className="stack"), w.graph("grouped", "The rows by group", tools=True)],
                className="halves",
            ),
        ),
        w.card("members", "What sets each apart?", html.Div(id="members"), tools=[w.choice("profiled", "Groups of")]),
        w.card("means", "How do they compare?", html.Div(id="means")),
        w.card("cross", "Who is in them?", html.Div(id="cross"), tools=[w.choice("crossed", "By")]),
    ]


def register(app: Dash, tables: OpenTables) -> None:
    add_view(
        app, tables, lambda context: {"grouped.figure": _figure(context)}, each("figure", "grouped"), due("groups")
    )
    words = [
        *each("children", "cluster-buttons", "clustering", "naming", *OF_A_COLUMN),
        *each("hidden", *(f"{card}-card" for card in OF_A_COLUMN)),
        *each("value", "profiled", "crossed"),
        *each("options", "profiled", "crossed"),
    ]
    add_view(app, tables, describe, words, due("groups"))


def _figure(context: Context) -> Figure:
    return draw_scores(context.style, context.size("grouped"), context.state.zooms.grouped_zoom)


def _chosen(names: list[str], *wanted: str) -> str:
    return next((name for name in (*wanted, *names) if name in names), "")


def _profiled(context: Context) -> str:
    return _chosen(profiles.comparable(context.model), context.state.panels.profiled, context.style.colour_column)


def describe(context: Context) -> Props:
    model, columns, column = context.model, profiles.comparable(context.model), _profiled(context)
    others = [name for name in columns if name != column]
    other, selected = _chosen(others, context.state.panels.crossed), context.style.selected
    naming: list[Component] = [html.P("Or select rows in the picture, and name them as a group.", className="hint")]
    if selected is not None:
        naming = [
            html.Div(
                [
                    f"{count(int(selected.sum()), 'row')} selected",
                    w.typed("name-selection", None, "", "Name as a group"),
                ],
                className="buttons",
            )
        ]
    return {
        "cluster-buttons.children": ["Clusters", w.one_of("clusters", NUMBERS, context.state.options.clusters)],
        "clustering.children": text_tables.clustering(context.analysis)
        or "k-means puts rows together that lie close on the kept components. The suggestion may be none.",
        "naming.children": naming,
        "profiled.options": w.name_options(context, "profiled", columns, [column]),
        "profiled.value": column or None,
        "crossed.options": w.name_options(context, "crossed", others, [other]),
        "crossed.value": other or None,
        "members.children": _members(context, column) if column else [],
        "means.children": w.text_table(text_tables.profile(model, column)) if column else [],
        "cross.children": w.text_table(text_tables.cross_table(model, column, other)) if other else [],
        **{f"{card}-card.hidden": not (other if card == "cross" else column) for card in OF_A_COLUMN},
    }


def _members(context: Context, column: str) -> list[Component]:
    model, found = context.model, profiles.profile(context.model, column)
    colouring = context.changed({"colour": column}).style.colouring
    colours = dict(zip(colouring.names, colouring.colours, strict=True)) if isinstance(colouring, Categories) else {}
    reason, lines = model.prepared.columns[column].reason, []
    for group, (name, size) in enumerate(zip(found.groups, found.sizes.tolist(), strict=True)):
        is_own = reason in (Reason.CLUSTERS, Reason.NAMED_GROUPS) and name not in (BLANK, REST)
        buttons = [w.action("Keep only", "keep-group", name, "link")] if len(found.groups) > 1 else []
        buttons += [w.action("Dissolve", "dissolve", name, "link")] if is_own and reason is Reason.NAMED_GROUPS else []
        parts = [
            w.typed("recolour", name, colours.get(name, theme.NEUTRAL), f"Colour of {name}", "color"),
            w.typed("rename", name, name, "Name") if is_own else html.B(shorten(name, 24), title=name),
            html.Span(f"{count(size, 'row')}, {size / len(model.rows):.0%}", className="hint"),
            html.P(found.sets_apart(model, group)),
            html.Span(buttons, className="buttons"),
        ]
        lines.append(html.Div(parts, className="member"))
    said = when(reason is Reason.CLUSTERS, "Clusters are made to differ, so there are no p-values. ")
    if (every := without_choices_on(context, column)["where"]) != list(context.state.options.where):
        lines.append(html.Div(["A rule leaves other groups out. ", w.button("Keep all", {"where": every}, "link")]))
    return [*lines, html.P(f"{said}Export has My table with scores, with each row's group.", className="hint")]


def _clusters(context: Context, action: Action) -> Changes:
    column = column_for(context.dataset, Reason.CLUSTERS)
    return {"clusters": action.value, "colour": column if action.value else None, "profiled": column}


def _rename(context: Context, action: Action) -> Changes:
    """Rules and colours follow the name."""
    (old, new), column, state = action.value, _profiled(context), context.state
    names, new = context.model.dataset.added_groups.get(column, []), str(new).strip()
    if old not in names or new == old:
        return {}
    if context.model.prepared.columns[column].reason is Reason.CLUSTERS:
        changes = {"cluster_name": with_name(state.options.cluster_name, names.index(old), new)}
        new = new or str(names.index(old) + 1)
    elif not new or new in names:
        raise InputError("Give each group a name of its own.")
    else:
        groups = named_groups(state.options).items()
        changes = {"named_group": as_option({new if name == old else name: rows for name, rows in groups})}
    rules = [Rule.parse(text, context.model.dataset.columns) for text in state.options.where]
    return {
        **changes,
        "where": [
            str(rule._replace(value=new) if (rule.column, rule.value) == (column, old) else rule) for rule in rules
        ],
        "colours": [
            (of, new if (of, name) == (column, old) else name, colour) for of, name, colour in state.view.colours
        ],
    }


def _recolour(context: Context, action: Action) -> Changes:
    (name, colour), column = action.value, _profiled(context)
    others = [chosen for chosen in context.state.view.colours if chosen[:2] != (column, name)]
    return {"colours": [*others, (column, name, colour)], "colour": column}


def _dissolve(context: Context, action: Action) -> Changes:
    groups = named_groups(context.state.options)
    rest = as_option({name: rows for name, rows in groups.items() if name != action.value})
    return {"named_group": rest, **without_choices_on(context, _profiled(context), str(action.value) if rest else None)}


def _keep_only(context: Context, action: Action) -> Changes:
    rule = str(Rule(_profiled(context), "=", str(action.value)))
    return {"where": list(dict.fromkeys([*context.state.options.where, rule]))}


def _cloud(context: Context, _: int = 0) -> Cloud:
    return score_cloud(context.shown, context.state.view.axes(context.shown))


PAGE = Page(
    "groups",
    "Groups",
    layout,
    register,
    handlers={
        "grouped": lambda context, action: selection.in_cloud(context, action, _cloud(context)),
        "clusters": _clusters,
        "profiled": lambda _, action: {"profiled": action.value, "colour": action.value},
        "rename": _rename,
        "recolour": _recolour,
        "dissolve": _dissolve,
        "keep-group": _keep_only,
    },
    figures={"grouped": Drawing("Scores by group", _figure)},
    clouds={"grouped": _cloud},
)
