"""Counts, compositions, spectra and series, against DESeq2, scipy and pandas."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.signal import savgol_filter
from scipy.stats import gmean

import pca_dash
from pca_dash.tables import simulated
from tests.conftest import REFERENCE
from tests.tables import answers, asked, csv, measures

DESEQ2 = json.loads((REFERENCE / "preparation.json").read_text())["counts"]
GENES, SAND, GRAIN, YIELDS = simulated.counts(), simulated.composition(), simulated.spectra(), simulated.series()
MINERALS, BANDS = list(SAND)[:-1], list(GRAIN)[2:]
MONTHS = pd.date_range("1967-01-01", periods=48, freq="MS")


def prepared(analysis):
    return analysis.model.prepared.matrix()


def test_counts_agree_with_deseq2():
    analysis = pca_dash.fit(REFERENCE / "counts.csv", transpose=True, kind="counts")
    model = analysis.model
    assert_allclose(model.steps[0].factors(model.inputs(model.rows)), DESEQ2["size_factors"], rtol=1e-9)
    assert_allclose(analysis.explained, DESEQ2["shares"][:7], atol=0.002)
    assert len(set(analysis.variables) & set(DESEQ2["top"])) >= 490
    whole = pca_dash.fit(REFERENCE / "counts.csv", transpose=True, kind="counts", top=0)
    assert_allclose(prepared(whole)[:, :20].T, DESEQ2["first_genes"], atol=0.1)


def test_depth_does_not_steer_counts():
    analysis = pca_dash.fit(GENES, kind="counts")
    assert (len(analysis.variables), analysis.suggested_components, analysis.warnings) == (500, 2, [])
    assert analysis.associations.loc["treatment", "PC1"] > 0.98
    assert analysis.associations.loc["batch", "PC2"] > 0.95


def test_sparse_counts_are_divided_by_their_totals():
    table = np.random.default_rng(0).poisson(0.7, (30, 60)) * np.arange(1, 31)[:, None]
    analysis = pca_dash.fit(table, kind="counts")
    assert_allclose(analysis.model.steps[0].factors(table), table.sum(1) / gmean(table.sum(1)))


def test_a_sample_with_far_fewer_reads_is_named():
    table = GENES.copy()
    table.iloc[4, 3:] //= 20
    assert "S05" in pca_dash.fit(table, kind="counts").warnings[0]


def test_a_gap_outside_the_most_variable_costs_no_row():
    table = measures(40, 6) * [9, 9, 9, 1, 1, 1]
    table.loc[3, "f"] = table.loc[5, "a"] = np.nan
    analysis = pca_dash.fit(table, top=3, missing="drop")
    assert (analysis.variables, len(analysis.scores)) == (["a", "b", "c"], 39)


def test_log_ratios():
    table = SAND[MINERALS].copy()
    table.loc[[2, 7], "clay"] = 0
    analysis = pca_dash.fit(table, kind="composition")
    parts = table.replace(0, table.clay[table.clay > 0].min() / 2).to_numpy()
    assert_allclose(prepared(analysis), np.log(parts / gmean(parts, axis=1)[:, None]), atol=1e-12)
    assert len(analysis.eigenvalues) == 5
    assert any("Replaced 2 zeros in clay" in note for note in analysis.notes)


@given(st.integers(0, 1000))
def test_a_composition_does_not_depend_on_its_totals(seed):
    rng = np.random.default_rng(seed)
    parts = rng.lognormal(size=(12, 5))
    one, other = (pca_dash.fit(rows, kind="composition") for rows in (parts, parts * rng.lognormal(size=(12, 1))))
    assert_allclose(one.eigenvalues, other.eigenvalues)


@pytest.mark.parametrize(("derivative", "window"), [(0, 3), (0, 9), (1, None), (1, 5), (2, 21), (None, 7)])
def test_spectra_agree_with_scipy(derivative, window):
    analysis = pca_dash.fit(GRAIN, kind="spectra", span="1200:2400", snv=True, derivative=derivative, window=window)
    cut = GRAIN.loc[:, "1200 nm":"2400 nm"]
    normal = cut.sub(cut.mean(axis=1), axis=0).div(cut.std(axis=1), axis=0)
    assert (analysis.variables, analysis.model.key.power) == (list(cut), 0)
    assert_allclose(prepared(analysis), savgol_filter(normal, window or 11, 2, derivative or 0), atol=1e-11)


@pytest.mark.parametrize(
    ("name", "first", "step"),
    [("wl{}", 1, 1), ("{} nm", 1100, 2), ("X{}", 400, 5), ("{}", 4000, -4), ("band_{}_refl", 10, 1), ("{},5", 900, 1)],
)
def test_headers_of_spectra(fit, name, first, step):
    places = first + step * np.arange(len(BANDS))
    table = GRAIN.set_axis(["water", "protein", *map(name.format, places)], axis=1)
    assert {"kind": "spectra"} in asked(fit(table))
    ends = np.sort(places[[10, 19]]) + 0.5 * name.endswith(",5")
    analysis = fit(table, kind="spectra", span=tuple(ends))
    assert analysis.variables == list(map(name.format, places[10:20]))
    assert list(analysis.associations.index) == ["water", "protein"]


def test_a_constant_band_keeps_its_place():
    table = GRAIN[BANDS].assign(**{"1500 nm": 1.0})
    assert_allclose(prepared(pca_dash.fit(table, derivative=1)), savgol_filter(table, 11, 2, 1), atol=1e-12)


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%y", "%d %b %Y", "%Y%m%d", "%Y年%m月%d日"])
def test_changes_are_in_date_order(fit, form):
    table = YIELDS.head(200).copy()
    table.iloc[50, 1:] = table.iloc[80, 3] = np.nan
    expected = table.drop(index=50).iloc[:, 1:].diff().dropna()
    shuffled = table.assign(date=table.date.dt.strftime(form)).sample(frac=1, random_state=0)
    analysis = fit(shuffled, kind="series", missing="drop")
    assert_allclose(prepared(analysis), expected.loc[shuffled.index[analysis.index]], atol=1e-12)
    assert len(analysis.scores) == len(expected) == 196


@pytest.mark.parametrize(
    "when",
    [
        {"year": 1960 + np.arange(48)},
        {"quarter": [f"{2000 + row // 4}Q{row % 4 + 1}" for row in range(48)]},
        *({"when": MONTHS.strftime(form)} for form in ("%b-%y", "%d/%m/%y", "%Y%m", "%m/%Y", "%Y %b", "%YM%m")),
        {"when": [f"Q{row % 4 + 1} {2000 + row // 4}" for row in range(48)]},
        {"when": [f"{1970 + row}/{(71 + row) % 100:02}" for row in range(48)]},
        {"when": [f"2021-W{row + 1:02}" for row in range(48)]},
        {"year": MONTHS.year, "month": MONTHS.strftime("%B")},
        {"year": 2000 + np.arange(48) // 4, "quarter": ["Q1", "Q2", "Q3", "Q4"] * 12},
        {"date": np.repeat(["30.01.24", "31.01.24"], 24), "time": [f"{row % 24:02}.05.00" for row in range(48)]},
        {"year": 2000 + np.arange(48) // 12, "month": np.arange(48) % 12 + 1},
        {"date": np.repeat(["2024-01-01", "2024-01-02"], 24), "time": [f"{row % 24}:30" for row in range(48)]},
    ],
)
def test_other_ways_to_tell_the_time(fit, when):
    values = measures(48)
    analysis = fit(pd.concat([pd.DataFrame(when), values], axis=1)[::-1], kind="series", changes="log-return")
    assert_allclose(prepared(analysis), np.log(values).diff()[:0:-1], atol=1e-12)


@pytest.mark.parametrize("form", ["%d/%m/%y", "%m/%d/%Y", "%b-%y", "%YM%m"])
def test_months_are_not_taken_for_days(fit, form):
    table = measures(48).assign(when=MONTHS.strftime(form))[::-1]
    assert len(fit(table, where="when >= 1968-07").scores) == 30


def test_excluding_a_change_leaves_the_next_as_it_was():
    analysis = pca_dash.fit(YIELDS, kind="series", exclude_rows="10")
    assert_allclose(prepared(analysis), YIELDS.iloc[:, 1:].diff().drop([0, 9]), atol=1e-12)


def test_prices_of_unlike_size_are_offered_log_returns(fit):
    prices = YIELDS.assign(**{name: YIELDS[name] * 3**place + 3**place for place, name in enumerate(list(YIELDS)[1:])})
    assert {"kind": "series", "changes": "log-return"} in asked(fit(prices))
    assert "level" not in fit(prices, kind="series").sentences[0]


def test_a_change_over_a_long_time_is_named():
    notes = pca_dash.fit(YIELDS, kind="series", where="date != 2022").notes
    assert any("from 2021-12-31 to 2023-01-02" in note for note in notes)


def test_new_rows_of_several_series_are_refused():
    with pytest.raises(pca_dash.InputError, match="Keep one series"):
        pca_dash.fit(YIELDS, kind="series").project(pd.concat([YIELDS, YIELDS]))


def test_bands_are_put_in_order():
    table = GRAIN[BANDS].set_axis([f"wl{place + 1}" for place in range(len(BANDS))], axis=1)
    analysis = pca_dash.fit(table[sorted(table)], kind="spectra", derivative=1)
    assert analysis.variables == list(table)
    assert_allclose(prepared(analysis), savgol_filter(table, 11, 2, 1), atol=1e-12)
    assert_allclose(analysis.transform(table), analysis.scores, atol=1e-12)
    holed = pca_dash.fit(table.drop(columns=table.columns[20:40]), derivative=1)
    assert any("jumps from wl20 to wl41" in note for note in holed.notes)


def test_logs_take_the_place_of_stabilising_and_shares_are_no_counts():
    assert "stabilised" not in pca_dash.fit(GENES, kind="counts", log=True).account
    assert any("not whole: quartz" in note for note in pca_dash.fit(SAND, kind="counts").notes)


def test_an_ignored_date_gives_no_order():
    table = YIELDS.head(60)
    table = table.assign(entered=table.date.sample(frac=1, random_state=0).to_numpy())[["entered", *table]]
    analysis = pca_dash.fit(table, kind="series", ignore="entered")
    assert_allclose(prepared(analysis), YIELDS.iloc[:60, 1:].diff()[1:], atol=1e-12)


def test_a_filter_does_not_run_across_an_empty_band():
    table = GRAIN[BANDS].copy()
    table.loc[5:, "1500 nm"] = np.nan
    analysis = pca_dash.fit(table, derivative=1, window=5)
    whole = pd.DataFrame(savgol_filter(GRAIN[BANDS], 5, 2, 1), columns=BANDS)
    assert_allclose(prepared(analysis), whole[analysis.variables], atol=1e-12)
    assert any("1490 nm" in note and "too many gaps" in note for note in analysis.notes)


def test_level_slope_and_curvature():
    said = pca_dash.fit(YIELDS, kind="series", components=3).sentences
    assert [sentence.partition(":")[0] for sentence in said] == [
        "PC1 is the level",
        "PC2 is the slope",
        "PC3 is the curvature",
    ]
    tickers = YIELDS.set_axis(["date", *"ABCDEFGHIJ"], axis=1)
    assert "level" not in pca_dash.fit(tickers, kind="series").sentences[0]


@pytest.mark.parametrize(
    ("table", "kind"), [(GENES, "counts"), (SAND, "composition"), (GRAIN, "spectra"), (YIELDS, "series")]
)
def test_each_kind_is_offered_until_it_is_taken(fit, table, kind):
    assert [options for options in asked(fit(table)) if "kind" in options] == [{"kind": kind}]
    assert asked(fit(table, kind=kind)) == []


@pytest.mark.parametrize(
    "table",
    [
        answers(100, 60),
        measures(100, 16).assign(date=pd.date_range("2020", periods=100)),
        YIELDS.iloc[:60, 1:].T.set_axis(range(1960, 2020), axis=1),
    ],
)
def test_no_kind_is_offered_to_a_lookalike(fit, table):
    assert [options for options in asked(fit(table)) if "kind" in options] == []


def negative(table, column, row=3):
    return table.assign(**{column: table[column].where(table.index != row, -2)})


@pytest.mark.parametrize(
    ("table", "flags", "message"),
    [
        (negative(GENES, "gene0007"), "--kind counts", "gene0007 is -2 in S04"),
        (negative(SAND, "mica"), "--kind composition", "mica is -2 in row 4"),
        (negative(SAND, "mica"), "--log-column mica", "mica is -2 in row 4"),
        (negative(SAND, "mica"), "--weight mica", "mica is -2 in row 4"),
        (negative(YIELDS, "2 y"), "--changes log-return", "2 y is -2 in 2021-01-07"),
        (GRAIN, "--span 300:900", "run from 1100 to 2495"),
        (GRAIN, "--span 1200", "both its ends"),
        (GRAIN, "--window 10", "odd number"),
        (GRAIN, "--span 1200:1220 --derivative 1", "at most 5"),
        (SAND.assign(w=0), "--weight w", "75 with no weight in w"),
        (GRAIN, "--snv --log", "no logarithm"),
        (SAND, "--span 1:2", "named by their wavelengths"),
        (SAND, "--kind series", "needs a column of dates"),
        (pd.concat([YIELDS, YIELDS.assign(**{"1 y": 2.5})]), "--kind series", "such as 2021-01-04"),
        (SAND, "--kind composition --variable shore", "plain measurements"),
        (SAND, "--log-column shore", "shore is to have its logarithm"),
    ],
)
def test_input_that_does_not_suit_a_step(save, command, table, flags, message):
    code, _, error = command("fit", save(csv(table)), *flags.split())
    assert (code, message in error) == (2, True), error
