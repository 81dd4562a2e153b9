"""Render a `CheckResult` as messages for the student. No message gives an expected value or corrected code."""

from dataclasses import dataclass, replace

from ..i18n import AUTHORED, LocalizedMessage, create_message
from .answer_key import AnswerKey, AnswerSpec
from .divergence_messages import (
    describe_candidate_lines,
    describe_divergent_lines,
    describe_isolated_lines,
    describe_next_steps,
    get_divergence_advice,
    quote_lines_by_cell,
)
from .enums import CheckStatus, DatasetKind
from .feedback import (
    describe_fault_locations,
    describe_fault_type,
    describe_finding,
    describe_runtime_evidence,
    describe_secondary_lines,
    explain_event,
    has_conclusive_error,
)
from .notebook_source import NotebookSource
from .predictions import describe_miss, describe_pass, describe_tier
from .probe_messages import describe_probe_failure, describe_probe_pass
from .result import Cause, CheckResult, Symptom
from .value_formatting import describe_mismatch, describe_value, format_wrong_value

_BLANK_MESSAGE_IDS = {
    Symptom.BLANK: "blank",
    Symptom.QUESTION_ABSENT: "absent",
    Symptom.ASSIGNED_AFTER_CHECK: "event.order",
    Symptom.NOT_RUN: "not-run",
    Symptom.OVERWRITTEN: "blank.overwritten",
    Symptom.UNFINISHED: "blank.unfinished",
    Symptom.COMPUTED_NONE: "blank.none",
    Symptom.UNQUOTED_OPTION: "choice.unquoted",
}
_RELATED_NAME_MESSAGE_IDS = {
    Symptom.MISNAMED: "blank.misnamed",
    Symptom.WAITING: "waiting",
    Symptom.AFTER_UNQUOTED_OPTION: "choice.after-unquoted",
}
_FORM_MESSAGE_IDS = {Symptom.WRONG_TYPE: "type", Symptom.WRONG_SHAPE: "shape", Symptom.NAN: "nan"}


def describe_result(result: CheckResult, answer_key: AnswerKey, source: NotebookSource) -> tuple[LocalizedMessage, ...]:
    """Return the messages of `result`, which was checked against `answer_key`. Its locations refer to `source`."""
    return tuple(_ResultRenderer(result, answer_key, source).describe_result())


@dataclass(frozen=True)
class _ResultRenderer:
    """The messages of a failed answer are observations, then evidence of the cause, then one piece of advice."""

    result: CheckResult
    answer_key: AnswerKey
    source: NotebookSource
    subject: str = ""  # The variable that a probe lacks.

    @property
    def spec(self) -> AnswerSpec:
        return self.answer_key.answers[self.result.name]

    def describe_result(self) -> list[LocalizedMessage]:
        result, spec = self.result, self.spec
        if result.status == CheckStatus.UNASKED:
            return [create_message("unasked", name=result.name)]
        if result.selected_option:
            return self._describe_choice()
        if result.status == CheckStatus.CARRIED_FORWARD:
            return [create_message("follows", first=result.carried_from)]
        if spec.probe:
            return self._describe_probe()
        if result.status == CheckStatus.CORRECT:
            meets_threshold = spec.responses and spec.comparison.matches_value(result.actual, spec.value)
            return [describe_pass(result.actual, spec)] if meets_threshold else []
        if result.cause is Cause.EARLIER_FAULT:
            return [create_message("predictions.patched", first=result.carried_from), *self._describe_tier()]
        return [*self._describe_tier(), *self._describe_failure()]

    def _describe_probe(self) -> list[LocalizedMessage]:
        """Return what was observed in a test case or function answer, and then the evidence of the cause."""
        result = self.result
        if result.status == CheckStatus.CORRECT:
            return list(describe_probe_pass(self.spec))
        if result.symptom is Symptom.BLANK:
            return [create_message("probe.blank", name=result.related_name)]
        if result.symptom not in (Symptom.PROBE_FAILED, None):  # These messages are about the variable.
            return replace(self, subject=result.related_name)._describe_failure()
        observations = list(describe_probe_failure(result, self.answer_key))
        if result.cause and result.same_fault_as:
            return [*observations, create_message("found.same-cause", first=result.same_fault_as)]
        if result.cause is Cause.SUSPICION:
            return [*observations, *describe_candidate_lines(result.fault, self.source)]
        return [*observations, *self._describe_failure()] if result.cause else observations

    def _describe_choice(self) -> list[LocalizedMessage]:
        option_letter = self.result.selected_option
        if self.result.status == CheckStatus.CHOICE_RECORDED:
            return [create_message("choice.recorded", letter=option_letter)]
        explanation_by_language = self.spec.options[option_letter]
        explanation = LocalizedMessage(AUTHORED, {**explanation_by_language})
        return [create_message("choice.seen", letter=option_letter), explanation]

    def _describe_tier(self) -> list[LocalizedMessage]:
        value = self.result.tiered_value
        return [describe_miss(value, self.spec), describe_tier(value, self.spec)] if value else []

    def _describe_failure(self) -> list[LocalizedMessage]:
        result, fault, source = self.result, self.result.fault, self.source
        match result.cause:
            case Cause.KNOWN_MISTAKE:
                unproved = [*self._describe_actual(), create_message("mistake.same-value")]
                evidence = describe_fault_locations(fault, source) if fault.fault_type else unproved
                author_text = self.answer_key.mistakes[result.known_mistake].message
                return [*evidence, LocalizedMessage(AUTHORED, {**author_text}), create_message("mistake.next")]
            case Cause.SHARED_CODE:
                return [create_message("found.shared-code", first=fault.depends_on)]
            case Cause.FATAL_EVENT:
                return [self._describe_event()]
            case Cause.FINDING if fault.finding:
                shows_form = result.symptom in _FORM_MESSAGE_IDS
                observations = self._describe_symptom() if shows_form else self._describe_rmse()
                return [
                    *observations,
                    *describe_finding(fault.finding, source),
                    *describe_secondary_lines(fault, source),
                ]
            case Cause.PATCH:
                shows_form = result.symptom in _FORM_MESSAGE_IDS and not fault.error
                return [
                    *(self._describe_symptom() if shows_form else ()),
                    *describe_runtime_evidence(fault, source),
                    *describe_fault_locations(fault, source),
                    *(() if fault.error else self._describe_steps()),
                    *(() if has_conclusive_error(fault, source) else [describe_fault_type(fault.fault_type)]),
                ]
            case Cause.RUNTIME_ERROR:
                return [*describe_runtime_evidence(fault, source), *describe_isolated_lines(fault, source)]
            case Cause.ISOLATED:
                return list(describe_isolated_lines(fault, source))
            case Cause.SUSPICION:
                return self._describe_suspicion()
        return [*self._describe_symptom(), self._get_symptom_advice()]

    def _describe_suspicion(self) -> list[LocalizedMessage]:
        result, fault = self.result, self.result.fault
        if result.status == CheckStatus.HARDCODED:  # On the student's data, its lines may match the solution.
            return [*self._describe_symptom(), *quote_lines_by_cell(fault, self.source), self._get_symptom_advice()]
        evidence = [*describe_runtime_evidence(fault, self.source), *describe_divergent_lines(fault, self.source)]
        steps = self._describe_steps()
        if result.status == CheckStatus.WRONG:
            return [*self._describe_symptom(), *evidence, *steps, get_divergence_advice(fault, steps)]
        if result.symptom is Symptom.NAN and fault.locations:  # The general advice lists causes that may not apply.
            return [*self._describe_symptom(), *evidence, *steps]
        shows_steps = result.symptom in _FORM_MESSAGE_IDS
        return [*self._describe_symptom(), self._get_symptom_advice(), *evidence, *(steps if shows_steps else ())]

    def _describe_steps(self) -> list[LocalizedMessage]:
        question = self.answer_key.questions.get(self.spec.question)
        return describe_next_steps(self.result.fault, question.step_descriptions if question else [])

    def _describe_symptom(self) -> list[LocalizedMessage]:
        """Return the observations on the value. A symptom that takes one sentence has only its advice."""
        result = self.result
        if result.symptom in _FORM_MESSAGE_IDS:
            return [self._create_form_message(_FORM_MESSAGE_IDS[result.symptom])]
        match result.symptom:
            case Symptom.HARDCODED:
                return [create_message(f"typed.{self.answer_key.dataset_kind}")]
            case Symptom.HARDCODED_CORRECT:
                return [create_message("typed.own")]
            case Symptom.HARDCODED_ROUNDED:
                return [create_message("typed.rounded")]
            case Symptom.RMSE_TOO_HIGH:
                return self._describe_actual()
            case Symptom.WRONG_VALUE:
                observations = describe_mismatch(result.name, result.actual, self.spec)
                if not observations and result.cause is None:
                    observations = [create_message("wrong")]
                return [*self._describe_actual(), *observations]
        return []

    def _get_symptom_advice(self) -> LocalizedMessage:
        """Return what to do about the symptom if nothing more is known."""
        result = self.result
        if result.symptom in _BLANK_MESSAGE_IDS:
            return create_message(_BLANK_MESSAGE_IDS[result.symptom], name=self.subject or result.name)
        if result.symptom is Symptom.WAITING and (advice := self.source.describe_text_cell(result.related_name)):
            return advice
        if result.related_question_number:
            return create_message("waiting.question", other=result.related_name, number=result.related_question_number)
        if result.symptom in _RELATED_NAME_MESSAGE_IDS:
            message_id = _RELATED_NAME_MESSAGE_IDS[result.symptom]
            return create_message(message_id, name=result.name, other=result.related_name)
        if result.symptom in _FORM_MESSAGE_IDS:
            return self._create_form_message(f"{_FORM_MESSAGE_IDS[result.symptom]}.next")
        match result.symptom:
            case Symptom.CELL_FAILED:
                return self._describe_event()
            case Symptom.IN_TEXT_CELL if advice := self.source.describe_text_cell(self.subject or result.name):
                return advice
            case Symptom.INVALID_OPTION:
                letters = ", ".join(f'"{option_letter}"' for option_letter in self.spec.options)
                return create_message("choice.invalid", name=result.name, letters=letters)
            case Symptom.ROUNDED:
                return create_message("rounded")
            case Symptom.HARDCODED | Symptom.HARDCODED_CORRECT | Symptom.HARDCODED_ROUNDED:
                return create_message("typed.next")
            case Symptom.RMSE_TOO_HIGH:
                return create_message("predictions.next")
        return create_message("wrong.next")

    def _create_form_message(self, message_id: str) -> LocalizedMessage:
        if self.result.symptom is Symptom.NAN:
            return create_message(message_id)
        actual, expected = describe_value(self.result.actual), describe_value(self.spec.value, asked=True)
        return create_message(message_id, actual=actual, expected=expected)

    def _describe_rmse(self) -> list[LocalizedMessage]:
        return self._describe_actual() if self.spec.responses else []

    def _describe_actual(self) -> list[LocalizedMessage]:
        """Return the student's value or its RMSE, unless `_describe_tier` states that already."""
        actual = self.result.actual
        if self.spec.probe:  # Its value may hold results for hidden inputs.
            return []
        if self.spec.responses:
            return [] if self.result.tiered_value else [describe_miss(actual, self.spec)]
        dataset_kind = self.answer_key.dataset_kind if self.answer_key.is_perturbed else DatasetKind.PUBLIC
        return [create_message(f"seen.{dataset_kind}", value=format_wrong_value(actual, self.spec))]

    def _describe_event(self) -> LocalizedMessage:
        assert self.result.event is not None
        return explain_event(self.result.event, self.source)
