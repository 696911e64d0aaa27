"""Keeping the user's choices when the table is read another way, and saying which could not be kept."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.core.groups import named_groups, own_rules
from pca_dash.core.options import Options
from pca_dash.core.preprocess.rules import Rule
from pca_dash.core.rows import Rows
from pca_dash.errors import InputError
from pca_dash.tables.arrays import Arrow
from pca_dash.tables.columns import ROLE_OPTIONS, Role, label_of, named
from pca_dash.tables.dataset import Dataset
from pca_dash.web.components.naming import as_option
from pca_dash.web.context import Changes, Context
from pca_dash.web.storage.uploads import GoneError

ROW_CHOICES = {"exclude_rows": "the excluded rows", "selected": "the selection"}


def to_new_reading(before: Context, after: Context) -> Context:
    """`after` has another reading, and the choices of `before`."""
    is_transposed = after.state.reading.transpose
    if is_transposed and not before.state.reading.transpose and before.state.options.label:
        after = after.changed({"names": before.state.options.label})
    with suppress(InputError):  # a reading that fails keeps every choice, for the next that does not
        if before.dataset.reading.transpose != after.dataset.reading.transpose:
            after = after.changed(_turned(before, after))
        return _keep_possible(_with_the_same_rows(before, after))
    return after


def still_possible(context: Context) -> Context:
    """Without new rows that have gone, or the choices that stop the fit by naming what is not there."""
    try:
        if context.state.panels.new:
            context.tables.new_rows(context.state.place.d, context.state.panels.new)
    except GoneError:
        context.notices.append("The new rows of this link are no longer on the server, so they are not shown.")
        context = context.changed({"new": None})
    try:
        context.model  # noqa: B018
    except InputError:
        with suppress(InputError):
            return _keep_possible(context)
    return context


def _say_dropped(context: Context, *choices: str) -> None:
    if choices:
        context.notices.append(f"As the table is now read, these choices no longer apply: {'; '.join(choices)}.")


def _turned(before: Context, after: Context) -> Changes:
    """Columns that were out of the fit are rows now, and stay out; and the other way round."""
    options, samples = after.state.options, set(_labels(after).to_pylist())
    now_rows = [name for name in (*options.ignore, *options.supplementary) if name in samples]
    now_columns = [name for name in options.exclude if name in after.dataset.columns]
    return {
        "ignore": [*(name for name in options.ignore if name not in now_rows), *now_columns],
        "supplementary": [name for name in options.supplementary if name not in now_rows],
        "exclude": [*(name for name in options.exclude if name not in now_columns), *now_rows],
        **({} if after.dataset.reading.transpose else {"names": None, "samples": None}),
    }


def _label(context: Context) -> str | None:
    chosen = context.state.options.label
    return chosen if chosen in context.dataset.columns else label_of(context.dataset.columns)


def _labels(context: Context) -> Arrow:
    return context.dataset.text(_label(context))


def _keep_possible(context: Context) -> Context:
    dataset, options = context.dataset, context.state.options

    def can_be(option: str, name: str) -> bool:
        if name not in dataset.columns:
            return name in dataset.left_out and option != "variable"  # it waits for the table to be turned back
        is_category = option == "variable" and dataset.columns[name].role is Role.GROUP
        return dataset.columns[name].slot >= 0 or is_category or option not in ("variable", "supplementary")

    kept = {option: [name for name in getattr(options, option) if can_be(option, name)] for option in ROLE_OPTIONS}
    label = options.label if options.label and can_be("label", options.label) else None
    lost = [name for name in options.roles() if name != label and not any(name in names for names in kept.values())]
    said = [f"the role of {named(lost)}"] if lost else []
    present = {*dataset.left_out, *_labels(context).to_pylist()} if options.exclude else set()
    if gone := [name for name in options.exclude if name not in present]:
        said.append(f"excluding {named(gone)}")
    kept["exclude"] = [name for name in options.exclude if name in present]
    rows = Rows.of_mask(options.exclude_rows.mask(dataset.rows))
    numeric = {name for name, column in dataset.columns.items() if column.slot >= 0}
    unfitted = {*kept["ignore"], *kept["supplementary"], *kept["group"], label}
    kept["log_column"] = [name for name in options.log_column if name in numeric and name not in unfitted]
    kept["where"] = [rule for rule in options.where if _can_hold(rule, dataset, options)]
    weight = options.weight if options.weight in numeric else None
    said += [f"the logarithm of {name}" for name in options.log_column if name not in kept["log_column"]]
    said += [f"the rule {rule}" for rule in options.where if rule not in kept["where"]]
    said += [f"the weights in {options.weight}"] if weight != options.weight else []
    _say_dropped(context, *said)
    return context.changed({**kept, "label": label, "exclude_rows": rows, "weight": weight})


def _can_hold(rule: str, dataset: Dataset, options: Options) -> bool:
    with suppress(InputError):
        is_on_groups = not own_rules(dataset, replace(options, where=(rule,)))
        return is_on_groups or Rule.parse(rule, dataset.columns).holds(dataset) is not None
    return False


def _with_the_same_rows(before: Context, after: Context) -> Context:
    """Rows are chosen by position, so they follow their labels when the positions change."""
    chosen = {name: rows for name in ROW_CHOICES if (rows := after.state.get(name))}
    groups = named_groups(after.state.options)
    if not (chosen or groups):
        return after
    old, new = _labels(before), _labels(after)
    is_same_table = all(
        getattr(before.dataset.reading, name) == getattr(after.dataset.reading, name)
        for name in ("member", "sheet", "transpose", "pivot")
    )
    if is_same_table and len(old) == len(new):
        return after
    has_labels = _label(before) and _label(after)

    def followed(rows: Rows, what: str) -> Rows:
        labels = old.filter(pa.array(rows.mask(len(old))))
        found = np.asarray(pc.is_in(new, labels))
        if has_labels and found.sum() == len(labels) == np.sum(np.asarray(pc.is_in(old, labels))):
            return Rows.of_mask(found)
        _say_dropped(after, what)
        return Rows()

    groups = {name: followed(rows, f"the group {name}") for name, rows in groups.items()}
    changes = {name: followed(rows, ROW_CHOICES[name]) for name, rows in chosen.items()}
    return after.changed({**changes, "named_group": as_option(groups)})
