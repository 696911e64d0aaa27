"""An analysis with the choices of how to present it, which is what every export is made from."""

from dataclasses import dataclass, field
from typing import Annotated, Self

from annotated_types import Interval

from pca_dash.checking import Checked, among
from pca_dash.core.analysis import Analysis
from pca_dash.core.new_rows import NewRows
from pca_dash.exports.text_tables import USUAL_CUT
from pca_dash.figures.paper import Paper
from pca_dash.figures.view import View


@dataclass(frozen=True)
class Details(Checked):
    """The choices that the report and the workbook follow, apart from those for figures."""

    declined: tuple[str, ...] = ()  # the keys of the questions that were answered with No
    bootstrap: bool = False
    cut: Annotated[float, Interval(ge=0, lt=1)] = USUAL_CUT  # below which the table of items hides a loading


@dataclass(frozen=True)
class Presented:
    analysis: Analysis
    view: View = field(default_factory=View)
    new: NewRows | None = None
    paper: Paper = field(default_factory=Paper)
    details: Details = field(default_factory=Details)

    @classmethod
    def of(cls, analysis: Analysis, new: NewRows | None) -> Self:
        """By the analysis's own `presentation`."""
        style = analysis.presentation
        view, paper = View(**among(style, View)), Paper(**among(style, Paper))
        return cls(analysis, view, new, paper, Details(**among(style, Details)))

    @property
    def has_intervals(self) -> bool:
        return self.details.bootstrap and self.analysis.model.is_plain
