import re

import pytest

from tests import harness
from tests.tables import orchard

CSV = orchard().to_csv(index=False)


def nginx(folder, replicas):
    """The shipped configuration, with this machine's ports and log."""
    server = harness.Server(
        [harness.find_nginx(), "-p", folder, "-c", folder / "nginx.conf", "-e", "stderr"], prefix="/pca/"
    )
    shipped = (harness.ROOT / "deploy" / "nginx.conf").read_text()
    shipped = shipped.replace("server app:8050;", " ".join(f"server 127.0.0.1:{replica.port};" for replica in replicas))
    shipped = shipped.replace("listen 8080", f"listen 127.0.0.1:{server.port}").replace(
        "/dev/stderr", str(folder / "nginx.log")
    )
    shipped = shipped.replace("$request_time", "$request_time $upstream_addr")
    temporary = " ".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {temporary} {shipped} }}"
    )
    return server


def forgive_lost_requests(board):
    """The browser itself logs a request that a dead server did not answer."""
    board.faults[:] = [fault for fault in board.faults if not re.search("net::ERR_|status of 502", fault)]


def test_two_replicas_behind_nginx_under_a_prefix(visit, save, tmp_path):
    replicas = [harness.gunicorn(tmp_path, workers=1, prefix="/pca/") for _ in range(2)]
    with replicas[0], replicas[1], nginx(tmp_path, replicas) as proxy:
        board = (
            visit(proxy.url).upload(save(CSV, "private.csv")).click("#standardise input").go("outliers").go("explore")
        )
        log = (tmp_path / "nginx.log").read_text()
        assert all(re.search(f"/pca/_dash-update-component .*:{replica.port}", log) for replica in replicas)
        replicas[0].kill()
        assert "PC3" in board.choose("y", "PC3").text("#scores")
        assert "standardised" in board.click("#standardise input").text("#account")
        assert b"Tree A0" in board.click("#export summary").download("[data-download='scores.csv']")
        board.page.reload()
        assert "private.csv · 24 of 24" in board.settle().text("#account")
        log = (tmp_path / "nginx.log").read_text() + (tmp_path / "server.log").read_text()
        assert not re.search(re.search("d=([^&]+)", board.page.url)[1] + "|private", log)
        forgive_lost_requests(board)


def test_the_page_says_when_the_server_is_away_and_recovers(visit, save, tmp_path):
    with harness.local(tmp_path) as server:
        board = visit(server.url).upload(save(CSV))
        server.kill()
        board.page.click("#standardise input")
        assert "not answering" in board.text("#away:visible")
        server.start()
        assert "centred only" in board.settle().text("#account")
        assert not board.page.locator(".problem, #away:visible").count()
        forgive_lost_requests(board)


@pytest.fixture
def hosted(tmp_path):
    with harness.gunicorn(tmp_path, workers=1) as server:
        yield server


def test_two_tabs_and_deleting(hosted, visit, save):
    board = visit(hosted.url).upload(save(CSV))
    assert "Kept for 30 days" in board.text("#sidebar")
    guest = visit(board.page.url).click("#standardise input")
    assert "Delete now" not in guest.text("#sidebar")
    assert "standardised" in board.choose("y", "PC3").text("#account")
    board.page.once("dialog", lambda dialog: dialog.accept())
    assert "wine" in board.press("Delete now").text("#account")
    assert "has deleted it" in visit(guest.page.url).text("#problem")
    assert "has deleted it" in guest.click("#standardise input").text("#problem")


def test_while_the_server_is_away_nothing_queues_up_and_no_export_leaves_the_page(visit, tmp_path):
    with harness.local(tmp_path) as server:
        learning, exporting = visit(server.url + "learn"), visit(server.url).click("#export summary")
        server.kill()
        for _ in range(3):
            learning.page.keyboard.press("ArrowRight")
            assert "not answering" in learning.text("#away:visible")
        with exporting.page.expect_download():
            exporting.page.click("[data-download='scores.csv']")
            assert "not answering" in exporting.text("#away:visible")
            server.start()
        assert learning.settle().text("#lesson-title").startswith("2")
        for board in (learning, exporting):
            forgive_lost_requests(board)
