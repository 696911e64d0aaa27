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
# The choices of presentation that a rerun carries to another table. The others are checked where they are drawn.
CARRIED: dict[str, Any] = {"x": int, "y": int, "colour": str, "shape": str, "add": list, "selected": str}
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
    unsaved: tuple[str, ...] = ()  # in words, the kinds of choices that were left out with the data
