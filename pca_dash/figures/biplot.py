"""The biplot: variables as arrows over the rows."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from pca_dash.core.model import Model
from pca_dash.figures.render import scatter
from pca_dash.figures.render.arrows import Arrows, strongest
from pca_dash.figures.render.row_style import RowStyle
from pca_dash.figures.render.scatter import Cloud
from pca_dash.figures.render.theme import Figure, Size
from pca_dash.figures.render.viewport import Viewport, Window, widened
from pca_dash.figures.scores import home_window, score_cloud
from pca_dash.figures.view import View
from pca_dash.tables.arrays import Array
from pca_dash.wording import when

ROUND_FACTORS = np.array([1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9])


@dataclass(frozen=True, eq=False)
class Biplot:
    style: RowStyle
    size: Size
    cloud: Cloud
    arrows: Arrows
    stretch: float

    @classmethod
    def of(cls, style: RowStyle, size: Size, zoom: Window | None = None) -> Biplot:
        model, view = style.model, style.view
        axes, by_correlation = view.axes(model), view.scaling == "correlations"
        cloud = score_cloud(model, axes, standardised=by_correlation)
        loadings, spread = model.loadings(axes), model.score_spread(axes)
        shown, levels = (
            _strongest(model, among, loadings * spread, view) for among in (~model.is_level, model.is_level)
        )
        flat = [(0, 0), (0, 2 - len(axes))]
        vectors = np.pad(loadings[shown] * (spread if by_correlation else 1), flat)
        viewport, stretch = _frame(vectors, home_window(cloud, style), size)
        if zoom:
            viewport = Viewport.around(zoom, size, True, 0)
        tips = vectors * stretch
        if len(levels):
            means = model.level_means(axes)[np.cumsum(model.is_level)[levels] - 1]
            tips, shown = (
                np.vstack([np.pad(means / (spread if by_correlation else 1), flat), tips]),
                np.r_[levels, shown],
            )
        names, cos2 = [model.variables[place] for place in shown], model.in_plane(axes)[shown]
        arrows = Arrows(names, tips, cos2, viewport, 0, model.dataset.described, len(levels), not style.merged)
        return cls(style, size, cloud, arrows, stretch)

    @property
    def caption(self) -> str:
        what = "loadings" if self.style.view.scaling == "distances" else "loadings × √λ"
        if self.style.view.scaling == "correlations" and self.style.model.key.power == 1:
            what = "correlations"
        if self.style.model.is_rotated:
            what = "rotated loadings"
        if self.arrows.levels:
            arrows = when(self.arrows.levels < len(self.arrows.names), f"Arrows are {what} × {self.stretch:,g}. ")
            return f"{arrows}A ◆ is the mean of a level's rows"
        return f"Arrows are {what} × {self.stretch:,g}; faint ones lie off this plane"

    def figure(self) -> Figure:
        viewport = self.arrows.viewport
        layer = scatter.draw_rows(self.cloud, self.style, viewport, faint=True)
        marked = (*self.style.view.add, self.style.colour_column)
        drawn = scatter.figure(
            self.cloud, self.style, viewport, self.size, layer.traces + self.arrows.traces(marked), layer
        )
        drawn["layout"]["meta"]["caption"] = self.caption
        return drawn


def _strongest(model: Model, among: Array, vectors: Array, view: View) -> Array:
    places = np.flatnonzero(among)
    return np.asarray(places[strongest(list(compress(model.variables, among)), vectors[places], view.arrows, view.add)])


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
