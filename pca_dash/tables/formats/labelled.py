"""SPSS and Stata files, whose variables and values carry labels."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from pca_dash.errors import InputError, LayoutError
from pca_dash.settings import Settings
from pca_dash.tables.arrays import as_text
from pca_dash.tables.columns import named
from pca_dash.tables.draft import Declared, Draft
from pca_dash.tables.formats.signatures import Format
from pca_dash.tables.from_frame import frame_draft
from pca_dash.tables.notes import Note, Rank

MOSTLY_LABELLED = 0.75  # of a column's distinct values; a scale often labels only its ends, and an age only 99


def read_labelled(path: Path, kind: Format, encoding: str | None, settings: Settings) -> Draft:
    import pyreadstat

    program = "SPSS" if kind is Format.SPSS else "Stata"
    read: Any = partial(pyreadstat.read_sav if kind is Format.SPSS else pyreadstat.read_dta, encoding=encoding)
    try:
        _, about = read(path, metadataonly=True, user_missing=True)
        settings.check_shape(about.number_rows or 0, about.number_columns)
        most_rows = int(settings.max_cells / max(about.number_columns, 1)) + 1  # some files do not say how many
        frame, _ = read(path, row_limit=most_rows, dates_as_pandas_datetime=True)
    except InputError:
        raise
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        if encoding or isinstance(error, UnicodeDecodeError):
            raise LayoutError(
                f"Some text in this {program} file is not in {encoding or 'the encoding that it declares'}. "
                "Choose its encoding, which is often Western (--encoding cp1252)."
            ) from None
        raise InputError(f"The {program} file is damaged. Save it again.") from None
    settings.check_shape(*frame.shape)
    is_blank = (frame.isna() | frame.eq("")).all(axis=1)
    draft = frame_draft(frame[~is_blank].reset_index(drop=True) if is_blank.any() else frame)
    draft.numbers = np.require(draft.numbers, requirements=["F", "W"])
    draft.descriptions = {name: text for name, text in about.column_names_to_labels.items() if text and text != name}
    for name, labels in about.variable_value_labels.items():
        _label_values(draft, name, labels)
    if declared := [name for name in about.missing_ranges if name in frame and frame[name][~is_blank].hasnans]:
        draft.notes.append(
            Note(f"Read as gaps the codes that the file declares missing, in {named(declared)}.", Rank.GUESS)
        )
    return draft


def _label_values(draft: Draft, name: str, labels: dict[Any, str]) -> None:
    if name in draft.texts:
        draft.texts[name] = pa.array([labels.get(cell, cell) for cell in draft.texts[name].to_pylist()], pa.string())
    elif name in draft.slots:
        which, levels = pd.factorize(draft.values(name), use_na_sentinel=False)
        plain = as_text(np.asarray(levels)).to_pylist()
        shown = [labels.get(level, text) for level, text in zip(levels, plain, strict=True)]
        if sum(level in labels for level in levels) >= MOSTLY_LABELLED * sum(map(bool, plain)):
            draft.codes[name], draft.declared[name] = pa.array(shown, pa.string()).take(which), Declared.LABELLED
