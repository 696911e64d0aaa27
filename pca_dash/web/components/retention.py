"""How long an upload is kept, and deleting it sooner."""

import math
from contextlib import suppress

from dash.development.base_component import Component

from pca_dash.errors import InputError
from pca_dash.web.components import widgets as w
from pca_dash.web.components.notices import Outcome
from pca_dash.web.context import Action, Changes, Context
from pca_dash.web.owners import is_at_own_computer
from pca_dash.web.storage.records import GoneError, digest
from pca_dash.wording import shorten, when


def said(context: Context) -> list[object]:
    tables, source, days = context.tables, context.state.place.d, context.tables.settings.keep_days
    if not tables.is_upload(source):
        return []
    where, seen = ("on this computer ", "") if is_at_own_computer(tables) else ("", "Anyone with the link can see it. ")
    is_lasting = (upload := tables.store.find(source)).is_lasting or math.isinf(days)
    how_long = "until you delete it" if is_lasting else f"for {days:g} days after its last use"
    buttons = [delete_button("Delete now", source, upload.name)] if may_delete(context, source) else []
    return [f"Kept {where}{how_long}. {seen}", *buttons]


def delete_button(label: str, token: str, name: str, kind: str = "link") -> Component:
    question = f"Delete {shorten(name)}, with its sample sheet and new rows? Every link to it will stop working."
    return w.action(label, "delete", token, kind, **w.attributes(data_confirm=question))


def may_delete(context: Context, token: str) -> bool:
    """Asking does not count as a use."""
    try:
        return context.tables.store.has(token) and context.may_delete(context.tables.store.described(token))
    except InputError:  # it is damaged, so its owner is not known
        return is_at_own_computer(context.tables)


def delete(context: Context, action: Action) -> Changes:
    """A table, with its sample sheets and new rows."""
    tables, token = context.tables, str(action.value or context.state.place.d)
    if not tables.store.has(token):
        return {}
    if not may_delete(context, token):
        raise InputError("Only the browser that uploaded a table can delete it.")
    name, is_open = "The table", token == context.state.place.d
    with suppress(InputError):
        name = shorten(tables.store.described(token).name)
    if is_open:
        delete_new_rows(context)
    tables.delete(digest(token))
    context.recent().forget(token)
    place = when(not is_at_own_computer(tables), " from the server")
    context.notices.append(Outcome(f"{name} is deleted{place}, with all that came with it."))
    return {"d": None} if is_open else {}


def delete_new_rows(context: Context) -> None:
    """Someone else's stay, for their own link."""
    with suppress(GoneError):
        upload = context.tables.beside(context.state.place.d, context.state.panels.new)
        if context.may_delete(upload):
            context.tables.delete(upload.key)
