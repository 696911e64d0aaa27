"""What a column of text is for."""

import re

import pyarrow.compute as pc

from pca_dash.tables.arrays import Arrow, matches, spread
from pca_dash.tables.columns import Kind, Reason, Role
from pca_dash.tables.infer import vocabulary
from pca_dash.tables.infer.verdicts import GROUP_LEVELS, Fitness, Verdict
from pca_dash.tables.parsing import dates

SAMPLE_ROWS = 1000
NEARLY_ALL = 0.9
ROWS_A_GROUP = 10  # with many levels, it takes this many rows in each to make a group
NEARLY_NUMBER = r"^[-+<>~($€£ ]{0,2}\d[\d\W]*\D{0,6}[\d\W]*$"


def judge(name: str, text: Arrow) -> tuple[Kind, Verdict]:
    sample = _filled(text.take(spread(len(text), SAMPLE_ROWS)))
    is_date = len(sample) > 0 and matches(sample[:100], dates.DATE).mean() >= NEARLY_ALL
    kind = Kind.DATE if is_date else Kind.TEXT
    levels, filled = len(pc.unique(sample)), len(sample)
    sample_settles_it = filled > SAMPLE_ROWS / 2 and (levels > 0.99 * filled or 1 < levels < 20)
    if len(text) > SAMPLE_ROWS and not sample_settles_it:
        levels, filled = len(pc.unique(whole := _filled(text))), len(whole)
    if not filled:
        return kind, Verdict(Role.IGNORED, Reason.EMPTY)
    if levels == 1 and filled == len(text):
        return kind, Verdict(Role.IGNORED, Reason.CONSTANT)
    if is_date and (levels > filled / 2 or levels > GROUP_LEVELS):
        return kind, Verdict(Role.LABEL if levels > filled / 2 else Role.IGNORED, Reason.DATES, Fitness.DATE)
    if GROUP_LEVELS < levels <= filled / 2 and filled < ROWS_A_GROUP * levels:
        return kind, Verdict(Role.LABEL, Reason.VARIED_TEXT, Fitness.VARIED_TEXT)
    if levels <= max(filled / 2, 1) or (levels < filled < 10 and levels <= 3):
        return kind, Verdict(Role.GROUP, Reason.REPEATED_TEXT)
    if len(sample) < min(len(text), SAMPLE_ROWS) / 2:
        return kind, Verdict(Role.IGNORED, Reason.SPARSE_TEXT)
    if matches(sample[:100], f"(?i)^{dates.TIME}$").all():
        return kind, Verdict(Role.LABEL, Reason.TIMES, Fitness.TIME)
    if levels <= NEARLY_ALL * filled:
        return kind, Verdict(Role.LABEL, Reason.DISTINCT_TEXT, Fitness.TEXT)
    is_name = re.search(r"\bname\b", vocabulary.words(name))
    return kind, Verdict(Role.LABEL, Reason.DISTINCT_TEXT, Fitness.NAME if is_name else Fitness.DISTINCT_TEXT)


def is_nearly_numeric(text: Arrow) -> bool:
    """Whether most cells start with a number, as in 2(1), 10-15 or 6 ft."""
    sample = _filled(text.take(spread(len(text), SAMPLE_ROWS)))
    return bool(len(sample) and matches(sample, NEARLY_NUMBER).mean() >= 0.5)


def _filled(text: Arrow) -> Arrow:
    return text.filter(pc.not_equal(text, ""))
