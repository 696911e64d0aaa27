"""The questions above the views, each with Yes and No."""

from dash import html
from dash.development.base_component import Component

from pca_dash.core.diagnostics.questions import before_fitting
from pca_dash.core.preprocess.roles import columns_in_force
from pca_dash.errors import InputError
from pca_dash.tables.notes import Question, most_pressing
from pca_dash.web.components import widgets as w
from pca_dash.web.components.preparation import with_kind
from pca_dash.web.context import Action, Changes, Context, Handler


def layout() -> Component:
    return html.Section(id="questions", **w.attributes(aria_label="Questions about this table", aria_live="polite"))


def _doubts(context: Context) -> list[Question]:
    """A table that cannot be fitted may be one answer away from it."""
    try:
        return context.analysis.doubts
    except InputError:
        try:
            options = context.state.options
            return before_fitting(context.dataset, options, columns_in_force(context.dataset, options))
        except InputError:
            return []


def asked(context: Context) -> list[Component]:
    return list(map(_asked, most_pressing(_doubts(context), context.state.panels.declined)))


def _asked(question: Question) -> Component:
    answers = [w.action("Yes", "yes", question.key), w.action("No", "no", question.key)]
    return html.Div([html.P(question.text), html.Div(answers, className="buttons")], className="question")


def _yes(context: Context, action: Action) -> Changes:
    """A second click finds the question gone, and does nothing."""
    options = next((question.options for question in _doubts(context) if question.key == action.value), {})
    if "kind" in options:
        return {**with_kind(context, options["kind"]), **options}
    return {
        name: (*context.state.get(name), *value) if isinstance(value, tuple) and name != "pivot" else value
        for name, value in options.items()
    }


def _no(context: Context, action: Action) -> Changes:
    return {"declined": list(dict.fromkeys([*context.state.panels.declined, action.value]))}


HANDLERS: dict[str, Handler] = {"yes": _yes, "no": _no}
