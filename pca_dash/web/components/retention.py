"""How long an upload is kept, and deleting it sooner."""

from contextlib import suppress

from pca_dash.errors import InputError
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Action, Changes, Context
from pca_dash.web.storage.uploads import GoneError
from pca_dash.wording import shorten


def said(context: Context) -> list[object]:
    tables, source = context.tables, context.state.place.d
    words: list[object] = []
    if tables.is_upload(source):
        words = [f"Kept for {tables.settings.keep_days:g} days after its last use. Anyone with the link can see it. "]
        if tables.store.find(source).belongs_to(context.owner):
            question = w.attributes(
                data_confirm="Delete this table from the server? Every link to it will stop working."
            )
            words.append(w.action("Delete now", "delete", kind="link", **question))
    return words


def delete(context: Context, _: Action) -> Changes:
    """The table, with its sample sheets and new rows."""
    if not context.tables.is_upload(context.state.place.d):
        return {}
    upload = context.tables.store.find(context.state.place.d)
    if not upload.belongs_to(context.owner):
        raise InputError("Only the browser that uploaded a table can delete it.")
    delete_new_rows(context)
    context.tables.delete(upload)
    context.notices.append(f"{shorten(upload.name)} is deleted from the server, with all that came with it.")
    return {"d": None}


def delete_new_rows(context: Context) -> None:
    """Someone else's stay, for their own link."""
    with suppress(GoneError):
        upload = context.tables.new_rows(context.state.place.d, context.state.panels.new)
        if upload.belongs_to(context.owner):
            context.tables.delete(upload)
