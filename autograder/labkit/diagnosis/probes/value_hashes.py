"""Hash values of any common type, to compare a student's intermediate values with the solution's."""

import numbers
import zlib
from collections import deque
from collections.abc import Collection
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ..snapshots import get_table_columns, has_copyable_attributes

MAX_DEPTH = 4
MAX_SAMPLE_COUNT = 60  # Of the items of a container, at its top level. Each deeper level has a quarter as many.
MAX_EXACT_BIT_COUNT = 1_000
UNKNOWN = "?"


def hash_object(value: object) -> str:
    """Return a short hash of `value` that ignores a float's last digits, or "" if its type is not supported.

    >>> hash_object([1, "a"]) == hash_object([1.0 + 1e-12, "a"]) != hash_object(["a", 1]), hash_object(len)
    (True, '')
    """
    try:
        description = _describe_value(value, depth=0)
    except Exception:  # A student's object can raise anything.
        return ""
    return "" if description == UNKNOWN else _hash_text(description)


def hash_binding(name: str, value_hash: str = "") -> str:
    """Return the hash that says that `name` has the value of `value_hash`, or without that, that `name` exists."""
    return _hash_text(f"{name}={value_hash}")


def _hash_text(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def _describe_value(value: Any, depth: int) -> str:
    """Return a text that is equal for equal values. A long container is described by a sample of its items."""
    if value is None or isinstance(value, bool | np.bool_):
        return str(value)
    if isinstance(value, str | bytes):
        return f"'{value!s}'"
    if isinstance(value, numbers.Integral):
        return str(value) if int(value).bit_length() <= MAX_EXACT_BIT_COUNT else hex(int(value))
    if isinstance(value, float | complex | np.number):
        return f"{value + 0:.7g}"  # The addition turns -0.0 into 0.0.
    if isinstance(value, range):
        return repr(value)
    if depth >= MAX_DEPTH:
        return UNKNOWN
    if isinstance(value, np.ndarray):
        return _describe_array(value, depth)
    if isinstance(value, pd.Index):
        return _describe_array(value.to_numpy(), depth)
    if isinstance(value, pd.Series | pd.DataFrame):
        columns = [value] if isinstance(value, pd.Series) else [column for _, column in value.items()]
        return "".join(_describe_array(part.to_numpy(), depth + 1) for part in (*value.axes, *columns))
    if isinstance(value, set | frozenset):
        return f"set{sorted(_describe_value(item, depth + 1) for item in value)}"
    if isinstance(value, dict):
        return f"dict{_describe_items(value.keys(), depth)}{_describe_items(value.values(), depth)}"
    if isinstance(value, list | tuple | deque):
        return type(value).__name__ + _describe_items(value, depth)
    if has_copyable_attributes(value):
        return _describe_value(get_table_columns(value) or vars(value), depth)
    return UNKNOWN


def _describe_array(array: np.ndarray, depth: int) -> str:
    items = np.asarray(array).ravel()
    if array.dtype.kind not in "biuf":
        return f"{array.shape}{_describe_items(items, depth)}"
    with np.errstate(all="ignore"):
        floats = np.nan_to_num(items.astype(float), nan=0.123, posinf=4.56, neginf=-4.56)
        weights = np.sqrt(np.arange(1, len(floats) + 1))  # These make the sums depend on the order.
        return f"{array.shape}{np.abs(floats) @ weights:.7g} {np.maximum(floats, 0) @ weights:.7g}"


def _describe_items(items: Collection[Any], depth: int) -> str:
    step = len(items) // max(MAX_SAMPLE_COUNT // 4**depth, 8) + 1
    return f"{len(items)}{[_describe_value(item, depth + 1) for item in islice(items, 0, None, step)]}"
