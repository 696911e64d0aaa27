"""Selecting rows, which works the same in every picture of them."""

import numpy as np

from pca_dash.core.rows import Rows
from pca_dash.errors import InputError
from pca_dash.figures import picking
from pca_dash.figures.marks import Categories
from pca_dash.figures.scatter import Cloud
from pca_dash.tables.arrays import Array
from pca_dash.web.scene import Changes, Event, Handler, Scene


def select(scene: Scene, fitted: Array, adding: bool = False) -> Changes:
    """`fitted` masks or lists fitted rows."""
    rows = scene.dataset.rows
    mask = scene.state.view.selected.mask(rows) if adding else np.zeros(rows, bool)
    if fitted.dtype == bool and len(fitted) == rows:
        mask |= fitted
    else:
        mask[scene.model.rows[fitted]] = True
    return {"selected": Rows.of_mask(mask), "listed": False, "new_row": 0}


def in_cloud(scene: Scene, event: Event, cloud: Cloud) -> Changes:
    if event.outline is not None:
        return select(scene, picking.inside(cloud.x, cloud.y, event.outline), event.adding)
    row = picking.nearest(cloud.x, cloud.y, event.at, event.units) if event.at else None
    return select(scene, np.array([] if row is None else [row], int), event.adding)


def _row(scene: Scene, event: Event) -> Changes:
    return select(scene, scene.model.rows == event.value, event.adding)


def _category(scene: Scene, event: Event) -> Changes:
    """A click on the legend. A second click lets go."""
    colouring, selected = scene.marks.colouring, scene.marks.selected
    if not isinstance(colouring, Categories) or not isinstance(event.value, int):
        raise InputError("The rows are not coloured by categories.")
    members = colouring.codes == event.value
    return select(
        scene,
        members if selected is None or not np.array_equal(members, selected) else members[:0].astype(int),
        event.adding,
    )


def _exclude(scene: Scene, event: Event) -> Changes:
    """Refit without the selected rows, or with only them."""
    rows, state = scene.dataset.rows, scene.state
    selected = state.view.selected.mask(rows)
    excluded = state.options.exclude_rows.mask(rows) | (~selected if event.value == "others" else selected)
    return {"exclude_rows": Rows.of_mask(excluded), "selected": None, "listed": False}


HANDLERS: dict[str, Handler] = {"row": _row, "category": _category, "exclude": _exclude}
