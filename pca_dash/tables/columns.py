"""A column's role, the reason for it, and the question that a doubtful reason raises."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from pca_dash.tables.notes import Question, Topic
from pca_dash.wording import listing, shorten


class Kind(StrEnum):
    NUMBER = "number"
    TEXT = "text"
    DATE = "date"


class Role(StrEnum):
    VARIABLE = "variable"
    SUPPLEMENTARY = "supplementary"
    GROUP = "group"
    LABEL = "label"
    IGNORED = "ignored"


ROLE_OPTIONS = {
    "variable": Role.VARIABLE,
    "supplementary": Role.SUPPLEMENTARY,
    "group": Role.GROUP,
    "ignore": Role.IGNORED,
}


class Reason(StrEnum):
    CHOSEN = "you chose this"
    SETTLED = "as it was first read"
    MEASURED = "numbers"
    EMPTY = "empty"
    CONSTANT = "constant"
    TOO_MANY_GAPS = "too many gaps"
    SIDE_NOTE = "no name, and mostly empty"
    UNREADABLE = "neither numbers nor text"

    WEIGHT = "it weights the rows"
    FITTED_CATEGORY = "fitted as categories"
    LEVEL = "a level of a category"
    BESIDE_SPECTRUM = "not part of the spectrum"
    CLUSTERS = "found by k-means"
    NAMED_GROUPS = "you named these rows"
    JOINED = "from the sample sheet"

    DATES = "dates"
    TIMES = "times of day"
    REPEATED_TEXT = "text with repeated values"
    DISTINCT_TEXT = "text, mostly distinct"
    VARIED_TEXT = "text with too many values for a group"
    SPARSE_TEXT = "text, mostly empty"

    INDEX = "the table's index"
    COUNTER = "it counts the rows"
    AXIS = "the axis that the readings were taken along"
    IDENTIFIER = "distinct whole numbers, named or placed as an identifier"
    NAMED_CATEGORY = "repeated whole numbers, named as categories or as part of a date"
    WRITTEN_AS_CODE = "codes with leading zeros or very many digits"
    COORDINATE = "a map coordinate"
    NAMED_SUM = "the total or average of other columns, as its name says"

    DESIGN = "whole numbers that lay out a design or a calendar"
    CODES = "whole numbers that look like codes"
    SUM = "the sum or average of its neighbours"
    BESIDE_RUN = "not part of the run of wavelengths or years"

    PERHAPS_CODES = "numbers, but perhaps codes of categories"
    PERHAPS_FLAG = "numbers, but only 0 and 1"
    PERHAPS_IDENTIFIER = "numbers, but perhaps an identifier"
    PERHAPS_SUM = "numbers, and the sum of other columns"
    BESIDE_ITEMS = "numbers, but not one of the items"


class Column(NamedTuple):
    name: str
    kind: Kind  # how it is shown; codes that are shown as text may have numbers too
    role: Role
    reason: Reason
    gaps: int
    slot: int  # its column in Dataset.numbers, or -1


# For each doubtful reason: the topic, the sentence, and the option that a yes gives the columns to.
DOUBTS = {
    Reason.PERHAPS_CODES: (
        Topic.FITTED_CODES,
        "The whole numbers in {} are fitted, but may be codes. Treat them as categories?",
        "group",
    ),
    Reason.PERHAPS_IDENTIFIER: (
        Topic.FITTED_CODES,
        "The numbers in {} are fitted, but may only identify or order the rows. Leave them out?",
        "ignore",
    ),
    Reason.BESIDE_ITEMS: (
        Topic.FITTED_CODES,
        "Most variables are items on a common scale, unlike {}. Fit only the items?",
        "supplementary",
    ),
    Reason.DESIGN: (
        Topic.UNFITTED_CODES,
        "The numbers in {} follow the pattern of a design or a calendar, and are not fitted. Are they measurements?",
        "variable",
    ),
    Reason.CODES: (
        Topic.UNFITTED_CODES,
        "The numbers in {} look like codes, and are not fitted. Are they measurements?",
        "variable",
    ),
    Reason.SUM: (
        Topic.SUMS,
        "The numbers in {} are sums or averages of other columns, and are not fitted. Fit them too?",
        "variable",
    ),
    Reason.PERHAPS_SUM: (
        Topic.SUMS,
        "The numbers in {} are sums of other columns, which therefore count twice. Leave the sums out?",
        "supplementary",
    ),
    Reason.PERHAPS_FLAG: (
        Topic.MINOR_COLUMNS,
        "The numbers in {} are fitted, but are only ever 0 or 1. Treat them as categories?",
        "group",
    ),
    Reason.BESIDE_RUN: (
        Topic.MINOR_COLUMNS,
        "The numbers in {} stand beside a run of wavelengths or years, and are not fitted. Fit them too?",
        "variable",
    ),
}


def label_of(columns: Mapping[str, Column]) -> str | None:
    return next((name for name, column in columns.items() if column.role is Role.LABEL), None)


def by_reason(columns: Iterable[Column]) -> dict[Reason, list[str]]:
    names: dict[Reason, list[str]] = {}
    for column in columns:
        names.setdefault(column.reason, []).append(column.name)
    return names


def role_questions(columns: Mapping[str, Column]) -> list[Question]:
    """One for all the columns that share a doubt. A column whose role the user chose is in no doubt."""
    doubted = by_reason(column for column in columns.values() if column.reason in DOUBTS)
    return [
        Question(topic, text.format(named(doubted[reason])), {option: tuple(doubted[reason])}, reason.name)
        for reason, (topic, text, option) in DOUBTS.items()
        if reason in doubted
    ]


def named(names: list[str], most: int = 5) -> str:
    """Columns or rows as a sentence lists them."""
    return listing([shorten(name, 40, names[:20]) for name in names[:most]], most, len(names))
