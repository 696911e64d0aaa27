import numpy as np
import pytest

from pca_dash.lessons import LESSONS
from tests.tables import factors, orchard


def numbers(board):
    return dict(line.split("\t") for line in board.text("#lesson-text").splitlines() if "\t" in line)


def dial(board, value, name="dial"):
    return numbers(board.enter(f"#{name} input", value))


@pytest.fixture
def lesson(visit):
    return lambda number, example=1: visit(f"learn#lesson={number}&example={example}")


def test_turn_the_line(lesson):
    board = lesson(1)
    board.trace([board.pixel("lesson-main", 1, 1), board.pixel("lesson-main", 3, 0)])
    board.page.wait_for_function("() => Math.abs(document.getElementById('line-captured').textContent - 2.547) < 0.03")
    board.page.mouse.up()
    now = numbers(board.settle())
    assert float(now["Variance captured"]) + float(now["Squared error"]) == pytest.approx(4.276, abs=0.002)
    board.page.click("#let-go")
    board.page.wait_for_url("**dial=38.7")
    assert numbers(board.settle())["Variance captured"] == "4.009"


def test_the_next_direction(lesson):
    board = lesson(2)
    shown = [numbers(board.click(f"#case >> text=PC{number}")) for number in (1, 2, 3)]
    assert sum(float(each["Share of the total"][:-1]) for each in shown) == pytest.approx(100, abs=0.11)
    assert shown[2]["Angle to PC1"] == "90°"
    stems = np.array(
        board.plot(
            "lesson-main", "(t => [[...t.x], [...t.y], [...t.z]])(plot._fullData.find(t => t.mode === 'lines'))"
        ),
        float,
    )
    assert np.var(np.linalg.norm(stems[:, 0::3] - stems[:, 1::3], axis=0)) < float(shown[2]["Variance along PC3"])


def test_only_a_rotation(lesson):
    board = lesson(3)
    start = numbers(board)
    assert [start[name] for name in ("Correlation", "Eigenvalues", "PC1 loadings", "PC2 loadings")] == [
        "0.87",
        "4.009 and 0.267",
        "(0.781, 0.625)",
        "(-0.625, 0.781)",
    ]
    end = dial(board, 100)
    assert (end["Correlation"], end["Variance across and up"], end["Total"]) == (
        "0.00",
        "4.009 + 0.267",
        start["Total"],
    )


def test_the_svd(lesson):
    board = lesson(4)
    by_five, by_six = numbers(board), numbers(board.click("#switch input"))
    assert by_five["Their sum"] == by_five["Total variance of X"]
    assert float(by_six["Their sum"]) == pytest.approx(float(by_five["Their sum"]) * 5 / 6, rel=1e-3)
    assert by_six["Share of PC1"] == by_five["Share of PC1"]
    assert dial(board, 3)["Rank"] == "2"


def test_rebuild(lesson):
    board = lesson(5)
    few, many = dial(board, 3), dial(board, 30)
    assert float(few["Variance dropped"]) > 10 * float(many["Variance dropped"])
    assert all(each["Variance dropped"] == each["Squared error / (n − 1)"] for each in (few, many))
    assert board.plot("lesson-main", "plot._fullData.filter(t => t.type === 'heatmap').map(t => t.z.length)") == [8, 8]


def test_how_many(lesson):
    board = lesson(6)
    assert set(numbers(board).values()) == {"4"}
    noisy = dial(board, 3, "dial2")
    assert int(noisy["Above shuffled data"]) <= 4 < int(noisy["95% of the variance"])


def test_units(lesson):
    board = lesson(7)
    assert list(numbers(board).values()) == ["100%", "1.0000, 0.0000, 0.0000", "0.3838, 0.3383, 0.2780"]
    assert numbers(board.click("#switch input"))["x3 in PC1"] != "100%"
    board.page.press("#dial [role=slider]", "Home")
    assert "Multiply it by 1\n" in board.settle().text("#lesson-text")


def test_reading_a_biplot(lesson, wine):
    board = lesson(8)
    assert (numbers(board)["It suggests r of"], numbers(board)["True r"]) == ("-1.00", "-0.20")
    board.click_at("lesson-main", 0.917, -0.005)
    assert numbers(board)["True r"] == f"{wine.proanthocyanins.corr(wine.flavanoids):.2f}"


def test_when_to_be_wary(lesson):
    board = lesson(9)
    assert float(numbers(board)["Variance in the plane"][:-1]) < 30
    assert float(dial(board.click("#case >> text=Curved"), 0)["Share of PC1"][:-1]) > 99
    assert dial(board.click("#case >> text=Wild row"), 0)["PC1 has turned by"] == "0°"
    assert int(dial(board, 40)["That row's part in PC1"][:-1]) > 90
    assert numbers(board.click("#case >> text=Transposed"))["Points"] == "13"


def test_own_table_keys_help_marks_and_presenting(board, save):
    board.upload(save(orchard(900)[["height", "girth"]].to_csv(index=False))).go("learn")
    assert "a sample of 400 of its 900 rows" in board.text("#lesson-card")
    assert "height" in board.text("#lesson-main")
    for number in range(2, 10):
        board.page.keyboard.press("ArrowRight")
        assert board.settle().text("#lesson-title").startswith(str(number))
        assert ("does not suit" in board.text("#lesson-hint")) == (number in (2, 6, 8, 9))
    board.go("explore").click("#biplot-card .help")
    assert "lesson=8" in board.page.url
    small = board.page.locator("#lesson-main .xtick >> nth=0").bounding_box()["height"]
    assert (
        board.click("#present input").page.locator("#lesson-main .xtick >> nth=0").bounding_box()["height"]
        > 1.3 * small
    )


@pytest.mark.parametrize("shown", LESSONS, ids=lambda shown: shown.title)
def test_the_numpy_runs(shown):
    table = factors(50, 5)
    namespace = {"np": np, "X": table - table.mean(0)}
    exec(shown.code, namespace)
    assert len(namespace) > 3


@pytest.mark.parametrize(
    "used", ["#dial [role=slider]", "#case >> text=Wild row", "#example >> text=Example", "#lessons >> text=9"]
)
def test_keys_step_after_the_mouse_has_used_a_control(visit, used):
    board = visit("learn#lesson=9&case=3&present=1").click(used)
    for key, number in (("ArrowLeft", "8"), ("PageUp", "7")):
        board.page.keyboard.press(key)
        assert board.settle().text("#lesson-title").startswith(number)


@pytest.mark.parametrize("present", [0, 1])
def test_the_svd_can_be_read_on_a_projector(visit, present):
    board = visit(f"learn#lesson=4&dial=10&present={present}", width=1024)
    corners = (
        "all => all.map(t => t.getBoundingClientRect()).map(b => [b.left - 1, b.top + 1, b.right + 1, b.bottom - 1])"
    )
    boxes = np.array(board.page.eval_on_selector_all("#lesson-main .heatmap-label text", corners))
    assert ((boxes[:, None, :2] < boxes[:, 2:]) & (boxes[:, None, 2:] > boxes[:, :2])).all(2).sum() == len(boxes) > 100
    assert (boxes[:, 3] - boxes[:, 1]).min() >= 8


def test_a_pick_that_cannot_be_shown_is_refused(board, save):
    table = orchard()[["height", "girth", "tilt"]].eval("lean = 90 - tilt")
    board.upload(save(table.to_csv(index=False))).go("learn").choose("first", "tilt").choose("second", "lean")
    assert "Pick another variable" in board.text(".problem")
    assert "height" in board.choose("second", "height").text("#lesson-main")
    assert board.click("#lessons >> text=6").text("#example label:has(:checked)") == "Example"


def test_the_picture_follows_a_dial_and_back_undoes_the_whole_drag(lesson):
    board = lesson(3)
    left, top, right, bottom = board.box("#dial [role=slider]")
    board.trace([((left + right) / 2 + 50 * step, (top + bottom) / 2) for step in range(5)])
    assert (numbers(board.settle())["Correlation"] != "0.87", "dial" in board.page.url) == (True, False)
    board.page.mouse.up()
    assert "dial" in board.settle().page.url
    assert numbers(board.back())["Correlation"] == "0.87"
