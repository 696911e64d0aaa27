"""A table that is too large for memory, as parts that can each be read by any process, a block of rows at a time."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import groupby, islice
from pathlib import Path
from typing import Any, BinaryIO, Protocol

import numpy as np
import pandas as pd

from pca_dash.errors import InputError, NoRowsError
from pca_dash.settings import Settings
from pca_dash.tables.arrays import may_overflow
from pca_dash.tables.assemble import assemble
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.formats import parquet
from pca_dash.tables.formats.signatures import Format, format_of, start_of
from pca_dash.tables.reader import interpret, read_file
from pca_dash.tables.reading import Reading
from pca_dash.tables.sources import from_frame
from pca_dash.temporary import temporary_copy
from pca_dash.wording import when

BLOCK_CELLS, BLOCK_BYTES = 4_000_000, 32_000_000  # of Parquet, and of text
TELLING_ROWS, MOST_TRIED = 200, 8
OTHER_PROGRAMS_OWN = re.compile(r"(^|/)[._]")  # such as _SUCCESS and .part.crc
NO_TABLE = re.compile(r"(?i)(^|/)(readme|licen[cs]e)(\.txt)?$|\.(pdf|docx?|md|png|jpe?g|html?|json|r|py|pca)$")


class Part(Protocol):
    @property
    def name(self) -> str: ...

    def blocks(self, reading: Reading, judged: bool = False) -> Iterator[Dataset]:
        """Unless they are `judged`, the roles of their numbers mean nothing."""


@dataclass(frozen=True)
class Frame:
    name: str
    frame: pd.DataFrame

    def blocks(self, reading: Reading, judged: bool = False) -> Iterator[Dataset]:
        if len(self.frame):
            yield from_frame(self.frame, self.name)


@dataclass(frozen=True)
class RowGroups:
    name: str
    path: Path
    groups: tuple[int, ...]

    @may_overflow
    def _as_dataset(self, frame: pd.DataFrame, reading: Reading, judged: bool) -> Dataset:
        draft = parquet.draft_of_stored(frame)
        return assemble(self.name, draft, interpret(draft, reading, typed_by_hand=False), judged)

    def blocks(self, reading: Reading, judged: bool = False) -> Iterator[Dataset]:
        import pyarrow.parquet

        with (
            parquet.damage_named(),
            pyarrow.parquet.ParquetFile(self.path, pre_buffer=False, buffer_size=1 << 20) as file,
        ):
            for batch in file.iter_batches(BLOCK_CELLS // len(file.schema) + 1, list(self.groups), use_threads=False):
                frame = batch.to_pandas(types_mapper=parquet.WHOLE_WITH_GAPS.get, use_threads=False)
                yield self._as_dataset(frame, reading, judged)


@dataclass(frozen=True)
class File:
    name: str
    path: Path

    def blocks(self, reading: Reading, judged: bool = False) -> Iterator[Dataset]:
        with suppress(NoRowsError):
            yield read_file(self.path, reading, Settings.from_environment(), self.name)


@dataclass(frozen=True)
class Lines:
    """Those of a text file that start within some of its bytes. They are read under a copy of its header."""

    name: str
    path: Path
    start: int

    def blocks(self, reading: Reading, judged: bool = False) -> Iterator[Dataset]:
        with self.path.open("rb") as file:
            header = list(islice(file, (reading.skip or 0) + (reading.header or 0))) if self.start else []
            first, last = (_line_start(file, place) for place in (self.start, self.start + BLOCK_BYTES))
            file.seek(first)
            content = file.read(last - first)
        with temporary_copy(lambda: [*header, content]) as path:
            yield from File(self.name, path).blocks(reading) if content else ()


def _line_start(file: BinaryIO, place: int) -> int:
    """The first from that place on."""
    file.seek(max(place - 1, 0))
    return place and place - 1 + len(file.readline())


def parts_of(path: Path) -> tuple[list[Part], list[str]]:
    """Of a file, or of every table in a folder; and the names of the files that are passed over."""
    if not path.exists():
        raise InputError(f"Cannot open {path.name!r}: No such file or directory. Check the path.")
    files = {path.name: path}
    if path.is_dir():
        within = {file.relative_to(path).as_posix(): file for file in sorted(path.rglob("*"), key=_natural)}
        files = {name: file for name, file in within.items() if file.is_file() and not OTHER_PROGRAMS_OWN.search(name)}
    others = [name for name, file in files.items() if NO_TABLE.search(name) or not file.stat().st_size]
    tables = {name: file.absolute() for name, file in files.items() if name not in others}
    if not (parts := [part for name, file in tables.items() for part in _parts_of_file(file, name)]):
        raise InputError(f"{path.name!r} holds no rows. Give a folder of Parquet or CSV files.")
    return parts, others


def _natural(path: Path) -> str:
    """So that part 2 comes before part 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix())


def _parts_of_file(path: Path, name: str) -> list[Part]:
    start, size = start_of(path), path.stat().st_size
    if format_of(start) is Format.PARQUET:
        return _row_groups(path, name)
    if format_of(start) is not Format.TEXT or size <= BLOCK_BYTES or b"\0" in start:  # that is UTF-16
        return [File(name, path)]
    places = range(0, size, BLOCK_BYTES)
    return [Lines(f"{name}, block {number} of {len(places)}", path, place) for number, place in enumerate(places, 1)]


def _row_groups(path: Path, name: str) -> list[Part]:
    import pyarrow.parquet

    with named(name), parquet.damage_named():
        about = pyarrow.parquet.read_metadata(path)
    rows = np.array([about.row_group(group).num_rows for group in range(about.num_row_groups)], int)
    firsts = rows.cumsum() - rows
    together = groupby(np.flatnonzero(rows).tolist(), lambda group: firsts[group] * about.num_columns // BLOCK_CELLS)
    runs = [tuple(groups) for _, groups in together]
    return [RowGroups(name + when(firsts[run[0]], f", from row {firsts[run[0]] + 1:,}"), path, run) for run in runs]


@contextmanager
def named(part: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"In {part}: {error}") from None


def first_block(parts: Iterable[Part], asked: Reading) -> Dataset:
    """That is long enough to judge the columns by; or else the longest of the first few."""
    found: list[Dataset] = []
    for part in parts:
        with named(part.name):
            found += islice(part.blocks(replace(asked, transpose=False), judged=True), 1)
        if len(found) >= MOST_TRIED or (found and found[-1].rows >= TELLING_ROWS):
            break
    if not found:
        raise NoRowsError
    return max(found, key=lambda block: block.rows)


def reading_of_others(first: Dataset, asked: Reading) -> Reading:
    """Every block has the layout of the first, and the same meaning for its cells."""
    layout = {name: getattr(first.reading, name) for name in ("separator", "skip", "header")}
    chosen = {name: getattr(asked, name) for name in ("encoding", "decimal", "numbers", "sheet", "member")}
    dashes: dict[str, Any] = {
        "dashes": asked.dashes or (None if asked.zero_dashes else "gap"),
        "zero_dashes": asked.zero_dashes,
    }
    return replace(first.reading.for_more_rows, **layout, **chosen, **dashes)
