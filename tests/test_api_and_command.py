import json
import pickle
import subprocess
import sys
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_dash
from pca_dash import cli
from pca_dash.tables.reading import Reading
from tests.tables import factors, orchard


def test_importing_loads_no_heavy_library():
    code = "import sys, pca_dash as p; p.fit([[1, 2], [2, 1], [4, 4.5]]).notes; p.figures.scree; print(*sys.modules)"
    loaded = {name.split(".")[0] for name in subprocess.check_output([sys.executable, "-c", code], text=True).split()}
    assert not loaded & {"dash", "flask", "plotly", "sklearn", "scipy"}


def test_a_frame_keeps_its_index_and_is_never_changed():
    frame = orchard().set_index(["soil", "tree"])
    frame.iloc[3, 0], frame.iloc[4, 1] = np.nan, np.inf
    before = frame.copy()
    assert pca_dash.fit(frame).scores.index.equals(frame.index.delete([3, 4]))
    assert pca_dash.fit(frame, missing="pca", log=True).reconstruct().index.equals(frame.index)
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("make", [np.array, lambda values: pd.DataFrame(values.copy())])
def test_later_changes_to_the_input_do_not_reach_the_analysis(make):
    source = make(factors(30, 4))
    analysis = pca_dash.fit(source)
    getattr(source, "iloc", source)[:5, 1] = 99
    assert_allclose(analysis.scores, pca_dash.fit(factors(30, 4)).scores)


def test_typed_columns_of_a_frame():
    frame = orchard().assign(when=pd.date_range("2020-01-01", periods=24), n=pd.array([*range(23), None], "Int64") ** 2)
    frame = frame.assign(girth=frame.girth.astype(str), grade=pd.Categorical([1, 2, 3] * 8))
    analysis = pca_dash.fit(frame, standardize=True)
    assert (set(analysis.variables), len(analysis.scores)) == ({"height", "girth", "fruit", "tilt", "n"}, 23)
    assert analysis.model.groups == ["soil", "grade"]


@pytest.mark.parametrize("source", [[1, 2, 3], np.zeros((2, 2, 2)), [["a", "b"]], None, pd.DataFrame(), "no such file"])
def test_what_is_no_table_is_refused(source):
    with pytest.raises(pca_dash.InputError):
        pca_dash.fit(source)


def test_repr_and_pickle(wine):
    analysis = pca_dash.fit(wine.rename(columns={"proline": "<b>"}), standardise=False)
    assert "178 of 178 rows" in repr(analysis)
    assert "only &lt;b&gt;" in analysis._repr_html_()
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(analysis)).scores, analysis.scores)


@pytest.mark.parametrize(
    "options",
    [{}, {"standardise": False}, {"pareto": True, "flip": [1]}, {"log": True, "shares": True}, {"ignore": "ash"}],
)
def test_to_sklearn(wine, options):
    analysis = pca_dash.fit(wine[::2], **options)
    assert_allclose(analysis.to_sklearn().transform(wine), analysis.transform(wine), atol=1e-10)


def test_to_sklearn_on_arrays():
    table = factors(30, 4) + 1e9
    for analysis in (pca_dash.fit(table), pca_dash.fit(table, ignore="x1")):
        assert_allclose(analysis.to_sklearn().transform(table), analysis.scores, atol=1e-10)
    signed = factors(30, 4) + np.array([0, 50, 50, 50])
    analysis = pca_dash.fit(signed, log=True)
    assert_allclose(analysis.to_sklearn().transform(signed), analysis.scores, atol=1e-10)


def test_json(save, command):
    path = save(orchard().to_csv(index=False))
    code, output, error = command(
        "fit", path, "--json", "--no-standardize", "--supplementary", "tilt", "--components", 3
    )
    result, analysis = (json.loads(output), pca_dash.fit(path, standardise=False, supplementary="tilt", components=3))
    assert (code, error) == (0, "")
    assert result["eigenvalues"] == analysis.eigenvalues.tolist()
    assert result["loadings"] == analysis.loadings.T.to_dict("list")
    said = {
        key: result[key] for key in ("rows_read", "rows", "label", "groups", "supplementary", "ignored", "components")
    }
    assert list(said.values()) == [24, 24, "tree", ["soil"], ["tilt"], [], 3]


def test_summary(save, command, wine):
    output = command("fit", save(wine.rename(columns={"ash": "a\x1b[2Jsh"}).to_csv(index=False)))[1]
    assert "PC1        4.706   36.2%" in output
    assert "Kept 3 components" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(
    "arguments",
    [["--components", "x"], ["--components", "99"], ["--nonsense"], ["--encoding", "hex"], ["--separator", "ab"]],
)
def test_bad_input_is_one_line_and_exit_2(save, command, arguments):
    code, output, error = command("fit", save(orchard().to_csv(index=False)), *arguments)
    assert (code, output, error.count("\n")) == (2, "", 1)


def test_every_choice_has_an_option():
    choices = {field.name for kind in (pca_dash.Options, Reading) for field in fields(kind)}
    assert choices - {parameter.name for parameter in cli.fit.params} == {"marks_like"}  # which --project sets
