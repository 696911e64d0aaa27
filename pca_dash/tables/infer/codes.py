"""Whole numbers that measure nothing: identifiers, designs, calendars and codes of categories.

The values decide, with the column's place in the table. A name can only tip the balance.
"""

from functools import partial

import numpy as np

from pca_dash.tables.arrays import Array, known
from pca_dash.tables.columns import Reason, Role
from pca_dash.tables.draft import Declared, Draft
from pca_dash.tables.infer import patterns, vocabulary, whole_numbers
from pca_dash.tables.infer.verdicts import GROUP_LEVELS, Fitness, Verdict
from pca_dash.tables.infer.whole_numbers import END_COLUMNS, ITEM_LEVELS, LEAST_QUESTIONS, MOST_LEADING, Whole
from pca_dash.tables.parsing.dates import YEARS

CODE_LEVELS, FEW_LEVELS = 10, 4
LEAST_ROWS = 8  # to tell an identifier by its values
NEARLY_DISTINCT = 0.9
EXPECTED_TIES = 7  # among measurements; a column with none then has distinct values by design
DWARFS = 1000  # times the largest value of any other column
QUESTIONNAIRE = 0.6  # the items' share of the variables
COMPARED_GROUPS = 10
DAYS, HISTORY = 366, 1000  # the most that a part of a year can be, and the first year that a name makes likely
LONG_NUMBER, ENOUGH_CLUES = 4, 3  # digits; and signs of an identifier, of which one fewer raises a doubt
REPEATED = 0.7  # the most levels that a design has, as a share of the rows
COPIES = 3  # of each row, on average
DATE_RANGES = {"year": YEARS, "month": (1, 12), "day": (1, 31), "hour": (0, 24), "minute": (0, 59)}
PERHAPS_CODES = Verdict(Role.VARIABLE, Reason.PERHAPS_CODES)


def judge(draft: Draft, rows: Array, whole: list[str], verdicts: dict[str, Verdict]) -> dict[str, Verdict]:
    """Verdicts for some of the `whole` columns, judged at `rows`. `verdicts` is what is known of the others."""
    sample = draft.numbers[rows]
    columns = whole_numbers.describe(draft, sample, whole, verdicts)
    are_ranks = sum(column.is_distinct and column.is_dense for column in columns) > 2
    groups = [name for name, verdict in verdicts.items() if verdict.role is Role.GROUP][:COMPARED_GROUPS]
    # Where whole rows are repeated, every column falls into runs or cycles.
    are_copies = sample.shape[1] > FEW_LEVELS and COPIES * len({row.tobytes() for row in sample}) <= len(sample)
    found = {}
    # Among hundreds of counts, some are bound to look like codes. Real ones stand at an edge.
    are_counts = len(whole) >= max(END_COLUMNS, len(draft.slots) / 2) and not any(
        c.name in draft.declared for c in columns
    )
    for column in columns:
        if are_counts and MOST_LEADING <= column.place < columns[-1].place - MOST_LEADING:
            continue
        verdict = (
            _declared(column, draft)
            or _counter(column, are_ranks)
            or _calendar(column, columns)
            or _named(column)
            or (None if are_ranks else _identifier(column, draft, sample))
            or (None if are_copies else _layout(column))
            or _rank(column)
            or _labelled(column, draft, rows, groups)
            or _category(column)
        )
        if verdict:
            found[column.name] = verdict
    found = _before_measurements(draft, columns, verdicts) | found
    return found | _beside_items(draft, sample, columns, verdicts | found)


def _unfitted(column: Whole, reason: Reason) -> Verdict:
    if not column.repeats:
        return Verdict(Role.LABEL, reason, Fitness.CODE)
    is_few = len(column.levels) <= GROUP_LEVELS or vocabulary.CALENDAR.match(column.said)
    return Verdict(Role.GROUP if is_few else Role.IGNORED, reason)


def _declared(column: Whole, draft: Draft) -> Verdict | None:
    """Leading zeros mark a code where codes stand. Further on, 045 may be a bearing."""
    if draft.declared.get(column.name) is not Declared.WRITTEN_AS_CODE:
        return None
    is_code = column.is_early or vocabulary.IDENTIFIER.search(column.said)
    return _unfitted(column, Reason.WRITTEN_AS_CODE) if is_code else None


def _counter(column: Whole, are_ranks: bool) -> Verdict | None:
    """In a table of ranks, one column may be in order and still be a variable."""
    may_count = column.is_early or (len(column.sample) > LEAST_ROWS and not are_ranks)
    if may_count and not column.repeats and column.shows(patterns.counts_rows):
        return Verdict(Role.LABEL, Reason.COUNTER, Fitness.COUNTER)
    if column.is_distinct and len(column.sample) >= LEAST_ROWS and not are_ranks and _fills_its_range(column):
        return _unfitted(column, Reason.IDENTIFIER if vocabulary.IDENTIFIER.search(column.said) else Reason.CODES)
    return None


def _fills_its_range(column: Whole) -> bool:
    """As row numbers do, in a table that has been sorted by something else."""
    values = known(column.values)
    return bool(NEARLY_DISTINCT <= len(values) / (np.ptp(values) + 1) <= 1 / NEARLY_DISTINCT)


def _calendar(column: Whole, columns: list[Whole]) -> Verdict | None:
    """A part of a date has its range, and either its name or a place beside another part."""
    part = _part_of_a_date(column)
    low, high = column.levels[[0, -1]]
    if vocabulary.CALENDAR.match(column.said) and (high <= DAYS or HISTORY <= low <= high <= YEARS[1]):
        may_be_a_span = column.said.startswith("year") and high < HISTORY and not column.repeats
        return _unfitted(column, Reason.CODES if may_be_a_span else Reason.NAMED_CATEGORY)
    if column.said in DATE_RANGES and part and any(other.said == "month" for other in columns):
        return Verdict(Role.SUPPLEMENTARY, Reason.NAMED_CATEGORY)
    if _is_named_a_year(column) or (
        part == "month" and part in column.said.split() and any(map(_is_named_a_year, columns))
    ):
        return _unfitted(column, Reason.DESIGN)
    if part is None or column.could_be_years or column.is_item or column.tails_off:
        return None
    beside = {_part_of_a_date(other) for other in columns if 0 < abs(other.place - column.place) <= 2}
    is_named = part in column.said.split() and not vocabulary.QUANTITY.search(column.said)
    is_in_a_date = {"year", "month", "day"} <= {part, *beside} and not column.is_like_a_rating
    return _unfitted(column, Reason.DESIGN) if is_named or is_in_a_date else None


def _is_named_a_year(column: Whole) -> bool:
    """As ObsYear is, with any other words."""
    return column.could_be_years and any(word in ("year", "yr", "decade") for word in column.said.split())


def _part_of_a_date(column: Whole) -> str | None:
    """Which one it could be, by its range; and of those, the one that it is named after."""
    low, high = column.levels[[0, -1]]
    parts = [part for part, (least, most) in DATE_RANGES.items() if least <= low and high <= most]
    return next((part for part in parts if part in column.said.split()), next(iter(parts), None))


def _named(column: Whole) -> Verdict | None:
    """The name says so, and the values are such as it would have."""
    if vocabulary.IDENTIFIER.search(column.said) and not vocabulary.QUANTITY.search(column.said):
        if column.repeats:
            return _unfitted(column, Reason.NAMED_CATEGORY)
        return _unfitted(column, Reason.IDENTIFIER if column.is_distinct or column.is_early else Reason.CODES)
    is_on_a_scale = column.is_item and (len(column.levels) > 2 or column.name[-1].isdigit())
    if _is_named_a_category(column) and not is_on_a_scale:
        return _unfitted(column, Reason.CODES if column.tails_off else Reason.NAMED_CATEGORY)
    return None


def _is_named_a_category(column: Whole) -> bool:
    is_named = vocabulary.GROUP.search(column.said) or vocabulary.UNIT_OF_STUDY.match(column.said)
    has_codes = len(column.levels) <= CODE_LEVELS or (column.is_numbered and not column.tails_off)
    return bool(is_named and column.repeats and has_codes and not vocabulary.QUANTITY.search(column.said))


def _identifier(column: Whole, draft: Draft, sample: Array) -> Verdict | None:
    values, levels = column.sample, column.levels
    if len(levels) < max(NEARLY_DISTINCT * len(values), LEAST_ROWS if column.said else 3) or column.is_item:
        return None
    opens_the_table = column.is_first and (column.is_leading or column.name == draft.names[0])
    if opens_the_table and column.is_distinct and not column.said and 2 * len(draft.unnamed) < len(draft.names):
        return _unfitted(column, Reason.IDENTIFIER)  # row names, as R and pandas write them
    others = np.delete(sample[:50], draft.slots[column.name], axis=1)
    is_placed = opens_the_table or column.is_leading
    never_ties = column.is_distinct and len(levels) ** 2 / 2 > EXPECTED_TIES * np.ptp(levels)
    if never_ties:
        return _unfitted(column, Reason.CODES)
    clues = [
        column.is_leading,
        not column.is_related,
        patterns.is_sorted(values) or _has_equal_digits(column),
        not column.said or bool(vocabulary.NAMES_ROWS.search(column.said)),
        levels[0] > DWARFS * np.fmax.reduce(np.abs(others), axis=None, initial=1),
    ]
    if is_placed and sum(clues) >= ENOUGH_CLUES:
        return _unfitted(column, Reason.CODES)
    return (
        Verdict(Role.VARIABLE, Reason.PERHAPS_IDENTIFIER)
        if is_placed and (sum(clues) == ENOUGH_CLUES - 1 or clues[0])
        else None
    )


def _has_equal_digits(column: Whole) -> bool:
    return len(f"{column.levels[0]:.0f}") == len(f"{column.levels[-1]:.0f}") >= LONG_NUMBER


def _layout(column: Whole) -> Verdict | None:
    """A measurement of a whole plot or site is repeated in blocks too, but its levels are not 1, 2, 3."""
    goes_below_zero = column.levels[0] < 0 and len(column.levels) > CODE_LEVELS  # no one numbers plots so
    if goes_below_zero or len(column.levels) > REPEATED * len(column.values):
        return None
    is_counted = column.is_numbered or (column.is_dense and column.could_be_years)
    is_few = len(column.levels) <= FEW_LEVELS + 1
    if column.shows(partial(patterns.is_laid_out, is_likely=column.is_early and is_counted)):
        has_equal_steps = len(column.levels) > 2 and np.ptp(np.diff(column.levels)) == 0
        is_last_of_few = column.is_last and len(column.levels) <= GROUP_LEVELS
        is_sure = is_counted or has_equal_steps or column.is_early or is_last_of_few
    elif column.is_item or column.tails_off:
        return None
    elif column.shows(patterns.comes_in_blocks):
        is_sure = is_counted or (is_few and column.is_at_an_edge)
        if not (is_sure or column.is_early or is_few):
            return None  # the table is only sorted by it
    elif is_counted and len(column.sample) == len(known(column.values)) and patterns.is_balanced(column.counts):
        is_sure = True
    else:
        return None
    return _unfitted(column, Reason.DESIGN) if is_sure else PERHAPS_CODES


def _rank(column: Whole) -> Verdict | None:
    """A place in a league table, which only says again what other columns do."""
    is_rank = column.is_numbered and column.is_related and len(column.levels) > CODE_LEVELS
    return (
        Verdict(Role.VARIABLE, Reason.PERHAPS_IDENTIFIER) if is_rank and vocabulary.RANK.search(column.said) else None
    )


def _labelled(column: Whole, draft: Draft, rows: Array, groups: list[str]) -> Verdict | None:
    """The file gives its values names: as labels, or in a column of text that says the same."""
    if column.is_item or not column.repeats:
        return None
    if draft.declared.get(column.name) is Declared.LABELLED:
        return _unfitted(column, Reason.CODES)
    for name in groups if column.is_numbered and len(rows) >= LEAST_ROWS else ():
        text = draft.texts[name].take(rows).dictionary_encode()
        pairs = np.unique(known(column.values[rows] * len(text.dictionary) + text.indices.to_numpy()))
        if len(pairs) == len(column.levels) == len(text.dictionary):
            return _unfitted(column, Reason.CODES)
    return None


def _category(column: Whole) -> Verdict | None:
    """Nothing but the levels and the place is left to go by."""
    if column.is_item:
        is_named = _is_named_a_category(column) and not column.name[-1].isdigit()
        is_stray = column.is_lone_item and column.levels[0] == 1 and not column.is_like_a_rating
        return PERHAPS_CODES if is_named or is_stray else None
    if not column.repeats or column.tails_off:
        return None
    levels = len(column.levels)
    is_few = levels <= min(CODE_LEVELS, max(len(column.sample) / 3, 2))
    if column.could_be_years:
        is_wave = is_few and (column.is_dense or column.is_at_an_edge)
        return _unfitted(column, Reason.DESIGN) if is_wave else PERHAPS_CODES if column.is_leading else None
    if vocabulary.QUANTITY.search(column.said) or vocabulary.position(column.name) is not None:
        return None
    if not column.is_numbered:
        is_odd = (column.is_at_an_edge and levels <= FEW_LEVELS) or (
            column.is_leading and column.levels[0] <= 1 and levels <= GROUP_LEVELS
        )
        is_postcode = is_few and _has_equal_digits(column) and np.any(column.levels % 10)
        return PERHAPS_CODES if is_odd or is_postcode else None
    if column.is_like_a_rating:
        return PERHAPS_CODES if column.is_early else None
    dwindles = levels > 2 and np.all(2 * column.counts[1:] < column.counts[:-1])  # as a count from one does
    is_one_or_two = levels == 2 and column.levels[0] == 1
    if is_one_or_two or column.is_leading or (is_few and column.is_at_an_edge and not dwindles):
        return _unfitted(column, Reason.CODES)
    if levels == 2:
        return Verdict(Role.VARIABLE, Reason.PERHAPS_FLAG)
    return PERHAPS_CODES if is_few or column.is_first or not column.is_related else None


def _before_measurements(draft: Draft, columns: list[Whole], verdicts: dict[str, Verdict]) -> dict[str, Verdict]:
    """A few columns of small whole numbers, and then many of fractions: however like counts, they may be codes."""
    first = [column for place, column in enumerate(columns) if column.place == place]
    fractions = len(draft.slots.keys() - verdicts.keys()) - len(columns)
    if len(first) > MOST_LEADING or fractions < max(MOST_LEADING, 2 * len(columns)):
        return {}
    small = (c for c in first if c.repeats and c.levels[0] in (0, 1) and len(c.levels) <= GROUP_LEVELS)
    return {column.name: PERHAPS_CODES for column in small if not vocabulary.QUANTITY.search(column.said)}


def _beside_items(
    draft: Draft, sample: Array, columns: list[Whole], verdicts: dict[str, Verdict]
) -> dict[str, Verdict]:
    """Beside many answers on a scale, the other numbers mostly describe who answered."""
    answers = [c for c in columns if c.is_item and c.name not in verdicts and c.levels[-1] <= ITEM_LEVELS]
    items = {column.name for column in answers}
    fitted = [name for name in draft.slots if name not in verdicts or verdicts[name].role is Role.VARIABLE]
    are_counts = sum(column.tails_off for column in answers) > len(answers) / 2
    if len(items) < max(LEAST_QUESTIONS, QUESTIONNAIRE * len(fitted)) or are_counts:
        return {}
    others = [name for name in fitted if name not in items and name not in verdicts]
    top = max(column.levels[-1] for column in answers)
    if not any(np.any(sample[:, draft.slots[name]] > top) for name in others) and len(others) <= 1:
        others = []
    flags = [name for name in fitted if name in verdicts and verdicts[name].reason is Reason.PERHAPS_FLAG]
    return dict.fromkeys(others, Verdict(Role.VARIABLE, Reason.BESIDE_ITEMS)) | dict.fromkeys(flags, PERHAPS_CODES)
