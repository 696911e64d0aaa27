"""Remember costly results, safely across a server's threads."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from typing import Any

from cachetools import LRUCache, cachedmethod

MOST_RESULTS = 512  # one picture leaves about a dozen
LONG_LIST = 64
NAME_BYTES = 200  # for each item of a long list, which is not worth measuring


class Memo:
    """Keeps the latest results within a budget of bytes. A thread waits only for the key that it needs.

    A result is measured once, so one that grows later must give its greatest size as `nbytes`.
    One that is larger than the whole budget is kept alone.
    """

    def __init__(self, budget: float) -> None:
        self.budget = whole = int(budget)
        self._results = LRUCache[Hashable, Any](whole, lambda r: min(max(_footprint(r), whole // MOST_RESULTS), whole))
        self._turn = threading.Condition()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._results

    def __reduce__(self) -> tuple[Any, ...]:
        return Memo, (self.budget,)  # a copy or a pickle starts empty

    def get[T](self, key: Hashable, build: Callable[[], T]) -> T:
        result: T = self._get(key, build)
        return result

    @cachedmethod(lambda self: self._results, key=lambda _, key, build: key, condition=lambda self: self._turn)
    def _get(self, key: Hashable, build: Callable[[], Any]) -> Any:
        return build()

    def forget(self, matches: Callable[[Any], bool]) -> None:
        with self._turn:
            for key in list(filter(matches, self._results)):
                del self._results[key]


def _footprint(item: Any) -> int:
    """The bytes in the arrays and texts that an object holds."""
    if hasattr(item, "nbytes"):
        return int(item.nbytes)
    if isinstance(item, str | bytes):
        return len(item)
    if is_dataclass(item):
        item = vars(item)
    # A copy, since another thread may add a lazy property meanwhile.
    parts = list(item.values()) if isinstance(item, dict) else item if isinstance(item, tuple | list) else ()
    return len(parts) * NAME_BYTES if len(parts) > LONG_LIST else sum(map(_footprint, parts))
