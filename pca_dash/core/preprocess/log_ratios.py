"""Centred log-ratios (Aitchison, 1986), for parts of a whole."""

from dataclasses import dataclass

import numpy as np

from pca_dash.core.preprocess.step import Code, Names, Step
from pca_dash.tables.arrays import Array, moments
from pca_dash.tables.notes import Note, Rank
from pca_dash.wording import count


@dataclass(frozen=True, eq=False)
class LogRatios(Step):
    name = "log-ratios"
    small: Array  # what stands in for a zero in each part
    zeros: Array  # how many each part had
    typical: Array  # the mean logarithm of each part; zeros unless there are gaps

    @classmethod
    def fit(cls, rows: Array) -> LogRatios:
        low, zeros = rows.min(0), np.zeros(rows.shape[1], int)
        if (low > 0).all():
            return cls(low / 2, zeros, np.zeros(len(low)))
        small = np.fmin.reduce(np.where(rows > 0, rows, np.inf)) / 2
        typical = moments(np.log(np.maximum(rows, small)))[0] if np.isnan(low).any() else np.zeros(len(low))
        return cls(small, np.count_nonzero(rows == 0, axis=0), typical)

    def apply(self, rows: Array) -> Array:
        """A row with gaps is centred as if they held their usual ratio to its other parts."""
        logs = np.log(rows)
        centres = logs.mean(1)
        if not np.isfinite(centres).all():
            logs = np.where(rows == 0, np.log(self.small), logs)
            centres = moments((logs - self.typical).T)[0] + self.typical.mean()
            centres[np.fmin.reduce(rows, axis=1) < 0] = np.nan
        logs -= centres[:, None]
        return np.asarray(logs)

    @property
    def brief(self) -> str:
        return "log-ratios"

    def notes(self, names: Names) -> list[Note]:
        said = "Took centred log-ratios: the logarithm of each part over its row's geometric mean."
        zeros = f"Replaced {count(int(self.zeros.sum()), 'zero')} in {names(self.zeros > 0)}"
        replaced = Note(f"{zeros} by half the least positive value of the same part.", Rank.OMISSION)
        return [*([replaced] if self.zeros.any() else []), Note(said, Rank.GUESS)]

    @property
    def code(self) -> Code:
        python = [
            "rows = np.log(rows.mask(rows == 0, inputs.where(inputs > 0).min() / 2, axis=1))",
            "rows = rows.sub(rows.mean(axis=1), axis=0)  # centred log-ratios",
        ]
        r = [
            "small <- apply(inputs, 2, function(x) min(x[which(x > 0)])) / 2",
            "rows <- log(rows + (rows == 0) * small[col(rows)])",
            "rows <- rows - rowMeans(rows)  # centred log-ratios",
        ]
        return Code(python, r)
