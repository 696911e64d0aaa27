"""The tables that a worker has open. All of it is a cache, which any worker can rebuild from the store."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial

from pca_dash.core.saving.reader import AnalysisFile
from pca_dash.errors import InputError, LimitError, StorageError
from pca_dash.memo import Memo
from pca_dash.settings import MB, Settings
from pca_dash.tables.dataset import Dataset, Origin
from pca_dash.tables.examples import EXAMPLES, load_example
from pca_dash.tables.formats.signatures import is_analysis
from pca_dash.tables.reader import Preview, preview, read_file
from pca_dash.tables.reading import Reading
from pca_dash.tables.sample_sheet import SHEET_READING, annotated
from pca_dash.tables.settled import Settled
from pca_dash.tables.sources import reshaped
from pca_dash.web.storage.heavy_jobs import HeavyJobs, is_heavy, is_large, of_light_work
from pca_dash.web.storage.parsed_tables import ParsedTables, is_worth_keeping
from pca_dash.web.storage.records import DamagedError, digest
from pca_dash.web.storage.shared_work import SharedWork
from pca_dash.web.storage.uploads import Store, Upload

PREVIEW_ROWS = 10
SWEEP_SECONDS = 600
SPARE_BYTES = 200 * MB


class OpenTables:
    def __init__(self, settings: Settings, shared: bool = False, personal: bool = False) -> None:
        """With `shared`, other workers use the same store, and parsed tables are left on disk for them.

        With `personal`, it serves only the person at this computer.
        """
        self.settings, self.is_personal = settings, personal
        self.store = Store(settings)
        self.heavy = HeavyJobs(settings.heavy_jobs)
        self._parsed = ParsedTables(self.store.space) if shared else None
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

    def model_file(self, source: str) -> AnalysisFile | None:
        """If the upload is an analysis without its data."""

        def opened() -> AnalysisFile | None:
            path = self.store.find(source).path
            return AnalysisFile.open(path, self.settings) if is_analysis(path) else None

        file = self._open.get((digest(source), "model"), opened) if self.is_upload(source) else None
        return file if file and self.store.find(source) else None  # it may since have been deleted

    def attach(self, source: str, other: str, owner: str) -> None:
        self.store.attach(source, other, owner)
        self._open.forget(lambda key: key[0] == digest(other))

    def beside(self, source: str, token: str) -> Upload:
        """A further file of an analysis: with its table, or by itself if it is new, an example's or of format 1."""
        with suppress(InputError):
            return self.store.find_attached(source, token)
        return self.store.find(token)

    def with_sheet(self, source: str, reading: Reading, sheet: str, label: str | None) -> Dataset:
        upload = self.store.find_attached(source, sheet)
        table, described = self.dataset(source, reading), self.read(upload, SHEET_READING)
        with self.heavy.turn(is_heavy(table)):
            return self._open.get((upload.key, label, reading), lambda: annotated(table, described, label))

    def read(self, upload: Upload, reading: Reading) -> Dataset:
        return self._opened((upload.key, reading), upload, lambda settings: self._read(upload, reading, settings))

    def _opened[T](self, key: tuple[object, ...], upload: Upload, read: Callable[[Settings], T]) -> T:
        """A refusal is kept too, since a large file can take as long to refuse as to read."""

        def attempt(settings: Settings, passing: type[InputError]) -> T | InputError:
            try:
                return read(settings)
            except passing, DamagedError:
                raise
            except InputError as error:
                return copy(error)  # without the traceback, which holds on to the table

        found = None
        if key in self._open or not is_large(upload.path):
            with suppress(LimitError):
                found = self._open.get(key, lambda: attempt(of_light_work(self.settings), LimitError))
        if found is None:
            # The turn comes before the lock on the key, as everywhere, or two threads could wait for each other.
            with self.heavy.turn():
                found = self._open.get(key, lambda: attempt(self.settings, StorageError))
        if isinstance(found, InputError):
            raise copy(found)
        return found

    def _read(self, upload: Upload, reading: Reading, settings: Settings) -> Dataset:
        parsed = self._parsed if is_worth_keeping(upload.path) else None
        if not (dataset := parsed and parsed.load(upload, reading)):
            upload.verify()
            read = partial(read_file, upload.path, settings=settings, name=upload.name)
            if settled := self.store.settled(upload, reading):
                dataset = settled.read(read)
            else:
                self.store.settle(upload, Settled.of(dataset := read(reading)))
            if parsed:
                parsed.save(upload, reading, dataset)
        # One that has just arrived is yet to be moved to its place.
        origin = Origin.at(upload.path, reading)._replace(path=self.store.uploads / upload.key / upload.path.name)
        return replace(dataset, origin=origin)

    def shared_work(self, source: str, job: str) -> SharedWork | None:
        """None if this is the only worker, or the disk has no room to spare."""
        if not (self._parsed and self.is_upload(source) and self.store.space.room() > SPARE_BYTES):
            return None
        return SharedWork(self.store.space.cache / digest(source) / digest(job), self.store.space.scratch)

    def sweep_for_ever(self) -> None:
        """Uploads expire on time even if no one visits."""

        def sweep() -> None:
            while True:
                with suppress(OSError, StorageError):  # another worker may be sweeping too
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

        def read(settings: Settings) -> Preview:
            upload.verify()
            return preview(upload.path, reading, settings, PREVIEW_ROWS)

        return self._opened((upload.key, "preview", reading), upload, read)

    def remember[T](self, key: tuple[object, ...], build: Callable[[], T]) -> T:
        return self._open.get(key, build)

    def delete(self, key: str) -> None:
        """An upload, with all that is attached to it."""
        self.store.remove(key, "deleted")
        self.forget(key)

    def forget(self, key: str) -> None:
        self._open.forget(lambda held: str(held[0]).startswith(key))
