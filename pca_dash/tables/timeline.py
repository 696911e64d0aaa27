"""When each row of a series was measured."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array, known, matches
from pca_dash.tables.columns import Column, Kind, Reason, Role, named
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.infer import vocabulary
from pca_dash.tables.parsing import dates
from pca_dash.tables.parsing.days import time_of_day, to_days

YEAR = r"^(18|19|20)\d\d(/\d\d|0[1-9]|1[0-2])?$"  # 2024, 2024/25 or 202403
CLOCK = rf"(?i)^({dates.TIME}|\d\d?\.\d\d\.\d\d)$"
PARTS = "quarter", "month", "day"
FIRST_LOOK, MOSTLY = 100, 0.9  # rows; and the share of them that must be dates


class Timeline(NamedTuple):
    column: str
    times: Array  # for each row as read, with NaN where it has none
    are_days: bool = True  # since 1970; or else in the column's own unit


def days_of(dataset: Dataset, column: str) -> Array:
    return dataset.memo.get(("days", column), lambda: to_days(dataset.texts[column]))


def timeline(dataset: Dataset, columns: Mapping[str, Column]) -> Timeline:
    """From the label if it tells the time, and otherwise from the first unfitted column that does.

    `columns` have the roles in force.
    """
    others = [
        column
        for column in columns.values()
        if column.role is not Role.VARIABLE and column.reason not in (Reason.EMPTY, Reason.CONSTANT)
        if (column.role, column.reason) != (Role.IGNORED, Reason.CHOSEN)
    ]
    others.sort(key=lambda column: (column.role is not Role.LABEL, column.kind is not Kind.DATE))
    return dataset.memo.get(("timeline", *(column.name for column in others)), lambda: _timeline(dataset, others))


def _timeline(dataset: Dataset, others: list[Column]) -> Timeline:
    clock = next((column for column in others if _is_clock(dataset, column)), None)  # as a logger writes it, apart
    for column in sorted(others, key=lambda column: column is clock):
        if column.kind is Kind.DATE and _is_mostly_read(days := days_of(dataset, column.name), column):
            hours = time_of_day(dataset.text(clock.name).to_pandas()) if clock and clock is not column else 0
            return Timeline(column.name, days + np.nan_to_num(hours))
        if _starts_like(dataset, column, YEAR) and _is_mostly_read(days := _from_parts(dataset, column), column):
            return Timeline(column.name, days)
        is_axis = dataset.columns[column.name].reason is Reason.AXIS
        if is_axis or (column.slot >= 0 and _is_named_time(column)):
            return Timeline(column.name, dataset.values(column.name), are_days=False)
    way = "Write dates such as 2024-03-31, or choose another kind of data (--kind)."
    if (
        sum(bool(re.match(YEAR, name) or re.match(dates.DATE, name)) for name in dataset.columns)
        > len(dataset.columns) / 2
    ):
        way = "Its columns are named by dates, so transpose it (--transpose)."
    elif others:
        way = f"None could be read from {named([column.name for column in others], 3)}. {way}"
    raise InputError(f"A series needs a column of dates, years or times, and {dataset.name} has none. {way}")


def _is_mostly_read(days: Array, column: Column) -> bool:
    return len(known(days)) >= max(MOSTLY * (len(days) - column.gaps), 1)


def _starts_like(dataset: Dataset, column: Column, pattern: str) -> bool:
    first = dataset.text(column.name, np.arange(min(dataset.rows, FIRST_LOOK)))
    fits, is_blank = matches(first, pattern), matches(first, "^$")
    return bool(fits.any() and np.all(fits | is_blank))


def _is_clock(dataset: Dataset, column: Column) -> bool:
    """20.05.00 may be a date too, so it takes the name to tell."""
    is_possible = column.kind is Kind.TEXT or (column.kind is Kind.DATE and _is_named_time(column))
    return is_possible and _starts_like(dataset, column, CLOCK)


def _is_named_time(column: Column) -> bool:
    return bool(vocabulary.TIME.match(vocabulary.words(column.name)))


def _from_parts(dataset: Dataset, year: Column) -> Array:
    """A year may have its quarter, or its month and day, in other columns."""
    named_so = {said: name for name in dataset.columns if (said := vocabulary.words(name)) in PARTS}
    parts = [dataset.text(named_so[part]) for part in ("month", "day") if part in named_so and "month" in named_so]
    if not parts and "quarter" in named_so:
        parts = [pc.replace_substring_regex(dataset.text(named_so["quarter"]), r"^\D*(\d).*", r"Q\1")]
    return to_days(pc.binary_join_element_wise(dataset.text(year.name), *parts, " "))
