"""The figure that shows how ordered data run: the spectra, or a series' scores over time."""

from pca_dash.figures.over_time import draw_over_time
from pca_dash.figures.render.row_style import RowStyle
from pca_dash.figures.render.theme import Figure, Size
from pca_dash.figures.spectra import Spectra


def draw_course(style: RowStyle, size: Size, as_read: bool = False) -> Figure:
    return Spectra.of(style, size, as_read).figure() if style.model.key.is_spectral else draw_over_time(style, size)
