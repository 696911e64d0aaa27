"""The kind of data, and its steps in their order: each with its settings, what it did, and a picture."""

from dash import dcc, html
from dash.development.base_component import Component

from pca_dash.core.model import Model
from pca_dash.core.options import USUAL_WINDOW
from pca_dash.errors import InputError
from pca_dash.figures.step_pictures import meaning, step_pictures
from pca_dash.tables.columns import Kind, Role
from pca_dash.web.components import widgets as w
from pca_dash.web.components.preparation import KINDS, change_buttons, filter_buttons
from pca_dash.web.context import Context, Handler, Props
from pca_dash.web.views import each

MANY_VARIABLES = 50  # from which keeping the most variable is offered
TITLES = {
    "span": "Span",
    "changes": "Changes",
    "weight": "Weights",
    "size-factors": "Size factors",
    "stabilise": "Stable variance",
    "log-ratios": "Log-ratios",
    "shares": "Shares",
    "snv": "SNV",
    "derivative": "Filter",
    "log": "Logarithms",
    "top": "Most variable",
    "gaps": "Gaps",
    "scale": "Scaling",
}
UNUSED = {
    "span": "The whole spectrum is fitted. A span can also be dragged on Explore.",
    "changes": "The values are fitted as they are.",
    "weight": "Every row counts the same.",
    "snv": "Off. It evens out the scatter of light between samples.",
    "derivative": "Off. Smoothing lessens noise, and a derivative takes out the baseline.",
    "log": "Off. They suit variables with a few very large values.",
    "top": "All variables are fitted.",
}
OUTPUTS = [
    *each("hidden", *(f"{step}-step" for step in TITLES), "window-field"),
    *each("children", *(f"{step}-done" for step in TITLES), "kinds", "filters", "change-buttons", "steps-hint"),
    *each("value", "span", "snv", "window", "log_column", "top-variables", "weight"),
    *each("options", "log_column", "weight"),
]


def layout() -> Component:
    window = dcc.Input(id="window", type="number", debounce=True)
    settings: dict[str, list[Component]] = {
        "span": [w.field("From:to", dcc.Input(id="span", type="text", debounce=True))],
        "changes": [html.Div(id="change-buttons", className="buttons")],
        "weight": [w.choice("weight", "By the column")],
        "snv": [w.switch("snv", "Standard normal variates")],
        "derivative": [html.Div(id="filters", className="buttons"), w.field("Points in the window", window)],
        "log": [w.several("log_column", "Of the columns", "None")],
        "top": [w.field("How many; 0 for all", dcc.Input(id="top-variables", type="number", debounce=True))],
    }
    lines = [
        html.Li(
            [html.B(title), html.Div(settings.get(step), className="settings"), html.Div(id=f"{step}-done")],
            id=f"{step}-step",
        )
        for step, title in TITLES.items()
    ]
    kinds = html.Div(id="kinds", className="buttons", **w.attributes(aria_label="Kind of data"))
    return w.card("steps", "Steps", kinds, html.Ol(lines, id="steps"))


def describe(context: Context) -> Props:
    options, columns = context.state.options, context.dataset.columns
    try:
        done, pictures, said = _done(context.model), _pictures(context.model), meaning(context.model)
        variables = [name for name, c in context.model.prepared.columns.items() if c.role is Role.VARIABLE]
    except InputError:
        done, pictures, said, variables = {}, {}, "", []
    is_offered = {
        "span": options.is_spectral,
        "snv": options.is_spectral,
        "derivative": options.is_spectral,
        "changes": options.is_in_time,
        "weight": options.weight or options.kind == "measurements",
        "log": options.log_column or options.kind == "measurements",
        "top": options.most_variable or options.kind == "counts" or len(variables) >= MANY_VARIABLES,
    }
    numeric = [name for name, column in columns.items() if column.kind is Kind.NUMBER]
    none = [{"value": "", "label": "None"}]
    return {
        **{f"{step}-step.hidden": not (step in done or is_offered.get(step)) for step in TITLES},
        **{
            f"{step}-done.children": [html.P(done.get(step, UNUSED.get(step))), *pictures.get(step, ())]
            for step in TITLES
        },
        "steps-hint.children": said and f"The pictures show before and after. {said}",
        "kinds.children": ["Kind of data", w.one_of("kinds", KINDS, options.kind)],
        "filters.children": filter_buttons(options),
        "change-buttons.children": change_buttons(options),
        "span.value": ":".join(f"{end:.10g}" for end in options.span),
        "snv.value": w.switched(options.snv),
        "window.value": options.window or USUAL_WINDOW,
        "window-field.hidden": not options.smoothing,
        "top-variables.value": options.most_variable,
        "log_column.options": w.name_options(context, "log_column", filter(columns.get, variables), options.log_column),
        "log_column.value": list(options.log_column),
        "weight.options": none + w.name_options(context, "weight", numeric, [options.weight or ""]),
        "weight.value": options.weight or "",
    }


def _done(model: Model) -> dict[str, str]:
    """What each step did, by its name."""
    done: dict[str, str] = {}
    for note in (*model.scaling.notes(str), *model.prepared.notes):
        done[note.step] = f"{done.get(note.step, '')} {note.text}".strip()
    return done


def _pictures(model: Model) -> dict[str, list[Component]]:
    return {
        step: [
            html.Img(src=w.picture(before), alt="Before"),
            html.Span("→"),
            html.Img(src=w.picture(after), alt="After"),
        ]
        for step, (before, after) in model.remember("step pictures", lambda: step_pictures(model)).items()
    }


HANDLERS: dict[str, Handler] = {
    "weight": lambda _, action: {"weight": action.value or None},
    "top-variables": lambda _, action: {"top": action.value},  # the page's header has the id "top"
}
