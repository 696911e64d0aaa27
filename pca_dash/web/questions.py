"""The questions above the views, each with Yes and No."""

from dash import html
from dash.development.base_component import Component

from pca_dash.core.diagnostics.questions import before_fitting
from pca_dash.core.preprocess.selection import columns_in_force
from pca_dash.errors import InputError
from pca_dash.tables.notes import Question, most_pressing
from pca_dash.web import widgets as w
from pca_dash.web.scene import Changes, Event, Handler, Parts, Scene


def layout() -> Component:
    return html.Section(id="questions", **w.attributes(aria_label="Questions about this table", aria_live="polite"))


def _doubts(scene: Scene) -> list[Question]:
    """A table that cannot be fitted may be one answer away from it."""
    try:
        return scene.analysis.doubts
    except InputError:
        try:
            options = scene.state.options
            return before_fitting(scene.dataset, options, columns_in_force(scene.dataset, options))
        except InputError:
            return []


def parts(scene: Scene) -> Parts:
    return {"questions": {"children": list(map(_asked, most_pressing(_doubts(scene), scene.state.panels.declined)))}}


def _asked(question: Question) -> Component:
    answers = [w.action("Yes", "yes", question.key), w.action("No", "no", question.key)]
    return html.Div([html.P(question.text), html.Div(answers, className="buttons")], className="question")


def _yes(scene: Scene, event: Event) -> Changes:
    """A second click finds the question gone, and does nothing."""
    options = next((question.options for question in _doubts(scene) if question.key == event.value), {})
    return {
        name: (*scene.state.get(name), *value) if isinstance(value, tuple) and name != "pivot" else value
        for name, value in options.items()
    }


def _no(scene: Scene, event: Event) -> Changes:
    return {"declined": list(dict.fromkeys([*scene.state.panels.declined, event.value]))}


HANDLERS: dict[str, Handler] = {"yes": _yes, "no": _no}
