"""What every request must pass, and what every response carries."""

import traceback
from pathlib import Path
from urllib.parse import urlsplit

from dash import Dash
from flask import Response, jsonify, request
from werkzeug.exceptions import HTTPException

from pca_dash.errors import InputError
from pca_dash.web.storage.heavy_jobs import BusyError
from pca_dash.web.storage.space import log

LOOPBACK = {"localhost", "127.0.0.1", "::1"}
HEALTH = "health"  # the endpoint
MESSAGE_BYTES = 8 << 20  # of any request but an upload


def guard(app: Dash, hosts: set[str], framed: bool) -> None:
    """`hosts` are the names that the server answers to, besides loopback's; with none, it answers to any."""
    policy = "; ".join(
        [
            "default-src 'self'",
            f"script-src 'self' {' '.join(app.csp_hashes())}",
            "style-src 'self' 'unsafe-inline'",  # Plotly and Dash style their elements inline
            "img-src 'self' data: blob:",
            "object-src 'none'",
            "base-uri 'none'",
            "form-action 'self'",
            *([] if framed else ["frame-ancestors 'none'"]),
        ]
    )

    app.server.config["MAX_CONTENT_LENGTH"] = MESSAGE_BYTES

    def admit() -> tuple[Response, int] | None:
        if request.endpoint == HEALTH:  # a probe comes by the machine's address, and learns nothing
            return None
        if hosts and urlsplit(f"//{request.host}").hostname not in hosts | LOOPBACK:
            return jsonify(error="This server does not answer to that host name."), 403
        if request.method not in ("GET", "HEAD") and _is_foreign():
            return jsonify(error="Requests from other sites are refused."), 403
        return None

    def label(response: Response) -> Response:
        response.headers.update(
            {
                "Content-Security-Policy": policy,
                "Referrer-Policy": "same-origin",
                "X-Content-Type-Options": "nosniff",
                "Cross-Origin-Opener-Policy": "same-origin",
                "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
            }
        )
        if not framed:
            response.headers["X-Frame-Options"] = "DENY"
        if request.method == "POST":
            response.headers["Cache-Control"] = "no-store"
        return response

    app.server.before_request_funcs.setdefault(None, []).insert(0, admit)
    app.server.after_request(label)
    app.server.register_error_handler(Exception, _fail)


def _fail(error: Exception) -> tuple[Response, int]:
    if isinstance(error, HTTPException):
        return jsonify(error=f"{error.name}."), error.code or 500
    if isinstance(error, InputError):
        return jsonify(error=error.for_page), 400
    if isinstance(error, BusyError):
        log.warning("a request was put off: %s", error)
        answer = jsonify(error=f"{error} Try again in a moment.")
        answer.retry_after = 2
        return answer, 429
    return jsonify(error=logged(error)), 500


def logged(error: Exception) -> str:
    """Words for a fault of ours. The log gets the place and not the message, which may quote a user's data."""
    frames = traceback.extract_tb(error.__traceback__)
    places = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames[:-9:-1])
    log.error("%s at %s", type(error).__name__, places)
    return "Something went wrong on the server. Nothing was lost."


def _is_foreign() -> bool:
    """Browsers say where a request comes from. Programs say nothing, and act for no one but themselves."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2] != request.host
