"""Work that lasts: the list of recent analyses, the same settings on a new file, and the analysis file."""

import shutil

import pytest

from tests import harness
from tests.browser.test_hosting import forgive_lost_requests
from tests.tables import csv, measures, orchard

TREES = orchard(90).assign(shade=measures(90).a)
CHOICES = '&named_group=["Odd=3-6"]&component_name=["Size"]&log_column=["height"]&flip=[2]&supplementary=["shade"]'
CHOICES += "&colour=named+group&labels=1"


def worked_on(visit, server, save):
    board = visit(server.url).upload(save(csv(TREES[:60]), "march.csv"))
    board.page.goto(board.page.url + CHOICES)
    return board.settle().choose("y", "PC3")


def seen(board):
    points = "plot.data.filter(it => it.mode === 'markers').map(it => [it.name, it.x, it.y, it.marker.color])"
    figure = board.plot("scores", f"JSON.stringify([{points}, plot.layout.xaxis.title, plot.layout.yaxis.title])")
    return board.text("#account"), board.text("#legend"), figure


def restart(server, *boards):
    server.kill()
    server.start()
    for board in boards:
        forgive_lost_requests(board)


def renamed(board, name):
    board.press("Recent analyses").page.fill(".analysis input", name)
    board.page.press(".analysis input", "Enter")
    return board.settle()


def test_a_hosted_list_is_one_browsers_own_and_outlasts_a_restart(visit, save, tmp_path):
    with harness.gunicorn(tmp_path) as server:
        board = worked_on(visit, server, save)
        before = seen(board)
        renamed(board, "Spring <b>survey")
        restart(server, board)
        board.page.goto(server.url)
        assert seen(board.settle().click("text=Continue with Spring <b>survey")) == before
        assert "march.csv · 60 of 60 rows" in board.press("Recent analyses").text(".analysis")
        assert "None yet" in visit(server.url + "recent").text("#analyses")
        assert not (tmp_path / "data/recent").exists()
        board.page.once("dialog", lambda dialog: dialog.accept())
        assert "None yet" in board.press("Delete").text("#analyses")
        assert not list(tmp_path.glob("data/uploads/*"))


def test_on_ones_own_computer_the_list_outlasts_the_port_and_the_browser(visit, save, tmp_path):
    with harness.local(tmp_path) as server:
        board = worked_on(visit, server, save)
        before = seen(board)
        assert "until you delete it" in board.text("#retention")
        renamed(board, "Spring")
    with harness.local(tmp_path) as server:
        other = visit(server.url + "recent")
        assert other.page.input_value(".analysis input") == "Spring"
        assert seen(other.click("text=Resume")) == before
        assert "Delete now" in other.text("#retention")


def test_replacing_a_table_that_gained_rows_and_lost_a_column(visit, save, tmp_path, wine):
    with harness.local(tmp_path) as server:
        board = worked_on(visit, server, save)
        before = seen(board)
        restart(server, board)

        def replace(table):
            with board.page.expect_file_chooser() as chooser:
                board.page.click("text=Replace the table")
            chooser.value.set_files(save(csv(table), "april.csv"))
            return board.settle().text(".problem")

        assert "was not replaced" in replace(wine)
        assert (seen(board), len(list(tmp_path.glob("data/uploads/*")))) == (before, 1)
        said = replace(TREES[::-1].drop(columns="shade"))
        assert all(part in said for part in ("gained 30 rows", "Columns lost: shade", "the role of shade", "Size by"))
        assert "april.csv · 90 of 90 rows" in board.text("#account")
        assert "PC3" in board.text("#scores")
        assert "Size" in board.text("#scores")
        assert "named_group=%5B%22Odd%3D85-88%22%5D" in board.page.url
        assert seen(board.back()) == before


@pytest.mark.parametrize("start", [harness.local, harness.gunicorn])
def test_a_saved_analysis_restores_the_page_on_an_empty_installation(visit, save, tmp_path, start):
    with start(tmp_path) as server:
        board = worked_on(visit, server, save)
        board.page.set_input_files("#sheet-file", save(csv(TREES[["tree"]].assign(bed=list("NS" * 45))), "beds.csv"))
        board.settle().go("outliers").page.set_input_files("#rows-file", save(csv(TREES[60:]), "new.csv"))
        before = seen(board.settle().go("explore"))
        with board.click("#export summary").page.expect_download() as waiting:
            board.page.click("[data-download='analysis.pca']")
        waiting.value.save_as(saved := tmp_path / waiting.value.suggested_filename)
        server.kill()
        shutil.rmtree(tmp_path / "data")
        server.start()
        again = visit(server.url).upload(saved)
        assert (saved.name, seen(again)) == ("march-analysis.pca", before)
        assert "beds.csv: 60 of 60" in again.text("#sample-sheet")
        assert "new rows" in before[2]
        assert "damaged or cut off" in again.upload(save(saved.read_bytes()[:-99], "cut.pca")).text(".problem")
        assert len(list(tmp_path.glob("data/uploads/*"))) == 1


def test_a_model_without_data_shows_its_loadings_and_places_new_rows(visit, server, save):
    content = worked_on(visit, server, save).click("#export summary").download("[data-download='model.pca']")
    board = visit().upload(save(content, "model.pca"))
    assert "Model only" in board.text("#account")
    assert "Size" in board.text("#saved-loadings")
    assert board.plot("saved-scree", "plot.data[0].type") == "bar"
    board.page.set_input_files("#rows-file", save(csv(TREES[60:].assign(tilt=[50, *TREES.tilt[61:]]))))
    assert all(word in board.settle().text("#placed tbody tr") for word in ("Tree I60", "extreme", "tilt"))
    assert board.download("#placed [data-download]").count(b"\n") == 31
    board.page.set_input_files("#replacement-file", save(csv(TREES), "all.csv"))
    assert "all.csv · 90 of 90" in board.settle().text("#account")
    assert "Size" in board.text("#scores")
