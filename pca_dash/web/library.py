"""The tables that a worker has open. All of it is a cache, which any worker can rebuild from the store."""

from dataclasses import replace

from pca_dash.memo import Memo
from pca_dash.settings import MB, Settings
from pca_dash.tables.dataset import Dataset, Reading
from pca_dash.tables.examples import EXAMPLES, load_example
from pca_dash.tables.reader import Preview, preview, read_file
from pca_dash.tables.reshape import reshape
from pca_dash.web.store import Store, Upload

PREVIEW_ROWS = 10


class Library:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = Store(settings)
        self.lent: dict[str, Dataset] = {}  # by a script or notebook; never written to disk
        self._open = Memo(settings.memory_mb * MB)

    def is_upload(self, source: str) -> bool:
        return source not in EXAMPLES and source not in self.lent

    def dataset(self, source: str, reading: Reading) -> Dataset:
        if self.is_upload(source):
            return self.read(self.store.find(source), reading)
        plain = self.lent.get(source) or self._open.get((source,), lambda: load_example(source))
        if not (reading.transpose or reading.pivot):
            return plain
        return self._open.get((source, reading), lambda: reshape(replace(plain, reading=reading), self.settings))

    def read(self, upload: Upload, reading: Reading) -> Dataset:
        return self._open.get(
            (upload.key, reading), lambda: read_file(upload.path, reading, self.settings, upload.name)
        )

    def preview(self, source: str, reading: Reading) -> Preview:
        upload, reading = (
            self.store.find(source),
            replace(reading, skip=None, header=None, transpose=None, pivot=()),
        )
        return self._open.get(
            (upload.key, reading, "preview"),
            lambda: preview(upload.path, reading, self.settings, PREVIEW_ROWS),
        )

    def forget(self, upload: Upload) -> None:
        self._open.forget(lambda key: key[0] == upload.key)
