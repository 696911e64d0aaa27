"""The dialog that makes any figure fit to publish. Its preview is the figure that is saved."""

from collections.abc import Mapping
from functools import partial
from typing import Any, get_args

from dash import Dash, dcc, html
from dash.development.base_component import Component

from pca_dash.errors import InputError
from pca_dash.exports.figure_files import MM_AN_INCH
from pca_dash.figures.paper import LEAST_SIDE, MOST_SIDE, Words
from pca_dash.figures.view import MOST_ARROWS
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Action, Changes, Context, Drawing, Handler, Page, Props
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.views import PREVIEW, add_view, due, each

PRESETS = {
    "One column": {"width": 89, "height": 70, "font": 7},
    "Two columns": {"width": 183, "height": 110, "font": 8},
    "Slide": {"width": 254, "height": 143, "font": 14},
}
NUMBERS = {"width": "Width", "height": "Height", "font": "Font (pt)", "dpi": "PNG (dpi)"}
TEXTS = {"title": "Title", "x_title": "Horizontal axis", "y_title": "Vertical axis"}
PALETTES = {"usual": "Usual", "muted": "Muted", "grey": "Greyscale"}
LEGENDS = {"right": "Right", "top": "Top", "bottom": "Bottom", "none": "None"}
LABELLED = {None: "None", "extreme": "Furthest", "selected": "Selected", "all": "All that fit"}
POINT_SIZES = {0.5: "Tiny", 0.75: "Small", 1: "Usual", 1.4: "Large"}
OF_ROWS, OF_ARROWS = {"scores", "grouped", "biplot", "distances"}, {"biplot", "circle"}  # figures
PIXELS_A_MM = 96 / MM_AN_INCH


def layout() -> list[Component]:
    def box(name: str, label: str, kind: Any) -> Component:
        return w.field(label, dcc.Input(id=f"paper-{name}", type=kind, debounce=True, step="any"))

    controls = [
        html.Div(id="presets", className="buttons"),
        html.Div([box(name, label, "number") for name, label in NUMBERS.items()], id="paper-numbers"),
        *(box(name, label, "text") for name, label in TEXTS.items()),
        html.Div(id="paper-choices"),
        html.Div(
            [
                w.slider("paper-arrows", "Strongest arrows", 0, MOST_ARROWS),
                w.several("paper-add", "Also show", "Search for a variable"),
            ],
            id="paper-of-arrows",
        ),
    ]
    preview = w.graph(PREVIEW, "The figure as it will be saved")
    body = html.Div([html.Div(controls, id="paper-controls"), html.Div(preview, id="preview-box")], id="paper")
    return [w.card("figure", "", body, tools=[html.Div(id="figure-buttons", className="buttons")])]


def page(figures: Mapping[str, Drawing], homes: Mapping[str, str]) -> Page:
    """`homes` has the page of each figure."""

    def register(app: Dash, tables: OpenTables) -> None:
        outputs = [
            *each("figure", PREVIEW),
            *each("style", "preview-box"),
            *each("children", "figure-title", "figure-hint", "figure-buttons", "presets", "paper-choices"),
            *each("value", *(f"paper-{name}" for name in (*NUMBERS, *TEXTS, "arrows", "add"))),
            *each("hidden", "paper-of-arrows", "paper-x_title-field", "paper-y_title-field"),
            *each("options", "paper-add"),
        ]
        add_view(app, tables, partial(describe, figures=figures, homes=homes), outputs, due("figure"))

    return Page("figure", "", layout, register, HANDLERS)


def describe(context: Context, figures: Mapping[str, Drawing], homes: Mapping[str, str]) -> Props:
    paper, view, name = context.state.paper, context.state.view, context.state.panels.figure
    if name not in figures:
        raise InputError("There is no such figure.")
    unit, variables = MM_AN_INCH if context.state.panels.inches else 1, context.model.variables
    added = [variable for variable in view.add if variable in variables]
    saving = [w.figure_button(label, name, kind) for kind, label in w.FIGURE_FILES.items()]
    return {
        **_preview(context, name, figures[name]),
        "figure-title.children": figures[name].title,
        "figure-buttons.children": [*saving, w.button("Close", {"page": homes[name]}, id="close-figure")],
        "presets.children": _presets(context),
        "paper-choices.children": _choices(context, name),
        **{f"paper-{side}.value": round(getattr(paper, side) / unit, 2) for side in ("width", "height")},
        **{f"paper-{number}.value": getattr(paper, number) for number in ("font", "dpi")},
        **{f"paper-{words}.value": paper.text(name, words) for words in get_args(Words)},
        "paper-of-arrows.hidden": name not in OF_ARROWS,
        "paper-arrows.value": view.arrows,
        "paper-add.options": w.name_options(context, "paper-add", variables, added),
        "paper-add.value": added,
    }


def _preview(context: Context, name: str, drawing: Drawing) -> Props:
    paper, room = context.state.paper, context.size(PREVIEW)
    try:
        figure = context.on_paper(name, drawing.draw)
    except InputError as error:
        return {
            "figure-hint.children": html.Span(error.for_page, className="failure"),
            "preview-box.style": {"opacity": 0.2},
        }
    zoom = min(room.width / paper.size.width, room.height / paper.size.height)
    shown_at = zoom * paper.size.width / (paper.width * PIXELS_A_MM)
    has_one_plot = "xaxis" in figure["layout"] and "xaxis2" not in figure["layout"]
    return {
        f"{PREVIEW}.figure": figure,
        "preview-box.style": {"--zoom": f"{zoom:.4f}"},
        "figure-hint.children": f"{paper.width:g} × {paper.height:g} mm, shown at {shown_at:.0%}",
        **{f"paper-{axis}_title-field.hidden": not has_one_plot for axis in "xy"},
    }


def _presets(context: Context) -> list[Component]:
    presets = [
        w.toggle(title, sizes, all(context.state.get(name) == value for name, value in sizes.items()))
        for title, sizes in PRESETS.items()
    ]
    return [
        html.Span(presets, className="joined"),
        w.one_of("inches", {False: "mm", True: "in"}, context.state.panels.inches),
    ]


def _choices(context: Context, name: str) -> list[Component]:
    view = context.state.view
    has_groups = name in OF_ROWS or name == "course"
    palettes = {key: title for key, title in PALETTES.items() if has_groups or key != "muted"}
    choices = {"Colours": w.one_of("palette", palettes, view.palette)}
    if name in OF_ROWS or (name == "course" and context.state.options.is_spectral):
        choices["Legend"] = w.one_of("legend-place", LEGENDS, context.state.paper.legend)
    if name in OF_ROWS:
        choices["Points"] = w.one_of("point_size", POINT_SIZES, view.point_size)
    if name in OF_ROWS - {"biplot"}:
        labelled = {key: title for key, title in LABELLED.items() if view.selected or key != "selected"}
        choices["Labels"] = w.one_of("labelled", labelled, view.labelled if view.labels else None)
    if name == "grouped" or (name == "scores" and view.layout == "plane"):
        choices["Axes"] = w.one_of("equal", {True: "Equal scale", False: "Free"}, view.equal)
    return [html.Div([html.Small(title), buttons], className="buttons") for title, buttons in choices.items()]


def _number(context: Context, action: Action) -> Changes:
    name = action.target.removeprefix("paper-")
    if name not in ("width", "height") or not isinstance(action.value, int | float):
        return {name: action.value}
    side = round(action.value * (MM_AN_INCH if context.state.panels.inches else 1), 2)
    if not LEAST_SIDE <= side <= MOST_SIDE:
        inches = f"{LEAST_SIDE / MM_AN_INCH:.1f} to {MOST_SIDE / MM_AN_INCH:.1f} in"
        raise InputError(f"The {name} can be {LEAST_SIDE} to {MOST_SIDE} mm, which is {inches}.")
    return {name: side}


def _text(context: Context, action: Action) -> Changes:
    key = context.state.panels.figure, action.target.removeprefix("paper-")
    others = [text for text in context.state.paper.texts if text[:2] != key]
    return {"texts": [*others, *([(*key, action.value)] if action.value else [])]}


HANDLERS: dict[str, Handler] = {
    **{f"paper-{name}": _number for name in NUMBERS},
    **{f"paper-{name}": _text for name in TEXTS},
    "paper-arrows": lambda _, action: {"arrows": action.value},
    "paper-add": lambda _, action: {"add": action.value},
    "legend-place": lambda _, action: {"legend": action.value},
    "labelled": lambda _, action: {"labels": bool(action.value), "labelled": action.value},
}
