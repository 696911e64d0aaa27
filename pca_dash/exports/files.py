"""Every export by name. The Export menu and `--out` both write from here."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pca_dash import zipping
from pca_dash.core.analysis import Analysis
from pca_dash.errors import InputError
from pca_dash.exports import csv_files, prose, tables, workbook
from pca_dash.exports.presented import Presented
from pca_dash.exports.report import report
from pca_dash.exports.scripts import script
from pca_dash.exports.tables import Table
from pca_dash.exports.templating import VERSION
from pca_dash.exports.text_tables import adequacy
from pca_dash.writing import check_not_an_input, make_folder, write_whole

ARCHIVE = "pca-results.zip"


class Results(Presented):
    def names(self) -> list[str]:
        has = {
            "inputs.csv": self.analysis.model.prepared.reversible_steps is None,
            "weights.csv": self.analysis.model.weights is not None,
            "projected.csv": self.new is not None,
            "selected.csv": bool(self.view.selected),
        }
        return [name for name in EXPORTS if has.get(name, True)]

    def write(self, name: str) -> Iterable[bytes]:
        if name == ARCHIVE:
            return zipping.write(((name, self.write(name)) for name in self.names()), huge=True)
        if name not in self.names():
            raise InputError(f"There is no export named {name!r}.")
        return EXPORTS[name].write(self)


class Export(NamedTuple):
    title: str
    write: Callable[[Results], Iterable[bytes]]


def _projected(results: Results) -> Table:
    assert results.new
    return tables.projected(results.analysis.without_data, results.new)


def _selected(results: Results) -> Table:
    rows = np.flatnonzero(results.view.selected.mask(results.analysis.dataset.rows))
    return tables.scores(results.analysis, rows, own_columns=True)


def _workbook(results: Results) -> Iterator[bytes]:
    analysis = results.analysis
    sheets = {
        make.__name__: make(analysis)
        for make in (tables.scores, tables.loadings, tables.variance, tables.reconstruction)
    }
    sheets["correlations"] = tables.of_frame(analysis.correlations, "variable")
    sheets["rotation" if analysis.options.rotate else "items"] = tables.rotation(analysis)
    if results.has_intervals:
        sheets["intervals"] = tables.intervals(analysis)
    for column in analysis.model.dataset.added_groups:
        sheets[f"{column} means"] = tables.of_frame(analysis.profile(column), "mean of")
    sheets |= {"projected": _projected(results)} if results.new else {}
    about = [
        f"PCA of {analysis.dataset.name}: {analysis.account}",
        prose.methods(analysis, VERSION),
        adequacy(analysis.model),
        *analysis.notes,
    ]
    return workbook.write(sheets, about)


def _csv(title: str, make: Callable[[Analysis], Table]) -> Export:
    return Export(title, lambda results: csv_files.write(make(results.analysis)))


EXPORTS = {
    "report.html": Export("Report", lambda results: [report(results)]),
    "results.xlsx": Export("Excel workbook", _workbook),
    "my-table.csv": _csv("My table with scores", partial(tables.scores, own_columns=True)),
    "scores.csv": _csv("Scores", tables.scores),
    "loadings.csv": _csv("Loadings", tables.loadings),
    "variance.csv": _csv("Variance", tables.variance),
    "reconstruction.csv": _csv("Reconstruction", tables.reconstruction),
    "data.csv": _csv("Cleaned data", tables.cleaned),
    "inputs.csv": _csv("Data before the steps", tables.inputs),
    "weights.csv": _csv("Weights", tables.weights),
    "reproduce.py": Export("Python script", lambda results: [script("reproduce.py", results.analysis)]),
    "reproduce.R": Export("R script", lambda results: [script("reproduce.R", results.analysis)]),
    "projected.csv": Export("New rows", lambda results: csv_files.write(_projected(results))),
    "selected.csv": Export("Selected rows", lambda results: csv_files.write(_selected(results))),
}


def write_folder(results: Results, folder: Path, inputs: list[Path], progress: Callable[[str], None]) -> None:
    """Nothing is written if a file would replace an input."""
    for name in results.names():
        check_not_an_input(folder / name, inputs)
    make_folder(folder)
    for name in results.names():
        progress(f"Writing {name}")
        write_whole(folder / name, results.write(name))
