import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_dash
from pca_dash.tables.parsing.days import to_days
from tests.tables import factors, orchard

N = 60
RNG = np.random.default_rng(0)
MEASURES = pd.DataFrame(factors(N, 5).round(3), columns=list("abcde"))
DISTINCT, THREE = RNG.permutation(900)[:N] + 100, RNG.integers(1, 4, N)
DAYS = pd.date_range("2021-01-20", periods=N, freq="3D")


@pytest.mark.parametrize(
    ("name", "values", "place", "role"),
    [
        ("empty", np.nan, 2, "ignored"),
        ("flat", 0.1, 2, "ignored"),
        ("who", [f"p{row}" for row in range(N)], 2, "label"),
        ("kind", list("xyz") * 20, 2, "group"),
        ("ok", [True, False] * 30, 2, "group"),
        ("when", DAYS.strftime("%d.%m.%Y"), 2, "label"),
        ("Date", 44216 + DISTINCT, 2, "label"),
        ("t", 44216 + 7 * np.arange(N), 2, "label"),
        ("stamp", DAYS.strftime("%Y%m%d").astype(int), 2, "label"),
        ("salary", 44216 + DISTINCT, 2, "variable"),
        ("PatientID", DISTINCT, 2, "label"),
        ("Sample no.", DISTINCT, 2, "label"),
        ("site_id", THREE, 2, "group"),
        ("NO", DISTINCT, 0, "variable"),
        ("NO2", DISTINCT, 0, "variable"),
        ("Seed number", DISTINCT, 0, "variable"),
        ("Lines of code", DISTINCT, 0, "variable"),
        ("", DISTINCT, 0, "label"),
        ("k", np.arange(N) + 5, 0, "label"),
        ("k", DISTINCT, 0, "variable"),
        ("Class", THREE, 2, "group"),
        ("year", 2006 + THREE, 2, "group"),
        ("k", THREE, 0, "group"),
        ("k", THREE, 5, "group"),
        ("k", THREE, 2, "variable"),
        ("bedrooms", THREE, 5, "variable"),
        ("Total", MEASURES.sum(axis=1).round(2), 5, "supplementary"),
        ("Total phenols", MEASURES.a**2, 5, "variable"),
        ("Latitude", MEASURES.a + 40, 2, "variable"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_role(read, name, values, place, role):
    table = MEASURES.copy()
    table.insert(place, name, values)
    columns = list(read(table.to_csv(index=False)).columns.values())
    assert columns.pop(place).role == role
    assert {column.role for column in columns} == {"variable"}


def test_survey_items_stay_variables():
    assert len(pca_dash.fit(pd.DataFrame(RNG.integers(1, 6, (N, 6))).add_prefix("Q")).variables) == 6


def test_coordinates_and_strays_are_supplementary():
    assert pca_dash.fit(MEASURES.assign(Lat=MEASURES.a + 40, Lon=MEASURES.b)).variables == list("abcde")
    spectra = pd.DataFrame(factors(N, 20), columns=range(900, 940, 2)).assign(moisture=MEASURES.a)
    assert pca_dash.fit(spectra).associations.index.tolist() == ["moisture"]


def test_a_name_is_a_better_label_than_a_code():
    assert pca_dash.fit(orchard().assign(id=range(24))[["id", *orchard()]]).model.label == "tree"


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y"])
def test_dates_can_colour(read, form):
    dataset = read(MEASURES.assign(when=DAYS.strftime(form)).to_csv(index=False))
    assert_allclose(np.diff(to_days(dataset.texts["when"])), 3)


def samples_in_columns(*annotations):
    table = pd.DataFrame(np.exp(factors(30, 6)).round(3), [f"m{row}" for row in range(30)], [f"S{n}" for n in range(6)])
    header, *rows = table.to_csv(index_label="Metabolite").splitlines()
    return table, "\n".join([header, *annotations, *rows])


def test_transposing_is_offered_and_works(read):
    table, text = samples_in_columns()
    assert [question.options for question in read(text).questions] == [{"transpose": True}]
    analysis = pca_dash.fit(read(text, transpose=True), exclude="S5")
    assert_allclose(analysis.eigenvalues, pca_dash.fit(table.T[:5].to_numpy()).eigenvalues)
    assert analysis.variables == list(table.index)


@pytest.mark.parametrize("row", ["Diet,lean,lean,lean,fat,fat,fat", "Class,0,0,0,1,1,1"])
def test_annotation_rows_transpose_unasked(read, row):
    _, text = samples_in_columns(row)
    analysis = pca_dash.fit(read(text))
    assert (len(analysis.scores), len(analysis.variables), analysis.model.groups) == (6, 30, [row.split(",")[0]])
    assert read(text, transpose=False).rows == 30


def test_a_long_table_of_numbers_is_pivoted_unasked(read):
    wide = orchard()
    analysis = pca_dash.fit(read(wide.melt(["tree", "soil"]).to_csv(index=False)))
    assert analysis.model.groups == ["soil"]
    assert_allclose(analysis.scores, pca_dash.fit(wide).scores)
    assert "long table" in " ".join(analysis.notes)


def test_pivot_of_text(read):
    text = "who,bill,vote\n" + "\n".join(
        f"{who},{bill},{vote}"
        for who, votes in {"Al": "YYN", "Bo": "NY", "Cy": "YNY", "Di": "NNN", "Ed": "YYY"}.items()
        for bill, vote in zip("pqr", votes, strict=False)
    )
    with pytest.raises(pca_dash.InputError, match='--pivot "who" "bill" "vote=Y"'):
        pca_dash.fit(read(text))
    dataset = read(text, pivot=("who", "bill", "vote=y"))
    assert dataset.numbers.tolist() == [[1, 1, 0], [0, 1, 0], [1, 0, 1], [1, 1, 1], [0, 0, 0]]
    assert [question.options for question in dataset.questions] == [{"exclude": ("Di",)}]
    assert pca_dash.fit(dataset, exclude="Di").questions == []
    with pytest.raises(pca_dash.InputError, match="Its values are Y and N"):
        read(text, pivot=("who", "bill", "vote"))


def test_pivot_says_when_it_averages_and_keeps_to_the_limit(read, monkeypatch):
    dataset = read("r,c,v\na,x,1.5\na,x,2.5\na,y,5\nb,x,7\n", pivot=("r", "c", "v"))
    assert_allclose(dataset.numbers, [[2, 5], [7, np.nan]])
    assert "Averaged" in " ".join(dataset.notes)
    monkeypatch.setenv("PCA_DASH_MAX_CELLS", "500")
    with pytest.raises(pca_dash.InputError, match="Pivoted"):
        read("r,c,v\n" + "".join(f"r{n},c{n},{n}.5\n" for n in range(50)), pivot=("r", "c", "v"))


@pytest.mark.parametrize(
    ("first", "role"),
    [
        ({"#": np.arange(N) * 3 // 4}, "label"),
        ({"Wavelength (nm)": 400 + 2.5 * np.arange(N)}, "label"),
        ({"Time (s)": DISTINCT / 7}, "variable"),
        ({"district": [f"{code:04}" for code in DISTINCT]}, "label"),
        ({"tree": [f"{code}{'b' * (code % 4 == 0)}" for code in DISTINCT.tolist()]}, "label"),
        ({"TIME": 2000 + THREE}, "group"),
        ({"sp2": DISTINCT, "sp1": THREE}, "variable"),
        ({"month": THREE, "day": DISTINCT % 28}, "supplementary"),
        ({"day": DISTINCT % 28}, "variable"),
        ({"dose": [f"{dose} mg" for dose in THREE]}, "group"),
    ],
    ids=lambda value: value if isinstance(value, str) else list(value)[-1],
)
def test_role_of_a_leading_column(read, first, role):
    table = pd.concat([pd.DataFrame(first).iloc[:, ::-1], MEASURES], axis=1)
    assert read(table.to_csv(index=False)).columns[list(first)[-1]].role == role


def test_an_average_column_is_supplementary(read):
    assert read(MEASURES.assign(Mean=MEASURES.mean(axis=1)).to_csv()).columns["Mean"].role == "supplementary"
    assert read(MEASURES.assign(Mean=MEASURES.a**2).to_csv()).columns["Mean"].role == "variable"


def test_a_code_and_a_class_around_unnamed_ratings(read):
    table = pd.DataFrame(RNG.integers(1, 11, (N, 5))).assign(kind=THREE % 2).set_axis(DISTINCT * 9973)
    roles = [column.role for column in read(table.to_csv(header=False)).columns.values()]
    assert roles == ["label", *["variable"] * 5, "group"]


def test_merged_groups_are_filled(read):
    table = MEASURES.set_axis([f"bed {row // 20}" * (row % 20 == 0) for row in range(N)])
    dataset = read(table.to_csv(index_label="bed"))
    assert dataset.texts["bed"].to_pylist() == [f"bed {row // 20}" for row in range(N)]
    assert "merged" in dataset.notes[0]


def test_levels_of_column_names_are_not_annotations(read):
    levels = pd.MultiIndex.from_product([["leaf", "root"], ["Zn", "Cu"]], names=["part", "metal"])
    dataset = read(MEASURES.iloc[:, :4].set_axis(levels, axis=1).rename_axis("tree").to_csv())
    assert (dataset.rows, list(dataset.columns)[:3]) == (N, ["tree", "leaf (Zn)", "leaf (Cu)"])


BODY = MEASURES.iloc[:, :3].rename("p{}".format).to_csv(header=False)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("name,a,b,c\nAl,n.t.,n.t.,4.1\n" + BODY, N + 1),
        ("name,a,b,c\nAl,BDL,BDL,BDL\n" + BODY + "Bo,BDL,1,2\n", N + 2),
        ("name,a,b,c\n" + BODY + "Al,lost,lost,lost\n" + BODY, 2 * N + 1),
        (",3.2,1.1,4.4,2.5\n" + MEASURES.to_csv(header=False, index=False), N + 1),
        ("Run,12,\nHeat,21.5,\n\nname,a,b\n" + MEASURES.iloc[:, :2].rename("p{}".format).to_csv(header=False), N),
        ("@ATTRIBUTE k {a,b,c}\n@DATA\n" + BODY + "%\n", N),
    ],
    ids=range(6),
)
def test_data_is_not_taken_for_a_header(read, text, rows):
    assert read(text).rows == rows


def test_doubtful_headers_are_said(read):
    assert "second table" in read("name,a,b,c\n" + BODY + "name,x,y,z\n" + BODY).notes[0]
    assert read(MEASURES.set_axis(range(5), axis=1).to_csv(index=False)).questions[0].options == {"header": 0}


def test_a_round_code_is_a_gap_only_if_repeated(read):
    for times, gaps in ((1, 0), (4, 4)):
        table = MEASURES.assign(f=[-200] * times + list(DISTINCT[times:]))
        assert read(table.to_csv(index=False)).columns["f"].gaps == gaps


def test_a_separator_inside_a_column_does_not_win(read):
    table = MEASURES.iloc[:, :3].assign(taxon=[f"k; p{row}; c; o; f; g; s" for row in range(N)])
    assert list(read(table.to_csv(sep="\t", index_label="#OTU ID")).columns) == ["#OTU ID", *table]


def test_positions_do_not_become_samples(read):
    table, _ = samples_in_columns()
    table = table.assign(Chr="IV", Start=DISTINCT[:30] * 7, End=DISTINCT[:30] * 9)[["Chr", "Start", "End", *table]]
    dataset = read(table.to_csv(index_label="Gene"), transpose=True)
    assert dataset.rows == len(pca_dash.fit(dataset, exclude="Start").scores) == 6
    assert "Left out Chr, End and Start" in dataset.notes[0]


def test_a_small_row_that_sums_the_rest_by_chance_is_data(read):
    assert read("a,b\n1,2\n2,1\n3,4\n6,7\n").rows == 4
