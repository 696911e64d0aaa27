"""The two cards that Explore gains for spectra and series, whose columns and rows have an order."""

from dash import Dash, html
from dash.development.base_component import Component

from pca_dash.figures.course import draw_course
from pca_dash.figures.loading_lines import draw_loading_lines
from pca_dash.figures.over_time import row_nearest, rows_between
from pca_dash.figures.render.theme import Figure
from pca_dash.figures.spectra import Spectra, span_between
from pca_dash.web.components import preparation, selection
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Action, Changes, Context, Drawing, Page, Props
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.views import add_view, due, each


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
    course, options = _course(context), context.state.options
    drag = "Tap the dotted box, and drag" if context.showing.screen.touch else "Drag along"
    if options.is_spectral:
        title, steps = "Spectra", _steps_of_spectra(context)
        hint = f"{course['layout']['meta']['caption']}. {drag} to keep a span"
    else:
        title, steps = "Scores over time", [preparation.change_buttons(options)]
        hint = f"{drag} to select a period"
    return {
        "course.figure": course,
        "lines.figure": _lines(context),
        "course-title.children": title,
        "course-hint.children": hint,
        "course-steps.children": steps,
    }


def _course(context: Context) -> Figure:
    return draw_course(context.style, context.size("course"), context.state.panels.as_read)


def _lines(context: Context) -> Figure:
    return draw_loading_lines(context.shown, context.state.view, context.size("lines"))


def _steps_of_spectra(context: Context) -> list[Component]:
    options, as_read = context.state.options, context.state.panels.as_read
    steps = [
        w.toggle("SNV", {"snv": not options.snv}, options.snv, title="Standard normal variates, against scatter"),
        preparation.filter_buttons(options),
    ]
    if any(options.all_steps):
        steps.append(w.button("Show prepared" if as_read else "Show as read", {"as_read": not as_read}, "link"))
    if options.span:
        steps.append(w.button("Uncut", {"span": None}, "link", title="Fit the whole spectrum again"))
    return steps


def _on_course(context: Context, action: Action) -> Changes:
    model, stretch = context.model, [x for x, _ in action.outline or ()]
    if stretch and model.key.is_spectral:
        return {"span": span_between(model, min(stretch), max(stretch))}
    if stretch:
        rows = rows_between(model, min(stretch), max(stretch))
    elif action.at and model.key.is_spectral:
        rows = Spectra.of(context.style, context.size("course"), context.state.panels.as_read).at(action.at)
    elif action.at:
        rows = row_nearest(model, action.at[0])
    else:
        return {}
    return selection.select(context, rows, action.adding)


PAGE = Page(
    "ordered",
    "",
    layout,
    register,
    handlers={"course": _on_course},
    figures={"course": Drawing("Spectra or series", _course), "lines": Drawing("Loadings as lines", _lines)},
)
