"""A small picture of the table before each step, and after it."""

import numpy as np

from pca_dash.core.model import Model
from pca_dash.core.preprocess.counts import SizeFactors
from pca_dash.core.preprocess.keep import Keep
from pca_dash.core.preprocess.logs import Logs
from pca_dash.core.preprocess.step import Step, run
from pca_dash.figures.render import theme
from pca_dash.tables.arrays import Array, spread

WIDTH, HEIGHT = 96, 36
CURVES, MOST_ROWS, MOST_CELLS = 8, 200, 200_000


def step_pictures(model: Model) -> dict[str, tuple[str, str]]:
    """Two SVG documents for each step, by its name."""
    rows = model.prepared.complete.input_rows
    most = int(np.clip(MOST_CELLS // len(model.prepared.inputs), CURVES, MOST_ROWS))
    rows = rows[-most:] if model.key.is_in_time else rows[spread(len(rows), most)]
    values, pictures = model.inputs(rows), {}
    if model.key.span:
        pictures["span"] = _svg(model.dataset.block(rows[:CURVES], model.prepared.bands)), _svg(values[:CURVES])
    for step in model.steps:
        before, values = values, run([step], values)
        if type(step) is not Keep:
            pictures[step.name] = _svg(_curves(model, step, before)), _svg(_curves(model, step, values))
    return pictures


def meaning(model: Model) -> str:
    if model.key.is_spectral:
        return "Each line is a spectrum"
    if model.key.is_in_time:
        return "Each line is a variable over time"
    return f"Each line is a {'row' if _is_by_row(model) else 'variable'}, from its least value to its greatest"


def _is_by_row(model: Model) -> bool:
    return model.key.is_amounts or model.key.shares


def _curves(model: Model, step: Step, values: Array) -> Array:
    if model.key.is_spectral:
        return values[:CURVES]
    if _is_by_row(model):
        rows = np.sort(values[spread(len(values), CURVES)], axis=1)
        return np.log1p(rows) if isinstance(step, SizeFactors) else rows  # or the largest count would hide all else
    values = values[:, step.logged] if isinstance(step, Logs) and step.logged.any() else values
    columns = values.T[spread(values.shape[1], CURVES)]
    return columns if model.key.is_in_time else np.sort(columns, axis=1)


def _svg(curves: Array) -> str:
    curves = curves[:, np.linspace(0, curves.shape[1] - 1, min(curves.shape[1], WIDTH)).astype(int)]
    known = curves[np.isfinite(curves)]
    low, high = (known.min(), known.max()) if len(known) else (0, 0)
    xs, path = np.linspace(0, WIDTH, curves.shape[1]), ""
    for ys in 1 + (HEIGHT - 2) * (high - curves) / ((high - low) or 1):
        points = [f"{x:.0f} {y:.1f}" for x, y in zip(xs, ys, strict=True) if np.isfinite(y)]
        path += f"M{'L'.join(points)}" if points else ""
    line = f'<path d="{path}" fill="none" stroke="{theme.CATEGORIES[0]}" stroke-width="0.7" opacity="0.8"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">{line}</svg>'
