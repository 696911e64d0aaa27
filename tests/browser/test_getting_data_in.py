import pytest

from tests import harness
from tests.tables import orchard
from tests.test_reading import with_line, workbook

CSV = orchard().to_csv(index=False)


def test_browse_the_same_file_twice(board, save):
    board.upload(save(CSV)).click("#standardise input").upload(save(CSV))
    assert "table.csv · 24 of 24 rows · 4 variables · standardised" in board.text("#account")


@pytest.mark.parametrize(
    "event",
    [
        "data.items.add(new File([text], 'dropped.csv')), new DragEvent('drop', {dataTransfer: data, bubbles: true})",
        "data.setData('text/plain', text), new ClipboardEvent('paste', {clipboardData: data, bubbles: true})",
    ],
    ids=["drop", "paste"],
)
def test_drop_and_paste(board, event):
    board.page.evaluate(f"text => {{ const data = new DataTransfer(); document.body.dispatchEvent(({event})); }}", CSV)
    assert "24 of 24 rows" in board.settle().text("#account")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (bytes(range(256)) * 9, "binary"), ("a\n1\n2\n3\n", "one column"), ("a,b\n1,2\n3,5\n", "2 rows")],
    ids=range(4),
)
def test_a_bad_file_leaves_the_last_analysis(board, save, content, cause):
    board.upload(save(content))
    assert cause in board.text("#sidebar .problem")
    assert "178 of 178 rows" in board.text("#account")
    assert board.page.is_visible("#scores .point >> nth=0")


def test_a_choice_that_cannot_be_fitted_is_undone(board, save):
    board.upload(save(CSV)).click("#sidebar summary").click("#shares input")
    assert "tilt is -0.94 in Tree A0" in board.text("#shares + .problem")
    assert not board.page.is_checked("#shares input")


def test_reload_link_back_and_restart_with_several_workers(visit, save, tmp_path):
    with harness.gunicorn(tmp_path) as server:
        board = (
            visit(server.url).upload(save(CSV)).click("#standardise input").choose("y", "PC3").click("#legend button")
        )
        before = board.text("main"), board.text("#selection")
        server.kill()
        server.start()
        other = visit(board.page.url)
        assert (other.text("main"), other.text("#selection")) == before
        other.click("#standardise input")
        board.page.reload()
        assert (board.settle().text("main"), board.text("#selection")) == before
        assert "PC2" in board.back().back().text("#scores")
        assert board.back().page.is_checked("#standardise input")
        assert "wine" in board.back().text("#account")


def test_account_opens_to_the_omissions(board, save):
    board.upload(save(with_line(orchard().assign(flat=1), 3, "Stump,clay,dead,1,2,3,1"))).click("#account summary")
    for words in ("24 of 25 rows", "“dead” (height, row 3)", "flat (constant)"):
        assert words in board.text("#account")


def test_an_unreadable_file_leads_to_the_data_page_and_can_be_fixed(board, save):
    board.upload(save(with_line(orchard(), 1, "Stump,clay,1.5,2,3,4,5,6,7"))).press("See how it was read")
    assert "/data#" in board.page.url
    assert "Line 2 has 9 fields" in board.text("#unfitted")
    assert "Stump,clay" in board.text("#saved")
    board.enter("#skip", 2).enter("#header", 0)
    assert "24 of 24 rows · 4 variables" in board.go("explore").text("#account")


def test_sheets_roles_and_ranges(board, save):
    board.upload(save(workbook(orchard()), "trees.xlsx")).go("data")
    assert "Orchard survey" in board.text("#saved")
    assert "5 of 5 rows" in board.choose("sheet", "Pilot").text("#account")
    board.click(".tick >> text=girth").click(".tick >> text=tilt", modifiers=["Shift"]).click(
        ".tick >> text=fruit"
    ).press("supplementary")
    assert "2 variables" in board.text("#account")
    board.enter("#find", "gir").press("Tick all 1").press("variable")
    assert "3 variables" in board.text("#account")


def test_reshaping_in_one_click(board, save):
    votes = (
        orchard()
        .melt(["tree", "soil"])
        .assign(value=lambda long: long.groupby("variable").value.rank().gt(9).map({True: "yes", False: "no"}))
    )
    board.upload(save(votes.to_csv(index=False))).press("See how it was read")
    assert "4 variables" in board.press("Yes").text("#account")
    board.click("#reading-bar summary").choose("pivot_text", "no").press("Pivot")
    assert "1 where value is “no”" in board.text("#remarks")
    board.upload(save(orchard().drop(columns="soil").rename(columns={"tree": "gene"}).to_csv(index=False))).go(
        "explore"
    )
    assert "4 of 4 rows · 24 variables" in board.press("Yes").text("#account")


def test_ignored_columns_stay_out_when_transposed(board, save):
    board.upload(save(CSV)).go("data").click(".tick >> text=fruit").click(".tick >> text=soil").press("ignored")
    assert "3 of 4 rows · 24 variables" in board.click("#transpose input").text("#account")


def test_gap_methods_show_their_cost(board, save):
    table = orchard()
    table.loc[:5, "tilt"] = None
    board.upload(save(table.to_csv(index=False)))
    assert "gaps filled" in board.text("#legend")
    assert "Leave out those rows\t18\t4\t0" in board.go("data").text("#remarks")
    assert "18 of 24" in board.click("#remarks >> text=Leave out those rows").text("#account")


def test_a_large_file_is_asked_about_and_then_sent_or_refused(visit, board, save, tmp_path):
    header, _, rows = CSV.partition("\n")
    path = save(f"{header}\n{rows * (51_000_000 // len(rows))}")
    assert "table.csv" in board.upload(path).text("#account")
    with harness.local(tmp_path, max_file_mb=50) as small:
        assert "limit of 50 MB" in visit(small.url).upload(path).text("#sidebar .problem")
