"""A view is a callback that shows the state. This registers one so that it sends only what has changed."""

from collections.abc import Callable, Sequence
from typing import Any

import orjson
from dash import Dash, Input, Output, Patch, State, no_update, set_props
from dash.exceptions import PreventUpdate

from pca_dash.figures.render import theme
from pca_dash.figures.render.theme import Figure
from pca_dash.web.components.notices import explained
from pca_dash.web.context import Context, Props, Screen, Showing, fingerprint
from pca_dash.web.storage.open_tables import OpenTables

SET_BY_USERS = "value", "href"


def each(prop: str, *ids: str) -> list[Output]:
    return [Output(name, prop) for name in ids]


def due(page: str) -> Input:
    """Fires when the page is open and there is something new to show."""
    return Input(f"{page}-due", "data")


def drawn(page: str) -> Input:
    """Fires once the page's first view is on screen."""
    return Input(f"{page}-drawn", "data")


def come_back_for(work: str, key: str) -> None:
    """Have the views run again once they are on screen, with this in `showing.awaited`."""
    awaited = Patch()
    awaited[work] = key
    set_props("awaited", {"data": awaited})


def add_view(
    app: Dash,
    tables: OpenTables,
    show: Callable[..., Props],
    outputs: Sequence[Output],
    triggers: Sequence[Input],
    is_first: bool = False,
    **more: Any,
) -> None:
    """`show` takes a Context and the inputs in `more`. An output that it leaves out stays as it is.

    The store `shown` holds a fingerprint of each output, or for a control its value.
    """
    graphs = {output.component_id for output in outputs if output.component_property == "figure"}
    # Controls are also inputs of the callback that leads here. As duplicates, they make no cycle with it.
    declared = {
        str(output): Output(output.component_id, prop, allow_duplicate=prop in SET_BY_USERS)
        for output in outputs
        for prop in [output.component_property]
    }
    signals = [Output("sent", "data", allow_duplicate=True)] if is_first else []

    @app.callback(
        output=[declared, Output("shown", "data", allow_duplicate=True), signals],
        inputs={"_": list(triggers), "stored": State("showing", "data"), "shown": State("shown", "data"), "more": more},
        prevent_initial_call=True,
    )
    def view(_: object, stored: Any, shown: dict[str, Any], more: dict[str, Any]) -> list[Any]:
        showing = Showing.model_validate(stored)
        if showing.screen.sizes and graphs - showing.screen.sizes.keys():
            raise PreventUpdate  # the page has only just opened, and is about to be measured
        try:
            context = Context.of(tables, showing)
            with context.turn():
                props = show(context, **more)
        except Exception as error:
            set_props("notice", {"data": {"text": explained(error)}})
            props = {}
        sent: Props = dict.fromkeys(declared, no_update)
        news = Patch()
        for name, value in props.items():
            component, prop = name.split(".")
            text = (
                _as_json(value, showing.screen, context.state.is_zoomed(component))
                if prop == "figure"
                else _dumps(value)
            )
            mark = orjson.loads(text) if prop in SET_BY_USERS else fingerprint(text)
            if name not in shown or shown[name] != mark or (prop == "figure" and component in showing.touched):
                sent[name], news[name] = orjson.Fragment(text), mark  # Dash would only encode it again
        return [
            sent,
            news if any(value is not no_update for value in sent.values()) else no_update,
            [triggers[0].component_id for _ in signals],
        ]


def _dumps(value: object) -> bytes:
    return orjson.dumps(value, default=lambda component: component.to_plotly_json(), option=orjson.OPT_SERIALIZE_NUMPY)


def _as_json(figure: Figure, screen: Screen, zoomed: bool) -> bytes:
    """A mouse keeps the tool that it picked. A finger's tool lasts one gesture, so that the next drag scrolls."""
    layout = figure["layout"] | {"clickanywhere": True, "meta": figure["layout"].get("meta", {}) | {"zoomed": zoomed}}
    layout |= {"dragmode": False} if screen.touch else {"modebar": layout["modebar"] | {"uirevision": "kept"}}
    return theme.to_json(figure | {"layout": layout}, screen.dark)
