"""k-means on the kept scores. The search runs on a sample, and only the last steps on all rows."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from pca_dash.core.model import Model
from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array, spread

SEED = 0
TRIED = range(2, 9)
SEARCHED_ROWS, JUDGED_ROWS, CLOUD_ROWS = 5000, 2500, 600  # for the starts, a silhouette, and a simulated cloud
STARTS, LAST_STARTS, CLOUD_STARTS = 10, 40, 2
SAME = 0.9  # the share of the rows that keep their cluster, if its name is to hold
CLOUDS, BEYOND = 12, 3  # and how many of their standard deviations a silhouette must lie above their mean


@dataclass(frozen=True, eq=False)
class Clusters:
    rows: Array  # positions in the table as read
    codes: Array  # for each of those; 0 is the largest
    centres: Array  # in scores with their usual signs
    silhouette: float | None  # None for a single cluster
    tried: dict[int, float]  # the silhouette of each number, if it was chosen for the user
    chance: float | None  # what a single cloud may reach

    @property
    def sizes(self) -> list[int]:
        return list(np.bincount(self.codes).tolist())

    def is_like(self, other: Clusters) -> bool:
        """Whether nearly all rows have the same number in both."""
        if self is other:
            return True
        _, ours, theirs = np.intersect1d(self.rows, other.rows, assume_unique=True, return_indices=True)
        return len(self.centres) == len(other.centres) and bool(
            np.sum(self.codes[ours] == other.codes[theirs]) > SAME * len(ours)
        )


def find(model: Model, kept: int, wanted: Literal["auto"] | int) -> Clusters:
    def search() -> Clusters:
        scores = np.ascontiguousarray(model.scores(range(kept)) * model.signs(range(kept)))
        return _find(model.rows, scores, np.ones(len(scores)) if model.weights is None else model.weights, wanted)

    return model.remember(("clusters", kept, wanted), search)


def _find(rows: Array, scores: Array, weights: Array, wanted: Literal["auto"] | int) -> Clusters:
    some = spread(len(scores), SEARCHED_ROWS)
    sample, judged = scores[some], spread(len(some), JUDGED_ROWS)
    distances, most = _distances(sample[judged]), len(np.unique(sample.round(9 - _decade(sample)), axis=0)) - 1
    tried, chance, number = {}, None, 1
    if wanted == "auto":
        fits = {k: _k_means(sample, weights[some], k, STARTS) for k in TRIED if k <= most}
        if tried := {k: _silhouette(distances, fit.labels_[judged]) for k, fit in fits.items()}:
            best = max(tried, key=tried.__getitem__)
            chance = _by_chance(sample.std(0), min(len(sample), CLOUD_ROWS), best)
            number = best if tried[best] > chance else 1
    elif (number := wanted) > max(most, 1):
        raise InputError(f"So few different rows make at most {max(most, 1)} clusters, and not {number}.")
    if number == 1:
        return Clusters(rows, np.zeros(len(scores), np.uint8), np.zeros((1, scores.shape[1])), None, tried, chance)
    fit = _k_means(sample, weights[some], number, LAST_STARTS)
    if len(some) < len(scores):
        fit = _k_means(scores, weights, number, 1, init=fit.cluster_centers_, copy_x=False)
    order = np.argsort(-np.bincount(fit.labels_, minlength=number), kind="stable")
    codes = np.argsort(order).astype(np.uint8)[fit.labels_]
    return Clusters(
        rows, codes, fit.cluster_centers_[order], _silhouette(distances, codes[some][judged]), tried, chance
    )


def _decade(values: Array) -> int:
    return int(np.log10(np.abs(values).max()))


def _k_means(rows: Array, weights: Array | None, number: int, starts: int, **more: Any) -> Any:
    from sklearn.cluster import KMeans

    return KMeans(number, n_init=starts, random_state=SEED, **more).fit(rows, sample_weight=weights)


def _by_chance(deviations: Array, rows: int, number: int) -> float:
    """In normal clouds of this shape: with that many clusters, or with the two or three that suit a cloud best."""
    rng, found = np.random.default_rng(SEED), []
    for _ in range(CLOUDS):
        cloud = rng.normal(size=(rows, len(deviations))) * deviations
        distances = _distances(cloud)
        numbers = {k for k in (2, 3, number) if k < rows}
        found.append(max(_silhouette(distances, _k_means(cloud, None, k, CLOUD_STARTS).labels_) for k in numbers))
    return float(np.mean(found) + BEYOND * np.std(found, ddof=1))


def _distances(rows: Array) -> Array:
    from scipy.spatial.distance import cdist

    return np.asarray(cdist(rows, rows))


def _silhouette(distances: Array, codes: Array) -> float:
    """scikit-learn's would check the distances anew each time, which takes longer than all else."""
    members = np.equal.outer(codes, np.unique(codes))
    if members.shape[1] < 2:
        return 0
    sizes, sums = members.sum(0), distances @ members.astype(float)
    others = members @ sizes - 1
    within, nearest = sums[members] / np.maximum(others, 1), np.where(members, np.inf, sums / sizes).min(1)
    return float(np.mean(np.where(others > 0, (nearest - within) / np.maximum(np.maximum(within, nearest), 1e-300), 0)))
