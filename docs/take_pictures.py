"""Retake the pictures in the docs: python -m docs.take_pictures"""

import tempfile
from pathlib import Path

from tests import harness
from tests.tables import orchard

FOLDER = Path(__file__).parent / "pictures"


def take(board, name):
    board.page.mouse.move(0, 0)
    board.settle().page.screenshot(path=FOLDER / f"{name}.png")


with tempfile.TemporaryDirectory() as folder, harness.local(folder) as server, harness.chromium() as browser:
    board = harness.Dashboard(browser, server.url).settle()
    take(board, "explore")
    take(board.drag("scores", [(0.6, -0.4), (4.6, -0.4), (4.6, 3.2), (0.6, 3.2), (0.6, -0.3)]), "selection")
    take(board.press("Clear").go("components"), "components")
    take(board.go("groups").press("Suggest"), "groups")
    take(board.click("#export summary").click("#export >> text=Style…").press("One column"), "figure")
    board.press("Close").press("None")
    take(board.go("outliers"), "outliers")
    take(board.go("learn"), "learn")
    take(board.go("explore").choose("d", "Grain spectra (simulated)").press("1st derivative"), "spectra")
    take(board.choose("d", "Yield series (simulated)"), "series")
    table = orchard(60).astype({"tilt": object})
    table.loc[2, "tilt"] = "fallen"
    saved = Path(folder, "orchard.csv")
    saved.write_text("Orchard survey\n\n" + table.to_csv(index=False, sep=";").replace(".", ","))
    take(board.upload(saved).go("data"), "data")
