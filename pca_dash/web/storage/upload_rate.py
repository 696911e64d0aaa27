"""A limit on how often one address may upload."""

import threading

from cachetools import TTLCache

from pca_dash.web.storage.heavy_jobs import BusyError

MOST_ADDRESSES = 100_000


class UploadRate:
    def __init__(self, per_minute: float) -> None:
        self._most, self._lock = per_minute, threading.Lock()
        self._counts = TTLCache[str, list[int]](MOST_ADDRESSES, 60)  # a list, since assigning would restart the minute

    def admit(self, address: str) -> None:
        with self._lock:
            count = self._counts.setdefault(address, [0])
            count[0] += 1
        if count[0] > self._most:
            raise BusyError(f"This address has sent more than {self._most:g} files in a minute.")
