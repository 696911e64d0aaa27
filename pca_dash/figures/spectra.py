"""The rows as lines along the spectrum."""

from dataclasses import dataclass

import numpy as np

from pca_dash.core.model import Model
from pca_dash.figures.render import scatter, theme
from pca_dash.figures.render.axes import spectrum_axis
from pca_dash.figures.render.row_style import STEPS, Categories, RowStyle
from pca_dash.figures.render.theme import Figure, Size, Trace
from pca_dash.figures.render.viewport import Viewport
from pca_dash.tables.arrays import Array, spread
from pca_dash.wording import shorten

MOST_LINES, MOST_SELECTED = 80, 40
REACH = 12  # pixels


def span_between(model: Model, start: float, end: float) -> tuple[float, float]:
    """From the first band in that stretch to the last."""
    inside = [place for place in model.prepared.bands.values() if start <= place <= end]
    return (min(inside), max(inside)) if inside else (start, end)


@dataclass(frozen=True, eq=False)
class Spectra:
    style: RowStyle
    size: Size
    rows: Array  # those of the fitted rows that are drawn
    names: list[str]
    positions: Array
    values: Array
    is_prepared: bool

    @classmethod
    def of(cls, style: RowStyle, size: Size, as_read: bool = False) -> Spectra:
        """As they are fitted; or, if asked or if no step has changed them, whole and as they were read."""
        model, places = style.model, style.model.prepared.bands
        rows = spread(len(model.rows), MOST_LINES)
        if style.selected is not None:
            chosen = np.flatnonzero(style.selected)
            rows = np.union1d(rows, chosen[spread(len(chosen), MOST_SELECTED)])
        is_prepared = any(model.key.all_steps) and not as_read
        names = model.variables if is_prepared else list(places)
        values = model.prepared.observed(rows) if is_prepared else model.dataset.block(model.rows[rows], names)
        positions, values = _thinned(np.array([places[name] for name in names], float), values, size.width)
        return cls(style, size, rows, names, positions, values, is_prepared)

    @property
    def caption(self) -> str:
        total = len(self.style.model.rows)
        some = "Each line is a row" if len(self.rows) == total else f"{len(self.rows)} of {total:,} rows"
        return f"{some}, {'as prepared' if self.is_prepared else 'as read'}"

    @property
    def viewport(self) -> Viewport:
        ends = self.positions.min(), self.positions.max(), np.nanmin(self.values), np.nanmax(self.values)
        left, right, bottom, top = map(float, ends)
        return Viewport.around((left, right, bottom, top), self.size, False, 0.02)

    def figure(self) -> Figure:
        selected, viewport = self.style.selected, self.viewport
        is_lit = np.ones(len(self.rows), bool) if selected is None else selected[self.rows]
        traces = self._lines(np.where(is_lit, self._colours, theme.FAINT), 1 if selected is None else 1.5)
        x = spectrum_axis(self.names, self.positions, [viewport.left, viewport.right])
        y = theme.axis(range=[viewport.bottom, viewport.top], fixedrange=True, zeroline=False, tickformat=".3~g")
        meta = {"units": list(viewport.units), "caption": self.caption}
        drawn = theme.figure(
            traces + self._key(), self.size, x, y, shapes=self._cut_off(), meta=meta, **theme.DRAG_ALONG
        )
        return scatter.with_legend(self.style, drawn)

    def _key(self) -> list[Trace]:
        """Traces of nothing, from which a figure that stands alone gets its legend."""
        colouring = self.style.colouring
        if self.style.merged or self.style.shapes:
            return []
        if not isinstance(colouring, Categories):
            marker = {"color": [colouring.low], "coloraxis": "coloraxis"}
            return [theme.line([None], [None], theme.INK, mode="markers", marker=marker)]
        keys = self.style.legend.get(colouring.column, [])
        return [
            theme.line([None], [None], key.colour, name=theme.escape(shorten(key.name, 22)), showlegend=True)
            for key in keys
        ]

    @property
    def _colours(self) -> Array:
        colouring = self.style.colouring
        if isinstance(colouring, Categories):
            return np.take(colouring.colours, colouring.codes[self.rows])
        steps = np.linspace(0, len(theme.VIRIDIS) - 1, STEPS).round().astype(int)
        return np.take([*np.take(theme.VIRIDIS, steps), theme.NEUTRAL], colouring.codes[self.rows])

    def _lines(self, colours: Array, width: float) -> list[Trace]:
        """One trace for each colour, with a gap between its lines. The faint ones lie below."""
        x, y = np.append(self.positions, np.nan), np.pad(self.values, [(0, 0), (0, 1)], constant_values=np.nan)
        traces = []
        for colour in sorted(set(colours.tolist()), key=lambda colour: (colour != theme.FAINT, colour)):
            lines = y[colours == colour]
            traces.append(theme.line(np.tile(x, len(lines)), lines.ravel(), colour, width=width, opacity=0.8))
        return traces

    def _cut_off(self) -> list[dict[str, object]]:
        span, viewport = sorted(self.style.model.key.span), self.viewport
        outside = [(viewport.left, span[0]), (span[1], viewport.right)] if span and not self.is_prepared else []
        veil = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "fillcolor": theme.ZERO, "opacity": 0.55}
        return [veil | {"x0": start, "x1": end, "line": {"width": 0}} for start, end in outside if start < end]

    def at(self, point: tuple[float, float]) -> Array:
        """The row whose line is nearest, if any is within reach."""
        across, up = self.viewport.units
        distances = np.fmin.reduce(
            np.hypot((self.positions - point[0]) / across, (self.values - point[1]) / up), axis=1
        )
        nearest = np.argsort(distances)[:1]
        return np.asarray(self.rows[nearest[distances[nearest] <= REACH]])


def _thinned(positions: Array, values: Array, pixels: int) -> tuple[Array, Array]:
    """The least and the greatest value of every few pixels, so that no peak is lost."""
    if len(positions) <= 2 * pixels:
        return positions, values
    starts = np.linspace(0, len(positions), pixels // 2, endpoint=False).astype(int)
    ends = np.stack([pick.reduceat(values, starts, axis=1) for pick in (np.fmin, np.fmax)], axis=2)
    return positions[starts].repeat(2), ends.reshape(len(values), -1)
