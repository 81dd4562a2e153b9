"""Substitute the expected value for a wrong answer, as the same kind of object that the student's code made.

The later cells then run on a correct value, which shows whether their own code is right.
"""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

from .comparison import Comparison
from .values import Item, NormalizedValue, normalize_value

MAX_CONTAINER_SIZE = 10_000  # A longer list or dictionary is data, and not a collection of results.


def substitute_expected_value(
    variables: dict[str, Any], name: str, expected: NormalizedValue, related_names: Sequence[str]
) -> None:
    """Replace the answer `name` in `variables` by `expected`.

    The wrong entries are also corrected in each of `related_names`: a number, a container or a table's column that
    holds them, or a function that returns one of these.
    """
    corrector = _EntryCorrector(normalize_value(variables.get(name)), expected)
    for related_name in related_names:
        if corrector.corrections and related_name in variables and related_name != name:
            obj = variables[related_name]
            variables[related_name] = corrector.wrap_function(obj) if callable(obj) else corrector.correct_object(obj)
    variables[name] = convert_like(variables.get(name), expected)


class _EntryCorrector:
    """Replaces the entries of the wrong value `actual` by those of `expected`, wherever an object holds them."""

    def __init__(self, actual: NormalizedValue, expected: NormalizedValue) -> None:
        self._actual, self._expected = actual, expected
        arrangements = Comparison().get_arrangements(actual, expected)
        item_pairs = zip(arrangements[0], expected.items, strict=True) if arrangements else ()
        # A whole number too easily equals another variable by chance.
        self.corrections = {
            actual_item: expected_item
            for actual_item, expected_item in item_pairs
            if isinstance(actual_item, float) and not actual_item.is_integer()
        }

    def wrap_function(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Return `function` with `correct_object` applied to its results. A class is returned as it is."""
        if isinstance(function, type):
            return function
        return functools.wraps(function)(lambda *args, **kwargs: self.correct_object(function(*args, **kwargs)))

    def correct_object(self, obj: Any) -> Any:
        """Return `obj` with the wrong entries corrected. A table is changed in place, so that its aliases follow."""
        import numpy as np
        import pandas as pd

        if isinstance(obj, float):
            return _convert_scalar(self.corrections[obj]) if obj in self.corrections else obj
        value = normalize_value(obj)
        if value.shape and value.items == self._actual.items:
            return convert_like(obj, self._expected)
        if isinstance(obj, pd.DataFrame) and obj.columns.is_unique:
            for label, column in list(obj.items()):
                if (corrected_column := self.correct_object(column)) is not column:
                    obj[label] = corrected_column
            return obj
        if isinstance(obj, pd.Series | np.ndarray) and obj.dtype == np.float64:
            return self._correct_array(obj)
        if type(obj) in (list, tuple, dict) and len(obj) <= MAX_CONTAINER_SIZE:
            return self._correct_container(obj)
        return obj

    def _correct_array(self, array: Any) -> Any:
        import numpy as np

        numbers = np.asarray(array)
        is_wrong = np.isin(numbers, list(self.corrections))
        if not is_wrong.any():
            return array
        corrected_array = array.copy()
        corrected_array[is_wrong] = [self.corrections[number] for number in numbers[is_wrong].tolist()]
        return corrected_array

    def _correct_container(self, container: Any) -> Any:
        items = list(container.values() if isinstance(container, dict) else container)
        corrected_items = list(map(self.correct_object, items))
        if all(map(operator.is_, items, corrected_items)):
            return container
        if isinstance(container, dict):
            return dict(zip(container, corrected_items, strict=True))
        return type(container)(corrected_items)


def convert_like(original: Any, expected: NormalizedValue) -> Any:
    """Return `expected` with the container type, order and labels of `original`, or in a default form if it cannot."""
    import numpy as np
    import pandas as pd

    if not expected.shape:
        (item,) = expected.items
        return _convert_scalar(item)
    if expected.numbers and (ordered_items := _order_items_like(original, expected)) is not None:
        items = np.array(ordered_items)
        if isinstance(original, pd.Series):
            return pd.Series(items, original.index, name=original.name)
        if isinstance(original, pd.DataFrame) and original.size == items.size:
            return pd.DataFrame(items.reshape(original.shape), original.index, original.columns)
        if isinstance(original, np.ndarray) and original.size == items.size:
            return items.reshape(original.shape)
        if isinstance(original, dict) and len(original) == items.size:
            return dict(zip(original, items, strict=True))
        if isinstance(original, list | tuple) and len(original) == items.size:
            return list(items) if isinstance(original, list) else tuple(items)

    array = np.array(expected.items).reshape(expected.shape)
    if not any(expected.labels) or array.ndim > 2:
        return array if expected.numbers else array.tolist()
    return pd.Series(array, expected.labels[0]) if array.ndim == 1 else pd.DataFrame(array, *expected.labels)


def _convert_scalar(item: Item) -> Any:
    import numpy as np

    if not isinstance(item, float):
        return item
    return int(item) if item.is_integer() else np.float64(item)


def _order_items_like(original: Any, expected: NormalizedValue) -> list[Item] | None:
    """Return the items of `expected` in the order in which `original` holds them, or None if the shapes differ."""
    actual = normalize_value(original)
    # Arranging the indexes in place of the items shows where each expected item belongs.
    indexes = tuple(map(float, range(len(actual.items))))
    index_value = NormalizedValue(indexes, actual.shape, actual.labels, actual.unsupported_type)
    arrangements = Comparison().get_arrangements(index_value, expected)
    if not arrangements:
        return None
    items_by_index = dict(zip(arrangements[0], expected.items, strict=True))
    return [items_by_index[index] for index in indexes]
