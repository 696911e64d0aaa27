import gzip
import json
import re
import socket
import threading
import time
from dataclasses import fields

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pca_dash.settings import Settings
from pca_dash.web.app import create_app
from pca_dash.web.state import State
from pca_dash.web.storage import heavy_jobs
from pca_dash.web.storage.open_tables import OpenTables
from tests import harness
from tests.tables import orchard
from tests.visitor import InProcess, Visitor

CSV = orchard().to_csv(index=False)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("hosted")


@pytest.fixture(scope="module")
def server(folder):
    with harness.gunicorn(folder, max_file_mb=20, hosts="pca.example") as running:
        yield running


@pytest.fixture
def visitor(server):
    return Visitor(server.url)


def test_the_local_command_is_for_this_computer_only(tmp_path, save):
    with harness.local(tmp_path, save(CSV)) as server:
        sockets = psutil.Process(server.process.pid).net_connections()
        assert {connection.laddr.ip for connection in sockets if connection.status == "LISTEN"} == {"127.0.0.1"}
        visitor = Visitor(server.url)
        assert visitor.fetch("", Host="rebound.example")[0] == 403
        assert visitor.fetch("healthz", Host=f"localhost:{server.port}")[:2] == (200, b"OK")
        visitor.address = re.search(r"#\S+", (tmp_path / "server.log").read_text())[0]
        assert "24 of 24" in visitor.account()


def test_host_names(visitor):
    assert [visitor.fetch("", Host=name)[0] for name in ("pca.example", "other.example")] == [200, 403]
    assert visitor.fetch("healthz", Host="10.1.2.3:8050")[:2] == (200, b"OK")


@pytest.mark.parametrize(
    "headers", [{"Origin": "https://other.example"}, {"Origin": "null"}, {"Sec_Fetch_Site": "same-site"}]
)
def test_other_origins_can_neither_upload_nor_delete(visitor, headers):
    assert visitor.upload(CSV, **headers)[0] == 403
    assert visitor.fetch("_dash-update-component", b"{}", **headers)[0] == 403


def test_tokens_are_random_and_stay_off_the_disk_and_the_log(visitor, folder):
    tokens = {visitor.upload(CSV, "../../secret-name.csv")[1]["token"] for _ in range(2)}
    visitor.set(colour="height", ignore=["no-such-secret"])
    visitor.upload("secret\n")
    assert len(tokens) == 2
    assert all(len(token) * 6 >= 128 for token in tokens)
    assert visitor.address.startswith("#")
    paths = list((folder / "data").rglob("*"))
    everything = (folder / "server.log").read_text() + " ".join(map(str, paths))
    assert "upload kept" in everything
    assert not any(word in everything for word in (*tokens, "secret"))
    assert not any(path.stat().st_mode & 0o077 for path in [folder / "data", *paths])


def test_headers(visitor):
    headers = visitor.fetch("")[2]
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert "unsafe" not in re.search("script-src[^;]*", headers["Content-Security-Policy"])[0]
    assert [headers[name] for name in ("X-Content-Type-Options", "X-Frame-Options")] == ["nosniff", "DENY"]


def test_only_the_uploader_can_delete(visitor, server, folder):
    visitor.upload(CSV.replace("Tree", "Unique"))
    guest = Visitor(server.url)
    guest.address = visitor.address
    assert "Only the browser that uploaded" in guest.act({"target": "delete"})
    assert "24 of 24" in guest.account()
    link = visitor.address
    assert "is deleted" in visitor.act({"target": "delete"})
    assert visitor.address == ""
    for _ in range(6):  # so that every worker is asked
        guest.address = link
        assert "has deleted it" in guest.account()
    assert not any(b"Unique" in path.read_bytes() for path in (folder / "data").rglob("table"))


def test_a_link_outlives_its_new_rows(visitor, server):
    rows = Visitor(server.url)
    token = rows.upload(CSV)[1]["token"]
    visitor.upload(CSV)
    visitor.set(new=token)
    rows.act({"target": "delete"})
    assert "new rows" in visitor.act()
    assert token not in visitor.address


def test_when_full_caches_go_first_and_uploads_never(tmp_path):
    packed = gzip.compress(orchard(12_000).to_csv(index=False).encode())
    with harness.gunicorn(tmp_path, quota_mb=5.5 * len(packed) / 1e6) as server:
        visitors = [Visitor(server.url) for _ in range(6)]
        answers = [visitors[0].upload(packed)]
        assert list(tmp_path.glob("data/cache/*"))
        answers += [visitor.upload(packed) for visitor in visitors[1:]]
        assert [status for status, _ in answers] == [200] * 5 + [413]
        assert "storage is full" in answers[-1][1]["error"]
        assert not list(tmp_path.glob("data/cache/*"))
        assert all("12,000 of" in visitor.account() for visitor in visitors[:5])


def test_a_file_past_the_limit_is_refused_before_it_is_sent(server):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(b"POST /upload HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999999999\r\n\r\n")
        assert b" 413 " in connection.recv(100)


def test_heavy_jobs_are_capped_and_the_queue_is_bounded():
    heavy, release, running, refused = heavy_jobs.HeavyJobs(2), threading.Event(), [], []

    def job():
        try:
            with heavy.turn(), heavy.turn():
                running.append(1)
                release.wait()
        except heavy_jobs.BusyError:
            refused.append(1)

    threads = [threading.Thread(target=job) for _ in range(2 + heavy_jobs.MOST_WAITING + 1)]
    for thread in threads:
        thread.start()
    while not refused:
        time.sleep(0.01)
    assert len(running) <= 2
    release.set()
    for thread in threads:
        thread.join()
    assert (len(running), len(refused)) == (2 + heavy_jobs.MOST_WAITING, 1)


def test_open_tables_keep_within_the_memory_budget(tmp_path):
    tables = OpenTables(Settings(data_dir=tmp_path, memory_mb=0.3))
    tokens = [tables.store.add([orchard(2000).to_csv(index=False).encode()], "t", "me") for _ in range(6)]
    first, *_, last = [tables.dataset(token, State().reading) for token in tokens]
    assert tables.dataset(tokens[-1], State().reading) is last
    assert tables.dataset(tokens[0], State().reading) is not first


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    return create_app(OpenTables(Settings(data_dir=tmp_path_factory.mktemp("data"))), set()).server.test_client()


def test_an_error_shows_no_traceback_and_logs_no_data(client, monkeypatch, caplog):
    monkeypatch.setattr("pca_dash.web.context.Model.fit", lambda *_: {}["secret"])
    visitor = InProcess(client)
    status, body, _ = visitor.fetch("download/scores.csv", b"address=")
    assert (status, list(json.loads(body))) == (500, ["error"])
    assert "KeyError" in caplog.text
    assert b"secret" not in caplog.text.encode() + body


def test_a_fault_in_an_action_or_a_view_is_shown_and_the_page_carries_on(client, monkeypatch, caplog):
    visitor = InProcess(client)
    with monkeypatch.context() as broken:
        broken.setattr("pca_dash.web.actions.matching_flips", lambda *_: {}["secret"])
        assert "Something went wrong" in visitor.set(log=True)
        broken.setattr("pca_dash.web.pages.explore.draw_scree", lambda *_, **__: {}["secret"])
        assert "Something went wrong" in visitor.act()
    assert "secret" not in caplog.text
    assert "178 of 178" in visitor.account()


NAMES = [option.name for part in fields(State) for option in fields(getattr(State(), part.name))]
TARGETS = "set scores biplot scree circle heat distances row category exclude flip leave-out tick role step delete"
TARGETS += " find-row scale-by table-status"
WORDS = [
    "",
    "1",
    "0",
    "ash",
    "cultivar",
    "iris",
    "3d",
    "pairs",
    "1-170",
    "z",
    "@x",
    "x",
    "group",
    "learn",
    "data",
    "outliers",
    "components",
]
values = st.recursive(
    st.sampled_from([None, True, False, -1, 0, 1, 2, 3, 5, 9, 13, 99, 0.5, 1e300, 10**15, *WORDS]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=2),
    max_leaves=3,
)
points = st.lists(st.sampled_from([0, 1, -2.5, 1e300]), min_size=2, max_size=2)
events = st.fixed_dictionaries(
    {"target": st.sampled_from([*NAMES, *TARGETS.split()]), "value": values},
    optional={"at": points, "outline": st.lists(points, max_size=4), "adding": st.booleans()},
)


@settings(max_examples=400)
@given(st.sampled_from(["", "components", "outliers", "data", "learn"]), st.lists(events, max_size=3))
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_whatever_the_browser_sends_is_answered_or_refused(client, page, events):
    visitor = InProcess(client)
    visitor.address = page
    assert "went wrong" not in (visitor.act(*events) or "")
    address = visitor.address
    visitor.act()
    assert visitor.address == address
