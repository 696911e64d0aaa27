"""Tables whose repeats or blanks could pass for a design, a slipped line or nothing to fit."""

import numpy as np
import pandas as pd

import pca_dash
from tests.tables import csv, factors, orchard


def test_two_spaces_are_a_gap_where_one_parts_the_cells(read):
    table = orchard().drop(columns="tree")
    table.loc[[3, 9], "girth"] = None
    found = read(table.to_csv(index=False, sep=" ")).to_frame()
    assert (len(found), found.girth.isna().sum(), found.tilt[3]) == (24, 2, table.tilt[3])


def test_a_quarterly_balance_in_a_monthly_table_is_a_variable(fit):
    table = pd.DataFrame(factors(120, 4).round(2)).add_prefix("v")
    analysis = fit(table.assign(balance=np.repeat((1000 * factors(40, 1)[:, 0]).round(), 3).astype(int)))
    assert ("balance" in analysis.loadings.index, analysis.questions) == (True, [])


def test_repeated_rows_are_no_design(fit):
    ratings = pd.DataFrame(np.random.default_rng(3).integers(0, 21, (9, 7)) * 5, columns=list("abcdefg"))
    assert len(fit(pd.concat([ratings] * 11)).loadings) == 7


def test_sums_are_found_among_fewer_rows_than_columns(read):
    parts = pd.DataFrame(np.random.default_rng(0).integers(100, 9000, (10, 6)), columns=list("abcdef"))
    table = parts.eval("g = a + c + e\nh = b + d + f\ni = a + b\nj = c + d\nk = e + f")
    (question,) = read(csv(table)).questions
    assert question.options == {"supplementary": tuple("ghijk")}


def test_rows_without_any_value_do_not_hide_the_others():
    values = factors(100, 5)
    values[40:] = np.nan
    values[np.arange(40), np.arange(40) % 5] = np.nan
    assert pca_dash.fit(values, components=2).scores.dropna().shape == (40, 2)


def test_years_and_months_with_longer_names_are_asked_about(fit):
    rng = np.random.default_rng(0)
    table = orchard(200).assign(
        ratingYear=rng.integers(2004, 2024, 200), ratingMonth=rng.integers(1, 13, 200), last=factors(200, 1)
    )
    (question,) = fit(table).questions
    assert question.options == {"variable": ("ratingYear", "ratingMonth")}
