"""Every page, lesson and export copes with tables at the edge of what can be fitted."""

import re

import numpy as np
import pandas as pd
import pytest

from pca_dash.exports.files import ARCHIVE
from pca_dash.settings import Settings
from pca_dash.web.app import create_app
from pca_dash.web.storage.open_tables import OpenTables
from tests.tables import factors, orchard
from tests.visitor import InProcess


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
    {"layout": "3d", "camera": [0, 0, 2, 0, 0, 0], "colour": "v1", "listed": True},
    {"layout": "pairs", "colour": "when", "selected": "1-9999", "listed": False},
    {"page": "groups", "clusters": "auto", "named_group": ["some=1-2"]},
    {"page": "figure", "figure": "biplot", "palette": "grey"},
    {"page": "components", "bootstrap": True, "rotate": "promax", "pair": ["v0", "v1"], "measure": "cos2"},
    {"page": "outliers", "components": 1, "selected": None},
    {"page": "outliers", "components": 999},
    {"page": "data"},
    *({"page": "learn", "lesson": lesson} for lesson in range(1, 10)),
    *({"case": case} for case in (2, 3, 4)),
]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    return create_app(OpenTables(Settings(data_dir=tmp_path_factory.mktemp("data"))), set()).server.test_client()


@pytest.mark.parametrize("standardise", [True, False])
@pytest.mark.parametrize("name", TABLES)
def test_every_page_and_export(client, name, standardise):
    visitor = InProcess(client)
    assert visitor.upload(TABLES[name].to_csv(index=False))[0] == 200
    for changes in VISITS:
        said = visitor.set(standardise=standardise, **changes)
        if said and "differ too much in size for promax" in said and not standardise:
            said = visitor.set(**changes | {"rotate": "varimax"})
        assert said is None, changes
        words = [value for name, value in visitor.props.items() if name.endswith(".children")]
        assert not re.search(r"\bnan\b", str(words))
    assert visitor.download(ARCHIVE).startswith(b"PK")
