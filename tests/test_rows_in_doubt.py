"""Which rows are data, and which are headers, summaries or another table."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_dash
from tests.tables import answers, asked, csv, intensities, measures, orchard, with_column

N = 60
MEASURES = measures(N)
NAMES = list(MEASURES)


def test_a_row_named_total_is_judged_by_its_numbers(fit):
    table = with_column([*(f"R{row}" for row in range(N - 1)), "Total"], 0)
    table.loc[N - 1, NAMES] = MEASURES.loc[MEASURES.sub(50).abs().min(axis=1).idxmax()] + 0.5
    assert (fit(table).dataset.rows, asked(fit(table))) == (N, [{"drop_totals": True}])
    assert fit(table, drop_totals=True).dataset.rows == N - 1


@pytest.mark.parametrize("statistic", ["sum", "mean"])
def test_summaries_in_any_language(fit, statistic):
    table = with_column([f"町{row}" for row in range(N)], 0)
    text = csv(table) + ",".join(["全体", *map(str, MEASURES.agg(statistic).round(3))])
    assert_allclose(fit(text).eigenvalues, fit(table).eigenvalues)
    assert "全体" in fit(text).notes[-1]


def test_subtotals_in_any_language_all_the_way_down(fit):
    table = with_column([f"町{row}" for row in range(N)], 0)
    parts = [pd.concat([part, part.sum().to_frame().T.assign(κ="小計")]) for _, part in table.groupby(table.index // 4)]
    assert_allclose(fit(pd.concat(parts)).eigenvalues, fit(table).eigenvalues)


def test_a_row_of_codes_under_the_header(fit):
    header, *rows = intensities().rename("m{}".format).to_csv(index_label="名").splitlines()
    text = "\n".join([header, "処理,1,1,1,1,2,2,2,2", *rows])
    analysis = fit(text)
    assert (len(analysis.scores), analysis.model.groups) == (8, ["処理"])
    assert {"header": 1} in asked(analysis)
    assert fit(text, header=1).dataset.rows == 121


@pytest.mark.parametrize("second", ["1,2,3,4,5", "2019,2020,2019,2020,2019"])
def test_a_second_header_of_numbers(fit, second):
    header, *rows = csv(MEASURES).splitlines()
    assert_allclose(fit("\n".join([header, second, *rows])).eigenvalues, fit(MEASURES).eigenvalues)


@pytest.mark.parametrize("columns", [2, 4, 8])
@pytest.mark.parametrize("rows", [8, 400])
def test_a_second_table_below(fit, rows, columns):
    lower = measures(30, columns, seed=5).rename(columns=str.upper).rename("m{}".format)
    text = f"{csv(orchard(rows))}\nWeather\n{lower.to_csv(index_label='month')}".replace("month,", "month,place,")
    text = text.replace("\nm", "\nx,m").replace("x,month", "month")
    analysis = fit(text)
    assert_allclose(analysis.eigenvalues, fit(orchard(rows)).eigenvalues)
    assert fit(text, **asked(analysis)[0]).variables == list(lower)


def test_the_same_names_in_another_order_are_another_table(fit):
    text = csv(MEASURES) + csv(MEASURES[list("abdce")])
    assert fit(text).dataset.rows == N
    assert {"lower_tables": "join"} not in asked(fit(text))
    with pytest.raises(pca_dash.InputError, match="another order"):
        fit(text, lower_tables="join")


def test_the_same_header_after_a_blank_line(fit):
    text = f"{csv(MEASURES)}\n{csv(MEASURES[:9])}"
    assert (fit(text).dataset.rows, asked(fit(text))) == (N + 9, [{"lower_tables": "drop"}])
    assert fit(text, lower_tables="drop").dataset.rows == N


def test_short_lines(fit):
    lines = csv(orchard(40)).splitlines()
    cut_short, slid = lines[5].rpartition(",")[0], ",".join(np.delete(lines[9].split(","), 2))
    dataset = fit("\n".join([*lines[:5], cut_short, *lines[6:9], slid, *lines[10:]])).dataset
    assert dataset.texts["tree"].to_pylist() == orchard(40).tree.drop(8).tolist()
    assert (dataset.values("fruit")[4], dataset.columns["tilt"].gaps) == (orchard(40).fruit[4], 1)
    assert "1 line with too few fields (10)" in " ".join(dataset.notes)
    alike = csv(MEASURES) + "50.5,49.5,51.5,50\n"
    assert (fit(alike).dataset.rows, asked(fit(alike))) == (N, [{"keep_short_lines": True}])
    assert fit(alike, keep_short_lines=True).dataset.rows == N + 1


@pytest.mark.parametrize("rows", [30, 30_000])
def test_subtotals_far_apart(fit, rows):
    table = measures(rows).rename("r{}".format).reset_index()
    halves = [
        part
        for half in (table[: rows // 2], table[rows // 2 :])
        for part in (half, half[NAMES].sum().to_frame().T.assign(index="Razem"))
    ]
    assert fit(pd.concat(halves)).dataset.rows == rows


def test_stray_quote_marks_among_words(fit):
    lines = csv(answers().map(lambda step: "abcde"[step - 1] * 3)).splitlines()
    lines[10], lines[40] = f'"{lines[10]}', f'"{lines[40]}'
    with pytest.raises(pca_dash.InputError, match="quote mark on line 11"):
        fit("\n".join(lines))


def test_closing_extremes_need_no_known_name(fit):
    table = pd.concat([MEASURES.rename(index="r{}".format), MEASURES.agg(["min", "max"]).set_axis(["最小", "最大"])])
    assert len(fit(table.rename_axis("name").reset_index()).scores) == N


def test_small_counts_are_not_taken_for_their_own_mean(fit):
    for seed in range(150):
        counts = pd.DataFrame(np.random.default_rng(seed).poisson(1.2, (16, 4)), columns=list("wxyz"))
        assert len(fit(counts.rename(index="site {}".format).rename_axis("name").reset_index()).scores) == 16


@pytest.mark.parametrize("failed", ["ND,ND,<LOD,BDL", "n.a.,lost,broken,n.a."])
def test_a_row_of_failed_measurements_heads_no_table(fit, failed):
    lines = csv(MEASURES.iloc[:, :4]).splitlines()
    assert len(fit("\n".join([*lines[:9], failed, *lines[9:]])).scores) == N


def test_a_header_needs_only_name_the_numbers(fit):
    scratch = pd.DataFrame([[f"note {row}"] * 7 for row in range(N)], columns=[""] * 7)
    assert fit(pd.concat([MEASURES, scratch], axis=1)).variables == NAMES
