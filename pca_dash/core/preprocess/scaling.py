"""Centring, and dividing by a power of the standard deviation."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pca_dash.core.preprocess.step import Code, Names, Reversible, literal
from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array
from pca_dash.tables.notes import Note, Rank
from pca_dash.wording import when

BRIEF = {1: "standardised", 0.5: "Pareto-scaled", 0: "centred only"}
WORDS = {
    1: "centred and divided by its standard deviation",
    0.5: "centred and divided by the square root of its standard deviation (Pareto scaling)",
    0: "centred, but not scaled",
}


@dataclass(frozen=True, eq=False)
class Scaling(Reversible):
    name = "scale"
    mean: Array
    spread: Array  # the standard deviations before scaling
    power: float
    allows_for_gaps: bool = False  # the spread is wider than that of the filled values
    is_weighted: bool = False
    of_levels: Array | None = None  # what each level of a category is divided by instead, and NaN for a number

    def __post_init__(self) -> None:
        if not np.all((self.spread > 1e-140) & (self.spread < 1e140)):
            raise InputError("A variable's values are too large or too small to square. Change its unit.")

    @cached_property
    def scale(self) -> Array:
        scale = self.spread**self.power
        return np.asarray(
            scale if self.of_levels is None else np.where(np.isnan(self.of_levels), scale, self.of_levels)
        )

    @cached_property
    def deviation(self) -> Array:
        """Of each column after scaling."""
        return np.asarray(self.spread / self.scale)

    @cached_property
    def total_variance(self) -> float:
        return float(self.deviation @ self.deviation)

    def apply(self, rows: Array) -> Array:
        return np.asarray((rows - self.mean) / self.scale)

    def undo(self, rows: Array, original: Array) -> Array:
        return np.asarray(rows * self.scale + self.mean)

    def of_columns(self, picked: Array) -> Scaling:
        of_levels = None if self.of_levels is None else self.of_levels[picked]
        return replace(self, mean=self.mean[picked], spread=self.spread[picked], of_levels=of_levels)

    @property
    def brief(self) -> str:
        return BRIEF[self.power] + when(self.is_weighted, " · weighted")

    def notes(self, names: Names) -> list[Note]:
        gaps = (
            " They include the part of each gap that its fill cannot predict, so the shares add up to less than 100%."
        )
        text = (
            f"Each {when(self.of_levels is not None, 'numeric ')}variable was {WORDS[self.power]}; variances use n − 1."
        )
        return [Note(text + when(self.allows_for_gaps, gaps), Rank.GUESS, step=self.name)]

    @property
    def code(self) -> Code:
        """It may refer to the fitted rows as `data`, and to their `weights`."""
        centre, spread = Code(["data.mean()"], ["colMeans(data)"]), Code(["data.std()"], ["apply(data, 2, sd)"])
        if self.is_weighted:
            centre = Code(["weights @ data / len(data)"], ["colMeans(weights * data)"])
            spread = Code(
                ["np.sqrt(weights @ (data - centre) ** 2 / (len(data) - 1))"],
                ["sqrt(colSums(weights * sweep(data, 2, centre)^2) / (nrow(data) - 1))"],
            )
        python = [f"centre = {centre.python[0]}", "rows = rows - centre"]
        r = [f"centre <- {centre.r[0]}", "rows <- sweep(rows, 2, centre)"]
        if not self.power and self.of_levels is None:
            return Code(python, r)
        if self.allows_for_gaps:
            python.append(f"spread = np.array([{literal(self.spread)}])  # wider than the filled values'")
            r.append(f"spread <- c({literal(self.spread)})  # wider than the filled values'")
        else:
            python.append(f"spread = np.array({spread.python[0]})  # with n - 1; StandardScaler would use n")
            r.append(f"spread <- {spread.r[0]}")
        if self.power != 1:
            python.append(f"spread = spread**{self.power:g}  # {BRIEF[self.power]}")
            r.append(f"spread <- spread^{self.power:g}  # {BRIEF[self.power]}")
        if self.of_levels is not None:  # the levels come last
            first = int(np.isnan(self.of_levels).sum())
            python.append(f"spread[{first}:] = np.sqrt(centre.iloc[{first}:] * len(data) / (len(data) - 1))  # FAMD")
            r.append(f"levels <- {first + 1}:ncol(data)")
            r.append("spread[levels] <- sqrt(centre[levels] * nrow(data) / (nrow(data) - 1))  # FAMD")
        return Code([*python, "rows = rows / spread"], [*r, 'rows <- sweep(rows, 2, spread, "/")'])

    def to_sklearn(self) -> Any:
        from sklearn.preprocessing import StandardScaler

        scaler = StandardScaler()  # set by hand, since its own fit would divide by n
        scaler.mean_, scaler.scale_, scaler.var_ = self.mean, self.scale, self.scale**2
        scaler.n_features_in_ = len(self.mean)
        return scaler
