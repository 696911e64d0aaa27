"""The steps in their order, each fitted to what the one before has left. Input that does not suit one is refused."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pca_dash.core.options import Options
from pca_dash.core.preprocess import gaps
from pca_dash.core.preprocess.changes import Changes, is_blank
from pca_dash.core.preprocess.counts import SizeFactors, Stabilise
from pca_dash.core.preprocess.keep import MostVariable
from pca_dash.core.preprocess.log_ratios import LogRatios
from pca_dash.core.preprocess.logs import Logs
from pca_dash.core.preprocess.shares import Shares
from pca_dash.core.preprocess.spectra import NormalVariates, SavitzkyGolay
from pca_dash.core.preprocess.step import Step, run
from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array, constant_columns, take_rows
from pca_dash.tables.columns import Column, Reason
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.notes import Note, Rank
from pca_dash.tables.timeline import timeline
from pca_dash.wording import count, figure, listing, shorten

LEAST_ROWS = 3
REPEATED_TIMES = 0.1  # the share of the rows beyond which a table holds several series, and not one with a few slips


class Chosen(NamedTuple):
    dataset: Dataset
    columns: list[Column]  # in the order of their slots
    rows: Array  # a mask
    label: str | None


class Work:
    """The matrix up to the filling. It stays a view of the dataset's until a step has to change it."""

    def __init__(self, chosen: Chosen, options: Options) -> None:
        self.chosen, self.options, numbers = chosen, options, chosen.dataset.numbers
        self.slots = slots = np.array([column.slot for column in chosen.columns])
        adjacent = slots[-1] - slots[0] == len(slots) - 1
        self.values = numbers[:, slots[0] : slots[-1] + 1] if adjacent else numbers[:, slots]
        self.rows, self.too_empty, self.method = np.arange(len(numbers)), slots[:0], "drop"
        self.steps: list[Step] = []
        self.notes: list[Note] = []
        self.omitted: list[tuple[Array, str]] = []
        self._keep_only(rows=chosen.rows)
        series = self._changes() if options.change != "none" else None
        if options.weight:
            self._weighted(options.weight)
        # A gap in a variable that is not among the most variable must not cost a row.
        gaps_wait = 0 < options.most_variable < len(slots)
        if not gaps_wait:
            self._plan_gaps()
        self._amounts()
        self.inputs, self.input_rows = self.slots, self.rows if series is None else series
        self._transforms()
        if 0 < options.most_variable < len(self.slots) and self.is_enough:
            self._take(lambda rows: MostVariable.fit(rows, options.most_variable))
        self.outputs = self.slots
        if gaps_wait:
            self._plan_gaps()

    @property
    def is_enough(self) -> bool:
        return len(self.rows) >= LEAST_ROWS and len(self.slots) >= 2

    def names(self, which: Array) -> str:
        first = set(self.slots[which][:5].tolist())
        return listing([column.name for column in self.chosen.columns if column.slot in first], total=int(which.sum()))

    def _changes(self) -> Array:
        """Gives the rows that they were taken of, in the order of time."""
        if self.options.steps.keys() & {"kind", "shares"}:
            raise InputError(
                "Changes go below zero, so they cannot also be counts, a composition or shares. Choose one."
            )
        dataset = self.chosen.dataset
        time = timeline(dataset, self.chosen.label)
        self._leave_out(is_blank(self.values), "with no values")
        self._leave_out(np.isnan(time.times[self.rows]), f"with no date in {time.column}")
        times, step = time.times[self.rows], Changes(self.options.change == "log-return", time.column)
        order = np.argsort(times, kind="stable")
        if len(again := order[1:][np.diff(times[order]) == 0]):
            first = dataset.text(time.column, self.rows[again[:1]])[0].as_py()
            said = f"{count(len(again), 'row')} repeat an earlier row's {time.column}, such as {first}."
            if len(again) > REPEATED_TIMES * len(times):
                raise InputError(f"{said} Keep one series with a rule (--where), or pivot the table (--pivot).")
            self.notes.append(Note(f"{said} They are taken in the order of the table.", Rank.WARNING))
        if step.of_logs:
            self._refuse(lambda values: values <= 0, "Log returns need values above zero")
        self.values = step.at_times(self.values, times)
        self.steps.append(step)
        self.notes += step.notes(self.names)
        series = self.rows[order]
        self._leave_out(np.isin(self.rows, series[:1]), "with none before it")
        return np.asarray(series)

    def _weighted(self, column: str) -> None:
        weights = self.chosen.dataset.values(column)[self.rows]
        if len(negative := np.flatnonzero(weights < 0)):
            raise InputError(
                f"Weights cannot be negative, but {self._cell(column, negative[0], weights[negative[0]])}."
            )
        self._leave_out(~(weights > 0), f"with no weight in {column}")

    def _amounts(self) -> None:
        """Check what is to be set against each row's size."""
        options = self.options
        what = {"counts": "Counts", "composition": "Parts of a composition"}.get(options.kind)
        if what or options.shares:
            self._refuse(lambda values: values < 0, f"{what or 'Shares of a total'} need values of zero or more")
            self._leave_out(~(np.fmax.reduce(self.values, axis=1, initial=0) > 0), "with a total of zero")
        if options.kind == "composition":  # a part that none of these rows has would have no logarithm
            self._keep_only(columns=np.fmax.reduce(self.values, initial=0) > 0)
        if options.snv:
            self._leave_out(constant_columns(self.values.T), "with a flat spectrum")

    def _transforms(self) -> None:
        options = self.options
        if options.kind == "counts":
            counts = self.values
            self._take(SizeFactors.fit)
            self._take(lambda rows: Stabilise.fit(rows, np.nansum(counts, axis=1) / np.nansum(rows, axis=1)))
        if options.kind == "composition":
            self._take(LogRatios.fit)
        if options.snv:
            self._take(lambda _: NormalVariates())
        if smoothing := options.smoothing:
            self._take(lambda rows: SavitzkyGolay.fit(rows, *smoothing))
        if options.shares:
            self._refuse(lambda values: values < 0, "Shares of a total need values of zero or more")
            self._take(Shares.fit)
        if options.log or options.log_column:
            self._logs()

    def _logs(self) -> None:
        columns = self.chosen.columns
        named = np.isin(self.slots, [column.slot for column in columns if column.name in self.options.log_column])
        numbers = np.isin(self.slots, [column.slot for column in columns if column.reason is not Reason.LEVEL])
        if named.any():
            self._refuse(lambda values: (values < 0) & named, "A logarithm needs values of zero or more")
        self._take(lambda rows: Logs.fit(rows, numbers if self.options.log else named))

    def _take(self, fit: Callable[[Array], Step]) -> None:
        if not self.is_enough:
            return
        step = fit(self.values)
        self.values = run([step], self.values)
        self.steps.append(step)
        self.notes += step.notes(self.names)
        if isinstance(step, MostVariable):
            self.slots = self.slots[step.columns]

    def _refuse(self, is_too_low: Callable[[Array], Array], rule: str) -> None:
        if (columns := is_too_low(np.fmin.reduce(self.values, initial=np.inf))).any():
            place = int(columns.argmax())
            row = int(is_too_low(self.values)[:, place].argmax())
            name = self.names(np.arange(len(columns)) == place)
            raise InputError(f"{rule}, but {self._cell(name, row, self.values[row, place])}.")

    def _cell(self, column: str, row: int, value: float) -> str:
        (name,) = self.chosen.dataset.row_names(self.chosen.label, self.rows[[row]])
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
        if not (len(self.rows) and any(column.gaps for column in self.chosen.columns)):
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
