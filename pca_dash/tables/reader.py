"""File to Dataset, step by step."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pca_dash.errors import InputError
from pca_dash.settings import Settings
from pca_dash.tables import cells, not_measured, shorthand
from pca_dash.tables.assemble import assemble
from pca_dash.tables.dataset import Dataset, Note, Rank, Reading
from pca_dash.tables.delimited import DelimitedText
from pca_dash.tables.draft import Draft
from pca_dash.tables.formats import Format, unpacked
from pca_dash.tables.frames import read_parquet
from pca_dash.tables.grid import Grid
from pca_dash.tables.layout import Row, find_layout
from pca_dash.tables.reshape import Annotations, reshape
from pca_dash.tables.workbook import Workbook
from pca_dash.wording import count


@np.errstate(all="ignore")  # judging a file takes differences and sums, which its numbers may overflow
def read_file(path: Path, reading: Reading, settings: Settings, name: str | None = None) -> Dataset:
    annotations: Annotations = {}
    with unpacked(path, settings) as (table, kind, member):
        if kind == "parquet":
            draft = read_parquet(table, settings)
        else:
            draft, reading, annotations = _read_grid(_open(table, kind, reading, settings))
    if not draft.rows:
        raise InputError("The table has a header but no rows of data. PCA needs at least 3 rows.")
    if member:
        draft.notes.append(Note(f"Read {member}, the one table in the archive.", Rank.GUESS))
    if not reading.keep_totals:
        not_measured.set_aside_totals(draft)
    if kind != "parquet":
        shorthand.fill_merged_groups(draft)
    if not reading.keep_sentinels:
        not_measured.blank_sentinels(draft)
    return reshape(assemble(name or path.name, draft, reading), settings, annotations)


def _open(table: Path, kind: Format, reading: Reading, settings: Settings) -> Grid:
    return Workbook(table, reading, settings) if kind == "workbook" else DelimitedText(table, reading, settings)


def _read_grid(grid: Grid) -> tuple[Draft, Reading, Annotations]:
    layout = find_layout(grid.head, grid.reading)
    spelling = cells.Spelling(grid.head, layout, grid.reading)
    draft = cells.to_draft(grid.body(layout, spelling.plain_columns(), spelling.mark), layout, spelling)
    shorthand.strip_units(draft, spelling.mark)
    if len(grid.sheets) > 1:
        text = f"Read the sheet “{grid.reading.sheet}”, of {count(len(grid.sheets), 'sheet')}."
        draft.notes.append(Note(text, Rank.GUESS))
    used = replace(grid.reading, decimal=spelling.mark, skip=layout.skip, header=layout.header_rows)
    return draft, used, cells.annotation_texts(layout, draft.names)


class Preview(NamedTuple):
    """The top of a file as it was saved."""

    kind: Format
    rows: list[Row]
    sheets: list[str]
    reading: Reading


def preview(path: Path, reading: Reading, settings: Settings, rows: int) -> Preview:
    with unpacked(path, settings) as (table, kind, _):
        if kind == "parquet":
            return Preview(kind, [], [], reading)
        grid = _open(table, kind, reading, settings)
        return Preview(kind, grid.as_saved(rows), grid.sheets, grid.reading)
