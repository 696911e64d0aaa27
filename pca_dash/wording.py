"""Small pieces of English shared by notes, errors and pages."""

from collections.abc import Sequence


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def listing(items: Sequence[object], most: int = 5, total: int | None = None) -> str:
    """'a, b and c', or 'a, b and 7 more'. `total` is for when `items` holds only the first few."""
    words = [str(item) for item in items[:most]]
    if rest := (len(items) if total is None else total) - len(words):
        words.append(f"{rest:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def shorten(text: str, length: int = 40) -> str:
    """Cut from the middle: long names often differ only at the start or the end."""
    text = " ".join(text.split())
    if len(text) <= length:
        return text
    tail = (length - 1) // 2
    return f"{text[: length - 1 - tail]}…{text[-tail:]}"


def figure(value: float) -> str:
    """A number for reading: about four digits, and no exponent at everyday sizes."""
    if value != value:
        return "–"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"
