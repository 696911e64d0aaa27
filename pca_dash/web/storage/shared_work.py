"""Parts of a long job, on disk, so that whichever worker gets the next request carries on with it."""

import io
import zlib
from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from pca_dash.tables.arrays import Array
from pca_dash.web.storage import disk
from pca_dash.web.storage.scratch import Scratch


class SharedWork(MutableMapping[int, Array]):
    """Each file is named by its number and its checksum. One that is damaged counts as not done."""

    def __init__(self, folder: Path, scratch: Scratch) -> None:
        self._folder, self._scratch = folder, scratch

    def _sound(self, pattern: str) -> Iterator[tuple[int, bytes]]:
        for path in self._folder.glob(pattern):
            with suppress(OSError):
                if path.suffix == f".{zlib.crc32(content := path.read_bytes())}":
                    yield int(path.stem), content

    def __getitem__(self, number: int) -> Array:
        for _, content in self._sound(f"{number}.*"):
            return np.asarray(np.load(io.BytesIO(content)))
        raise KeyError(number)

    def __setitem__(self, number: int, values: Array) -> None:
        np.save(content := io.BytesIO(), values)
        with self._scratch.staging() as folder:
            with disk.private_file(folder / "part") as file:
                file.write(content.getvalue())
            (folder / "part").replace(disk.private_folder(self._folder) / f"{number}.{zlib.crc32(content.getvalue())}")

    def __delitem__(self, number: int) -> None:
        for path in self._folder.glob(f"{number}.*"):
            path.unlink()

    def __iter__(self) -> Iterator[int]:
        return iter({number for number, _ in self._sound("*")})

    def __len__(self) -> int:
        return len(list(iter(self)))
