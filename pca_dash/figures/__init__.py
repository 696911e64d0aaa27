"""Plotly figures of an Analysis. Importing this does not load Plotly; drawing the first figure does."""

from typing import TYPE_CHECKING, Any

from pca_dash.core.analysis import Analysis
from pca_dash.figures import planes, theme, variance
from pca_dash.figures.arrows import Biplot
from pca_dash.figures.marks import Marks
from pca_dash.figures.theme import CONFIG, Figure, Size
from pca_dash.figures.view import View

if TYPE_CHECKING:
    import plotly.graph_objects as go

__all__ = ["CONFIG", "biplot", "cumulative", "scores", "scree"]


def scree(analysis: Analysis) -> "go.Figure":
    """Each component's share of the variance, with the kept ones marked."""
    return _plotly(variance.scree(analysis.model, analysis.components, Size()))


def cumulative(analysis: Analysis) -> "go.Figure":
    """The share of the variance that the first components hold together."""
    return _plotly(variance.cumulative(analysis.model, analysis.components, analysis.options.threshold, Size()))


def scores(analysis: Analysis, **view: Any) -> "go.Figure":
    """The rows in the plane of two components. Keywords: x, y, colour, shape, labels, ellipses, hollow."""
    return _plotly(planes.scores(_marks(analysis, view), Size()))


def biplot(analysis: Analysis, **view: Any) -> "go.Figure":
    """The rows, and the variables as arrows. Keywords: x, y, colour, shape, scaling, arrows, add."""
    return _plotly(Biplot.of(_marks(analysis, view), Size()).figure())


def _marks(analysis: Analysis, choices: dict[str, Any]) -> Marks:
    view = View(**choices)
    view.check(analysis.model)
    return Marks(analysis.model, view)


def _plotly(drawn: Figure) -> "go.Figure":
    from pca_dash.figures.offline import OfflineFigure

    return OfflineFigure(theme.standalone(drawn)).update_layout(template="none")
