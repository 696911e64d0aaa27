"""Taking in a new table, or a saved analysis."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from pca_dash.core.model import Model
from pca_dash.core.options import Options
from pca_dash.core.saving.layout import Part
from pca_dash.core.saving.reader import AnalysisFile
from pca_dash.errors import InputError, LayoutError, LimitError
from pca_dash.tables.formats.signatures import is_analysis
from pca_dash.tables.reading import Reading
from pca_dash.web.state import Place, State
from pca_dash.web.storage.heavy_jobs import is_heavy, is_large
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.storage.recent import OnDisk
from pca_dash.web.storage.records import digest
from pca_dash.web.storage.uploads import NO_OWNER, Upload


class Received(NamedTuple):
    token: str
    address: str
    problem: InputError | None  # why it cannot be fitted as it stands; the address is then of the Data page


def receive(tables: OpenTables, blocks: Iterable[bytes], name: str, owner: str) -> Received:
    """Keep a table if it can be fitted, or might be once it is read another way. With no owner, list it as recent."""
    with tables.store.arriving(blocks, name, owner) as (upload, keep):
        try:
            with tables.heavy.turn(is_large(upload.path)):
                file = AnalysisFile.open(upload.path, tables.settings) if is_analysis(upload.path) else None
                problem = None if file else _why_unfitted(tables, upload)
                restored = _unpacked(tables, file, owner) if file and file.manifest.has_data else None
            state = restored or State(Place("data" if problem else "explore", keep()))
        except Exception:
            tables.forget(upload.key)
            raise
    token = state.place.d
    address = state.address(lambda text: tables.store.save_text(token, text))
    if owner == NO_OWNER:
        OnDisk(tables.store.space).update(token, file=name, opened=[address, ""], time=time.time())
    return Received(token, address, problem)


def _why_unfitted(tables: OpenTables, upload: Upload) -> InputError | None:
    """Raises what no other way of reading could mend."""
    try:
        dataset = tables.read(upload, Reading())
        with tables.heavy.turn(is_heavy(dataset)):
            Model.fit(dataset, Options())
    except LimitError:
        raise
    except InputError as error:
        if not isinstance(error, LayoutError):
            tables.preview(upload, Reading())  # raises if there is not even a grid to show
        return error
    return None


def _unpacked(tables: OpenTables, file: AnalysisFile, owner: str) -> State:
    """Its files become uploads, with their guesses as they were settled."""
    store, originals, tokens = tables.store, file.manifest.files, dict[Part, str]()
    state = State.of(originals["table"].settled.asked, file.options, file.manifest.presentation)
    try:
        for part, (name, settled) in originals.items():
            tokens[part] = store.add(file.blocks(part), name, owner)
            store.settle(store.find(tokens[part]), settled)
        for token in (tokens[part] for part in tokens if part != "table"):
            tables.attach(tokens["table"], token, owner)
        tables.dataset(tokens["table"], state.reading)
    except Exception:
        for token in tokens.values():
            tables.delete(digest(token))
        raise
    return state.changed({"d": tokens["table"], "annotate": tokens.get("sheet"), "new": tokens.get("new")})
