"""Writing to the storage folder: for the owner's eyes only, and whole or not at all."""

import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


def private_folder(path: Path) -> Path:
    if not path.is_dir():
        private_folder(path.parent)
        path.mkdir(0o700, exist_ok=True)
    return path


def private_file(path: Path) -> BinaryIO:
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600))


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of files, would outlast a power cut."""
    if os.name == "nt" and path.is_dir():
        return  # Windows cannot open a folder
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def staging(scratch: Path) -> Iterator[Path]:
    """A folder to build in and then rename into place. If it is still here at the end, it is removed."""
    folder = Path(tempfile.mkdtemp(dir=private_folder(scratch)))
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def remove(folder: Path, scratch: Path) -> None:
    """No other worker ever sees the folder half emptied."""
    grave = private_folder(scratch) / secrets.token_hex(8)
    with suppress(FileNotFoundError):
        folder.rename(grave)
    shutil.rmtree(grave, ignore_errors=True)


def size(folder: Path) -> int:
    """Other workers may add and remove files meanwhile."""
    total = 0
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):
                total += size(Path(entry)) if entry.is_dir(follow_symlinks=False) else entry.stat().st_size
    return total


def age(path: Path) -> float:
    """Seconds since it was last modified; zero if it has gone."""
    try:
        return time.time() - path.stat().st_mtime
    except FileNotFoundError:
        return 0
