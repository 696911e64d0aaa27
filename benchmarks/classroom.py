"""A class that uploads all at once, and a small table's actions beside two million-row jobs. On gunicorn."""

import io
import multiprocessing
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks import measure
from benchmarks.load import act
from benchmarks.make_table import make_table
from tests.harness import gunicorn
from tests.visitor import Visitor

STUDENTS, SECONDS, PAUSE = 60, 25, 0.1


def _upload_together(url, seed):
    make_table(1200, 10, seed).to_excel(book := io.BytesIO(), index=False)

    def student(_):
        status, _ = (visitor := Visitor(url)).upload(book.getvalue())
        return status == 200 and bool(act(visitor, 1200))

    started = time.perf_counter()
    with ThreadPoolExecutor(STUDENTS) as pool:
        served = sum(pool.map(student, range(STUDENTS)))
    said = f"{served} of {STUDENTS}, in {time.perf_counter() - started:.1f} s"
    measure.row(f"Students who upload a {len(book.getvalue()) // 1000} kB workbook together, and see it", said)


def _heavy_jobs(url, path):
    """Uploads, refits and downloads, one after another until the process is ended."""
    os.nice(19)  # a real user's own computer would do this part
    while True:
        (visitor := Visitor(url)).upload(path.read_bytes())
        for changes in ({}, {"log": True}, {"exclude_rows": "1-9"}, {"page": "outliers"}):
            visitor.set(**changes)
        visitor.download("scores.csv")
        visitor.act({"target": "delete"})


def _p95(visitor):
    times, deadline = [], time.perf_counter() + SECONDS
    while time.perf_counter() < deadline:
        times.append(act(visitor, 178, standardise=bool(len(times) % 2), y=2 + len(times) % 3))
        time.sleep(PAUSE)
    return 1000 * np.quantile(times, [0.5, 0.95])


def run(seed, _):
    measure.heading("gunicorn, 2 workers", "Result")
    with tempfile.TemporaryDirectory() as folder, gunicorn(folder) as server:
        _upload_together(server.url, seed)
        with measure.table_file(178, 13, seed) as path:
            (visitor := Visitor(server.url)).upload(path.read_bytes())
        idle = _p95(visitor)
        with measure.table_file(1_000_000, 20, seed) as path:
            spawn = multiprocessing.get_context("fork")
            for job in (jobs := [spawn.Process(target=_heavy_jobs, args=(server.url, path)) for _ in range(2)]):
                job.start()
            time.sleep(3)
            busy = _p95(visitor)
            for job in jobs:
                job.kill()
    for name, calm, beside in zip(("Median", "95th percentile"), idle, busy, strict=True):
        said = f"{calm:.0f} / {beside:.0f} = **{beside / calm:.1f}x**"
        measure.row(f"{name} of an action at 178 x 13: idle / beside two million-row jobs, ms", said)
