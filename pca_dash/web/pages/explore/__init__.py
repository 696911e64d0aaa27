"""Explore: the four linked views."""

from dash import dcc, html
from dash.development.base_component import Component

from pca_dash.figures import picking, planes, spaces, variance
from pca_dash.figures.arrows import Biplot
from pca_dash.figures.scatter import Cloud
from pca_dash.figures.view import MOST_ARROWS
from pca_dash.web import selecting
from pca_dash.web import widgets as w
from pca_dash.web.pages.explore import insights
from pca_dash.web.scene import Changes, Event, Graph, Later, Page, Parts, Scene, fingerprint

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
        ["Aim for", dcc.Input(id="threshold", type="number", min=1, max=100, step="any", debounce=0.4), "%"],
        className="inline",
    )
    return [
        w.card(
            "scores",
            "Scores",
            w.graph("scores", "The rows on two components"),
            tools=[layouts, w.help_mark("scores", 3)],
        ),
        w.card(
            "biplot",
            "Biplot",
            w.graph("biplot", "The rows, and the variables as arrows"),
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


def _plane(scene: Scene, graph: str) -> str:
    view = scene.state.view
    return fingerprint((scene.fit_key, view.axes(scene.model), view.scaling if graph == "biplot" else _layout(scene)))


def _layout(scene: Scene) -> str:
    return scene.state.view.layout if scene.model.rank >= 3 else "plane"


def _biplot(scene: Scene) -> Biplot:
    return Biplot.of(scene.marks, scene.size("biplot"), scene.zoom("biplot", _plane(scene, "biplot")))


def parts(scene: Scene) -> Parts:
    model, view, marks = scene.model, scene.state.view, scene.marks
    biplot, plane = _biplot(scene), _plane(scene, "biplot")
    biplot_key = plane, marks.key, view.ellipses, view.arrows, view.add, biplot.arrows.viewport
    added = [name for name in view.add if name in model.variables]
    return {
        **_scores(scene),
        "layout": {"value": _layout(scene), "style": {"display": "none"} if model.rank < 3 else {}},
        "biplot": Graph(biplot_key, biplot.figure, plane),
        "biplot-hint": {"children": biplot.caption},
        "scaling": {"value": view.scaling},
        "arrows": {"value": min(view.arrows, len(model.variables)), "max": min(MOST_ARROWS, len(model.variables))},
        "add": {"options": w.name_options(scene, "add", model.variables, added), "value": added},
        "threshold": {"value": round(scene.state.options.threshold * 100, 6)},
        **_variance(scene),
        **insights.parts(scene),
    }


def _scores(scene: Scene) -> Parts:
    model, view, marks, size = scene.model, scene.state.view, scene.marks, scene.size("scores")
    plane, layout = _plane(scene, "scores"), _layout(scene)
    zoom = scene.zoom("scores", plane)
    if layout == "3d":
        axes = view.axes(model, 3)
        graph = Graph((plane, axes, marks.key), lambda: spaces.in_three_dimensions(marks, size), plane)
        sampled = "; a sample, with the extreme rows" * (len(model.rows) > spaces.MOST_3D_POINTS)
        hint = f"These three show {model.shares[list(axes)].sum():.1%} of the variance. Drag to turn{sampled}"
    elif layout == "pairs":
        graph = Graph((plane, marks.key), lambda: spaces.pairs(marks, size), plane)
        first = spaces.paired(model)
        hint = f"The first {first} show {model.shares[:first].sum():.1%} of the variance"
    else:
        key = plane, marks.key, view.ellipses, view.labels, view.hollow, scene.state.panels.new, zoom
        graph = Graph(key, lambda: planes.scores(marks, size, zoom, scene.new_rows), plane)
        hint = f"Close rows are alike; {model.shares[list(view.axes(model))].sum():.1%} of the variance shows"
    return {"scores": graph, "scores-hint": {"children": hint}}


def _variance(scene: Scene) -> Parts:
    model, kept, threshold = scene.model, scene.kept, scene.state.options.threshold
    fit = scene.decomposition_key

    def scree(shuffled: bool) -> Graph:
        return Graph((fit, kept, shuffled), lambda: variance.scree(model, kept, scene.size("scree"), shuffled))

    return {
        "scree": Later(None, lambda: scree(True), scene.has_suggestion, meanwhile=scree(False)),
        "cumulative": Graph(
            (fit, kept, threshold), lambda: variance.cumulative(model, kept, threshold, scene.size("cumulative"))
        ),
    }


def _scores_cloud(scene: Scene, panel: int) -> Cloud:
    pairs = spaces.panels(scene.model) if _layout(scene) == "pairs" else [scene.state.view.axes(scene.model)]
    return planes.score_cloud(scene.model, pairs[panel % len(pairs)])


def _on_biplot(scene: Scene, event: Event) -> Changes:
    biplot = _biplot(scene)
    if event.at:
        # A row right under the pointer wins over a shaft that passes by, but a density has rows everywhere.
        close = (event.units[0] / 4, event.units[1] / 4)
        on_row = (
            len(biplot.cloud.x) < 500 and picking.nearest(biplot.cloud.x, biplot.cloud.y, event.at, close) is not None
        )
        if name := biplot.arrows.at(event.at, along_shaft=not on_row):
            return {"colour": None if name == scene.state.view.colour else name}
    return selecting.in_cloud(scene, event, biplot.cloud)


def _keep(scene: Scene, event: Event) -> Changes:
    return {"components": min(max(round(event.at[0]), 1), scene.model.rank)} if event.at else {}


def _threshold(scene: Scene, event: Event) -> Changes:
    return {"threshold": event.value / 100} if isinstance(event.value, int | float) else {}


PAGE = Page(
    "explore",
    "Explore",
    layout,
    parts,
    {
        "scores": lambda scene, event: selecting.in_cloud(scene, event, _scores_cloud(scene, event.panel)),
        "biplot": _on_biplot,
        "scree": _keep,
        "cumulative": _keep,
        "threshold": _threshold,
    },
    {"scores": "Scores", "biplot": "Biplot", "scree": "Scree", "cumulative": "Cumulative variance"},
    {"scores": _scores_cloud, "biplot": lambda scene, _: _biplot(scene).cloud},
)
