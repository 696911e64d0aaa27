"""Small tables to learn on, and the numbers that the lessons show."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pca_dash.core.model import Model
from pca_dash.core.options import Options
from pca_dash.tables.arrays import Array, Arrow, spread
from pca_dash.tables.assemble import assemble
from pca_dash.tables.draft import Draft
from pca_dash.tables.infer.names import distinct_names
from pca_dash.tables.reading import Reading

SEED = 12
MOST_ROWS, MOST_VARIABLES, MOST_CELLS = 400, 600, 40_000
ANGLES = np.linspace(0, 180, 1801)


def fit(names: list[str], matrix: Array, power: float = 0, texts: dict[str, Arrow] | None = None) -> Model:
    texts = texts or {}
    draft = Draft([*texts, *names], np.array(matrix), {name: slot for slot, name in enumerate(names)}, dict(texts))
    options = Options(standardise=power == 1, pareto=power == 0.5)
    return Model.fit(assemble("lesson", draft, Reading(), judge_numbers=False), options)


def with_values(model: Model, matrix: Array, names: list[str] | None = None, power: float = 0) -> Model:
    """Other numbers for the same rows, which keep their labels and groups."""
    return fit(names or model.variables, matrix, power, dict(model.dataset.texts))


def sampled(whole: Model, sample: Model) -> str:
    """How the lessons' table differs from the whole fit, if it does."""
    (rows, n), (variables, p) = (len(sample.rows), len(whole.rows)), (len(sample.variables), len(whole.variables))
    parts = [
        f"{some} of its {every:,} {noun}"
        for some, every, noun in ((rows, n, "rows"), (variables, p, "variables"))
        if some < every
    ]
    said = f"a sample of {' and '.join(parts)}" if parts else ""
    return said if whole.prepared.filled is None else f"{said or 'your table'}, with filled gaps taken for data"


def sample_of(model: Model, colour: str) -> Model:
    """A fit of few enough rows and variables to play with."""
    rows = spread(len(model.rows), MOST_ROWS)
    columns = spread(len(model.variables), min(MOST_VARIABLES, MOST_CELLS // len(rows)))
    described = [name for name in (model.label, colour) if name and name not in model.variables]
    texts = {name: model.dataset.text(name, model.rows[rows]) for name in described}
    return fit(
        [model.variables[column] for column in columns], model.prepared.matrix(rows)[:, columns], model.key.power, texts
    )


def of_variables(model: Model, names: list[str]) -> Model:
    """A fit of a few variables alone, as the model had scaled them."""
    return with_values(model, model.scaled()[:, [model.variables.index(name) for name in names]], names)


def correlations(model: Model) -> Array:
    return np.asarray(np.corrcoef(model.prepared.matrix().T))


def telling_variables(model: Model, number: int) -> list[str]:
    """A pair that is clearly but not perfectly correlated, and then those least like the first of them."""
    size = np.abs(correlations(model))
    pair = np.unravel_index(np.argmin(np.where(np.tri(len(size)), np.inf, np.abs(size - 0.8))), size.shape)
    others = [place for place in np.argsort(np.abs(size[pair[0]] - 0.3), kind="stable").tolist() if place not in pair]
    return [model.variables[place] for place in (*pair, *others)][:number]


def _made_up(hidden: int = 4, noise: float = 0.4) -> list[Array]:
    """Three tables from one seeded stream."""
    rng = np.random.default_rng(SEED)
    cloud = rng.multivariate_normal([0, 0], [[3, 2.2], [2.2, 2]], 300)
    weights = rng.normal(0, 1, (20, hidden))
    planted = rng.normal(0, 1, (400, hidden)) @ weights.T + rng.normal(0, noise, (400, 20))
    return [cloud, planted, rng.normal(0, 1, (200, 3))]


def _numbered(matrix: Array) -> Model:
    return fit([f"x{number + 1}" for number in range(matrix.shape[1])], matrix)


def tilted_cloud() -> Model:
    return _numbered(_made_up()[0])


def planted(hidden: int = 4, noise: float = 0.4) -> Model:
    return _numbered(_made_up(hidden, noise)[1])


def unrelated() -> Model:
    return _numbered(_made_up()[2])


def arc(degrees: float) -> Model:
    """Rows along one curve, bent through this angle."""
    rng = np.random.default_rng(SEED)
    along, bend = rng.uniform(-1, 1, 250), np.radians(max(degrees, 1e-3)) / 2
    points = 5 * np.column_stack([np.sin(along * bend), 1 - np.cos(along * bend)]) / bend
    return _numbered(points + rng.normal(0, 0.12, points.shape))


def planted_in(model: Model, hidden: int, noise: float) -> Model:
    """A table's own first components as hidden factors of equal strength, with fresh noise in place of the rest."""
    signal = model.scores(range(hidden)) / np.sqrt(model.eigenvalues[:hidden]) @ model.loadings(range(hidden)).T
    return with_values(model, 2 * signal / signal.std() + np.random.default_rng(SEED).normal(0, noise, signal.shape))


def stretched(model: Model, name: str, factor: float, power: float) -> Model:
    return with_values(
        model, model.prepared.matrix() * np.where(np.array(model.variables) == name, factor, 1), power=power
    )


def with_wild_row(model: Model, deviations: float) -> Model:
    """The first row, pushed along the last component by this many of PC1's standard deviations."""
    matrix = model.scaled()
    matrix[0] += deviations * np.sqrt(model.eigenvalues[0]) * model.loadings([model.rank - 1])[:, 0]
    return with_values(model, matrix)


def transposed(model: Model) -> Model:
    names = distinct_names(["variable", *(f"row {row + 1}" for row in range(len(model.rows)))])[0]
    return fit(names[1:], model.scaled().T, texts={names[0]: pa.array(model.variables)})


def covariance(model: Model) -> Array:
    loadings = model.loadings(range(model.rank))
    return np.asarray(loadings * model.eigenvalues @ loadings.T)


def captured_by_angle(plane: Model) -> Array:
    """The variance along a line at each of ANGLES."""
    directions = np.column_stack([np.cos(np.radians(ANGLES)), np.sin(np.radians(ANGLES))])
    return np.asarray(np.einsum("ij,jk,ik->i", directions, covariance(plane), directions))


def first_angle(plane: Model) -> float:
    """Of PC1, from 0 to 180 degrees."""
    across, up = plane.loadings([0])[:, 0]
    return float(np.degrees(np.arctan2(up, across)) % 180)


class Turned(NamedTuple):
    points: Array
    directions: Array  # the components, each as long as its standard deviation
    variances: Array
    correlation: float
    signs: Array  # -1 for an axis along which the scores run backwards


def turned(plane: Model, share: float) -> Turned:
    """The cloud, turned this share of the way from its own axes to its components."""
    angle = np.radians((first_angle(plane) + 90) % 180 - 90) * share
    rotation = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    signs = np.sign(np.sum(rotation * plane.loadings([0, 1]), axis=0)) if share == 1 else np.ones(2)
    rotation *= signs
    moments = rotation.T @ covariance(plane) @ rotation
    directions = (plane.loadings([0, 1]) * np.sqrt(plane.eigenvalues)).T @ rotation
    return Turned(
        plane.scaled() @ rotation,
        directions,
        moments.diagonal(),
        moments[0, 1] / np.sqrt(moments.diagonal()).prod(),
        signs,
    )


def rebuilt(model: Model, kept: int) -> tuple[Array, float]:
    """The scaled table from its first components, and the squared error of that over n - 1."""
    values = model.scores(range(kept)) @ model.loadings(range(kept)).T
    return values, float(np.sum((model.scaled() - values) ** 2) / (len(values) - 1))


def apparent_cosines(model: Model) -> Array:
    """Of the angles between the variables' arrows in the first plane."""
    tips = model.correlations([0, 1])
    tips = tips / np.maximum(np.hypot(*tips.T), 1e-12)[:, None]
    return np.asarray(np.clip(tips @ tips.T, -1, 1))


def distances_in_plane(model: Model) -> tuple[Array, Array]:
    """For each pair of rows: the true distance, and that in the first plane."""
    from scipy.spatial.distance import pdist

    whole, flat = pdist(model.scaled()), pdist(model.scores([0, 1]))
    return whole, flat
