"""From what the user did to the next state. An action that leaves nothing to show is refused."""

from collections import ChainMap
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pca_dash.core.alignment import matching_flips
from pca_dash.errors import InputError
from pca_dash.web import carry_over
from pca_dash.web.components import (
    naming,
    preparation,
    questions,
    replacement,
    retention,
    sample_sheet,
    selection,
    sidebar,
    upload,
)
from pca_dash.web.components.notices import Outcome, explained
from pca_dash.web.components.upload import UploadError
from pca_dash.web.context import Action, Context, Showing
from pca_dash.web.gestures import as_action
from pca_dash.web.pages import in_view
from pca_dash.web.state import DEFAULT
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.storage.records import GoneError

# A handler may run twice for one action, if its first call was overtaken.
HANDLERS = {
    "delete": retention.delete,
    **questions.HANDLERS,
    **naming.HANDLERS,
    **preparation.HANDLERS,
    **replacement.HANDLERS,
    **sample_sheet.HANDLERS,
    **sidebar.HANDLERS,
    **selection.HANDLERS,
    **upload.HANDLERS,
}
# On the Data page a table may pass through readings and roles that cannot be fitted. These must not cost the analysis.
NEVER_UNFITTED = *preparation.OF_A_KIND, "kind", "weight", "where"
Notice = dict[str, Any]  # its text, the control that caused it, and the token of a file that could not be fitted


def follow(tables: OpenTables, showing: Showing, link: str | None, actions: list[Any]) -> tuple[Context, Notice, bool]:
    """Open any new link, apply the actions, and put the address that results into `showing`.

    Gives the result, what to say, and whether the actions changed anything.
    """
    context = start = _opened(tables, showing, [showing.address] if link is None else [link, showing.address])
    notice: Notice = {}
    for given in actions:
        told = len(context.notices)
        try:
            action = Action.model_validate(as_action(**given) if "event" in given else given)
            context = _showable(_with_true_names(context, _applied(context, action)))
        except Exception as error:
            notice = {"cause": given["target"]}
            if isinstance(error, UploadError):
                notice["see"] = error.token
            else:
                del context.notices[told:]  # of a state that was not reached
            context.notices.insert(told, explained(error))
    showing.touched = [given["target"] for given in actions if "event" in given]
    showing.address = context.state.address(lambda text: tables.store.save_text(context.state.place.d, text))
    is_calm = all(isinstance(text, Outcome) for text in context.notices)
    said = notice | {"text": " ".join(dict.fromkeys(context.notices)), "calm": is_calm} if context.notices else {}
    return context, said, context.state != start.state


def _opened(tables: OpenTables, showing: Showing, addresses: list[str]) -> Context:
    """The first address that names a table, or else the example. One that cannot be fitted opens on the Data page."""
    notices: list[str] = []
    for address in addresses:
        try:
            context = replace(Context.of(tables, showing.model_copy(update={"address": address})), notices=notices)
            with suppress(InputError):
                return _showable(context)
            return _showable(context.changed({"page": "data"}))
        except InputError as error:
            notices.append(error.for_page)
    return Context(DEFAULT, tables, showing, notices=notices)


def _showable(context: Context) -> Context:
    """Raises unless the page can be shown. Data is the one page that has a use for a table that cannot be fitted."""
    page = context.state.place.page
    if page != "recent" and (page == "model") != bool(context.model_file):
        context = context.changed({"page": "model" if context.model_file else "explore"})
    with context.turn():
        context = carry_over.still_possible(context)
        try:
            _ = context.model_file or context.shown.eigenvalues, context.new_rows
        except InputError as error:
            if page not in ("data", "recent") or isinstance(error, GoneError):
                raise
    return context


def _is_fitted(context: Context) -> bool:
    with suppress(InputError), context.turn():
        return bool(context.model)
    return False


def _with_true_names(before: Context, after: Context) -> Context:
    with after.turn():
        return naming.without_stale_names(before, after)


def _applied(context: Context, action: Action) -> Context:
    if handler := ChainMap(*(dict(page.handlers) for page in in_view(context.state)), HANDLERS).get(action.target):
        with context.turn():
            changes = handler(context, action)
    elif action.target == "set" and isinstance(action.value, dict):
        changes = action.value
    elif action.at or action.outline:
        changes = {}  # in a graph of a page that has since been left
    else:
        changes = {action.target: action.value}
    before, after = context.state, replace(context, state=context.state.after(changes))
    if before.place.d != after.state.place.d:
        return after
    if before.reading != after.state.reading:
        return carry_over.to_new_reading(context, after)
    is_new = any(before.get(name) != after.state.get(name) for name in NEVER_UNFITTED)
    if (is_new or set(after.state.options.variable) - set(before.options.variable)) and _is_fitted(context):
        with context.turn():
            _ = after.model
    if before.options != after.state.options and not {"flip", "rotate"} & changes.keys():
        with suppress(InputError), context.turn():  # a fit that fails is refused next
            old, new = context.shown, after.shown
            is_refitted = old.identity != new.identity and (
                old.is_rotated or old.decomposition is not new.decomposition
            )
            if is_refitted and (flip := matching_flips(old, new, before.view.axes(old, 3))) != new.flip:
                return after.changed({"flip": flip})
    return after
