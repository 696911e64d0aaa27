"""Damage is noticed, links outlast a full or read-only folder, and nothing expires before its time."""

import errno
import gzip
import mimetypes
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from pca_dash.processors import usable_processors
from pca_dash.settings import Settings
from pca_dash.web.app import create_app
from pca_dash.web.storage import heavy_jobs
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.storage.uploads import Store
from tests import harness
from tests.tables import csv, orchard
from tests.test_expansion import cell, ods, row, xlsx
from tests.test_faults import flip_a_byte
from tests.visitor import InProcess, Visitor

CSV, DAY = csv(orchard(500)), 86400


def started(folder, personal=False, **settings):
    """A visitor of a server that has nothing in memory."""
    tables = OpenTables(Settings(data_dir=folder, **settings), shared=True, personal=personal)
    visitor = InProcess(create_app(tables, set()).server.test_client())
    visitor.tables = tables
    return visitor


def reopened(folder, content, harm):
    (first := started(folder)).upload(content)
    harm(next(folder.glob("uploads/*")))
    visitor = started(folder)
    visitor.address = first.address
    return visitor


@pytest.mark.parametrize(
    "harm",
    [
        lambda folder: (folder / "table").write_text(CSV[: len(CSV) // 2]),
        lambda folder: flip_a_byte(folder / "table"),
        lambda folder: (folder / "table").unlink(),
        lambda folder: (folder / "about.json").write_text(""),
        lambda folder: (folder / "about.json").write_text('{"format": 1}'),
        lambda folder: (folder / "about.json").unlink(),
    ],
)
def test_a_damaged_table_is_called_so(tmp_path, harm):
    assert "is damaged on the server" in reopened(tmp_path, CSV, harm).account()


def test_an_upload_is_read_as_it_was_settled(tmp_path, monkeypatch):
    def guess_otherwise(_):
        monkeypatch.setattr("pca_dash.tables.formats.dialect.detect", lambda _: ";")

    assert reopened(tmp_path, CSV, guess_otherwise).account().startswith(" · 500 of 500 rows · 4 variables")


@pytest.mark.parametrize("code", [errno.EROFS, errno.ENOSPC])
@pytest.mark.parametrize("content", [CSV, gzip.compress(CSV.encode()), xlsx(orchard(500))], ids=["csv", "gzip", "xlsx"])
def test_links_outlast_a_folder_that_takes_no_writes(tmp_path, monkeypatch, content, code):
    def refuse_writes(folder):
        os.utime(folder / "about.json", (time.time() - DAY,) * 2)
        for name in ("mkdir", "utime", "open"):
            monkeypatch.setattr(os, name, refusing(getattr(os, name)))
        monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "scratch"))

    def refusing(call):
        def refuse(path, *more, **how):
            if str(path).startswith(str(tmp_path)):
                raise OSError(code, os.strerror(code))
            return call(path, *more, **how)

        return refuse

    visitor = reopened(tmp_path, content, refuse_writes)
    assert visitor.set(exclude=[f"Tree A{26 * at}" for at in range(19)] * 5, header=1) is None
    assert "481 of 500" in visitor.account()
    assert visitor.download("results.xlsx").startswith(b"PK")
    assert ("is full" if code == errno.ENOSPC else "cannot write") in visitor.upload(CSV)[1]["error"]


def test_an_unwritable_folder_gets_one_line_at_the_start(tmp_path):
    (tmp_path / "data").write_text("a file")
    with harness.gunicorn(tmp_path, workers=1) as server:
        assert "178 of 178" in Visitor(server.url).account()
        assert "cannot write" in Visitor(server.url).upload(CSV)[1]["error"]
    log = (tmp_path / "server.log").read_text()
    assert (log.count("ERROR"), "Cannot write to" in log, "Traceback" in log) == (1, True, False)


def test_others_files_in_the_folder_are_neither_entered_nor_counted(tmp_path, monkeypatch):
    (foreign := tmp_path / "lost+found").mkdir()
    (foreign / "large").write_bytes(bytes(2_000_000))
    entered, scan = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: entered.append(str(path)) or scan(path))
    assert started(tmp_path, quota_mb=1).upload(CSV)[0] == 200
    assert str(foreign) not in entered


class Calendar:
    """Makes days pass."""

    def __init__(self, monkeypatch):
        self.ahead, now, set_times = 0, time.time, os.utime
        monkeypatch.setattr(time, "time", lambda: now() + self.ahead)
        monkeypatch.setattr(os, "utime", lambda path, _: set_times(path, (time.time(),) * 2))

    def run(self, store, days):
        for _ in range(days):
            self.ahead += DAY
            store.sweep()


@pytest.fixture
def calendar(monkeypatch):
    return Calendar(monkeypatch)


def stored(folder, **settings):
    store = Store(Settings(data_dir=folder, **settings))
    return store, *(store.add([b"x"], "t", "me") for _ in range(2))


def test_uploads_expire_a_set_time_after_their_last_use(tmp_path, calendar):
    store, used, unused = stored(tmp_path)
    calendar.run(store, 29)
    store.find(used)
    calendar.run(store, 2)
    assert [store.find(used).path] == list(tmp_path.rglob("table"))
    with pytest.raises(ValueError, match="expired: its table was removed after 30 days"):
        store.find(unused)


def test_a_backup_that_is_copied_back_with_its_old_times_is_kept(tmp_path):
    _, token, _ = stored(tmp_path / "old")
    for path in tmp_path.rglob("*"):
        os.utime(path, (time.time() - 400 * DAY,) * 2)
    (store := Store(Settings(data_dir=shutil.copytree(tmp_path / "old", tmp_path / "new")))).sweep()
    assert store.find(token).name == "t"


def test_a_snapshot_carries_on_from_when_it_was_taken(tmp_path, calendar):
    store, token, _ = stored(tmp_path)
    calendar.run(store, 20)
    calendar.ahead += 400 * DAY
    calendar.run(store, 9)
    assert store.has(token)
    calendar.run(store, 4)
    assert not store.has(token)


def test_what_ones_own_computer_stored_outlasts_a_hosted_server_on_that_folder(tmp_path, calendar):
    _, token, _ = stored(tmp_path, keep_days=float("inf"))
    calendar.run(store := Store(Settings(data_dir=tmp_path)), 40)
    assert store.has(token)


@pytest.mark.parametrize("header", [{"X-Forwarded-For": "203.0.113.7"}, {"Origin": "https://pca.example"}])
def test_the_list_on_ones_own_computer_is_not_shown_through_a_proxy(tmp_path, header):
    visitor = started(tmp_path, personal=True)
    visitor.upload(CSV, "private.csv")
    visitor.address = "recent"
    visitor.act()
    assert "private.csv" in str(visitor.props["analyses.children"])
    visitor.client.environ_base |= {f"HTTP_{name.upper().replace('-', '_')}": text for name, text in header.items()}
    visitor.client.environ_base["HTTP_SEC_FETCH_SITE"] = "same-origin"
    visitor.act()
    assert "private.csv" not in str(visitor.props["analyses.children"])


def test_uploads_past_the_rate_are_put_off(tmp_path):
    visitor = started(tmp_path, uploads_per_minute=3)
    assert [visitor.upload(CSV)[0] for _ in range(4)] == [200, 200, 200, 429]


def test_a_large_uploads_fit_waits_its_turn_and_small_work_does_not(tmp_path, monkeypatch):
    visitor, fits = started(tmp_path, heavy_jobs=1), []
    monkeypatch.setattr(heavy_jobs, "HEAVY_CELLS", 16_000)
    with ThreadPoolExecutor(2) as pool:
        with visitor.tables.heavy.turn():
            assert pool.submit(visitor.upload, xlsx(orchard(2400))).result(60)[0] == 200
            assert pool.submit(visitor.download, "scores.csv").result(60).count(b"\n") == 2401
            monkeypatch.setattr("pca_dash.web.storage.receiving.Model.fit", lambda *_: fits.append(1))
            large = pool.submit(visitor.upload, csv(orchard(5000)))
            time.sleep(1)
            assert not fits
        assert (large.result(60)[0], fits) == (200, [1])


def test_a_tiny_file_that_expands_waits_its_turn(tmp_path):
    visitor = started(tmp_path, heavy_jobs=1)
    with ThreadPoolExecutor(1) as pool:
        with visitor.tables.heavy.turn():
            upload = pool.submit(visitor.upload, ods(row(cell(1, 20), times=5000)))
            with pytest.raises(TimeoutError):
                upload.result(2)
        assert upload.result(60)[0] == 422


def test_deleting_needs_no_scratch_folder(tmp_path):
    store, token, _ = stored(tmp_path)
    shutil.rmtree(tmp_path / "scratch")
    (tmp_path / "scratch").write_text("in the way")
    store.remove(store.find(token).key, "deleted")
    assert not store.has(token)


def test_sixty_students_upload_workbooks_together(tmp_path):
    book = xlsx(orchard(3000))
    assert len(book) > 100_000
    with harness.gunicorn(tmp_path) as server, ThreadPoolExecutor(60) as pool:
        assert set(pool.map(lambda _: Visitor(server.url).upload(book)[0], range(60))) == {200}


def test_the_local_command_obeys_the_host_names(tmp_path):
    with harness.local(tmp_path, hosts="pca.example") as server:
        visitor = Visitor(server.url)
        assert [visitor.fetch("", Host=name)[0] for name in ("pca.example", "other.example")] == [200, 403]
        visitor.upload(CSV)
    assert not (tmp_path / "data/recent").exists()


def test_scripts_keep_their_type_whatever_the_system_says(tmp_path):
    mimetypes.add_type("text/plain", ".js")
    with started(tmp_path).client.get("/assets/files.js") as response:
        assert response.mimetype == "text/javascript"


@pytest.mark.parametrize(
    ("files", "is_limited"),
    [
        ({"cpu.max": "50000 100000"}, True),
        ({"cpu.max": "max 100000"}, False),
        ({"cpu/cpu.cfs_quota_us": "100000\n", "cpu/cpu.cfs_period_us": "100000\n"}, True),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, False),
    ],
)
def test_a_containers_share_of_the_processors(tmp_path, monkeypatch, files, is_limited):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 64)
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert usable_processors(tmp_path) == (1 if is_limited else 64)
