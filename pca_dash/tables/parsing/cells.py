"""A grid's cells, parsed block by block. Only numbers and the text that a plan asks for are kept."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.tables.arrays import Array, Arrow, as_text, bytes_of, is_whole
from pca_dash.tables.formats.grid import BLANKS, Block, Row
from pca_dash.tables.parsing import decimal_mark, numbers
from pca_dash.tables.parsing.decimal_mark import Evidence, Marks
from pca_dash.tables.parsing.numbers import CURRENCY, Cell, Parsed

WHOLE_ROWS = 8  # a column with a fraction in so many holds no codes
PARALLEL_CELLS = 1 << 20


class Plan(NamedTuple):
    """What to do with each column. The lists hold places."""

    width: int
    parsed: Array  # as numbers
    kept: Array  # as text
    measured: Array  # by how full they are; a row with no number in any of these is bare
    unproven: Array  # parsed, and with no proof yet of their decimal mark
    marks: Marks


class Remarkable(NamedTuple):
    """The parsed cells that are neither plain numbers nor plain gaps."""

    rows: Array
    places: Array
    sorts: Array


@dataclass(frozen=True)
class Body:
    """Some or all of the rows below the header."""

    plan: Plan
    numbers: Array  # of plan.parsed
    texts: list[Arrow]  # of plan.kept
    remarkable: Remarkable
    words: Arrow  # the text of the remarkable cells that are words
    bare_rows: Array
    bare_cells: Arrow  # all their cells, row after row
    has_codes: Array  # for each column
    fields: Array
    extra_lines: Array
    evidence: Evidence
    currencies: set[tuple[int, str]]  # places, and the signs found there
    powers: set[tuple[int, str]]

    @property
    def rows(self) -> int:
        return len(self.numbers)

    def values(self, place: int) -> Array:
        return self.numbers[:, np.searchsorted(self.plan.parsed, place)]

    def bare_row(self, at: int) -> Row:
        cells: Row = self.bare_cells.slice(at * self.plan.width, self.plan.width).to_pylist()
        return cells


def parse_all(cells: Arrow, width: int, marks: Marks) -> Body:
    """Cells that lie row after row, every column as numbers."""
    every, none = np.arange(width), np.arange(0)
    return parse_block(
        Block(cells, np.full(len(cells) // width, width), none), Plan(width, every, none, none, every, marks)
    )


def parse_block(block: Block, plan: Plan) -> Body:
    rows = len(block.fields)
    stride = len(block.cells) // rows
    parsed, evidence = _parse(block, plan, rows, stride)
    if block.numbers is not None:
        np.copyto(parsed.values, block.numbers, where=~np.isnan(block.numbers))
    values = parsed.values.reshape(rows, stride)
    remarkable = parsed.odd[~np.isin(parsed.sorts[parsed.odd], [Cell.NUMBER, Cell.GAP])]
    sorts = parsed.sorts[remarkable]
    starts = np.arange(rows) * stride
    whole = plan.parsed[is_whole(values[:WHOLE_ROWS, plan.parsed])]
    has_codes = np.zeros(plan.width, bool)
    has_codes[whole] = numbers.written_as_codes(block.cells, starts[:, None] + whole, values[:, whole]).any(0)
    bare = _bare_rows(block, values, plan)
    kept = _text(block, (plan.kept[:, None] + starts).ravel())
    return Body(
        plan,
        values.T[plan.parsed].T,
        [kept.slice(slot * rows, rows) for slot in range(len(plan.kept))],
        Remarkable(remarkable // stride, remarkable % stride, sorts),
        _text(block, remarkable[sorts == Cell.WORD]),
        bare,
        _text(block, (starts[bare, None] + np.arange(plan.width)).ravel()),
        has_codes,
        block.fields,
        block.extra_lines,
        Evidence(*(part[: plan.width] for part in evidence)),
        _signs(parsed, stride, f"(?P<sign>{CURRENCY})"),
        _signs(parsed, stride, rf"\d(?P<sign>{'|'.join(numbers.POWERS)})$"),
    )


def _parse(block: Block, plan: Plan, rows: int, stride: int) -> tuple[Parsed, Evidence]:
    def cells_of(places: Array | tuple[int, ...]) -> Array:
        wanted = np.zeros(stride, bool)
        wanted[np.asarray(places, int)] = True
        return np.tile(wanted, rows)

    parsed = numbers.parse(block.cells, plan.marks.usual, cells_of(plan.parsed))
    evidence = decimal_mark.gather(block.cells, parsed, rows, plan.unproven, plan.marks.usual)
    if plan.marks.exceptions:
        wanted = cells_of(plan.marks.exceptions)
        np.copyto(parsed.values, numbers.parse(block.cells, plan.marks.other, wanted).values, where=wanted)
    return parsed, evidence


def _bare_rows(block: Block, values: Array, plan: Plan) -> Array:
    """Where no column is known to be measured, only empty rows are bare."""
    if not len(plan.measured):
        is_empty = np.diff(bytes_of(block.cells)[0]).reshape(values.shape)[:, : plan.width] == 0
        return np.flatnonzero((is_empty & np.isnan(values[:, : plan.width])).all(1))
    return without_numbers(values, plan.measured)


def without_numbers(values: Array, columns: Array) -> Array:
    """The rows that have none in these columns, the fullest of which is last."""
    rows = np.flatnonzero(np.isnan(values[:, columns[-1]]))
    return np.asarray(rows[np.isnan(values[np.ix_(rows, columns)]).all(1)])


def _text(block: Block, places: Array) -> Arrow:
    text = pc.utf8_trim(block.cells.take(places), BLANKS)
    if block.numbers is None or np.isnan(stored := block.numbers[places]).all():
        return text
    return pc.if_else(np.isnan(stored), text, as_text(stored))


def _signs(parsed: Parsed, stride: int, pattern: str) -> set[tuple[int, str]]:
    if not np.any(has_value := parsed.sorts[parsed.odd] < Cell.GAP):
        return set()
    signs = pc.struct_field(pc.extract_regex(parsed.spellings.dictionary, pattern), 0).dictionary_encode()
    which = pc.fill_null(signs.indices, -1).to_numpy()[parsed.spellings.indices.to_numpy()].astype(int)
    counted = (which >= 0) & has_value
    pairs = np.unique(which[counted] * stride + parsed.odd[counted] % stride).tolist()
    return {(pair % stride, signs.dictionary[pair // stride].as_py()) for pair in pairs}


def joined(parts: list[Body]) -> Body:
    if len(parts) == 1:
        return parts[0]
    plan = parts[0].plan
    tops = [0, *accumulate(part.rows for part in parts)]
    matrix = np.empty((tops[-1], len(plan.parsed)), order="F")

    def copy(at: int) -> None:
        matrix[tops[at] : tops[at + 1]] = parts[at].numbers

    with ThreadPoolExecutor(pa.cpu_count() if matrix.size > PARALLEL_CELLS else 1) as pool:
        list(pool.map(copy, range(len(parts))))

    def renumbered(rows: list[Array]) -> Array:
        return np.concatenate([some + top for some, top in zip(rows, tops, strict=False)])

    rows, places, sorts = zip(*(part.remarkable for part in parts), strict=True)
    return Body(
        plan,
        matrix,
        [pa.concat_arrays(pieces) for pieces in zip(*(part.texts for part in parts), strict=True)],
        Remarkable(renumbered(list(rows)), np.concatenate(places), np.concatenate(sorts)),
        pa.concat_arrays([part.words for part in parts]),
        renumbered([part.bare_rows for part in parts]),
        pa.concat_arrays([part.bare_cells for part in parts]),
        np.any([part.has_codes for part in parts], axis=0),
        np.concatenate([part.fields for part in parts]),
        renumbered([part.extra_lines for part in parts]),
        reduce(Evidence.joined, (part.evidence for part in parts)),
        set().union(*(part.currencies for part in parts)),
        set().union(*(part.powers for part in parts)),
    )
