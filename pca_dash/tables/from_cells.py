"""Parsed cells as the columns of a Draft, with a note of each way in which a value was altered."""

import numpy as np

from pca_dash.tables.arrays import Array, known, take_rows
from pca_dash.tables.columns import named
from pca_dash.tables.draft import Declared, Draft, Words
from pca_dash.tables.infer.census import Census
from pca_dash.tables.notes import Note, Rank, Topic
from pca_dash.tables.parsing.decimal_mark import HALFWAY
from pca_dash.tables.parsing.numbers import Cell
from pca_dash.tables.reading import Mark
from pca_dash.wording import count, figure, listing

FEW = 0.1  # the share of a column's cells that may be slips
FRACTIONS = 10  # times smaller than the percentages beside them
ALTERED = {
    Cell.BELOW_LIMIT: "below a limit (“<x”) as half the limit",
    Cell.ABOVE_LIMIT: "above a limit (“>x”) as the limit",
    Cell.MARKED: "without the mark, flag or ± error after the number",
    Cell.SCALED: "with K, M, B or T as thousands, millions, billions or trillions",
}


def draft_of(census: Census, names: list[str], stores_numbers: bool = False, is_mark_chosen: bool = False) -> Draft:
    body = census.body

    def rows_of(sort: Cell) -> dict[str, Array]:
        return {names[place]: body.remarkable.rows[at] for place, at in census.cells_of(sort).items()}

    slots = {names[place]: slot for slot, place in enumerate(census.numeric.tolist())}
    is_numeric = np.isin(body.plan.parsed, census.numeric)
    texts = {names[place]: text for place, text in zip(body.plan.kept.tolist(), body.texts, strict=True)}
    draft = Draft(
        names,
        np.asfortranarray(body.numbers if is_numeric.all() else take_rows(body.numbers.T, is_numeric).T),
        slots,
        {name: text for name, text in texts.items() if name not in slots},
        codes={name: text for name, text in texts.items() if name in slots},
        declared={names[place]: Declared.WRITTEN_AS_CODE for place in census.numeric[body.has_codes[census.numeric]]},
        dashes=rows_of(Cell.DASH),
    )
    for place, at in census.cells_of(Cell.WORD).items():
        draft.words[names[place]] = Words(body.remarkable.rows[at], census.words_at(at))
    _match_percents(draft, rows_of(Cell.PERCENT), stores_numbers)
    if not is_mark_chosen:
        _mend_slips(draft, rows_of(Cell.GROUPED), body.plan.marks.usual)
    for sort, how in ALTERED.items():
        if found := rows_of(sort):
            text = f"Read {count(sum(map(len, found.values())), 'value')} {how}, in {named(list(found), 3)}."
            draft.notes.append(Note(text, Rank.OMISSION))
    _note_currencies(draft, body.currencies)
    draft.drop_rows(census.strays)
    return draft


def _mend_slips(draft: Draft, grouped: dict[str, Array], mark: Mark) -> None:
    """A lone 19,761 among values such as 50.12 has the wrong decimal mark, and is no thousand times larger."""
    mended = {}
    for name, rows in grouped.items():
        values = draft.values(name)
        others = np.abs(known(np.delete(values, rows))) if len(rows) <= FEW * len(values) else values[:0]
        if len(others) and np.abs(values[rows]).min() > HALFWAY * others.max():
            values[rows] /= 1000
            mended[name] = values[rows[0]]
    if mended:
        value = next(iter(mended.values()))
        said = f"{value:.3f}, like the values around it in {named(list(mended), 3)}"
        draft.notes.append(Note(f"Read a number with the other decimal mark as {said}.", Rank.GUESS))
        draft.ask(
            Topic.VALUES,
            f"A number with the other decimal mark is read as {said}. Is it {figure(1000 * value)}?",
            decimal=mark,
        )


def _match_percents(draft: Draft, percents: dict[str, Array], stores_numbers: bool) -> None:
    """12% is 12, unless most of the column is fractions. A workbook stores it as 0.12."""
    divided = []
    for name, rows in percents.items():
        values = draft.values(name)
        others = np.abs(np.delete(values, rows))
        others = others[others > 0]
        are_fractions = not len(others) or np.nanmean(np.abs(values[rows])) > FRACTIONS * others.mean()
        if are_fractions and (stores_numbers or len(others) >= len(rows)):
            values[rows] /= 100
            divided.append(name)
    if divided:
        draft.notes.append(
            Note(f"Read typed percentages as fractions (12% as 0.12) in {named(divided, 3)}.", Rank.GUESS)
        )


def _note_currencies(draft: Draft, currencies: set[tuple[int, str]]) -> None:
    by_column: dict[str, list[str]] = {}
    for place, sign in sorted(currencies):
        by_column.setdefault(draft.names[place], []).append(sign)
    mixed = [
        f"{name} ({listing(signs)})" for name, signs in by_column.items() if len(signs) > 1 and name in draft.slots
    ]
    if mixed:
        draft.notes.append(Note(f"Currencies are mixed, and were not converted, in {listing(mixed, 3)}.", Rank.WARNING))
