"""A zip archive, sent while it is being written."""

import io
import zipfile
from collections.abc import Collection, Iterable, Iterator
from typing import Any


class _Pipe(io.RawIOBase):
    def __init__(self) -> None:
        self.waiting: list[bytes] = []

    def write(self, data: Any) -> int:
        self.waiting.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        data, self.waiting = b"".join(self.waiting), []
        return data


def write(
    members: Iterable[tuple[str, Iterable[bytes]]], huge: bool = False, unpacked: Collection[str] = ()
) -> Iterator[bytes]:
    """`huge` allows members above 2 GB, in a form that Excel does not open. No member carries the time of writing."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, blocks in members:
            with archive.open(zipfile.ZipInfo(name) if name in unpacked else name, "w", force_zip64=huge) as member:
                for block in blocks:
                    member.write(block)
                    yield pipe.drain()
    yield pipe.drain()
