"""Whole jobs from other fields, each in six clicks or fewer after the upload."""

import numpy as np
import pytest

from pca_dash.tables import simulated
from tests import harness
from tests.tables import csv, orchard

GENES = simulated.counts()
READS = GENES.drop(columns=["treatment", "batch"]).set_index("sample").T.to_csv(index_label="gene")
SHEET = csv(GENES[["sample", "treatment", "batch"]][::-1])


def add_sheet(board, path):
    with board.page.expect_file_chooser() as choosing:
        board.page.click("text=Add a sample sheet")
    choosing.value.set_files(path)
    return board.settle()


def yes(board, words):
    return board.click(f".question:has-text('{words}') >> text=Yes")


def test_counts_with_a_sample_sheet(board, visit, save):
    yes(yes(board.upload(save(READS)), "Transpose"), "counts")
    add_sheet(board, save(SHEET, "sheet.csv")).click("#legend >> text=treated")
    assert "500 variables" in board.text("#account")
    assert "12 of 12 rows matched" in board.text("#sample-sheet")
    assert board.text("#insights").count("gene") == 6
    other = visit(board.page.url)
    assert other.text("#legend") == board.text("#legend")
    assert "treated" not in other.click("#sample-sheet >> text=Remove").text("#legend")


def test_a_sheet_turns_the_table_and_is_deleted_with_it(visit, save, tmp_path):
    with harness.local(tmp_path) as server:
        board = visit(server.url).upload(save(READS))
        add_sheet(board, save("name,diet\na,x\nb,y\nc,x\n", "wrong.csv"))
        assert "No column of wrong.csv matches" in board.text(".problem")
        assert "12 of 12 rows" in add_sheet(board, save(SHEET, "sheet.csv")).text("#account")
        board.page.on("dialog", lambda dialog: dialog.accept())
        board.press("Delete now")
        assert list((tmp_path / "data").rglob("table")) == []


def test_spectra(board, save):
    yes(board.upload(save(csv(simulated.spectra()))), "spectra")
    board.drag("course", [(1197, 0.8), (1800, 0.8), (2353, 0.8)]).press("SNV").press("1st derivative")
    assert "231 variables · SNV · first derivative · centred only" in board.text("#account")
    assert "water" in board.text("#legend")
    assert board.plot("lines", "plot._fullData.map((line) => [line.mode, line.x[0]])") == [["lines", 1200]] * 3
    board.choose("find-row", "row 7")
    lit = "plot._fullData.map((line) => line.x.length / 232)"
    assert board.plot("course", lit) == [59, 1]
    assert "280 variables" in board.press("Uncut").text("#account")
    assert "231 variables" in board.back().text("#account")


def test_series(board, save):
    yes(board.upload(save(csv(simulated.series()))), "in time")
    assert all(shape in board.text("#lines") for shape in ("level", "slope", "curvature"))
    assert "2021-01-05" in board.text("#legend")
    start, end = np.array(["2022-01-01", "2023-01-01"], "M8[D]").astype(int).tolist()
    board.drag("course", [(start, 0), (start + 100, 0), (end, 0)])
    assert 255 <= int(board.text("#selection").split()[0]) <= 265
    assert board.plot("scores", "plot.data[0].selectedpoints.length") > 250
    assert board.download("#insights >> text=Download").count(b"2022-") > 250


@pytest.mark.parametrize("example", ["Gene counts", "Sand composition", "Grain spectra", "Yield series"])
def test_every_page_of_every_kind(board, example):
    board.choose("d", f"{example} (simulated)")
    assert "simulated" in board.text("#credit")
    for page in ("components", "outliers", "data", "learn", "explore"):
        assert not board.go(page).page.locator(".problem, .failure:visible").count()


def test_the_steps_of_other_kinds_stay_out_of_sight(visit):
    def steps():
        return board.page.locator("#steps li:visible > b").all_inner_texts()

    board = visit("data#d=grain&kind=spectra&snv=1")
    assert steps()[:3] == ["Span", "SNV", "Filter"]
    assert board.page.locator("#snv-step img").count() == 2
    assert "1100 to 2495" in board.enter("#span", "10:20").text("#span-step .problem")
    assert "21 variables" in board.enter("#span", "1200-1300").text("#account")
    board.press("Series")
    assert ("needs a column of dates" in board.text(".problem"), "21 variables" in board.text("#account")) == (
        True,
        True,
    )
    board.press("Measurements")
    assert {"Span", "SNV", "Changes"}.isdisjoint(steps())


def test_rules_are_added_edited_and_removed(board, save):
    table = orchard(60)
    board.upload(save(csv(table))).go("data").choose("rule_column", "soil").choose("rule-level", "clay")
    board.choose("rule_column", "girth").choose("rule_sign", ">").enter("#rule-value", 29)
    is_clay = table.soil == "clay"
    assert f"{sum(is_clay & (table.girth > 29))} of 60" in board.text("#account")
    assert "leaves 0 rows" in board.enter("#rule-value", 99).text(".problem")
    board.click("#rules p:has-text('girth') >> text=Edit").enter("#rule-value", 30)
    assert f"{sum(is_clay & (table.girth > 30))} of 60" in board.text("#account")
    assert f"{sum(table.girth > 30)} of 60" in board.click("#rules >> text=Remove").text("#account")


def test_rows_are_found_excluded_and_brought_back(board, save):
    board.upload(save(csv(orchard(60))))
    board.page.focus("#find-row")
    board.page.keyboard.press("Enter")
    board.settle().page.keyboard.type("tree a")
    board.settle().page.keyboard.press("ArrowDown")
    board.page.keyboard.press("Enter")
    assert "3 rows selected" in board.settle().text("#selection")
    board.page.keyboard.press("Escape") if board.page.locator(".dash-dropdown-content").count() else None
    board.press("Exclude").go("data").click("#excluded p:has-text('Tree A26') >> text=Bring back")
    assert ("58 of 60" in board.text("#account"), "Tree A52" in board.text("#excluded")) == (True, True)


def test_weights_and_categories(board, save):
    board.upload(save(csv(orchard(60)))).go("data").click(".tick:text('tree')").press("variable")
    assert "only tell the rows apart" in board.text(".problem")
    board.press("Untick").click(".tick:text('soil')").press("variable").choose("weight", "girth")
    assert "soil=clay" in board.go("explore").text("#biplot")
    assert "no outlier limits with weights" in board.go("outliers").text("#ranked")
    assert "no bootstrap intervals" in board.go("components").click("#bootstrap input").text("#intervals")
    board.click("#export summary")
    assert board.download("[data-download='weights.csv']").count(b"\n") == 61
