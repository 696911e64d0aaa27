"""Rules for the number of components."""

from dataclasses import dataclass

import numpy as np

from pca_dash.core.model import Model
from pca_dash.tables.dataset import Array
from pca_dash.tables.draft import constant_columns, spread

SEED = 0
MOST_RUNS, LEAST_RUNS = 100, 5
MOST_CELLS = 1e7  # shuffled in all runs together; a run's eigenvalues count as cells too
INSTANT_CELLS = 1e6
LEAST_SAMPLE = 2000


@dataclass(frozen=True, eq=False)
class Shuffled:
    """Parallel analysis: the 95th percentile of each eigenvalue when every column is shuffled."""

    eigenvalues: Array
    runs: int
    rows: int  # shuffled in a run; fewer than were fitted if the table is very tall
    suggested: int


def _effort(model: Model) -> tuple[int, int, float]:
    n, p = len(model.rows), len(model.variables)
    rows = min(n, max(LEAST_SAMPLE, 20 * p))
    short = min(rows, p)
    cells = rows * p * (1 + short / 600) + short**3 / 100
    runs = int(np.clip(MOST_CELLS / cells, LEAST_RUNS, MOST_RUNS))
    return rows, runs, runs * cells


def is_instant(model: Model) -> bool:
    return model.knows("shuffled") or _effort(model)[2] <= INSTANT_CELLS


def shuffled(model: Model) -> Shuffled:
    return model.remember("shuffled", lambda: _shuffle(model))


def _shuffle(model: Model) -> Shuffled:
    n, p = len(model.rows), len(model.variables)
    rows, runs, _ = _effort(model)
    rng = np.random.default_rng(SEED)
    columns = np.ascontiguousarray(model.scaled(model.prepared.matrix(spread(n, rows))).T)
    deviation = model.decomposition.deviation
    if rows < n:
        flat = constant_columns(columns.T)  # those that vary only outside the sample
        columns[flat] = rng.normal(size=(flat.sum(), rows))
        columns -= columns.mean(1, keepdims=True)
        columns *= (deviation / columns.std(1, ddof=1))[:, None]
    draws = []
    batch = max(1, min(runs, 500_000 // columns.size))
    for done in range(0, runs, batch):
        tables = np.repeat(columns[None], min(batch, runs - done), axis=0)
        rng.permuted(tables, axis=2, out=tables)
        turned = tables.transpose(0, 2, 1)
        products = (tables @ turned if p <= rows else turned @ tables) / (rows - 1)
        if rows < n:
            # Shuffled correlations have variance 1 / (n - 1), so a sample's shrink to stand for all the rows.
            products *= np.sqrt((rows - 1) / (n - 1))
            products[:, np.arange(p), np.arange(p)] = deviation**2
        draws.append(np.linalg.eigvalsh(products)[:, ::-1][:, : model.rank])
    found = np.concatenate(draws)
    # A few runs cannot show a 95th percentile directly; tables that allow so few have nearly normal eigenvalues.
    line = np.quantile(found, 0.95, axis=0) if runs >= 40 else found.mean(0) + 2 * found.std(0, ddof=1)
    above = model.eigenvalues > line * (1 + 1e-9)
    return Shuffled(line, runs, rows, model.rank if above.all() else int(above.argmin()))


def elbow(model: Model) -> int:
    """The components before the point of the scree that lies furthest below the line between its ends."""
    values = model.eigenvalues[:50]
    return max(1, int(np.argmax(np.linspace(values[0], values[-1], len(values)) - values)))


def for_threshold(model: Model, threshold: float) -> int | None:
    """None if it takes more components than were computed."""
    reached = np.cumsum(model.shares) >= threshold - 1e-12
    return int(reached.argmax()) + 1 if reached.any() else None if model.decomposition.truncated else model.rank


def above_one(model: Model) -> int | None:
    """Kaiser's rule, which makes sense for standardised variables only."""
    return int(np.sum(model.eigenvalues > 1 + 1e-12)) if model.key.power == 1 else None
