"""Rows below the header that are not data: blanks, repeated headers, comments and footnotes."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.tables import numbers
from pca_dash.tables.dataset import Array, Note, Rank
from pca_dash.tables.grid import Body
from pca_dash.tables.layout import Layout
from pca_dash.tables.numbers import BLANKS, Cell
from pca_dash.wording import count, listing, shorten

FOOTNOTE = re.compile(r"^[*(†©\[!%_]|:|=|^(source|note|nota|end)s?\b|(\S+\s+){4}", re.IGNORECASE)


def find(body: Body, layout: Layout, places: Array, values: Array, sorts: Array) -> tuple[Array, list[Note]]:
    """`values` and `sorts` are the parsed text columns at `places`."""
    balance = (sorts[:1000] <= Cell.BELOW_LIMIT).sum(0) - (sorts[:1000] == Cell.WORD).sum(0)
    mostly_numeric = balance > 0
    # A number among the labels, such as that of a footnote, is not a measurement.
    bare = _without_numbers(body, sorts if np.all(balance >= 0) else sorts[:, balance >= 0])
    repeats = _repeated_numeric_header(layout, places, values)
    if not len(bare) and not len(repeats):
        return bare, []
    cells = pc.utf8_trim(body.texts(np.asarray(body.places, int), bare), BLANKS + "\x1a")
    filled = np.asarray(pc.binary_length(cells)).reshape(len(body.places), len(bare)).T > 0
    blank = ~np.any(filled, axis=1)
    words = (sorts[bare][:, mostly_numeric] == Cell.WORD).sum(1)
    wordy = np.flatnonzero(words > max(1, (mostly_numeric.sum() + len(body.numbers)) / 2))
    header, notes = _headers(body, layout, bare, wordy, places[mostly_numeric])
    first = cells[: len(bare)]  # the first text column
    comment = (filled.sum(1) == 1) & numbers.matches(first, "^(#[ #]|```|//)") if len(first) else blank
    remarks = comment.copy()
    # Of the short rows that close the table, all are footnotes from the first one that is blank or reads like one.
    for back, row in enumerate(bare[::-1][:100], 1):
        if row != body.rows - back or filled[-back].sum() > 2:
            break
        if blank[-back] or FOOTNOTE.search(first[len(bare) - back].as_py()):
            remarks[-back:] = True
    if again := header.sum() + len(repeats):
        notes.append(Note(f"Skipped {count(int(again), 'repeated header row')} further down.", Rank.GUESS))
    if (said := remarks & ~blank).any():
        texts = [f"“{shorten(text)}”" for text in first.filter(said)[:2].to_pylist()]
        text = f"Skipped comments and footnotes: {listing(texts, total=int(said.sum()))}."
        notes.append(Note(text, Rank.GUESS))
    return np.union1d(bare[blank | header | remarks], repeats), notes


def _headers(body: Body, layout: Layout, bare: Array, wordy: Array, places: Array) -> tuple[Array, list[Note]]:
    """Which rows of words, at `wordy` among the `bare` rows, are headers. The rest are failed measurements."""
    found, notes = np.zeros(len(bare), bool), list[Note]()
    if not len(wordy) or not len(places):
        return found, notes
    places = places[:20]
    known = {
        " ".join(row[place].lower().split())
        for row in [layout.header, *layout.other_headers]
        if row
        for place in places
    }
    cells = body.texts(places, bare[wordy]).to_pylist()
    for slot, at in enumerate(wordy):
        row = [" ".join(cell.split()) for cell in cells[slot :: len(wordy)] if cell.strip()]
        if 2 * sum(cell.lower() in known for cell in row) > len(row):
            found[at] = True
        elif len(set(row)) == len(places) > 1:
            found[at] = True
            text = (
                f"“{shorten(' '.join(row), 30)}” looks like the header of a second table, whose rows were read "
                "as part of the first. If their columns differ, save each table on its own."
            )
            notes = notes or [Note(text, Rank.WARNING)]
    return found, notes


def _without_numbers(body: Body, sorts: Array) -> Array:
    if any(column.null_count == 0 for column in body.numbers.values()):
        return np.array([], int)
    bare = (sorts >= Cell.GAP).all(1)
    if not body.numbers and bare.all():
        return np.array([], int)  # a table of text
    for column in body.numbers.values():
        bare &= np.asarray(column.is_null())
    return np.flatnonzero(bare)


def _repeated_numeric_header(layout: Layout, places: Array, values: Array) -> Array:
    if not layout.header or len(places) < 3:
        return np.array([], int)
    last = places[-50:]
    header = numbers.parse(pa.array([layout.header[place] for place in last], pa.string()), ".")[0]
    named = ~np.isnan(header)
    if named.sum() < 3:
        return np.array([], int)
    return np.flatnonzero((values[:, -len(last) :][:, named] == header[named]).all(1))
