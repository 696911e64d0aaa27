"""One module or folder for each page. Pages never import each other."""

from pca_dash.web.pages import explore

PAGES = {page.name: page for page in (explore.PAGE,)}
