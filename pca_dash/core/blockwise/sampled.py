"""An Analysis whose decomposition is of all the blocks, and whose rows are a sample of theirs.

So the loadings, the rotation, the suggestion, the limits and the saved model all come from the usual code.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from pca_dash.core.analysis import Analysis
from pca_dash.core.blockwise.passes import Outcome
from pca_dash.core.blockwise.plan import BY_RULE
from pca_dash.core.decompose import Reduced, decompose
from pca_dash.core.interpret import sentences
from pca_dash.core.model import Model
from pca_dash.core.options import Options
from pca_dash.core.preprocess import rules
from pca_dash.core.preprocess.complete import Complete
from pca_dash.core.preprocess.fill import Fill
from pca_dash.core.preprocess.selection import Prepared, check_variables, set_aside, weight_note
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Column, Reason, Role, named, role_questions
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.notes import Note, Question, Rank
from pca_dash.tables.sources import from_frame
from pca_dash.wording import count, listing


@dataclass(frozen=True, eq=False)
class SampledComplete(Complete):
    whole: Reduced = field(kw_only=True)
    whole_worth: float = field(kw_only=True)

    @property
    def size(self) -> int:
        return self.whole.rows

    @property
    def worth(self) -> float:
        return self.whole_worth

    def _reduced(self, values: Array) -> Reduced:
        """Gaps have the mean, so it is the same with and without their fills."""
        return self.whole


@dataclass(frozen=True, eq=False, repr=False)
class Sampled(Analysis):
    """It leaves out the words that would be of the sample alone."""

    read: int = field(kw_only=True)

    @property
    def rows_read(self) -> int:
        return self.read

    @cached_property
    def warnings(self) -> list[str]:
        return []

    @cached_property
    def doubts(self) -> list[Question]:
        return role_questions(self.model.prepared.columns)

    @cached_property
    def sentences(self) -> list[str]:
        return [str(sentences.describe(self.shown, component)) for component in range(min(self.components, 10))]


def analysis_of(name: str, first: Dataset, outcome: Outcome, options: Options, passed_over: list[str]) -> Sampled:
    plan, summary = outcome.plan, outcome.summary
    dataset = from_frame(summary.even_sample)
    varies = summary.extents.low < summary.extents.high
    variables, picked = np.array(plan.variables)[varies].tolist(), np.flatnonzero(varies)
    columns = {
        title: dataset.columns[title]._replace(role=column.role, reason=column.reason)
        for title, column in outcome.columns.items()
    }
    for title in set(plan.variables) - set(variables):
        columns[title] = columns[title]._replace(role=Role.IGNORED, reason=Reason.CONSTANT)
    dataset = replace(dataset, name=name, columns=columns, reading=first.reading, remarks=(), gap_codes=plan.gap_codes)
    check_variables(dataset, variables)
    complete, everyone = _complete(dataset, outcome), np.ones(dataset.rows, bool)
    unread = [Note(f"Passed over {named(passed_over)}, as empty or no table.", Rank.OMISSION)] if passed_over else []
    notes = (*unread, *_notes(outcome, columns, options))
    prepared = Prepared(columns, variables, complete, dataset.memo, None, picked, ~everyone, everyone, {}, notes)
    decomposition = decompose(complete.reduced, picked, complete.scaling(picked, options.power))
    model = Model.with_signs(dataset, options, prepared, decomposition)
    return Sampled(dataset, options, model, read=sum(summary.lengths.values()))


def _complete(dataset: Dataset, outcome: Outcome) -> Complete:
    plan, summary = outcome.plan, outcome.summary
    block, slots = (
        replace(plan, rules=[]).prepared(dataset),
        np.array([dataset.columns[it].slot for it in plan.variables]),
    )
    return SampledComplete(
        values=block.values,
        slots=slots,
        rows=block.rows,
        weights=None if block.weights is None else block.weights / block.weights.mean(),
        is_level=np.zeros(len(slots), bool),
        steps=(plan.logs,) if plan.logs else (),
        inputs=slots,
        outputs=slots,
        too_empty=slots[:0],
        input_rows=block.rows,
        fill=None if plan.means is None else Fill(np.isnan(block.observed), None, None),
        notes=(),
        omitted=[],
        whole=summary.factor.reduced,
        whole_worth=summary.worth,
    )


def _notes(outcome: Outcome, columns: dict[str, Column], options: Options) -> list[Note]:
    plan, summary = outcome.plan, outcome.summary

    def names(which: Array) -> str:
        return named(np.array(plan.variables)[which].tolist())

    reasons = {BY_RULE: f"that do not have {rules.in_words(plan.rules)}"}
    said = [f"Left out {count(rows, 'row')} {reasons.get(why, why)}." for why, rows in summary.omitted.items()]
    for name, codes in plan.gap_codes.items():
        said.append(f"Read {listing([f'{code:g}' for code in codes])} in {name} as a gap, in every part.")
    if plan.means is not None:
        gaps = summary.totals.gaps
        said.append(
            f"Filled {count(int(gaps.sum()), 'gap')} with the column's mean. The gaps were in {names(gaps > 0)}."
        )
    if summary.more_notes:
        said.append(f"The parts have {count(summary.more_notes, 'more note')}. Fit one by itself to see its own.")
    return [
        Note(f"Read {count(len(summary.lengths), 'part')} in blocks, with the roles of the first.", Rank.GUESS),
        *summary.notes,
        *set_aside(columns),
        *(Note(text, Rank.OMISSION) for text in said),
        *(plan.logs.notes(names) if plan.logs else ()),
        *([weight_note(options, summary.worth, summary.heaviest / summary.factor.weight)] if plan.weight else ()),
    ]
