"""Figures of a given size, and their files."""

import base64
import io
import re

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import pca_dash
from pca_dash.core.diagnostics import bootstrap
from pca_dash.exports import figure_files
from pca_dash.exports.files import Results
from pca_dash.figures.biplot import Biplot
from pca_dash.figures.distances import draw_distances
from pca_dash.figures.heat_map import draw_heat_map
from pca_dash.figures.paper import Paper
from pca_dash.figures.render import callouts
from pca_dash.figures.render.row_style import RowStyle
from pca_dash.figures.render.theme import Size
from pca_dash.figures.view import View
from pca_dash.web.storage.scratch import Scratch
from pca_dash.web.storage.shared_work import SharedWork
from tests.tables import factors, orchard

COLUMN = {"width": 89, "height": 70, "font": 7}
SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 9 7">{}</svg>'


@pytest.mark.parametrize("legend", ["right", "top", "bottom", "none"])
def test_the_size_includes_title_and_legend_and_the_axes_stay_equal(wine, legend):
    layout = pca_dash.figures.scores(pca_dash.fit(wine), **COLUMN, legend=legend, title="Wine " * 15).layout
    assert layout.font.size * 89 / layout.width * 72 / 25.4 == pytest.approx(7, abs=0.02)
    width, height = layout.width - layout.margin.l - layout.margin.r, layout.height - layout.margin.t - layout.margin.b
    assert np.ptp(layout.xaxis.range) / width == pytest.approx(np.ptp(layout.yaxis.range) / height)
    assert layout.showlegend == (legend != "none")


def test_greyscale_has_no_colour_and_tells_groups_by_shape(wine):
    figure = pca_dash.figures.biplot(pca_dash.fit(wine), palette="grey")
    assert all(len(set(bytes.fromhex(colour))) == 1 for colour in re.findall(r'"#(\w{6})"', figure.to_json()))
    assert len({trace.marker.symbol[0] for trace in figure.data[:3]}) == 3


def test_too_small_a_figure_is_refused(wine):
    with pytest.raises(pca_dash.InputError, match="too little room"):
        pca_dash.figures.scores(pca_dash.fit(wine), width=40, font=12)


def test_the_report_survives_a_size_that_is_too_small(wine):
    assert b"Scree" in b"".join(Results(pca_dash.fit(wine), paper=Paper(width=30, height=30)).write("report.html"))


def test_the_command_styles_the_report(wine, save, command, tmp_path):
    command("fit", save(wine.to_csv(index=False)), "--out", tmp_path / "out", "--figure", "title=My <wine>")
    assert "My &lt;wine&gt;" in (tmp_path / "out" / "report.html").read_text()


def test_files_have_their_true_size():
    paper, drawn = Paper(**COLUMN, dpi=600), SVG.format("<text>a</text>").encode()
    assert b'width="89mm" height="70mm"' in figure_files.as_svg(drawn, paper)
    box = re.search(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)", figure_files.as_pdf(drawn, paper))
    assert [round(float(side) / 72 * 25.4) for side in box.groups()] == [89, 70]
    Image.new("RGB", (3, 2)).save(png := io.BytesIO(), "png")
    saved = Image.open(io.BytesIO(figure_files.as_png(base64.b64encode(png.getvalue()), paper)))
    assert (round(saved.info["dpi"][0]), saved.load()[0, 0]) == (600, (0, 0, 0))


@pytest.mark.parametrize("inside", ['<image xlink:href="picture.png"/>', "<script/>", "<g>", '<use href="#a"/>'])
def test_only_what_plotly_draws_is_converted(inside):
    with pytest.raises(pca_dash.InputError, match="no figure"):
        figure_files.as_pdf(SVG.format(inside).encode(), Paper())


def test_a_wild_row_stands_named_at_the_edge():
    table = factors(200, 8)
    table[17, 2] += 25
    model = pca_dash.fit(table, standardise=False).model
    drawn = draw_distances(RowStyle(model, View()), 3, Size())
    assert drawn["layout"]["yaxis"]["range"][1] < 30
    assert drawn["data"][-1]["text"][0].startswith("row 18: T² ")


def test_the_heat_map_names_each_of_its_rows_and_its_measure():
    layout = draw_heat_map(pca_dash.fit(factors(60, 17)).model, 3, "cos2", Size(400, 240))["layout"]
    assert len(layout["yaxis"]["ticktext"]) == layout["yaxis"]["range"][0] + 0.5
    assert layout["xaxis"]["title"]["text"] == "cos² on each PC, 12 of 17 variables"


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")  # in pandas
def test_workbook_text_that_looks_like_an_escape():
    table = orchard().assign(tree=[f"_x004{row % 10}_ {row}" for row in range(24)]).rename(columns={"tilt": "_x0041_"})
    book = io.BytesIO(b"".join(Results(pca_dash.fit(table)).write("results.xlsx")))
    sheets = pd.read_excel(book, None, engine="calamine")
    assert (list(sheets["scores"].tree), list(sheets["reconstruction"])[-1]) == (list(table.tree), "_x0041_")


def test_the_report_has_every_component_and_the_new_rows():
    table = factors(80, 14)
    analysis = pca_dash.fit(table, components=12)
    report = b"".join(Results(analysis, new=analysis.place(table[:5] * 9)).write("report.html")).decode()
    assert ("<th>PC12</th>" in report, "Oddest new rows" in report) == (True, True)


def test_workers_share_the_bootstrap(tmp_path):
    workers = [pca_dash.fit(factors(50, 5)).model for _ in range(3)]
    shared = SharedWork(tmp_path / "job", Scratch(tmp_path / "scratch"))
    done = [bootstrap.advance(workers[step % 2], 2, shared) for step in range(bootstrap.INSTALMENTS)]
    assert done == [(step + 1) / bootstrap.INSTALMENTS for step in range(bootstrap.INSTALMENTS)]
    next((tmp_path / "job").iterdir()).write_bytes(b"damaged")
    together, alone = bootstrap.intervals(workers[0], 2, shared), bootstrap.intervals(workers[2], 2)
    np.testing.assert_array_equal(together.loadings, alone.loadings)


def test_on_paper_every_arrow_is_named_clear_of_the_others(wine):
    analysis = pca_dash.fit(wine)
    arrows = Biplot.of(RowStyle(analysis.model, View()), Size(396, 290)).arrows
    shafts = np.linspace(0, arrows.tips, 60).reshape(-1, 2)
    placed, boxes = callouts.place(arrows.tips, arrows.names, shafts, arrows.viewport)
    assert len(placed) == 13
    assert not (np.abs(arrows.viewport.pixels(shafts)[:, None] - boxes[:, 0]) < boxes[:, 1]).all(2).any()


def test_a_group_without_a_far_row_is_in_the_legend():
    values = factors(12_000, 4)
    is_central = np.abs(values - values.mean(0)).max(1) < values.std()
    figure = pca_dash.figures.scores(pca_dash.fit(pd.DataFrame(values).assign(kind=np.where(is_central, "in", "out"))))
    assert [trace.name for trace in figure.data if trace.showlegend and len(trace.x)] == ["in", "out"]


def test_in_grey_the_heat_map_keeps_the_sign(wine):
    cells = draw_heat_map(pca_dash.fit(wine).model, 3, "loadings", Size(), is_grey=True)["data"][0]
    assert (len(cells["colorscale"]), cells["zmin"]) == (2, -cells["zmax"])
