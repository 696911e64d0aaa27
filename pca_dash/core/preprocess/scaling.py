"""Centring, and dividing by a power of the standard deviation."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pca_dash.core.preprocess.step import Code, Names, Step, literal
from pca_dash.errors import InputError
from pca_dash.memo import lazy
from pca_dash.tables.arrays import Array
from pca_dash.tables.notes import Note, Rank

BRIEF = {1: "standardised", 0.5: "Pareto-scaled", 0: "centred only"}
WORDS = {
    1: "centred and divided by its standard deviation",
    0.5: "centred and divided by the square root of its standard deviation (Pareto scaling)",
    0: "centred, but not scaled",
}


@dataclass(frozen=True, eq=False)
class Scaling(Step):
    name = "scale"
    mean: Array
    spread: Array  # the standard deviations before scaling
    power: float
    allows_for_gaps: bool = False  # the spread is wider than that of the filled values

    def __post_init__(self) -> None:
        if not np.all((self.spread > 1e-140) & (self.spread < 1e140)):
            raise InputError("A variable's values are too large or too small to square. Change its unit.")

    @lazy
    def scale(self) -> Array:
        return np.asarray(self.spread**self.power)

    @lazy
    def deviation(self) -> Array:
        """Of each column after scaling."""
        return np.asarray(self.spread / self.scale)

    @lazy
    def total_variance(self) -> float:
        return float(self.deviation @ self.deviation)

    def apply(self, rows: Array) -> Array:
        return np.asarray((rows - self.mean) / self.scale)

    def undo(self, rows: Array, original: Array) -> Array:
        return np.asarray(rows * self.scale + self.mean)

    def of_columns(self, picked: Array) -> "Scaling":
        return Scaling(self.mean[picked], self.spread[picked], self.power, self.allows_for_gaps)

    @property
    def brief(self) -> str:
        return BRIEF[self.power]

    def notes(self, names: Names) -> list[Note]:
        gaps = (
            " They include the part of each gap that its fill cannot predict, so the shares add up to less than 100%."
        )
        text = f"Each variable was {WORDS[self.power]}; variances use n − 1."
        return [Note(text + gaps if self.allows_for_gaps else text, Rank.GUESS)]

    @property
    def code(self) -> Code:
        """It may refer to the fitted rows as `data`."""
        python, r = ["rows = rows - data.mean()"], ["rows <- sweep(rows, 2, colMeans(data))"]
        if not self.power:
            return Code(python, r)
        if self.allows_for_gaps:
            python.append(f"spread = np.array([{literal(self.spread)}])  # wider than the filled values'")
            r.append(f"spread <- c({literal(self.spread)})  # wider than the filled values'")
        else:
            python.append("spread = data.std().to_numpy()  # with n - 1; StandardScaler would use n")
            r.append("spread <- apply(data, 2, sd)")
        python.append("rows = rows / spread" if self.power == 1 else "rows = rows / np.sqrt(spread)  # Pareto scaling")
        r.append(f'rows <- sweep(rows, 2, {"spread" if self.power == 1 else "sqrt(spread)"}, "/")')
        return Code(python, r)

    def to_sklearn(self) -> Any:
        from sklearn.preprocessing import StandardScaler

        scaler = StandardScaler()  # set by hand, since its own fit would divide by n
        scaler.mean_, scaler.scale_, scaler.var_ = self.mean, self.scale, self.scale**2
        scaler.n_features_in_ = len(self.mean)
        return scaler
