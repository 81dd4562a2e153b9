"""What a detector may inspect: the traced statements behind one wrong answer, and what is known of the solution."""

import ast
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...checks.answer_key import AnswerKey, AnswerSpec
from ...checks.models import Finding, SourceSpan
from ...checks.values import hash_numbers
from ..fault_localization import hash_observed_values
from ..line_dependencies import LineGraph, find_trusted_lines
from ..repair.models import Patch
from ..runtime_faults import find_mutated_tables
from ..student_lines import StudentLines
from ..tracing import Trace, TracedStatement


@dataclass(frozen=True)
class Observation:
    """An expression of the student's that was evaluated."""

    statement: TracedStatement  # The top-level statement that contains `node`.
    node: ast.expr

    @property
    def value(self) -> Any:
        """The first value of the expression. It is the live object, which later code may have mutated."""
        return self.statement.first_values[id(self.node)]

    @property
    def values(self) -> list[Any]:
        """The first few values of the expression, which differ in a loop or a function."""
        return [self.value, *self.statement.later_values[id(self.node)]]


@dataclass
class Suggestions:
    """The changes of the source that undo a proved finding. Its detector sets them."""

    patch: Patch | None = None  # It makes the answer correct on any data.
    # It multiplies a wrong quantity by a constant, which is right on other data only if that depends on counts alone.
    rescaling: Patch | None = None


@dataclass(frozen=True)
class EvidenceContext:
    """The evidence about the answer `answer_name` in `trace`."""

    trace: Trace
    student_lines: StudentLines
    answer_key: AnswerKey
    answer_name: str
    correct_answers: Collection[str]  # The answers that the student's own code computes correctly.
    # Called before each evaluation of edited code, which is skipped if it returns False. See `EvaluationGuard`.
    may_evaluate: Callable[[], bool] = lambda: True
    suggestions: Suggestions = field(default_factory=Suggestions)

    @property
    def spec(self) -> AnswerSpec:
        """The answer's entry in the answer key."""
        return self.answer_key.answers[self.answer_name]

    @cached_property
    def statements(self) -> list[TracedStatement]:
        """The student's statements that the answer depends on, in execution order."""
        return self.student_lines.get_backward_slice(self.trace, self.answer_name)

    @cached_property
    def suspicious_statements(self) -> list[TracedStatement]:
        """The `statements` that `correct_answers` do not vouch for, or all of them if there is none.

        They vouch for a statement if they trust each of its lines that this answer depends on. The exception is one
        that changes a starter table or makes its alias: that may suit its own question, and break a later one.
        """
        trusted_lines = find_trusted_lines(self.trace, self.correct_answers)
        trusted_nodes = {line.node for line in trusted_lines}
        graph = LineGraph(self.trace, self.answer_name)
        untrusted_lines = (
            line for line in graph.collect_dependencies(graph.answer_lines) if line.node not in trusted_nodes
        )
        verified = {line.statement for line in trusted_lines} - {line.statement for line in untrusted_lines}
        backward_slice = self.trace.get_backward_slice(self.answer_name)
        for _, change in find_mutated_tables(backward_slice, self.student_lines):
            verified -= {change, *(other for other in self.statements if other.def_use.assigns & change.mutated)}
        return [statement for statement in self.statements if statement not in verified] or self.statements

    @cached_property
    def solution_hashes(self) -> set[str]:
        """The results of `hash_numbers` for the solution's values behind the answer, and for each of its entries."""
        entry_hashes = (hash_numbers([number]) for number in self.spec.value.numbers)
        return {*self.spec.intermediate_value_hashes, *entry_hashes} - {""}

    @cached_property
    def observations(self) -> list[Observation]:
        """The evaluated expressions of `suspicious_statements`. Each follows its operands and all earlier lines."""
        return [
            Observation(statement, node)
            for statement in self.suspicious_statements
            if statement.node
            for node in _walk_operands_first(statement.node)
            if isinstance(node, ast.expr)
            and id(node) in statement.first_values
            and self.student_lines.is_student_authored_at(statement, statement.get_span(node)[0])
        ]

    def has_solution_value(self, observation: Observation) -> bool:
        """Return True if `observation` has numeric values, and the solution computes each of them too."""
        value_hashes = hash_observed_values(observation.statement, observation.node)
        return bool(value_hashes) and value_hashes <= self.solution_hashes

    def locate_node(self, statement: TracedStatement, node: ast.AST) -> SourceSpan:
        """Return the first line of `node`, which is part of `statement`, with `node` highlighted."""
        return self.student_lines.get_highlighted_span(statement, *statement.get_span(node))


Detector = Callable[[EvidenceContext], Iterator[Finding]]


def _walk_operands_first(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        yield from _walk_operands_first(child)
    yield node
