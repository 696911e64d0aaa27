"""What callbacks carry badly: downloads and plotly.js. Uploads are in `upload_route.py`."""

import io
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import quote

import plotly
from flask import Blueprint, Response, redirect, request, send_file
from werkzeug import Response as BaseResponse
from werkzeug.formparser import parse_form_data
from werkzeug.http import dump_options_header

from pca_dash.core.saving import writer
from pca_dash.errors import InputError
from pca_dash.exports import model_files
from pca_dash.exports.figure_files import FORMATS, png_scale
from pca_dash.exports.files import Results
from pca_dash.figures.render import theme
from pca_dash.web import upload_route
from pca_dash.web.components.export_menu import ANALYSIS_FILES
from pca_dash.web.context import Context, Showing
from pca_dash.web.pages import FIGURES
from pca_dash.web.storage.heavy_jobs import HEAVY_BYTES, is_heavy
from pca_dash.web.storage.open_tables import OpenTables

PLOTLY_JS = f"plotly-{plotly.__version__}.js"
FIGURE_BYTES = 48 << 20
CACHED_SECONDS = 365 * 86400  # its name has its version


def routes(tables: OpenTables, prefix: str) -> Blueprint:
    blueprint = Blueprint("pca_dash", __name__)
    upload_route.register(blueprint, tables, prefix)

    def posted() -> Context:
        return Context.of(tables, Showing(address=request.form.get("address", "")))

    @blueprint.get(f"/{PLOTLY_JS}")
    def plotly_js() -> Response:
        return send_file(
            Path(plotly.__file__).parent / "package_data" / "plotly.min.js", "text/javascript", max_age=CACHED_SECONDS
        )

    @blueprint.post("/figure/<name>")
    def figure(name: str) -> Response:
        """For the browser to draw: on white, with its legend, and the same size on any screen."""
        context = posted()
        if name not in FIGURES:
            raise InputError("There is no such figure.")
        scale = {"scale": png_scale(context.state.paper)} if request.form.get("format") == "png" else {}
        with context.turn():
            return Response(
                theme.to_json(context.on_paper(name, FIGURES[name].draw) | scale), mimetype="application/json"
            )

    @blueprint.post("/figure-file/<any(svg, pdf, png):kind>")
    def figure_file(kind: str) -> Response:
        # In memory, since the usual temporary file needs a disk with room.
        _, form, files = parse_form_data(request.environ, lambda **_: io.BytesIO(), max_content_length=FIGURE_BYTES)  # type: ignore[arg-type]
        paper = Context.of(tables, Showing(address=form.get("address", ""))).state.paper
        convert, mimetype = FORMATS[kind]
        with tables.heavy.turn((request.content_length or 0) > HEAVY_BYTES):
            content = convert(files["drawn"].read(), paper)
        return Response(content, mimetype=mimetype, headers={"Content-Disposition": "attachment"})

    @blueprint.post("/download/<name>")
    def download(name: str) -> BaseResponse:
        """With `ask`, only whether the server has a place for it now: a form could not try again."""
        with ExitStack() as held:
            try:
                context = posted()
                new = [context.new_rows.dataset] if context.new_rows else []
                is_large = is_heavy(*new, *([] if context.model_file else [context.dataset]))
                if is_large:
                    held.enter_context(tables.heavy.download())
                with tables.heavy.turn(is_large):
                    if "ask" in request.args:
                        return Response(status=204)
                    saved_as, blocks = _file(context, name)
            except InputError:
                # Back to the page, which says what is wrong.
                return redirect(f"{prefix}#{quote(request.form.get('address', '').partition('#')[2], '%&=+,@')}", 303)
            response = Response(
                tables.heavy.paced(blocks) if is_large else filter(None, blocks), mimetype="application/octet-stream"
            )
            response.headers["Content-Disposition"] = _as_attachment(saved_as)
            response.call_on_close(held.pop_all().close)
            return response

    return blueprint


def _file(context: Context, name: str) -> tuple[str, Iterable[bytes]]:
    new = context.new_rows
    if context.model_file:
        return name, model_files.write(name, context.model_file.model, new)
    if name in ANALYSIS_FILES:
        context.verify_files()
        has_data, stem = ANALYSIS_FILES[name].has_data, context.dataset.name.partition(".")[0]
        saved_as = f"{stem}-{name}" if stem else name
        return saved_as, writer.blocks(context.presented, has_data, new)
    return name, Results.of(context.presented, new).write(name)


def _as_attachment(name: str) -> str:
    """A name from a user's file is escaped, so that it stays a name."""
    escaped = quote(name, safe="")
    return dump_options_header(
        "attachment", {"filename": name} if escaped == name else {"filename*": f"UTF-8''{escaped}"}
    )
