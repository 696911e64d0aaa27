"""Data: how the file was read, with a way to change every guess. A file that cannot be fitted lands here."""

from dataclasses import replace

from dash import Dash, html
from dash.development.base_component import Component

from pca_dash.core.preprocess.categories import with_indicators as with_indicators
from pca_dash.core.preprocess.selection import as_fitted, gap_plans
from pca_dash.errors import InputError
from pca_dash.tables.dataset import Dataset
from pca_dash.web.components import widgets as w
from pca_dash.web.components.sidebar import GAP_METHODS
from pca_dash.web.context import Context, Page, Props
from pca_dash.web.pages.data import column_list, previews, reading, row_choices, steps
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.views import add_view, due, each

OF_A_TABLE = "as-read", "columns", "remarks", "steps", "rows"  # cards


def layout() -> list[Component]:
    return [
        html.Div([html.Div(id="unfitted", role="alert"), reading.layout()], id="reading-bar"),
        w.card("saved", "As saved", w.scroller("saved", "The top of the file"), hint="The top of the file"),
        w.card("as-read", "As read", w.scroller("as-read", "The top of the table")),
        column_list.layout(),
        w.card("remarks", "What was done", w.scroller("remarks", "Guesses, omissions and gaps")),
        row_choices.layout(),
        steps.layout(),
    ]


def register(app: Dash, tables: OpenTables) -> None:
    outputs = [
        *each("children", "unfitted", "saved", "as-read", "as-read-hint", "columns", "role-buttons", "remarks"),
        *each("hidden", "saved-card", *(f"{card}-card" for card in OF_A_TABLE)),
        *each("value", "find"),
        *reading.OUTPUTS,
        *steps.OUTPUTS,
        *row_choices.OUTPUTS,
    ]
    add_view(app, tables, describe, outputs, due("data"))


def describe(context: Context) -> Props:
    dataset: Dataset | None = None
    problem: list[Component] = []
    try:
        dataset = context.dataset
        remarks = context.analysis.remarks
    except InputError as error:
        remarks = sorted(dataset.remarks, key=lambda note: note.rank) if dataset else []
        problem = [html.P(error.for_page, className="failure")]
    saved = previews.of_file(context)
    said = [w.note(remark, with_names=True) for remark in remarks]
    said = said or [html.P("The table was not fitted." if problem else "Nothing was guessed, left out or filled.")]
    return {
        "unfitted.children": problem,
        **reading.describe(context, dataset, saved),
        **previews.describe(context, dataset, saved),
        **(column_list.describe(context) | steps.describe(context) | row_choices.describe(context) if dataset else {}),
        "remarks.children": [*said, *_gap_costs(context)] if dataset else [],
        **{f"{card}-card.hidden": dataset is None for card in OF_A_TABLE},
    }


def _gap_costs(context: Context) -> list[Component]:
    options = context.state.options
    key = "gap plans", replace(options.of_preparation, missing="auto")
    try:
        dataset = as_fitted(context.dataset, options)
        plans = dataset.memo.get(key, lambda: gap_plans(dataset, options))
    except InputError:
        return []
    rows = [
        w.chosen_if(
            method == options.missing,
            [html.Td(w.button(GAP_METHODS[method], {"missing": method}, "link")), *(html.Td(f"{n:,}") for n in plan)],
        )
        for method, plan in plans.items()
    ]
    table = w.table(["Method", "Rows", "Variables", "Filled"], rows, "numbers")
    return [html.H3("What each way with gaps would keep"), table] if rows else []


PAGE = Page(
    "data", "Data", layout, register, column_list.HANDLERS | reading.HANDLERS | steps.HANDLERS | row_choices.HANDLERS
)
