import re
import subprocess

import pytest

from tests import harness
from tests.tables import orchard
from tests.visitor import Visitor

CSV = orchard().to_csv(index=False)


def nginx(folder, replicas, edit=str):
    """The shipped configuration, with this machine's ports and log."""
    server = harness.Server(
        [harness.find_nginx(), "-p", folder, "-c", folder / "nginx.conf", "-e", "stderr"], prefix="/pca/"
    )
    shipped = (harness.ROOT / "deploy" / "nginx.conf").read_text()
    shipped = shipped.replace("server app:8050;", " ".join(f"server 127.0.0.1:{replica.port};" for replica in replicas))
    shipped = shipped.replace("listen 8080", f"listen 127.0.0.1:{server.port}").replace(
        "/dev/stderr", str(folder / "nginx.log")
    )
    shipped = edit(shipped).replace("$request_time", "$request_time $upstream_addr")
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


def test_behind_tls_and_a_sign_in(visit, save, tmp_path):
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", harness.free_port()
    signing = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout {key} -out {certificate}"
    subprocess.run(signing.split(), check=True, capture_output=True)
    guarded = f"""
        listen 127.0.0.1:{port} ssl; ssl_certificate {certificate}; ssl_certificate_key {key};
        location = /pca/healthz {{ return 200 OK; }}
        location = /sign-in {{ add_header Set-Cookie "session=yes; Secure"; return 302 /pca/; }}
        location = /auth {{ internal; if ($cookie_session) {{ return 204; }} return 401; }}
        location /pca/ {{ auth_request /auth;"""
    with (
        harness.gunicorn(tmp_path, workers=1, prefix="/pca/") as app,
        nginx(tmp_path, [app], lambda text: text.replace("location /pca/ {", guarded)) as proxy,
    ):
        assert [Visitor(proxy.url).fetch(route, CSV.encode())[0] for route in ("upload", "")] == [401, 401]
        board = visit(f"https://127.0.0.1:{port}/sign-in", ignore_https_errors=True).upload(save(CSV))
        assert "centred only" in board.click("#standardise input").text("#account")
        assert b"Tree A0" in board.click("#export summary").download("[data-download='scores.csv']")
        assert all(cookie["secure"] for cookie in board.context.cookies())
        board.page.once("dialog", lambda dialog: dialog.accept())
        assert "is deleted" in board.press("Delete now").text(".problem")


def test_an_upload_waits_for_a_busy_server_and_a_full_one_says_so(visit, save, tmp_path):
    with harness.gunicorn(tmp_path, workers=1, quota_mb=5) as server:
        board = visit(server.url)
        board.page.route("**/upload?*", lambda route: route.fulfill(status=429), times=1)
        assert "24 of 24" in board.upload(save(CSV)).text("#account")
        assert "storage is full" in board.upload(save(CSV * 30_000)).text(".problem")
        board.faults.remove(next(fault for fault in board.faults if "429" in fault))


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
