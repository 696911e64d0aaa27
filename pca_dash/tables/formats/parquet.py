"""Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.errors import InputError
from pca_dash.settings import UNPACKED, Settings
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
        with pyarrow.parquet.ParquetFile(path) as file:
            _check_size(path, file.metadata, settings)
            table, metadata = file.read(), file.schema_arrow.metadata
        table.validate(full=True)  # reading does not check that text is UTF-8
        frame = table.to_pandas(types_mapper=WHOLE_WITH_GAPS.get)
        del table
    draft = draft_of_stored(frame)
    draft.is_interpreted = AS_READ in (metadata or {})
    return draft


def draft_of_stored(frame: pd.DataFrame) -> Draft:
    if frame.index.name == "__null_dask_index__":
        frame = frame.reset_index(drop=True)
    draft = frame_draft(frame.reset_index(allow_duplicates=True) if frame.index.nlevels > 1 else frame)
    draft.numbers = np.require(draft.numbers, requirements=["F", "W"])
    return draft


def _check_size(path: Path, about: Any, settings: Settings) -> None:
    import pyarrow.parquet

    settings.check_shape(about.num_rows, about.num_columns)
    groups, places = list(map(about.row_group, range(about.num_row_groups))), range(about.num_columns)
    settings.check_size(sum(group.total_byte_size for group in groups), UNPACKED)
    chunks = [group.column(at) for group in groups for at in places]
    settings.check_shape(sum(chunk.num_values for chunk in chunks), 1)  # a cell may hold a list
    fixed = about.num_rows * sum(about.schema.column(at).length for at in places)
    # Text may be shared through a dictionary, or share its start with the cell above. Neither tells its size.
    texts = [chunk for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"]
    prefixed = {chunk.path_in_schema for chunk in texts if "DELTA_BYTE_ARRAY" in chunk.encodings}
    shared = sorted({chunk.path_in_schema for chunk in texts if chunk.has_dictionary_page} - prefixed)
    with pyarrow.parquet.ParquetFile(path, read_dictionary=shared) as file:
        sizes = chain(
            (_text_bytes(cells) for column in file.read(shared).columns for cells in column.chunks),
            (batch.nbytes for batch in (file.iter_batches(256, columns=sorted(prefixed)) if prefixed else ())),
        )
        for size in accumulate(sizes, initial=fixed):
            settings.check_size(size, UNPACKED)


def _text_bytes(cells: Arrow) -> int:
    """Once each cell has its own copy of the text that they share."""
    if pa.types.is_struct(cells.type):
        return sum(map(_text_bytes, cells.flatten()))
    if pa.types.is_nested(cells.type):
        return _text_bytes(cells.values)
    if not pa.types.is_dictionary(cells.type):
        return 0
    return int(pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0)
