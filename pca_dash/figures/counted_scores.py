"""The scores of a table that was fitted in blocks: the density of all rows, and the oddest as points."""

from pca_dash.core.model import Model
from pca_dash.figures.render import raster, scatter, theme
from pca_dash.figures.render.axes import score_title
from pca_dash.figures.render.theme import Figure, Size
from pca_dash.figures.render.viewport import Viewport, widened
from pca_dash.tables.arrays import Array


def draw_counted_scores(
    model: Model, places: Array, counts: Array, oddest: Array, names: list[str], size: Size
) -> Figure:
    viewport = Viewport.around(widened(widened((0, 0, 0, 0), places), oddest), size, equal=True)
    x = theme.axis(score_title(model, 0), range=[viewport.left, viewport.right])
    y = theme.axis(score_title(model, min(model.rank - 1, 1)), range=[viewport.bottom, viewport.top], scaleanchor="x")
    image = raster.placed(raster.shading(places, counts, viewport), viewport)
    return theme.figure([scatter.other_rows(oddest, names, "the oddest rows", "circle")], size, x, y, images=[image])
