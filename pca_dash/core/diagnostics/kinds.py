"""Whether a table of measurements looks like data that its field prepares in another way."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from pca_dash.core.model import Model
from pca_dash.core.options import DataKind
from pca_dash.core.preprocess.bands import wavelengths
from pca_dash.tables.arrays import Array, moments, spread
from pca_dash.tables.columns import Kind
from pca_dash.tables.notes import Question, Topic
from pca_dash.tables.parsing.dates import YEARS

SAMPLE_CELLS = 50_000  # that are looked at
LEAST_SAMPLE, MOST_SAMPLE = 8, 300  # rows
MOSTLY = 0.9
LEAST_FEATURES, LEAST_PARTS, LEAST_BANDS, LEAST_DATES = 30, 3, 30, 30
LARGE_COUNT = 255  # ratings and pixels stay below it
UNEVEN = 5  # the common features' mean, over that of the typical one
WHOLES, NEARLY_WHOLE = (1, 100, 1000, 1e6), 0.03  # what parts add up to; an analysis of oxides misses by a few percent
EXACTLY = 0.02  # any other total must vary this much less than unrelated parts would make it
LARGE_STEP = 0.8  # a quantile, below which a spectrum's noisy ends do not reach
SMOOTH, PERSISTENT = 0.12, 0.2  # the roughness of neighbours that correlate by about 0.95, and 0.87
MOST_YEARS = 250  # more numbers near 2000 than this are wavelengths
OFFERS: dict[DataKind, str] = {
    "counts": "These look like counts of reads or individuals. Correct for each sample's depth, and fit the most "
    "variable features on a log scale?",
    "composition": "The rows add up to one whole, so no part can rise unless another falls. Fit their log-ratios?",
    "spectra": "The rows look like spectra. Show them as lines, and prepare them as spectra?",
    "series": "The rows follow each other in time, so trends steer the picture. Fit the changes from date to date?",
}
RETURNS = "The rows follow each other in time, as prices of very different size do. Fit their log returns?"
UNLIKE = 10  # how many times larger one price is than another, for plain differences to be all about that one


def question(model: Model) -> Question | None:
    key, dataset = model.key, model.dataset
    if key.kind != "measurements" or any(key.all_steps) or dataset.indicators:
        return None
    rows = int(np.clip(SAMPLE_CELLS // len(model.variables), LEAST_SAMPLE, MOST_SAMPLE))
    sample = model.original(model.rows[spread(len(model.rows), rows)])
    tests: dict[DataKind, Callable[[], bool]] = {
        "spectra": lambda: _are_spectra(model, sample),
        "counts": lambda: _are_counts(sample),
        "composition": lambda: _are_parts(sample),
        "series": lambda: _is_series(model, rows),
    }
    kind = next((kind for kind, test in tests.items() if test()), None)
    if kind == "series" and _are_prices(sample):
        return Question(Topic.KIND, RETURNS, {"kind": kind, "changes": "log-return"})
    return Question(Topic.KIND, OFFERS[kind], {"kind": kind}) if kind else None


def _roughness(columns: Array) -> float:
    """A large step over the range, in the typical column: about 0.5 if its values are unrelated. A few do not count."""
    filled = pd.DataFrame(columns).ffill().bfill().to_numpy()
    steps = np.quantile(np.abs(np.diff(filled, axis=0)), LARGE_STEP, axis=0)
    spans = np.ptp(np.quantile(filled, [0.05, 0.95], axis=0), axis=0)
    moving = (steps > 0) & (spans > 0)
    return float(np.median(steps[moving] / spans[moving])) if moving.mean() > 0.5 else np.inf


def _are_spectra(model: Model, sample: Array) -> bool:
    if sample.shape[1] < LEAST_BANDS or _roughness(sample.T) > SMOOTH:
        return False
    places = list(wavelengths(model.dataset).values())
    are_years = len(places) < MOST_YEARS and all(YEARS[0] <= place <= YEARS[1] for place in places)
    return bool(places) and not are_years


def _are_counts(sample: Array) -> bool:
    values = np.nan_to_num(sample)
    if values.shape[1] < LEAST_FEATURES or values.min() < 0 or values.max() <= LARGE_COUNT:
        return False
    usual, common = np.quantile(values.mean(0), [0.5, 0.95])
    return bool(np.mean(values[values > 0] % 1 == 0) >= MOSTLY and common > UNEVEN * usual)


def _are_parts(sample: Array) -> bool:
    if sample.shape[1] < LEAST_PARTS or np.fmin.reduce(sample, axis=None) < 0:
        return False
    totals = np.nansum(sample, axis=1)
    unrelated = np.sqrt(np.nansum(moments(sample)[1]))  # the spread of the totals, were the parts free
    are_whole = any(np.mean(np.abs(totals / whole - 1) < NEARLY_WHOLE) >= MOSTLY for whole in WHOLES)
    return bool(totals.std() < unrelated * (1 if are_whole else EXACTLY))


def _are_prices(sample: Array) -> bool:
    sizes = moments(sample)[0]
    return bool(np.fmin.reduce(sample, axis=None) > 0 and np.nanmax(sizes) > UNLIKE * np.nanmin(sizes))


def _is_series(model: Model, rows: int) -> bool:
    is_dated = model.label is not None and model.dataset.columns[model.label].kind is Kind.DATE
    return is_dated and len(model.rows) >= LEAST_DATES and _roughness(model.original(model.rows[-rows:])) < PERSISTENT
