"""What each column is for, and why. The first rule that fits a column decides."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from pca_dash.tables import dates, vocabulary
from pca_dash.tables.dataset import Array, Arrow, Column, Kind, Role
from pca_dash.tables.draft import Draft, constant_columns, count_gaps, spread
from pca_dash.tables.numbers import matches

GROUP_LEVELS, CODE_LEVELS = 30, 10
LONG_RUN = 8  # columns named by wavelength or year
SAMPLE_ROWS, SAMPLE_CELLS = 1000, 100_000


class Verdict(NamedTuple):
    role: Role
    reason: str
    fitness: int = 0  # of several labels, the fittest names the rows


MEASURED = Verdict(Role.VARIABLE, "numbers")
EMPTY = Verdict(Role.IGNORED, "empty")
CONSTANT = Verdict(Role.IGNORED, "constant")
TOTAL = Verdict(Role.SUPPLEMENTARY, "the total of other columns")
BOOKKEEPING = Verdict(Role.SUPPLEMENTARY, "it says where or when a row was recorded")
COORDINATE = Verdict(Role.SUPPLEMENTARY, "a map coordinate")
AVERAGE = Verdict(Role.SUPPLEMENTARY, "the average of other columns")


def assign(draft: Draft, judge_numbers: bool = True) -> dict[str, Column]:
    """Without `judge_numbers`, every numeric column that varies is a variable."""
    gaps = count_gaps(draft.numbers)
    numeric = list(draft.slots)
    verdicts = {
        numeric[slot]: EMPTY if gaps[slot] == draft.rows else CONSTANT
        for slot in np.flatnonzero(constant_columns(draft.numbers))
    }
    kinds: dict[str, Kind] = {}
    for name, text in draft.texts.items():
        kinds[name], verdicts[name] = _judge_text(name, text)
    if judge_numbers and draft.rows:
        _Numbers(draft, verdicts, kinds).judge()
    _keep_one_label(draft.names, verdicts)
    for name, (typed, _) in draft.words.items():
        if verdicts.get(name, MEASURED).role in (Role.LABEL, Role.GROUP) and name not in kinds:
            draft.texts[name], kinds[name] = typed, "text"
    columns, counts = {}, gaps.tolist()
    for name in draft.names:
        role, reason, _ = verdicts.get(name, MEASURED)
        if name in kinds:
            missing = pc.sum(pc.equal(draft.texts[name], "")).as_py() or 0
            columns[name] = Column(name, kinds[name], role, reason, missing, -1)
        else:
            slot = draft.slots[name]
            columns[name] = Column(name, "number", role, reason, counts[slot], slot)
    return columns


def _judge_text(name: str, text: Arrow) -> tuple[Kind, Verdict]:
    sample = text.take(spread(len(text), SAMPLE_ROWS))
    sample = sample.filter(pc.not_equal(sample, ""))
    is_date = len(sample) > 0 and matches(sample[:100], dates.DATE).mean() >= 0.9
    kind: Kind = "date" if is_date else "text"
    levels, filled = len(pc.unique(sample)), len(sample)
    if len(text) > SAMPLE_ROWS and not (filled > SAMPLE_ROWS / 2 and (levels > 0.99 * filled or 1 < levels < 20)):
        whole = text.filter(pc.not_equal(text, ""))
        levels, filled = len(pc.unique(whole)), len(whole)
    if not filled:
        return kind, EMPTY
    if levels == 1 and filled in (len(text), SAMPLE_ROWS):
        return kind, CONSTANT
    if is_date and (levels > filled / 2 or levels > GROUP_LEVELS):
        return kind, Verdict(Role.LABEL if levels > filled / 2 else Role.IGNORED, "dates", 2)
    if GROUP_LEVELS < levels <= filled / 2 and filled < 10 * levels:
        return kind, Verdict(Role.LABEL, "text with too many values for a group", -2)
    if levels <= max(filled / 2, 1) or (levels < filled < 10 and levels <= 3):
        return kind, Verdict(Role.GROUP, "text with repeated values")
    if len(sample) < min(len(text), SAMPLE_ROWS) / 2:
        return kind, Verdict(Role.IGNORED, "text, mostly empty")
    if matches(sample[:100], f"(?i)^{dates.TIME}$").all():
        return kind, Verdict(Role.LABEL, "times of day", -1)
    named = bool(re.search(r"\bname\b", vocabulary.words(name)))
    return kind, Verdict(Role.LABEL, "text, mostly distinct", 3 + (levels > 0.9 * filled) * (1 + named))


def _keep_one_label(names: list[str], verdicts: dict[str, Verdict]) -> None:
    labels = [name for name, verdict in verdicts.items() if verdict.role == Role.LABEL]
    labels.sort(key=lambda name: (-verdicts[name].fitness, names.index(name)))
    for name in labels[1:]:
        verdicts[name] = Verdict(Role.IGNORED, verdicts[name].reason)


class _Numbers:
    """The rules for numeric columns. Each adds verdicts for columns that have none yet."""

    def __init__(self, draft: Draft, verdicts: dict[str, Verdict], kinds: dict[str, Kind]) -> None:
        self.draft, self.verdicts, self.kinds = draft, verdicts, kinds
        rows = min(draft.rows, 200, max(20, SAMPLE_CELLS // max(len(draft.slots), 1)))
        self.sample = draft.numbers[spread(draft.rows, rows)]
        self.numeric = np.array(list(draft.slots), object)
        self.whole = self.numeric[~(np.floor(self.sample) < self.sample).any(0)].tolist()
        self.in_use = [name for name in draft.names if verdicts.get(name) != EMPTY]

    def judge(self) -> None:
        self._dates()
        self._side_notes()
        for name in self._open(self.whole):
            if verdict := self._by_name(name):
                self.verdicts[name] = verdict
        self._row_numbers()
        self._padded_codes()
        self._axis()
        self._bookkeeping()
        self._coded_groups()
        self._coordinates()
        self._beside_a_run()
        self._totals()

    def _open(self, names: list[str] | None = None) -> list[str]:
        return [name for name in (self.draft.slots if names is None else names) if name not in self.verdicts]

    def _can_spare_one(self) -> bool:
        """A hunch should not leave too few variables to fit."""
        return len(self.draft.slots) - sum(name in self.draft.slots for name in self.verdicts) > 2

    def _levels(self, name: str) -> tuple[int, int]:
        values = self.draft.values(name)
        known = values[~np.isnan(values)]
        return len(np.unique(known)), len(known)

    def _dates(self) -> None:
        first = np.fmax.reduce(self.sample[:5])
        for name in self._open(self.numeric[dates.could_be_numbers(first)].tolist())[:100]:
            if (text := dates.from_numbers(name, self.draft.values(name))) is not None:
                self.draft.texts[name] = text
                self.kinds[name], self.verdicts[name] = _judge_text(name, text)

    def _side_notes(self) -> None:
        if 2 * len(self.draft.unnamed) < len(self.draft.names):
            for name in self._open([name for name in self.draft.unnamed if name in self.draft.slots]):
                if self._levels(name)[1] < self.draft.rows / 2:
                    self.verdicts[name] = Verdict(Role.IGNORED, "no name, and mostly empty")

    def _by_name(self, name: str) -> Verdict | None:
        said = vocabulary.words(name)
        if vocabulary.PERIOD.match(said) and np.all(np.abs(self.draft.values(name) - 2000) <= 100):
            said = "year"
        is_group, is_id = vocabulary.GROUP.search(said), vocabulary.IDENTIFIER.search(said)
        may_be_id = vocabulary.PERHAPS_IDENTIFIER.match(said) or name in ("No", "No.", "no", "#", "N°")
        if not (is_group or is_id or may_be_id) or vocabulary.QUANTITY.search(said):
            return None
        levels, filled = self._levels(name)
        if (levels == filled or (name == "#" and levels > filled / 2)) and (
            is_id or may_be_id or vocabulary.CALENDAR.match(said)
        ):
            return Verdict(Role.LABEL, "its name says that it identifies the rows", 1)
        repeats = levels <= GROUP_LEVELS and levels <= filled / 2
        if (repeats and (is_group or is_id or said in vocabulary.UNITS_OF_STUDY)) or vocabulary.CALENDAR.match(said):
            return Verdict(Role.GROUP, "whole numbers, and its name says that they are categories")
        if is_id:
            return Verdict(Role.LABEL if levels > filled / 2 else Role.IGNORED, "its name says that it is a code")
        return None

    def _row_numbers(self) -> None:
        rows, has_header = self.draft.rows, len(self.draft.unnamed) < len(self.draft.names)
        ranks = [name for name in self.in_use[:10] if name.lower().endswith("rank")]
        for name in self._open(list(dict.fromkeys(self.in_use[:2] + ranks + self.in_use[-1:]))):
            if name not in self.whole:
                continue
            values, is_first = self.draft.values(name), name == self.in_use[0]
            steps = np.diff(values)
            counts = rows >= 5 and np.all(steps > 0) and np.mean(steps == 1) >= 0.8
            if counts and (is_first or (rows >= 10 and values[0] in (0, 1))) and self._can_spare_one():
                self.verdicts[name] = Verdict(Role.LABEL, "it counts the rows")
            elif is_first and name in self.draft.unnamed and (levels := self._levels(name)[0]) > 0.8 * rows:
                dwarfs = np.fmin.reduce(values) > 1000 * np.nanmax(np.abs(self.sample[:, 1:]), initial=1)
                unlike_the_rest = dwarfs or (levels == rows and 2 * len(self.whole) < len(self.draft.slots))
                if levels == rows if has_header else (rows >= 20 and unlike_the_rest and self._can_spare_one()):
                    self.verdicts[name] = Verdict(Role.LABEL, "an unnamed first column of distinct whole numbers")

    def _padded_codes(self) -> None:
        """Leading zeros mark a code, in the columns where codes stand. Further on, 045 may be a bearing."""
        for name in self._open([name for name in self.in_use[:2] if name in self.draft.words and name in self.whole]):
            if matches(self.draft.words[name][0][:SAMPLE_ROWS], r"^0\d+$").any() and self._can_spare_one():
                levels, filled = self._levels(name)
                role = Role.LABEL if levels > min(filled / 2, GROUP_LEVELS) else Role.GROUP
                self.verdicts[name] = Verdict(role, "codes with leading zeros")

    def _axis(self) -> None:
        """An instrument writes the time or wavelength first, and its readings after."""
        for name in self._open(self.in_use[:1]):
            if self.draft.rows >= 8 and vocabulary.AXIS.match(vocabulary.words(name)) and self._can_spare_one():
                steps = np.diff(self.draft.values(name))
                if np.all(steps > 0) or np.all(steps < 0):
                    self.verdicts[name] = Verdict(Role.LABEL, "the axis that the readings were taken along")

    def _bookkeeping(self) -> None:
        first = {name.lower(): name for name in self.draft.names[:30]}
        for signs, companions in vocabulary.BOOKKEEPING:
            for name in self._open([first[said] for said in first if said in companions]) if signs & set(first) else ():
                if self._can_spare_one():
                    self.verdicts[name] = BOOKKEEPING

    def _coded_groups(self) -> None:
        """Class codes sit at the edge of a table. Where such columns are many, they are survey items."""
        whole = self._open(self.whole)
        ordered = np.sort(self.sample[:, [self.draft.slots[name] for name in whole]], axis=0)
        levels = (ordered[1:] > ordered[:-1]).sum(0) + 1
        few = [name for name, found in zip(whole, levels, strict=True) if found <= CODE_LEVELS]
        if len(few) > max(1, len(self._open()) / 4):
            # Among ratings, only a lone yes-or-no column stands out.
            few = [name for name, found in zip(whole, levels, strict=True) if found <= 4]
            if len(few) != 1 or self._levels(few[0])[0] != 2 or self.draft.rows < 20:
                return
        inner = [
            name for name in self.in_use if self.verdicts.get(name, MEASURED).role != Role.LABEL or name in self.kinds
        ]
        for name in set(few) & {*inner[:1], *inner[-1:]}:
            found, filled = self._levels(name)
            is_measured = vocabulary.QUANTITY.search(vocabulary.words(name)) or vocabulary.position(name) is not None
            is_measured = is_measured or self._is_in_series(name)
            if found <= min(CODE_LEVELS, filled / 3) and self._can_spare_one() and not is_measured:
                self.verdicts[name] = Verdict(Role.GROUP, f"{found} whole-number codes at the edge of the table")

    def _is_in_series(self, name: str) -> bool:
        """Whether a column is named like its neighbour, as sp1 and sp2 are."""
        place = self.in_use.index(name)
        stems = [
            other.rstrip("0123456789") for other in self.in_use[max(place - 1, 0) : place + 2] if other in self.whole
        ]
        is_generic = name in self.draft.unnamed or re.fullmatch(r"[VXAvx]?\d+", name)
        return not is_generic and stems.count(name.rstrip("0123456789")) > 1

    def _coordinates(self) -> None:
        named = [name for name in self._open() if "l" in name or "L" in name or "grad" in name]
        found = []
        for pattern, bound in ((vocabulary.LATITUDE, 90), (vocabulary.LONGITUDE, 360)):
            said = [name for name in named[:2000] if pattern.search(vocabulary.words(name))]
            found.append([name for name in said if np.nanmax(np.abs(self.draft.values(name))) <= bound])
        if all(found) and len(self._open()) >= len(found[0] + found[1]) + 2:
            self.verdicts |= dict.fromkeys(found[0] + found[1], COORDINATE)

    def _beside_a_run(self) -> None:
        names = self._open()
        if len(names) <= LONG_RUN or vocabulary.position(names[len(names) // 2]) is None:
            return
        strays = [name for name in names if vocabulary.position(name) is None]
        if len(names) - len(strays) >= max(LONG_RUN, 4 * len(strays)):
            verdict = Verdict(Role.SUPPLEMENTARY, "not part of the run of wavelengths or years")
            self.verdicts |= dict.fromkeys(strays, verdict)

    def _totals(self) -> None:
        names = self._open()
        ends = range(len(names)) if len(names) < 200 else [*range(100), *range(len(names) - 100, len(names))]
        everything = vocabulary.words(" ".join(names[place] for place in ends))
        if not (vocabulary.TOTAL.search(everything) or vocabulary.MEAN.search(everything)):
            return
        sample = np.nan_to_num(self.sample[:, [self.draft.slots[name] for name in names]])
        for place in ends:
            said = vocabulary.words(names[place])
            if vocabulary.TOTAL.search(said) and _sums_neighbours(sample, place):
                self.verdicts[names[place]] = TOTAL
            elif place == len(names) - 1 and vocabulary.MEAN.search(said) and _averages_the_rest(sample):
                self.verdicts[names[place]] = AVERAGE


def _averages_the_rest(sample: Array) -> bool:
    """Whether the last column is the mean of two or more before it. Near is not enough: like columns are near."""
    means = np.cumsum(sample[:, -2::-1], axis=1) / np.arange(1, sample.shape[1])
    close = np.abs(means[:, 1:] - sample[:, -1:]) <= 0.03 * sample[:, -1].std()
    return bool((close.mean(0) >= 0.9).any())


def _sums_neighbours(sample: Array, place: int) -> bool:
    """Whether a column is the sum of two or more that stand next to it, to within rounding."""
    total = sample[:, [place]]
    with np.errstate(all="ignore"):
        for side in (sample[:, :place][:, ::-1], sample[:, place + 1 :]):
            sums = np.cumsum(side, axis=1)[:, 1:]
            if (np.mean(np.abs(sums - total) <= 0.01 * np.abs(total), axis=0) >= 0.9).any():
                return True
    return False
