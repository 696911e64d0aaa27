"""Leaving with the table and the figure that one came for."""

import io
import re

import pandas as pd
import pytest
from PIL import Image

from tests.tables import answers, csv, orchard

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
STEM = "How much do you agree that {} (1 = strongly disagree, 5 = strongly agree)"
# Texts that leave the figure, and pairs of texts that overlap.
CLASHES = """plot => {
    const frame = plot.querySelector(".main-svg").getBoundingClientRect(), slack = frame.width / 130;
    const texts = [...plot.querySelectorAll("text")].filter(t => t.textContent.trim());
    const boxes = texts.map(t => t.getBoundingClientRect()), found = [];
    boxes.forEach((a, i) => {
        if (Math.min(a.left - frame.left, frame.right - a.right, a.top - frame.top, frame.bottom - a.bottom) < -slack)
            found.push(texts[i].textContent);
        boxes.slice(0, i).forEach((b, j) => {
            if (Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) > slack)
                found.push([texts[i].textContent, texts[j].textContent]);
        });
    });
    return found;
}"""


def questionnaire():
    table = pd.concat([answers(200, 4, seed) for seed in (1, 2)], axis=1)
    topics = (
        "tea is good,tea is cheap,tea is warm,=tea is bad,rain is wet,rain is cold,rain is loud,rain is grey".split(",")
    )
    return table.set_axis([STEM.format(topic) for topic in topics], axis=1)


def test_a_rotation_is_named_and_its_table_pasted(visit, save):
    board = visit(**CLIPBOARD).upload(save(csv(questionnaire()))).go("components").press("Promax: may correlate")
    for box, name in zip(board.page.locator("#meanings input").all(), ["First <b>", "=Second"], strict=True):
        box.click()
        board.page.keyboard.type(name, delay=60)
    board.page.keyboard.press("Enter")
    board.settle().click("#rotated .copy")
    pasted = pd.read_csv(io.StringIO(board.page.evaluate("navigator.clipboard.readText()")), sep="\t", index_col=0)
    assert list(pasted) == ["First <b>", "'=Second", "Communality"]
    assert set(pasted.index[:8]) == set(questionnaire())
    assert pasted[:8].isna().sum().tolist() == [4, 4, 0]
    assert "KMO = " in pasted.index[-1]
    assert "First <b> (" in board.go("explore").text("#scores")
    assert len(set(board.go("outliers").page.locator("#oddity td:first-child").all_inner_texts())) == 8


def test_a_name_does_not_outlast_what_it_named(visit):
    board = visit('#component_name=["Body"]&clusters=3&cluster_name=["Light"]').click("#standardise input")
    assert all(words in board.text(".problem") for words in ("Body stood for has changed", "clusters have changed"))
    assert "Body" in board.back().text("#scores")


def test_an_old_link_to_the_varimax_table(visit):
    assert "after varimax rotation" in visit("components#varimax=1").text("#rotated")


def test_a_table_is_sorted_and_stays_so(visit):
    def shares():
        return [float(cell[:-1]) for cell in board.page.locator("#variance td:nth-child(3)").all_inner_texts()]

    board = visit("components")
    board.page.press("#variance th:text('Share')", "Enter")
    assert shares() == sorted(shares())
    board.enter("#components input", 8)
    assert (len(shares()), shares()) == (11, sorted(shares()))


def test_segments_are_found_named_and_exported(board, visit):
    board.go("groups").press("Suggest")
    assert "There are 3 clusters" in board.text("#clustering")
    board.enter("#members [type=text] >> nth=0", "Light").enter("#members [type=color] >> nth=0", "#aa0000")
    assert "#aa0000" in board.plot("grouped", "plot.data[0].marker.color")
    assert "cultivar\tLight\t2\t3\tAll" in board.text("#cross")
    table = pd.read_csv(io.BytesIO(board.click("#export summary").download("[data-download='my-table.csv']")))
    assert table.cluster.value_counts().to_dict() == {"Light": 64, "2": 63, "3": 51}
    assert "Light" in visit(board.page.url).go("explore").text("#legend")
    board.click("#members >> text=Keep only").enter("#members [type=text]", "Pale")
    assert "64 of 178" in board.text("#account")
    assert "cluster = Pale" in board.go("data").text("#rules")
    assert "178 of 178" in board.go("groups").press("2").text("#account")


def test_a_selection_becomes_a_group(board):
    board.click("#legend >> text=class_2").enter("#insights input", "Dark")
    assert "Dark\n48" in board.text("#legend")
    assert "flavanoids" in board.go("groups").text("#members")
    assert "Dark" not in board.press("Dissolve").text("#legend")


def test_an_odd_row_is_excluded_where_it_is_explained(board):
    name = board.go("outliers").text("#oddity-title").partition(" is ")[0]
    assert "177 of 178" in board.click("#oddity-tools >> text=Exclude").text("#account")
    assert not board.text("#oddity-title").startswith(f"{name} ")


def test_a_figure_for_one_column(board, visit, save):
    table = orchard(90).assign(sex=["female", "male"] * 45)
    board.upload(save(csv(table))).choose("shape", "sex").click("#export summary").click("#export >> text=Style…")
    board.press("One column").enter("#paper-title", "Trees & <soil>").enter("#paper-dpi", 600)
    pdf, svg, png = (board.download(f"#figure-buttons [data-kind={kind}]") for kind in ("pdf", "svg", "png"))
    assert (b"/MediaBox [0 0 252.2" in pdf, b"/Subtype /Image" in pdf) == (True, False)
    assert all(words in svg.decode() for words in ('width="89mm"', "Trees &amp; &lt;soil&gt;", "female", "clay"))
    assert Image.open(io.BytesIO(png)).width == pytest.approx(89 / 25.4 * 600, abs=1)
    assert "Trees & <soil>" in visit(board.page.url).text("#preview")
    assert board.press("in").page.input_value("#paper-width") == "3.5"
    board.page.keyboard.press("Escape")
    report = board.settle().click("#export summary").download("[data-download='report.html']").decode()
    assert re.search(r'"width":396,"height":312.*Trees &amp; ', report)


@pytest.mark.parametrize(
    "address",
    [
        *(f"figure={name}" for name in ("biplot", "scree", "cumulative", "loadings", "heat", "circle", "distances")),
        *(f"labels=1&shape=cultivar&colour=hue&legend={place}" for place in ("right", "top")),
        "d=digits&texts=[[%22scores%22,%22y_title%22,%22" + "A long title for the axis " * 2 + "%22]]",
        *(
            f"d={data}&figure={name}"
            for data in ("grain&kind=spectra", "yields&kind=series")
            for name in ("course", "lines")
        ),
    ],
)
def test_at_89_mm_nothing_overlaps_or_is_clipped(visit, address):
    board = visit(f"figure#width=89&height=70&font=7&{address}")
    assert "shown at" in board.text("#figure-hint")
    assert board.page.evaluate(CLASHES, board.page.wait_for_selector("#preview .js-plotly-plot")) == []


def test_ellipses_go_with_their_groups(board):
    assert board.page.locator("#scores .shapelayer path").count() == 3
    assert board.choose("colour", "hue").page.locator("#scores .shapelayer path").count() == 0


def test_the_preview_keeps_nothing_of_the_last(visit):
    def titles(board):
        return [board.page.locator(f"#preview .{axis}title").bounding_box() for axis in "xy"]

    board = visit("figure#width=89&height=70&font=7").press("Bottom").press("Top")
    assert titles(board) == [pytest.approx(box, abs=1) for box in titles(visit(board.page.url))]


def test_rows_that_leave_a_group_are_counted(visit):
    board = visit('#named_group=["Old=1-100"]&selected=91-120').enter("#insights input", "New")
    assert "10 rows left Old" in board.text(".problem")
