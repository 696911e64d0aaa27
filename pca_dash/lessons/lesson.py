"""What a lesson is given, and what it shows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pca_dash.checking import Checked
from pca_dash.core import teaching
from pca_dash.core.model import Model
from pca_dash.core.options import Options
from pca_dash.figures.render.row_style import RowStyle
from pca_dash.figures.render.theme import Figure, Size
from pca_dash.figures.view import View
from pca_dash.tables.examples import load_example

Point = tuple[float, float]
OnClick = Callable[["Desk", Point], Mapping[str, object]]  # gives the fields of Study that a click changes


@dataclass(frozen=True)
class Study(Checked):
    """The lesson that is open, and its controls."""

    lesson: int = 1
    example: bool = False
    present: bool = False
    case: int = 1
    first: str = ""
    second: str = ""
    third: str = ""
    dial: float | None = None
    dial2: float | None = None
    switch: bool = False


class Dial(NamedTuple):
    label: str
    low: float
    high: float
    step: float
    value: float
    typed: bool = True  # whether its number means anything to the reader


def dial(label: str, asked: float | None, usual: float, low: float, high: float, step: float = 1) -> Dial:
    value = min(max(usual if asked is None else asked, low), high)
    return Dial(label, low, high, step, round(value) if step == 1 else value)


class Unsuitable(Exception):
    """Why a table cannot show what the lesson is about."""


@dataclass(frozen=True)
class Desk:
    model: Model
    is_example: bool
    study: Study
    main: Size
    side: Size
    dark: bool = False

    def style(self, model: Model | None = None) -> RowStyle:
        return RowStyle(model or self.model, View(ellipses="none"), merged=True, dark=self.dark)

    def need(self, variables: int, rows: int = 3) -> None:
        if self.model.rank < variables or len(self.model.rows) < rows:
            raise Unsuitable(f"it needs {variables} independent variables and {max(rows, variables + 1)} rows")

    def picks(self, usual: list[str]) -> list[str]:
        """The variables that the user picked, all different; and the usual ones where none is."""
        asked = (self.study.first, self.study.second, self.study.third)[: len(usual)]
        found: list[str] = []
        for name, default in zip(asked, usual, strict=True):
            choices = (
                name,
                *(other for other in (default, *self.model.variables) if other not in asked),
                *self.model.variables,
            )
            found.append(next(other for other in choices if other in self.model.variables and other not in found))
        return found

    def few_variables(self, number: int) -> Model:
        self.need(number)
        few = teaching.of_variables(self.model, self.picks(teaching.telling_variables(self.model, number)))
        if few.rank < number:
            raise Unsuitable("the picked variables are exact combinations of each other")
        return few


@dataclass(frozen=True)
class Slide:
    main: Figure
    side: Figure
    sentences: list[str]
    numbers: Mapping[str, str]
    picks: Sequence[str] = ()
    dials: Sequence[Dial] = ()
    cases: Sequence[str] = ()
    switch: str = ""
    line: Mapping[str, object] | None = None  # for the page's script to draw over the figures


class Lesson(NamedTuple):
    title: str
    example_name: str
    example: Callable[[Study], Model]
    show: Callable[[Desk], Slide]
    formula: str
    code: str
    on_click: Mapping[str, OnClick] = {}  # by figure: "main" or "side"


def shipped(name: str, standardise: bool) -> Callable[[Study], Model]:
    return lambda _: Model.fit(load_example(name), Options(standardise=standardise))
