"""Whether logarithms would make the variables more nearly bell-shaped."""

import numpy as np

from pca_dash.core.diagnostics import outliers
from pca_dash.core.model import Model
from pca_dash.tables.arrays import Array, spread
from pca_dash.tables.notes import Note, Question, Rank, Topic

STRONG, CLEAR = 2, 0.7  # skewnesses: enough to steer the picture, and to put rows past the limits
LEAST_ROWS, MANY_FEATURES = 20, 100  # fewer rows of so many variables are judged together


def as_cause_of_outliers(model: Model, kept: int) -> Note | None:
    if _is_settled(model) or outliers.of_fitted_rows(model, kept).level.max() < outliers.LEVELS.index("extreme"):
        return None
    text = "Many variables are skewed, which is enough to make sound rows look extreme."
    return (
        Note(text, Rank.WARNING, "Take logarithms", {"log": True}) if _logs_would_help(_sample(model), CLEAR) else None
    )


def question(model: Model) -> Question | None:
    if len(model.rows) >= LEAST_ROWS:
        said, sample = "Many variables are strongly skewed, so a few large values steer the picture", _sample(model)
    elif len(model.variables) > MANY_FEATURES:
        said, sample = "The values differ greatly in size, as counts and intensities do", _sample(model).reshape(-1, 1)
    else:
        return None
    is_asked = not _is_settled(model) and _logs_would_help(sample, STRONG)
    return Question(Topic.SKEW, f"{said}. Take logarithms?", {"log": True}) if is_asked else None


def _is_settled(model: Model) -> bool:
    """By logarithms, or by the steps of a kind of data."""
    key = model.key
    return bool(key.log or key.log_column or key.is_amounts or key.is_ordered)


def _sample(model: Model) -> Array:
    numbers = np.flatnonzero(~model.is_level)
    return model.original(model.rows[spread(len(model.rows), 1000)], numbers[spread(len(numbers), 200)])


def _logs_would_help(sample: Array, least: float) -> bool:
    """A third of the columns have at least this skewness, and a logarithm halves it."""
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
