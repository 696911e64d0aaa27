"""Spectra: standard normal variates (Barnes and others, 1989), and Savitzky and Golay's filter (1964)."""

from dataclasses import dataclass
from functools import cached_property
from math import factorial
from typing import Annotated

import numpy as np
from annotated_types import Le

from pca_dash.core.preprocess.step import Code, Names, Step
from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array, moments
from pca_dash.tables.notes import Note, Rank
from pca_dash.wording import count

ORDER = 2  # a parabola is fitted in each window; the R code takes that for granted
WIDEST_WINDOW = 1001
DERIVATIVES = "smoothed", "first derivative", "second derivative"


@dataclass(frozen=True, eq=False)
class NormalVariates(Step):
    name = "snv"

    def apply(self, rows: Array) -> Array:
        means, variances = moments(rows.T)
        centred = rows - means[:, None]
        centred /= np.sqrt(variances)[:, None]
        return np.asarray(centred)

    @property
    def brief(self) -> str:
        return "SNV"

    def notes(self, names: Names) -> list[Note]:
        return [Note("Each spectrum was centred and divided by its own standard deviation (SNV).", Rank.GUESS)]

    @property
    def code(self) -> Code:
        return Code(
            ["rows = rows.sub(rows.mean(axis=1), axis=0).div(rows.std(axis=1), axis=0)  # SNV"],
            ["rows <- (rows - rowMeans(rows)) / apply(rows, 1, sd)  # SNV"],
        )


@dataclass(frozen=True, eq=False)
class SavitzkyGolay(Step):
    """As scipy's `savgol_filter`, which refuses gaps and takes a second to import."""

    name = "derivative"
    derivative: int
    window: Annotated[int, Le(WIDEST_WINDOW)]

    @classmethod
    def fit(cls, rows: Array, derivative: int, window: int) -> SavitzkyGolay:
        if window > (most := min(rows.shape[1], WIDEST_WINDOW)):
            raise InputError(
                f"A window of {window:,} points is too wide for spectra of {count(rows.shape[1], 'column')}. "
                f"Choose at most {most - 1 + most % 2:,} (--window), or a wider span."
            )
        return cls(derivative, window)

    @cached_property
    def _weights(self) -> Array:
        """Row i gives the result at place i of a window, from all the values in it."""
        powers = np.vander(np.arange(self.window) - self.window // 2, ORDER + 1, increasing=True).astype(float)
        kept = np.arange(self.derivative, ORDER + 1)
        factors = [factorial(power) / factorial(power - self.derivative) for power in kept]
        return np.asarray(powers[:, : len(kept)] * factors @ np.linalg.pinv(powers)[kept])

    def apply(self, rows: Array) -> Array:
        """A gap spreads over its window."""
        from scipy.ndimage import correlate1d

        half = self.window // 2
        filtered = correlate1d(rows, self._weights[half], axis=1, output=np.empty_like(rows))
        filtered[:, :half] = rows[:, : self.window] @ self._weights[:half].T
        filtered[:, -half:] = rows[:, -self.window :] @ self._weights[-half:].T
        return np.asarray(filtered)

    @property
    def brief(self) -> str:
        return DERIVATIVES[self.derivative]

    def notes(self, names: Names) -> list[Note]:
        done = f"replaced by its {self.brief}" if self.derivative else self.brief
        how = f"a Savitzky-Golay filter of order {ORDER} over {self.window} points, taken as equally spaced"
        return [Note(f"Each spectrum was {done}, with {how}.", Rank.GUESS)]

    @property
    def code(self) -> Code:
        window, half = self.window, self.window // 2
        python = [
            "from scipy.signal import savgol_filter",
            "",
            f"rows = pd.DataFrame(savgol_filter(rows, {window}, {ORDER}, {self.derivative}), rows.index, rows.columns)",
        ]
        powers = "c(1, x, x^2)", "c(0, 1, 2 * x)", "c(0, 0, 2)"
        r = [
            f"parabola <- qr.solve(outer(-{half}:{half}, 0:{ORDER}, '^'), diag({window}))  # Savitzky-Golay",
            "rows[] <- sapply(seq_len(ncol(rows)), function(column) {",
            f"  middle <- min(max(column, {half + 1}), ncol(rows) - {half})",
            "  x <- column - middle",
            f"  rows[, middle + -{half}:{half}, drop = FALSE] %*% t({powers[self.derivative]} %*% parabola)",
            "})",
        ]
        return Code(python, r)
