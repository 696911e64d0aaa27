"""The functions of the public API."""

from dataclasses import fields, replace
from typing import Any

from pca_dash.core.analysis import Analysis
from pca_dash.core.options import Options
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.reading import Reading
from pca_dash.tables.sources import Source, as_dataset, with_sheet

__all__ = ["Analysis", "Dataset", "Options", "explore", "fit", "read"]


def read(source: Source, *, annotate: Source | None = None, **reading: Any) -> Dataset:
    """Read a file as it was saved. The keywords, such as `sheet` or `transpose`, override the guesses.

    `annotate` is a second table that describes the rows.
    """
    return with_sheet(as_dataset(source, Reading(**reading)), annotate)


def fit(source: Source, options: Options | None = None, *, annotate: Source | None = None, **choices: Any) -> Analysis:
    """Fit a Dataset, path, DataFrame or 2-D array. The keywords are the fields of `Options`, and those of `read`."""
    reading, options = _split(options, choices)
    return Analysis.fit(with_sheet(as_dataset(source, reading), annotate, options.label), options)


def explore(source: Source | None = None, *, port: int = 0, **choices: Any) -> Any:
    """Open the dashboard: inline in a notebook, or else in the browser until Ctrl+C. The keywords are as for `fit`."""
    from pca_dash.web.local import explore

    return explore(None if source is None else fit(source, **choices), port)


def _split(options: Options | None, choices: dict[str, Any]) -> tuple[Reading, Options]:
    if "standardize" in choices:
        choices["standardise"] = choices.pop("standardize")
    reading = {field.name: choices.pop(field.name) for field in fields(Reading) if field.name in choices}
    options = replace(options or Options(), **choices)
    # A label from the table as it was saved names the variables, should the table be transposed.
    reading["names"] = reading.get("names") or options.label
    return Reading(**reading), options
