"""Passing over the blocks until the plan holds.

The first block suggests a plan, and the whole revises it. Most tables need one pass. It takes another to fill gaps,
if a later block has a zero to take the logarithm of or a variable that did not vary before, if a code stands for a gap,
or if the sample came out too small.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from itertools import count as count_up
from typing import Any

import numpy as np

from pca_dash.checking import choices_of
from pca_dash.core.blockwise import running
from pca_dash.core.blockwise.agreement import Codes, check_for_grand_total
from pca_dash.core.blockwise.plan import BY_RULE, WITH_GAPS, Plan
from pca_dash.core.blockwise.running import Progress
from pca_dash.core.blockwise.summary import Extents, Pass, Summary
from pca_dash.core.options import Options
from pca_dash.core.preprocess import gaps, rules
from pca_dash.core.preprocess.categories import fitted_categories
from pca_dash.core.preprocess.logs import Logs
from pca_dash.core.preprocess.preparation import LEAST_ROWS
from pca_dash.core.preprocess.roles import columns_in_force
from pca_dash.core.preprocess.selection import check_variables
from pca_dash.errors import InputError, LimitError
from pca_dash.tables.columns import Column, Reason, Role, named
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.parts import reading_of_others
from pca_dash.tables.reading import Reading
from pca_dash.tables.settled import role_of
from pca_dash.tables.sources import from_frame
from pca_dash.wording import count, listing

MOST_VARIABLES = 1000  # parallel analysis needs twenty rows for each in memory
OVERSAMPLING = 4  # times its share of the sample is what a block offers at first, since blocks differ in length
SAMPLED_ROWS, SAMPLED_CELLS = 20_000, 2_000_000
NEEDING_ALL_ROWS = """kind shares top span snv derivative window changes clusters cluster_name named_group
    exclude exclude_rows transpose samples pivot""".split()


def refuse(names: Sequence[str]) -> None:
    if flags := [f"--{name.replace('_', '-')}" for name in names]:
        raise InputError(
            f"{listing(flags)} cannot be done in blocks. Leave that out, or fit a table that fits in memory."
        )


def check_possible(options: Options, reading: Reading) -> None:
    chosen = choices_of(options, replace(reading, transpose=reading.transpose or None))
    refuse([name for name in NEEDING_ALL_ROWS if name in chosen])
    refuse(["missing pca"] if options.missing == "pca" else [])


@dataclass(frozen=True)
class Outcome:
    columns: dict[str, Column]  # with the roles in force
    plan: Plan
    summary: Summary


def run(parts: Sequence[Any], first: Dataset, options: Options, asked: Reading, say: Progress) -> Outcome:
    if categories := fitted_categories(first, options):
        raise InputError(f"Fitting {named(categories)} as categories cannot be done in blocks. Make it a group.")
    columns = columns_in_force(first, options)
    undecided = [name for name, column in columns.items() if column.slot >= 0 and role_of(column) is None]
    parsed = [rules.Rule.parse(text, first.columns) for text in options.where]
    plan = Plan(reading_of_others(first, asked), list(columns), parsed, options.weight, options.missing == "mean", [])
    plan = _with_variables(plan, _variables(columns) or undecided, first, options)
    offered, is_from_files = 0, first.frame is None  # a DataFrame's numbers are taken as they stand
    for number in count_up(1):  # each pass settles something for good: the variables, codes, logarithms or means
        size = max(min(SAMPLED_ROWS, SAMPLED_CELLS // len(columns)), 20 * len(plan.variables))
        work = Pass(plan, undecided, size, offered or min(OVERSAMPLING * size // len(parts) + 1, size))
        summary = running.merged(running.each(work.summarise, parts), work.merge, f"Pass {number}", say)
        summary.guesses.check(asked)
        _check_rows(summary, plan, options)
        if work.offered < size and len(summary.even_sample) < min(size, summary.factor.rows) / 2:
            offered = size  # the fitted rows lie in few of the blocks
            continue
        columns, undecided = columns | _decided(columns, undecided, summary), []
        empty = compress(plan.variables, plan.fills_gaps & (summary.totals.weights == 0))
        columns |= {name: columns[name]._replace(role=Role.IGNORED, reason=Reason.TOO_MANY_GAPS) for name in empty}
        check_variables(first, variables := _variables(columns))
        if variables != plan.variables:
            plan = _with_variables(plan, variables, first, options)
        elif is_from_files and (codes := _gap_codes(plan, summary)) != plan.gap_codes:
            plan = replace(plan, gap_codes=codes, means=None)
        elif (plan := _revised(plan, summary, options)) is work.plan:
            break
    if is_from_files and not asked.keep_totals:
        check_for_grand_total(summary.factor.rows, summary.sums, summary.extents.low, summary.extents.high)
    return Outcome(columns, plan, summary)


def _variables(columns: dict[str, Column]) -> list[str]:
    return [name for name, column in columns.items() if column.role is Role.VARIABLE]


def _with_variables(plan: Plan, variables: list[str], first: Dataset, options: Options) -> Plan:
    if not variables:
        check_variables(first, variables)
    if len(variables) > MOST_VARIABLES:
        raise LimitError(
            f"In blocks at most {MOST_VARIABLES:,} variables are fitted, and this table has {len(variables):,}."
        )
    plan = replace(plan, variables=variables, logs=None, means=None)
    return replace(plan, logs=_logs(plan, Extents.of(plan.prepared(first).as_read, for_logs=True), options))


def _gap_codes(plan: Plan, summary: Summary) -> Codes:
    """A code once found stays, although the rows that showed it are then left out of the sample."""
    guesses = summary.guesses.with_codes(plan.gap_codes)
    return guesses.codes_for_all(summary.even_sample.filter(plan.variables), replace(plan.reading, keep_totals=True))


def _logs(plan: Plan, found: Extents, options: Options) -> Logs | None:
    """The step depends on each variable's least value, and its least above zero, alone."""
    if not (options.log or options.log_column):
        return None
    return Logs.fit(
        np.array([found.low, found.least_positive]), np.isin(plan.variables, options.log_column) | options.log
    )


def _revised(plan: Plan, summary: Summary, options: Options) -> Plan:
    logs, old = _logs(plan, summary.extents, options), plan.logs
    if unfitted := [name for name in options.log_column if name not in plan.variables]:
        raise InputError(f"{named(unfitted)} is to have its logarithm taken, so it must stay a fitted number.")
    if logs and (negative := [name for name in options.log_column if logs.negative[plan.variables.index(name)]]):
        raise InputError(f"A logarithm needs values of zero or more, but {named(negative)} has lower ones.")
    if logs and old and not all(map(np.array_equal, vars(logs).values(), vars(old).values(), strict=True)):
        return replace(plan, logs=logs)
    if plan.fills_gaps and plan.means is None and summary.totals.gaps.any():
        return replace(plan, means=summary.totals.sums / summary.totals.weights)
    return plan


def _decided(columns: dict[str, Column], undecided: list[str], summary: Summary) -> dict[str, Column]:
    """Those that vary after all get their role from the sample, as a year does that is the same within each part."""
    varying = list(compress(undecided, summary.undecided.low < summary.undecided.high))
    judged = from_frame(summary.even_sample).columns if varying else {}
    found = {name: judged[name] for name in varying}
    roles = {
        name: (it.role, it.reason) if role_of(it) else (Role.VARIABLE, Reason.MEASURED) for name, it in found.items()
    }
    return {name: columns[name]._replace(role=role, reason=reason) for name, (role, reason) in roles.items()}


def _check_rows(summary: Summary, plan: Plan, options: Options) -> None:
    rows, incomplete = summary.factor.rows, summary.omitted[WITH_GAPS]
    if options.missing == "auto" and incomplete > gaps.AUTO_DROP_SHARE * (rows + incomplete):
        raise InputError(
            f"{count(incomplete, 'row')} of {rows + incomplete:,} have gaps, and filling them by PCA cannot be done in "
            "blocks. Choose --missing drop or --missing mean."
        )
    if rows < LEAST_ROWS:
        cause = f"Keeping {rules.in_words(plan.rules)} leaves" if summary.omitted[BY_RULE] else "The table has"
        raise InputError(f"{cause} only {count(rows, 'row')} to fit, and PCA needs at least {LEAST_ROWS}.")
