"""Narrow down the fault of an answer for which no patch was found, from the values that its statements computed."""

import ast
from collections.abc import Iterable, Iterator
from typing import Any

from ..checks.answer_key import AnswerKey
from ..checks.copied_numbers import NUMBER_PATTERN, is_copied_into_wrong_answer
from ..checks.models import SourceSpan
from ..checks.values import NormalizedValue, hash_numbers, normalize_value
from .def_use import get_called_name
from .repair.models import Patch
from .student_lines import StudentLines
from .tracing import TracedStatement

COLLECTING_METHODS = ("append", "extend", "insert", "update", "add")  # These store their arguments.


def find_hardcoded_number(
    statements: Iterable[TracedStatement], student_lines: StudentLines, answer_key: AnswerKey
) -> SourceSpan | None:
    """Return the span of the first student-authored literal in `statements` that looks copied from an output."""
    for statement in statements:
        for node in student_lines.get_nodes(statement):
            for literal in _iter_used_literals(node):
                if isinstance(literal.value, float) and is_copied_into_wrong_answer(literal.value, answer_key):
                    return student_lines.get_highlighted_span(statement, *statement.get_span(literal))
    return None


def _iter_used_literals(node: ast.stmt) -> Iterator[ast.Constant]:
    """Yield the literals of `node` that can reach a variable, without those of its nested statements.

    The numbers that are only printed, plotted or asserted are omitted.
    """
    if isinstance(node, ast.Assert):
        return
    if isinstance(node, ast.Expr) and not (
        isinstance(node.value, ast.Call) and get_called_name(node.value) in COLLECTING_METHODS
    ):
        return
    expressions = (child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr))
    for expression in expressions:
        yield from (child for child in ast.walk(expression) if isinstance(child, ast.Constant))


def classify_patch(patch: Patch, fault_type: str, answer_key: AnswerKey) -> str:
    """Return `fault_type`, except that it is "typed" just if `patch` replaces a literal that was copied."""
    mutation = patch.mutations[0]
    if patch.fault_type not in ("number", "typed") or not NUMBER_PATTERN.fullmatch(mutation.original_text):
        return fault_type
    is_data_dependent = patch.fault_type == "typed" or mutation.text.isidentifier()
    is_copied = is_data_dependent and is_copied_into_wrong_answer(float(mutation.original_text), answer_key)
    if is_copied:
        return "typed"
    return "number" if fault_type == "typed" else fault_type


def get_observed_values(statement: TracedStatement, node: ast.AST) -> list[Any]:
    """Return the first few values of the expression `node` in `statement`, or none if it was not observed."""
    if id(node) in statement.first_values:
        return [statement.first_values[id(node)], *statement.later_values[id(node)]]
    return [node.value] if isinstance(node, ast.Constant) else []  # The trace does not observe literals.


def normalize_observed_value(value: Any) -> NormalizedValue:
    """Return `value` as plain data. A fitted model's value is its coefficients."""
    try:
        return normalize_value(getattr(value, "coef_", getattr(value, "params", value)))
    except Exception:  # A property of a student's object can raise anything.
        return normalize_value(value)


def hash_observed_values(statement: TracedStatement, node: ast.AST) -> set[str]:
    """Return the hashes of the numeric values of the expression `node`. A fitted model's value is its coefficients."""
    return hash_values(get_observed_values(statement, node))


def hash_values(values: Iterable[Any]) -> set[str]:
    """Return the hashes of those `values` that are numeric or a fitted model."""
    return {hash_numbers(normalize_observed_value(value).numbers) for value in values} - {""}
