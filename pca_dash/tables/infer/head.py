"""The first rows of a grid, with each cell told apart as a number, a gap or a word."""

import re
from collections import Counter
from functools import cached_property

import numpy as np
import pyarrow as pa

from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array
from pca_dash.tables.formats.dialect import NUMBER
from pca_dash.tables.formats.grid import BLANKS, Row, is_blank, padded
from pca_dash.tables.infer import vocabulary
from pca_dash.tables.parsing import numbers
from pca_dash.tables.parsing.dates import YEARS
from pca_dash.tables.parsing.numbers import Cell

JUDGED_COLUMNS = 120  # of a wider table, the first and the last are enough to tell rows apart
SELDOM = 0.1  # the share of the rows
LEAST_TABLE_ROWS = 5  # fewer lines of numbers above a header are details of the export
REMARK = re.compile(r"#|//|%|```|sep=.?$", re.IGNORECASE)
DECLARATION = re.compile(r"@(attribute|data)\b", re.IGNORECASE)  # of an ARFF file


class Head:
    """Rows are counted without the blank ones; `places` has their places in the grid."""

    def __init__(self, rows: list[Row], skip: int) -> None:
        self.places = [place for place, row in enumerate(rows) if place >= skip and not is_blank(row)]
        if not self.places:
            raise InputError("The file has no rows to read. Check that it was saved with its data.")
        self.rows = [rows[place] for place in self.places]
        del self.rows[_rows_in_first_table(self.rows, self.places) :], self.places[len(self.rows) :]
        lower = self.rows[len(self.rows) // 3 :]
        self.width = max(Counter(map(len, lower)).items(), key=lambda item: (item[1], item[0]))[0]
        half = JUDGED_COLUMNS // 2
        judged = [padded(row, self.width) for row in self.rows]
        if self.width > JUDGED_COLUMNS:
            judged = [row[:half] + row[-half:] for row in judged]
        cells = [cell.strip(BLANKS) for row in judged for cell in row]
        values, sorts, *_ = numbers.parse(pa.array(cells, pa.string()), ".")
        shape = len(judged), -1
        self.cells = np.array(cells, object).reshape(shape)
        self.values = values.reshape(shape)
        self.is_number = (sorts < Cell.GAP).reshape(shape)
        self.is_word = (sorts == Cell.WORD).reshape(shape)
        self.filled = self.cells.astype(bool)
        below = slice(-len(lower), None)
        self.numeric = self.is_number[below].sum(0) > self.is_word[below].sum(0)
        self.used = self.filled[below].any(0)

    def is_remark(self, row: int) -> bool:
        return bool(REMARK.match(self.rows[row][0].strip()))

    @cached_property
    def spans_table(self) -> Array:
        """For each row."""
        used = self.used.sum()
        names_the_numbers = self.is_word[:, self.numeric].all(1) & (self.numeric.sum() > 2)
        is_full = (2 * self.filled[:, self.used].sum(1) > used) | (~self.filled[:, 0] & (used == 2))
        return np.asarray((names_the_numbers | is_full) & [not DECLARATION.match(row[0]) for row in self.rows])

    def holds_data(self, row: int) -> bool:
        found, words = self.is_number[row, self.numeric].sum(), self.is_word[row, self.numeric].sum()
        return bool(found > words or (found and found == words and row and self.spans_table[row - 1]))

    def is_failed_row(self, row: int) -> bool:
        """Whether a row right under the header is data, although it has few numbers or none."""
        if vocabulary.UNIT_TITLE.match(self.rows[row][0]):
            return False
        words = set(self.cells[row, self.numeric & self.is_word[row]])
        has_numbers = self.is_number[row, self.numeric].any()
        if not words:
            says_gap = any(cell.strip("-:") for cell in self.cells[row])
            return bool(not has_numbers and says_gap)
        if any(vocabulary.UNIT.search(word) for word in words):
            return False
        below = self.cells[row + 1 :][self.is_number[row + 1 :, self.numeric].any(1)]
        named_above = self.is_word[row - 1, self.numeric].all() and self.filled[row, 0]
        return words <= set(below[:, self.numeric].ravel()) or bool(len(words) == 1 and has_numbers and named_above)

    def names_the_index(self, row: int, top: int) -> bool:
        """Under two or more levels of column names, pandas gives the name of the labels a row to itself."""
        columns = np.flatnonzero(self.numeric[1:]) + 1
        levels = self.cells[top:row, columns].tolist()
        is_lone_name = self.is_word[row, 0] and not self.filled[row, columns].any()
        if len(levels) < 2 or not is_lone_name or not all(map(all, levels)):
            return False
        has_units = any(all(vocabulary.UNIT.search(cell) for cell in level) for level in levels)
        return not has_units and any(len(set(level)) < len(level) for level in levels)

    def first_data_row(self) -> int:
        spanning: list[int] = np.flatnonzero(self.spans_table).tolist() or [0]
        if not self.numeric.any():
            return spanning[0] + 1
        # Details such as "Run, 12" can pass for data in a narrow table, but the header is wider than they are.
        named = next((row for row in spanning if self.is_word[row, self.numeric].all()), 0)
        widths = self.filled[: named + 1, self.used].sum(1)
        if 0 < named < len(self.rows) / 2 and widths[-1] > widths[:-1].max():
            above = self.is_number[:named, self.numeric].sum(1)
            spanning = [named] if above.max() == 1 else spanning
        first = next((row for row in range(spanning[0], len(self.rows)) if self.holds_data(row)), spanning[0] + 1)
        if first < len(self.rows) - 1 and self.numbers_are_names(first, has_header=first > spanning[0]):
            return next((row for row in range(first + 1, len(self.rows)) if self.holds_data(row)), first + 1)
        return first

    def numbers_are_names(self, row: int, has_header: bool) -> bool:
        """Years, wavelengths and sample numbers head columns too."""
        columns = self.numeric & self.is_number[row]
        names, below = self.values[row, columns], self.values[row + 1 :, columns]
        if has_header and len(names) >= 2 and _are_years(names) and not any(map(_are_years, below)):
            return True
        if len(names) < 2 or len(set(names)) < len(names):
            return False
        low, high = np.fmin.reduce(below), np.fmax.reduce(below)
        apart = np.mean((names > high + (high - low)) | (names < low - (high - low))) > 0.5
        whole = np.all(names == np.round(names)) and np.mean(below != np.round(below)) > 0.5
        steady = np.mean(_is_ordered(below))  # the share of the rows below that are in order too
        ordered = len(names) > 3 and _is_ordered(names) and steady < 0.5
        counting = len(names) > 2 and np.ptp(np.diff(names)) == 0
        if has_header:
            return bool(
                counting and ((apart and whole) or (len(names) > 3 and names[1] - names[0] == 1 and steady < SELDOM))
            )
        corner_is_empty = not self.filled[row, 0] and self.filled[row + 1 :, 0].all()
        if np.any(self.values[row + 1 :, 0] % 1 > 0) and not _is_ordered(self.values[row + 1 :, 0]):
            corner_is_empty = False  # above measurements, it is a gap
        corner_is_named = bool(vocabulary.NAMES_ROWS.search(vocabulary.words(self.rows[row][0])))
        corner_is_named &= not any(character.isdigit() for character in self.rows[row][0])
        corner_is_named &= self.cells[row, 0] not in self.cells[row + 1 :, 0].tolist()
        heads_numbers = self.is_word[row, self.numeric].any()
        clues = [apart and len(below) > 3, whole, ordered, counting, corner_is_named, heads_numbers]
        return bool(corner_is_empty or not self.holds_data(row + 1) or sum(map(bool, clues)) >= 2)


def _are_years(values: Array) -> bool:
    return bool(np.all((values >= YEARS[0]) & (values <= YEARS[1]) & (values % 1 == 0)))


def _is_ordered(rows: Array) -> Array:
    steps = np.diff(rows)
    return np.asarray(np.all(steps > 0, axis=-1) | np.all(steps < 0, axis=-1))


def _rows_in_first_table(rows: list[Row], places: list[int]) -> int:
    """A table ends where like rows of numbers give way to a blank line and words. What follows may differ."""
    for end in range(LEAST_TABLE_ROWS + 1, len(rows)):
        if places[end] > places[end - 1] + 1 and not _count_numbers(rows[end]):
            above = rows[end - LEAST_TABLE_ROWS : end]
            if len(set(map(len, above))) == 1 and all(_count_numbers(row) >= 2 for row in above):
                return end
    return len(rows)


def _count_numbers(row: Row) -> int:
    return sum(bool(NUMBER.fullmatch(cell)) for cell in row[:JUDGED_COLUMNS])
