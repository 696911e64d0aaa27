"""Tables whose columns already have types: DataFrames and arrays."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array, Arrow, spread
from pca_dash.tables.columns import Reason
from pca_dash.tables.draft import Draft, Words
from pca_dash.tables.infer.names import distinct_names
from pca_dash.tables.notes import Note, Rank
from pca_dash.tables.parsing import dates, numbers
from pca_dash.tables.parsing.numbers import EXACT_UP_TO, Cell

JUDGED_ROWS = 400
NOT_TEXT = bytes, bytearray, list, dict, np.ndarray


def array_draft(array: Any) -> Draft:
    try:
        matrix = np.ma.filled(array.astype(float), np.nan) if np.ma.isMaskedArray(array) else np.array(array, float)
    except (TypeError, ValueError):
        raise InputError("Expected a path, a DataFrame or a 2-D array of numbers.") from None
    if matrix.ndim != 2:
        raise InputError(f"The array has {matrix.ndim} dimensions, but a table has 2.")
    names = [f"x{slot}" for slot in range(matrix.shape[1])]
    return Draft(names, _without_infinities(matrix), {name: slot for slot, name in enumerate(names)}, {})


def frame_draft(frame: pd.DataFrame) -> Draft:
    """Its matrix may be a view of the frame's."""
    flat: list[Any] = frame.columns.to_flat_index().tolist()
    names, notes = distinct_names([" ".join(map(str, name)) if type(name) is tuple else str(name) for name in flat])
    kinds = np.array([dtype.kind for dtype in frame.dtypes.tolist()], str)
    is_numeric = np.isin(kinds, ["f", "i", "u"])
    matrix = (frame if is_numeric.all() else frame.iloc[:, is_numeric]).to_numpy(float)
    numeric = np.array(names, object)[is_numeric].tolist()
    draft = Draft(names, _without_infinities(matrix), {name: slot for slot, name in enumerate(numeric)}, {}, notes)
    if len(whole := np.flatnonzero(kinds[is_numeric] != "f")) and len(frame):
        for place in np.flatnonzero(is_numeric)[whole[np.fmax.reduce(matrix[:JUDGED_ROWS, whole]) > EXACT_UP_TO]]:
            draft.codes[names[place]] = _text(frame.iloc[:, place])
            draft.declared[names[place]] = Reason.WRITTEN_AS_CODE
    found = {
        names[place]: _add(draft, names[place], frame.iloc[:, place]) for place in map(int, np.flatnonzero(~is_numeric))
    }
    draft.set_numbers({name: values for name, values in found.items() if values is not None})
    if not isinstance(frame.index, pd.RangeIndex) or frame.index.name is not None:
        label = distinct_names([*names, str(frame.index.name or "index")])[0][-1]
        draft.names.insert(0, label)
        draft.texts = {label: _text(frame.index.to_flat_index().to_series()), **draft.texts}
        draft.declared |= {label: Reason.INDEX} if frame.index.name is not None and frame.index.is_unique else {}
    return draft


def _add(draft: Draft, name: str, column: pd.Series) -> Array | None:
    """A column that is not stored as numbers, and the numbers that it holds after all."""
    if column.dtype.kind == "m":
        draft.notes.append(Note(f"Read the durations in {name} as seconds.", Rank.GUESS))
        return np.asarray(column.dt.total_seconds(), float)
    if column.dtype == object and any(isinstance(cell, NOT_TEXT) for cell in column.dropna().head(JUDGED_ROWS)):
        draft.texts[name], draft.declared[name] = pa.repeat("", len(column)), Reason.UNREADABLE
        draft.notes.append(Note(f"Set aside {name}, which holds {Reason.UNREADABLE}.", Rank.OMISSION))
        return None
    text = draft.texts[name] = _text(column)
    sample = numbers.parse(text.take(spread(len(text), JUDGED_ROWS)), ".").sorts
    if isinstance(column.dtype, pd.CategoricalDtype) or np.sum(sample < Cell.GAP) <= 2 * np.sum(sample == Cell.WORD):
        return None
    parsed = numbers.parse(text, ".")
    rows = np.flatnonzero(parsed.sorts == Cell.WORD)
    draft.words[name], draft.codes[name] = Words(rows, text.take(rows)), text
    draft.declared |= (
        {name: Reason.WRITTEN_AS_CODE}
        if numbers.written_as_codes(text, np.arange(len(text)), parsed.values).any()
        else {}
    )
    return parsed.values


def _text(column: pd.Series) -> Arrow:
    if column.dtype.kind == "M":
        return dates.as_iso(pa.array(column))
    text = pa.array(column if column.dtype.kind in "iu" else column.astype("str"), from_pandas=True)
    text = pc.fill_null(text.cast(pa.string()), "")
    return text.combine_chunks() if isinstance(text, pa.ChunkedArray) else text


def _without_infinities(matrix: Array) -> Array:
    with np.errstate(all="ignore"):
        suspect = not np.isfinite(np.ones(len(matrix)) @ matrix).all()
    return np.where(np.isinf(matrix), np.nan, matrix) if suspect else matrix.view()
