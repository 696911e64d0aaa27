"""95% intervals for eigenvalues and loadings, from resampled rows."""

from collections.abc import MutableMapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from pca_dash.core.decompose import refit
from pca_dash.core.diagnostics.assumptions import why_absent
from pca_dash.core.model import Model
from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array

SEED = 0
MOST_COMPONENTS = 10
MOST_RUNS, LEAST_RUNS = 400, 40
WORK = 8e10  # multiplications in all runs together
INSTALMENTS = 20
BUNDLES, BUNDLE_ABOVE, BUNDLE_VARIABLES = 400, 4000, 200
Instalments = MutableMapping[int, Array]  # those that are done, by number
Z = 1.959964


@dataclass(frozen=True, eq=False)
class Intervals:
    """Lower and upper bounds along the first axis."""

    eigenvalues: Array
    loadings: Array
    runs: int


def why_none(model: Model) -> str:
    return why_absent(model, "bootstrap intervals")


def _is_bundled(model: Model) -> bool:
    return len(model.rows) > BUNDLE_ABOVE and len(model.variables) <= BUNDLE_VARIABLES


def _runs_per_instalment(model: Model) -> int:
    n, p = len(model.rows), len(model.variables)
    work = (BUNDLES if _is_bundled(model) else n) * p * (min(n, p) + 200)
    return int(np.clip(WORK / work, LEAST_RUNS, MOST_RUNS)) // INSTALMENTS


def _done(model: Model, kept: int, shared: Instalments | None) -> Instalments:
    return model.remember(("resamples", kept), dict[int, Array]) if shared is None else shared


def advance(model: Model, kept: int, shared: Instalments | None = None) -> float:
    """Do some more of the work, and say what share is done. This lets a page show progress between requests."""
    kept = min(kept, MOST_COMPONENTS)
    if model.knows(("intervals", kept)):
        return 1
    done = _done(model, kept, shared)
    if (number := min(set(range(INSTALMENTS)) - set(done), default=None)) is not None:
        done[number] = _instalment(model, kept, number)  # harmless if another thread got there first
    return len(done) / INSTALMENTS


def intervals(model: Model, kept: int, shared: Instalments | None = None) -> Intervals:
    if why := why_none(model):
        raise InputError(why)
    kept = min(kept, MOST_COMPONENTS)

    def build() -> Intervals:
        before = map(_done(model, kept, shared).get, range(INSTALMENTS))
        done = [_instalment(model, kept, number) if sums is None else sums for number, sums in enumerate(before)]
        runs = INSTALMENTS * _runs_per_instalment(model)
        mean, square = np.sum(done, axis=0) / runs
        error = np.sqrt(np.maximum(square - mean**2, 0) * runs / (runs - 1)) / _observed_shares(model)[:, None]
        n = len(model.rows)
        reach = np.array([-1, 1])[:, None, None] * error * Z * (1 + 2.5 / n)  # few rows resample too narrowly
        # Resampling overstates the leading eigenvalues as much as sampling does, so that bias is taken off.
        eigenvalues = model.eigenvalues[:kept] * np.exp(reach[:, 0] - mean[0])
        loadings = model.decomposition.loadings(np.arange(kept))
        return Intervals(eigenvalues, np.clip(loadings + reach[:, 1:], -1, 1), runs)

    found = model.remember(("intervals", kept), build)
    return Intervals(found.eigenvalues, np.sort(found.loadings * model.signs(range(kept)), axis=0), found.runs)


def _observed_shares(model: Model) -> Array:
    """Of all cells, and then of each variable's.

    A resample takes filled cells for evidence, and for less noisy than real ones. Each costs the root of this share.
    """
    fill, picked = model.prepared.complete.fill, model.prepared.picked
    shares = 1 - fill.cells.mean(0)[picked] if fill else np.ones(len(picked))
    return np.append(shares.mean(), shares)


def _instalment(model: Model, kept: int, number: int) -> Array:
    """Sums and sums of squares of the changes: in the log eigenvalues (first row), and in the loadings."""
    from scipy.optimize import linear_sum_assignment

    rng = np.random.default_rng([SEED, number])
    reference = model.decomposition.loadings(np.arange(kept))
    if _is_bundled(model):
        resample = partial(_resample_bundles, model.remember("bundles", lambda: _bundles(model)))
    else:
        resample = partial(_resample_rows, np.ascontiguousarray(model.prepared.matrix()))
    widening = model.scaling.spread / model.prepared.complete.reduced.deviation[model.prepared.picked]
    moments = np.zeros((2, len(reference) + 1, kept))
    for _ in range(_runs_per_instalment(model)):
        found, vectors = resample(model.key.power, widening, rng, kept + 3)
        agreement = reference.T @ vectors
        ours, theirs = linear_sum_assignment(-np.abs(agreement))
        change = np.zeros(moments.shape[1:])
        change[0, ours] = np.log(np.maximum(found[theirs] / model.eigenvalues[ours], 1e-6))
        change[1:, ours] = vectors[:, theirs] * np.where(agreement[ours, theirs] < 0, -1, 1) - reference[:, ours]
        moments += [change, change**2]
    return moments


def _resample_rows(
    matrix: Array, power: float, widening: Array, rng: np.random.Generator, most: int
) -> tuple[Array, Array]:
    while not (found := refit(matrix[rng.integers(0, len(matrix), len(matrix))], power, widening)):
        pass
    fit, varying = found
    most = min(most, len(fit.eigenvalues))
    vectors = np.zeros((matrix.shape[1], most))
    vectors[varying] = fit.loadings(np.arange(most))
    return fit.eigenvalues[:most], vectors


def _bundles(model: Model) -> Array:
    """The cross-products of random bundles of rows. Resampling these does the same at a fraction of the cost."""
    products = []
    for rows in np.array_split(np.random.default_rng(SEED).permutation(len(model.rows)), BUNDLES):
        centred = model.prepared.matrix(np.sort(rows)) - model.scaling.mean
        with_ones = np.column_stack([np.ones(len(rows)), centred])
        products.append(with_ones.T @ with_ones)
    return np.array(products)


def _resample_bundles(
    bundles: Array, power: float, widening: Array, rng: np.random.Generator, most: int
) -> tuple[Array, Array]:
    total = np.tensordot(np.bincount(rng.integers(0, BUNDLES, BUNDLES), minlength=BUNDLES), bundles, 1)
    n, sums = total[0, 0], total[0, 1:]
    covariance = (total[1:, 1:] - np.outer(sums, sums) / n) / (n - 1)
    scale = (widening * np.sqrt(np.where(covariance.diagonal() > 0, covariance.diagonal(), 1))) ** power
    values, vectors = np.linalg.eigh(covariance / np.outer(scale, scale))
    return values[::-1][:most], vectors[:, ::-1][:, :most]
