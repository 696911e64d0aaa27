"""Limits apply to what a file expands to, before it expands. Each file is read in a process with capped memory."""

import gzip
import io
import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.parquet
import pytest
import xlsxwriter

import pca_dash
from tests.tables import csv, orchard

MOST_MB, MOST_SECONDS = 500, 20
READ = f"""
import resource, sys, pca_dash
resource.setrlimit(resource.RLIMIT_CPU, ({MOST_SECONDS}, {MOST_SECONDS}))
try:
    dataset = pca_dash.read(sys.argv[1])
    print(dataset.rows, "rows.", *dataset.notes)
except pca_dash.InputError as error:
    print(error)
print(next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1])
"""


def zipped(**parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def ods(*rows):
    spaces = " ".join(
        f'xmlns:{it}="urn:oasis:names:tc:opendocument:xmlns:{it}:1.0"' for it in ("office", "table", "text")
    )
    table = f'<table:table table:name="a">{"".join(rows)}</table:table>'
    content = f"<office:document-content {spaces}><office:body><office:spreadsheet>{table}</office:spreadsheet>"
    parts = {"content.xml": content + "</office:body></office:document-content>", "META-INF/manifest.xml": "<m/>"}
    return zipped(mimetype="application/vnd.oasis.opendocument.spreadsheet", **parts)


def row(*cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'


def cell(value=None, times=1):
    start = f'<table:table-cell table:number-columns-repeated="{times}"'
    if isinstance(value, str):
        return f'{start} office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
    return f"{start}/>" if value is None else f'{start} office:value-type="float" office:value="{value}"/>'


def orchard_rows():
    """With the empty rest of each row, as LibreOffice writes it."""
    return [row(*map(cell, values), cell(times=16_000)) for values in [list(orchard()), *orchard().values.tolist()]]


def xlsx(table, **cells):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for at, values in enumerate([list(table), *table.values.tolist()]):
            sheet.write_row(at, 0, values)
        for place, value in cells.items():
            sheet.write(place, value)
    return file.getvalue()


def edited(book, old, new):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        return zipped(**{name: archive.read(name).replace(old, new) for name in archive.namelist()})


def parquet(column, **how):
    pyarrow.parquet.write_table(pa.table({"a": np.arange(len(column)), "text": column}), file := io.BytesIO(), **how)
    return file.getvalue()


LONG = pa.DictionaryArray.from_arrays(np.arange(30_000, dtype="i4") % 2, ["x" * 30_000, "y" * 30_000])
PREFIXED = {"use_dictionary": False, "column_encoding": {"text": "DELTA_BYTE_ARRAY"}, "compression": "zstd"}
REFUSED = {
    "gzip": lambda: gzip.compress(b"1,2\n" * 5_000_000) * 200,
    "zip": lambda: zipped(table=b"1,2\n" * 20_000_000),
    "shared strings": lambda: xlsx(pd.DataFrame({"a": range(30_000), "b": 1.5, "c": "x" * 30_000})),
    "repeated text": lambda: ods(row(cell("x" * 30_000, 100), times=300)),
    "repeated spaces": lambda: ods(row(cell('<text:s text:c="900000000"/>'))),
    "parquet text": lambda: parquet(LONG, store_schema=False),
    "parquet prefixes": lambda: parquet(LONG[:1].dictionary.take([0] * 9000), **PREFIXED),
    "parquet fixed": lambda: parquet(pa.array([b"x" * 30_000] * 3000, pa.binary(30_000))),
    "parquet categories": lambda: parquet(LONG),
}
REFUSED_BY_DEFAULT = {
    "repeated cells": lambda: ods(row(cell(1, 100), times=200_000)),
    "one line": lambda: b"1," * 20_000_000,
    "one line of spaces": lambda: b"1 " * 20_000_000,
    "a late line": lambda: csv(orchard(500)).encode() + b"1," * 20_000_000,
    "the longest line": lambda: b"1," * 4_900_000,
}
READ_AS_USUAL = {
    "Z1048576": lambda: xlsx(orchard(), Z1048576="x"),
    "Y500000": lambda: edited(xlsx(orchard(), Y500000=1), b'<c r="Y500000">', b'<c t="n" r="Y500000">' + b" " * 5000),
    "XFD2 and XFD1048576": lambda: xlsx(orchard(), XFD2=1, XFD1048576="x"),
    "footnote": lambda: ods(*orchard_rows(), row(cell(times=16_384), times=1_048_000), row(cell("A footnote"))),
    "": lambda: ods(*orchard_rows(), row(cell(times=16_384), times=1_048_000)),
}


def read_within_caps(path):
    said, peak = subprocess.check_output([sys.executable, "-c", READ, path], text=True).splitlines()
    assert int(peak) < MOST_MB * 1000
    return said


@pytest.mark.parametrize("kind", REFUSED | REFUSED_BY_DEFAULT)
def test_a_small_file_that_expands_hugely_is_refused(save, monkeypatch, kind):
    monkeypatch.setenv("PCA_DASH_MAX_FILE_MB", "10" if kind in REFUSED else "")
    assert "PCA_DASH_MAX_" in read_within_caps(save((REFUSED | REFUSED_BY_DEFAULT)[kind]()))


SCATTERED = {
    "far corner": lambda: xlsx(pd.DataFrame(), A1=1, XFD1048576=2),
    "a far row": lambda: xlsx(orchard(), **{f"{a}{b}1048576": 0 for a in "AB" for b in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}),
    "ods": lambda: ods(*orchard_rows(), row(cell(times=16_384), times=1_048_000), row(cell(times=16_383), cell(1))),
}


@pytest.mark.parametrize("kind", SCATTERED)
def test_a_sheet_that_is_nearly_all_empty_space_is_refused(save, kind):
    assert "very far from the rest" in read_within_caps(save(SCATTERED[kind]()))


def test_parquet_text_of_any_type_is_read(read):
    assert read(parquet(pa.array(list("abcabc"), pa.string_view()))).rows == 6


@pytest.mark.parametrize("named", READ_AS_USUAL)
def test_a_stray_cell_far_from_the_table_is_left_out_and_named(save, named):
    said = read_within_caps(save(READ_AS_USUAL[named]()))
    assert said.startswith("24 rows.")
    assert named in said


@pytest.mark.parametrize(
    "content",
    [csv(orchard()), csv(orchard(60_000)), 'a,b\n1,"2\n' + "3,4\n" * 50_000],
    ids=["sound", "too large", "unclosed"],
)
def test_an_unpacked_file_is_closed_before_it_is_deleted(save, monkeypatch, content):
    """Windows deletes no open file."""
    still_open, remove = [], shutil.rmtree

    def checked(folder, **how):
        still_open.append([file for file in psutil.Process().open_files() if file.path.startswith(folder)])
        remove(folder, **how)

    monkeypatch.setattr(shutil, "rmtree", checked)
    monkeypatch.setenv("PCA_DASH_MAX_CELLS", "100000")
    with suppress(pca_dash.InputError):
        pca_dash.read(save(gzip.compress(content.encode())))
    assert still_open == [[]]
