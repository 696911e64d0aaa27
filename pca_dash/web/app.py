"""The app factory."""

from pathlib import Path
from typing import Any

from dash import ClientsideFunction, Dash, Input, dcc

from pca_dash.web import frame
from pca_dash.web.guards import guard
from pca_dash.web.library import Library
from pca_dash.web.routes import PLOTLY_JS, routes

PACKAGE = Path(__file__).parents[1]
ASSETS = PACKAGE / "assets" if (PACKAGE / "assets").is_dir() else PACKAGE.parent / "assets"  # a wheel, or a checkout
INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<meta name="color-scheme" content="light dark"><title>{%title%}</title>{%favicon%}{%css%}</head>
<body>
<input type="file" id="table-file" hidden><input type="file" id="rows-file" hidden>
{%app_entry%}{%config%}{%scripts%}{%renderer%}
</body>
</html>"""


def create_app(library: Library, hosts: set[str], *, compress: bool = False, framed: bool = False) -> Dash:
    prefix = library.settings.root
    app = Dash(
        __name__,
        title="PCA Dash",
        update_title=None,
        index_string=INDEX,
        assets_folder=str(ASSETS),
        external_scripts=[prefix + PLOTLY_JS],
        url_base_pathname=prefix,
        compress=compress,
        enable_mcp=False,
        shared_storage=None,
        add_log_handler=False,
    )
    app.layout = layout = frame.layout(prefix)
    app.clientside_callback(ClientsideFunction("pca", "onControl"), _inputs(layout))
    app.server.register_blueprint(routes(library, prefix), url_prefix=prefix.rstrip("/"))
    # Health checks come to the root as well as through the prefix.
    for path in {"/healthz", f"{prefix}healthz"}:
        app.server.add_url_rule(path, f"health {path}", lambda: ("OK", {"Content-Type": "text/plain"}))
    guard(app, hosts, framed)
    library.sweep_for_ever()
    return app


def _inputs(layout: Any) -> list[Input]:
    """Every control reports to the page's script, which sends one request for whatever was done."""
    controls = [
        part
        for part in layout._traverse()
        if isinstance(part, dcc.Checklist | dcc.Dropdown | dcc.Input | dcc.RadioItems | dcc.Slider)
    ]
    searchable = [
        control for control in controls if isinstance(control, dcc.Dropdown) and getattr(control, "searchable", True)
    ]
    return [
        *(Input(control, "value") for control in controls),
        *(Input(control, "search_value") for control in searchable),
    ]
