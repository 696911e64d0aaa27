"""Zooming, turning, clicking and touching the pictures of the rows."""

import base64
import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import ndimage

import pca_dash
from tests.browser.test_explore import RANGE, SELECTED, points, selected_count
from tests.tables import csv, factors, orchard

EYE = "Object.values(plot._fullLayout.scene.camera.eye)"
LABELS = "plot.data.filter(t => t.mode === 'text').flatMap(t => t.text)"
PHONE = {"width": 375, "height": 700, "has_touch": True, "is_mobile": True}


def zoom(board):
    return board.tool("scores", "Zoom").drag("scores", [(0, 0), (1, 1), (3, 2)])


def test_a_zoom_is_in_the_link_and_back_undoes_it(visit, board):
    home, zoomed = board.plot("scores", RANGE), zoom(board).plot("scores", RANGE)
    assert visit(board.page.url).plot("scores", RANGE) == pytest.approx(zoomed)
    assert board.choose("y", "PC3").plot("scores", RANGE)[0] < -4
    assert board.back().plot("scores", RANGE) == pytest.approx(zoomed)
    assert board.back().plot("scores", RANGE) == pytest.approx(home)


def test_a_reset_works_again_after_back(board):
    for _ in range(2):
        assert (zoom(board) if "#" not in board.page.url else board).tool("scores", "Reset the zoom").plot(
            "scores", RANGE
        )[0] < -4
        assert board.back().plot("scores", RANGE)[0] > -2


def test_a_double_click_unzooms_and_keeps_the_selection(board):
    zoom(board.click("#legend button")).page.mouse.dblclick(*board.pixel("scores", 0.2, 1.7), delay=60)
    assert board.settle().plot("scores", RANGE)[0] < -4
    assert selected_count(board) == 59
    x, y = next(point for point in points(board) if 1 < point[0] < 2 and 0.5 < point[1] < 1.5)
    assert selected_count(zoom(board).click_at("scores", x, y)) == 1


def test_a_double_click_on_a_button_acts_once(board):
    board.click("#legend button").page.dblclick("text=Keep only", delay=10)
    assert "59 of 178" in board.settle().text("#account")
    assert not board.page.locator(".problem").count()


def test_the_camera_is_in_the_link_and_back_undoes_it(visit):
    board = visit("#layout=3d")
    home, (left, top, _, _) = board.plot("scores", EYE), board.box("#scores")
    board.trace([(left + 60 + 15 * step, top + 60) for step in range(8)])
    board.page.wait_for_timeout(500)
    board.page.mouse.up()
    turned = board.settle().plot("scores", EYE)
    assert turned != pytest.approx(home, abs=0.1)
    assert visit(board.page.url).plot("scores", EYE) == pytest.approx(turned, abs=0.002)
    board.page.hover("#scores")
    assert board.click("#scores .modebar-btn[data-attr=resetDefault]").plot("scores", EYE) == pytest.approx(
        home, abs=0.002
    )
    assert board.back().plot("scores", EYE) == pytest.approx(turned, abs=0.002)
    assert board.back().plot("scores", EYE) == pytest.approx(home, abs=0.002)


def test_three_dimensions_follow_the_controls_and_the_legend(visit):
    board = visit("#layout=3d&shape=cultivar&labels=1")
    titles = board.plot(
        "scores", "['x', 'z', 'y'].map(axis => plot.layout.scene[axis + 'axis'].title.text.slice(0, 3))"
    )
    assert titles == [board.text(f"#{control}").strip() for control in "xyz"] == ["PC1", "PC2", "PC3"]
    symbols = "[...new Set(plot.data[0].marker.symbol)]"
    assert board.plot("scores", symbols) == board.plot("biplot", symbols) == ["circle", "square", "diamond"]
    assert board.page.locator("#legend i").all_text_contents() == ["●", "■", "◆"]
    assert len(board.plot("scores", LABELS)) > 5


def test_a_click_selects_a_point_in_three_dimensions(visit):
    board = visit("#layout=3d")
    left, top, right, bottom = board.box("#scores")
    for step in range(40):  # where Plotly has put a point is not known, so try along a line through the cloud
        board.page.mouse.move((left + right) / 2 - 60 + 3 * step, (top + bottom) / 2 - 30)
        hovered = board.settle().page.locator("#scores .hovertext").all_text_contents()
        board.page.mouse.down()
        board.page.wait_for_timeout(200)
        board.page.mouse.up()
        if board.settle().text("#selection"):
            break
    row = hovered[0].partition("cultivar")[0]
    assert board.plot("biplot", SELECTED)[0].startswith(f"<b>{row}</b>")
    assert "camera" not in board.page.url


def test_pairs_take_labels_and_clicks(visit):
    board = visit("#layout=pairs&labels=1")
    assert len(board.plot("scores", LABELS)) > 12
    left, top, right, bottom = board.box("#scores .subplot.x6y6 .point >> nth=121")
    board.page.mouse.click((left + right) / 2, (top + bottom) / 2)
    assert board.settle().plot("biplot", SELECTED) == ["<b>row 122</b><br>cultivar: class_1"]


def test_ellipses_lie_within_the_axes(board, save):
    board.upload(save(csv(orchard(12)))).choose("ellipses", "Where 95% of rows fall")
    plot = np.array(board.box("#scores .nsewdrag"))
    drawn = board.page.locator("#scores .shapelayer path").count()
    assert drawn > 1
    for number in range(drawn):
        assert ((board.box(f"#scores .shapelayer path >> nth={number}") - plot) * [1, 1, -1, -1] > 0).all()


def test_the_list_of_selected_rows_follows_the_colour(board):
    assert "hue: 1.04" in board.click("#legend button").press("List").choose("colour", "hue").text("#insights")


def test_rows_can_be_selected_from_the_keyboard(board, save):
    board.upload(save(csv(orchard().drop(columns="soil"))))
    for name in ("tree e4", "K10"):
        board.page.press("#find-row", "Enter")
        board.settle().page.keyboard.type(name)
        board.settle().page.keyboard.press("ArrowDown")
        board.page.keyboard.press("Enter")
        board.settle()
    assert board.plot("scores", SELECTED) == ["<b>Tree E4</b>", "<b>Tree K10</b>"]


def test_a_finger_scrolls_again_after_a_lasso_and_can_put_the_lasso_down(visit):
    board = visit(**PHONE)
    lasso = board.page.locator("#scores .modebar-btn[data-title='Lasso Select']")

    def scrolls():
        x, y = board.pixel("scores", -1, -1)
        before = board.page.evaluate("scrollY")
        return board.swipe([(x + step, y - 12 * step) for step in range(5)]).page.evaluate("scrollY") > before

    lasso.tap()
    ring = [(2 + 2 * np.cos(turn), 1 + 2 * np.sin(turn)) for turn in np.linspace(0, 6.2, 14)]
    count = selected_count(board.settle().swipe([board.pixel("scores", *point) for point in ring]))
    assert count > 30
    assert scrolls()
    lasso.tap()
    board.settle()
    lasso.tap()
    board.settle()
    assert scrolls()
    assert selected_count(board) == count


def test_thousands_of_rows_look_like_points(board, save):
    table = pd.DataFrame(factors(15_000, 6).round(3)).add_prefix("v")
    source = board.upload(save(csv(table))).page.get_attribute("#scores image", "href")
    image = Image.open(io.BytesIO(base64.b64decode(source.partition(",")[2]))).convert("RGBA")
    left, _, right, _ = board.box("#scores .nsewdrag")
    assert image.width == pytest.approx(2 * (right - left), abs=4)
    blobs = ndimage.label(np.array(image)[..., 3])[0]
    sizes = np.bincount(blobs.ravel())[1:]
    lone = [part for part, size in zip(ndimage.find_objects(blobs), sizes, strict=True) if size == np.median(sizes)]
    assert len(lone) > 100
    assert 0.6 < blobs[lone[0]].astype(bool).mean() <= 1
    assert blobs[lone[0]].shape[0] >= 5
    assert pca_dash.figures.scores(pca_dash.fit(table)).layout.images
