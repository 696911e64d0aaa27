"""The one callback that changes the state: from a link, a control, a button or a gesture to the next address."""

from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from dash import Dash, Input, Output, Patch, State, dcc, no_update
from dash.exceptions import PreventUpdate

from pca_dash.core.alignment import matching_flips
from pca_dash.errors import InputError
from pca_dash.web import carry_over
from pca_dash.web.components import frame, questions, retention, selection, sidebar, upload
from pca_dash.web.components.notices import explained
from pca_dash.web.components.upload import UnfittedError
from pca_dash.web.context import Action, Context, Showing
from pca_dash.web.gestures import as_action
from pca_dash.web.pages import PAGES
from pca_dash.web.state import DEFAULT, PageName
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.storage.uploads import GoneError

CONTROLS = dcc.Checklist | dcc.Dropdown | dcc.Input | dcc.RadioItems | dcc.Slider
HANDLERS = {
    "delete": retention.delete,
    **questions.HANDLERS,
    **sidebar.HANDLERS,
    **selection.HANDLERS,
    **upload.HANDLERS,
}
MOST_ACTIONS = 50
Notice = dict[str, Any]  # its text, the control that caused it, and the token of a file that could not be fitted


def register(app: Dash, tables: OpenTables) -> None:
    layouts = {name: frame.page_layout(name) for name in PAGES} | {"explore": app.layout}
    ids = {name: set(box) for name, box in layouts.items()}
    controls = {name: box[name] for box in layouts.values() for name in box if isinstance(box[name], CONTROLS)}
    switches = {name for name, control in controls.items() if isinstance(control, dcc.Checklist)}
    searchable = [name for name, control in controls.items() if getattr(control, "searchable", False)]

    @app.callback(
        output={
            "showing": Output("showing", "data"),
            "due": {name: Output(f"{name}-due", "data") for name in PAGES},
            "page": Output("frame", "data-page"),
            "layout": Output("other-page", "children"),
            "notice": Output("notice", "data"),
            "queue": Output("actions", "data"),
            "seen": Output("shown", "data", allow_duplicate=True),
        },
        inputs={
            "href": Input("url", "href"),
            "values": {name: Input(name, "value", allow_optional=True) for name in controls},
            "queue": Input("actions", "data"),
            "browser": {
                "searches": {name: Input(name, "search_value", allow_optional=True) for name in searchable},
                "screen": Input("screen", "data"),
                "awaited": Input("awaited", "data"),
            },
            "before": State("showing", "data"),
            "shown": State("shown", "data"),
            "old_notice": State("notice", "data"),
            "old_page": State("frame", "data-page"),
        },
        prevent_initial_call=True,
    )
    def change(
        href: str, values: dict[str, Any], queue: list[Any], browser: dict[str, Any], before: Any, shown: Any,
        old_notice: Notice, old_page: PageName,
    ) -> dict[str, Any]:  # fmt: skip
        # Dash discards a call that a later one overtakes. So this takes all that differs from what the views have
        # shown, and not only what triggered it; and an action leaves the queue only with a result.
        if not (href and browser["screen"]):
            raise PreventUpdate
        present = ids["explore"] | ids[old_page]
        moved = {name: v for name, v in values.items() if name in present and shown.get(f"{name}.value", v) != v}
        actions = [{"target": name, "value": bool(v) if name in switches else v} for name, v in moved.items()]
        actions += queue[:MOST_ACTIONS]
        searches = {name: text for name, text in browser["searches"].items() if text}
        showing = Showing.model_validate(before | browser | {"searches": searches})
        if is_new_link := href != shown.get("url.href"):
            path, fragment = urlsplit(href)[2::2]
            showing.address, showing.link = f"{path.removeprefix(tables.settings.root)}#{fragment}", href
        context, notice = follow(tables, showing, actions)

        seen, rest, page = Patch(), Patch(), context.state.place.page
        seen.update({f"{name}.value": value for name, value in moved.items()} | {"url.href": href})
        for _ in queue[:MOST_ACTIONS]:
            del rest[0]
        if is_new_page := page != old_page:
            for name in shown:
                if name.split(".")[0] not in ids["explore"]:
                    del seen[name]
        return {
            "showing": showing.model_dump(),
            "due": dict.fromkeys(PAGES, no_update) | {page: True},
            "page": page if is_new_page else no_update,
            "layout": no_update if not is_new_page else [] if page == "explore" else layouts[page],
            "notice": notice if notice or (old_notice and (actions or is_new_link)) else no_update,
            "queue": rest if queue else no_update,
            "seen": seen if moved or is_new_link or is_new_page else no_update,
        }


def follow(tables: OpenTables, showing: Showing, actions: list[Any]) -> tuple[Context, Notice]:
    """Apply each action that leaves something to show, and put the address that results into `showing`."""
    context = start = _opened(tables, showing)
    notice: Notice = {}
    for given in actions:
        told = len(context.notices)
        try:
            context = _showable(
                _applied(context, Action.model_validate(as_action(**given) if "event" in given else given))
            )
        except UnfittedError as error:
            context.notices.insert(told, error.for_page)
            notice = {"cause": given["target"], "see": error.token}
        except Exception as error:
            context.notices[told:] = [explained(error)]
            notice = {"cause": given["target"]}
    showing.touched = [given["target"] for given in actions if "event" in given]
    showing.address = context.state.address(lambda text: tables.store.save_text(context.state.place.d, text))
    if context.state != start.state:
        showing.link = tables.settings.root + showing.address
    return context, notice | {"text": " ".join(context.notices)} if context.notices else {}


def _opened(tables: OpenTables, showing: Showing) -> Context:
    """A link that cannot be fitted opens on the Data page, and one that names no table opens the example."""
    try:
        context = Context.of(tables, showing)
        try:
            return _showable(context)
        except InputError:
            return _showable(context.changed({"page": "data"}))
    except InputError as error:
        return Context(DEFAULT, tables, showing, notices=[error.for_page])


def _showable(context: Context) -> Context:
    """Raises unless the page can be shown. Data is the one page that has a use for a table that cannot be fitted."""
    with context.turn():
        context = carry_over.still_possible(context)
        try:
            _ = context.analysis, context.new_rows
        except InputError as error:
            if context.state.place.page != "data" or isinstance(error, GoneError):
                raise
    return context


def _applied(context: Context, action: Action) -> Context:
    if handler := (HANDLERS | dict(PAGES[context.state.place.page].handlers)).get(action.target):
        with context.turn():
            changes = handler(context, action)
    elif action.target == "set" and isinstance(action.value, dict):
        changes = action.value
    else:
        changes = {action.target: action.value}
    before, after = context.state, replace(context, state=context.state.after(changes))
    if before.place.d != after.state.place.d:
        return after
    if before.reading != after.state.reading:
        return carry_over.to_new_reading(context, after)
    if before.options != after.state.options and "flip" not in changes:
        with suppress(InputError), context.turn():  # a fit that fails is refused next
            flip = matching_flips(context.model, after.model, before.view.axes(context.model, 3))
            if flip != after.state.options.flip:
                return after.changed({"flip": flip})
    return after
