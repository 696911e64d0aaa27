"""Text columns that hold numbers after all: with a unit after each, as durations, or because the user says so."""

import re

import numpy as np
import pyarrow.compute as pc

from pca_dash.tables.arrays import Array, Arrow, known, matches, spread
from pca_dash.tables.dataset import no_such_column
from pca_dash.tables.draft import Draft, Words
from pca_dash.tables.infer import vocabulary
from pca_dash.tables.notes import Note, Rank, Topic
from pca_dash.tables.parsing import numbers
from pca_dash.tables.parsing.numbers import Cell
from pca_dash.tables.reading import Mark, Reading
from pca_dash.wording import listing

WITH_UNIT = re.compile(r"[-+−]?\d[\d.,]*( ?[^\d\s.,][^\d\s]{0,7})")
CLOCK = r"^(?:(?P<hours>\d+):)?(?P<minutes>\d+):(?P<seconds>[0-5]\d(?:[.,]\d+)?)$"
TEXT_COLUMNS, JUDGED_ROWS = 200, 200  # that are looked at
DOSE_LEVELS = 10  # so few values of "10 mg" are groups
SHORT_OF_DAYTIME = 6 * 3600  # seconds; times of day would not all be so early
PARTLY_NUMBERS = 1 / 3


def read_text_as_numbers(draft: Draft, reading: Reading) -> None:
    mark = reading.decimal or "."
    found: dict[str, Array] = {}
    for name in reading.numbers:
        if name not in draft.names:
            raise no_such_column(name, draft.names)
        if name in draft.texts:
            found[name] = _at_any_cost(draft, name, mark)
    how = []
    for name, text in list(draft.texts.items())[:TEXT_COLUMNS]:
        sample = text.take(spread(len(text), JUDGED_ROWS))
        sample = sample.filter(pc.not_equal(sample, ""))
        if (
            name in found
            or name == draft.names[0]
            or not len(sample)
            or matches(sample, r"^\W?\d").mean() < PARTLY_NUMBERS
        ):
            continue
        if (unit := _unit_of(sample)) and (values := _without_unit(text, unit, mark)) is not None:
            found[name], draft.units[name] = values, unit.strip()
            how.append(f"{name} without “{unit.strip()}”")
        elif matches(sample, CLOCK).all() and _are_durations(_seconds(sample), sample):
            found[name] = _at_any_cost(draft, name, mark)
            how.append(f"{name} as seconds")
        else:
            _ask_if_partly_numbers(draft, name, sample, mark)
    draft.set_numbers(found)
    if how:
        draft.notes.append(Note(f"Read as numbers: {listing(how, 3)}.", Rank.GUESS))


def _unit_of(sample: Arrow) -> str:
    """A bare letter straight after a number, as in 12b, makes a name."""
    typed = next(filter(None, map(WITH_UNIT.fullmatch, sample[:5].to_pylist())), None)
    unit = typed[1] if typed and "\\" not in typed[1] else ""
    return unit if unit.startswith(" ") or not unit.isascii() or vocabulary.UNIT.search(unit) else ""


def _without_unit(text: Arrow, unit: str, mark: Mark) -> Array | None:
    """Only a unit that the whole column shares can go."""
    parsed = numbers.parse(pc.replace_substring_regex(text, rf"(\d) ?\Q{unit.strip()}\E$", r"\1"), mark)
    is_varied = len(np.unique(parsed.values)) > min(len(text) / 2, DOSE_LEVELS)
    return parsed.values if is_varied and not (parsed.sorts == Cell.WORD).any() else None


def _seconds(text: Arrow) -> Array:
    """Two parts are minutes and seconds."""
    parts = pc.extract_regex(text, CLOCK)
    hours, minutes, seconds = (
        numbers.parse(pc.fill_null(pc.struct_field(parts, at), ""), ".").values for at in range(3)
    )
    return np.asarray(3600 * np.nan_to_num(hours) + 60 * minutes + seconds)


def _are_durations(seconds: Array, sample: Arrow) -> bool:
    if np.mean(np.diff(seconds) > 0) > 0.9 and np.ptp(np.diff(seconds)) < np.median(np.diff(seconds)):
        return False  # the clock of a logger
    is_past_any_hour = matches(sample, r"^(2[5-9]|[3-9]\d|\d{3,}):").any()
    has_seconds = matches(sample, r":.*[:.,]").all()
    return bool(is_past_any_hour or (has_seconds and seconds.max() < SHORT_OF_DAYTIME))


def _at_any_cost(draft: Draft, name: str, mark: Mark) -> Array:
    text = draft.texts[name]
    parsed = numbers.parse(text, mark)
    values = np.where(np.isnan(parsed.values), _seconds(text), parsed.values)
    rows = np.flatnonzero((parsed.sorts == Cell.WORD) & np.isnan(values))
    draft.words[name] = Words(rows, text.take(rows))
    return values


def _ask_if_partly_numbers(draft: Draft, name: str, sample: Arrow, mark: Mark) -> None:
    parsed = numbers.parse(sample, mark)
    values, words = known(parsed.values), sample.filter(parsed.sorts == Cell.WORD)
    is_measured = len(np.unique(values)) > DOSE_LEVELS and np.any(values % 1 > 0)
    if is_measured and len(words) and len(values) >= PARTLY_NUMBERS * len(sample):
        text = f"{name} is read as text, for cells such as “{words[0].as_py()[:20]}”. Fit it, with gaps in their place?"
        draft.ask(Topic.MINOR_COLUMNS, text, numbers=(name,))
