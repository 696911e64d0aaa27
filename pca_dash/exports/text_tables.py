"""Results as small tables of text, which the page, the report and the terminal each lay out in their own way."""

from typing import NamedTuple

import numpy as np

from pca_dash.core.analysis import Analysis
from pca_dash.core.diagnostics import bootstrap
from pca_dash.core.interpret import items, profiles
from pca_dash.core.interpret.clusters import TRIED
from pca_dash.core.model import Model
from pca_dash.tables.arrays import Array
from pca_dash.wording import count, figure, listing, p_value, shorten, when

USUAL_CUT = 0.3
MOST_ITEMS, MOST_PROFILED = 100, 40
LONGEST_ITEM = 160  # characters, which a cell wraps
WHAT = {
    None: "Correlations with the principal components",
    "varimax": "Loadings after varimax rotation",
    "promax": "Pattern loadings after promax rotation",
}


class TextTable(NamedTuple):
    head: list[str]
    rows: list[list[str]]
    foot: list[list[str]]  # lines that sum the rows up
    said: str
    shades: Array | None = None  # from -1 to 1, for each cell after a row's first


def item(model: Model, name: str) -> str:
    about = model.dataset.descriptions.get(name)
    return shorten(f"{name}: {about}", LONGEST_ITEM) if about else model.short(name, LONGEST_ITEM)


def _two(value: float) -> str:
    return "–" if np.isnan(value) else f"{value:z.2f}"


def item_table(analysis: Analysis, cut: float = USUAL_CUT) -> TextTable:
    """As a questionnaire paper prints it."""
    model, kept = analysis.shown, analysis.components
    loadings, shared, scales = items.pattern(model, kept), analysis.communalities.to_numpy(), items.scales(model, kept)
    most = len(loadings) if len(loadings) <= MOST_ITEMS else max(MOST_ITEMS // kept, 1)
    order = np.concatenate([scale.items[:most] for scale in scales])
    is_shown = np.abs(loadings.round(2)) >= cut
    rows = [
        [
            item(model, model.variables[at]),
            *map(when, is_shown[at], map(_two, loadings[at]), strict=True),
            _two(float(shared[at])),
        ]
        for at in order
    ]
    foot = [
        ["Sum of squares" if model.is_rotated else "Eigenvalue", *map(figure, model.eigenvalues[:kept]), ""],
        ["Share of variance", *(f"{share:.1%}" for share in model.shares[:kept]), ""],
        ["Items", *(f"{len(scale.items):,}" for scale in scales), ""],
        ["Cronbach's alpha", *(_two(scale.alpha) for scale in scales), ""],
        ["Standardised alpha", *(_two(scale.standardised_alpha) for scale in scales), ""],
    ]
    if is_oblique := analysis.options.rotate == "promax":
        foot += [[f"r with {name}", *map(_two, row), ""] for name, *row in analysis.component_correlations.itertuples()]
    turned = [model.short(model.variables[at], 30) for scale in scales for at in scale.items[scale.reversed]]
    said = [
        f"{WHAT[analysis.options.rotate]}{when(cut, f', with those under {cut:g} hidden')}.",
        when(model.is_rotated, "Rotated axes are not principal components."),
        when(model.key.power != 1, "Each is divided by its variable's standard deviation."),
        when(
            is_oblique,
            "They are correlated, so the plain sums of squares do not add up to the "
            f"{model.principal.shares[:kept].sum():.1%} that they hold together.",
        ),
        when(
            len(order) < len(loadings),
            f"These are the strongest {most} of each; the workbook has all {len(loadings):,}.",
        ),
        f"Alpha is of the items that load most on each{when(turned, f', with {listing(turned, 8)} reversed')}.",
        adequacy(model),
    ]
    head = ["Variable", *analysis.component_names, "Communality"]
    return TextTable(
        head, rows, foot, " ".join(filter(None, said)), np.pad(loadings * is_shown, [(0, 0), (0, 1)])[order]
    )


def adequacy(model: Model) -> str:
    if not (found := items.adequacy(model)):
        return items.why_no_adequacy(model)
    return f"KMO = {found.kmo:.2f}. Bartlett's test: χ²({found.df:,}) = {found.chi2:,.1f}, {p_value(found.p)}."


def intervals(model: Model, found: bootstrap.Intervals, kept: int) -> TextTable:
    rows = [
        [model.name(at), figure(model.eigenvalues[at]), *map(figure, found.eigenvalues[:, at])]
        for at in range(found.eigenvalues.shape[1])
    ]
    said = f"95% intervals of the eigenvalues, from {found.runs} resamples of the rows."
    said += when(kept > len(rows), f" They are worked out for the first {len(rows)} components.")
    return TextTable(["Component", "Eigenvalue", "From", "To"], rows, [], said)


def clustering(analysis: Analysis) -> str:
    if not (found := analysis.clusters):
        return ""
    first = when(not np.array_equal(found.rows, analysis.model.rows), f" of a first fit of {len(found.rows):,} rows")
    how = f"k-means on {count(found.centres.shape[1], 'component')}{first}"
    best = max(found.tried.values(), default=0)
    chance = f"a single cloud of this shape reaches {found.chance or 0:.2f}"
    if found.silhouette is None:
        return (
            f"No clusters stand out: {how} gave a mean silhouette of {best:.2f} at best, and {chance}."
            if found.tried
            else "The rows were left as one cluster."
        )
    chosen = when(found.tried, f", the best from {TRIED[0]} to {max(found.tried, default=0)}; {chance}")
    return f"There are {len(found.sizes)} clusters by {how}, with a mean silhouette of {found.silhouette:.2f}{chosen}."


def profile(model: Model, column: str) -> TextTable:
    found = profiles.profile(model, column)
    rows = [
        [item(model, name), *map(figure, means), figure(overall)]
        for name, means, overall in zip(found.variables[:MOST_PROFILED], found.means, found.overall, strict=False)
    ]
    said = "Means in the original units, those that differ most first."
    if len(rows) < len(found.variables):
        said += f" These are {len(rows)} of {len(found.variables):,}"
        said += "; the workbook has all." if column in model.dataset.added_groups else "."
    foot = [["Rows", *(f"{size:,}" for size in found.sizes), f"{found.sizes.sum():,}"]]
    shades = np.pad(np.nan_to_num(found.gaps[:MOST_PROFILED]).clip(-1, 1), [(0, 0), (0, 1)])
    return TextTable(["Mean of", *found.groups, "All"], rows, foot, said, shades)


def cross_table(model: Model, column: str, other: str) -> TextTable:
    names, groups, counts = profiles.cross_table(model, column, other)
    shares, usual = counts / counts.sum(0), counts.sum(1) / counts.sum()
    rows = [
        [
            name,
            *(f"{number:,} ({share:.0%})" for number, share in zip(numbers, parts, strict=True)),
            f"{numbers.sum():,}",
        ]
        for name, numbers, parts in zip(names, counts, shares, strict=True)
    ]
    shades = np.pad((2 * (shares - usual[:, None])).clip(-1, 1), [(0, 0), (0, 1)])
    return TextTable([other, *groups, "All"], rows, [], "Rows, and their share of each group.", shades)
