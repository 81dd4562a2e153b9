"""The input and the output of a mutation operator."""

import ast
import difflib
import itertools
import numbers
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from ...tracing import TracedStatement
from ..models import Rank

# Expressions that evaluate to a module, whatever the student has imported.
NUMPY = '__import__("numpy")'
STATSMODELS = '__import__("statsmodels.api").api'

UNKNOWN_VALUE = ...  # The value of a local variable that the trace did not observe. It matches every value kind.
MAX_SWAPPED_NODE_COUNT = 6
MAX_ROTATED_NODE_COUNT = 8
MAX_CANDIDATE_COUNT = 100  # Of the variables of one kind that may replace an expression.

NodeT = TypeVar("NodeT", bound=ast.AST, covariant=True)


class Replacement(NamedTuple):
    """An operator's proposal. The fields are those of `Mutation`."""

    rank: Rank
    start: int
    end: int
    text: str
    group_key: Hashable
    fault_type: str = ""  # If set, it overrides the fault type in the operator's table row.


@dataclass(frozen=True)
class MutationSite(Generic[NodeT]):
    """A syntax `node` of a traced `statement`, with the variables that are visible there."""

    statement: TracedStatement
    node: NodeT
    parent: ast.AST | None
    global_variables: Mapping[str, Any]
    local_variables: Mapping[str, Any]  # Of the enclosing functions, loops and comprehensions.
    known_literals: Collection[float | str] = ()  # Numbers and strings of the assignment, which a student may mean.

    @cached_property
    def variables(self) -> dict[str, Any]:
        """The global and local variables."""
        return {**self.global_variables, **self.local_variables}

    @cached_property
    def public_variables(self) -> dict[str, Any]:
        """`variables` without private names, and without the tracer's pseudo-variables such as `<random>`."""
        return {name: value for name, value in self.variables.items() if not name.startswith(("_", "<"))}

    @cached_property
    def source(self) -> str:
        """The source of `node`."""
        return self.get_source(self.node)

    @property
    def has_value(self) -> bool:
        """Whether the trace observed a value of `node`. An expression that raised or was never reached has none."""
        return id(self.node) in self.statement.first_values

    @property
    def value(self) -> Any:
        """The first observed value of `node`, or None."""
        return self.get_value(self.node)

    @cached_property
    def value_kind(self) -> str:
        """The result of `classify_value` for `value`."""
        return classify_value(self.value)

    @property
    def is_called(self) -> bool:
        """Whether `node` is the function of a call."""
        return isinstance(self.parent, ast.Call) and self.parent.func is self.node

    def get_source(self, node: ast.AST) -> str:
        """Return the source of any `node` of the statement, without the parentheses around it."""
        return self.statement.get_source(node)

    def get_operand(self, node: ast.AST) -> str:
        """Return the source of `node` in parentheses, so that it is safe beside any operator."""
        return f"({self.get_source(node)})"

    def get_value(self, node: ast.AST, default: object = None) -> Any:
        """Return the first observed value of any `node` of the statement, or `default`."""
        return self.statement.first_values.get(id(node), default)

    def splice_source(self, outer: ast.AST, inner: ast.AST, text: str) -> str:
        """Return the source of `outer`, with `text` instead of its descendant `inner`."""
        outer_start, outer_end = self.statement.get_span(outer)
        inner_start, inner_end = self.statement.get_span(inner)
        cell_source = self.statement.source
        return cell_source[outer_start:inner_start] + text + cell_source[inner_end:outer_end]

    def find_variables(self, value_kind: str, similar_to: str = "") -> list[str]:
        """Return the names of the variables of `value_kind`: local ones first, then by similarity to `similar_to`.

        The name `similar_to` itself is excluded, and a module has no alternatives.
        """
        if value_kind == "module":
            return []
        enclosing_function = getattr(self.statement.node, "name", "")  # A call of it would recurse without end.
        names = [
            name
            for name, value in self.public_variables.items()
            if name not in (similar_to, enclosing_function)
            and (value is UNKNOWN_VALUE or classify_value(value) == value_kind)
        ]

        def get_sort_key(name: str) -> tuple[bool, float, str]:
            return name not in self.local_variables, -_compute_similarity(similar_to, name), name

        return sorted(names, key=get_sort_key)[:MAX_CANDIDATE_COUNT]

    def replace(
        self, rank: Rank, text: str, group_key: Hashable = None, *, target: ast.AST | None = None, fault_type: str = ""
    ) -> Replacement:
        """Propose `text` instead of `target`, which defaults to `node`.

        `group_key` defaults to (old source, `text`), which groups only identical replacements.
        """
        target = target or self.node
        start, end = self.statement.get_span(target)
        return Replacement(rank, start, end, text, group_key or (self.statement.source[start:end], text), fault_type)

    def wrap(self, rank: Rank, template: str) -> Replacement:
        """Propose `template` instead of `node`, with the node's source for each `{0}` in it."""
        text = template.replace("{0}", f"({self.source})")
        return self.replace(rank, f"({text})", (template, type(self.node).__name__))

    def reorder_nodes(self, nodes: Sequence[ast.AST]) -> Iterator[Replacement]:
        """Propose each swap of two `nodes`, then both rotations and the reversal. `nodes` must be in source order."""
        indexes = list(range(len(nodes)))
        if len(nodes) <= MAX_SWAPPED_NODE_COUNT:
            for first, second in itertools.combinations(indexes, 2):
                order = list(indexes)
                order[first], order[second] = second, first
                yield self._apply_order(Rank.LIKELY, nodes, order)
        if 2 < len(nodes) <= MAX_ROTATED_NODE_COUNT:
            for order in (indexes[1:] + indexes[:1], indexes[-1:] + indexes[:-1], indexes[::-1]):
                yield self._apply_order(Rank.POSSIBLE, nodes, order)

    def _apply_order(self, rank: Rank, nodes: Sequence[ast.AST], order: list[int]) -> Replacement:
        """Propose `nodes[order[i]]` instead of each `nodes[i]`. The text between the nodes does not move."""
        spans = [self.statement.get_span(node) for node in nodes]
        separators = [self.statement.source[end:start] for (_, end), (start, _) in itertools.pairwise(spans)]
        text = "".join(
            self.get_source(nodes[index]) + separator for index, separator in zip(order, [*separators, ""], strict=True)
        )
        return Replacement(rank, spans[0][0], spans[-1][1], text, ("reorder", tuple(order)))


@lru_cache(10_000)
def _compute_similarity(source: str, name: str) -> float:
    return difflib.SequenceMatcher(None, source, name).ratio()


def classify_value(value: object) -> str:
    """Return the kind of `value`: "number", "vector", "table", or else its type's name.

    Operators replace a variable only by another of the same kind.
    >>> [classify_value(value) for value in (2.5, [1, 2], np.eye(2), True)]
    ['number', 'vector', 'table', 'bool']
    """
    if isinstance(value, numbers.Number | np.number) and not isinstance(value, bool):
        return "number"
    if isinstance(value, pd.Series | pd.DataFrame | np.ndarray):
        return {0: "number", 1: "vector"}.get(value.ndim, "table")
    if isinstance(value, list | tuple | pd.Index | range):
        return "vector"
    return type(value).__name__


def iter_sites(
    statement: TracedStatement, global_variables: Mapping[str, Any], known_literals: Collection[float | str] = ()
) -> Iterator[MutationSite[ast.AST]]:
    """Yield a site for each node of `statement`, parents before their children. An f-string counts as one node."""

    def visit_node(node: ast.AST, parent: ast.AST | None, scope: dict[str, Any]) -> Iterator[MutationSite[ast.AST]]:
        scope = scope | _get_bound_variables(statement, node) | statement.scopes.get(id(node), {})
        yield MutationSite(statement, node, parent, global_variables, scope, known_literals)
        if not isinstance(node, ast.JoinedStr):
            for child in ast.iter_child_nodes(node):
                yield from visit_node(child, node, scope)

    if statement.node is not None:
        yield from visit_node(statement.node, None, {})


def _get_bound_variables(statement: TracedStatement, node: ast.AST) -> dict[str, Any]:
    """Return the variables that are bound inside `node`, if it is a function, a `for` loop or a comprehension."""
    if not isinstance(node, ast.FunctionDef | ast.Lambda | ast.For | ast.ListComp | ast.DictComp):
        return {}
    names = []
    for descendant in ast.walk(node):
        if isinstance(descendant, ast.arg):
            names.append(descendant.arg)
        elif isinstance(descendant, ast.Name) and isinstance(descendant.ctx, ast.Store):
            names.append(descendant.id)
    final_values = statement.after if isinstance(node, ast.For) else {}  # Only a loop's variables outlive it.
    return {name: final_values.get(name, UNKNOWN_VALUE) for name in names}


def remove_item(items: list[str], index: int) -> list[str]:
    """Return a copy of `items` without `items[index]`."""
    return items[:index] + items[index + 1 :]


def insert_item(items: list[str], index: int, item: str) -> list[str]:
    """Return a copy of `items` with `item` inserted at `index`."""
    return [*items[:index], item, *items[index:]]
