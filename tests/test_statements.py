"""What is said in words is true of the numbers."""

import runpy
import subprocess

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import pca_dash
from pca_dash.core.diagnostics import skew
from pca_dash.core.interpret.conventions import conventions
from pca_dash.core.preprocess.selection import gap_plans
from pca_dash.exports import prose
from pca_dash.exports.files import Results, write_folder
from pca_dash.wording import percent
from tests.conftest import REFERENCE
from tests.tables import factors, orchard


def rng():
    return np.random.default_rng(4)


def amounts(rows=60, columns=8):
    return pd.DataFrame(np.exp(factors(rows, columns) / 4) * 50).add_prefix("v")


def with_gaps(table, share=0.15):
    return table.mask(rng().random(table.shape) < share)


@pytest.mark.parametrize("rows", [5, 7, 9, 40])
def test_the_row_that_owns_a_component_is_named(rows):
    table = factors(rows, 6)
    table[3] += 200
    assert "One row, row 4, makes up" in " ".join(pca_dash.fit(table).warnings)


def test_a_small_clean_table_seldom_has_such_a_row():
    named = ["One row" in " ".join(pca_dash.fit(factors(7, 5, seed=seed)).warnings) for seed in range(100)]
    assert np.mean(named) < 0.17


@pytest.mark.parametrize("log", [False, True])
def test_a_component_that_follows_the_totals(log):
    counts = rng().poisson(np.outer(rng().lognormal(0, 0.6, 30), rng().uniform(20, 200, 50))) + 0.5
    assert "PC1 mostly follows the total of each row" in " ".join(pca_dash.fit(counts, log=log).warnings)
    assert "follows" not in " ".join(pca_dash.fit(counts, log=log, shares=True).warnings)


def test_a_component_that_follows_the_gaps():
    table = np.linspace(-1.5, 1.5, 40)[:, None] + rng().normal(size=(40, 100))
    below_detection, at_random = np.where(table < -1.5, np.nan, table), with_gaps(pd.DataFrame(table))
    assert "PC1 mostly follows the number of gaps" in " ".join(pca_dash.fit(below_detection).warnings)
    assert "follows" not in " ".join(pca_dash.fit(at_random).warnings)


def test_skew_is_named_only_where_it_causes_the_outliers():
    normal = factors(1000, 8)
    skewed, slipped = np.exp(0.5 * normal / normal.std(0)), normal + 50
    slipped[5] += 30
    assert skew.as_cause_of_outliers(pca_dash.fit(skewed).model, 3).changes == {"log": True}
    for model in (pca_dash.fit(skewed, log=True).model, pca_dash.fit(slipped).model):
        assert skew.as_cause_of_outliers(model, 3) is None


def test_p_values_agree_with_scipy():
    table = orchard(40)
    table.loc[:3, ["tilt", "soil"]] = np.nan
    analysis = pca_dash.fit(table, supplementary="tilt")
    known = analysis.scores[4:]
    groups = [part for _, part in known.groupby(table.soil)]
    assert_allclose(analysis.association_p_values.loc["soil"], stats.f_oneway(*groups).pvalue)
    assert_allclose(analysis.association_p_values.loc["tilt", "PC2"], stats.pearsonr(table.tilt[4:], known.PC2).pvalue)


@pytest.mark.parametrize("options", [{"shares": True}, {"log": True}, {"shares": True, "log": True}])
def test_means_and_gap_are_on_one_scale(options):
    table = amounts()
    chosen = table.sum(axis=1) > table.sum(axis=1).median()
    found = pca_dash.fit(table, **options).contrast(chosen)[0]
    prepared = table.div(table.sum(axis=1), axis=0) if "shares" in options else table
    prepared = (np.log(prepared) if "log" in options else prepared)[found.index]
    assert_allclose(found.selected, prepared[chosen].mean())
    assert_allclose(found.standardised, (found.selected - found.rest) / prepared.std())


def test_means_and_true_correlations_use_observed_values():
    table = with_gaps(amounts())
    analysis, chosen = pca_dash.fit(table, missing="pca"), table.index < 20
    found = analysis.contrast(chosen)[0]
    assert_allclose(found.rest, table[~chosen].mean()[found.index])
    assert analysis.correlation("v1", "v2") == pytest.approx(table.v1.corr(table.v2))


def test_a_small_share_is_not_none():
    assert list(map(percent, [0, 0.004, 0.5, 0.997, 1])) == ["0%", "under 1%", "50%", "over 99%", "100%"]


def test_methods_say_what_was_done():
    def methods(table, **options):
        return prose.methods(pca_dash.fit(table, **options), "1")

    assert "95th percentile of 100" in methods(amounts())
    assert "mean plus two standard deviations" in methods(factors(40, 9000))
    assert "gap" not in methods(amounts().assign(other=with_gaps(amounts()).v0), supplementary="other").lower()
    assert "residual Q" not in methods(amounts(), components=8)
    filled = methods(with_gaps(amounts()))
    assert "regularised iterative PCA of rank" in filled
    assert "auto" not in filled


@pytest.mark.parametrize("shares", [False, True])
def test_the_table_of_gap_methods_agrees_with_each_fit(shares):
    table = with_gaps(amounts(), 0.05).assign(flat=[np.nan] * 5 + [0.0] * 55)
    table.iloc[10:13] = 0
    first = pca_dash.fit(table, shares=shares)
    for method, plan in gap_plans(first.dataset, first.options).items():
        analysis = pca_dash.fit(table, shares=shares, missing=method)
        filled = table.loc[analysis.index, analysis.variables].isna().sum().sum()
        assert plan == (len(analysis.index), len(analysis.variables), filled)


def test_psych_scores_a_wide_table_differently(r):
    analysis = pca_dash.fit(pd.read_csv(REFERENCE / "swiss.csv").iloc[:5, 1:7].to_numpy(), components=2)
    psych = conventions(analysis.model, 2)[-1]
    assert psych.tool == "psych"
    assert_allclose(psych.loadings, r["psych_wide"]["loadings"], atol=1e-6)
    assert_allclose(analysis.scores * psych.score_factors, r["psych_wide"]["scores"], atol=1e-6)


@pytest.mark.parametrize("options", [{"shares": True, "log": True}, {"log": True, "pareto": True}])
def test_the_scripts_prepare_new_rows_as_the_fit_does(options, tmp_path):
    table = amounts()
    table.loc[0, "v0"], table["v1"] = 0, table.v1 - 60 * ("shares" not in options)
    analysis = pca_dash.fit(pd.concat([table[:5], with_gaps(table[5:])]), missing="pca", **options)
    write_folder(Results(analysis), tmp_path, [], lambda _: None)
    table[:5].to_csv(tmp_path / "new.csv", index=False)
    script = runpy.run_path(str(tmp_path / "reproduce.py"))
    assert_allclose(script["scale"](script["clean"](table[:5])) @ script["loadings"], analysis.transform(table[:5]))
    code = "source('reproduce.R'); write.csv(scale_rows(clean(read.csv('new.csv'))) %*% loadings, 'placed.csv')"
    subprocess.run(["Rscript", "-e", code], cwd=tmp_path, check=True, capture_output=True)
    assert_allclose(pd.read_csv(tmp_path / "placed.csv", index_col=0), analysis.transform(table[:5]))


def test_a_fixed_share_is_constant_whatever_the_rounding():
    table = amounts()
    analysis = pca_dash.fit(table.assign(tax=table.sum(axis=1) * 0.19), shares=True, variable="tax")
    assert analysis.variables == list(table)
    assert_allclose(analysis.transform(table), analysis.scores, atol=1e-9)


def test_methods_name_no_flip_of_a_component_that_is_not_kept():
    assert "changed sign" not in prose.methods(pca_dash.fit(amounts(), components=2, flip=[4]), "1")
