"""A table gives the same cells and roles at 30 rows and at 30,000, with its oddity at any place."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pca_dash
from pca_dash.tables.formats import delimited
from pca_dash.tables.parsing import plain_blocks
from tests.tables import csv, factors, orchard

HEADER = ["plot", "soil", "height", "girth", "fruit"]


@cache
def plain_rows(rows):
    """Whole numbers only, so that nothing before the oddity tells the decimal mark."""
    values = (factors(30_000, 3)[:rows] * 3 + 40).round().astype(int)
    return tuple(
        (f"p{row}x", ("clay", "loam", "sand")[row * row % 7 % 3], *map(str, values[row])) for row in range(rows)
    )


def cell(column, text):
    def change(rows, at):
        rows[at] = (*rows[at][:column], text, *rows[at][column + 1 :])

    return change


def line(*cells):
    return lambda rows, at: rows.insert(at, cells)


def subtotal(rows, at):
    sums = np.array([row[2:] for row in rows[: at + 1]], int).sum(0)
    rows.insert(at + 1, ("Subtotal", "", *map(str, sums)))


# What is done to a row; then the column to look at, and what it must hold there. None is for a row that is no data.
ODDITIES = {
    "decimal comma": (cell(3, "19,761"), "girth", 19.761),
    "decimal point": (cell(3, "19.761"), "girth", 19.761),
    "thousands": (cell(3, "1.019,5"), "girth", 1019.5),
    "below a limit": (cell(2, "<8"), "height", 4),
    "above a limit": (cell(2, ">100"), "height", 100),
    "a word": (cell(4, "broken"), "fruit", np.nan),
    "hexadecimal": (cell(4, "0x1F"), "fruit", np.nan),
    "infinity": (cell(4, "1e999"), "fruit", np.nan),
    "a currency": (cell(4, "41 €"), "fruit", 41),
    "an accent": (cell(0, "Orléans à l'été"), "plot", "Orléans à l'été"),
    "two lines": (cell(0, '"old; tall\ntree"'), "plot", "old; tall\ntree"),
    "an inch mark": (cell(0, '5" pot'), "plot", '5" pot'),
    "a space before a quote": (cell(0, ' "a; b"'), "plot", "a; b"),
    "the header again": (line(*HEADER), None, None),
    "a blank row": (line("", "", "", "", ""), None, None),
    "a comment": (line("# new tape"), None, None),
    "a slid line": (line("lost", "41", "39", "40"), None, None),
    "a subtotal": (subtotal, None, None),
}


def saved(rows, ending="\n", encoding="utf-8"):
    return ending.join([*map(";".join, [HEADER, *rows]), ""]).encode(encoding)


@pytest.mark.parametrize("oddity", ODDITIES)
@pytest.mark.parametrize("rows", [30, 30_000])
@settings(max_examples=4)
@given(
    place=st.floats(0.07, 1),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "cp1252"]),
)
def test_an_oddity_at_any_place(read, monkeypatch, oddity, rows, place, ending, encoding):
    monkeypatch.setattr(delimited, "BLOCK", 1 << 16)
    change, column, wanted = ODDITIES[oddity]
    table, at = list(plain_rows(rows)), int(place * (rows - 1))
    change(table, at)
    dataset, clean = read(saved(table, ending, encoding)), read(saved(plain_rows(rows)))
    assert [(c.name, c.role) for c in dataset.columns.values()] == [(c.name, c.role) for c in clean.columns.values()]
    expected = clean.to_frame()
    if column:
        expected.loc[at, column] = wanted
    assert dataset.to_frame().equals(expected)


@pytest.mark.parametrize("rows", [30, 3000])
def test_a_column_shows_what_it_is_only_late(read, rows):
    late = np.arange(rows) >= rows // 6
    table = orchard(rows)
    table["words later"] = np.where(late, table.soil, "1.50")
    table["numbers later"] = np.where(late, table.tilt * 2 + np.arange(rows) % 7, "absent")
    table.insert(0, "number", [f"{code:05}" for code in range(10_000 + rows - 4, 9996, -1)][:rows])
    dataset = read(csv(table))
    assert dataset.texts["words later"].to_pylist() == table["words later"].tolist()
    assert (dataset.columns["numbers later"].role, dataset.columns["numbers later"].gaps) == ("variable", rows // 6)
    assert dataset.text("number")[-1].as_py() == "09997"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("at", [0, 17, 2990, 2999])
@pytest.mark.parametrize("column", [0, 1, 4])
def test_an_unclosed_quote_never_swallows_rows(read, monkeypatch, ending, at, column):
    monkeypatch.setattr(delimited, "BLOCK", 1 << 12)
    table = list(plain_rows(3000))
    cell(column, '"5 inch')(table, at)
    cell(0, '"a quoted name"')(table, min(at + 1, 2999) if at < 2999 else 5)
    with pytest.raises(pca_dash.InputError, match=f"quote mark on line {at + 2} "):
        read(saved(table, ending))


def test_cells_of_several_lines_across_blocks(read, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 1 << 9)
    table = orchard(400).assign(tree=lambda trees: trees.tree + ',\n"tall"\n\nand old')
    text = csv(table)
    assert read(text).texts["tree"].to_pylist() == table.tree.tolist()
    with pytest.raises(pca_dash.InputError, match="Line 1602 has 7 fields"):
        read(text + "a,b,1,2,3,4,5\n")


SPELLINGS = ["12", "-3", "+4", "007", "1.5", "1.234", "987", "2e3", " 8 ", '"9"', "", "NA", ".", "nan", "1,5", "x", "-"]


@settings(max_examples=150)
@given(
    st.lists(st.tuples(st.integers(200, 259), st.integers(0, 4), st.sampled_from(SPELLINGS)), max_size=4), st.booleans()
)
def test_the_shortcut_and_the_long_way_agree(read, changes, fractions):
    table = [(*row[:4], f"{row[4]}.25" if fractions else row[4]) for row in plain_rows(260)]
    for at, column, text in changes:
        cell(column, text)(table, at)
    quick = read(saved(table))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plain_blocks, "shortcut", lambda *_: None)
        long = read(saved(table))
    assert quick.to_frame().equals(long.to_frame())
    assert (quick.columns, quick.notes, quick.questions) == (long.columns, long.notes, long.questions)
