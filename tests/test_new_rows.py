"""New rows are read, and filled, as the fitted ones were."""

import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_dash
from tests.tables import factors, orchard


@pytest.mark.parametrize(("separator", "mark"), [("\t", ","), (";", ","), (";", "."), ("\t", ".")])
def test_an_open_decimal_mark_is_the_fitted_one(save, separator, mark):
    table = pd.DataFrame(factors(40, 3) + 20).round(3).add_prefix("v")
    spelling = {"sep": separator, "decimal": mark, "float_format": "%.3f", "index": False}
    analysis = pca_dash.fit(save(table.to_csv(**spelling)), decimal=mark)
    assert_allclose(analysis.transform(save(table[:1].to_csv(**spelling), "new.csv")), analysis.scores[:1])


def test_their_own_spelling_comes_first(save):
    table = pd.DataFrame(factors(40, 3) + 20).round(3).add_prefix("v")
    table.iloc[0] = [20.125, 20.5, 19.875]
    analysis = pca_dash.fit(save(table.to_csv(sep=";", decimal=",", index=False)))
    assert_allclose(analysis.transform(save(table[:1].to_csv(sep=";", index=False), "new.csv")), analysis.scores[:1])


def test_a_category_is_no_label_however_few_the_rows(save):
    table = pd.DataFrame(factors(40, 3)).add_prefix("v").assign(sex=["female", "male"] * 20)
    new = pca_dash.fit(table).place(save(table[:2].to_csv(index=False)))
    assert new.names(np.arange(2)) == ["row 1", "row 2"]


def test_what_was_done_to_their_cells_is_said(save):
    new = orchard()[:8].astype({"tilt": object})
    new.loc[2, "tilt"] = "<0.1"
    notes = pca_dash.fit(orchard()).place(save(new.to_csv(index=False))).notes
    assert [note for note in notes if note.text.startswith("New rows: ") and "tilt" in note.text and not note.fix]


def test_the_sheet_with_the_columns_is_used(save):
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        pd.DataFrame(factors(30, 6)).add_prefix("v").to_excel(writer, sheet_name="other", index=False)
        orchard()[:5].to_excel(writer, sheet_name="trees", index=False)
    analysis = pca_dash.fit(orchard())
    assert_allclose(analysis.transform(save(book.getvalue(), "new.xlsx")), analysis.scores[:5])


@pytest.mark.parametrize(("missing", "within"), [("mean", 1e-10), ("pca", 0.15)])
@pytest.mark.parametrize("log", [False, True])
def test_rows_with_gaps_fall_where_the_fit_put_them(missing, within, log):
    table = pd.DataFrame(factors(200, 12) + 30).add_prefix("v")
    table = table.mask(np.random.default_rng(3).random(table.shape) < 0.1)
    analysis = pca_dash.fit(table, missing=missing, log=log, components=2)
    placed = analysis.project(table)
    assert_allclose(placed[["PC1", "PC2"]], analysis.scores, atol=within)
    assert placed.gaps.tolist() == table.isna().sum(axis=1).tolist()
    assert "with gaps by their other cells" in analysis.place(table).notes[-1].text


def test_a_value_that_has_no_logarithm_is_no_gap():
    table = pd.DataFrame(factors(60, 6) + 30).add_prefix("v")
    table.iloc[:20, 0] = np.nan
    new = table[:3].assign(v1=[-500, 30, np.nan], v2=[30, 30, np.nan], v3=[30, 30, np.nan])
    assert pca_dash.fit(table, log=True).transform(new).PC1.isna().tolist() == [True, False, True]


def test_words_among_a_few_new_rows_cost_only_their_own_cells(save):
    new = orchard()[:3].assign(tilt=["50", "failed", "failed"])
    for rows in (new, save(new.to_csv(index=False))):
        assert pca_dash.fit(orchard()).project(rows).level.fillna(-1).tolist() == [2, -1, -1]


@pytest.mark.parametrize("options", [{"weight": "w"}, {"standardise": False}])
def test_gaps_are_filled_without_regard_to_weights_or_units(options):
    table = pd.DataFrame(factors(300, 12) * np.geomspace(1, 100, 12)).add_prefix("v")
    table = table.mask(np.random.default_rng(3).random(table.shape) < 0.1).assign(w=np.geomspace(1, 1e12, 300))
    analysis = pca_dash.fit(table, missing="pca", components=2, supplementary="w", **options)
    assert (abs(analysis.transform(table) - analysis.scores) / analysis.scores.std()).max(axis=None) < 0.06
