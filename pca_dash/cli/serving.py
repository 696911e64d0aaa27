"""`pca-dash`, which opens the dashboard."""

import os
from pathlib import Path

import click

from pca_dash.cli.terminal import HELP
from pca_dash.processors import usable_processors


@click.command(context_settings=HELP)
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--host", default="127.0.0.1", show_default=True, help="Address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), help="Port to listen on.  [default: 8050, or a free one]")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.version_option(package_name="pca-dash")
def serve(file: Path | None, host: str, port: int | None, no_browser: bool) -> None:
    """Open the PCA dashboard, on a table, a saved analysis or an example.

    \b
    Examples:
      pca-dash
      pca-dash measurements.xlsx
      pca-dash march.pca
      pca-dash fit measurements.csv         a summary in the terminal; see: pca-dash fit --help
      pca-dash project march.pca new.csv    new rows in a saved model; see: pca-dash project --help
    """
    # Threads of linear algebra wait for each other, and stall badly when the browser takes the core of one.
    os.environ.setdefault(
        "OPENBLAS_NUM_THREADS", os.environ.get("OMP_NUM_THREADS") or str(max(usable_processors() // 2, 1))
    )
    from pca_dash.web.local import serve_file

    serve_file(file, host, port, open_browser=not no_browser)
