"""What is particular to each kind of file."""

import datetime
import io
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
from numpy.testing import assert_allclose

import pca_dash
from tests.tables import answers, csv, measures, orchard
from tests.test_reading import ods, workbook


def archive(**files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return file.getvalue()


def sheet_of(table, change, top=0):
    """A workbook of the table, after `change(book, sheet)`."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet("Data")
        for row, cells in enumerate([table.columns, *table.to_numpy()], top):
            sheet.write_row(row, 0, [None if pd.isna(cell) else cell for cell in cells])
        change(book, sheet)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["sav", "dta"])
def test_labelled_files(tmp_path, kind):
    table = answers().astype(float).assign(arm=np.random.default_rng(0).integers(1, 4, 150).astype(float))
    table = table[["Q1", "Q2", "Q3", "arm", "Q4", "Q5", "Q6"]]
    scale = dict(enumerate(["never", "seldom", "sometimes", "often", "always"], 1))
    about = {
        "column_labels": {"Q1": "I sleep <b>well"},
        "variable_value_labels": dict.fromkeys(answers(), scale) | {"arm": {1: "low", 2: "high", 3: "placebo"}},
    }
    if kind == "sav":
        table.loc[3, "Q2"] = 6
        pyreadstat.write_sav(table, tmp_path / "file", missing_ranges={"Q2": [6]}, **about)
    else:
        table = table.astype({"Q2": object})
        table.loc[3, "Q2"] = "a"
        pyreadstat.write_dta(table, tmp_path / "file", missing_user_values={"Q2": ["a"]}, **about)
    analysis = pca_dash.fit(tmp_path / "file")
    assert_allclose(analysis.eigenvalues, pca_dash.fit(answers().drop(3)).eigenvalues)
    assert set(analysis.dataset.texts["arm"].to_pylist()) == {"low", "high", "placebo"}
    assert "arm" in pca_dash.fit(tmp_path / "file", variable="arm").variables
    hovered = [text for trace in pca_dash.figures.biplot(analysis).data for text in trace.text or ()]
    assert "Q1<br>I sleep &lt;b&gt;well" in hovered
    (tmp_path / "file").write_bytes((tmp_path / "file").read_bytes()[:3500])
    with pytest.raises(pca_dash.InputError, match="damaged"):
        pca_dash.read(tmp_path / "file")


def test_letters_for_thousands_and_limits(read):
    table = measures(14, 2).assign(
        volume=["850K", "239.35M", "1.2B", *(f"{n}.5M" for n in range(11))], plot=["1B", "2M"] * 7
    )
    dataset = read(csv(table.assign(a=[">100", *table.a[1:]])))
    assert_allclose(dataset.values("volume")[:3], [850e3, 239.35e6, 1.2e9])
    assert (dataset.values("a")[0], dataset.columns["plot"].role) == (100, "group")


def test_mixed_currencies_are_said(read):
    table = measures(6, 2).assign(
        cost=["$1.50", "2.25 €", "$3", "$4", "$5", "$6.5"], price=[f"${n}.5" for n in range(6)]
    )
    assert read(csv(table)).notes == ["Currencies are mixed, and were not converted, in cost ($ and €)."]


@pytest.mark.parametrize("guess", ["windows-1250", "windows-1251", "IBM866", "Big5", "Shift_JIS", "EUC-KR", "GBK"])
def test_no_number_depends_on_the_guess_of_the_encoding(read, monkeypatch, guess):
    monkeypatch.setattr("rs_chardet.detect_rs_enc_name", lambda _: guess)
    rows = (f"£{n}.5|1\xa0{n:03}|{n} €|{n * n} ± 2|{n + 3} µg" for n in range(1, 15))
    dataset = read("\n".join(["Têtu à|b|c|d|e", *rows]).encode("cp1252"), separator="pipe")
    assert dataset.numbers[1].tolist() == [2.5, 1002, 2, 4, 5]
    (question,) = [question for question in dataset.questions if "encoding" in question.options]
    assert ("Is it “Têtu”?" in question.text, question.options) == (True, {"encoding": "cp1252"})


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-32", "ascii"])
def test_a_wrong_encoding_is_a_clear_error(read, encoding):
    with pytest.raises(pca_dash.InputError, match="Choose its encoding"):
        read(csv(orchard().rename(columns={"height": "Höhe"})), encoding=encoding)


def test_parquet(read):
    ids = pd.array([None, *(9_007_199_254_740_993_001 + 2 * row for row in range(23))], "Int64")
    table = orchard().drop(columns="tree").assign(tag=ids, photo=[b"\x89\xff"] * 24, parts=[[1, 2]] * 24)
    dataset = read(table.set_axis(pd.RangeIndex(100, 124, name="plot")).to_parquet())
    assert pca_dash.fit(dataset).variables == ["height", "girth", "fruit", "tilt"]
    assert (pca_dash.fit(dataset).model.label, dataset.text("tag")[1].as_py()) == ("plot", "9007199254740993001")
    assert "Set aside photo" in " ".join(dataset.notes)


def test_percent_cells_and_percents_typed_as_text(read):
    table = (measures(12, 3) / 100).round(2).astype(object)
    typed = table.copy()
    typed.loc[3, "a"], typed["b"] = f"{table.a[3]:.0%}", table.b.map("{:.0%}".format)
    assert_allclose(read(sheet_of(typed, lambda *_: None)).numbers, table.astype(float))


def test_hidden_rows_and_columns(read):
    def hide(_, sheet):
        sheet.set_row(3, options={"hidden": True})
        sheet.set_column(3, 3, options={"hidden": True})

    in_ods = zipfile.ZipFile(io.BytesIO(ods(orchard())))
    rows = in_ods.read("content.xml").decode().split("<table:table-row>")
    rows[0] += (
        '<table:table-column table:number-columns-repeated="3"/><table:table-column table:visibility="collapse"/>'
    )
    content = (
        "<table:table-row>".join(rows[:4])
        + '<table:table-row table:visibility="filter">'
        + "<table:table-row>".join(rows[4:])
    )
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    parts = {name: in_ods.read(name) for name in in_ods.namelist()}
    for book in (
        sheet_of(orchard(), hide),
        archive(**parts | {"content.xml": content.replace("-content>", f"-content {names}>", 1)}),
    ):
        assert (read(book).rows, [question.options for question in read(book).questions]) == (
            24,
            [{"drop_hidden": True}],
        )
        assert_allclose(
            pca_dash.fit(read(book, drop_hidden=True)).eigenvalues,
            pca_dash.fit(orchard().drop(index=2, columns="girth")).eigenvalues,
        )


@pytest.mark.parametrize("form", ["[h]:mm:ss", "mm:ss.0"])
def test_durations_are_numbers(read, form):
    seconds = measures(12, 3).a.round(1) * 10

    def as_durations(book, sheet):
        for row, value in enumerate(seconds, 1):
            sheet.write_datetime(row, 1, datetime.timedelta(seconds=value), book.add_format({"num_format": form}))

    assert_allclose(read(sheet_of(measures(12, 3), as_durations)).values("b"), seconds)


def test_merged_groups_in_any_column(read):
    table = measures(12, 4).assign(bed=None)

    def merge(_, sheet):
        for name, (top, bottom) in {"east": (1, 2), "west": (3, 9), "north": (10, 12)}.items():
            sheet.merge_range(top, 4, bottom, 4, name)

    assert read(sheet_of(table, merge)).texts["bed"].to_pylist() == ["east"] * 2 + ["west"] * 7 + ["north"] * 3
    assert read(csv(table.assign(bed=["east", "", "", "west", "", ""] * 2))).texts["bed"][-1].as_py() == "west"


def test_skip_counts_the_rows_of_the_sheet(read):
    book = sheet_of(orchard(), lambda _, sheet: sheet.write(2, 0, "Title"), top=4)
    assert read(book).reading.skip == 4
    assert list(read(book, skip=4, header=1).columns) == list(orchard())


def test_a_stray_cell_on_another_sheet(read):
    assert read(sheet_of(orchard(), lambda book, _: book.add_worksheet().write("XFD1048576", "x"))).rows == 24


def test_an_archive_of_several_tables(read):
    files = {
        "a/Thumbs.db": "x" * 9999,
        "a/desktop.ini": "x",
        "a/big.csv": csv(orchard(40)),
        "a/small.csv": csv(orchard()),
    }
    dataset = read(archive(**files))
    assert (dataset.rows, dataset.questions[0].options) == (40, {"member": "a/small.csv"})
    assert (
        read(archive(**files), member="a/small.csv").rows,
        read(archive(**files), member="a/small.csv").questions,
    ) == (24, [])
    with pytest.raises(pca_dash.InputError, match=r"Choose from a/big\.csv and a/small\.csv"):
        read(archive(**files), member="other.csv")


@pytest.mark.parametrize(
    ("content", "what"),
    [
        (workbook(orchard())[:3000], "workbook is cut off"),
        (archive(**{"[Content_Types].xml": "", "word/document.xml": ""}), "a Word document"),
        (orchard().to_json(orient="records"), "JSON"),
        (orchard().to_json(indent=2), "JSON"),
        (b"\xff\xd8\xff\xe0" + bytes(99), "a picture"),
        (b"%PDF-1.7\n", "a PDF"),
        (orchard().to_html(), "a web page"),
        ("Größe\n22,46\n17,97\n20,21\n20,19\n", "one column"),
    ],
    ids=range(8),
)
def test_other_things_are_called_what_they_are(save, content, what):
    with pytest.raises(pca_dash.InputError, match=what):
        pca_dash.fit(save(content))


def test_a_folder_is_called_one(tmp_path):
    with pytest.raises(pca_dash.InputError, match="is a folder"):
        pca_dash.read(tmp_path)


def test_text_in_a_typed_file_is_read_as_that_of_any_other(read):
    table = measures(14, 2).assign(c=["5,123", "<0,5", *(f"{n},25" for n in range(12))])
    typed, as_text = read(table.to_parquet()), read(csv(table))
    assert typed.values("c")[:2].tolist() == [5.123, 0.25]
    assert (typed.to_frame().equals(as_text.to_frame()), typed.notes) == (True, as_text.notes)


def test_a_stata_file_with_text_in_another_encoding(tmp_path):
    path = tmp_path / "old.dta"
    orchard().to_stata(path, write_index=False, version=118, variable_labels={"girth": "10~20 cm"})
    path.write_bytes(path.read_bytes().replace(b"10~20", b"10\x9620"))
    with pytest.raises(pca_dash.InputError, match="not in the encoding that it declares"):
        pca_dash.read(path)
    assert pca_dash.read(path, encoding="cp1252").descriptions == {"girth": "10–20 cm"}
