"""Taking in a new file."""

from collections.abc import Iterable
from typing import NamedTuple

from pca_dash.core.model import Model
from pca_dash.core.options import Options
from pca_dash.errors import InputError, LayoutError, LimitError
from pca_dash.tables.reader import preview
from pca_dash.tables.reading import Reading
from pca_dash.web.state import State
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.storage.uploads import Upload


class Received(NamedTuple):
    token: str
    address: str
    problem: InputError | None  # why it cannot be fitted as it stands; the address is then of the Data page


def receive(tables: OpenTables, blocks: Iterable[bytes], name: str, owner: str, must_fit: bool = True) -> Received:
    """Keep the file if it can be fitted, or might be once it is read another way."""
    problem: InputError | None = None

    def check(upload: Upload) -> None:
        nonlocal problem
        try:
            problem = _why_unfitted(tables, upload, must_fit)
        except InputError:
            tables.forget(upload)
            raise

    token = tables.store.add(blocks, name, owner, check)
    return Received(
        token, State().changed({"d": token, "page": "data" if problem else "explore"}).address(str), problem
    )


def _why_unfitted(tables: OpenTables, upload: Upload, must_fit: bool) -> InputError | None:
    """Raises what no other way of reading could mend."""
    try:
        dataset = tables.read(upload, Reading())
        if must_fit:
            Model.fit(dataset, Options())
    except InputError as error:
        if isinstance(error, LimitError) or not must_fit:
            raise
        if not isinstance(error, LayoutError):
            preview(upload.path, Reading(), tables.settings, 1)  # raises if there is not even a grid to show
        return error
    return None
