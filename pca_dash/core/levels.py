"""A column as categories."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.tables.arrays import Array, as_text
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.parsing.numbers import USUAL_GAPS

BLANK, REST = "(blank)", "(the rest)"
SORTED_UP_TO = 5000


@dataclass(frozen=True, eq=False)
class Levels:
    codes: Array  # for each row as read
    names: list[str]


def levels(dataset: Dataset, name: str) -> Levels:
    """In natural order over the whole table, so that a category keeps its place whichever rows are fitted."""
    return dataset.memo.get(("levels", name), lambda: _levels(dataset, name))


def _levels(dataset: Dataset, name: str) -> Levels:
    if name in dataset.added_groups:
        names = dataset.added_groups[name]
        codes = pc.index_in(dataset.texts[name], pa.array(names)).to_numpy()
    elif name not in dataset.texts:
        codes, values = pd.factorize(dataset.values(name), sort=True, use_na_sentinel=False)
        names = as_text(np.asarray(values)).to_pylist()
    else:
        encoded = dataset.texts[name].dictionary_encode()
        codes, names = encoded.indices.to_numpy(), encoded.dictionary.to_pylist()
        if len(names) <= SORTED_UP_TO:
            given = _without_gap_words(names)
            names = sorted(dict.fromkeys(given), key=_natural)
            codes = pd.Index(names).get_indexer(pd.Index(given)).astype(np.int32)[codes]
    return Levels(codes.astype(np.int32, copy=False), [name or BLANK for name in names])


def _without_gap_words(names: list[str]) -> list[str]:
    """NA is no category, unless it is one of several codes of two capitals, as it is among continents."""
    are_codes = sum(bool(re.fullmatch("[A-Z]{2}", name)) for name in names) > max(len(names) / 2, 1)
    return ["" if name in USUAL_GAPS and not (are_codes and name == "NA") else name for name in names]


def _natural(text: str) -> tuple[bool, str]:
    return not text, re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.casefold())
