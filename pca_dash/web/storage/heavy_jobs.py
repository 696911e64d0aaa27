"""A cap on heavy jobs, so that a worker always has threads and memory left for light ones."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from pca_dash.tables.dataset import Dataset
from pca_dash.tables.formats.signatures import is_packed

HEAVY_BYTES, HEAVY_PACKED_BYTES, HEAVY_CELLS = 5_000_000, 100_000, 2_000_000
MOST_WAITING = 6


class BusyError(Exception):
    """Too many heavy jobs are waiting already."""


def is_small(path: Path) -> bool:
    return path.stat().st_size < (HEAVY_PACKED_BYTES if is_packed(path) else HEAVY_BYTES)


class HeavyJobs:
    def __init__(self, jobs: float) -> None:
        self._running = threading.Semaphore(max(int(jobs), 1))
        self._admitted = threading.Semaphore(max(int(jobs), 1) + MOST_WAITING)
        self._inside = ContextVar("inside", default=False)

    @contextmanager
    def turn(self, dataset: Dataset | None = None) -> Iterator[None]:
        """Work on a small dataset needs no turn, and nor does a job within a job."""
        if (dataset and dataset.numbers.size < HEAVY_CELLS) or self._inside.get():
            yield
            return
        if not self._admitted.acquire(blocking=False):
            raise BusyError
        self._inside.set(True)
        try:
            with self._running:
                yield
        finally:
            self._inside.set(False)
            self._admitted.release()

    def paced(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        """A download takes a turn for each block, and none while it waits for the network."""
        remaining = iter(blocks)
        while True:
            with self._running:
                block = next(remaining, None)
            if block is None:
                return
            if block:
                yield block
