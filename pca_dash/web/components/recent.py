"""Noting what is being worked on, and the way back to it in the sidebar."""

import time
from contextlib import suppress

from dash import Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component

from pca_dash.core.options import Options
from pca_dash.errors import InputError
from pca_dash.tables.examples import EXAMPLES
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Context, Props
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.storage.recent import STORE, Entry, entries
from pca_dash.web.views import add_view, due
from pca_dash.wording import shorten

STORED = State(STORE, "data")


def layout() -> Component:
    return html.Div(id="continue")


def register(app: Dash, tables: OpenTables) -> None:
    """A view of its own, so that the browser sends its list only when the table changes."""
    add_view(
        app,
        tables,
        _shortcut,
        [Output("continue", "children")],
        Input("credit", "children"),
        due("recent"),
        stored=STORED,
    )


def note(context: Context) -> None:
    """An example counts once its fit has been changed. A table that a script has lent ends with that script."""
    state, source = context.state, context.state.place.d
    is_untouched = source in EXAMPLES and state.options == Options()
    if is_untouched or source in context.tables.lent or state.place.page in ("recent", "learn"):
        return
    account = "Nothing is fitted"
    with suppress(InputError):
        account = f"Model only · {context.model_file.model.account}" if context.model_file else context.analysis.account
    file = context.dataset.name if source in EXAMPLES else context.tables.store.find(source).name
    which = "worked_on" if context.showing.is_worked_on else "opened"
    context.recent().update(source, file=file, time=time.time(), **{which: [context.showing.address, account]})


def can_resume(context: Context, token: str) -> bool:
    return token in EXAMPLES or context.tables.store.has(token)


def link(context: Context, entry: Entry, label: str, kind: str) -> Component:
    return dcc.Link(label, href=context.tables.settings.root + entry.last.address.lstrip("/\\"), className=kind)


def _shortcut(context: Context, stored: object) -> Props:
    source, listed = context.state.place.d, entries(context.recent(stored))
    latest = next((entry for token, entry in listed.items() if token != source and can_resume(context, token)), None)
    parts = [w.button("Recent analyses", {"page": "recent"}, "link")] if listed or source not in EXAMPLES else []
    if latest and source in EXAMPLES:
        parts.insert(0, link(context, latest, f"Continue with {shorten(latest.name or latest.file, 22)}", "link"))
    return {"continue.children": parts}
