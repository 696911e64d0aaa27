"""What each column is for, and why. The first rule that fits a column decides."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dash.tables.arrays import Arrow, as_text, constant_columns, count_gaps, is_whole, known, spread
from pca_dash.tables.columns import Column, Kind, Reason, Role, named
from pca_dash.tables.draft import Declared, Draft
from pca_dash.tables.infer import codes, patterns, sums, text_roles, vocabulary
from pca_dash.tables.infer.verdicts import Fitness, Verdict
from pca_dash.tables.notes import Note, Rank
from pca_dash.tables.parsing import dates
from pca_dash.tables.parsing.numbers import EXACT_UP_TO

LONG_RUN = 8  # columns named by wavelength or year
FIRST_LOOK, LEAST_ROWS, CODE_ROWS, MOST_CELLS = 30, 200, 2000, 200_000  # rows and cells that are looked at
LEAST_VARIABLES = 2
EVEN_STEPS, MOSTLY_EVEN = 0.3, 0.8  # how far steps may differ from the usual one, and the share that must not
MOSTLY_RISING = 0.9
WIDEST_SUMMED = 5000  # columns; among more, one sum has no weight
MOST_DATES, MOST_NAMES = 100, 400  # columns that are looked at
MEASURED = Verdict(Role.VARIABLE, Reason.MEASURED)
SETTLED = {
    Declared.INDEX: Verdict(Role.LABEL, Reason.INDEX, Fitness.INDEX),
    Declared.UNREADABLE: Verdict(Role.IGNORED, Reason.UNREADABLE),
}


def assign(draft: Draft, judge_numbers: bool = True) -> dict[str, Column]:
    """Without `judge_numbers`, every numeric column that varies is a variable."""
    gaps = count_gaps(draft.numbers).tolist()
    numeric = list(draft.slots)
    verdicts = {
        numeric[slot]: Verdict(Role.IGNORED, Reason.EMPTY if gaps[slot] == draft.rows else Reason.CONSTANT)
        for slot in np.flatnonzero(constant_columns(draft.numbers))
    }
    kinds: dict[str, Kind] = {}
    for name, text in draft.texts.items():
        kinds[name], verdicts[name] = text_roles.judge(name, text)
    for name in _long_codes(draft):
        draft.texts[name], kinds[name] = draft.codes[name], Kind.TEXT
        verdicts[name] = Verdict(
            text_roles.judge(name, draft.codes[name])[1].role, Reason.WRITTEN_AS_CODE, Fitness.CODE
        )
    verdicts |= {name: SETTLED[declared] for name, declared in draft.declared.items() if declared in SETTLED}
    if judge_numbers and draft.rows and numeric:
        _Numbers(draft, verdicts, kinds, gaps).judge()
    _keep_one_label(draft.names, verdicts)
    if judge_numbers:
        _note_nearly_numeric(draft, verdicts, kinds)
    for name in {*draft.codes, *draft.words} - kinds.keys():
        if (
            verdicts.get(name, MEASURED).role in (Role.LABEL, Role.GROUP)
            or verdicts.get(name, MEASURED).reason is Reason.WRITTEN_AS_CODE
        ):
            draft.texts[name], kinds[name] = _as_typed(draft, name), Kind.TEXT
    columns = {}
    for name in draft.names:
        (role, reason, _), slot = verdicts.get(name, MEASURED), draft.slots.get(name, -1)
        missing = gaps[slot] if slot >= 0 else pc.sum(pc.equal(draft.texts[name], "")).as_py() or 0
        columns[name] = Column(name, kinds.get(name, Kind.NUMBER), role, reason, missing, slot)
    return columns


def _long_codes(draft: Draft) -> list[str]:
    """As numbers they would be rounded, and many would look the same. Amounts are not all so large."""
    written = [name for name, declared in draft.declared.items() if declared is Declared.WRITTEN_AS_CODE]
    return [name for name in written if np.median(known(draft.values(name))) >= EXACT_UP_TO]


def _keep_one_label(names: list[str], verdicts: dict[str, Verdict]) -> None:
    labels = [name for name, verdict in verdicts.items() if verdict.role is Role.LABEL]
    labels.sort(key=lambda name: (-verdicts[name].fitness, names.index(name)))
    for name in labels[1:]:
        verdicts[name] = Verdict(Role.IGNORED, verdicts[name].reason)


def _note_nearly_numeric(draft: Draft, verdicts: dict[str, Verdict], kinds: dict[str, Kind]) -> None:
    texts = [name for name, kind in kinds.items() if kind is Kind.TEXT and verdicts[name].reason is not Reason.INDEX]
    if names := [name for name in texts[:MOST_NAMES] if text_roles.is_nearly_numeric(draft.texts[name])]:
        text = f"Not fitted: {named(names)} (text, although much of it looks like numbers)."
        draft.notes.append(Note(text, Rank.OMISSION))


def _as_typed(draft: Draft, name: str) -> Arrow:
    if name in draft.codes:
        return draft.codes[name]
    is_word = np.zeros(draft.rows, bool)
    is_word[draft.words[name].rows] = True
    return pc.replace_with_mask(as_text(draft.values(name)), pa.array(is_word), draft.words[name].typed)


class _Numbers:
    """The rules for numeric columns. Each adds verdicts for columns that have none yet."""

    def __init__(self, draft: Draft, verdicts: dict[str, Verdict], kinds: dict[str, Kind], gaps: list[int]) -> None:
        self.draft, self.verdicts, self.kinds, self.gaps = draft, verdicts, kinds, gaps
        self.numeric = np.array(list(draft.slots), object)
        self.first = draft.numbers[:: max(draft.rows // FIRST_LOOK, 1)]

    def judge(self) -> None:
        self._dates()
        self._side_notes()
        self._axis()
        self._codes()
        self._numbered_with_points()
        self._coordinates()
        self._beside_a_run()
        self._sums()

    def _open(self, names: list[str] | None = None) -> list[str]:
        return [name for name in (self.draft.slots if names is None else names) if name not in self.verdicts]

    def _fitted(self) -> list[str]:
        out = {name for name, verdict in self.verdicts.items() if verdict.role is not Role.VARIABLE}
        return [name for name in self.draft.slots if name not in out]

    def _take(self, found: dict[str, Verdict], doubt: Reason) -> None:
        """A hunch must not leave too few variables to fit: it is then only a doubt."""
        out = [name for name, verdict in found.items() if verdict.role is not Role.VARIABLE]
        if out and len(self._fitted()) - len(out) < LEAST_VARIABLES:
            sure = Reason.IDENTIFIER, Reason.NAMED_CATEGORY, Reason.WRITTEN_AS_CODE
            found |= {name: Verdict(Role.VARIABLE, doubt) for name in out if found[name].reason not in sure}
        self.verdicts |= found

    def _dates(self) -> None:
        for name in self._open(self.numeric[dates.could_be_numbers(np.fmax.reduce(self.first))].tolist())[:MOST_DATES]:
            if (text := dates.from_numbers(name, self.draft.values(name))) is not None:
                self.draft.texts[name] = text
                self.kinds[name], self.verdicts[name] = text_roles.judge(name, text)

    def _side_notes(self) -> None:
        if 2 * len(self.draft.unnamed) < len(self.draft.names):
            for name in self._open([name for name in self.draft.unnamed if name in self.draft.slots]):
                if self.gaps[self.draft.slots[name]] > self.draft.rows / 2:
                    self.verdicts[name] = Verdict(Role.IGNORED, Reason.SIDE_NOTE)

    def _axis(self) -> None:
        """An instrument writes the time or wavelength first, in order and mostly in equal steps."""
        name = self.draft.names[0]
        if name in self.verdicts or self.draft.rows < LONG_RUN or not patterns.is_sorted(self.first[:, 0]):
            return
        steps = np.diff(self.draft.values(name))
        usual = np.median(steps)
        is_even = np.mean(np.abs(steps - usual) < EVEN_STEPS * abs(usual)) >= MOSTLY_EVEN
        # In steps of 1 it counts the rows.
        if is_even and abs(usual) != 1 and np.all(steps * usual > 0) and len(self._fitted()) > LEAST_VARIABLES:
            self.verdicts[name] = Verdict(Role.LABEL, Reason.AXIS)

    def _numbered_with_points(self) -> None:
        """Stations 2, 2.1 and 2.2 come first, in order, and before the words that describe them."""
        name, *others = self.draft.names
        is_placed = name not in self.verdicts and others[:1] and others[0] in self.draft.texts
        if (
            is_placed
            and self.draft.rows >= LONG_RUN
            and np.mean(np.diff(self.draft.values(name)[:CODE_ROWS]) > 0) > MOSTLY_RISING
        ):
            self.verdicts[name] = Verdict(Role.VARIABLE, Reason.PERHAPS_IDENTIFIER)

    def _codes(self) -> None:
        names = self._open(self.numeric[is_whole(self.first)].tolist())
        if names:
            rows = spread(self.draft.rows, max(min(CODE_ROWS, MOST_CELLS // len(self.numeric)), LEAST_ROWS))
            names = self._open(self.numeric[is_whole(self.draft.numbers[rows])].tolist())
            self._take(codes.judge(self.draft, rows, names, self.verdicts), Reason.PERHAPS_CODES)

    def _coordinates(self) -> None:
        names = self._open()
        names = [name for name in {*names[:MOST_NAMES], *names[-MOST_NAMES:]} if "l" in name.lower() or "grad" in name]
        found = []
        for pattern, bound in ((vocabulary.LATITUDE, 90), (vocabulary.LONGITUDE, 360)):
            said = [name for name in names if pattern.search(vocabulary.words(name))]
            found.append([name for name in said if np.abs(known(self.draft.values(name))).max() <= bound])
        if all(found) and len(self._fitted()) >= len(found[0] + found[1]) + LEAST_VARIABLES:
            self.verdicts |= dict.fromkeys(found[0] + found[1], Verdict(Role.SUPPLEMENTARY, Reason.COORDINATE))

    def _beside_a_run(self) -> None:
        names = self._fitted()
        if len(names) <= LONG_RUN or vocabulary.position(names[len(names) // 2]) is None:
            return
        strays = [name for name in names if vocabulary.position(name) is None]
        if len(names) - len(strays) >= max(LONG_RUN, 4 * len(strays)):
            self.verdicts |= dict.fromkeys(strays, Verdict(Role.SUPPLEMENTARY, Reason.BESIDE_RUN))

    def _sums(self) -> None:
        names = self._fitted()
        if len(names) > WIDEST_SUMMED:
            return
        is_named = np.zeros(len(names), bool)
        if vocabulary.SUM.search(vocabulary.words(" ".join(names))):
            is_named[:] = [bool(vocabulary.SUM.search(vocabulary.words(name))) for name in names]
        rows = spread(self.draft.rows, sums.rows_needed(len(names)))
        sample = self.draft.numbers[rows][:, [self.draft.slots[name] for name in names]]
        found = {}
        for place, is_beside_its_parts in sums.find(sample, is_named):
            if is_named[place] or is_beside_its_parts:
                found[names[place]] = Verdict(Role.SUPPLEMENTARY, Reason.NAMED_SUM if is_named[place] else Reason.SUM)
            else:
                found[names[place]] = Verdict(Role.VARIABLE, Reason.PERHAPS_SUM)
        self._take(found, Reason.PERHAPS_SUM)
