"""The singular value decomposition, with one pass over the rows.

The rows are reduced once to a small matrix with the same singular values and right vectors.
Scaling and choosing variables act on its columns, so a refit does not depend on the number of rows.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pca_dash.core.preprocess.scaling import Scaling
from pca_dash.tables.arrays import Array, constant_columns

EPSILON = float(np.finfo(float).eps)
BLOCK_CELLS = 1 << 17  # a block stays in the processor's cache
# A cross-product squares the condition number. It is used only if its least eigenvalue is at least this
# share of its greatest, which keeps the singular values good to about 1e-12 of the largest.
WELL_CONDITIONED = 1e-7
FAR_OFFSET = 10  # a mean this many standard deviations from zero is subtracted before multiplying
DIRECT_SVD_WORK = 3e6
TRUNCATE_ABOVE, TRUNCATED_COMPONENTS = 1500, 50
SIGN_TIE = 1e-9


@dataclass(frozen=True, eq=False)
class Reduced:
    rows: int
    mean: Array
    deviation: Array
    root: Array  # root' root is the centred cross-product

    @cached_property
    def cross_product(self) -> Array:
        return np.asarray(self.root.T @ self.root)


def blocks(rows: int, columns: int, least: int = 1) -> list[slice]:
    step = max(BLOCK_CELLS // max(columns, 1), least)
    return [slice(start, start + step) for start in range(0, rows, step)]


def is_wide(rows: int, columns: int) -> bool:
    """Whether reducing the rows would gain too little, so that the centred matrix serves as its own root."""
    return rows <= 2 * columns or columns > TRUNCATE_ABOVE


def reduce_rows(matrix: Array) -> Reduced:
    n, p = matrix.shape
    with np.errstate(all="ignore"):
        mean = np.ones(n) @ matrix / n
        if is_wide(n, p):
            root = matrix - mean
            rest = np.ones(n) @ root / n  # what rounding left of a large mean
            if np.any(np.abs(rest) > 100 * EPSILON * np.abs(root[:8]).max(0)):
                root -= rest
        else:
            rest, root = _by_cholesky(matrix, mean) or _by_qr(matrix, mean)
        deviation = np.sqrt(np.einsum("ij,ij->j", root, root) / (n - 1))
    return Reduced(n, mean + rest, deviation, root)


def reduce_weighted(matrix: Array, weights: Array) -> Reduced:
    """The weights have a mean of 1."""
    n, p = matrix.shape
    with np.errstate(all="ignore"):
        mean = weights @ matrix / n
        root = matrix - mean
        rest = weights @ root / n
        root -= rest
        root *= np.sqrt(weights)[:, None]
        if not is_wide(n, p):
            found = _by_cholesky(root, np.zeros(p))
            root = found[1] if found else np.asarray(np.linalg.qr(root, mode="r"))
        return Reduced(n, mean + rest, np.sqrt(np.einsum("ij,ij->j", root, root) / (n - 1)), root)


def _by_cholesky(matrix: Array, mean: Array) -> tuple[Array, Array] | None:
    n, p = matrix.shape
    rest, loss = np.zeros(p), 1.0
    sample = matrix[:: max(1, n // 64)]
    if np.all(np.abs(mean) <= FAR_OFFSET * sample.std(0)):
        product = matrix.T @ matrix
        uncentred = product.diagonal().copy()
        product -= n * np.outer(mean, mean)
        loss = float(np.max(uncentred / np.abs(product.diagonal())))
    else:
        product = np.zeros((p, p))
        for block in blocks(n, p, least=4 * p):
            centred = matrix[block] - mean
            product += centred.T @ centred
            rest += np.ones(len(centred)) @ centred / n
        product -= n * np.outer(rest, rest)
    size = np.sqrt(product.diagonal())
    correlation = product / np.outer(size, size)
    try:
        # Succeeds only if the least eigenvalue clears the bar; the greatest is at most the largest row sum.
        np.linalg.cholesky(correlation - np.eye(p) * (WELL_CONDITIONED * loss * np.abs(correlation).sum(0).max()))
        root = np.linalg.cholesky(correlation).T * size
    except np.linalg.LinAlgError:
        return None
    return (rest, root) if np.isfinite(root).all() else None


def _by_qr(matrix: Array, mean: Array) -> tuple[Array, Array]:
    """Householder QR, a block at a time. A leading column of ones takes up what is left of the mean."""
    n, p = matrix.shape
    root = np.zeros((0, p + 1))
    for block in blocks(n, p, least=8 * p):
        part = matrix[block]
        stacked = np.ones((len(root) + len(part), p + 1), order="F")
        stacked[: len(root)] = root
        np.subtract(part, mean, out=stacked[len(root) :, 1:])
        root = np.asarray(np.linalg.qr(stacked, mode="r"))
    return root[0, 1:] / root[0, 0], root[1:, 1:]


@dataclass(frozen=True, eq=False)
class Decomposition:
    rows: int
    scaling: Scaling
    singular_values: Array
    truncated: bool  # whether there are further components, not computed
    _vectors: Array  # right singular vectors; or left ones, of `_wide`
    _wide: Array | None = None

    @cached_property
    def eigenvalues(self) -> Array:
        return np.asarray(self.singular_values**2 / (self.rows - 1))

    def loadings(self, components: Array) -> Array:
        """Unit eigenvectors as columns, each with its largest entry positive."""
        vectors = self._vectors[:, components]
        if self._wide is not None:
            vectors = (vectors.T @ self._wide).T / (self.scaling.scale[:, None] * self.singular_values[components])
        return np.asarray(vectors * np.sign(vectors[largest_entries(vectors), np.arange(vectors.shape[1])]))


def largest_entries(vectors: Array) -> Array:
    """Of each column. The first wins a tie, as between two standardised variables, whatever the rounding."""
    size = np.abs(vectors)
    return np.asarray(np.argmax(size >= size.max(0) * (1 - SIGN_TIE), axis=0))


def decompose(reduced: Reduced, picked: Array, scaling: Scaling) -> Decomposition:
    n, mean, scale = reduced.rows, scaling.mean, scaling.scale
    p = len(picked)
    truncated = min(len(reduced.root), p) > TRUNCATE_ABOVE
    values, vectors, wide = _spectrum(reduced, picked, scale, truncated)
    # What lies below the rounding of the arithmetic, or of the numbers themselves, is no component.
    arithmetic = 10 * EPSILON * np.sqrt(max(n, p)) * values[0]
    rounding = EPSILON * np.sqrt(n) * np.hypot.reduce(mean / scale)
    rank = int(np.sum(values > max(arithmetic, min(rounding, 5e-11 * values[0]))))
    truncated &= rank == len(values)
    return Decomposition(n, scaling, values[:rank], truncated, vectors[:, :rank], wide)


def refit(rows: Array, power: float, widening: Array | float = 1) -> tuple[Decomposition, Array] | None:
    """Of some rows, and the columns that vary among them, if any do. `widening` multiplies each one's spread."""
    if not len(varying := np.flatnonzero(~constant_columns(rows))):
        return None
    reduced = reduce_rows(rows)
    scaling = Scaling(reduced.mean[varying], (reduced.deviation * widening)[varying], power)
    return decompose(reduced, varying, scaling), varying


def _spectrum(reduced: Reduced, picked: Array, scale: Array, truncated: bool) -> tuple[Array, Array, Array | None]:
    """Singular values, their vectors, and the root itself if those are its left vectors."""
    rows, columns = reduced.root.shape
    root = reduced.root if np.array_equal(picked, np.arange(columns)) else reduced.root[:, picked]
    most, (short, long), is_wide = min(reduced.rows - 1, len(picked)), sorted(root.shape), rows < len(picked)
    if short * short * long > DIRECT_SVD_WORK:
        if is_wide:
            product = _rows_product(root, scale)
        else:
            whole = reduced.cross_product[np.ix_(picked, picked)] if columns <= rows else root.T @ root
            product = whole / np.outer(scale, scale)
        squares, vectors = _leading(product) if truncated else np.linalg.eigh(product)
        squares, vectors = squares[::-1][:most], vectors[:, ::-1][:, :most]
        if squares[-1] > WELL_CONDITIONED * squares[0]:
            return np.sqrt(squares), vectors, root if is_wide else None
    scaled = root / scale
    if truncated:
        from sklearn.utils.extmath import randomized_svd

        _, values, turned = randomized_svd(scaled, TRUNCATED_COMPONENTS, n_oversamples=50, n_iter=12, random_state=0)
        return values, turned.T, None
    if is_wide:
        vectors, values, _ = np.linalg.svd(scaled.T, full_matrices=False)
        return values[:most], vectors[:, :most], None
    _, values, turned = np.linalg.svd(scaled, full_matrices=False)
    return values[:most], turned.T[:, :most], None


def _rows_product(root: Array, scale: Array) -> Array:
    """The cross-product of the scaled root's rows, without a scaled copy of it."""
    product = np.zeros((len(root), len(root)))
    for block in blocks(root.shape[1], len(root), least=2 * len(root)):
        scaled = root[:, block] / scale[block]
        product += scaled @ scaled.T
    return product


def _leading(product: Array) -> tuple[Array, Array]:
    """Lanczos iteration, which converges to full precision even where the eigenvalues lie close together."""
    from scipy.sparse.linalg import eigsh

    start = np.random.default_rng(0).normal(size=len(product))
    squares, vectors = eigsh(product, TRUNCATED_COMPONENTS, v0=start, tol=1e-12)
    return squares, vectors


def project(matrix: Array, mean: Array, deviation: Array, weights: Array) -> Array:
    """(matrix - mean) @ weights, without a centred copy of the matrix."""
    if np.all(np.abs(mean) <= 100 * FAR_OFFSET * deviation):
        product = weights.T @ matrix.T
        product -= (mean @ weights)[:, None]
        return np.asarray(product.T)
    scores = np.empty((len(matrix), weights.shape[1]), order="F")
    for block in blocks(*matrix.shape):
        scores[block] = (matrix[block] - mean) @ weights
    return scores
