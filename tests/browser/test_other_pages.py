import io
import re
import subprocess
import sys
import time

import pandas as pd
import pytest
from PIL import Image

import pca_dash
from tests.harness import Server
from tests.tables import factors, orchard
from tests.visitor import Visitor


def test_components_page(visit, wine):
    board = visit("components")
    assert "PC1\t4.706\t36.2%" in board.text("#variance")
    assert "0.80\np < 0.001\n\t0.72" in board.text("#associations")
    assert "scikit-learn\t4.7324" in board.click("#differences-link summary").text("#differences")
    board.click("#measure >> text=Contributions").click_at("heat", 2, 3)
    assert board.plot("loadings", "[...plot._fullData[0].x]") == pytest.approx(
        sorted(pca_dash.fit(wine).contributions.PC2)[::-1]
    )
    assert board.choose("pair", "alcalinity_of_ash").choose("pair", "proanthocyanins").text("#pair-r") == "r = -0.20"
    low, high = pca_dash.fit(wine).bootstrap()[0].loc["PC1"]
    assert f"{low:.4g}\t{high:.4g}" in board.click("#bootstrap input").text("#intervals")
    assert "not principal components" in board.press("Varimax: unrelated").text("#rotated")
    assert board.click("#count-rules >> text=95% of the variance").page.input_value("#components input") == "10"


def test_spectra_get_a_line_and_supplementary_arrows(board, save):
    spectra = pd.DataFrame(factors(30, 50).round(3), columns=range(900, 1000, 2)).assign(moisture=factors(30, 1)[:, 0])
    board.upload(save(spectra.to_csv(index=False))).go("components")
    assert board.plot("loadings", "[plot._fullData[0].mode, plot._fullData[0].x[0]]") == ["lines", 900]
    assert "moisture" in board.text("#circle")


def test_outliers_page(visit, save, wine):
    board = visit("outliers")
    t2, q, _ = pca_dash.fit(wine).outliers.loc[121]
    assert "row 122 is extreme" in board.click_at("distances", t2, q).text("#oddity-card")
    assert "ash\t28%\t3.23\t2.36" in board.text("#oddity")
    assert board.go("explore").text("#selection").startswith("1 row")
    board.go("outliers").page.set_input_files("#rows-file", save(wine.drop(columns="hue").to_csv(index=False)))
    assert "lack 1 column of the model: hue" in board.settle().text("#new-rows-card")
    board.page.set_input_files("#rows-file", save(wine[:2].assign(ash=[2.4, 9]).to_csv(index=False)))
    assert "1 extreme and 0 unusual, of 2 rows" in board.settle().text("#new-rows-card")
    assert "ash\t76%\t9" in board.click("#new-rows .link").text("#oddity")
    assert pd.read_csv(io.BytesIO(board.download("#new-rows >> text=Download"))).level.tolist() == ["usual", "extreme"]
    assert "Q is zero" in board.enter("#components input", 13).text("#distances-card")


def test_the_menu_and_the_command_give_the_same_files(board, save, command, tmp_path):
    path = save(orchard().to_csv(index=False))
    command("fit", path, "--flip", 1, "--components", 3, "--out", tmp_path / "out")
    board.upload(path).click("[data-action=flip]").enter("#components input", 3)
    for file in (tmp_path / "out").iterdir():
        assert board.click("#export summary").download(f"[data-download='{file.name}']") == file.read_bytes(), file.name


def test_figures_download_on_white_with_their_legend(visit):
    board = visit(color_scheme="dark")
    svg = board.click("#export summary").download("[data-figure=scores][data-kind=svg]").decode()
    assert "class_2" in svg
    assert svg.count('class="point"') == 178
    image = Image.open(io.BytesIO(board.click("#export summary").download("[data-figure=biplot][data-kind=png]")))
    assert image.width > 2000
    assert image.convert("RGB").getpixel((2, 2)) == (255, 255, 255)


def test_the_report_works_offline_and_prints(board, save, command, tmp_path):
    name = "</script><img src=x>"
    command("fit", save(orchard().rename(columns={"tilt": name}).to_csv(index=False)), "--out", tmp_path)
    address = (tmp_path / "report.html").as_uri()
    board.context.set_offline(True)
    board.page.goto(address)
    board.faults.remove(address)
    assert board.page.locator(".js-plotly-plot").count() == 5
    assert name in board.page.locator("#biplot .textpoint").all_text_contents()
    assert not board.page.locator(".modebar-btn[data-title*=Share]").count()
    assert 2 <= board.page.pdf().count(b"/Type /Page\n") <= 5


EXPLORE = """
import sys, types, webbrowser, pca_dash
from tests.tables import orchard
webbrowser.open = print
if sys.argv[2] == "notebook":  # as much of IPython as is used
    shell, display = types.SimpleNamespace(kernel=1), types.SimpleNamespace(IFrame=lambda address, **_: address)
    sys.modules["IPython"] = types.SimpleNamespace(get_ipython=lambda: shell, display=display)
print(pca_dash.explore(orchard(), port=int(sys.argv[1]), standardise=False), flush=True)
input()
"""


@pytest.mark.parametrize("place", ["script", "notebook"])
def test_explore_from_python(visit, tmp_path, place):
    command, log = [sys.executable, "-u", "-c", EXPLORE, "{port}", place], tmp_path / "log"
    with Server(command, {"PCA_DASH_DATA_DIR": tmp_path / "data"}, log=log, stdin=subprocess.PIPE) as server:
        deadline = time.monotonic() + 30
        while "http" not in log.read_text() and time.monotonic() < deadline:  # it may answer before it has printed
            time.sleep(0.05)
        address = re.search(r"http\S+", log.read_text())[0]
        assert "24 of 24 rows · 4 variables · centred only" in visit(address).text("#account")
        assert ("X-Frame-Options" in Visitor(server.url).fetch("")[2]) == (place == "script")
        server.process.stdin.close()
    assert not list(tmp_path.rglob("table"))


def test_new_rows_are_pasted_on_their_card_and_go_with_their_table(visit, save, wine):
    def paste():
        board.page.hover("#new-rows-title")
        board.page.evaluate(
            """text => { const clipboardData = new DataTransfer(); clipboardData.setData("text/plain", text);
            document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true })); }""",
            wine[:2].to_csv(sep="\t", index=False),
        )
        assert "of 2 rows" in board.settle().text("#new-rows-card")
        return board.page.url

    board = visit().upload(save(wine.to_csv(index=False))).go("outliers")
    board.page.on("dialog", lambda dialog: dialog.accept())
    link = paste()
    assert "178 of 178" in board.press("Remove").text("#account")
    assert "no longer on the server" in visit(link).text(".problem")
    token = re.search(r"new=([\w-]+)", paste())[1]
    assert "with all that came with it" in board.press("Delete now").text(".problem")
    assert "has deleted it" in visit(f"#d={token}").text(".problem")
