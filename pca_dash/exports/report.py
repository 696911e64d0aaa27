"""The whole analysis as one HTML file that works offline."""

from dataclasses import replace

import plotly.offline

from pca_dash.core.analysis import Analysis
from pca_dash.core.diagnostics import skew
from pca_dash.core.diagnostics.cautions import cautions
from pca_dash.core.diagnostics.outliers import ASSUMPTION
from pca_dash.core.interpret import sentences
from pca_dash.core.new_rows import NewRows
from pca_dash.exports import prose
from pca_dash.exports.templating import VERSION, render
from pca_dash.figures.biplot import Biplot
from pca_dash.figures.course import draw_course
from pca_dash.figures.cumulative import draw_cumulative
from pca_dash.figures.distances import draw_distances
from pca_dash.figures.loading_lines import draw_loading_lines
from pca_dash.figures.render import raster, theme
from pca_dash.figures.render.row_style import RowStyle
from pca_dash.figures.render.theme import Size
from pca_dash.figures.scores import draw_scores
from pca_dash.figures.scree import draw_scree
from pca_dash.figures.view import View
from pca_dash.tables.notes import most_pressing
from pca_dash.wording import figure, p_value, shorten, when

MOST_ROWS, MOST_COLUMNS, MOST_OUTLIERS = 30, 8, 10
LARGE, SMALL = Size(640, 460), Size(400, 260)


def report(analysis: Analysis, view: View, new: NewRows | None, declined: tuple[str, ...] = ()) -> bytes:
    model, kept, found = analysis.model, analysis.components, analysis.distances
    axes, style = view.axes(model), RowStyle(model, replace(view, layout="plane"))
    described = tuple(sorted({*axes, *range(min(kept, MOST_COLUMNS))}))
    meanings = [*(sentences.describe(model, axis) for axis in described), *sentences.best_separations(model, described)]
    loadings = analysis.loadings.to_numpy()[:, :MOST_COLUMNS]
    largest = model.strongest(range(loadings.shape[1]), MOST_ROWS)
    oddest, skewed = found.ranked(MOST_OUTLIERS), skew.as_cause_of_outliers(model, kept)
    shares = analysis.variance.head(min(max(kept + 2, 6), MOST_ROWS))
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
        warnings=[note.text for note in cautions(model, axes)],
        meanings=list(map(str, meanings)),
        drawing=drawing,
        suggestions=prose.suggestions(analysis),
        variance=(
            ["Component", "Eigenvalue", "Share", "Total", "Shuffled"],
            [
                [name, figure(value), f"{share:.1%}", f"{total:.1%}", figure(noise)]
                for name, value, share, total, noise in shares.itertuples()
            ],
        ),
        loadings_title="Loadings" + when(len(loadings) > MOST_ROWS, f" of the strongest {MOST_ROWS} variables"),
        loadings=(
            ["Variable", *analysis.loadings.columns[:MOST_COLUMNS]],
            [[shorten(model.variables[row], 50), *(f"{value:z.3f}" for value in loadings[row])] for row in largest],
        ),
        associations=(
            ["Column", "Measure", *analysis.loadings.columns[:MOST_COLUMNS]],
            [
                [
                    shorten(name, 50),
                    measure,
                    *map(_tested, values[:MOST_COLUMNS], analysis.association_p_values.loc[name]),
                ]
                for name, measure, *values in analysis.associations.head(MOST_ROWS).itertuples()
            ],
        ),
        options=model.key,
        is_judged=not found.why_unjudged,
        tally=found.why_unjudged
        or f"With the kept components: {prose.tally(found)}. {ASSUMPTION} {skewed.text if skewed else ''}",
        oddest=(
            ["Oddest rows", "T²", "Q", "Level"],
            [
                [name, figure(found.t2[row]), figure(found.q[row]), found.level_names[found.level[row]]]
                for row, name in zip(oddest, model.row_names(model.rows[oddest]), strict=True)
            ],
        ),
        questions=[question.text for question in most_pressing(analysis.doubts, declined)],
        remarks=[*analysis.remarks, *(new.notes if new else ())],
        methods=prose.methods(analysis, VERSION),
        comparison=prose.comparison(model),
        figures=_figures(analysis, style, new),
        config=theme.CONFIG | {"modeBarButtonsToRemove": ["select2d", "lasso2d"]},
        plotly_js=plotly.offline.get_plotlyjs(),
    )


def _tested(value: float, p: float) -> str:
    return figure(round(value, 3)) + when(p_value(p), f" ({p_value(p)})")


def _figures(analysis: Analysis, style: RowStyle, new: NewRows | None) -> str:
    model, kept = analysis.model, analysis.components
    figures = {
        "scores": draw_scores(style, LARGE, new=new),
        "biplot": Biplot.of(style, LARGE).figure(),
        "scree": draw_scree(model, kept, SMALL),
        "cumulative": draw_cumulative(model, kept, analysis.options.threshold, SMALL),
        "distances": draw_distances(style, kept, LARGE, new=new),
    }
    if model.key.is_ordered:
        figures["course"] = draw_course(style, LARGE)
        figures["lines"] = draw_loading_lines(model, style.view, LARGE)
    for drawn in figures.values():
        drawn["layout"]["dragmode"] = "zoom"
    text = theme.to_json({name: theme.standalone(drawn) for name, drawn in figures.items()}).decode()
    return text.replace("<", "\\u003c")  # nothing in it can then end the script
