"""What is durable: each upload byte for byte, and small versioned JSON files beside it.

    uploads/<key>/table          the file
    uploads/<key>/about.json     its name and owner; modified whenever the table is used
    uploads/<key>/<digest>.json  a list that was too long for an address
    uploads/<key>/<key>/         a sample sheet or new rows, with the same two files
    gone/<key>.<why>             an empty file, so that an old link can say what happened
    cache/<key>/, scratch/       safe to delete while no upload is under way

The key is a hash of the token, so the disk does not give the links away.
"""

import errno
import hashlib
import json
import logging
import re
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pca_dash.errors import InputError, LimitError
from pca_dash.settings import MB, Settings
from pca_dash.web.storage import disk

FORMAT = 1
TOKEN_BYTES = 18
DAY = 86400
ABANDONED_SECONDS, REMEMBERED_DAYS = 3600, 365
FULL = (
    "The server's storage is full, so nothing was kept. Delete a table that you no longer need, or tell its operator."
)
log = logging.getLogger("pca_dash")


class GoneError(InputError):
    """No table is stored under this token."""


@dataclass(frozen=True)
class Upload:
    key: str
    name: str
    owner: str
    path: Path

    def belongs_to(self, owner: str) -> bool:
        """A file opened by the local command has no owner, and belongs to whoever is at that computer."""
        return self.owner in (digest(owner), digest(""))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


class Store:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.root = settings.data_dir.absolute()
        self.uploads, self.cache, self.scratch = (self.root / name for name in ("uploads", "cache", "scratch"))

    def add(self, blocks: Iterable[bytes], name: str, owner: str, check: Callable[[Upload], None]) -> str:
        """Keep a file, unless `check` raises. Once the token is returned, the file is safely on disk."""
        token = secrets.token_urlsafe(TOKEN_BYTES)
        with self._writing() as folder:
            upload = Upload(digest(token), name, digest(owner), folder / "table")
            with disk.private_file(upload.path) as file:
                for block in blocks:
                    self.settings.check_size(file.tell() + len(block))
                    file.write(block)
            _write(folder / "about.json", {"name": name, "owner": upload.owner})
            self.make_room(0)  # now that the size is certain, and other uploads may have arrived
            with ThreadPoolExecutor(1) as pool:
                synced = pool.map(disk.sync, [upload.path, folder / "about.json", folder])
                check(upload)
                list(synced)
            log.info("upload kept: %d bytes", upload.path.stat().st_size)
            folder.rename(disk.private_folder(self.uploads) / upload.key)
            disk.sync(self.uploads)
        return token

    def find(self, token: str) -> Upload:
        folder = self.uploads / digest(token)
        self._expire(folder)
        try:
            about = _read(folder / "about.json")
            if disk.age(folder / "about.json") > min(60, self.settings.keep_days * DAY / 100):
                (folder / "about.json").touch()
        except FileNotFoundError:
            raise GoneError(f"{self._fate(folder.name)} Upload the file again to see it.") from None
        return Upload(folder.name, about["name"], about["owner"], folder / "table")

    def attach(self, token: str, other: str, owner: str) -> None:
        """Move an upload into a table's folder, so that it lasts as long as the table and no longer."""
        target = self.find(token).path.with_name(digest(other))
        if target.exists():
            return
        if other == token or not (upload := self.find(other)).belongs_to(owner):
            raise InputError("Only the browser that uploaded a file can add it to a table.")
        with suppress(FileNotFoundError):  # another thread was first
            upload.path.parent.rename(target)
        disk.sync(target.parent)
        disk.remove(self.cache / upload.key, self.scratch)

    def find_attached(self, token: str, other: str) -> Upload:
        table = self.find(token)
        folder = table.path.with_name(digest(other))
        try:
            about = _read(folder / "about.json")
        except FileNotFoundError:
            raise InputError("This link names a file that is no longer with its table.") from None
        return Upload(f"{table.key}/{folder.name}", about["name"], about["owner"], folder / "table")

    def _fate(self, key: str) -> str:
        if (self.root / "gone" / f"{key}.deleted").exists():
            return "The person who uploaded this link's table has deleted it."
        if (self.root / "gone" / f"{key}.expired").exists():
            return f"This link has expired: its table was removed after {self.settings.keep_days:g} days without use."
        return "This link names no table on this server. Check that it was copied whole."

    def remove(self, key: str, why: Literal["deleted", "expired"]) -> None:
        disk.remove(self.uploads / key, self.scratch)
        disk.remove(self.cache / key, self.scratch)
        (disk.private_folder(self.root / "gone") / f"{Path(key).name}.{why}").touch(0o600)
        log.info("upload %s", why)

    def _expire(self, folder: Path) -> None:
        if disk.age(folder / "about.json") > self.settings.keep_days * DAY:
            self.remove(folder.name, "expired")

    def sweep(self) -> None:
        """Remove what has expired, and what a killed worker left behind."""
        for folder in self.uploads.glob("*"):
            self._expire(folder)
        leftovers = [
            *self.scratch.glob("*"),
            *(f for f in self.cache.glob("*") if not (self.uploads / f.name).exists()),
        ]
        for folder in leftovers:
            if min(map(disk.age, [folder, *folder.glob("*")])) > ABANDONED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
        for mark in self.root.glob("gone/*"):
            if disk.age(mark) > REMEMBERED_DAYS * DAY:
                mark.unlink(missing_ok=True)

    def room(self) -> float:
        """Bytes left, within both the quota and the disk."""
        free = shutil.disk_usage(disk.private_folder(self.root)).free
        return min(self.settings.quota_mb * MB - disk.size(self.root), free)

    def make_room(self, size: int) -> None:
        """Caches give way, the oldest first. Uploads never do."""
        if (lacking := size - self.room()) <= 0:
            return
        for folder in sorted(self.cache.glob("*"), key=disk.age, reverse=True):
            lacking -= disk.size(folder)
            disk.remove(folder, self.scratch)
            log.info("cache cleared to make room")
            if lacking <= 0:
                return
        self.sweep()
        if size > self.room():
            raise LimitError(FULL)

    @contextmanager
    def _writing(self) -> Iterator[Path]:
        try:
            with disk.staging(self.scratch) as folder:
                yield folder
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            log.warning("the disk is full")
            with suppress(OSError):
                disk.remove(self.cache, self.scratch)
            raise LimitError(FULL) from None

    def save_text(self, token: str, text: str) -> str:
        """Named by its content, so that it never changes under someone else's link."""
        target = self.uploads / digest(token) / f"{digest(text)}.json"
        if not target.parent.exists() or target.exists():
            return f"@{target.stem}" if target.exists() else text  # an example has no folder
        try:
            self.make_room(len(text))
            with self._writing() as folder:
                _write(folder / "text", {"text": text})
                disk.sync(folder / "text")
                (folder / "text").replace(target)
        except LimitError:
            return text  # a long address is better than none
        return f"@{target.stem}"

    def load_text(self, token: str, name: str) -> str:
        path = self.find(token).path.with_name(f"{name[1:]}.json") if re.fullmatch("@[0-9a-f]{32}", name) else None
        if path is None or not path.exists():
            raise InputError(
                "This link names saved choices that are not on this server. Check that it was copied whole."
            )
        return str(_read(path)["text"])


def _write(path: Path, content: dict[str, str]) -> None:
    with disk.private_file(path) as file:
        file.write(json.dumps({"format": FORMAT, **content}).encode())


def _read(path: Path) -> dict[str, Any]:
    content: dict[str, Any] = json.loads(path.read_bytes())
    if content["format"] > FORMAT:
        raise InputError("This table was stored by a newer PCA Dash. Upgrade to open it.")
    return content
