"""Every action on every page, in Chromium, until the page has nothing left to do."""

import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks import measure
from benchmarks.against_baseline import lasso
from benchmarks.make_table import make_table
from benchmarks.measure import painted
from tests.harness import Dashboard, chromium, local

SHAPES = [(40, 5), (3000, 12), (1_000_000, 20), (1_000_000, 50), (200, 20_000), (5000, 2000), (30, 60_000)]


def _files(seed, shapes, folder):
    path = Path(folder, "table.csv")
    for shape in shapes or SHAPES:
        yield measure.shape_name(*shape), measure.write_csv(make_table(*shape, seed), path)
    if shapes:
        return
    table, rng = make_table(50_000, 20, seed), np.random.default_rng(seed)
    gaps = (rng.random(table.shape) < 0.2) & table.columns.str.startswith("f")
    yield "20% gaps", measure.write_csv(table.mask(gaps), path)
    yield "500 groups", measure.write_csv(table.assign(group=[f"g{n}" for n in rng.integers(0, 500, len(table))]), path)
    table.to_excel(path.with_suffix(".xlsx"), index=False, engine="xlsxwriter")
    yield "workbook", path.with_suffix(".xlsx")


def _session(board, path):
    page, times = board.page, {}
    page.set_default_timeout(300_000)

    def timed(name, act):
        board.settle()
        times[name] = float(painted(page, [], act))

    def click(name, selector):
        timed(name, page.locator(selector).locator("visible=true").first.click)

    def choose(name, control, label):
        timed(name, board.settle().option(control, label).click)
        page.keyboard.press("Escape") if page.locator(".dash-dropdown-content").count() else None

    def around_middle(graph, *offsets):
        box = page.locator(f"#{graph} .nsewdrag").first.bounding_box()
        return [(box["x"] + box["width"] / 2 + offset, box["y"] + box["height"] / 2 + offset) for offset in offsets]

    timed("Upload", lambda: page.locator("input[type=file]").first.set_input_files(path))
    click("Standardise", "#standardise input")
    board.click("#standardise input")
    timed("Number of components", lambda: page.mouse.click(*board.pixel("scree", 4, 0.01)))
    choose("Change an axis", "y", "PC3")
    click("Flip an axis", "[data-action=flip]")
    choose("Colour by a variable", "colour", "f1")
    choose("Shape by", "shape", "group")
    click("Label rows", "#labels input")
    board.settle()
    times["Lasso, and explain it"] = float(lasso(board, []))
    click("Exclude and refit", "[data-action=exclude]")
    board.back().press("Clear").tool("scores", "Zoom").trace(around_middle("scores", 0, 20, 40))
    timed("Zoom", page.mouse.up)
    click("Pairs", "#layout >> text=Pairs")
    click("3D", "#layout >> text=3D")
    board.click("#layout >> text=2D").click("#sidebar summary")
    choose("Leave out a variable", "leave-out", "f2")
    click("Open Components", "nav >> text=Components")
    click("Switch measure", "#measure >> text=cos²")
    click("Varimax", "#rotation >> text=Varimax")
    click("Open Groups", "nav >> text=Groups")
    click("Suggest clusters", "#cluster-buttons >> text=Suggest")
    click("Open Outliers", "nav >> text=Outliers")
    click("Explain a row", "#ranked .link")
    click("Open Data", "nav >> text=Data")
    click("Tick a column", ".tick")
    click("Open Learn", "nav >> text=Learn")
    times["Slowest lesson"] = max(
        float(painted(board.settle().page, [], page.locator("#next").click)) for _ in range(8)
    )
    board.settle().go("explore").click("#export summary")
    started = time.perf_counter()
    board.download("[data-download='report.html']")
    times["Download the report"] = 1000 * (time.perf_counter() - started)
    return times


def run(seed, shapes):
    columns = {}
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        for name, path in _files(seed, shapes, folder):
            with tempfile.TemporaryDirectory() as data, local(data) as server, measure.peak_memory(server) as peak:
                board = Dashboard(browser, server.url).settle()
                columns[name] = _session(board, path) | {"Peak MB": peak[0]}
                assert not board.faults, board.faults
                board.context.close()
    measure.table("ms", columns)
