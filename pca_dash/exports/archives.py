"""A zip archive, sent while it is being written."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

FIXED_TIME = (2000, 1, 1, 0, 0, 0)  # so that the same analysis gives the same bytes


class _Pipe(io.RawIOBase):
    def __init__(self) -> None:
        self.waiting: list[bytes] = []

    def write(self, data: Any) -> int:
        self.waiting.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        data, self.waiting = b"".join(self.waiting), []
        return data


def write(members: Iterable[tuple[str, Iterable[bytes]]], huge: bool = False) -> Iterator[bytes]:
    """`huge` allows members above 2 GB, in a form that Excel does not open."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        for name, blocks in members:
            about = zipfile.ZipInfo(name, FIXED_TIME)
            about.compress_type, about._compresslevel = zipfile.ZIP_DEFLATED, 1  # type: ignore[attr-defined]
            with archive.open(about, "w", force_zip64=huge) as member:
                for block in blocks:
                    member.write(block)
                    yield pipe.drain()
    yield pipe.drain()
