"""One table, saved in many ways, must always read the same, be it shorter or longer than the rows first judged."""

import gzip
import io
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pca_dash
from tests.tables import csv, factors, orchard

VARIABLES = ["height", "girth", "fruit", "tilt"]


def with_line(table, place, line):
    lines = csv(table).splitlines()
    lines.insert(place, line)
    return "\n".join(lines)


def spelled(table, form, swap="", **how):
    signs = str.maketrans(",.", swap or ",.")
    return csv(
        table.assign(**{name: table[name].map(lambda value: form(value).translate(signs)) for name in VARIABLES}), **how
    )


def zipped(content, extra=()):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("data/t.csv", *extra):
            archive.writestr(name, content)
    return file.getvalue()


def workbook(table):
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="xlsxwriter") as book:
        pd.DataFrame({"About": ["Measured in May"]}).to_excel(book, sheet_name="Notes", index=False)
        table.to_excel(book, sheet_name="Trees", index=False, startrow=3, startcol=1)
        book.sheets["Trees"].merge_range(0, 1, 0, 4, "Orchard survey")
        table.head(5).to_excel(book, sheet_name="Pilot", index=False)
    return file.getvalue()


def ods(table):
    def cell(value):
        typed = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        return f"<table:table-cell office:value-type={typed}><text:p>{value}</text:p></table:table-cell>"

    rows = "".join(
        f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in [table.columns, *table.values]
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>")
        sheet = f'<office:spreadsheet><table:table table:name="A">{rows}</table:table></office:spreadsheet>'
        archive.writestr(
            "content.xml", f"<office:document-content><office:body>{sheet}</office:body></office:document-content>"
        )
    return file.getvalue()


def totals(table):
    return ",".join(f"{total:.2f}" for total in table[VARIABLES].sum())


FORMS = {
    "plain": csv,
    "semicolons and decimal commas": lambda t: csv(t, sep=";", decimal=","),
    "quoted decimal commas": lambda t: csv(t, decimal=","),
    "tabs": lambda t: csv(t, sep="\t"),
    "pipes": lambda t: csv(t, sep="|"),
    "single spaces": lambda t: csv(t, sep=" "),
    "aligned": lambda t: "\n".join("".join(f"{cell:<14}" for cell in row) for row in [t.columns, *t.values]),
    "markdown": lambda t: re.sub("(?m)^(.+)$", r"| \1 |", with_line(t, 1, ",".join(["---"] * 6)).replace(",", " | ")),
    "all quoted": lambda t: csv(t, quoting=1),
    "space after the separator": lambda t: csv(t, quoting=2).replace(",", ", "),
    "CRLF": lambda t: csv(t).replace("\n", "\r\n"),
    "CR": lambda t: csv(t).replace("\n", "\r"),
    "BOM": lambda t: csv(t).encode("utf-8-sig"),
    "UTF-16": lambda t: csv(t, sep="\t").encode("utf-16"),
    "gzip": lambda t: gzip.compress(csv(t).encode()),
    "zip": lambda t: zipped(csv(t), ["README.txt", "__MACOSX/._t.csv"]),
    "xlsx": workbook,
    "ods": ods,
    "parquet": lambda t: t.to_parquet(),
    "title": lambda t: "Orchard survey, spring\n\n" + csv(t),
    "padded title": lambda t: "Orchard survey,,,,,\n,,,,,\n" + csv(t),
    "export details": lambda t: "Exported:,2024-05-01\nRows:,24\n" + csv(t),
    "comments": lambda t: "# made by a, b, c, d, e, f\n# v2\n" + csv(t),
    "commented header": lambda t: "# " + csv(t),
    "sep line": lambda t: "sep=;\n" + csv(t, sep=";"),
    "fence": lambda t: f"```csv\n{csv(t)}```\n",
    "group names above": lambda t: "About,,Size,,Other,\n" + csv(t),
    "units": lambda t: with_line(t, 1, ",,cm,cm,g,°"),
    "titled units": lambda t: with_line(t, 1, "unit,,cm,cm,g,g"),
    "repeated header": lambda t: with_line(t, -3, ",".join(t.columns)),
    "blank rows": lambda t: with_line(t, -3, "\n  \n,,,,,") + "\n,,,,,\n\n",
    "blank columns": lambda t: re.sub("(?m)^(.+)$", r",\1,,", csv(t)),
    "trailing separator in rows only": lambda t: re.sub(r"(?m)(\d)$", r"\1,", csv(t)),
    "late trailing separator": lambda t: csv(t).rstrip() + ",,\n",
    "footnotes": lambda t: csv(t) + "\nSource: the orchard\n* provisional\n",
    "totals": lambda t: csv(t) + f"Total,,{totals(t)}\n",
    "totals first": lambda t: with_line(t, 1, f"TOTAL,,{totals(t)}"),
    "unnamed totals": lambda t: csv(t) + f",,{totals(t)}\n",
    "subtotals": lambda t: with_line(t, 11, f"Subtotal,,{totals(t[:10])}") + f"\nGrand total,,{totals(t)}",
    "mean row": lambda t: csv(t) + f"Mean,,{','.join(map(str, t[VARIABLES].mean().round(2)))}",
    "part totals": lambda t: with_line(t, 11, f"North total,,{totals(t[:10])}"),
    "a total by another name": lambda t: with_line(t, 1, f"All trees,,{totals(t)}"),
    "closing statistics": lambda t: csv(t) + "Mean,,1,2,3,4\nSEM,,1,1,2,1\nn,,9,9,9,9\n",
    "detection limits": lambda t: with_line(t, 1, "Detection limit,,0.1,0.1,1,0.5"),
    "numbered footnotes": lambda t: csv(t) + "Notes:\n1,Estimated\nAsk Jo\n",
    "end marker": lambda t: csv(t) + "!table_end\n",
    "side notes": lambda t: re.sub("(?m)^(.+)$", r"\1,", csv(t))[:-1] + "7\n",
    "commented header and spaces": lambda t: "# " + csv(t, sep=" "),
    "commented units": lambda t: "# " + with_line(t, 1, "# -,-,cm,cm,g,°"),
    "a tab among spaces": lambda t: re.sub(r"(?m) (\S+)$", r"\t\1", csv(t[["soil", *VARIABLES, "tree"]], sep=" ")),
    "flags": lambda t: spelled(t, "{} p".format),
    "stars": lambda t: spelled(t, "{}**".format),
    "errors": lambda t: spelled(t, "{} ± 0.5".format),
    "units in the cells": lambda t: spelled(t, "{} cm".format),
    "Fortran": lambda t: spelled(t, lambda v: f"{v:.8E}".replace("E", "D")),
    "thousands commas": lambda t: spelled(t, "{:,.2f}".format),
    "thousands points": lambda t: spelled(t, "{:,.2f}".format, ".,", sep=";"),
    "thousands spaces": lambda t: spelled(t, "{:,.2f}".format, "\u202f,", sep=";"),
    "thousands apostrophes": lambda t: spelled(t, "{:,.2f}".format, "'."),
    "dollars": lambda t: spelled(t, lambda v: f"${v:,.2f} " if v >= 0 else f"(${-v:,.2f})"),
    "euros": lambda t: spelled(t, "{:,.2f} €".format, ".,", sep=";").encode("cp1252"),
    "percent": lambda t: spelled(t, "{}%".format),
    "typographic minus": lambda t: csv(t).replace("-", "−"),
    "other digits": lambda t: spelled(t, lambda v: str(v).translate(str.maketrans("0123.", "０１２٣．"))),
    "exponents": lambda t: spelled(t, "{:+.8E}".format),
}


@pytest.mark.parametrize("rows", [24, 450])
@pytest.mark.parametrize("form", FORMS)
def test_reads_the_same(read, form, rows):
    table = orchard(rows)
    analysis = pca_dash.fit(read(FORMS[form](table)))
    assert (analysis.variables, analysis.model.label, analysis.model.groups) == (VARIABLES, "tree", ["soil"])
    np.testing.assert_allclose(analysis.dataset.to_frame()[VARIABLES], table[VARIABLES], rtol=1e-12)


def test_a_clean_file_has_no_notes(read):
    assert pca_dash.fit(read(csv(orchard()))).remarks == []


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1252", "Höhe (µm)"), ("cp1251", "Высота дерева"), ("cp932", "木の高さ")]
)
def test_encodings(read, encoding, name):
    assert name in read(csv(orchard().rename(columns={"height": name})).encode(encoding)).columns


@pytest.mark.parametrize("rows", [24, 450])
@pytest.mark.parametrize(
    "cell", ["", "NA", "n/a", "-", "?", ".", "null", "#DIV/0!", "#N/A", "#WERT!", "inf", "-Infinity", "broken", "12²"]
)
def test_gaps_and_stray_words(read, cell, rows):
    table = orchard(rows).astype({"girth": object})
    table.loc[rows - 2, "girth"] = cell
    dataset = read(csv(table))
    assert np.flatnonzero(np.isnan(dataset.values("girth"))).tolist() == [rows - 2]
    assert dataset.notes == [f"Not a number, so read as a gap: “{cell}” (girth, row {rows - 1})."] * (
        cell in ("broken", "12²")
    )


def test_late_words_in_several_columns(read):
    table = orchard(450).astype(object)
    for name in VARIABLES[:3]:
        table.loc[400, name] = "broken"
        assert read(csv(table)).columns[name].gaps == 1


def test_below_a_limit_is_half_the_limit(read):
    dataset = read("a,b\n<0.5,1.5\n< 4,2.5\n3,4.5\n")
    assert dataset.values("a").tolist() == [0.25, 2, 3]
    assert "2 values below a limit" in dataset.notes[0]


def test_sentinel_only_where_it_is_far(read):
    table = orchard().assign(balance=np.linspace(-5000, 5000, 24).round())
    table.loc[3, ["tilt", "balance"]] = -999
    dataset = read(csv(table))
    assert (dataset.columns["tilt"].gaps, dataset.columns["balance"].gaps) == (1, 0)
    assert read(csv(table), keep_sentinels=True).values("tilt")[3] == -999


def test_names_stay_names(read):
    table = orchard()
    table.loc[[0, 5, 9, 23], "tree"] = ["NA", "Total", "Max", "SD"]
    assert read(csv(table)).texts["tree"].to_pylist() == table.tree.tolist()
    assert read("id,a,b\n007,1.5,2\n012,2.5,1\n12345678901234567891,4,4\n").text("id").to_pylist() == [
        "007",
        "012",
        "12345678901234567891",
    ]


def test_ambiguous_mark_is_said_and_can_be_changed(read):
    text = "a;b\n1,234;5,678\n2,345;1,111\n9,876;3,210\n"
    assert read(text).values("a")[0] == 1.234
    assert [question.options for question in read(text).questions] == [{"decimal": "."}]
    assert read(text, decimal=".").values("a")[0] == 1234
    assert read("a;b\n1.234;0,5\n2.345;1,25\n987;3\n").values("a").tolist() == [1234, 2345, 987]


@pytest.mark.parametrize("labelled", [True, False])
def test_no_header(read, labelled):
    table = orchard() if labelled else orchard()[VARIABLES]
    dataset = read(csv(table, header=False))
    assert (dataset.rows, next(iter(dataset.columns))) == (24, "Column 1")


@pytest.mark.parametrize("names", [range(4), range(2019, 2023), [400.5, 402.5, 404.5, 406.5], [207, 201, 243, 215]])
@pytest.mark.parametrize("corner", [None, "", "Sample"])
def test_numbers_as_names(read, names, corner):
    table = pd.DataFrame(factors(12, 4).round(3), columns=list(names))
    if corner is not None:
        table.insert(0, corner, list("abcdefghijkl"))
    dataset = read(csv(table))
    assert (dataset.rows, list(dataset.columns)[-4:]) == (12, [str(name) for name in names])


def test_header_one_field_short(read):
    dataset = read(csv(orchard(), sep=" ").removeprefix("tree "))
    assert list(dataset.columns) == ["Column 1", "soil", *VARIABLES]


def test_repeated_names_are_told_apart(read):
    body = csv(orchard()[VARIABLES], header=False)
    assert list(read("x,x,x (2),y\n" + body).columns) == ["x", "x (3)", "x (2)", "y"]
    assert list(read("In leaf,,In root,\nZn,Cu,Zn,Cu\n" + body).columns) == [
        "Zn (leaf)",
        "Cu (leaf)",
        "Zn (root)",
        "Cu (root)",
    ]


def test_wide_table(read):
    table = pd.DataFrame(factors(20, 3000).round(3)).add_prefix("g").astype({"g77": object})
    table.loc[15, "g77"] = "failed"
    table = pd.concat([pd.Series(list("abcdefghijklmnopqrst"), name="sample"), table], axis=1)
    dataset = read(csv(table, sep=";"))
    np.testing.assert_array_equal(dataset.numbers, table.iloc[:, 1:].replace("failed", np.nan).astype(float))


def test_choice_of_sheet_and_other_overrides(read):
    assert read(workbook(orchard()), sheet="Pilot").rows == 5
    with pytest.raises(pca_dash.InputError, match="Notes, Trees and Pilot"):
        read(workbook(orchard()), sheet="Tress")
    assert read(csv(orchard()), skip=5, header=0).rows == 20
    assert read(csv(orchard()), skip=1, header=1).rows == 23
    assert list(read(csv(orchard(), sep=":"), separator=":").columns)[2:] == VARIABLES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        ("\n \n", "no rows"),
        (bytes(range(256)) * 9, "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + np.random.default_rng(0).bytes(999), "a picture"),
        ("a\n1\n2\n3\n", "only one column"),
        ("a,b\n", "no rows of data"),
        ("a,b\n1,2\n3,5\n", "only 2 rows"),
        ("a,b\n1,5\n1,5\n1,5\n", r"a \(constant\)"),
        (with_line(orchard(), 7, "Tree, old,clay,1,2,3,4"), "Line 8 has 7 fields"),
        (with_line(orchard(450), 400, "Tree, old,clay,1,2,3,4"), "Line 401 has 7 fields"),
        (with_line(orchard(), 7, '"Tree,clay,1,2,3,4'), "quote mark on line 8"),
        (with_line(orchard(450), 400, '"Tree,clay,1,2,3,4'), "quote mark on line 401"),
        (gzip.compress(csv(orchard()).encode())[:-40], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "workbook is damaged"),
        (orchard().to_parquet()[:-30], "Parquet file is damaged"),
        (orchard().to_parquet(compression=None).replace(b"Tree", b"Tre\x80"), "Parquet file is damaged"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_refusals_name_the_cause(save, content, message):
    with pytest.raises(pca_dash.InputError, match=message):
        pca_dash.fit(save(content))


@pytest.mark.parametrize(
    ("setting", "value", "content"),
    [
        ("MAX_FILE_MB", 0.001, csv(orchard(450))),
        ("MAX_FILE_MB", 0.1, gzip.compress(b"1,2\n" * 100_000)),
        ("MAX_FILE_MB", 0.1, zipped(b"1,2\n" * 100_000)),
        ("MAX_CELLS", 2000, csv(orchard(450))),
        ("MAX_CELLS", 100, orchard().to_parquet()),
        ("MAX_CELLS", 100, workbook(orchard())),
        ("MAX_COLUMNS", 5, csv(orchard())),
    ],
    ids=range(7),
)
def test_limits_name_their_setting(read, monkeypatch, setting, value, content):
    monkeypatch.setenv(f"PCA_DASH_{setting}", str(value))
    with pytest.raises(pca_dash.InputError, match=f"PCA_DASH_{setting}"):
        read(content)


CELLS = [
    "",
    " ",
    "1",
    "2",
    "3.5",
    "1,5",
    "1.234",
    "-999",
    "<2",
    "NA",
    "x",
    "Total",
    "Label",
    "id",
    "date",
    "45000",
    "1e999",
    "1e308",
    '"',
    "#",
    "2024-01-05",
    "é",
    "\0",
]
grids = st.builds(
    lambda rows, separator: "\n".join(separator.join(row) for row in rows).encode(),
    st.integers(1, 6).flatmap(
        lambda width: st.lists(
            st.lists(st.sampled_from(CELLS), min_size=max(width - 1, 0), max_size=width), max_size=12
        )
    ),
    st.sampled_from(",;\t "),
)
WHOLE_FILES = [workbook(orchard(5)), orchard(5).to_parquet(), zipped(csv(orchard(5))), csv(orchard(5)).encode("utf-16")]
damaged = st.builds(
    lambda whole, place, junk: whole[: place % len(whole)] + junk + whole[place % len(whole) + len(junk) :],
    st.sampled_from(WHOLE_FILES),
    st.integers(0, 10_000),
    st.binary(min_size=1, max_size=4),
)


@settings(max_examples=500)
@given(st.one_of(st.binary(), st.text().map(str.encode), grids, grids, damaged))
def test_any_bytes_give_a_dataset_or_an_input_error(read, content):
    try:
        dataset = read(content)
    except pca_dash.InputError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert dataset.to_frame().shape == (dataset.rows, len(dataset.columns))
