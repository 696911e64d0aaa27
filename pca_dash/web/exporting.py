"""The Export menu, and what its buttons fetch."""

from dataclasses import replace

from dash import html
from dash.development.base_component import Component

from pca_dash.errors import InputError
from pca_dash.exports.files import ARCHIVE, EXPORTS, Results
from pca_dash.figures import theme
from pca_dash.figures.theme import Size
from pca_dash.web import widgets as w
from pca_dash.web.pages import PAGES
from pca_dash.web.scene import Graph, Later, Scene

FROM_THEIR_CARDS = "projected.csv", "selected.csv"


def menu() -> Component:
    files = [
        w.download([export.title, html.Small(name)], name, "plain")
        for name, export in EXPORTS.items()
        if name not in FROM_THEIR_CARDS
    ]
    figures = [
        html.Div(
            [
                html.Span(title),
                *(
                    html.Button(
                        kind.upper(),
                        **w.attributes(data_figure=graph, data_kind=kind, aria_label=f"{title} as {kind.upper()}"),
                    )
                    for kind in ("svg", "png")
                ),
            ],
            className="buttons",
            **w.attributes(data_on=name),
        )
        for name, page in PAGES.items()
        for graph, title in page.figures.items()
    ]
    everything = w.download(["All of these", html.Small(ARCHIVE)], ARCHIVE, "plain")
    return w.menu("Export", *files, everything, *figures, kind="button primary", id="export")


def results(scene: Scene) -> Results:
    return Results(scene.analysis, scene.state.view, scene.new_rows, scene.state.panels.declined)


def for_paper(scene: Scene, name: str) -> bytes:
    """A figure of the page that is open: on white, with its legend, and the same size on any screen."""
    scene = replace(scene, browser=replace(scene.browser, sizes={name: Size()}, patient=True, for_paper=True))
    part = PAGES[scene.state.place.page].parts(scene).get(name)
    graph = part.build() if isinstance(part, Later) else part
    if not isinstance(graph, Graph):
        raise InputError("That figure is not on this page.")
    return theme.to_json(theme.standalone(graph.draw()))
