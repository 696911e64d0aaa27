"""What the user is told, and what the user is asked."""

import zlib
from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum, auto
from typing import Any, NamedTuple

MOST_QUESTIONS = 3
MOST_NAMED, MOST_IN_TEXT = 1000, 5  # rows that a note carries the names of


class Rank(IntEnum):
    """Notes are shown in this order."""

    WARNING = auto()
    OMISSION = auto()
    GUESS = auto()


class Note(NamedTuple):
    text: str
    rank: Rank
    fix: str = ""  # the words on a button, and the options that it sets
    changes: Mapping[str, Any] = {}
    rows: tuple[str, ...] = ()  # the names of the rows left out, where the text has no room for them all
    step: str = ""  # the name of the step of preparation that it tells of

    @property
    def further_names(self) -> str:
        """The names as one line, unless the text already has them all."""
        if len(self.rows) <= MOST_IN_TEXT and all(name in self.text for name in self.rows):
            return ""
        return ", ".join(self.rows) + (", …" if len(self.rows) == MOST_NAMED else "")


class Topic(IntEnum):
    """Questions are asked in this order: first those whose answer changes the most."""

    WHICH_TABLE = auto()
    ORIENTATION = auto()
    SAMPLES = auto()
    LAYOUT = auto()
    VALUES = auto()
    FITTED_CODES = auto()
    GAPS = auto()
    UNFITTED_CODES = auto()
    ROWS = auto()
    SUMS = auto()
    KIND = auto()
    MINOR_COLUMNS = auto()
    ENCODING = auto()
    OTHER_SHEET = auto()
    SKEW = auto()


class Question(NamedTuple):
    topic: Topic
    text: str
    options: Mapping[str, Any]  # what a yes sets; a list of names adds to those already chosen
    about: str = ""  # what it stays the same question by, if not by its options

    @property
    def key(self) -> str:
        """A short name for it in a link."""
        return f"{zlib.crc32(ascii(self.about or sorted(self.options.items())).encode()):08x}"


def most_pressing(questions: Iterable[Question], declined: Collection[str] = ()) -> list[Question]:
    still_open = (question for question in questions if question.key not in declined)
    return sorted(still_open, key=lambda question: question.topic)[:MOST_QUESTIONS]
