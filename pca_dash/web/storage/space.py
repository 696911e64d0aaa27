"""The room in the data folder, and writing to one that may be full or read-only."""

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pca_dash.errors import StorageError
from pca_dash.settings import MB, Settings
from pca_dash.web.storage import disk, records
from pca_dash.web.storage.scratch import Scratch
from pca_dash.writing import NO_ROOM, NOT_WRITABLE

FULL = (
    "The server's storage is full, so nothing was kept. Delete a table that you no longer need, or tell its operator."
)
READ_ONLY = "The server cannot write to its storage, so nothing was changed. Tell its operator."
log = logging.getLogger("pca_dash")


class Space:
    def __init__(self, settings: Settings) -> None:
        self.root, self._quota = settings.data_dir.absolute(), settings.quota_mb * MB
        self.uploads, self.cache = self.root / "uploads", self.root / "cache"
        self.scratch = Scratch(self.root / "scratch")

    def check(self) -> bool:
        """Whether it can be written to. If not, the log says so in one line."""
        try:
            with self.scratch.staging():
                return True
        except OSError as error:
            advice = "Stored tables still open, but uploads are refused. Check PCA_DASH_DATA_DIR and its owner."
            log.error("Cannot write to %s: %s. %s", self.root, error.strerror, advice)
            return False

    def room(self) -> float:
        """Bytes left, within both the quota and the disk. The folder may hold others' files too."""
        if not os.access(self.root, os.W_OK):
            return 0
        used = sum(map(disk.size, (self.uploads, self.cache, self.scratch.root)))
        return min(self._quota - used, shutil.disk_usage(self.root).free)

    def make_room(self, size: int) -> None:
        """Caches give way, the oldest first. Uploads never do."""
        with self.writing():
            self.scratch.folder()
            if (lacking := size - self.room()) <= 0:
                return
            for folder in sorted(self.cache.glob("*"), key=disk.age, reverse=True):
                lacking -= disk.size(folder)
                self.scratch.discard(folder)
                log.info("cache cleared to make room")
                if lacking <= 0:
                    return
            self.scratch.sweep()
            if size > self.room():
                raise StorageError(FULL)

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno in NOT_WRITABLE:
                raise StorageError(READ_ONLY) from None
            if error.errno not in NO_ROOM:
                raise
            log.warning("the disk is full")
            with suppress(OSError):
                self.scratch.discard(self.cache)
            raise StorageError(FULL) from None

    def put(self, target: Path, content: dict[str, Any], durable: bool = False) -> None:
        """A record, whole or not at all, in a folder that exists."""
        with self.writing(), self.scratch.staging() as folder:
            records.write(folder / "record", content)
            if durable:
                disk.sync(folder / "record")
            (folder / "record").replace(target)
