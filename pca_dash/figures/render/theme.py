"""The one look of every figure, and the one way that users' text gets into it.

Figures are built as plain dicts, which is several times quicker than as validated Plotly objects.
"""

import base64
from typing import Any, NamedTuple

import numpy as np
import orjson

type Figure = dict[str, Any]
type Trace = dict[str, Any]

INK, MUTED, GRID, ZERO, PAPER = "#1c2230", "#5d6679", "#eceef3", "#c9ceda", "#ffffff"
ACCENT, FAINT, BRICK, NEUTRAL = "#2a5bd7", "#c8d0de", "#a8432d", "#98a0b0"
BRICK_LIGHT = "#c9705a"
# Okabe and Ito's colours, then Paul Tol's: both sets were designed for colour-blind readers.
CATEGORIES = (
    "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #7f62c9 #999933 #a8326a #44aa99 "
    "#8c6239 #ee8866 #5566aa #bbcc33 #aa4499 #117733 #cc6677 #77aadd #ddcc77 #ffaabb"
).split()
PALETTES = {
    "usual": CATEGORIES,
    "muted": [*"#332288 #88ccee #44aa99 #117733 #999933 #ddcc77 #cc6677 #882255 #aa4499".split(), *CATEGORIES[:11]],
    "grey": "#000000 #9c9c9c #606060 #c4c4c4".split() * 5,  # the shapes tell more groups apart
}
VIRIDIS = ["#482878", "#3e4a89", "#31688e", "#26828e", "#1f9e89", "#35b779", "#6dcd59", "#b4de2c", "#f0d722"]
DARK = {
    INK: "#e7eaf1",
    MUTED: "#a3abbd",
    GRID: "#282e3b",
    ZERO: "#485064",
    PAPER: "#1a1f2a",
    ACCENT: "#7ea2ff",
    FAINT: "#485064",
    BRICK: "#f2997f",
    **dict(zip(VIRIDIS, ["#9068d8", "#7484d8", "#559bd0", "#3ab0be", "#2dc0a8"], strict=False)),
    **{  # a quarter of the way to white
        colour: f"#{bytes((3 * channel + 255) // 4 for channel in bytes.fromhex(colour[1:])).hex()}"
        for colour in (*CATEGORIES, *PALETTES["muted"])
    },
    **{"#000000": "#ffffff", "#606060": "#cccccc", "#c4c4c4": "#707070"},
}
# All that Plotly can draw in three dimensions, so that one legend serves every view.
SYMBOLS = {
    "circle": "●",
    "square": "■",
    "diamond": "◆",
    "cross": "✚",
    "x": "✖",
    "square-open": "□",
    "diamond-open": "◇",
    "circle-open": "○",
}
FONT = "Inter, Helvetica, Arial, sans-serif"
FONT_SIZE = 11
LEFT, RIGHT, TOP, BOTTOM = 50, 10, 8, 40
CONFIG = {"showSendToCloud": False, "displaylogo": False}
DRAG_ALONG: dict[str, Any] = {"dragmode": "select", "selectdirection": "h"}  # a drag picks a stretch of the x axis

_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "%": "&#37;", "$": "&#36;"})


class Size(NamedTuple):
    """Of a whole figure, in pixels."""

    width: int = 640
    height: int = 480


def escape(text: str) -> str:
    """Plotly reads text as markup, templates and TeX."""
    return text.translate(_ESCAPES)


def under_the_pointer(text: str) -> str:
    return escape(text).replace("\n", "<br>")


def themed(colour: str, dark: bool) -> str:
    return DARK.get(colour, colour) if dark else colour


def grey(colour: str) -> str:
    """As dark as it looks."""
    level = round(np.dot(list(bytes.fromhex(colour[1:])), [0.3, 0.59, 0.11]))
    return f"#{bytes([level] * 3).hex()}"


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:.2f})"


def axis(title: str = "", **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 6, "font": {"size": 12}},
        "gridcolor": GRID,
        "zerolinecolor": ZERO,
        "automargin": False,
        "ticks": "",
        # Fixing these spares Plotly from inspecting the data and measuring every label.
        **{"type": "linear", "tickangle": 0, "ticklabeloverflow": "allow"},
        **more,
    }


def figure(traces: list[Trace], size: Size, x: dict[str, Any], y: dict[str, Any], **more: Any) -> Figure:
    layout = {
        "width": size.width,
        "height": size.height,
        "margin": {"l": LEFT, "r": RIGHT, "t": TOP, "b": BOTTOM},
        "font": {"family": FONT, "size": FONT_SIZE, "color": MUTED},
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": PAPER, "bordercolor": ZERO, "font": {"color": INK, "size": 12}, "align": "left"},
        "modebar": {"bgcolor": PAPER, "color": NEUTRAL, "activecolor": ACCENT},
        "showlegend": False,
        "xaxis": x,
        "yaxis": y,
    }
    return {"data": traces, "layout": layout | more}


def note(x: Any, y: Any, text: Any, colour: Any, position: Any = "middle center", **font: Any) -> Trace:
    """Text in a figure. As a trace it draws much faster than annotations do."""
    return {
        "type": "scatter",
        "mode": "text",
        "x": x,
        "y": y,
        "text": text,
        "textposition": position,
        "textfont": {"color": colour, **font},
        "hoverinfo": "skip",
        "showlegend": False,
        "unselected": {"textfont": {"color": colour if isinstance(colour, str) else BRICK}},
    }


def line(x: Any, y: Any, colour: str, dash: str = "solid", width: float = 1.5, **more: Any) -> Trace:
    style = {"color": colour, "dash": dash, "width": width}
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "line": style,
        "hoverinfo": "skip",
        "showlegend": False,
    } | more


def segments(starts: Any, ends: Any, colour: str, **more: Any) -> Trace:
    """Many separate lines in one trace, in two dimensions or three."""
    path = np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, starts.shape[1]).T
    return line(path[0], path[1], colour, **more) | ({"type": "scatter3d", "z": path[2]} if len(path) > 2 else {})


def to_json(drawn: Figure, dark: bool = False) -> bytes:
    """For plotly.js, with arrays packed."""

    def packed(item: Any, key: str) -> Any:
        if isinstance(item, dict):
            return {name: packed(part, name) for name, part in item.items()}
        if isinstance(item, np.ndarray):
            array = np.ascontiguousarray(item, np.int32 if item.dtype.kind in "iu" else None)
            shape = {"shape": ",".join(map(str, array.shape))} if array.ndim > 1 else {}
            return {"dtype": array.dtype.str[1:], "bdata": base64.b64encode(array.data).decode(), **shape}
        if dark and key.endswith(("color", "colorscale")):
            return [packed(part, key) for part in item] if isinstance(item, list) else DARK.get(item, item)
        if isinstance(item, list) and item and isinstance(item[0], dict):
            return [packed(part, key) for part in item]
        return item

    return orjson.dumps(packed(drawn, ""), option=orjson.OPT_SERIALIZE_NUMPY)
