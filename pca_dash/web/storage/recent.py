"""The analyses that someone worked on. A hosted server keeps no such list: each browser has its own."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple, Protocol

from dash import Patch, set_props
from pydantic import BaseModel, FiniteFloat

from pca_dash.errors import InputError
from pca_dash.web.storage import disk, records
from pca_dash.web.storage.space import Space

STORE = "recent"


class Visit(NamedTuple):
    address: str
    account: str


class Entry(BaseModel):
    file: str
    time: FiniteFloat
    name: str = ""  # that the user gave it
    opened: Visit = Visit("", "")
    worked_on: Visit | None = None  # kept apart, so that an older link or Back does not undo the work

    @property
    def last(self) -> Visit:
        return self.worked_on or self.opened


class Recent(Protocol):
    """By the token of each one's table, or the name of an example."""

    def stored(self) -> Mapping[str, Any]: ...

    def update(self, token: str, **fields: Any) -> None: ...

    def forget(self, token: str) -> None: ...


def entries(recent: Recent) -> dict[str, Entry]:
    """The latest first."""
    found = {}
    for token, fields in recent.stored().items():
        with suppress(ValueError):
            found[token] = Entry.model_validate(fields)
    return dict(sorted(found.items(), key=lambda item: -item[1].time))


class InBrowser:
    """In its local storage. Only the views that list it are sent it; all others change it by a patch."""

    def __init__(self, stored: object = None) -> None:
        self._stored = stored if isinstance(stored, dict) else {}

    def stored(self) -> Mapping[str, Any]:
        return self._stored

    def update(self, token: str, **fields: Any) -> None:
        patch = Patch()
        patch[token].update(fields)
        set_props(STORE, {"data": patch})

    def forget(self, token: str) -> None:
        patch = Patch()
        del patch[token]
        set_props(STORE, {"data": patch})


class OnDisk:
    """On one's own computer, where it must outlast another port or browser."""

    def __init__(self, space: Space) -> None:
        self._space, self._folder = space, space.root / "recent"

    def _read(self, key: str) -> dict[str, Any]:
        with suppress(InputError, OSError):
            return records.read(self._folder / f"{key}.json", "token")
        return {}

    def stored(self) -> Mapping[str, Any]:
        return {it["token"]: it for it in (self._read(path.stem) for path in self._folder.glob("*.json")) if it}

    def update(self, token: str, **fields: Any) -> None:
        key = records.digest(token)
        with suppress(OSError, InputError):  # the analysis itself needs no disk
            target = disk.private_folder(self._folder) / f"{key}.json"
            self._space.put(target, self._read(key) | fields | {"token": token})

    def forget(self, token: str) -> None:
        with self._space.writing():
            (self._folder / f"{records.digest(token)}.json").unlink(missing_ok=True)
