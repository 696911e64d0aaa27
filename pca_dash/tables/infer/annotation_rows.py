"""Rows under the header that describe samples held in columns, such as 'Diet,lean,lean,fat,fat'."""

import numpy as np

from pca_dash.tables.arrays import Array, known
from pca_dash.tables.formats.dialect import NUMBER
from pca_dash.tables.formats.grid import Row
from pca_dash.tables.infer import patterns, vocabulary
from pca_dash.tables.infer.head import Head
from pca_dash.tables.notes import Question, Topic
from pca_dash.wording import shorten

MOST_ROWS, LEAST_SAMPLES, MOST_CODE = 5, 4, 30
MOSTLY_FILLED = 0.8
RARELY = 0.02  # the share of the rows below that may look like codes too


def describes_samples(row: Row) -> bool:
    """A named row of a few repeated words or codes, other than units."""
    cells = [cell for cell in row[1:] if cell]
    levels = set(cells)
    if (
        not row[0]
        or vocabulary.UNIT_TITLE.match(row[0])
        or len(cells) < max(LEAST_SAMPLES, MOSTLY_FILLED * (len(row) - 1))
    ):
        return False
    if NUMBER.fullmatch(row[0]):
        return False
    if _names_a_grouping(row[0]):
        return len(levels) < len(cells)
    units = sum(bool(vocabulary.UNIT.search(level)) for level in levels)
    return 2 <= len(levels) <= len(cells) / 2 and 2 * units < len(levels)


def coded(head: Head, first: int, header_rows: int) -> tuple[list[int], list[Question]]:
    """The rows of codes from the `first` row of data on. Only small counts look the same."""
    values = head.values[first:, 1:]
    if not len(values) or not _holds_codes(values[0]):
        return [], []
    alike = np.array([_holds_codes(row) for row in values])
    stand_out = alike[MOST_ROWS:].sum() <= RARELY * len(alike) and len(alike) > 2 * MOST_ROWS
    rows: list[int] = []
    for row in range(first, min(first + MOST_ROWS, len(head.rows) - 1)):
        cells = [cell.strip() for cell in head.rows[row]]
        if not (alike[row - first] and describes_samples(cells)):
            break
        is_named = _names_a_grouping(cells[0])
        is_laid_out = patterns.is_laid_out(known(values[row - first]), is_likely=True)
        if is_named or (stand_out and is_laid_out):
            rows.append(row)
        elif stand_out or (is_laid_out and alike.mean() < 0.5):
            text = f"The row “{shorten(cells[0])}” is read as data. Does it hold codes for groups of columns?"
            return rows, [Question(Topic.LAYOUT, text, {"header": header_rows + len(rows) + 1})]
        else:
            break
    if not rows or _names_a_grouping(head.rows[first][0]):
        return rows, []
    text = f"The row “{shorten(head.rows[first][0])}” is read as codes for groups of columns. Is it data?"
    return rows, [Question(Topic.LAYOUT, text, {"header": header_rows})]


def _names_a_grouping(title: str) -> bool:
    """'Site' does, but 'Site 1' names a row of data."""
    return bool(vocabulary.GROUP.search(vocabulary.words(title))) and not title[-1].isdigit()


def _holds_codes(row: Array) -> bool:
    values = known(row)
    levels = np.unique(values)
    is_few = len(values) >= LEAST_SAMPLES and 2 <= len(levels) <= len(values) / 2
    return bool(is_few and np.all(levels % 1 == 0) and levels[0] >= -1 and levels[-1] <= MOST_CODE)
