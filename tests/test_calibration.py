"""On simulated tables whose truth is known, the claims hold as often as they say."""

import numpy as np
import pytest

import pca_dash

GAPS = ["none", "even", "by row", "in a block"]


def cloud(rng, rows, columns, hidden=3):
    axes = np.linalg.qr(rng.normal(size=(columns, 3)))[0][:, :hidden] * np.sqrt(columns / 2.5)
    return (rng.normal(size=(rows, hidden)) @ axes.T + rng.normal(size=(rows, columns))) * rng.uniform(1, 30, columns)


def punched(rng, table, gaps):
    n, p = table.shape
    chance = {
        "none": 0,
        "even": 0.25,
        "by row": rng.uniform(0, 0.4, (n, 1)),
        "in a block": np.outer(np.arange(n) < 0.4 * n, np.arange(p) < 0.4 * p),
    }[gaps]
    return np.where(rng.random((n, p)) < chance, np.nan, table)


def on_average(trial, runs):
    rng = np.random.default_rng(2024)
    return np.mean([trial(rng) for _ in range(runs)], axis=0)


@pytest.mark.parametrize("gaps", GAPS)
@pytest.mark.parametrize("shape", [(120, 24), (30, 120)])
@pytest.mark.parametrize("hidden", [0, 2])
def test_gaps_invent_no_component(shape, hidden, gaps):
    def trial(rng):
        analysis = pca_dash.fit(punched(rng, cloud(rng, *shape, hidden), gaps))
        above = (analysis.variance.eigenvalue > analysis.variance.shuffled).to_numpy()
        assert above.argmin() == analysis.suggested_components  # the scree shows the same
        return analysis.suggested_components == hidden

    assert on_average(trial, 20) >= 0.8


@pytest.mark.parametrize("gaps", GAPS[1:])
@pytest.mark.parametrize("standardise", [True, False])
def test_gaps_do_not_overstate_a_share(gaps, standardise):
    def trial(rng):
        table = cloud(rng, 120, 40)
        whole, holed = (pca_dash.fit(some, standardise=standardise) for some in (table, punched(rng, table, gaps)))
        return holed.explained.iloc[0] / whole.explained.iloc[0]

    assert 0.92 < on_average(trial, 12) < 1.04


@pytest.mark.parametrize(
    ("shape", "gaps"), [((30, 400), "none"), ((50, 50), "none"), *(((200, 16), gaps) for gaps in GAPS[1:])]
)
def test_clean_rows_pass_the_limits_as_often_as_stated(shape, gaps):
    def trial(rng):
        level = pca_dash.fit(punched(rng, cloud(rng, *shape), gaps), components=3).outliers.level
        return (level > 0).mean(), level.max() == 2

    unusual, extreme = on_average(trial, 50)
    assert 0.07 < unusual < 0.12
    assert extreme < 0.17


@pytest.mark.parametrize("gaps", GAPS[:2])
@pytest.mark.parametrize("odd", [1, 3])
def test_rows_that_are_off_in_every_variable_are_found_in_a_wide_table(odd, gaps):
    def trial(rng):
        table = cloud(rng, 36, 1500)
        table[:odd] += 0.55 * table.std(0) * rng.choice([-1, 1], (odd, 1500))
        return np.mean(pca_dash.fit(punched(rng, table, gaps), components=3).outliers.level[:odd] == 2)

    assert on_average(trial, 6) > 0.8


def test_limits_hold_after_a_truncated_fit(monkeypatch):
    monkeypatch.setattr("pca_dash.core.decompose.TRUNCATE_ABOVE", 150)
    rng = np.random.default_rng(0)
    table = rng.normal(size=(700, 65)) @ rng.normal(size=(65, 1700)) + rng.normal(size=(700, 1700))
    analysis = pca_dash.fit(table, components=50)
    assert len(analysis.eigenvalues) == 50
    assert np.sum(analysis.outliers.level == 2) <= 1
    assert 0.06 < np.mean(analysis.outliers.level > 0) < 0.13


@pytest.mark.parametrize(("shape", "hidden"), [((30, 600), 3), ((30, 600), 0), ((400, 30), 3)])
def test_clean_new_rows_pass_their_limits_as_often_as_stated(shape, hidden):
    def trial(rng):
        table = cloud(rng, shape[0] + 100, shape[1], hidden)
        return np.mean(pca_dash.fit(table[100:], components=3).project(table[:100]).level > 0)

    assert 0.025 < on_average(trial, 12) < 0.13


@pytest.mark.parametrize(("shape", "gaps"), [((150, 24), "none"), ((150, 24), "even"), ((40, 300), "none")])
@pytest.mark.parametrize("hidden", [0, 1, 3])
def test_cross_validation_finds_what_was_planted(shape, hidden, gaps):
    def trial(rng):
        return pca_dash.fit(punched(rng, cloud(rng, *shape, hidden), gaps)).suggestions["cross-validation"] == hidden

    assert on_average(trial, 8) > 0.7


def test_intervals_count_filled_cells_as_no_evidence(monkeypatch):
    monkeypatch.setattr("pca_dash.core.diagnostics.bootstrap.MOST_RUNS", 60)
    truth = np.linspace(1, 2, 10) / np.linalg.norm(np.linspace(1, 2, 10))

    def trial(rng):
        table = np.outer(rng.normal(0, 3, 150), truth) + rng.normal(size=(150, 10))
        eigenvalues, loadings = pca_dash.fit(punched(rng, table, "even"), standardise=False, components=1).bootstrap()
        low, high = eigenvalues.iloc[0]
        return low < 10 < high, np.mean((truth > loadings["low"].PC1) & (truth < loadings["high"].PC1))

    assert np.all(on_average(trial, 40) > 0.88)


@pytest.mark.parametrize("by_option", [True, False])
def test_rows_that_add_up_to_a_constant_invent_no_component(by_option):
    def trial(rng):
        table = rng.normal(30, 1, (100, 10))
        closed = (100 * table / table.sum(1, keepdims=True)).round(2)
        rules = (pca_dash.fit(table, shares=True) if by_option else pca_dash.fit(closed)).suggestions
        return rules["parallel analysis"] == 0, rules["cross-validation"] == 0

    assert np.all(on_average(trial, 30) > 0.85)


@pytest.mark.parametrize(("shape", "hidden", "kept"), [((12, 600), 0, 2), ((300, 60), 12, 12), ((200, 5), 3, 3)])
def test_a_poor_fill_makes_no_row_extreme(shape, hidden, kept):
    def trial(rng):
        table = rng.normal(size=(shape[0], hidden)) @ rng.normal(size=(hidden, shape[1])) + rng.normal(0, 0.3, shape)
        holed = np.where(rng.random(shape) < 0.1, np.nan, table)
        return pca_dash.fit(holed, missing="pca", components=kept).outliers.level.max() == 2

    assert on_average(trial, 20) <= 0.25
