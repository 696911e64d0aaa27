"""The whole fit: the decomposition, then clusters and named groups, and then any rules on those."""

from dataclasses import replace
from typing import NamedTuple

from pca_dash.core import groups
from pca_dash.core.diagnostics import how_many
from pca_dash.core.interpret import clusters
from pca_dash.core.interpret.clusters import Clusters
from pca_dash.core.model import Model
from pca_dash.core.options import Options
from pca_dash.tables.dataset import Dataset

LEAST_KEPT = 2


class Fit(NamedTuple):
    model: Model
    clusters: Clusters | None


def kept_of(model: Model, options: Options) -> int:
    return min(options.components or max(LEAST_KEPT, how_many.shuffled(model).suggested), model.rank)


def fit(dataset: Dataset, options: Options) -> Fit:
    own = groups.own_rules(dataset, options)
    model = Model.fit(dataset, options if own == options.where else replace(options, where=own))
    if not (options.clusters or options.named_group):
        return Fit(model, None)
    kept = options.clusters and kept_of(model, options)
    found = clusters.find(model, int(kept), options.clusters) if kept and options.clusters else None
    key = model.key, kept, options.clusters, options.cluster_name, options.named_group

    def grouped(table: Dataset) -> Dataset:
        return table.grouped.get(key, lambda: groups.with_groups(table, groups.to_add(model, options, found)))

    if own != options.where:
        return Fit(Model.fit(grouped(dataset), options), found)
    table = grouped(model.dataset)
    columns = model.prepared.columns | {name: table.columns[name] for name in table.orders}
    return Fit(replace(model, dataset=table, prepared=replace(model.prepared, columns=columns), added=key), found)
