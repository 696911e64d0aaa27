"""The server's own addresses, beside those of Dash."""

import secrets
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

import orjson
import plotly
from flask import Blueprint, Response, redirect, request, send_file
from werkzeug import Response as BaseResponse

from pca_dash.errors import InputError, LayoutError, LimitError
from pca_dash.web import exporting, intake, migration, update
from pca_dash.web.gate import BusyError
from pca_dash.web.library import Library
from pca_dash.web.messages import read_message
from pca_dash.web.scene import Event, Scene
from pca_dash.web.state import State
from pca_dash.web.store import GoneError, log

OWNER_COOKIE = "pca-dash-owner"
PLOTLY_JS = f"plotly-{plotly.__version__}.js"
MESSAGE_BYTES = 8 << 20
YEAR = 365 * 86400


def reply(content: dict[str, Any], status: int = 200) -> Response:
    return Response(orjson.dumps(content), status, mimetype="application/json")


def routes(library: Library, prefix: str) -> Blueprint:
    blueprint = Blueprint("pca_dash", __name__)

    def scene_of(message: Any) -> tuple[Scene, list[Event]]:
        address, events, browser = read_message(message, request.cookies.get(OWNER_COOKIE, ""))
        return Scene(
            State.parse(migration.upgraded(address, library), library.store.load_text), browser, library
        ), events

    def posted() -> Any:
        request.max_content_length = MESSAGE_BYTES
        return request.get_json(silent=True)

    @blueprint.get(f"/{PLOTLY_JS}")
    def plotly_js() -> Response:
        return send_file(
            Path(plotly.__file__).parent / "package_data" / "plotly.min.js", "text/javascript", max_age=YEAR
        )

    @blueprint.post("/view")
    def view() -> Response:
        try:
            return reply(update.respond(*scene_of(posted())))
        except InputError as error:
            # The user's mistake is an ordinary answer for the page, and no failure of the request.
            return reply({"error": error.for_page, "gone": isinstance(error, GoneError)})

    @blueprint.post("/identify")
    def identify() -> Response:
        scene, events = scene_of(posted())
        return reply({"lines": [line for event in events[:1] for line in update.identify(scene, event)]})

    @blueprint.post("/figure/<name>")
    def figure(name: str) -> Response:
        return Response(exporting.for_paper(scene_of(posted())[0], name), mimetype="application/json")

    @blueprint.post("/download/<name>")
    def download(name: str) -> BaseResponse:
        address = request.form.get("address", "")
        try:
            scene = scene_of({"address": address})[0]
            with library.heavy.turn(scene.dataset):
                blocks = exporting.results(scene).write(name)
        except InputError:
            # Back to the page, which says what is wrong.
            return redirect(f"{prefix}#{quote(address.partition('#')[2], '%&=+,@')}", 303)
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(library.heavy.paced(blocks), headers=headers, mimetype="application/octet-stream")

    @blueprint.post("/upload")
    def upload() -> Response:
        owner = request.cookies.get(OWNER_COOKIE) or secrets.token_urlsafe(24)
        name = PurePosixPath(request.args.get("name", "").replace("\\", "/")).name[:200] or "table"
        is_page = "page" in request.args  # a browser logs every 4xx as an error, which a refused file is not
        try:
            size = request.content_length or request.args.get("size", 0, int)
            library.settings.check_size(size)
            library.store.make_room(size)
            if "size" in request.args:  # the page asks first about a large file
                return reply({})
            received = intake.receive(library, _blocks(), name, owner, must_fit="rows" not in request.args)
        except InputError as error:
            log.info("upload refused: %s", type(error).__name__)
            return reply({"error": error.for_page}, 200 if is_page else 413 if isinstance(error, LimitError) else 400)
        answer: dict[str, Any] = {"url": prefix + received.address, "token": received.token}
        if received.problem:
            answer |= {"error": received.problem.for_page, "fixable": isinstance(received.problem, LayoutError)}
        response = reply(answer, 422 if received.problem and not is_page else 200)
        response.set_cookie(
            OWNER_COOKIE,
            owner,
            YEAR,
            path=prefix,
            httponly=True,
            samesite="Strict",
            secure=request.is_secure or request.headers.get("Origin", "").startswith("https:"),
        )
        return response

    @blueprint.errorhandler(InputError)
    def refuse(error: InputError) -> Response:
        return reply({"error": error.for_page}, 400)

    @blueprint.errorhandler(BusyError)
    def put_off(_: BusyError) -> Response:
        log.warning("too many heavy jobs")
        return reply({"error": "The server is busy with other large tables. Try again in a moment."}, 429)

    return blueprint


def _blocks() -> Iterator[bytes]:
    received = 0
    while block := request.stream.read(1 << 20):
        received += len(block)
        yield block
    if received < (request.content_length or 0):
        raise InputError("The upload was cut short. Try again.")
