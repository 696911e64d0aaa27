"""An analysis in words, for the report, the workbook, the terminal and the page."""

from typing import NamedTuple

import numpy as np

from pca_dash.core.analysis import Analysis
from pca_dash.core.diagnostics import how_many
from pca_dash.core.diagnostics.outliers import Distances
from pca_dash.core.interpret.conventions import conventions
from pca_dash.core.model import Model
from pca_dash.exports.text_tables import clustering
from pca_dash.tables.arrays import Array
from pca_dash.wording import count, listing, shorten, when

FILLED = (
    "Other tools take filled cells for data, so on data.csv they scale by narrower deviations and overstate the "
    "eigenvalues. The exported scripts give the numbers shown here."
)
ROTATIONS = {
    None: "",
    "varimax": "They were rotated by varimax with Kaiser's normalisation; scores are by regression, with variance 1.",
    "promax": "They were rotated by promax, with power 4 from varimax; scores are by regression, with variance 1.",
}
WEIGHTED = (
    "Of the usual tools, only FactoMineR takes weights (row.w) and categories (FAMD). With standardised numbers its "
    "eigenvalues are the same, and its scores larger by the root of n / (n − 1)."
)


def methods(analysis: Analysis, version: str) -> str:
    model, options, kept = analysis.model, analysis.options, analysis.components
    shuffled = how_many.shuffled(model)
    sampled = when(shuffled.rows < model.size, f" of {shuffled.rows:,} sampled rows")
    observed = when(model.prepared.filled is not None, ", on the observed values alone")
    chosen = "by the analyst's choice" if options.components else _by_default(kept, shuffled.suggested)
    flipped = listing([analysis.shown.name(number - 1) for number in sorted(set(options.flip)) if number <= kept], 50)
    loadings = "the rotated pattern" if options.rotate else "unit eigenvectors"
    sentences = [
        f"Principal component analysis was done with PCA Dash {version}, by singular value decomposition of "
        f"{count(model.size, 'row')} (of {analysis.rows_read:,} read) "
        f"and {count(len(model.variables), 'variable')}.",
        *(note.text for note in (*analysis.history, *model.scaling.notes(str))),
        f"{count(kept, 'component')}, holding {model.shares[:kept].sum():.1%} of the total variance, "
        f"{'was' if kept == 1 else 'were'} kept {chosen}.",
        f"Parallel analysis ({shuffled.words}{sampled}{observed}) suggested {shuffled.suggested}.",
        ROTATIONS[options.rotate],
        f"Loadings are {loadings}, each signed so that its largest entry is positive"
        + (f", after which {flipped} changed sign." if flipped else "."),
        _outlier_method(analysis),
        clustering(analysis),
    ]
    return " ".join(filter(None, sentences))


def _by_default(kept: int, suggested: int) -> str:
    return "following parallel analysis" if kept == suggested else "as the least that is shown"


def _outlier_method(analysis: Analysis) -> str:
    found, cells = analysis.distances, when(analysis.model.prepared.filled is not None, " on the observed cells")
    tests = {
        "Hotelling's T² against Beta limits": found.t2_limits,
        f"the squared residual Q{cells}, corrected for leverage, against three-moment χ² limits": found.q_limits,
    }
    if not (used := [test for test, limits in tests.items() if np.isfinite(limits.unusual)]):
        return ""
    return (
        f"Outliers were judged by {' and by '.join(used)}, which assume one normal cloud: "
        "unusual at 95%, and extreme after a Šidák correction for the number of rows."
    )


def suggestions(analysis: Analysis) -> str:
    rules = analysis.suggestions
    rules[f"{analysis.options.threshold * 100:g}% of the variance"] = rules.pop("threshold")
    said = listing([f"{number} by {rule}" for rule, number in rules.items() if number is not None])
    absent = ["eigenvalue above 1", *([] if analysis.model.is_plain else ["cross-validation"])]
    silent = [rule for rule, number in rules.items() if number is None and rule not in absent]
    return f"Suggested: {said}." + (f" No number was reached by {listing(silent)}." if silent else "")


def tally(found: Distances, among: Array | None = None) -> str:
    level = found.level if among is None else found.level[among]
    return (
        f"{count(len(level), 'row')}, not judged" if found.why_unjudged else of_levels(np.bincount(level, minlength=3))
    )


def of_levels(counts: Array) -> str:
    _, unusual, extreme = counts.tolist()
    return f"{extreme:,} extreme and {unusual:,} unusual, of {count(int(counts.sum()), 'row')}"


class Comparison(NamedTuple):
    head: list[str]
    rows: list[list[str]]
    reasons: list[str]


def comparison(model: Model) -> Comparison:
    """PC1's eigenvalue, its largest loading and the first row's score, as each tool prints them."""
    tools = conventions(model, 1)
    apart = {
        FILLED: model.scaling.allows_for_gaps and model.key.power > 0,
        WEIGHTED: not model.is_plain,
    }
    tools = tools[:1] if any(apart.values()) else tools
    variable, score = int(np.abs(tools[0].loadings).argmax()), model.scores([0], slice(1))[0, 0]
    rows = []
    for tool in tools:
        signed = tool.loadings[variable, 0], score * tool.score_factors[0]
        said = [f"{value:.4g}" if tool.knows_sign else f"±{abs(value):.4g}" for value in signed]
        rows.append([tool.tool, f"{tool.eigenvalues[0]:.5g}", *said])
    names = model.short(model.variables[variable], 24), model.row_names(model.rows[:1], 24)[0]
    reasons = [f"The loading is that of {names[0]}, and the score that of {names[1]}."]
    reasons += [reason for reason, holds in apart.items() if holds]
    return Comparison(
        ["PC1 in", "Eigenvalue", "Loading", "Score"], rows, reasons + [f"{tool.tool}: {tool.reason}" for tool in tools]
    )


def reasons(shares: dict[str, float]) -> str:
    """What makes a row odd."""
    return ", ".join(f"{shorten(name)} ({share:.0%})" for name, share in shares.items()) if shares else ""
