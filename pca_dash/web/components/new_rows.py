"""Taking in new rows and removing them, for a fit or for a model without its data."""

from dash import html
from dash.development.base_component import Component

from pca_dash.core.new_rows import NewRows
from pca_dash.web.components import retention, upload
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Action, Changes, Context, Handler
from pca_dash.wording import shorten, when

NO_NEW_ROWS: dict[str, object] = dict.fromkeys(["new", "new_sheet", "new_row"])


def heading(context: Context, new: NewRows) -> list[Component]:
    """The buttons and notes above their table."""
    question = w.attributes(data_confirm="Remove the new rows, and delete their file from the server?")
    buttons = [w.download("Download", "projected.csv"), w.action("Remove", "remove-new-rows", **question)]
    if (sheet := new.dataset.reading.sheet) and len(sheets := context.new_sheets) > 1:
        buttons.append(w.one_of("new_sheet", {name: shorten(name, 20) for name in sheets}, sheet))
    return [html.Div(buttons, className="buttons"), *map(w.note, new.notes)]


def marked(new: NewRows, row: int, name: str) -> str:
    return shorten(name, 26) + when(new.filled is not None and new.filled[row].any(), " (gaps)")


def _take(context: Context, action: Action) -> Changes:
    token, source = upload.token_of(context, action), context.state.place.d
    if context.tables.is_upload(source):
        context.tables.attach(source, token, context.owner)
    changes = NO_NEW_ROWS | {"new": token}
    with upload.deleted_if_refused(context, token):
        _ = context.changed(changes).new_rows
    if context.state.panels.new not in ("", token):
        retention.delete_new_rows(context)
    return changes


def _remove(context: Context, _: Action) -> Changes:
    retention.delete_new_rows(context)
    return NO_NEW_ROWS


HANDLERS: dict[str, Handler] = {"rows-status": _take, "remove-new-rows": _remove}
