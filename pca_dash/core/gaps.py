"""What to do about gaps, and filling them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pca_dash.core.options import Missing
from pca_dash.tables.arrays import Array

AUTO_DROP_SHARE = 0.10
MOST_RANK = 10
TOLERANCE = 2e-3  # of the filled cells, in standard deviations
ROUGH = 0.1  # and on the way up through the ranks, as a share of the noise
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
    if method == "auto" and kept_columns.sum() < 2 <= complete.sum():
        return plan(missing, "drop")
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

    The columns are standardised for this, so that the fills do not depend on their units. The rank grows one at a
    time: started high, the later components would model the error of the first fills, and keep it.
    """
    rows, columns = fill_with_means(matrix)
    n = len(matrix)
    centre = matrix.mean(0)
    work = np.asfortranarray(matrix - centre)
    unit = np.sqrt(np.einsum("ij,ij->j", work, work) / (n - 1))
    work /= unit
    cells, places = work.T.reshape(-1), columns * n + rows
    fit, rank, before, pace = _LowRank(work, rows, columns), 1, 0.0, 0.5
    rounds = int(np.clip(WORK / work.size, 4 * MOST_RANK, 600))
    patience = rounds // MOST_RANK
    for done in range(rounds):
        fit.follow()
        fitted = fit.at_gaps(rank)
        change = float(np.sqrt(np.mean((fitted - cells[places]) ** 2)))
        cells[places] = fitted
        pace, before = min(change / before, 0.98) if before else pace, change
        to_go = change * pace / (1 - pace)  # were the changes to keep shrinking at this pace
        if fit.has_more_than(rank):
            if to_go < ROUGH * np.sqrt(fit.noise(rank)) or done >= rank * patience:
                rank, before = rank + 1, 0
        elif to_go < TOLERANCE:
            break
    matrix[rows, columns] = cells[places] * unit[columns] + centre[columns]
    return rank


class _LowRank:
    """The leading components of a table whose gaps keep changing."""

    def __init__(self, work: Array, rows: Array, columns: Array) -> None:
        n, p = work.shape
        self.work, self.rows, self.columns, self.size = work, rows, columns, min(n - 1, p)
        self.next_axes = np.random.default_rng(0).normal(size=(p, min(MOST_RANK + 2, self.size)))
        self.follow()

    def follow(self) -> None:
        """One step of subspace iteration a round keeps up with the fills, at a fraction of an SVD's cost."""
        work, n = self.work, len(self.work)
        self.mean = np.ones(n) @ work / n
        self.deviation = np.sqrt((np.einsum("ij,ij->j", work, work) - n * self.mean**2) / (n - 1))
        self.basis = np.linalg.qr(self.next_axes)[0]
        weights = self.basis / self.deviation[:, None]
        self.scores = weights.T @ work.T
        self.scores -= (self.mean @ weights)[:, None]
        stretched = (self.scores @ work).T / (self.deviation[:, None] * (n - 1))
        eigenvalues, turn = np.linalg.eigh(self.basis.T @ stretched)
        self.eigenvalues, self.turn = eigenvalues[::-1], turn[:, ::-1]
        self.next_axes = stretched @ self.turn

    def noise(self, rank: int) -> float:
        """The variance that a variable has beyond these components."""
        p = len(self.mean)
        return max(float(p - self.eigenvalues[:rank].sum()), 1e-12) / max(p - rank, 1)

    def has_more_than(self, rank: int) -> bool:
        """Whether the next eigenvalue is well past the Marchenko–Pastur edge, which holds for even noise only."""
        n, p = self.work.shape
        if rank >= min(MOST_RANK, self.size // 2):
            return False
        return rank < 2 or bool(self.eigenvalues[rank] > 1.5 * self.noise(rank) * (1 + np.sqrt(p / n)) ** 2)

    def at_gaps(self, rank: int) -> Array:
        """Each component is shrunk by the share of it that is noise."""
        noise = self.noise(rank) * (len(self.mean) - rank) / max(self.size - rank, 1)
        shrink = np.clip(1 - noise / np.maximum(self.eigenvalues[:rank], 1e-300), 0, 1)
        turn = self.turn[:, :rank]
        loadings = self.basis @ turn * shrink * self.deviation[:, None]
        fitted = self.mean[self.columns]
        for scores, weights in zip(turn.T @ self.scores, loadings.T, strict=True):
            fitted += scores[self.rows] * weights[self.columns]
        return np.asarray(fitted)
