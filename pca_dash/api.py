"""The functions of the public API."""

import os
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from pca_dash.checking import among, choices_of
from pca_dash.core.analysis import Analysis
from pca_dash.core.options import Options
from pca_dash.core.saved_model import SavedModel
from pca_dash.errors import InputError
from pca_dash.settings import Settings
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.reading import Reading
from pca_dash.tables.sources import Source, as_dataset, as_sheet, with_sheet

if TYPE_CHECKING:
    from pca_dash.core.blockwise.large import LargeAnalysis

__all__ = ["Analysis", "Dataset", "Options", "SavedModel", "explore", "fit", "load", "read"]
Like = Analysis | str | os.PathLike[str]


def read(source: Source, *, annotate: Source | None = None, **reading: Any) -> Dataset:
    """Read a file as it was saved. The keywords, such as `sheet` or `transpose`, override the guesses.

    `annotate` is a second table that describes the rows.
    """
    return with_sheet(as_dataset(source, Reading(**reading)), annotate)


@overload
def fit(source: Source, options: Options | None = None, *, scheduler: None = None, **choices: Any) -> Analysis: ...
@overload
def fit(source: Any, options: Options | None = None, *, scheduler: str, **choices: Any) -> LargeAnalysis: ...
def fit(
    source: Any,
    options: Options | None = None,
    *,
    annotate: Source | None = None,
    like: Like | None = None,
    scheduler: str | None = None,
    **choices: Any,
) -> Any:
    """Fit a Dataset, path, DataFrame or 2-D array. The keywords are the fields of `Options`, and those of `read`.

    `like` is an earlier analysis, or its file, whose settings hold where no keyword is given.
    The result is an `Analysis`; or, with a `scheduler` or of a Dask DataFrame, a `LargeAnalysis`.
    """
    if "standardize" in choices:
        choices["standardise"] = choices.pop("standardize")
    # A label from the table as it was saved names the variables, should the table be transposed.
    if label := choices.get("label", options and options.label):
        choices["names"] = choices.get("names") or label
    reading = among(choices, Reading)
    chosen = replace(options or Options(), **{name: value for name, value in choices.items() if name not in reading})
    if scheduler or hasattr(source, "to_delayed"):
        from pca_dash.core.blockwise import large, passes, running

        passes.refuse([name for name, given in (("annotate", annotate), ("like", like)) if given is not None])
        with running.cluster(scheduler) if scheduler else nullcontext():
            return large.LargeAnalysis.fit(source, Reading(**reading), chosen)
    if like is not None:
        return _fit_like(like, source, annotate, choices_of(chosen) | choices)
    return Analysis.fit(with_sheet(as_dataset(source, Reading(**reading)), annotate, chosen.label), chosen)


def _fit_like(like: Like, source: Source, annotate: Source | None, given: dict[str, Any]) -> Analysis:
    from pca_dash.core.rerun.again import rerun
    from pca_dash.core.rerun.earlier import Earlier
    from pca_dash.core.saving.reader import AnalysisFile

    if isinstance(like, Analysis):
        earlier = Earlier.of(like)
    else:
        earlier = Earlier.in_file(AnalysisFile.open(Path(like), Settings.from_environment()))

    def read(reading: Reading) -> Dataset:
        return as_dataset(source, reading if isinstance(source, str | os.PathLike) else reading.reshaping)

    return rerun(earlier, read, given, None if annotate is None else as_sheet(annotate)).analysis


def load(path: str | os.PathLike[str], data: bool = True) -> Analysis | SavedModel:
    """Open an analysis file. If it has no data, or `data` is false, the result is the model alone."""
    from pca_dash.core.saving.reader import AnalysisFile

    file = AnalysisFile.open(Path(path), Settings.from_environment())
    return file.analysis() if data and file.manifest.has_data else file.model


def explore(source: Source | Analysis | None = None, *, port: int = 0, **choices: Any) -> Any:
    """Open the dashboard: inline in a notebook, or else in the browser until Ctrl+C. The keywords are as for `fit`."""
    from pca_dash.web.local import explore

    if choices and isinstance(source, Analysis):
        raise InputError("An analysis is opened as it stands. Give the keywords to `fit`.")
    return explore(source if source is None or isinstance(source, Analysis) else fit(source, **choices), port)
