"""Every choice that changes a picture of the rows, but no number."""

from dataclasses import dataclass, field
from typing import Literal

from pca_dash.core.model import Model
from pca_dash.core.rows import Rows
from pca_dash.errors import InputError

MOST_ARROWS = 60


@dataclass(frozen=True)
class View:
    x: int = 1  # components, counted from 1
    y: int = 2
    z: int = 3
    layout: Literal["plane", "3d", "pairs"] = "plane"
    colour: str | None = None  # None for the first group, and "" for none
    shape: str = ""
    labels: bool = False
    ellipses: Literal["none", "rows", "mean"] | None = None
    hollow: bool = False  # show the excluded rows
    scaling: Literal["distances", "correlations"] = "distances"
    arrows: int = 15
    add: tuple[str, ...] = ()
    selected: Rows = field(default_factory=Rows)

    def __post_init__(self) -> None:
        if min(self.x, self.y, self.z) < 1 or not 0 <= self.arrows <= MOST_ARROWS:
            raise InputError(f"Axes are components counted from 1, and there can be 0 to {MOST_ARROWS} arrows.")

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
