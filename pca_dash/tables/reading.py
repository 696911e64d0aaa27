"""The choices that govern how a file is read."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from annotated_types import Interval

from pca_dash.checking import Checked
from pca_dash.errors import InputError

Mark = Literal[".", ","]
Count = Annotated[int, Interval(ge=0, lt=10**9)]


@dataclass(frozen=True)
class Reading(Checked):
    """What is left as None is worked out from the file."""

    member: str | None = None  # of an archive
    encoding: str | None = None
    separator: str | None = None
    decimal: Mark | None = None
    skip: Count | None = None
    header: Count | None = None
    sheet: str | None = None
    transpose: bool | None = None
    names: str | None = None  # the column that names the variables of a transposed table
    samples: tuple[str, ...] = ()  # the columns that become its rows: names, or patterns with * for any text
    pivot: tuple[str, ...] = ()
    absent_as_zero: bool = False
    keep_totals: bool = False
    drop_totals: bool = False
    keep_sentinels: bool = False
    keep_short_lines: bool = False
    keep_words: bool = False
    drop_hidden: bool = False
    zero_dashes: tuple[str, ...] = ()  # columns whose dashes are zero, whatever those of the others are
    dashes: Literal["zero", "gap"] | None = None
    lower_tables: Literal["join", "drop"] | None = None  # what lies under a second header
    no_answer: Literal["gap", "number"] | None = None
    scale: tuple[str, ...] = ()  # each one's answers from the lowest up, parted by |
    numbers: tuple[str, ...] = ()  # columns to read as numbers, although they are mostly something else
    marks_like: tuple[str, ...] = ()  # another file's separator and decimal mark, for where this one has no proof

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.pivot) not in (0, 3):
            raise InputError("A pivot needs three columns: row, column and value.")

    @property
    def reshaping(self) -> Reading:
        """Only the choices that turn a table, which apply to one in memory too."""
        return Reading(
            transpose=self.transpose,
            names=self.names,
            samples=self.samples,
            pivot=self.pivot,
            absent_as_zero=self.absent_as_zero,
        )

    @property
    def without_sample_names(self) -> Reading:
        """For a transposed table, whose columns as saved are the rows of this one file."""
        patterns = tuple(pattern for pattern in self.samples if "*" in pattern)
        dashes = "zero" if self.zero_dashes else self.dashes
        return replace(self, samples=patterns, dashes=dashes, zero_dashes=(), numbers=())

    @property
    def for_more_rows(self) -> Reading:
        """The choices that another file must share for its numbers to mean the same."""
        reading = replace(
            self.reshaping,
            scale=self.scale,
            dashes=self.dashes or "gap",
            zero_dashes=self.zero_dashes,
            no_answer=self.no_answer,
            keep_sentinels=self.keep_sentinels,
            keep_totals=self.keep_totals,
            drop_totals=self.drop_totals,
            keep_short_lines=self.keep_short_lines,
            keep_words=self.keep_words,
            drop_hidden=self.drop_hidden,
            lower_tables=self.lower_tables,
            marks_like=(self.separator or "", self.decimal or ""),
        )
        return reading.without_sample_names if self.transpose else reading
