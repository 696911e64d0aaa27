"""Tables to time, ways to time, and a way to print the result."""

import statistics
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from benchmarks.make_table import make_table

SHAPES = [(178, 13), (10_000, 50), (100_000, 50), (1_000_000, 20), (200, 20_000)]

# From the user's last input until each named graph has been redrawn and the frame is on the screen.
# With no graphs named, until the page has nothing left to do.
STOPWATCH = """graphs => {
    let started;
    for (const type of ["change", "pointerup", "keyup"])
        addEventListener(type, event => (started ??= event.timeStamp), {capture: true, once: true});
    const redrawn = id => new Promise(done => {
        const plot = document.querySelector(`#${id} .js-plotly-plot`), old = plot.data;
        plot.on("plotly_afterplot", function check() {
            if (plot.data !== old && plot.data.length) plot.removeListener("plotly_afterplot", check), done();
        });
    });
    const onScreen = () => new Promise(done =>
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - started))));
    // One request may lead to another, so the last counts that nothing follows for a while.
    const rested = () => new Promise(done => {
        let timer;
        new MutationObserver((_, observer) => {
            clearTimeout(timer);
            if (document.body.dataset.jobs !== "0") return;
            const time = new Promise(applied => setTimeout(applied, 4)).then(onScreen);
            timer = setTimeout(() => (observer.disconnect(), done(time)), 500);
        }).observe(document.body, {attributeFilter: ["data-jobs"]});
    });
    window.elapsed = graphs.length ? Promise.all(graphs.map(redrawn)).then(onScreen) : rested();
}"""


def painted(page, graphs, act):
    page.evaluate(STOPWATCH, list(graphs))
    act()
    return page.evaluate("Promise.race([window.elapsed, new Promise(done => setTimeout(done, 300000, NaN))])")


def milliseconds(work, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def write_csv(table, path):
    pyarrow.csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), path)
    return path


@contextmanager
def table_file(rows, columns, seed):
    with tempfile.TemporaryDirectory() as folder:
        yield write_csv(make_table(rows, columns, seed), Path(folder, "table.csv"))


@contextmanager
def peak_memory(server):
    """Yields a list whose one item is the most megabytes that the server's processes have held."""
    peak, done, family = [0.0], threading.Event(), server.family()

    def watch():
        while not done.wait(0.01):
            peak[0] = max(peak[0], sum(process.memory_info().rss for process in family) / 1e6)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        done.set()
        watcher.join()


def shape_name(rows, columns):
    return f"{rows:,} x {columns:,}"


def heading(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def row(*cells):
    said = (f"{cell:,.0f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(said)} |", flush=True)


def table(corner, columns):
    """`columns` maps each column's title to its cells by row title."""
    heading(corner, *columns)
    for name in next(iter(columns.values())):
        row(name, *(cells[name] for cells in columns.values()))


def versus(theirs, ours, target=None):
    digits = 1 if ours < 10 else 0
    missed = f" (target {target:.2g}x)" if target and theirs / ours < target else ""
    return f"{theirs:,.{digits}f} / {ours:,.{digits}f} = **{theirs / ours:.{1 if theirs > ours else 2}f}x**{missed}"


def race(theirs, ours, target=None, repeats=7):
    """Turn about, so that a slow spell of the machine falls on both."""
    times = [(milliseconds(theirs, 1), milliseconds(ours, 1)) for _ in range(repeats)]
    return versus(*map(statistics.median, zip(*times, strict=True)), target)
