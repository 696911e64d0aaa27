"""Every column with its role, a page at a time, so that 20,000 are as quick as 20."""

import numpy as np
from dash import dcc, html
from dash.development.base_component import Component

from pca_dash.core.preprocess.roles import columns_in_force
from pca_dash.core.rows import Rows
from pca_dash.errors import InputError
from pca_dash.figures.render import theme
from pca_dash.tables.arrays import spread
from pca_dash.tables.columns import Column, Reason, Role, named
from pca_dash.tables.dataset import Dataset
from pca_dash.web.components import widgets as w
from pca_dash.web.components.sidebar import with_roles
from pca_dash.web.context import Action, Changes, Context, Handler, Props
from pca_dash.wording import count, figure, listing, shorten, when

PER_PAGE = 25
BINS = 16
CATEGORY = "category"  # both a variable and a group


def layout() -> Component:
    search = html.Label(["Find", dcc.Input(id="find", type="search", debounce=0.25)], className="inline")
    return w.card(
        "columns",
        "Columns",
        html.Div(id="role-buttons", className="buttons"),
        w.scroller("columns", "The columns and their roles"),
        hint="Tick columns to change their role; Shift ticks a range",
        tools=[search],
    )


def _columns(context: Context) -> list[Column]:
    try:
        return [context.model.prepared.columns[name] for name in context.dataset.columns]
    except InputError:
        try:
            return list(columns_in_force(context.dataset, context.state.options).values())
        except InputError:
            return list(context.dataset.columns.values())


def _matches(context: Context, columns: list[Column]) -> list[int]:
    sought = context.state.panels.find.strip().casefold()
    return [place for place, column in enumerate(columns) if sought in column.name.casefold() or sought == column.role]


def describe(context: Context) -> Props:
    columns, panels = _columns(context), context.state.panels
    matches, picked = _matches(context, columns), panels.picked.mask(len(columns))
    start = min(max(panels.offset, 0), max(len(matches) - 1, 0) // PER_PAGE * PER_PAGE)
    page = matches[start : start + PER_PAGE]
    why = _passed_over(context, [columns[place] for place in page])
    rows = [_row(context.dataset, columns[at], at, bool(picked[at]), why.get(columns[at].name)) for at in page]
    table = (
        w.table(["Column", "Role", "Why", "Gaps", "Values"], rows)
        if rows
        else html.P("No column has that in its name.")
    )

    buttons: list[object] = [w.action(f"Tick all {len(matches):,}", "tick-all", kind="link")]
    if number := int(picked.sum()):
        roles = [role for role in Role if number == 1 or role is not Role.LABEL]
        buttons = [
            f"Make {number:,}",
            *(w.action(role.value, "role", role.value) for role in roles),
            w.action("fitted category", "role", CATEGORY, title="Fit its levels with the numbers (FAMD)"),
            w.button("Untick", {"picked": None}, "link"),
        ]
    if len(matches) > PER_PAGE:
        buttons.append(w.pager("offset", start, PER_PAGE, len(matches)))
    return {"columns.children": table, "role-buttons.children": buttons, "find.value": panels.find}


def _passed_over(context: Context, columns: list[Column]) -> dict[str, str]:
    """The variables that a step did not keep, and why."""
    try:
        prepared = context.model.prepared
    except InputError:
        return {}
    unfitted = {column.name for column in columns if column.role is Role.VARIABLE} - set(prepared.variables)
    outside = unfitted - set(prepared.inputs)
    return dict.fromkeys(unfitted, "not among the most variable") | dict.fromkeys(outside, "outside the span")


def _row(dataset: Dataset, column: Column, place: int, picked: bool, why: str | None) -> Component:
    tick = w.action(
        shorten(column.name, 34),
        "tick",
        place,
        "plain tick",
        role="checkbox",
        **w.REPEATS,
        title="\n".join(filter(None, [column.name, dataset.descriptions.get(column.name)])),
        **w.attributes(aria_checked=str(picked).lower()),
    )
    cells = [
        html.Td(tick),
        html.Td(column.role.value, className=f"role {column.role}"),
        html.Td(why or column.reason.value, className="why"),
        html.Td(f"{column.gaps:,}" if column.gaps else ""),
        _values(dataset, column),
    ]
    return w.chosen_if(picked, cells)


def _values(dataset: Dataset, column: Column) -> Component:
    rows = spread(dataset.rows, 5000)
    if column.name in dataset.texts:
        examples = [
            shorten(text, 14) for text in dict.fromkeys(dataset.text(column.name, rows[:200]).to_pylist()) if text
        ]
        return html.Td(", ".join(examples[:2]) + when(len(examples) > 2, ", …"), className="hint")
    values = dataset.values(column.name)[rows]
    values = values[~np.isnan(values)]
    if not len(values):
        return html.Td()
    low, high = float(values.min()), float(values.max())
    counts = np.bincount(np.minimum((values / 2 - low / 2) / ((high / 2 - low / 2) or 1) * BINS, BINS - 1).astype(int))
    bars = "".join(
        f"M{4 * bar + 2} 16v-{max(16 * found / counts.max(), 1.5):.1f}" for bar, found in enumerate(counts) if found
    )
    path = f'<path d="{bars}" stroke="{theme.NEUTRAL}" stroke-width="3"/>'
    picture = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {4 * BINS} 16">{path}</svg>'
    span = figure(low) if low == high else f"{when(len(rows) < dataset.rows, 'about ')}{figure(low)} to {figure(high)}"
    return html.Td(span, className="hint histogram", style={"backgroundImage": f"url('{w.picture(picture)}')"})


def _tick(context: Context, action: Action) -> Changes:
    columns = _columns(context)
    matches, picked = _matches(context, columns), context.state.panels.picked.mask(len(columns))
    if action.value not in matches:
        return {}
    clicked = int(action.value)
    if action.adding and picked.any():
        low, high = sorted((clicked, context.state.panels.last_picked))
        picked[[place for place in matches if low <= place <= high]] = True
    else:
        picked[clicked] ^= True
    return {"picked": Rows.of_mask(picked), "last_picked": clicked}


def _give_role(context: Context, action: Action) -> Changes:
    columns = list(context.dataset.columns.values())
    picked = [columns[place] for place in np.flatnonzero(context.state.panels.picked.mask(len(columns)))]
    if not picked or action.value not in [*Role, CATEGORY]:
        return {}
    role = Role.GROUP if action.value == CATEGORY else Role(action.value)
    if role is Role.SUPPLEMENTARY and (texts := [column.name for column in picked if column.slot < 0]):
        raise InputError(
            f"Only numbers can be {role}, which rules out {count(len(texts), 'column')}: {listing(texts)}."
        )
    changes = with_roles(context, [column.name for column in picked], role)
    if action.value == CATEGORY:
        changes = {**changes, "variable": [*changes["variable"], *(column.name for column in picked)]}
    if role is Role.VARIABLE:
        _check_fitted(context.changed(changes), {column.name for column in picked})
    return {**changes, "picked": None}


def _check_fitted(after: Context, names: set[str]) -> None:
    """The fit sets aside a variable that it cannot use. If that is all of those chosen, nothing would have happened."""
    reasons = {column.reason for column in _columns(after) if column.name in names}
    if reasons <= {Reason.TOO_MANY_GAPS, Reason.CONSTANT}:
        way = " Under Rows with gaps, choose another way than Decide for me."
        why = f"{named(sorted(names))} cannot be fitted: {listing(sorted(reasons))}."
        raise InputError(why + when(Reason.TOO_MANY_GAPS in reasons and after.state.options.missing == "auto", way))


HANDLERS: dict[str, Handler] = {
    "tick": _tick,
    "tick-all": lambda context, _: {"picked": Rows.at(_matches(context, _columns(context)))},
    "role": _give_role,
    "find": lambda _, action: {"find": action.value, "offset": 0},
}
