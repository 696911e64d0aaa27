"""Tables whose columns already have types: DataFrames, arrays and Parquet files."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.errors import InputError
from pca_dash.settings import Settings
from pca_dash.tables import dates, numbers
from pca_dash.tables.assemble import assemble
from pca_dash.tables.dataset import Array, Arrow, Dataset, Reading
from pca_dash.tables.draft import Draft, spread
from pca_dash.tables.layout import distinct_names
from pca_dash.tables.numbers import Cell


def from_array(array: Any, reading: Reading) -> Dataset:
    try:
        matrix = np.ma.filled(array.astype(float), np.nan) if np.ma.isMaskedArray(array) else np.array(array, float)
    except (TypeError, ValueError):
        raise InputError("Expected a path, a DataFrame or a 2-D array of numbers.") from None
    if matrix.ndim != 2:
        raise InputError(f"The array has {matrix.ndim} dimensions, but a table has 2.")
    names = [f"x{slot}" for slot in range(matrix.shape[1])]
    draft = Draft(names, _without_infinities(matrix), {name: slot for slot, name in enumerate(names)}, {})
    return assemble("array", draft, reading, judge_numbers=False)


def from_frame(frame: pd.DataFrame, reading: Reading, name: str = "table") -> Dataset:
    draft = frame_draft(frame)
    if not isinstance(frame.index, pd.RangeIndex):
        label = distinct_names([*draft.names, str(frame.index.name or "index")])[0][-1]
        draft.names.insert(0, label)
        draft.texts = {label: _text(frame.index.to_flat_index().to_series()), **draft.texts}
    dataset = assemble(name, draft, reading, index=frame.index)
    # The matrix may be a view. While this copy lives, pandas copies before it lets the owner write there.
    dataset.__dict__["_source"] = frame.copy(deep=False)
    return dataset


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
            frame = table.to_pandas()
            del table
    except InputError:
        raise
    except (
        pa.ArrowException,
        OSError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
    ):  # or its pandas metadata is
        raise InputError("The Parquet file is damaged. Save it again.") from None
    draft = frame_draft(frame if isinstance(frame.index, pd.RangeIndex) else frame.reset_index(allow_duplicates=True))
    draft.numbers = np.require(draft.numbers, requirements=["F", "W"])
    return draft


def frame_draft(frame: pd.DataFrame) -> Draft:
    flat: list[Any] = frame.columns.to_flat_index().tolist()
    names, notes = distinct_names([" ".join(map(str, name)) if type(name) is tuple else str(name) for name in flat])
    is_numeric = np.array([dtype.kind in "fiu" for dtype in frame.dtypes.tolist()], bool)
    matrix = (frame if is_numeric.all() else frame.iloc[:, is_numeric]).to_numpy(float)
    numeric = np.array(names, object)[is_numeric].tolist()
    draft = Draft(names, matrix, {name: slot for slot, name in enumerate(numeric)}, {}, notes)
    spelled = []
    for place in map(int, np.flatnonzero(~is_numeric)):
        name, column = names[place], frame.iloc[:, place]
        text = _text(column)
        if isinstance(column.dtype, pd.CategoricalDtype) or not _holds_numbers(text):
            draft.texts[name] = text
        else:
            values, sorts = numbers.parse(text, ".")
            draft.slots[name], draft.words[name] = (len(draft.slots), (text, np.flatnonzero(sorts == Cell.WORD)))
            spelled.append(values)
    draft.numbers = _without_infinities(np.vstack([matrix.T, *spelled]).T if spelled else matrix)
    return draft


def _holds_numbers(text: Arrow) -> bool:
    sorts = numbers.parse(text.take(spread(len(text), 100)), ".")[1]
    return bool((sorts <= Cell.BELOW_LIMIT).sum() > 2 * (sorts == Cell.WORD).sum())


def _text(column: pd.Series) -> Arrow:
    if column.dtype.kind == "M":
        return dates.as_iso(pa.array(column))
    text = pc.fill_null(pa.array(column.astype("str"), from_pandas=True).cast(pa.string()), "")
    return text.combine_chunks() if isinstance(text, pa.ChunkedArray) else text


def _without_infinities(matrix: Array) -> Array:
    with np.errstate(all="ignore"):
        suspect = not np.isfinite(np.ones(len(matrix)) @ matrix).all()
    return np.where(np.isinf(matrix), np.nan, matrix) if suspect else matrix.view()
