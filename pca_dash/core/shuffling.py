"""Tables with every column shuffled, which keep each variable's values and lose all that relates them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pca_dash.tables.arrays import Array, constant_columns

SEED = 0
MOST_RUNS, LEAST_RUNS = 100, 3
MOST_CELLS = 1.2e7  # shuffled in all runs together; a run's eigenvalues count as cells too
LEAST_SAMPLE = 1000
ROWS_A_ROTATION = 20  # so that two runs seldom pair two columns in the same way
STACK_CELLS = 200_000


class Effort(NamedTuple):
    rows: int  # shuffled in a run; fewer than there are if the table is very tall
    runs: int
    cells: float


def effort(n: int, p: int) -> Effort:
    """It depends on the shape alone, so that every machine gets the same answer."""
    rows = min(n, max(LEAST_SAMPLE, 20 * p))
    short = min(rows, p)
    cells = rows * p * (1 + short / 600) + short**3 / 100
    runs = int(np.clip(MOST_CELLS / cells, LEAST_RUNS, MOST_RUNS))
    return Effort(rows, runs, runs * cells)


def centred(rows: Array) -> Array:
    """About the means of the observed values, with zero for each gap."""
    gaps = np.isnan(rows)
    if not gaps.any():
        return np.asarray(rows - rows.mean(0))
    values = np.where(gaps, 0, rows)
    values -= values.sum(0) / np.maximum(len(rows) - gaps.sum(0), 1)
    values[gaps] = 0
    return values


def _mixes(columns: Array, runs: int) -> Iterator[Array]:
    """Stacks of copies with each column in a random order.

    Shuffled columns that are each rotated by a random amount are as unrelated as before, at a tenth of the cost.
    """
    rng, (p, n) = np.random.default_rng(SEED), columns.shape
    rotations = int(np.clip(n // ROWS_A_ROTATION, 1, runs))
    twice = np.tile(columns, (max(1, min(-(-runs // rotations), STACK_CELLS // columns.size)), 1, 2))
    windows = np.lib.stride_tricks.sliding_window_view(twice, n, axis=2)
    for turn, done in enumerate(range(0, runs, len(twice))):
        if turn % rotations == 0:
            twice[..., n:] = rng.permuted(twice[..., :n], axis=2, out=twice[..., :n])
        yield windows[np.arange(len(twice))[:, None], np.arange(p), rng.integers(0, n, (len(twice), p))][: runs - done]


def _shuffles(columns: Array, gaps: Array, runs: int) -> Iterator[Array]:
    """Gaps are zero and stay where they are, since rows that share gaps look alike even in pure noise."""
    if not gaps.any():
        yield from _mixes(columns, runs)
        return
    places = np.flatnonzero(~gaps)
    for mixed in _mixes(np.where(gaps, np.nan, columns), runs):
        tables = np.zeros_like(mixed)
        for table, values in zip(tables.reshape(len(mixed), -1), mixed.reshape(len(mixed), -1), strict=True):
            table[places] = values.compress(values == values)
        yield tables


def correlations(sample: Array, n: int) -> Array:
    """A correlation matrix of n rows for each run. They serve every scaling and every choice of variables."""
    rows, p = sample.shape
    columns, gaps = np.ascontiguousarray(centred(sample).T), np.isnan(sample).T
    flat = constant_columns(sample)  # these may vary outside the sample
    columns[flat], gaps[flat] = centred(np.random.default_rng(SEED).normal(size=(rows, flat.sum()))).T, False
    columns /= np.abs(columns).max(1, keepdims=True)
    columns /= np.linalg.norm(columns, axis=1, keepdims=True)
    shuffles = _shuffles(columns.astype(np.float32), gaps, effort(n, p).runs)
    found = np.concatenate([tables @ tables.transpose(0, 2, 1) for tables in shuffles])
    # Shuffled correlations have variance 1 / (n - 1), so a sample's shrink to stand for all the rows.
    found *= np.sqrt((rows - 1) / (n - 1))
    found[:, np.arange(p), np.arange(p)] = 1
    return found


def wide_eigenvalues(scaled: Array) -> Array:
    """For each run, in rising order, of a centred table with more columns than rows. Its gaps are NaN."""
    (n, p), gaps = scaled.shape, np.isnan(scaled)
    shuffles = _shuffles((centred(scaled) if gaps.any() else scaled).T, gaps.T, effort(n, p).runs)
    return np.concatenate([np.linalg.eigvalsh(tables.transpose(0, 2, 1) @ tables) / (n - 1) for tables in shuffles])


def _by_source(sample: Array, weights: Array, sources: Array, deviation: Array, runs: int) -> Iterator[Array]:
    """Columns of one source move together, and the weights stay. Each comes weighted, with its deviation as length."""
    rng, columns = np.random.default_rng(SEED), np.ascontiguousarray(sample.T)
    orders = np.tile(np.arange(len(sample)), (sources.max() + 1, 1))
    for _ in range(runs):
        mixed = np.take_along_axis(columns, rng.permuted(orders, axis=1, out=orders)[sources], axis=1)
        mixed -= (mixed @ weights / weights.sum())[:, None]
        mixed *= np.sqrt(weights)
        lengths = np.linalg.norm(mixed, axis=1)
        yield mixed * (deviation / np.where(lengths > 0, lengths, 1))[:, None]


def by_source(sample: Array, weights: Array, worth: float, sources: Array, covariance: Array, runs: int) -> Array:
    """Rising eigenvalues for each run. `sample` is of a table with this `covariance`, and so many effective rows."""
    shrink = np.sqrt(max(effective_rows(weights) - 1, 1) / max(worth - 1, 1))
    shuffles = _by_source(sample, weights, sources, np.sqrt(covariance.diagonal()), runs)
    same = sources == sources[:, None]
    return np.array([np.linalg.eigvalsh(np.where(same, covariance, mixed @ mixed.T * shrink)) for mixed in shuffles])


def wide_by_source(table: Array, weights: Array, sources: Array, deviation: Array, runs: int) -> Array:
    return np.array(
        [np.linalg.eigvalsh(mixed.T @ mixed) for mixed in _by_source(table, weights, sources, deviation, runs)]
    )


def effective_rows(weights: Array) -> float:
    """As many rows of equal weight would give as precise a mean (Kish, 1965)."""
    return float(weights.sum() ** 2 / (weights @ weights))
