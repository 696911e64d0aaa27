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


def first_fit(dataset: Dataset, options: Options) -> Model:
    """Before any rule on clusters or named groups."""
    rules = groups.own_rules(dataset, options)
    return Model.fit(dataset, options if rules == options.where else replace(options, where=rules))


def clusters_of(dataset: Dataset, options: Options) -> Clusters | None:
    return _clusters_in(first_fit(dataset, options), options) if options.clusters else None


def _clusters_in(model: Model, options: Options) -> Clusters | None:
    return clusters.find(model, kept_of(model, options), options.clusters) if options.clusters else None


def fit(dataset: Dataset, options: Options) -> Fit:
    model = first_fit(dataset, options)
    if not (options.clusters or options.named_group):
        return Fit(model, None)
    found = _clusters_in(model, options)
    added = model.key, found and found.centres.shape, options.cluster_name, options.named_group

    def grouped(table: Dataset) -> Dataset:
        return table.grouped.get(added, lambda: groups.with_groups(table, groups.to_add(model, options, found)))

    if model.key.where == options.where:
        return Fit(replace(_with_columns_of(model, grouped(model.dataset)), added=added), found)
    return Fit(replace(Model.fit(grouped(dataset), options), added=added), found)


def _with_columns_of(model: Model, table: Dataset) -> Model:
    """Groups change no number, so the fit is kept."""
    columns = model.prepared.columns | {name: table.columns[name] for name in table.added_groups}
    return replace(model, dataset=table, prepared=replace(model.prepared, columns=columns))
