"""Tell why an answer has no usable value although the student has worked on it. No points depend on this."""

import ast
import difflib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from ..checks.answer_key import AnswerKey
from ..checks.enums import FATAL_EVENT_TYPES, CheckStatus, EventType
from ..checks.models import ExecutionEvent
from ..checks.notebook_source import NotebookSource
from ..checks.result import CheckResult, Symptom
from .dataflow import CellExecution, DataflowGraph, ExecutedStatement, compute_backward_slice, iter_earlier_definitions

MIN_NAME_SIMILARITY = 0.85  # One wrong letter in seven. `standardized` and `studentized` have 0.70.
# The symptoms that say only that a value is absent.
ABSENT_VALUE_SYMPTOMS = (Symptom.BLANK, Symptom.CELL_FAILED, Symptom.NOT_RUN)
# The symptoms of a value that was computed from `...` or from None without an exception.
INCOMPLETE_VALUE_SYMPTOMS = (Symptom.WRONG_TYPE, Symptom.WRONG_SHAPE, Symptom.NAN)


@dataclass(frozen=True)
class MissingValueAnalyzer:
    """Refines the results of `answer_key`'s answers by the code in `graph`."""

    graph: DataflowGraph
    answer_key: AnswerKey
    get_question_number: Callable[[CellExecution], int]  # Returns 0 if the question is unknown.

    def refine_result(self, result: CheckResult, definition: ExecutedStatement | None) -> CheckResult:
        """Return `result` with a more specific symptom if there is one. `definition` assigned its variable."""
        # Without starter lines, as in an old lesson snapshot, the student's own code cannot be recognized.
        if not lacks_value(result) or not self.graph.starter_lines or self.answer_key.answers[result.name].probe:
            return result
        is_unexplained_blank = result.symptom in ABSENT_VALUE_SYMPTOMS and result.cause is None
        if definition is None or definition.is_placeholder:
            return self._refine_unassigned(result, definition) if is_unexplained_blank else result
        if self.is_unquoted_option(result.name, definition):
            return CheckResult(result.name, result.actual, CheckStatus.WRONG_TYPE, Symptom.UNQUOTED_OPTION)
        for other_name in self.answer_key.answers:
            if definition.failed_statement and self.is_unquoted_option(other_name, definition.failed_statement):
                symptom = Symptom.AFTER_UNQUOTED_OPTION
                return CheckResult(result.name, result.actual, CheckStatus.ERROR, symptom, related_name=other_name)
        if definition.node is None or not self.is_attempted(definition):
            return result
        if waiting_result := self._find_unfinished_input(result, definition):
            return waiting_result
        # `answer = None` is how some students leave a question open.
        is_computed = definition.is_completed and not isinstance(getattr(definition.node, "value", None), ast.Constant)
        if is_unexplained_blank and result.symptom is Symptom.BLANK and is_computed:
            return replace(result, status=CheckStatus.NAN, symptom=Symptom.COMPUTED_NONE)
        return result

    def is_attempted(self, definition: ExecutedStatement) -> bool:
        """Return True if `definition`, or code of the same question that it depends on, is the student's."""
        question_numbers = (0, self.get_question_number(definition.execution))
        return not definition.is_placeholder and any(
            self.graph.is_student_authored(statement)
            and not isinstance(statement.node, ast.Import | ast.ImportFrom)
            and self.get_question_number(statement.execution) in question_numbers
            for statement in compute_backward_slice([definition])
        )

    def is_unquoted_option(self, name: str, statement: ExecutedStatement) -> bool:
        """Return True if `statement` assigns to the choice `name` a variable that is named like one of its options."""
        node = statement.node
        return (
            name in statement.def_use.assigns
            and isinstance(node, ast.Assign)
            and isinstance(node.value, ast.Name)
            and node.value.id.casefold() in self.answer_key.answers[name].options
        )

    def _refine_unassigned(self, result: CheckResult, placeholder: ExecutedStatement | None) -> CheckResult:
        """Refine the `result` of a variable that is undefined, or that `placeholder` set to `...`."""
        name = result.name
        if placeholder and placeholder.is_completed and self._overwrites_answer(placeholder, name):
            return replace(result, symptom=Symptom.OVERWRITTEN)
        if placeholder and not placeholder.is_completed:  # The line that stopped its cell is another answer's fault.
            result = CheckResult(name, result.actual, CheckStatus.BLANK, Symptom.BLANK)
        if self.graph.assignments.get(name) is not placeholder:  # It is assigned after its check.
            return result
        question_numbers = (0, self.answer_key.answers[name].question_number)
        own_names = {
            other_name.casefold(): other_name
            for other_name, statement in self.graph.definitions.items()
            if other_name not in self.answer_key.answers
            and isinstance(statement.node, ast.Assign)
            and self.get_question_number(statement.execution) in question_numbers
            and self.graph.is_student_authored(statement)
        }
        for match in difflib.get_close_matches(name.casefold(), own_names, 1, MIN_NAME_SIMILARITY):
            return CheckResult(name, result.actual, CheckStatus.BLANK, Symptom.MISNAMED, related_name=own_names[match])
        if placeholder and self._has_only_preparatory_code(placeholder.execution):
            return replace(result, symptom=Symptom.UNFINISHED)
        return result

    def _has_only_preparatory_code(self, execution: CellExecution) -> bool:
        """Return True if the student has written code in `execution`, none of which assigns an answer yet."""
        statements = list(filter(self.graph.is_student_authored, self.graph.statements[execution]))
        answer_names = self.answer_key.answers.keys()
        return bool(statements) and all(answer_names.isdisjoint(other.def_use.assigns) for other in statements)

    def _overwrites_answer(self, placeholder: ExecutedStatement, name: str) -> bool:
        """Return True if `placeholder` replaced a value of `name` that the student's code, still in place, computed."""
        execution = placeholder.execution
        for earlier in iter_earlier_definitions(placeholder, name):
            if earlier.execution is not execution and earlier.execution.is_same_cell(execution):
                return False  # The student has edited that code away.
            if self.graph.is_student_authored(earlier):
                return True
        return False

    def _find_unfinished_input(self, result: CheckResult, definition: ExecutedStatement) -> CheckResult | None:
        """Return a waiting result if `definition` depends on a `...`, or on an answer that no cell assigns."""
        own_number = self.get_question_number(definition.execution)
        for statement in compute_backward_slice([definition]):
            for name, source in statement.inputs.items():
                if source and self.graph.find_placeholder(source):
                    number = self.get_question_number(source.execution)
                elif name in self.answer_key.answers and name not in self.graph.assignments:
                    number = self.answer_key.answers[name].question_number
                else:
                    continue
                return CheckResult(
                    result.name,
                    result.actual,
                    CheckStatus.WAITING,
                    Symptom.WAITING,
                    related_name=name,
                    related_question_number=0 if number == own_number else number,
                )
        if self.graph.find_placeholder(definition):
            return CheckResult(result.name, result.actual, CheckStatus.BLANK, Symptom.UNFINISHED)
        return None


def lacks_value(result: CheckResult) -> bool:
    """Return True if `result` earns nothing because its variable is blank, incomplete or not one of its options."""
    if result.passed or result.partial_points or result.verified_fault_type:
        return False
    if result.symptom in INCOMPLETE_VALUE_SYMPTOMS:
        return bool(result.actual.unsupported_type) or None in result.actual.items
    return result.symptom in (*ABSENT_VALUE_SYMPTOMS, Symptom.INVALID_OPTION)


def refine_notebook_results(
    results: Mapping[str, CheckResult], answer_key: AnswerKey, source: NotebookSource, events: Sequence[ExecutionEvent]
) -> dict[str, CheckResult]:
    """Return `results` with the reason for each missing value. Executing the saved `source` gave the `events`."""
    if not any(map(lacks_value, results.values())):
        return dict(results)
    error_line_numbers = {
        event.cell_number: event.line_number
        for event in reversed(events)
        if event.event_type == EventType.ERROR or event.event_type in FATAL_EVENT_TYPES
    }
    question_numbers = {
        CellExecution(cell, error_line_numbers.get(number), cell_id=str(number)): source.get_question_number(number)
        for number, cell in enumerate(source.cells, 1)
    }
    graph = DataflowGraph(list(question_numbers), answer_key.starter_lines)
    analyzer = MissingValueAnalyzer(graph, answer_key, question_numbers.__getitem__)
    refined_results = {}
    for name, result in results.items():
        _, definitions = graph.last_checks.get(answer_key.answers[name].question, (None, graph.definitions))
        refined_results[name] = analyzer.refine_result(result, definitions.get(name))
    return refined_results
