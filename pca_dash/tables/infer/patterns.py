"""Orders that whole numbers have when someone assigned them, and measurements do not. They hold in any language.

Each function takes a column's values without its gaps.
"""

import numpy as np

from pca_dash.tables.arrays import Array

NEARLY_ALWAYS = 0.9
MOSTLY = 0.75  # runs stay even enough when a few rows were lost
BUT_FOR_SLIPS, BY_ONE = 0.98, 0.85  # the share of steps that are 1: in row numbers out of order, and in a climb
FEW, MANY = 4, 10  # rows or runs
PACE = 0.6, 1.1  # the last rank, as a share of the rows
REPEATED = 1.5  # rows for each level
CLIMB = 1.7  # steps up for each step down; measurements go down as often as up
SURPRISE, SURPRISE_IF_LIKELY = 3, 0.5  # the number of zeros in the chance that measurements would show a pattern
LONGEST_JUDGED = 50_000  # rows, or runs


def counts_rows(values: Array) -> bool:
    """Row numbers, perhaps with some rows removed, or ranks with ties."""
    if len(values) < FEW:
        return False
    steps = np.diff(values if values[0] < values[-1] else values[::-1])
    if steps.min() < 0:
        return bool(len(values) >= 2 * MANY and np.mean(steps == 1) > BUT_FOR_SLIPS)
    keeps_pace = len(values) >= MANY and values.min() in (0, 1) and PACE[0] < values.max() / len(values) < PACE[1]
    return bool(np.mean(steps == 1) > MOSTLY if steps.min() > 0 else keeps_pace and np.mean(steps == 1) >= 0.5)


def is_laid_out(values: Array, is_likely: bool = False) -> bool:
    """Even runs, cycles, or counting up again and again. Where it `is_likely` anyway, less will do."""
    starts = np.flatnonzero(np.append(True, values[1:] != values[:-1]))
    levels, counts = np.unique(values[:LONGEST_JUDGED] if len(starts) > LONGEST_JUDGED else values, return_counts=True)
    if len(levels) < 2 or counts.mean() < REPEATED or counts.max() > MOSTLY * counts.sum():
        return False
    runs, steps = np.diff(starts, append=len(values))[:LONGEST_JUDGED], values[starts[:LONGEST_JUDGED]]
    # Each row could have held any level, with the chance of that level's share.
    guesses = -np.log10(np.sum((counts / counts.sum()) ** 2))
    needed = SURPRISE_IF_LIKELY if is_likely else SURPRISE
    usual = np.bincount(runs).argmax()
    is_even = np.mean(runs == usual) >= MOSTLY or (len(runs) > FEW + 1 and np.mean(runs[1:-1] == usual) >= MOSTLY)
    if is_even and usual > 1:
        return bool((len(values) - len(runs)) * guesses >= needed)
    ranks = np.searchsorted(levels, steps)
    period = 1 + np.argmax(ranks[1:] == ranks[0])
    repeats = np.mean(ranks[period:] == ranks[:-period]) if len(ranks) >= 2 * period > 2 else 0
    if repeats >= NEARLY_ALWAYS and np.mean(runs == usual) >= NEARLY_ALWAYS:
        return bool((len(ranks) - period) * guesses >= needed)
    return len(levels) >= 3 and _counts_up_again_and_again(ranks, runs)


def _counts_up_again_and_again(ranks: Array, runs: Array) -> bool:
    """As replicates of unequal number do, and the hours, days and months of a calendar."""
    for order in (ranks, ranks[::-1]):
        moves = np.diff(order)
        ups, restarts = moves[moves > 0], order[1:][moves < 0]
        is_long_enough = len(moves) > MANY + 1 or (len(moves) >= FEW and runs.mean() >= FEW)
        climbs = is_long_enough and len(ups) >= CLIMB * len(restarts) > 0 and np.mean(ups == 1) >= BY_ONE
        if climbs and np.mean(restarts <= order.max() // 10) >= MOSTLY:
            return True
    return False


def is_sorted(values: Array) -> bool:
    return bool(np.all(values[1:] >= values[:-1]) or np.all(values[1:] <= values[:-1]))


def is_in_long_runs(values: Array) -> bool:
    return bool(np.mean(values[1:] == values[:-1]) >= NEARLY_ALWAYS) if len(values) > 1 else True


def comes_in_blocks(values: Array) -> bool:
    """Whether the rows of each level lie together, in any order of the levels."""
    counts = np.unique(values, return_counts=True)[1]
    changes = np.count_nonzero(values[1:] != values[:-1])
    by_chance = len(values) * (1 - np.sum((counts / counts.sum()) ** 2))
    return bool(
        0 < NEARLY_ALWAYS * changes <= len(counts) - 1 and by_chance >= max(REPEATED * changes, changes + SURPRISE)
    )


def is_balanced(counts: Array) -> bool:
    """Whether the levels are more equal in number than chance would make them."""
    usual = np.median(counts)
    equal = np.sum(counts == usual)
    is_even = usual >= 2 and (np.ptp(counts) == 0 or equal >= NEARLY_ALWAYS * len(counts))
    return bool(is_even and (equal - 1) * np.log10(2 * np.pi * usual) / 2 >= SURPRISE)


def is_hump(counts: Array) -> bool:
    """Whether the levels grow more common and then rarer, as those of a count or a rating do."""
    slack = np.sqrt(counts[1:] + counts[:-1])
    top, rises = counts.argmax(), np.diff(counts)
    return bool(np.all(rises[:top] >= -slack[:top]) and np.all(rises[top:] <= slack[top:]))
