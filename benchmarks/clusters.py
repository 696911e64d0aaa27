"""Choosing and fitting clusters, against scikit-learn's k-means over the same range with a sampled silhouette."""

import time

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

import pca_dash
from benchmarks import measure
from pca_dash.core.interpret.clusters import JUDGED_ROWS, TRIED

KEPT = 5


def _usual(scores):
    fits = [KMeans(number, n_init=10, random_state=0).fit(scores) for number in TRIED]
    return {
        fit.n_clusters: (fit.inertia_, silhouette_score(scores, fit.labels_, sample_size=JUDGED_ROWS)) for fit in fits
    }


def run(seed, shapes):
    measure.heading("Theirs / ours, ms", "Choose and fit", "Clusters, theirs / ours", "Our inertia over theirs")
    for rows, columns in shapes or [(300, 10), (10_000, 20), (1_000_000, 20)]:
        rng = np.random.default_rng(seed)
        table = rng.normal(0, 1.2, (4, columns))[rng.integers(0, 4, rows)] + rng.normal(size=(rows, columns))
        dataset = pca_dash.read(table)
        scores = np.ascontiguousarray(pca_dash.fit(dataset, components=KEPT).scores)
        started = time.perf_counter()
        theirs = _usual(scores)
        between = time.perf_counter()
        found = pca_dash.fit(dataset, components=KEPT, clusters="auto").clusters
        times = 1000 * (between - started), 1000 * (time.perf_counter() - between)
        inertia, number = np.sum((scores - found.centres[found.codes]) ** 2), len(found.sizes)
        measure.row(
            measure.shape_name(rows, columns),
            measure.versus(*times, 2 * (rows >= 1e6)),
            f"{max(theirs, key=lambda tried: theirs[tried][1])} / {number}",
            f"{inertia / theirs[number][0]:.4f}" if number in theirs else "",
        )
