"""The few building blocks of every page. A control's id is the name of the choice that it sets."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, Literal
from urllib.parse import quote

from dash import dcc, html
from dash.development.base_component import Component

from pca_dash.core.options import LONGEST_NAME
from pca_dash.exports.text_tables import TextTable
from pca_dash.figures.render import theme
from pca_dash.tables.notes import Note, Rank
from pca_dash.web.context import Context
from pca_dash.wording import short_names, when

MOST_OPTIONS = 200  # a longer list is searched on the server
FIGURE_FILES = {"svg": "SVG", "pdf": "PDF", "png": "PNG", "copy": "Copy"}
REPEATS: dict[str, Any] = {"data-repeats": "yes"}  # for a button that counts both halves of a double click
# Dash resizes a figure that has no size. Autoscale stands in for a reset, since the server picks the ranges.
NO_FIGURE = {"data": [], "layout": {"width": 10, "height": 10}}
GRAPH_CONFIG = theme.CONFIG | {
    "showTips": False,
    "doubleClick": False,
    "scrollZoom": "gl3d",
    "showAxisDragHandles": False,
    "modeBarButtonsToRemove": "toImage zoomIn2d zoomOut2d resetScale2d orbitRotation resetCameraLastSave3d".split(),
    "locales": {"en-US": {"dictionary": {"Autoscale": "Reset the zoom"}}},
}


def attributes(**named: Any) -> dict[str, Any]:
    """HTML attributes whose names hold a hyphen."""
    return {name.replace("_", "-"): value for name, value in named.items()}


def field(label: str, control: Component, **more: Any) -> Component:
    name = control.id  # type: ignore[attr-defined]
    return html.Div([html.Label(label, htmlFor=name), control], id=f"{name}-field", className="field", **more)


def choice(name: str, label: str, options: Mapping[Any, str] | None = None, **more: Any) -> Component:
    settings: dict[str, Any] = {"clearable": False, "searchable": options is None, "maxHeight": 320} | more
    return field(label, dcc.Dropdown(options_of(options or {}), id=name, **settings))


def several(name: str, label: str, placeholder: str) -> Component:
    words: Any = {"select_all": "All shown", "deselect_all": "None"}
    return field(
        label,
        dcc.Dropdown(
            [], [], id=name, multi=True, searchable=True, placeholder=placeholder, maxHeight=320, labels=words
        ),
    )


def switch(name: str, label: str) -> Component:
    return dcc.Checklist([{"label": label, "value": "on"}], [], id=name, className="switch")


def switched(on: object) -> list[str]:
    return ["on"] if on else []


def displayed(visible: object) -> dict[str, str]:
    """The style of a control, which has no `hidden`."""
    return {} if visible else {"display": "none"}


def slider(name: str, label: str, low: float, high: float) -> Component:
    control = dcc.Slider(low, high, 1, value=low, marks=None, id=name)
    return html.Div([html.Span(label, id=f"{name}-label"), control], id=f"{name}-field", className="field slider")


def help_mark(topic: str, lesson: int, case: int = 1) -> Component:
    said = f"Learn about {topic}"
    return button(
        "?", {"page": "learn", "lesson": lesson, "case": case}, "help", title=said, **attributes(aria_label=said)
    )


def options_of(labels: Mapping[Any, str]) -> list[Any]:
    return [{"value": value, "label": label} for value, label in labels.items()]


def name_options(context: Context, control: str, names: Iterable[str], chosen: Sequence[str]) -> list[Any]:
    """Column names for a dropdown: those chosen, and the first that match what is being typed."""
    sought = context.showing.searches.get(control, "").casefold()
    matching = (name for name in names if sought in name.casefold())
    listed = dict.fromkeys([*islice(matching, MOST_OPTIONS), *filter(None, chosen)])
    return [{"value": name, "label": short, "search": name} for name, short in short_names(list(listed), 60).items()]


def button(label: Any, changes: Mapping[str, Any] | None = None, kind: str = "", **more: Any) -> Component:
    """A button that changes the address."""
    return action(label, "set", changes or {}, kind, **more)


def action(label: Any, name: str, value: Any = None, kind: str = "", **more: Any) -> Component:
    """A button whose effect a handler works out."""
    return html.Button(
        label, className=kind, **attributes(data_action=name, data_value=json.dumps(value, default=str)), **more
    )


def toggle(label: str, changes: Mapping[str, Any], is_on: bool, **more: Any) -> Component:
    return button(label, changes, **attributes(aria_pressed=str(is_on).lower()), **more)


def one_of(name: str, labels: Mapping[Any, str], chosen: object) -> Component:
    """Buttons in a row. Unlike a control, they can stand on several pages."""
    buttons = [
        action(label, name, value, **attributes(aria_pressed=str(value == chosen).lower()))
        for value, label in labels.items()
    ]
    return html.Span(buttons, className="joined", role="group")


def pager(name: str, start: int, step: int, total: int) -> Component:
    """`name` is the field that holds the first of the items on show."""
    parts = [
        html.Small(f"{start + 1:,}–{min(start + step, total):,} of {total:,}"),
        button("Previous", {name: start - step}, disabled=not start, **REPEATS),
        button("Next", {name: start + step}, disabled=start + step >= total, **REPEATS),
    ]
    return html.Span(parts, className="buttons pager")


def picture(svg: str) -> str:
    return f"data:image/svg+xml,{quote(svg)}"


def figure_button(label: str, figure: str, kind: str, **more: Any) -> Component:
    return html.Button(label, **attributes(data_figure=figure, data_kind=kind), **more)


def download(label: Any, file: str, kind: str = "") -> Component:
    return html.Button(label, className=kind, **attributes(data_download=file))


def graph(name: str, description: str, *over: Component, tools: bool | list[str] = False) -> Component:
    """The box is measured, and the figure drawn to its size. `tools` may name the only ones that it has."""
    config: Any = GRAPH_CONFIG | {"displayModeBar": bool(tools)}
    config |= {"modeBarButtons": [tools]} if isinstance(tools, list) else {}
    drawn = dcc.Graph(name, figure=NO_FIGURE, config=config, responsive=False, clear_on_unhover=tools is True)
    return html.Div(
        [drawn, *over], className="graph", role="figure", **attributes(aria_label=description, data_graph=name)
    )


def card(name: str, title: str, *content: Component, hint: str = "", tools: Sequence[Component] = ()) -> Component:
    said = html.Span(hint, id=f"{name}-hint", className="hint")
    head = html.Header([html.H2(title, id=f"{name}-title"), said, *tools])
    return html.Section([head, *content], id=f"{name}-card", className="card")


def scroller(name: str, description: str) -> Component:
    return html.Div(id=name, className="scroller", tabIndex=0, role="group", **attributes(aria_label=description))


def menu(label: Any, *content: Component, kind: str = "", **more: Any) -> Component:
    return html.Details(
        [html.Summary(label), html.Div(list(content), className="popover")], className=f"menu {kind}", **more
    )


def note(remark: Note, with_names: bool = False) -> Component:
    """`with_names` adds a list, folded away, of all the rows that it leaves out."""
    fix: list[Any] = [" ", button(remark.fix, remark.changes, "link")] if remark.fix else []
    said = html.P([remark.text, *fix], className="note warning" if remark.rank is Rank.WARNING else "note")
    if not (with_names and remark.further_names):
        return said
    return html.Div([said, html.Details([html.Summary("Their names"), html.P(remark.further_names)], className="more")])


def chosen_if(is_chosen: object, cells: Sequence[Component]) -> Component:
    return html.Tr(cells, className="chosen" if is_chosen else None)


def table(
    head: Sequence[Any], rows: Iterable[Any], kind: str = "", foot: Sequence[Sequence[str]] = (), note: str = ""
) -> Component:
    """Each row is its cells, or a ready `html.Tr`. The page's script sorts it, and copies it with `note`."""

    def line(row: Any) -> Component:
        return row if isinstance(row, html.Tr) else html.Tr([html.Td(cell) for cell in row])

    copy = html.Button(className="copy", title="Copy this table", **attributes(aria_label="Copy this table"))
    headings = [html.Th([copy, cell] if at == 0 else cell, tabIndex=0) for at, cell in enumerate(head)]
    parts = [html.Thead(html.Tr(headings)), html.Tbody(list(map(line, rows)))]
    return html.Table(
        [*parts, *([html.Tfoot(list(map(line, foot)))] if foot else [])], className=kind, **attributes(data_note=note)
    )


def shade(value: float) -> str:
    """The class of a cell that darkens with the size of a number between -1 and 1."""
    return f"shade{int(min(abs(value), 1) * 3.99) if value == value else 0}{when(value < 0, ' below')}"


def text_table(found: TextTable) -> list[Component]:
    rows: list[Any] = found.rows
    if found.shades is not None:
        rows = [
            html.Tr(
                [html.Td(first), *(html.Td(cell, className=shade(it)) for cell, it in zip(cells, shades, strict=True))]
            )
            for (first, *cells), shades in zip(found.rows, found.shades.tolist(), strict=True)
        ]
    laid_out = table(found.head, rows, "numbers shaded", found.foot, found.said)
    return [html.Div(laid_out, className="wide"), html.P(found.said, className="hint")]


def typed(name: str, key: Any, value: str, label: str, kind: Literal["text", "color"] = "text") -> Component:
    """A box that a view can make any number of. Its handler gets the key and the text, once that is entered."""
    box = dcc.Input(value, kind, maxLength=LONGEST_NAME, placeholder=label)
    data = attributes(data_typed=name, data_value=json.dumps(key))
    return html.Label([html.Span(label, className="unseen"), box], className="typed", **data)
