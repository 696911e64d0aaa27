"""A view is a callback that shows the state. This registers one so that it sends only what has changed."""

from collections.abc import Callable
from typing import Any

import orjson
from dash import Dash, Input, Output, Patch, State, no_update, set_props
from dash.exceptions import PreventUpdate

from pca_dash.figures.render import theme
from pca_dash.figures.render.theme import Figure
from pca_dash.web.components.notices import explained
from pca_dash.web.context import Context, Props, Showing, fingerprint
from pca_dash.web.storage.open_tables import OpenTables

Show = Callable[..., Props]  # of a Context, and of any more inputs. An output that it leaves out stays as it is.
ARRIVED = Output("arrived", "data", allow_duplicate=True)


def each(prop: str, *ids: str) -> list[Output]:
    """A control's value is also an input of `change`. As a duplicate output, it makes no cycle with that."""
    return [Output(name, prop, allow_duplicate=prop == "value") for name in ids]


def come_back_for(work: str, key: str) -> None:
    """Have the views run again once they are on screen, with this in `showing.awaited`."""
    awaited = Patch()
    awaited[work] = key
    set_props("awaited", {"data": awaited})


def add_first_view(app: Dash, tables: OpenTables, page: str, show: Show, outputs: list[Output], **more: Any) -> None:
    """Runs whenever the page is open and the state has changed. It should hold little but the figures."""
    _add(app, tables, [Input(f"{page}-due", "data")], show, [*outputs, ARRIVED], more, {str(ARRIVED): page})


def add_later_view(app: Dash, tables: OpenTables, pages: list[str], show: Show, outputs: list[Output]) -> None:
    """Runs once the first view of any of these pages is on screen, and so may be slow."""
    _add(app, tables, [Input(f"{page}-drawn", "data") for page in pages], show, outputs, {}, {})


def _add(
    app: Dash, tables: OpenTables, triggers: list[Input], show: Show, outputs: list[Output], more: Any, always: Props
) -> None:
    graphs = {output.component_id for output in outputs if output.component_property == "figure"}
    declared = {str(output): output for output in outputs}

    @app.callback(
        output=[declared, Output("shown", "data", allow_duplicate=True)],
        inputs={"_": triggers, "stored": State("showing", "data"), "shown": State("shown", "data"), "more": more},
        prevent_initial_call=True,
    )
    def view(_: object, stored: Any, shown: dict[str, Any], more: dict[str, Any]) -> list[Any]:
        showing = Showing.model_validate(stored)
        sent: Props = {}
        marks: dict[str, Any] = {}
        if graphs and showing.screen.sizes and graphs.isdisjoint(showing.screen.sizes):
            raise PreventUpdate  # the page has only just opened, and is about to be measured
        try:
            context = Context.of(tables, showing)
            with context.turn():
                sent, marks = _news(show(context, **more), context, shown)
        except Exception as error:
            set_props("notice", {"data": {"text": explained(error)}})
        patch = Patch()
        patch.update(marks)
        return [dict.fromkeys(declared, no_update) | sent | always, patch if marks else no_update]


def _news(props: Props, context: Context, shown: dict[str, Any]) -> tuple[Props, dict[str, Any]]:
    """The props that differ from those on show, and their marks: a control's value, or else a fingerprint."""
    sent, marks = {}, {}
    for name, value in props.items():
        component, prop = name.split(".")
        text = _as_json(value, component, context) if prop == "figure" else _dumps(value)
        mark = orjson.loads(text) if prop == "value" else fingerprint(text)
        if name not in shown or shown[name] != mark or (prop == "figure" and component in context.showing.touched):
            sent[name], marks[name] = orjson.Fragment(text), mark  # Dash would only encode it again
    return sent, marks


def _dumps(value: object) -> bytes:
    return orjson.dumps(value, default=lambda component: component.to_plotly_json(), option=orjson.OPT_SERIALIZE_NUMPY)


def _as_json(figure: Figure, graph: str, context: Context) -> bytes:
    """A mouse keeps the tool that it picked. A finger's tool lasts one gesture, so that the next drag scrolls."""
    layout, screen = figure["layout"], context.showing.screen
    tool = {"dragmode": False} if screen.touch else {"modebar": layout["modebar"] | {"uirevision": "kept"}}
    meta = layout.get("meta", {}) | {"zoomed": context.state.is_zoomed(graph)}
    return theme.to_json(figure | {"layout": layout | tool | {"clickanywhere": True, "meta": meta}}, screen.dark)
