import re
import subprocess
import sys
import tomllib
import urllib.request

import pytest
from packaging.requirements import Requirement

from tests.harness import BIN, ROOT, Server, copy_of_project


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_works_from_any_folder(tmp_path, route):
    """The dependencies are this environment's own; the hosting tests install those afresh."""
    project, target = copy_of_project(tmp_path / "project"), tmp_path / "installed"
    pip = [sys.executable, "-m", "pip", "-q"]
    if route == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, project], check=True)
        (source,) = tmp_path.glob("*.whl")
    else:
        git = ["git", "-C", project, "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test"]):
            subprocess.run([*git, *step], check=True)
        source = f"git+{project.as_uri()}"
    subprocess.run([*pip, "install", "--no-deps", "--target", target, source], check=True)
    environment = {"PYTHONPATH": target, "PCA_DASH_DATA_DIR": tmp_path / "data"}
    where = subprocess.check_output(
        [BIN / "python", "-c", "import pca_dash; print(pca_dash.__file__)"], env=environment, cwd="/"
    )
    assert str(target) in where.decode()
    with Server([target / "bin" / "pca-dash", "--port", "{port}", "--no-browser"], environment, cwd="/") as server:
        with urllib.request.urlopen(server.url) as page:
            linked = re.findall(r'"/(assets/[^"?]+)', page.read().decode())
        assert len(linked) == len(list((ROOT / "assets").iterdir()))
        for path in linked:
            with urllib.request.urlopen(server.url + path) as asset:
                assert asset.read() == (ROOT / path).read_bytes()
    table = ROOT / "tests" / "reference" / "swiss.csv"
    subprocess.run(
        [target / "bin" / "pca-dash", "fit", table, "--out", tmp_path / "out"], env=environment, cwd="/", check=True
    )


def test_pins_meet_the_declared_dependencies():
    lines = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if not line.startswith("#")]
    pins = {pin.name: next(iter(pin.specifier)).version for pin in map(Requirement, lines)}
    for wanted in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        assert pins[wanted.name] in wanted.specifier
