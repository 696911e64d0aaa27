"""Parsed tables on disk, so that one worker's parse serves the others.

A copy is checked and read into memory, never mapped: damage to the file can then never reach a result.
"""

import zlib
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import pyarrow as pa

from pca_dash.tables.columns import Column, Kind, Reason, Role
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.formats.signatures import is_packed
from pca_dash.tables.notes import Note, Question, Rank, Topic
from pca_dash.tables.reading import Reading
from pca_dash.web.storage import disk
from pca_dash.web.storage.records import digest
from pca_dash.web.storage.space import Space, log
from pca_dash.web.storage.uploads import Upload

LEAST_BYTES, LEAST_PACKED_BYTES = 5_000_000, 100_000
PARTS = "about", "numbers", "texts"


def is_worth_keeping(path: Path) -> bool:
    """A smaller one is parsed as quickly as it is loaded."""
    return path.stat().st_size >= (LEAST_PACKED_BYTES if is_packed(path) else LEAST_BYTES)


class ParsedTables:
    def __init__(self, space: Space) -> None:
        self._space, self._version = space, version("pca-dash")

    def _folder(self, upload: Upload, reading: Reading) -> Path:
        return self._space.cache / upload.key / digest(f"{self._version} {reading}")

    def save(self, upload: Upload, reading: Reading, dataset: Dataset) -> None:
        """Only if there is room. Of two workers that save at once, the second's rename fails, harmlessly."""
        about = {
            "columns": list(map(tuple, dataset.columns.values())),
            "remarks": list(map(tuple, dataset.remarks)),
            "reading": asdict(dataset.reading),
            "doubts": list(map(tuple, dataset.doubts)),
            "descriptions": dataset.descriptions,
            "gap_codes": dataset.gap_codes,
            "left_out": dataset.left_out,
            "shape": dataset.numbers.shape,
        }
        table, texts = pa.table(dict(dataset.texts)), pa.BufferOutputStream()
        with pa.ipc.new_stream(texts, table.schema) as writer:
            writer.write_table(table)
        parts: tuple[Any, ...] = orjson.dumps(about), dataset.numbers.ravel("F").view(np.uint8).data, texts.getvalue()
        target = self._folder(upload, reading)
        with suppress(OSError), self._space.scratch.staging() as folder:
            if sum(map(len, parts)) < self._space.room():
                for name, content in zip(PARTS, parts, strict=True):
                    with disk.private_file(folder / f"{name}.{zlib.crc32(content)}") as file:
                        file.write(content)
                disk.private_folder(target.parent)
                folder.rename(target)

    def load(self, upload: Upload, reading: Reading) -> Dataset | None:
        folder = self._folder(upload, reading)
        if not folder.exists():
            return None
        try:
            described, numbers, texts = (_checked(folder, name) for name in PARTS)
        except OSError, ValueError:
            log.warning("a damaged cache was dropped")
            with suppress(OSError):
                self._space.scratch.discard(folder)
            return None
        about, table = orjson.loads(described), pa.ipc.open_stream(texts).read_all()
        return Dataset(
            upload.name,
            {
                name: Column(name, Kind(kind), Role(role), Reason(why), *rest)
                for name, kind, role, why, *rest in about["columns"]
            },
            np.frombuffer(numbers).reshape(about["shape"], order="F"),
            {name: table[name].combine_chunks() for name in table.column_names},
            tuple(
                Note(text, Rank(rank), fix, changes, tuple(rows))
                for text, rank, fix, changes, rows, *_ in about["remarks"]
            ),
            Reading(**about["reading"]),
            tuple(about["left_out"]),
            tuple(
                Question(Topic(topic), text, _with_tuples(options), on) for topic, text, options, on in about["doubts"]
            ),
            about["descriptions"],
            about["gap_codes"],
        )


def _with_tuples(options: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in options.items()}


def _checked(folder: Path, name: str) -> bytes:
    (path,) = folder.glob(f"{name}.*")
    content = path.read_bytes()
    if path.suffix != f".{zlib.crc32(content)}":
        raise ValueError
    return content
