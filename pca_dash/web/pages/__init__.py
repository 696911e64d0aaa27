"""One module or folder for each page. Pages never import each other."""

from pca_dash.web.context import Page
from pca_dash.web.pages import components, data, explore, learn, outliers, spectra_and_series
from pca_dash.web.state import State

PAGES = {module.PAGE.name: module.PAGE for module in (explore, components, outliers, data, learn)}
# What is in the layout only while it is needed, since each component on the page slows every callback.
PARTS = {page.name: page for page in (*PAGES.values(), spectra_and_series.PAGE) if page is not explore.PAGE}


def in_view(state: State) -> list[Page]:
    """The open page, and the cards that spectra and series add to Explore."""
    page = PAGES[state.place.page]
    return [page, spectra_and_series.PAGE] if page is explore.PAGE and state.options.is_ordered else [page]
