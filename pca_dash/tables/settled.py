"""The guesses that were made about a file, kept so that a later release reads it the same way.

They are not simply passed as choices, since a choice ends the questions about it. Only those that have drifted are.
"""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace

import numpy as np

from pca_dash.errors import InputError, LimitError
from pca_dash.tables.columns import Column, Kind, Reason, Role
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.notes import Note, Rank
from pca_dash.tables.reading import Reading
from pca_dash.wording import count

CHECKED_CELLS = 200_000
# What undoes each guess that leaves no trace in a reading.
UNDOING = "keep_totals", "drop_totals", "keep_sentinels", "keep_short_lines", "keep_words"


@dataclass(frozen=True)
class Settled:
    asked: Reading
    reading: Reading  # with the guesses filled in
    roles: dict[str, Role | None]  # None for a column that is empty or constant
    rows: int
    checksum: int

    @classmethod
    def of(cls, dataset: Dataset) -> Settled:
        asked = dataset.origin.asked if dataset.origin else dataset.reading
        roles = {name: role_of(column) for name, column in dataset.columns.items()}
        return cls(asked, dataset.reading, roles, dataset.rows, _checksum(dataset))

    def read(self, read: Callable[[Reading], Dataset]) -> Dataset:
        """As it was read then; or else with a warning. Roles go by name, so they hold in either case."""
        try:
            first = read(self.asked)
        except LimitError:
            raise
        except InputError:
            first = read(self.reading)
        found = next((dataset for dataset in self._attempts(first, read) if self._describes(dataset)), None)
        if found is None:
            then = f"{count(self.rows, 'row')} and {count(len(self.roles), 'column')}"
            text = f"The table does not read as it did when it was stored, with {then}. Check it on the Data page."
            found = replace(first, remarks=(Note(text, Rank.WARNING), *first.remarks))
        origin = found.origin and found.origin._replace(asked=self.asked)
        return replace(found, columns={name: self._in_role(it) for name, it in found.columns.items()}, origin=origin)

    def _attempts(self, first: Dataset, read: Callable[[Reading], Dataset]) -> Iterator[Dataset]:
        yield first
        now = asdict(first.reading)
        pinned = replace(self.asked, **{name: then for name, then in asdict(self.reading).items() if then != now[name]})
        for reading in dict.fromkeys([pinned, *(replace(pinned, **{name: True}) for name in UNDOING)]):  # type: ignore[arg-type]
            try:
                yield read(reading)
            except LimitError:
                raise
            except InputError:
                continue

    def _describes(self, dataset: Dataset) -> bool:
        is_same_shape = (dataset.rows, list(dataset.columns)) == (self.rows, list(self.roles))
        return is_same_shape and _checksum(dataset) == self.checksum

    def _in_role(self, column: Column) -> Column:
        role = self.roles.get(column.name)
        is_possible = column.slot >= 0 or role not in (Role.VARIABLE, Role.SUPPLEMENTARY)
        return (
            column._replace(role=role, reason=Reason.SETTLED)
            if role and role != column.role and is_possible
            else column
        )


def role_of(column: Column) -> Role | None:
    return None if column.reason in (Reason.EMPTY, Reason.CONSTANT) else column.role


def _checksum(dataset: Dataset) -> int:
    """Of evenly spaced rows, in single precision, so that the order of a sum makes no difference."""
    slots = [column.slot for column in dataset.columns.values() if column.kind is Kind.NUMBER]
    rows = dataset.numbers[:: 1 + dataset.rows * len(slots) // CHECKED_CELLS, slots]
    with np.errstate(over="ignore"):
        return zlib.crc32(np.nan_to_num(rows.astype("<f4", order="C") + 0, nan=-1.5).tobytes())
