"""What a component is, in a sentence."""

import re
from typing import NamedTuple

import numpy as np

from pca_dash.core.interpret.associations import of_group, of_numbers
from pca_dash.core.levels import levels
from pca_dash.core.model import Model
from pca_dash.core.shuffling import effective_rows
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Role
from pca_dash.wording import listing, percent, shorten, when

NOTABLE = 0.6  # of the largest loading
FLAT, LEAST_ON_A_CURVE = 0.15, 5  # of the largest loading, below which its sign does not count; variables
CLOSE = 0.5  # a correlation
SHAPES = "level", "slope", "curvature"
MOST_GROUPS = 12
BEYOND_CHANCE = 3.5  # standard deviations of the η² of a meaningless group


class Sentence(NamedTuple):
    subject: str
    rest: str

    def __str__(self) -> str:
        return f"{self.subject} {self.rest}"


def describe(model: Model, component: int) -> Sentence:
    loadings = model.loadings([component])[:, 0]
    if model.key.is_spectral:
        return _of_spectrum(model, component, loadings)
    order = np.argsort(-np.abs(loadings), kind="stable")
    notable = order[np.abs(loadings[order]) >= NOTABLE * abs(loadings[order[0]])]

    if len(notable) < 3:  # there is room for the lesser ones
        notable = order[np.abs(loadings[order]) >= NOTABLE / 2.5 * abs(loadings[order[0]])][:4]

    def names(sign: int) -> list[str]:
        return [model.short(model.variables[place], 32) for place in notable[loadings[notable] * sign > 0][:3]]

    shape = curve_shape(model, component)
    sides = [(verb, names(sign)) for verb, sign in (("rises", 1), ("falls", -1)) if names(sign)]
    if len(loadings) > 3 and len(notable) > len(loadings) / 2 and (loadings.min() > 0 or loadings.max() < 0):
        verb, most = sides[0]
        what = f"the {shape}" if shape else "overall size"
        return Sentence(model.name(component), f"is {what}: it {verb} with every variable, most with {listing(most)}.")
    said = ", and ".join(f"{verb} with {listing(some)}" for verb, some in sides)
    return Sentence(model.name(component), f"{when(shape, f'is the {shape}: it ')}{said}.")


def _of_spectrum(model: Model, component: int, loadings: Array) -> Sentence:
    """Neighbouring bands say the same, so each stretch of one sign is named by its peak."""
    stretches = np.split(np.arange(len(loadings)), np.flatnonzero(np.diff(loadings > 0)) + 1)
    peaks = sorted((part[np.abs(loadings[part]).argmax()] for part in stretches), key=lambda at: -abs(loadings[at]))
    notable = [at for at in peaks if abs(loadings[at]) >= NOTABLE / 2 * abs(loadings[peaks[0]])]
    sides = {
        verb: [model.short(model.variables[at], 32) for at in notable if loadings[at] * sign > 0][:3]
        for verb, sign in (("rises", 1), ("falls", -1))
    }
    said = ", and ".join(f"{verb} most around {listing(names)}" for verb, names in sides.items() if names)
    return Sentence(
        model.name(component), said + when(len(stretches) == 1, ", and moves the whole spectrum one way") + "."
    )


def of_references(model: Model, components: tuple[int, ...]) -> list[Sentence]:
    """For each supplementary column, the component that it follows most closely, if one holds much of it."""
    scores, said = np.stack(model.drawn_scores(components)).T, []
    for name in model.prepared.named(Role.SUPPLEMENTARY)[:MOST_GROUPS]:
        found = of_numbers(model, name, scores)
        best = int(np.nan_to_num(np.abs(found.values)).argmax())
        if abs(found.values[best]) > max(CLOSE, BEYOND_CHANCE / np.sqrt(found.rows + BEYOND_CHANCE**2)):
            said.append(
                Sentence(shorten(name, 28), f"follows {model.name(components[best])} (r = {found.values[best]:.2f}).")
            )
    return said


def curve_shape(model: Model, component: int) -> str:
    """What a component does to a series of curves, such as yields by maturity. Empty if it is none of the three."""
    loadings = model.loadings([component])[:, 0]
    clear = loadings[np.abs(loadings) > FLAT * np.abs(loadings).max()]
    crossings = int(np.count_nonzero(np.diff(clear > 0)))
    is_broad = len(loadings) >= LEAST_ON_A_CURVE and np.max(model.loadings([0]) ** 2) < 0.5  # no one variable's own
    are_terms = is_broad and all(re.search(r"\d", name) for name in model.variables)
    return (
        SHAPES[component]
        if not model.is_rotated and model.key.is_in_time and are_terms and crossings == component < len(SHAPES)
        else ""
    )


def best_separations(model: Model, components: tuple[int, ...]) -> list[Sentence]:
    """For each component the group that it best separates, if it does so more than chance would."""
    scores = np.stack(model.drawn_scores(components)).T
    rows = len(scores) if model.weights is None else max(effective_rows(model.weights), 2)
    best: dict[int, tuple[float, float, str]] = {}
    for name in [name for name in model.groups if name not in model.dataset.added_groups][:MOST_GROUPS]:
        chance = (len(levels(model.dataset, name).names) - 1) / (rows - 1)
        deviation = np.sqrt(2 * abs(chance * (1 - chance)) / (rows + 1))
        for component, share in zip(components, of_group(model, name, scores).values, strict=True):
            if share > max(0.1, min(chance + BEYOND_CHANCE * deviation, (1 + chance) / 2)):
                best[component] = max(best.get(component, (0, 0, "")), (share - chance, share, name))
    by_group: dict[str, list[str]] = {}
    for component, (_, share, name) in sorted(best.items()):
        by_group.setdefault(name, []).append(f"{percent(share)} of {model.name(component)}")
    return [Sentence(shorten(name, 28), f"accounts for {listing(parts)}.") for name, parts in by_group.items()]
