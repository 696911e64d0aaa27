"""Clusters, named groups and their profiles."""

import io
import json
import runpy

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

import pca_dash
from pca_dash.exports.files import Results, write_folder
from tests.conftest import REFERENCE
from tests.tables import csv, factors, orchard


def blobs(rows, number, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.choice(number, rows, p=np.arange(2, number + 2) / sum(range(2, number + 2)))
    return np.eye(6)[truth] * 7 + rng.normal(size=(rows, 6)), truth


def test_clusters_agree_with_r(r):
    analysis = pca_dash.fit(REFERENCE / "swiss.csv", supplementary="Fertility", components=3, clusters=3)
    assert adjusted_rand_score(analysis.groups.cluster, r["swiss"]["clusters"]) == 1
    assert_allclose(analysis.clusters.silhouette, r["swiss"]["silhouette"])
    assert analysis.groups.cluster.value_counts().index.tolist() == ["1", "2", "3"]


@pytest.mark.parametrize(("rows", "number"), [(60, 2), (400, 3), (30_000, 5)])
def test_the_number_is_found_and_the_fit_is_tight(rows, number):
    table, truth = blobs(rows, number)
    analysis = pca_dash.fit(table, components=5, standardise=False, clusters="auto")
    assert adjusted_rand_score(analysis.groups.cluster, truth) > 0.98
    inertia = (analysis.scores - analysis.scores.groupby(analysis.groups.cluster).transform("mean")) ** 2
    assert inertia.sum(axis=None) < 1.001 * KMeans(number, n_init=10, random_state=0).fit(analysis.scores).inertia_


@pytest.mark.parametrize("rows", [40, 300, 8000])
def test_one_cloud_has_none(rows):
    found = [pca_dash.fit(factors(rows, 6, seed=seed), components=3, clusters="auto") for seed in range(5)]
    assert [analysis.clusters.sizes for analysis in found] == [[rows]] * 5
    assert list(found[0].groups) == []


def test_more_clusters_than_rows():
    with pytest.raises(pca_dash.InputError, match="at most 4 clusters"):
        pca_dash.fit(factors(5, 3), clusters=9)


def test_clusters_are_groups_like_any_other(wine, tmp_path):
    wine.loc[5, "ash"] = np.nan
    analysis = pca_dash.fit(wine, components=3, clusters=3, cluster_name=["Light", "", "=Dark"], flip=1)
    groups = analysis.groups.cluster
    means = wine.drop(columns="cultivar").groupby(groups).mean().T
    assert_allclose(analysis.profile("cluster").loc[means.index, means.columns], means)
    assert list(analysis.profile("cluster").loc["rows"]) == analysis.clusters.sizes
    crossed = pd.crosstab(wine.cultivar, groups)
    assert_allclose(analysis.cross_table("cluster", "cultivar")[crossed.columns], crossed)
    assert analysis.association_p_values.loc["cluster"].isna().all()
    assert [trace.name for trace in pca_dash.figures.scores(analysis).data] == ["Light", "2", "=Dark"]

    write_folder(Results(analysis), tmp_path, [], lambda _: None)
    mine = pd.read_csv(tmp_path / "my-table.csv")
    assert list(mine)[1 : len(wine.columns) + 2] == [*wine, "cluster"]
    assert list(mine.cluster.dropna().str.lstrip("'")) == list(groups)
    assert list(runpy.run_path(str(tmp_path / "reproduce.py"))["clusters"]) == list(analysis.clusters.codes + 1)
    assert "By cluster" in (tmp_path / "report.html").read_text()


def test_a_rule_on_a_cluster_refits_its_rows(wine):
    members = pca_dash.fit(wine, clusters=3).groups.cluster == "2"
    analysis = pca_dash.fit(wine, clusters=3, where="cluster = 2")
    assert_allclose(analysis.eigenvalues, pca_dash.fit(wine[members]).eigenvalues)


def test_named_groups(save, command):
    path = save(csv(orchard().assign(cluster=list("xyz") * 8)))
    flags = "--named-group", "a=b=1-4", "--named-group", "Late=5-12", "--clusters", 2
    assert json.loads(command("fit", path, *flags, "--json")[1])["groups"][:2] == ["cluster (2)", "named group"]
    analysis = pca_dash.fit(path, named_group=["a=b=1-4", "Late=5-12"], where="named group != Late")
    assert list(analysis.groups["named group"]) == ["a=b"] * 4 + ["(the rest)"] * 12
    with pytest.raises(pca_dash.InputError, match="past the end"):
        pca_dash.fit(path, named_group="Far=99")


def test_a_wide_table_of_ones_own_keeps_every_number():
    table = pd.DataFrame(factors(10, 400)).add_prefix("v ").assign(name=list("abcdefghij"))
    written = b"".join(Results(pca_dash.fit(table)).write("my-table.csv"))
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(written))[list(table)], table)


def test_my_table_keeps_my_headers(wine):
    analysis = pca_dash.fit(wine.assign(status=["a", "b"] * 89))
    header = b"".join(Results(analysis).write("my-table.csv")).decode("utf-8-sig").splitlines()[0].split(",")
    assert header[len(wine.columns) + 1 :][:2] == ["status", "status (2)"]
