"""Convert a student's values to flat arrays of floats, and back."""

import numbers
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ....checks.values import MAX_ITEM_COUNT, hash_numbers

FloatArray = NDArray[np.float64]
MAX_CONVERTED_ITEM_COUNT = 1_000_000
MAX_ENTRY_COUNT = 24  # In an array of at most this size, each entry may be a statistic of its own.


def convert_to_array(value: Any) -> FloatArray | None:
    """Return the entries of `value` in row-major order, or None unless it is a container of finite numbers or is one.

    >>> convert_to_array([1, 2.5]), convert_to_array("1"), convert_to_array(True), convert_to_array([np.nan])
    (array([1. , 2.5]), None, None, None)
    """
    is_number_list = isinstance(value, list | tuple) and all(isinstance(item, numbers.Real) for item in value)
    if not is_number_list and not isinstance(value, numbers.Real | np.ndarray | pd.Series | pd.DataFrame):
        return None
    if getattr(value, "size", 1) > MAX_CONVERTED_ITEM_COUNT:
        return None
    array = np.asarray(value)
    if array.dtype.kind not in "fiu" or not array.size or not np.isfinite(array).all():
        return None
    return array.astype(float, copy=False).ravel()


def convert_to_vector(value: Any) -> FloatArray | None:
    """Return `value` as a flat array if it is one row or column of numbers that are not all equal, or else None."""
    array = convert_to_array(value)
    if array is None or array.size not in np.shape(value) or np.ptp(array) == 0:
        return None
    return array


def convert_to_number(value: Any) -> float | None:
    """Return `value` as a float if it has exactly one finite number, or else None."""
    array = convert_to_array(value)
    return float(array[0]) if array is not None and array.size == 1 else None


def hash_array(array: FloatArray) -> str:
    """Return `hash_numbers` of `array`. It is "" for an array that is too large for an answer key to have its hash."""
    return hash_numbers(array.tolist()) if array.size <= MAX_ITEM_COUNT else ""


def are_close(first: FloatArray, second: FloatArray) -> bool:
    """Return True if the flat arrays `first` and `second` are equal up to floating-point error."""
    if first.size != second.size:
        return False
    return bool(np.abs(first - second).max() <= 1e-6 * np.abs(second).max())


def replace_entries(value: Any, entries: FloatArray) -> Any:
    """Return an object with the type, shape and labels of `value` that holds the flat array `entries`."""
    array = entries.reshape(np.shape(value))
    if isinstance(value, pd.Series):
        return pd.Series(array, value.index, name=value.name)
    if isinstance(value, pd.DataFrame):
        return pd.DataFrame(array, value.index, value.columns)
    if isinstance(value, list | tuple):
        return array.tolist()
    return array[()]  # A scalar if `array` has no axis.
