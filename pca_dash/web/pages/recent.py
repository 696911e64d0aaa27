"""Recent analyses: what was worked on, to resume, rename or delete."""

import time
from datetime import UTC, datetime

from dash import Dash, Output, html
from dash.development.base_component import Component

from pca_dash.core.options import LONGEST_NAME
from pca_dash.web.components import recent, retention
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Action, Changes, Context, Page, Props
from pca_dash.web.owners import is_at_own_computer
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.storage.recent import Entry, entries
from pca_dash.web.views import add_view, due
from pca_dash.wording import count, shorten, when

MOST_LISTED = 20
HOUR = 3600


def layout() -> list[Component]:
    return [w.card("analyses", "Recent analyses", html.Div(id="analyses"))]


def register(app: Dash, tables: OpenTables) -> None:
    outputs = [Output("analyses", "children"), Output("analyses-hint", "children")]
    add_view(app, tables, describe, outputs, due("recent"), stored=recent.STORED)


def describe(context: Context, stored: object) -> Props:
    listed = list(entries(context.recent(stored)).items())
    start = max(min(context.state.panels.first_recent, len(listed) - 1), 0) // MOST_LISTED * MOST_LISTED
    lines = [_line(context, token, entry) for token, entry in listed[start : start + MOST_LISTED]]
    pager = [w.pager("first_recent", start, MOST_LISTED, len(listed))] if len(listed) > MOST_LISTED else []
    whose = "on this computer" if is_at_own_computer(context.tables) else "in this browser, and nowhere else"
    return {
        "analyses.children": [*lines, *pager] or html.P("None yet. A table is listed here once you have opened it."),
        "analyses-hint.children": f"Each as it was after your last change. The list is kept {whose}",
    }


def _line(context: Context, token: str, entry: Entry) -> Component:
    is_there, shown_name = recent.can_resume(context, token), entry.name or entry.file
    facts = [
        when(entry.name, shorten(entry.file)),
        entry.last.account if is_there else "Its table was deleted or has expired",
    ]
    buttons = [recent.link(context, entry, "Resume", "resume")] if is_there else []
    if retention.may_delete(context, token):
        buttons.append(retention.delete_button("Delete", token, shown_name, ""))
    else:
        buttons.append(w.action("Forget", "forget", token, title="Take it off this list"))
    parts = [
        w.typed("rename", token, shown_name[:LONGEST_NAME], f"Name for {shorten(entry.file)}"),
        html.Small(" · ".join(filter(None, facts))),
        html.Time(_when(entry.time)),
        html.Div(buttons, className="buttons"),
    ]
    return html.Div(parts, className="analysis", key=token)


def _when(moment: float) -> str:
    """The server does not know the browser's time zone, which matters only within a day."""
    if (ago := max(time.time() - moment, 0)) < 60:
        return "Just now"
    if ago < 24 * HOUR:
        return f"{count(int(ago // 60), 'minute') if ago < HOUR else count(int(ago // HOUR), 'hour')} ago"
    day = datetime.fromtimestamp(max(moment, 0), UTC).astimezone()
    return f"{day.day} {day:%b %Y}"


def _rename(context: Context, action: Action) -> Changes:
    token, name = map(str, action.value)
    context.recent().update(token, name=name.strip()[:LONGEST_NAME])
    return {}


def _forget(context: Context, action: Action) -> Changes:
    context.recent().forget(str(action.value))
    return {}


PAGE = Page("recent", "Recent", layout, register, {"rename": _rename, "forget": _forget})
