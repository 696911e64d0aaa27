"""Columns to rows."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from pca_dash.errors import InputError
from pca_dash.settings import Settings
from pca_dash.tables.assemble import assemble
from pca_dash.tables.columns import Kind, Reason, label_of, named
from pca_dash.tables.dataset import Dataset, no_such_column
from pca_dash.tables.draft import Draft
from pca_dash.tables.infer import orientation, sample_blocks
from pca_dash.tables.infer.names import distinct_names
from pca_dash.tables.notes import Note, Question, Rank, Topic
from pca_dash.wording import count

Annotations = dict[str, dict[str, str]]
SAMPLE = "sample"
MOST_OTHER_BLOCKS = 2


def transpose(dataset: Dataset, annotations: Annotations, settings: Settings, why: str = "") -> Dataset:
    reading = dataset.reading
    chosen = reading.names if reading.names in dataset.columns else None
    if reading.names not in (chosen, SAMPLE, *annotations):  # the last two are labels of the result
        raise no_such_column(reading.names or "", list(dataset.columns))
    label = chosen or label_of(dataset.columns)
    if label is None and (first := next(iter(dataset.columns.values()))).kind is not Kind.NUMBER:
        label = first.name
    samples, questions = _samples(dataset, label, annotations)
    settings.check_shape(len(samples), dataset.rows, "Transposed, the table")
    given = dataset.text(label).to_pylist() if label else [""] * dataset.rows
    names, notes = distinct_names([SAMPLE, *annotations, *(name or f"Row {row}" for row, name in enumerate(given, 1))])
    texts = [samples, *([said[sample] for sample in samples] for said in annotations.values())]
    left = sorted(dataset.columns.keys() - set(samples))
    text = f"{why}Transposed: {count(len(samples), 'column')} became the rows."
    if lost := [name for name in left if name != label and dataset.columns[name].reason is not Reason.EMPTY]:
        text += f" Left out {named(lost)}, which are not samples."
    draft = Draft(
        names,
        np.asfortranarray(dataset.numbers[:, [dataset.columns[name].slot for name in samples]].T),
        {name: slot for slot, name in enumerate(names[len(texts) :])},
        {name: pa.array(cells, pa.string()) for name, cells in zip(names, texts, strict=False)},
        [*dataset.remarks, Note(text, Rank.OMISSION if lost else Rank.GUESS, rows=tuple(lost)), *notes],
        [*dataset.doubts, *questions],
    )
    turned = assemble(dataset.name, draft, replace(reading, transpose=True, names=chosen), judge_numbers=False)
    return replace(turned, left_out=tuple(left))


def _chosen_samples(dataset: Dataset, label: str | None) -> list[str]:
    numeric = [c.name for c in dataset.columns.values() if c.slot >= 0 and c.gaps < dataset.rows and c.name != label]
    chosen = set(numeric) & set(dataset.reading.samples)
    for pattern in set(dataset.reading.samples) - chosen:
        if not (found := sample_blocks.matching(pattern, numeric)):
            raise InputError(f"No numeric column is named like {pattern!r}. They are {named(numeric, 8)}.")
        chosen.update(found)
    return [name for name in numeric if name in chosen]


def _samples(dataset: Dataset, label: str | None, annotations: Annotations) -> tuple[list[str], list[Question]]:
    """The columns that become rows."""
    if dataset.reading.samples:
        return _chosen_samples(dataset, label), []
    possible = orientation.possible_samples(dataset, label)
    if blocks := orientation.blocks_of(dataset, possible):
        said = f"The same samples come in {len(blocks)} blocks of columns, and “{blocks[0]}” is used."
        others = [
            Question(Topic.SAMPLES, f"{said} Use “{other}” instead?", {"samples": (other,)}) for other in blocks[1:]
        ]
        every = Question(Topic.SAMPLES, "Or is every numeric column a sample?", {"samples": ("*",)})
        return sample_blocks.matching(blocks[0], possible), [*others[:MOST_OTHER_BLOCKS], every]
    described = [name for name in possible if any(said[name] for said in annotations.values())]
    samples = described or orientation.samples_of(dataset, possible)
    if not (lost := sorted(set(possible) - set(samples), key=possible.index)):
        return samples, []
    text = f"The numbers in {named(lost)} seem to describe the variables, and are left out. Are they samples too?"
    return samples, [Question(Topic.SAMPLES, text, {"samples": ("*",)})]
