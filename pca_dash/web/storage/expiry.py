"""How long an upload has gone unused, counted so that restoring a backup deletes nothing."""

import time
from contextlib import suppress
from pathlib import Path

from pca_dash.errors import InputError
from pca_dash.web.storage import records
from pca_dash.web.storage.space import Space

DAY = 86400
LONG_PAUSE = 2 * DAY
MOST_PAUSES = 100


class Clock:
    """It leaves out long pauses between sweeps: the server was off, or the store has been set back to a snapshot."""

    def __init__(self, space: Space) -> None:
        self._space, self._path = space, space.root / "clock.json"

    def _pauses(self) -> list[list[float]]:
        with suppress(InputError, OSError, TypeError):
            clock, now = records.read(self._path, "swept", "pauses"), time.time()
            return [*clock["pauses"], *([[clock["swept"], now]] if now - clock["swept"] > LONG_PAUSE else [])]
        return []

    def note_sweep(self) -> None:
        self._space.put(self._path, {"swept": time.time(), "pauses": self._pauses()[-MOST_PAUSES:]})

    def is_idle_for(self, path: Path, seconds: float) -> bool:
        """A file that is copied back keeps its old time of change, but not of creation."""
        found = path.stat()
        used = max(found.st_mtime, found.st_ctime)
        idle = time.time() - used
        return idle > seconds and idle - sum(max(end - max(start, used), 0) for start, end in self._pauses()) > seconds
