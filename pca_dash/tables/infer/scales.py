"""Answers on a scale, given in words ("Agree") or with their number ("5 - Very much")."""

import re
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array, Arrow, is_whole, matches
from pca_dash.tables.columns import named
from pca_dash.tables.draft import Declared, Draft, Words
from pca_dash.tables.infer import vocabulary
from pca_dash.tables.infer.vocabulary import plain
from pca_dash.tables.notes import Note, Rank, Topic
from pca_dash.tables.parsing.numbers import GAP
from pca_dash.tables.reading import Reading
from pca_dash.wording import listing, shorten

NUMBERED = re.compile(r"(-?\d\d?)(?: ?[-–—.:)=] ?| +\(?)[^\W\d]\D*|[^\d]*[^\W\d] ?[(=] ?(-?\d\d?)\)?|(-?\d\d?)")
MOST_LEVELS, MOST_ORDERED = 14, 7  # the orders of more answers are too many to try
LEAST_STEPS, LEAST_ITEMS, LEAST_BINARY_ITEMS = 3, 3, 5
KNOWN = 0.85  # the share of the cells that must be usual English answers
SHARED = 0.6  # of a column's answers, to count as being on a scale
RARE = 0.01  # the share of the cells below which an answer is a slip, and no step of the scale
JUDGED_COLUMNS, JUDGED_ROWS, CORRELATED_ITEMS = 1000, 2000, 30


class Answers(NamedTuple):
    levels: list[str]  # as typed, with "" for a gap
    which: Array  # for each row

    @property
    def given(self) -> set[str]:
        return set(map(plain, self.levels)) - {""}


def read_answers(draft: Draft, reading: Reading) -> tuple[str, ...]:
    """Gives the worded scales that it used."""
    if reading.keep_words:
        return ()
    columns = {
        name: answers for name, text in list(draft.texts.items())[:JUDGED_COLUMNS] if (answers := _answers(text))
    }
    found = _numbered(draft, columns)
    columns = {name: answers for name, answers in columns.items() if name not in found}
    used = []
    for scale in [*map(_parsed, reading.scale)] or _guess(draft, columns):
        steps = {plain(answer): number for number, answer in enumerate(scale, 1)}
        items = [name for name, answers in columns.items() if _is_on(answers.given, set(steps)) and name not in found]
        for name in items:
            found[name] = _as_numbers(
                draft, name, columns[name], [steps.get(plain(level)) for level in columns[name].levels]
            )
        used.append("|".join(scale))
        text = f"Read the answers in {named(items, 3)} as numbers: {_spelled_out(scale)}."
        unused = Note(f"No column has the answers {_spelled_out(scale)}.", Rank.WARNING)
        draft.notes.append(Note(text, Rank.GUESS, "Keep as words", {"keep_words": True}) if items else unused)
    draft.set_numbers(found)
    return tuple(used)


def _parsed(scale: str) -> list[str]:
    answers = [answer.strip() for answer in scale.split("|")]
    if len(answers) < 2 or len(set(map(plain, answers)) - {""}) < len(answers):
        raise InputError(f"The scale {shorten(scale)!r} must list different answers from the lowest up, as low|high.")
    return answers


def _spelled_out(scale: list[str]) -> str:
    return listing([f"{number} “{shorten(answer, 30)}”" for number, answer in enumerate(scale, 1)], MOST_LEVELS)


def _answers(text: Arrow) -> Answers | None:
    if len(pc.unique(text[:JUDGED_ROWS])) > MOST_LEVELS:
        return None
    encoded = text.dictionary_encode()
    is_gap = matches(encoded.dictionary, GAP) & ~matches(encoded.dictionary, "(?i)^none$")
    levels = ["" if gap else level for level, gap in zip(encoded.dictionary.to_pylist(), is_gap, strict=True)]
    return Answers(levels, encoded.indices.to_numpy()) if len(levels) <= MOST_LEVELS else None


def _is_on(given: set[str], scale: set[str]) -> bool:
    return len(given & scale) >= max(1, SHARED * len(given))


def _as_numbers(draft: Draft, name: str, answers: Answers, numbers: list[int | None]) -> Array:
    values = np.array(numbers, float)[answers.which]
    rows = np.flatnonzero(np.isnan(values) & np.array(list(map(bool, answers.levels)))[answers.which])
    draft.words[name], draft.codes[name] = Words(rows, draft.texts[name].take(rows)), draft.texts[name]
    return values


def _number_in(answer: str) -> int | None:
    found = NUMBERED.fullmatch(answer)
    return int(found[1] or found[2] or found[3]) if found else None


def _numbered(draft: Draft, columns: dict[str, Answers]) -> dict[str, Array]:
    """Whether such a column is an item or a category is then judged as for any whole numbers."""
    mended = [name for name in list(draft.words)[:JUDGED_COLUMNS] if name in draft.slots and _mend_ends(draft, name)]
    found = {}
    for name, answers in columns.items():
        numbers = [_number_in(level) for level in answers.levels]
        steps = {number for number in numbers if number is not None}
        is_run = len(steps) >= LEAST_STEPS and max(steps) - min(steps) <= len(steps) + 1
        if is_run and len(steps) >= SHARED * len(answers.given) and len(answers.which) >= 2 * len(steps):
            found[name] = _as_numbers(draft, name, answers, numbers)
            draft.declared[name] = Declared.LABELLED
    if names := [name for name in draft.names if name in found or name in mended]:
        text = f"Read answers such as “5 - Agree” as their number, in {named(names, 3)}."
        draft.notes.append(Note(text, Rank.GUESS, "Keep as words", {"keep_words": True}))
    return found


def _mend_ends(draft: Draft, name: str) -> bool:
    """In a column of small whole numbers, only the ends of the scale may have had words."""
    (rows, typed), values = draft.words[name], draft.values(name)
    answers = _answers(typed) if len(rows) else None
    if not answers or np.any(np.abs(values) > MOST_LEVELS) or not is_whole(values):
        return False
    values[rows] = np.array([_number_in(level) for level in answers.levels], float)[answers.which]
    left = np.isnan(values[rows])
    draft.words[name] = Words(rows[left], typed.filter(left))
    return not left.all()


def _guess(draft: Draft, columns: dict[str, Answers]) -> list[list[str]]:
    """The scales to use unasked. Others become a question."""
    sure, unsure, unsure_items = [], [], []
    for items in _sharing_answers(columns):
        spelling, times = _tally([columns[name] for name in items])
        if len(items) >= 2 and (order := _by_meaning(times)):
            sure.append([spelling[answer] for answer in order])
            continue
        common = [answer for answer, cells in times.items() if cells > RARE * sum(times.values())]
        if 2 <= len(common) <= MOST_ORDERED and len(items) >= (LEAST_ITEMS if len(common) > 2 else LEAST_BINARY_ITEMS):
            order = _by_agreement(common, [columns[name] for name in items[:CORRELATED_ITEMS]])
            unsure.append([spelling[answer] for answer in order])
            unsure_items += items
    if not unsure:
        return sure
    said = f"The columns {named(unsure_items, 3)} share their answers"
    if len(unsure_items) > len(draft.slots):
        text = f"{said}, which are read as {_spelled_out(unsure[0])}. Are they unordered categories?"
        draft.ask(Topic.VALUES, text, keep_words=True)
        return sure + unsure
    text = f"{said}, and are not fitted. Are they a scale: {_spelled_out(unsure[0])}?"
    draft.ask(Topic.VALUES, text, scale=tuple(map("|".join, sure + unsure)))
    return sure


def _sharing_answers(columns: dict[str, Answers]) -> list[list[str]]:
    groups: list[tuple[set[str], list[str]]] = []
    for name in sorted(columns, key=lambda name: -len(columns[name].given)):
        given = columns[name].given
        if len(given) >= 2 and not any("|" in answer for answer in given):
            group = next((group for group in groups if _is_on(given, group[0])), None)
            if group is None:
                groups.append(group := (set(), []))
            group[0].update(given)
            group[1].append(name)
    return [[name for name in columns if name in items] for _, items in groups]


def _tally(items: list[Answers]) -> tuple[dict[str, str], dict[str, int]]:
    """Each answer's spelling, and how often it was given."""
    spelling, times = dict[str, str](), dict[str, int]()
    for levels, which in items:
        for level, cells in zip(levels, np.bincount(which, minlength=len(levels)).tolist(), strict=True):
            if level:
                spelling.setdefault(plain(level), level)
                times[plain(level)] = times.get(plain(level), 0) + cells
    return spelling, times


def _by_meaning(times: dict[str, int]) -> list[str]:
    """The order of the usual English answers. The rest, such as "Don't know", must be few."""
    for steps in vocabulary.SCALES:
        places = {answer: at for answer in times for at, step in enumerate(steps) if re.fullmatch(step, answer)}
        if len(set(places.values())) == len(places) >= LEAST_STEPS and sum(
            map(times.__getitem__, places)
        ) > KNOWN * sum(times.values()):
            return sorted(places, key=places.__getitem__)
    return []


def _by_agreement(answers: list[str], items: list[Answers]) -> list[str]:
    """The order in which the items correlate most. People agree more than they disagree, so that end is the higher."""
    if len(answers) == 2:  # yes and true follow no and false in the alphabet, as sí and oui do
        return sorted(answers)
    marks = np.stack(
        [np.equal.outer(list(map(plain, levels)), answers)[which[:JUDGED_ROWS]] for levels, which in items], axis=1
    )
    given = marks.sum(2, keepdims=True)
    centred = (marks - marks.sum(0) / np.maximum(given.sum(0), 1) * given).reshape(len(marks), -1)
    products = (centred.T @ centred).reshape(len(items), len(answers), len(items), len(answers))
    orders = np.array(list(permutations(range(len(answers)))), float)
    covariances = np.einsum("oa,iajb,ob->oij", orders, products, orders, optimize=True)
    variances = np.einsum("oii->oi", covariances) + 1e-9
    best = orders[np.sum(covariances**2 / variances[:, :, None] / variances[:, None, :], axis=(1, 2)).argmax()]
    order = [answers[at] for at in np.argsort(best)]
    return order if np.average(best, weights=marks.sum((0, 1)) + 1e-9) >= best.mean() else order[::-1]
