"""Whether logarithms would make the variables more nearly bell-shaped."""

import numpy as np

from pca_dash.core.diagnostics import outliers
from pca_dash.core.model import Model
from pca_dash.tables.arrays import Array, spread
from pca_dash.tables.notes import Note, Rank

STRONG, CLEAR = 2, 0.7  # skewnesses: enough to steer the picture, and to put rows past the limits


def as_cause_of_outliers(model: Model, kept: int) -> Note | None:
    if outliers.of_fitted_rows(model, kept).level.max() < outliers.LEVELS.index("extreme"):
        return None
    text = "Many variables are skewed, which is enough to make sound rows look extreme. Take logarithms?"
    return Note(text, Rank.WARNING, "Take logs", {"log": True}) if logs_would_help(model, CLEAR) else None


def logs_would_help(model: Model, least: float) -> bool:
    """A third of the variables have at least this skewness, and a logarithm halves it."""
    if model.key.log:
        return False
    n, p = len(model.rows), len(model.variables)
    sample = model.original(model.rows[spread(n, 1000)], spread(p, 200))
    if n < 20:  # few samples of many counts are judged together
        sample = sample.reshape(-1, 1) if p > 100 else sample[:, :0]
    low, high = np.fmin.reduce(sample), np.fmax.reduce(sample)
    values = sample[:, (low >= 0) & (high > low)]
    if not values.size or not (skewed := (before := _skewness(values)) > least).any():
        return False
    after = _skewness(np.log(values + np.where(values > 0, values, np.inf).min(0) / 2))
    return bool(np.sum(skewed & (np.abs(after) < before / 2)) >= sample.shape[1] / 3)


def _skewness(values: Array) -> Array:
    with np.errstate(all="ignore"):
        standard = (values - np.nanmean(values, 0)) / np.nanstd(values, 0)
        return np.asarray(np.nanmean(standard * standard * standard, axis=0))
