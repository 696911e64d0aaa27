"""Reading new rows as the fitted table was read."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from pca_dash.errors import InputError
from pca_dash.settings import Settings
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import named
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.from_frame import array_draft
from pca_dash.tables.notes import Note, Rank, Topic
from pca_dash.tables.parsing import numbers
from pca_dash.tables.parsing.numbers import Cell
from pca_dash.tables.reading import Reading
from pca_dash.tables.sources import Source, as_dataset

MOST_SHEETS = 12  # that are searched for the model's columns
OF_CELLS = Topic.WHICH_TABLE, Topic.VALUES, Topic.GAPS, Topic.ROWS  # the others concern roles, which the fit settles


class Fitted(NamedTuple):
    """What is known of the fitted table."""

    reading: Reading  # for more rows
    sheet: str | None
    columns: list[str]
    needed: list[str]  # of those


def as_more_rows(source: Source, fitted: Fitted, sheet: str | None = None) -> Dataset:
    """An array holds the needed columns, or all of them, in order."""
    if isinstance(source, str | os.PathLike):
        from pca_dash.tables.reader import preview

        path, settings = Path(source), Settings.from_environment()
        return read_like(fitted, partial(as_dataset, path), lambda: preview(path, Reading(), settings, 1).sheets, sheet)
    if isinstance(source, pd.Series):
        source = source.to_frame().T.infer_objects()
    if isinstance(source, Dataset | pd.DataFrame):
        return as_dataset(source)
    matrix = array_draft(np.atleast_2d(source)).numbers
    for names in (fitted.needed, fitted.columns):
        if matrix.shape[1] == len(names):
            return as_dataset(pd.DataFrame(matrix, columns=names))
    raise InputError(f"The array has {matrix.shape[1]} columns, but the model has {len(fitted.needed)} variables.")


def read_like(
    fitted: Fitted, read: Callable[[Reading], Dataset], sheets: Callable[[], list[str]], chosen: str | None = None
) -> Dataset:
    """Of a workbook, the first sheet that has the variables, trying the one named as the fitted sheet before all."""
    reading, needed = fitted.reading, set(fitted.needed)
    usual = read(replace(reading, sheet=chosen))
    if usual.reading.sheet and not chosen:
        for sheet in sorted(sheets(), key=lambda name: name != fitted.sheet)[:MOST_SHEETS]:
            with suppress(InputError):
                found = usual if sheet == usual.reading.sheet else read(replace(reading, sheet=sheet))
                if needed <= found.columns.keys():
                    return found
    return usual


def reading_notes(dataset: Dataset) -> list[Note]:
    """Without their buttons and questions, whose answers would go to the fitted table."""
    doubts = (question.text.rpartition(". ")[0] for question in dataset.doubts if question.topic in OF_CELLS)
    said = [*dataset.remarks, *(Note(f"{text}.", Rank.WARNING) for text in doubts if text)]
    return [Note(note.text, note.rank, rows=note.rows) for note in said]


def numbers_of(
    dataset: Dataset, names: list[str], notes: list[Note], gap_codes: Mapping[str, list[float]] | None = None
) -> Array:
    """A view of the table's numbers, if they lie so. In a few rows, a few words make a column look like text."""
    slots = np.array([dataset.columns[name].slot for name in names])
    if slots[0] >= 0 and np.all(np.diff(slots) == 1) and not gap_codes:
        return dataset.numbers[:, slots[0] : slots[-1] + 1]
    values, worded = np.empty((dataset.rows, len(names)), order="F"), []
    values[:, slots >= 0] = dataset.numbers[:, slots[slots >= 0]]
    for place in np.flatnonzero(slots < 0).tolist():
        parsed = numbers.parse(dataset.text(names[place]), dataset.reading.decimal or ".")
        values[:, place] = parsed.values
        worded += [names[place]] if (parsed.sorts == Cell.WORD).any() else []
    for place, name in enumerate(names):
        if codes := gap_codes and gap_codes.get(name):
            values[np.isin(values[:, place], codes), place] = np.nan
    notes += [Note(f"Read the words in {named(worded)} as gaps.", Rank.OMISSION)] if worded else []
    return values
