"""What the browser sends, checked like any other input."""

import math
from typing import Any

import numpy as np

from pca_dash.errors import InputError
from pca_dash.figures.theme import Size
from pca_dash.web.scene import Browser, Event

MOST_EVENTS, MOST_CORNERS = 50, 5000


def read_message(message: Any, owner: str) -> tuple[str, list[Event], Browser]:
    """The address, what was done since, and the browser's own state."""
    try:
        zooms = {
            name: (str(zoom["plane"]), _numbers(zoom["window"], 4)) for name, zoom in message.get("zooms", {}).items()
        }
        browser = Browser(
            {name: _size(*_numbers(size, 2)) for name, size in message.get("sizes", {}).items()},
            {name: zoom for name, zoom in zooms.items() if zoom[1][0] < zoom[1][1] and zoom[1][2] < zoom[1][3]},
            {name: str(text)[:200] for name, text in message.get("searches", {}).items()},
            dict(message.get("shown", {})),
            bool(message.get("dark")),
            bool(message.get("patient")),
            owner,
        )
        events = [_event(event) for event in message.get("events", [])[:MOST_EVENTS]]
        return str(message["address"]), events, browser
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        raise InputError("The page sent a request that the server does not understand. Reload the page.") from None


def _numbers(values: Any, length: int) -> Any:
    numbers = tuple(map(float, values))
    if len(numbers) != length or not all(math.isfinite(number) for number in numbers):
        raise ValueError(values)
    return numbers


def _size(width: float, height: float) -> Size:
    return Size(int(min(max(width, 120), 4000)), int(min(max(height, 100), 3000)))


def _event(event: Any) -> Event:
    outline = event.get("outline")
    if outline is not None:
        outline = np.array([_numbers(corner, 2) for corner in outline[:: len(outline) // MOST_CORNERS + 1]])
    units = _numbers(event.get("units", (1, 1)), 2)
    if min(units) <= 0 or (outline is not None and not len(outline)):
        raise ValueError(event)
    at = _numbers(event["at"], 2) if "at" in event else None
    return Event(
        str(event["target"]),
        event.get("value"),
        outline,
        at,
        units,
        int(event.get("panel", 0)),
        bool(event.get("adding")),
    )
