"""Links of earlier formats, as links of today's format. Some of their choices have since changed their meaning."""

import json
from contextlib import suppress
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

import numpy as np

from pca_dash.errors import InputError
from pca_dash.tables.columns import label_of
from pca_dash.tables.infer.orientation import possible_samples
from pca_dash.web.state import ADDRESS_NAMES, State
from pca_dash.web.storage.open_tables import OpenTables

CHROMOSOME, POSITIONS = {"chr", "chrom", "chromosome"}, {"start", "end", "stop", "length", "pos", "position"}


def upgraded(address: str, tables: OpenTables) -> str:
    path, _, fragment = address.partition("#")
    given = dict(parse_qsl(fragment, keep_blank_values=True))
    if not (old := given.keys() & {*ADDRESS_NAMES, "varimax"}):
        return address
    if given.pop("varimax", "0") == "1" and path.strip("/") == "components":  # the only page that it changed
        given["rotate"] = "varimax"
    given = {ADDRESS_NAMES.get(name, name): text for name, text in given.items()}

    def state() -> State:
        return State.parse(f"#{urlencode(given)}", tables.store.load_text)

    with suppress(InputError):  # the page reports it when it opens the link
        if "skip" in old:
            given[ADDRESS_NAMES["skip"]] = str(_rows_above(state(), tables))
        if old != {"varimax"} and state().reading.transpose:
            given["samples"] = json.dumps(_samples(state(), tables))
        elif "pivot" in old and state().reading.pivot:
            given["exclude"] = json.dumps([*state().options.exclude, *_never_counted(state(), tables)])
    return f"{path}#{urlencode(given)}"


def _rows_above(state: State, tables: OpenTables) -> int:
    """`skip` did not count the blank rows at the top of a sheet."""
    return (state.reading.skip or 0) + tables.preview(state.place.d, state.reading).blank_above


def _samples(state: State, tables: OpenTables) -> list[str]:
    """Transposing made a row of every numeric column but a gene's position, and rows are chosen by their place."""
    saved = tables.dataset(state.place.d, replace(state.reading, transpose=False))
    left_out = POSITIONS if CHROMOSOME & {name.lower() for name in saved.columns} else set()
    return [name for name in possible_samples(saved, label_of(saved.columns)) if name.lower() not in left_out]


def _never_counted(state: State, tables: OpenTables) -> list[str]:
    """A pivot on text left out the rows that never have it."""
    dataset = tables.dataset(state.place.d, state.reading)
    is_on_text = "=" in state.reading.pivot[2] and np.isin(dataset.numbers, (0, 1)).all()
    return dataset.row_names(label_of(dataset.columns), np.flatnonzero(~dataset.numbers.any(1))) if is_on_text else []
