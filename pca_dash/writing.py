"""Writing a file for the user."""

import errno
import os
from collections.abc import Iterable
from pathlib import Path

from pca_dash.errors import InputError

NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
NOT_WRITABLE = errno.EROFS, errno.EACCES, errno.EPERM, errno.ENOTDIR, errno.EEXIST


def write_whole(target: Path, blocks: Iterable[bytes]) -> None:
    """It appears whole or not at all."""
    partial = target.parent / f".{target.name}.{os.getpid()}.partial"
    try:
        try:
            with partial.open("wb") as file:
                file.writelines(blocks)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}. Choose another place.") from None


def check_not_an_input(target: Path, inputs: Iterable[Path]) -> None:
    if target.exists() and any(source.exists() and target.samefile(source) for source in inputs):
        raise InputError(f"Writing {target} would overwrite the input. Choose another place.")


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}. Choose another folder for --out.") from None
