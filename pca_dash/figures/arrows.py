"""The biplot: variables as arrows over the rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pca_dash.figures import labels, planes, scatter, theme
from pca_dash.figures.marks import Marks
from pca_dash.figures.scatter import Cloud
from pca_dash.figures.theme import Figure, Size, Trace
from pca_dash.figures.viewport import Viewport, Window, widened
from pca_dash.memo import lazy
from pca_dash.tables.arrays import Array
from pca_dash.wording import shorten

ROUND_FACTORS = np.array([1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9])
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

    @lazy
    def _labels(self) -> tuple[list[int], Array]:
        return labels.place(
            self.tips, [shorten(name, LABEL_LENGTH, self.names) for name in self.names], self.viewport, arrows=True
        )

    def traces(self, marked: tuple[str, ...] = ()) -> list[Trace]:
        if not self.names:
            return []
        colours = [theme.ACCENT if place < self.supplementary else theme.BRICK for place in range(len(self.names))]
        opacities = OPACITIES[np.searchsorted(REPRESENTED, self.cos2)].tolist()
        styles = list(zip(colours, opacities, strict=True))
        shafts = []
        for colour, opacity in dict.fromkeys(styles):
            ends = self.tips[[style == (colour, opacity) for style in styles]]
            # A shaft stops inside its head, which would otherwise look blunt.
            ends = ends * np.maximum(1 - 5 / np.maximum(np.hypot(*(ends / self.viewport.units).T), 1e-9), 0)[:, None]
            shafts.append(theme.segments(0 * ends, ends, colour, opacity=opacity))
        x, y = self.tips.T
        heads = {
            "type": "scatter",
            "mode": "markers",
            **{"x": x, "y": y, "customdata": self.cos2},
            "text": [theme.under_the_pointer(self.described(name)) for name in self.names],
            "marker": {
                **{"symbol": "arrow", "size": 9, "angle": np.degrees(np.arctan2(x, y))},
                **{"color": colours, "opacity": opacities, "line": {"width": 0}},
            },
            "hovertemplate": "<b>%{text}</b><br>%{customdata:.0%} of it lies in this plane<extra></extra>",
            "showlegend": False,
        }
        placed, boxes = self._labels
        texts = [shorten(self.names[label], LABEL_LENGTH, self.names) for label in placed]
        said = labels.trace(texts, boxes, self.viewport, [colours[label] for label in placed])
        said["textfont"]["weight"] = [700 if self.names[label] in marked else 400 for label in placed]
        return [*shafts, heads, said]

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
        return self.names[to_shafts.argmin()] if along_shaft and to_shafts.min() <= REACH else None


def strongest(names: list[str], vectors: Array, most: int, added: tuple[str, ...]) -> Array:
    """The variables asked for by name, and then those with the longest arrows."""
    order = np.argsort(-np.sum(vectors**2, axis=1), kind="stable")[:most].tolist()
    return np.array(list(dict.fromkeys([*(names.index(name) for name in added if name in names), *order])), int)


@dataclass(frozen=True, eq=False)
class Biplot:
    marks: Marks
    size: Size
    cloud: Cloud
    arrows: Arrows
    stretch: float

    @classmethod
    def of(cls, marks: Marks, size: Size, zoom: Window | None = None) -> "Biplot":
        model, view = marks.model, marks.view
        axes, by_correlation = view.axes(model), view.scaling == "correlations"
        cloud = planes.score_cloud(model, axes, standardised=by_correlation)
        loadings, spread = model.loadings(axes), np.sqrt(model.eigenvalues[list(axes)])
        shown = strongest(model.variables, loadings * spread, view.arrows, view.add)
        vectors = np.pad(loadings[shown] * (spread if by_correlation else 1), [(0, 0), (0, 2 - len(axes))])
        viewport, stretch = _frame(vectors, planes.home_window(cloud, marks), size)
        if zoom:
            viewport = Viewport.around(zoom, size, True, 0)
        cos2 = model.cos2(axes)[shown].sum(1)
        arrows = Arrows(
            [model.variables[place] for place in shown], vectors * stretch, cos2, viewport, 0, model.dataset.described
        )
        return cls(marks, size, cloud, arrows, stretch)

    @property
    def caption(self) -> str:
        what = "loadings" if self.marks.view.scaling == "distances" else "loadings × √λ"
        if self.marks.view.scaling == "correlations" and self.marks.model.key.power == 1:
            what = "correlations"
        return f"Arrows are {what} × {self.stretch:,g}; faint ones lie off this plane"

    def figure(self) -> Figure:
        viewport = self.arrows.viewport
        layer = scatter.draw_rows(self.cloud, self.marks, viewport, faint=True)
        marked = (*self.marks.view.add, self.marks.colour_column)
        drawn = scatter.figure(
            self.cloud, self.marks, viewport, self.size, layer.traces + self.arrows.traces(marked), layer
        )
        drawn["layout"]["meta"]["caption"] = self.caption
        return drawn


def _frame(vectors: Array, window: Window, size: Size) -> tuple[Viewport, float]:
    """One round stretch factor for both axes. The view is that of the scores, unless it would cramp the arrows."""
    viewport = Viewport.around(window, size, True)
    if not np.any(vectors):
        return viewport, 1
    room_x, room_y = np.multiply(viewport.units, [min(60, viewport.width / 8), 22])
    reach = np.where(
        vectors > 0,
        [viewport.right - room_x, viewport.top - room_y],
        [-viewport.left - room_x, -viewport.bottom - room_y],
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        fitting = float(np.nanmin(np.where(vectors != 0, reach / np.abs(vectors), np.inf)))
    ample = 0.3 * min(viewport.width, viewport.height) * viewport.units[0] / float(np.hypot(*vectors.T).max())
    power = 10 ** np.floor(np.log10(wanted := max(fitting, ample)))
    stretch = float(ROUND_FACTORS[ROUND_FACTORS * power <= wanted * (1 + 1e-9)][-1] * power)
    if stretch > fitting:
        viewport = Viewport.around(widened(window, vectors * stretch * 1.25), size, True)
    return viewport, stretch
