"""The fit, new rows, the pipeline, the methods and both scripts all run the same steps."""

import io
import runpy
import subprocess

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_dash
from pca_dash.exports.files import Results, write_folder
from pca_dash.exports.prose import methods
from pca_dash.tables import simulated
from tests.tables import orchard

GENES, SAND, GRAIN = simulated.counts().iloc[:, :303], simulated.composition(), simulated.spectra()
SAND.loc[[2, 70], "clay"] = 0
SPARSE = pd.DataFrame(np.random.default_rng(0).poisson(0.9, (30, 40))).add_prefix("otu ")
YIELDS = simulated.series().head(80)
CASES = {
    "size factor": (GENES, {"kind": "counts", "top": 50}),
    "in proportion to its total": (SPARSE, {"kind": "counts"}),
    "log-ratios": (SAND, {"kind": "composition", "standardise": True}),
    "smoothed": (GRAIN, {"kind": "spectra", "window": 7}),
    "first derivative": (GRAIN, {"kind": "spectra", "span": "1200:2000", "snv": True, "derivative": 1}),
    "second derivative": (GRAIN, {"kind": "spectra", "derivative": 2, "top": 40}),
    "differences": (YIELDS, {"kind": "series"}),
    "log returns": (YIELDS, {"changes": "log-return"}),
    "logarithms of girth": (orchard(40), {"log_column": "girth"}),
    "weighted by girth": (orchard(40), {"weight": "girth", "pareto": True}),
    "FAMD": (orchard(40), {"variable": "soil", "weight": "girth", "log": True}),
}


def fitted(words):
    table, options = CASES[words]
    return table, pca_dash.fit(table[:-3], components=2, **options)


@pytest.mark.parametrize("words", CASES)
def test_new_rows_and_methods(words):
    table, analysis = fitted(words)
    assert words in methods(analysis, "")
    placed = analysis.project(table.iloc[::-1, ::-1])
    assert_allclose(placed.loc[analysis.index, ["PC1", "PC2"]], analysis.scores, atol=1e-9)
    assert placed.q[:3].notna().all()


@pytest.mark.parametrize("words", CASES)
def test_scripts(words, tmp_path, capsys):
    table, analysis = fitted(words)
    write_folder(Results(analysis), tmp_path, [], lambda _: None)
    table = table.assign(soil=[*table.soil[:-1], "peat"]) if "soil" in table else table
    table.to_csv(tmp_path / "new.csv", index=False)
    expected = analysis.transform(table)[int(analysis.options.is_in_time) :]

    script = runpy.run_path(str(tmp_path / "reproduce.py"))
    assert_allclose(script["eigenvalues"], analysis.eigenvalues, atol=1e-9)
    assert_allclose(script["scale"](script["clean"](table)) @ script["loadings"], expected, atol=1e-8)

    new = "scale_rows(clean(read.csv('new.csv', check.names = FALSE))) %*% loadings"
    command = f"invisible(capture.output(source('reproduce.R'))); write.csv({new})"
    in_r = subprocess.check_output(["Rscript", "-e", command], cwd=tmp_path)
    assert_allclose(pd.read_csv(io.BytesIO(in_r), index_col=0), expected, atol=1e-8)
    printed = subprocess.check_output(["Rscript", tmp_path / "reproduce.R"], text=True)
    assert printed.splitlines()[:3] == capsys.readouterr().out.splitlines()[:3]


@pytest.mark.parametrize("words", CASES)
def test_pipeline(words):
    table, analysis = fitted(words)
    if words in ("differences", "log returns", "FAMD"):
        with pytest.raises(pca_dash.InputError, match="pipeline"):
            analysis.to_sklearn()
    else:
        assert_allclose(analysis.to_sklearn().transform(table), analysis.transform(table), atol=1e-9)


def test_new_rows_that_cannot_be_placed_say_why():
    _, analysis = fitted("FAMD")
    assert "usable value in soil" in analysis.place(orchard().assign(soil=["Clay", "peat"] * 12)).notes[0].text
    _, analysis = fitted("differences")
    assert "1 new row, for lack of an earlier new row" in analysis.place(YIELDS[-3:]).notes[0].text
