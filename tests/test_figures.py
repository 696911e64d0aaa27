import base64
import io

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from PIL import Image

import pca_dash
from pca_dash import figures
from pca_dash.figures.biplot import Biplot
from pca_dash.figures.render import labels, picking, scatter, theme
from pca_dash.figures.render.row_style import RowStyle
from pca_dash.figures.render.theme import Size
from pca_dash.figures.render.viewport import Viewport
from pca_dash.figures.score_pairs import draw_pairs
from pca_dash.figures.scores import draw_scores
from pca_dash.figures.scores_3d import draw_scores_3d
from pca_dash.figures.view import View
from tests.tables import factors


@pytest.mark.parametrize("name", ["scree", "cumulative", "scores", "biplot"])
@pytest.mark.parametrize(
    "table", [factors(50, 2, hidden=1, noise=0), factors(5000, 6), factors(120, 300)], ids=["line", "tall", "wide"]
)
def test_public_figures_are_valid_and_offer_no_upload(name, table):
    figure = getattr(figures, name)(pca_dash.fit(table))
    assert isinstance(figure, go.Figure)
    assert '"showSendToCloud": false' in figure.to_html(include_plotlyjs=False)


def test_other_layouts_are_valid(wine):
    style = RowStyle(pca_dash.fit(wine).model, View(colour="hue", shape="cultivar"))
    assert len(go.Figure(draw_scores_3d(style, Size())).data[0].x) == 178
    assert sum(len(trace.text or ()) for trace in go.Figure(draw_pairs(style, Size())).data) == 6 * 178


@pytest.mark.parametrize("scaling", ["distances", "correlations"])
def test_biplot_rebuilds_the_table(wine, scaling):
    analysis = pca_dash.fit(wine, components=2)
    biplot = Biplot.of(RowStyle(analysis.model, View(scaling=scaling)), Size())
    drawn = np.column_stack([biplot.cloud.x, biplot.cloud.y]) @ biplot.arrows.tips.T / biplot.stretch
    assert_allclose(drawn, (analysis.scores @ analysis.loadings.T)[biplot.arrows.names], atol=1e-5)
    assert_allclose(biplot.arrows.cos2, analysis.cos2.sum(axis=1)[biplot.arrows.names])
    assert biplot.arrows.viewport.units[0] == pytest.approx(biplot.arrows.viewport.units[1])


def test_a_density_shows_every_row_and_the_extremes_as_points():
    analysis = pca_dash.fit(factors(50_000, 5), components=2)
    figure = figures.scores(analysis)
    scores = analysis.scores.to_numpy()
    furthest = np.argsort(-analysis.outliers.t2.to_numpy())[:60]
    assert np.isin(scores[furthest, 0].astype(np.float32), figure.data[0].x).all()
    (image,) = figure.layout.images
    opacity = np.array(Image.open(io.BytesIO(base64.b64decode(image.source.partition(",")[2]))))[..., 3]
    lines, columns = (
        (image.y - scores[:, 1]) / image.sizey * opacity.shape[0],
        (scores[:, 0] - image.x) / image.sizex * opacity.shape[1],
    )
    assert np.mean(opacity[lines.astype(int), columns.astype(int)] > 100) > 0.9999


def test_zooming_turns_a_density_into_points():
    analysis = pca_dash.fit(factors(50_000, 5), components=2)
    drawn = draw_scores(RowStyle(analysis.model, View()), Size(360, 348), zoom=(-0.2, 0.2, -0.2, 0.2))
    assert not drawn["layout"]["images"]
    assert len(drawn["data"][0]["x"]) == (analysis.scores.abs() <= 0.2).all(axis=1).sum() < scatter.MOST_POINTS


def test_a_group_keeps_its_colour_when_another_is_excluded(wine):
    colours = [
        {
            trace.name: trace.marker.color
            for trace in figures.scores(pca_dash.fit(wine, exclude_rows=rows)).data
            if trace.name
        }
        for rows in ("", "1-59")
    ]
    assert colours[1].items() < colours[0].items()


@given(st.integers(0, 1000), st.integers(3, 12))
def test_lasso_agrees_with_the_winding_of_angles(seed, corners):
    rng = np.random.default_rng(seed)
    outline, points = rng.normal(size=(corners, 2)), rng.normal(size=(400, 2))
    rays = (outline @ [1, 1j])[:, None] - points @ [1, 1j]
    windings = np.round(np.angle(np.roll(rays, 1, axis=0) / rays).sum(0) / (2 * np.pi))
    assert np.array_equal(picking.inside(*points.T, outline), windings % 2 == 1)


@given(st.integers(0, 1000), st.booleans())
def test_labels_never_overlap(seed, arrows):
    anchors = np.random.default_rng(seed).normal(size=(40, 2))
    placed, boxes = labels.place(
        anchors, [f"variable {n}" for n in range(40)], Viewport(-4, 4, -4, 4, 400, 400), arrows
    )
    overlaps = (np.abs(boxes[:, None, 0] - boxes[:, 0]) < boxes[:, None, 1] + boxes[:, 1]).all(2)
    assert overlaps.sum() == len(placed) > 5


def test_long_labels_keep_the_part_that_differs():
    names = [f"../aligned/RUN{number}-sorted.unique.out.bam" for number in range(8)]
    figure = figures.scores(pca_dash.fit(pd.DataFrame(factors(8, 4), names)), labels=True)
    assert set(figure.data[-1].text) == {f"RUN{number}" for number in range(8)}


def test_dark_theme_leaves_users_text_alone():
    drawn = theme.to_json({"data": [{"text": [theme.INK], "marker": {"color": theme.INK}}]}, dark=True).decode()
    assert drawn.count(theme.INK) == drawn.count(theme.DARK[theme.INK]) == 1
