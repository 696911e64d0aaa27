"""How long an upload is kept, and deleting it sooner."""

from contextlib import suppress

from pca_dash.errors import InputError
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Action, Changes, Context
from pca_dash.web.storage.uploads import GoneError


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
    """The table, and the new rows that this person projected into it."""
    tables, owner = context.tables, context.owner
    if not tables.is_upload(context.state.place.d):
        return {}
    uploads = [tables.store.find(context.state.place.d)]
    if not uploads[0].belongs_to(owner):
        raise InputError("Only the browser that uploaded a table can delete it.")
    with suppress(GoneError):
        uploads.append(tables.store.find(context.state.panels.new))
    for upload in uploads:
        if upload.belongs_to(owner):
            tables.store.remove(upload.key, "deleted")
            tables.forget(upload)
    return {"d": None}
