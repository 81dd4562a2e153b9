"""Turn the checker's results into an `AutogradeResult`, with the points that otter's test files award."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from autograder.autograde.otter_adapter import AnswerPoints, run_test_files
from autograder.autograde.result import AnswerResult, AutogradeResult, EventReport, FaultyLine
from autograder.labkit.checks.answer_key import AnswerKey, AnswerSpec
from autograder.labkit.checks.enums import CheckStatus
from autograder.labkit.checks.error_advice import NAME_ERROR_PATTERN
from autograder.labkit.checks.feedback import explain_event
from autograder.labkit.checks.models import ExecutionEvent
from autograder.labkit.checks.notebook_source import NotebookSource
from autograder.labkit.checks.result import Cause, CheckResult, Symptom
from autograder.labkit.checks.result_messages import describe_result
from autograder.labkit.checks.value_formatting import format_wrong_value
from autograder.labkit.i18n import create_message

MAX_LINE_LENGTH = 1_000  # Of a stored faulty line.


def score_results(
    tests: Mapping[str, str],
    answer_key: AnswerKey,
    source: NotebookSource,
    results: Mapping[str, CheckResult],
    events: Sequence[ExecutionEvent],
) -> AutogradeResult:
    """Score the `results` of the notebook `source` with the test files `tests`. Raises RunnerError if one is broken."""
    answers = tuple(
        _create_answer_result(results[name], points, answer_key, source)
        for name, points in run_test_files(tests, answer_key, results).items()
    )
    event_reports = tuple(_create_event_report(event, source) for event in events)
    return AutogradeResult(
        _apply_all_or_nothing(answers, answer_key),
        event_reports,
        unasked_names=tuple(sorted(source.unasked_names)),
        text_cell_names=_find_text_cell_names(source, results, events),
    )


def _apply_all_or_nothing(answers: Sequence[AnswerResult], answer_key: AnswerKey) -> tuple[AnswerResult, ...]:
    """Return `answers`, without the points of each all-or-nothing question that has a failed answer."""
    failed_questions = {
        answer.question
        for answer in answers
        if answer_key.questions[answer.question].all_or_nothing
        and not answer.has_passed
        and answer.status is not CheckStatus.UNASKED
    }
    return tuple(
        replace(answer, points=0, messages=(*answer.messages, create_message("scoring.all-or-nothing")))
        if answer.question in failed_questions and answer.points
        else answer
        for answer in answers
    )


def _find_text_cell_names(
    source: NotebookSource, results: Mapping[str, CheckResult], events: Sequence[ExecutionEvent]
) -> tuple[str, ...]:
    """Return the blank answers of `results` and the undefined names of `events` that a text cell assigns."""
    blank_names = [name for name, result in results.items() if result.symptom is Symptom.IN_TEXT_CELL]
    undefined_names = [match[1] for event in events if (match := NAME_ERROR_PATTERN.match(event.detail))]
    return tuple(filter(source.find_text_cell, dict.fromkeys([*blank_names, *undefined_names])))


def _create_answer_result(
    result: CheckResult, points: AnswerPoints, answer_key: AnswerKey, source: NotebookSource
) -> AnswerResult:
    spec, finding = answer_key.answers[result.name], result.fault.finding
    faulty_lines = (
        FaultyLine(span.cell_number, span.line_number, source.get_line(span)[:MAX_LINE_LENGTH])
        for span in result.locations
    )
    return AnswerResult(
        spec.question,
        result.name,
        points.earned,
        points.maximum,
        result.status,
        describe_result(result, answer_key, source),
        known_mistake=result.known_mistake,
        selected_option=result.selected_option,
        verified_fault_type=result.verified_fault_type,
        is_question_absent=result.status == CheckStatus.BLANK and result.symptom is Symptom.QUESTION_ABSENT,
        actual_summary=_summarize_value(result, spec) if result.is_unexplained else "",
        faulty_lines=tuple(dict.fromkeys(faulty_lines)),
        finding_type=finding.finding_type if result.cause is Cause.FINDING and finding else "",
    )


def _summarize_value(result: CheckResult, spec: AnswerSpec) -> str:
    """Return the wrong value of `result` as plain English text, by which the class report groups equal values."""
    summary = format_wrong_value(result.actual, spec)
    return (summary if isinstance(summary, str) else summary.render_text("en")).replace("`", "")


def _create_event_report(event: ExecutionEvent, source: NotebookSource) -> EventReport:
    return EventReport(
        event.cell_number,
        event.event_type,
        event.detail,
        explain_event(event, source),
        source.get_question_number(event.cell_number),
    )
