"""Rows below the header that are not its data: blanks, repeated headers, footnotes, and a second table."""

import re
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.errors import LayoutError
from pca_dash.tables.arrays import Array, matches
from pca_dash.tables.formats.delimited import unclosed_quote
from pca_dash.tables.formats.dialect import NUMBER
from pca_dash.tables.formats.grid import Row
from pca_dash.tables.infer import short_lines
from pca_dash.tables.infer.layout import Layout
from pca_dash.tables.infer.vocabulary import plain
from pca_dash.tables.notes import MOST_NAMED, Note, Question, Rank, Topic
from pca_dash.tables.parsing import numbers
from pca_dash.tables.parsing.cells import Body
from pca_dash.tables.parsing.numbers import Cell
from pca_dash.tables.reading import Reading
from pca_dash.wording import count, listing, shorten

FOOTNOTE = re.compile(r"^[*(†©\[!%_]|:|=|^(source|note|nota|end)s?\b|(\S+\s+){4}", re.IGNORECASE)
COMMENT = "^(#([ #]|$)|```|//)"
RULE = r"^[-=_:+ ]{2,}$"  # drawn between rows
MOST_FOOTNOTES, FOOTNOTE_CELLS = 100, 2
LEAST_NAMES = 3  # in the header of a second table, if no blank line sets it off
VARIED = 0.7  # the share of a header's names that differ
COMPARED_COLUMNS = 50


@dataclass
class Strays:
    rows: Array
    notes: list[Note] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    def add(self, rows: Array, text: str, rank: Rank = Rank.GUESS, names: tuple[str, ...] = ()) -> None:
        if len(rows):
            self.rows = np.union1d(self.rows, rows)
            self.notes.append(Note(text, rank, rows=names))


def find(body: Body, layout: Layout, first_line: int, reading: Reading) -> Strays:
    return _Search(body, layout, first_line, reading).strays


class _Search:
    def __init__(self, body: Body, layout: Layout, first_line: int, reading: Reading) -> None:
        self.body, self.layout, self.first_line, self.reading = body, layout, first_line, reading
        self.bare, self.end = body.bare_rows, body.rows  # `end` is that of the first table
        shape = len(self.bare), body.plan.width
        self.filled = np.asarray(pc.binary_length(body.bare_cells)).reshape(shape) > 0
        some = np.flatnonzero(self.filled.ravel())
        drawn = np.ones(self.filled.size, bool)
        drawn[some] = matches(body.bare_cells.take(some), RULE)
        self.blank = np.asarray(drawn.reshape(shape).all(1))
        self.strays = Strays(self.bare[self.blank])
        self._headers()
        self._remarks()
        self._long_lines()
        if not reading.keep_short_lines:
            self._short_lines()

    def _lines(self, rows: Array) -> list[int]:
        lines: list[int] = (self.first_line + rows + np.searchsorted(self.body.extra_lines, rows)).tolist()
        return lines

    def _headers(self) -> None:
        rows, places, sorts = self.body.remarkable
        measured = np.sort(self.body.plan.measured)
        candidates, words = np.unique(rows[(sorts == Cell.WORD) & np.isin(places, measured)], return_counts=True)
        wordy: list[int] = np.flatnonzero(np.isin(self.bare, candidates[words >= min(2, len(measured))])).tolist()
        all_words = set(candidates[words == len(measured)].tolist())
        compared = measured[:COMPARED_COLUMNS].tolist()
        usual = [[plain(header[place]) for place in compared] for header in self.layout.headers]
        repeats, others = list[int](), list[int]()
        for at in wordy:
            cells = self.body.bare_row(at)
            row = [plain(cells[place]) for place in compared]
            is_repeat, choice = any(_is_repeat(row, header) for header in usual), self.reading.lower_tables
            if not (is_repeat or self._heads_a_table(at, row, self.bare[at] in all_words)):
                continue
            is_reordered = not is_repeat and any(_is_reordered(row, header) for header in usual)
            if (choice == "drop" or not (choice or is_repeat)) and self._has_rows_around(at):
                self._second_table(at, cells, may_join=not (choice or is_reordered))
                break
            if is_reordered:
                raise LayoutError(
                    f"The header on line {self._lines(self.bare[[at]])[0]:,} has the columns in another order, "
                    "so its rows cannot be joined to those above."
                )
            (repeats if is_repeat else others).append(at)
        if not self.reading.lower_tables and (set_off := [at for at in repeats[:2] if self._is_set_off(at)]):
            (line,) = self._lines(self.bare[set_off[:1]])
            text = f"The header comes again on line {line:,}, and the rows below are read too. Are they another table?"
            self.strays.questions.append(Question(Topic.ROWS, text, {"lower_tables": "drop"}))
        again = np.union1d(self.bare[repeats], self._repeats_of_numeric_header()).astype(int)
        self.strays.add(again, f"Skipped {count(len(again), 'repeated header row')} further down.")
        self.strays.add(
            self.bare[others], f"Skipped {count(len(others), 'header')} of lower tables, and read their rows."
        )

    def _heads_a_table(self, at: int, row: Row, is_all_words: bool) -> bool:
        """A row of failed measurements has the same word over and over, or marks of gaps."""
        names = list(filter(None, row))
        is_full = is_all_words and len(row) >= LEAST_NAMES
        is_varied = len(set(names)) > max(1, VARIED * len(names))
        return self._has_rows_around(at) and is_varied and (self._is_set_off(at) or is_full)

    def _has_rows_around(self, at: int) -> bool:
        return bool(self.bare[at] > at + 1 and self.body.rows - self.bare[at] > len(self.bare) - at)

    def _is_set_off(self, at: int) -> bool:
        """By a blank line or a title above it."""
        return bool(at > 0 and self.bare[at - 1] == self.bare[at] - 1 and self.filled[at - 1].sum() <= 1)

    def _second_table(self, at: int, cells: Row, may_join: bool) -> None:
        header = top = int(self.bare[at])
        while at > 0 and self.bare[at - 1] == top - 1:
            at, top = at - 1, top - 1
        self.end, (line,) = top, self._lines(np.array([header]))
        second = f"a second table, from “{shorten(' '.join(cells[:50]), 30)}” on line {line:,}"
        text = f"Left out {second} to the end ({count(self.body.rows - header, 'line')})."
        self.strays.add(np.arange(top, self.body.rows), text, Rank.OMISSION)
        text = f"There is {second}, which is not read. Read that one instead?"
        self.strays.questions.append(Question(Topic.ROWS, text, {"skip": self.layout.start + header}))
        if (
            may_join
            and self.body.fields[header:].max() <= self.body.plan.width
            and all(map(cells.__getitem__, self.body.plan.measured))
        ):
            text = f"Do the rows below line {line:,} continue the first table, under the same columns?"
            self.strays.questions.append(Question(Topic.ROWS, text, {"lower_tables": "join"}))

    def _repeats_of_numeric_header(self) -> Array:
        places = np.sort(self.body.plan.measured)[-COMPARED_COLUMNS:]
        found = np.arange(0)
        for header in filter(lambda row: NUMBER.fullmatch(row[places[-1]]), self.layout.headers if len(places) else []):
            names = numbers.parse(
                pa.array([header[place] for place in places], pa.string()), self.body.plan.marks.usual
            )
            named = np.flatnonzero(names.sorts < Cell.GAP)
            if len(np.unique(names.values[named])) >= LEAST_NAMES:
                rows = np.flatnonzero(self.body.values(places[named[0]])[: self.end] == names.values[named[0]])
                for slot in named[1:]:
                    rows = rows[self.body.values(places[slot])[rows] == names.values[slot]]
                found = np.union1d(found, rows)
        return found

    def _remarks(self) -> None:
        width, is_long = self.body.plan.width, self.body.fields[self.bare] > self.body.plan.width
        first = self.body.bare_cells.take(np.arange(len(self.bare)) * width + self.filled.argmax(1))
        remarks = matches(first, COMMENT)
        # Of the bare rows that close the table, all are footnotes from the first one that is blank or reads like one.
        last = int(np.searchsorted(self.bare, self.end))
        for back, at in enumerate(range(last - 1, max(last - MOST_FOOTNOTES, 0) - 1, -1), 1):
            if self.bare[at] != self.end - back:
                break
            is_short = self.filled[at].sum() <= FOOTNOTE_CELLS
            if self.blank[at] or is_long[at] or (is_short and FOOTNOTE.search(first[at].as_py())):
                remarks[at:last] = True
        remarks &= ~np.isin(self.bare, self.strays.rows)
        texts = [f"“{shorten(text)}”" for text in first.filter(remarks)[:2].to_pylist()]
        self.strays.add(
            self.bare[remarks], f"Skipped comments and footnotes: {listing(texts, total=int(remarks.sum()))}."
        )

    def _long_lines(self) -> None:
        fields, width = self.body.fields, self.body.plan.width
        if len(rows := np.setdiff1d(np.flatnonzero(fields > width), self.strays.rows)):
            (line,) = self._lines(rows[:1])
            if rows[0] in self.body.extra_lines:  # the quote marks of the next row have closed it
                raise unclosed_quote(line)
            raise LayoutError(
                f"Line {line} has {fields[rows[0]]} fields, but the table has {width} columns. "
                "Put quotes around text that holds the separator, or choose another separator."
            )

    def _short_lines(self) -> None:
        found = short_lines.judge(self.body, np.union1d(self.strays.rows, self.bare))
        if len(found.cut_short):
            where = listing(self._lines(found.cut_short[:5]), total=len(found.cut_short))
            text = f"Read the missing last cells of {count(len(found.cut_short), 'short line')} as gaps: {where}."
            self.strays.notes.append(Note(text, Rank.GUESS))
        if len(rows := found.unusable):
            lines = self._lines(rows[:MOST_NAMED])
            which = f"{count(len(rows), 'line')} with too few fields ({listing(lines, total=len(rows))})"
            text = f"Left out {which}, whose values could stand under the wrong names."
            self.strays.add(rows, text, Rank.OMISSION, tuple(f"line {line:,}" for line in lines))
            if found.is_in_doubt:
                text = f"Left out {which}. Are only the last cells absent there?"
                self.strays.questions.append(Question(Topic.ROWS, text, {"keep_short_lines": True}))


def _is_reordered(row: Row, header: Row) -> bool:
    return any(cell and cell != name and cell in header for cell, name in zip(row, header, strict=True))


def _is_repeat(row: Row, header: Row) -> bool:
    same = sum(bool(cell) and cell == name for cell, name in zip(row, header, strict=True))
    return not _is_reordered(row, header) and 2 * same > sum(map(bool, row))
