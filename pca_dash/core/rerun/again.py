"""The whole rerun: read, carry the choices over, fit, align, and say what changed."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from pca_dash.checking import among
from pca_dash.core.analysis import Analysis
from pca_dash.core.carry_over import SameRows, possible
from pca_dash.core.options import Options
from pca_dash.core.rerun import matching, table
from pca_dash.core.rerun.differences import differences
from pca_dash.core.rerun.earlier import Earlier
from pca_dash.core.rows import Rows
from pca_dash.errors import InputError
from pca_dash.tables.columns import ROLE_OPTIONS
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.reading import Reading
from pca_dash.tables.sample_sheet import annotated
from pca_dash.wording import listing, shorten

DRAWN_BY = {"colour": "colouring by", "shape": "shapes by"}  # choices of presentation that name a column


class Rerun(NamedTuple):
    analysis: Analysis
    reading: Reading  # that was asked for


def rerun(
    earlier: Earlier, read: Callable[[Reading], Dataset], given: Mapping[str, Any], sheet: Dataset | None = None
) -> Rerun:
    """The `given` choices of reading and fitting, and any `sheet`, take the place of the earlier ones."""
    dropped = [f"{listing(earlier.unsaved)}, which were not saved without the data"] if earlier.unsaved else []
    dataset, reading = table.read_alike(earlier.settled, read, among(given, Reading), dropped)
    if dataset.columns.keys().isdisjoint(earlier.settled.roles):
        raise InputError(f"The table has none of the columns of {shorten(earlier.name)}. Open it as a new analysis.")
    options = table.in_earlier_roles(earlier.settled, dataset, earlier.options)
    dataset = _with_sheet(earlier, dataset, given.get("label") or options.label, sheet, dropped)
    style = dict(earlier.presentation)
    if earlier.analysis:
        same = SameRows(earlier.analysis.dataset, dataset, options)
        options = same.followed_options(dropped)
        style["selected"] = same.follow(Rows.parse(str(style.get("selected", ""))), "the selection", dropped)
    options = _overridden(possible(dataset, options, dropped), among(given, Options), dropped)
    if options.clusters and "cluster_name" not in given:
        options = matching.with_same_clusters(earlier.analysis, dataset, options, dropped)
    first = Analysis.fit(dataset, replace(options, flip=(), component_name=()), lenient=True)
    found = matching.partners(earlier.loadings, first.shown)
    aligned = {
        "flip": [place + 1 for place, partner in enumerate(found) if partner.cosine < 0],
        "component_name": matching.component_names(earlier.options.component_name, found, dropped),
        "components": options.components and first.components,
    }
    analysis = Analysis.fit(dataset, replace(options, **{name: given.get(name, it) for name, it in aligned.items()}))
    style = _drawable(style, analysis, dropped)
    return Rerun(replace(analysis, presentation=style, changes=differences(earlier, analysis, found, dropped)), reading)


def _with_sheet(
    earlier: Earlier, dataset: Dataset, label: str | None, sheet: Dataset | None, dropped: list[str]
) -> Dataset:
    label = label if label in dataset.columns else None
    if sheet:
        return annotated(dataset, sheet, label)
    if joined := earlier.analysis and earlier.analysis.dataset.joined:
        try:
            return annotated(dataset, joined.sheet, label)
        except InputError:
            dropped.append(f"the sample sheet {shorten(joined.sheet.name)}")
    return dataset


def _overridden(options: Options, given: Mapping[str, Any], dropped: list[str]) -> Options:
    """Roles are added to the earlier ones."""
    asked = Options(**given)
    others = {name: value for name, value in given.items() if name not in (*ROLE_OPTIONS, "label")}
    lists = [name for name in others if isinstance(old := getattr(options, name), tuple | Rows) and old]
    dropped += [f"the earlier choice of {name.replace('_', ' ')}, for the one now given" for name in lists]
    scaling: dict[str, Any] = {"pareto": False} if "standardise" in given else {}
    return replace(table.with_roles(options, asked.roles()), **scaling | others)


def _drawable(style: dict[str, Any], analysis: Analysis, dropped: list[str]) -> dict[str, Any]:
    """Without the columns and axes that are not there."""
    columns = analysis.model.dataset.columns
    for name, words in DRAWN_BY.items():
        if style.get(name) and style[name] not in columns:
            dropped.append(f"{words} {style.pop(name)}")
    dropped += [f"the arrow for {name}" for name in style.get("add", ()) if name not in columns]
    style["add"] = [name for name in style.get("add", ()) if name in columns]
    if max(style.get(axis, 1) for axis in "xy") > analysis.shown.rank:
        dropped.append("the choice of axes")
        style |= {"x": None, "y": None}
    return {name: value for name, value in style.items() if value not in (None, [], Rows())}
