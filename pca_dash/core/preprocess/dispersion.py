"""How much more counts vary than by Poisson's chance: each feature's dispersion, and its trend over their means."""

import numpy as np

from pca_dash.tables.arrays import Array, moments, spread

WELL_COUNTED, ENOUGH_FEATURES = 5, 50  # the mean from which a feature informs the trend, if there are so many such
FEATURES, SAMPLES = 1000, 60  # that the trend is fitted to, at most
LEAST, MOST = 1e-6, 50  # dispersion
GRID = 14  # points, which on the second pass find a dispersion to a tenth
FAR_ABOVE = 15  # times the trend: such a feature differs between samples, and is no noise
MOST_ROUNDS = 30


def dispersion_trend(rows: Array, factors: Array) -> tuple[float, float]:
    """a and b of dispersion = a + b / mean. `rows` have been divided by their size `factors`."""
    means = moments(rows)[0] if np.isnan(rows.sum()) else rows.mean(0)
    features = np.flatnonzero(means > WELL_COUNTED)
    features = features if len(features) >= ENOUGH_FEATURES else np.flatnonzero(means > 0)
    features = features[np.argsort(means[features], kind="stable")]
    features = features[np.linspace(0, len(features) - 1, min(len(features), FEATURES)).round().astype(int)]
    some = spread(len(rows), SAMPLES)
    found = _dispersions(rows[np.ix_(some, features)] * factors[some, None], np.outer(factors[some], means[features]))
    informs = found > LEAST
    return _gamma_regression(found[informs], means[features][informs]) if informs.any() else (LEAST, 0)


def _dispersions(counts: Array, expected: Array) -> Array:
    """By negative binomial likelihood with Cox and Reid's adjustment: the best of a grid, then of a finer one."""
    from scipy.special import gammaln

    known = ~np.isnan(counts)
    counts, best = np.where(known, counts, 0), np.full(counts.shape[1], np.log(LEAST * MOST) / 2)

    def likelihood(dispersion: Array) -> Array:
        size, ratio = 1 / dispersion, 1 + expected * dispersion
        each = gammaln(counts + size) - gammaln(size) + counts * np.log(dispersion) - (counts + size) * np.log(ratio)
        return np.asarray(np.sum(each * known, axis=0) - np.log(np.sum(expected / ratio * known, axis=0) + 1e-300) / 2)

    for reach in np.log(MOST / LEAST) / 2 * np.array([1, 2 / GRID]):
        grid = best + np.linspace(-reach, reach, GRID)[:, None]
        best = grid[np.argmax([likelihood(np.exp(logs)) for logs in grid], axis=0), np.arange(len(best))]
    return np.asarray(np.exp(best))


def _gamma_regression(observed: Array, means: Array) -> tuple[float, float]:
    """By reweighted least squares."""
    terms, found = np.column_stack([np.ones(len(means)), 1 / means]), np.array([np.median(observed), 1])
    for _ in range(MOST_ROUNDS):
        trend = terms @ found
        weights = (observed < FAR_ABOVE * trend) / trend
        before, found = found, np.maximum(np.linalg.lstsq(terms * weights[:, None], observed * weights)[0], LEAST)
        if np.abs(np.log(found / before)).max() < 1e-4:
            break
    return float(found[0]), float(found[1])
