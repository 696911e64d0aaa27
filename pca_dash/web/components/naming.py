"""Names for components, clusters and selected rows; and ending those that no longer name the same thing."""

from pca_dash.core.alignment import are_alike
from pca_dash.core.groups import column_for, named_groups
from pca_dash.core.rows import Rows
from pca_dash.errors import InputError
from pca_dash.tables.columns import Reason
from pca_dash.web.context import Action, Changes, Context, Handler
from pca_dash.wording import listing


def with_name(names: tuple[str, ...], at: int, name: str) -> list[str]:
    given = [*names, *[""] * (at + 1 - len(names))]
    given[at] = name.strip()
    return given[: max((place + 1 for place, text in enumerate(given) if text), default=0)]


def as_option(groups: dict[str, Rows]) -> list[str]:
    return [f"{name}={rows}" for name, rows in groups.items() if rows]


def _name_selection(context: Context, action: Action) -> Changes:
    """The rows leave any other group, and join one that has the name already."""
    name, rows = str(action.value[1]).strip(), context.dataset.rows
    if not (name and context.state.view.selected):
        return {}
    selected = context.state.view.selected.mask(rows)
    masks = {other: members.mask(rows) & ~selected for other, members in named_groups(context.state.options).items()}
    masks[name] = selected | masks.get(name, False)
    column = column_for(context.dataset, Reason.NAMED_GROUPS)
    groups = as_option({name: Rows.of_mask(mask) for name, mask in masks.items()})
    return {"named_group": groups, "colour": column, "profiled": column, "selected": None}


def without_stale_names(before: Context, after: Context) -> Context:
    """After a refit, the second component or cluster may be another one."""
    options = after.state.options
    if not (options.component_name or options.cluster_name):
        return after
    try:
        old, new = before.analysis, after.analysis
    except InputError:  # which is refused next, or keeps every choice
        return after
    lost = [name for at, name in enumerate(options.component_name) if name and not are_alike(old.shown, new.shown, at)]
    changes = {"component_name": ["" if name in lost else name for name in options.component_name]} if lost else {}
    if old.clusters and not (new.clusters and old.clusters.is_like(new.clusters)):
        lost, changes = [*lost, *filter(None, options.cluster_name)], {**changes, "cluster_name": []}
    if lost:
        after.notices.append(f"What was named {listing(lost)} has changed, so the name is dropped. Back undoes this.")
    return after.changed(changes) if changes else after


HANDLERS: dict[str, Handler] = {"name-selection": _name_selection}
