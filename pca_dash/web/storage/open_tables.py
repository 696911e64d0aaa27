"""The tables that a worker has open. All of it is a cache, which any worker can rebuild from the store."""

import threading
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from copy import copy
from typing import TypeVar

from pca_dash.errors import InputError
from pca_dash.memo import Memo
from pca_dash.settings import MB, Settings
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.examples import EXAMPLES, load_example
from pca_dash.tables.reader import Preview, preview, read_file
from pca_dash.tables.reading import Reading
from pca_dash.tables.sample_sheet import SHEET_READING, annotated
from pca_dash.tables.sources import reshaped
from pca_dash.web.storage.heavy_jobs import HeavyJobs, is_small
from pca_dash.web.storage.parsed_tables import ParsedTables
from pca_dash.web.storage.shared_work import SharedWork
from pca_dash.web.storage.uploads import Store, Upload, digest

T = TypeVar("T")
PREVIEW_ROWS = 10
SWEEP_SECONDS = 600
SPARE_BYTES = 200 * MB


class OpenTables:
    def __init__(self, settings: Settings, shared: bool = False) -> None:
        """With `shared`, other workers use the same store, and parsed tables are left on disk for them."""
        self.settings = settings
        self.store = Store(settings)
        self.heavy = HeavyJobs(settings.heavy_jobs)
        self._parsed = ParsedTables(self.store) if shared else None
        self.lent: dict[str, Dataset] = {}  # by a script or notebook; never written to disk
        self._open = Memo(settings.memory_mb * MB)

    def is_upload(self, source: str) -> bool:
        return source not in EXAMPLES and source not in self.lent

    def dataset(self, source: str, reading: Reading) -> Dataset:
        if self.is_upload(source):
            return self.read(self.store.find(source), reading)
        plain = self.lent.get(source) or self._open.get((source,), lambda: load_example(source))
        if reading == Reading():
            return plain
        return self._open.get((source, reading), lambda: reshaped(plain, reading, self.settings))

    def attach(self, source: str, other: str, owner: str) -> None:
        self.store.attach(source, other, owner)
        self._open.forget(lambda key: key[0] == digest(other))

    def new_rows(self, source: str, token: str) -> Upload:
        """They lie with their table. Those of an example, or of format 1, lie by themselves."""
        with suppress(InputError):
            return self.store.find_attached(source, token)
        return self.store.find(token)

    def with_sheet(self, source: str, reading: Reading, sheet: str, label: str | None) -> Dataset:
        upload = self.store.find_attached(source, sheet)
        table, described = self.dataset(source, reading), self.read(upload, SHEET_READING)
        with self.heavy.turn(table):
            return self._open.get((upload.key, label, reading), lambda: annotated(table, described, label))

    def read(self, upload: Upload, reading: Reading) -> Dataset:
        key = upload.key, reading
        # The turn comes before the lock on the key, as everywhere, or two threads could wait for each other.
        with nullcontext() if key in self._open or is_small(upload.path) else self.heavy.turn():
            found = self._open.get(key, lambda: self._read(upload, reading))
        if isinstance(found, InputError):
            raise copy(found)
        return found

    def _read(self, upload: Upload, reading: Reading) -> Dataset | InputError:
        """A refusal is kept too, since a large file can take as long to refuse as to read."""
        parsed = None if is_small(upload.path) else self._parsed
        if parsed and (dataset := parsed.load(upload, reading)):
            return dataset
        try:
            dataset = read_file(upload.path, reading, self.settings, upload.name)
        except InputError as error:
            return copy(error)  # without the traceback, which holds on to the table
        if parsed:
            parsed.save(upload, reading, dataset)
        return dataset

    def shared_work(self, source: str, job: str) -> SharedWork | None:
        """None if this is the only worker, or the disk has no room to spare."""
        if not (self._parsed and self.is_upload(source) and self.store.room() > SPARE_BYTES):
            return None
        return SharedWork(self.store.cache / self.store.find(source).key / digest(job), self.store.scratch)

    def sweep_for_ever(self) -> None:
        """Uploads expire on time even if no one visits."""

        def sweep() -> None:
            while True:
                with suppress(OSError):  # another worker may be sweeping too
                    self.store.sweep()
                self._open.forget(lambda key: isinstance(key[-1], Reading) and self._is_gone(key[0]))
                time.sleep(SWEEP_SECONDS)

        threading.Thread(target=sweep, daemon=True).start()

    def _is_gone(self, key: str) -> bool:
        return self.is_upload(key) and not (self.store.uploads / key).exists()

    def preview(self, source: str | Upload, reading: Reading) -> Preview:
        upload = source if isinstance(source, Upload) else self.store.find(source)
        reading = Reading(
            member=reading.member, sheet=reading.sheet, encoding=reading.encoding, separator=reading.separator
        )
        with nullcontext() if is_small(upload.path) else self.heavy.turn():
            key = upload.key, "preview", reading
            return self._open.get(key, lambda: preview(upload.path, reading, self.settings, PREVIEW_ROWS))

    def remember(self, key: tuple[object, ...], build: Callable[[], T]) -> T:
        return self._open.get(key, build)

    def delete(self, upload: Upload) -> None:
        """With all that is attached to it."""
        self.store.remove(upload.key, "deleted")
        self.forget(upload)

    def forget(self, upload: Upload) -> None:
        self._open.forget(lambda key: str(key[0]).startswith(upload.key))
