"""The one page of an analysis that was saved without its data: the variance, the loadings, and new rows."""

import numpy as np
from dash import Dash, Output, html
from dash.development.base_component import Component

from pca_dash.core.new_rows import NewRows
from pca_dash.core.saved_model import SavedModel
from pca_dash.exports import prose
from pca_dash.exports.text_tables import TextTable
from pca_dash.figures.scree import draw_variance
from pca_dash.web.components import new_rows, upload
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Context, Page, Props
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.views import add_view, due, each
from pca_dash.wording import count, figure, short_names, shorten, when

MOST_VARIABLES, MOST_COMPONENTS, MOST_SCORES, MOST_ROWS = 100, 8, 3, 50


def layout() -> list[Component]:
    return [
        w.card("saved-scree", "Scree", w.graph("saved-scree", "Each component's share of the variance")),
        w.card(
            "saved-loadings",
            "Loadings",
            w.scroller("saved-loadings", "The loadings"),
            hint="What each component is made of",
            tools=[w.download("Download", "loadings.csv")],
        ),
        w.card(
            "placed",
            "New rows",
            *upload.layout("rows", "place", "new rows", "Columns are matched by name"),
            w.scroller("placed", "New rows, placed in the model"),
        ),
    ]


def register(app: Dash, tables: OpenTables) -> None:
    words = [*each("children", "saved-scree-hint", "saved-loadings", "placed-hint", "placed")]
    add_view(
        app,
        tables,
        describe,
        [Output("saved-scree", "figure"), *words, *each("hidden", "place", "placed")],
        due("model"),
    )


def describe(context: Context) -> Props:
    assert context.model_file
    model, new = context.model_file.model, context.new_rows
    share = model.explained.head(model.components).sum()
    hint = f"{shorten(new.dataset.name, 24)}: {prose.tally(model.distances_of(new))}" if new else ""
    return {
        "saved-scree.figure": draw_variance(model.spectrum, model.components, context.size("saved-scree")),
        "saved-scree-hint.children": f"{count(model.components, 'component')} kept, with {share:.1%} of the variance",
        "saved-loadings.children": w.text_table(_loadings(model)),
        "placed-hint.children": hint or "See whether other rows fit this model",
        "placed.children": [*new_rows.heading(context, new), *_placed(model, new)] if new else [],
        "place.hidden": bool(new),
        "placed.hidden": not new,
    }


def _loadings(model: SavedModel) -> TextTable:
    loadings = model.loadings.T.head(MOST_COMPONENTS).T
    shown = loadings.take(np.sort(np.argsort(-np.abs(loadings.to_numpy()).max(1))[:MOST_VARIABLES]))
    short = short_names(list(shown.index), 40)
    rows = [[short[name], *(f"{value:.3f}" for value in values)] for name, *values in shown.itertuples()]
    said = when(shown.shape != model.kept.loadings.shape, "These are the largest. The download has them all.")
    return TextTable(["Variable", *shown.columns], rows, [], said, shown.to_numpy())


def _placed(model: SavedModel, new: NewRows) -> list[Component]:
    found = model.distances_of(new)
    oddest = found.ranked(MOST_ROWS)
    scores = new.scaled(oddest) @ model.kept.score_weights[:, :MOST_SCORES]

    def line(row: int, name: str, numbers: list[float], reasons: dict[str, float]) -> Component:
        level = found.level_names[found.level[row]]
        cells = [new_rows.marked(new, row, name), *map(figure, [*numbers, found.t2[row], found.q[row]])]
        return html.Tr(
            [*map(html.Td, cells), html.Td(level, className=level), html.Td(prose.reasons(reasons), className="why")]
        )

    rows = map(line, oddest.tolist(), new.names(oddest), scores.tolist(), model.reasons_of(new, oddest), strict=True)
    head = ["Row", *model.kept.names[:MOST_SCORES], "T²", "Q", "Level", "Why"]
    said = when(len(new.rows) > MOST_ROWS, f"These are the oddest {MOST_ROWS}. The download has every row.")
    return [w.table(head, rows, "numbers"), html.P(said, className="hint")]


PAGE = Page("model", "Model", layout, register, new_rows.HANDLERS)
