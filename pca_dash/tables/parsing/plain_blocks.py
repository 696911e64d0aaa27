"""A shortcut for the usual block, which holds nothing but plain numbers, gaps and names.

Arrow can convert such numbers as it splits the lines. At anything else the block is declined, and goes the long way.
Both ways give the same Body.
"""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.tables.arrays import Array, is_whole
from pca_dash.tables.formats.grid import BLANKS, Shortcut
from pca_dash.tables.parsing import numbers
from pca_dash.tables.parsing.cells import Body, Plan, Remarkable, without_numbers
from pca_dash.tables.parsing.decimal_mark import Evidence
from pca_dash.tables.parsing.numbers import EXACT_UP_TO

WIDEST = 1000  # columns; Arrow has a cost for each
CODE_COLUMNS = 3  # the first few, whose leading zeros would matter
SELDOM = 0.05  # numbers with three decimals are whole no more often than this


def shortcut(head: Body, plan: Plan) -> Shortcut[Body] | None:
    """None if the first rows show that it would seldom be of use."""
    if plan.width > WIDEST or plan.marks.exceptions or not len(plan.measured):
        return None
    if np.isin(head.remarkable.places, plan.parsed).any():
        return None
    types = [pa.string()] * plan.width
    for place, whole in zip(plan.parsed.tolist(), is_whole(head.numbers[:, plan.parsed]), strict=True):
        if not (place in plan.kept or (whole and place < CODE_COLUMNS)):
            # A column with no mark so far must show its first one the long way, where the spelling is weighed.
            types[place] = pa.int64() if whole and place in plan.unproven else pa.float64()
    return Shortcut(types, numbers.USUAL_GAPS, plan.marks.usual, partial(_as_body, plan=plan))


def _as_body(columns: pa.RecordBatch, plan: Plan) -> Body | None:
    rows, types, has_codes = len(columns), columns.schema.types, np.zeros(plan.width, bool)
    parsed = []
    for place in plan.parsed.tolist():
        column = columns.column(place)
        if types[place] == pa.string():
            found = numbers.parse(column, plan.marks.usual)
            if len(found.odd) or not is_whole(found.values):
                return None
            has_codes[place] = numbers.written_as_codes(column, np.arange(rows), found.values).any()
            column = pa.array(found.values)
        parsed.append(column)
    batch = pa.RecordBatch.from_arrays(parsed, [""] * len(parsed))
    values = batch.to_tensor(null_to_nan=True, row_major=False).to_numpy()
    largest = np.maximum(np.fmax.reduce(values), -np.fmin.reduce(values))
    is_float = np.array([types[place] == pa.float64() for place in plan.parsed.tolist()])
    unproven = np.isin(plan.parsed, plan.unproven)
    is_huge = (largest >= EXACT_UP_TO) & ~has_codes[plan.parsed] & (~is_float | np.isinf(largest))
    if is_huge.any() or _often_whole(values[:, is_float & unproven]):
        return None
    if len(without_numbers(values, np.searchsorted(plan.parsed, plan.measured))):
        return None
    evidence, none, no_text = Evidence.none(plan.width), np.arange(0), pa.array([], pa.string())
    evidence.largest_whole[plan.parsed[unproven & ~is_float]] = largest[unproven & ~is_float]
    texts = [pc.utf8_trim(columns.column(place), BLANKS) for place in plan.kept.tolist()]
    remarkable, fields = Remarkable(none, none, none.astype(np.uint8)), np.full(rows, plan.width)
    return Body(
        plan, values, texts, remarkable, no_text, none, no_text, has_codes, fields, none, evidence, set(), set()
    )


def _often_whole(values: Array) -> bool:
    return bool(np.any(np.mean(np.floor(values) == values, axis=0) > SELDOM))
