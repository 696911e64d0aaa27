"""A temporary file for what is unpacked, since the readers need a path."""

import errno
import tempfile
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from pca_dash.errors import StorageError
from pca_dash.writing import NO_ROOM, NOT_WRITABLE

# A server unpacks in its data folder. Its links must still open when that is full or read-only.
PLACES = None, "/tmp", "/dev/shm"


def temporary_copy(blocks: Callable[[], Iterable[bytes]]) -> AbstractContextManager[Path]:
    """It is written at once, and deleted when the context ends."""
    for place in PLACES:
        try:
            with ExitStack() as made:
                path = Path(made.enter_context(tempfile.TemporaryDirectory(dir=place)), "table")
                with path.open("wb") as file:
                    file.writelines(blocks())
                return _until_done(path, made.pop_all())
        except OSError as error:
            if error.errno not in (*NO_ROOM, *NOT_WRITABLE, errno.ENOENT):
                raise
    raise StorageError("There is no room on the disk to unpack the file. Make some, and try again.")


@contextmanager
def _until_done(path: Path, folder: ExitStack) -> Iterator[Path]:
    with folder:
        try:
            yield path
        except Exception as error:
            traceback.clear_frames(error.__traceback__)  # they hold the file open, so Windows could not delete it
            raise
