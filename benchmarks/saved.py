"""Analysis files: placing new rows against a pickled scikit-learn pipeline, saving, and rerunning."""

import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pca_dash
from benchmarks import measure
from tests.harness import BIN

SHAPES = [(178, 13), (100_000, 50), (1_000_000, 20)]
USUAL_SCRIPT = """
import pickle, sys, pandas
pipeline = pickle.loads(open(sys.argv[1], "rb").read())
pipeline.transform(pandas.read_csv(sys.argv[2])[pipeline.feature_names_in_])
"""


def _command(*words):
    return lambda: subprocess.run(list(map(str, words)), check=True, stdout=subprocess.DEVNULL)


def _times(path, folder):
    analysis, saved, pickled = pca_dash.fit(path, components=5), Path(folder, "a.pca"), Path(folder, "a.pickle")
    pipeline = make_pipeline(StandardScaler(), PCA(5)).fit(pd.read_csv(path)[analysis.variables])
    pickled.write_bytes(pickle.dumps(pipeline))
    saving, project = measure.milliseconds(lambda: analysis.save(saved), 1), [BIN / "pca-dash", "project", saved, path]
    return {
        "A script with `read_csv` and `transform` / `pca-dash project`": measure.race(
            _command(sys.executable, "-c", USUAL_SCRIPT, pickled, path), _command(*project), 1, 5
        ),
        "The same two calls / `load(data=False).transform`": measure.race(
            lambda: pipeline.transform(pd.read_csv(path)[analysis.variables]),
            lambda: pca_dash.load(saved, data=False).transform(path),
            1,
        ),
        "`project --json`": measure.milliseconds(_command(*project, "--json"), 1),
        "`project --out`": measure.milliseconds(_command(*project, "--out", folder), 1),
        "`save`": saving,
        "`load`": measure.milliseconds(lambda: pca_dash.load(saved), 1),
        "`fit(like=)`": measure.milliseconds(lambda: pca_dash.fit(path, like=analysis), 1),
    }


def run(seed, shapes):
    columns = {}
    for shape in shapes or SHAPES:
        with measure.table_file(*shape, seed) as path, tempfile.TemporaryDirectory() as folder:
            columns[measure.shape_name(*shape)] = _times(path, folder)
    measure.table("Theirs / ours, ms", columns)
