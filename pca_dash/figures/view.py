"""Every choice that changes a picture of the rows, but no number."""

import re
from dataclasses import dataclass, field
from typing import Annotated, Literal

from annotated_types import Interval, Predicate

from pca_dash.checking import Checked
from pca_dash.core.model import Model
from pca_dash.core.options import Component
from pca_dash.core.rows import Rows
from pca_dash.errors import InputError

MOST_ARROWS = 60
Colour = Annotated[str, Predicate(lambda text: bool(re.fullmatch("#[0-9a-f]{6}", text)))]


@dataclass(frozen=True)
class View(Checked):
    x: Component = 1
    y: Component = 2
    z: Component = 3
    layout: Literal["plane", "3d", "pairs"] = "plane"
    colour: str | None = None  # None for the first group, and "" for none
    shape: str = ""
    labels: bool = False
    ellipses: Literal["none", "rows", "mean"] | None = None
    hollow: bool = False  # show the excluded rows
    scaling: Literal["distances", "correlations"] = "distances"
    arrows: Annotated[int, Interval(ge=0, le=MOST_ARROWS)] = 15
    add: tuple[str, ...] = ()
    equal: bool = True  # the scores' two axes have one scale
    labelled: Literal["all", "selected", "extreme"] = "all"  # which rows, if there are labels
    palette: Literal["usual", "muted", "grey"] = "usual"
    colours: tuple[tuple[str, str, Colour], ...] = ()  # for a column, and one of its groups
    point_size: Annotated[float, Interval(ge=0.3, le=3)] = 1  # times the usual
    selected: Rows = field(default_factory=Rows)

    def check(self, model: Model) -> None:
        """For programs. The page is lenient instead, since a refit can take away what the view names."""
        for name in (self.colour, self.shape, *self.add):
            if name:
                model.dataset.column(name)
        if max(self.x, self.y) > max(model.rank, 2) or self.x == self.y:
            raise InputError(f"The axes must be two different components from 1 to {model.rank}.")

    def axes(self, model: Model, number: int = 2) -> tuple[int, ...]:
        """Different components that exist, counted from 0; fewer if the table has too few."""
        wanted = [axis - 1 if axis <= model.rank else None for axis in (self.x, self.y, self.z)[:number]]
        found: list[int] = []
        for axis in wanted[: model.rank]:
            spare = (other for other in range(model.rank) if other not in found and other not in wanted)
            found.append(axis if axis is not None and axis not in found else next(spare))
        return tuple(found)
