"""The whole analysis as one HTML file that works offline."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import pandas as pd
import plotly.offline

from pca_dash.core.analysis import Analysis
from pca_dash.core.diagnostics import bootstrap, skew
from pca_dash.core.diagnostics.cautions import cautions
from pca_dash.core.diagnostics.outliers import ASSUMPTION, Distances
from pca_dash.core.interpret import profiles, sentences
from pca_dash.core.model import Model
from pca_dash.core.new_rows import NewRows
from pca_dash.errors import InputError
from pca_dash.exports import prose, text_tables
from pca_dash.exports.presented import Presented
from pca_dash.exports.templating import VERSION, render
from pca_dash.figures.biplot import Biplot
from pca_dash.figures.course import draw_course
from pca_dash.figures.cumulative import draw_cumulative
from pca_dash.figures.distances import draw_distances
from pca_dash.figures.loading_lines import draw_loading_lines
from pca_dash.figures.paper import Paper
from pca_dash.figures.render import raster, theme
from pca_dash.figures.render.row_style import RowStyle
from pca_dash.figures.render.theme import Figure, Size
from pca_dash.figures.scores import draw_scores
from pca_dash.figures.scree import draw_scree
from pca_dash.tables.arrays import Array
from pca_dash.tables.notes import most_pressing
from pca_dash.wording import figure, p_value, shorten, when

MOST_CROSSED = 3  # categories
MOST_ROWS, MOST_OUTLIERS = 30, 10
SMALL = Paper(width=110, height=72, font=8.5)
ROOMY = Paper(width=210, height=210)
Table = tuple[list[str], list[list[str]]]


def report(results: Presented) -> bytes:
    analysis, view, new = results.analysis, results.view, results.new
    model, shown, kept, found = analysis.model, analysis.shown, analysis.components, analysis.distances
    axes, style = view.axes(shown), RowStyle(shown, replace(view, layout="plane"))
    described = tuple(sorted({*axes, *range(min(kept, MOST_ROWS))}))
    meanings = [*(sentences.describe(shown, axis) for axis in described), *sentences.best_separations(shown, described)]
    loadings = analysis.loadings.to_numpy()
    largest = shown.strongest(range(kept), max(MOST_ROWS, kept))
    skewed = skew.as_cause_of_outliers(model, kept)
    shares = analysis.variance.head(max(kept + 2, 6))
    drawing = when(
        len(model.rows) > raster.MOST_DOTS, "Shading shows the density of all rows; points are the extreme ones. "
    )
    drawing += {
        "none": "",
        "rows": "Ellipses show where 95% of a group's rows fall.",
        "mean": "Ellipses show where a group's mean lies (95%).",
    }[style.ellipses]
    return render(
        "report.html",
        name=analysis.dataset.name,
        account=analysis.account,
        warnings=[note.text for note in cautions(shown, axes)],
        meanings=list(map(str, meanings)),
        drawing=drawing,
        suggestions=prose.suggestions(analysis),
        variance=variance_table(shares),
        variance_said=when(
            len(shares) < model.rank, f"These are the first {len(shares)} of {model.rank:,} components."
        ),
        loadings_title="Loadings" + when(len(largest) < len(loadings), f" of the strongest {len(largest)} variables"),
        loadings=(
            ["Variable", *analysis.component_names],
            [[model.short(model.variables[row], 50), *(f"{value:z.3f}" for value in loadings[row])] for row in largest],
        ),
        items=text_tables.item_table(analysis, results.details.cut),
        is_rotated=shown.is_rotated,
        intervals=results.has_intervals and text_tables.intervals(model, bootstrap.intervals(model, kept), kept),
        clustering=text_tables.clustering(analysis),
        profiles={column: _profile(model, column) for column in model.dataset.added_groups},
        associations=(
            ["Column", *analysis.component_names],
            [
                [
                    f"{shorten(name, 50)} ({measure})",
                    *map(_tested, values, analysis.association_p_values.loc[name], strict=True),
                ]
                for name, measure, *values in analysis.associations.itertuples()
            ],
        ),
        options=model.key,
        is_judged=not found.why_unjudged,
        tally=found.why_unjudged
        or f"With the kept components: {prose.tally(found)}. {ASSUMPTION} {skewed.text if skewed else ''}",
        oddest=_oddest("Oddest rows", found, lambda rows: model.row_names(model.rows[rows])),
        new=new and _new_rows(analysis, new),
        questions=[question.text for question in most_pressing(analysis.doubts, results.details.declined)],
        remarks=[*analysis.remarks, *(new.notes if new else ())],
        methods=prose.methods(analysis, VERSION),
        comparison=prose.comparison(model),
        **scripted(_figures(results, style)),
    )


def variance_table(shares: pd.DataFrame) -> Table:
    return ["Component", "Eigenvalue", "Share", "Total", "Shuffled"], [
        [name, figure(value), f"{share:.1%}", f"{total:.1%}", figure(noise)]
        for name, value, share, total, noise in shares.itertuples()
    ]


def scripted(figures: dict[str, Figure]) -> dict[str, object]:
    """What the page needs to draw them."""
    for drawn in figures.values():
        drawn["layout"]["dragmode"] = "zoom"
    return {
        "figures": theme.to_json(figures).decode().replace("<", "\\u003c"),  # nothing in it can then end the script
        "config": theme.CONFIG | {"modeBarButtonsToRemove": ["select2d", "lasso2d"]},
        "plotly_js": plotly.offline.get_plotlyjs(),
    }


def _tested(value: float, p: float) -> str:
    return figure(round(value, 3)) + when(p_value(p), f"\n{p_value(p)}")


def _oddest(title: str, found: Distances, names: Callable[[Array], list[str]]) -> Table:
    rows = found.ranked(MOST_OUTLIERS)
    return [title, "T²", "Q", "Level"], [
        [name, figure(found.t2[row]), figure(found.q[row]), found.level_names[found.level[row]]]
        for row, name in zip(rows, names(rows), strict=True)
    ]


def _new_rows(analysis: Analysis, new: NewRows) -> tuple[str, Table]:
    found = analysis.without_data.distances_of(new)
    head, rows = _oddest("Oddest new rows", found, lambda rows: list(map(shorten, new.names(rows))))
    scores = analysis.without_data.scores_of(new)[found.ranked(MOST_OUTLIERS)]
    rows = [[*row, *map(figure, values)] for row, values in zip(rows, scores, strict=True)]
    said = f"{new.dataset.name}: {prose.tally(found)}. All of them are in projected.csv."
    return said, ([*head, *analysis.component_names], rows)


def _profile(model: Model, column: str) -> tuple[list[str], list[text_tables.TextTable]]:
    found = profiles.profile(model, column)
    said = [f"{name}: {found.sets_apart(model, group)}" for group, name in enumerate(found.groups)]
    others = [name for name in profiles.comparable(model) if name != column][:MOST_CROSSED]
    return said, [text_tables.profile(model, column), *(text_tables.cross_table(model, column, it) for it in others)]


def _figures(results: Presented, style: RowStyle) -> dict[str, Figure]:
    model, kept, new = results.analysis.model, results.analysis.components, results.new
    drawings: dict[str, Callable[[Size], Figure]] = {
        "scores": partial(draw_scores, style, new=new),
        "biplot": lambda size: Biplot.of(style, size).figure(),
        "scree": partial(draw_scree, model, kept),
        "cumulative": partial(draw_cumulative, model, kept, results.analysis.options.threshold),
        "distances": partial(draw_distances, style, kept, new=new),
    }
    if model.key.is_ordered:
        drawings |= {
            "course": partial(draw_course, style),
            "lines": partial(draw_loading_lines, style.model, style.view),
        }

    def on_paper(name: str) -> Figure:
        """A size that was chosen for one figure may be too small for another."""
        is_grey, texts = style.view.palette == "grey", results.paper.texts
        with suppress(InputError):
            paper = replace(SMALL, texts=texts) if name in ("scree", "cumulative") else results.paper
            return paper.draw(name, drawings[name], is_grey)
        return replace(ROOMY, texts=texts).draw(name, drawings[name], is_grey)

    return {name: on_paper(name) for name in drawings}
