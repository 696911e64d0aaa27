"""Where files are built before they are renamed into place.

Each process has a folder of its own, and holds a lock on it. So what a killed one left can be cleared at once.
"""

import secrets
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from pca_dash.web.storage import disk

UNLOCKED_SECONDS = 3600  # after which anything else there counts as abandoned


class Scratch:
    def __init__(self, root: Path) -> None:
        self.root, self._own = root, root / secrets.token_hex(8)
        self._lock, self._claiming = _lock_of(self._own), threading.Lock()

    def folder(self) -> Path:
        with self._claiming:
            if not self._own.is_dir():  # at first, or since someone emptied the store
                disk.private_folder(self.root)
                self._lock.release(force=True)
                self._lock.acquire()
            return disk.private_folder(self._own)

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """A folder to build in. If it is still here at the end, it is removed."""
        folder = Path(tempfile.mkdtemp(dir=self.folder()))
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def discard(self, folder: Path) -> None:
        """It is moved away first if it can be, so that no other worker sees it half emptied."""
        with suppress(OSError):
            folder = folder.rename(disk.private_folder(self.root) / secrets.token_hex(8))
        with suppress(FileNotFoundError):
            shutil.rmtree(folder)

    def sweep(self) -> None:
        for folder in (path for path in self.root.glob("*") if path.is_dir() and path != self._own):
            if (lock := folder.with_suffix(".lock")).exists():
                with suppress(OSError):  # a live process holds it
                    with _lock_of(folder).acquire(blocking=False):
                        shutil.rmtree(folder, ignore_errors=True)
                    lock.unlink()
            elif min(map(disk.age, [folder, *folder.glob("*")])) > UNLOCKED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)


def _lock_of(folder: Path) -> FileLock:
    return FileLock(folder.with_suffix(".lock"), mode=0o600, thread_local=False)
