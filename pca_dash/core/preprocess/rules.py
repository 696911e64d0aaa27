"""Rules that say which rows to keep, such as `mass > 4000`. They are parsed, and never evaluated as code."""

import operator
import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pca_dash.core.levels import BLANK, levels
from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Kind, named
from pca_dash.tables.dataset import Dataset, no_such_column
from pca_dash.tables.infer.vocabulary import plain
from pca_dash.tables.notes import Note, Rank
from pca_dash.tables.parsing.dates import DAY
from pca_dash.tables.parsing.numbers import USUAL_GAPS
from pca_dash.tables.timeline import days_of

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "=<": "<=", "=>": ">="}
_SIGN = re.compile("|".join(sorted([*COMPARISONS, *SPELLINGS], key=len, reverse=True)))


class Rule(NamedTuple):
    column: str
    sign: str
    value: str

    def __str__(self) -> str:
        return " ".join(self)

    @classmethod
    def parse(cls, text: str, columns: Collection[str]) -> Rule:
        """A name or a value may itself hold a sign, so the longest name of a column counts."""
        signs = list(_SIGN.finditer(text))
        if not signs:
            raise InputError(f"The rule {text[:60]!r} needs a column, one of {' '.join(COMPARISONS)} and a value.")
        for sign in reversed(signs):
            if column := _spelled(text[: sign.start()], list(columns)):
                value = text[sign.end() :].strip()
                return cls(column, SPELLINGS.get(sign[0], sign[0]), value)
        raise no_such_column(_unquoted(text[: signs[0].start()]), list(columns))

    def holds(self, dataset: Dataset) -> Array:
        """For each row. A gap meets no rule but one that asks for a blank."""
        column = dataset.columns[self.column]
        if _unquoted(self.value) in ("", BLANK):
            return self._of_levels(dataset, BLANK)
        if column.gaps == dataset.rows:
            return np.zeros(dataset.rows, bool)
        if column.kind is Kind.DATE:
            return self._of_dates(days_of(dataset, self.column))
        if column.kind is Kind.NUMBER or (column.slot >= 0 and _number(self.value) is not None):
            if (number := _number(self.value)) is None:
                raise InputError(f"{self.column} holds numbers. Write one such as 1234.5, and not {self.value!r}.")
            values = dataset.values(self.column)
            return np.asarray(COMPARISONS[self.sign](values, number) & ~np.isnan(values))
        return self._of_levels(dataset, self._level(dataset) or "")

    def _level(self, dataset: Dataset) -> str | None:
        names = levels(dataset, self.column).names
        return _spelled(self.value, names) or (BLANK if self.value in USUAL_GAPS else None)

    def doubts(self, dataset: Dataset) -> list[Note]:
        """A category that no row has may be mistyped. Leaving it out is still sound, as for next month's file."""
        column = dataset.columns[self.column]
        is_of_category = column.kind is Kind.TEXT and (column.slot < 0 or _number(self.value) is None)
        if not is_of_category or _unquoted(self.value) in ("", BLANK) or self._level(dataset):
            return []
        names = named(levels(dataset, self.column).names, 8)
        said = f"No row has {self.value!r} in {self.column}. Its values are {names}."
        if self.sign == "=":
            raise InputError(said)
        return [Note(said, Rank.WARNING)]

    def _of_levels(self, dataset: Dataset, level: str) -> Array:
        if self.sign not in ("=", "!="):
            what = "A blank" if level == BLANK else f"{self.column} holds text, which"
            raise InputError(f"{what} can be compared only with = or !=.")
        found = levels(dataset, self.column)
        is_it = np.array([name == level for name in found.names])
        return np.asarray((is_it if self.sign == "=" else ~is_it & np.not_equal(found.names, BLANK))[found.codes])

    def _of_dates(self, days: Array) -> Array:
        """A year, a month or a day stands for all of it."""
        value, edges = _unquoted(self.value), list[float]()
        if re.match(r"\d{4}|.*[a-zA-Z]{3}.*\d{4}", value):  # 01/02/2024 could be either of two days
            with suppress(ValueError):
                period = pd.Period(re.sub(r"^(\d{4})[Mm](?=\d)", r"\1-", value))
                edges = [edge.asfreq("s", "start").ordinal / DAY for edge in (period, period + 1)]
        if not edges:
            raise InputError(f"{self.column} holds dates. Write one with the year first, as in 2024-03-31 or 2024.")
        start, end = edges
        side = np.where(np.isnan(days), np.nan, (days >= end) * 1.0 - (days < start))
        return np.asarray(COMPARISONS[self.sign](side, 0) & ~np.isnan(side))


def _alternatives(rules: Sequence[Rule]) -> list[list[Rule]]:
    """Several rules with = on one column could not all hold, so any one of them will do."""
    groups: dict[object, list[Rule]] = {}
    for rule in rules:
        groups.setdefault(rule.column if rule.sign == "=" else rule, []).append(rule)
    return list(groups.values())


def meeting(dataset: Dataset, rules: Sequence[Rule]) -> Array:
    held = [np.any([rule.holds(dataset) for rule in group], axis=0) for group in _alternatives(rules)]
    return np.asarray(np.all(held, axis=0))


def in_words(rules: Sequence[Rule]) -> str:
    groups = (" or ".join([str(first), *(rule.value for rule in rest)]) for first, *rest in _alternatives(rules))
    return ", and ".join(groups)


def _unquoted(text: str) -> str:
    return re.sub(r"""^(["'`])(.*)\1$""", r"\2", text.strip())


def _spelled(typed: str, names: list[str]) -> str | None:
    """The name that is meant, whatever its case and spacing."""
    exact = next((text for text in (typed.strip(), _unquoted(typed)) if text in names), None)
    return exact or next((name for name in names if plain(name) == plain(_unquoted(typed))), None)


def _number(text: str) -> float | None:
    """A comma is a decimal mark, unless it could as well part thousands."""
    text = _unquoted(text).replace("−", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        return None
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return number if np.isfinite(number) else None
