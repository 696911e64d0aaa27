"""The correlation circle: each variable's correlations with two components, as an arrow."""

import numpy as np

from pca_dash.core.interpret.associations import correlation
from pca_dash.core.model import Model
from pca_dash.figures.render import theme
from pca_dash.figures.render.arrows import Arrows, strongest
from pca_dash.figures.render.axes import score_title
from pca_dash.figures.render.theme import Figure, Size
from pca_dash.figures.render.viewport import Viewport
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Role

MOST_SUPPLEMENTARY = 12


def circle_arrows(model: Model, axes: tuple[int, ...], most: int, added: tuple[str, ...], size: Size) -> Arrows:
    """The strongest variables, and the supplementary columns."""
    correlations = model.correlations(axes)
    shown = strongest(model.variables, correlations, most, added)
    extra = model.prepared.named(Role.SUPPLEMENTARY)
    extra = list(dict.fromkeys([*(name for name in added if name in extra), *extra]))[:MOST_SUPPLEMENTARY]

    def against_scores(name: str) -> Array:
        return np.nan_to_num(
            correlation(
                model.of_fitted(model.dataset.values(name)), np.stack(model.drawn_scores(axes)).T, model.weights
            )
        )

    tips = np.pad(np.vstack([*map(against_scores, extra), correlations[shown]]), [(0, 0), (0, 2 - len(axes))])
    names = [*extra, *(model.variables[place] for place in shown)]
    return Arrows(
        names,
        tips,
        np.r_[np.minimum(np.sum(tips[: len(extra)] ** 2, axis=1), 1), model.in_plane(axes)[shown]],
        Viewport.around((-1.05, 1.05, -1.05, 1.05), size, True),
        len(extra),
        model.dataset.described,
    )


def draw_circle(model: Model, axes: tuple[int, ...], arrows: Arrows, marked: tuple[str, ...], size: Size) -> Figure:
    angles, viewport = np.linspace(0, 2 * np.pi, 91), arrows.viewport
    titles = [*(score_title(model, axis) for axis in axes), ""]
    x = theme.axis(
        titles[0], range=[viewport.left, viewport.right], fixedrange=True, dtick=0.5 if size.width > 400 else 1
    )
    y = theme.axis(titles[1], range=[viewport.bottom, viewport.top], fixedrange=True, dtick=0.5)
    traces = [theme.line(np.cos(angles), np.sin(angles), theme.ZERO, width=1), *arrows.traces(marked)]
    return theme.figure(traces, size, x, y, dragmode=False)
