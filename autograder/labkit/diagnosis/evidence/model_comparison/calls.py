"""Reconstruct the calls of a traced statement, with their arguments and results."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...tracing import TracedStatement


@dataclass(frozen=True)
class Evaluation:
    """One evaluation of the expression `node`. `iteration` counts from 0 in a loop or a function."""

    statement: TracedStatement
    node: ast.expr
    iteration: int

    @property
    def value(self) -> Any:
        """The live object that `node` evaluated to."""
        return self.get_operand(self.node)

    @property
    def iteration_count(self) -> int:
        """How many evaluations of `node` the trace recorded."""
        return 1 + len(self.statement.later_values[id(self.node)])

    def get_operand(self, operand: ast.expr) -> Any:
        """Return the value of `operand`, a part of `node`, in this evaluation. It is None if it was not recorded."""
        if isinstance(operand, ast.Constant):
            return operand.value
        if id(operand) not in self.statement.first_values:
            return None
        values = [self.statement.first_values[id(operand)], *self.statement.later_values[id(operand)]]
        return values[self.iteration] if self.iteration < len(values) else None

    def find_argument(self, position: int | None, keyword: str) -> ast.expr | None:
        """Return the argument at `position` or else `keyword`, if `node` is a call that has one."""
        if not isinstance(self.node, ast.Call):
            return None
        if position is not None and position < len(self.node.args):
            return self.node.args[position]
        return next((argument.value for argument in self.node.keywords if argument.arg == keyword), None)

    def get_argument(self, position: int | None, keyword: str) -> Any:
        """Return the value of `find_argument`, or None. A global variable is read before any later mutation."""
        argument = self.find_argument(position, keyword)
        if argument is None:
            return None
        if isinstance(argument, ast.Name) and self._has_snapshot(argument):
            return self.statement.before[argument.id]
        return self.get_operand(argument)

    def get_argument_source(self, position: int | None, keyword: str) -> str:
        """Return the source text of `find_argument`, or ""."""
        argument = self.find_argument(position, keyword)
        return self.statement.get_source(argument) if argument else ""

    def _has_snapshot(self, variable: ast.Name) -> bool:
        """Return True if `statement.before` holds the value that `variable` had in each evaluation."""
        statement = self.statement
        is_deferred = isinstance(statement.node, ast.FunctionDef | ast.ClassDef)
        is_local = variable.id in statement.scopes.get(id(variable), ())
        return variable.id in statement.before and not (is_deferred or is_local or variable.id in statement.writes)


def iterate_evaluations(statement: TracedStatement, node_type: type[ast.expr]) -> Iterator[Evaluation]:
    """Yield the recorded evaluations of each node of `node_type` in `statement`, in source order."""
    nodes = [node for node in ast.walk(statement.node) if isinstance(node, node_type)] if statement.node else []
    for node in sorted(nodes, key=get_end_position):
        if id(node) in statement.first_values:
            for iteration in range(1 + len(statement.later_values[id(node)])):
                yield Evaluation(statement, node, iteration)


def get_end_position(node: ast.expr) -> tuple[int, int]:
    """Return the line and column where `node` ends. In straight-line code, that is the order of evaluation."""
    return node.end_lineno or 0, node.end_col_offset or 0
