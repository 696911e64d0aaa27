"""Parquet files."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from pca_dash.errors import InputError
from pca_dash.settings import Settings
from pca_dash.tables.draft import Draft
from pca_dash.tables.from_frame import frame_draft

# Damage shows in Arrow's own errors, or in any of those that its pandas metadata can cause.
DAMAGE = pa.ArrowException, OSError, ValueError, LookupError, TypeError, AttributeError
WHOLE_WITH_GAPS = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}  # as floats, long ids would be rounded


def read_parquet(path: Path, settings: Settings) -> Draft:
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            about = file.metadata
            settings.check_shape(about.num_rows, about.num_columns)
            size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
            settings.check_size(size, "Unpacked, the file")
            table = file.read()
            table.validate(full=True)  # reading does not check that text is UTF-8
            frame = table.to_pandas(types_mapper=WHOLE_WITH_GAPS.get)
            del table
    except InputError:
        raise
    except DAMAGE:
        raise InputError("The Parquet file is damaged. Save it again.") from None
    draft = frame_draft(frame.reset_index(allow_duplicates=True) if frame.index.nlevels > 1 else frame)
    draft.numbers = np.require(draft.numbers, requirements=["F", "W"])
    return draft
