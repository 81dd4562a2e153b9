"""What evaluating a hypothesis proves, and what it must leave as it was."""

from dataclasses import replace

import pytest

from autograder.labkit.checks.values import normalize_value
from autograder.labkit.diagnosis.evidence.hazards import detect_hazards

SOLUTION = "answer = fit.ssr"
BROADCAST = """\
def compute_rss(observed, predicted):
    return ((observed - predicted) ** 2).sum()
answer = compute_rss(table[["y"]].values, fit.predict())"""


@pytest.mark.parametrize(("language", "expected_text"), [("en", "made a 30 × 30 table"), ("ko", "30 × 30 표")])
def test_student_is_told_the_shapes(get_feedback, language, expected_text):
    feedback = get_feedback(SOLUTION, BROADCAST, language=language)
    assert expected_text in feedback
    assert "(30, 1)" in feedback
    assert "ravel" not in feedback


def test_student_is_told_where_a_stale_variable_was_set(get_feedback):
    loop = "answer = 0\nfor e in fit.resid:\n    answer += t * t"
    assert "line 1 under Question 1" in get_feedback(SOLUTION, loop, "for t in table.x:\n    pass")


def test_evaluation_leaves_the_trace_unchanged(create_context):
    context = create_context(SOLUTION, BROADCAST, "y = table.y")
    variable_ids = {name: id(value) for name, value in context.trace.variables.items()}
    value_counts = [len(observation.values) for observation in context.observations]
    assert list(detect_hazards(context))
    assert {name: id(value) for name, value in context.trace.variables.items()} == variable_ids
    assert [len(observation.values) for observation in context.observations] == value_counts


def test_no_edit_is_evaluated_if_the_guard_refuses(create_context):
    context = replace(create_context(SOLUTION, BROADCAST), may_evaluate=lambda: False)
    assert not list(detect_hazards(context))


def test_edit_that_breaks_a_correct_answer_is_no_proof(create_context):
    context = create_context(SOLUTION, "answer = half", "k = 1\nk = 2\nhalf = fit.ssr / k")
    assert [finding.finding_type for finding in detect_hazards(context)] == ["overwritten"]

    half_spec = replace(context.spec, value=normalize_value(context.trace.variables["half"]))
    answer_key = replace(context.answer_key, answers={"half": half_spec, **context.answer_key.answers})
    assert not list(detect_hazards(replace(context, answer_key=answer_key, correct_answers=["half"])))
