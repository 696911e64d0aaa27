"""The same samples in several blocks of columns, as in 'Intensity A, Intensity B, LFQ A, LFQ B'."""

import re
from collections import Counter
from itertools import combinations

import numpy as np

from pca_dash.tables.arrays import Array

SPACER = r"[ _.:|-]+"
LEAST_SAMPLES = 3
SAME_KIND = 1.3  # decades between the values of two columns
SAME_SAMPLES = 0.5  # the correlation, between two blocks, of what sets each sample apart
MOST_AFFIXES, MOST_TRIED, MOST_COMPARED = 100, 3, 6

Affix = tuple[str, str]  # what stands before a sample's name, and after it


def find(names: list[str], values: Array) -> list[str]:
    """A pattern such as 'LFQ *' for each block, the likeliest first. `values` has some rows of these columns."""
    affixes, places = _affixes(names), {name: place for place, name in enumerate(names)}
    pairs = combinations(list(affixes)[:MOST_AFFIXES], 2)
    shared = Counter(frozenset(affixes[one] & affixes[other]) for one, other in pairs if bool(one[0]) == bool(other[0]))
    for samples in sorted(shared, key=lambda found: (-len(found), sum(map(len, found))))[:MOST_TRIED]:
        blocks = {
            f"{before}*{after}": np.abs(values[:, [places[before + sample + after] for sample in sorted(samples)]])
            for (before, after), own in affixes.items()
            if len(samples) >= LEAST_SAMPLES and samples <= own
        }
        compared = list(blocks.values())[:MOST_COMPARED]
        if any(_hold_the_same_samples(*pair) for pair in combinations(compared, 2)):
            # Intensities rather than counts; and of those the longer name, which has had more done to it.
            return sorted(blocks, key=lambda pattern: (-round(_size(blocks[pattern]) / 3), -len(pattern)))
    return []


def _affixes(names: list[str]) -> dict[Affix, set[str]]:
    found: dict[Affix, set[str]] = {}
    for name in names:
        for cut in re.finditer(SPACER, name):
            found.setdefault((name[: cut.end()], ""), set()).add(name[cut.end() :])
            found.setdefault(("", name[cut.start() :]), set()).add(name[: cut.start()])
    return {affix: samples for affix, samples in found.items() if len(samples) >= LEAST_SAMPLES}


def _size(block: Array) -> float:
    return float(np.log10(block.mean() + 1e-300))


def _hold_the_same_samples(one: Array, other: Array) -> bool:
    """Replicates named WT_1 and KO_1 are of one size, and do not share what sets them apart from their neighbours."""
    if abs(_size(one) - _size(other)) > SAME_KIND:
        return True
    first, second = (block / (block.mean(1, keepdims=True) + 1e-300) for block in (one, other))
    first, second = (block - block.mean(1, keepdims=True) for block in (first, second))
    return bool(np.sum(first * second) > SAME_SAMPLES * np.linalg.norm(first) * np.linalg.norm(second))


def matching(pattern: str, names: list[str]) -> list[str]:
    """Of 'Intensity 1' and 'Intensity count 1', 'Intensity *' means the first: the second is of another block."""
    expression = re.compile("(.*)".join(map(re.escape, pattern.split("*", 1))), re.DOTALL)
    rests = {name: "".join(found.groups()) for name in names if (found := expression.fullmatch(name))}
    samples = set(rests.values()) if pattern.strip("*") else set()

    def is_of_another_block(rest: str) -> bool:
        return any(rest[cut.end() :] in samples or rest[: cut.start()] in samples for cut in re.finditer(SPACER, rest))

    return [name for name, rest in rests.items() if not is_of_another_block(rest)]
