"""What is durable: each upload byte for byte, and small versioned JSON files beside it.

    uploads/<key>/table          the file
    uploads/<key>/about.json     its name and owner; modified whenever the table is used
    uploads/<key>/<digest>.json  a list that was too long for an address

The key is a hash of the token, so the disk does not give the links away.
"""

import hashlib
import json
import re
import secrets
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pca_dash.errors import InputError
from pca_dash.settings import Settings
from pca_dash.web import disk

FORMAT = 1
TOKEN_BYTES = 18


class GoneError(InputError):
    """No table is stored under this token."""


@dataclass(frozen=True)
class Upload:
    key: str
    name: str
    owner: str
    path: Path


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


class Store:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.root = settings.data_dir.absolute()
        self.scratch = self.root / "scratch"

    def add(self, blocks: Iterable[bytes], name: str, owner: str, check: Callable[[Upload], None]) -> str:
        """Keep a file, unless `check` raises. Once the token is returned, the file is safely on disk."""
        token = secrets.token_urlsafe(TOKEN_BYTES)
        with disk.staging(self.scratch) as folder:
            upload = Upload(digest(token), name, digest(owner), folder / "table")
            with disk.private_file(upload.path) as file:
                for block in blocks:
                    self.settings.check_size(file.tell() + len(block))
                    file.write(block)
            _write(folder / "about.json", {"name": name, "owner": upload.owner})
            with ThreadPoolExecutor(1) as pool:
                synced = pool.map(disk.sync, [upload.path, folder / "about.json", folder])
                check(upload)
                list(synced)
            folder.rename(disk.private_folder(self.root / "uploads") / upload.key)
            disk.sync(self.root / "uploads")
        return token

    def find(self, token: str) -> Upload:
        folder = self._folder(token)
        try:
            about = _read(folder / "about.json")
            if time.time() - (folder / "about.json").stat().st_mtime > 60:
                (folder / "about.json").touch()
        except FileNotFoundError:
            raise GoneError(
                "This link names no table on this server. Check the link, or upload the file again."
            ) from None
        return Upload(folder.name, about["name"], about["owner"], folder / "table")

    def save_text(self, token: str, text: str) -> str:
        """Named by its content, so that it never changes under someone else's link."""
        target = self._folder(token) / f"{digest(text)}.json"
        if not target.parent.exists():
            return text  # an example has no folder, and no list of its rows or columns is very long
        if not target.exists():
            with disk.staging(self.scratch) as folder:
                _write(folder / "text", {"text": text})
                disk.sync(folder / "text")
                (folder / "text").replace(target)
        return f"@{target.stem}"

    def load_text(self, token: str, name: str) -> str:
        path = self.find(token).path.with_name(f"{name[1:]}.json") if re.fullmatch("@[0-9a-f]{32}", name) else None
        if path is None or not path.exists():
            raise InputError(
                "This link names saved choices that are not on this server. Check that it was copied whole."
            )
        return str(_read(path)["text"])

    def _folder(self, token: str) -> Path:
        return self.root / "uploads" / digest(token)


def _write(path: Path, content: dict[str, str]) -> None:
    with disk.private_file(path) as file:
        file.write(json.dumps({"format": FORMAT, **content}).encode())


def _read(path: Path) -> dict[str, Any]:
    content: dict[str, Any] = json.loads(path.read_bytes())
    if content["format"] > FORMAT:
        raise InputError("This table was stored by a newer PCA Dash. Upgrade to open it.")
    return content
