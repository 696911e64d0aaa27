"""The line above every page that says what was fitted."""

from dash import html
from dash.development.base_component import Component

from pca_dash.tables.examples import EXAMPLES
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Context
from pca_dash.wording import shorten, when


def layout() -> Component:
    parts = [html.Summary(id="account-line"), html.Div(id="account-notes", className="popover")]
    return html.Details(parts, id="account", className="menu")


def line(context: Context) -> list[object]:
    remarks = context.analysis.remarks
    return [
        html.Mark("Example ") if context.state.place.d in EXAMPLES else "",
        html.B(shorten(context.dataset.name)),
        f" · {context.analysis.account} · ",
        html.Span("How it was read" + when(remarks, f" ({len(remarks)})"), className="link"),
    ]


def without_a_fit(context: Context) -> list[object]:
    if not context.model_file:
        return ["Nothing is fitted"]
    model = context.model_file.model
    return [html.Mark("Model only "), html.B(shorten(model.name)), f" · {model.account}"]


def notes(context: Context) -> list[Component]:
    said = list(map(w.note, context.analysis.remarks)) or [
        html.P("Every row and numeric column was used as it stands.")
    ]
    return [*said, w.button("Open the Data page", {"page": "data"}, "link")]
