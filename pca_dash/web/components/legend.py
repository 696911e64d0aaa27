"""One legend for all pictures of the rows."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from pca_dash.figures.render import theme
from pca_dash.figures.render.row_style import Key, RowStyle, Scale
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Context
from pca_dash.wording import shorten


def entries(context: Context) -> list[Component]:
    style, prepared = context.style, context.model.prepared
    items = [_scale(style.colouring, style.dark)] if isinstance(style.colouring, Scale) else []
    for column, keys in style.legend.items():
        items += [html.B(shorten(column, 28), title=column), *(_key(style, column, key) for key in keys)]
    others = {
        "◉ gaps filled": prepared.filled is not None,
        "▽ excluded": style.view.hollow and context.model.can_place_excluded,
        "▲ new rows": context.state.panels.new,
    }
    return [*items, *(html.Span(said) for said, is_drawn in others.items() if is_drawn)]


def _key(style: RowStyle, column: str, key: Key) -> Component:
    sign = html.I(theme.SYMBOLS.get(key.symbol, "▬"), style={"color": theme.themed(key.colour, style.dark)})
    label: list[Any] = [sign, shorten(key.name, 20), html.Small(f"{key.rows:,}")]
    if key.colour == theme.MUTED:  # a shape alone
        return html.Span(label, title=key.name)
    return w.action(label, "category", key.code, "plain", title=f"Select the rows where {column} is {key.name}")


def _scale(scale: Scale, dark: bool) -> Component:
    colours = ",".join(theme.themed(colour, dark) for colour in theme.VIRIDIS)
    ramp = html.I(className="ramp", style={"background": f"linear-gradient(90deg,{colours})"})
    return html.Span([html.B(shorten(scale.column, 28)), html.Small(scale.ends[0]), ramp, html.Small(scale.ends[1])])
