"""What an analysis file holds. It is a zip archive of these members, in this order:

    pca-dash.json         the `Manifest`
    model.json            the `SavedModel`
    table, sheet, new     the original files, byte for byte; none if it was saved without data

The JSON is not compressed, so it cannot take much more memory than the file's size suggests.
"""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from pca_dash.tables.settled import Settled

FORMAT = 1
MANIFEST, MODEL = "pca-dash.json", "model.json"
Part = Literal["table", "sheet", "new"]


class Original(NamedTuple):
    name: str
    settled: Settled


@dataclass(frozen=True)
class Manifest:
    format: int
    has_data: bool
    files: dict[Part, Original]  # without data, it still describes the table
    options: dict[str, Any]
    presentation: dict[str, Any]
