import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import pca_dash
from pca_dash.core.alignment import matching_flips
from pca_dash.core.diagnostics import how_many, outliers
from pca_dash.core.diagnostics.cautions import cautions
from pca_dash.core.interpret import ellipses
from tests.conftest import REFERENCE
from tests.tables import assert_same_but_for_sign, factors


@pytest.fixture
def swiss():
    return pca_dash.fit(REFERENCE / "swiss.csv", supplementary="Fertility", components=3)


def test_agrees_with_factominer(swiss, r):
    assert_same_but_for_sign(swiss.correlations, r["swiss"]["correlations"])
    for name in ("contributions", "cos2", "row_contributions", "row_cos2"):
        assert_allclose(getattr(swiss, name), r["swiss"][name], atol=1e-9)
    found = swiss.associations.drop(columns="measure")
    assert_allclose(found.loc[["faith"]], r["swiss"]["eta2"])
    assert_allclose(found.loc[["Fertility"]].abs(), np.abs(r["swiss"]["supplementary"]))


@pytest.mark.parametrize(("source", "tolerance"), [("varimax", 1e-6), ("psych_varimax", 5e-3)])
def test_varimax_agrees_with_r(swiss, r, source, tolerance):
    theirs = np.array(r["swiss"][source])
    assert_same_but_for_sign(swiss.varimax(), theirs[:, np.argsort(-np.sum(theirs**2, axis=0))], tolerance)


def test_distances_agree_with_r(swiss, r):
    assert_allclose(swiss.outliers.t2, r["swiss"]["t2"])
    assert_allclose(swiss.outliers.q, r["swiss"]["q"])
    assert swiss.limits.t2["unusual"] == pytest.approx(r["swiss"]["t2_limit"][0])
    m = 47 - 1 - 3
    first, squares, cubes = (np.sum((swiss.eigenvalues[3:] * 46 / m) ** power) for power in (1, 2, 3))
    second = m**2 / ((m - 1) * (m + 2)) * (squares - first**2 / m)
    third = m**4 / ((m - 1) * (m - 2) * (m + 2) * (m + 4)) * (cubes - 3 * first * squares / m + 2 * first**3 / m**2)
    h = second**3 / third**2
    limit = first + (stats.chi2.ppf(0.95, h) - h) * np.sqrt(second / h)
    assert swiss.limits.q["unusual"] == pytest.approx(limit * 46 / 47)
    t2, q, level = swiss.outliers.to_numpy().T
    assert np.array_equal(level > 0, (q / (1 - 1 / 47 - t2 / 46) > limit) | (t2 > swiss.limits.t2["unusual"]))


def test_variables_parts_add_up(swiss):
    parts = outliers.variable_parts(
        swiss.model.eigenvalues[:3], swiss.model.loadings(range(3)), swiss.model.scaled()[7]
    )
    assert_allclose(np.sum(parts, axis=1), swiss.outliers.iloc[7, :2])


def test_q_is_zero_with_every_component_kept(wine):
    analysis = pca_dash.fit(wine, components=13)
    assert not analysis.outliers.q.any()
    assert 0 < (analysis.outliers.level > 0).mean() < 0.15
    assert not analysis.project(wine).q.any()


@pytest.mark.parametrize(("rows", "columns", "runs"), [(20, 8, 200), (60, 12, 100), (2000, 12, 10)])
def test_limits_cover_about_95_percent(rows, columns, runs):
    passed = []
    for seed in range(runs):
        table = factors(rows + 100, columns, seed=seed)
        analysis = pca_dash.fit(table[:rows], components=3)
        model = analysis.model
        yardstick = outliers.Yardstick.of(model, 3)
        both = analysis.distances, yardstick.judge(*yardstick.measure(model.scaling.apply(table[rows:])))
        passed.append(
            [
                np.mean(value > limits.unusual)
                for d in both
                for value, limits in ((d.t2, d.t2_limits), (d.q, d.q_limits))
            ]
        )
    t2, q, new_t2, new_q = np.mean(passed, axis=0)
    assert 0.04 < t2 < 0.06
    assert 0.025 < q < 0.065
    assert 0.025 < new_t2 < 0.07
    assert 0.025 < new_q < 0.075


@pytest.mark.parametrize(("rows", "runs"), [(20, 300), (200, 300), (20_000, 60)])
def test_clean_data_rarely_has_an_extreme_row(rows, runs):
    flagged = [
        pca_dash.fit(factors(rows, 10, seed=seed), components=3).outliers.level.max() == 2 for seed in range(runs)
    ]
    assert np.mean(flagged) < 0.11


@pytest.mark.parametrize(("rows", "gross"), [(50, 5), (200, 10), (2000, 100)])
def test_gross_outliers_do_not_mask_each_other(rows, gross):
    table = factors(rows, 20, noise=0.2)
    off_plane = np.linalg.svd(table)[2][-1]
    table[:gross] += 6 * off_plane
    level = pca_dash.fit(table, components=3, standardise=False).outliers.level
    assert np.all(level[:gross] == 2)
    assert np.sum(level[gross:] == 2) <= 1


@pytest.mark.parametrize("rows", [5, 12, 300])
@pytest.mark.parametrize("kind", ["rows", "mean"])
def test_ellipses_cover_95_percent(rows, kind):
    rng, runs = np.random.default_rng(0), 1500
    points = rng.multivariate_normal([0, 0], [[3, 2], [2, 2]], runs * (rows + 1))
    found = ellipses.outlines(*points[runs:].T, np.repeat(np.arange(runs), rows), kind)
    targets = points[:runs] * (kind == "rows")
    covered = []
    for (_, outline), target in zip(found, targets, strict=True):
        edges, towards = np.diff(outline, axis=0), target - outline[:-1]
        sides = edges[:, 0] * towards[:, 1] - edges[:, 1] * towards[:, 0]
        covered.append(np.all(sides > 0) or np.all(sides < 0))
    assert np.mean(covered) == pytest.approx(0.95, abs=0.018)


@pytest.mark.parametrize(("rows", "runs"), [(100, 50), (6000, 30)])
def test_bootstrap_intervals_cover_about_95_percent(rows, runs, monkeypatch):
    monkeypatch.setattr("pca_dash.core.diagnostics.bootstrap.MOST_RUNS", 100)
    rng = np.random.default_rng(5)
    axes = np.linalg.qr(rng.normal(size=(6, 6)))[0]
    variances = np.array([30, 9, 2.5, 0.3, 0.2, 0.1])
    eigenvalues_in, loadings_in = [], []
    for _ in range(runs):
        analysis = pca_dash.fit(
            rng.normal(size=(rows, 6)) * np.sqrt(variances) @ axes.T, standardise=False, components=3
        )
        eigenvalues, loadings = analysis.bootstrap()
        truth = axes[:, :3] * np.sign(np.sum(axes[:, :3] * analysis.loadings.to_numpy(), axis=0))
        eigenvalues_in.append((eigenvalues.low <= variances[:3]) & (variances[:3] <= eigenvalues.high))
        loadings_in.append((loadings["low"] <= truth) & (truth <= loadings["high"]))
    assert 0.89 < np.mean(eigenvalues_in) <= 1
    assert 0.91 < np.mean(loadings_in) < 0.99


def test_bootstrap_is_seeded_and_follows_a_flip(wine):
    plain, flipped = pca_dash.fit(wine).bootstrap(), pca_dash.fit(wine, flip=[1]).bootstrap()
    pd.testing.assert_frame_equal(plain[0], flipped[0])
    assert_allclose(plain[1]["low"].PC1, -flipped[1]["high"].PC1)


@pytest.mark.parametrize("shape", [(150, 25), (60_000, 25), (40, 3000)])
def test_parallel_analysis_finds_what_was_planted(shape):
    assert pca_dash.fit(factors(*shape)).suggested_components == 3
    noise = [pca_dash.fit(np.random.default_rng(seed).normal(size=shape)) for seed in range(5)]
    assert sum((fit.suggested_components, fit.components) == (0, 2) for fit in noise) >= 4


@pytest.mark.parametrize("standardise", [True, False])
def test_shuffling_a_sample_stands_for_shuffling_all_rows(standardise):
    rng = np.random.default_rng(0)
    table = np.exp(factors(20_000, 6) / 5)
    found = how_many.shuffled(pca_dash.fit(table, standardise=standardise).model)
    measure = np.corrcoef if standardise else np.cov
    direct = [np.linalg.eigvalsh(measure(rng.permuted(table.T, axis=1)))[::-1] for _ in range(100)]
    assert found.rows < 20_000
    assert_allclose(found.eigenvalues, np.quantile(direct, 0.95, axis=0), rtol=0.006)


def test_sentences(wine):
    said = pca_dash.fit(wine).sentences
    assert said[0] == "PC1 rises with flavanoids, total_phenols and od280/od315, and falls with nonflavanoid_phenols."
    assert said[-1] == "cultivar accounts for 80% of PC1 and 72% of PC2."


def test_what_sets_rows_apart(wine):
    chosen = wine.cultivar == "class_0"
    variables, categories = pca_dash.fit(wine, log=False).contrast(chosen)
    these, rest = wine.proline[chosen].mean(), wine.proline[~chosen].mean()
    assert variables.index[0] == "proline"
    assert_allclose(variables.iloc[0], [(these - rest) / wine.proline.std(), these, rest])
    assert categories.values.tolist() == [["cultivar", "class_0", 1, 0]]


def wild(table):
    table[4] *= 60
    return table


def tied():
    return (
        np.linalg.qr(factors(200, 4) - factors(200, 4).mean(0))[0] * [3, 2.95, 1, 0.5] @ np.linalg.qr(factors(4, 4))[0]
    )


@pytest.mark.parametrize(
    ("table", "options", "words"),
    [
        (factors(80, 5) * [1, 1, 500, 1, 1], {"standardise": False}, "PC1 is almost only x2"),
        (wild(factors(80, 5)), {}, "One row, row 5"),
        (np.random.default_rng(0).normal(size=(200, 40)), {}, "shows only"),
        (tied(), {"standardise": False}, "nearly tied"),
    ],
)
def test_warnings_and_their_fixes(table, options, words):
    analysis = pca_dash.fit(table, **options)
    (warning,) = [note for note in cautions(analysis.model, (0, 1)) if words in note.text]
    assert warning.fix
    if not {"page", "layout"} & warning.changes.keys():
        assert words not in " ".join(pca_dash.fit(table, **options | warning.changes).warnings)


def test_no_warning_on_a_sound_table(wine):
    assert pca_dash.fit(wine).notes == []


def test_a_refit_keeps_its_direction():
    table = factors(80, 6)
    before = pca_dash.fit(table, flip=[2])
    for rows in ("1-20", "30-60", "5"):
        flip = matching_flips(before.model, pca_dash.fit(table, exclude_rows=rows).model, (0, 1))
        after = pca_dash.fit(table, exclude_rows=rows, flip=flip)
        assert (after.scores.corrwith(before.scores)[["PC1", "PC2"]] > 0).all()


def test_new_rows_are_matched_by_name(wine):
    analysis = pca_dash.fit(wine)
    new = wine.iloc[:5, ::-1].rename(columns=str.upper).assign(HUE=lambda frame: frame.HUE.mask(frame.index == 2))
    placed = analysis.project(new)
    assert_allclose(placed.drop(index=2).iloc[:, :3], analysis.scores.iloc[[0, 1, 3, 4]])
    assert placed.loc[2].isna().all()
    assert_allclose(analysis.transform(wine.iloc[[7]]), analysis.scores.iloc[[7]])
    with pytest.raises(pca_dash.InputError, match="lack 2 columns of the model: ash and hue"):
        analysis.transform(wine.drop(columns=["ash", "hue"]))
