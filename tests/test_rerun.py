"""The same settings on a new file."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import pca_dash
from tests.tables import csv, factors, intensities, measures, orchard

TREES = orchard(90).assign(shade=measures(90).a)


def said(analysis):
    return " ".join(analysis.changes)


def test_choices_hold_and_the_changes_are_said(command, save, tmp_path):
    march, april = (
        save(csv(TREES[:60])),
        save(csv(TREES[:1:-1].drop(columns="shade").assign(rain=measures(88).b)), "b.csv"),
    )
    flags = "--log-column height --supplementary shade --named-group Odd=1-4 --exclude-rows 10 --component-name Size"
    command(
        "fit", march, *flags.split(), "--where", "fruit>20000", "--figure", "title=Trees", "--save", tmp_path / "a.pca"
    )
    found = json.loads(
        command("fit", april, "--like", tmp_path / "a.pca", "--ignore", "rain", "--save", tmp_path / "b.pca", "--json")[
            1
        ]
    )
    changes, again = " ".join(found["changes"]), pca_dash.load(tmp_path / "b.pca")
    assert "gained 30 rows (Tree L89, " in changes
    assert "lost 2 rows (Tree A0 and Tree B1)" in changes
    assert "Columns lost: shade. Columns gained, and not fitted: rain." in changes
    assert "the group Odd, for 2 rows that cannot be found; the role of shade" in changes
    names = again.dataset.to_frame().tree
    assert set(names[again.groups.index[again.groups["named group"] == "Odd"]]) == {"Tree C2", "Tree D3"}
    assert "Tree J9" not in set(names[again.index])
    assert (again.options.log_column, again.options.where) == (("height",), ("fruit>20000",))
    assert again.component_names[0] == "Size"
    assert "Trees" in pca_dash.figures.scores(again).to_json()


@given(st.integers(0, 500), st.sets(st.integers(1, 3)), st.sampled_from([None, "varimax"]))
def test_signs_follow_the_earlier_ones_and_the_turn_is_the_angle(seed, flip, rotate):
    table = pd.DataFrame(factors(400, 7, seed=seed)).add_prefix("v")
    before = pca_dash.fit(table[:200], components=3, flip=sorted(flip), rotate=rotate)
    after = pca_dash.fit(table[200:], like=before)
    old, new = (it.loadings / np.linalg.norm(it.loadings, axis=0) for it in (before, after))
    for name in new:
        cosines = old.T @ new[name]
        if abs(cosines[name]) > 0.9:
            degrees = np.degrees(np.arccos(cosines[name]))
            assert f"{name} by {degrees:.{int(degrees < 9.95)}f}°" in said(after)


def test_names_follow_components_that_change_places():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 3)), columns=list("abc"))
    before = pca_dash.fit(table * [9, 4, 1], standardise=False, component_name=["A", "B"], flip=1)
    after = pca_dash.fit(table * [4, 9, 1], like=before)
    assert list(after.component_names) == ["B", "A"]
    assert after.loadings.A.a < -0.9
    assert "B (which was PC2)" in said(after)
    mixed = table.assign(a=table.a + table.b, b=table.a + 0.5 * table.b) * [4, 4, 0.1]
    assert "the name B, since no component is like that one" in said(pca_dash.fit(mixed, like=before))


def test_clusters_keep_their_names_when_their_sizes_change():
    def table(*sizes):
        centres = np.repeat([[0, 0, 0], [9, 0, 9], [0, 9, 9]], sizes, axis=0)
        return pd.DataFrame(centres + np.random.default_rng(1).normal(size=centres.shape), columns=list("abc"))

    before = pca_dash.fit(table(60, 40, 20), clusters=3, cluster_name=["Low", "East"], where="cluster != 3")
    after = pca_dash.fit(table(30, 50, 70), like=before)
    assert after.groups.cluster.tolist() == ["Low"] * 30 + ["East"] * 50


@pytest.mark.parametrize("labels", [None, ["same"] * 30 + list("abcdefghij") * 3])
def test_rows_without_a_label_of_their_own_are_found_by_their_values(labels):
    table = measures().assign(name=labels) if labels else measures()
    before = pca_dash.fit(table, named_group="Mine=2,5", label=labels and "name")
    after = pca_dash.fit(table[::-1], like=before)
    assert sorted(after.groups.index[after.groups["named group"] == "Mine"]) == [1, 4]


def test_the_reading_holds_and_gives_way_where_it_cannot(save):
    table = pd.DataFrame(factors(40, 3) + 20).round(3).add_prefix("v")
    spelt = csv(table, sep="\t", decimal=",", float_format="%.3f")
    before = pca_dash.fit(save("a\tb\tc\n" + spelt), skip=1, decimal=",")
    for content in ("x\ty\tz\n" + spelt, spelt, csv(table)):
        assert_allclose(pca_dash.fit(save(content, "new.csv"), like=before).dataset.numbers, table)


def test_a_transposed_table_may_gain_samples(save):
    table = intensities(samples=9).assign(peak=[f"P{at}x" for at in range(120)])
    before = pca_dash.fit(save(csv(table.drop(columns="S9"))), transpose=True, log=True, exclude="S2")
    after = pca_dash.fit(save(csv(table), "new.csv"), like=before)
    assert after.account.startswith("8 of 9 rows · 120 variables")
    assert "gained 1 row (S9)" in said(after)


def test_a_guessed_role_holds_where_the_guess_would_change(fit):
    before = fit(measures().assign(plot=measures(seed=3).a))
    design = measures().assign(plot=np.repeat([1, 2, 3, 4], 15))
    assert "plot" not in fit(design).variables
    assert "plot" in fit(design, like=before).variables


def test_a_file_without_data_gives_its_settings_too(tmp_path):
    before = pca_dash.fit(TREES, log_column="height", flip=1, ignore="tilt")
    before.save(tmp_path / "a.pca", data=False)
    after = pca_dash.fit(TREES, like=tmp_path / "a.pca", variable="tilt", ignore="shade")
    assert after.variables == ["height", "girth", "fruit", "tilt"]
    assert_allclose(pca_dash.fit(TREES, like=tmp_path / "a.pca").scores, before.scores)


def test_another_table_altogether_is_refused(wine):
    with pytest.raises(pca_dash.InputError, match="none of the columns"):
        pca_dash.fit(wine, like=pca_dash.fit(TREES))


def test_a_column_that_counts_the_rows_does_not_tell_which_is_which(fit):
    before = fit(measures().assign(id=range(1, 61)), exclude_rows="3-5")
    assert sorted(set(range(60)) - set(fit(measures()[::-1].assign(id=range(1, 61)), like=before).index)) == [
        55,
        56,
        57,
    ]
    after = fit(measures(seed=5).assign(id=range(1, 61)), like=before)
    assert (len(after.index), "no longer apply: the excluded rows" in said(after)) == (60, True)


def test_an_analysis_of_a_frame_reads_the_next_file_by_the_usual_rules(fit, tmp_path):
    pca_dash.fit(TREES).save(tmp_path / "a.pca")
    table = csv(TREES) + f"Total,,{','.join(map(str, TREES.sum(numeric_only=True)))}\n"
    assert fit(table, like=tmp_path / "a.pca").dataset.rows == 90


def test_a_label_that_comes_again_does_not_spread_a_choice():
    before = pca_dash.fit(TREES, exclude_rows="1", label="tree")
    after = pca_dash.fit(pd.concat([TREES, TREES[:3].assign(girth=29.5)], ignore_index=True), like=before)
    assert (str(after.options.exclude_rows), "gained 3 rows" in said(after)) == ("1", True)


def test_a_rule_outlasts_a_month_in_which_it_leaves_nothing_out():
    before = pca_dash.fit(TREES, where="soil != clay")
    between = pca_dash.fit(TREES[TREES.soil != "clay"], like=before)
    assert "No row has 'clay' in soil" in " ".join(between.notes)
    assert pca_dash.fit(TREES, like=between).account == before.account


def test_what_a_file_without_data_could_not_hold_is_said(tmp_path):
    pca_dash.fit(TREES, exclude="Tree A0", named_group="Odd=3-5", where="tilt>-9").save(tmp_path / "a.pca", data=False)
    after = pca_dash.fit(TREES, like=tmp_path / "a.pca", where="tilt>-8")
    assert "the excluded rows and the named groups, which were not saved" in said(after)
    assert "the earlier choice of where" in said(after)
