"""What is durable: each upload byte for byte, and small versioned JSON files beside it.

    uploads/<key>/table                  the file
    uploads/<key>/about.json             its name, owner, size and checksum; modified whenever the table is used
    uploads/<key>/settled-<digest>.json  the guesses that were made, for one way of reading it
    uploads/<key>/<digest>.json          a list that was too long for an address
    uploads/<key>/<key>/                 a sample sheet or new rows, with the same files
    gone/<key>.<why>                     an empty file, so that an old link can say what happened
    recent/<key>.json                    on one's own computer: a table's link, name and date
    clock.json                           when the store was last swept
    cache/<key>/, scratch/               safe to delete while no upload is under way

The key is a hash of the token, so a hosted server's disk does not give the links away.
"""

import json
import math
import os
import re
import secrets
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pca_dash.checking import choices_of
from pca_dash.errors import InputError, StorageError
from pca_dash.settings import Settings
from pca_dash.storing import from_json, to_json
from pca_dash.tables.reading import Reading
from pca_dash.tables.settled import Settled
from pca_dash.web.storage import disk, records
from pca_dash.web.storage.expiry import DAY, Clock
from pca_dash.web.storage.records import DamagedError, GoneError, digest
from pca_dash.web.storage.space import Space, log

TOKEN_BYTES = 18
NO_OWNER = ""  # of an upload at one's own computer, which belongs to whoever is there
REMEMBERED_DAYS = 365


@dataclass(frozen=True)
class Upload:
    key: str
    name: str
    owner: str
    path: Path
    checksum: int | None = None  # None for one that has just arrived, or was stored without
    is_lasting: bool = False  # it came to a server that lets nothing expire

    def belongs_to(self, owner: str) -> bool:
        return self.owner in (digest(owner), digest(NO_OWNER))

    def verify(self) -> None:
        if self.checksum is not None and self.checksum != disk.checksum(self.path):
            raise DamagedError


class Store:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.space = settings, Space(settings)
        self.uploads, self._gone, self._clock = self.space.uploads, self.space.root / "gone", Clock(self.space)

    def add(self, blocks: Iterable[bytes], name: str, owner: str) -> str:
        """Once the token is returned, the file is safely on disk."""
        with self.arriving(blocks, name, owner) as (_, keep):
            return keep()

    @contextmanager
    def arriving(self, blocks: Iterable[bytes], name: str, owner: str) -> Iterator[tuple[Upload, Callable[[], str]]]:
        """A file to look at, and a function that keeps it and gives its token. If that is not called, it is dropped."""
        token, checksum = secrets.token_urlsafe(TOKEN_BYTES), 0
        with self.space.writing(), self.space.scratch.staging() as folder, ThreadPoolExecutor(1) as pool:
            upload = Upload(digest(token), name, digest(owner), folder / "table")
            with disk.private_file(upload.path) as file:
                for block in blocks:
                    self.settings.check_size(file.tell() + len(block))
                    summed = pool.submit(zlib.crc32, block, checksum)
                    file.write(block)
                    checksum = summed.result()
                about = {"name": name, "owner": upload.owner, "size": file.tell(), "checksum": checksum}
            records.write(folder / "about.json", about | {"lasting": math.isinf(self.settings.keep_days)})
            self.space.make_room(0)  # now that the size is certain, and other uploads may have arrived
            synced = pool.map(disk.sync, [upload.path, folder / "about.json", folder])

            def keep() -> str:
                list(synced)
                folder.rename(disk.private_folder(self.uploads) / upload.key)
                disk.sync(self.uploads)
                log.info("upload kept: %d bytes", about["size"])
                return token

            yield upload, keep

    def find(self, token: str) -> Upload:
        """It counts as a use."""
        folder = self.uploads / digest(token)
        self._expire(folder)
        if not folder.exists():
            raise GoneError(f"{self._fate(folder.name)} Upload the file again to see it.")
        upload = self._upload(folder.name)
        if disk.age(folder / "about.json") > min(60, self.settings.keep_days * DAY / 100):
            with suppress(OSError):
                (folder / "about.json").touch()
        return upload

    def has(self, token: str) -> bool:
        return (self.uploads / digest(token)).exists()

    def described(self, token: str) -> Upload:
        """As `find`, but it is no use of the table."""
        return self._upload(digest(token))

    def _upload(self, key: str) -> Upload:
        try:
            about = records.read(self.uploads / key / "about.json", "name", "owner")
            with (path := self.uploads / key / "table").open("rb") as file:
                size = file.seek(0, os.SEEK_END)
        except PermissionError:
            raise GoneError(
                "The server may not read this link's table. Ask for its files' owner to be checked."
            ) from None
        except FileNotFoundError:
            raise DamagedError from None
        if about.get("size", size) != size:
            raise DamagedError
        return Upload(key, about["name"], about["owner"], path, about.get("checksum"), bool(about.get("lasting")))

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
        self.space.scratch.discard(self.space.cache / upload.key)

    def find_attached(self, token: str, other: str) -> Upload:
        key = f"{self.find(token).key}/{digest(other)}"
        if not (self.uploads / key).exists():
            raise InputError("This link names a file that is no longer with its table.")
        return self._upload(key)

    def _fate(self, key: str) -> str:
        if (self._gone / f"{key}.deleted").exists():
            return "The person who uploaded this link's table has deleted it."
        if (self._gone / f"{key}.expired").exists():
            days = "a long time" if math.isinf(self.settings.keep_days) else f"{self.settings.keep_days:g} days"
            return f"This link has expired: its table was removed after {days} without use."
        return "This link names no table on this server. Check that it was copied whole."

    def remove(self, key: str, why: Literal["deleted", "expired"]) -> None:
        with self.space.writing():
            for folder in (self.uploads, self.space.cache):
                self.space.scratch.discard(folder / key)
        with suppress(OSError):
            (disk.private_folder(self._gone) / f"{Path(key).name}.{why}").touch(0o600)
        log.info("upload %s", why)

    def _expire(self, folder: Path) -> None:
        about = folder / "about.json"
        with suppress(OSError, InputError):  # it has gone, is from a newer release, or cannot be removed
            if self._clock.is_idle_for(about if about.exists() else folder, self.settings.keep_days * DAY):
                with suppress(DamagedError):
                    if records.read(about).get("lasting"):
                        return
                self.remove(folder.name, "expired")

    def sweep(self) -> None:
        """Remove what has expired, and what a killed worker left behind."""
        self.space.scratch.sweep()
        for folder in self.uploads.glob("*"):
            self._expire(folder)
        for folder in self.space.cache.glob("*"):
            if not (self.uploads / folder.name).exists() and disk.age(folder) > DAY / 24:
                shutil.rmtree(folder, ignore_errors=True)
        for mark in self._gone.glob("*"):
            if disk.age(mark) > REMEMBERED_DAYS * DAY:
                mark.unlink(missing_ok=True)
        self._clock.note_sweep()

    def save_text(self, token: str, text: str) -> str:
        """Named by its content, so that it never changes under someone else's link."""
        target = self.uploads / digest(token) / f"{digest(text)}.json"
        if target.parent.exists() and not target.exists():  # an example has no folder
            with suppress(StorageError):  # a long address is better than none
                self.space.make_room(len(text))
                self.space.put(target, {"text": text}, durable=True)
        return f"@{target.stem}" if target.exists() else text

    def load_text(self, token: str, name: str) -> str:
        path = self.find(token).path.with_name(f"{name[1:]}.json") if re.fullmatch("@[0-9a-f]{32}", name) else None
        if path is None or not path.exists():
            raise InputError(
                "This link names saved choices that are not on this server. Check that it was copied whole."
            )
        return str(records.read(path, "text")["text"])

    def settle(self, upload: Upload, settled: Settled) -> None:
        """Without room for it the table is still read, by its guesses."""
        content = to_json(settled)
        with suppress(StorageError, FileNotFoundError):
            if len(content) < self.space.room():
                self.space.put(_settled_path(upload, settled.asked), {"settled": json.loads(content)})

    def settled(self, upload: Upload, reading: Reading) -> Settled | None:
        with suppress(ValueError, TypeError):
            return from_json(
                Settled, json.dumps(records.read(_settled_path(upload, reading), "settled")["settled"]).encode()
            )
        return None


def _settled_path(upload: Upload, asked: Reading) -> Path:
    """Named by the choices alone, so that a release with more of them finds it."""
    return upload.path.with_name(f"settled-{digest(json.dumps(choices_of(asked), sort_keys=True))}.json")
