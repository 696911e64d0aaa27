"""Every page, lesson and export copes with tables at the edge of what can be fitted."""

import numpy as np
import pandas as pd
import pytest

from pca_dash.exports.files import ARCHIVE
from pca_dash.settings import Settings
from pca_dash.web.app import create_app
from pca_dash.web.library import Library
from tests.tables import factors, orchard


def frame(values, **more):
    return pd.DataFrame(values).add_prefix("v").assign(**more)


TABLES = {
    "three rows": frame(factors(3, 2)),
    "three rows, wide": frame(factors(3, 400), kind=["a", "a", "b"]),
    "one line": frame(np.outer(np.linspace(0.5, 9, 30), [1, 2, 4])),
    "one plane": frame(factors(30, 9, hidden=2, noise=0)),
    "two points": frame([[0.5, 1.5, 2.5], [3.5, 1.0, 7.5]] * 20, kind=["a", "b"] * 20),
    "huge": frame(factors(30, 9) * 1e100),
    "tiny": frame(factors(30, 9) * 1e-100),
    "unlike units": frame(factors(30, 9) * np.logspace(-6, 6, 9)),
    "sparse and tall": frame((np.random.default_rng(0).random((5000, 9)) < 0.0006) * 1.5),
    "heavy tails": frame(np.exp(3 * factors(2500, 9))),
    "gaps": orchard(40).mask(np.random.default_rng(0).random((40, 6)) < 0.2),
    "lonely groups": frame(factors(12, 4), kind=[*"aaaaaaaaaab", ""], when=pd.date_range("2020-01-01", periods=12)),
}
VISITS = [
    {"labels": True, "ellipses": "mean", "scaling": "correlations", "shape": "kind", "selected": "2"},
    {"layout": "3d", "colour": "v1", "listed": True},
    {"layout": "pairs", "colour": "when", "selected": "1-9999", "listed": False},
    {"page": "components", "bootstrap": True, "varimax": True, "pair": ["v0", "v1"], "measure": "cos2"},
    {"page": "outliers", "components": 1, "selected": None},
    {"page": "outliers", "components": 999},
    {"page": "data"},
    *({"page": "learn", "lesson": lesson} for lesson in range(1, 10)),
    *({"case": case} for case in (2, 3, 4)),
]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    server = create_app(Library(Settings(data_dir=tmp_path_factory.mktemp("data"))), set()).server
    del server.error_handler_spec[None][None][Exception]  # so that a failure shows its traceback
    server.testing = True
    return server.test_client()


@pytest.mark.parametrize("standardise", [True, False])
@pytest.mark.parametrize("name", TABLES)
def test_every_page_and_export(client, name, standardise):
    address = client.post("/upload?name=t.csv", data=TABLES[name].to_csv(index=False)).json["url"][1:]
    for changes in VISITS:
        events = [{"target": "set", "value": {"standardise": standardise, **changes}}]
        while True:
            answer = client.post("/view", json={"address": address, "events": events, "patient": True}).json
            assert "error" not in answer, changes
            assert "nan" not in str(answer["props"]).replace("nant", "")
            address, events = answer["address"], []
            if not answer["waiting"]:
                break
    assert client.post(f"/download/{ARCHIVE}", data={"address": address}).data.startswith(b"PK")
