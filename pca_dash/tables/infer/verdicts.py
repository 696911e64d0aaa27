"""What a rule says of a column."""

from enum import IntEnum, auto
from typing import NamedTuple

from pca_dash.tables.columns import Reason, Role

GROUP_LEVELS = 30  # a column with more is seldom a group


class Fitness(IntEnum):
    """Of several labels, the fittest names the rows."""

    VARIED_TEXT = auto()
    TIME = auto()
    COUNTER = auto()
    CODE = auto()
    DATE = auto()
    TEXT = auto()
    DISTINCT_TEXT = auto()
    NAME = auto()
    INDEX = auto()


class Verdict(NamedTuple):
    role: Role
    reason: Reason
    fitness: Fitness = Fitness.COUNTER
