"""Small pieces of English shared by notes, errors and pages."""

import re
from collections.abc import Sequence
from itertools import takewhile


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def when(condition: object, text: str) -> str:
    """Words that are said only sometimes."""
    return text if condition else ""


def listing(items: Sequence[object], most: int = 5, total: int | None = None) -> str:
    """'a, b and c', or 'a, b and 7 more'. `total` is for when `items` holds only the first few."""
    words = [str(item) for item in items[:most]]
    if rest := (len(items) if total is None else total) - len(words):
        words.append(f"{rest:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def shorten(text: str, length: int = 40, among: Sequence[str] = ()) -> str:
    """Cut what it shares with the names it is `among`, and then its middle."""
    if len(text) > length and among:
        return short_names([text, *among], length)[text]
    text = " ".join(text.split())
    if len(text) <= length:
        return text
    tail = (length - 1) // 2
    return f"{text[: length - 1 - tail]}…{text[-tail:]}"


def short_names(names: Sequence[str], length: int) -> dict[str, str]:
    """Each name, shortened by what it shares with the other long ones, so that they stay different."""
    long = [name for name in dict.fromkeys(names) if len(name) > length]
    short = {name: shorten(name, length) for name in names}
    short |= {name: shorten(rest, length) for name, rest in zip(long, without_shared(long), strict=True)}
    alike: dict[str, list[str]] = {}
    for name in long:
        alike.setdefault(short[name], []).append(name)
    for group in (group for group in alike.values() if len(group) > 1):
        if len(group) < len(long):
            short |= short_names(group, length)
        else:  # they differ only in their middles, in more than one place
            rests = enumerate(zip(group, without_shared(group), strict=True), 1)
            short |= {name: f"{shorten(rest, length - 4)} ({number})" for number, (name, rest) in rests}
    return short


def without_shared(names: Sequence[str]) -> list[str]:
    """Each without the whole words that all begin or end with, as long as each keeps one."""
    parts = [re.findall(r"[^\W_]+|.", name) for name in names]
    start, end = _shared(parts), _shared([words[::-1] for words in parts])
    spare = max(min(map(len, parts), default=0) - 1, 0)  # one name may be another with a word put in
    start, end = min(start, spare), min(end, spare - min(start, spare))
    return ["".join(words[start : len(words) - end]) for words in parts] if len(names) > 1 else list(names)


def _shared(names: list[list[str]]) -> int:
    return len(list(takewhile(lambda words: len(set(words)) == 1, zip(*names, strict=False))))


def percent(share: float) -> str:
    """In whole percent, but never none or all for what only comes near."""
    return "under 1%" if 0 < share < 0.005001 else "over 99%" if 0.994999 < share < 1 - 1e-9 else f"{share:.0%}"


def p_value(p: float) -> str:
    return "" if p != p else "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def figure(value: float) -> str:
    """A number for reading: about four digits, and no exponent at everyday sizes."""
    if value != value:
        return "–"
    return f"{value:,.0f}" if 9999.5 <= abs(value) < 1e9 else f"{value:.4g}"
