"""The dashboard on one's own computer: from the command line, a script or a notebook."""

import ipaddress
import logging
import math
import secrets
import socket
import sys
import threading
import webbrowser
from pathlib import Path
from typing import Any

import waitress

from pca_dash.core.analysis import Analysis
from pca_dash.errors import InputError
from pca_dash.settings import MB, Settings
from pca_dash.tables.reading import Reading
from pca_dash.web.app import create_app
from pca_dash.web.state import State
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.storage.receiving import receive
from pca_dash.web.storage.uploads import NO_OWNER, TOKEN_BYTES

USUAL_PORT = 8050


def serve_file(file: Path | None, host: str, port: int | None, open_browser: bool) -> None:
    (server, root, tables), address = _server(host, port), ""
    if file is not None:
        try:
            with file.open("rb") as source:
                address = receive(
                    tables,
                    iter(lambda: source.read(1 << 20), b""),
                    file.name,
                    NO_OWNER if tables.is_personal else secrets.token_hex(),
                ).address
        except OSError as error:
            raise InputError(f"Cannot open {file.name!r}: {error.strerror}. Check the path.") from None
    _run(server, root + address, open_browser)


def explore(analysis: Analysis | None, port: int) -> Any:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    in_notebook = hasattr(shell, "kernel")
    (server, root, tables), state = _server("127.0.0.1", port, framed=in_notebook), State()
    if analysis is not None:
        token = secrets.token_urlsafe(TOKEN_BYTES)
        tables.lent[token] = analysis.dataset
        state = State.of(Reading(), analysis.options, analysis.presentation).changed({"d": token})
    if not in_notebook:
        return _run(server, root + state.address(str), open_browser=True)
    threading.Thread(target=server.run, daemon=True).start()
    return sys.modules["IPython"].display.IFrame(root + state.address(str), width="100%", height=780)


def _server(host: str, port: int | None, framed: bool = False) -> tuple[Any, str, OpenTables]:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a request has to wait
    listener, hosts = _listen(host, port), Settings.from_environment().host_names
    address, port = listener.getsockname()[:2]
    is_loopback = ipaddress.ip_address(address).is_loopback
    is_personal = is_loopback and not hosts  # with host names, it is meant to be reached through a proxy
    defaults = {"keep_days": math.inf} if is_personal else {}
    tables = OpenTables(Settings.from_environment(**defaults), personal=is_personal)
    tables.store.space.check()
    # Refusing other names stops a web page from reaching this server by pointing its own name at it.
    app = create_app(tables, hosts | ({host.lower()} if is_loopback else set()), framed=framed)
    server = waitress.create_server(
        app.server,
        sockets=[listener],
        threads=16,
        clear_untrusted_proxy_headers=False,  # they are trusted for nothing, but show that a proxy is in front
        recv_bytes=1 << 20,
        max_request_body_size=int(tables.settings.max_file_mb * MB) * 2 + (10 << 20),
    )
    name = "127.0.0.1" if ipaddress.ip_address(address).is_unspecified else f"[{host}]" if ":" in host else host
    return server, f"http://{name}:{port}{tables.settings.root}", tables


def _listen(host: str, port: int | None) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise InputError(
            f"Cannot listen on {host}:{port} ({error.strerror}). Choose another --port or --host."
        ) from None


def _run(server: Any, url: str, open_browser: bool) -> None:
    print(f"PCA Dash is at {url}  (Ctrl+C stops it)", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    server.run()
