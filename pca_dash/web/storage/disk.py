"""Writing to the storage folder: for the owner's eyes only, and whole or not at all."""

import os
import time
import zlib
from contextlib import suppress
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


def checksum(path: Path) -> int:
    total = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            total = zlib.crc32(block, total)
    return total


def size(folder: Path) -> int:
    """Other workers may add and remove files meanwhile."""
    total = 0
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):
                total += size(Path(entry)) if entry.is_dir(follow_symlinks=False) else entry.stat().st_size
    return total


def age(path: Path) -> float:
    """Seconds since it was last modified; zero if it has gone."""
    try:
        return time.time() - path.stat().st_mtime
    except OSError:
        return 0
