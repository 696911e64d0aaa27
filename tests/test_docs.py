import re
import shlex
import shutil
from dataclasses import fields

import pytest

import pca_dash
from pca_dash import cli
from pca_dash.exports.files import EXPORTS
from pca_dash.settings import Settings
from tests.conftest import REFERENCE
from tests.harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text()


@pytest.fixture
def folder(tmp_path, monkeypatch, wine):
    monkeypatch.chdir(tmp_path)
    wine.to_csv("wine.csv", index=False)
    shutil.copy(REFERENCE / "usarrests.csv", tmp_path)


@pytest.mark.parametrize("name", ["api", "statistics"])
def test_python_examples_run(folder, name):
    namespace = {}
    exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", page(name))), namespace)
    assert isinstance(namespace["analysis"], pca_dash.Analysis)


@pytest.mark.parametrize("line", re.findall(r"(?m)^ *pca-dash (fit wine.*)", page("command") + cli.fit.help))
def test_command_examples_run(folder, command, line):
    code, output, _ = command(*shlex.split(line))
    assert (code, "flavanoids" in output) == (0, True)


def test_the_table_of_settings_is_complete():
    documented = dict(re.findall(r"(?m)^\| `PCA_DASH_(\w+)` \| (.*?) \|", page("hosting")))
    assert set(documented) == {setting.name.upper() for setting in fields(Settings)}
    assert all(float(documented[s.name.upper()]) == s.default for s in fields(Settings) if s.type is float)


def test_the_references_are_complete():
    options = [
        name for command in (cli.fit, cli.project, cli.serve) for parameter in command.params for name in parameter.opts
    ]
    assert [name for name in options if name.startswith("--") and f"`{name}" not in page("command")] == []
    assert [field.name for field in fields(pca_dash.Options) if f"`{field.name}`" not in page("api")] == []
    assert [name for name in EXPORTS if f"`{name}`" not in page("guide")] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    links = re.findall(r"\]\(([^):#]+)[#)]", path.read_text())
    assert [link for link in links if not (path.parent / link).exists()] == []
