"""All that is in doubt about a fit: what the reading left open, and what only the fit shows."""

import numpy as np

from pca_dash.core.diagnostics import kinds, skew
from pca_dash.core.model import Model
from pca_dash.core.options import Options
from pca_dash.tables.columns import Column, Reason, named, role_questions
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.notes import Question, Topic
from pca_dash.wording import count

MANY_ROWS, ROWS_A_VARIABLE, LEAST_SHARE = 20, 3, 0.05  # complete rows that would make a fit of their own
MOST_TRIED = 50  # variables


def questions_of(model: Model) -> list[Question]:
    found = model.remember("questions", lambda: (_lost_to_gaps(model), _preparation(model)))
    return [*before_fitting(model.dataset, model.key, model.prepared.columns), *filter(None, found)]


def _preparation(model: Model) -> Question | None:
    """Not while the table may yet be turned."""
    if any(doubt.topic is Topic.ORIENTATION for doubt in model.dataset.doubts):
        return None
    return kinds.question(model) or skew.question(model)


def before_fitting(dataset: Dataset, options: Options, columns: dict[str, Column]) -> list[Question]:
    """`columns` have the roles in force."""

    def is_answered(question: Question) -> bool:
        return "exclude" in question.options and set(question.options["exclude"]) <= set(options.exclude)

    return [*(question for question in dataset.doubts if not is_answered(question)), *role_questions(columns)]


def _lost_to_gaps(model: Model) -> Question | None:
    """As many of the mostly empty variables as still leave many complete rows, the fullest first."""
    lost = [column for column in model.prepared.columns.values() if column.reason is Reason.TOO_MANY_GAPS]
    if not lost or model.key.missing != "auto":
        return None
    dataset, lost = model.dataset, sorted(lost, key=lambda column: column.gaps)
    complete = model.prepared.wanted
    for column in map(dataset.columns.__getitem__, model.variables):
        complete = complete & ~np.isnan(dataset.values(column.name)) if column.gaps else complete
    saved: list[str] = []
    for column in lost[:MOST_TRIED]:
        fewer = complete & ~np.isnan(dataset.values(column.name))
        if fewer.sum() >= max(
            MANY_ROWS, ROWS_A_VARIABLE * (len(model.variables) + len(saved)), LEAST_SHARE * dataset.rows
        ):
            complete, saved = fewer, [*saved, column.name]
    if not saved:
        return None
    rest = tuple(column.name for column in lost if column.name not in saved)
    rows = count(int(complete.sum()), "complete row")
    text = f"The fit leaves out {named(saved)} for being mostly empty. Fit only the {rows} instead, and keep them?"
    return Question(Topic.GAPS, text, {"missing": "drop", **({"ignore": rest} if rest else {})})
