"""A view is a callback that shows the state. This registers one so that it sends only what has changed."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import orjson
from dash import Dash, Input, Output, Patch, State, no_update, set_props

from pca_dash.figures.render import theme
from pca_dash.figures.render.theme import Figure
from pca_dash.web.components.notices import explained
from pca_dash.web.context import Context, Props, Showing, fingerprint
from pca_dash.web.storage.open_tables import OpenTables

Show = Callable[..., Props]  # of a Context, and of any more inputs. An output that it leaves out stays as it is.
# Explore's figures must not wait for its words. `change` sets `drawn` with them, and the next frame sets this.
PAINTED = Input("painted", "data")
PREVIEW = "preview"  # the graph that shows a file, and so is never dark


def each(prop: str, *ids: str) -> list[Output]:
    """A control's value is also an input of `change`. As a duplicate output, it makes no cycle with that."""
    return [Output(name, prop, allow_duplicate=prop == "value") for name in ids]


def come_back_for(work: str, key: str) -> None:
    """Have the views run again once they are on screen, with this in `showing.awaited`."""
    awaited = Patch()
    awaited[work] = key
    set_props("awaited", {"data": awaited})


def due(part: str) -> Input:
    """Fires whenever this part is in the layout and there is something new to show."""
    return Input(f"{part}-due", "data")


def add_view(app: Dash, tables: OpenTables, show: Show, outputs: list[Output], *triggers: Input, **more: Any) -> None:
    declared = {str(output): output for output in outputs}

    @app.callback(
        output=[declared, Output("shown", "data", allow_duplicate=True)],
        inputs={"_": list(triggers), "stored": State("showing", "data"), "shown": State("shown", "data"), "more": more},
        prevent_initial_call=True,
    )
    def view(_: object, stored: Any, shown: dict[str, Any], more: dict[str, Any]) -> list[Any]:
        sent, marks, failure = news(partial(show, **more), tables, Showing.model_validate(stored), shown)
        if failure:
            set_props("notice", {"data": {"text": failure}})
        return [dict.fromkeys(declared, no_update) | sent, patched(marks)]


class News(NamedTuple):
    props: Props  # that differ from those on show
    marks: dict[str, Any]
    failure: str = ""


def news(show: Show, tables: OpenTables, showing: Showing, shown: dict[str, Any]) -> News:
    try:
        context = Context.of(tables, showing)
        with context.turn():
            return News(*_differing(show(context), context, shown))
    except Exception as error:
        return News({}, {}, explained(error))


def patched(added: dict[str, Any], removed: Sequence[Any] = ()) -> object:
    patch = Patch()
    for key in removed:
        del patch[key]
    if added:
        patch.update(added)
    return patch if removed or added else no_update


def _differing(props: Props, context: Context, shown: dict[str, Any]) -> tuple[Props, dict[str, Any]]:
    """A mark is a control's value, or else a fingerprint."""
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
    if graph == PREVIEW:
        return theme.to_json(figure)
    tool = {"dragmode": False} if screen.touch else {"modebar": layout["modebar"] | {"uirevision": "kept"}}
    meta = layout.get("meta", {}) | {"zoomed": context.state.is_zoomed(graph)}
    return theme.to_json(figure | {"layout": layout | tool | {"clickanywhere": True, "meta": meta}}, screen.dark)
