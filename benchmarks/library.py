"""The API, the exports and the command, against pandas and scikit-learn."""

import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import pca_dash
from benchmarks import measure
from benchmarks.make_table import make_table
from benchmarks.measure import milliseconds, race
from pca_dash.exports.files import Results
from tests.harness import BIN, Dashboard, chromium, local

USUAL_SCRIPT = """
import sys, pandas
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
table = pandas.read_csv(sys.argv[1]).select_dtypes("number").dropna()
print(PCA().fit(StandardScaler().fit_transform(table)).explained_variance_ratio_)
"""
DRAWN = "() => document.querySelectorAll('.js-plotly-plot .trace').length >= 4 && performance.now()"
PEAK = """
import pathlib, re, sys, pca_dash
pca_dash.fit(sys.argv[1]).outliers
print(int(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1]) / 1e3)
"""


def usual_fit(table):
    return PCA(2).fit_transform(StandardScaler().fit_transform(table))


def _reading_and_fitting(path, shape):
    frame, dataset = pd.read_csv(path).select_dtypes("number").copy(), pca_dash.read(path)
    array = frame.to_numpy()

    fit_target = 4 if shape[0] >= 100_000 else 2 * (shape[0] > 178)

    def fits(theirs, ours):
        return race(lambda: usual_fit(theirs), lambda: pca_dash.fit(ours(), components=2).scores, target=fit_target)

    measure.row(
        measure.shape_name(*shape),
        race(lambda: pd.read_csv(path), lambda: pca_dash.read(path), target=shape[0] * shape[1] > 1e6),
        fits(frame, lambda: replace(dataset)),  # a copy, which has no results to remember
        fits(frame, lambda: frame),
        fits(array, lambda: array),
    )


def _awkward(seed, folder):
    table = make_table(100_000, 50, seed)
    clean, dirty, commas, noted = (Path(folder, f"{name}.csv") for name in ("clean", "dirty", "commas", "noted"))
    lines = measure.write_csv(table, clean).read_text().splitlines()
    commas.write_text("\n".join(lines).replace(",", ";").replace(".", ","))
    noted.write_text("\n".join([*lines, "", "Source: our own measurements"]))
    lines[70_000] = lines[70_000].rpartition(",")[0] + ",broken"
    dirty.write_text("\n".join(lines))
    measure.heading("100,000 x 50", "Theirs / ours, ms")
    for name, path in (("a footnote", noted), ("one dirty cell", dirty), ("decimal commas", commas)):
        measure.row(
            f"`read_csv` of the clean file / `read` with {name}",
            race(lambda: pd.read_csv(clean), partial(pca_dash.read, path), 0.8),
        )
    whole = table.select_dtypes("number")
    gappy = whole.mask(np.random.default_rng(seed).random(whole.shape) < 0.05)
    twenty = race(lambda: [usual_fit(whole) for _ in range(20)], lambda: pca_dash.fit(gappy, components=2), 3)
    measure.row("Twenty scikit-learn fits / a fit that fills 5% gaps", twenty)


def _results(path):
    """Milliseconds for each result and export, each from a fit that has computed nothing else."""
    dataset = pca_dash.read(path)
    frame = dataset.to_frame()

    def timed(work):
        analysis = pca_dash.fit(replace(dataset), components=5)
        return milliseconds(lambda: work(analysis), repeats=1)

    asked = {
        name: lambda analysis, name=name: getattr(analysis, name)
        for name in ("suggested_components", "notes", "outliers", "associations")
    }
    asked |= {
        f"{name}()": lambda analysis, name=name: getattr(analysis, name)()
        for name in ("reconstruct", "varimax", "bootstrap", "to_sklearn")
    }
    asked |= {"project()": lambda analysis: analysis.project(frame), "figures.biplot()": pca_dash.figures.biplot}
    for name in Results(pca_dash.fit(dataset)).names():
        asked[name] = lambda analysis, name=name: sum(map(len, Results(analysis).write(name)))
    times = {f"`{name}`": timed(work) for name, work in asked.items()}
    return times | {"`pca-dash fit`": _command([BIN / "pca-dash", "fit", path], repeats=1)}


def _command(arguments, repeats=5):
    return milliseconds(lambda: subprocess.run(arguments, check=True, capture_output=True), repeats)


def _start_up(path, folder):
    measure.heading("Start-up and writing", "ms")
    theirs, ours = _command([sys.executable, "-c", USUAL_SCRIPT, path]), _command([BIN / "pca-dash", "fit", path])
    measure.row("A pandas and scikit-learn script / `pca-dash fit`, 178 x 13", measure.versus(theirs, ours, 2))
    with chromium() as browser:
        started = time.perf_counter()
        with local(folder) as server:
            measure.row("`pca-dash`, until it answers", 1000 * (time.perf_counter() - started))
            page = Dashboard(browser, server.url).page
            drawn = page.wait_for_function(DRAWN)
            measure.row(
                "First page load with an empty cache, until the four views are drawn", float(drawn.json_value())
            )


def _growth(seed):
    measure.heading("Ten times the rows, 20 variables", "100,000", "1,000,000", "Growth")
    found = []
    for rows in (100_000, 1_000_000):
        with measure.table_file(rows, 20, seed) as path:
            peak = float(subprocess.check_output([sys.executable, "-c", PEAK, path]))
            found.append((milliseconds(lambda: pca_dash.fit(path, components=5).outliers), peak))
    for name, small, large in zip(("Read, fit and outliers, ms", "Peak MB of that process"), *found, strict=True):
        measure.row(name, small, large, f"{large / small:.1f}x")


def run(seed, shapes):
    measure.heading("Theirs / ours, ms", "`read`", "`fit` of a Dataset", "of a DataFrame", "of an array")
    for shape in shapes or measure.SHAPES:
        with measure.table_file(*shape, seed) as path:
            _reading_and_fitting(path, shape)
    with tempfile.TemporaryDirectory() as folder:
        _awkward(seed, folder)
        with measure.table_file(178, 13, seed) as path:
            _start_up(path, folder)
            _results(path)  # so that no import is timed below
        analysis, target = pca_dash.fit(make_table(1_000_000, 20, seed), components=5), Path(folder, "scores.csv")

        def write_scores():
            with target.open("wb") as file:
                file.writelines(Results(analysis).write("scores.csv"))

        write_scores()
        same = pd.read_csv(target)
        measure.row(
            "`to_csv` / `scores.csv`, 1,000,000 x 20",
            race(lambda: same.to_csv(target, index=False), write_scores, 2, repeats=1),
        )
    _growth(seed)
    columns = {}
    for shape in shapes or [(178, 13), (1_000_000, 20), (200, 20_000)]:
        with measure.table_file(*shape, seed) as path:
            columns[measure.shape_name(*shape)] = _results(path)
    measure.table("Five components, ms", columns)
