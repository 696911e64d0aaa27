"""Row weights and categories in the fit, against FactoMineR."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import pca_dash
from pca_dash.cli.terminal import as_json
from pca_dash.exports import summary
from tests.conftest import REFERENCE
from tests.tables import assert_same_but_for_sign, factors, measures, orchard

R = json.loads((REFERENCE / "preparation.json").read_text())
SWISS = pd.read_csv(REFERENCE / "swiss.csv", index_col=0)
MIXED = SWISS.assign(schooling=pd.cut(SWISS.Education, [0, 6, 12, 100], labels=["low", "middle", "high"]))
BY_N = np.sqrt(47 / 46)  # FactoMineR divides by n


def test_weights_agree_with_factominer():
    analysis, theirs = pca_dash.fit(SWISS, weight="Agriculture", supplementary="Fertility", components=3), R["weighted"]
    assert_allclose(analysis.eigenvalues, theirs["eigenvalues"])
    assert_same_but_for_sign(analysis.scores * BY_N, theirs["scores"])
    assert_same_but_for_sign(analysis.correlations, theirs["correlations"])
    assert_allclose(analysis.row_contributions, theirs["row_contributions"], atol=1e-8)
    others = analysis.associations.drop(columns="measure")
    assert_allclose(others.loc["faith"], theirs["eta2"][0])
    assert_allclose(others.loc["Fertility"].abs(), np.abs(theirs["supplementary"][0]))


@given(st.integers(0, 1000), st.sampled_from([(8, 20), (60, 4)]), st.sampled_from([0, 1e8]))
def test_a_weight_counts_as_so_many_copies(seed, shape, offset):
    table = pd.DataFrame(factors(*shape, seed=seed) + offset).add_prefix("v ")
    times = np.random.default_rng(seed).integers(1, 4, len(table))
    weighted = pca_dash.fit(table.assign(w=times * 0.37), weight="w", variable=list(table))
    assert_allclose(weighted.explained, pca_dash.fit(table.to_numpy().repeat(times, 0)).explained[:7], atol=1e-7)


def test_equal_weights_change_nothing():
    table = measures()
    assert_allclose(pca_dash.fit(table.assign(w=2.5), weight="w").scores, pca_dash.fit(table).scores, atol=1e-10)


def test_rows_without_weight_are_named_and_gaps_get_the_weighted_mean():
    table = measures().assign(w=np.linspace(0, 3, 60))
    table.loc[5, "a"] = np.nan
    analysis = pca_dash.fit(table, weight="w", missing="mean")
    assert "Left out 1 row with no weight in w: row 1." in analysis.notes
    assert_allclose(analysis.model.prepared.matrix()[4, 0], np.average(table.a.dropna(), weights=table.w.drop(5)))


@pytest.mark.parametrize(
    ("name", "options"), [("mixed", {"ignore": "Agriculture"}), ("mixed_and_weighted", {"weight": "Agriculture"})]
)
def test_categories_agree_with_factominer(name, options):
    analysis, theirs = pca_dash.fit(MIXED, variable=["faith", "schooling"], components=3, **options), R[name]
    assert_allclose(analysis.eigenvalues[:3], theirs["eigenvalues"])
    assert_allclose(analysis.explained[:3], theirs["shares"])
    assert_same_but_for_sign(analysis.scores * BY_N, theirs["scores"])
    assert analysis.variables[-3:] == ["schooling=high", "schooling=low", "schooling=middle"]
    assert_same_but_for_sign(analysis.model.level_means(range(3))[[0, 1, 3, 4, 2]] * BY_N, theirs["levels"])


def test_levels_are_points_in_the_biplot():
    analysis = pca_dash.fit(MIXED, variable="faith")
    heads = next(trace for trace in pca_dash.figures.biplot(analysis).data if "faith=catholic" in (trace.text or ()))
    place = heads.text.index("faith=catholic")
    assert heads.marker.symbol[place] == "diamond"
    assert_allclose([heads.x[place], heads.y[place]], analysis.scores[MIXED.faith == "catholic"].mean()[:2])


def test_codes_are_a_category_if_they_are_also_a_group():
    coded = MIXED.assign(schooling=MIXED.schooling.cat.codes * 10.5)
    fits = pca_dash.fit(coded, variable="schooling", group="schooling"), pca_dash.fit(MIXED, variable="schooling")
    assert_allclose(*(analysis.eigenvalues for analysis in fits))


@pytest.mark.parametrize(("levels", "rows"), [(["clay", "loam", "NA"], 16), (["EU", "AS", "NA"], 24)])
def test_na_is_a_gap_unless_it_is_a_code(fit, levels, rows):
    assert len(fit(orchard().assign(soil=levels * 8), variable="soil", missing="drop").scores) == rows


def test_a_category_that_only_tells_rows_apart_is_refused():
    with pytest.raises(pca_dash.InputError, match="'tree' has 24 different values in 24 rows"):
        pca_dash.fit(orchard(), variable="tree")
    with pytest.raises(pca_dash.InputError, match="8 different values in 8 rows"):
        pca_dash.fit(orchard().assign(soil=list("abcdefgh") * 3), variable="soil", exclude_rows="9-24")


@pytest.mark.parametrize("options", [{"weight": "girth"}, {"variable": "soil"}])
def test_what_has_no_sound_form_is_absent_and_says_why(options):
    analysis = pca_dash.fit(orchard(), **options)
    assert analysis.outliers.level.isna().all()
    assert analysis.association_p_values.loc["soil"].isna().all()
    assert analysis.suggestions["cross-validation"] is None
    assert any(note.startswith("There are no outlier limits") for note in analysis.notes)
    assert json.loads(as_json(summary.as_data(analysis, analysis.place(orchard()))))["projected"][0]["level"] is None
    with pytest.raises(pca_dash.InputError, match="no bootstrap intervals"):
        analysis.bootstrap()


@pytest.mark.parametrize("shape", [(80, 6), (3000, 6), (15, 30)])
@pytest.mark.parametrize("options", [{"weight": "w"}, {"variable": ["p", "q"]}])
def test_the_suggestion_tells_noise_from_structure(shape, options):
    def suggested(seed, strength):
        rng = np.random.default_rng(seed)
        table = pd.DataFrame(rng.normal(size=shape) + strength * rng.normal(size=(shape[0], 1))).add_prefix("v ")
        others = {name: rng.choice(list("xyz"), shape[0]) for name in "pq"}
        table = table.assign(**others, w=rng.lognormal(0, 0.7, shape[0]))
        return pca_dash.fit(table, **{"ignore": [] if "weight" in options else "w"} | options).suggested_components

    assert sum(suggested(seed, 0) > 0 for seed in range(20)) <= 4
    assert [suggested(seed, 1.5) for seed in range(5)].count(1) >= 4
