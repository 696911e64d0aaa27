"""Lessons 4 to 6: the decomposition, and how much of it to keep."""

import numpy as np

from pca_dash.core import teaching
from pca_dash.core.diagnostics import how_many
from pca_dash.errors import InputError
from pca_dash.figures.cumulative import draw_cumulative
from pca_dash.figures.render import theme
from pca_dash.figures.render.theme import Figure
from pca_dash.figures.scree import draw_scree
from pca_dash.lessons import sketches
from pca_dash.lessons.lesson import Desk, Lesson, Slide, Unsuitable, dial, shipped
from pca_dash.tables.arrays import Array, spread
from pca_dash.wording import figure

SVD_ROWS, SVD_VARIABLES = 10, 4
THRESHOLD = 0.95


def _svd(desk: Desk) -> Slide:
    model = desk.model
    rows = dial("Rows used", desk.study.dial, 6, 3, min(SVD_ROWS, len(model.rows)))
    n, names = int(rows.value), model.variables[:SVD_VARIABLES]
    try:
        small = teaching.fit(names, model.scaled()[spread(len(model.rows), n), : len(names)])
    except InputError:
        raise Unsuitable("its first variables hardly vary within a few rows") from None
    every, s = range(small.rank), small.decomposition.singular_values
    table, scores, divisor = small.scaled(), small.scores(every), n if desk.study.switch else n - 1

    def titled(name: str, values: Array) -> tuple[str, Array]:
        return f"<b>{name}</b> {values.shape[0]} × {values.shape[1]}", values

    factors: list[tuple[str, Array] | str] = [
        titled("U", scores / s),
        "·",
        titled("S", np.diag(s)),
        "·",
        titled("Vᵀ", small.loadings(every).T),
    ]
    return Slide(
        sketches.matrices([titled("X", table), "=", *factors], desk.main),
        sketches.matrices([titled("scores", scores), "=", *factors[:3]], desk.side),
        [
            f"X is {n} rows and {table.shape[1]} variables of the table, centred. Every such matrix splits into three.",
            "The rows of Vᵀ are the directions, S holds their sizes, and U S gives the scores.",
            "The number of sizes above zero is the rank. Centring uses up one row, so try three rows.",
            "Dividing by n, not n − 1, shrinks every variance alike. No direction, score or share changes.",
        ],
        {
            "Rank": str(small.rank),
            f"s² / {divisor}": "; ".join(map(figure, s**2 / divisor)),
            "Their sum": figure(np.sum(s**2) / divisor),
            "Total variance of X": figure(table.var(0, ddof=n - divisor).sum()),
            "Share of PC1": f"{small.shares[0]:.1%}",
        },
        dials=[rows],
        switch="Divide by n",
    )


def _rebuild(desk: Desk) -> Slide:
    model = desk.model
    desk.need(2)
    kept = dial("Components kept", desk.study.dial, min(max(2, model.rank // 8), model.rank - 1), 1, model.rank)
    row = dial("Row", desk.study.dial2, 1, 1, len(model.rows))
    number, place = int(kept.value), int(row.value) - 1
    values, error = teaching.rebuilt(model, number)
    return Slide(
        _row_and_rebuilt(desk, model.scaled()[place], values[place], number),
        draw_cumulative(model, number, THRESHOLD, desk.side),
        [
            f"Keep only {number} of a row's {model.rank} scores, and turn them back into the variables.",
            "A few components bring back the broad shape, and later ones add detail and noise.",
            "Over the whole table, the squared error equals the variance of the components that you dropped. "
            "No other choice of so few directions does better.",
        ],
        {
            "Variance kept": f"{model.shares[:number].sum():.1%}",
            "Variance dropped": figure(model.eigenvalues[number:].sum()),
            "Squared error / (n − 1)": figure(error if number < model.rank else 0),
        },
        dials=[kept, row],
    )


def _row_and_rebuilt(desk: Desk, row: Array, rebuilt: Array, kept: int) -> Figure:
    model = desk.model
    pictures = [sketches.as_picture(model.variables, model.unscaled(values, slice(0))) for values in (row, rebuilt)]
    if pictures[0] is not None and pictures[1] is not None:
        return sketches.matrices(
            [("The row", pictures[0]), "≈", (f"Rebuilt from {kept}", pictures[1])], desk.main, pictures=True
        )
    places = np.arange(len(row))
    named = {"showlegend": True, "hoverinfo": "text", "hovertext": list(map(sketches.title, model.variables))}
    traces = [
        theme.segments(
            np.column_stack([places, row]),
            np.column_stack([places, rebuilt]),
            theme.BRICK_LIGHT,
            name="error",
            showlegend=True,
        ),
        sketches.dots(places, row, theme.NEUTRAL, 11 if len(row) < 40 else 6) | named | {"name": "the row"},
        sketches.dots(places, rebuilt, theme.ACCENT, 7 if len(row) < 40 else 4)
        | named
        | {"name": f"rebuilt from {kept}"},
    ]
    reach = 1.3 * float(np.abs(row).max())
    viewport = sketches.snug(np.array([[0, -reach], [len(row) - 1, reach]]), desk.main, False)
    drawn = sketches.frame(
        viewport,
        ["Variables, in order", "Difference from the mean"],
        traces,
        desk.main,
        showlegend=True,
        legend={"orientation": "h", "y": 1, "x": 0, "yanchor": "top"},
    )
    room = viewport.width // len(row) // 7  # characters
    said = [theme.escape(model.short(name, max(room, 6))) for name in model.variables]
    drawn["layout"]["xaxis"] |= {"zeroline": False, "tickvals": places, "ticktext": said, "showticklabels": room >= 6}
    return drawn


def _how_many(desk: Desk) -> Slide:
    desk.need(8, rows=20)
    hidden = dial("Hidden factors", desk.study.dial, 4 if desk.is_example else 2, 1, min(8, desk.model.rank // 2))
    noise = dial("Noise", desk.study.dial2, 0.4, 0.1, 6, 0.1)
    number = int(hidden.value)
    model = (
        teaching.planted(number, noise.value)
        if desk.is_example
        else teaching.planted_in(desk.model, number, noise.value)
    )
    built = (
        "This table is made from"
        if desk.is_example
        else "This copy of your table keeps only its first components, made equally strong, as"
    )
    return Slide(
        draw_scree(model, number, desk.main),
        draw_cumulative(model, number, THRESHOLD, desk.side),
        [
            f"{built} hidden factors, shown in blue, plus pure noise. So here the right answer is known.",
            "With little noise the three rules come close to agreeing.",
            "Turn it up. The 95% threshold starts counting noise, and the elbow blurs.",
            "The shuffled-data line keeps only what beats chance: it loses weak factors, but seldom invents one.",
        ],
        {
            "Planted": str(number),
            "Above shuffled data": str(how_many.shuffled(model).suggested),
            "Elbow": str(how_many.elbow(model)),
            "95% of the variance": str(how_many.for_threshold(model, THRESHOLD)),
        },
        dials=[hidden, noise],
    )


LESSONS = [
    Lesson(
        "The SVD",
        "the iris flowers",
        shipped("iris", standardise=False),
        _svd,
        "X = U S Vᵀ, and λ = s² / (n − 1)",
        """U, s, Vt = np.linalg.svd(X, full_matrices=False)
scores = U * s
eigenvalues = s**2 / (len(X) - 1)
print(eigenvalues.sum(), X.var(0, ddof=1).sum())""",
    ),
    Lesson(
        "Keep a few, rebuild the rest",
        "the handwritten digits",
        shipped("digits", standardise=False),
        _rebuild,
        "Xₖ = Uₖ Sₖ Vₖᵀ, and ‖X − Xₖ‖² / (n − 1) = λₖ₊₁ + λₖ₊₂ + …",
        """U, s, Vt = np.linalg.svd(X, full_matrices=False)
k = 2
rebuilt = U[:, :k] * s[:k] @ Vt[:k]
print(((X - rebuilt) ** 2).sum(), (s[k:] ** 2).sum())""",
        {"side": lambda _, at: {"dial": round(at[0])}},
    ),
    Lesson(
        "How many?",
        "20 made-up variables",
        lambda _: teaching.planted(),
        _how_many,
        "Keep component k while λₖ exceeds the 95th percentile of λₖ in shuffled data",
        """rng = np.random.default_rng(0)
sizes = lambda A: np.linalg.svd(A, compute_uv=False)
runs = [sizes(rng.permuted(X, axis=0)) for _ in range(100)]
above = sizes(X) > np.quantile(runs, 0.95, axis=0)
print(above.argmin())""",
    ),
]
