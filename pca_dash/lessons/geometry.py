"""Lessons 1 to 3: components as directions in a cloud of points."""

from itertools import combinations

import numpy as np

from pca_dash.core import teaching
from pca_dash.figures.render import theme
from pca_dash.figures.render.arrows import Arrows
from pca_dash.figures.scores_3d import points_in_space, space
from pca_dash.lessons import sketches
from pca_dash.lessons.lesson import Desk, Lesson, Slide, dial, shipped
from pca_dash.tables.arrays import spread
from pca_dash.wording import figure, when

MOST_SEGMENTS = 120


def _turn_the_line(desk: Desk) -> Slide:
    plane = desk.few_variables(2)
    points, total, best = plane.scaled(), plane.scaling.total_variance, teaching.first_angle(plane)
    angle = dial("Angle of the line", desk.study.dial, round(best + 65) % 180, 0, 180, 0.1)
    captured, viewport = teaching.captured_by_angle(plane), sketches.disc(points, desk.main)
    extra = [
        theme.line([0, 180], [total] * 2, theme.NEUTRAL, "dot"),
        theme.note([180], [total], ["total"], theme.MUTED, "bottom left"),
    ]
    rows = sketches.rows(points, plane.variables, desk.style(plane), viewport)
    main = sketches.frame(viewport, plane.variables, rows, desk.main, hovermode=False)
    titles = ["Angle of the line, in degrees", "Variance captured"]
    side = sketches.curve(teaching.ANGLES[::10], captured[::10], titles, desk.side, extra)
    # In units of the total, since SVG cannot draw very small or large numbers.
    line = {
        "points": (points / total**0.5).round(4).tolist(),
        "captured": (captured / total).tolist(),
        "boxes": [sketches.view_box(main, total**0.5, total**0.5), sketches.view_box(side, 1, total)],
        **{"total": total, "best": best, "angle": angle.value},
    }
    return Slide(
        main,
        side,
        [
            "Drag the line round. Each point drops onto it at a right angle.",
            "The spread along the line is the variance captured, and the segments are what is lost. "
            "By Pythagoras, the two always add up to the total.",
            "So the line that captures the most also loses the least. That line is the first principal component, PC1.",
            "Let go, and the segments pull like springs until the line rests there.",
        ],
        {"PC1 lies at": f"{best:.1f}°", "and captures": figure(plane.eigenvalues[0])},
        picks=plane.variables if len(desk.model.variables) > 2 else (),
        dials=[angle],
        line=line,
    )


def _next_direction(desk: Desk) -> Slide:
    three, component = desk.few_variables(3), min(max(desk.study.case, 1), 3) - 1
    points, directions, style = three.scaled(), three.loadings(range(3)), desk.style(three)
    reach, some = 1.05 * float(np.abs(points).max()), spread(len(points), MOST_SEGMENTS)
    scores = three.scores([component])
    starts, ends = points[some], (points - scores * directions[:, component])[some]
    axes = 2.5 * (directions * np.sqrt(three.eigenvalues)).T
    corners = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]]) @ np.delete(directions, component, axis=1).T * reach * 0.62

    traces = points_in_space(
        list(points.T), tuple(map(sketches.title, three.variables)), np.arange(len(points)), style, 0.9
    )
    traces.append(theme.segments(starts, ends, theme.BRICK_LIGHT))
    traces.append(
        {
            "type": "mesh3d",
            **dict(zip("xyz", corners.T, strict=True)),
            "i": [0, 0],
            "j": [1, 2],
            "k": [2, 3],
            "color": theme.NEUTRAL,
            "opacity": 0.3,
            "hoverinfo": "skip",
        }
    )
    for number, tip in enumerate(axes):
        chosen, end = number == component, tip[None] * min(1, reach / np.abs(tip).max())
        label = {"mode": "lines+text", "text": ["", f"PC{number + 1}"], "textfont": {"color": theme.INK, "size": 13}}
        traces.append(
            theme.segments(-end, end, theme.INK if chosen else theme.NEUTRAL, width=6 if chosen else 3) | label
        )
    panels = [
        (
            [
                theme.segments(starts[:, [i, j]], ends[:, [i, j]], theme.BRICK_LIGHT, width=0.5),
                sketches.dots(points[:, i], points[:, j], theme.CATEGORIES[0], 3, 0.7),
                theme.segments(-axes[[component]][:, [i, j]], axes[[component]][:, [i, j]], theme.INK, width=2),
            ],
            [three.variables[i], three.variables[j]],
        )
        for i, j in combinations(range(3), 2)
    ]
    others = [other for other in range(3) if other != component]
    angles = np.degrees(np.arccos(np.clip(directions[:, component] @ directions[:, others], -1, 1)))
    main = space(traces, list(map(sketches.title, three.variables)), reach, desk.main)
    main["layout"]["scene"]["uirevision"] = "kept"  # the camera stays where the reader turned it
    return Slide(
        main,
        sketches.side_by_side(panels, reach, desk.side),
        [
            f"The grey plane is at right angles to PC{component + 1}. Drag the picture to look along it.",
            "Each point's segment to the plane is its score: its length, with a sign for the side.",
            "PC1 is the direction with the longest segments. PC2 is the best direction at right angles to PC1, "
            "and PC3 is at right angles to both.",
        ],
        {
            f"Variance along PC{component + 1}": figure(three.eigenvalues[component]),
            "Share of the total": f"{three.shares[component]:.1%}",
            "Score of the first row": figure(scores[0, 0]),
            **{f"Angle to PC{other + 1}": f"{angle:.0f}°" for other, angle in zip(others, angles, strict=True)},
        },
        picks=three.variables if len(desk.model.variables) > 3 else (),
        cases=["PC1", "PC2", "PC3"],
    )


def _variance(value: float) -> str:
    """With three decimals at everyday sizes, so that the parts can be seen to add up."""
    return f"{value:.3f}" if 0.1 <= value < 10 else figure(value)


def _only_a_rotation(desk: Desk) -> Slide:
    plane = desk.few_variables(2)
    turn = dial("Turn, in percent", desk.study.dial, 0, 0, 100)
    now, shares = teaching.turned(plane, turn.value / 100), np.linspace(0, 100, 26)
    viewport = sketches.disc(now.points, desk.main)
    titles = (
        plane.variables if turn.value == 0 else ["PC1 score", "PC2 score"] if turn.value == 100 else ["across", "up"]
    )
    arrows = Arrows(["PC1", "PC2"], now.directions, np.ones(2), viewport).traces(("PC1", "PC2"))
    correlations = np.array([teaching.turned(plane, share / 100).correlation for share in shares])
    traces = sketches.rows(now.points, titles, desk.style(plane), viewport, faint=True) + arrows
    cloud = sketches.frame(viewport, titles, traces, desk.main)
    for name, sign in zip(("xaxis", "yaxis"), now.signs, strict=True):  # so that the last step mirrors nothing
        cloud["layout"][name]["range"] = cloud["layout"][name]["range"][:: int(sign)]
    return Slide(
        cloud,
        sketches.curve(
            shares,
            correlations,
            ["Turn, in percent", "Correlation"],
            desk.side,
            [sketches.dots([turn.value], [now.correlation])],
        ),
        [
            "The arrows are the two principal directions, each drawn as long as its standard deviation.",
            "Turn the cloud until they lie along the axes. The new coordinates are the scores.",
            "The correlation falls to zero, but no distance changes and the total variance stays the same: "
            "nothing is lost until you drop a component.",
            when(now.signs.min() < 0, "A component's sign is a convention, so an axis here runs backwards."),
        ],
        {
            "Correlation": f"{now.correlation:z.2f}",
            "Variance across and up": " + ".join(map(_variance, now.variances)),
            "Total": _variance(now.variances.sum()),
            "Eigenvalues": " and ".join(map(_variance, plane.eigenvalues)),
            **{f"PC{c + 1} loadings": "({:z.3f}, {:z.3f})".format(*plane.loadings([c])[:, 0]) for c in range(2)},
        },
        picks=plane.variables if len(desk.model.variables) > 2 else (),
        dials=[turn],
    )


LESSONS = [
    Lesson(
        "Turn the line",
        "a made-up cloud",
        lambda _: teaching.tilted_cloud(),
        _turn_the_line,
        "‖X‖² = ‖Xu‖² + ‖X − Xuuᵀ‖², for any unit vector u",
        """u = np.array([np.cos(0.5), np.sin(0.5)])
along = X[:, :2] @ u
lost = X[:, :2] - np.outer(along, u)
captured = along.var(ddof=1)
error = (lost**2).sum() / (len(X) - 1)""",
    ),
    Lesson(
        "The next direction",
        "the iris flowers",
        shipped("iris", standardise=False),
        _next_direction,
        "vₖ maximises ‖Xv‖ among unit vectors at right angles to v₁ … vₖ₋₁",
        """v1 = np.linalg.svd(X)[2][0]
rest = X - np.outer(X @ v1, v1)
v2 = np.linalg.svd(rest)[2][0]
print(v1 @ v2)  # zero""",
    ),
    Lesson(
        "It is only a rotation",
        "a made-up cloud",
        lambda _: teaching.tilted_cloud(),
        _only_a_rotation,
        "scores = XV, where VᵀV = I",
        """V = np.linalg.svd(X, full_matrices=False)[2].T
scores = X @ V
print(np.cov(scores.T))  # diagonal
print(np.allclose(scores @ V.T, X))""",
    ),
]
