"""What surrounds the pages, and the view that fills it."""

from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component

from pca_dash.errors import InputError
from pca_dash.web.components import (
    account,
    export_menu,
    legend,
    notices,
    questions,
    recent,
    replacement,
    retention,
    sample_sheet,
    selection,
    sidebar,
)
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Context, Page, Props
from pca_dash.web.pages import PAGES, PARTS, TABS, explore, saved_model
from pca_dash.web.state import path_of
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.storage.recent import STORE as RECENT
from pca_dash.web.views import PAINTED, add_view, due, each


def _page_layout(page: Page) -> Component:
    return html.Div(page.layout(), id=f"{page.name}-page", className="page")


LAYOUTS = {name: _page_layout(page) for name, page in PARTS.items()}
STORES: dict[str, Any] = {
    "showing": {},  # what the views are to show
    "shown": {},  # what they have sent
    "actions": [],  # clicks and gestures that the server has yet to follow
    "screen": {},  # the graphs' sizes, and the kind of screen
    "awaited": {},  # slow work that a view has put off
    "notice": {},
    "pointer": {},  # where it rests on an image of rows
    **dict.fromkeys([*(f"{part}-due" for part in PARTS), "drawn", "painted"], False),  # signals
}
OF_THE_FIT = "account-notes", "warnings", "selection", "legend"
OUTPUTS = [
    *each(
        "children",
        "nav",
        "export-files",
        "export-figures",
        "replace",
        "sample-sheet",
        "questions",
        "retention",
        "account-line",
        *OF_THE_FIT,
    ),
    *sidebar.OUTPUTS,
]


def layout(root: str) -> Component:
    """Explore stays, so that going back to it redraws nothing."""
    tools = html.Span(id="selection", role="status"), html.Button("Copy link", id="copy-link"), export_menu.layout()
    above = [
        notices.layout(),
        html.Div([account.layout(), html.Div(id="legend")], id="account-bar"),
        questions.layout(),
        html.Div(id="warnings"),
    ]
    pages = [_page_layout(explore.PAGE), html.Div(id="part")]
    parts = [
        html.Header([html.H1("PCA Dash"), html.Nav(id="nav"), *tools], id="top"),
        sidebar.layout(),
        html.Main([*above, html.Div(pages, id="pages")]),
        html.Div(id="tip", className="tip"),
        dcc.Location("url", refresh=False),
        *(dcc.Store(name, data=data) for name, data in STORES.items()),
        dcc.Store(RECENT, data={}, storage_type="local"),
    ]
    away = "The server is not answering. The page will carry on when it is back."
    return html.Div(
        [
            html.Div(parts, id="frame", **w.attributes(data_page=explore.PAGE.name, data_root=root)),
            html.P(away, id="away", className="failure", role="alert", hidden=True),
            html.Form(id="download", method="post"),
        ]
    )


def register(app: Dash, tables: OpenTables) -> None:
    signals = [PAINTED, *(due(page) for page in PAGES if page in PARTS)]
    add_view(app, tables, describe, OUTPUTS, *signals)
    # In the browser, so that no late answer can undo a Back; and after Explore's figures, since it takes 20 ms.
    app.clientside_callback(
        ClientsideFunction("pca", "writeLink"),
        [Output("url", "href", allow_duplicate=True), Output("shown", "data", allow_duplicate=True)],
        signals,
        [State("showing", "data"), State("url", "href")],
        prevent_initial_call=True,
    )
    app.clientside_callback(
        ClientsideFunction("pca", "afterPainting"),
        Output("painted", "data"),
        Input("drawn", "data"),
        prevent_initial_call=True,
    )
    notices.register(app)
    recent.register(app, tables)


def describe(context: Context) -> Props:
    recent.note(context)
    tabs = [saved_model.PAGE] if context.model_file else TABS
    shown = {
        "nav.children": [_link(context, page.name, page.title) for page in tabs],
        "replace.children": replacement.button(context),
        "export-figures.children": export_menu.figure_buttons(context),
        "questions.children": questions.asked(context),
        "sample-sheet.children": sample_sheet.said(context),
        "retention.children": retention.said(context),
        **sidebar.of_the_source(context),
    }
    try:
        return shown | {
            "export-files.children": export_menu.further_files(context),
            "account-line.children": account.line(context),
            "account-notes.children": account.notes(context),
            "warnings.children": notices.warnings(context),
            "selection.children": selection.said(context),
            "legend.children": legend.entries(context),
            **sidebar.of_the_fit(context),
        }
    except InputError:  # the Data page says why
        empty: Props = {f"{name}.children": [] for name in (*OF_THE_FIT, "suggestion")}
        return shown | empty | {"account-line.children": account.without_a_fit(context)}


def _link(context: Context, page: str, title: str) -> Component:
    current = "page" if page == context.state.place.page else "false"
    href = context.tables.settings.root + path_of(page)
    return html.A(title, href=href, **w.attributes(data_page=page, aria_current=current))
