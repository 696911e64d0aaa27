"""Whether a table of measurements looks like data that its field prepares in another way."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from pca_dash.core.model import Model
from pca_dash.core.options import DataKind
from pca_dash.core.preprocess.roles import wavelengths
from pca_dash.tables.arrays import Array, moments, spread
from pca_dash.tables.columns import Kind
from pca_dash.tables.notes import Question, Topic
from pca_dash.tables.parsing.dates import YEARS

SAMPLE_CELLS, LEAST_SAMPLE, MOST_SAMPLE = 50_000, 8, 300  # the last two are rows
LEAST_FEATURES, LARGE_COUNT, UNEVEN = 30, 255, 5  # past a pixel's range; the common features' mean over the usual one
MOSTLY = 0.9
WHOLES, NEARLY_WHOLE, LEAST_PARTS = (1, 100, 1000, 1e6), 0.03, 3
LARGE_STEP = 0.8  # a quantile
LEAST_BANDS, SMOOTH = 30, 0.12
MOST_YEARS = 250
LEAST_DATES, PERSISTENT = 30, 0.2
OFFERS: dict[DataKind, str] = {
    "counts": "These look like counts of reads or individuals. Correct for each sample's depth, and fit the most "
    "variable features on a log scale?",
    "composition": "The rows add up to one whole, so no part can rise unless another falls. Fit their log-ratios?",
    "spectra": "The rows look like spectra. Show them as lines, and prepare them as spectra?",
    "series": "The rows follow each other in time, so trends steer the picture. Fit the changes from date to date?",
}


def question(model: Model) -> Question | None:
    key, dataset = model.key, model.dataset
    if key.kind != "measurements" or key.steps or dataset.indicators:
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
    is_closed = totals.std() < np.sqrt(np.nansum(moments(sample)[1]))  # more even than unrelated parts would make them
    return bool(is_closed and any(np.mean(np.abs(totals / whole - 1) < NEARLY_WHOLE) >= MOSTLY for whole in WHOLES))


def _is_series(model: Model, rows: int) -> bool:
    is_dated = model.label is not None and model.dataset.columns[model.label].kind is Kind.DATE
    return is_dated and len(model.rows) >= LEAST_DATES and _roughness(model.original(model.rows[-rows:])) < PERSISTENT
