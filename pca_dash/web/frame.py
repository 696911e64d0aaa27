"""What surrounds the pages: the top bar, the sidebar and the account line."""

from dash import html
from dash.development.base_component import Component

from pca_dash.web import account, exporting, questions, sidebar
from pca_dash.web import widgets as w
from pca_dash.web.pages import PAGES


def layout(prefix: str) -> Component:
    """Every page is here from the start, and the style sheet shows one. Going back to a page redraws nothing."""
    links = [
        html.A(page.title, href=prefix + name.replace("explore", ""), **w.attributes(data_page=name))
        for name, page in PAGES.items()
    ]
    bar = html.Header(
        [
            html.H1("PCA Dash"),
            html.Nav(links),
            html.Span(id="selection", role="status"),
            html.Button("Copy link", id="copy-link"),
            exporting.menu(),
        ],
        id="top",
    )
    pages = [html.Div(page.layout(), id=f"{name}-page", className="page") for name, page in PAGES.items()]
    main = html.Main(
        [html.Div(id="problem", role="alert"), account.layout(), questions.layout(), html.Div(id="warnings"), *pages]
    )
    return html.Div([bar, sidebar.layout(), main], id="frame")
