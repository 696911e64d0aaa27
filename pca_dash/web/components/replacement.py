"""Replace the table: the same settings on a new file. The earlier analysis stays, under its own link."""

from dataclasses import replace
from functools import partial

from dash import html
from dash.development.base_component import Component

from pca_dash.core.rerun.again import rerun
from pca_dash.core.rerun.earlier import Earlier
from pca_dash.core.saving.writer import file_of
from pca_dash.errors import InputError
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.examples import EXAMPLES
from pca_dash.web.components import upload
from pca_dash.web.components import widgets as w
from pca_dash.web.components.notices import Outcome
from pca_dash.web.context import Action, Changes, Context, Handler
from pca_dash.web.state import State, Zooms
from pca_dash.web.storage.heavy_jobs import is_large
from pca_dash.wording import shorten, when


def layout() -> list[Component]:
    return [html.Div(id="replace"), html.Div(id="replacement-status", className="status", role="status")]


def button(context: Context) -> list[Component]:
    if context.state.place.d in EXAMPLES:
        return []
    label = "Fit a table with these settings" if context.model_file else "Replace the table"
    about = "Run this analysis again on a new file, with the same settings"
    return [html.Button(label, title=about, **w.attributes(data_upload="replacement"))]


def _received(context: Context, action: Action) -> Changes:
    token, tables, before = upload.token_of(context, action), context.tables, context.state
    with upload.deleted_if_refused(context, token), tables.heavy.turn(is_large(tables.store.find(token).path)):
        earlier = Earlier.in_file(context.model_file) if context.model_file else Earlier.of(context.presented)
        try:
            analysis, reading = rerun(earlier, partial(tables.dataset, token), {})
        except InputError as error:
            raise InputError(f"The table was not replaced. {error.for_page}") from None
        sheet = analysis.dataset.joined and _copy_of_sheet(context, analysis.dataset.joined.sheet, token)
    state = replace(State.of(reading, analysis.options, analysis.presentation), zooms=Zooms())
    left = when(before.panels.new, "The new rows stay with the earlier table.")
    said = f"{shorten(analysis.dataset.name)} is fitted with the same settings.", *analysis.changes, left
    context.notices.extend(map(Outcome, filter(None, said)))
    of_one_table = dict.fromkeys(
        ["dismissed", "picked", "last_picked", "offset", "first_excluded", "new_row", "new_sheet"]
    )
    return state.changed({**of_one_table, "d": token, "annotate": sheet}).everything


def _copy_of_sheet(context: Context, sheet: Dataset, table: str) -> str:
    token = context.tables.store.add(file_of(sheet)[1], sheet.name, context.owner)
    context.tables.attach(table, token, context.owner)
    return token


HANDLERS: dict[str, Handler] = {"replacement-status": _received}
