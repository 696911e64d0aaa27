"""The templates of the report and the scripts."""

from importlib.metadata import version
from typing import Any

import jinja2

VERSION = version("pca-dash")
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("pca_dash.exports"),
    autoescape=jinja2.select_autoescape(["html.j2"]),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)


def render(name: str, /, **values: Any) -> bytes:
    return _TEMPLATES.get_template(f"{name}.j2").render(version=VERSION, **values).encode(errors="replace")
