"""Typed values as JSON, and back. What is read is checked against the annotations, and nothing in it is run."""

from functools import cache
from typing import Any, cast

import numpy as np


class AsLists:
    """Annotates an array, which is stored as nested lists with null for NaN."""

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> Any:
        from pydantic_core import core_schema

        listed = core_schema.plain_serializer_function_ser_schema(lambda array: np.asarray(array).tolist())
        return core_schema.no_info_plain_validator_function(_as_array, serialization=listed)


def _as_array(lists: object) -> Any:
    array = np.array(lists)
    return array if array.dtype.kind in "bif" else array.astype(float)


@cache
def adapter(kind: Any) -> Any:
    from pydantic import TypeAdapter  # it takes 80 ms to import

    return TypeAdapter(kind)


def to_json(value: object) -> bytes:
    return bytes(adapter(cast(Any, type(value))).dump_json(value))


def from_json[T](kind: type[T], content: bytes) -> T:
    """Raises ValueError or TypeError if it is anything else."""
    value: T = adapter(cast(Any, kind)).validate_json(content)
    return value
