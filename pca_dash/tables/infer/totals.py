"""Rows that sum up other rows. Their numbers must show it; a name such as Total only lowers the bar."""

import warnings

import numpy as np

from pca_dash.tables.arrays import Arrow, matches, occurs_in
from pca_dash.tables.columns import named
from pca_dash.tables.draft import Draft
from pca_dash.tables.infer import vocabulary
from pca_dash.tables.infer.row_arithmetic import CLOSING_ROWS, RowArithmetic
from pca_dash.tables.notes import MOST_NAMED, Note, Rank, Topic
from pca_dash.tables.reading import Reading
from pca_dash.wording import count

NAMING_COLUMNS = 20  # that are searched for names such as Total
LEAST_ROWS, LIMIT_ROWS = 4, 3


def set_aside(draft: Draft, reading: Reading) -> None:
    if reading.keep_totals or draft.rows < LEAST_ROWS or len(draft.slots) < 2:
        return
    with warnings.catch_warnings(action="ignore"):  # of columns that are all gaps
        search = _Search(draft)
    if search.doubtful and not reading.drop_totals:
        which = search.quoted(search.doubtful)
        draft.ask(Topic.ROWS, f"{which} is read as data. Does it sum up other rows?", drop_totals=True)
    rows = sorted({*search.found, *(search.doubtful if reading.drop_totals else ())})
    if not rows or len(rows) > draft.rows / 2:
        return
    text = f"Set aside {count(len(rows), 'row')} of totals or other summaries: {search.quoted(rows)}."
    names = tuple(map(search.name, rows[:MOST_NAMED]))
    draft.notes.append(Note(text, Rank.OMISSION, "Keep as data", {"keep_totals": True}, names))
    if search.likely:
        which = search.quoted(search.likely)
        draft.ask(Topic.ROWS, f"{which} is set aside as a summary, but does not add up. Is it data?", keep_totals=True)
    draft.drop_rows(np.array(rows))


class _Search:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.named = _rows_named_as_summaries(draft)
        self.found: set[int] = set()
        self.likely: list[int] = []  # among those found, on less than arithmetic
        self.doubtful: list[int] = []  # not found, but named so
        self.numbers = RowArithmetic(draft.numbers, self.found)
        self._subtotals()
        self._closing_rows()
        self._first_rows()
        self._named_subtotals()
        self._named_at_the_ends()

    def name(self, row: int) -> str:
        cells = (text[row].as_py() for text in self.draft.texts.values())
        return self.named.get(row) or next(filter(None, cells), f"row {row + 1:,}")

    def quoted(self, rows: list[int]) -> str:
        return named([f"“{name}”" for name in dict.fromkeys(map(self.name, rows[:MOST_NAMED]))])

    def _is_sum(self, row: int, start: int, end: int) -> bool:
        return self.numbers.is_sum(row, start, end, row in self.named)

    def _is_statistic(self, row: int, end: int) -> bool:
        is_hinted = row in self.named or self._lacks_labels(row)
        return self.numbers.is_statistic(row, end, is_hinted)

    def _lacks_labels(self, row: int) -> bool:
        """A summary leaves empty some of the labels and codes that rows of data have."""
        others = np.setdiff1d(np.arange(min(self.draft.rows, CLOSING_ROWS)), [row])[:LIMIT_ROWS]
        texts = list(self.draft.texts.values())[:NAMING_COLUMNS]
        lacks_text = any(not text[row].as_py() and all(text.take(others).to_pylist()) for text in texts)
        first = self.draft.numbers[:, 0]
        return bool(lacks_text or (np.isnan(first[row]) and not np.any(first[others] % 1 != 0)))

    def _subtotals(self) -> None:
        """Each is the sum of the rows since the last one."""
        start = 0
        while row := next((row for row in self.numbers.near_running_sum(start) if self._is_sum(row, start, row)), 0):
            self.found.add(row)
            start = row + 1

    def _closing_rows(self) -> None:
        """From the first that is the sum or a statistic of all above it."""
        end = self.draft.rows
        suspects = {*self.numbers.near_closing_statistics(), *(row for row in self.named if row >= end - CLOSING_ROWS)}
        for first in sorted(suspects - {0}):
            if self._is_sum(first, 0, first) or self._is_statistic(first, first):
                self.found.add(first)
                rest = range(first + 1, end)
                self.found.update(
                    [r for r in rest if r in self.named or self._lacks_labels(r) or self._is_statistic(r, first)]
                )
                return

    def _first_rows(self) -> None:
        end = self.draft.rows
        if (0 in self.named or self.numbers.first_row_stands_out()) and self._is_sum(0, 1, end):
            self.found.add(0)
        if 0 in self.named and self._is_statistic(0, end):
            self.found.add(0)
        for text in list(self.draft.texts.values())[:1]:  # a laboratory puts its limits above the samples
            rows = np.flatnonzero(matches(text[:LIMIT_ROWS], vocabulary.LIMITS)).tolist()
            self.found.update(filter(self.numbers.is_low, rows))

    def _named_subtotals(self) -> None:
        """Those that the running sum missed: above their parts, or after one that does not add up."""
        rows = list(self.named)
        for before, row, after in zip([-1, *rows], rows, [*rows[1:], self.draft.rows], strict=False):
            if row not in self.found and (self._is_sum(row, before + 1, row) or self._is_sum(row, row + 1, after)):
                self.found.add(row)

    def _named_at_the_ends(self) -> None:
        """A total of rates is a weighted mean, which cannot be checked."""
        closing = [row for back, row in enumerate(reversed(self.named), 1) if row == self.draft.rows - back]
        for row in sorted({0, *closing} & self.named.keys() - self.found):
            is_one_of_several = row in closing and len(closing) > 1
            if is_one_of_several or vocabulary.PLAIN_SUMMARY.search(self.named[row]):
                is_likely = is_one_of_several or self._lacks_labels(row) or self.numbers.is_unlike_data(row)
                (self.likely if is_likely else self.doubtful).append(row)
        self.found.update(self.likely)


def _rows_named_as_summaries(draft: Draft) -> dict[int, str]:
    """Totals anywhere, and other statistics at the ends."""
    found = {place: name for text in list(draft.texts.values())[:NAMING_COLUMNS] for place, name in _summaries(text)}
    for rows, typed in list(draft.words.values())[:NAMING_COLUMNS]:
        found |= {int(rows[place]): name for place, name in _summaries(typed)}
    return dict(sorted(found.items()))


def _summaries(text: Arrow) -> list[tuple[int, str]]:
    places = np.unique(np.r_[: min(len(text), 1), max(len(text) - CLOSING_ROWS, 0) : len(text)])
    if occurs_in(text, f"(?i){vocabulary.TOTAL}"):
        places = np.union1d(places, np.flatnonzero(matches(text, f"(?i){vocabulary.TOTAL}")))
    cells = zip(places.tolist(), text.take(places).to_pylist(), strict=True)
    return [(place, name) for place, name in cells if vocabulary.SUMMARY.search(name)]
