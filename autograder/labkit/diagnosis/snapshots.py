"""Copy the variables that code can mutate, so that a statement can be rerun from the state that it first had."""

import copy
import random
from collections import OrderedDict, deque
from typing import Any

import numpy as np
import pandas as pd

from ..execution.randomness import ENTROPY

# A larger array is shared instead. That is safe, because a patch is verified by executing the whole notebook again.
MAX_COPIED_ITEM_COUNT = 1_000_000
MAX_NESTED_COPY_LENGTH = 50  # The lists and dicts inside a longer dict are not copied.
NESTED_TYPES = (list, dict, set, deque, OrderedDict)  # These are copied inside a dict or an instance too.
TABLE_MODULE = "datascience.tables"


def take_snapshot(value: Any) -> Any:
    """Return a copy of a table, array, container, random generator, estimator or instance, or else `value`."""
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray):
        return value.copy() if value.size <= MAX_COPIED_ITEM_COUNT else value
    if type(value) is dict and len(value) <= MAX_NESTED_COPY_LENGTH:
        return _copy_nested_containers(value)
    if isinstance(value, np.random.Generator | np.random.RandomState):
        return copy.deepcopy(value)
    if has_copyable_attributes(value):
        instance = object.__new__(type(value))  # Unlike `copy.copy`, this runs none of the student's methods.
        vars(instance).update(_copy_nested_containers(vars(value)))
        return instance
    return copy.copy(value) if isinstance(value, list | dict | set | deque) or _is_estimator(value) else value


def has_copyable_attributes(value: object) -> bool:
    """Return True for a `datascience` table, and for an instance of a notebook's class whose state is its `vars`."""
    value_type: Any = type(value)
    if value_type.__module__ == TABLE_MODULE:
        return bool(value_type.__name__ == "Table")
    bases = value_type.__mro__[:-1]
    return bool(bases) and all(base.__module__ == "__main__" and "__slots__" not in vars(base) for base in bases)


def get_table_columns(value: object) -> dict[Any, Any]:
    """Return the columns of a `datascience` table by label, or {} for any other `value`."""
    return dict(getattr(value, "_columns", {})) if type(value).__module__ == TABLE_MODULE else {}


def _copy_nested_containers(items: dict[Any, Any]) -> dict[Any, Any]:
    return {key: copy.copy(item) if type(item) in NESTED_TYPES else item for key, item in items.items()}


def is_unchanged(value: Any, snapshot: Any) -> bool:
    """Return True if `value` has not been mutated since `take_snapshot(value)` returned `snapshot`.

    For speed, items are compared by identity, and sets and nested containers only by length.
    """
    if value is snapshot:
        return True
    if isinstance(value, pd.DataFrame | pd.Series):
        return bool(value.equals(snapshot))
    if isinstance(value, np.ndarray):
        return bool(value.shape == snapshot.shape and value.tobytes() == snapshot.tobytes())
    if isinstance(value, np.random.Generator):
        return str(value.bit_generator.state) == str(snapshot.bit_generator.state)
    if isinstance(value, np.random.RandomState):
        return _is_same_legacy_state(value.get_state(), snapshot.get_state())
    if get_table_columns(value):
        value, snapshot = get_table_columns(value), get_table_columns(snapshot)
    elif _is_estimator(value) or has_copyable_attributes(value):
        value, snapshot = vars(value), vars(snapshot)
    if isinstance(value, dict):
        return value.keys() == snapshot.keys() and all(
            _is_same_item(item, snapshot[key]) for key, item in value.items()
        )
    if len(value) != len(snapshot):
        return False
    return isinstance(value, set) or all(item is old_item for item, old_item in zip(value, snapshot, strict=True))


def _is_same_item(item: Any, old_item: Any) -> bool:
    return item is old_item or (
        type(item) is type(old_item) and type(item) in NESTED_TYPES and len(item) == len(old_item)
    )


def _is_estimator(value: object) -> bool:
    return type(value).__module__.startswith("sklearn.")


def _is_same_legacy_state(state: Any, other_state: Any) -> bool:
    """Compare the key array and the position of two results of numpy's `RandomState.get_state`."""
    return bool(state[1].tobytes() == other_state[1].tobytes() and state[2] == other_state[2])


class RngSnapshot:
    """The state of numpy's and Python's global random generators, and of `ENTROPY`."""

    def __init__(self) -> None:
        self._numpy_state = np.random.get_state()
        self._python_state = random.getstate()
        self._entropy_state = ENTROPY.getstate()

    def has_same_state(self, other: "RngSnapshot") -> bool:
        """Return True if no random number was drawn between this snapshot and `other`."""
        return (
            self._python_state == other._python_state
            and self._entropy_state == other._entropy_state
            and _is_same_legacy_state(self._numpy_state, other._numpy_state)
        )

    def restore_state(self) -> None:
        """Reset the generators to this snapshot."""
        np.random.set_state(self._numpy_state)
        random.setstate(self._python_state)
        ENTROPY.setstate(self._entropy_state)
