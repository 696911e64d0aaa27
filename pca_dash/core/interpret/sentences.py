"""What a component is, in a sentence."""

from typing import NamedTuple

import numpy as np

from pca_dash.core.interpret.associations import of_group
from pca_dash.core.levels import levels
from pca_dash.core.model import Model
from pca_dash.wording import listing, percent, shorten

NOTABLE = 0.6  # of the largest loading
MOST_GROUPS = 12
BEYOND_CHANCE = 3.5  # standard deviations of the η² of a meaningless group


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
        deviation = np.sqrt(2 * abs(chance * (1 - chance)) / (len(scores) + 1))
        for component, share in zip(components, of_group(model, name, scores).values, strict=True):
            if share > max(0.1, min(chance + BEYOND_CHANCE * deviation, (1 + chance) / 2)):
                best[component] = max(best.get(component, (0, 0, "")), (share - chance, share, name))
    by_group: dict[str, list[str]] = {}
    for component, (_, share, name) in sorted(best.items()):
        by_group.setdefault(name, []).append(f"{percent(share)} of PC{component + 1}")
    return [Sentence(shorten(name, 28), f"accounts for {listing(parts)}.") for name, parts in by_group.items()]
