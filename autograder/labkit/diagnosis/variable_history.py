"""The snapshots of a notebook's variables over time, in memory that grows with the number of changes."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import compress, count, repeat
from operator import is_not
from typing import Any, NamedTuple

from .snapshots import is_unchanged, take_snapshot

UNDEFINED = object()


class VariableState(Mapping[str, Any]):
    """The snapshot of every variable as of the first `length` entries of a `log`, which only grows.

    `indexes_by_name` has the indexes in `log` of each variable's entries.
    """

    def __init__(self, log: list[tuple[str, Any]], indexes_by_name: dict[str, list[int]], length: int) -> None:
        self._log = log
        self._indexes_by_name = indexes_by_name
        self._length = length

    def __getitem__(self, name: str) -> Any:
        indexes = self._indexes_by_name[name]
        if not (entry_count := bisect_left(indexes, self._length)):
            raise KeyError(name)
        _, snapshot = self._log[indexes[entry_count - 1]]
        return snapshot

    def __iter__(self) -> Iterator[str]:
        return iter(self.to_dict())

    def __len__(self) -> int:
        return len(self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        """Return all snapshots in a new dictionary, in the order of each variable's first assignment."""
        return dict(self._log[: self._length])


EMPTY_STATE = VariableState([], {}, 0)


class VariableChanges(NamedTuple):
    """What one statement did to the variables."""

    snapshots: dict[str, Any]  # Of those that it assigned, rebound or mutated, in the order of the namespace.
    mutated_names: set[str]


@dataclass
class _CopiedObject:
    """A mutable object, and the one snapshot that all of its `names` share."""

    value: Any
    snapshot: Any
    names: set[str] = field(default_factory=set)


class VariableHistory:
    """Tracks the namespace `variables`, apart from the values that it has at construction."""

    def __init__(self, variables: dict[str, Any]) -> None:
        self._variables = variables
        self._initial_values = dict(variables)
        self._values = dict(variables)  # As of the last call of `find_changes`.
        self._counter = count()
        self._positions = dict(zip(variables, self._counter, strict=False))  # They increase along `variables`.
        self._copied_objects: dict[int, _CopiedObject] = {}  # By the `id` of the value.
        self._log: list[tuple[str, Any]] = []
        self._indexes_by_name: dict[str, list[int]] = {}

    def record_snapshots(self, snapshots: Mapping[str, Any]) -> None:
        """Make `snapshots` the latest of their variables."""
        for name, snapshot in snapshots.items():
            self._indexes_by_name.setdefault(name, []).append(len(self._log))
            self._log.append((name, snapshot))

    @property
    def state(self) -> VariableState:
        """The latest snapshots. The result does not change when more are recorded."""
        return VariableState(self._log, self._indexes_by_name, len(self._log))

    def find_changes(self, assigned_names: set[str], mutable_names: Collection[str] | None) -> VariableChanges:
        """Return the changes since the last call, by a statement that assigns `assigned_names`.

        Only the objects of `mutable_names` are compared with their snapshots, or all objects if that is None.
        """
        variables = self._variables
        aliases = self._refresh_snapshots(mutable_names)
        mutated_names = {name for name in aliases if variables.get(name, UNDEFINED) is self._values[name]}
        names = {*self._update_bindings(), *mutated_names, *(assigned_names & variables.keys())}
        snapshots = {}
        for name in sorted(names, key=self._positions.__getitem__):
            value = variables[name]
            snapshot = self._copied_objects[id(value)].snapshot if id(value) in self._copied_objects else value
            is_changed = name in assigned_names or snapshot is not self.state.get(name, UNDEFINED)
            if is_changed and value is not self._initial_values.get(name, UNDEFINED):
                snapshots[name] = snapshot
        return VariableChanges(snapshots, mutated_names - assigned_names)

    def _refresh_snapshots(self, names: Collection[str] | None) -> set[str]:
        """Replace the outdated snapshots among those of `names`, and return all names of the mutated objects."""
        object_ids: Iterable[int] = self._copied_objects
        if names is not None:
            object_ids = {id(self._values[name]) for name in names if name in self._values}
        aliases = set()
        for copied in filter(None, map(self._copied_objects.get, object_ids)):
            if not is_unchanged(copied.value, copied.snapshot):
                copied.snapshot = take_snapshot(copied.value)
                aliases |= copied.names
        return aliases

    def _update_bindings(self) -> list[str]:
        """Bring `_values` and `_copied_objects` up to date, and return the names that are bound to another object."""
        variables, values = self._variables, self._values
        # Any call can rebind any variable. This comparison of all of them runs no Python code for each.
        old_values = map(values.get, variables, repeat(UNDEFINED))
        rebound_names = list(compress(variables, map(is_not, variables.values(), old_values)))
        released = [(name, values[name]) for name in rebound_names if name in values]
        for name in rebound_names:
            if name not in values:
                self._positions[name] = next(self._counter)
            values[name] = variables[name]
            if values[name] is not self._initial_values.get(name, UNDEFINED):
                self._add_name(name, values[name])
        if len(values) > len(variables):
            released += [(name, values.pop(name)) for name in values.keys() - variables.keys()]
        for name, value in released:  # After the additions, so that an object keeps its snapshot if it is renamed.
            if copied := self._copied_objects.get(id(value)):
                copied.names.discard(name)
                if not copied.names:
                    del self._copied_objects[id(value)]
        return rebound_names

    def _add_name(self, name: str, value: object) -> None:
        if id(value) not in self._copied_objects and (snapshot := take_snapshot(value)) is not value:
            self._copied_objects[id(value)] = _CopiedObject(value, snapshot)
        if copied := self._copied_objects.get(id(value)):
            copied.names.add(name)
