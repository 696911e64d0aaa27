"""The one callback that changes the state. Every control is its input, and every view follows from its output."""

from typing import Any
from urllib.parse import urlsplit

from dash import Dash, Input, Output, Patch, State, ctx, dcc, no_update
from dash.exceptions import PreventUpdate

from pca_dash.web.actions import follow
from pca_dash.web.components import frame
from pca_dash.web.context import Showing
from pca_dash.web.pages import PAGES
from pca_dash.web.storage.open_tables import OpenTables

CONTROLS = dcc.Checklist | dcc.Dropdown | dcc.Input | dcc.RadioItems | dcc.RangeSlider | dcc.Slider
MOST_ACTIONS = 50


def register(app: Dash, tables: OpenTables) -> None:
    pages = {name: frame.page_layout(name) for name in PAGES if name != frame.LASTING_PAGE}
    controls = {name: box[name] for box in (app.layout, *pages.values()) for name in box}
    controls = {name: control for name, control in controls.items() if isinstance(control, CONTROLS)}
    searchable = [name for name, control in controls.items() if getattr(control, "searchable", False)]
    switches = {name for name, control in controls.items() if getattr(control, "className", "") == "switch"}
    graphs = {page: {name for name in box if isinstance(box[name], dcc.Graph)} for page, box in pages.items()}
    lasting_ids, page_ids = set(app.layout), {name: set(page) for name, page in pages.items()}

    @app.callback(
        output={
            "showing": Output("showing", "data"),
            "due": {name: Output(f"{name}-due", "data") for name in PAGES},
            "page": Output("frame", "data-page"),
            "layout": Output("other-page", "children"),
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
            "before": {name: State(name, "data") for name in ("showing", "shown", "notice")}
            | {"page": State("frame", "data-page")},
        },
        prevent_initial_call=True,
    )
    def change(href: str, values: Any, queue: list[Any], searches: Any, browser: Any, before: Any) -> dict[str, Any]:
        """Dash discards a call that a later one overtakes. So this takes every control that differs from what
        was shown, and not only the one that triggered it; and an action leaves the queue only with a result."""
        if not (href and browser["screen"]):
            raise PreventUpdate
        shown, queue = before["shown"], queue[:MOST_ACTIONS]
        present = lasting_ids.union(page_ids.get(before["page"], ()))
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

        page, notice, has_changed = follow(tables, showing, link, actions)

        if has_changed:
            showing.link = tables.settings.root + showing.address
        is_new_page, has_acted = page != before["page"], bool(moved or queue or link)
        seen, rest = Patch(), Patch()
        seen.update({"url.href": href, **{f"{name}.value": now for name, now in moved.items()}})
        for name in shown:
            if is_new_page and name.split(".")[0] not in lasting_ids:
                del seen[name]  # a page comes back empty
        # A page that opens for the first time is about to be measured, which brings it here again.
        sizes = showing.screen.sizes
        is_due = not (is_new_page and sizes and graphs.get(page) and graphs[page].isdisjoint(sizes))
        for _ in queue:
            del rest[0]
        return {
            "showing": showing.model_dump(),
            "due": dict.fromkeys(PAGES, no_update) | {page: is_due or no_update},
            "page": page if is_new_page else no_update,
            "layout": pages.get(page, []) if is_new_page else no_update,
            "notice": notice if notice or (before["notice"] and has_acted) else no_update,
            "queue": rest if queue else no_update,
            "shown": seen if moved or link or is_new_page else no_update,
        }
