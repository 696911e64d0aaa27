"""File to Dataset, step by step."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pca_dash.errors import NoRowsError
from pca_dash.settings import Settings
from pca_dash.tables.arrays import may_overflow
from pca_dash.tables.assemble import assemble
from pca_dash.tables.dataset import Dataset, Origin
from pca_dash.tables.draft import Draft
from pca_dash.tables.formats.archives import unpacked
from pca_dash.tables.formats.delimited import DelimitedText
from pca_dash.tables.formats.grid import Grid, Row
from pca_dash.tables.formats.labelled import read_labelled
from pca_dash.tables.formats.parquet import read_parquet
from pca_dash.tables.formats.signatures import Format
from pca_dash.tables.formats.workbook import Workbook
from pca_dash.tables.from_grid import read_grid
from pca_dash.tables.infer import dashes, merged_cells, no_answers, scales, sentinels, totals
from pca_dash.tables.parsing import units
from pca_dash.tables.reading import Reading
from pca_dash.tables.reshape import reshape

GRIDS: dict[Format, Callable[[Path, Reading, Settings], Grid]] = {Format.TEXT: DelimitedText, Format.WORKBOOK: Workbook}


@may_overflow
def read_file(path: Path, reading: Reading, settings: Settings, name: str | None = None) -> Dataset:
    with unpacked(path, reading.member, settings) as table:
        origin = Origin.at(path, reading)
        if table.format in GRIDS:
            draft, reading = read_grid(GRIDS[table.format](table.path, reading, settings))
        elif table.format is Format.PARQUET:
            draft = read_parquet(table.path, settings)
        else:
            draft = read_labelled(table.path, table.format, reading.encoding, settings)
    if not draft.rows:
        raise NoRowsError
    draft.notes += table.notes
    draft.questions += table.questions
    reading = replace(reading, member=table.member)
    if not draft.is_interpreted:
        reading = interpret(draft, reading, typed_by_hand=table.format in GRIDS)
    return replace(reshape(assemble(name or path.name, draft, reading), settings, draft.annotations), origin=origin)


def interpret(draft: Draft, reading: Reading, typed_by_hand: bool) -> Reading:
    """Give the cells their meaning. The result has each guess filled in."""
    units.read_text_as_numbers(draft, reading)
    totals.set_aside(draft, reading)
    if typed_by_hand:
        merged_cells.fill(draft)
    reading = replace(reading, scale=scales.read_answers(draft, reading), zero_dashes=dashes.read_zeros(draft, reading))
    if not reading.keep_sentinels:
        no_answers.blank_codes(draft, reading, *sentinels.blank_far_codes(draft))
    return reading


class Preview(NamedTuple):
    """The top of a file as it was saved."""

    format: Format
    reading: Reading
    members: list[str]
    sheets: list[str]
    rows: list[Row]
    blank_above: int = 0  # rows of a sheet above its first cell


def preview(path: Path, reading: Reading, settings: Settings, rows: int) -> Preview:
    with unpacked(path, reading.member, settings) as table:
        reading = replace(reading, member=table.member)
        if table.format not in GRIDS:
            return Preview(table.format, reading, table.members, [], [])
        grid = GRIDS[table.format](table.path, reading, settings)
        return Preview(table.format, grid.reading, table.members, grid.sheets, grid.as_saved(rows), grid.blank_above)
