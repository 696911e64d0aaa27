"""Which new component or cluster is which earlier one."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from pca_dash.core import groups
from pca_dash.core.alignment import CONGRUENT
from pca_dash.core.analysis import Analysis
from pca_dash.core.fitting import clusters_of, first_fit
from pca_dash.core.model import Model
from pca_dash.core.options import Options
from pca_dash.tables.arrays import Array
from pca_dash.tables.dataset import Dataset


class Partner(NamedTuple):
    """The earlier component that a new one closely resembles, or else the one in its place."""

    earlier: int
    cosine: float  # between their loadings, on the variables that both have

    @property
    def is_alike(self) -> bool:
        return abs(self.cosine) >= CONGRUENT

    @property
    def degrees(self) -> float:
        return float(np.degrees(np.arccos(min(abs(self.cosine), 1))))


def partners(earlier: pd.DataFrame, shown: Model) -> list[Partner]:
    """From the earlier loadings. There are none if too few variables are shared."""
    now = pd.DataFrame(shown.loadings(range(min(earlier.shape[1], shown.rank))), shown.variables)
    old, new = (_of_unit_length(frame.to_numpy()) for frame in earlier.align(now, join="inner", axis=0))
    found = []
    for place, cosines in enumerate(new.T @ old if len(old) > 1 else ()):
        nearest = int(np.abs(cosines).argmax())
        partner = nearest if abs(cosines[nearest]) >= CONGRUENT > abs(cosines[place]) else place
        found.append(Partner(partner, float(cosines[partner])))
    return found


def _of_unit_length(columns: Array) -> Array:
    lengths = np.linalg.norm(columns, axis=0)
    return np.asarray(columns / np.where(lengths > 0, lengths, 1))


def component_names(earlier: tuple[str, ...], found: list[Partner], dropped: list[str]) -> tuple[str, ...]:
    unused = dict(enumerate(earlier))
    names = [unused.pop(partner.earlier, "") if partner.is_alike else "" for partner in found]
    dropped += [f"the name {name}, since no component is like that one" for name in unused.values() if name]
    return groups.trimmed(names)


def with_same_clusters(earlier: Analysis | None, dataset: Dataset, options: Options, dropped: list[str]) -> Options:
    """Each cluster is called as the one that lay there before, so that rules and colours keep their meaning."""
    order = earlier and _cluster_order(earlier, dataset, options)
    if not order:
        where = groups.own_rules(dataset, replace(options, named_group=()))
        if options.cluster_name or where != options.where:
            why = "they have changed" if earlier else "the analysis was saved without the data to match them by"
            dropped.append(f"the clusters' names and rules, since {why}")
        return replace(options, cluster_name=(), where=where)
    names = groups.numbered(options.cluster_name, [str(code + 1) for code in range(len(order))], ())
    return options if order == sorted(order) else replace(options, cluster_name=tuple(names[code] for code in order))


def _cluster_order(earlier: Analysis, dataset: Dataset, options: Options) -> list[int] | None:
    """For each new cluster the earlier one, if the centres pair off, each with its nearest."""
    before, now = _centres(earlier.dataset, earlier.options), _centres(dataset, options)
    old, new = (frame.to_numpy().T for frame in before.align(now, join="inner", axis=0))
    if len(old) != len(new) or not old.size:
        return None
    distances = np.linalg.norm(new[:, None] - old, axis=2)
    order = distances.argmin(1)
    return order.tolist() if (distances.argmin(0)[order] == np.arange(len(new))).all() else None


def _centres(dataset: Dataset, options: Options) -> pd.DataFrame:
    """In the scaled variables, a column for each cluster."""
    model, clusters = first_fit(dataset, options), clusters_of(dataset, options)
    if not clusters:
        return pd.DataFrame()
    kept = range(clusters.centres.shape[1])
    return pd.DataFrame(model.loadings(kept) * model.signs(kept) @ clusters.centres.T, model.variables)
