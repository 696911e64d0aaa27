"""A fit without its rows. It shows the variance and the loadings, and places new rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from pca_dash.core import new_rows
from pca_dash.core.decompose import blocks
from pca_dash.core.diagnostics.how_many import Variance
from pca_dash.core.diagnostics.outliers import Distances, Yardstick
from pca_dash.core.model import Model
from pca_dash.core.new_rows import NewRows
from pca_dash.core.recipe import Recipe
from pca_dash.tables.arrays import Array
from pca_dash.tables.more_rows import as_more_rows
from pca_dash.tables.sources import Source

MOST_REASONS, LEAST_REASON = 3, 0.05  # variables; and the share of each but the first


def numbered_components(number: int, prefix: str = "PC") -> pd.Index:
    return pd.Index([f"{prefix}{component + 1}" for component in range(number)])


class Components(NamedTuple):
    """The kept ones, rotated if they are."""

    names: list[str]
    loadings: Array
    score_weights: Array

    @classmethod
    def of(cls, model: Model, kept: int) -> Components:
        return cls(list(map(model.name, range(kept))), model.loadings(range(kept)), model.score_weights(range(kept)))


@dataclass(frozen=True, eq=False, repr=False)
class SavedModel:
    name: str  # of the table
    account: str
    recipe: Recipe
    spectrum: Variance
    kept: Components
    yardstick: Yardstick

    def __repr__(self) -> str:
        return f"<PCA model of {self.name}, without its data: {self.account}>"

    @property
    def variables(self) -> list[str]:
        return list(self.recipe.variables)

    @property
    def components(self) -> int:
        return len(self.kept.names)

    @property
    def eigenvalues(self) -> pd.Series[float]:
        values = self.spectrum.eigenvalues
        return pd.Series(values, numbered_components(len(values)), name="eigenvalue")

    @property
    def explained(self) -> pd.Series[float]:
        return (self.eigenvalues / self.spectrum.total).rename("explained")

    @property
    def loadings(self) -> pd.DataFrame:
        return pd.DataFrame(self.kept.loadings, self.variables, self.kept.names)

    def transform(self, rows: Source) -> pd.DataFrame:
        """Scores of other rows. One with a gap gets NaN, unless the fit filled gaps."""
        new = self.place(rows)
        return new.to_frame(self.scores_of(new), self.kept.names)

    def project(self, rows: Source) -> pd.DataFrame:
        """Scores of other rows, with T², Q and the level by the limits for new rows."""
        new = self.place(rows)
        found = self.distances_of(new)
        more = {"t2": found.t2, "q": found.q, "level": found.known_level, **new.marks}
        return new.to_frame(self.scores_of(new), self.kept.names, **more)

    def reasons(self, rows: Source) -> pd.DataFrame:
        """Each variable's share in what makes each of these rows odd."""
        new = self.place(rows)
        return new.to_frame(new.shares(self.yardstick, slice(None)), self.variables)

    def place(self, rows: Source, sheet: str | None = None) -> NewRows:
        return new_rows.place(self.recipe, as_more_rows(rows, self.recipe.table, sheet))

    def scores_of(self, new: NewRows) -> Array:
        return new.scores(self.kept.score_weights)

    def distances_of(self, new: NewRows) -> Distances:
        return new.distances(self.yardstick)

    def reasons_of(self, new: NewRows, which: Array) -> list[dict[str, float]]:
        """For some of the placed rows, the variables with the greatest shares; none for a row that is usual."""
        found, variables = self.distances_of(new), self.recipe.variables
        odd = np.flatnonzero((found.level[which] > 0) | bool(found.why_unjudged))
        reasons: list[dict[str, float]] = [{}] * len(which)
        for part in blocks(len(odd), len(variables)):
            shares = new.shares(self.yardstick, which[odd[part]])
            top = np.argsort(-shares, kind="stable")[:, :MOST_REASONS]
            for at, places, sizes in zip(
                odd[part], top.tolist(), np.take_along_axis(shares, top, 1).tolist(), strict=True
            ):
                pairs = zip(places, sizes, strict=True)
                reasons[at] = {variables[place]: size for place, size in pairs if size >= min(LEAST_REASON, sizes[0])}
        return reasons
