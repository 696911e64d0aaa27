"""Reasons to doubt a picture, each with the change that answers it."""

import numpy as np

from pca_dash.core.model import Model
from pca_dash.core.rows import Rows
from pca_dash.tables.notes import Note, Rank
from pca_dash.wording import shorten

OWNS_COMPONENT = 0.9  # a variable's contribution
LITTLE_VARIANCE = 0.3


def cautions(model: Model, plotted: tuple[int, ...]) -> list[Note]:
    found = (
        _units(model, plotted),
        _one_row(model, plotted),
        _little(model, plotted),
        _tie(model, plotted),
    )
    return [note for note in found if note]


def _units(model: Model, plotted: tuple[int, ...]) -> Note | None:
    deviation = model.decomposition.deviation
    for component, loadings in zip(plotted, model.loadings(plotted).T, strict=True):
        top = int(np.abs(loadings).argmax())
        times = deviation[top] / np.median(np.delete(deviation, top))
        if loadings[top] ** 2 >= OWNS_COMPONENT and times >= 3:
            text = (
                f"PC{component + 1} is almost only {shorten(model.variables[top])}, because in its units "
                f"it varies {times:,.0f} times as much as a typical variable."
            )
            return Note(text, Rank.WARNING, "Standardise", {"standardise": True, "pareto": False})
    return None


def _one_row(model: Model, plotted: tuple[int, ...]) -> Note | None:
    n = len(model.rows)
    if n < 10:
        return None
    for component, scores in zip(plotted, model.drawn_scores(plotted), strict=True):
        top = int(np.abs(scores).argmax())
        share = float(scores[top]) ** 2 / ((n - 1) * model.eigenvalues[component])
        if share > max(0.5, 8 / n):  # in a small table, some row often has a large share by chance
            row = model.rows[[top]]
            text = f"One row, {model.row_names(row, 30)[0]}, makes up {share:.0%} of PC{component + 1}."
            excluded = model.key.exclude_rows.mask(model.dataset.rows)
            excluded[row] = True
            return Note(text, Rank.WARNING, "Exclude it", {"exclude_rows": Rows.of_mask(excluded)})
    return None


def _little(model: Model, plotted: tuple[int, ...]) -> Note | None:
    share = model.shares[list(plotted)].sum()
    if len(plotted) < 2 or share >= LITTLE_VARIANCE:
        return None
    text = f"This plane shows only {share:.0%} of the variance, so rows that look close may be far apart."
    if set(plotted) != {0, 1}:
        return Note(text, Rank.WARNING, "Show PC1 and PC2", {"x": 1, "y": 2})
    return Note(text, Rank.WARNING, "Show more planes", {"layout": "pairs"})


def _tie(model: Model, plotted: tuple[int, ...]) -> Note | None:
    if len(plotted) < 2:
        return None
    first, second = sorted(plotted)
    larger, smaller = model.eigenvalues[[first, second]]
    # An eigenvalue's relative standard error is about the root of 2 / n (North and others, 1982).
    if 1 - smaller / larger > np.clip(1.5 * np.sqrt(2 / len(model.rows)), 0.02, 0.2):
        return None
    text = f"PC{first + 1} and PC{second + 1} are nearly tied, so their directions within the plane are arbitrary."
    return Note(text, Rank.WARNING, "See them rotated", {"page": "components", "varimax": True})
