"""How rows are told apart in every view: colour, shape, selection and the words on hover."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, repeat
from typing import Literal, NamedTuple

import numpy as np

from pca_dash.core.levels import BLANK, REST, levels
from pca_dash.core.model import Model
from pca_dash.figures.render import theme
from pca_dash.figures.view import View
from pca_dash.tables.arrays import Array, spread
from pca_dash.tables.columns import Kind, Role
from pca_dash.tables.timeline import days_of
from pca_dash.wording import figure, shorten, when

CLEAR_COLOURS = 12  # more are used only when asked for, and only if that covers every category
CLEAR_ELLIPSES, ELLIPSE_ROWS = 6, 10
STEPS = 32  # of a continuous scale, in a density image


@dataclass(frozen=True, eq=False)
class Categories:
    """A column's commonest categories, and one more for all the rest."""

    column: str
    codes: Array  # for each fitted row
    names: list[str]
    counts: list[int]
    has_rest: bool = False
    colours: list[str] = field(default_factory=list)

    @property
    def real(self) -> int:
        """How many of the first are groups, and not merely what is left."""
        return len(self.names) - (self.has_rest or self.names[-1] in (BLANK, REST))


@dataclass(frozen=True, eq=False)
class Scale:
    """A continuous colouring."""

    column: str
    values: Array
    low: float
    high: float
    ends: tuple[str, str]

    @cached_property
    def codes(self) -> Array:
        """Steps along the scale, and one more for a gap."""
        steps = np.clip((self.values - self.low) * (STEPS / ((self.high - self.low) or 1)), 0, STEPS - 1)
        return np.asarray(np.nan_to_num(steps, nan=STEPS), np.uint8)


def _categories(model: Model, column: str, most: int) -> Categories:
    found = levels(model.dataset, column)
    codes, names = found.codes, found.names
    if has_rest := len(names) > most:
        most = min(most, CLEAR_COLOURS)
        commonest = np.sort(np.argsort(-np.bincount(codes), kind="stable")[: most - 1])
        renumber = np.full(len(names), most - 1, np.uint8)
        renumber[commonest] = np.arange(most - 1)
        codes, names = (renumber[codes], [*(names[level] for level in commonest), "all others"])
    codes = model.of_fitted(codes).astype(np.uint8)
    return Categories(column, codes, names, np.bincount(codes, minlength=len(names)).tolist(), has_rest)


def _tells_the_time(model: Model, column: str) -> bool:
    return model.key.is_in_time and column == model.timeline.column


def _scale(model: Model, column: str) -> Scale:
    dataset = model.dataset
    if _tells_the_time(model, column):
        values, is_date = model.timeline.times, model.timeline.are_days
    else:
        is_date = dataset.columns[column].kind is Kind.DATE
        values = days_of(dataset, column) if is_date else dataset.values(column)
    values = model.of_fitted(values)
    known = values[~np.isnan(values)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0, 0)
    signs = ["", ""]
    if len(known) > 100:
        # A few far values would leave all the others in one colour.
        inner_low, inner_high = np.quantile(known[spread(len(known), 20_000)], [0.01, 0.99]).tolist()
        if 0 < inner_high - inner_low < (high - low) / 2:
            signs = [when(inner_low > low, "≤ "), when(inner_high < high, "≥ ")]
            low, high = inner_low, inner_high
    said = [str(np.datetime64(int(end), "D")) if is_date else figure(end) for end in (low, high)]
    return Scale(column, values, low, high, (signs[0] + said[0], signs[1] + said[1]))


class Key(NamedTuple):
    """One entry of a legend."""

    code: int
    name: str
    rows: int
    colour: str
    symbol: str  # none for a colour whose rows have several shapes


@dataclass(frozen=True, eq=False)
class RowStyle:
    model: Model
    view: View
    merged: bool = False  # all colours in one trace, which draws faster but gives Plotly no legend
    dark: bool = False

    @cached_property
    def colour_column(self) -> str:
        if self.view.colour is not None and (self.view.colour in self.model.dataset.columns or not self.view.colour):
            return self.view.colour
        if self.model.key.is_in_time and not self.model.dataset.added_groups:
            return self.model.timeline.column
        references = self.model.prepared.named(Role.SUPPLEMENTARY) if self.model.key.is_spectral else []
        sized = ((name, len(levels(self.model.dataset, name).names)) for name in self.model.groups[:20])
        return next((name for name, size in sized if size <= CLEAR_COLOURS), next(iter(references), ""))

    @cached_property
    def colouring(self) -> Categories | Scale:
        model, name = self.model, self.colour_column
        most = len(theme.SYMBOLS if self.view.palette == "grey" else theme.CATEGORIES)
        found = model.remember(("colouring", name, model.added, most), lambda: self._colouring(name, most))
        if isinstance(found, Scale):
            return found
        usual = [*theme.PALETTES[self.view.palette][: found.real], theme.NEUTRAL]
        chosen = {group: colour for column, group, colour in self.view.colours if column == name}
        chosen = {} if self.view.palette == "grey" else chosen
        return replace(
            found, colours=[chosen.get(group, colour) for group, colour in zip(found.names, usual, strict=False)]
        )

    @property
    def look(self) -> Hashable:
        """All that an image of the rows depends on, but for their places."""
        view = self.view
        chosen = view.palette, view.colours, view.point_size, view.selected
        return self.colour_column, view.shape, self.model.added, self.dark, *chosen

    def _colouring(self, name: str, most: int) -> Categories | Scale:
        rows = len(self.model.rows)
        if not name:
            return Categories("", np.zeros(rows, np.uint8), ["rows"], [rows])
        column = self.model.prepared.columns[name]
        if (column.kind is Kind.TEXT or column.role is Role.GROUP) and not _tells_the_time(self.model, name):
            return _categories(self.model, name, most)
        return _scale(self.model, name)

    @property
    def allows_ellipses(self) -> bool:
        return isinstance(self.colouring, Categories) and bool(self.colouring.column) and self.model.weights is None

    @property
    def ellipses(self) -> Literal["none", "rows", "mean"]:
        """Unasked, they are drawn only round a few groups that are large enough to have a shape."""
        if not self.allows_ellipses:
            return "none"
        assert isinstance(self.colouring, Categories)
        sizes = [rows for rows in self.colouring.counts if rows]
        return self.view.ellipses or ("rows" if len(sizes) <= CLEAR_ELLIPSES and min(sizes) >= ELLIPSE_ROWS else "none")

    @cached_property
    def shapes(self) -> Categories | None:
        model, name = self.model, self.view.shape
        if not name and self.view.palette == "grey" and isinstance(self.colouring, Categories):
            name = self.colour_column
        if name not in model.dataset.columns:
            return None
        return model.remember(("shapes", name, model.added), lambda: _categories(model, name, len(theme.SYMBOLS)))

    @property
    def legend(self) -> dict[str, list[Key]]:
        """The categories on show, by column. Colours and shapes share their entries only if they share a column."""

        def keys(found: Categories, colours: Iterable[str], symbols: Iterable[str]) -> dict[str, list[Key]]:
            every = map(Key, count(), found.names, found.counts, colours, symbols)
            return {found.column: [key for key in every if key.rows]}

        colouring, shapes = self.colouring, self.shapes
        of_shapes = keys(shapes, repeat(theme.MUTED), theme.SYMBOLS) if shapes else {}
        if not (isinstance(colouring, Categories) and colouring.column):
            return of_shapes
        if shapes and (shapes.column, shapes.names) == (colouring.column, colouring.names):
            return keys(colouring, colouring.colours, theme.SYMBOLS)
        of_colours = keys(colouring, colouring.colours, repeat("" if shapes else "circle"))
        return of_colours | {f"{column} (shape)": entries for column, entries in of_shapes.items()}

    @cached_property
    def selected(self) -> Array | None:
        """A mask of the fitted rows, or None if none of them is selected."""
        if not self.view.selected:
            return None
        mask = self.model.of_fitted(self.view.selected.mask(self.model.dataset.rows))
        return mask if mask.any() else None

    def describe(self, rows: Array) -> list[list[str]]:
        """For some fitted rows, lines of plain text: the name, and then what is shown of the row."""
        model, positions = self.model, self.model.rows[rows]
        lines = [[name] for name in model.row_names(positions)]
        for column in dict.fromkeys([*model.groups[:1], self.colour_column, self.shapes.column if self.shapes else ""]):
            if column and column != model.label:
                title = shorten(column)
                for said, value in zip(lines, model.dataset.text(column, positions).to_pylist(), strict=True):
                    said.append(f"{title}: {value[:60] or BLANK}")
        if (filled := model.prepared.filled) is not None:
            for place in np.flatnonzero(filled[rows]):
                lines[place].append("has filled gaps")
        return lines

    def hover(self, rows: Array) -> list[str]:
        return [
            f"<b>{theme.escape(name)}</b>" + "".join(f"<br>{theme.escape(text)}" for text in rest)
            for name, *rest in self.describe(rows)
        ]
