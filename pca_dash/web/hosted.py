"""The dashboard behind a WSGI server, for a team or a class."""

import logging
import tempfile

from flask import Flask

from pca_dash.settings import Settings
from pca_dash.web.app import create_app
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.storage.priority import with_a_thread_for_each_request


def create_server() -> Flask:
    logging.basicConfig(format="%(asctime)s [%(process)d] %(levelname)s %(message)s")
    logging.getLogger("pca_dash").setLevel(logging.INFO)
    settings = Settings.from_environment()
    tables = OpenTables(settings, shared=True)
    if tables.store.space.check():
        # Archives are unpacked on the volume, which has a quota and is swept, and may be the only writable place.
        tempfile.tempdir = str(tables.store.space.scratch.folder())
    server: Flask = create_app(tables, settings.host_names, compress=True).server
    server.wsgi_app = with_a_thread_for_each_request(server.wsgi_app)  # type: ignore[method-assign, assignment]
    return server
