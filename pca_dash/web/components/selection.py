"""Selecting rows, which works the same in every picture of them."""

import numpy as np
from dash import html

from pca_dash.core.rows import Rows
from pca_dash.errors import InputError
from pca_dash.figures.render import picking
from pca_dash.figures.render.row_style import Categories
from pca_dash.figures.render.scatter import Cloud
from pca_dash.tables.arrays import Array
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Action, Changes, Context, Handler
from pca_dash.wording import count


def said(context: Context) -> list[object]:
    if (selected := context.style.selected) is None:
        return []
    number = count(int(np.count_nonzero(selected)), "row")
    return [html.B(f"{number} selected"), " ", w.button("Clear", {"selected": None}, "link")]


def select(context: Context, fitted: Array, adding: bool = False) -> Changes:
    """`fitted` masks or lists fitted rows."""
    rows = context.dataset.rows
    mask = context.state.view.selected.mask(rows) if adding else np.zeros(rows, bool)
    if fitted.dtype == bool and len(fitted) == rows:
        mask |= fitted
    else:
        mask[context.model.rows[fitted]] = True
    return {"selected": Rows.of_mask(mask), "listed": False, "new_row": 0}


def in_cloud(context: Context, action: Action, cloud: Cloud) -> Changes:
    if action.outline is not None:
        return select(context, picking.inside(cloud.x, cloud.y, np.array(action.outline)), action.adding)
    if action.value is not None:  # a point of a picture in three dimensions
        return _row(context, action)
    row = picking.nearest(cloud.x, cloud.y, action.at, action.units) if action.at else None
    return select(context, np.array([] if row is None else [row], int), action.adding)


def _row(context: Context, action: Action) -> Changes:
    """From a list or the keyboard, where each pick adds to the others. A text picks all rows named with it."""
    if isinstance(action.value, str):
        return select(context, np.isin(context.model.rows, context.model.find_rows(action.value)), adding=True)
    adding = action.adding or action.target == "find-row"
    return select(context, context.model.rows == action.value, adding) if isinstance(action.value, int) else {}


def _category(context: Context, action: Action) -> Changes:
    """A click on the legend. A second click lets go."""
    colouring, selected = context.style.colouring, context.style.selected
    if not isinstance(colouring, Categories) or not isinstance(action.value, int):
        raise InputError("The rows are not coloured by categories.")
    members = colouring.codes == action.value
    return select(
        context,
        members if selected is None or not np.array_equal(members, selected) else members[:0].astype(int),
        action.adding,
    )


def _exclude(context: Context, action: Action) -> Changes:
    """Refit without the selected rows, or with only them. A second click finds none selected, and does nothing."""
    if context.style.selected is None:
        return {}
    rows, state = context.dataset.rows, context.state
    selected = state.view.selected.mask(rows)
    excluded = state.options.exclude_rows.mask(rows) | (~selected if action.value == "others" else selected)
    return {"exclude_rows": Rows.of_mask(excluded), "selected": None, "listed": False}


HANDLERS: dict[str, Handler] = {"row": _row, "find-row": _row, "category": _category, "exclude": _exclude}
