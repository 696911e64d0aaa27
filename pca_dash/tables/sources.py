"""Anything that the API accepts as a table."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from pca_dash.errors import InputError
from pca_dash.settings import Settings
from pca_dash.tables.arrays import Array, may_overflow
from pca_dash.tables.assemble import assemble
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.from_frame import array_draft, frame_draft
from pca_dash.tables.infer.long_tables import as_long_table
from pca_dash.tables.notes import Topic
from pca_dash.tables.reading import Reading
from pca_dash.tables.reshape import ask_about_shape, reshape
from pca_dash.tables.sample_sheet import SHEET_READING, annotated

type Source = Dataset | str | os.PathLike[str] | pd.DataFrame | Array | list[Any]


def as_dataset(source: Source, reading: Reading | None = None) -> Dataset:
    reading = reading or Reading()
    if isinstance(source, str | os.PathLike):
        from pca_dash.tables.reader import read_file

        return read_file(Path(source), reading, Settings.from_environment())
    if reading != reading.reshaping:
        raise InputError("Of the options for reading, only transpose and pivot apply to a table already in memory.")
    if isinstance(source, pd.DataFrame):
        source = from_frame(source)
    elif not isinstance(source, Dataset):
        source = assemble("array", array_draft(source), Reading(), judge_numbers=False)
    return source if reading == Reading() else reshaped(source, reading, Settings.from_environment())


def with_sheet(dataset: Dataset, sheet: Source | None, label: str | None = None) -> Dataset:
    return dataset if sheet is None else annotated(dataset, as_sheet(sheet), label)


def as_sheet(sheet: Source) -> Dataset:
    try:
        return as_dataset(sheet, SHEET_READING if isinstance(sheet, str | os.PathLike) else None)
    except InputError as error:
        raise InputError(f"The sample sheet cannot be read. {error.for_page}") from None


def reshaped(dataset: Dataset, reading: Reading, settings: Settings) -> Dataset:
    """A table in memory is never turned unasked, and the question whether to is now answered."""
    if reading.transpose is None and not reading.pivot:
        return dataset
    doubts = tuple(question for question in dataset.doubts if question.topic is not Topic.ORIENTATION)
    return reshape(replace(dataset, reading=reading, doubts=doubts, origin=None), settings)


@may_overflow
def from_frame(frame: pd.DataFrame, name: str = "table") -> Dataset:
    # The matrix may be a view. While this copy lives, pandas copies before it lets the owner write there.
    dataset = assemble(name, frame_draft(frame), Reading(), frame=frame.copy(deep=False))
    return ask_about_shape(dataset, as_long_table(dataset))
