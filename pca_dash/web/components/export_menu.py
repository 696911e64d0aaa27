"""The Export menu. Its buttons fetch from `routes.py`."""

from dash import html
from dash.development.base_component import Component

from pca_dash.exports.files import ARCHIVE, EXPORTS
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Context
from pca_dash.web.pages import PAGES

FROM_THEIR_CARDS = "projected.csv", "selected.csv"


def layout() -> Component:
    titles = {name: export.title for name, export in EXPORTS.items() if name not in FROM_THEIR_CARDS}
    files = [w.download(title, name, "plain") for name, title in (titles | {ARCHIVE: "All of these"}).items()]
    return w.menu("Export", *files, html.Div(id="export-figures"), kind="button primary", id="export")


def figure_buttons(context: Context) -> list[Component]:
    def button(graph: str, title: str, kind: str) -> Component:
        said = f"{title} as {kind.upper()}"
        return html.Button(kind.upper(), **w.attributes(data_figure=graph, data_kind=kind, aria_label=said))

    return [
        html.Div([html.Span(title), button(graph, title, "svg"), button(graph, title, "png")], className="buttons")
        for graph, (title, _) in PAGES[context.state.place.page].figures.items()
    ]
