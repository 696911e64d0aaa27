"""A fit in blocks gives what a fit in memory does."""

import json
import subprocess
import time

import dask.dataframe as dd
import distributed
import numpy as np
import pandas as pd
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import pca_dash
from pca_dash.core.blockwise.factors import Factor
from pca_dash.tables import parts
from tests.harness import BIN
from tests.tables import csv, factors


def table(rows=3000, seed=0):
    """Its later rows have what the first lack: zeros, gaps, a category, and a variable that varies."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(np.exp(factors(rows, 7, seed=seed) / 4).round(5)).add_prefix("v")
    frame.loc[rows - 5, "v1"], frame.loc[: rows // 2, "v6"] = 0, 1.5
    frame.loc[rng.choice(np.arange(rows // 2, rows), rows // 30), "v2"] = np.nan
    site = np.where(np.arange(rows) < rows // 2, "north", rng.choice(["north", "south"], rows))
    return frame.assign(name=[f"r{row}x" for row in range(rows)], site=site, w=rng.uniform(0.1, 9, rows).round(3))


TABLE = table()
CASES = [
    {},
    {"standardise": False, "flip": 2, "components": 4},
    {"log": True, "pareto": True, "ignore": "w"},
    {"log_column": "v1", "missing": "mean", "weight": "w"},
    {"where": ["site = south", "v0 > 0.5"], "missing": "drop"},
    {"missing": "mean", "rotate": "promax", "components": 3, "component_name": "One"},
]


def in_parts(folder, frame=TABLE, kind="parquet", number=5):
    folder.mkdir()
    (folder / "_SUCCESS").write_text("done")
    for at, rows in enumerate(np.array_split(np.arange(len(frame)), number)):
        getattr(frame.iloc[rows], f"to_{kind}")(folder / f"part{at}.{kind}", index=False)
    return folder


def assert_same(large, whole):
    assert (large.account, large.variables) == (whole.account, whole.variables)
    assert (large.components, large.suggested_components) == (whole.components, whole.suggested_components)
    assert_allclose(large.eigenvalues, whole.eigenvalues, rtol=1e-10)
    pd.testing.assert_frame_equal(large.loadings, whole.loadings, atol=1e-8)
    pd.testing.assert_frame_equal(large.scores.compute(), whole.scores, atol=1e-7, check_index_type=False)


@pytest.mark.parametrize("options", CASES, ids=str)
def test_a_dask_frame(options):
    large, whole = pca_dash.fit(dd.from_pandas(TABLE, npartitions=11), **options), pca_dash.fit(TABLE, **options)
    assert_same(large, whole)
    pd.testing.assert_frame_equal(large.project(TABLE[-99:]), whole.project(TABLE[-99:]), atol=1e-7)


@pytest.mark.parametrize("kind", ["parquet", "csv", "one text", "one parquet"])
def test_files_and_folders(tmp_path, save, monkeypatch, kind):
    monkeypatch.setattr(parts, "BLOCK_BYTES", 50_000)
    monkeypatch.setattr(parts, "BLOCK_CELLS", 4000)
    path = {
        "one text": lambda: save("A title\n\n" + csv(TABLE, sep=";", decimal=",")),
        "one parquet": lambda: save(TABLE.to_parquet(row_group_size=1000)),
    }.get(kind, lambda: in_parts(tmp_path / "parts", kind=kind))()
    assert_same(pca_dash.fit(path, scheduler="local", **CASES[3]), pca_dash.fit(TABLE, **CASES[3]))


@given(st.lists(st.integers(0, 60), max_size=6), st.booleans(), st.sampled_from([0, 1e6]))
def test_factors_merge_wherever_the_rows_are_cut(cuts, is_weighted, offset):
    values, weights = factors(60, 5) + offset, np.random.default_rng(0).uniform(0.1, 5, 60) if is_weighted else None
    merged = Factor.of(values[:0], None)
    for rows in np.split(np.arange(60), sorted(cuts)):
        merged = merged.merged(Factor.of(values[rows], None if weights is None else weights[rows]))
    expected = np.cov(values - offset, rowvar=False, aweights=weights, ddof=0) * 60
    assert_allclose(merged.reduced.cross_product, expected, rtol=1e-7)


def test_the_command_writes_scores_levels_a_report_and_a_model(command, tmp_path):
    frame = table(60_000).dropna().reset_index(drop=True)
    frame.loc[40_000, "v3"] = 60
    folder, out, saved = in_parts(tmp_path / "parts", frame), tmp_path / "out", tmp_path / "a.pca"
    code, said, _ = command("fit", folder, "--scheduler", "local", "--log", "--json", "--out", out, "--save", saved)
    whole, found, scores = pca_dash.fit(frame, log=True), json.loads(said), pd.read_parquet(out / "scores")
    assert (code, found["rows"], found["suggested_components"]) == (0, len(frame), whole.suggested_components)
    assert_allclose([found["kmo"], found["bartlett"]["chi2"]], whole.adequacy[:2], rtol=1e-9)
    assert (scores.row.tolist(), scores.name.tolist()) == (list(range(1, len(frame) + 1)), frame.name.tolist())
    assert_allclose(scores[[*whole.scores, "t2", "q"]], whole.scores.join(whole.outliers[["t2", "q"]]), atol=1e-8)
    assert np.mean(scores.level.map({"usual": 0, "unusual": 1, "extreme": 2}) == whole.outliers.level) > 0.995
    assert f"<td>{frame.name[40_000]}</td>" in (out / "report.html").read_text()
    assert_allclose(pca_dash.load(saved).transform(frame[:9]), whole.scores[:9], atol=1e-9)
    assert b"r1x" not in saved.read_bytes()
    assert "mix the results" in command("fit", folder, "--scheduler", "local", "--out", folder)[2]


def test_a_year_that_is_the_same_within_each_part_is_not_fitted(tmp_path):
    folder = in_parts(tmp_path / "parts", TABLE.assign(year=np.repeat(range(2020, 2025), 600)))
    assert "year" not in pca_dash.fit(folder, scheduler="local").variables


def test_a_part_with_a_bad_cell_or_other_columns_is_named(command, tmp_path):
    folder = in_parts(tmp_path / "parts", kind="csv")
    TABLE[:50].astype({"v0": object}).assign(v0=[*TABLE.v0[:49], "oops"]).to_csv(folder / "part7.csv", index=False)
    notes = pca_dash.fit(folder, scheduler="local").notes
    assert "In part7.csv: Not a number, so read as a gap: “oops” (v0, row 50)." in notes
    TABLE[:50].rename(columns={"v0": "x"}).to_csv(folder / "part8.csv", index=False)
    code, _, error = command("fit", folder, "--scheduler", "local")
    assert (code, error.count("\n")) == (2, 1)
    assert "In part8.csv: Its columns are not those of the other parts: it lacks v0 and has x." in error


@pytest.mark.parametrize("flags", ["--missing pca", "--kind counts", "--clusters 3", "--transpose", "--derivative 0"])
def test_what_needs_all_rows_is_refused_by_name(command, flags):
    code, _, error = command("fit", "parts", "--scheduler", "local", *flags.split())
    assert (code, flags.split()[0] in error, "cannot be done in blocks" in error) == (2, True, True)


def test_many_gaps_are_not_dropped_unasked():
    with pytest.raises(pca_dash.InputError, match="--missing drop or --missing mean"):
        pca_dash.fit(dd.from_pandas(TABLE.assign(v0=TABLE.v0.mask(TABLE.index % 4 == 0)), npartitions=3))


def test_a_table_past_the_limit_is_pointed_here(command, save, monkeypatch):
    monkeypatch.setenv("PCA_DASH_MAX_CELLS", "100")
    assert "--scheduler local" in command("fit", save(csv(TABLE)))[2]


def test_the_local_cluster_listens_on_loopback_and_stops():
    from pca_dash.core.blockwise.running import cluster

    def listening():
        return {it.laddr.ip for it in psutil.Process().net_connections() if it.status == "LISTEN"}

    with cluster("local"):
        assert listening() == {"127.0.0.1"}
    assert not listening()


def test_a_worker_is_killed_in_mid_fit(tmp_path):
    frame = table(120_000)
    folder, on_loopback = in_parts(tmp_path / "parts", frame, "csv", 60), {"host": "127.0.0.1"}
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0", **on_loopback
        ) as ours,
        subprocess.Popen(
            [BIN / "pca-dash", "fit", folder, "--scheduler", ours.scheduler_address, "--json"], stdout=subprocess.PIPE
        ) as fitting,
    ):
        while sum(task.state == "memory" for task in list(ours.scheduler.tasks.values())) < 6:
            assert fitting.poll() is None
            time.sleep(0.005)
        psutil.Process(next(iter(ours.workers.values())).pid).kill()
        assert fitting.poll() is None
        found = json.loads(fitting.communicate(timeout=120)[0])
    assert_allclose(found["eigenvalues"], pca_dash.fit(frame).eigenvalues, rtol=1e-10)


def test_the_sample_is_even_and_large_when_the_fitted_rows_lie_in_few_parts():
    frame = dd.from_pandas(table(12_000).assign(at=np.arange(12_000) / 7), npartitions=1)
    frame = frame.repartition(divisions=[0, *range(9000, 12_000, 30), 11_999])
    large = pca_dash.fit(frame, ignore="at", missing="drop")
    assert large.sample.dataset.rows == large.sample.model.size


def test_files_that_are_passed_over_are_named(tmp_path):
    folder = in_parts(tmp_path / "parts", kind="csv")
    (folder / "part0.csv").rename(folder / "licenses_2020.csv")
    (folder / "README.md").write_text("About")
    (folder / "z.parquet").touch()
    large = pca_dash.fit(folder, scheduler="local")
    assert "of 3,000 rows" in large.account
    assert "Passed over README.md and z.parquet, as empty or no table." in large.notes


PLAIN = TABLE[["v0", "v3", "v4", "v5"]][:600]


@pytest.mark.parametrize("rows", [slice(0, 199), slice(400, 599), slice(210, 599, 3)])
def test_a_code_for_a_gap_holds_in_every_part(tmp_path, save, rows):
    frame = PLAIN.copy()
    frame.loc[rows, "v3"] = -999
    large = pca_dash.fit(in_parts(tmp_path / "parts", frame, "csv", 3), scheduler="local", missing="mean")
    assert_same(large, pca_dash.fit(save(csv(frame)), missing="mean"))


@pytest.mark.parametrize(
    ("frame", "said"),
    [
        (PLAIN.assign(v3=[f"{v} {'kg' if at < 400 else 'g'}" for at, v in enumerate(PLAIN.v3)]), "scales may differ"),
        (PLAIN.astype(object).mask(PLAIN > 2, "-"), "--dashes zero or --dashes gap"),
        (pd.concat([PLAIN, PLAIN.sum().to_frame().T]), "the total of all the others"),
    ],
    ids=["units", "dashes", "grand total"],
)
def test_what_only_the_whole_table_could_settle_is_refused(tmp_path, frame, said):
    with pytest.raises(pca_dash.InputError, match=said):
        pca_dash.fit(in_parts(tmp_path / "parts", frame, "csv", 3), scheduler="local")


def test_dasks_own_parts_keep_their_order(tmp_path):
    dd.from_pandas(TABLE, npartitions=12).to_parquet(tmp_path)
    assert_same(pca_dash.fit(tmp_path, scheduler="local"), pca_dash.fit(TABLE))
