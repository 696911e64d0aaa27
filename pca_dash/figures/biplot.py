"""The biplot: variables as arrows over the rows."""

from dataclasses import dataclass

import numpy as np

from pca_dash.figures.render import scatter
from pca_dash.figures.render.arrows import Arrows, strongest
from pca_dash.figures.render.row_style import RowStyle
from pca_dash.figures.render.scatter import Cloud
from pca_dash.figures.render.theme import Figure, Size
from pca_dash.figures.render.viewport import Viewport, Window, widened
from pca_dash.figures.scores import home_window, score_cloud
from pca_dash.tables.arrays import Array

ROUND_FACTORS = np.array([1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9])


@dataclass(frozen=True, eq=False)
class Biplot:
    style: RowStyle
    size: Size
    cloud: Cloud
    arrows: Arrows
    stretch: float

    @classmethod
    def of(cls, style: RowStyle, size: Size, zoom: Window | None = None) -> "Biplot":
        model, view = style.model, style.view
        axes, by_correlation = view.axes(model), view.scaling == "correlations"
        cloud = score_cloud(model, axes, standardised=by_correlation)
        loadings, spread = model.loadings(axes), np.sqrt(model.eigenvalues[list(axes)])
        shown = strongest(model.variables, loadings * spread, view.arrows, view.add)
        vectors = np.pad(loadings[shown] * (spread if by_correlation else 1), [(0, 0), (0, 2 - len(axes))])
        viewport, stretch = _frame(vectors, home_window(cloud, style), size)
        if zoom:
            viewport = Viewport.around(zoom, size, True, 0)
        cos2 = model.cos2(axes)[shown].sum(1)
        arrows = Arrows(
            [model.variables[place] for place in shown], vectors * stretch, cos2, viewport, 0, model.dataset.described
        )
        return cls(style, size, cloud, arrows, stretch)

    @property
    def caption(self) -> str:
        what = "loadings" if self.style.view.scaling == "distances" else "loadings × √λ"
        if self.style.view.scaling == "correlations" and self.style.model.key.power == 1:
            what = "correlations"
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
