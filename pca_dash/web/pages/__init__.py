"""One module or folder for each page. Pages never import each other."""

from pca_dash.web.pages import components, data, explore, learn, outliers

PAGES = {module.PAGE.name: module.PAGE for module in (explore, components, outliers, data, learn)}
