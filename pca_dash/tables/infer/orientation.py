"""Tables with features in rows: which columns are the samples, and which only describe the features."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from pca_dash.tables.arrays import Array, spread, unit_ranks
from pca_dash.tables.columns import Column, Kind, Reason, Role, label_of
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.infer import sample_blocks, vocabulary
from pca_dash.tables.infer.sample_blocks import LEAST_SAMPLES, SAME_KIND, SPACER
from pca_dash.tables.infer.whole_numbers import ITEM_LEVELS

JUDGED_ROWS, JUDGED_COLUMNS, TOTALLED_COLUMNS = 400, 2000, 20
AGREEING, CLOSELY_AGREEING = 0.3, 0.8  # a column's rank correlation with the rest
SAME_SIZE = 0.4  # decades between the values of two columns
MOST, NEARLY_ALL, NEARLY = 0.5, 0.75, 0.9  # shares
SAME_TOTAL = 0.01
LEAST_FEATURES, MANY_FEATURES = 10, 100
NO_SAMPLES = {
    *(Reason.EMPTY, Reason.SIDE_NOTE, Reason.NAMED_SUM, Reason.COORDINATE, Reason.DATES),
    *(Reason.COUNTER, Reason.AXIS, Reason.IDENTIFIER, Reason.WRITTEN_AS_CODE),
}


@dataclass(frozen=True)
class _Profile:
    """Of some columns."""

    values: Array  # at some rows
    size: Array  # the logarithm of each one's larger values
    agreement: Array  # with the rest, on which rows are large

    @classmethod
    def of(cls, dataset: Dataset, names: list[str]) -> _Profile:
        values = _some_rows(dataset, names)
        ranks = unit_ranks(values)
        others = ranks.sum(1, keepdims=True) - ranks
        agreement = np.sum(ranks * others, axis=0) / (np.linalg.norm(others, axis=0) + 1e-9)
        size = np.log10(np.sort(np.abs(values), axis=0)[len(values) // 2 :].mean(0) + 1e-300)
        return cls(values, size, agreement)

    @property
    def size_range(self) -> float:
        """How far most of the columns lie from the usual size."""
        return float(np.quantile(np.abs(self.size - np.median(self.size)), NEARLY_ALL))


def _some_rows(dataset: Dataset, names: list[str]) -> Array:
    rows = dataset.numbers[spread(dataset.rows, JUDGED_ROWS)]
    return np.nan_to_num(rows[:, [dataset.columns[name].slot for name in names]])


def possible_samples(dataset: Dataset, label: str | None) -> list[str]:
    return [
        column.name
        for column in dataset.columns.values()
        if column.slot >= 0 and column.name != label and column.reason not in NO_SAMPLES
        if not (column.reason is Reason.CODES and column.role in (Role.LABEL, Role.IGNORED))
    ]


def blocks_of(dataset: Dataset, names: list[str]) -> list[str]:
    return sample_blocks.find(names, _some_rows(dataset, names)) if len(names) <= JUDGED_COLUMNS else []


def _in_series(names: list[str]) -> Array:
    """Whether each is named like another but for its digits, or starts or ends as most of them do."""
    shapes = [re.sub(r"\d+", "0", name) for name in names]
    times = Counter(shapes)
    found = np.array([times[shape] >= 2 for shape in shapes])
    for end in (0, -1):
        words = [re.split(SPACER, shape)[end] for shape in shapes]
        word, usual = Counter(words).most_common(1)[0]
        found |= np.equal(words, word) & (usual > len(names) / 2)
    return found


def samples_of(dataset: Dataset, names: list[str]) -> list[str]:
    """The longest stretch of like columns; or all, where no such stretch stands out, as among unlike measurements."""
    if not LEAST_SAMPLES < len(names) <= JUDGED_COLUMNS or dataset.rows < LEAST_FEATURES:
        return names
    profile, in_series = _Profile.of(dataset, names), _in_series(names)
    has_series = in_series.mean() > MOST
    core = in_series if has_series else slice(None)
    distance, usual = np.abs(profile.size - np.median(profile.size[core])), np.median(profile.agreement[core])
    if usual > AGREEING:
        is_alike = (distance < SAME_KIND) & (profile.agreement > usual * (NEARLY if has_series else MOST))
    elif has_series:
        is_alike = np.zeros(len(names), bool)
    else:
        return names
    stretch = _best_stretch(is_alike | (in_series & has_series))
    is_clear = len(names[stretch]) >= max(LEAST_SAMPLES, len(names) / 3)
    return names[stretch] if is_clear and (has_series or np.median(distance[stretch]) < SAME_SIZE) else names


def _best_stretch(wanted: Array) -> slice:
    """The one in which the wanted outnumber the rest by most."""
    score = np.append(0, np.cumsum(np.where(wanted, 1, -1.01)))
    end = int(np.argmax(score - np.minimum.accumulate(score)))
    return slice(int(np.argmin(score[: end + 1])), end)


def has_features_in_rows(dataset: Dataset) -> bool:
    first = next(iter(dataset.columns.values()), None)
    if first is None or len(dataset.columns) > JUDGED_COLUMNS or dataset.rows < LEAST_FEATURES / 2:
        return False
    label = dataset.columns[label_of(dataset.columns) or first.name]
    names = possible_samples(dataset, label.name if label.role is Role.LABEL else None)
    if len(names) < LEAST_SAMPLES or label.kind is Kind.DATE:
        return False
    if any(vocabulary.FEATURE.match(vocabulary.words(column.name)) for column in (first, label)):
        return True
    if label.role is Role.VARIABLE and dataset.rows < MANY_FEATURES:
        return False
    if not _could_be_amounts(dataset.numbers[:JUDGED_ROWS, dataset.columns[names[len(names) // 2]].slot]):
        return False
    blocks = blocks_of(dataset, names)
    samples = sample_blocks.matching(blocks[0], names) if blocks else samples_of(dataset, names)
    is_most = len(samples) * max(len(blocks), 1) >= (MOST if _in_series(samples).mean() > MOST else NEARLY_ALL) * len(
        names
    )
    return is_most and _look_like_samples(dataset, samples, label)


def _could_be_amounts(column: Array) -> bool:
    """A quick look, which spares most tables the rest. Logarithms of amounts may dip below zero."""
    return bool(np.sum(column < 0) <= (1 - NEARLY_ALL) * len(column))


def _look_like_samples(dataset: Dataset, names: list[str], label: Column) -> bool:
    """Samples of one kind are of one size, and agree on which features are large."""
    if vocabulary.is_a_run(names):
        return False
    profile = _Profile.of(dataset, names)
    agreement, in_series = np.median(profile.agreement), _in_series(names).mean() > NEARLY_ALL
    is_uneven = profile.values.std() > profile.values.mean()  # features differ in size far more than samples do
    is_many = dataset.rows >= max(MANY_FEATURES, 2 * len(names))
    if agreement > CLOSELY_AGREEING and profile.size_range < SAME_SIZE:
        are_ratings = profile.values.max() <= ITEM_LEVELS and not np.any(profile.values % 1)
        return bool(label.reason is Reason.AXIS or is_uneven or (in_series and is_many and not are_ratings))
    if is_many and in_series and is_uneven and agreement > AGREEING and profile.size_range < SAME_KIND:
        return True
    if is_uneven and profile.size_range < SAME_KIND and _are_numbered(names):
        # Plots are numbered and species have names; but with numbers on both sides, nothing shows which is which.
        return (
            label.kind is Kind.TEXT and _in_series(dataset.text(label.name)[:MANY_FEATURES].to_pylist()).mean() < MOST
        )
    return bool(is_uneven and _have_one_total(dataset, names[:TOTALLED_COLUMNS]))


def _are_numbered(names: list[str]) -> bool:
    """As in 'Plot 1, Plot 2' or '1, 2'; but not as programs and textbooks name variables."""
    stems = {re.sub(r"\d+$", "#", name) for name in names}
    return len(stems) == 1 and not re.fullmatch(r"(?i)([vxqf]|var|column|item|feature|attr)\W*_?#", stems.pop())


def _have_one_total(dataset: Dataset, names: list[str]) -> bool:
    """As shares, and counts cut to one depth, have."""
    totals = [np.nansum(dataset.values(name)) for name in names[:2]]
    if np.ptp(totals) < SAME_TOTAL * max(totals):
        totals = [np.nansum(dataset.values(name)) for name in names]
    return bool(np.ptp(totals) < SAME_TOTAL * max(totals))
