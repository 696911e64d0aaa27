"""Example tables. scikit-learn ships them or they are simulated, so they need no network."""

import importlib.util
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from pca_dash.tables import simulated
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.sources import from_frame


class Example(NamedTuple):
    title: str
    credit: str
    frame: Callable[[], pd.DataFrame]
    options: Mapping[str, Any] = {}  # that it opens with


def _from_sklearn(file: str, variables: list[str], group: str) -> pd.DataFrame:
    # Read from its folder, since importing scikit-learn takes a second.
    package = importlib.util.find_spec("sklearn")
    assert package and package.origin
    path = Path(package.origin).parent / "datasets" / "data" / file
    has_classes = path.suffix == ".csv"  # these start with a line of: rows, variables, class names
    frame = pd.read_csv(path, names=[*variables, group], skiprows=int(has_classes))
    if has_classes:
        classes = path.read_text("ascii").partition("\n")[0].split(",")[2:]
        frame[group] = frame[group].map(dict(enumerate(classes)))
    return frame.astype({group: "category"})


_WINE = (
    "alcohol malic_acid ash alcalinity_of_ash magnesium total_phenols flavanoids nonflavanoid_phenols "
    "proanthocyanins color_intensity hue od280/od315 proline"
).split()
_IRIS = ["sepal length", "sepal width", "petal length", "petal width"]
_SHAPES = (
    "radius,texture,perimeter,area,smoothness,compactness,concavity,concave points,symmetry,fractal dimension"
).split(",")
_CELLS = [form.format(shape) for form in ("mean {}", "{} error", "worst {}") for shape in _SHAPES]
_PIXELS = [f"pixel_{row}_{column}" for row in range(8) for column in range(8)]
_UCI, _SIMULATED = "UCI Machine Learning Repository", "simulated, not measured"
EXAMPLES = {
    "wine": Example(
        "Wine", f"M. Forina and others, PARVUS; {_UCI}", partial(_from_sklearn, "wine_data.csv", _WINE, "cultivar")
    ),
    "iris": Example("Iris", "E. Anderson and R. A. Fisher, 1936", partial(_from_sklearn, "iris.csv", _IRIS, "species")),
    "breast-cancer": Example(
        "Breast cancer",
        f"W. Wolberg, W. N. Street and O. Mangasarian; {_UCI}",
        partial(_from_sklearn, "breast_cancer.csv", _CELLS, "diagnosis"),
    ),
    "digits": Example(
        "Digits", f"E. Alpaydin and C. Kaynak; {_UCI}", partial(_from_sklearn, "digits.csv.gz", _PIXELS, "digit")
    ),
    "genes": Example("Gene counts (simulated)", _SIMULATED, simulated.counts, {"kind": "counts"}),
    "sand": Example("Sand composition (simulated)", _SIMULATED, simulated.composition, {"kind": "composition"}),
    "grain": Example(
        "Grain spectra (simulated)",
        _SIMULATED,
        simulated.spectra,
        {"kind": "spectra", "span": (1100, 2400), "snv": True},
    ),
    "yields": Example("Yield series (simulated)", _SIMULATED, simulated.series, {"kind": "series"}),
}


def example_frame(name: str) -> pd.DataFrame:
    return EXAMPLES[name].frame()


def load_example(name: str) -> Dataset:
    return from_frame(example_frame(name), name)
