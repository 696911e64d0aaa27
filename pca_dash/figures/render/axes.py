"""The axes that several figures share."""

from typing import Any

import numpy as np

from pca_dash.core.model import Model
from pca_dash.figures.render import labels, theme
from pca_dash.figures.render.theme import Size
from pca_dash.tables.arrays import Array
from pca_dash.wording import short_names, shorten

ROW_HEIGHT = 15  # pixels for a name
LONGEST_NAME, CHARACTER_WIDTH = 26, 7


def component_axis(title: str, shown: int, size: Size) -> dict[str, Any]:
    room = max((size.width - theme.LEFT - theme.RIGHT) // (9 + 7 * len(str(shown))), 2)
    step = next(step for power in range(9) for step in np.array([1, 2, 5]) * 10**power if shown / step <= room)
    ticks = sorted({1, *range(step, shown + 1, step)} - ({1} if step == 2 else set()))
    pad = max(0.6, shown / 50)
    return theme.axis(
        title, range=[1 - pad, shown + pad], tickvals=ticks, showgrid=False, zeroline=False, fixedrange=True
    )


def share_axis(title: str, top: float) -> dict[str, Any]:
    return theme.axis(title, range=[0, top], tickformat=".1~%", fixedrange=True, nticks=6)


def named_axis(names: list[str], size: Size) -> tuple[dict[str, Any], dict[str, int]]:
    """A vertical axis of variables, naming as many as fit, and the margins that it needs."""
    step = -(-len(names) * (ROW_HEIGHT - 2) // max(size.height - theme.TOP - theme.BOTTOM, 1))
    said = list(short_names(names[::step], min(LONGEST_NAME, int(size.width / 2 / CHARACTER_WIDTH))).values())
    axis = theme.axis(
        tickvals=list(range(0, len(names), step)),
        ticktext=[theme.escape(name) + " " for name in said],
        range=[len(names) - 0.5, -0.5],
        showgrid=False,
        zeroline=False,
        fixedrange=True,
    )
    return axis, {
        "l": int(min(max(map(labels.width, said)) + 6, size.width / 2)),
        "r": theme.RIGHT,
        "t": theme.TOP,
        "b": theme.BOTTOM,
    }


def spectrum_axis(names: list[str], positions: Array, ends: list[float]) -> dict[str, Any]:
    """It runs as the columns do, which for wavenumbers is downwards."""
    unit = names[0].casefold()
    title = "Wavelength (nm)" if "nm" in unit else "Wavenumber" if "cm" in unit else "Place in the spectrum"
    ends = sorted(map(float, ends), reverse=bool(positions[0] > positions[-1]))
    return theme.axis(title, range=ends, fixedrange=True, zeroline=False, exponentformat="none")


def score_title(model: Model, component: int) -> str:
    share = model.shares[component]
    return f"{component_label(model, component)} ({f'{share:.1%}' if share >= 0.0005 else 'under 0.1%'})"


def component_label(model: Model, component: int, length: int = 32) -> str:
    return theme.escape(shorten(model.name(component), length))
