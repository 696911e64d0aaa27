"""Small operations on matrices and on columns of text."""

from collections.abc import Callable
from typing import Annotated, Any, cast

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.storing import AsLists

type Array = Annotated[npt.NDArray[Any], AsLists]
type Arrow = Any  # a pyarrow Array


def may_overflow[F: Callable[..., Any]](function: F) -> F:
    """It works on numbers of any size, so NumPy is not to warn of what their sums and logarithms come to."""
    return cast(F, np.errstate(all="ignore")(function))


def take_rows(matrix: Array, keep: Array) -> Array:
    """The rows of a mask, with each column still in one piece."""
    return np.compress(keep, matrix.T, axis=1).T


def spread(total: int, most: int) -> Array:
    """Up to `most` rows from all over a table."""
    if total <= most:
        return np.arange(total)
    return np.sort(np.random.default_rng(0).choice(total, most, replace=False, shuffle=False))


def count_gaps(matrix: Array) -> Array:
    """Gaps per column. A column's sum shows cheaply whether it has any."""
    with np.errstate(all="ignore"):
        suspects = ~np.isfinite(np.ones(len(matrix)) @ matrix)
    gaps = np.zeros(matrix.shape[1], int)
    if suspects.any():
        gaps = np.count_nonzero(np.isnan(matrix), axis=0)
    return gaps


def constant_columns(matrix: Array) -> Array:
    """Whether each column's least value is also its greatest. Most show that they vary within a few rows."""
    constant = np.ones(matrix.shape[1], bool)
    for part in (matrix[:8], matrix[:: max(1, len(matrix) // 256)], matrix):
        if len(part) and constant.any():
            part = part if constant.all() else part[:, constant]
            constant[constant] = ~(np.fmin.reduce(part) < np.fmax.reduce(part))
    return constant


def moments(matrix: Array) -> tuple[Array, Array]:
    """Each column's mean and variance, over its values that are known. NaN where they are too few."""
    with np.errstate(all="ignore"):
        means, sizes = matrix.mean(0), np.full(matrix.shape[1], len(matrix))
        if has_gaps := np.isnan(means).any():
            sizes = sizes - np.count_nonzero(np.isnan(matrix), axis=0)
            means = np.nansum(matrix, axis=0) / sizes
        centred = np.nan_to_num(matrix - means, copy=False) if has_gaps else matrix - means
        return means, np.einsum("ij,ij->j", centred, centred) / np.where(sizes > 1, sizes - 1, np.nan)


def known(values: Array) -> Array:
    return np.asarray(values[~np.isnan(values)])


def is_whole(matrix: Array) -> Array:
    """Whether each column holds only whole numbers and gaps."""
    return np.asarray(~np.any(np.floor(matrix) < matrix, axis=0))


def unit_ranks(matrix: Array) -> Array:
    """Each column's ranks, centred and of length 1, so that their products are rank correlations. A gap is 0."""
    ranks = pd.DataFrame(matrix).rank().to_numpy()
    ranks = np.nan_to_num(ranks - (np.sum(ranks > 0, axis=0) + 1) / 2)
    return np.asarray(ranks / (np.linalg.norm(ranks, axis=0) + 1e-9))


def resolution(values: Array) -> Array:
    """The last decimal place of each column."""
    unit = np.full(values.shape[1], 1e-7)
    for step in 10.0 ** np.arange(-6, 1):
        unit[~np.any(np.abs(values / step - np.round(values / step)) > 1e-3, axis=0)] = step
    return unit


def as_text(values: Array) -> Arrow:
    """Whole numbers are written out in full, since they are often codes."""
    numbers = pa.array(values, from_pandas=True)
    try:
        numbers = numbers.cast(pa.int64())
    except pa.ArrowInvalid:
        numbers = numbers.cast(pa.float64())
    return pc.fill_null(numbers.cast(pa.string()), "")


def matches(cells: Arrow, pattern: str) -> Array:
    return np.asarray(pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False), bool)


def occurs_in(cells: Arrow, pattern: str) -> bool:
    """Whether it may be in any cell. One look at all the bytes is far quicker than a look at each."""
    bounds, content = bytes_of(cells)
    whole = pa.Array.from_buffers(pa.string(), 1, [None, pa.py_buffer(bounds[[0, -1]]), pa.py_buffer(content)])
    return bool(matches(whole, pattern)[0])


def bytes_of(cells: Arrow) -> tuple[Array, Array]:
    """Where each cell starts and the last one ends, and the bytes. Looking there is far quicker than a pattern."""
    _, bounds, content = cells.buffers()
    return (
        np.frombuffer(bounds, np.int32)[cells.offset : cells.offset + len(cells) + 1],
        np.frombuffer(content or b" ", np.uint8),
    )


def with_bytes(cells: Arrow, content: Array, valid: Array | None = None) -> Arrow:
    """Cells of the same lengths with other bytes, and null where they are not `valid`."""
    mask = None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))
    return pa.Array.from_buffers(
        pa.string(), len(cells), [mask, pa.py_buffer(bytes_of(cells)[0]), pa.py_buffer(content)]
    )


def swap_byte(content: Array, old: str, new: str) -> Array:
    swapped = (content == ord(old)).view(np.uint8)
    swapped *= np.uint8((ord(new) - ord(old)) % 256)
    swapped += content
    return np.asarray(swapped)
