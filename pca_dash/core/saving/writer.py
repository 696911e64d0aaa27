"""Writing an analysis file."""

import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pca_dash import zipping
from pca_dash.checking import choices_of
from pca_dash.core.analysis import Analysis
from pca_dash.core.groups import own_rules
from pca_dash.core.new_rows import NewRows
from pca_dash.core.options import Options
from pca_dash.core.preprocess.rules import Rule
from pca_dash.core.rows import Rows
from pca_dash.core.saved_model import SavedModel
from pca_dash.core.saving.layout import FORMAT, MANIFEST, MODEL, Manifest, Original, Part
from pca_dash.storing import to_json
from pca_dash.tables.columns import ROLE_OPTIONS, Kind, Reason, Role
from pca_dash.tables.dataset import Dataset, Origin
from pca_dash.tables.formats.parquet import write_as_read
from pca_dash.tables.reading import Reading
from pca_dash.tables.settled import Settled
from pca_dash.writing import check_not_an_input, write_whole

UNTURNED = Reading(transpose=False)  # for a table that has no file, and is stored as it was read


def save(analysis: Analysis, path: Path, data: bool, new: NewRows | None = None) -> None:
    origins = (table.origin for table in _tables(analysis, new).values())
    check_not_an_input(path, [origin.path for origin in origins if origin and not (origin.member and data)])
    write_whole(path, blocks(analysis, data, new))


def blocks(analysis: Analysis, data: bool, new: NewRows | None = None) -> Iterator[bytes]:
    if not data:
        return _without_data(analysis)
    files = {part: file_of(table) for part, table in _tables(analysis, new).items()}
    described = {part: original for part, (original, _) in files.items()}
    manifest = Manifest(FORMAT, True, described, _plain(choices_of(analysis.options)), _plain(analysis.presentation))
    return _archive(manifest, analysis.without_data, {part: content for part, (_, content) in files.items()})


def _without_data(analysis: Analysis) -> Iterator[bytes]:
    """Every choice that names or numbers a row is left out."""
    model = analysis.without_data
    settled, style = Settled.of(analysis.dataset.without_sheet), dict(analysis.presentation)
    asked, reading = settled.asked, settled.reading
    if reading.transpose:
        asked, reading = asked.without_sample_names, reading.without_sample_names
    table = Original(model.name, replace(settled, asked=asked, reading=reading, rows=model.yardstick.rows, checksum=0))
    of_rows = _columns_that_name_rows(analysis)
    style["colours"] = [colour for colour in style.get("colours", ()) if colour[0] not in of_rows]
    style = {
        name: value for name, value in style.items() if value != [] and name not in ("selected", "declined", "find")
    }
    whole, options = analysis.options, _without_rows(analysis.dataset, analysis.options, of_rows)
    lost = {
        "the excluded rows": whole.exclude or whole.exclude_rows,
        "the named groups": whole.named_group,
        "the rules that name rows or groups": whole.where != options.where,
        "the choices for single samples": asked != settled.asked,
        "the sample sheet": analysis.dataset.joined,
    }
    unsaved = tuple(what for what, was_there in lost.items() if was_there)
    manifest = Manifest(FORMAT, False, {"table": table}, _plain(choices_of(options)), _plain(style), unsaved)
    return _archive(manifest, model, {})


def _columns_that_name_rows(analysis: Analysis) -> set[str]:
    columns = [*analysis.dataset.columns.values(), *analysis.model.prepared.others]
    return {
        column.name
        for column in columns
        if column.role is Role.LABEL
        or column.reason in (Reason.IDENTIFIER, Reason.NAMED_GROUPS)
        or (column.role is Role.IGNORED and column.kind is Kind.TEXT)
    }


def _without_rows(dataset: Dataset, options: Options, of_rows: set[str]) -> Options:
    rules = own_rules(dataset, options)
    where = tuple(rule for rule in rules if Rule.parse(rule, dataset.columns).column not in of_rows)
    # A choice may also wait for a transposed table to be turned back, and so name a row.
    roles: dict[str, Any] = {
        it: [name for name in getattr(options, it) if name in dataset.columns] for it in ROLE_OPTIONS
    }
    return replace(options, **roles, exclude=(), exclude_rows=Rows(), named_group=(), where=where)


def _archive(manifest: Manifest, model: SavedModel, files: Mapping[Part, Iterable[bytes]]) -> Iterator[bytes]:
    members = [(MANIFEST, [to_json(manifest)]), (MODEL, [to_json(model)]), *files.items()]
    return zipping.write(members, huge=True, unpacked=(MANIFEST, MODEL))


def _plain(choices: Mapping[str, Any]) -> dict[str, Any]:
    return {name: str(value) if isinstance(value, Rows) else value for name, value in choices.items()}


def _tables(analysis: Analysis, new: NewRows | None) -> dict[Part, Dataset]:
    joined = analysis.dataset.joined
    tables: dict[Part, Dataset | None] = {
        "table": analysis.dataset.without_sheet,
        "sheet": joined and joined.sheet,
        "new": new.dataset if new else None,
    }
    return {part: table for part, table in tables.items() if table}


def file_of(table: Dataset) -> tuple[Original, Iterable[bytes]]:
    settled = Settled.of(table)
    if table.origin and table.origin.is_unchanged:
        return Original(table.name, settled), _bytes_of(table.origin)
    return Original(table.name, replace(settled, asked=UNTURNED, reading=UNTURNED)), [write_as_read(table.to_frame())]


def _bytes_of(origin: Origin) -> Iterator[bytes]:
    path = zipfile.Path(origin.path, origin.member) if origin.member else origin.path
    with path.open("rb") as source:
        yield from iter(lambda: source.read(1 << 20), b"")
