"""Remember costly results, safely across a server's threads."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from typing import Any, Generic, TypeVar

import numpy as np

T = TypeVar("T")
MOST_RESULTS = 64
_PLAIN = str, int, float, type(None), tuple  # a named tuple here holds no array


class Memo:
    """Keeps the latest results within a budget of bytes. A thread waits only for the key that it needs."""

    def __init__(self, budget: float) -> None:
        self._budget = budget
        self._results: OrderedDict[Hashable, Any] = OrderedDict()
        self._building: dict[Hashable, threading.Lock] = {}
        self._lock = threading.RLock()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._results

    def __reduce__(self) -> tuple[Any, ...]:
        return Memo, (self._budget,)  # a copy or a pickle starts empty

    def get(self, key: Hashable, build: Callable[[], T]) -> T:
        with self._lock:
            building = self._building.setdefault(key, threading.Lock())
        try:
            with building:
                with self._lock:
                    if key in self._results:
                        self._results.move_to_end(key)
                        known: T = self._results[key]
                        return known
                result = build()
                with self._lock:
                    self._results[key] = result
                    if len(self._results) > MOST_RESULTS:
                        self._results.popitem(last=False)
                    if _footprint(result, set()) > min(self._budget / MOST_RESULTS, 1e6):  # or it is not worth a count
                        self._trim()
                return result
        finally:
            with self._lock:
                self._building.pop(key, None)

    def _trim(self) -> None:
        """Drop the oldest results until the rest fit. The newest always stays."""
        with self._lock:
            seen: set[int] = set()
            total = 0
            for age, (key, result) in enumerate(reversed(list(self._results.items()))):
                total += _footprint(result, seen)
                if age and total > self._budget:
                    del self._results[key]

    def forget(self, matches: Callable[[Any], bool]) -> None:
        with self._lock:
            for key in [key for key in self._results if matches(key)]:
                del self._results[key]


def _footprint(item: Any, seen: set[int]) -> int:
    """The bytes in the arrays that an object holds, counting each array once however many share it."""
    while isinstance(item, np.ndarray) and isinstance(item.base, np.ndarray):
        item = item.base
    if id(item) in seen:
        return 0
    seen.add(id(item))
    if hasattr(item, "nbytes"):
        return int(item.nbytes)
    if isinstance(item, Memo):
        item = item._results
    elif is_dataclass(item):
        item = vars(item)
    parts = item.values() if isinstance(item, dict) else item if type(item) in (tuple, list) else ()
    if len(parts) > MOST_RESULTS:
        return len(parts) * 200  # names and the like
    return sum([_footprint(part, seen) for part in parts if type(part) is tuple or not isinstance(part, _PLAIN)])


class lazy(Generic[T]):
    """A property computed once. In Python 3.11 `cached_property` makes all instances share one lock."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return value
