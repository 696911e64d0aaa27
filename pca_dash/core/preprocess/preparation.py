"""The steps in their order, each fitted to what the one before has left. Input that does not suit one is refused."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pca_dash.core.options import Options
from pca_dash.core.preprocess import gaps
from pca_dash.core.preprocess.changes import Changes, in_order, is_blank
from pca_dash.core.preprocess.counts import SizeFactors, Stabilise
from pca_dash.core.preprocess.keep import MostVariable
from pca_dash.core.preprocess.log_ratios import LogRatios
from pca_dash.core.preprocess.logs import Logs
from pca_dash.core.preprocess.shares import Shares
from pca_dash.core.preprocess.spectra import NormalVariates, SavitzkyGolay
from pca_dash.core.preprocess.step import Step, run
from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array, constant_columns, take_rows
from pca_dash.tables.columns import Column, Reason, label_of
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.notes import Note, Rank
from pca_dash.tables.timeline import timeline
from pca_dash.wording import figure, listing, shorten

LEAST_ROWS = 3
LEAST_ESTIMATED = 101  # the largest of a table of estimated counts; percentages stay below it


class Chosen(NamedTuple):
    dataset: Dataset
    columns: dict[str, Column]  # all, with the roles in force
    variables: list[Column]  # in the order of their slots
    by_rule: Array  # masks the rows that the rules keep
    excluded: Array


class Preparation:
    """The matrix up to the filling. It stays a view of the dataset's until a step has to change it."""

    input_rows: Array  # that the steps were fitted to, in the order in which they took them
    inputs: Array  # the slots that went into the steps
    outputs: Array  # and those that came out

    def __init__(self, chosen: Chosen, options: Options) -> None:
        self.chosen, self.options, numbers = chosen, options, chosen.dataset.numbers
        self.slots = slots = np.array([column.slot for column in chosen.variables])
        adjacent = slots[-1] - slots[0] == len(slots) - 1
        self.values = numbers[:, slots[0] : slots[-1] + 1] if adjacent else numbers[:, slots]
        self.rows, self.too_empty, self.method = np.arange(len(numbers)), slots[:0], "drop"
        self.steps: list[Step] = []
        self.notes: list[Note] = []
        self.omitted: list[tuple[Array, str]] = []

    def run(self) -> Preparation:
        options = self.options
        _check_together(options)
        self._keep_only(rows=self.chosen.by_rule)
        series = self._changes() if options.differencing != "none" else None
        # Only now, since what is picked in a picture is a change. Without its row, a jump would pass to the next.
        self._keep_only(rows=~self.chosen.excluded[self.rows])
        if options.weight:
            self._weighted(options.weight)
        # Other steps make gaps or drop their columns. These do not, and a total should hold only what is fitted.
        gaps_come_first = not any(options.irreversible_steps)
        if gaps_come_first:
            self._plan_gaps()
        self._leave_out_unusable()
        self.inputs, self.input_rows = self.slots, self.rows if series is None else series
        self._transforms()
        self.outputs = self.slots
        if not gaps_come_first:
            self._plan_gaps()
        return self

    @property
    def is_enough(self) -> bool:
        return len(self.rows) >= LEAST_ROWS and len(self.slots) >= 2

    def names(self, which: Array) -> str:
        slots, source_of = set(self.slots[which].tolist()), self.chosen.dataset.source_of
        return listing(list(dict.fromkeys(source_of(c.name) for c in self.chosen.variables if c.slot in slots)))

    def _changes(self) -> Array:
        """Gives the rows that they were taken of, in the order of time."""
        dataset = self.chosen.dataset
        time = timeline(dataset, self.chosen.columns)
        self._leave_out(is_blank(self.values), "with no values")
        self._leave_out(np.isnan(time.times[self.rows]), f"with no date in {time.column}")
        times, step = time.times[self.rows], Changes(self.options.differencing == "log-return", time.column)
        order = in_order(self.values, times)
        self.notes += step.doubts(dataset, self.rows[order], times[order])
        if step.of_logs:
            self._refuse(lambda values: values <= 0, "Log returns need values above zero")
        self.values = step.at_times(self.values, times)
        self._record(step)
        series = self.rows[order]
        self._leave_out(np.isin(self.rows, series[:1]), "with none before it")
        return np.asarray(series)

    def _weighted(self, column: str) -> None:
        weights = self.chosen.dataset.values(column)[self.rows]
        if len(negative := np.flatnonzero(weights < 0)):
            raise InputError(
                f"Weights cannot be negative, but {self._cell(column, int(negative[0]), weights[negative[0]])}."
            )
        self._leave_out(~(weights > 0), f"with no weight in {column}")

    def _leave_out_unusable(self) -> None:
        """What cannot be set against its row's size or spread."""
        options = self.options
        if options.is_amounts or options.shares:
            what = {"counts": "Counts", "composition": "Parts of a composition"}.get(options.kind, "Shares of a total")
            self._refuse(lambda values: values < 0, f"{what} need values of zero or more")
            self._leave_out(is_blank(self.values), "with no values")
            self._leave_out(np.fmax.reduce(self.values, axis=1, initial=0) == 0, "with a total of zero")
        if options.kind == "composition":  # a part that none of these rows has would have no logarithm
            self._keep_only(columns=np.fmax.reduce(self.values, initial=0) > 0)
        if options.snv:
            self._leave_out(constant_columns(self.values.T), "with a flat or empty spectrum")

    def _transforms(self) -> None:
        options, counts = self.options, self.values
        if not self.is_enough:
            return
        if options.kind == "counts":
            factors = self._take(SizeFactors.fit(counts)).factors(counts)
            self._doubt_fractions(counts)
            if not options.log:  # which takes its place
                self._take(Stabilise.fit(self.values, factors))
        if options.kind == "composition":
            self._take(LogRatios.fit(self.values))
        if options.shares:
            self._take(Shares.fit(self.values))
        if options.snv:
            self._take(NormalVariates())
        if options.smoothing:
            self._take(SavitzkyGolay.fit(self.values, *options.smoothing))
        if options.log or options.log_column:
            self._logs()
        if 0 < options.most_variable < len(self.slots):
            self.slots = self.slots[self._take(MostVariable.fit(self.values, options.most_variable)).columns]

    def _doubt_fractions(self, counts: Array) -> None:
        """Estimated counts have fractions too, but reach far higher than shares and logarithms do."""
        if np.fmax.reduce(counts, axis=None) < LEAST_ESTIMATED and len(found := np.argwhere(counts % 1 > 0)):
            row, place = found[0].tolist()
            cell = self._cell(self.names(np.arange(len(self.slots)) == place), row, counts[row, place])
            text = f"These steps are for counts as they were counted, but the values are small and not whole: {cell}."
            self.notes.append(Note(text, Rank.WARNING))

    def _logs(self) -> None:
        columns = self.chosen.variables
        named = np.isin(self.slots, [column.slot for column in columns if column.name in self.options.log_column])
        numbers = np.isin(self.slots, [column.slot for column in columns if column.reason is not Reason.LEVEL])
        if named.any():
            self._refuse(lambda values: (values < 0) & named, "A logarithm needs values of zero or more")
        self._take(Logs.fit(self.values, numbers if self.options.log else named))

    def _take[S: Step](self, step: S) -> S:
        self.values = run([step], self.values)
        self._record(step)
        return step

    def _record(self, step: Step) -> None:
        self.steps.append(step)
        self.notes += [note._replace(step=step.name) for note in step.notes(self.names)]

    def _refuse(self, is_too_low: Callable[[Array], Array], rule: str) -> None:
        if (columns := is_too_low(np.fmin.reduce(self.values, initial=np.inf))).any():
            place = int(columns.argmax())
            row = int(is_too_low(self.values)[:, place].argmax())
            name = self.names(np.arange(len(columns)) == place)
            raise InputError(f"{rule}, but {self._cell(name, row, self.values[row, place])}.")

    def _cell(self, column: str, row: int, value: float) -> str:
        (name,) = self.chosen.dataset.row_names(label_of(self.chosen.columns), self.rows[[row]])
        return f"{column} is {figure(value)} in {shorten(name)}"

    def _keep_only(self, rows: Array | None = None, columns: Array | None = None) -> None:
        if columns is not None and not columns.all():
            self.values, self.slots = self.values[:, columns], self.slots[columns]
        if rows is not None and not rows.all():
            self.values, self.rows = take_rows(self.values, rows), self.rows[rows]

    def _leave_out(self, rows: Array, why: str) -> None:
        if rows.any():
            self.omitted.append((self.rows[rows], why))
            self._keep_only(rows=~rows)

    def _plan_gaps(self) -> None:
        """Leave out what will not be filled, and settle the method for the rest."""
        if not (len(self.rows) and any(column.gaps for column in self.chosen.variables)):
            return
        missing, before = np.isnan(self.values), self.slots
        plan = gaps.plan(missing, self.options.missing)
        why = (
            f"with gaps in {self.names(np.any(missing, axis=0))}" if plan.method == "drop" else "for being mostly empty"
        )
        self._keep_only(columns=plan.columns)
        self._leave_out(~plan.rows, why)
        if plan.filled:  # a variable may have had its only values in those rows
            self._keep_only(columns=~np.all(np.isnan(self.values), axis=0))
        self.method, self.too_empty = plan.method if plan.filled else "drop", np.setdiff1d(before, self.slots)


def _check_together(options: Options) -> None:
    """Some steps undo what another needs."""
    logs, has_changes = options.log or options.log_column, options.differencing != "none"
    derivative = options.smoothing and options.smoothing[0]
    if has_changes and (options.is_amounts or options.shares):
        raise InputError("Changes go below zero, so they cannot be counts, a composition or shares. Choose one.")
    if logs and has_changes:
        raise InputError("Changes go below zero, so they have no logarithm. Take log returns (--changes log-return).")
    if logs and (options.snv or derivative):
        raise InputError("SNV and derivatives go below zero, so they have no logarithm. Choose one or the other.")
    if options.is_amounts and options.shares:
        raise InputError(f"The steps for {options.kind} allow for each row's total already. Leave out shares.")
    if (options.is_amounts and options.log_column) or (options.kind == "composition" and options.log):
        raise InputError(f"The steps for {options.kind} end on a log scale already. Leave out the logarithms.")
