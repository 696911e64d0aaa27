import io
import json
import runpy
import subprocess
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from python_calamine import CalamineWorkbook
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pca_dash
from pca_dash.core.interpret.conventions import conventions
from pca_dash.exports import workbook
from pca_dash.exports.files import ARCHIVE, Export, Results, write_folder
from pca_dash.exports.prose import methods
from tests.conftest import REFERENCE
from tests.tables import factors, orchard

AWKWARD = ['=HYPERLINK("x")', 'Höhe (µm), "mean"', "</script><b>a\\b'", "PC1"]


@pytest.fixture
def awkward():
    table = orchard(40).set_axis(["tree", "soil", *AWKWARD], axis=1)
    table.loc[:5, "tree"] = ["@SUM(A1)", "-2+3", "NA", "Čapek;=1", "NA", "two\nlines & <i>"]
    table.loc[7, "PC1"] = np.nan
    return table


def exported(analysis, name, **more):
    return b"".join(Results(analysis, **more).write(name))


def as_frame(content):
    return pd.read_csv(io.BytesIO(content), keep_default_na=False, na_values=[""])


def test_scores_hold_every_row_at_full_precision(awkward):
    analysis = pca_dash.fit(awkward, exclude_rows="10")
    content = exported(analysis, "scores.csv")
    table = as_frame(content)
    assert content.startswith(b"\xef\xbb\xbf")
    assert list(table) == ["row", "tree", "soil", "status", "level", "PC1", "PC2", "t2", "q"]
    assert table.status[[0, 7, 9]].tolist() == ["fitted", "left out", "excluded"]
    assert table.tree[:6].tolist() == ["'@SUM(A1)", "'-2+3", "NA", "Čapek;'=1", "NA", "two\nlines & <i>"]
    assert_allclose(table.dropna()[["PC1", "PC2"]], analysis.scores, rtol=1e-13)
    assert_array_equal(table.dropna()[["t2", "q"]], analysis.outliers[["t2", "q"]])


def test_other_tables(awkward):
    analysis = pca_dash.fit(awkward, log=True, components=4)
    loadings = as_frame(exported(analysis, "loadings.csv"))
    assert loadings.variable.tolist() == [f"'{AWKWARD[0]}", *AWKWARD[1:]]
    assert_array_equal(loadings.iloc[:, 1:], analysis.loadings)
    assert_array_equal(as_frame(exported(analysis, "variance.csv")).eigenvalue, analysis.eigenvalues)
    assert_allclose(
        as_frame(exported(analysis, "reconstruction.csv")).iloc[:, 1:], awkward.dropna()[AWKWARD], atol=1e-9
    )


def test_a_large_table_is_streamed_whole():
    analysis = pca_dash.fit(factors(60_000, 4), components=2)
    blocks = list(Results(analysis).write("data.csv"))
    assert len(blocks) > 3
    assert_array_equal(as_frame(b"".join(blocks)).iloc[:, 1:], factors(60_000, 4))


def sheets(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


def test_workbook(awkward):
    analysis = pca_dash.fit(awkward)
    content = exported(analysis, "results.xlsx", new=analysis.place(awkward.head(3)))
    book = sheets(content)
    assert list(book) == [
        "scores",
        "loadings",
        "variance",
        "reconstruction",
        "correlations",
        "items",
        "projected",
        "about",
    ]
    assert book["loadings"][1:] == [[name, *row] for name, row in zip(AWKWARD, analysis.loadings.values, strict=True)]
    assert [row[1] for row in book["scores"][1:]] == awkward.tree.tolist()
    assert book["scores"][8][3:] == ["left out", "", "", "", "", ""]
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert not any(b"<f>" in archive.read(name) for name in archive.namelist())


def test_a_table_past_excels_limit_is_explained(awkward, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 30)
    book = sheets(exported(pca_dash.fit(awkward), "results.xlsx"))
    assert len(book["scores"]) == 1
    assert "40 rows" in book["scores"][0][0]
    assert "scores.csv" in book["scores"][0][0]
    assert len(book["loadings"]) == 5


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"standardise": False, "flip": [2]},
        {"pareto": True, "log": True, "missing": "pca", "components": 3},
        {"components": 1},
    ],
)
def test_scripts_reproduce_the_analysis(awkward, tmp_path, capsys, options):
    analysis = pca_dash.fit(awkward, **options)
    folder = tmp_path / "my results"
    write_folder(Results(analysis), folder, [], lambda _: None)
    printed = "Eigenvalues\n" + "".join(f"{name} {value:#.6g}\n" for name, value in analysis.eigenvalues.items())

    in_python = runpy.run_path(str(folder / "reproduce.py"))
    in_r = subprocess.check_output(["Rscript", folder / "reproduce.R"], text=True, cwd=tmp_path)
    for output in (capsys.readouterr().out, in_r):
        assert output.startswith(printed + "\nLoadings")
        assert f"{analysis.scores.iloc[0, 0]:.4f}" in output.partition("The first scores")[2]
    dump = "source('reproduce.R'); for (x in c('loadings', 'scores')) write(t(get(x)) * 1e3, x, 1e3)"
    subprocess.run(["Rscript", "-e", f"options(digits = 15); {dump}"], cwd=folder, check=True, capture_output=True)
    for name in ("loadings", "scores"):
        ours = getattr(analysis, name).to_numpy()
        assert_allclose(in_python[name], ours, atol=1e-8)
        assert_allclose(np.array((folder / name).read_text().split(), float) / 1e3, ours.ravel(), atol=1e-8)


def test_other_tools_conventions(r):
    analysis = pca_dash.fit(REFERENCE / "usarrests.csv", components=2)
    table = pd.read_csv(REFERENCE / "usarrests.csv", index_col=0)
    pipeline = make_pipeline(StandardScaler(), PCA(2)).fit(table)
    pca = pipeline[-1]
    printed = {
        "scikit-learn": {
            "eigenvalues": pca.explained_variance_,
            "loadings": pca.components_.T,
            "scores": pipeline.transform(table),
        },
        "FactoMineR": r["factominer"],
        "SPSS, psych": r["psych"],
    }
    tools = {tool.tool: tool for tool in conventions(analysis.model, 2)}
    for name, theirs in printed.items():
        assert_allclose(tools[name].eigenvalues, theirs["eigenvalues"][:2])
        assert_allclose(tools[name].loadings, np.array(theirs["loadings"])[:, :2])
        assert_allclose(analysis.scores * tools[name].score_factors, np.array(theirs["scores"])[:, :2])


def test_methods_state_the_choices(awkward):
    report = exported(
        pca_dash.fit(awkward, log=True, pareto=True, flip=[1], components=3, exclude="NA"), "report.html"
    ).decode()
    said = report.partition('id="methods">')[2].partition("</p>")[0]
    for words in (
        "PCA Dash 0.",
        "logarithms",
        "Pareto",
        "PC1 changed sign",
        "3 components",
        "Excluded 2 rows",
        "1 row with gaps",
    ):
        assert words in said


def test_methods_give_the_steps_in_order(wine):
    said = methods(pca_dash.fit(wine, log=True, shares=True, exclude_rows="3"), "1")
    assert (
        said.index("Excluded") < said.index("divided by its total") < said.index("logarithms") < said.index("centred")
    )


def test_report_stays_small_however_many_rows():
    sizes = [len(exported(pca_dash.fit(factors(rows, 5)), "report.html")) for rows in (2000, 1_000_000)]
    assert max(sizes) < 6e6


def test_archive_holds_the_same_files(awkward):
    analysis = pca_dash.fit(awkward)
    with zipfile.ZipFile(io.BytesIO(exported(analysis, ARCHIVE))) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            name: exported(analysis, name) for name in Results(analysis).names()
        }


def test_out_never_overwrites_its_input(save, command, tmp_path):
    path = save(orchard().to_csv(index=False), "data.csv")
    code, _, error = command("fit", path, "--out", tmp_path)
    assert (code, "overwrite the input" in error) == (2, True)
    assert list(tmp_path.iterdir()) == [path]


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(_):
        yield b"half"
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("pca_dash.exports.files.EXPORTS", {"scores.csv": Export("", fail)})
    (tmp_path / "scores.csv").write_text("old")
    with pytest.raises(pca_dash.InputError, match="No space left"):
        write_folder(Results(pca_dash.fit(orchard())), tmp_path, [], print)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"scores.csv": "old"}


def test_project_option(save, command, tmp_path):
    table, new = (
        save(orchard().to_csv(index=False)),
        save(orchard()[:2].assign(tilt=[40, None]).to_csv(index=False), "new.csv"),
    )
    result = json.loads(command("fit", table, "--project", new, "--json", "--out", tmp_path / "out")[1])
    assert [(row["label"], row["level"]) for row in result["projected"]] == [("Tree A0", 2)]
    assert "Could not place 1 new row" in result["notes"][-1]
    assert pd.read_csv(tmp_path / "out" / "projected.csv").level.tolist() == ["extreme", "not placed"]
