"""What the pointer does in a graph. The page's script turns Plotly's events into actions without their points."""

from typing import Any

import numpy as np
from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component

from pca_dash.errors import InputError
from pca_dash.figures.render import picking
from pca_dash.web.components.frame import LAYOUTS
from pca_dash.web.context import Action, Context, Showing
from pca_dash.web.gestures import as_action
from pca_dash.web.pages import PAGES, PARTS
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.wording import figure


def register(app: Dash, tables: OpenTables) -> None:
    clouds = {graph: cloud for page in PAGES.values() for graph, cloud in page.clouds.items()}
    handled = {name for page in (PAGES | PARTS).values() for name in page.handlers}
    graphs = [name for box in (app.layout, *LAYOUTS.values()) for name in box if isinstance(box[name], dcc.Graph)]
    for graph in filter(handled.__contains__, graphs):
        events = ["clickData", "selectedData", *(["relayoutData", "hoverData"] if graph in clouds else [])]
        app.clientside_callback(
            ClientsideFunction("pca", "onGraph"),
            [Input(graph, event) for event in events],
            State(graph, "figure"),
            prevent_initial_call=True,
        )
    app.clientside_callback(ClientsideFunction("pca", "watchScreen"), Input("part", "children"))

    @app.callback(
        Output("tip", "children"), Input("pointer", "data"), State("showing", "data"), prevent_initial_call=True
    )
    def identify(pointer: Any, showing: Any) -> list[Component]:
        """Rows that are drawn as an image have no points for Plotly to describe."""
        if not pointer:
            return []
        action = Action.model_validate(as_action(**pointer))
        try:
            context = Context.of(tables, Showing.model_validate(showing))
            cloud = clouds[action.target](context, action.panel)
        except InputError:
            return []
        if action.at is None or (row := picking.nearest(cloud.x, cloud.y, action.at, action.units)) is None:
            return []
        place = f"{cloud.names[0]} {figure(cloud.x[row])}, {cloud.names[1]} {figure(cloud.y[row])}"
        return [html.Div(line) for line in (*context.style.describe(np.array([row]))[0], place)]
