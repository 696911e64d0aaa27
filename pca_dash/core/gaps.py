"""What to do about gaps, and filling them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pca_dash.core.options import Missing
from pca_dash.tables.dataset import Array

AUTO_DROP_SHARE = 0.10
MOST_RANK = 10
TOLERANCE = 1e-3  # of the change in the filled cells, in standard deviations
WORK = 3e9  # cells times rounds


@dataclass(frozen=True)
class Plan:
    method: Literal["drop", "mean", "pca"]
    rows: Array  # masks of what is kept
    columns: Array
    filled: int


def plan(missing: Array, method: Missing) -> Plan:
    """`missing` marks the gaps in the variables."""
    rows, columns = missing.shape
    complete = ~np.any(missing, axis=1)
    if method == "drop" or (method == "auto" and rows - complete.sum() <= AUTO_DROP_SHARE * rows):
        return Plan("drop", complete, np.ones(columns, bool), 0)
    most = 0.5 if method == "auto" else 1 - 1e-12
    kept_columns = missing.sum(0) <= most * rows
    per_row = (missing if kept_columns.all() else missing[:, kept_columns]).sum(1)
    kept_rows = per_row <= most * kept_columns.sum()
    return Plan("mean" if method == "mean" else "pca", kept_rows, kept_columns, int(per_row[kept_rows].sum()))


def fill_with_means(matrix: Array) -> tuple[Array, Array]:
    """Fill in place, and give the row and the column of each filled cell."""
    columns, rows = np.nonzero(np.isnan(matrix.T))
    matrix[rows, columns] = 0
    matrix[rows, columns] = (matrix.sum(0) / (len(matrix) - np.bincount(columns, minlength=matrix.shape[1])))[columns]
    return rows, columns


def fill_by_pca(matrix: Array) -> int:
    """Regularised iterative PCA (Josse and Husson, 2012), in place. Gives the rank that it used.

    The columns are standardised for this, so that the fills do not depend on their units.
    """
    rows, columns = fill_with_means(matrix)
    n, p = matrix.shape
    centre = matrix.mean(0)
    work = np.asfortranarray(matrix - centre)
    unit = np.sqrt(np.einsum("ij,ij->j", work, work) / (n - 1))
    work /= unit
    cells, places = work.T.reshape(-1), columns * n + rows
    bounds = np.searchsorted(columns, np.arange(p + 1))
    model = _Model(work)
    for _ in range(int(np.clip(WORK / work.size, 10, 300))):
        scores, loadings, mean = model.refit()
        if n > p:
            spans = zip(bounds[:-1], bounds[1:], loadings, strict=True)
            fitted = np.concatenate([scores.take(rows[start:end], axis=0) @ weights for start, end, weights in spans])
        else:
            fitted = np.einsum("ij,ij->i", scores[rows], loadings[columns])
        fitted += mean[columns]
        change = fitted - cells[places]
        cells[places] = fitted
        if change @ change < TOLERANCE**2 * len(change):
            break
    matrix[rows, columns] = cells[places] * unit[columns] + centre[columns]
    return model.rank


class _Model:
    """The shrunken low-rank fit of a table whose gaps keep changing."""

    def __init__(self, work: Array) -> None:
        self.work, self.rank = work, 0
        self.basis: Array | None = None

    def refit(self) -> tuple[Array, Array, Array]:
        work, (n, p) = self.work, self.work.shape
        mean = np.ones(n) @ work / n
        spread = np.sqrt((np.einsum("ij,ij->j", work, work) - n * mean**2) / (n - 1))

        def times(vectors: Array) -> Array:
            weights = vectors / spread[:, None]
            return np.asarray(work @ weights - mean @ weights)

        # One step of subspace iteration a round keeps up with the fills, at a fraction of an SVD's cost.
        if self.basis is None:
            self.basis = np.random.default_rng(0).normal(size=(p, min(MOST_RANK + 5, n - 1, p)))
        for _ in range(1 if self.rank else 4):
            self.basis = np.linalg.qr((times(self.basis).T @ work).T / spread[:, None])[0]
        scores = times(self.basis)
        eigenvalues, turn = np.linalg.eigh(scores.T @ scores / (n - 1))
        eigenvalues, turn = eigenvalues[::-1], turn[:, ::-1]
        size = min(n - 1, p)
        if not self.rank:
            # Count the eigenvalues too large to be noise, were all the variance from there on only noise.
            left = (p - eigenvalues.cumsum() + eigenvalues) / (p - np.arange(len(eigenvalues)))
            stands_out = np.append(eigenvalues > 1.1 * left * (1 + np.sqrt(p / n)) ** 2, False)
            self.rank = min(max(int(stands_out.argmin()), 2), MOST_RANK, max(size // 2, 1))
        rank = self.rank
        kept, turn = eigenvalues[:rank], turn[:, :rank]
        self.basis = self.basis @ turn
        noise = (p - kept.sum()) / max(size - rank, 1)  # the mean of the other eigenvalues
        shrink = np.clip(1 - noise / np.maximum(kept, 1e-300), 0, 1)
        return scores @ turn, self.basis * shrink * spread[:, None], mean
