"""What callbacks carry badly: uploads, downloads and plotly.js."""

import secrets
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from urllib.parse import quote

import plotly
from flask import Blueprint, Response, jsonify, redirect, request, send_file
from werkzeug import Response as BaseResponse

from pca_dash.errors import InputError, LimitError
from pca_dash.exports.figure_files import FORMATS, png_scale
from pca_dash.exports.files import Results
from pca_dash.figures.render import theme
from pca_dash.web.context import Context, Showing
from pca_dash.web.pages import FIGURES
from pca_dash.web.security import OWNER_COOKIE
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.storage.receiving import receive
from pca_dash.web.storage.uploads import log

PLOTLY_JS = f"plotly-{plotly.__version__}.js"
FIGURE_BYTES = 48 << 20
YEAR = 365 * 86400


def routes(tables: OpenTables, prefix: str) -> Blueprint:
    blueprint = Blueprint("pca_dash", __name__)

    def posted() -> Context:
        return Context.of(tables, Showing(address=request.form.get("address", "")))

    @blueprint.get(f"/{PLOTLY_JS}")
    def plotly_js() -> Response:
        return send_file(
            Path(plotly.__file__).parent / "package_data" / "plotly.min.js", "text/javascript", max_age=YEAR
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
        request.max_content_length = FIGURE_BYTES
        convert, mimetype = FORMATS[kind]
        with tables.heavy.turn():
            content = convert(request.files["drawn"].read(), posted().state.paper)
        return Response(content, mimetype=mimetype, headers={"Content-Disposition": "attachment"})

    @blueprint.post("/download/<name>")
    def download(name: str) -> BaseResponse:
        try:
            context = posted()
            with context.turn():
                state, panels = context.state, context.state.panels
                blocks = Results(
                    context.analysis,
                    state.view,
                    context.new_rows,
                    declined=panels.declined,
                    paper=state.paper,
                    cut=panels.cut,
                    intervals=panels.bootstrap,
                ).write(name)
        except InputError:
            # Back to the page, which says what is wrong.
            return redirect(f"{prefix}#{quote(request.form.get('address', '').partition('#')[2], '%&=+,@')}", 303)
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(tables.heavy.paced(blocks), headers=headers, mimetype="application/octet-stream")

    @blueprint.post("/upload")
    def upload() -> tuple[Response, int]:
        request.max_content_length = sys.maxsize  # the store has its own limit
        owner = request.cookies.get(OWNER_COOKIE) or secrets.token_urlsafe(24)
        name = PurePosixPath(request.args.get("name", "").replace("\\", "/")).name[:200] or "table"
        is_page = "page" in request.args  # a browser logs every 4xx as an error, which a refused file is not
        try:
            size = request.content_length or request.args.get("size", 0, int)
            tables.settings.check_size(size)
            tables.store.make_room(size)
            if "size" in request.args:  # the page asks first about a large file
                return jsonify({}), 200
            received = receive(
                tables, _blocks(), name, owner, must_fit=request.args.keys().isdisjoint(["rows", "sheet"])
            )
        except InputError as error:
            log.info("upload refused: %s", type(error).__name__)
            return jsonify(error=error.for_page), 200 if is_page else 413 if isinstance(error, LimitError) else 400
        problem = {"error": received.problem.for_page} if received.problem else {}
        response = jsonify(url=prefix + received.address, token=received.token, **problem)
        response.set_cookie(
            OWNER_COOKIE,
            owner,
            YEAR,
            path=prefix,
            httponly=True,
            samesite="Strict",
            secure=request.is_secure or request.headers.get("Origin", "").startswith("https:"),
        )
        return response, 422 if problem and not is_page else 200

    return blueprint


def _blocks() -> Iterator[bytes]:
    received = 0
    while block := request.stream.read(1 << 20):
        received += len(block)
        yield block
    if received < (request.content_length or 0):
        raise InputError("The upload was cut short. Try again.")
