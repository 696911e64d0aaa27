"""Tables with every column shuffled, which keep each variable's values and lose all that relates them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pca_dash.tables.arrays import Array, constant_columns

SEED = 0
MOST_RUNS, LEAST_RUNS = 100, 3
MOST_CELLS = 1.2e7  # shuffled in all runs together; a run's eigenvalues count as cells too
LEAST_SAMPLE = 1000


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


def _shuffles(columns: Array, gaps: Array, runs: int) -> Iterator[Array]:
    """Stacks of shuffled copies. Each overwrites the last.

    Gaps are zero and stay where they are, since rows that share gaps look alike even in pure noise.
    """
    rng = np.random.default_rng(SEED)
    tables = np.repeat(columns[None], max(1, min(runs, 200_000 // columns.size)), axis=0)
    if not gaps.any():
        for done in range(0, runs, len(tables)):
            yield rng.permuted(tables, axis=2, out=tables)[: runs - done]
        return
    marked, places = np.where(gaps, np.nan, tables), np.flatnonzero(np.broadcast_to(~gaps, tables.shape))
    for done in range(0, runs, len(tables)):
        mixed = rng.permuted(marked, axis=2, out=marked).ravel()
        tables.reshape(-1)[places] = mixed.compress(mixed == mixed)
        yield tables[: runs - done]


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
    """For each run, in rising order, of a table with more columns than rows. Its gaps are NaN."""
    n, p = scaled.shape
    shuffles = _shuffles(centred(scaled).T, np.isnan(scaled).T, effort(n, p).runs)
    return np.concatenate([np.linalg.eigvalsh(tables.transpose(0, 2, 1) @ tables) / (n - 1) for tables in shuffles])
