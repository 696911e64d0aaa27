"""All the groups of one column side by side."""

from dataclasses import dataclass

import numpy as np

from pca_dash.core.decompose import blocks
from pca_dash.core.levels import levels
from pca_dash.core.model import Model
from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Kind, Role
from pca_dash.wording import listing

MOST_GROUPS = 30
MOST_COLUMNS = 200
NOTABLE, MOST_SAID = 0.3, 3  # standard deviations from the mean of all rows; variables on each side


@dataclass(frozen=True, eq=False)
class Profile:
    groups: list[str]  # those that have fitted rows
    sizes: Array
    variables: list[str]  # fitted or supplementary, those that differ most between the groups first
    means: Array  # variables by groups, as read
    overall: Array
    gaps: Array  # between each of those means and the overall one, in standard deviations

    def sets_apart(self, model: Model, group: int) -> str:
        gaps = np.nan_to_num(self.gaps[:, group])
        sides = {
            word: [
                model.short(self.variables[at], 32)
                for at in np.argsort(-sign * gaps)[:MOST_SAID]
                if sign * gaps[at] > NOTABLE
            ]
            for word, sign in (("high", 1), ("low", -1))
        }
        said = "; ".join(f"{word} in {listing(names)}" for word, names in sides.items() if names) or "near the average"
        return f"{said[0].upper()}{said[1:]}."


def _of_fitted(model: Model, column: str) -> tuple[Array, list[str]]:
    """Each fitted row's place among the levels that occur, and those levels' names."""
    model.dataset.column(column)
    found = levels(model.dataset, column)
    codes = model.of_fitted(found.codes)
    used = np.flatnonzero(np.bincount(codes))
    if len(used) > MOST_GROUPS:
        raise InputError(f"{column} has {len(used):,} different values, and at most {MOST_GROUPS} can be compared.")
    return np.searchsorted(used, codes), [found.names[code] for code in used]


def comparable(model: Model) -> list[str]:
    """The columns with few enough groups to set side by side."""
    return [name for name in model.groups[:MOST_COLUMNS] if len(levels(model.dataset, name).names) <= MOST_GROUPS]


def profile(model: Model, column: str) -> Profile:
    return model.principal.remember(("profile", column, model.added), lambda: _profile(model, column))


def _profile(model: Model, column: str) -> Profile:
    places, groups = _of_fitted(model, column)
    others = [c.name for c in model.prepared.others if c.role is Role.SUPPLEMENTARY and c.kind is Kind.NUMBER]
    names = [name for name in (*model.variables, *others) if model.dataset.source_of(name) != column]
    origin = np.nan_to_num(model.dataset.block(model.rows[:1], names))  # so that a large offset costs no digits
    sums, squares, known = np.zeros((3, len(groups), len(names)))
    for part in blocks(len(places), len(names), least=64):
        members = (places[part] == np.arange(len(groups))[:, None]) * (
            1.0 if model.weights is None else model.weights[part]
        )
        values = model.dataset.block(model.rows[part], names) - origin
        known += members @ ~np.isnan(values)
        sums += members @ np.nan_to_num(values, copy=False)
        squares += members @ values**2
    with np.errstate(all="ignore"):
        means, overall = sums / known, sums.sum(0) / known.sum(0)
        gaps = (means - overall) / np.sqrt((squares.sum(0) - known.sum(0) * overall**2) / (known.sum(0) - 1))
        order = np.argsort(-np.nansum(known * gaps**2, axis=0) / known.sum(0), kind="stable")
    ranked = [names[at] for at in order]
    return Profile(
        groups,
        np.bincount(places),
        ranked,
        (means + origin).T[order],
        (overall + origin[0])[order],
        gaps.T[order],
    )


def cross_table(model: Model, column: str, other: str) -> tuple[list[str], list[str], Array]:
    """The levels of `other`, those of `column`, and the fitted rows of each pair."""
    (across, groups), (down, names) = _of_fitted(model, column), _of_fitted(model, other)
    counts = np.bincount(down * len(groups) + across, minlength=len(names) * len(groups))
    return names, groups, counts.reshape(len(names), len(groups))
