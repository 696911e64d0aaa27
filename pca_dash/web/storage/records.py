"""The small versioned JSON files of the store."""

import hashlib
import json
from pathlib import Path
from typing import Any

from pca_dash.errors import InputError
from pca_dash.web.storage import disk

FORMAT = 1


class GoneError(InputError):
    """No sound table is stored under this token."""


class DamagedError(GoneError):
    def __init__(self, *_: object) -> None:
        super().__init__(
            "This link's table is damaged on the server, so it is not shown. "
            "Upload the file again, or ask for it to be restored from a backup."
        )


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def write(path: Path, content: dict[str, Any]) -> None:
    with disk.private_file(path) as file:
        file.write(json.dumps({"format": FORMAT, **content}).encode())


def read(path: Path, *needed: str) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(path.read_bytes())
        is_newer = content["format"] > FORMAT
    except FileNotFoundError, ValueError, TypeError, LookupError:
        raise DamagedError from None
    if is_newer:
        raise InputError("This table was stored by a newer PCA Dash. Upgrade to open it.")
    if not content.keys() >= set(needed):
        raise DamagedError
    return content
