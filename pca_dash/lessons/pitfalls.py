"""Lessons 7 to 9: how a PCA can mislead."""

from dataclasses import replace

import numpy as np

from pca_dash.core import teaching
from pca_dash.core.model import Model
from pca_dash.figures.correlation_circle import circle_arrows, draw_circle
from pca_dash.figures.loadings import bars
from pca_dash.figures.render import scatter, theme
from pca_dash.figures.render.arrows import Arrows
from pca_dash.figures.render.theme import Figure
from pca_dash.figures.scores import score_cloud
from pca_dash.figures.scree import draw_scree
from pca_dash.lessons import sketches
from pca_dash.lessons.lesson import Desk, Lesson, Point, Slide, Study, Unsuitable, dial, shipped
from pca_dash.tables.arrays import spread
from pca_dash.wording import percent, when

MOST_ARROWS, MOST_PAIRS = 15, 600
CASES = ["Flat", "Curved", "Wild row", "Transposed"]


def _units(desk: Desk) -> Slide:
    model = desk.model
    (name,) = desk.picks([model.variables[-1 if desk.is_example else 0]])
    power = dial("", desk.study.dial, 3 if desk.is_example else 0, 0, 3, 0.1)
    factor = round(10**power.value, 1 if power.value < 1 else 0)
    fits = [teaching.stretched(model, name, factor, scaling) for scaling in (0, 1)]
    shown = fits[desk.study.switch]
    parts = shown.contributions([0])[:, 0]
    drawn = bars(shown, parts, "Contribution (%) on PC1", desk.main)
    drawn["layout"]["xaxis"]["range"] = [0, 100]
    return Slide(
        drawn,
        draw_scree(shown, 1, desk.side, shuffled=False),
        [
            "The variables start in their own units. Now change one's unit, say from metres to millimetres.",
            "PCA chases variance, so the one with the largest numbers takes over, though nothing real has changed.",
            "Standardising divides each variable by its standard deviation, and the unit drops out.",
            "Do not standardise when all share one unit and size matters, as in spectra or prices: "
            "it would blow up the quiet, noisy ones.",
        ],
        {
            f"{shown.short(name, 18)} in PC1": percent(np.ceil(10 * parts[shown.variables.index(name)]) / 1000),
            **{
                f"Shares, {how}": ", ".join(f"{share:.4f}" for share in fit.shares[:3])
                for how, fit in zip(("centred", "standardised"), fits, strict=True)
            },
        },
        picks=[name],
        dials=[power._replace(label=f"Multiply it by {factor:,g}", typed=False)],
        switch="Standardise",
    )


def _pair_and_arrows(desk: Desk) -> tuple[list[str], Arrows]:
    model = desk.model
    desk.need(3)
    misleading = np.abs(teaching.apparent_cosines(model) - teaching.correlations(model))
    worst = [model.variables[place] for place in np.unravel_index(misleading.argmax(), misleading.shape)]
    pair = desk.picks(["alcalinity_of_ash", "proanthocyanins"] if desk.is_example else worst)
    return pair, circle_arrows(model, (0, 1), MOST_ARROWS, tuple(pair), desk.main)


def _biplot(desk: Desk) -> Slide:
    model, (pair, arrows) = desk.model, _pair_and_arrows(desk)
    first, second = places = [model.variables.index(name) for name in pair]
    cosine, points = teaching.apparent_cosines(model)[first, second], model.prepared.matrix()[:, places]
    main = draw_circle(model, (0, 1), arrows, tuple(pair), desk.main)
    (x0, y0), (x1, y1) = arrows.tips[:2]
    main["data"].insert(1, theme.line([x0, 0, x1], [y0, 0, y1], theme.translucent(theme.ACCENT, 0.45), width=7))
    viewport = sketches.snug(points, desk.side, False)
    return Slide(
        main,
        sketches.frame(viewport, pair, sketches.rows(points, pair, desk.style(), viewport), desk.side),
        [
            "Click two arrows. Those that point the same way suggest a positive correlation, "
            "opposite ways a negative one, and a right angle none.",
            "That holds only for arrows that reach the circle, for only they lie in this plane.",
            "A short, faint arrow mostly points out of the page, so its angle can mislead. Below is the truth.",
        ],
        {
            "Angle": f"{np.degrees(np.arccos(cosine)):.0f}°",
            "It suggests r of": f"{cosine:z.2f}",
            "True r": f"{teaching.correlations(model)[first, second]:z.2f}",
            **{
                f"{model.short(name, 18)} in the plane": f"{share:.0%}"
                for name, share in zip(pair, arrows.cos2, strict=False)
            },
        },
        picks=pair,
    )


def _pick_arrow(desk: Desk, at: Point) -> dict[str, object]:
    pair, arrows = _pair_and_arrows(desk)
    name = arrows.at(at)
    return {"first": pair[1], "second": name} if name and name != pair[1] else {}


def _scores(desk: Desk, model: Model, labelled: bool = False) -> Figure:
    style, cloud = desk.style(model), score_cloud(model, (0, 1)[: model.rank])
    points = np.column_stack([cloud.x, cloud.y])
    viewport = sketches.snug(points * 1.15, desk.main, True)
    traces = scatter.draw_rows(cloud, style, viewport).traces
    if labelled:
        traces += scatter.row_labels(cloud, style, viewport, np.arange(len(points)))
    return sketches.frame(viewport, list(cloud.titles), traces, desk.main)


def _flat(desk: Desk) -> Slide:
    desk.need(3)
    whole, flat = teaching.distances_in_plane(desk.model)
    top, some = float(whole.max()), spread(len(whole), MOST_PAIRS)
    sampled = when(len(some) < len(whole), f" ({len(some)} of all {len(whole):,})")
    return Slide(
        _scores(desk, desk.model),
        sketches.curve(
            np.array([0, top]),
            np.array([0, top]),
            ["True distance between two rows", "In the plane"],
            desk.side,
            [sketches.dots(whole[some], flat[some], theme.BRICK_LIGHT, 4, 0.6)],
        ),
        [
            "A plane is a shadow of the cloud, and it may hold little of the variance.",
            f"Below, each dot is a pair of rows{sampled}. On the line, the plane shows their distance in full.",
            "Rows that look far apart are far apart, but rows that look close may not be. Check the axes' shares.",
        ],
        {
            "Variance in the plane": f"{desk.model.shares[:2].sum():.1%}",
            "Distance shown, on average": f"{flat.sum() / whole.sum():.0%}",
        },
    )


def _curved(desk: Desk) -> Slide:
    if not desk.is_example:
        raise Unsuitable("it needs a cloud whose bend is known")
    bend = dial("Bend, in degrees", desk.study.dial, 240, 0, 360)
    model = teaching.arc(bend.value)
    return Slide(
        _scores(desk, model),
        draw_scree(model, 1, desk.side, shuffled=False),
        [
            "These rows lie along one curve, so a single number would place each of them.",
            "PCA knows only straight lines. Bend the curve and it needs a second component, which is no second cause.",
            "An arch or horseshoe in the scores usually means one gradient. A logarithm sometimes straightens it.",
        ],
        {"Share of PC1": f"{model.shares[0]:.1%}"},
        dials=[bend],
    )


def _wild_row(desk: Desk) -> Slide:
    desk.need(2, rows=10)
    far = dial("Move one row, in standard deviations", desk.study.dial, 25, 0, 40)
    model = teaching.with_wild_row(desk.model, far.value)
    part = model.row_shares(model.scores([0]), [0])[0, 0]
    agreement = abs(float(model.loadings([0])[:, 0] @ desk.model.loadings([0])[:, 0]))
    return Slide(
        _scores(desk, model),
        draw_scree(model, 1, desk.side, shuffled=False),
        [
            "Variance squares distances, so one far row can outweigh all the others.",
            "Move it out, and PC1 swings round to point at it. The real structure drops to later components.",
            "A slipped decimal mark does this. Find such rows on the Outliers page, and refit without them.",
        ],
        {
            "That row's part in PC1": percent(part),
            "PC1 has turned by": f"{np.degrees(np.arccos(min(agreement, 1))):.0f}°",
        },
        dials=[far],
    )


def _transposed(desk: Desk) -> Slide:
    desk.need(3)
    model = desk.model if desk.study.switch else teaching.transposed(desk.model)
    return Slide(
        _scores(desk, model, labelled=not desk.study.switch),
        draw_scree(model, min(2, model.rank), desk.side, shuffled=False),
        [
            "PCA maps whatever is in the rows. Transposed, each variable becomes a point.",
            "Variables that rise and fall together then lie close to each other.",
            "It is another analysis, centred the other way. For samples in columns, transpose on the Data page.",
        ],
        {
            "Points": str(len(model.rows)),
            "Dimensions": str(len(model.variables)),
            "Variance in the plane": f"{model.shares[:2].sum():.1%}",
        },
        switch="Map the rows instead",
    )


def _wary(desk: Desk) -> Slide:
    return replace((_flat, _curved, _wild_row, _transposed)[min(max(desk.study.case, 1), 4) - 1](desk), cases=CASES)


def _wary_example(study: Study) -> Model:
    return shipped("digits" if study.case <= 1 else "wine", standardise=True)(study)


LESSONS = [
    Lesson(
        "Units matter",
        "three unrelated variables",
        lambda _: teaching.unrelated(),
        _units,
        "z = (x − mean) / SD, which is the same in any unit",
        """Y = X.copy()
Y[:, 0] *= 1000
for table in (Y, Y / Y.std(0, ddof=1)):
    s = np.linalg.svd(table, compute_uv=False)
    print(s**2 / (s**2).sum())""",
    ),
    Lesson(
        "Reading a biplot",
        "the wines",
        shipped("wine", standardise=True),
        _biplot,
        "r = a · b over all components; the plane shows two terms of that sum",
        """Z = X / X.std(0, ddof=1)
_, s, Vt = np.linalg.svd(Z, full_matrices=False)
arrows = Vt.T * s / np.sqrt(len(Z) - 1)
print(arrows[0] @ arrows[1])  # the true r
print(arrows[0, :2] @ arrows[1, :2])""",
        {"main": _pick_arrow},
    ),
    Lesson(
        "When to be wary",
        "the digits, a made-up curve, or the wines",
        _wary_example,
        _wary,
        "The plane holds (λ₁ + λ₂) / Σλ, and row i makes up uᵢₖ² of component k",
        """U, s, _ = np.linalg.svd(X, full_matrices=False)
print((s[:2] ** 2).sum() / (s**2).sum())
print((U[:, 0] ** 2).max())  # the heaviest row
by_variable = np.linalg.svd(X.T - X.T.mean(0))""",
    ),
]
