"""Every acknowledged upload survives, and no partial file is ever served."""

import gzip
import json
import resource
import shutil
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_dash
from tests import harness
from tests.tables import factors, orchard
from tests.visitor import Visitor

CSV = orchard().to_csv(index=False)
CACHED = gzip.compress(orchard(12_000).to_csv(index=False).encode())  # large enough for its parse to be kept
STORED = Path(__file__).parent / "stored"


@pytest.fixture
def server(tmp_path):
    with harness.gunicorn(tmp_path) as running:
        yield running


@pytest.fixture
def earlier(server):
    """Someone whose upload was acknowledged before the fault."""
    visitor = Visitor(server.url)
    visitor.upload(CSV)
    yield visitor
    assert "24 of 24" in visitor.account()


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def half_an_upload(server, folder):
    connection = socket.create_connection(("127.0.0.1", server.port))
    connection.sendall(
        b"POST /upload HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000\r\n\r\n" + CSV.encode() * 3000
    )
    wait_for(lambda: any(path.stat().st_size for path in folder.glob("data/scratch/*/*/table")))
    return connection


def test_kill_during_an_upload(server, earlier, tmp_path):
    with half_an_upload(server, tmp_path):
        server.kill()
    server.start()
    assert len(list(tmp_path.glob("data/uploads/*"))) == 1
    wait_for(lambda: not list(tmp_path.glob("data/scratch/*/*/table")))


def test_dropped_connection(server, earlier, tmp_path):
    half_an_upload(server, tmp_path).close()
    wait_for(lambda: not list(tmp_path.glob("data/scratch/*/*/table")))
    assert len(list(tmp_path.glob("data/uploads/*"))) == 1


def test_kill_during_a_fit(server, earlier):
    table = pd.DataFrame(factors(60_000, 30).round(2)).add_prefix("v")
    visitor = Visitor(server.url)
    visitor.upload(table.mask(table.abs() < 0.3).to_csv(index=False))
    with ThreadPoolExecutor(1) as pool:
        workers = server.family()
        spent = lambda: sum(worker.cpu_times().user for worker in workers)  # noqa: E731
        before, fitting = spent(), pool.submit(visitor.set, missing="pca", page="components", rotate="varimax")
        wait_for(lambda: spent() > before + 0.03)
        server.kill()
        assert fitting.exception()
    server.start()
    assert visitor.set(missing="pca") is None
    assert "60,000 of 60,000" in visitor.account()


def test_full_disk(server, earlier, tmp_path):
    """A cap on the size of files makes the kernel refuse writes, as a full disk does."""
    wait_for(lambda: len(server.family()) == 3)
    for worker in server.family():
        worker.rlimit(resource.RLIMIT_FSIZE, (100_000, resource.RLIM_INFINITY))
    status, answer = Visitor(server.url).upload(CACHED)
    assert (status, "storage is full" in answer["error"]) == (413, True)
    assert len(list(tmp_path.rglob("table"))) == 1


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 64
    path.write_bytes(content)


@pytest.mark.parametrize(
    "damage",
    [flip_a_byte, lambda path: path.write_bytes(b""), lambda path: shutil.rmtree(path.parents[2])],
    ids=["flipped", "emptied", "deleted"],
)
def test_damaged_cache(server, tmp_path, damage):
    visitor = Visitor(server.url)
    visitor.upload(CACHED)
    before = visitor.download("scores.csv")
    server.kill()
    damage(next(tmp_path.glob("data/cache/*/*/numbers.*")))
    server.start()
    assert visitor.download("scores.csv") == before
    assert len(list(tmp_path.glob("data/cache/*/*/*"))) == 3


def test_replicas_build_one_cache_at_once_and_then_share_it(server, tmp_path):
    first = Visitor(server.url)
    first.upload(CACHED)
    first.address += "&separator=comma"  # a reading that no one has cached
    with harness.gunicorn(tmp_path) as other, ThreadPoolExecutor(4) as pool:
        visitors = [Visitor(url) for url in (server.url, other.url) * 2]
        for visitor in visitors:
            visitor.address = first.address
        (results,) = set(pool.map(lambda visitor: visitor.download("scores.csv"), visitors))
    assert len(list(tmp_path.glob("data/cache/*/*"))) == 2
    server.kill()
    flip_a_byte(next(tmp_path.glob("data/uploads/*/table")))
    server.start()
    assert first.download("scores.csv") == results  # which can only have come from the cache


@pytest.mark.parametrize("release", sorted(path.name for path in STORED.iterdir()))
def test_what_an_earlier_release_stored_still_opens(tmp_path, release):
    shutil.copytree(STORED / release, tmp_path / "data")
    with harness.gunicorn(tmp_path, workers=1) as server:
        for link in json.loads((STORED / release / "links.json").read_text()):
            visitor = Visitor(server.url)
            visitor.address = link["address"]
            assert visitor.account() == link["account"]
            assert (visitor.address != link["address"]) == link.get("migrated", False)
            rows = [line.partition(",")[0] for line in visitor.download("data.csv").decode().splitlines()[1:]]
            assert rows == link.get("rows", rows)
            assert visitor.download("variance.csv").splitlines()[1].decode().startswith(link["first_component"])


@pytest.mark.parametrize("path", sorted(STORED.glob("*/*.pca")), ids=lambda path: path.name)
def test_an_earlier_releases_analysis_file_still_opens(path):
    expected, loaded = json.loads(path.with_suffix(".json").read_text()), pca_dash.load(path)
    assert (loaded.account, list(loaded.loadings)) == (expected["account"], expected["components"])
    for model in (loaded, pca_dash.load(path, data=False)):
        assert_allclose(model.project(pd.DataFrame(expected["rows"])), expected["projected"], atol=1e-9)
    assert "does not read as it did" not in " ".join(getattr(loaded, "notes", []))


def test_an_earlier_releases_recent_analyses_are_still_listed(tmp_path):
    shutil.copytree(STORED / "format-3", tmp_path / "data")
    with harness.local(tmp_path) as server:
        (visitor := Visitor(server.url)).address = "recent"
        visitor.act()
    assert "Spring survey" in str(visitor.props["analyses.children"])
