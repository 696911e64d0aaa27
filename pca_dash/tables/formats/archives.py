"""Getting at a table that may lie inside an archive."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator
from compression.zstd import ZstdError
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from lzma import LZMAError
from pathlib import Path

from pca_dash.errors import InputError
from pca_dash.settings import IN_BLOCKS, UNPACKED, Settings
from pca_dash.tables.formats.signatures import Format, format_of, not_a_table, refuse_other_content, start_of
from pca_dash.tables.notes import Note, Question, Rank, Topic
from pca_dash.temporary import temporary_copy
from pca_dash.wording import count, listing

MOST_NESTED = 2
DAMAGE = zipfile.BadZipFile, zlib.error, LZMAError, ZstdError, EOFError, RuntimeError, OSError, ValueError
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
# Office files are zip archives too. Their first bytes name their parts, even if the rest is cut off.
OFFICE_START = re.compile(rb"\[Content_Types\]\.xml|_rels/\.rels|xl/|docProps/|opendocument")
OTHER_OFFICE_PARTS = {"word/document.xml": "a Word document", "ppt/presentation.xml": "a presentation"}
OTHER_OPEN_DOCUMENTS = {b"opendocument.text": "a text document", b"opendocument.presentation": "a presentation"}
FILE_MANAGERS_OWN = re.compile(r"(?i)/$|(^|/)(__MACOSX/|\.[^/]*$|~\$|thumbs\.db$|desktop\.ini$|icon\r$)")
BESIDE_A_TABLE = re.compile(r"(?i)(^|/)(readme|licen[cs]e|metadata)[^/]*$|\.(pdf|docx?|md|png|jpe?g|html?|json|r|py)$")


@dataclass(frozen=True)
class Table:
    """A table's own file, and its place in the archive that it came from."""

    path: Path
    format: Format
    member: str | None = None
    members: list[str] = field(default_factory=list)  # the archive's tables, the largest first
    notes: list[Note] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)


@contextmanager
def unpacked(path: Path, member: str | None, settings: Settings, depth: int = 0) -> Iterator[Table]:
    if path.is_dir():
        raise InputError(f"{path.name!r} is a folder, not a table. Choose a file in it, or {IN_BLOCKS}.")
    try:
        settings.check_size(path.stat().st_size)
        start = start_of(path)
    except OSError as error:
        raise InputError(f"Cannot open {path.name!r}: {error.strerror}. Check the path.") from None
    refuse_other_content(start)
    if (kind := format_of(start)) not in (Format.ZIP, Format.GZIP):
        yield Table(path, kind)
        return
    if depth >= MOST_NESTED:
        raise InputError("The file is an archive inside other archives. Unpack it first.")
    try:
        outer = _contents(path, member, settings) if kind is Format.ZIP else Table(path, Format.GZIP)
        is_table = outer.format is Format.WORKBOOK
        copy = None if is_table else temporary_copy(lambda: _blocks(path, outer.member, settings))
    except InputError:
        raise
    except DAMAGE:
        if kind is Format.ZIP and OFFICE_START.search(start[:100]):
            raise InputError("The workbook is cut off or damaged. Copy or save it again.") from None
        raise InputError("The archive is damaged or has a password. Unpack it first.") from None
    if not copy:
        yield outer
        return
    with copy as target, unpacked(target, None if outer.member else member, settings, depth + 1) as inner:
        yield (
            replace(outer, path=inner.path, format=inner.format, notes=outer.notes + inner.notes)
            if outer.member
            else inner
        )


def _contents(path: Path, asked: str | None, settings: Settings) -> Table:
    with zipfile.ZipFile(path) as archive:
        settings.check_size(sum(entry.file_size for entry in archive.infolist()), UNPACKED)
        names = set(archive.namelist())
        documents = [what for part, what in OTHER_OFFICE_PARTS.items() if part in names]
        documents += [what for sign, what in OTHER_OPEN_DOCUMENTS.items() if sign in start_of(path)[:100]]
        if documents:
            raise not_a_table(documents[0])
        if WORKBOOK_PARTS & names:
            return Table(path, Format.WORKBOOK)
        largest_first = sorted(archive.infolist(), key=lambda entry: -entry.file_size)
        files = [entry.filename for entry in largest_first if not FILE_MANAGERS_OWN.search(entry.filename)]
        tables = [name for name in files if not BESIDE_A_TABLE.search(name)] or files
        if not tables:
            raise InputError("The archive holds no files. Check that it was saved with its data.")
        if asked is not None and asked not in files:
            raise InputError(f"The archive has no file {asked!r}. Choose from {listing(tables, 20)}.")
        member = asked or tables[0]
    table = Table(path, Format.ZIP, member, tables)
    if len(files) > 1:
        table.notes.append(Note(f"Read {member}, of {count(len(files), 'file')} in the archive.", Rank.GUESS))
    if asked is None and len(tables) > 1:
        text = f"The archive holds {count(len(tables), 'table')}, and {member} is read. Read {tables[1]} instead?"
        table.questions.append(Question(Topic.WHICH_TABLE, text, {"member": tables[1]}))
    return table


def _blocks(path: Path, member: str | None, settings: Settings) -> Iterator[bytes]:
    with zipfile.Path(path, member).open("rb") if member else gzip.open(path) as source:
        while block := source.read(1 << 22):
            settings.check_size(source.tell(), UNPACKED)
            yield block
