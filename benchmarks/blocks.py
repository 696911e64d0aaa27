"""Tables larger than memory, against IncrementalPCA and, if it is installed, dask-ml. Each is a whole process."""

import importlib.util
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks import measure
from benchmarks.make_table import make_table
from tests.harness import BIN

SHAPES = [(1_600_000, 40), (6_400_000, 40), (12_800_000, 40)]
PART_ROWS, DISTINCT_PARTS = 200_000, 8
# Both standardise, as ours does by default, which takes them a pass of its own.
INCREMENTAL = """
import pathlib, sys, pandas
from sklearn.decomposition import IncrementalPCA
from sklearn.preprocessing import StandardScaler
def parts():
    for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
        yield pandas.read_parquet(path, columns=sys.argv[2:]).to_numpy()
scaler, pca = StandardScaler(), IncrementalPCA()
for part in parts():
    scaler.partial_fit(part)
for part in parts():
    pca.partial_fit(scaler.transform(part))
"""
DASK_ML = """
import pathlib, sys, dask, dask.array, pandas, pyarrow.parquet
from dask_ml.decomposition import PCA
def block(path):
    values = dask.delayed(pandas.read_parquet)(path, columns=sys.argv[2:]).to_numpy()
    return dask.array.from_delayed(values, (pyarrow.parquet.read_metadata(path).num_rows, len(sys.argv) - 2), float)
rows = dask.array.concatenate([block(path) for path in sorted(pathlib.Path(sys.argv[1]).iterdir())])
mean, deviation = dask.compute(rows.mean(0), rows.std(0))
PCA(5).fit((rows - mean) / deviation)
"""


def timed(*command):
    """Milliseconds, and the most megabytes that all its processes held together."""
    started, peak = time.perf_counter(), 0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(it.memory_info().rss for it in [process, *process.children(recursive=True)]))
            time.sleep(0.05)
    assert process.returncode == 0
    return 1000 * (time.perf_counter() - started), peak / 1e6


def run(seed, shapes):
    others = [INCREMENTAL, *([DASK_ML] if importlib.util.find_spec("dask_ml") else [])]
    measure.heading("Parquet parts", "The faster other / ours, ms", "Our peak MB", "With `--out`, ms", "Its peak MB")
    for rows, columns in shapes or SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            (parts := Path(folder, "parts")).mkdir()
            table = make_table(PART_ROWS * DISTINCT_PARTS, columns, seed)
            for at in range(rows // PART_ROWS):
                if at < DISTINCT_PARTS:
                    table[at * PART_ROWS :][:PART_ROWS].to_parquet(parts / f"{at}.parquet", index=False)
                else:
                    (parts / f"{at}.parquet").hardlink_to(parts / f"{at % DISTINCT_PARTS}.parquet")
            ours, peak = timed(*(command := [BIN / "pca-dash", "fit", parts, "--scheduler", "local"]))
            theirs = min(timed(sys.executable, "-c", script, parts, *table.columns[2:])[0] for script in others)
            written = timed(*command, "--out", Path(folder, "out"))
        measure.row(measure.shape_name(rows, columns), measure.versus(theirs, ours, 2), peak, *written)
