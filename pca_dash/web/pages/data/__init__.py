"""Data: how the file was read, with a way to change every guess. A file that cannot be fitted lands here."""

from dash import html
from dash.development.base_component import Component

from pca_dash.core.preprocess.selection import gap_plans
from pca_dash.errors import InputError
from pca_dash.tables.dataset import Dataset
from pca_dash.web import widgets as w
from pca_dash.web.pages.data import column_list, previews, reading
from pca_dash.web.scene import Page, Parts, Scene
from pca_dash.web.sidebar import GAP_METHODS


def layout() -> list[Component]:
    return [
        html.Div([html.Div(id="unfitted", role="alert"), reading.layout()], id="reading-bar"),
        w.card("saved", "As saved", w.scroller("saved", "The top of the file"), hint="The top of the file"),
        w.card("as-read", "As read", w.scroller("as-read", "The top of the table")),
        column_list.layout(),
        w.card("remarks", "What was done", w.scroller("remarks", "Guesses, omissions and gaps")),
    ]


def parts(scene: Scene) -> Parts:
    dataset: Dataset | None = None
    problem: list[Component] = []
    try:
        dataset = scene.dataset
        remarks = scene.analysis.remarks
    except InputError as error:
        remarks = sorted(dataset.remarks, key=lambda note: note.rank) if dataset else []
        problem = [html.P(error.for_page, className="failure")]
    saved = previews.of_file(scene)
    said = [w.note(remark, with_names=True) for remark in remarks]
    said = said or [html.P("The table was not fitted." if problem else "Nothing was guessed, left out or filled.")]
    return {
        "unfitted": {"children": problem},
        **reading.parts(scene, dataset, saved),
        **previews.parts(scene, dataset, saved),
        **(column_list.parts(scene) if dataset else {}),
        "remarks": {"children": [*said, *_gap_costs(scene)] if dataset else []},
        **{f"{card}-card": {"hidden": dataset is None} for card in ("as-read", "columns", "remarks")},
    }


def _gap_costs(scene: Scene) -> list[Component]:
    options = scene.state.options
    dataset = scene.dataset
    key = "gap plans", tuple(options.roles().items()), options.exclude, options.exclude_rows, options.shares
    try:
        plans = dataset.memo.get(key, lambda: gap_plans(dataset, options))
    except InputError:
        return []
    rows = [
        html.Tr(
            [
                html.Td(w.button(GAP_METHODS[method], {"missing": method}, "link")),
                *(html.Td(f"{number:,}") for number in plan),
            ],
            className="chosen" * (method == options.missing),
        )
        for method, plan in plans.items()
    ]
    return (
        [
            html.H3("What each way with gaps would keep"),
            w.table(["Method", "Rows", "Variables", "Filled"], rows, "numbers"),
        ]
        if rows
        else []
    )


PAGE = Page("data", "Data", layout, parts, column_list.HANDLERS | reading.HANDLERS)
