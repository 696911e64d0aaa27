"""Reasons to doubt a picture, each with the change that answers it."""

from functools import partial

import numpy as np

from pca_dash.core.interpret.associations import correlation
from pca_dash.core.model import Model
from pca_dash.core.preprocess.preparation import LEAST_ROWS
from pca_dash.core.preprocess.shares import Shares
from pca_dash.core.rows import Rows
from pca_dash.tables.arrays import Array, spread
from pca_dash.tables.infer.whole_numbers import ITEM_LEVELS
from pca_dash.tables.notes import Note, Rank
from pca_dash.wording import listing, percent

OWNS_COMPONENT = 90  # a variable's contribution
MOSTLY, CLOSELY = 0.5, 0.8  # shares of a component's variance
BY_CHANCE = 0.05
LEAST_PARTS, MANY_PARTS, SAMPLE_CELLS = 5, 50, 50_000  # of row totals
LARGEST_PART, UNEVEN = 1 / 3, 0.2  # a variable's share of the total; the totals' spread, over their mean
LITTLE_VARIANCE = 0.3
FEW_READS = 0.2  # of the median total


def cautions(model: Model, plotted: tuple[int, ...]) -> list[Note]:
    found = (
        _few_reads(model),
        _units(model, plotted),
        _one_row(model, plotted),
        _row_totals(model, plotted),
        _gap_counts(model, plotted),
        _little(model, plotted),
        _tie(model, plotted),
    )
    return [note for note in found if note]


def _few_reads(model: Model) -> Note | None:
    if model.key.kind != "counts":
        return None
    totals = model.remember("reads", lambda: np.nansum(model.inputs(model.rows), axis=1))
    usual = float(np.median(totals))
    if not len(few := np.flatnonzero(totals < FEW_READS * usual)):
        return None
    few = few[np.argsort(totals[few])]
    names = [
        f"{name} ({totals[at]:,.0f})" for name, at in zip(model.row_names(model.rows[few[:3]], 30), few, strict=False)
    ]
    text = (
        f"Far fewer reads than the median of {usual:,.0f} are in {listing(names, total=len(few))}. "
        "Such a sample can stand apart for that reason alone."
    )
    return _excluding(model, model.rows[few], text)


def _excluding(model: Model, rows: Array, text: str) -> Note:
    excluded = model.key.exclude_rows.mask(model.dataset.rows)
    excluded[rows] = True
    return Note(
        text, Rank.WARNING, f"Exclude {'it' if len(rows) == 1 else 'them'}", {"exclude_rows": Rows.of_mask(excluded)}
    )


def _units(model: Model, plotted: tuple[int, ...]) -> Note | None:
    deviation = model.scaling.deviation
    for component, parts in zip(plotted, model.contributions(plotted).T, strict=True):
        top = int(parts.argmax())
        times = deviation[top] / np.median(np.delete(deviation, top))
        if parts[top] >= OWNS_COMPONENT and times >= 3:
            text = (
                f"{model.name(component)} is almost only {model.short(model.variables[top], 40)}, because in its units "
                f"it varies {times:,.0f} times as much as a typical variable."
            )
            return Note(text, Rank.WARNING, "Standardise", {"standardise": True, "pareto": False})
    return None


def _one_row(model: Model, plotted: tuple[int, ...]) -> Note | None:
    for component, scores in zip(plotted, model.drawn_scores(plotted), strict=True):
        top, share = model.remember(("largest part", component), partial(_largest_part, model, scores, component))
        if share > MOSTLY and _is_rare(share, len(scores)):
            row = model.rows[[top]]
            text = f"One row, {model.row_names(row, 30)[0]}, makes up {percent(share)} of {model.name(component)}."
            return _excluding(model, row, text)
    return None


def _largest_part(model: Model, scores: Array, component: int) -> tuple[int, float]:
    shares = model.row_shares(scores[:, None], [component])
    return int(shares.argmax()), float(shares.max())


def _is_rare(share: float, n: int) -> bool:
    """In a small table, some row often has a large share by chance. This bounds the tail of its Beta distribution.

    Of three rows, none could be spared.
    """
    part, b = min(share * n / (n - 1), 1), n / 2 - 1
    return n > LEAST_ROWS and bool(n * (1 - part) ** b / np.sqrt(np.pi * (b + 0.25) * part) < BY_CHANCE)


def _follower(
    model: Model, plotted: tuple[int, ...], rows: Array, values: Array, least: float
) -> tuple[str, float] | None:
    """The first component whose r² with the values is above `least` and beyond chance, and its r."""
    found = correlation(values, np.stack([scores[rows] for scores in model.drawn_scores(plotted)]).T)
    by_chance = 1 - 0.001 ** (2 / max(len(rows) - 2, 1))
    return next(
        ((model.name(c), r) for c, r in zip(plotted, found.tolist(), strict=True) if r**2 > max(least, by_chance)), None
    )


def _row_totals(model: Model, plotted: tuple[int, ...]) -> Note | None:
    key = model.key
    if key.shares or key.is_amounts or key.is_ordered or model.dataset.indicators or len(model.variables) < LEAST_PARTS:
        return None
    rows = spread(len(model.rows), int(np.clip(SAMPLE_CELLS // len(model.variables), 20, 1000)))
    totals = model.remember("totals", lambda: _totals(model.original(model.rows[rows])))
    if totals is None or not (
        found := _follower(model, plotted, rows, np.log(totals) if model.key.log else totals, CLOSELY)
    ):
        return None
    text = "{} mostly follows the total of each row (r = {:.2f}). Divide by it, if it only shows how much was measured."
    return Note(text.format(*found), Rank.WARNING, "Use shares", {"shares": True})


def _totals(values: Array) -> Array | None:
    """None unless they could be amounts of one kind: no ratings, and no few that make up the total."""
    if np.fmin.reduce(values, axis=None) < 0 or not np.fmax.reduce(values, axis=None) > ITEM_LEVELS:
        return None
    with np.errstate(invalid="ignore"):
        totals = (shares := Shares.fit(values)).totals(values)[:, 0]
    differ = values.shape[1] >= MANY_PARTS or totals.std() > UNEVEN * totals.mean()
    return totals if differ and totals.min() > 0 and shares.typical.max() < LARGEST_PART else None


def _gap_counts(model: Model, plotted: tuple[int, ...]) -> Note | None:
    fill, rows = model.prepared.complete.fill, spread(len(model.rows), 5000)
    if not fill or not (found := _follower(model, plotted, rows, fill.per_row[rows].astype(float), MOSTLY)):
        return None
    text = "{} mostly follows the number of gaps in each row (r = {:.2f}), so it may only show what was measured."
    return Note(text.format(*found), Rank.WARNING, "See the gaps", {"page": "data"})


def _little(model: Model, plotted: tuple[int, ...]) -> Note | None:
    share = model.share_of(plotted)
    if len(plotted) < 2 or share >= LITTLE_VARIANCE:
        return None
    text = f"This plane shows only {percent(share)} of the variance, so rows that look close may be far apart."
    if set(plotted) != {0, 1}:
        return Note(text, Rank.WARNING, f"Show {model.name(0)} and {model.name(1)}", {"x": 1, "y": 2})
    return Note(text, Rank.WARNING, "Show more planes", {"layout": "pairs"})


def _tie(model: Model, plotted: tuple[int, ...]) -> Note | None:
    if len(plotted) < 2 or model.is_rotated:
        return None
    first, second = sorted(plotted)
    larger, smaller = model.eigenvalues[[first, second]]
    # An eigenvalue's relative standard error is about the root of 2 / n (North and others, 1982).
    if 1 - smaller / larger > np.clip(1.5 * np.sqrt(2 / len(model.rows)), 0.02, 0.2):
        return None
    pair = f"{model.name(first)} and {model.name(second)}"
    text = f"{pair} are nearly tied, so their directions within the plane are arbitrary."
    return Note(text, Rank.WARNING, "See them rotated", {"rotate": "varimax"})
