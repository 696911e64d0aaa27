"""Example tables. scikit-learn ships them, so they need no network."""

import importlib.util
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from pca_dash.tables.dataset import Dataset
from pca_dash.tables.sources import from_frame


class Example(NamedTuple):
    title: str
    file: str
    variables: list[str]
    group: str
    credit: str


_SHAPES = (
    "radius,texture,perimeter,area,smoothness,compactness,concavity,concave points,symmetry,fractal dimension"
).split(",")
_UCI = "UCI Machine Learning Repository"
EXAMPLES = {
    "wine": Example(
        "Wine",
        "wine_data.csv",
        (
            "alcohol malic_acid ash alcalinity_of_ash magnesium total_phenols flavanoids nonflavanoid_phenols "
            "proanthocyanins color_intensity hue od280/od315 proline"
        ).split(),
        "cultivar",
        f"M. Forina and others, PARVUS; {_UCI}",
    ),
    "iris": Example(
        "Iris",
        "iris.csv",
        ["sepal length", "sepal width", "petal length", "petal width"],
        "species",
        "E. Anderson and R. A. Fisher, 1936",
    ),
    "breast-cancer": Example(
        "Breast cancer",
        "breast_cancer.csv",
        [form.format(shape) for form in ("mean {}", "{} error", "worst {}") for shape in _SHAPES],
        "diagnosis",
        f"W. Wolberg, W. N. Street and O. Mangasarian; {_UCI}",
    ),
    "digits": Example(
        "Digits",
        "digits.csv.gz",
        [f"pixel_{row}_{column}" for row in range(8) for column in range(8)],
        "digit",
        f"E. Alpaydin and C. Kaynak; {_UCI}",
    ),
}


def example_frame(name: str) -> pd.DataFrame:
    # Read from its folder, since importing scikit-learn takes a second.
    package = importlib.util.find_spec("sklearn")
    assert package and package.origin
    example = EXAMPLES[name]
    path = Path(package.origin).parent / "datasets" / "data" / example.file
    has_classes = path.suffix == ".csv"  # these start with a line of: rows, variables, class names
    frame = pd.read_csv(path, names=[*example.variables, example.group], skiprows=int(has_classes))
    if has_classes:
        classes = path.read_text("ascii").partition("\n")[0].split(",")[2:]
        frame[example.group] = frame[example.group].map(dict(enumerate(classes)))
    return frame.astype({example.group: "category"})


def load_example(name: str) -> Dataset:
    return from_frame(example_frame(name), name)
