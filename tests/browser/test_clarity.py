"""The page says what it shows and why it refuses, in view and at any width."""

import numpy as np
import pandas as pd
import pytest

from pca_dash.figures.render import theme
from tests.tables import csv, factors, orchard
from tests.test_reading import with_line


def is_in_view(board, selector):
    _, top, _, bottom = board.box(selector)
    return top > -1 and bottom < board.page.viewport_size["height"] + 1


def test_a_refusal_is_in_view(visit, save):
    board = visit(width=375, height=600).upload(save(csv(orchard()))).go("data").click(".tick >> text=soil")
    assert "Only numbers can be" in board.press("supplementary").text(".problem")
    assert is_in_view(board, ".problem")


@pytest.mark.parametrize("aim", [0, 150])
def test_an_impossible_aim_is_refused_in_words(board, aim):
    assert "above 0% and at most 100%" in board.enter("#threshold", aim).text(".problem")
    assert board.page.input_value("#threshold") == "95"
    assert not board.enter("#threshold", 80).page.locator(".problem").count()


@pytest.mark.parametrize("width", [920, 1080, 1240, 1250])
def test_headers_stay_within_their_cards(visit, width):
    overflowing = "header => header.scrollWidth > header.clientWidth || header.scrollHeight > header.clientHeight + 2"
    assert not visit(width=width).page.eval_on_selector_all(
        ".card > header", f"all => all.filter({overflowing}).length"
    )


def luminance(colour):
    channels = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return ((channels + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722]


def test_points_stand_out_in_the_dark(visit):
    board = visit(color_scheme="dark")
    drawn = set(board.plot("scores", "plot.data[0].marker.color"))
    every = {theme.DARK.get(colour, colour) for colour in [*theme.CATEGORIES, *theme.VIRIDIS]}
    assert len(drawn & every) == 3
    assert min(map(luminance, every)) + 0.05 > 3.5 * (luminance(theme.DARK[theme.PAPER]) + 0.05)


def test_a_list_opens_at_its_search(board):
    assert board.click("#colour").page.evaluate("document.activeElement.type") == "search"


@pytest.mark.parametrize(
    "content",
    [
        with_line(orchard(), 1, "Stump,clay,1.5,2,3,4,5,6,7"),
        csv(orchard()[["tree", "soil"]]),
        "Dear all, hello.\nSee, below.\n" * 3,
    ],
    ids=["ragged", "text", "prose"],
)
def test_a_file_that_cannot_be_fitted_leaves_the_analysis(board, save, content):
    board.click("#standardise input").upload(save(content))
    assert "wine · 178 of 178 rows · 13 variables · centred only" in board.text("#account")
    assert board.press("See how it was read").text("#unfitted")
    assert "centred only" in board.back().text("#account")


def test_several_dropped_files_are_accounted_for(board):
    board.page.evaluate(
        """text => {
            const data = new DataTransfer();
            for (const name of ["a.csv", "b.csv", "c.csv"]) data.items.add(new File([text], name));
            document.body.dispatchEvent(new DragEvent("drop", {dataTransfer: data, bubbles: true}));
        }""",
        csv(orchard()),
    )
    assert "a.csv was taken, and not b.csv and c.csv" in board.settle().text(".problem")
    assert "a.csv · 24 of 24" in board.text("#account")


def test_shift_ticks_from_the_last_tick(board, save):
    board.upload(save(csv(pd.DataFrame(factors(40, 24).round(3)).add_prefix("v")))).go("data")
    for number, keys in [(0, []), (3, ["Shift"]), (21, []), (9, ["Shift"])]:
        board.click(f".tick >> nth={number}", modifiers=keys)
    ticked = board.page.locator(".tick[aria-checked=true]").all_text_contents()
    assert ticked == [f"v{number}" for number in [*range(4), *range(9, 22)]]


def test_a_column_of_gaps_says_how_it_can_be_fitted(board, save):
    table = orchard(60)
    table.loc[:39, "tilt"] = None
    board.upload(save(csv(table))).go("data").click(".tick >> text=tilt").press("variable")
    assert "tilt cannot be fitted: too many gaps. Under Rows with gaps" in board.text(".problem")
    assert "4 variables" in board.click("#sidebar summary").choose("missing", "Fill by PCA").text("#account")


def test_ranges_are_whole_at_1280(visit, save):
    table = pd.DataFrame(factors(6000, 3).round(3) * 1e7).add_prefix("a rather long name for a variable ")
    board = visit(width=1280).upload(save(csv(table.assign(plot=np.arange(6000) % 4)))).go("data")
    assert board.page.eval_on_selector("#columns", "list => list.scrollWidth <= list.clientWidth")


def test_the_legend_names_its_columns_and_keeps_colour_and_shape_apart(board, save):
    assert board.text("#legend").startswith("cultivar")
    board.upload(save(csv(orchard().assign(side=["north", "south"] * 12)))).choose("shape", "side")
    assert board.page.locator("#legend b").all_text_contents() == ["soil", "side (shape)"]
    assert board.page.locator("#legend i").all_text_contents() == ["▬", "▬", "▬", "●", "■"]
    svg = board.click("#export summary").download("[data-figure=scores][data-kind=svg]").decode()
    assert all(f">{words}<" in svg for words in ("soil", "clay", "side (shape)", "north"))


def test_scaling_is_one_choice(board):
    board.click("#sidebar summary").choose("scale-by", "Pareto: divide by its root")
    assert ("Pareto" in board.text("#account"), board.page.is_checked("#standardise input")) == (True, False)
    assert board.click("#standardise input").text("#scale-by").startswith("Standardise")
    assert board.click("#standardise input").text("#scale-by").startswith("None")


def test_the_example_and_the_suggestion_are_put_in_words(board, save):
    assert (board.text("#account mark").strip(), board.text("#suggestion")) == (
        "Example",
        "Those after PC3 may be noise",
    )
    assert "Example" not in board.upload(save(csv(orchard()))).text("#account")


def test_quick_changes_are_all_kept(board):
    board.page.route("**/_dash-update-component*", lambda route: (board.page.wait_for_timeout(300), route.continue_()))
    for control in ("#standardise input", "#flip-x", "#labels input", "#flip-y"):
        board.page.click(control)
    board.settle().page.unroute_all(behavior="wait")
    assert all(choice in board.page.url for choice in ("standardise=0", "labels=1", "flip=%5B1,2%5D"))


def test_back_during_a_slow_answer_leaves_the_page_and_its_address_in_step(visit, board):
    board.click("#labels input")
    board.page.route("**/_dash-update-component*", lambda route: (board.page.wait_for_timeout(300), route.continue_()))
    board.page.click("#standardise input")
    board.page.wait_for_url("**standardise=0**")
    board.back().page.unroute_all(behavior="wait")
    assert board.page.url.endswith("#labels=1")
    assert board.text("main") == visit(board.page.url).text("main")


def test_a_bad_link_leaves_the_open_analysis(board):
    board.choose("d", "Iris").page.goto(board.page.url + "&x=abc")
    assert board.settle().text("#problem").strip().endswith("for x. It should be a valid integer.")
    assert "iris" in board.text("#account")


def test_a_lesson_can_be_left_while_its_line_swings(board):
    board.go("learn").page.click("#let-go")
    board.go("explore").page.wait_for_timeout(2500)
    assert "dial" not in board.settle().page.url


@pytest.mark.parametrize("page", ["components", "outliers"])
def test_tables_are_whole_in_a_narrow_window(visit, page):
    board = visit(page, width=920)
    assert not board.page.eval_on_selector_all(
        ".scroller", "all => all.filter(s => s.scrollWidth > s.clientWidth).length"
    )
