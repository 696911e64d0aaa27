"""Turning a table that is not yet one row for each observation."""

from dataclasses import replace

from pca_dash.settings import Settings
from pca_dash.tables.columns import Role, named
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.infer import long_tables, orientation
from pca_dash.tables.notes import Note, Question, Rank, Topic
from pca_dash.tables.pivot import pivot
from pca_dash.tables.transpose import Annotations, transpose


def reshape(dataset: Dataset, settings: Settings, annotations: Annotations | None = None) -> Dataset:
    """Do what `dataset.reading` asks for. Unasked, act on plain evidence and ask about the rest."""
    reading, annotations = dataset.reading, annotations or {}
    unasked = not reading.pivot and reading.transpose is None
    long = long_tables.as_long_table(dataset) if unasked and not annotations else None
    variables = [column for column in dataset.columns.values() if column.role is Role.VARIABLE] if long else []
    if long and len(variables) == 1 and long[2] in dataset.columns:
        dataset = pivot(dataset, long, settings, "This is a long table, with one value to a row. ")
    elif reading.pivot:
        dataset = pivot(dataset, reading.pivot, settings)
    if reading.transpose:
        return transpose(dataset, annotations, settings)
    if unasked and annotations:
        rows = named(list(annotations))
        text = f"The table was transposed, since the row {rows} describes its columns. Are the rows the observations?"
        asking = _with(dataset, Question(Topic.SAMPLES, text, {"transpose": False}))
        return transpose(asking, annotations, settings, f"The row {rows} describes samples in columns. ")
    if annotations:
        note = Note(f"Left out the annotation row {named(list(annotations))}.", Rank.OMISSION)
        dataset = replace(dataset, remarks=(*dataset.remarks, note))
    if unasked and not dataset.reading.pivot:
        dataset = ask_about_shape(dataset, long)
    return replace(dataset, reading=replace(dataset.reading, transpose=False))


def ask_about_shape(dataset: Dataset, long: tuple[str, str, str] | None) -> Dataset:
    if long:
        text = f"This looks like a long table: each {long[0]} has a {long[2].partition('=')[0]} for each {long[1]}."
        return _with(dataset, Question(Topic.ORIENTATION, f"{text} Pivot it?", {"pivot": long}))
    if orientation.has_features_in_rows(dataset):
        text = "The columns look like samples, and the rows like variables. Transpose the table?"
        return _with(dataset, Question(Topic.ORIENTATION, text, {"transpose": True}))
    return dataset


def _with(dataset: Dataset, question: Question) -> Dataset:
    return replace(dataset, doubts=(*dataset.doubts, question))
