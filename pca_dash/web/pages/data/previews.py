"""The top of the file as it was saved, beside the top of the table as it was read."""

from itertools import islice

import numpy as np
from dash import html
from dash.development.base_component import Component

from pca_dash.errors import InputError
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.formats.signatures import Format
from pca_dash.tables.reader import Preview
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Context, Props
from pca_dash.wording import count, shorten

ROWS, COLUMNS = 6, 12


def of_file(context: Context) -> Preview | None:
    source = context.state.place.d
    try:
        return context.tables.preview(source, context.state.reading) if context.tables.is_upload(source) else None
    except InputError:
        return None


def describe(context: Context, dataset: Dataset | None, saved: Preview | None) -> Props:
    shown: Props = {"saved-card.hidden": not (saved and saved.rows)}
    if saved:
        shown["saved.children"] = _as_saved(saved)
    if dataset:
        shown["as-read.children"] = _as_read(dataset)
        shown["as-read-hint.children"] = f"{count(dataset.rows, 'row')}, {count(len(dataset.columns), 'column')}"
    return shown


def _as_saved(saved: Preview) -> Component:
    if saved.format is Format.TEXT:
        lines = (f"{number:>2}  " + line.replace("\t", "⇥") for number, (line,) in enumerate(saved.rows, 1))
        return html.Pre("\n".join(lines))
    width = min(max(map(len, saved.rows), default=0), COLUMNS)
    rows = [
        [number, *(shorten(cell, 24) for cell in row[:width])]
        for number, row in enumerate(saved.rows[: ROWS + 2], saved.blank_above + 1)
    ]
    return w.table(["Row", *range(1, width + 1)], rows)


def _as_read(dataset: Dataset) -> Component:
    names, rows = list(islice(dataset.columns, COLUMNS)), np.arange(min(dataset.rows, ROWS))
    cells = [[shorten(cell, 24) or "–" for cell in dataset.text(name, rows).to_pylist()] for name in names]
    more = [f"and {len(dataset.columns) - COLUMNS:,} more"] if len(dataset.columns) > COLUMNS else []
    return w.table(
        [*(shorten(name, 24) for name in names), *more],
        ([*row, *("…" for _ in more)] for row in zip(*cells, strict=True)),
    )
