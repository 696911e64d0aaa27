"""Explore: the four linked views."""

from dash import Dash, Output, dcc, html
from dash.development.base_component import Component

from pca_dash.errors import InputError
from pca_dash.figures.biplot import Biplot
from pca_dash.figures.cumulative import draw_cumulative
from pca_dash.figures.render import picking
from pca_dash.figures.render.scatter import Cloud
from pca_dash.figures.render.theme import Figure
from pca_dash.figures.score_pairs import draw_pairs, paired, panels
from pca_dash.figures.scores import draw_scores, score_cloud
from pca_dash.figures.scores_3d import MOST_3D_POINTS, draw_scores_3d
from pca_dash.figures.scree import draw_scree
from pca_dash.figures.view import MOST_ARROWS
from pca_dash.web.components import selection
from pca_dash.web.components import widgets as w
from pca_dash.web.components.sidebar import keep_clicked
from pca_dash.web.context import Action, Changes, Context, Drawing, Page, Props
from pca_dash.web.pages.explore import insights
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.views import PAINTED, add_view, each
from pca_dash.wording import when

GRAPHS = "scores", "biplot", "scree", "cumulative"
LAYOUTS = {"plane": "2D", "3d": "3D", "pairs": "Pairs"}
SCALINGS = {"distances": "Distances between rows", "correlations": "Correlations between variables"}


def layout() -> list[Component]:
    layouts = dcc.RadioItems(w.options_of(LAYOUTS), "plane", id="layout", className="segments")
    arrows = w.menu(
        "Arrows",
        w.choice("scaling", "Keep true", SCALINGS),
        w.slider("arrows", "Strongest arrows", 0, MOST_ARROWS),
        w.several("add", "Also show", "Search for a variable"),
    )
    threshold = html.Label(
        ["Aim for", dcc.Input(id="threshold", type="number", step="any", debounce=True), "%"],
        className="inline",
    )
    return [
        w.card(
            "scores",
            "Scores",
            w.graph("scores", "The rows on two components", tools=True),
            tools=[layouts, w.help_mark("scores", 3)],
        ),
        w.card(
            "biplot",
            "Biplot",
            w.graph("biplot", "The rows, and the variables as arrows", tools=True),
            tools=[arrows, w.help_mark("biplots", 8)],
        ),
        w.card(
            "scree",
            "Scree",
            w.graph("scree", "Variance of each component"),
            hint="Click a bar to keep that many",
            tools=[w.help_mark("how many to keep", 6)],
        ),
        w.card(
            "cumulative",
            "Cumulative variance",
            w.graph("cumulative", "Variance of the first components together"),
            tools=[threshold, w.help_mark("what is kept and lost", 5)],
        ),
        w.card("insights", "What it shows", w.scroller("insights", "What the analysis shows")),
    ]


def register(app: Dash, tables: OpenTables) -> None:
    """The figures are outputs of `change`, which calls `draw`."""
    words = [
        *each("children", "scores-hint", "biplot-hint", "insights-title", "insights"),
        *each("value", "layout", "scaling", "arrows", "add", "threshold"),
        *(Output("layout", "style"), Output("arrows", "max"), Output("add", "options")),
    ]
    add_view(app, tables, describe, words, PAINTED)


def draw(context: Context) -> Props:
    return {
        "scores.figure": _scores(context),
        "biplot.figure": _biplot(context).figure(),
        "scree.figure": _scree(context),
        "cumulative.figure": _cumulative(context),
    }


def describe(context: Context) -> Props:
    model, view = context.shown, context.state.view
    added = [name for name in view.add if name in model.variables]
    return {
        "scores-hint.children": _scores_hint(context),
        "biplot-hint.children": _biplot(context).caption,
        "layout.value": _layout(context),
        "layout.style": w.displayed(model.rank >= 3),
        "scaling.value": view.scaling,
        "arrows.value": min(view.arrows, len(model.variables)),
        "arrows.max": min(MOST_ARROWS, len(model.variables)),
        "add.options": w.name_options(context, "add", model.variables, added),
        "add.value": added,
        "threshold.value": round(context.state.options.threshold * 100, 6),
        **insights.describe(context),
    }


def _layout(context: Context) -> str:
    return context.state.view.layout if context.shown.rank >= 3 else "plane"


def _scores(context: Context) -> Figure:
    style, size, zooms = context.style, context.size("scores"), context.state.zooms
    if _layout(context) == "3d":
        return draw_scores_3d(style, size, zooms.camera)
    if _layout(context) == "pairs":
        return draw_pairs(style, size)
    return draw_scores(style, size, zooms.scores_zoom, context.new_rows)


def _scores_hint(context: Context) -> str:
    model, view = context.shown, context.state.view
    if _layout(context) == "3d":
        sampled = when(len(model.rows) > MOST_3D_POINTS, "; a sample, with the extreme rows")
        share = model.share_of(view.axes(model, 3))
        return f"These three show {share:.1%} of the variance. Drag to turn{sampled}"
    if _layout(context) == "pairs":
        return f"The first {paired(model)} show {model.share_of(range(paired(model))):.1%} of the variance"
    return f"Close rows are alike; {model.share_of(view.axes(model)):.1%} of the variance shows"


def _biplot(context: Context) -> Biplot:
    return Biplot.of(context.style, context.size("biplot"), context.state.zooms.biplot_zoom)


def _scree(context: Context) -> Figure:
    return draw_scree(context.model, context.kept, context.size("scree"), shuffled=context.has_suggestion)


def _cumulative(context: Context) -> Figure:
    return draw_cumulative(context.model, context.kept, context.state.options.threshold, context.size("cumulative"))


def _scores_cloud(context: Context, panel: int) -> Cloud:
    pairs = panels(context.shown) if _layout(context) == "pairs" else [context.state.view.axes(context.shown)]
    return score_cloud(context.shown, pairs[panel % len(pairs)])


def _on_biplot(context: Context, action: Action) -> Changes:
    biplot = _biplot(context)
    if action.at:
        # A row right under the pointer wins over a shaft that passes by, but a density has rows everywhere.
        close = (action.units[0] / 4, action.units[1] / 4)
        on_row = (
            len(biplot.cloud.x) < 500 and picking.nearest(biplot.cloud.x, biplot.cloud.y, action.at, close) is not None
        )
        if name := biplot.arrows.at(action.at, along_shaft=not on_row):
            name = context.shown.dataset.source_of(name)
            return {"colour": None if name == context.state.view.colour else name}
    return selection.in_cloud(context, action, biplot.cloud)


def _threshold(context: Context, action: Action) -> Changes:
    if not isinstance(action.value, int | float) or not 0 < action.value <= 100:
        raise InputError("Aim for a share of the variance above 0% and at most 100%.")
    return {"threshold": action.value / 100}


PAGE = Page(
    "explore",
    "Explore",
    layout,
    register,
    handlers={
        "scores": lambda context, action: selection.in_cloud(context, action, _scores_cloud(context, action.panel)),
        "biplot": _on_biplot,
        "scree": keep_clicked,
        "cumulative": keep_clicked,
        "threshold": _threshold,
    },
    figures={
        "scores": Drawing("Scores", _scores),
        "biplot": Drawing("Biplot", lambda context: _biplot(context).figure()),
        "scree": Drawing("Scree", _scree),
        "cumulative": Drawing("Cumulative variance", _cumulative),
    },
    clouds={"scores": _scores_cloud, "biplot": lambda context, _: _biplot(context).cloud},
)
