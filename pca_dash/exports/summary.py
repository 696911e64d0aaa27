"""An analysis in brief: as data for programs, and as text for people."""

import shlex
import textwrap
from typing import Any

import numpy as np

from pca_dash.core.analysis import Analysis
from pca_dash.core.new_rows import NewRows
from pca_dash.exports import prose
from pca_dash.tables.columns import Role
from pca_dash.tables.notes import Question
from pca_dash.wording import count, figure, listing, shorten

WIDTH = 88
BAR = 24
MOST_VARIABLES, MOST_COMPONENTS = 15, 6


def as_data(analysis: Analysis, new: NewRows | None = None) -> dict[str, Any]:
    model = analysis.model
    return {
        "rows_read": analysis.dataset.rows,
        "rows": len(model.rows),
        "variables": model.variables,
        "groups": model.groups,
        "supplementary": model.prepared.named(Role.SUPPLEMENTARY),
        "ignored": model.prepared.named(Role.IGNORED),
        "label": model.label,
        "notes": analysis.notes + [note.text for note in (new.notes if new else ())],
        "questions": [{"text": question.text, "flags": flags_of(question)} for question in analysis.questions],
        "eigenvalues": model.eigenvalues.tolist(),
        "explained": model.shares.tolist(),
        "components": analysis.components,
        "suggested_components": analysis.suggested_components,
        "loadings": dict(zip(model.variables, model.loadings(range(analysis.components)).tolist(), strict=True)),
        **({"projected": _projected(analysis, new)} if new else {}),
    }


def as_text(analysis: Analysis, new: NewRows | None = None) -> str:
    parts = [
        f"{analysis.dataset.name}: {analysis.account}",
        _variance(analysis),
        section("What it shows", analysis.sentences),
        _loadings(analysis),
        _new_rows(analysis, new) if new else "",
        section("Warnings", analysis.warnings),
        section("How it was read", [note.text for note in analysis.remarks]),
        _questions(analysis),
    ]
    return "\n\n".join(filter(None, parts))


def section(title: str, sentences: list[str]) -> str:
    return "\n".join([title, *map(_wrapped, sentences)]) if sentences else ""


def flags_of(question: Question) -> list[str]:
    """What to add to the command for a yes."""
    flags = []
    for option, value in question.options.items():
        name = option.replace("_", "-")
        if isinstance(value, bool):
            flags.append(f"--{name}" if value else f"--no-{name}")
        elif option == "pivot":
            flags += ["--pivot", *value]
        else:
            flags += [
                word for item in (value if isinstance(value, tuple) else [value]) for word in (f"--{name}", str(item))
            ]
    return flags


def _questions(analysis: Analysis) -> str:
    """The flags stay on one line, to be copied."""
    asked = [
        f"{_wrapped(question.text)}\n    For yes, add: {shlex.join(flags_of(question))}"
        for question in analysis.questions
    ]
    return "\n".join(["Questions", *asked]) if asked else ""


def _wrapped(text: str) -> str:
    return textwrap.fill(text, WIDTH, initial_indent="  ", subsequent_indent="    ")


def _variance(analysis: Analysis) -> str:
    model, kept = analysis.model, analysis.components
    shown = min(model.rank, max(kept + 2, 5), 20)
    lines = [f"{'':6}{'eigenvalue':>12}{'share':>8}{'total':>8}"]
    for component, (value, share, total) in enumerate(
        zip(model.eigenvalues, model.shares, model.shares.cumsum(), strict=True)
    ):
        if component < shown:
            bar = ("#" if component < kept else ".") * max(1, round(BAR * share / model.shares[0]))
            lines.append(f"  {f'PC{component + 1}':4}{figure(value):>12}{share:>8.1%}{total:>8.1%}  {bar}")
    if model.rank > shown:
        lines.append(f"  and {model.rank - shown:,} more")
    return "\n".join([*lines, "", section(f"Kept {count(kept, 'component')}", [prose.suggestions(analysis)])])


def _new_rows(analysis: Analysis, new: NewRows) -> str:
    found = new.distances(analysis.model, analysis.components)
    oddest = found.ranked(5, np.flatnonzero(found.level))
    named = [f"The oddest: {listing([shorten(name) for name in new.names(oddest)])}."] if len(oddest) else []
    return section(
        f"New rows in {new.dataset.name}", [f"{prose.tally(found)}.", *named, *(note.text for note in new.notes)]
    )


def _projected(analysis: Analysis, new: NewRows) -> list[dict[str, Any]]:
    found = new.distances(analysis.model, analysis.components)
    columns = {
        "row": (new.rows + 1).tolist(),
        "label": new.names(np.arange(len(new.rows))),
        "scores": new.scores(analysis.model, range(analysis.components)).tolist(),
        "t2": found.t2.tolist(),
        "q": found.q.tolist(),
        "level": [None] * len(new.rows) if found.why_unjudged else found.level.tolist(),
    }
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _loadings(analysis: Analysis) -> str:
    loadings = analysis.model.loadings(range(min(analysis.components, MOST_COMPONENTS)))
    rows = analysis.model.strongest(range(loadings.shape[1]), MOST_VARIABLES)
    names = [shorten(analysis.model.variables[row], 28) for row in rows]
    title = "Loadings" if len(rows) == len(loadings) else f"Loadings, the largest {len(rows)}"
    width = max(len(title) - 2, *map(len, names))
    lines = [f"{title:{width + 2}}" + "".join(f"{f'PC{c + 1}':>8}" for c in range(loadings.shape[1]))]
    lines += [
        f"  {name:{width}}" + "".join(f"{value:>8.3f}" for value in loadings[row])
        for name, row in zip(names, rows, strict=True)
    ]
    return "\n".join(lines)
