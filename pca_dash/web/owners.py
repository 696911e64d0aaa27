"""Who is asking. There are no accounts: a cookie marks the browser that uploaded a file."""

from urllib.parse import urlsplit

from flask import Response, request

from pca_dash.web.security import LOOPBACK
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.storage.uploads import NO_OWNER

COOKIE, YEAR = "pca-dash-owner", 365 * 86400
PROXY_HEADERS = "Forwarded", "X-Forwarded-For", "X-Real-IP"


def is_at_own_computer(tables: OpenTables) -> bool:
    """A request that a proxy passes on comes in on loopback too, but may be anyone's."""
    is_direct = urlsplit(request.headers.get("Origin", "//localhost")).hostname in LOOPBACK
    return tables.is_personal and is_direct and not any(name in request.headers for name in PROXY_HEADERS)


def owner_of_request(tables: OpenTables) -> str | None:
    """None if this browser has uploaded nothing yet."""
    return NO_OWNER if is_at_own_computer(tables) else request.cookies.get(COOKIE) or None


def mark_as_owner(response: Response, owner: str, path: str) -> None:
    is_secure = request.is_secure or request.headers.get("Origin", "").startswith("https:")
    response.set_cookie(COOKIE, owner, YEAR, path=path, httponly=True, samesite="Strict", secure=is_secure)
