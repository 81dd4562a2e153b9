"""The structured fields that `check_answers` sets for each kind of evidence, and the messages rendered from them."""

import pytest

from autograder.labkit.checks.answer_key import AnswerKey, AnswerSpec, KnownMistake
from autograder.labkit.checks.checker import check_answers
from autograder.labkit.checks.enums import CheckStatus, DatasetKind
from autograder.labkit.checks.models import Diagnosis, FaultReport, SourceSpan
from autograder.labkit.checks.notebook_source import NotebookSource
from autograder.labkit.checks.result import Cause, Symptom
from autograder.labkit.checks.result_messages import describe_result
from autograder.labkit.checks.values import normalize_value

ANSWER_KEY = AnswerKey(
    "lesson",
    "en",
    DatasetKind.HIDDEN,
    questions={},
    answers={
        "slope": AnswerSpec("q1", 1, normalize_value(2.5)),
        "reason": AnswerSpec("q2", 1, normalize_value("a"), options={"a": {"en": "Yes."}, "b": {"en": "No."}}),
    },
    mistakes={"inverse": KnownMistake({"en": "Upside down."}, {"slope": normalize_value(0.4)})},
)
SOURCE = NotebookSource(["slope = rise / run"])
SPANS = (SourceSpan(1, 1),)
PATCH = FaultReport("sign", SPANS)


def check_variable(name, value, fault=None, source=SOURCE):
    """Return the result of the answer `name` with `value` and the diagnosis `fault`, and the ids of its messages."""
    diagnosis = Diagnosis({name: fault} if fault else {})
    result = check_answers(ANSWER_KEY, {name: normalize_value(value)}, source, diagnosis)[name]
    return result, " ".join(message.id for message in describe_result(result, ANSWER_KEY, source))


@pytest.mark.parametrize(
    ("value", "fault", "expected_status", "expected_cause", "expected_ids"),
    [
        (2.5, None, "right", None, ""),
        (7, None, "wrong", None, "seen.grading wrong wrong.next"),
        (0.4, None, "mistake", Cause.KNOWN_MISTAKE, "seen.grading mistake.same-value authored mistake.next"),
        (0.4, PATCH, "mistake", Cause.KNOWN_MISTAKE, "found.at quote authored mistake.next"),
        (7, PATCH, "slip", Cause.PATCH, "found.at quote fault.sign"),
        ([7, 8], PATCH, "shape", Cause.PATCH, "shape found.at quote fault.sign"),
        (7, FaultReport(locations=SPANS), "wrong", Cause.SUSPICION, "seen.grading found.line quote found.method"),
        ([7, 8], FaultReport(locations=SPANS), "shape", Cause.SUSPICION, "shape shape.next found.line quote"),
        (7, FaultReport(depends_on="reason"), "wrong", Cause.SHARED_CODE, "found.shared-code"),
        (None, FaultReport(function_without_return="f"), "error", Cause.RUNTIME_ERROR, "found.empty"),
    ],
)
def test_evidence_determines_status_and_messages(value, fault, expected_status, expected_cause, expected_ids):
    result, message_ids = check_variable("slope", value, fault)
    assert (result.status, result.cause, message_ids) == (expected_status, expected_cause, expected_ids)


@pytest.mark.parametrize(
    ("name", "value", "fault", "expected"),
    [
        ("slope", 0.4, None, ("inverse", "", "")),
        ("reason", "(B)", None, ("", "b", "")),
        ("slope", 7, PATCH, ("", "", "sign")),
    ],
)
def test_each_cause_has_its_own_field(name, value, fault, expected):
    result, _ = check_variable(name, value, fault)
    fields = (result.known_mistake, result.selected_option, result.verified_fault_type)
    assert fields == expected


def test_absent_question_is_a_blank_with_its_own_symptom():
    result, message_ids = check_variable("slope", None, source=NotebookSource([], absent_names=frozenset({"slope"})))
    assert (result.status, result.symptom, message_ids) == (CheckStatus.BLANK, Symptom.QUESTION_ABSENT, "absent")


def test_typed_value_is_quoted_and_not_compared_with_the_solution():
    _, message_ids = check_variable("slope", 7.25, FaultReport(locations=SPANS), NotebookSource(["slope = 7.25"]))
    assert message_ids == "typed.grading found.at quote typed.next"
