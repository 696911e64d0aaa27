import io
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_dash
from tests.tables import factors, orchard

SELECTED = "plot.data.flatMap(trace => (trace.selectedpoints ?? []).map(point => trace.text[point])).sort()"
RANGE = "plot._fullLayout.xaxis.range"
TRIANGLE = [(0.5, -0.5), (4.5, -0.5), (4.5, 3.4), (0.52, -0.48)]


def points(board, graph="scores"):
    found = board.plot(
        graph, "plot._fullData.filter(t => t.text && t.mode === 'markers').map(t => [[...t.x], [...t.y]])"
    )
    return np.concatenate([np.array(trace).T for trace in found])


def selected_count(board):
    return int(re.match(r"[\d,]+", board.text("#selection"))[0].replace(",", ""))


def test_opens_on_wine_and_fits_the_screen(board, wine):
    assert "178 of 178 rows · 13 variables · standardised" in board.text("#account")
    assert_allclose(points(board), pca_dash.fit(wine, components=2).scores, atol=1e-5)
    assert "PC1 (36.2%)" in board.text("#scores")
    assert "95% needs 10" in board.text("#cumulative")
    for graph in ("scree", "cumulative", "scores", "biplot"):
        box = board.page.locator(f"#{graph} .main-svg").first.bounding_box()
        assert box["y"] + box["height"] <= 768
    assert board.plot("scores", "plot._fullLayout.xaxis._m / plot._fullLayout.yaxis._m") == pytest.approx(-1)


@pytest.mark.parametrize(("name", "rows"), [("Iris", "150"), ("Breast cancer", "569"), ("Digits", "1,797")])
def test_examples_and_labels_that_never_overlap(board, name, rows):
    board.choose("d", name).click("#labels input")
    assert f"{rows} of {rows} rows" in board.text("#account")
    assert board.text("#credit").startswith("Data: ")
    for graph in ("scores", "biplot"):
        boxes = np.array(
            board.plot(
                graph,
                "[...plot.querySelectorAll('.textpoint text')].map(t => t.getBoundingClientRect())"
                ".map(b => [b.left, b.top, b.right, b.bottom])",
            )
        )
        overlaps = ((boxes[:, None, :2] < boxes[:, 2:]) & (boxes[:, None, 2:] > boxes[:, :2])).all(2)
        assert overlaps.sum() == len(boxes) >= 3


def test_model_controls(board, wine):
    board.click("#standardise input")
    assert "PC1 (99.8%)" in board.text("#scores")
    assert "almost only proline" in board.text("#insights")
    board.press("Standardise").click("#sidebar summary").choose("leave-out", "ash")
    assert "12 variables · standardised" in board.text("#account")
    board.choose("y", "PC3").click("[data-action=flip]")
    expected = pca_dash.fit(wine, ignore="ash", components=3).scores[["PC1", "PC3"]]
    assert_allclose(points(board)[:, 0], -expected.PC1, atol=1e-5)
    assert_allclose(np.abs(points(board)), expected.abs(), atol=1e-5)


def test_clicks_set_the_number_of_components(board):
    board.click_at("scree", 6, 0.2)
    assert board.page.input_value("#components input") == "6"
    board.click_at("cumulative", 2, 0.5).enter("#threshold", 80)
    assert "55.4%" in board.text("#cumulative")
    assert "80% needs 5" in board.text("#cumulative")
    assert (
        board.enter("#components input", 4).plot(
            "scree", "plot.data[0].marker.color.lastIndexOf(plot.data[0].marker.color[0])"
        )
        == 3
    )
    assert board.press("follow").page.input_value("#components input") == "3"


def test_selection_is_shared_and_survives_changes(board):
    x, y = points(board).T
    board.drag("scores", TRIANGLE)
    chosen = board.plot("scores", SELECTED)
    assert (
        selected_count(board)
        == len(chosen)
        == pytest.approx(np.sum((x < 4.5) & (y > -0.5) & (y + 0.5 < (x - 0.5) * 3.9 / 4)), abs=2)
    )
    assert "class_0" in board.text("#insights")
    board.choose("y", "PC3").click("#standardise input").click("#biplot-card summary").choose(
        "scaling", "Correlations between variables"
    )
    assert board.plot("biplot", SELECTED) == board.plot("scores", SELECTED) == chosen
    assert board.choose("colour", "hue").plot("biplot", SELECTED + ".length") == len(chosen)


def test_box_click_legend_and_hover(board):
    x, y = points(board).T
    board.tool("biplot", "Box Select").drag("biplot", [(-4.6, -4), (-2, -3), (0, -2.5)])
    assert selected_count(board) == np.sum((x < 0) & (y < -2.5))
    board.click_at("scores", x[y.argmin()], y.min())
    assert board.plot("biplot", SELECTED) == ["<b>row 116</b><br>cultivar: class_1"]
    board.page.mouse.move(*board.pixel("scores", x[y.argmax()], y.max()))
    board.settle()
    assert re.search(r"row 159.*class_2.*PC1 -1\.045, PC2 3\.5", board.page.text_content("#scores .hovertext"))
    assert selected_count(board.click("#legend button")) == 59
    assert board.press("Clear").text("#selection") == ""


def test_ellipses_come_and_go(board):
    drawn = board.page.locator("#scores .shapelayer path")
    assert drawn.count() == 3
    board.choose("ellipses", "Where the mean lies (95%)").click("#legend button").press("Exclude")
    assert drawn.count() == 2
    board.choose("ellipses", "None")
    assert drawn.count() == 0


def test_arrows(board):
    board.click_at(
        "biplot",
        *board.plot("biplot", "(t => [t.x[t.text.indexOf('hue')], t.y[t.text.indexOf('hue')]])(plot._fullData.at(-2))"),
    )
    assert board.text("#legend").startswith("hue")
    board.click("#biplot-card summary").enter("#arrows input", 2).choose("add", "ash")
    assert board.plot("biplot", "plot.data.at(-2).text") == ["ash", "flavanoids", "total_phenols"]


def test_zoom_lasts_as_long_as_the_axes(board):
    zoomed = board.tool("scores", "Zoom").drag("scores", [(0, 0), (1, 1), (3, 2)]).plot("scores", RANGE)
    assert zoomed[1] - zoomed[0] < 4
    assert board.choose("colour", "ash").click_at("scree", 5, 0.1).plot("scores", RANGE) == pytest.approx(
        zoomed, abs=0.02
    )
    assert board.tool("scores", "Reset the zoom").plot("scores", RANGE)[0] < -4


def test_exclude_show_hollow_and_undo(board):
    board.click("#legend button")
    rows = pd.read_csv(io.BytesIO(board.download("text=Download")))
    assert (len(rows), rows.proline[0]) == (59, 1065)
    assert "row 59" in board.press("List").text("#insights")
    assert "119 of 178" in board.press("Exclude").text("#account")
    assert board.click("#hollow input").plot("scores", "plot._fullData.find(t => t.name === 'excluded').x.length") == 59
    assert "178 of 178" in board.back().back().text("#account")
    assert "59 of 178" in board.press("Keep only").text("#account")


def test_three_dimensions_and_pairs_share_the_selection(board):
    board.click("#legend button").click("#layout >> text=3D")
    assert board.plot("scores", "plot._fullData.filter(t => t.marker?.opacity === 1).map(t => t.x.length)") == [59]
    assert board.page.locator("#scores canvas").count()
    assert board.click("#layout >> text=Pairs").plot("scores", SELECTED + ".length") == 6 * 59


def test_a_large_table(board, save):
    table = pd.DataFrame(factors(60_000, 6).round(3)).add_prefix("v")
    scores = pca_dash.fit(table, components=2).scores
    board.upload(save(table.to_csv(index=False)))
    assert board.page.locator("#scores image").count() == 1
    board.page.mouse.move(*board.pixel("scores", 0.3, 0.2), steps=2)
    row = int(re.search(r"row ([\d,]+)", board.text(".tip div"))[1].replace(",", ""))
    assert_allclose(scores.iloc[row - 1], [0.3, 0.2], atol=0.06)

    with board.page.expect_request(
        lambda request: '"range"' in (request.post_data or "") and "actions" in request.post_data
    ) as sent:
        board.tool("scores", "Box Select").drag("scores", [(0, 0), (1, 1), (2, 2)])
    (action,) = next(given for given in sent.value.post_data_json["inputs"] if given["id"] == "actions")["value"]
    assert "points" not in action["event"]
    low, high = np.sort([action["event"]["range"][axis] for axis in "xy"]).T
    assert selected_count(board) == ((scores > low) & (scores < high)).all(axis=1).sum() > 2000
    count = selected_count(board)
    board.page.reload()
    assert selected_count(board.settle()) == count
    board.tool("scores", "Zoom").drag("scores", [(2, 2), (2.5, 2.5), (3, 3)])
    assert board.page.locator("#scores image").count() == 0


def test_any_of_thousands_of_variables_can_be_found(board, save):
    board.upload(save(pd.DataFrame(factors(12, 3000).round(2)).add_prefix("g").to_csv(index=False)))
    board.page.click("#colour")
    board.page.keyboard.type("g2871")
    board.click(".dash-dropdown-content >> text=g2871")
    assert board.text("#legend").startswith("g2871")


def test_users_text_is_shown_as_typed(board, save):
    names = ["<b>x</b>", "%{x}", "$a$ &amp;", "<img src=x>"]
    table = orchard().set_axis(["tree", "soil", *names], axis=1).replace("clay", "<a href='/'>c</a>")
    board.upload(save(table.to_csv(index=False), "<i>t.csv"))
    assert set(board.page.locator("#biplot .textpoint").all_text_contents()) == set(names)
    assert "<a href='/'>c</a>" in board.text("#legend")
    assert "<i>t.csv" in board.text("#account")
    assert set(names) <= {
        text.strip() for text in board.go("components").page.locator("#heat .ytick").all_text_contents()
    }
