"""An analysis with the choices of how to present it, which is what every export is made from."""

from dataclasses import dataclass, field

from pca_dash.core.analysis import Analysis
from pca_dash.core.new_rows import NewRows
from pca_dash.exports.text_tables import USUAL_CUT
from pca_dash.figures.paper import Paper
from pca_dash.figures.view import View


@dataclass(frozen=True)
class Presented:
    analysis: Analysis
    view: View = field(default_factory=View)
    new: NewRows | None = None
    declined: tuple[str, ...] = ()  # the keys of the questions that were answered with No
    paper: Paper = field(default_factory=Paper)
    cut: float = USUAL_CUT  # below which the table of items hides a loading
    intervals: bool = False  # whether the bootstrap was asked for

    @property
    def has_intervals(self) -> bool:
        return self.intervals and self.analysis.model.is_plain
