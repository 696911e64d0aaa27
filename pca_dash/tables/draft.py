"""A table on its way to being a Dataset: typed columns that have no roles yet."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pca_dash.tables.arrays import Array, Arrow, take_rows
from pca_dash.tables.notes import Note, Question, Topic


class Declared(Enum):
    """What the file itself shows of a column."""

    INDEX = auto()
    UNREADABLE = auto()  # neither numbers nor text
    WRITTEN_AS_CODE = auto()  # with leading zeros, or very many digits
    LABELLED = auto()  # its numbers have names


class Words(NamedTuple):
    """The cells of a numeric column that held something else, and are gaps."""

    rows: Array
    typed: Arrow


@dataclass
class Draft:
    names: list[str]
    numbers: Array
    slots: dict[str, int]  # where each numeric column is in `numbers`
    texts: dict[str, Arrow]
    notes: list[Note] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    unnamed: frozenset[str] = frozenset()
    words: dict[str, Words] = field(default_factory=dict)
    dashes: dict[str, Array] = field(default_factory=dict)  # the rows of each numeric column that held a dash
    codes: dict[str, Arrow] = field(default_factory=dict)  # numeric columns as shown, should they prove to be codes
    declared: dict[str, Declared] = field(default_factory=dict)
    gap_codes: dict[str, list[float]] = field(default_factory=dict)  # the numbers that were read as gaps
    units: dict[str, str] = field(default_factory=dict)  # taken off a column whose cells all had the same
    descriptions: dict[str, str] = field(default_factory=dict)
    annotations: dict[str, dict[str, str]] = field(default_factory=dict)  # what each such row says of each column
    is_interpreted: bool = False  # as a table is that an analysis file stored from memory

    @property
    def rows(self) -> int:
        return len(self.numbers)

    def values(self, name: str) -> Array:
        return self.numbers[:, self.slots[name]]

    def ask(self, topic: Topic, text: str, **options: object) -> None:
        self.questions.append(Question(topic, text, options))

    def set_numbers(self, found: dict[str, Array]) -> None:
        """Make these columns numeric."""
        if found:
            columns = {name: self.values(name) for name in self.slots} | found
            self.slots = {name: slot for slot, name in enumerate(name for name in self.names if name in columns)}
            self.numbers = np.array([columns[name] for name in self.slots]).T
            self.texts = {name: text for name, text in self.texts.items() if name not in found}

    def drop_rows(self, rows: Array) -> None:
        if not len(rows):
            return
        keep = np.ones(self.rows, bool)
        keep[rows] = False
        self.numbers = take_rows(self.numbers, keep)
        mask, renumbered = pa.array(keep), np.cumsum(keep) - 1
        self.texts = {name: text.filter(mask) for name, text in self.texts.items()}
        self.codes = {name: text.filter(mask) for name, text in self.codes.items()}
        self.dashes = {name: renumbered[at[keep[at]]] for name, at in self.dashes.items()}
        self.words = {
            name: Words(renumbered[at[keep[at]]], typed.filter(keep[at])) for name, (at, typed) in self.words.items()
        }
