"""Plotly figures of an Analysis. Importing this does not load Plotly; drawing the first figure does.

The public functions hide the modules of the same names: import from those as `from pca_dash.figures.scree import`.
"""

from typing import TYPE_CHECKING, Any

from pca_dash.core.analysis import Analysis
from pca_dash.errors import InputError
from pca_dash.figures.biplot import Biplot
from pca_dash.figures.cumulative import draw_cumulative
from pca_dash.figures.loading_lines import draw_loading_lines
from pca_dash.figures.over_time import draw_over_time
from pca_dash.figures.render import theme
from pca_dash.figures.render.row_style import RowStyle
from pca_dash.figures.render.theme import CONFIG, Figure, Size
from pca_dash.figures.scores import draw_scores
from pca_dash.figures.scree import draw_scree
from pca_dash.figures.spectra import Spectra
from pca_dash.figures.view import View

if TYPE_CHECKING:
    import plotly.graph_objects as go

__all__ = ["CONFIG", "biplot", "cumulative", "loading_lines", "over_time", "scores", "scree", "spectra"]


def scree(analysis: Analysis) -> "go.Figure":
    """Each component's share of the variance, with the kept ones marked."""
    return _plotly(draw_scree(analysis.model, analysis.components, Size()))


def cumulative(analysis: Analysis) -> "go.Figure":
    """The share of the variance that the first components hold together."""
    return _plotly(draw_cumulative(analysis.model, analysis.components, analysis.options.threshold, Size()))


def scores(analysis: Analysis, **view: Any) -> "go.Figure":
    """The rows in the plane of two components. Keywords: x, y, colour, shape, labels, ellipses, hollow."""
    return _plotly(draw_scores(_style(analysis, view), Size()))


def biplot(analysis: Analysis, **view: Any) -> "go.Figure":
    """The rows, and the variables as arrows. Keywords: x, y, colour, shape, scaling, arrows, add."""
    return _plotly(Biplot.of(_style(analysis, view), Size()).figure())


def spectra(analysis: Analysis, as_read: bool = False, **view: Any) -> "go.Figure":
    """The rows as lines along the spectrum, as they were fitted or as they were read. Keyword: colour."""
    if not analysis.options.is_spectral:
        raise InputError('These were not fitted as spectra. Pass kind="spectra" to `fit`.')
    return _plotly(Spectra.of(_style(analysis, view), Size(), as_read).figure())


def over_time(analysis: Analysis, **view: Any) -> "go.Figure":
    """The scores of a series, a line for each of three components. Keywords: x, y."""
    return _plotly(draw_over_time(_style(analysis, view), Size()))


def loading_lines(analysis: Analysis, **view: Any) -> "go.Figure":
    """The loadings of three components as lines, in the order of the columns. Keywords: x, y."""
    return _plotly(draw_loading_lines(analysis.model, _style(analysis, view).view, Size()))


def _style(analysis: Analysis, choices: dict[str, Any]) -> RowStyle:
    view = View(**choices)
    view.check(analysis.model)
    return RowStyle(analysis.model, view)


def _plotly(drawn: Figure) -> "go.Figure":
    from pca_dash.figures.render.offline import OfflineFigure

    return OfflineFigure(theme.standalone(drawn)).update_layout(template="none")
