"""Each lesson's numbers, against numpy."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_dash.core import teaching
from pca_dash.figures.render.theme import Size
from pca_dash.lessons import LESSONS
from pca_dash.lessons.lesson import Desk, Study
from tests.tables import factors

PLAIN = factors(60, 10, noise=1)
SORTED = PLAIN[np.argsort(PLAIN[:, 0])]
NAMES = [str(year) for year in range(2000, 2010)]  # a run, which other pages draw as a line
FIXED_DECIMALS = {"True r", "It suggests", "Shares, centred", "Shares, standardised"}
PICKS = dict(zip(["first", "second", "third"], NAMES, strict=False))


@pytest.fixture(
    params=[SORTED, PLAIN * 1e-7, PLAIN * 1e12, PLAIN * ([-1, 3] * 5)], ids=["sorted", "tiny", "huge", "uneven"]
)
def table(request):
    return request.param - request.param.mean(0)


def shown(lesson, table, power=0, **study):
    desk = Desk(teaching.fit(NAMES, table, power), False, Study(**study), Size(700, 500), Size(400, 300))
    return LESSONS[lesson - 1].show(desk)


def says(slide, title, expected):
    """To the digits that are shown, which must be neither too few nor too many."""
    (text,) = [text for name, text in slide.numbers.items() if name.startswith(title)]
    typed = re.findall(r"-?\d[\d,]*\.?\d*(?:e[-+]\d+)?", text)
    assert max(map(len, typed)) <= 11
    values = [float(number.replace(",", "")) for number in typed]
    is_rounded = text[-1] in "%°"
    assert_allclose(
        values, np.ravel(expected), rtol=5e-3, atol=0.51 if is_rounded else 0.0051 * (title in FIXED_DECIMALS)
    )


def pca(table):
    values, vectors = np.linalg.eigh(np.cov(table.T))
    vectors = vectors * np.sign(vectors[np.abs(vectors).argmax(0), range(len(values))])
    return values[::-1], vectors[:, ::-1]


def test_turn_the_line(table):
    slide, (values, vectors) = shown(1, table, **PICKS), pca(table[:, :2])
    says(slide, "and captures", values[0])
    says(slide, "PC1 lies at", np.degrees(np.arctan2(*vectors[::-1, 0])) % 180)


def test_the_next_direction(table):
    slide, (values, vectors) = shown(2, table, case=2, **PICKS), pca(table[:, :3])
    says(slide, "Variance along", values[1])
    says(slide, "Score of the first", table[0, :3] @ vectors[:, 1])


@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
def test_a_whole_turn_gives_the_scores(table, order):
    slide = shown(3, table, dial=100, first=NAMES[order[0]], second=NAMES[order[1]])
    values, vectors = pca(table[:, order])
    says(slide, "Eigenvalues", values)
    says(slide, "Variance across", values)
    points = slide.main["data"][0]
    assert_allclose(np.column_stack([points["x"], points["y"]]), table[:, order] @ vectors, rtol=1e-4)


def test_the_svd(table):
    slide = shown(4, table[:10], dial=10)
    says(slide, "s² / 9", pca(table[:10, :4])[0])
    grid = slide.main["data"][0]
    assert_allclose(np.array(grid["text"], float), grid["z"], atol=0.05 * np.abs(grid["z"]).max())


def test_rebuilding(table):
    slide, values = shown(5, table, dial=3), pca(table)[0]
    says(slide, "Variance kept", 100 * values[:3].sum() / values.sum())
    says(slide, "Squared error", values[3:].sum())


def test_how_many(table):
    says(shown(6, table, dial=2, dial2=0.1), "Elbow", 2)


@pytest.mark.parametrize("power", [0, 1])
def test_units_start_from_the_tables_own(table, power):
    slide = shown(7, table, power)
    for title, values in (("Shares, centred", pca(table)[0]), ("Shares, standardised", pca(table / table.std(0))[0])):
        says(slide, title, values[:3] / values.sum())
    assert_allclose(slide.main["data"][0]["x"], np.sort(100 * pca(table)[1][:, 0] ** 2)[::-1], atol=1e-3)


def test_reading_a_biplot(table):
    slide, (values, vectors) = shown(8, table, **PICKS), pca(table)
    one, other = vectors[:2, :2] * np.sqrt(values[:2] / values[0])
    says(slide, "True r", np.corrcoef(table.T)[0, 1])
    says(slide, "It suggests", one @ other / np.hypot(*one) / np.hypot(*other))


def test_a_flat_picture_is_judged_by_all_pairs(table):
    whole, flat = (np.linalg.norm(rows[:, None] - rows, axis=2).sum() for rows in (table, table @ pca(table)[1][:, :2]))
    says(shown(9, table, case=1), "Distance shown", 100 * flat / whole)


def test_a_sample_is_owned_up_to():
    whole = teaching.fit(NAMES, factors(1000, 10))
    assert teaching.sampled(whole, teaching.sample_of(whole, "")) == "a sample of 400 of its 1,000 rows"
    assert not teaching.sampled(whole, whole)
