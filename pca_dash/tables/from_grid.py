"""A grid of cells to typed columns.

The first rows suggest a plan. The whole table is parsed by it, and then judged by the same rules as the first rows
were. If that gives another plan, the table is parsed again. So a table reads the same whatever its length.
"""

from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
import pyarrow as pa

from pca_dash.errors import NoRowsError
from pca_dash.tables.draft import Draft
from pca_dash.tables.formats.grid import Grid, is_blank, padded
from pca_dash.tables.from_cells import draft_of
from pca_dash.tables.infer import stray_rows
from pca_dash.tables.infer.census import Census
from pca_dash.tables.infer.layout import Layout, find_layout
from pca_dash.tables.infer.names import distinct_names
from pca_dash.tables.parsing import cells, decimal_mark, plain_blocks
from pca_dash.tables.parsing.cells import Body, Plan
from pca_dash.tables.parsing.decimal_mark import PROOF, Evidence, Marks
from pca_dash.tables.reading import Reading

MOST_PASSES = 3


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
    names, renamed = distinct_names(layout.names)
    draft = draft_of(census, names, grid.stores_numbers, is_mark_chosen=bool(grid.reading.decimal))
    draft.unnamed = frozenset(name for name, given in zip(names, layout.names, strict=True) if not given)
    titles = distinct_names([row[0] for row in layout.annotations])[0]
    for title, row in zip(titles, layout.annotations, strict=True):
        draft.annotations[title] = dict(zip(names, row, strict=True))
    draft.notes = [*grid.notes, *layout.notes, *renamed, *draft.notes, *strays.notes]
    draft.questions += [*grid.questions, *layout.questions, *strays.questions, *questions]
    return draft, replace(grid.reading, decimal=marks.usual, skip=layout.skip, header=len(layout.headers))


def _parse_head(grid: Grid, layout: Layout) -> Body:
    rows = [padded(row, layout.width) for row in grid.head[layout.start : layout.end] if not is_blank(row)]
    rows = rows or [[""] * layout.width]
    texts = pa.array(list(chain.from_iterable(rows)), pa.string())
    return cells.parse_all(texts, layout.width, Marks(grid.reading.decimal or "."))


def _parse_whole(grid: Grid, layout: Layout, head: Body, plan: Plan) -> Body:
    work = partial(cells.parse_block, plan=plan)
    parts = list(grid.map_blocks(layout.start, layout.width, work, plain_blocks.shortcut(head, plan)))
    if not parts:
        raise NoRowsError
    return cells.joined(parts)
