"""The product and the stock dashboard side by side in Chromium."""

import math
import statistics
import sys
import tempfile
import time

from benchmarks import measure
from benchmarks.measure import painted
from tests.harness import ROOT, Dashboard, Server, chromium, local

ALL_FOUR = "scree", "cumulative", "scores", "biplot"
FLOORS = [(1.5, 1.5, 1.5, 1.5), (4, 3, 2, 3), (12, 20, 6, 15), (30, 100, 60, 150), (6, 15, 2, 1.5)]
TARGETS = dict(zip(measure.SHAPES, FLOORS, strict=True))


# Playwright copies the body of every request, unless it is a Blob. That would slow the baseline unfairly.
LARGE_BODIES_AS_BLOBS = """() => {
    const send = fetch;
    window.fetch = (url, how) => send(url, how?.body?.length > 1e5 ? {...how, body: new Blob([how.body])} : how);
}"""


def lasso(board, graphs, graph="scores", turn=0):
    """A ring round the middle of the plot. Only the time after letting go counts."""
    box = board.page.locator(f"#{graph} .nsewdrag").first.bounding_box()
    x, y, radius = (box["x"] + box["width"] * (0.5 + turn / 40), box["y"] + box["height"] / 2, box["height"] / 4)
    board.trace(
        [(x + radius * math.cos(step * math.pi / 6), y + radius * math.sin(step * math.pi / 6)) for step in range(12)]
    )
    time.sleep(0.3)
    return painted(board.page, graphs, board.page.mouse.up)


def _session(browser, server, path, is_stock, warm_up):
    board = Dashboard(browser, server.url, 1366, 1100 if is_stock else 768)
    page = board.page
    page.set_default_timeout(300_000)
    rest = (lambda: time.sleep(0.7)) if is_stock else board.settle
    page.wait_for_selector("#biplot .js-plotly-plot")
    page.evaluate(LARGE_BODIES_AS_BLOBS)

    def timed(graphs, act):
        rest()
        return painted(page, graphs, act)

    def upload(file):
        return timed(ALL_FOUR, lambda: page.locator("input[type=file]").first.set_input_files(file))

    upload(warm_up)
    times = [upload(path), timed(ALL_FOUR, page.locator("#standardise input").click)]
    rest()
    third = page.locator("#y").get_by_text("PC3") if is_stock else board.option("y", "PC3")
    times.append(timed(ALL_FOUR[2:], third.click))
    rest()
    times.append(lasso(board, ["biplot"] if is_stock else ALL_FOUR[2:]))
    board.context.close()
    return times


def _measure(browser, server, path, is_stock, repeats, warm_up):
    """Each repeat uploads afresh, so that nothing comes from a cache. Memory is that of the first."""
    with server:
        with measure.peak_memory(server) as peak:
            runs = [_session(browser, server, path, is_stock, warm_up)]
        runs += [_session(browser, server, path, is_stock, warm_up) for _ in range(repeats - 1)]
    return [statistics.median(times) for times in zip(*runs, strict=True)], peak[0]


def run(seed, shapes):
    measure.heading("Baseline / ours, ms", "Upload", "Standardise", "Change axis", "Lasso", "Peak MB")
    with chromium() as browser, measure.table_file(60, 12, seed) as warm_up:
        for shape in shapes or measure.SHAPES:
            with measure.table_file(*shape, seed) as path, tempfile.TemporaryDirectory() as folder:
                stock = Server([sys.executable, ROOT / "benchmarks" / "stock_app.py", "{port}"])
                repeats = 5 if shape[0] * shape[1] < 1e6 else 3 if shape[0] < 1e6 else 1
                theirs, their_peak = _measure(browser, stock, path, True, repeats, warm_up)
                ours, our_peak = _measure(browser, local(folder), path, False, 5, warm_up)
            cells = map(measure.versus, theirs, ours, TARGETS.get(shape, [None] * 4), strict=True)
            measure.row(measure.shape_name(*shape), *cells, f"{their_peak:,.0f} / {our_peak:,.0f}")
