"""A table as it was read."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from pca_dash.errors import InputError
from pca_dash.memo import Memo
from pca_dash.tables.arrays import Array, Arrow, as_text
from pca_dash.tables.columns import Column, Kind, role_questions
from pca_dash.tables.notes import Note, Question, most_pressing
from pca_dash.tables.reading import Reading
from pca_dash.wording import listing, shorten


class Indicator(NamedTuple):
    """What a column of 0 and 1 stands for."""

    column: str
    level: str


class Origin(NamedTuple):
    """The file that a table was read from."""

    path: Path
    asked: Reading
    stamp: tuple[int, int]  # its size and time then
    member: str | None = None  # if it lies in an analysis file

    @classmethod
    def at(cls, path: Path, asked: Reading, member: str | None = None) -> Origin:
        found = path.stat()
        return cls(path.absolute(), asked, (found.st_size, found.st_mtime_ns), member)

    @property
    def is_unchanged(self) -> bool:
        return self.path.exists() and self == self.at(self.path, self.asked, self.member)


class Joined(NamedTuple):
    table: Dataset
    sheet: Dataset
    matched: int  # rows of the table


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    name: str
    columns: Mapping[str, Column]
    numbers: Array  # all numeric columns, with NaN for a gap
    texts: Mapping[str, Arrow]  # text and date columns, with "" for a gap
    remarks: tuple[Note, ...] = ()
    reading: Reading = field(default_factory=Reading)  # with every guess filled in
    left_out: tuple[str, ...] = ()  # columns that transposing did not make into rows
    doubts: tuple[Question, ...] = ()  # all questions about the reading, but for those of the columns' roles
    descriptions: Mapping[str, str] = field(default_factory=dict)  # of columns, from an SPSS or Stata file
    gap_codes: Mapping[str, list[float]] = field(default_factory=dict)  # the numbers that were read as gaps
    units: Mapping[str, str] = field(default_factory=dict)  # taken off a column whose cells all had the same
    dashed: tuple[str, ...] = ()  # the numeric columns that had dashes
    frame: pd.DataFrame | None = None  # that it came from
    added_groups: Mapping[str, list[str]] = field(default_factory=dict)  # clusters and named groups, with their levels
    origin: Origin | None = None
    joined: Joined | None = None  # what it is made of, if it has a sample sheet
    indicators: Mapping[str, Indicator] = field(default_factory=dict)  # added to fit categories
    memo: Memo = field(init=False)  # for what is worked out from it
    derived: Memo = field(init=False, default_factory=lambda: Memo(1))  # the last table made of it, with other columns
    grouped: Memo = field(init=False, default_factory=lambda: Memo(1))  # and the last with clusters or named groups

    def __post_init__(self) -> None:
        object.__setattr__(self, "memo", Memo(4 * self.numbers.nbytes + 200 * self.rows + 20e6))

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {self.rows:,} rows, {len(self.columns):,} columns>"

    @property
    def rows(self) -> int:
        return len(self.numbers)

    @property
    def without_sheet(self) -> Dataset:
        return self.joined.table if self.joined else self

    @property
    def nbytes(self) -> int:
        """The most memory that it takes, with all that may be worked out from it."""
        return int(self.numbers.nbytes) + sum(int(text.nbytes) for text in self.texts.values()) + self.memo.budget

    @property
    def notes(self) -> list[str]:
        return [note.text for note in self.remarks]

    @property
    def questions(self) -> list[Question]:
        return most_pressing([*self.doubts, *role_questions(self.columns)])

    def column(self, name: str) -> Column:
        if name not in self.columns:
            raise no_such_column(name, list(self.columns))
        return self.columns[name]

    def source_of(self, name: str) -> str:
        """The column as read that a variable comes from."""
        return self.indicators[name].column if name in self.indicators else name

    def described(self, name: str) -> str:
        """A column's name, and then on a second line what the file says of it."""
        return "\n".join([shorten(name, 60), *filter(None, [shorten(self.descriptions.get(name, ""), 120)])])

    def values(self, name: str) -> Array:
        return self.numbers[:, self.columns[name].slot]

    def block(self, rows: Array, names: Iterable[str]) -> Array:
        """Some numeric columns at some rows."""
        return np.asarray(self.numbers[np.ix_(rows, np.array([self.columns[name].slot for name in names]))])

    def text(self, name: str | None, rows: Array | None = None) -> Arrow:
        """A column as users see it, at the given rows. Without a name, the rows' numbers."""
        if name is None:
            return pa.array((np.arange(self.rows) if rows is None else rows) + 1).cast(pa.string())
        if name in self.texts:
            return self.texts[name] if rows is None else self.texts[name].take(rows)
        return as_text(self.values(name) if rows is None else self.values(name)[rows])

    def row_names(self, label: str | None, rows: Array) -> list[str]:
        labels = self.text(label, rows).to_pylist() if label else [""] * len(rows)
        return [name or f"row {row + 1:,}" for name, row in zip(labels, rows.tolist(), strict=True)]

    def index(self, rows: Array) -> pd.Index:
        """Of some rows: a DataFrame's own index, or else their positions."""
        whole = pd.RangeIndex(self.rows) if self.frame is None else self.frame.index
        return whole if len(rows) == self.rows else whole[rows]

    def to_frame(self, rows: Array | None = None) -> pd.DataFrame:
        """The table as read, or some rows of it."""
        numeric = [column for column in self.columns.values() if column.kind is Kind.NUMBER]
        numbers = self.numbers if rows is None else self.numbers[rows]
        frame = pd.DataFrame(numbers[:, [c.slot for c in numeric]], columns=[c.name for c in numeric])
        texts = pd.DataFrame({name: self.text(name, rows).to_pandas() for name in self.texts})
        return pd.concat([frame, texts], axis=1).reindex(columns=list(self.columns))


def no_such_column(name: str, names: list[str]) -> InputError:
    near = difflib.get_close_matches(name, names[:2000], n=1)
    hint = f"Did you mean {near[0]!r}?" if near else f"The columns are {listing(names, 8)}."
    return InputError(f"There is no column named {name!r}. {hint}")
