"""Convert dataclasses to and from JSON, with their field names as keys and their annotations as the schema."""

import hashlib
import json
from functools import cache
from types import GenericAlias
from typing import Any, TypeVar

from pydantic import ConfigDict, TypeAdapter

T = TypeVar("T")


def to_json(record: object) -> str:
    """Return the JSON text of the dataclass instance `record`."""
    # Pydantic's own JSON writer would turn a NaN, which an answer key may hold, into null.
    (data,) = _get_adapter(GenericAlias(list, type(record))).dump_python([record])
    return json.dumps(data)


def from_json(record_type: type[T], text: str) -> T:
    """Parse `text` as an instance of `record_type`.

    Raises ValidationError at a key, at any depth, that is not a field. Otherwise a renamed field would take its
    default, and the next write would drop the stored value.
    """
    records: list[T] = _get_adapter(GenericAlias(list, record_type)).validate_python([json.loads(text)])
    return records[0]


@cache
def _get_adapter(list_type: Any) -> TypeAdapter[Any]:
    """Pydantic takes no config for a bare dataclass, but applies that of a list to every dataclass inside it."""
    return TypeAdapter(list_type, config=ConfigDict(extra="forbid"))


def compute_digest(*parts: object) -> str:
    """Return 32 hexadecimal digits that identify the JSON values `parts`. Stored ids depend on the algorithm."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
