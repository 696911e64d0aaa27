"""Dates and periods as numbers. A column is read in one format, so that no cell swaps its day and month."""

import re
from typing import Any

import numpy as np
import pandas as pd

from pca_dash.tables.arrays import Array, Arrow, known, spread
from pca_dash.tables.parsing.dates import MONTH, TIME

# Of a date whose parts have been set apart by spaces. Where nothing tells two apart, the earlier is taken.
FORMATS = (
    *("%Y %m %d", "%m %d %Y", "%d %m %Y", "%m %d %y", "%d %m %y", "%y %m %d"),
    *("%d %b %Y", "%d %b %y", "%b %d %Y", "%Y %b %d"),
    *("%b %Y", "%b %y", "%Y %b", "%Y %m", "%m %Y", "%Y", "%Y%m", "%G w %V %u"),
)
LAST_SHORT_YEAR = 2040  # 41 is 1941
TRIED = 300  # spellings, in every format


def to_days(text: Arrow) -> Array:
    """Days since 1970, with NaN for what cannot be read. A period counts as its first day."""
    spellings = text.dictionary_encode()
    distinct = spellings.dictionary.to_pandas()
    if distinct.iloc[spread(len(distinct), TRIED)].str.match(r"\d{4}-\d\d-\d\d|$").all():
        days = _as_days(pd.to_datetime(distinct, format="ISO8601", errors="coerce", utc=True).dt.tz_localize(None))
    else:
        parts = distinct.str.extract(rf"(?i)^(?P<date>.*?)(?:[ T](?P<time>{TIME}).*)?$")
        codes, dates = pd.factorize(parts["date"].fillna(""))
        days = _in_one_format(pd.Series(dates))[codes] + np.nan_to_num(time_of_day(parts["time"].fillna("")))
    return np.asarray(days[spellings.indices.to_numpy()])


def time_of_day(text: pd.Series[str]) -> Array:
    """As a share of a day."""
    codes, spellings = pd.factorize(text)
    timed: Any = "1970-01-01 " + pd.Series(spellings).str.replace(r"^(\d\d?)\.(\d\d)\.", r"\1:\2:", regex=True)
    return np.asarray(_read(timed, "mixed")[codes])


def _in_one_format(dates: pd.Series[str]) -> Array:
    """The format that reads the most; and of those, the one that keeps them in sequence, in the evenest steps."""
    spaced = _spaced(dates)
    tried = spaced.iloc[spread(len(spaced), TRIED)]
    counts = {form: len(known(_read(tried, form))) for form in FORMATS}
    formats = [form for form, read in counts.items() if read == max(counts.values())]
    if dates.str.contains(r"\d\.\d").any():  # no one who writes points puts the month first
        formats.sort(key=lambda form: form.startswith("%m %d"))
    return max((_read(spaced, form) for form in formats), key=_merit)


def _spaced(dates: pd.Series[str]) -> pd.Series[str]:
    def month_of(quarter: re.Match[str]) -> str:
        return f"{quarter[1] or quarter[4]} {3 * int(quarter[2] or quarter[3]) - 2}"

    text = (
        dates.str.lower()
        .str.replace(MONTH, r" \1 ", regex=True)
        .str.replace(r"[\W年月日]+", " ", regex=True)
        .str.strip()
    )
    text = text.str.replace(r"^(\d{4}) ?q(\d)$|^q(\d) (\d{4})$", month_of, regex=True)
    text = text.str.replace(r"^(\d{4}) ?m(\d)", r"\1 \2", regex=True)
    text = text.str.replace(r"^(\d{4}) ?w(\d\d)$", r"\1 w \2 1", regex=True)
    first, second = (part.astype(float) for _, part in text.str.extract(r"^(\d{4}) (\d\d)$").loc[text != ""].items())
    are_seasons = ((first + 1) % 100 == second).all()  # as in 2020/21
    return text.str[:4] if are_seasons else text


def _read(spaced: pd.Series[str], form: str) -> Array:
    stamps: Any = pd.to_datetime(spaced, format=form, errors="coerce")
    if "%y" in form:
        stamps = stamps.mask(stamps.dt.year > LAST_SHORT_YEAR, stamps - pd.DateOffset(years=100))
    return _as_days(stamps)


def _merit(days: Array) -> tuple[int, bool, float]:
    steps, in_order = np.diff(known(days)), np.diff(np.unique(known(days)))
    unevenness = float(in_order.max() / np.median(in_order)) if len(in_order) else 1
    return len(steps), bool(np.all(steps >= 0) or np.all(steps <= 0)), -unevenness


def _as_days(stamps: pd.Series[pd.Timestamp]) -> Array:
    return np.asarray((stamps.to_numpy("M8[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D"))
