"""Which rows and variables with gaps are left out, and which are filled."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pca_dash.core.options import Missing
from pca_dash.tables.arrays import Array

AUTO_DROP_SHARE = 0.10


@dataclass(frozen=True)
class Plan:
    method: Literal["drop", "mean", "pca"]
    rows: Array  # masks of what is kept
    columns: Array
    filled: int


def most_in_a_row(method: Missing) -> float:
    """The share of gaps that is still filled. A column may have the same."""
    return 0.5 if method == "auto" else 1 - 1e-12


def plan(missing: Array, method: Missing) -> Plan:
    """`missing` marks the gaps in the variables."""
    rows, columns = missing.shape
    complete = ~np.any(missing, axis=1)
    if method == "drop" or (method == "auto" and rows - complete.sum() <= AUTO_DROP_SHARE * rows):
        return Plan("drop", complete, np.ones(columns, bool), 0)
    most = most_in_a_row(method)
    kept_columns = missing.sum(0) <= most * rows
    if method == "auto" and kept_columns.sum() < 2 <= complete.sum():
        return plan(missing, "drop")
    if method == "auto" and kept_columns.sum() < 2:  # the variables may all have been measured on a part of the rows
        present = rows - missing.sum(0)
        kept_columns = present >= most * np.sort(present)[-2:].min()
    per_row = (missing if kept_columns.all() else missing[:, kept_columns]).sum(1)
    kept_rows = per_row <= most * kept_columns.sum()
    return Plan("mean" if method == "mean" else "pca", kept_rows, kept_columns, int(per_row[kept_rows].sum()))
