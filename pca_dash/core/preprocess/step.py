"""A step of preparation: fitted once, and then run by the fit, new rows, the pipeline and the scripts alike."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from pca_dash.tables.arrays import Array
from pca_dash.tables.notes import Note

Names = Callable[[Array], str]  # lists the columns of a mask


class Code(NamedTuple):
    """Lines that change a table called `rows`. They hold numbers only, never a user's text."""

    python: list[str]
    r: list[str]


class Step(ABC):
    name: ClassVar[str]  # in a pipeline

    @abstractmethod
    def apply(self, rows: Array) -> Array:
        """A gap stays a gap."""

    @abstractmethod
    def undo(self, rows: Array, original: Array) -> Array:
        """`original` has the same rows as they were read, for what a step cannot give back."""

    @abstractmethod
    def of_columns(self, picked: Array) -> "Step": ...

    @property
    @abstractmethod
    def brief(self) -> str:
        """A word or two for the account of the fit; none if nothing was changed."""

    @abstractmethod
    def notes(self, names: Names) -> list[Note]: ...

    @property
    @abstractmethod
    def code(self) -> Code: ...

    @abstractmethod
    def to_sklearn(self) -> Any:
        """A fitted transformer."""


def run(steps: Sequence[Step], rows: Array) -> Array:
    with np.errstate(all="ignore"):
        for step in steps:
            rows = step.apply(rows)
    return rows


def undo(steps: Sequence[Step], rows: Array, original: Array) -> Array:
    with np.errstate(all="ignore"):
        for step in reversed(steps):
            rows = step.undo(rows, original)
    return rows


def literal(values: Array, a_line: int = 4) -> str:
    """The inside of a list, in Python and in R. R cannot read a very long line."""
    texts = list(map(repr, values.tolist()))
    return ",\n    ".join(", ".join(texts[start : start + a_line]) for start in range(0, len(texts), a_line))
