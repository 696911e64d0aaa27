"""Checking options against their annotations, whether they come from a program, the command or an address."""

import re
from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields
from functools import cache
from numbers import Integral
from typing import Any, cast

from pca_dash.errors import InputError


class Checked:
    """A base for frozen dataclasses: each field is converted to its type, or refused. None means the default."""

    def __post_init__(self) -> None:
        for name, kind, default in _fields(cast(Any, type(self))):
            given = getattr(self, name)
            if type(given) is not type(default) or given != default:
                if isinstance(default, tuple) and isinstance(given, str | Integral):
                    given = (given,)
                object.__setattr__(self, name, default if given is None else _converted(name, kind, given))


def choices_of(*parts: Checked) -> dict[str, Any]:
    """The fields that differ from their defaults, by name."""
    return {
        name: getattr(part, name)
        for part in parts
        for name, _, default in _fields(cast(Any, type(part)))
        if getattr(part, name) != default
    }


def among(choices: Mapping[str, Any], kind: type[Checked]) -> dict[str, Any]:
    """Those that are fields of this kind."""
    return {name: choices[name] for name, _, _ in _fields(cast(Any, kind)) if name in choices}


@cache
def _fields(options: Any) -> list[tuple[str, Any, Any]]:
    return [
        (field.name, field.type, field.default if field.default_factory is MISSING else field.default_factory())
        for field in fields(options)
    ]


@cache
def _validator(kind: Any) -> Callable[[Any], Any]:
    # Imported here, since it takes 80 ms and the default options need no check.
    from pydantic import ConfigDict, TypeAdapter

    return TypeAdapter(kind | None, config=ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)).validate_python


def _converted(name: str, kind: Any, given: Any) -> Any:
    from pydantic import ValidationError

    try:
        return _validator(kind)(given)
    except ValidationError as error:
        fault = error.errors()[0]
        rule = re.sub(", (unable|got) .*", "", fault["msg"]).replace("Input", "It", 1)
        cause = fault.get("ctx", {}).get("error") or f"{rule}."
        raise InputError(f"{str(given)[:40]!r} is not a possible value for {name}. {cause}") from None
