"""The Export menu. Its buttons fetch from `routes.py`."""

from typing import NamedTuple

from dash import html
from dash.development.base_component import Component

from pca_dash.exports.files import ARCHIVE, EXPORTS, Results
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Context
from pca_dash.web.pages import in_view

FROM_THEIR_CARDS = "projected.csv", "selected.csv"
FOR_SOME_FITS = "inputs.csv", "weights.csv"


class AnalysisDownload(NamedTuple):
    title: str
    has_data: bool


ANALYSIS_FILES = {
    "analysis.pca": AnalysisDownload("Analysis, to open again", True),
    "model.pca": AnalysisDownload("The same without its rows", False),
}


def layout() -> Component:
    files = [
        html.Div([w.download(it.title, name, "plain") for name, it in ANALYSIS_FILES.items()], id="export-analysis"),
        *(
            w.download(it.title, name, "plain")
            for name, it in EXPORTS.items()
            if name not in FROM_THEIR_CARDS + FOR_SOME_FITS
        ),
        html.Div(id="export-files"),
        w.download("All of these", ARCHIVE, "plain"),
    ]
    return w.menu("Export", *files, html.Div(id="export-figures"), kind="button primary", id="export")


def further_files(context: Context) -> list[Component]:
    return [
        w.download(EXPORTS[name].title, name, "plain")
        for name in Results(context.analysis).names()
        if name in FOR_SOME_FITS
    ]


def figure_buttons(context: Context) -> list[Component]:
    def line(graph: str, title: str) -> Component:
        files = [
            w.figure_button(kind.upper(), graph, kind, **w.attributes(aria_label=f"{title} as {kind.upper()}"))
            for kind in ("svg", "png")
        ]
        said = w.attributes(aria_label=f"Size and style of {title}")
        return html.Div(
            [html.Span(title), w.button("Style…", {"page": "figure", "figure": graph}, **said), *files],
            className="buttons",
        )

    return [line(graph, it.title) for page in in_view(context.state) for graph, it in page.figures.items()]
