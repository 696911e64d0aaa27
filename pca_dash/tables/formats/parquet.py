"""Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.errors import InputError
from pca_dash.settings import Settings
from pca_dash.tables.arrays import Arrow
from pca_dash.tables.draft import Draft
from pca_dash.tables.from_frame import frame_draft

# Damage shows in Arrow's own errors, or in any of those that its pandas metadata can cause.
DAMAGE = pa.ArrowException, OSError, ValueError, LookupError, TypeError, AttributeError
WHOLE_WITH_GAPS = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}  # as floats, long ids would be rounded


AS_READ = b"pca-dash as read"  # marks a table whose cells have been given their meaning already


def write_as_read(frame: pd.DataFrame) -> bytes:
    import pyarrow.parquet

    table = pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata({AS_READ: b""})
    pyarrow.parquet.write_table(table, content := pa.BufferOutputStream())
    return bytes(content.getvalue())


@contextmanager
def damage_named() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except DAMAGE:
        raise InputError("The Parquet file is damaged. Save it again.") from None


def read_parquet(path: Path, settings: Settings) -> Draft:
    import pyarrow.parquet

    with damage_named():
        with pyarrow.parquet.ParquetFile(path) as plain:
            about, schema = plain.metadata, plain.schema_arrow
        settings.check_shape(about.num_rows, about.num_columns)
        groups = list(map(about.row_group, range(about.num_row_groups)))
        settings.check_size(sum(group.total_byte_size for group in groups), "Unpacked, the file")
        chunks = [group.column(at) for group in groups for at in range(about.num_columns)]
        settings.check_shape(sum(chunk.num_values for chunk in chunks), 1)  # a cell may hold a list
        texts = [chunk for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"]
        shared = {it.path_in_schema for it in texts} - {it.path_in_schema for it in texts if not it.has_dictionary_page}
        with pyarrow.parquet.ParquetFile(path, read_dictionary=sorted(shared)) as file:
            table = file.read()
            parts = (part for column in table.columns for part in column.chunks)
            settings.check_size(sum(map(_text_bytes, parts)), "Unpacked, the file")
            table = table.cast(schema)
            table.validate(full=True)  # reading does not check that text is UTF-8
            frame = table.to_pandas(types_mapper=WHOLE_WITH_GAPS.get)
            del table
    draft = draft_of_stored(frame)
    draft.is_interpreted = AS_READ in (schema.metadata or {})
    return draft


def draft_of_stored(frame: pd.DataFrame) -> Draft:
    draft = frame_draft(frame.reset_index(allow_duplicates=True) if frame.index.nlevels > 1 else frame)
    draft.numbers = np.require(draft.numbers, requirements=["F", "W"])
    return draft


def _text_bytes(cells: Arrow) -> int:
    """Once each cell has its own copy of the text that they share."""
    if pa.types.is_struct(cells.type):
        return sum(map(_text_bytes, cells.flatten()))
    if pa.types.is_nested(cells.type):
        return _text_bytes(cells.values)
    if not pa.types.is_dictionary(cells.type):
        return 0
    return int(pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0)
