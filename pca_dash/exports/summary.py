"""An analysis in brief: as data for programs, and as text for people."""

import shlex
import textwrap
from typing import Any

import numpy as np
import orjson

from pca_dash.core.analysis import Analysis
from pca_dash.core.new_rows import NewRows
from pca_dash.core.saved_model import SavedModel
from pca_dash.exports import prose, text_tables
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Role
from pca_dash.tables.notes import Question
from pca_dash.wording import count, figure, short_names, shorten

WIDTH = 88
BAR = 24
ROWS_AT_ONCE = 2000
MOST_VARIABLES, MOST_COMPONENTS = 15, 6


def as_data(analysis: Analysis, new: NewRows | None = None) -> dict[str, Any]:
    model, adequacy, clusters = analysis.model, analysis.adequacy, analysis.clusters
    return {
        "rows_read": analysis.rows_read,
        "rows": model.size,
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
        "loadings": dict(zip(model.variables, analysis.loadings.to_numpy().tolist(), strict=True)),
        "communalities": analysis.communalities.to_dict(),
        "kmo": adequacy and adequacy.kmo,
        "bartlett": adequacy and {"chi2": adequacy.chi2, "df": adequacy.df, "p": adequacy.p},
        **({"changes": list(analysis.changes)} if analysis.changes else {}),
        **({"rotation": _rotation(analysis)} if analysis.options.rotate else {}),
        **({"clusters": {"sizes": clusters.sizes, "silhouette": clusters.silhouette}} if clusters else {}),
        **({"projected": projected(analysis.without_data, new)} if new else {}),
    }


def placed_as_data(model: SavedModel, new: NewRows) -> dict[str, Any]:
    return {
        "rows_read": new.dataset.rows,
        "variables": model.variables,
        "components": model.components,
        "notes": [note.text for note in new.notes],
        "projected": projected(model, new),
    }


def _rotation(analysis: Analysis) -> dict[str, Any]:
    return {
        "method": analysis.options.rotate,
        "names": list(analysis.component_names),
        "loadings": dict(zip(analysis.variables, analysis.loadings.to_numpy().tolist(), strict=True)),
        "variance": analysis.shown.eigenvalues.tolist(),
        "correlations": analysis.component_correlations.to_numpy().tolist(),
        "alpha": [None if np.isnan(alpha) else alpha for alpha in analysis.alphas.tolist()],
    }


def as_text(analysis: Analysis, new: NewRows | None = None) -> str:
    parts = [
        f"{analysis.dataset.name}: {analysis.account}",
        section("What changed", list(analysis.changes)),
        _variance(analysis),
        section("What it shows", analysis.sentences),
        _laid_out(text_tables.item_table(analysis)) if analysis.options.rotate else _loadings(analysis),
        section("Clusters", [text_tables.clustering(analysis)] if analysis.clusters else []),
        *(_laid_out(text_tables.profile(analysis.model, column)) for column in analysis.model.dataset.added_groups),
        new_rows_as_text(analysis.without_data, new) if new else "",
        section("Warnings", analysis.warnings),
        section("How it was read", [note.text for note in analysis.remarks if note.text not in analysis.changes]),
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


def _laid_out(sheet: text_tables.TextTable) -> str:
    lines = [sheet.head, *sheet.rows, *sheet.foot]
    short = short_names([first for first, *_ in lines], WIDTH // 2)
    lines = [[short[first], *rest] for first, *rest in lines]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    laid = (
        "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:], strict=True)]) for first, *rest in lines
    )
    return "\n".join([*(line.rstrip() for line in laid), _wrapped(sheet.said)])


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


def new_rows_as_text(model: SavedModel, new: NewRows) -> str:
    found = model.distances_of(new)
    oddest = found.ranked(5, np.flatnonzero(found.level))
    named = [
        f"{shorten(name)} is {found.level_names[found.level[row]]}, by {prose.reasons(shares)}."
        for row, name, shares in zip(oddest, new.names(oddest), model.reasons_of(new, oddest), strict=True)
    ]
    return section(
        f"New rows in {new.dataset.name}", [f"{prose.tally(found)}.", *named, *(note.text for note in new.notes)]
    )


def projected(model: SavedModel, new: NewRows) -> orjson.Fragment:
    """A list with an object for each row. It is encoded in blocks, since a million objects at once are slow."""
    found, scores, marks = model.distances_of(new), model.scores_of(new), new.marks

    def encoded(some: Array) -> bytes:
        levels = [None] * len(some) if found.why_unjudged else found.level[some].tolist()
        numbers = (values.tolist() for values in (new.rows[some] + 1, scores[some], found.t2[some], found.q[some]))
        rows = [
            {"row": row, "label": label, "scores": at, "t2": t2, "q": q, "level": level, "reasons": reasons}
            for row, at, t2, q, label, level, reasons in zip(
                *numbers, new.names(some), levels, model.reasons_of(new, some), strict=True
            )
        ]
        for name, values in marks.items():
            for row, value in zip(rows, values[some].tolist(), strict=True):
                row[name] = value
        return orjson.dumps(rows)[1:-1]

    parts = np.array_split(np.arange(len(new.rows)), len(new.rows) // ROWS_AT_ONCE + 1)
    return orjson.Fragment(b"[%b]" % b",".join(map(encoded, parts)))


def _loadings(analysis: Analysis) -> str:
    loadings = analysis.model.loadings(range(min(analysis.components, MOST_COMPONENTS)))
    rows = analysis.model.strongest(range(loadings.shape[1]), MOST_VARIABLES)
    names = [analysis.model.short(analysis.model.variables[row], 28) for row in rows]
    title = "Loadings" if len(rows) == len(loadings) else f"Loadings, the largest {len(rows)}"
    width = max(len(title) - 2, *map(len, names))
    lines = [
        f"{title:{width + 2}}" + "".join(f"{shorten(analysis.model.name(c), 7):>8}" for c in range(loadings.shape[1]))
    ]
    lines += [
        f"  {name:{width}}" + "".join(f"{value:>8.3f}" for value in loadings[row])
        for name, row in zip(names, rows, strict=True)
    ]
    more = analysis.components - loadings.shape[1]
    return "\n".join([*lines, *([f"  and {count(more, 'more component')}, in --json and --out"] if more else [])])
