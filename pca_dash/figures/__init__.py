"""Plotly figures of an Analysis. Importing this does not load Plotly; drawing the first figure does.

The public functions hide the modules of the same names: import from those as `from pca_dash.figures.scree import`.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from pca_dash.core.analysis import Analysis
from pca_dash.errors import InputError
from pca_dash.figures.biplot import Biplot
from pca_dash.figures.cumulative import draw_cumulative
from pca_dash.figures.loading_lines import draw_loading_lines
from pca_dash.figures.over_time import draw_over_time
from pca_dash.figures.render.row_style import RowStyle
from pca_dash.figures.render.theme import CONFIG, Figure, Size
from pca_dash.figures.scores import draw_scores
from pca_dash.figures.scree import draw_scree
from pca_dash.figures.spectra import Spectra
from pca_dash.figures.styling import styled

if TYPE_CHECKING:
    import plotly.graph_objects as go

__all__ = ["CONFIG", "biplot", "cumulative", "loading_lines", "over_time", "scores", "scree", "spectra"]


def scree(analysis: Analysis, **style: Any) -> go.Figure:
    """Each component's share of the variance, with the kept ones marked."""
    return _drawn(analysis, "scree", style, lambda _, size: draw_scree(analysis.model, analysis.components, size))


def cumulative(analysis: Analysis, **style: Any) -> go.Figure:
    """The share of the variance that the first components hold together."""
    model, threshold = analysis.model, analysis.options.threshold
    return _drawn(
        analysis, "cumulative", style, lambda _, size: draw_cumulative(model, analysis.components, threshold, size)
    )


def scores(analysis: Analysis, **style: Any) -> go.Figure:
    """The rows in the plane of two components."""
    return _drawn(analysis, "scores", style, draw_scores)


def biplot(analysis: Analysis, **style: Any) -> go.Figure:
    """The rows, and the variables as arrows."""
    return _drawn(analysis, "biplot", style, lambda rows, size: Biplot.of(rows, size).figure())


def spectra(analysis: Analysis, as_read: bool = False, **style: Any) -> go.Figure:
    """The rows as lines along the spectrum, as they were fitted or as they were read."""
    if not analysis.options.is_spectral:
        raise InputError('These were not fitted as spectra. Pass kind="spectra" to `fit`.')
    return _drawn(analysis, "course", style, lambda rows, size: Spectra.of(rows, size, as_read).figure())


def over_time(analysis: Analysis, **style: Any) -> go.Figure:
    """The scores of a series, a line for each of three components."""
    return _drawn(analysis, "course", style, draw_over_time)


def loading_lines(analysis: Analysis, **style: Any) -> go.Figure:
    """The loadings of three components as lines, in the order of the columns."""
    return _drawn(analysis, "lines", style, lambda rows, size: draw_loading_lines(rows.model, rows.view, size))


def _drawn(
    analysis: Analysis, name: str, keywords: dict[str, Any], draw: Callable[[RowStyle, Size], Figure]
) -> go.Figure:
    from pca_dash.figures.render.offline import OfflineFigure

    view, paper = styled(analysis, name, keywords)
    drawn = paper.draw(name, partial(draw, RowStyle(analysis.shown, view)), view.palette == "grey")
    return OfflineFigure(drawn).update_layout(template="none")
