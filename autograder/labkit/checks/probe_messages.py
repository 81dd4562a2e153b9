"""Messages about a test case or a function answer. None quotes a hidden test, its inputs, output or exception.

What is public is decided by the answer key, and not by the report, which the student's process could have forged.
"""

import builtins
from collections.abc import Iterator

from ..i18n import AUTHORED, QUOTE, LocalizedMessage, LocalizedText, create_message
from .answer_key import AnswerKey, AnswerSpec
from .enums import FATAL_EVENT_TYPES, DatasetKind
from .function_results import select_calls
from .probe_execution import FAILED_OUTCOME
from .probe_report import ProbeReport
from .probes import CaseProbe, FunctionProbe
from .result import CheckResult
from .values import NormalizedValue


def describe_probe_pass(spec: AnswerSpec) -> Iterator[LocalizedMessage]:
    """Yield the messages of a probe that passed. The author's text waits until its hidden part has passed too."""
    if spec.has_withheld_part:
        yield create_message("probe.more-inputs" if isinstance(spec.probe, FunctionProbe) else "probe.more-lines")
    else:
        yield from _quote_author(spec.success_message)


def describe_probe_failure(result: CheckResult, answer_key: AnswerKey) -> Iterator[LocalizedMessage]:
    """Yield what was observed when the probe of `result` failed, and then the author's message."""
    spec, report = answer_key.answers[result.name], result.actual.report or ProbeReport()
    if report.stop_reason in FATAL_EVENT_TYPES:
        yield from _quote_public_source(spec)
        yield create_message(f"probe.stopped.{report.stop_reason}")
    elif isinstance(spec.probe, FunctionProbe) and spec.probe.follows_hidden_test and spec.probe.public_inputs:
        yield create_message("probe.after-hidden")
        yield from _describe_error_type(report)
    elif isinstance(spec.probe, FunctionProbe):
        yield from _describe_function_failure(result.actual, spec, answer_key.dataset_kind)
    elif isinstance(spec.probe, CaseProbe):
        yield from _describe_case_failure(result, spec, spec.probe, answer_key.dataset_kind)
    yield from _quote_author(spec.failure_message)


def _describe_case_failure(
    result: CheckResult, spec: AnswerSpec, probe: CaseProbe, dataset_kind: DatasetKind
) -> Iterator[LocalizedMessage]:
    report = result.actual.report or ProbeReport()
    yield from _quote_public_source(spec)
    if result.partial_points:
        yield create_message("probe.partial", earned=f"{result.partial_points:g}", possible=f"{spec.points:g}")
    elif report.wrote_to_stderr:
        yield create_message("probe.stderr")
    elif report.error and probe.can_report_through(report.error_line_number or None):
        yield create_message("probe.error", detail=report.error.rstrip("."))
        lines = probe.source.split("\n")
        if "\n" in _get_public_source(spec) and 0 < report.error_line_number <= len(lines):
            yield create_message("probe.error.line", line=report.error_line_number)
            yield _quote_text(lines[report.error_line_number - 1].strip())
    elif probe.has_hidden_part:
        yield create_message("probe.hidden" if probe.hidden else "probe.hidden-part")
        yield from _describe_error_type(report)
    elif probe.follows_hidden_test:
        yield create_message("probe.after-hidden")
        yield from _describe_error_type(report)
    elif result.actual.items[:1] in (spec.value.items, (FAILED_OUTCOME,)):
        yield create_message("probe.no-points")
    else:
        if _is_expectation_secret(spec, dataset_kind):
            yield create_message("probe.other-data")
        else:
            yield from _quote_output("probe.expected", (spec.value.report or ProbeReport()).output)
        yield from _quote_output("probe.actual", report.output)


def _describe_function_failure(
    actual: NormalizedValue, spec: AnswerSpec, dataset_kind: DatasetKind
) -> Iterator[LocalizedMessage]:
    """Yield the first public call whose result is wrong, or else that a hidden one is."""
    report = actual.report or ProbeReport()
    expected_calls = (spec.value.report or ProbeReport()).calls
    if report.error and expected_calls and not report.calls:  # The inputs could not be built.
        yield create_message("probe.error", detail=report.error.rstrip("."))
        return
    for index, (call, expected_call) in enumerate(zip(report.calls, expected_calls, strict=False)):
        call_indexes = range(index, index + 1)
        if spec.comparison.matches_value(select_calls(actual, call_indexes), select_calls(spec.value, call_indexes)):
            continue
        yield create_message("probe.call")
        yield _quote_text(call.call)
        if not call.result:
            yield create_message("probe.call.error", detail=report.error.rstrip("."))
            return
        if _is_expectation_secret(spec, dataset_kind):
            yield create_message("probe.other-data")
        else:
            yield from _quote_output("probe.call.expected", expected_call.result)
        yield from _quote_output("probe.call.actual", call.result)
        return
    yield create_message("probe.hidden-input" if spec.probe and spec.probe.has_hidden_part else "wrong")
    yield from _describe_error_type(report)


def _is_expectation_secret(spec: AnswerSpec, dataset_kind: DatasetKind) -> bool:
    """Return True if the expected text in the report of `spec` is specific to the grading data."""
    if dataset_kind != DatasetKind.HIDDEN or spec.public_value is None:
        return False
    return spec.value.report != spec.public_value.report


def _describe_error_type(report: ProbeReport) -> Iterator[LocalizedMessage]:
    error_type = getattr(builtins, report.student_error_type, None)
    if isinstance(error_type, type) and issubclass(error_type, BaseException):
        yield create_message("probe.error-type", type=report.student_error_type)


def _get_public_source(spec: AnswerSpec) -> str:
    public_probe = spec.probe.get_public_part() if isinstance(spec.probe, CaseProbe) else None
    return public_probe.source if public_probe else ""


def _quote_public_source(spec: AnswerSpec) -> Iterator[LocalizedMessage]:
    if source := _get_public_source(spec):
        is_partial = spec.has_withheld_part or (spec.probe and spec.probe.has_hidden_part)
        yield create_message("probe.source.public" if is_partial else "probe.source")
        yield _quote_text(source)


def _quote_output(message_id: str, output: str) -> Iterator[LocalizedMessage]:
    if output:
        yield create_message(message_id)
        yield _quote_text(output)
    else:
        yield create_message("both", first=create_message(message_id), second=create_message("probe.nothing"))


def _quote_text(text: str) -> LocalizedMessage:
    return create_message(QUOTE, code=text.strip("\n"), start=0, end=0)


def _quote_author(text: LocalizedText) -> Iterator[LocalizedMessage]:
    if text:
        yield LocalizedMessage(AUTHORED, {**text})
