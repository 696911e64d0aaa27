"""Names for components, clusters and selected rows; and ending those that no longer name the same thing."""

from contextlib import suppress

import numpy as np

from pca_dash.core.alignment import are_alike
from pca_dash.core.fitting import clusters_of
from pca_dash.core.groups import as_option, column_for, named_groups, trimmed
from pca_dash.core.preprocess.rules import Rule
from pca_dash.core.rows import Rows
from pca_dash.errors import InputError
from pca_dash.tables.columns import Reason
from pca_dash.web.context import Action, Changes, Context, Handler
from pca_dash.wording import count, listing

UNDO = "Back undoes this."


def with_name(names: tuple[str, ...], at: int, name: str) -> tuple[str, ...]:
    given = [*names, *[""] * (at + 1 - len(names))]
    given[at] = name.strip()
    return trimmed(given)


def _name_selection(context: Context, action: Action) -> Changes:
    """The rows leave any other group, and join one that has the name already."""
    name, rows = str(action.value[1]).strip(), context.dataset.rows
    if not (name and context.state.view.selected):
        return {}
    selected = context.state.view.selected.mask(rows)
    before = {other: members.mask(rows) for other, members in named_groups(context.state.options).items()}
    masks = {other: mask & ~selected for other, mask in before.items()}
    moved = {other: int(np.sum(mask & selected)) for other, mask in before.items() if other != name}
    said = [f"{count(number, 'row')} left {other}." for other, number in moved.items() if number]
    said += [f"The rows joined the others of {name}."] if name in before else []
    context.notices.extend([*said, UNDO] if said else [])
    masks[name] = selected | masks.get(name, False)
    column = column_for(context.dataset, Reason.NAMED_GROUPS)
    groups = as_option({name: Rows.of_mask(mask) for name, mask in masks.items()})
    return {"named_group": groups, "colour": column, "profiled": column, "selected": None}


def without_choices_on(context: Context, column: str, level: str | None = None) -> Changes:
    """The rules and colours, less those for an added column, or for one of its groups."""
    state, columns = context.state, [column, *context.dataset.columns]

    def is_on(text: str) -> bool:
        with suppress(InputError):
            rule = Rule.parse(text, columns)
            return rule.column == column and level in (None, rule.value)
        return False

    return {
        "where": [text for text in state.options.where if not is_on(text)],
        "colours": [it for it in state.view.colours if it[0] != column or level not in (None, it[1])],
    }


def without_stale_names(before: Context, after: Context) -> Context:
    """After a refit, the second component or cluster may be another one."""
    options = after.state.options
    is_same_fit = (options, after.state.reading) == (before.state.options, before.state.reading)
    if is_same_fit or before.state.place.d != after.state.place.d:
        return after
    with suppress(InputError):  # which is refused next, or keeps every choice
        if before.state.options.clusters:
            after = _without_stale_clusters(before, after)
        names = options.component_name
        if lost := [name for at, name in enumerate(names) if name and not are_alike(before.shown, after.shown, at)]:
            after.notices.append(f"What {listing(lost)} stood for has changed, so that naming is dropped. {UNDO}")
            return after.changed({"component_name": trimmed(["" if name in lost else name for name in names])})
    return after


def _without_stale_clusters(before: Context, after: Context) -> Context:
    column = column_for(after.dataset, Reason.CLUSTERS)
    bare = after.changed({"cluster_name": None, **without_choices_on(after, column)})
    if bare.state == after.state:
        return after
    old, new = before.analysis.clusters, clusters_of(after.dataset, after.state.options)
    if old and new and old.is_like(new):
        return after
    after.notices.append(f"The clusters have changed, so their names, colours and rules are dropped. {UNDO}")
    return bare


HANDLERS: dict[str, Handler] = {"name-selection": _name_selection}
