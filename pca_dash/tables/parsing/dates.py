"""Dates, whether typed as text or stored as numbers. They name and colour rows, and are never fitted."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.tables.arrays import Array, Arrow, as_text
from pca_dash.tables.infer import vocabulary

MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
TIME = r"\d{1,2}:\d\d(:\d\d(\.\d+)?)? ?([ap]m)?"
PERIOD = (  # and the East Asian spelling of a day
    rf"(19|20)\d\d[ -]?(q[1-4]|m\d\d|w\d\d|{MONTH})|(q[1-4][ -]|\d\d?/)(19|20)\d\d|\d{{4}}年\d\d?月(\d\d?日)?"
)
DATE = (
    rf"(?i)^(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d{{4}}-(0\d|1[0-2])|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?"
    rf"|(\d\d?\.?[ -]?)?{MONTH}[ -]?\d\d(\d\d)?|{MONTH} \d\d?,? \d{{4}}|{PERIOD})"
    rf"([ T]{TIME} ?(Z|UTC|[+-][\d:]+)?)?$"
)
YEARS = 1800, 2100
SPREADSHEET_1970 = 25569  # spreadsheets count days from 30 December 1899
DAY = 86400


def from_numbers(name: str, values: Array) -> Arrow | None:
    """A numeric column as ISO text, if it holds serial days, yyyymmdd or Unix time."""
    known = values[~np.isnan(values)]
    low, high = known.min(), known.max()
    steps = np.diff(known)
    ordered = len(known) >= 10 and (np.all(steps >= 0) or np.all(steps <= 0))
    said = vocabulary.DATE.search(vocabulary.words(name))
    is_plainly_named = said and said[0] in ("date", "datum", "fecha", "datetime", "timestamp")
    named = is_plainly_named or (said and ordered)
    regular = ordered and np.isin(np.abs(steps), [0, 1, 2, 3, 7, 14, 28, 29, 30, 31]).all()
    if low >= 19000101 and high <= 21001231 and (named or ordered):
        stamps = pd.to_datetime(as_text(values).to_pandas(), format="%Y%m%d", errors="coerce")
        if stamps.notna().sum() < len(known):
            return None
    elif (named and low >= (10000 if is_plainly_named else 25000) and high <= 60000) or (
        regular and low >= 32000 and high <= 50000
    ):
        stamps = pd.to_datetime(np.round((values - SPREADSHEET_1970) * DAY), unit="s")
    elif named and low >= 3e8 and high <= 3e12:
        stamps = pd.to_datetime(np.round(values / (1000 if low > 3e11 else 1)), unit="s")
    else:
        return None
    return as_iso(pa.array(stamps))


def could_be_numbers(first: Array) -> Array:
    """A quick look at one value of each column."""
    return np.asarray(((first >= 1e4) & (first <= 6e4)) | ((first >= 1.9e7) & (first <= 3e12)))


def as_iso(stamps: Arrow) -> Arrow:
    text = pc.fill_null(stamps.cast(pa.string()), "")
    return pc.replace_substring_regex(text, r"( 00:00:00)?(\.0+)?$", "", max_replacements=1)
