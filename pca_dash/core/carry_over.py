"""Taking the user's choices to another table, or to the same one read another way."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from pca_dash.core.groups import as_option, named_groups, own_rules
from pca_dash.core.options import Options
from pca_dash.core.preprocess.rules import Rule
from pca_dash.core.rows import Rows
from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array, Arrow
from pca_dash.tables.columns import ROLE_OPTIONS, Reason, Role, label_of, named
from pca_dash.tables.dataset import Dataset
from pca_dash.wording import count


def label_in(dataset: Dataset, options: Options) -> str | None:
    return options.label if options.label in dataset.columns else label_of(dataset.columns)


def possible(dataset: Dataset, options: Options, dropped: list[str]) -> Options:
    """Without the choices that name what is not there. Each is added to `dropped`, in words."""

    def can_be(option: str, name: str) -> bool:
        if name not in dataset.columns:
            return name in dataset.left_out and option != "variable"  # it waits for the table to be turned back
        is_category = option == "variable" and dataset.columns[name].role is Role.GROUP
        return dataset.columns[name].slot >= 0 or is_category or option not in ("variable", "supplementary")

    kept = {option: [name for name in getattr(options, option) if can_be(option, name)] for option in ROLE_OPTIONS}
    label = options.label if options.label and can_be("label", options.label) else None
    if lost := [name for name in options.roles() if name != label and not any(name in it for it in kept.values())]:
        dropped.append(f"the role of {named(lost)}")
    present = {*dataset.left_out, *dataset.text(label_in(dataset, options)).to_pylist()} if options.exclude else set()
    if gone := [name for name in options.exclude if name not in present]:
        dropped.append(f"excluding {named(gone)}")
    kept["exclude"] = [name for name in options.exclude if name in present]
    rows = Rows.of_mask(options.exclude_rows.mask(dataset.rows))
    numeric = {name for name, column in dataset.columns.items() if column.slot >= 0}
    unfitted = {*kept["ignore"], *kept["supplementary"], *kept["group"], label}
    kept["log_column"] = [name for name in options.log_column if name in numeric and name not in unfitted]
    kept["where"] = [rule for rule in options.where if _can_hold(rule, dataset, options)]
    weight = options.weight if options.weight in numeric else None
    dropped += [f"the logarithm of {name}" for name in options.log_column if name not in kept["log_column"]]
    dropped += [f"the rule {rule}" for rule in options.where if rule not in kept["where"]]
    dropped += [f"the weights in {options.weight}"] if weight != options.weight else []
    return replace(options, label=label, exclude_rows=rows, weight=weight, **kept)  # type: ignore[arg-type]


def _can_hold(text: str, dataset: Dataset, options: Options) -> bool:
    try:
        if own_rules(dataset, replace(options, where=(text,))):
            rule = Rule.parse(text, dataset.columns)
            _ = rule.holds(dataset), rule.doubts(dataset)
    except InputError:
        return False
    return True


@dataclass(frozen=True)
class SameRows:
    """Finds the rows of one table in another: by their labels, and by their numbers where labels do not tell."""

    old: Dataset
    new: Dataset
    options: Options

    def _label(self, table: Dataset) -> str | None:
        """A column that counts the rows starts from 1 again in another file, so it serves only if it was chosen."""
        label = label_in(table, self.options)
        is_counter = label and label != self.options.label and table.columns[label].reason is Reason.COUNTER
        return None if is_counter else label

    @property
    def has_labels(self) -> bool:
        return self._labels is not None

    @cached_property
    def _labels(self) -> tuple[Arrow, Arrow] | None:
        old, new = (self._label(table) for table in (self.old, self.new))
        return (self.old.text(old), self.new.text(new)) if old and new else None

    @cached_property
    def _contents(self) -> tuple[Array, Array]:
        """A different number for each row of a table, which a row with the same label and values has in the other."""
        shared, found = sorted(_measured(self.old) & _measured(self.new)), []
        for table, labels in zip((self.old, self.new), self._labels or (None, None), strict=True):
            keys = np.zeros(table.rows, np.uint64) if labels is None else pd.util.hash_array(np.asarray(labels))
            for name in shared:
                keys = keys * np.uint64(31) + pd.util.hash_array(table.values(name))
            found.append(keys + pd.Series(keys).groupby(keys).cumcount().to_numpy(np.uint64))
        return found[0], found[1] if shared else found[1][:0]

    def find(self, chosen: Array) -> tuple[Array, Array]:
        """Of a mask of old rows: a mask of them in the new table, and a mask of those that are not there."""
        found, lost, unnamed = np.zeros(self.new.rows, bool), np.zeros_like(chosen), chosen
        if self._labels:
            encoded = pa.concat_arrays(
                [pa.array([""]), *(it.cast(pa.string()) for it in self._labels)]
            ).dictionary_encode()
            old, new = np.split(np.asarray(encoded.indices)[1:], [self.old.rows])
            picked, before, after = (
                np.bincount(it, minlength=len(encoded.dictionary)) for it in (old[chosen], old, new)
            )
            tells = (picked == before) & (before == after)  # all its rows are chosen, and it has as many now
            tells[0] = False  # the blank one
            found, unnamed = tells[new], chosen & ~tells[old]
        if unnamed.any():
            old, new = self._contents
            found[np.flatnonzero(pd.Index(new).isin(old[unnamed]))] = True
            lost = unnamed & ~pd.Index(old).isin(new)
        return found, lost

    def follow(self, rows: Rows, what: str, dropped: list[str]) -> Rows:
        if not rows:
            return rows
        found, lost = self.find(rows.mask(self.old.rows))
        if not found.any():
            dropped.append(f"{what}, since none of those rows can be found")
        elif lost.any():
            dropped.append(f"{what}, for {count(int(lost.sum()), 'row')} that cannot be found")
        return Rows.of_mask(found)

    def followed_options(self, dropped: list[str]) -> Options:
        groups = named_groups(self.options)
        return replace(
            self.options,
            exclude_rows=self.follow(self.options.exclude_rows, "the excluded rows", dropped),
            named_group=as_option({name: self.follow(it, f"the group {name}", dropped) for name, it in groups.items()}),
        )


def _measured(table: Dataset) -> set[str]:
    return {name for name, column in table.columns.items() if column.slot >= 0 and column.reason is not Reason.COUNTER}
