"""A cap on heavy jobs, so that a worker always has threads and memory left for light ones."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path

from pca_dash.settings import MB, Settings
from pca_dash.tables.dataset import Dataset
from pca_dash.web.storage import priority

HEAVY_BYTES, HEAVY_CELLS = 5_000_000, 2_000_000
MOST_WAITING, MOST_DOWNLOADS = 6, 4


class BusyError(Exception):
    """The request should be sent again in a moment."""


def is_large(path: Path) -> bool:
    return path.stat().st_size > HEAVY_BYTES


def of_light_work(settings: Settings) -> Settings:
    """A small file may expand to much. Under these limits that is refused early, and can then wait for a turn."""
    return replace(
        settings,
        max_file_mb=min(settings.max_file_mb, HEAVY_BYTES / MB),
        max_cells=min(settings.max_cells, HEAVY_CELLS),
    )


def is_heavy(*datasets: Dataset) -> bool:
    return sum(dataset.numbers.size for dataset in datasets) >= HEAVY_CELLS


@contextmanager
def _one_of(places: threading.Semaphore) -> Iterator[None]:
    if not places.acquire(blocking=False):
        raise BusyError("The server is busy with other large tables.")
    try:
        yield
    finally:
        places.release()


class HeavyJobs:
    def __init__(self, jobs: float) -> None:
        self._running = threading.Semaphore(max(int(jobs), 1))
        self._admitted = threading.Semaphore(max(int(jobs), 1) + MOST_WAITING)
        self._downloads = threading.Semaphore(MOST_DOWNLOADS)
        self._inside = ContextVar("inside", default=False)

    def turn(self, is_needed: bool = True) -> AbstractContextManager[None]:
        """A job within a job needs none."""
        return self._turn() if is_needed and not self._inside.get() else nullcontext()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with _one_of(self._admitted), self._running:
            priority.give_way()
            self._inside.set(True)
            try:
                yield
            finally:
                self._inside.set(False)

    def download(self) -> AbstractContextManager[None]:
        """A large one holds a thread for as long as it lasts."""
        return _one_of(self._downloads)

    def paced(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        """A large download takes a turn for each block, and none while it waits for the network."""
        remaining = iter(blocks)
        with priority.own_thread() as thread:
            thread.submit(priority.give_way)
            while True:
                with self._running:
                    block = thread.submit(next, remaining, None).result()
                if block is None:
                    return
                if block:
                    yield block
