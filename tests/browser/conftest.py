import pytest

from tests import harness


@pytest.fixture(scope="session")
def browser():
    with harness.chromium() as chromium:
        yield chromium


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with harness.local(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens a page. Any console error or outside request fails the test."""
    boards = []

    def open_page(address="", **how):
        boards.append(harness.Dashboard(browser, address if "://" in address else server.url + address, **how))
        return boards[-1].settle()

    yield open_page
    for board in boards:
        board.context.close()
    assert [fault for board in boards for fault in board.faults] == []


@pytest.fixture
def board(visit):
    return visit()
