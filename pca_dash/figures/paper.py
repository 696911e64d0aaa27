"""A figure for a page or a slide: of a given size, with its title and legend inside that.

It is drawn as large as makes the usual font the one asked for, and scaled as a whole. So labels keep clear at any size.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from annotated_types import Interval, MaxLen

from pca_dash.checking import Checked
from pca_dash.errors import InputError
from pca_dash.figures.render import labels, theme
from pca_dash.figures.render.legends import Legends, Place
from pca_dash.figures.render.theme import Figure, Size

POINTS_A_MM = 72 / 25.4
FONT = "Helvetica, Arial, sans-serif"  # as journals ask, and as a PDF can be given
LEAST_PLOT = Size(190, 140)
TITLE_SIZE, AXIS_TITLE_SIZE, LINE = 14, 12, 1.3  # pixels; and a line's height over its font's
LEAST_SIDE, MOST_SIDE = 30, 600
Millimetres = Annotated[float, Interval(ge=LEAST_SIDE, le=MOST_SIDE)]
Words = Literal["title", "x_title", "y_title"]


@dataclass(frozen=True)
class Paper(Checked):
    width: Millimetres = 180
    height: Millimetres = 120
    font: Annotated[float, Interval(ge=4, le=40)] = 9  # points
    legend: Place = "right"
    dpi: Annotated[int, Interval(ge=50, le=1200)] = 300
    texts: tuple[tuple[str, Words, Annotated[str, MaxLen(200)]], ...] = ()  # for a figure, by its name

    @property
    def size(self) -> Size:
        return Size(*(round(side * POINTS_A_MM * theme.FONT_SIZE / self.font) for side in (self.width, self.height)))

    def text(self, figure: str, which: Words) -> str:
        return next((text for name, part, text in self.texts if (name, part) == (figure, which)), "")

    def draw(self, name: str, draw: Callable[[Size], Figure], is_grey: bool = False) -> Figure:
        """It is drawn once to see what surrounds the plot, and again in the room that this leaves."""
        whole, first = self.size, draw(self.size)
        title = _wrapped(self.text(name, "title"), whole.width - theme.LEFT, TITLE_SIZE)
        caption = _wrapped(
            first["layout"].get("meta", {}).get("caption", ""), whole.width - theme.LEFT, theme.FONT_SIZE
        )
        heading = round(LINE * (len(title) * TITLE_SIZE + len(caption) * theme.FONT_SIZE)) + 6 * bool(title or caption)
        legends = Legends.of(first, self.legend, Size(whole.width, whole.height - heading))
        width, height = whole.width - legends.room["r"], whole.height - heading - legends.room["t"] - legends.room["b"]
        across = _wrapped(self.text(name, "x_title"), width - theme.LEFT, AXIS_TITLE_SIZE)
        up = _wrapped(self.text(name, "y_title"), height - theme.BOTTOM, AXIS_TITLE_SIZE)
        more_b, more_l = (round(max(len(lines) - 1, 0) * LINE * AXIS_TITLE_SIZE) for lines in (across, up))
        if width - more_l < LEAST_PLOT.width or height - more_b < LEAST_PLOT.height:
            raise InputError(
                "That leaves too little room for the plot. Choose a larger size, a smaller font, or no legend."
            )
        drawn = draw(Size(width - more_l, height - more_b))
        layout = drawn["layout"] | {"width": whole.width, "height": whole.height}
        added = legends.room | {"l": more_l, "t": legends.room["t"] + heading, "b": legends.room["b"] + more_b}
        layout["font"] = layout["font"] | {"family": FONT}
        layout["margin"] = {side: pixels + added[side] for side, pixels in layout["margin"].items()}
        for axis, lines in (("xaxis", across), ("yaxis", up)):
            if lines and axis in layout and "xaxis2" not in layout:
                layout[axis] = layout[axis] | {"title": layout[axis]["title"] | {"text": "<br>".join(lines)}}
        layout["annotations"] = [*layout.get("annotations", []), *_heading(title, caption, layout["margin"])]
        figure = legends.placed({"data": drawn["data"], "layout": layout}, heading)
        return _in_grey(figure) if is_grey else figure


def _wrapped(text: str, pixels: int, font: int) -> list[str]:
    """Escaped lines that each fit."""
    lines: list[str] = []
    for word in re.findall(r"[^\s]{1,12}\s*", text):  # a longer word may be broken
        if lines and labels.width(lines[-1] + word.rstrip()) * font / theme.FONT_SIZE * labels.TYPICAL <= pixels:
            lines[-1] += word
        else:
            lines.append(word)
    return [theme.escape(line.strip()) for line in lines]


def _heading(title: list[str], caption: list[str], margin: dict[str, int]) -> list[dict[str, Any]]:
    place = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "xanchor": "left", "yanchor": "top", "showarrow": False}
    place |= {"align": "left", "xshift": theme.LEFT - margin["l"], "borderpad": 0}
    parts = [
        (title, TITLE_SIZE, theme.INK, 2),
        (caption, theme.FONT_SIZE, theme.MUTED, 2 + len(title) * TITLE_SIZE * LINE),
    ]
    return [
        place | {"text": "<br>".join(lines), "font": {"size": size, "color": colour}, "yshift": margin["t"] - down}
        for lines, size, colour, down in parts
        if lines
    ]


def _in_grey(item: Any, key: str = "") -> Any:
    if isinstance(item, dict):
        return {name: _in_grey(part, name) for name, part in item.items()}
    if isinstance(item, list) and item and (key.endswith(("color", "colorscale")) or isinstance(item[0], dict)):
        return [_in_grey(part, key) for part in item]
    is_colour = key.endswith(("color", "colorscale")) and isinstance(item, str) and item.startswith("#")
    return theme.grey(item) if is_colour else item
