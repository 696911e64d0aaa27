"""Filling gaps."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pca_dash.core.preprocess.step import Names
from pca_dash.tables.arrays import Array, constant_columns
from pca_dash.tables.notes import Note, Rank
from pca_dash.wording import count, when

MOST_RANK = 10
TOLERANCE = 2e-3  # of the filled cells, in standard deviations
ROUGH = 0.1  # and on the way up through the ranks, as a share of the noise
WORK = 3e9  # cells times rounds
CLEAR = 1.5  # times the largest eigenvalue that the remaining noise would give, were it even
FIRST_STEPS = 3  # towards the leading eigenvalue, before it is judged


@dataclass(frozen=True, eq=False)
class Fill:
    """What was filled."""

    cells: Array  # a mask
    rank: int | None  # None if the means were asked for
    spread: Array | None  # standard deviations, with what a fill by PCA cannot predict

    @cached_property
    def per_row(self) -> Array:
        return np.asarray(self.cells.sum(1))

    @cached_property
    def rows(self) -> Array:
        return self.per_row > 0

    def notes(self, names: Names, counted: Array) -> list[Note]:
        how = f"by regularised iterative PCA of rank {self.rank}" if self.rank else "with the column's mean"
        how += when(self.rank == 0, ", since no component predicts them")
        cells = f"{count(int(self.cells.sum(0)[counted].sum()), 'gap')} in {count(int(self.rows.sum()), 'row')}"
        return [
            Note(
                f"Filled {cells} {how}. The gaps were in {names(np.any(self.cells, axis=0))}.",
                Rank.OMISSION,
                step="gaps",
            )
        ]


def fill(matrix: Array, by_pca: bool, weights: Array | None) -> tuple[Array, Fill | None]:
    """A constant variable is not fitted, so its gaps get its one value and count for nothing."""
    varying = ~constant_columns(matrix)
    values = np.array(matrix, order="F")
    values[:, ~varying] = np.nan_to_num(np.fmax.reduce(values[:, ~varying]))
    cells = np.isnan(values)
    if not cells.any():
        return values, None
    part = values if varying.all() else np.asfortranarray(values[:, varying])
    rows, columns = _fill_with_means(part, cells if varying.all() else cells[:, varying])
    found = Fill(cells, None, None)
    if by_pca and part.shape[1] >= 2:
        spread = np.zeros(len(varying))
        rank, spread[varying] = _fill_by_pca(part, rows, columns)
        found = Fill(cells, rank, spread)
    if weights is not None and not found.rank:
        part[rows, columns] = 0
        part[rows, columns] = (weights @ part / (weights @ ~cells[:, varying]))[columns]
    if part is not values:
        values[:, varying] = part
    return values, found


def _fill_with_means(matrix: Array, cells: Array) -> tuple[Array, Array]:
    """Fill in place, and give the row and the column of each filled cell."""
    columns, rows = np.nonzero(cells.T)
    matrix[rows, columns] = 0
    matrix[rows, columns] = (matrix.sum(0) / (len(matrix) - np.bincount(columns, minlength=matrix.shape[1])))[columns]
    return rows, columns


def _fill_by_pca(matrix: Array, rows: Array, columns: Array) -> tuple[int, Array]:
    """Regularised iterative PCA (Josse and Husson, 2012), in place and from the means on.

    Gives the rank that it used, and the standard deviations that the real values would have.

    The columns are standardised for this, so that the fills do not depend on their units. The rank grows one at a
    time: started high, the later components would model the error of the first fills, and keep it.
    """
    n = len(matrix)
    centre = matrix.mean(0)
    work = np.asfortranarray(matrix - centre)
    unit = np.sqrt(np.einsum("ij,ij->j", work, work) / (n - 1))
    work /= unit
    gaps = np.bincount(columns, minlength=len(unit))
    observed_variance = (n - 1) / (n - 1 - gaps)
    cells, places = work.T.reshape(-1), columns * n + rows
    fit, rank, before, pace = _LowRank(work, rows, gaps), 1, 0.0, 0.5
    if not fit.has_more_than(0):
        return 0, unit * np.sqrt(observed_variance)
    rounds = int(np.clip(WORK / work.size, 4 * MOST_RANK, 600))
    filled = cells[places]
    patience = rounds // MOST_RANK
    for done in range(rounds):
        fitted = fit.at_gaps(rank)
        change = float(np.sqrt(np.mean((fitted - filled) ** 2)))
        cells[places] = filled = fitted
        pace, before = min(change / before, 0.98) if before else pace, change
        to_go = change * pace / (1 - pace)  # were the changes to keep shrinking at this pace
        if fit.has_more_than(rank):
            if to_go < ROUGH * np.sqrt(fit.noise(rank)) or done >= rank * patience:
                rank, before = rank + 1, 0
        elif to_go < TOLERANCE:
            break
        fit.follow()
    matrix[rows, columns] = filled * unit[columns] + centre[columns]
    fit.measure()
    error = np.fmin(fit.unpredicted(rank) * fit.deviation**2, 1) * observed_variance
    return rank, unit * np.sqrt(fit.deviation**2 + error * gaps / (n - 1))


class _LowRank:
    """The leading components of a table whose gaps keep changing."""

    def __init__(self, work: Array, rows: Array, gaps: Array) -> None:
        """`rows` has those of the gaps, column by column, and `gaps` their number in each column."""
        n, p = work.shape
        self.work, self.rows, self.gaps, self.size = work, rows, gaps, min(n - 1, p)
        self.next_axes = np.random.default_rng(0).normal(size=(p, min(MOST_RANK + 2, self.size)))
        for _ in range(FIRST_STEPS):
            self.follow()
            if self.has_more_than(0):
                break

    def measure(self) -> None:
        work, n = self.work, len(self.work)
        self.mean = np.ones(n) @ work / n
        self.deviation = np.sqrt((np.einsum("ij,ij->j", work, work) - n * self.mean**2) / (n - 1))

    def follow(self) -> None:
        """One step of subspace iteration a round keeps up with the fills, at a fraction of an SVD's cost."""
        work, n = self.work, len(self.work)
        self.measure()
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
        """Whether the next eigenvalue is past what unrelated variables reach, or well past what is left as noise."""
        n, p = self.work.shape
        if rank >= min(MOST_RANK, self.size // 2):
            return False
        edge = (1 + np.sqrt(p / (n - 1))) ** 2  # Marchenko and Pastur's
        return bool(self.eigenvalues[rank] > edge * min(1, CLEAR * self.noise(rank)))

    def _shrinkage(self, rank: int) -> Array:
        """Each component is shrunk by the share of it that is noise."""
        noise = self.noise(rank) * (len(self.mean) - rank) / max(self.size - rank, 1)
        return np.asarray(np.clip(1 - noise / np.maximum(self.eigenvalues[:rank], 1e-300), 0, 1))

    def unpredicted(self, rank: int) -> Array:
        """The share of each variable's variance that its fills would miss, had they not seen the cell itself."""
        squares, shrink = (self.basis @ self.turn[:, :rank]) ** 2, self._shrinkage(rank)
        residual = np.maximum(1 - squares @ (self.eigenvalues[:rank] * shrink * (2 - shrink)), 0)
        return np.asarray(residual / np.maximum(1 - squares @ shrink, 1e-6) ** 2)

    def at_gaps(self, rank: int) -> Array:
        turn = self.turn[:, :rank]
        loadings = self.basis @ turn * self._shrinkage(rank) * self.deviation[:, None]
        fitted = self.mean.repeat(self.gaps)
        for scores, weights in zip(turn.T @ self.scores, loadings.T, strict=True):
            fitted += scores.take(self.rows) * weights.repeat(self.gaps)
        return np.asarray(fitted)
