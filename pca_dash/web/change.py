"""The one callback that changes the state. Every control is its input, and every view follows from its output.

It draws Explore's figures itself, which spares the commonest actions a second request.
"""

from typing import Any
from urllib.parse import urlsplit

from dash import Dash, Input, Output, State, ctx, dcc, no_update
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from pca_dash.web.actions import follow
from pca_dash.web.components.frame import LAYOUTS
from pca_dash.web.context import Showing
from pca_dash.web.pages import explore, in_view
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.views import News, each, news, patched

CONTROLS = dcc.Checklist | dcc.Dropdown | dcc.Input | dcc.RadioItems | dcc.RangeSlider | dcc.Slider
MOST_ACTIONS = 50


def register(app: Dash, tables: OpenTables) -> None:
    boxes = [app.layout, *LAYOUTS.values()]
    controls = {name: box[name] for box in boxes for name in box if isinstance(box[name], CONTROLS)}
    searchable = [name for name, control in controls.items() if getattr(control, "searchable", False)]
    switches = {name for name, control in controls.items() if getattr(control, "className", "") == "switch"}
    lasting, ids = set(app.layout), {name: set(part) for name, part in LAYOUTS.items()}
    figures = {str(output): output for output in each("figure", *explore.GRAPHS)}

    @app.callback(
        output={
            "showing": Output("showing", "data"),
            "figures": figures,
            "drawn": Output("drawn", "data"),
            "due": {name: Output(f"{name}-due", "data") for name in LAYOUTS},
            "page": Output("frame", "data-page"),
            "part": Output("frame", "data-part"),
            "layout": Output("part", "children"),
            "notice": Output("notice", "data"),
            "queue": Output("actions", "data"),
            "shown": Output("shown", "data", allow_duplicate=True),
        },
        inputs={
            "href": Input("url", "href"),
            "values": {name: Input(name, "value", allow_optional=True) for name in controls},
            "queue": Input("actions", "data"),
            "searches": {name: Input(name, "search_value", allow_optional=True) for name in searchable},
            "browser": {"screen": Input("screen", "data"), "awaited": Input("awaited", "data")},
            "before": {name: State(name, "data") for name in ("showing", "shown", "notice")},
        },
        prevent_initial_call=True,
    )
    def change(href: str, values: Any, queue: list[Any], searches: Any, browser: Any, before: Any) -> dict[str, Any]:
        """Dash discards a call that a later one overtakes. So this takes every control that differs from what
        was shown, and not only the one that triggered it; and an action leaves the queue only with a result."""
        if not (href and browser["screen"]):
            raise PreventUpdate
        shown, queue = before["shown"], queue[:MOST_ACTIONS]
        present = lasting.union(ids.get(shown.get("frame.data-part"), ()))
        moved = {
            name: now for name, now in values.items() if name in present and shown.get(f"{name}.value", now) != now
        }
        settings = [{"target": name, "value": bool(now) if name in switches else now} for name, now in moved.items()]
        actions = [*settings, *queue] if ctx.triggered_id == "actions" else [*queue, *settings]
        typed = {name: text for name, text in searches.items() if text}
        showing = Showing.model_validate(before["showing"] | browser | {"searches": typed})
        link, parts = None, urlsplit(href)
        if href != shown.get("url.href"):
            link = f"{parts.path.removeprefix(tables.settings.root)}#{parts.fragment}"
            showing.link = href
            actions = [] if "url.href" in shown else actions  # Back cancels what is still under way

        showing.is_worked_on = bool(actions) or (showing.is_worked_on and link is None)
        context, notice, has_changed = follow(tables, showing, link, actions)

        if has_changed:
            showing.link = tables.settings.root + showing.address
        page, part = context.state.place.page, in_view(context.state)[-1].name
        drawn = news(explore.draw, tables, showing, shown) if page == explore.PAGE.name else News({}, {})
        notice = {"text": drawn.failure} if drawn.failure else notice
        seen = {"url.href": href, "frame.data-page": page, "frame.data-part": part}
        seen |= {f"{name}.value": now for name, now in moved.items()}
        marks = drawn.marks | {name: mark for name, mark in seen.items() if (name, mark) not in shown.items()}
        is_new_part = "frame.data-part" in marks
        gone = [name for name in shown if is_new_part and name.split(".")[0] not in lasting]  # a part comes back empty
        is_due = part in LAYOUTS and not (is_new_part and _is_unmeasured(LAYOUTS[part], showing))
        return {
            "showing": showing.model_dump(),
            "figures": dict.fromkeys(figures, no_update) | drawn.props,
            "drawn": page == explore.PAGE.name or no_update,
            "due": {name: bool(is_due and name == part) or no_update for name in LAYOUTS},
            "page": marks.get("frame.data-page", no_update),
            "part": marks.get("frame.data-part", no_update),
            "layout": LAYOUTS.get(part, []) if is_new_part else no_update,
            "notice": notice if notice or (before["notice"] and (moved or queue or link)) else no_update,
            "queue": patched({}, removed=[0] * len(queue)),
            "shown": patched(marks, gone),
        }


def _is_unmeasured(part: Component, showing: Showing) -> bool:
    """Such a part is about to be measured, which brings it here again."""
    graphs = {name for name in part if isinstance(part[name], dcc.Graph)}
    return bool(graphs and showing.screen.sizes and graphs.isdisjoint(showing.screen.sizes))
