"""Counts of reads or individuals: size factors, and a transform that stabilises their variance.

Both follow Love, Huber and Anders (2014), so the result is close to that of DESeq2's `vst`.
"""

from dataclasses import dataclass

import numpy as np

from pca_dash.core.preprocess.dispersion import dispersion_trend
from pca_dash.core.preprocess.step import Code, Names, Step
from pca_dash.tables.arrays import Array
from pca_dash.tables.notes import Note, Rank
from pca_dash.wording import count

LEAST_WITHOUT_ZERO = 10  # features; the median of fewer ratios is too rough


@dataclass(frozen=True, eq=False)
class SizeFactors(Step):
    name = "size-factors"
    used: Array | None  # masks the features without a zero; None if they are too few, and totals serve
    typical: Array  # the mean logarithm of each of those, or of the totals

    @classmethod
    def fit(cls, rows: Array) -> SizeFactors:
        used = rows.min(0) > 0
        if used.sum() < LEAST_WITHOUT_ZERO:
            return cls(None, np.log(np.nansum(rows, axis=1)).mean())
        return cls(used, np.log(rows[:, used]).mean(0))

    def factors(self, rows: Array) -> Array:
        if self.used is None:
            return np.asarray(np.nansum(rows, axis=1) / np.exp(self.typical))
        ratios = np.log(rows[:, self.used], order="C")
        ratios -= self.typical
        if (known := np.isfinite(ratios)).all():
            return np.asarray(np.exp(np.median(ratios, axis=1, overwrite_input=True)))
        medians = [np.median(row[use]) if use.any() else np.nan for row, use in zip(ratios, known, strict=True)]
        return np.exp(medians)

    def apply(self, rows: Array) -> Array:
        """Nothing can be made of a row with negatives."""
        return np.asarray(rows / np.where(np.fmin.reduce(rows, axis=1) < 0, np.nan, self.factors(rows))[:, None])

    @property
    def brief(self) -> str:
        return ""

    def notes(self, names: Names) -> list[Note]:
        how = "in proportion to its total, since few features have no zero"
        if self.used is not None:
            how = (
                f"the median of its ratios to the geometric means of {count(len(self.typical), 'feature')} with no zero"
            )
        return [Note(f"Each sample was divided by its size factor: {how}.", Rank.GUESS)]

    @property
    def code(self) -> Code:
        if self.used is None:
            total = f"{float(np.exp(self.typical))!r}"
            return Code(
                [f"rows = rows.div(rows.sum(axis=1) / {total}, axis=0)"], [f"rows <- rows / (rowSums(rows) / {total})"]
            )
        python = [
            "used = inputs.columns[(inputs > 0).all()]",
            "ratios = np.log(rows[used].where(rows[used] > 0)) - np.log(inputs[used]).mean()",
            "rows = rows.div(np.exp(ratios.median(axis=1)), axis=0)  # median-of-ratios size factors",
        ]
        r = [
            "used <- which(colSums(inputs > 0) == nrow(inputs))",
            "ratios <- sweep(log(rows[, used, drop = FALSE]), 2, colMeans(log(inputs[, used])))",
            "rows <- rows / exp(apply(ratios, 1, function(x) median(x[is.finite(x)])))  # size factors",
        ]
        return Code(python, r)


@dataclass(frozen=True, eq=False)
class Stabilise(Step):
    """For counts whose variance is `slope` times their mean, plus `dispersion` times its square."""

    name = "stabilise"
    dispersion: float
    slope: float

    @classmethod
    def fit(cls, rows: Array, factors: Array) -> Stabilise:
        """`rows` have been divided by their `factors`."""
        level, falling = dispersion_trend(rows, factors)
        return cls(level, 1 + falling)

    def apply(self, rows: Array) -> Array:
        """Large counts come out as their logarithm to base 2."""
        roots = rows + self.slope / self.dispersion
        np.sqrt(roots, out=roots)
        roots += np.sqrt(rows)
        np.log2(roots, out=roots)
        roots -= 1
        roots *= 2
        return roots

    @property
    def brief(self) -> str:
        return "stabilised counts"

    def notes(self, names: Names) -> list[Note]:
        trend = f"{self.slope:.3g} × mean + {self.dispersion:.3g} × mean²"
        return [Note(f"The variance was stabilised on a log₂ scale, for its trend of {trend}.", Rank.GUESS)]

    @property
    def code(self) -> Code:
        knee, why = repr(self.slope / self.dispersion), "# stabilises the variance"
        return Code(
            [f"rows = 2 * np.log2((np.sqrt(rows) + np.sqrt(rows + {knee})) / 2)  {why}"],
            [f"rows <- 2 * log2((sqrt(rows) + sqrt(rows + {knee})) / 2)  {why}"],
        )
