"""The second file, which describes the rows. It is kept inside its table's folder."""

from dash import html
from dash.development.base_component import Component

from pca_dash.errors import InputError
from pca_dash.tables.sample_sheet import NamesColumnsError
from pca_dash.web.components import upload
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Action, Changes, Context, Handler
from pca_dash.wording import count, shorten


def layout() -> list[Component]:
    return [html.Div(id="sample-sheet"), html.Div(id="sheet-status", className="status", role="status")]


def said(context: Context) -> list[object]:
    place = context.state.place
    if not context.tables.is_upload(place.d) or context.model_file:
        return []
    if not place.annotate:
        about = "A second table with a row for each sample: its groups and other facts"
        return [html.Button("Add a sample sheet", title=about, **w.attributes(data_upload="sheet"))]
    try:
        assert context.dataset.joined
        table, sheet, matched = context.dataset.joined
        words = f"{shorten(sheet.name, 28)}: {matched:,} of {count(table.rows, 'row')} matched. "
    except InputError:
        words = "The sample sheet is not joined. "
    return [html.Small([words, w.button("Remove", {"annotate": None}, "link")])]


def _received(context: Context, action: Action) -> Changes:
    token, source = upload.token_of(context, action), context.state.place.d
    context.tables.attach(source, token, context.owner)
    changes: Changes = {"annotate": token}
    with upload.deleted_if_refused(context, token):
        try:
            _ = context.changed(changes).dataset
        except NamesColumnsError:  # which settles how the table is to be read
            changes = {**changes, "transpose": not context.dataset.reading.transpose}
            _ = context.changed(changes).dataset
    return changes


HANDLERS: dict[str, Handler] = {"sheet-status": _received}
