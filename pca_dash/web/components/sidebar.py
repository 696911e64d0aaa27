"""The controls that all pages share."""

from itertools import cycle

from dash import Output, html
from dash.development.base_component import Component

from pca_dash.core.diagnostics import how_many
from pca_dash.core.preprocess.roles import columns_in_force
from pca_dash.errors import InputError
from pca_dash.tables.columns import ROLE_OPTIONS, Column, Kind, Reason, Role
from pca_dash.tables.examples import EXAMPLES
from pca_dash.web.components import recent, replacement, sample_sheet, upload
from pca_dash.web.components import widgets as w
from pca_dash.web.components.preparation import KINDS
from pca_dash.web.context import Action, Changes, Context, Handler, Props
from pca_dash.web.views import come_back_for, each
from pca_dash.wording import shorten

MOST_AXES = 100
GAP_METHODS = {
    "auto": "Decide for me",
    "drop": "Leave out those rows",
    "mean": "Fill with the mean",
    "pca": "Fill by PCA",
}
ELLIPSES = {"rows": "Where 95% of rows fall", "mean": "Where the mean lies (95%)", "none": "None"}
SCALINGS = {1: "Standardise: divide by the SD", 0.5: "Pareto: divide by its root", 0: "None: only centre"}
OUTPUTS = [
    *each(
        "value", "d", "kind", "standardise", "scale-by", "log", "shares", "missing", "components", "leave-out", *"xyz"
    ),
    *each("value", "colour", "shape", "ellipses", "labels", "hollow", "find-row"),
    *each("options", "leave-out", *"xyz", "colour", "shape", "find-row"),
    *each("children", "credit", "suggestion"),
    *each("hidden", "follow", "missing-field", "z-field", "shape-field", "ellipses-field"),
    *each("aria-pressed", "flip-x", "flip-y"),
    Output("components", "max"),
    Output("components", "disabled"),
    *each("style", "hollow", "log", "shares"),
]


def layout() -> Component:
    return html.Aside(
        [
            html.Div(_source(), className="source"),
            html.Div([html.H2("Model"), *_model()], className="model"),
            html.Div([html.H2("View"), *_view()], className="view"),
        ],
        id="sidebar",
    )


def _source() -> list[Component]:
    return [
        *upload.layout("table", "dropzone", "a table", "CSV, Excel, SPSS, or paste"),
        html.Div([*replacement.layout(), *sample_sheet.layout(), recent.layout()], id="source-links"),
        w.choice(
            "d",
            "Or open an example",
            {name: example.title for name, example in EXAMPLES.items()},
            placeholder="Choose one",
        ),
        html.P(id="credit", className="hint"),
        html.P(id="retention", className="hint"),
    ]


def _model() -> list[Component]:
    more = [
        w.choice("kind", "Kind of data", KINDS),
        w.several("leave-out", "Leave out variables", "None"),
        w.choice("missing", "Rows with gaps", GAP_METHODS),
        w.switch("log", "Take logarithms"),
        w.switch("shares", "Rows as shares of their total"),
        w.choice("scale-by", "Scaling", SCALINGS),
    ]
    return [
        html.Div([w.switch("standardise", "Standardise"), w.help_mark("standardising", 7)], className="helped"),
        w.slider("components", "Components", 1, 2),
        html.P(
            [html.Span(id="suggestion"), " ", w.button("follow", {"components": None}, "link", id="follow")],
            id="advice",
            className="hint",
        ),
        html.Details([html.Summary("Variables and preparation"), *more], className="more"),
    ]


def _view() -> list[Component]:
    def axis(name: str, label: str, sign: str) -> Component:
        flip = w.action(
            sign,
            "flip",
            name,
            "icon",
            id=f"flip-{name}",
            **w.REPEATS,
            title=f"Flip the {label.lower()} axis",
            **w.attributes(aria_label=f"Flip the {label.lower()} axis"),
        )
        return html.Div([w.choice(name, label, {}), flip], className="axis")

    return [
        html.Div([axis("x", "Horizontal", "⇄"), axis("y", "Vertical", "⇅")], className="pair axes"),
        w.choice("z", "Depth", {}),
        w.choice("colour", "Colour by"),
        w.choice("shape", "Shape by"),
        w.choice("ellipses", "Ellipses", ELLIPSES),
        w.switch("labels", "Label rows"),
        w.switch("hollow", "Show excluded rows"),
        w.choice("find-row", "Select a row", placeholder="Search by name", search_order="original"),
    ]


def of_the_source(context: Context) -> Props:
    """What can be shown even if the table cannot be read."""
    options, source = context.state.options, context.state.place.d
    example = EXAMPLES.get(source)
    return {
        "d.value": source if example else None,
        "credit.children": f"Data: {example.credit}" if example else "",
        "standardise.value": w.switched(options.power == 1),
        "scale-by.value": options.power,
        "log.value": w.switched(options.log),
        "shares.value": w.switched(options.shares),
        "log.style": w.displayed(options.log or not (options.is_amounts or options.is_in_time)),
        "shares.style": w.displayed(options.shares or not (options.is_amounts or options.is_in_time)),
        "kind.value": options.kind,
        "missing.value": options.missing,
    }


def of_the_fit(context: Context) -> Props:
    model, options = context.model, context.state.options
    left_out = [name for name in options.ignore if _is_usual(context, name)]
    usual = (name for name, column in context.dataset.columns.items() if column.role is Role.VARIABLE)
    return {
        "components.value": context.kept,
        "components.max": model.rank,
        "components.disabled": model.rank == 1,
        "suggestion.children": _suggestion(context),
        "follow.hidden": not options.components,
        "leave-out.options": w.name_options(context, "leave-out", usual, left_out),
        "leave-out.value": left_out,
        "missing-field.hidden": not any(c.gaps for c in model.prepared.columns.values() if c.slot >= 0),
        **_axes(context),
        **_rows(context),
    }


def _suggestion(context: Context) -> str:
    if not context.has_suggestion:
        come_back_for("suggestion", context.fit_key)
        return "Working out how many…"
    if suggested := how_many.shuffled(context.model).suggested:
        return f"Those after PC{suggested} may be noise"
    return "All may be noise"


def _axes(context: Context) -> Props:
    model, view = context.shown, context.state.view
    axes = view.axes(model, 3)
    choices = w.options_of(
        {c + 1: shorten(model.name(c), 24) for c in sorted({*range(min(model.rank, MOST_AXES)), *axes})}
    )
    shown: Props = {"z-field.hidden": view.layout != "3d" or model.rank < 3}
    for name, axis in zip("xyz", cycle(axes), strict=False):
        shown |= {f"{name}.options": choices, f"{name}.value": axis + 1}
    return shown | {f"flip-{name}.aria-pressed": str(shown[f"{name}.value"] in model.flip).lower() for name in "xy"}


def _rows(context: Context) -> Props:
    model, view, style = context.model, context.state.view, context.style
    others = [
        column
        for column in model.prepared.others
        if column.reason not in (Reason.EMPTY, Reason.CONSTANT)
        if column.kind is not Kind.TEXT or column.role is not Role.LABEL
    ]
    colours = [column.name for column in sorted(others, key=lambda column: column.role is not Role.GROUP)]
    none = [{"value": "", "label": "None"}]
    colour, shape = style.colour_column, style.shapes.column if style.shapes else ""
    flat = view.layout == "plane" or context.state.place.page != "explore"
    sought = context.showing.searches.get("find-row", "")
    found = model.find_rows(sought)
    rows: list[tuple[object, str]] = (
        [(sought, f"All {len(found):,} that match")] if sought and len(found) > 1 and model.label else []
    )
    rows += zip(found[: w.MOST_OPTIONS].tolist(), model.row_names(found[: w.MOST_OPTIONS]), strict=True)
    return {
        "colour.options": none + w.name_options(context, "colour", colours + model.variables, [colour]),
        "colour.value": colour,
        "shape.options": none + w.name_options(context, "shape", model.groups, [shape]),
        "shape.value": shape,
        "shape-field.hidden": not model.groups,
        "ellipses.value": style.ellipses,
        "ellipses-field.hidden": not (style.allows_ellipses and flat),
        "labels.value": w.switched(view.labels),
        "hollow.value": w.switched(view.hollow),
        "hollow.style": w.displayed(model.can_place_excluded),
        "find-row.options": [{"value": row, "label": name, "search": f"{name} {sought}"} for row, name in rows],
        "find-row.value": None,
    }


def _is_plainly(column: Column, role: Role) -> bool:
    """Such a choice need not go into the link. One that confirms a guess must, to outlast it."""
    return role is column.role is Role.VARIABLE and column.reason is Reason.MEASURED


def _is_usual(context: Context, name: str) -> bool:
    return name in context.dataset.columns and context.dataset.columns[name].role is Role.VARIABLE


def with_roles(context: Context, names: list[str], role: Role | None) -> Changes:
    """The options that give these columns a role; or with None, the role that they were read with."""
    moved, options = set(names), context.state.options
    changes: dict[str, object] = {"label": None if options.label in moved else options.label}
    for option, given in ROLE_OPTIONS.items():
        added = [name for name in names if given is role and not _is_plainly(context.dataset.column(name), role)]
        changes[option] = [*(name for name in getattr(options, option) if name not in moved), *added]
    if role is Role.LABEL:
        changes["label"] = names[0]
    return changes


def _leave_out(context: Context, action: Action) -> Changes:
    wanted = context.state.changed({"ignore": action.value or []}).options.ignore
    columns = columns_in_force(context.dataset, context.state.options)
    others = [name for name in context.state.options.ignore if not _is_usual(context, name)]
    return {**with_roles(context, [name for name in wanted if name in columns], None), "ignore": [*others, *wanted]}


def keep_clicked(context: Context, action: Action) -> Changes:
    """In any graph with the components along its foot."""
    return {"components": min(max(round(action.at[0]), 1), context.model.rank)} if action.at else {}


def _flip(context: Context, action: Action) -> Changes:
    if action.value not in ("x", "y"):
        raise InputError("Only the horizontal and the vertical axis can be flipped.")
    axis = context.state.view.axes(context.shown)[0 if action.value == "x" else -1]
    return {"flip": sorted(set(context.state.options.flip) ^ {axis + 1})}


HANDLERS: dict[str, Handler] = {
    "leave-out": _leave_out,
    "flip": _flip,
}
