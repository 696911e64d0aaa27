import numpy as np
import pytest

from tests.tables import answers, csv, intensities, measures, orchard
from tests.test_formats import archive
from tests.test_questions import many_doubts


def answer(board, words, reply):
    board.page.locator(".question", has_text=words).get_by_role("button", name=reply).click()
    return board.settle()


def test_yes_back_no_and_the_link(visit, board, save):
    assert not board.text("#questions")
    board.upload(save(csv(many_doubts())))
    assert (board.page.locator(".question").count(), "7 variables" in board.text("#account")) == (3, True)
    assert "6 variables" in answer(board, "may be codes", "Yes").text("#account")
    assert "may be codes" not in board.text("#questions")
    assert "may be codes" in board.back().text("#questions")
    assert "7 variables" in answer(board, "may be codes", "No").text("#account")
    other = visit(board.page.url)
    assert (other.text("#questions"), "only ever 0 or 1" in other.text("#questions")) == (
        board.text("#questions"),
        True,
    )
    report = other.click("#export summary").download("[data-download='report.html']").decode()
    assert ("may be codes. Treat" in report, "only ever 0 or 1. Treat" in report) == (False, True)


def test_roles_and_rows_outlast_a_change_to_the_reading(board, save):
    table = orchard()
    table.loc[2, "girth"] = -999
    header, *rows = csv(table).splitlines()
    total = ",".join(["All", "", *map(str, table.iloc[:, 2:].sum().round(2))])
    board.upload(save("\n".join([header, total, *rows]))).go("data").click(".tick >> text=tilt").press("ignored")
    board.page.goto(board.page.url + "&exclude_rows=5")
    board.settle().click("#remarks >> text=Keep as numbers").click("#remarks >> text=Keep as data")
    assert "24 of 25 rows · 3 variables" in board.text("#account")
    assert "at your request: Tree E4." in board.text("#remarks")
    board.enter("#header", 0)
    assert "no longer apply: the role of tilt" in board.text("#problem")
    assert "3 variables" in board.back().text("#account")


def test_the_label_names_the_variables_when_transposed_and_back(board, save):
    table = intensities(40).assign(Entrez=np.random.default_rng(0).integers(4000, 9000, 40))
    board.upload(save(csv(table))).go("data").click(".tick >> text=Entrez").press("label")
    board.click(".tick >> text=S2").press("ignored").click("#transpose input")
    assert "7 of 8 rows · 40 variables" in board.text("#account")
    assert str(table.Entrez[0]) in board.text("#as-read")
    assert "40 of 40 rows · 7 variables" in board.click("#transpose input").text("#account")
    assert not board.text("#problem")


def test_omitted_rows_are_named(board, save):
    table = orchard(200)
    table.loc[10:19, "tilt"] = None
    board.upload(save(csv(table))).go("data").click("#remarks summary")
    assert ", ".join(table.tree[10:20]) in board.text("#remarks")


def test_the_order_of_a_scale_can_be_changed(board, save):
    words = ["Nunca", "Rara vez", "A veces", "A menudo", "Siempre"]
    board.upload(save(csv(answers().map(lambda step: words[step - 1])))).go("data").click("#more-reading summary")
    assert board.page.input_value("#scale") == "|".join(words)
    assert not board.page.is_visible("#dashes")
    assert "1 “Siempre”" in board.enter("#scale", "|".join(words[::-1])).text("#remarks")


def test_choosing_among_the_tables_of_an_archive(board, save):
    board.upload(save(archive(**{"trees.csv": csv(orchard(90)), "soil.csv": csv(measures())}), "both.zip"))
    assert "60 of 60 rows" in answer(board, "soil.csv instead", "Yes").text("#account")
    assert "90 of 90 rows" in board.go("data").choose("member", "trees.csv").text("#account")


@pytest.mark.parametrize("page", ["explore", "data"])
def test_questions_fit_a_phone(visit, save, page):
    board = visit(width=375, height=700).upload(save(csv(many_doubts()))).go(page)
    assert board.page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_dropped_folder_is_called_one(board, tmp_path):
    session = board.context.new_cdp_session(board.page)
    data = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 300, "data": data})
    assert "is a folder" in board.settle().text("#sidebar .problem")
