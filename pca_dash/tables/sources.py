"""Anything that the API accepts as a table."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pca_dash.errors import InputError
from pca_dash.settings import Settings
from pca_dash.tables.dataset import Array, Dataset, Reading
from pca_dash.tables.frames import from_array, from_frame
from pca_dash.tables.reshape import reshape

Source: TypeAlias = Dataset | str | os.PathLike[str] | pd.DataFrame | Array | list[Any]


def as_dataset(source: Source, reading: Reading | None = None) -> Dataset:
    reading = reading or Reading()
    if isinstance(source, str | os.PathLike):
        from pca_dash.tables.reader import read_file

        return read_file(Path(source), reading, Settings.from_environment())
    if reading != reading.reshaping:
        raise InputError("Of the options for reading, only transpose and pivot apply to a table already in memory.")
    if not isinstance(source, Dataset):
        source = from_frame(source, reading) if isinstance(source, pd.DataFrame) else from_array(source, reading)
    if reading.transpose or reading.pivot:
        return reshape(replace(source, reading=reading), Settings.from_environment())
    return source


def as_more_rows(source: Source, fitted: Dataset, variables: list[str]) -> Dataset:
    """A file is turned as the fitted one was. An array holds the variables, or all the columns, in order."""
    if isinstance(source, str | os.PathLike):
        return as_dataset(source, fitted.reading.reshaping)
    if isinstance(source, pd.Series):
        source = source.to_frame().T.infer_objects()
    if isinstance(source, Dataset | pd.DataFrame):
        return as_dataset(source)
    matrix = from_array(np.atleast_2d(source), Reading()).numbers
    for names in (variables, list(fitted.columns)):
        if matrix.shape[1] == len(names):
            return as_dataset(pd.DataFrame(matrix, columns=names))
    raise InputError(f"The array has {matrix.shape[1]} columns, but the model has {len(variables)} variables.")
