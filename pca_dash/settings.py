"""Every setting, each read from the environment variable PCA_DASH_<NAME>."""

import os
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import platformdirs

from pca_dash.errors import InputError, LimitError

MB = 1_000_000
CHARACTERS_PER_COLUMN = 100
UNPACKED = "Unpacked, the file"
IN_BLOCKS = "fit CSV or Parquet in blocks with: pca-dash fit FILE --scheduler local"


@dataclass(frozen=True)
class Settings:
    data_dir: Path = field(default_factory=lambda: platformdirs.user_data_path("pca-dash", appauthor=False))
    max_file_mb: float = 1000
    max_cells: float = 100_000_000
    max_columns: float = 100_000
    memory_mb: float = 2000
    quota_mb: float = 20_000
    keep_days: float = 30
    heavy_jobs: float = 2
    uploads_per_minute: float = 600
    prefix: str = "/"
    hosts: str = ""

    @property
    def root(self) -> str:
        """The path that the app is served under, with a slash at each end."""
        return f"/{self.prefix.strip('/')}/".replace("//", "/")

    @property
    def longest_line(self) -> int:
        """In characters. Splitting a line takes some twenty times its size in memory."""
        return int(CHARACTERS_PER_COLUMN * max(self.max_columns, Settings.max_columns))

    @property
    def host_names(self) -> set[str]:
        return set(self.hosts.lower().replace(",", " ").split())

    @classmethod
    def from_environment(cls, **defaults: Any) -> Settings:
        given = dict(defaults)
        for setting in fields(cls):
            name = f"PCA_DASH_{setting.name.upper()}"
            if text := os.environ.get(name):
                given[setting.name] = _positive(name, text) if setting.type is float else setting.type(text)  # type: ignore[operator]
        return cls(**given)

    def check_size(self, size: int, what: str = "The file") -> None:
        if size > self.max_file_mb * MB:
            raise LimitError(
                f"{what} is larger than the limit of {self.max_file_mb:,g} MB. "
                f"Raise PCA_DASH_MAX_FILE_MB, or {IN_BLOCKS}."
            )

    def check_shape(self, rows: int, columns: int, what: str = "The table") -> None:
        if columns > self.max_columns:
            raise LimitError(
                f"{what} has {columns:,} columns, past the limit of {self.max_columns:,.0f}. "
                "Use fewer, or raise PCA_DASH_MAX_COLUMNS."
            )
        if rows * columns > self.max_cells:
            raise LimitError(
                f"{what} has more than the limit of {self.max_cells:,.0f} cells. "
                f"Raise PCA_DASH_MAX_CELLS, or {IN_BLOCKS}."
            )


def _positive(name: str, text: str) -> float:
    try:
        if float(text) > 0:
            return float(text)
    except ValueError:
        pass
    raise InputError(f"{name} is {text!r}, but must be a number above zero.")
