"""Rotation and the table of items, against R."""

import io
import json
import runpy
import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import pca_dash
from pca_dash.core.interpret import items
from pca_dash.exports import text_tables
from pca_dash.exports.files import Results, write_folder
from pca_dash.exports.presented import Details
from pca_dash.wording import short_names
from tests.conftest import REFERENCE
from tests.tables import assert_same_but_for_sign, factors

SWISS = pd.read_csv(REFERENCE / "swiss.csv", index_col=0).iloc[:, 1:6]
METHODS = ["varimax", "promax"]


def test_promax_agrees_with_r(r):
    analysis = pca_dash.fit(SWISS, components=3, rotate="promax")
    assert_same_but_for_sign(analysis.loadings, r["swiss"]["promax"], 1e-4)
    assert_allclose(analysis.component_correlations.abs(), np.abs(r["swiss"]["promax_correlations"]), atol=1e-4)


def test_the_paper_s_figures_agree_with_psych(r):
    analysis, theirs = pca_dash.fit(SWISS, components=3, rotate="varimax"), r["swiss"]
    matches = np.abs(np.corrcoef(analysis.scores, theirs["varimax_scores"], rowvar=False)[:3, 3:]).max(1)
    assert_allclose(matches, 1, atol=1e-4)
    assert_allclose(analysis.communalities, theirs["communalities"])
    bartlett = [theirs["bartlett"][key][0] for key in ("chisq", "df", "p.value")]
    assert_allclose(analysis.adequacy, [theirs["kmo"][0], *bartlett])
    assert_allclose(pca_dash.fit(SWISS.iloc[:, :3], components=1).alphas, theirs["alpha"])


@given(st.integers(0, 1000), st.sampled_from(METHODS), st.sampled_from([(50, 7), (9, 30)]), st.booleans())
def test_a_rotation_turns_and_loses_nothing(seed, method, shape, standardise):
    table, kept = factors(*shape, seed=seed), seed % 4 + 1
    plain, turned = (
        pca_dash.fit(table, components=kept, standardise=standardise, rotate=rotate, flip=[1])
        for rotate in (None, method)
    )
    assert_allclose(turned.scores @ turned.loadings.T, plain.scores @ plain.loadings.T, atol=1e-8)
    assert_allclose(turned.scores.cov(), turned.component_correlations, atol=1e-8)
    assert_allclose(turned.correlations, np.corrcoef(table, turned.scores, rowvar=False)[:-kept, -kept:], atol=1e-8)
    assert_allclose(turned.transform(table), turned.scores, atol=1e-8)
    assert_allclose(turned.shown.in_plane(range(kept)), plain.communalities, atol=1e-8)
    assert_allclose(turned.shown.share_of(range(kept)), plain.explained[:kept].sum())
    assert_allclose(turned.outliers, plain.outliers, atol=1e-8)
    assert (turned.loadings**2).sum().is_monotonic_decreasing
    assert np.sign(turned.loadings.max() + turned.loadings.min()).tolist() == [-1, 1, 1, 1][:kept]


def test_no_adequacy_for_singular_correlations(command, save):
    table = pd.DataFrame(factors(8, 12)).add_prefix("v ")
    found = json.loads(command("fit", save(table.to_csv(index=False)), "--json")[1])
    assert (found["kmo"], found["bartlett"], len(found["communalities"])) == (None, None, 12)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.filterwarnings("ignore:The default load_merged_cells")  # in pandas
def test_names_and_rotation_reach_every_export(method, tmp_path):
    analysis = pca_dash.fit(SWISS, components=3, rotate=method, component_name=["Schooling <b>", "", "Health"], flip=2)
    names = ["Schooling <b>", "RC2", "Health"]
    write_folder(Results(analysis, details=Details(bootstrap=True)), tmp_path, [], lambda _: None)
    for name in ("scores.csv", "my-table.csv"):
        assert_allclose(pd.read_csv(tmp_path / name)[names], analysis.scores)
    book = pd.read_excel(tmp_path / "results.xlsx", None, index_col=0, engine="calamine")
    assert_allclose(book["rotation"].loc[analysis.variables, names], analysis.loadings)
    assert_allclose(book["correlations"], analysis.correlations)
    assert_allclose(book["intervals"].loc["eigenvalue", "PC1 low"], analysis.bootstrap()[0].low["PC1"])
    report = (tmp_path / "report.html").read_text()
    assert all(words in report for words in ("Schooling &lt;b&gt;", "Cronbach", "KMO", "95% intervals", method))
    assert analysis.sentences[0].startswith("Schooling <b> ")
    assert pca_dash.figures.biplot(analysis).layout.xaxis.title.text.startswith("Schooling &lt;b&gt; (")
    pipeline = analysis.to_sklearn()
    assert_allclose(pipeline.transform(SWISS), analysis.scores, atol=1e-10)
    assert_allclose(pipeline[1:].inverse_transform(analysis.scores.to_numpy()), analysis.reconstruct())

    assert_allclose(runpy.run_path(str(tmp_path / "reproduce.py"))["scores"], analysis.scores, atol=1e-9)
    command = "invisible(capture.output(source('reproduce.R'))); write.csv(scores)"
    in_r = subprocess.check_output(["Rscript", "-e", command], cwd=tmp_path)
    assert_allclose(pd.read_csv(io.BytesIO(in_r), index_col=0), analysis.scores, atol=1e-9)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"component_name": "PC2"}, "'PC2' is taken"),
        ({"component_name": "measure"}, "'measure' is taken"),
        ({"components": 2, "rotate": "varimax", "flip": 3}, "Only 2 components"),
        ({"cluster_name": "Big"}, "more names"),
        ({"named_group": ["A=1-5", "B=5-9"]}, "Row 5 is in both"),
    ],
)
def test_names_and_flips_that_cannot_hold(options, message):
    with pytest.raises(pca_dash.InputError, match=message):
        pca_dash.fit(SWISS, **options)


def test_the_table_has_every_component_s_items_and_says_what_it_leaves_out():
    table = pd.DataFrame(factors(400, 150, hidden=12, seed=2)).add_prefix("item ")
    found = text_tables.item_table(pca_dash.fit(table, components=12, rotate="varimax"), cut=0.4)
    strongest = np.abs(found.shades[:, :-1]).argmax(1)[np.abs(found.shades).max(1) > 0]
    assert (found.head[-2], list(strongest) == sorted(strongest), len(set(strongest))) == ("RC12", True, 12)
    assert all(abs(float(cell)) >= 0.4 for row in found.rows for cell in row[1:-1] if cell)
    assert "the workbook has all 150" in found.said


@given(st.lists(st.text("ab c", max_size=30), min_size=2, max_size=8, unique=True), st.integers(12, 30))
def test_long_names_stay_different(middles, length):
    names = [f"How much do you agree that {middle} (1 = strongly disagree, 5 = agree)" for middle in middles]
    short = short_names([*names, "A long name that is not one of the questions at all"], length)
    assert len(set(short.values())) == len(short)
    assert max(map(len, short.values())) <= length


def test_standardised_alpha_does_not_depend_on_units():
    table = SWISS.iloc[:, :3] * [1, -1000, -0.01]
    mean = np.abs(table.corr().to_numpy()[np.triu_indices(3, 1)]).mean()
    (scale,) = items.scales(pca_dash.fit(table, components=1).model, 1)
    assert_allclose(scale.standardised_alpha, 3 * mean / (1 + 2 * mean))


def test_a_name_that_is_another_with_a_word_put_in():
    names = [f"How much do you agree that the staff are {what} (1 = not at all)" for what in ("kind", "not kind")]
    assert list(short_names(names, 18).values()) == ["kind", "not kind"]
