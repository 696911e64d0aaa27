"""The controls that all pages share."""

from dash import html
from dash.development.base_component import Component

from pca_dash.core.diagnostics import how_many
from pca_dash.core.preprocess.selection import columns_in_force
from pca_dash.errors import InputError
from pca_dash.figures.marks import Categories
from pca_dash.tables.columns import ROLE_OPTIONS, Column, Kind, Reason, Role
from pca_dash.tables.examples import EXAMPLES
from pca_dash.web import widgets as w
from pca_dash.web.scene import Changes, Event, Handler, Later, Parts, Props, Scene

MOST_AXES = 100
GAP_METHODS = {
    "auto": "Decide for me",
    "drop": "Leave out those rows",
    "mean": "Fill with the mean",
    "pca": "Fill by PCA",
}
ELLIPSES = {"rows": "Where 95% of rows fall", "mean": "Where the mean lies (95%)", "none": "None"}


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
    prompt = [html.Span(["Drop a table here or ", html.B("browse")]), html.Small("CSV, Excel, SPSS, or paste")]
    return [
        html.Button(prompt, id="dropzone", **w.attributes(data_upload="table")),
        html.Div(id="table-status", className="status", role="status"),
        w.choice(
            "d",
            "Or open an example",
            {name: example.title for name, example in EXAMPLES.items()},
            placeholder="Choose one",
        ),
        html.P(id="credit", className="hint"),
        html.P(id="keeping", className="hint"),
    ]


def _model() -> list[Component]:
    more = [
        w.several("leave-out", "Leave out variables", "None"),
        w.choice("missing", "Rows with gaps", GAP_METHODS),
        w.switch("log", "Take logarithms"),
        w.switch("shares", "Rows as shares of their total"),
        w.switch("pareto", "Pareto scaling"),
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
        html.Div(w.switch("hollow", "Show excluded rows"), id="hollow-field"),
    ]


def source_parts(scene: Scene) -> Parts:
    """What can be shown even if the table cannot be read."""
    options, source = scene.state.options, scene.state.place.d
    example = EXAMPLES.get(source)
    return {
        "d": {"value": source if example else None},
        "credit": {"children": f"Data: {example.credit}" if example else ""},
        "standardise": w.switched(options.power == 1),
        **{name: w.switched(scene.state.get(name)) for name in ("log", "shares", "pareto")},
        "missing": {"value": options.missing},
    }


def parts(scene: Scene) -> Parts:
    model, view, marks = scene.model, scene.state.view, scene.marks
    columns = model.prepared.columns
    axes = view.axes(model, 3)
    choices = w.options_of({c + 1: f"PC{c + 1}" for c in sorted({*range(min(model.rank, MOST_AXES)), *axes})})
    others = [
        name
        for name, c in columns.items()
        if c.role is not Role.VARIABLE and c.reason not in (Reason.EMPTY, Reason.CONSTANT)
    ]
    colours = [name for name in others if columns[name].kind is not Kind.TEXT or columns[name].role is not Role.LABEL]
    colours.sort(key=lambda name: columns[name].role is not Role.GROUP)
    none = [{"value": "", "label": "None"}]
    colour, shape = marks.colour_column, marks.shapes.column if marks.shapes else ""
    left_out = [name for name in scene.state.options.ignore if _is_usual(scene, name)]
    usual = (name for name, column in scene.dataset.columns.items() if column.role is Role.VARIABLE)
    flat = view.layout == "plane" or scene.state.place.page != "explore"
    return {
        "components": {"max": model.rank, "value": scene.kept, "disabled": model.rank == 1},
        "suggestion": Later(scene.decomposition_key, lambda: _suggestion(scene), scene.has_suggestion),
        "follow": {"hidden": not scene.state.options.components},
        "leave-out": {"options": w.name_options(scene, "leave-out", usual, left_out), "value": left_out},
        "missing-field": {"hidden": not any(column.gaps for column in columns.values() if column.slot >= 0)},
        **{name: {"options": choices, "value": axis + 1} for name, axis in zip("xy", (*axes, axes[0]), strict=False)},
        **{
            f"flip-{name}": {"aria-pressed": str(axis + 1 in model.flip).lower()}
            for name, axis in zip("xy", axes, strict=False)
        },
        "z": {"options": choices, "value": axes[-1] + 1} if view.layout == "3d" else {},
        "z-field": {"hidden": view.layout != "3d" or model.rank < 3},
        "colour": {
            "options": none + w.name_options(scene, "colour", colours + model.variables, [colour]),
            "value": colour,
        },
        "shape": {"options": none + w.name_options(scene, "shape", model.groups, [shape]), "value": shape},
        "shape-field": {"hidden": not model.groups},
        "ellipses": {"value": marks.ellipses},
        "ellipses-field": {"hidden": not (colour and isinstance(marks.colouring, Categories) and flat)},
        "labels": w.switched(view.labels),
        "hollow": w.switched(view.hollow),
        "hollow-field": {"hidden": not (scene.state.options.exclude or scene.state.options.exclude_rows)},
    }


def _suggestion(scene: Scene) -> Props:
    suggested = how_many.shuffled(scene.model).suggested
    return {"children": f"{suggested or 'None'} stand{'s' * (suggested <= 1)} above shuffled data"}


def _is_plainly(column: Column, role: Role) -> bool:
    """Such a choice need not go into the link. One that confirms a guess must, to outlast it."""
    return role is column.role is Role.VARIABLE and column.reason is Reason.MEASURED


def _is_usual(scene: Scene, name: str) -> bool:
    return name in scene.dataset.columns and scene.dataset.columns[name].role is Role.VARIABLE


def with_roles(scene: Scene, names: list[str], role: Role | None) -> Changes:
    """The options that give these columns a role; or with None, the role that they were read with."""
    moved, options = set(names), scene.state.options
    changes: dict[str, object] = {"label": None if options.label in moved else options.label}
    for option, given in ROLE_OPTIONS.items():
        added = [name for name in names if given is role and not _is_plainly(scene.dataset.column(name), role)]
        changes[option] = [*(name for name in getattr(options, option) if name not in moved), *added]
    if role is Role.LABEL:
        changes["label"] = names[0]
    return changes


def _leave_out(scene: Scene, event: Event) -> Changes:
    wanted = scene.state.changed({"ignore": event.value or []}).options.ignore
    columns = columns_in_force(scene.dataset, scene.state.options)
    others = [name for name in scene.state.options.ignore if not _is_usual(scene, name)]
    return {**with_roles(scene, [name for name in wanted if name in columns], None), "ignore": [*others, *wanted]}


def _flip(scene: Scene, event: Event) -> Changes:
    if event.value not in ("x", "y"):
        raise InputError("Only the horizontal and the vertical axis can be flipped.")
    axis = scene.state.view.axes(scene.model)[0 if event.value == "x" else -1]
    return {"flip": sorted(set(scene.state.options.flip) ^ {axis + 1})}


HANDLERS: dict[str, Handler] = {
    "leave-out": _leave_out,
    "flip": _flip,
    "standardise": lambda _, event: {"standardise": event.value, "pareto": False},
}
