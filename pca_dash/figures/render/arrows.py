"""Variables as labelled arrows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pca_dash.figures.render import callouts, labels, theme
from pca_dash.figures.render.theme import Trace
from pca_dash.figures.render.viewport import Viewport
from pca_dash.tables.arrays import Array
from pca_dash.wording import short_names

OPACITIES, REPRESENTED = np.array([0.3, 0.6, 1]), [0.3, 0.6]  # and the cos² at which each gives way to the next
LABEL_LENGTH = 22
REACH = 5  # pixels from a shaft


@dataclass(frozen=True, eq=False)
class Arrows:
    """From the origin, with the one that most deserves a label first."""

    names: list[str]
    tips: Array
    cos2: Array  # how well the plane represents each
    viewport: Viewport
    supplementary: int = 0  # how many of the first were not fitted
    described: Callable[[str], str] = str
    levels: int = 0  # how many of the first are points, for levels of a category
    on_paper: bool = False

    @cached_property
    def _short(self) -> dict[str, str]:
        return short_names(self.names, LABEL_LENGTH)

    @cached_property
    def _labels(self) -> tuple[list[int], Array]:
        texts = [self._short[name] for name in self.names]
        if not self.on_paper:
            return labels.place(self.tips, texts, self.viewport, arrows=True)
        shafts = np.linspace(0, self.tips[self.levels :], 60).reshape(-1, 2)
        return callouts.place(self.tips, texts, np.r_[self.tips, shafts], self.viewport)

    def traces(self, marked: tuple[str, ...] = ()) -> list[Trace]:
        if not self.names:
            return []
        colours = [theme.ACCENT if place < self.supplementary else theme.BRICK for place in range(len(self.names))]
        opacities = OPACITIES[np.searchsorted(REPRESENTED, self.cos2)].tolist()
        colours[: self.levels], opacities[: self.levels] = [theme.INK] * self.levels, [1] * self.levels
        styles = list(zip(colours, opacities, strict=True))
        symbols = ["diamond"] * self.levels + ["arrow"] * (len(self.names) - self.levels)
        shafts = []
        for colour, opacity in dict.fromkeys(styles[self.levels :]):
            ends = self.tips[[style == (colour, opacity) for style in styles]]
            # A shaft stops inside its head, which would otherwise look blunt.
            ends = ends * np.maximum(1 - 5 / np.maximum(np.hypot(*(ends / self.viewport.units).T), 1e-9), 0)[:, None]
            shafts.append(theme.segments(0 * ends, ends, colour, opacity=opacity))
        x, y = self.tips.T
        angles = np.degrees(np.arctan2(x, y))
        angles[: self.levels] = 0
        heads = {
            "type": "scatter",
            "mode": "markers",
            **{"x": x, "y": y, "customdata": self.cos2},
            "text": [theme.under_the_pointer(self.described(name)) for name in self.names],
            "marker": {
                **{"symbol": symbols if self.levels else "arrow", "size": 9, "angle": angles},
                **{"color": colours, "opacity": opacities, "line": {"width": 0}},
            },
            "hovertemplate": "<b>%{text}</b><br>%{customdata:.0%} of it lies in this plane<extra></extra>",
            "showlegend": False,
        }
        placed, boxes = self._labels
        texts = [self._short[self.names[label]] for label in placed]
        said = labels.trace(texts, boxes, self.viewport, [colours[label] for label in placed])
        said["textfont"]["weight"] = [700 if self.names[label] in marked else 400 for label in placed]
        lines = callouts.leaders(self.tips[placed], boxes, self.viewport) if self.on_paper else []
        return [*shafts, heads, *lines, said]

    def at(self, position: tuple[float, float], along_shaft: bool = True) -> str | None:
        """The variable whose tip, label or shaft is under the pointer."""
        if not self.names:
            return None
        origin = self.viewport.pixels(np.zeros(2))
        point, tips = (self.viewport.pixels(np.array(position)) - origin, self.viewport.pixels(self.tips) - origin)
        to_tips = np.hypot(*(tips - point).T)
        if to_tips.min() <= REACH + 1:
            return self.names[int(to_tips.argmin())]
        placed, boxes = self._labels
        if (on_label := (np.abs(boxes[:, 0] - origin - point) <= boxes[:, 1]).all(1)).any():
            return self.names[placed[int(on_label.argmax())]]
        along = np.clip(tips @ point / np.maximum(np.sum(tips**2, axis=1), 1e-9), 0.15, 1)
        to_shafts = np.hypot(*(tips * along[:, None] - point).T)
        to_shafts[: self.levels] = np.inf
        return self.names[to_shafts.argmin()] if along_shaft and to_shafts.min() <= REACH else None


def strongest(names: list[str], vectors: Array, most: int, added: tuple[str, ...]) -> Array:
    """The variables asked for by name, and then those with the longest arrows."""
    order = np.argsort(-np.sum(vectors**2, axis=1), kind="stable")[:most].tolist()
    return np.array(list(dict.fromkeys([*(names.index(name) for name in added if name in names), *order])), int)
