"""The route that files are streamed to."""

import secrets
import sys
from collections.abc import Iterator
from pathlib import PurePosixPath

from flask import Blueprint, Response, jsonify, request

from pca_dash.errors import InputError, LimitError
from pca_dash.web.owners import mark_as_owner, owner_of_request
from pca_dash.web.storage import priority
from pca_dash.web.storage.heavy_jobs import HEAVY_BYTES
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.storage.receiving import receive
from pca_dash.web.storage.space import log
from pca_dash.web.storage.upload_rate import UploadRate

FOR_THE_OPEN_ANALYSIS = {"rows", "sheet", "replacement"}  # which the action that takes them reads, or deletes


def register(blueprint: Blueprint, tables: OpenTables, prefix: str) -> None:
    rate = UploadRate(tables.settings.uploads_per_minute)

    def answered(owner: str) -> dict[str, str]:
        rate.admit(request.remote_addr or "")
        size = request.content_length or request.args.get("size", 0, int)
        tables.settings.check_size(size)
        tables.store.space.make_room(size)
        if "size" in request.args:  # the page asks first about a large file
            return {}
        if size > HEAVY_BYTES:
            priority.give_way()
        name = PurePosixPath(request.args.get("name", "").replace("\\", "/")).name[:200] or "table"
        if FOR_THE_OPEN_ANALYSIS & request.args.keys():
            return {"token": tables.store.add(_blocks(), name, owner)}
        token, address, problem = receive(tables, _blocks(), name, owner)
        return {"url": prefix + address, "token": token} | ({"error": problem.for_page} if problem else {})

    @blueprint.post("/upload")
    def upload() -> tuple[Response, int]:
        request.max_content_length = sys.maxsize  # the store has its own limit
        is_page = "page" in request.args  # a browser logs every 4xx as an error, which a refused file is not
        if (owner := owner_of_request(tables)) is None:
            owner = secrets.token_urlsafe(24)
        try:
            response = jsonify(answer := answered(owner))
        except InputError as error:
            log.info("upload refused: %s", type(error).__name__)
            return jsonify(error=error.for_page), 200 if is_page else 413 if isinstance(error, LimitError) else 400
        finally:
            while is_page and request.stream.read(1 << 20):  # a browser reads no answer until it has sent all
                pass
        if owner and answer:
            mark_as_owner(response, owner, prefix)
        return response, 422 if "error" in answer and not is_page else 200


def _blocks() -> Iterator[bytes]:
    received = 0
    while block := request.stream.read(1 << 20):
        received += len(block)
        yield block
    if received < (request.content_length or 0):
        raise InputError("The upload was cut short. Try again.")
