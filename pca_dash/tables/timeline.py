"""When each row of a series was measured."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array, known, matches
from pca_dash.tables.columns import Column, Kind, Reason, Role
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.infer import vocabulary
from pca_dash.tables.parsing import dates

PERIOD = r"^(\d{4})(?:[ -]?([QqMm])(\d\d?))?$"  # 2024, 2024Q1 or 2024M03
FIRST_LOOK = 100


class Timeline(NamedTuple):
    column: str
    times: Array  # for each row as read, with NaN where it has none
    are_days: bool = True  # since 1970; or else in the column's own unit


def days_of(dataset: Dataset, column: str) -> Array:
    return dataset.memo.get(("days", column), lambda: dates.to_days(dataset.texts[column]))


def timeline(dataset: Dataset, label: str | None) -> Timeline:
    """From the label if it tells the time, and otherwise from the first column that does."""
    return dataset.memo.get(("timeline", label), lambda: _timeline(dataset, label))


def _timeline(dataset: Dataset, label: str | None) -> Timeline:
    others = [column for column in dataset.columns.values() if column.role is not Role.VARIABLE or column.name == label]
    others.sort(key=lambda column: (column.name != label, column.kind is not Kind.DATE))
    for column in others:
        if column.kind is Kind.DATE:
            return Timeline(column.name, days_of(dataset, column.name) + _time_of_day(dataset, others))
        if _holds_periods(dataset, column):
            return Timeline(column.name, _days_of_periods(dataset, column))
        if column.reason is Reason.AXIS or (column.slot >= 0 and vocabulary.TIME.match(vocabulary.words(column.name))):
            return Timeline(column.name, dataset.values(column.name), are_days=False)
    raise InputError(
        f"A series needs a column of dates, years or times, and {dataset.name} has none. "
        "Write dates such as 2024-03-31, or choose another kind of data (--kind)."
    )


def _time_of_day(dataset: Dataset, columns: list[Column]) -> Array | int:
    """Where a logger has written it in a column of its own."""
    for column in columns:
        if column.kind is Kind.TEXT and matches(dataset.text(column.name)[:FIRST_LOOK], f"(?i)^{dates.TIME}$").all():
            codes, spellings = pd.factorize(dataset.text(column.name).to_pandas())
            stamps = pd.to_datetime("1970-01-01 " + spellings, format="mixed", errors="coerce")
            return np.asarray(_as_days(stamps)[codes])
    return 0


def _holds_periods(dataset: Dataset, column: Column) -> bool:
    first = dataset.text(column.name, np.arange(min(dataset.rows, FIRST_LOOK))).to_pandas()
    years = known(first[first != ""].str.extract(PERIOD)[0].astype(float).fillna(0).to_numpy())
    return bool(len(years) and np.all((years >= dates.YEARS[0]) & (years <= dates.YEARS[1])))


def _days_of_periods(dataset: Dataset, column: Column) -> Array:
    """The first day of each. A year may have its quarter, month and day in other columns."""
    codes, spellings = pd.factorize(dataset.text(column.name).to_pandas())
    year, unit, number = (part.to_numpy()[codes] for _, part in pd.Series(spellings).str.extract(PERIOD).items())
    month = np.nan_to_num(
        np.where(np.isin(unit, ["Q", "q"]), 3 * number.astype(float) - 2, number.astype(float)), nan=1
    )
    parts = {"year": year.astype(float), "month": month, "day": 1}
    for other in dataset.columns.values():
        if other.slot >= 0 and (said := vocabulary.words(other.name)) in ("quarter", "month", "day"):
            values = dataset.values(other.name)
            parts |= {"month": 3 * values - 2} if said == "quarter" else {said: values}
    return _as_days(pd.DatetimeIndex(pd.to_datetime(pd.DataFrame(parts), errors="coerce")))


def _as_days(stamps: pd.DatetimeIndex) -> Array:
    return np.asarray((stamps - pd.Timestamp(0)) / pd.Timedelta(days=1), float)
