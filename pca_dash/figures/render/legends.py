"""The legends of a figure that stands alone: the room that they need, and their places in it."""

from dataclasses import dataclass
from html import unescape
from typing import Any, Literal

from pca_dash.figures.render import labels, theme
from pca_dash.figures.render.theme import Figure, Size, Trace

Place = Literal["right", "top", "bottom", "none"]
ROW, SIGN, BETWEEN = 19, 42, 10  # pixels, as Plotly lays a legend out: an entry's height; its symbol's width; padding
BAR = 34  # the width of a colour bar, without its words
WIDEST = 0.42  # of the figure, beyond which a legend goes below


@dataclass(frozen=True)
class _Legend:
    group: str
    title: str
    entries: list[str]

    @property
    def entry_width(self) -> float:
        return max(map(_width, self.entries))

    def lines(self, width: int) -> int:
        """Lying down, under its title."""
        return -(-len(self.entries) // max(int((width - BETWEEN) // (self.entry_width + SIGN + 5)), 1)) + bool(
            self.title
        )


def _width(markup: str) -> float:
    return labels.width(unescape(markup)) * labels.TYPICAL


def _group(trace: Trace) -> str:
    return str(trace.get("legendgroup", ""))


@dataclass(frozen=True)
class Legends:
    legends: list[_Legend]
    place: Place
    size: Size
    bar: int  # the room for a colour bar, which is always on the right

    @classmethod
    def of(cls, drawn: Figure, place: Place, size: Size) -> Legends:
        """One that has no room on the right goes below."""
        layout, found = drawn["layout"], dict[str, _Legend]()
        for trace in drawn["data"] if place != "none" else ():
            if trace.get("showlegend"):
                title = (
                    trace.get("legendgrouptitle") or (not _group(trace) and layout.get("legend", {}).get("title")) or {}
                )
                found.setdefault(_group(trace), _Legend(_group(trace), title.get("text", ""), [])).entries.append(
                    trace["name"]
                )
        words = layout["coloraxis"]["colorbar"]["ticktext"] if "coloraxis" in layout and place != "none" else []
        bar = round(BAR + max(map(_width, words)) + ROW) if words else 0
        legends = cls(list(found.values()), place, size, bar)
        is_cramped = sum(legends._heights) > size.height or legends.room["r"] > WIDEST * size.width or bar
        return cls(legends.legends, "bottom", size, bar) if place == "right" and is_cramped else legends

    @property
    def _heights(self) -> list[int]:
        if self.place == "right":
            return [ROW * (len(legend.entries) + bool(legend.title)) + BETWEEN for legend in self.legends]
        return [ROW * legend.lines(self.size.width - theme.LEFT) + BETWEEN for legend in self.legends]

    @property
    def room(self) -> dict[str, int]:
        widths = [max(legend.entry_width + SIGN, _width(legend.title) + BETWEEN) for legend in self.legends]
        return {
            "r": self.bar + (round(max(widths, default=0)) + BETWEEN if self.place == "right" and widths else 0),
            "t": sum(self._heights) if self.place == "top" else 0,
            "b": sum(self._heights) if self.place == "bottom" else 0,
        }

    def placed(self, drawn: Figure, heading: int) -> Figure:
        """`drawn` has this room in its margins, and `heading` more at the top."""
        layout = drawn["layout"] | {"showlegend": bool(self.legends)}
        is_upright, names = self.place == "right", {}
        left = layout["width"] - self.room["r"] if is_upright else theme.LEFT - BETWEEN
        down = layout["height"] - self.room["b"] if self.place == "bottom" else heading
        for number, (legend, height) in enumerate(zip(self.legends, self._heights, strict=True), 1):
            names[legend.group] = name = f"legend{number if number > 1 else ''}"
            layout[name] = {
                **{"xref": "container", "x": left / layout["width"], "xanchor": "left"},
                **{"yref": "container", "y": 1 - down / layout["height"], "yanchor": "top"},
                "title": {"text": legend.title, "side": "top", "font": {"size": theme.FONT_SIZE, "weight": 600}},
                **{
                    "font": {"color": theme.INK},
                    "itemsizing": "constant",
                    "traceorder": "normal",
                    "bgcolor": "rgba(0,0,0,0)",
                },
                "maxheight": layout["height"],
                **({} if is_upright else {"orientation": "h", "entrywidth": legend.entry_width}),
            }
            down += height
        layout["margin"] = layout["margin"] | {"autoexpand": False}
        if self.bar:
            bar: dict[str, Any] = layout["coloraxis"]["colorbar"]
            upright = {"title": bar["title"] | {"side": "right"}, "len": 1, "y": 0.5, "yanchor": "middle", "x": 1}
            layout["coloraxis"] = layout["coloraxis"] | {"showscale": True, "colorbar": bar | upright}
        data = [
            {key: value for key, value in trace.items() if not key.startswith("legendgroup")}
            | {"legend": names.get(_group(trace), "legend")}
            for trace in drawn["data"]
        ]
        return {"data": data, "layout": layout}
