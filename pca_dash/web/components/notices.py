"""Refusals and warnings. The page's script puts a refusal beside its cause, and scrolls to it."""

from dash import ClientsideFunction, Dash, Input, html
from dash.development.base_component import Component
from pydantic import ValidationError

from pca_dash.errors import InputError
from pca_dash.tables.notes import Rank
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Context
from pca_dash.web.security import logged
from pca_dash.web.storage.heavy_jobs import BusyError


class Outcome(str):
    """A notice of something that went as asked. It is not shown as a refusal."""


def layout() -> Component:
    return html.Div(id="problem")


def register(app: Dash) -> None:
    app.clientside_callback(ClientsideFunction("pca", "showNotice"), Input("notice", "data"), prevent_initial_call=True)


def explained(error: Exception) -> str:
    """What to tell the user. A busy server is no fault: it answers 429, and the browser tries again."""
    if isinstance(error, BusyError):
        raise error
    if isinstance(error, ValidationError):
        return "The page sent something that the server does not understand. Reload the page."
    return error.for_page if isinstance(error, InputError) else logged(error)


def warnings(context: Context) -> list[Component]:
    notes = [w.note(remark) for remark in context.analysis.remarks if remark.rank is Rank.WARNING]
    return (
        [*notes, w.button("Dismiss", {"dismissed": True}, "link")]
        if notes and not context.state.panels.dismissed
        else []
    )
