"""Which columns make up a spectrum, where each lies along it, and which of them a span keeps."""

from dataclasses import replace

import numpy as np

from pca_dash.errors import InputError
from pca_dash.tables.columns import Kind, Reason, named
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.infer import vocabulary
from pca_dash.tables.infer.roles import LONG_RUN
from pca_dash.tables.notes import Note, Rank
from pca_dash.wording import count

JUMP = 5  # times the usual step between bands


def wavelengths(dataset: Dataset) -> dict[str, float]:
    """The columns that are named by their place along a spectrum, if most of the numeric ones are."""

    def find() -> dict[str, float]:
        numeric = [c.name for c in dataset.columns.values() if c.kind is Kind.NUMBER and c.reason is not Reason.EMPTY]
        run = vocabulary.numbered_run(numeric)
        return run if len(run) >= max(LONG_RUN, len(numeric) / 2) else {}

    return dataset.memo.get("wavelengths", find)


def with_bands_in_order(dataset: Dataset) -> Dataset:
    """A program that sorts names puts wl10 before wl2."""
    run = wavelengths(dataset)
    if (places := list(run.values())) in (sorted(places), sorted(places, reverse=True)):
        return dataset

    def rearranged() -> Dataset:
        taking = dict(zip(run, sorted(run, key=run.__getitem__), strict=True))  # each band's place, and who takes it
        slots, columns = np.arange(dataset.numbers.shape[1]), {}
        for name, column in dataset.columns.items():
            taker = dataset.columns[taking.get(name, name)]
            columns[taker.name] = taker._replace(slot=column.slot)
            if name in taking:
                slots[column.slot] = taker.slot
        remarks = *dataset.remarks, Note("The columns were put in the order of their wavelengths.", Rank.GUESS)
        return replace(dataset, columns=columns, numbers=dataset.numbers[:, slots], remarks=remarks)

    return dataset.derived.get("bands in order", rearranged)


def jumps(places: dict[str, float]) -> list[Note]:
    steps, names = np.abs(np.diff(list(places.values()))), list(places)
    if steps.max() <= JUMP * np.median(steps):
        return []
    at = int(steps.argmax())
    text = f"The spectrum jumps from {names[at]} to {names[at + 1]}. The filter runs across that as across any step."
    return [Note(text, Rank.WARNING)]


def bands(dataset: Dataset, variables: list[str]) -> dict[str, float]:
    """Each variable's place along the spectrum: the number in its name, or else its place among them."""
    if not (run := wavelengths(dataset)):
        return {name: place for place, name in enumerate(variables, 1)}
    if strays := [name for name in variables if name not in run]:
        raise InputError(
            f"Only the spectrum can be fitted, and {named(strays)} is no part of it. Make it supplementary."
        )
    return {name: run[name] for name in variables}


def within_span(places: dict[str, float], span: tuple[float, ...]) -> tuple[list[str], Note]:
    """`places` has each variable's place along the spectrum."""
    low, high = sorted(span)
    inside = [name for name, position in places.items() if low <= position <= high]
    if len(inside) < 2:
        raise InputError(
            f"The span {low:g} to {high:g} holds {count(len(inside), 'column')}, and PCA needs at least 2. "
            f"The spectra run from {min(places.values()):g} to {max(places.values()):g}."
        )
    text = f"The spectra were cut to the span {low:g} to {high:g}: {len(inside):,} of {len(places):,} columns."
    return inside, Note(text, Rank.GUESS, step="span")
