"""Thirty users on gunicorn, on loopback. Every phase ends after a fixed time or count."""

import base64
import json
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np

from benchmarks import measure
from tests.harness import BIN, Server, gunicorn
from tests.visitor import Visitor

USERS, SECONDS, UPLOADS = 30, 15, 500
EAGER_USERS = 4


def _table(rows, columns, seed):
    with measure.table_file(rows, columns, seed) as path:
        return path.read_bytes()


def act(visitor, rows, **changes):
    """As the page does: the first picture, and then the slow parts. Gives the time to the first."""
    started = time.perf_counter()
    visitor.draw({"target": "set", "value": changes})
    elapsed = time.perf_counter() - started
    visitor.describe()
    assert f" {rows:,} of {rows:,} rows" in visitor.props["account-line.children"][2]
    return elapsed


def _crowd(visitors, seconds):
    """Each user acts once a second. Their tables differ in length, so a mix-up would fail."""

    def user(number):
        started, times = time.perf_counter() + number / USERS, []
        for step in range(seconds):
            time.sleep(max(0, started + step - time.perf_counter()))
            began = time.perf_counter()
            times.append((began, act(visitors[number], 10_000 + number, standardise=bool(step % 2), y=2 + step % 3)))
        return times

    with ThreadPoolExecutor(USERS) as pool:
        return np.concatenate(list(pool.map(user, range(USERS))))


def _per_second(toggles):
    """With each user toggling as fast as the server answers."""
    deadline = (started := time.perf_counter()) + SECONDS

    def user(toggle):
        return next(step for step in count() if time.perf_counter() > deadline or toggle(step) is None)

    with ThreadPoolExecutor(len(toggles)) as pool:
        return sum(pool.map(user, toggles)) / (time.perf_counter() - started)


def _stock_toggle(url, table):
    visitor = Visitor(url)

    def callback(outputs, **inputs):
        targets = [dict(zip(("id", "property"), output.split("."), strict=True)) for output in outputs]
        message = {
            "output": f"..{'...'.join(outputs)}.." if len(outputs) > 1 else outputs[0],
            "outputs": targets if len(outputs) > 1 else targets[0],
            "inputs": [{"id": name, "property": prop, "value": value} for name, (prop, value) in inputs.items()],
            "changedPropIds": [],
        }
        status, body, _ = visitor.fetch(
            "_dash-update-component", json.dumps(message).encode(), Content_Type="application/json"
        )
        assert status == 200
        return json.loads(body)["response"]

    parsed = callback(["table.data"], upload=("contents", "," + base64.b64encode(table).decode()))["table"]["data"]

    def toggle(step):
        fitted = callback(
            ["model.data"], table=("data", parsed), standardise=("value", ["on"] * (step % 2)), k=("value", 5)
        )
        model, axes = ("data", fitted["model"]["data"]), {"x": ("value", "PC1"), "y": ("value", "PC2")}
        callback(["scree.figure", "cumulative.figure"], model=model)
        callback(["scores.figure"], model=model, **axes)
        return callback(["biplot.figure"], model=model, **axes, scores=("selectedData", None))

    return toggle


def _p95(times):
    return 1000 * float(np.quantile(times[:, 1], 0.95))


def run(seed, _):
    measure.heading("gunicorn, 2 workers", "Result")
    tables = [_table(10_000 + user, 50, seed + user) for user in range(USERS)]
    with tempfile.TemporaryDirectory() as folder, gunicorn(folder) as server:
        visitors = [Visitor(server.url) for _ in tables]
        for visitor, table in zip(visitors, tables, strict=True):
            visitor.upload(table)
        measure.row(
            f"{USERS} users at 10,000 x 50, one action a second: 95th percentile at first, ms",
            _p95(_crowd(visitors, SECONDS)),
        )
        _crowd(visitors, SECONDS)
        calm = _p95(_crowd(visitors, SECONDS))
        measure.row("The same once settled", calm)

        def ours(changes):
            return _per_second(
                [
                    lambda step, user=user: act(visitors[user], 10_000 + user, **changes(step))
                    for user in range(EAGER_USERS)
                ]
            )

        repeated = ours(lambda step: {"standardise": bool(step % 2)})
        fresh = ours(lambda step: {"standardise": bool(step % 2), "ignore": [f"f{step % 50}", f"f{step // 50 % 50}"]})
    with Server(
        [BIN / "gunicorn", "--bind", "127.0.0.1:{port}", "--workers", 2, "benchmarks.stock_server:server"]
    ) as server:
        stock = _per_second([_stock_toggle(server.url, table) for table in tables[:EAGER_USERS]])
    measure.row("Toggles a second, ours / baseline", f"{repeated:.0f} / {stock:.1f} = **{repeated / stock:.0f}x**")
    measure.row(
        "The same, when each is a fit that no cache holds", f"{fresh:.0f} / {stock:.1f} = **{fresh / stock:.0f}x**"
    )

    table, sizes = _table(1000, 20, seed), []
    with tempfile.TemporaryDirectory() as folder, gunicorn(folder) as server:
        for number in range(1, UPLOADS + 1):
            visitor = Visitor(server.url)
            visitor.upload(table)
            act(visitor, 1000)
            if number % 100 == 0:
                sizes.append(f"{sum(process.memory_info().rss for process in server.family()) / 1e6:.0f}")
    measure.row(f"Memory after each 100 of {UPLOADS} uploads, MB", ", ".join(sizes))
