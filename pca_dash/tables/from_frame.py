"""Tables whose columns already have types: DataFrames and arrays."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array, Arrow
from pca_dash.tables.columns import Reason
from pca_dash.tables.draft import Declared, Draft
from pca_dash.tables.from_cells import draft_of
from pca_dash.tables.infer.census import Census, has_numbers
from pca_dash.tables.infer.names import distinct_names
from pca_dash.tables.notes import Note, Rank
from pca_dash.tables.parsing import cells, dates, decimal_mark
from pca_dash.tables.parsing.decimal_mark import Marks
from pca_dash.tables.parsing.numbers import EXACT_UP_TO
from pca_dash.tables.reading import Reading

JUDGED_ROWS = 400
NOT_TEXT = bytes, bytearray, list, dict, np.ndarray


def array_draft(array: Any) -> Draft:
    try:
        matrix = np.ma.filled(array.astype(float), np.nan) if np.ma.isMaskedArray(array) else np.array(array, float)
    except TypeError, ValueError:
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
            draft.declared[names[place]] = Declared.WRITTEN_AS_CODE
    others = {names[place]: frame.iloc[:, place] for place in map(int, np.flatnonzero(~is_numeric))}
    durations = {name: others.pop(name) for name in list(others) if others[name].dtype.kind == "m"}
    draft.set_numbers({name: np.asarray(column.dt.total_seconds(), float) for name, column in durations.items()})
    draft.notes += [Note(f"Read the durations in {name} as seconds.", Rank.GUESS) for name in durations]
    _read_numbers(draft, [name for name, column in others.items() if _add_text(draft, name, column)])
    if not isinstance(frame.index, pd.RangeIndex) or frame.index.name is not None:
        label = distinct_names([*names, str(frame.index.name or "index")])[0][-1]
        draft.names.insert(0, label)
        draft.texts = {label: _text(frame.index.to_flat_index().to_series()), **draft.texts}
        draft.declared |= {label: Declared.INDEX} if frame.index.name is not None and frame.index.is_unique else {}
    return draft


def _add_text(draft: Draft, name: str, column: pd.Series) -> bool:
    """Says whether it may hold numbers after all."""
    if column.dtype == object and any(isinstance(cell, NOT_TEXT) for cell in column.dropna().head(JUDGED_ROWS)):
        draft.texts[name], draft.declared[name] = pa.repeat("", len(column)), Declared.UNREADABLE
        draft.notes.append(Note(f"Set aside {name}, which holds {Reason.UNREADABLE}.", Rank.OMISSION))
        return False
    draft.texts[name] = _text(column)
    return column.dtype.kind != "M" and column.dtype != "category" and has_numbers(draft.texts[name])


def _read_numbers(draft: Draft, names: list[str]) -> None:
    """By the rules for the cells of a text file."""
    if not names:
        return
    by_row = np.arange(len(names) * draft.rows).reshape(len(names), -1).T.ravel()
    texts = pa.concat_arrays([draft.texts[name] for name in names]).take(by_row)
    census = Census(cells.parse_all(texts, len(names), Marks()), np.arange(0))
    marks, _ = decimal_mark.decide(census.body.evidence, census.numeric, Reading())
    if marks != Marks():
        census = Census(cells.parse_all(texts, len(names), marks), np.arange(0))
    found = draft_of(census, names)
    draft.codes |= {name: draft.texts[name] for name in found.slots}
    draft.words |= found.words
    draft.dashes |= found.dashes
    draft.declared |= found.declared
    draft.notes += found.notes
    draft.set_numbers({name: found.values(name) for name in found.slots})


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
