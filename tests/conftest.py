import json
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import pca_dash
from pca_dash import cli
from pca_dash.tables.examples import example_frame
from tests.tables import csv

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
REFERENCE = Path(__file__).parent / "reference"


@pytest.fixture(scope="session")
def r():
    return json.loads((REFERENCE / "r.json").read_text())


@pytest.fixture
def wine():
    return example_frame("wine")


@pytest.fixture
def save(tmp_path):
    def write(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(save):
    return lambda content, **reading: pca_dash.read(save(content), **reading)


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `pca-dash`, and gives its exit code, output and error output."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["pca-dash", *map(str, arguments)])
        try:
            cli.main()
            code = 0
        except SystemExit as stop:
            code = stop.code
        return code, *capsys.readouterr()

    return run


@pytest.fixture
def fit(save):
    return lambda table, **options: pca_dash.fit(save(table if isinstance(table, str) else csv(table)), **options)
