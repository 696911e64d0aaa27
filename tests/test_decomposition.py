import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import pca_dash
from pca_dash.core import decompose
from tests.conftest import REFERENCE
from tests.tables import assert_same_but_for_sign, factors


def test_teaching_figures():
    rng = np.random.default_rng(12)
    cloud = rng.multivariate_normal([0, 0], [[3, 2.2], [2.2, 2]], 300)
    first = pca_dash.fit(cloud, standardise=False)
    assert_allclose(first.eigenvalues, [4.009, 0.267], atol=5e-4)
    assert_allclose(first.loadings.T, [[0.781, 0.625], [-0.625, 0.781]], atol=5e-4)
    assert first.correlation("x0", "x1") == pytest.approx(0.87, abs=5e-3)
    assert first.scores.corr().iloc[0, 1] == pytest.approx(0, abs=1e-12)

    weights = rng.normal(0, 1, (20, 4))
    planted = rng.normal(0, 1, (400, 4)) @ weights.T + rng.normal(0, 0.4, (400, 20))
    assert pca_dash.fit(planted).suggested_components == 4

    units = rng.normal(0, 1, (200, 3)) * [1, 1, 1000]
    assert_allclose(pca_dash.fit(units, standardise=False).explained, [1, 0, 0], atol=1e-5)
    assert_allclose(pca_dash.fit(units).explained, [0.3838, 0.3383, 0.2780], atol=5e-5)


def test_wine(wine):
    analysis = pca_dash.fit(wine)
    assert_allclose(analysis.eigenvalues[:3], [4.7059, 2.4970, 1.4461], atol=5e-5)
    assert analysis.suggestions == {
        "parallel analysis": 3,
        "cross-validation": 3,
        "elbow": 3,
        "threshold": 10,
        "eigenvalue above 1": 3,
    }
    assert analysis.correlation("alcalinity_of_ash", "proanthocyanins") == pytest.approx(-0.20, abs=5e-3)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("standardised", {}),
        ("centred", {"standardise": False}),
        ("logged", {"log": True}),
        ("pareto", {"pareto": True}),
        ("shares", {"shares": True, "standardise": False}),
    ],
)
def test_agrees_with_prcomp(r, name, options):
    analysis = pca_dash.fit(REFERENCE / "usarrests.csv", components=3, **options)
    assert_allclose(analysis.eigenvalues, r[name]["eigenvalues"][: len(analysis.eigenvalues)], rtol=1e-9)
    assert_same_but_for_sign(analysis.loadings, r[name]["loadings"])
    assert_same_but_for_sign(analysis.scores, r[name]["scores"])


def graded(rows, columns, decades):
    rng, size = np.random.default_rng(3), min(rows, columns)
    left, right = (np.linalg.qr(rng.normal(size=(side, size)))[0] for side in (rows, columns))
    return left * np.logspace(0, -decades, size) @ right.T


SHAPES = [(12, 5), (9000, 30), (40, 6000), (300, 250), (200, 260)]
HARD = {
    "plain": lambda n, p: factors(n, p),
    "rank-deficient": lambda n, p: factors(n, p, noise=0),
    "barely conditioned": lambda n, p: graded(n, p, 3.2),
    "ill-conditioned": lambda n, p: graded(n, p, 12),
    "offset by 8": lambda n, p: graded(n, p, 2.5) * n**0.5 + 8 / p**0.5,
    "offset by 1e9": lambda n, p: factors(n, p) + 1e9,
    "offset and rank-deficient": lambda n, p: factors(n, p, noise=0) + 1e9,
    "mixed units": lambda n, p: factors(n, p) * np.logspace(-4, 6, p),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("kind", HARD)
@pytest.mark.parametrize("standardise", [True, False])
def test_singular_values_match_lapack(shape, kind, standardise):
    table = HARD[kind](*shape)
    centred = table - table.mean(0)
    centred -= centred.mean(0)
    expected = np.linalg.svd(centred / (centred.std(0, ddof=1) if standardise else 1), compute_uv=False)
    analysis = pca_dash.fit(table, standardise=standardise, components=2)
    found = np.sqrt(analysis.eigenvalues.to_numpy() * (len(table) - 1))
    assert_allclose(np.pad(found, (0, len(expected) - len(found))), expected, atol=1e-10 * expected[0], rtol=0)
    assert_allclose(analysis.scores.var(), analysis.eigenvalues[:2], rtol=1e-8)
    if kind == "rank-deficient":
        assert len(found) == 3


@pytest.mark.parametrize("shape", [(200, 90), (90, 200)])
@pytest.mark.parametrize("noise", [0.5, 0])
def test_truncated_solver_keeps_shares_exact(monkeypatch, shape, noise):
    table = factors(*shape, noise=noise)
    whole = pca_dash.fit(table, components=3)
    monkeypatch.setattr(decompose, "TRUNCATE_ABOVE", 60)
    monkeypatch.setattr(decompose, "DIRECT_SVD_WORK", 0)
    part = pca_dash.fit(table, components=3)
    assert_allclose(part.explained, whole.explained[:50], rtol=1e-8)
    assert_allclose(part.loadings, whole.loadings, atol=1e-8)
    assert_allclose(part.outliers.q, whole.outliers.q, atol=1e-8)
    assert any("first 50" in note for note in part.notes) == bool(noise)


tables = st.builds(
    lambda rows, columns, seed, offset: factors(rows, columns, seed=seed) * np.arange(1, columns + 1) + offset,
    st.integers(4, 60),
    st.integers(2, 40),
    st.integers(0, 1000),
    st.sampled_from([0, 50, 1e4]),
)


@given(tables, st.booleans(), st.data())
def test_invariants(table, standardise, data):
    n, p = table.shape
    kept = data.draw(st.integers(1, min(n - 1, p)))
    analysis = pca_dash.fit(table, standardise=standardise, components=kept)
    loadings, eigenvalues = analysis.loadings.to_numpy(), analysis.eigenvalues.to_numpy()
    scale = table.std(0, ddof=1) if standardise else 1
    tiny = 1e-9 * eigenvalues[0]
    assert len(eigenvalues) == min(n - 1, p)
    assert_allclose(loadings.T @ loadings, np.eye(kept), atol=1e-9)
    assert_allclose(analysis.scores.cov(), np.diag(eigenvalues[:kept]), atol=tiny)
    assert eigenvalues.sum() == pytest.approx((table / scale).var(0, ddof=1).sum())
    error = np.sum(((table - analysis.reconstruct().to_numpy()) / scale) ** 2) / (n - 1)
    assert error == pytest.approx(eigenvalues[kept:].sum(), abs=tiny)
    assert_allclose(analysis.transform(table), analysis.scores, atol=1e-7)
    assert np.all(loadings.max(0) >= -loadings.min(0) - 1e-8)


@given(tables, st.randoms())
def test_order_does_not_matter(table, random):
    frame = pd.DataFrame(table).add_prefix("v")
    shuffled = frame.sample(frac=1, random_state=random.randrange(99)).sample(frac=1, axis=1, random_state=1)
    one, other = (pca_dash.fit(source, components=2) for source in (frame, shuffled))
    assert_allclose(one.eigenvalues, other.eigenvalues, atol=1e-9)
    assert_same_but_for_sign(one.scores, other.scores.loc[frame.index], 1e-7)
    if table.shape[1] > 2:
        assert_allclose(one.loadings, other.loadings.loc[frame.columns], atol=1e-7)


def test_first_variable_wins_a_tie_and_flip_reverses():
    table = factors(30, 2)
    assert np.all(pca_dash.fit(table).loadings.iloc[0] > 0)
    assert_allclose(pca_dash.fit(table, flip=[2]).scores, pca_dash.fit(table).scores * [1, -1])


def test_leaving_out_a_variable_equals_fitting_without_it(wine):
    dataset = pca_dash.read(wine)
    pca_dash.fit(dataset)
    picked, fresh = (pca_dash.fit(dataset, ignore=["ash", "hue"]), pca_dash.fit(wine.drop(columns=["ash", "hue"])))
    pd.testing.assert_frame_equal(picked.scores, fresh.scores)
    pd.testing.assert_frame_equal(picked.reconstruct(), fresh.reconstruct())
    pd.testing.assert_frame_equal(picked.outliers, fresh.outliers)


@pytest.mark.parametrize("size", [1e200, 1e-200])
def test_numbers_that_cannot_be_squared_are_refused(size):
    with pytest.raises(pca_dash.InputError, match="too large or too small"):
        pca_dash.fit(factors(20, 3) * size)
