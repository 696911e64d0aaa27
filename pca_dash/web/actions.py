"""From what the user did to the next state. An action that leaves nothing to show is refused."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from pca_dash.core.alignment import matching_flips
from pca_dash.errors import InputError
from pca_dash.web import carry_over
from pca_dash.web.components import questions, retention, selection, sidebar, upload
from pca_dash.web.components.notices import explained
from pca_dash.web.components.upload import UnfittedError
from pca_dash.web.context import Action, Context, Showing
from pca_dash.web.gestures import as_action
from pca_dash.web.pages import PAGES
from pca_dash.web.state import DEFAULT, PageName
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.storage.uploads import GoneError

HANDLERS = {
    "delete": retention.delete,
    **questions.HANDLERS,
    **sidebar.HANDLERS,
    **selection.HANDLERS,
    **upload.HANDLERS,
}
Notice = dict[str, Any]  # its text, the control that caused it, and the token of a file that could not be fitted


def follow(tables: OpenTables, showing: Showing, actions: list[Any]) -> tuple[PageName, Notice]:
    """Put the address that the actions lead to into `showing`. Gives the page to open, and what to say."""
    context = start = _opened(tables, showing)
    notice: Notice = {}
    for given in actions:
        told = len(context.notices)
        try:
            action = Action.model_validate(as_action(**given) if "event" in given else given)
            context = _showable(_applied(context, action))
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
    return context.state.place.page, (notice | {"text": " ".join(context.notices)} if context.notices else {})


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
