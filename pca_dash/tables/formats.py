"""Which kind of file this is, told by its content and never by its name."""

import errno
import gzip
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import IO, Literal

from pca_dash.errors import InputError
from pca_dash.settings import Settings
from pca_dash.wording import listing

Format = Literal["text", "workbook", "parquet"]
ARCHIVES = b"\x1f\x8b", b"PK\x03\x04"
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
PROSE = ("readme", "license", "licence", "metadata")


def is_packed(path: Path) -> bool:
    """Whether the file may hold far more than its size suggests."""
    with path.open("rb") as file:
        return file.read(4).startswith((*ARCHIVES, b"PAR1"))


@contextmanager
def unpacked(path: Path, settings: Settings, depth: int = 0) -> Iterator[tuple[Path, Format, str]]:
    """The table's own file, its format, and its name inside an archive that holds other files too."""
    try:
        settings.check_size(path.stat().st_size)
        with path.open("rb") as file:
            start = file.read(8)
    except OSError as error:
        raise InputError(f"Cannot open {path.name!r}: {error.strerror}. Check the path.") from None
    if not start:
        raise InputError("The file is empty. Check that it was saved with its data.")
    if not start.startswith(ARCHIVES):
        is_old_excel = start.startswith(b"\xd0\xcf\x11\xe0")
        yield path, "workbook" if is_old_excel else "parquet" if start[:5] == b"PAR1\x15" else "text", ""
        return
    if depth > 1:
        raise InputError("The file is an archive inside other archives. Unpack it first.")
    with tempfile.TemporaryDirectory() as folder:
        inner = Path(folder, "table")
        try:
            member = _unzip(path, inner, settings) if start.startswith(b"PK") else _gunzip(path, inner, settings)
        except InputError:
            raise
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError) as error:
            if getattr(error, "errno", None) == errno.ENOSPC:
                raise
            raise InputError("The archive is damaged or has a password. Unpack it first.") from None
        if member is None:
            yield path, "workbook", ""
        else:
            with unpacked(inner, settings, depth + 1) as (table, kind, _):
                yield table, kind, member


def _gunzip(path: Path, target: Path, settings: Settings) -> str:
    with gzip.open(path) as source:
        _copy(source, target, settings)
    return ""


def _unzip(path: Path, target: Path, settings: Settings) -> str | None:
    """None for a workbook, which is itself a zip archive."""
    with zipfile.ZipFile(path) as archive:
        settings.check_size(sum(member.file_size for member in archive.infolist()), "Unpacked, the file")
        if WORKBOOK_PARTS & set(archive.namelist()):
            return None
        files = [member for member in archive.infolist() if not member.filename.endswith("/")]
        files = [member for member in files if not Path(member.filename).name.startswith(".")]
        tables = [member for member in files if not Path(member.filename).name.lower().startswith(PROSE)] or files
        if len(tables) != 1:
            held = listing([member.filename for member in tables]) or "no files"
            raise InputError(f"The archive holds {held}. Unpack it, and open one table.")
        with archive.open(tables[0]) as source:
            _copy(source, target, settings)
        return tables[0].filename if len(files) > 1 else ""


def _copy(source: IO[bytes] | BufferedIOBase, target: Path, settings: Settings) -> None:
    with target.open("wb") as file:
        while block := source.read(1 << 22):
            settings.check_size(file.tell() + len(block), "Unpacked, the file")
            file.write(block)
