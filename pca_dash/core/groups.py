"""Clusters and named selections, added to the table as columns, so that they are groups like any other."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pca_dash.core.interpret.clusters import Clusters
from pca_dash.core.levels import BLANK, REST
from pca_dash.core.model import Model
from pca_dash.core.options import LONGEST_NAME, Options
from pca_dash.core.preprocess.rules import Rule
from pca_dash.core.rows import Rows
from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Column, Kind, Reason, Role
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.infer.names import distinct_names

RESERVED = BLANK, REST
TITLES = {Reason.CLUSTERS: "cluster", Reason.NAMED_GROUPS: "named group"}


class Added(NamedTuple):
    reason: Reason
    codes: Array  # for each row as read
    levels: list[str]  # with "" last, if some rows have none


def column_for(dataset: Dataset, reason: Reason) -> str:
    """Its usual name, unless the table has a column of its own by that."""
    title = TITLES[reason]
    return distinct_names([*dataset.columns, title])[0][-1] if title in dataset.columns else title


def named_groups(options: Options) -> dict[str, Rows]:
    found: dict[str, Rows] = {}
    for text in options.named_group:
        name, _, rows = (part.strip() for part in text.rpartition("="))
        if not 0 < len(name) <= LONGEST_NAME:
            raise InputError(f"A group needs a name of up to {LONGEST_NAME} characters, and rows, as in Odd=3,10-25.")
        if name in (*found, *RESERVED):
            raise InputError(f"The name {name!r} is taken. Give each group its own.")
        found[name] = Rows.parse(rows)
    return found


def as_option(groups: dict[str, Rows]) -> tuple[str, ...]:
    return tuple(f"{name}={rows}" for name, rows in groups.items() if rows)


def numbered(names: tuple[str, ...], usual: list[str], reserved: Sequence[str]) -> list[str]:
    """The given names, and the usual ones where none is given."""
    given = [name.strip() for name in names]
    found = [(given[at] if at < len(given) else "") or name for at, name in enumerate(usual)]
    for name in filter(None, given):
        if name in reserved or found.count(name) > 1:
            raise InputError(f"The name {name!r} is taken. Choose another.")
    return found


def trimmed(names: list[str]) -> tuple[str, ...]:
    """Without the empty ones at the end."""
    return tuple(names[: max((place + 1 for place, text in enumerate(names) if text), default=0)])


def own_rules(dataset: Dataset, options: Options) -> tuple[str, ...]:
    """Those on the table's own columns. The others can be applied only after a first fit has found the clusters."""
    is_on = {Reason.CLUSTERS: options.clusters, Reason.NAMED_GROUPS: options.named_group}
    if not (options.where and (added := [column_for(dataset, reason) for reason in TITLES if is_on[reason]])):
        return options.where
    return tuple(text for text in options.where if Rule.parse(text, [*added, *dataset.columns]).column not in added)


def to_add(model: Model, options: Options, clusters: Clusters | None) -> list[Added]:
    added, rows = [], model.dataset.rows
    if clusters and (number := len(clusters.centres)) > 1:
        names = numbered(options.cluster_name, [str(code + 1) for code in range(number)], RESERVED)
        codes = np.full(rows, number, np.uint8)
        codes[model.rows] = clusters.codes
        added.append(Added(Reason.CLUSTERS, codes, names + [""] * (len(model.rows) < rows)))
    if groups := named_groups(options):
        codes = np.full(rows, len(groups), np.int32)
        for code, (name, members) in enumerate(groups.items()):
            if (mask := members.mask(rows)).sum() < len(members):
                raise InputError(f"A row of the group {name!r} is past the end of the table, which has {rows:,}.")
            if len(taken := np.flatnonzero(mask & (codes < code))):
                raise InputError(
                    f"Row {taken[0] + 1:,} is in both {list(groups)[codes[taken[0]]]!r} and {name!r}. Choose one."
                )
            codes[mask] = code
        added.append(Added(Reason.NAMED_GROUPS, codes, [*groups, REST]))
    return added


def with_groups(dataset: Dataset, added: list[Added]) -> Dataset:
    columns, texts, orders = dict(dataset.columns), dict(dataset.texts), {}
    for reason, codes, names in added:
        name, gaps = column_for(dataset, reason), 0 if names[-1] else int(np.sum(codes == len(names) - 1))
        columns[name] = Column(name, Kind.TEXT, Role.GROUP, reason, gaps, -1)
        texts[name], orders[name] = pa.array(names).take(codes), names
    return replace(dataset, columns=columns, texts=texts, added_groups=orders)
