"""A table as it was read, and the choices that govern reading."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.errors import InputError
from pca_dash.memo import Memo
from pca_dash.wording import listing

Array: TypeAlias = npt.NDArray[Any]
Arrow: TypeAlias = Any  # a pyarrow Array or ChunkedArray
Kind = Literal["number", "text", "date"]


@dataclass(frozen=True)
class Reading:
    """How to read a file. What is left as None is worked out from the file."""

    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    skip: int | None = None
    header: int | None = None
    sheet: str | None = None
    transpose: bool | None = None
    pivot: tuple[str, ...] = ()
    keep_totals: bool = False
    keep_sentinels: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "pivot", tuple(self.pivot or ()))
        if len(self.pivot) not in (0, 3):
            raise InputError("A pivot needs three columns: row, column and value.")
        if min(self.skip or 0, self.header or 0) < 0:
            raise InputError("The numbers of rows to skip and of header rows cannot be negative.")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark is {self.decimal!r}, but must be '.' or ','.")

    @property
    def reshaping(self) -> "Reading":
        """Only the choices that turn a table, which apply to any other table of its kind too."""
        return Reading(transpose=self.transpose, pivot=self.pivot)


class Role(StrEnum):
    VARIABLE = "variable"
    SUPPLEMENTARY = "supplementary"
    GROUP = "group"
    LABEL = "label"
    IGNORED = "ignored"


class Rank(IntEnum):
    """Notes are shown in this order."""

    WARNING = 0
    OFFER = 1
    OMISSION = 2
    GUESS = 3


class Note(NamedTuple):
    text: str
    rank: Rank
    fix: str = ""  # the words on a button, and the options that it sets
    changes: Mapping[str, Any] = {}


class Column(NamedTuple):
    name: str
    kind: Kind
    role: Role
    reason: str
    gaps: int
    slot: int  # its column in Dataset.numbers, or -1


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    name: str
    columns: Mapping[str, Column]
    numbers: Array  # all numeric columns, with NaN for a gap
    texts: Mapping[str, Arrow]  # text and date columns, with "" for a gap
    remarks: tuple[Note, ...] = ()
    reading: Reading = field(default_factory=Reading)  # with every guess filled in
    left_out: tuple[str, ...] = ()  # columns that transposing did not make into rows
    index: pd.Index | None = None  # of the DataFrame that it came from
    memo: Memo = field(init=False)  # for what is worked out from it

    def __post_init__(self) -> None:
        object.__setattr__(self, "memo", Memo(3 * self.numbers.nbytes + 200 * self.rows + 20e6))

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {self.rows:,} rows, {len(self.columns):,} columns>"

    @property
    def rows(self) -> int:
        return len(self.numbers)

    @property
    def notes(self) -> list[str]:
        return [note.text for note in self.remarks]

    def column(self, name: str) -> Column:
        if name in self.columns:
            return self.columns[name]
        names = list(self.columns)
        near = difflib.get_close_matches(name, names[:2000], n=1)
        hint = f"Did you mean {near[0]!r}?" if near else f"The columns are {listing(names, 8)}."
        raise InputError(f"There is no column named {name!r}. {hint}")

    def values(self, name: str) -> Array:
        return self.numbers[:, self.columns[name].slot]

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

    def to_frame(self, rows: Array | None = None) -> pd.DataFrame:
        """The table as read, or some rows of it."""
        numeric = [column for column in self.columns.values() if column.slot >= 0]
        numbers = self.numbers if rows is None else self.numbers[rows]
        frame = pd.DataFrame(numbers[:, [c.slot for c in numeric]], columns=[c.name for c in numeric])
        texts = pd.DataFrame({name: self.text(name, rows).to_pandas() for name in self.texts})
        return pd.concat([frame, texts], axis=1)[list(self.columns)]


def label_of(columns: Mapping[str, Column]) -> str | None:
    return next((name for name, column in columns.items() if column.role is Role.LABEL), None)


def as_text(values: Array) -> Arrow:
    """Whole numbers are written out in full, since they are often codes."""
    numbers = pa.array(values, from_pandas=True)
    try:
        numbers = numbers.cast(pa.int64())
    except pa.ArrowInvalid:
        numbers = numbers.cast(pa.float64())
    return pc.fill_null(numbers.cast(pa.string()), "")
