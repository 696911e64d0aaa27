"""The app factory."""

import mimetypes
from pathlib import Path

from dash import Dash

from pca_dash.web import change
from pca_dash.web.components import frame, graphs
from pca_dash.web.pages import PAGES, PARTS
from pca_dash.web.routes import PLOTLY_JS, routes
from pca_dash.web.security import HEALTH, guard
from pca_dash.web.storage.open_tables import OpenTables

PACKAGE = Path(__file__).parents[1]
ASSETS = PACKAGE / "assets" if (PACKAGE / "assets").is_dir() else PACKAGE.parent / "assets"  # a wheel, or a checkout
# Windows' registry may give other types, for which a browser that is told not to sniff would refuse the files.
ASSET_TYPES = {".js": "text/javascript", ".css": "text/css"}
INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<meta name="color-scheme" content="light dark"><title>{%title%}</title>{%favicon%}{%css%}</head>
<body>
<input type="file" id="table-file" hidden><input type="file" id="rows-file" hidden>
<input type="file" id="sheet-file" hidden><input type="file" id="replacement-file" hidden>
{%app_entry%}{%config%}{%scripts%}{%renderer%}
</body>
</html>"""


def create_app(tables: OpenTables, hosts: set[str], *, compress: bool = False, framed: bool = False) -> Dash:
    for suffix, kind in ASSET_TYPES.items():
        mimetypes.add_type(kind, suffix)
    prefix = tables.settings.root
    app = Dash(
        __name__,
        title="PCA Dash",
        update_title=None,
        index_string=INDEX,
        assets_folder=str(ASSETS),
        external_scripts=[prefix + PLOTLY_JS],  # dcc.Graph would ask for it only once the layout is there
        url_base_pathname=prefix,
        compress=compress,
        suppress_callback_exceptions=True,  # pages come and go
        enable_mcp=False,
        shared_storage=None,
        add_log_handler=False,
    )
    pages = (PAGES | PARTS).values()
    app.layout = frame.layout(prefix)
    for register in (change.register, frame.register, graphs.register, *(page.register for page in pages)):
        register(app, tables)
    app.server.register_blueprint(routes(tables, prefix), url_prefix=prefix.rstrip("/"))
    # Health checks come to the root as well as through the prefix.
    for path in {"/healthz", f"{prefix}healthz"}:
        app.server.add_url_rule(path, HEALTH, _healthy)
    guard(app, hosts, framed)
    tables.sweep_for_ever()
    return app


def _healthy() -> tuple[str, dict[str, str]]:
    return "OK", {"Content-Type": "text/plain"}
