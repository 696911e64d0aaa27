"""A step of preparation: fitted once, and then run by the fit, new rows, the pipeline and the scripts alike."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np

from pca_dash.tables.arrays import Array
from pca_dash.tables.notes import Note

Names = Callable[[Array], str]  # lists the columns of a mask


class Code(NamedTuple):
    """Lines that change a table called `rows`. They hold numbers only, never a user's text.

    They may refer to `inputs`, the fitted rows as they were read, unless the step is reversible.
    """

    python: list[str]
    r: list[str]


class Step(ABC):
    name: ClassVar[str]  # in a pipeline, and on the Data page

    @abstractmethod
    def apply(self, rows: Array) -> Array:
        """A gap stays a gap."""

    @property
    @abstractmethod
    def brief(self) -> str:
        """A word or two for the account of the fit; none if nothing was changed."""

    @abstractmethod
    def notes(self, names: Names) -> list[Note]: ...

    @property
    @abstractmethod
    def code(self) -> Code: ...

    def to_sklearn(self) -> Any:
        """A fitted transformer."""
        from sklearn.preprocessing import FunctionTransformer

        return FunctionTransformer(partial(run, [self]), validate=True)


class Reversible(Step):
    """After such steps alone, results go back to the original units, and new rows need only the fitted variables."""

    @abstractmethod
    def undo(self, rows: Array, original: Array) -> Array:
        """`original` has the same rows as they were read, for what a step cannot give back."""

    @abstractmethod
    def of_columns(self, picked: Array) -> Reversible: ...


def run(steps: Sequence[Step], rows: Array) -> Array:
    with np.errstate(all="ignore"):
        for step in steps:
            rows = step.apply(rows)
    return rows


def undo(steps: Sequence[Reversible], rows: Array, original: Array) -> Array:
    with np.errstate(all="ignore"):
        for step in reversed(steps):
            rows = step.undo(rows, original)
    return rows


def literal(values: Array, a_line: int = 4) -> str:
    """The inside of a list, in Python and in R. R cannot read a very long line."""
    texts = list(map(repr, values.tolist()))
    return ",\n    ".join(", ".join(texts[start : start + a_line]) for start in range(0, len(texts), a_line))
