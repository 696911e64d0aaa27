"""Steps that keep some of the columns."""

from dataclasses import dataclass

import numpy as np

from pca_dash.core.preprocess.step import Code, Names, Step
from pca_dash.tables.arrays import Array, moments
from pca_dash.tables.notes import Note, Rank


@dataclass(frozen=True, eq=False)
class Keep(Step):
    """The fitted variables, of all that the steps before needed. The fit has its own account of the rest."""

    name = "keep"
    columns: Array

    def apply(self, rows: Array) -> Array:
        return np.asarray(rows[:, self.columns])

    @property
    def brief(self) -> str:
        return ""

    def notes(self, names: Names) -> list[Note]:
        return []

    @property
    def code(self) -> Code:
        """The scripts end by taking the fitted variables by name."""
        return Code([], [])


@dataclass(frozen=True, eq=False)
class MostVariable(Keep):
    name = "top"
    among: int

    @classmethod
    def fit(cls, rows: Array, most: int) -> MostVariable:
        order = np.argsort(-np.nan_to_num(moments(rows)[1]), kind="stable")
        return cls(np.sort(order[:most]), rows.shape[1])

    def notes(self, names: Names) -> list[Note]:
        text = f"Kept the {len(self.columns):,} variables with the greatest variance, of {self.among:,}."
        return [Note(text, Rank.GUESS)]
