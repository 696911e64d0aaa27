import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import pca_dash
from pca_dash.core.rows import Rows
from tests.tables import factors, orchard


def with_gaps(table, share, seed=0):
    return np.where(np.random.default_rng(seed).random(table.shape) < share, np.nan, table)


def said(analysis):
    return " ".join(analysis.notes)


def test_auto_drops_up_to_a_tenth_and_fills_beyond():
    table = factors(100, 6)
    table[:10, 2] = np.nan
    assert "Left out 10 rows with gaps in x2" in said(pca_dash.fit(table))
    table[10, 2] = np.nan
    filled = pca_dash.fit(table)
    assert len(filled.scores) == 100
    assert "Filled 11 gaps in 11 rows by regularised iterative PCA of rank" in said(filled)


def test_auto_sets_aside_what_is_mostly_empty():
    table = with_gaps(factors(100, 8), 0.03)
    table[:60, 0] = table[99, 2:] = np.nan
    analysis = pca_dash.fit(table)
    assert (analysis.variables[0], len(analysis.scores)) == ("x1", 99)
    assert "x0 (too many gaps)" in said(analysis)
    assert "1 row for being mostly empty" in said(analysis)


def test_gaps_count_only_in_the_variables():
    table = orchard().assign(
        soil=lambda frame: frame.soil.mask(frame.index < 9), tilt=lambda frame: frame.tilt.mask(frame.index < 9)
    )
    assert len(pca_dash.fit(table, supplementary="tilt").scores) == 24


def test_mean_fill_equals_pandas():
    frame = pd.DataFrame(with_gaps(factors(50, 5), 0.1)).add_prefix("v")
    assert_allclose(
        pca_dash.fit(frame, missing="mean").scores, pca_dash.fit(frame.fillna(frame.mean())).scores, atol=1e-10
    )


@pytest.mark.parametrize("shape", [(400, 12), (30, 300)])
def test_pca_fill_recovers_the_hidden_values(shape):
    truth = factors(*shape, noise=0.2) * np.logspace(0, 3, shape[1])
    table = with_gaps(truth, 0.15)
    matrices = [
        pca_dash.fit(table, missing=how, components=kept).model.prepared.matrix()
        for how, kept in (("pca", 1), ("pca", 5), ("mean", 1))
    ]
    errors = [np.sqrt(np.mean(((matrix - truth) / truth.std(0))[np.isnan(table)] ** 2)) for matrix in matrices]
    assert errors[0] == errors[1] < 0.25 * errors[2]
    assert np.array_equal(matrices[0][~np.isnan(table)], table[~np.isnan(table)])


def test_pca_fill_of_series_that_start_late():
    """The early rows are unlike the rest, so the columns' means are a poor first guess for them."""
    rng = np.random.default_rng(0)
    level = np.linspace(12, 1, 3000) + rng.normal(0, 0.5, 3000)
    truth = (
        level[:, None] + np.outer(rng.normal(0, 0.5, 3000), np.linspace(-1, 1, 10)) + rng.normal(0, 0.05, (3000, 10))
    )
    table = truth.copy()
    table[:1200, :2] = table[:500, 5] = np.nan
    filled = pca_dash.fit(table).model.prepared.matrix()
    assert np.sqrt(np.mean((filled - truth)[np.isnan(table)] ** 2)) < 0.35


def test_log_rule_for_zeros_and_negatives():
    frame = pd.DataFrame({"a": [1.0, 10, 100, 5], "zero": [0, 0.4, 8, 2], "minus": [-1.5, 2, 7, 3]})
    analysis = pca_dash.fit(frame, log=True, components=3)
    assert_allclose(
        analysis.model.prepared.matrix(), np.column_stack([np.log(frame.a), np.log(frame.zero + 0.2), frame.minus])
    )
    assert_allclose(analysis.reconstruct(), frame, atol=1e-10)
    assert "added to zero" in said(analysis)
    assert "No log was taken of minus" in said(analysis)


def test_shares_are_undone_and_need_no_negatives():
    table = np.exp(factors(20, 4) / 3)
    assert_allclose(pca_dash.fit(table, shares=True, components=3).reconstruct(), table)
    assert "1 row with a total of zero" in said(pca_dash.fit(np.vstack([table, np.zeros(4)]), shares=True))
    with pytest.raises(pca_dash.InputError, match=r"zero or more, but x0 is .* in row 3"):
        pca_dash.fit(factors(20, 4), shares=True)


def test_column_that_is_constant_once_rows_are_excluded():
    table = orchard().assign(flat=[0.7] + [0.1] * 23)
    analysis = pca_dash.fit(table, exclude="Tree A0")
    assert "flat" not in analysis.variables
    assert "flat (constant)" in said(analysis)
    assert list(pca_dash.fit(table, exclude_rows="1,3-22").index) == [1, 22, 23]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"components": 9}, "choose 1 to 4, not 9"),
        ({"components": 0}, "greater than or equal to 1"),
        ({"ignore": "hieght"}, "Did you mean 'height'"),
        ({"supplementary": "soil"}, "holds text"),
        ({"ignore": "tilt", "group": "tilt"}, "two roles"),
        ({"exclude": "Bush"}, "No row is labelled 'Bush'"),
        ({"exclude_rows": "99"}, "past the end"),
        ({"exclude_rows": "1-22"}, "only 2 rows"),
        ({"missing": "guess"}, "'auto', 'drop', 'mean' or 'pca'"),
        ({"ignore": ["height", "girth", "fruit"]}, "only one numeric variable"),
    ],
)
def test_bad_options_name_the_cause(options, message):
    with pytest.raises(pca_dash.InputError, match=message):
        pca_dash.fit(orchard(), **options)


@given(st.sets(st.integers(0, 300)))
def test_a_set_of_rows_survives_its_text(positions):
    rows = Rows.parse(str(Rows.at(sorted(positions))))
    assert set(np.flatnonzero(rows.mask(301))) == positions
    assert len(rows) == len(positions)


@given(
    st.integers(3, 9),
    st.integers(2, 6),
    st.integers(0, 10_000),
    st.fixed_dictionaries(
        {"log": st.booleans(), "shares": st.booleans(), "missing": st.sampled_from(["auto", "drop", "mean", "pca"])}
    ),
)
def test_tiny_awkward_tables_give_numbers_or_a_refusal(rows, columns, seed, options):
    table = np.random.default_rng(seed).choice([0, 0, 1, 1, 2.5, 40, np.nan], (rows, columns))
    try:
        analysis = pca_dash.fit(table, **options)
    except pca_dash.InputError:
        return
    assert analysis.explained.sum() == pytest.approx(1) or (np.isnan(table).any() and analysis.explained.sum() < 1)
    assert analysis.suggested_components <= len(analysis.eigenvalues)
    assert (analysis.suggestions["cross-validation"] or 0) <= len(analysis.eigenvalues)
    assert not analysis.limits.isna().any(axis=None)
    assert np.isfinite(analysis.scores).all(axis=None)
    assert np.isfinite(analysis.outliers).all(axis=None)
    assert all(analysis.notes + analysis.sentences)
