"""A name for every column, and no two alike."""

from collections import Counter, defaultdict
from itertools import accumulate

from pca_dash.tables.formats.grid import Row
from pca_dash.tables.notes import Note, Rank
from pca_dash.wording import listing


def _or_left(left: str, cell: str) -> str:
    """A merged cell is saved in its first column only."""
    return cell or left


def merged_names(main: Row, others: list[Row]) -> list[str]:
    """Other header rows serve to fill in missing names and to tell repeated ones apart."""
    names = main
    for other in others:
        names = [name or cell.strip("-") for name, cell in zip(names, other, strict=True)]
        groups = [group.split() for group in accumulate(other, _or_left)]
        twins = defaultdict(list)
        for place, name in enumerate(names):
            twins[name].append(place)
        for name, places in twins.items():
            shared = set.intersection(*(set(groups[place]) for place in places))
            for place in places if name else ():
                if telling := " ".join(word for word in groups[place] if word not in shared):
                    names[place] = f"{name} ({telling})"
    return names


def is_made_up(name: str) -> bool:
    """Whether it is such as a column without a name is given."""
    return name.removeprefix("Column ").isdigit() and not name.isdigit()


def distinct_names(names: list[str]) -> tuple[list[str], list[Note]]:
    """Number the columns that have no name, or the name of an earlier one."""
    if "" not in names and len(set(names)) == len(names):
        return names, []
    taken, seen, result, repeated = set(names), Counter[str](), [], []
    for place, given in enumerate(names):
        name = base = given or f"Column {place + 1}"
        seen[base] += 1
        if seen[base] > 1 or (not given and base in taken):
            while (name := f"{base} ({max(seen[base], 2)})") in taken:
                seen[base] += 1
            repeated.append(base)
        taken.add(name)
        result.append(name)
    text = f"Numbered the repeats of the column name {listing(list(dict.fromkeys(repeated)))}."
    return result, [Note(text, Rank.GUESS)] if repeated else []
