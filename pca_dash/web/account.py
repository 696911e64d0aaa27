"""The line above every page that says what was fitted, and the legend beside it."""

import numpy as np
from dash import html
from dash.development.base_component import Component

from pca_dash.figures import theme
from pca_dash.figures.marks import Categories, Scale
from pca_dash.tables.notes import Rank
from pca_dash.web import widgets as w
from pca_dash.web.scene import Parts, Scene
from pca_dash.wording import count, shorten


def layout() -> Component:
    summary = html.Summary([html.Span(id="account-line"), " · ", html.Span(id="account-link", className="link")])
    account = html.Details([summary, html.Div(id="account-notes", className="popover")], id="account", className="menu")
    return html.Div([account, html.Div(id="legend")], id="account-bar")


def parts(scene: Scene) -> Parts:
    analysis, selected = scene.analysis, scene.marks.selected
    remarks = analysis.remarks
    notes = [w.note(remark) for remark in remarks] or [html.P("Every row and numeric column was used as it stands.")]
    warnings = [
        w.note(remark) for remark in remarks if remark.rank is Rank.WARNING and not scene.state.panels.dismissed
    ]
    chosen: list[object] = []
    if selected is not None:
        chosen = [
            html.B(f"{count(int(np.count_nonzero(selected)), 'row')} selected"),
            " ",
            w.button("Clear", {"selected": None}, "link"),
        ]
    return {
        "account-line": {"children": [html.B(shorten(scene.dataset.name)), f" · {analysis.account}"]},
        "account-link": {"children": f"How it was read{f' ({len(remarks)})' * bool(remarks)}"},
        "account-notes": {"children": [*notes, w.button("Open the Data page", {"page": "data"}, "link")]},
        "warnings": {"children": [*warnings, w.button("Dismiss", {"dismissed": True}, "link")] if warnings else []},
        "selection": {"children": chosen},
        "legend": {"children": _legend(scene)},
    }


def _legend(scene: Scene) -> list[Component]:
    colouring, shapes = scene.marks.colouring, scene.marks.shapes
    items = _scale(colouring) if isinstance(colouring, Scale) else _categories(colouring) if colouring.column else []
    if shapes:
        for name, sign, rows in zip(shapes.names, theme.SYMBOLS.values(), shapes.counts, strict=False):
            items += [html.Span(f"{sign} {shorten(name, 20)}", title=shapes.column)] * bool(rows)
    if scene.model.prepared.filled is not None:
        items.append(html.Span([html.I(className="swatch filled"), "gaps filled"]))
    if scene.state.view.hollow and scene.model.prepared.excluded.any():
        items.append(html.Span("○ excluded"))
    if scene.state.panels.new:
        items.append(html.Span("◆ new rows"))
    return items


def _categories(colouring: Categories) -> list[Component]:
    return [
        w.action(
            [html.I(className="swatch", style={"background": colour}), shorten(name, 20), html.Small(f"{rows:,}")],
            "category",
            code,
            "plain",
            title=f"Select the rows where {colouring.column} is {name}",
        )
        for code, (name, colour, rows) in enumerate(
            zip(colouring.names, colouring.colours, colouring.counts, strict=True)
        )
        if rows
    ]


def _scale(colouring: Scale) -> list[Component]:
    ramp = html.I(className="ramp", style={"background": f"linear-gradient(90deg,{','.join(theme.VIRIDIS)})"})
    return [
        html.Span(
            [html.B(shorten(colouring.column, 28)), html.Small(colouring.ends[0]), ramp, html.Small(colouring.ends[1])]
        )
    ]


def unfitted_parts() -> Parts:
    empty: Parts = {
        name: {"children": []} for name in ("account-notes", "warnings", "selection", "legend", "suggestion")
    }
    return empty | {"account-line": {"children": "Nothing is fitted"}, "account-link": {"children": "see below"}}
