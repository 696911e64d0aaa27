"""One module or folder for each page. Pages never import each other."""

from pca_dash.web.context import Page
from pca_dash.web.pages import (
    components,
    data,
    explore,
    figure_dialog,
    groups,
    learn,
    outliers,
    recent,
    saved_model,
    spectra_and_series,
)
from pca_dash.web.state import State

TABS = [module.PAGE for module in (explore, components, groups, outliers, data, learn)]
FIGURES = {name: drawing for page in (*TABS, spectra_and_series.PAGE) for name, drawing in page.figures.items()}
_HOMES = dict.fromkeys(FIGURES, explore.PAGE.name) | {name: page.name for page in TABS for name in page.figures}
PAGES = {page.name: page for page in (*TABS, figure_dialog.page(FIGURES, _HOMES), recent.PAGE, saved_model.PAGE)}
# What is in the layout only while it is needed, since each component on the page slows every callback.
PARTS = {page.name: page for page in (*PAGES.values(), spectra_and_series.PAGE) if page is not explore.PAGE}


def in_view(state: State) -> list[Page]:
    """The open page, and the cards that spectra and series add to Explore."""
    page = PAGES[state.place.page]
    return [page, spectra_and_series.PAGE] if page is explore.PAGE and state.options.is_ordered else [page]
