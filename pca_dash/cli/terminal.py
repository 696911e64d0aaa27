"""What the commands print."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from pca_dash.wording import when

HELP = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """One line that rewrites itself, for a person at a terminal only."""

    def say(text: str) -> None:
        if sys.stderr.isatty():
            click.echo(f"\r\x1b[K{printable(text)}{when(text, ' ...')}", nl=False, err=True)

    try:
        yield say
    finally:
        say("")


def printable(text: str) -> str:
    """Users' text must not steer the terminal, or fail in its encoding."""
    encoding = sys.stdout.encoding or "utf-8"
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text).encode(encoding, "replace").decode(encoding)


def as_json(data: object) -> str:
    """In ASCII, which every terminal and pipe carries."""
    import orjson

    text = orjson.dumps(data, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    return text if text.isascii() else re.sub(r"[^\0-\x7f]+", lambda found: json.dumps(found[0])[1:-1], text)
