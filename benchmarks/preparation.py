"""The kinds of data and categories: against DESeq2, FactoMineR and prince, against bare calls, and on the page."""

import importlib.util
import subprocess
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import savgol_filter

import pca_dash
from benchmarks import measure
from benchmarks.make_table import make_table
from benchmarks.measure import milliseconds, painted, race, versus
from pca_dash.core.preprocess.changes import Changes
from pca_dash.core.preprocess.counts import SizeFactors, Stabilise
from pca_dash.core.preprocess.keep import MostVariable
from pca_dash.core.preprocess.log_ratios import LogRatios
from pca_dash.core.preprocess.spectra import NormalVariates, SavitzkyGolay
from tests.harness import BIN, Dashboard, chromium, local

DESEQ2 = """suppressMessages(library(DESeq2)); x <- t(as.matrix(x[-1])); work <- function() {
  v <- vst(x); prcomp(t(v[order(-rowVars(v))[1:500], ])) }"""
FACTOMINER = "work <- function() FactoMineR::FAMD(x[-1], ncp = 2, graph = FALSE)"
CATEGORIES = ["shop", "region", "plan"]


def counts(rows, columns, seed):
    rng = np.random.default_rng(seed)
    means = rng.lognormal(4, 2, columns) * np.exp(rng.normal(size=(rows, 2)) @ rng.normal(0, 0.2, (2, columns)))
    reads = rng.poisson(means * rng.uniform(0.5, 2, (rows, 1)) * rng.gamma(20, 0.05, means.shape))
    return _labelled(pd.DataFrame(reads).add_prefix("gene"))


def spectra(rows, columns, seed):
    rng, places = np.random.default_rng(seed), np.linspace(0, 1, columns)
    bands = np.exp(-(((places - rng.random((6, 1))) / 0.05) ** 2))
    values = rng.uniform(0.5, 1, (rows, 6)) @ bands * rng.normal(1, 0.1, (rows, 1)) + rng.normal(
        1, 0.002, (rows, columns)
    )
    return _labelled(pd.DataFrame(values.round(5), columns=[f"{400 + place} nm" for place in range(columns)]))


def series(rows, columns, seed):
    steps = make_table(rows, columns, seed).select_dtypes("number")
    table = ((steps - steps.mean()) / steps.std()).cumsum().round(3)
    table.insert(0, "time", pd.date_range("2020", periods=rows, freq="min"))
    return table


def mixed(rows, columns, seed):
    rng, table = np.random.default_rng(seed), make_table(rows, columns, seed).select_dtypes("number")
    levels = {name: rng.choice(list("abcdefgh")[:size], rows) for name, size in zip(CATEGORIES, (3, 5, 8), strict=True)}
    return _labelled(table.assign(**levels))


def _labelled(table):
    return pd.concat([pd.Series([f"s{row}" for row in range(len(table))], name="sample"), table], axis=1)


def _in_r(code, path, repeats):
    """Of the work alone, without starting R or reading the file. NaN if its package is not installed."""
    timing = f"cat(1000 * min(replicate({repeats}, system.time(work())[3])))"
    script = f"x <- read.csv('{path}', stringsAsFactors = TRUE); {code}; {timing}"
    return float(subprocess.run(["Rscript", "-e", script], capture_output=True, text=True).stdout or "nan")


def _fit(dataset, **options):
    return milliseconds(lambda: pca_dash.fit(replace(dataset), components=2, **options).scores)  # a copy has no cache


def _with_prince(table):
    if not importlib.util.find_spec("prince"):
        return np.nan
    import prince

    return milliseconds(lambda: prince.FAMD(n_components=2).fit_transform(table.iloc[:, 1:]), 3)


def _against_other_tools(seed, path):
    measure.heading("Theirs / ours, ms", "Against", "Fit and scores")
    for shape in (8, 20_000), (60, 30_000), (500, 20_000):
        theirs = _in_r(DESEQ2, measure.write_csv(counts(*shape, seed), path), 1 if shape[0] > 100 else 3)
        ours = _fit(pca_dash.read(path), kind="counts")
        measure.row(f"Counts, {measure.shape_name(*shape)}", "DESeq2", versus(theirs, ours, 5))
    for shape in (300, 5), (20_000, 20), (300_000, 20):
        table = mixed(*shape, seed)
        times = {"FactoMineR": _in_r(FACTOMINER, measure.write_csv(table, path), 1 if shape[0] > 1e5 else 3)}
        times["prince"] = _with_prince(table)
        faster = min(times, key=lambda tool: np.nan_to_num(times[tool], nan=np.inf))
        ours = _fit(pca_dash.read(path), variable=CATEGORIES)
        measure.row(f"FAMD, {measure.shape_name(*shape)} and 16 levels", faster, versus(times[faster], ours, 2))


def _size_factors(x):
    logs = np.log(x[:, x.min(0) > 0])
    return x / np.exp(np.median(logs - logs.mean(0), axis=1))[:, None]


def _log_ratios(x):
    logs = np.log(x)
    return logs - logs.mean(1, keepdims=True)


STEPS = {
    "Size factors": (_size_factors, lambda x: SizeFactors.fit(x).apply(x)),
    "Stabilising, with a given trend": (
        lambda x: np.log2((2 + 0.2 * x + 2 * np.sqrt(0.1 * x * (2 + 0.1 * x))) / 0.4),
        Stabilise(0.1, 2).apply,
    ),
    "Most variable": (lambda x: x[:, np.sort(np.argsort(-x.var(0))[:10])], lambda x: MostVariable.fit(x, 10).apply(x)),
    "Log-ratios": (_log_ratios, lambda x: LogRatios.fit(x).apply(x)),
    "SNV": (lambda x: (x - x.mean(1, keepdims=True)) / x.std(1, ddof=1, keepdims=True), NormalVariates().apply),
    "Savitzky-Golay": (lambda x: savgol_filter(x, 11, 2, 1), lambda x: SavitzkyGolay.fit(x, 1, 11).apply(x)),
    "Log returns": (lambda x: np.diff(np.log(x), axis=0), Changes(True, "").apply),
}


def _against_bare_calls(seed):
    columns = {}
    for shape in (60, 500), (200, 20_000), (500_000, 20):
        x = np.asfortranarray(np.random.default_rng(seed).lognormal(size=shape))
        columns[measure.shape_name(*shape)] = {
            name: race(partial(bare, x), partial(ours, x), 0.5) for name, (bare, ours) in STEPS.items()
        }
    measure.table("Bare call / our step, ms", columns)


def _on_the_page(board, path, kind):
    page = board.page
    page.set_default_timeout(300_000)

    def timed(act):
        board.settle()
        return float(painted(page, [], act))

    board.upload(path)
    if kind == "mixed":
        board.go("data").enter("#find", "group")
        board.click("text=Tick all")
        chosen = timed(page.get_by_role("button", name="variable", exact=True).click)
    else:
        chosen = timed(page.locator(".question").last.get_by_text("Yes").click)
    board.settle().go("explore")
    axis = timed(board.option("y", "PC3").click)
    return chosen, axis, timed(page.locator("nav >> text=Data").click)


def _interfaces(seed, path):
    measure.heading("ms", "Choose it", "Change an axis", "Open Data", "`pca-dash fit`")
    tables = [(counts, 12, 20_000), (counts, 200, 20_000), (spectra, 60, 500), (spectra, 5000, 1000)]
    tables += [(series, 1000, 10), (series, 1_000_000, 10), (mixed, 300, 5), (mixed, 1_000_000, 10)]
    with chromium() as browser:
        for make, *shape in tables:
            kind = make.__name__
            measure.write_csv(make(*shape, seed), path)
            with tempfile.TemporaryDirectory() as data, local(data) as server:
                board = Dashboard(browser, server.url).settle()
                times = _on_the_page(board, path, kind)
                board.context.close()
            flags = [f"--variable={name}" for name in CATEGORIES] if kind == "mixed" else ["--kind", kind]
            command = partial(subprocess.run, [BIN / "pca-dash", "fit", path, *flags], capture_output=True, check=True)
            measure.row(f"{kind.capitalize()}, {measure.shape_name(*shape)}", *times, milliseconds(command, 1))


def run(seed, _):
    with tempfile.TemporaryDirectory() as folder:
        _against_other_tools(seed, Path(folder, "table.csv"))
        _against_bare_calls(seed)
        _interfaces(seed, Path(folder, "table.csv"))
