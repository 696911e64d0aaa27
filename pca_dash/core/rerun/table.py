"""Reading the new table as the earlier one was read, and giving its columns the same roles."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from pca_dash.checking import choices_of
from pca_dash.core.options import Options
from pca_dash.errors import InputError, LimitError
from pca_dash.tables.columns import ROLE_OPTIONS, Role
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.reading import Reading
from pca_dash.tables.settled import Settled, role_of

WHERE_IT_LAY = "member", "sheet"
OF_ONE_FILE = "encoding", "separator", "skip", "header", "numbers", "zero_dashes"


def read_alike(
    then: Settled, read: Callable[[Reading], Dataset], given: Mapping[str, Any], dropped: list[str]
) -> tuple[Dataset, Reading]:
    """The reading that finds most of the earlier columns. The `given` choices hold in any case."""
    best: tuple[int, Dataset, Reading] | None = None
    refusal = None
    for reading in dict.fromkeys(replace(reading, **given) for reading in _readings(then)):
        try:
            dataset = read(reading)
        except LimitError:
            raise
        except InputError as error:
            refusal = error
            continue
        shared = len(dataset.columns.keys() & then.roles.keys())
        if not best or shared > best[0]:
            best = shared, dataset, reading
        if shared > len(then.roles) / 2:
            break
    if not best:
        raise refusal or InputError()
    _, dataset, reading = best
    lost = choices_of(then.asked).keys() - choices_of(reading).keys() - {"decimal", "marks_like", *given}
    dropped += [f"the choice of {name.replace('_', ' ')} for reading the file" for name in sorted(lost)]
    return dataset, reading


def _readings(then: Settled) -> Iterator[Reading]:
    """From the most faithful down. A decimal mark yields to proof in the new file."""
    was, marks = then.reading, then.reading.for_more_rows.marks_like
    reading = replace(then.asked, decimal=None, marks_like=marks, scale=was.scale, names=was.names)
    reading = replace(reading, transpose=was.transpose or then.asked.transpose)
    yield replace(reading, member=was.member, sheet=was.sheet)
    yield (reading := replace(reading, **dict.fromkeys(WHERE_IT_LAY)))  # type: ignore[arg-type]
    yield (reading := replace(reading.without_sample_names if was.transpose else reading, **dict.fromkeys(OF_ONE_FILE)))  # type: ignore[arg-type]
    yield replace(reading, transpose=False, names=None, samples=(), pivot=(), absent_as_zero=False)
    yield Reading()


def in_earlier_roles(then: Settled, dataset: Dataset, options: Options) -> Options:
    """A guess that would now go another way becomes a choice."""
    chosen = options.roles()
    drifted = {
        name: role
        for name, column in dataset.columns.items()
        if (role := then.roles.get(name)) and role_of(column) not in (None, role) and name not in chosen
        if column.slot >= 0 or role not in (Role.VARIABLE, Role.SUPPLEMENTARY)
        if not (options.label and Role.LABEL in (role, column.role))
    }
    return with_roles(options, drifted)


def with_roles(options: Options, roles: Mapping[str, Role]) -> Options:
    """These columns lose any other role."""
    lists: dict[str, Any] = {
        option: [
            *(name for name in getattr(options, option) if name not in roles),
            *(name for name in roles if roles[name] is role),
        ]
        for option, role in ROLE_OPTIONS.items()
    }
    kept_label = None if options.label in roles else options.label
    return replace(options, label=next((name for name in roles if roles[name] is Role.LABEL), kept_label), **lists)
