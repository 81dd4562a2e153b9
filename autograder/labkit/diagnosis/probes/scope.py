"""The statements behind some probes, and which of them may hold a fault according to the solution's values."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from ...checks.answer_key import AnswerKey
from ...checks.models import SourceSpan
from ..repair.patch_evaluation import EvaluationGuard
from ..student_lines import StudentLines
from ..tracing import RNG_VARIABLE, Trace, TracedStatement
from .observation import ASSIGNMENT_SUFFIX, LineValue, ObservedValues, evaluate_sources, get_statement_sources
from .value_hashes import hash_binding, hash_object

PLACEHOLDER_ASSIGNMENT_PATTERN = re.compile(r"([\w, ]+)=\s*\.\.\.")


@dataclass
class ProbeScope:
    """The code behind the probes `group` in `trace`. The fault is sought in what all of `failed_names` depend on."""

    trace: Trace
    student_lines: StudentLines
    answer_key: AnswerKey
    group: list[str]
    failed_names: list[str]
    may_evaluate: EvaluationGuard = lambda: True

    @cached_property
    def solution_hashes(self) -> set[str]:
        """The solution's `ObservedValues.get_profile` for `group`. It is empty in the keys that students have."""
        specs = (self.answer_key.answers[name] for name in self.answer_key.get_answer_group(self.group[0]))
        return {value_hash for spec in specs for value_hash in spec.intermediate_value_hashes}

    @cached_property
    def statements(self) -> list[TracedStatement]:
        """The student's statements that each of `failed_names` depends on, in execution order."""
        first_slice, *other_slices = (
            self.student_lines.get_backward_slice(self.trace, name) for name in self.failed_names
        )
        common_statements = set(first_slice).intersection(*other_slices)
        return [statement for statement in first_slice if statement in common_statements]

    @cached_property
    def earlier_statements(self) -> set[TracedStatement]:
        """The code of earlier questions: the statements that their answers depend on."""
        question_number = self.answer_key.answers[self.group[0]].question_number
        names = (name for name, spec in self.answer_key.answers.items() if spec.question_number < question_number)
        return {statement for name in names for statement in self.trace.get_backward_slice(name)}

    @cached_property
    def own_statements(self) -> list[TracedStatement]:
        """The `statements` that are this question's own code."""
        return [statement for statement in self.statements if statement not in self.earlier_statements]

    @cached_property
    def unverified_statements(self) -> list[TracedStatement]:
        """The `statements` whose results reach the probes without passing through a value of the solution."""
        probe_statements = [self.trace.get_probe_statement(name) for name in self.failed_names]
        return self._find_unverified_inputs(probe_statements)

    @cached_property
    def searched_statements(self) -> list[TracedStatement]:
        """The `statements` to patch. An own statement with the solution's value may still lack a last step."""
        included = {*self.own_statements, *self.unverified_statements}
        return [statement for statement in self.statements if statement in included]

    @cached_property
    def suspicious_statements(self) -> list[TracedStatement]:
        """The statements that most likely hold the fault.

        These are the unverified ones behind the first required variable whose value differs from the solution's, or
        else all unverified ones. An earlier question's are included only if their values differ too.
        """
        first_divergent = next(filter(self._assigns_wrong_output, self.unverified_statements), None)
        statements = self._find_unverified_inputs([first_divergent]) if first_divergent else self.unverified_statements
        return [
            statement
            for statement in statements
            if statement not in self.earlier_statements or self._compare_values(statement) is False
        ] or statements

    @cached_property
    def output_names(self) -> set[str]:
        """The variables that the assignment specifies: the probes read them, or the starter code leaves them blank."""
        probes = (self.answer_key.answers[name].probe for name in self.group)
        names = {name for probe in probes if probe for name in probe.subjects}
        for match in filter(None, map(PLACEHOLDER_ASSIGNMENT_PATTERN.match, self.answer_key.starter_lines)):
            names.update(re.findall(r"\w+", match[1]))
        return names

    @cached_property
    def first_divergent_line(self) -> SourceSpan | None:
        """The first line in a function or loop that gives a value which the solution lacks."""
        return next((value.location for value in self._line_values if self._is_divergent(value)), None)

    @cached_property
    def has_named_divergence(self) -> bool:
        """Whether the solution has the variable or function of `first_divergent_line`, so that they are comparable."""
        value = next(filter(self._is_divergent, self._line_values), None)
        if value is None or any(self.is_random(self.trace.get_probe_statement(name)) for name in self.failed_names):
            return False
        return self._compare_binding(value.binding_name, value.value_hash) is False

    @cached_property
    def matching_lines(self) -> set[SourceSpan]:
        """The lines in functions and loops that give only the solution's values, and not by chance."""
        distinctive_lines = {value.location for value in self._line_values if value.is_distinctive}
        return distinctive_lines - {value.location for value in self._line_values if self._is_divergent(value)}

    @cached_property
    def _line_values(self) -> list[LineValue]:
        """The values of the compound `suspicious_statements`, from a rerun of the failed probes."""
        statements = [statement for statement in self.suspicious_statements if hasattr(statement.node, "body")]
        observed = ObservedValues()
        if statements and self.solution_hashes and self.may_evaluate():
            evaluate_sources(self.trace, get_statement_sources(statements), self.failed_names, observed=observed)
        return observed.line_values

    def _is_divergent(self, value: LineValue) -> bool:
        is_absent = bool(value.value_hash) and value.value_hash not in self.solution_hashes
        return is_absent or self._compare_binding(value.binding_name, value.value_hash) is False

    def has_wrong_output(self, observed: ObservedValues) -> bool:
        """Return True if a variable or function in `observed` has a value that the solution's of that name lacks."""
        return any(
            self._compare_binding(name, value_hash) is False
            for name, hashes in observed.hashes_by_name.items()
            if not name.endswith(ASSIGNMENT_SUFFIX)
            for value_hash in hashes
        )

    def is_random(self, statement: TracedStatement) -> bool:
        """Return True if `statement` depends on random numbers, so that correct code can give other values."""
        inputs = self.trace.compute_backward_slice(statement.def_use.reads, statement.index)
        return any(RNG_VARIABLE in other.after for other in (statement, *inputs))

    def _find_unverified_inputs(self, roots: Iterable[TracedStatement]) -> list[TracedStatement]:
        """Return the `statements` among `roots` and their inputs, without verified ones and what only those read."""
        no_reads: dict[TracedStatement, set[str]] = {statement: set() for statement in self._verified_statements}
        found: set[TracedStatement] = set()
        for root in roots:
            found.update([root], self.trace.compute_backward_slice(root.writes, root.index + 1, no_reads))
        return [statement for statement in self.statements if statement in found and statement not in no_reads]

    @cached_property
    def _verified_statements(self) -> set[TracedStatement]:
        return {statement for statement in self.statements if self._compare_values(statement)}

    def _assigns_wrong_output(self, statement: TracedStatement) -> bool:
        """Return True if `statement` computes the final value of an output, and the solution has another.

        A statement that reads nothing is excluded, since the question may leave the choice of a literal open.
        """
        later_statements = (other for other in self.statements if other.index > statement.index)
        names = (statement.after.keys() & self.output_names).difference(*(other.after for other in later_statements))
        return (
            statement not in self.earlier_statements
            and bool(statement.def_use.reads)
            and any(self._compare_binding(name, hash_object(statement.after[name])) is False for name in names)
            and not self.is_random(statement)
        )

    def _compare_values(self, statement: TracedStatement) -> bool | None:
        """Return whether the variables that `statement` wrote have the solution's values, or None if unknown."""
        if not statement.has_run or not self.solution_hashes:
            return None
        results = {self._compare_binding(name, hash_object(value)) for name, value in get_written_values(statement)}
        if False in results:
            return None if self.is_random(statement) else False
        return True if results == {True} else None

    def _compare_binding(self, name: str, value_hash: str) -> bool | None:
        """Return whether the solution's `name` ever has the value of `value_hash`, or None if that is unknown."""
        if not value_hash or hash_binding(name) not in self.solution_hashes:
            return None
        return hash_binding(name, value_hash) in self.solution_hashes


def get_written_values(statement: TracedStatement) -> list[tuple[str, object]]:
    """Return the name and value of each variable that `statement` wrote, without private ones and pseudo-variables."""
    return [(name, value) for name, value in statement.after.items() if not name.startswith(("<", "_"))]


def is_definition(statement: TracedStatement) -> bool:
    """Return True if `statement` defines a function or a class."""
    return isinstance(statement.node, ast.FunctionDef | ast.ClassDef)
