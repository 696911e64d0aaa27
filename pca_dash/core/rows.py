"""A set of rows, by their positions in the table as read."""

import base64
import binascii
import re
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array

MOST_ROWS = 100_000_000
MOST_RANGES = 12


@dataclass(frozen=True)
class Rows:
    bits: bytes = b""  # one bit a row, without the trailing zeros

    @classmethod
    def of_mask(cls, mask: Array) -> Rows:
        return cls(np.packbits(mask).tobytes().rstrip(b"\0"))

    @classmethod
    def at(cls, positions: Array | list[int]) -> Rows:
        mask = np.zeros(int(np.max(positions, initial=0)) + 1, bool)
        mask[np.asarray(positions, int)] = True
        return cls.of_mask(mask)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> Any:
        """As an option, rows may be given as text."""
        from pydantic_core.core_schema import no_info_plain_validator_function

        return no_info_plain_validator_function(lambda rows: rows if isinstance(rows, cls) else cls.parse(str(rows)))

    def __bool__(self) -> bool:
        return bool(self.bits)

    def __len__(self) -> int:
        return int(np.bitwise_count(np.frombuffer(self.bits, np.uint8)).sum())

    def __repr__(self) -> str:
        return f"<{len(self):,} rows {zlib.crc32(self.bits):08x}>"

    def mask(self, rows: int) -> Array:
        bits = np.frombuffer(self.bits.ljust(rows // 8 + 1, b"\0"), np.uint8)
        return np.unpackbits(bits, count=rows).view(bool)

    def __str__(self) -> str:
        """Row numbers from 1, as in '3,10-25'; or, if they are scattered, 'z' and the packed bits."""
        edges = np.flatnonzero(np.diff(self.mask(8 * len(self.bits) + 1), prepend=False))
        if len(edges) > 2 * MOST_RANGES:
            return "z" + base64.urlsafe_b64encode(zlib.compress(self.bits, 1)).decode().rstrip("=")
        return ",".join(f"{a + 1}-{b}" if b > a + 1 else str(b) for a, b in edges.reshape(-1, 2))

    @classmethod
    def parse(cls, text: str) -> Rows:
        wrong = InputError(f"{text[:30]!r} is not a list of row numbers, such as 3,10-25.")
        if text.startswith("z"):
            try:
                packed = base64.urlsafe_b64decode(text[1:] + "==")
                return cls(zlib.decompressobj().decompress(packed, MOST_ROWS // 8).rstrip(b"\0"))
            except ValueError, binascii.Error, zlib.error:
                raise wrong from None
        parts = [re.fullmatch(r" *([0-9]{1,9})(?:-([0-9]{1,9}))? *", part) for part in text.split(",") if part]
        spans = [(int(part[1]), int(part[2] or part[1])) for part in parts if part]
        if len(spans) < len(parts) or not all(1 <= first <= last <= MOST_ROWS for first, last in spans):
            raise wrong
        mask, done = np.zeros(max((last for _, last in spans), default=0), bool), 0
        for first, last in sorted(spans):
            mask[max(first - 1, done) : last] = True
            done = max(done, last)
        return cls.of_mask(mask)
