"""What the workbook reader does not tell of a sheet, and must be known before it allots memory to it."""

import io
import zipfile
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from pca_dash.errors import LimitError

LAST_COLUMN, LAST_ROW = 1 << 14, 1 << 20
LARGE_AREA, LEAST_FILLED = 5_000_000, 0.01
FAR_ROWS, FAR_COLUMNS = 1000, 100  # so many empty ones part a stray cell from the table


class Outline(NamedTuple):
    rows: int = 0
    columns: int = 0
    hidden_rows: frozenset[int] = frozenset()  # counted from 0
    hidden_columns: frozenset[int] = frozenset()
    has_merged_cells: bool = True  # that the reader may find, which takes it a second pass
    strays: tuple[str, ...] = ()  # such as Z1048576; they are not counted in the rows and columns
    is_scattered: bool = False  # even without those
    text_bytes: int = 0  # once each cell has its own copy of what they share


def is_scattered(area: int, cells: int) -> bool:
    """The reader allots memory to every empty cell between them, which would take gigabytes for nothing."""
    return area > LARGE_AREA and cells < LEAST_FILLED * area


def scattered(sheet: str) -> LimitError:
    return LimitError(
        f"The sheet “{sheet}” has a few cells very far from the rest. Delete them, or save the table as CSV."
    )


def blocks(archive: zipfile.ZipFile, part: str, ending: bytes) -> Iterator[bytes]:
    """Each but the last stops at an `ending`."""
    waiting: list[bytes] = []
    with archive.open(part) as file:
        while block := file.read(1 << 22):
            whole, end, rest = block.rpartition(ending)
            if end:
                yield b"".join([*waiting, whole, end])
                waiting = []
            waiting.append(rest)
    yield b"".join(waiting)


def repacked(
    archive: zipfile.ZipFile, part: str, content: Iterable[bytes], without: Collection[str] = ()
) -> io.BytesIO:
    """The workbook with other content in one part."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name in dict.fromkeys(archive.namelist()):
            if name == part or name not in without:
                with copy.open(name, "w") as member:
                    member.writelines(content if name == part else [archive.read(name)])
    packed.seek(0)
    return packed
