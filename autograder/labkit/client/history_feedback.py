"""Explain a result by the history of a live kernel. The history never changes the verdict on a correct value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..checks.enums import CheckStatus, EventType
from ..checks.error_advice import NAME_ERROR_PATTERN
from ..checks.feedback import explain_event
from ..checks.models import ExecutionEvent, SourceSpan
from ..checks.notebook_source import NotebookSource
from ..checks.result import Cause, CheckResult, Symptom
from ..checks.result_messages import describe_result
from ..checks.static_analysis import is_assigned_in
from ..checks.values import normalize_value
from ..i18n import LocalizedMessage, create_message
from ..notebook.dataflow import ExecutedStatement
from ..notebook.missing_values import ABSENT_VALUE_SYMPTOMS, MissingValueAnalyzer
from ..notebook.revisions import build_notebook_source
from .history import ExecutionHistory
from .history_slicing import HistorySlicer
from .outdated_cells import find_outdated_read
from .row_status import ProgressStatus, RowStatus, get_row_status

FINAL_STATUSES = (CheckStatus.CORRECT, CheckStatus.CHOICE_RECORDED)  # No history can take these away.
# These describe all cells of a saved notebook, but a diagnosis in a live kernel sees only those that have run.
WHOLE_NOTEBOOK_MESSAGE_IDS = ("event.unset", "event.order")


@dataclass(frozen=True)
class AnswerFeedback:
    """What the row of one answer shows."""

    status: RowStatus
    messages: Sequence[LocalizedMessage]


class HistoryExplainer:
    """Explains the answers in a kernel's `namespace` by `slicer`, which was created from `history`."""

    def __init__(self, slicer: HistorySlicer, history: ExecutionHistory, namespace: Mapping[str, Any]) -> None:
        self.slicer = slicer
        self._history = history
        self._answer_key = slicer.answer_key
        self._analyzer = MissingValueAnalyzer(slicer.graph, slicer.answer_key, slicer.get_question_number)
        self._defined_names = set(namespace)
        # The variables to check. A wrong value that a failed cell left behind is blank, so that the error is explained.
        self.namespace = dict(namespace)
        for name in self._answer_key.answers:
            if self._is_wrong_leftover(name):
                self.namespace[name] = None

    def needs_diagnosis(self, result: CheckResult) -> bool:
        """Return True if `result` is a computed answer whose code is finished, and has run on its current inputs."""
        name = result.name
        if self._answer_key.answers[name].probe:
            is_attempted = result.status not in (CheckStatus.BLANK, CheckStatus.NOT_RUN)
            return is_attempted and self._find_edited_subject(result) is None
        return (
            not self._answer_key.answers[name].options
            and (self.slicer.get_definition(name) is not None or not result.actual.is_blank)
            and not self.slicer.has_placeholder(name)
            and not self._is_assignment_removed(name)
            and self._find_pending_execution(result) is None
        )

    def find_status(self, result: CheckResult) -> RowStatus:
        """Return the status to show for `result`."""
        outcome = self._refine_result(result)
        return outcome.status if isinstance(outcome, AnswerFeedback) else get_row_status(outcome)

    def explain_result(self, result: CheckResult, source: NotebookSource) -> AnswerFeedback:
        """Return the status and the messages to show for `result`, whose locations refer to `source`."""
        outcome = self._refine_result(result)
        if isinstance(outcome, AnswerFeedback):
            return outcome
        messages = [*map(_restrict_to_history, describe_result(outcome, self._answer_key, source))]
        if get_row_status(outcome) == CheckStatus.BLANK:
            messages.append(create_message("live.blank"))
        if not result.actual.is_blank and not self._answer_key.answers[result.name].probe:
            messages += self._describe_failed_assignment(result.name)
            if self._is_assignment_removed(result.name):
                messages.append(create_message("live.removed.leftover", name=result.name))
        return AnswerFeedback(get_row_status(outcome), messages)

    def _refine_result(self, result: CheckResult) -> CheckResult | AnswerFeedback:
        """Return `result` with its most specific symptom, or the feedback that takes its place."""
        if self._answer_key.answers[result.name].probe:
            return self._find_edited_subject(result) or result
        if feedback := self._find_pending_execution(result):
            return feedback
        if result.actual.is_blank and result.cause is Cause.SHARED_CODE:  # Its code gave no value, not a wrong one.
            result = CheckResult(result.name, result.actual, CheckStatus.BLANK, Symptom.BLANK)
        name, is_absent = result.name, result.symptom in ABSENT_VALUE_SYMPTOMS and result.cause is None
        if is_absent and name not in self._defined_names and not self.slicer.get_definition(name):
            result = replace(result, status=CheckStatus.NOT_RUN, symptom=Symptom.NOT_RUN)
        elif is_absent:
            result = replace(result, status=CheckStatus.BLANK, symptom=Symptom.BLANK)
        result = self._analyzer.refine_result(result, self.slicer.get_definition(name))
        if result.actual.is_blank and result.symptom is not Symptom.MISNAMED and self._is_assignment_removed(name):
            return AnswerFeedback(ProgressStatus.NO_VALUE, [create_message("live.removed", name=name)])
        is_unexplained = is_absent and result.symptom in (Symptom.BLANK, Symptom.COMPUTED_NONE)
        if is_unexplained and (feedback := self._describe_recorded_error(name)):
            return feedback
        if is_absent and result.symptom in ABSENT_VALUE_SYMPTOMS and (notebook := self.slicer.saved_notebook):
            advice = build_notebook_source(notebook.cells, self._answer_key).describe_text_cell(name)
            return AnswerFeedback(CheckStatus.NOT_RUN, [advice]) if advice else result
        return result

    def _find_pending_execution(self, result: CheckResult) -> AnswerFeedback | None:
        """Return feedback if a cell must be run, or run again, before the code of `result` can be judged."""
        name, definition = result.name, self.slicer.get_definition(result.name)
        if result.status in FINAL_STATUSES or definition is None:
            return None
        if self._is_edited(name, definition):
            return AnswerFeedback(ProgressStatus.OUTDATED, [create_message("live.edited", name=name)])
        if definition.is_placeholder:
            return None
        if read := find_outdated_read(self.slicer, definition):
            if read.statement.execution is definition.execution:
                message = create_message("live.outdated", name=name, other=read.name)
            else:
                def_use = read.statement.def_use
                input_name = min(def_use.assigns or def_use.mutates or read.statement.execution.assigned_names | {name})
                message = create_message("live.outdated.input", name=input_name, other=read.name)
            return AnswerFeedback(ProgressStatus.OUTDATED, [message])
        for failed_statement in self._find_failed_statements(name):
            if failed_statement.execution.is_interrupted:
                return AnswerFeedback(ProgressStatus.OUTDATED, [create_message("live.interrupted", name=name)])
            if undefined_message := self._describe_undefined_input(name, failed_statement):
                return AnswerFeedback(CheckStatus.NOT_RUN, [undefined_message])
        return None

    def _find_edited_subject(self, result: CheckResult) -> AnswerFeedback | None:
        """Return feedback if the probe of `result` failed, and a subject's cell has not run since it was edited."""
        probe = self._answer_key.answers[result.name].probe
        for subject in probe.subjects if probe and result.status not in FINAL_STATUSES else ():
            if (definition := self.slicer.get_definition(subject)) and self._is_edited(subject, definition):
                return AnswerFeedback(ProgressStatus.OUTDATED, [create_message("live.edited", name=subject)])
        return None

    def _is_wrong_leftover(self, name: str) -> bool:
        """Return True if the cell of the computed answer `name` has failed since it gave `name` a wrong value."""
        spec, definition = self._answer_key.answers[name], self.slicer.get_definition(name)
        if spec.options or spec.probe or definition is None or definition.is_completed:
            return False
        return not spec.comparison.matches_value(normalize_value(self.namespace.get(name)), spec.value)

    def _is_edited(self, name: str, definition: ExecutedStatement) -> bool:
        """Return True if the notebook was saved after `definition` ran, with other code for the answer `name`."""
        notebook = self.slicer.saved_notebook
        return (
            notebook is not None
            and self._history.is_edited_since_execution(definition.execution.source, notebook)
            and any(is_assigned_in(name, cell) for cell in notebook.code)
        )

    def _is_assignment_removed(self, name: str) -> bool:
        """Return True if the cell that assigned `name` has run again without that assignment. This needs cell ids."""
        definition = self.slicer.get_definition(name)
        if definition is None or not definition.execution.cell_id or name not in definition.def_use.assigns:
            return False
        latest_execution = next(filter(definition.execution.is_same_cell, reversed(self.slicer.executions)))
        return name not in latest_execution.assigned_names

    def _find_failed_statements(self, name: str) -> list[ExecutedStatement]:
        """Return the statements that raised an exception among those that the answer `name` depends on."""
        statements = self.slicer.get_backward_slice(name)
        return [statement for statement in statements if statement.failed_statement is statement]

    def _has_run_assigning_cell(self, name: str) -> bool:
        """Return True if the cell that should assign `name` has run. For a given variable, that is starter code."""
        graph = self.slicer.graph
        if name not in graph.assignments:
            return False
        is_given = any(is_assigned_in(name, line) and "..." not in line for line in graph.starter_lines)
        return not (is_given and graph.is_student_authored(graph.assignments[name]))

    def _describe_undefined_input(self, name: str, statement: ExecutedStatement) -> LocalizedMessage | None:
        """Return a message if `statement`, behind the answer `name`, lacked a variable of a cell that has not run."""
        match = NAME_ERROR_PATTERN.match(statement.execution.error)
        if not match or self._has_run_assigning_cell(undefined_name := match[1]):
            return None
        answers = self._answer_key.answers
        if undefined_name in answers and answers[undefined_name].question_number < answers[name].question_number:
            number = answers[undefined_name].question_number
            return create_message("live.undefined.question", other=undefined_name, number=number)
        if self._analyzer.is_unquoted_option(name, statement):
            return None
        cells = self._get_cells_above(statement, answers[name].question_number)
        is_assigned_above = any(is_assigned_in(undefined_name, cell) for cell in cells)
        return create_message("live.undefined", other=undefined_name) if is_assigned_above else None

    def _get_cells_above(self, statement: ExecutedStatement, question_number: int) -> Sequence[str]:
        """Return the saved cells above `statement`, else those up to `question_number`, else the starter lines."""
        notebook = self.slicer.saved_notebook
        if notebook is None:
            return self._answer_key.starter_lines
        cells, source = [cell.strip() for cell in notebook.code], statement.execution.source.strip()
        if source in cells:
            return cells[: cells.index(source)]
        return [cell for cell, number in self.slicer.saved_question_numbers.items() if number <= question_number]

    def _describe_recorded_error(self, name: str) -> AnswerFeedback | None:
        """Return the exception that left the answer `name` blank in the kernel, for when no diagnosis reproduces it."""
        definition, statement = self.slicer.get_definition(name), next(iter(self._find_failed_statements(name)), None)
        if definition is None or statement is None or definition.is_placeholder:
            return None
        execution = statement.execution
        source = self.slicer.build_source([execution], self._answer_key.answers[name].question)
        span = SourceSpan(1, execution.error_line_number or 1)
        event = ExecutionEvent(1, EventType.ERROR, execution.error, span.line_number)
        return AnswerFeedback(
            CheckStatus.ERROR, [_restrict_to_history(explain_event(event, source)), source.quote_line(span)]
        )

    def _describe_failed_assignment(self, name: str) -> list[LocalizedMessage]:
        """Return a warning if the latest attempt to assign `name` failed, so that its value is an earlier one."""
        assignment = self.slicer.graph.assignments.get(name)
        if assignment is None or assignment.is_completed:
            return []
        messages = [create_message("live.leftover", name=name, detail=assignment.execution.error.rstrip("."))]
        if self._analyzer.is_unquoted_option(name, assignment):
            messages.append(create_message("choice.unquoted", name=name))
        return messages


def _restrict_to_history(message: LocalizedMessage) -> LocalizedMessage:
    """Return `message` with each claim about the whole notebook replaced by one about the cells that have run."""
    if message.id in WHOLE_NOTEBOOK_MESSAGE_IDS:
        return create_message("live.unset", name=message.params["name"])
    params = {
        name: _restrict_to_history(value) if isinstance(value, LocalizedMessage) else value
        for name, value in message.params.items()
    }
    return replace(message, params=params)
