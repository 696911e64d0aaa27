"""The exports of a table that was fitted in blocks."""

from functools import partial
from pathlib import Path

from pca_dash.core.blockwise.large import LargeAnalysis
from pca_dash.core.blockwise.running import Progress
from pca_dash.core.blockwise.scoring import Overview
from pca_dash.core.diagnostics.outliers import ASSUMPTION
from pca_dash.core.new_rows import NewRows
from pca_dash.exports import prose, text_tables
from pca_dash.exports.files import Results
from pca_dash.exports.report import MOST_OUTLIERS, SMALL, scripted, variance_table
from pca_dash.exports.templating import VERSION, render
from pca_dash.figures.counted_scores import draw_counted_scores
from pca_dash.figures.cumulative import draw_cumulative
from pca_dash.figures.paper import Paper
from pca_dash.figures.scree import draw_scree
from pca_dash.wording import figure, shorten
from pca_dash.writing import write_whole


def write_folder(large: LargeAnalysis, new: NewRows | None, folder: Path, say: Progress) -> list[str]:
    """Gives the names of what it wrote."""
    overview = large.write_scores(folder / "scores", say)
    tables = ["loadings.csv", "variance.csv", *(["projected.csv"] if new else [])]
    for name in tables:
        write_whole(folder / name, Results(large.sample, new=new).write(name))
    write_whole(folder / "report.html", [_report(large, overview)])
    return ["report.html", "scores/", *tables]


def _report(large: LargeAnalysis, overview: Overview) -> bytes:
    analysis, oddest = large.sample, overview.oddest
    model, kept, found = analysis.model, analysis.components, analysis.distances
    counted = (
        overview.places(large.scoring.spread),
        overview.counts,
        oddest[["x", "y"]].to_numpy(),
        list(oddest["name"]),
    )
    figures = {
        "scores": Paper().draw("", partial(draw_counted_scores, analysis.shown, *counted)),
        "scree": SMALL.draw("", partial(draw_scree, model, kept)),
        "cumulative": SMALL.draw("", partial(draw_cumulative, model, kept, analysis.options.threshold)),
    }
    listed = oddest[["name", "t2", "q", "level"]][:MOST_OUTLIERS].itertuples(index=False)
    return render(
        "large_report.html",
        name=large.name,
        account=large.account,
        questions=[question.text for question in analysis.questions],
        meanings=analysis.sentences,
        suggestions=prose.suggestions(analysis),
        variance=variance_table(analysis.variance.head(max(kept + 2, 6))),
        items=text_tables.item_table(analysis),
        tally=found.why_unjudged or f"With the kept components: {prose.of_levels(overview.levels)}. {ASSUMPTION}",
        oddest=(
            ["Oddest rows", "T²", "Q", "Level"],
            [[shorten(name, 60), figure(t2), figure(q), found.level_names[level]] for name, t2, q, level in listed],
        ),
        methods=prose.methods(analysis, VERSION),
        **scripted(figures),
    )
