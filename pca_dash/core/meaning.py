"""What a component is, and what sets some rows apart."""

from typing import NamedTuple

import numpy as np

from pca_dash.core.groups import eta_squared
from pca_dash.core.levels import levels
from pca_dash.core.model import Model
from pca_dash.tables.arrays import Array, spread
from pca_dash.wording import listing, shorten

NOTABLE = 0.6  # of the largest loading
MOST_GROUPS = 12


class Sentence(NamedTuple):
    subject: str
    rest: str

    def __str__(self) -> str:
        return f"{self.subject} {self.rest}"


def describe(model: Model, component: int) -> Sentence:
    loadings = model.loadings([component])[:, 0]
    order = np.argsort(-np.abs(loadings), kind="stable")
    notable = order[np.abs(loadings[order]) >= NOTABLE * abs(loadings[order[0]])]

    if len(notable) < 3:  # there is room for the lesser ones
        notable = order[np.abs(loadings[order]) >= NOTABLE / 2.5 * abs(loadings[order[0]])][:4]

    def names(sign: int) -> list[str]:
        return [model.short(model.variables[place], 32) for place in notable[loadings[notable] * sign > 0][:3]]

    sides = [(verb, names(sign)) for verb, sign in (("rises", 1), ("falls", -1)) if names(sign)]
    if len(loadings) > 3 and len(notable) > len(loadings) / 2 and (loadings.min() > 0 or loadings.max() < 0):
        verb, most = sides[0]
        return Sentence(
            f"PC{component + 1}", f"is overall size: it {verb} with every variable, most with {listing(most)}."
        )
    return Sentence(f"PC{component + 1}", ", and ".join(f"{verb} with {listing(some)}" for verb, some in sides) + ".")


def best_separations(model: Model, components: tuple[int, ...]) -> list[Sentence]:
    """For each component the group that it best separates, if it does so more than chance would."""
    scores = np.stack(model.drawn_scores(components)).T
    best: dict[int, tuple[float, float, str]] = {}
    for name in model.groups[:MOST_GROUPS]:
        chance = (len(levels(model.dataset, name).names) - 1) / (len(scores) - 1)
        for component, share in zip(components, eta_squared(model, name, scores), strict=True):
            if share > max(0.1, min(3 * chance, (1 + chance) / 2)):
                best[component] = max(best.get(component, (0, 0, "")), (share - chance, share, name))
    by_group: dict[str, list[str]] = {}
    for component, (_, share, name) in sorted(best.items()):
        by_group.setdefault(name, []).append(f"{share:.0%} of PC{component + 1}")
    return [Sentence(shorten(name, 28), f"accounts for {listing(parts)}.") for name, parts in by_group.items()]


class Difference(NamedTuple):
    variable: str
    standardised: float  # the difference of the means, in standard deviations of all fitted rows
    selected: float  # the means, in original units
    rest: float


class Excess(NamedTuple):
    column: str
    category: str
    selected: float  # the category's share of the selected rows, and of the rest
    rest: float


def differences(model: Model, selected: Array, most: int) -> list[Difference]:
    """`selected` masks the fitted rows, and must leave some on each side."""
    complete, picked = model.prepared.complete, model.prepared.picked
    size, n = int(selected.sum()), len(selected)
    weights = np.where(selected, 1 / size, -1 / (n - size))
    gaps = (weights @ complete.values - weights.sum() * complete.reduced.mean)[picked] / complete.reduced.deviation[
        picked
    ]
    top = np.argsort(-np.abs(gaps), kind="stable")[:most]
    sides = np.stack([selected, ~selected]).astype(float)
    found = []
    for place in top.tolist():
        values = model.of_fitted(model.dataset.values(name := model.variables[place]))
        known = ~np.isnan(values)
        with np.errstate(invalid="ignore"):
            means = (
                sides @ values / [size, n - size] if known.all() else sides @ np.nan_to_num(values) / (sides @ known)
            )
        found.append(Difference(name, float(gaps[place]), *means.tolist()))
    return found


def excesses(model: Model, selected: Array, most: int) -> list[Excess]:
    """The categories that are much commoner among the selected rows."""
    found = []
    for name in model.groups[:MOST_GROUPS]:
        column = levels(model.dataset, name)
        counts = np.bincount(2 * model.of_fitted(column.codes) + selected, minlength=2 * len(column.names))
        rest, chosen = (side / side.sum() for side in counts.reshape(-1, 2).T)
        for level in np.flatnonzero((chosen >= 1.5 * rest) & (chosen >= rest + 0.1)):
            found.append(Excess(name, column.names[level], float(chosen[level]), float(rest[level])))
    return sorted(found, key=lambda excess: excess.rest - excess.selected)[:most]


def typical_values(model: Model, variables: list[str]) -> Array:
    """The 5th, 50th and 95th percentile of each variable in original units; from a sample if rows are many."""
    rows = model.rows[spread(len(model.rows), 20_000)]
    return np.array([np.nanquantile(model.dataset.values(name)[rows], [0.05, 0.5, 0.95]) for name in variables])
