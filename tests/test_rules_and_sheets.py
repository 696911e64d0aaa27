"""Rows by rule, and the second file that describes the rows."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pca_dash
from tests.tables import csv, intensities, orchard

TREES = orchard(60).assign(seen=pd.date_range("2023-12-01 08:00", periods=60, freq="2D"))
TREES = TREES.assign(**{"a<b": np.arange(60.0) % 7 / 2}, tilt=TREES.tilt.mask(TREES.index == 4))
SAMPLES = intensities().T.add_prefix("peak ").rename_axis("sample").reset_index()
SHEET = pd.DataFrame({"id": SAMPLES["sample"], "diet": ["lean", "rich"] * 4, "age": np.arange(8) * 1.5 + 20.25})


@pytest.mark.parametrize(
    ("rules", "kept"),
    [
        (["soil = clay"], TREES.soil == "clay"),
        (["SOIL=='Clay'"], TREES.soil == "clay"),
        (["soil = clay", "soil = sand", "girth > 30"], (TREES.soil != "loam") & (TREES.girth > 30)),
        (["soil != clay", "soil <> sand"], TREES.soil == "loam"),
        (["girth ≥ 29,5", "girth<31"], TREES.girth.between(29.5, 31, "left")),
        (["tilt != 99"], TREES.tilt.notna()),
        (["a<b <= 1"], TREES["a<b"] <= 1),
        (["seen <= 2023-12-09"], TREES.index < 5),
        (["seen > 2024-01"], TREES.seen >= "2024-02-01"),
        (["seen < 9999", "seen = 2023"], TREES.seen.dt.year == 2023),
    ],
)
def test_rules(fit, rules, kept):
    analysis = fit(TREES, where=rules, ignore="tilt")
    assert list(analysis.index) == list(TREES.index[kept])
    assert any(note.startswith(f"Kept the {kept.sum()} rows where") for note in analysis.notes)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("soil", "needs a column"),
        ("sol = clay", "Did you mean 'soil'"),
        ("soil = chalk", "clay, loam and sand"),
        ("soil > clay", "only with = or !="),
        ("girth > large", "girth holds numbers"),
        ("fruit > 25,000", "Write one such as"),
        ("girth > __import__('os')", "girth holds numbers"),
        ("seen > 01/02/2024", "year first"),
        ("girth > 1000", "leaves 0 rows"),
    ],
)
def test_a_rule_that_cannot_hold(fit, rule, message):
    with pytest.raises(pca_dash.InputError, match=message):
        fit(TREES, where=rule)


def column(dataset, name):
    return dataset.text(name).to_pylist()


@given(st.permutations(range(8)), st.permutations(list(SHEET)))
def test_the_order_of_a_sheet_does_not_matter(rows, columns):
    analysis = pca_dash.fit(SAMPLES, annotate=SHEET.iloc[rows][columns].reset_index(drop=True))
    assert column(analysis.dataset, "diet") == list(SHEET.diet)
    assert list(analysis.dataset.values("age")) == list(SHEET.age)
    assert dict(analysis.associations.measure) == {"diet": "η²", "age": "r"}
    assert len(analysis.variables) == 120


def test_a_sheet_after_transposing(save, command):
    table = save(intensities().add_suffix(".bam").add_prefix("out/").to_csv(index_label="peak"))
    sheet = save("Mice\n\n" + csv(SHEET[::-1].assign(id=SHEET.id.str.lower()), sep=";", decimal=","), "sheet.csv")
    assert column(pca_dash.read(table, transpose=True, annotate=sheet), "diet") == list(SHEET.diet)
    assert "8 of 8 rows matched" in " ".join(command("fit", table, "--transpose", "--annotate", sheet)[1].split())


def test_a_sheet_of_the_columns_says_to_transpose():
    with pytest.raises(pca_dash.InputError, match="Transpose"):
        pca_dash.fit(intensities(), annotate=SHEET)


def test_unmatched_and_repeated_keys_are_named():
    extra = pd.DataFrame({"id": ["S1", "S2", "S99"], "diet": "lean", "age": [20.25, 21.75, 30.5]})
    dataset = pca_dash.read(SAMPLES, annotate=pd.concat([SHEET[:-1], extra], ignore_index=True))
    assert column(dataset, "diet") == ["lean", "", *SHEET.diet[2:7], ""]
    assert column(dataset, "age")[:2] == ["20.25", "21.75"]
    said = " ".join(dataset.notes)
    for words in (
        "7 of 8 rows matched",
        "nothing of 1 row: S8",
        "not in the table: S99",
        "blank what differs: S2",
        "taken once: S1",
    ):
        assert words in said


def test_row_numbers_lose_to_the_ids():
    table = SAMPLES.assign(sample=np.arange(1, 9))
    sheet = SHEET.assign(id=np.arange(1, 9))[::-1].reset_index(drop=True)
    sheet.insert(0, "no", np.arange(1, 9))
    sheet = sheet.rename(columns={"id": "sample"})
    assert column(pca_dash.read(table, annotate=sheet), "diet") == list(SHEET.diet)


def test_no_loose_match_joins_other_samples():
    cells = SAMPLES.assign(sample=[f"CD{number}{sign}" for number in (3, 4, 8, 19) for sign in "+-"])
    sheet = SHEET.assign(id=cells["sample"].str.lower())[1::2]
    assert column(
        pca_dash.read(cells[::2], annotate=pd.concat([sheet, SHEET.assign(id=cells["sample"])[:1]])), "diet"
    ) == ["lean", "", "", ""]
    with pytest.raises(pca_dash.InputError, match="No column"):
        pca_dash.read(SAMPLES.assign(sample=[f"ctrl_{n}" for n in range(1, 9)]), annotate=SHEET.assign(id=range(1, 9)))


def test_a_sheet_without_a_header(save):
    with pytest.raises(pca_dash.InputError, match=r"first line of .* describes S1"):
        pca_dash.fit(SAMPLES, annotate=save(csv(SHEET[["id", "diet"]], header=False), "sheet.csv"))


def test_a_sheet_that_matches_nothing():
    with pytest.raises(pca_dash.InputError, match="which are S1, S2, S3 and 5 more"):
        pca_dash.fit(SAMPLES, annotate=SHEET.assign(id=list("abcdefgh")))


def test_its_columns_serve_in_rules_and_weights():
    analysis = pca_dash.fit(SAMPLES, annotate=SHEET, where="diet = rich", weight="age")
    assert list(analysis.index) == [1, 3, 5, 7]
