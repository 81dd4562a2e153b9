"""Decide the status of each answer. These functions are pure: they execute nothing and create no messages."""

import math
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from .answer_key import AnswerKey, AnswerSpec, KnownMistake
from .comparison import is_missing, is_name_list
from .enums import FATAL_EVENT_TYPES, CheckStatus, DatasetKind, EventType
from .models import AMBIGUOUS_FAULT_TYPE, Diagnosis, ExecutionEvent, FaultReport, Finding, SourceSpan
from .notebook_source import NotebookSource
from .probe_report import ProbeReport
from .probes import CaseProbe, Probe
from .result import Cause, CheckResult, Symptom
from .static_analysis import is_assigned_after_check, is_assigned_in, is_hardcoded
from .values import NormalizedValue

ROUNDING_PATTERN = re.compile(r"round|\.\d+[fge]\b")  # A rounding function, or a format specification.

_STATUSES_BY_SYMPTOM = {
    Symptom.BLANK: CheckStatus.BLANK,
    Symptom.QUESTION_ABSENT: CheckStatus.BLANK,
    Symptom.ASSIGNED_AFTER_CHECK: CheckStatus.BLANK,
    Symptom.CELL_FAILED: CheckStatus.ERROR,
    Symptom.IN_TEXT_CELL: CheckStatus.NOT_RUN,
    Symptom.NOT_RUN: CheckStatus.NOT_RUN,
    Symptom.INVALID_OPTION: CheckStatus.WRONG_TYPE,
    Symptom.WRONG_TYPE: CheckStatus.WRONG_TYPE,
    Symptom.WRONG_SHAPE: CheckStatus.WRONG_SHAPE,
    Symptom.NAN: CheckStatus.NAN,
    Symptom.ROUNDED: CheckStatus.ROUNDED,
    Symptom.HARDCODED: CheckStatus.HARDCODED,
    Symptom.HARDCODED_CORRECT: CheckStatus.HARDCODED,
    Symptom.HARDCODED_ROUNDED: CheckStatus.HARDCODED,
    Symptom.RMSE_TOO_HIGH: CheckStatus.WRONG,
    Symptom.WRONG_VALUE: CheckStatus.WRONG,
    Symptom.PROBE_FAILED: CheckStatus.WRONG,
}
_STATUSES_BY_FAULT_TYPE = {"typed": CheckStatus.HARDCODED, "rounded": CheckStatus.ROUNDED}
# A verified patch replaces any other status by FAULT_FOUND.
_STATUSES_KEPT_WITH_PATCH = (CheckStatus.HARDCODED, CheckStatus.WRONG_TYPE, CheckStatus.WRONG_SHAPE, CheckStatus.NAN)


@dataclass(frozen=True)
class CheckContext:
    """Everything that the result of an answer depends on."""

    answer_key: AnswerKey
    values: Mapping[str, NormalizedValue]  # By answer name. A missing name counts as blank.
    source: NotebookSource  # The cells that `diagnosis` and `events` refer to.
    executed_cells: Sequence[str]  # The code in order of execution: `source.cells`, or a live kernel's history.
    diagnosis: Diagnosis = field(default_factory=Diagnosis)
    events: Sequence[ExecutionEvent] = ()
    undefined_names: Collection[str] = ()  # The answers that do not exist in a live kernel.

    def get_value(self, name: str) -> NormalizedValue:
        """Return the student's value of the answer `name`."""
        return self.values.get(name, NormalizedValue())


def check_answers(
    answer_key: AnswerKey,
    values: Mapping[str, NormalizedValue],
    source: NotebookSource,
    diagnosis: Diagnosis | None = None,
    events: Sequence[ExecutionEvent] = (),
) -> dict[str, CheckResult]:
    """Return the result of every answer in `answer_key`, given the `values` and `events` of executing `source`."""
    context = CheckContext(answer_key, values, source, source.cells, diagnosis or Diagnosis(), events)
    return {name: check_answer(name, context) for name in answer_key.answers}


def check_answer(name: str, context: CheckContext) -> CheckResult:
    """Return the result of the answer `name`."""
    spec = context.answer_key.answers[name]
    if name in context.source.unasked_names:
        return CheckResult(name, context.get_value(name), CheckStatus.UNASKED)
    if spec.options:
        return _check_choice(name, context)
    if isinstance(spec.probe, CaseProbe):
        return _check_case(name, context, spec.probe)
    result = _check_computed_value(name, context)
    return _add_partial_credit(result, context) if spec.responses and not result.passed else result


def parse_option_letter(value: NormalizedValue) -> str:
    """Return the option that `value` names, such as "b" for "(B)". It need not be an option of the question."""
    text = str(value.items[0]) if len(value.items) == 1 else ""
    return unicodedata.normalize("NFKC", text).strip(" ().").casefold()


def _check_choice(name: str, context: CheckContext) -> CheckResult:
    actual, spec = context.get_value(name), context.answer_key.answers[name]
    if actual.is_blank:
        return _check_blank(name, context, name)
    option_letter = parse_option_letter(actual)
    if option_letter not in spec.options:
        return _create_failure(name, actual, Symptom.INVALID_OPTION)
    if spec.value.is_blank:
        status = CheckStatus.CHOICE_RECORDED
    else:
        status = CheckStatus.CORRECT if (option_letter,) == spec.value.items else CheckStatus.WRONG
    return CheckResult(name, actual, status, selected_option=option_letter)


def _check_case(name: str, context: CheckContext, probe: CaseProbe) -> CheckResult:
    """Return the result of the test case `name`, whose value is a digest, followed by any partial score."""
    actual, spec = context.get_value(name), context.answer_key.answers[name]
    result = _check_computed_value(name, context)
    score = actual.items[1] if probe.max_score and len(actual.items) == 2 else None
    if not result.passed and actual.items[:1] == spec.value.items and isinstance(score, float) and score < spec.points:
        return replace(result, partial_points=max(score, 0.0))
    return result


def _check_failed_probe(name: str, context: CheckContext, subjects: Sequence[str]) -> CheckResult:
    """Return the result of the answer `name`, whose probe failed. It is blank if one of its `subjects` is."""
    actual = context.get_value(name)
    report = actual.report or ProbeReport()
    unfinished_cells = [
        context.source.cells[event.cell_number - 1] for event in context.events if _is_not_implemented(event)
    ]
    for subject in subjects:
        is_unfinished = any(is_assigned_in(subject, cell) for cell in unfinished_cells)
        if is_unfinished or subject in (report.placeholder_name, report.undefined_name):
            return replace(_check_blank(name, context, subject), related_name=subject)
    if name in context.source.absent_names:
        return _check_blank(name, context, name)
    result = _create_failure(name, actual, Symptom.PROBE_FAILED)
    return replace(result, status=CheckStatus.ERROR) if report.student_error_type or report.stop_reason else result


def _find_same_fault(name: str, context: CheckContext, probe: Probe) -> str:
    """Return an earlier failed probe of the same question whose feedback has the fault report of `name`, or "".

    A public `probe` never refers to a hidden one, whose feedback may be published later.
    """
    answer_key, faults = context.answer_key, context.diagnosis.faults
    names = answer_key.get_answer_names(answer_key.answers[name].question)
    for other_name in names[: names.index(name)]:
        spec = answer_key.answers[other_name]
        is_visible = spec.probe is not None and (probe.has_hidden_part or not spec.probe.has_hidden_part)
        has_same_report = other_name in faults and faults[other_name] == faults.get(name)
        if (
            is_visible
            and has_same_report
            and not spec.comparison.matches_value(context.get_value(other_name), spec.value)
        ):
            return other_name
    return ""


def _is_not_implemented(event: ExecutionEvent) -> bool:
    """Return True if `event` is from nbgrader's placeholder, `raise NotImplementedError()`."""
    return event.event_type == EventType.ERROR and event.detail == "NotImplementedError"


def _check_computed_value(name: str, context: CheckContext) -> CheckResult:
    """Decide whether the answer `name` earns full points, and otherwise why not."""
    actual, spec, diagnosis = context.get_value(name), context.answer_key.answers[name], context.diagnosis
    if spec.comparison.matches_value(actual, spec.value):
        # On perturbed data a literal is wrong by itself, unless the answer accepts a wide range of values.
        is_public = context.answer_key.dataset_kind == DatasetKind.PUBLIC
        can_literal_match = is_public or spec.is_approximate or spec.solver_tolerance
        if can_literal_match and _is_forbidden_literal(name, context):
            return _create_failure(name, actual, Symptom.HARDCODED_CORRECT)
        return CheckResult(name, actual, CheckStatus.CORRECT)

    is_literal = _is_forbidden_literal(name, context)
    mistake_result = _match_known_mistake(name, context)
    patched_value = diagnosis.patched_values.get(name, NormalizedValue())
    if not is_literal and spec.comparison.matches_value(patched_value, spec.value):
        if name in diagnosis.float32_answers and not isinstance(spec.probe, CaseProbe):
            return CheckResult(name, actual, CheckStatus.CORRECT)
        if earlier_name := _find_earlier_fault(name, context):
            if mistake_result and mistake_result.passed:
                return mistake_result
            return _create_carried_forward(name, actual, earlier_name)

    fault = diagnosis.faults.get(name, FaultReport())
    # The student's code can reach a known mistake's value by another route, which an undone hazard then shows.
    has_other_cause = fault.finding and fault.finding.is_proved and fault.fault_type == AMBIGUOUS_FAULT_TYPE
    if mistake_result and not mistake_result.passed and not has_other_cause:
        return replace(mistake_result, fault=fault, locations=fault.locations) if fault.fault_type else mistake_result
    if mistake_result and mistake_result.passed and not is_literal:
        return mistake_result

    if spec.probe:
        result = _check_failed_probe(name, context, spec.probe.subjects)
        if result.status == CheckStatus.BLANK:
            return result
        result = replace(result, same_fault_as=_find_same_fault(name, context, spec.probe))
    elif actual.is_blank:
        result = _check_blank(name, context, name)
    else:
        symptom = _find_form_symptom(actual, spec) or _find_value_symptom(name, context, is_literal=is_literal)
        result = _create_failure(name, actual, symptom)
    return _apply_fault_report(result, fault, context.events)


def _is_forbidden_literal(name: str, context: CheckContext) -> bool:
    """Return True if the answer `name` depends on the data, but its value is written out in the code."""
    is_fixed = context.answer_key.answers[name].fixed
    return not is_fixed and is_hardcoded(name, context.get_value(name), context.executed_cells)


def _find_earlier_fault(name: str, context: CheckContext) -> str:
    """Return the earlier answer whose fault is the only one that the diagnosis found in `name`, or ""."""
    earlier_name = context.diagnosis.causes.get(name)
    if not earlier_name or name in context.diagnosis.faults:
        return ""
    return earlier_name if _can_carry_forward(earlier_name, name, context) else ""


def _can_carry_forward(earlier_name: str, name: str, context: CheckContext) -> bool:
    """Return True if `name` may keep its points after the fault of `earlier_name`, which must have cost some itself."""
    answer_key = context.answer_key
    earlier_spec = answer_key.answers[earlier_name]
    if not answer_key.can_carry_forward(earlier_name, name):
        return False
    if earlier_spec.points or not answer_key.answers[name].points:
        return True
    question = answer_key.questions[earlier_spec.question]
    if question.all_or_nothing:
        return question.points > 0
    specs = {other_name: answer_key.answers[other_name] for other_name in answer_key.get_answer_group(earlier_name)}
    return any(spec.get_points(context.get_value(other_name)) < spec.points for other_name, spec in specs.items())


def _match_known_mistake(name: str, context: CheckContext) -> CheckResult | None:
    """Return the result of the answer `name` if it has the value of a known mistake, else None.

    A mistake is penalized only in the first answer that it changes. A later answer keeps its points if that first
    answer shows the same mistake.
    """
    answer_key, actual = context.answer_key, context.get_value(name)

    def shows_mistake(answer_name: str, mistake: KnownMistake) -> bool:
        if answer_name not in mistake.values:
            return False
        comparison = answer_key.answers[answer_name].comparison
        return comparison.matches_value(context.get_value(answer_name), mistake.values[answer_name])

    matches = {label: mistake for label, mistake in answer_key.mistakes.items() if shows_mistake(name, mistake)}
    for label, mistake in matches.items():
        first_name = mistake.penalized_answer
        if first_name != name and _can_carry_forward(first_name, name, context) and shows_mistake(first_name, mistake):
            return replace(_create_carried_forward(name, actual, first_name), known_mistake=label)
    for label, mistake in matches.items():
        if mistake.penalized_answer == name:
            return CheckResult(name, actual, CheckStatus.KNOWN_MISTAKE, cause=Cause.KNOWN_MISTAKE, known_mistake=label)
    return None


def _check_blank(name: str, context: CheckContext, variable: str) -> CheckResult:
    """Return the result of the answer `name`, whose `variable` has no value. That is `name`, or a probe's subject."""
    actual, answer_key, source = context.get_value(name), context.answer_key, context.source
    if name in source.absent_names:
        return _create_failure(name, actual, Symptom.QUESTION_ABSENT)
    for event in context.events:
        is_failure = event.event_type == EventType.ERROR or event.event_type in FATAL_EVENT_TYPES
        if (
            is_failure
            and not _is_not_implemented(event)
            and is_assigned_in(variable, source.cells[event.cell_number - 1])
        ):
            return replace(_create_failure(name, actual, Symptom.CELL_FAILED), event=event)
    if source.find_text_cell(variable):
        return _create_failure(name, actual, Symptom.IN_TEXT_CELL)
    if answer_key.dataset_kind == DatasetKind.PUBLIC:
        # These cells may be a live kernel's history, which says nothing about their order in the notebook.
        if not source.cells and variable in context.undefined_names:
            return _create_failure(name, actual, Symptom.NOT_RUN)
    elif is_assigned_after_check(variable, answer_key.answers[name].question, context.executed_cells):
        return _create_failure(name, actual, Symptom.ASSIGNED_AFTER_CHECK)
    return _create_failure(name, actual, Symptom.BLANK)


def _find_form_symptom(actual: NormalizedValue, spec: AnswerSpec) -> Symptom | None:
    """Return a symptom if `actual` has the wrong type or shape, or has unexpected missing or infinite items."""
    expected = spec.value
    actual_types = {type(item) for item in actual.items if item is not None}
    if actual.unsupported_type or (expected.items and not actual_types <= set(map(type, expected.items))):
        return Symptom.WRONG_TYPE
    if not is_name_list(expected) and not spec.comparison.get_arrangements(actual, expected):
        return Symptom.WRONG_SHAPE
    has_extra_missing_items = sum(map(is_missing, actual.items)) > sum(map(is_missing, expected.items))
    if has_extra_missing_items or any(map(math.isinf, actual.numbers)):
        return Symptom.NAN
    return None


def _find_value_symptom(name: str, context: CheckContext, *, is_literal: bool) -> Symptom:
    """Return the symptom of the answer `name`, which has the right form and the wrong value."""
    actual, spec = context.get_value(name), context.answer_key.answers[name]
    comparison, public_value = spec.comparison, spec.public_value
    if (
        not is_literal
        and not spec.is_approximate
        and comparison.is_rounded(actual, spec.value)
        and any(map(ROUNDING_PATTERN.search, context.executed_cells))
    ):
        return Symptom.ROUNDED
    equals_public_value = public_value is not None and (
        comparison.matches_value(actual, public_value) or comparison.is_rounded(actual, public_value)
    )
    if is_literal or equals_public_value:
        is_public = context.answer_key.dataset_kind == DatasetKind.PUBLIC
        return (
            Symptom.HARDCODED_ROUNDED if is_public and comparison.is_rounded(actual, spec.value) else Symptom.HARDCODED
        )
    return Symptom.RMSE_TOO_HIGH if spec.responses else Symptom.WRONG_VALUE


def _apply_fault_report(result: CheckResult, fault: FaultReport, events: Sequence[ExecutionEvent]) -> CheckResult:
    """Add to `result`, which has only a symptom, the strongest evidence that `fault` and `events` give."""
    if fault.depends_on:
        if result.status == CheckStatus.HARDCODED:
            return result
        return replace(result, status=CheckStatus.WRONG, cause=Cause.SHARED_CODE, fault=fault)
    for event in events:
        if event.event_type in FATAL_EVENT_TYPES and event.cell_number == fault.stopped_cell:
            return replace(result, status=CheckStatus.ERROR, cause=Cause.FATAL_EVENT, event=event)

    if fault.finding and not fault.error and result.status not in (CheckStatus.BLANK, CheckStatus.HARDCODED):
        return _apply_finding(result, fault, fault.finding)

    error_locations: tuple[SourceSpan, ...] = ()
    if fault.error_location:
        error_locations = (fault.error_location, *fault.relevant_related_locations)
    if fault.fault_type:
        return replace(
            result,
            status=_get_patched_status(result.status, fault),
            cause=Cause.PATCH,
            fault=fault,
            verified_fault_type=fault.fault_type,
            locations=(*fault.locations, *error_locations),
        )
    isolated_locations = fault.locations if fault.is_isolated else ()
    if fault.error or fault.error_location or fault.function_without_return:
        return replace(
            result,
            status=CheckStatus.ERROR,
            cause=Cause.RUNTIME_ERROR,
            fault=fault,
            verified_fault_type="" if fault.error or fault.error_location else "return",
            locations=(*isolated_locations, *error_locations),
        )
    if isolated_locations:
        return replace(result, cause=Cause.ISOLATED, fault=fault, locations=isolated_locations)

    is_suspicious = fault.locations or fault.mutation_location or fault.missing_step is not None
    if not is_suspicious or result.status == CheckStatus.BLANK or result.symptom is Symptom.RMSE_TOO_HIGH:
        return result
    # No execution proves that the suspicious lines are at fault, so they do not become `locations`.
    return replace(result, cause=Cause.SUSPICION, fault=fault)


def _apply_finding(result: CheckResult, fault: FaultReport, finding: Finding) -> CheckResult:
    """Add to `result` the `finding` of `fault`, which takes the place of a patch's message."""
    return replace(
        result,
        status=_get_patched_status(result.status, fault) if fault.fault_type or finding.is_proved else result.status,
        cause=Cause.FINDING,
        fault=fault,
        verified_fault_type=fault.fault_type,
        locations=(finding.location, *filter(None, [finding.origin]), *fault.patch_locations_beside_finding),
    )


def _get_patched_status(symptom_status: CheckStatus, fault: FaultReport) -> CheckStatus:
    """Return the status of an answer for which `fault` has a verified patch."""
    if fault.error:
        return CheckStatus.ERROR
    if fault.fault_type in _STATUSES_BY_FAULT_TYPE:
        return _STATUSES_BY_FAULT_TYPE[fault.fault_type]
    return symptom_status if symptom_status in _STATUSES_KEPT_WITH_PATCH else CheckStatus.FAULT_FOUND


def _add_partial_credit(result: CheckResult, context: CheckContext) -> CheckResult:
    """Add to the failed `result` of a prediction answer the points of the highest tier that it reaches."""
    name, actual, spec = result.name, result.actual, context.answer_key.answers[result.name]
    if is_hardcoded(name, actual, context.executed_cells):
        return result
    if earlier_name := _find_earlier_fault(name, context):
        patched_value = context.diagnosis.patched_values[name]
        patched_points = spec.get_points(patched_value)
        if patched_points > spec.get_points(actual):
            return CheckResult(
                name,
                actual,
                CheckStatus.WRONG,
                cause=Cause.EARLIER_FAULT,
                carried_from=earlier_name,
                tiered_value=patched_value,
                partial_points=patched_points,
            )
    if not spec.tiers or not math.isfinite(spec.comparison.compute_rmse(actual)):
        return result
    tier = spec.find_tier(actual)
    return replace(result, tiered_value=actual, partial_points=tier.points if tier else 0.0)


def _create_failure(name: str, actual: NormalizedValue, symptom: Symptom) -> CheckResult:
    return CheckResult(name, actual, _STATUSES_BY_SYMPTOM[symptom], symptom)


def _create_carried_forward(name: str, actual: NormalizedValue, earlier_name: str) -> CheckResult:
    return CheckResult(name, actual, CheckStatus.CARRIED_FORWARD, cause=Cause.EARLIER_FAULT, carried_from=earlier_name)
