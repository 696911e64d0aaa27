"""A grid of cells to typed columns.

The first rows suggest a plan. The whole table is parsed by it, and then judged by the same rules as the first rows
were. If that gives another plan, the table is parsed again. So a table reads the same whatever its length.
"""

from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
import pyarrow as pa

from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array, take_rows
from pca_dash.tables.columns import Reason, named
from pca_dash.tables.draft import Draft, Words
from pca_dash.tables.formats.grid import Block, Grid, is_blank, padded
from pca_dash.tables.infer import stray_rows
from pca_dash.tables.infer.census import Census
from pca_dash.tables.infer.layout import Layout, find_layout
from pca_dash.tables.infer.names import distinct_names
from pca_dash.tables.notes import Note, Rank
from pca_dash.tables.parsing import cells, decimal_mark, plain_blocks
from pca_dash.tables.parsing.cells import Body, Plan
from pca_dash.tables.parsing.decimal_mark import PROOF, Evidence, Marks
from pca_dash.tables.parsing.numbers import Cell
from pca_dash.tables.reading import Reading
from pca_dash.wording import count, listing

MOST_PASSES = 3
ALTERED = {
    Cell.BELOW_LIMIT: "below a limit (“<x”) as half the limit",
    Cell.ABOVE_LIMIT: "above a limit (“>x”) as the limit",
    Cell.MARKED: "without the mark, flag or ± error after the number",
    Cell.SCALED: "with K, M, B or T as thousands, millions, billions or trillions",
}


def read_grid(grid: Grid) -> tuple[Draft, Reading]:
    """The reading has each guess filled in."""
    layout = find_layout(grid.head, grid.reading)
    head = _parse_head(grid, layout)
    # A number that a workbook stores as such says nothing of how the others were typed.
    evidence = Evidence.none(layout.width) if grid.stores_numbers else head.evidence
    census = Census(head, np.arange(0))
    plan = census.first_plan(decimal_mark.decide(evidence, census.numeric, grid.reading)[0], evidence.signs & PROOF > 0)
    for _ in range(MOST_PASSES):
        body = _parse_whole(grid, layout, head, plan)
        strays = stray_rows.find(body, layout, grid.line_of(layout.start), grid.reading)
        census = Census(body, strays.rows)
        marks, questions = decimal_mark.decide(evidence.joined(body.evidence), census.numeric, grid.reading)
        if (plan := census.revised(marks)) is body.plan:
            break
    draft = _draft(body, census, layout, grid.stores_numbers)
    draft.notes = [*grid.notes, *layout.notes, *draft.notes, *strays.notes]
    draft.questions = [*grid.questions, *layout.questions, *strays.questions, *questions]
    return draft, replace(grid.reading, decimal=marks.usual, skip=layout.skip, header=len(layout.headers))


def _parse_head(grid: Grid, layout: Layout) -> Body:
    rows = [padded(row, layout.width) for row in grid.head[layout.start : layout.end] if not is_blank(row)]
    rows = rows or [[""] * layout.width]
    every, none = np.arange(layout.width), np.arange(0)
    block = Block(pa.array(list(chain.from_iterable(rows)), pa.string()), np.full(len(rows), layout.width), none)
    return cells.parse_block(block, Plan(layout.width, every, none, none, every, Marks(grid.reading.decimal or ".")))


def _parse_whole(grid: Grid, layout: Layout, head: Body, plan: Plan) -> Body:
    work = partial(cells.parse_block, plan=plan)
    parts = list(grid.map_blocks(layout.start, layout.width, work, plain_blocks.shortcut(head, plan)))
    if not parts:
        raise InputError("The table has a header but no rows of data. PCA needs at least 3 rows.")
    return cells.joined(parts)


def _draft(body: Body, census: Census, layout: Layout, stores_numbers: bool) -> Draft:
    names, notes = distinct_names(layout.names)
    slots = {names[place]: slot for slot, place in enumerate(census.numeric.tolist())}
    is_numeric = np.isin(body.plan.parsed, census.numeric)
    texts = {names[place]: text for place, text in zip(body.plan.kept.tolist(), body.texts, strict=True)}
    draft = Draft(
        names,
        body.numbers if is_numeric.all() else take_rows(body.numbers.T, is_numeric).T,
        slots,
        {name: text for name, text in texts.items() if name not in slots},
        notes,
        unnamed=frozenset(name for name, given in zip(names, layout.names, strict=True) if not given),
        codes={name: text for name, text in texts.items() if name in slots},
        annotations={row[0]: dict(zip(names, row, strict=True)) for row in layout.annotations},
    )
    draft.numbers = np.asfortranarray(draft.numbers)
    draft.declared = {names[place]: Reason.WRITTEN_AS_CODE for place in census.numeric[body.has_codes[census.numeric]]}
    draft.dashes = {names[place]: body.remarkable.rows[at] for place, at in census.cells_of(Cell.DASH).items()}
    for place, at in census.cells_of(Cell.WORD).items():
        draft.words[names[place]] = Words(body.remarkable.rows[at], census.words_at(at))
    percents = {names[place]: body.remarkable.rows[at] for place, at in census.cells_of(Cell.PERCENT).items()}
    _match_percents(draft, percents, stores_numbers)
    for sort, how in ALTERED.items():
        if found := census.cells_of(sort):
            text = (
                f"Read {count(sum(map(len, found.values())), 'value')} {how}, in {named([names[p] for p in found], 3)}."
            )
            draft.notes.append(Note(text, Rank.OMISSION))
    _note_currencies(draft, body.currencies)
    draft.drop_rows(census.strays)
    return draft


def _match_percents(draft: Draft, percents: dict[str, Array], stores_numbers: bool) -> None:
    """12% is 12, unless the column's other numbers are fractions. A workbook stores it as 0.12."""
    divided = []
    for name, rows in percents.items():
        values = draft.values(name)
        others = np.abs(np.delete(values, rows))
        others = others[others > 0]
        if np.nanmean(np.abs(values[rows])) > 10 * others.mean() if len(others) else stores_numbers:
            values[rows] /= 100
            divided.append(name)
    if divided:
        draft.notes.append(
            Note(f"Read typed percentages as fractions (12% as 0.12) in {named(divided, 3)}.", Rank.GUESS)
        )


def _note_currencies(draft: Draft, currencies: set[tuple[int, str]]) -> None:
    by_column: dict[str, list[str]] = {}
    for place, sign in sorted(currencies):
        by_column.setdefault(draft.names[place], []).append(sign)
    mixed = [
        f"{name} ({listing(signs)})" for name, signs in by_column.items() if len(signs) > 1 and name in draft.slots
    ]
    if mixed:
        draft.notes.append(Note(f"Currencies are mixed, and were not converted, in {listing(mixed, 3)}.", Rank.WARNING))
