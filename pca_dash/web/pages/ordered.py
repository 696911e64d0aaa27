"""The two cards that Explore gains for spectra and series, whose columns and rows have an order."""

from dash import Dash, html
from dash.development.base_component import Component

from pca_dash.figures.loading_lines import draw_loading_lines
from pca_dash.figures.over_time import draw_over_time, row_nearest, rows_between
from pca_dash.figures.render.theme import Figure
from pca_dash.figures.spectra import Spectra, whole_spectrum
from pca_dash.web.components import selection
from pca_dash.web.components import widgets as w
from pca_dash.web.components.preparation import CHANGES, FILTERS
from pca_dash.web.context import Action, Changes, Context, Page, Props
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.views import add_view, due, each

KINDS = "spectra", "series"


def layout() -> list[Component]:
    course = w.graph("course", "The rows as spectra, or the scores over time", tools=["select2d"])
    return [
        w.card("course", "", html.Div(id="course-steps", className="buttons"), course),
        w.card(
            "lines",
            "Loadings",
            w.graph("lines", "The loadings of three components, in the order of the columns"),
            hint="What a high score does to a row",
        ),
    ]


def register(app: Dash, tables: OpenTables) -> None:
    outputs = [*each("figure", "course", "lines"), *each("children", "course-title", "course-hint", "course-steps")]
    add_view(app, tables, draw, outputs, due("ordered"))


def draw(context: Context) -> Props:
    if _is_series(context):
        title, hint, course = "Scores over time", "Drag along to select a period", _course(context)
        steps = [w.one_of("changes", CHANGES, context.state.options.change)]
    else:
        spectra = _spectra(context)
        title, hint, course = "Spectra", f"{spectra.caption}. Drag along to keep a span", spectra.figure()
        steps = _steps_of_spectra(context)
    return {
        "course.figure": course,
        "lines.figure": _lines(context),
        "course-title.children": title,
        "course-hint.children": hint,
        "course-steps.children": steps,
    }


def _is_series(context: Context) -> bool:
    return context.state.options.kind == "series"


def _spectra(context: Context) -> Spectra:
    return Spectra.of(context.style, context.size("course"), context.state.panels.as_read)


def _course(context: Context) -> Figure:
    return draw_over_time(context.style, context.size("course")) if _is_series(context) else _spectra(context).figure()


def _lines(context: Context) -> Figure:
    return draw_loading_lines(context.model, context.state.view, context.size("lines"))


def _steps_of_spectra(context: Context) -> list[Component]:
    options, as_read = context.state.options, context.state.panels.as_read
    derivative = options.smoothing[0] if options.smoothing else None
    steps = [
        w.toggle("SNV", {"snv": not options.snv}, options.snv, title="Standard normal variates, against scatter"),
        w.one_of("derivative", FILTERS, derivative),
    ]
    if options.steps:
        steps.append(w.button("Show prepared" if as_read else "Show as read", {"as_read": not as_read}, "link"))
    if options.span:
        steps.append(w.button("Uncut", {"span": None}, "link", title="Fit the whole spectrum again"))
    return steps


def _on_course(context: Context, action: Action) -> Changes:
    if action.outline:
        start, *_, end = sorted(x for x, _ in action.outline * 2)
        if _is_series(context):
            return selection.select(context, rows_between(context.model, start, end), action.adding)
        inside = [place for place in whole_spectrum(context.model).values() if start <= place <= end]
        return {"span": (min(inside), max(inside)) if inside else (start, end)}
    if not action.at:
        return {}
    rows = row_nearest(context.model, action.at[0]) if _is_series(context) else _spectra(context).at(action.at)
    return selection.select(context, rows, action.adding)


PAGE = Page(
    "ordered",
    "",
    layout,
    register,
    handlers={"course": _on_course},
    figures={"course": ("Spectra or series", _course), "lines": ("Loadings as lines", _lines)},
)
