"""A master's steps reach the answer keys, and the feedback of graded work."""

import pytest

from autograder.build.artifact_diff import is_equivalent
from tests.support import TINY_COURSE, replace_source

LESSON = TINY_COURSE.get_lesson("line")


def test_student_key_has_descriptions_in_one_language_and_no_fragment(harness):
    answer_key = harness.get_public_spec(LESSON, "ko").answer_key
    assert answer_key.questions["q2"].step_descriptions[0] == {"ko": "잔차제곱합"}
    assert [(step.index, step.prerequisites) for step in answer_key.answers["noise"].steps] == [(0, []), (1, [0])]
    assert "fit.ssr" not in answer_key.to_text()


def test_step_hashes_may_differ_between_machines(harness):
    answer_key = harness.get_public_spec(LESSON).answer_key
    text, value_hash = answer_key.to_text(), answer_key.answers["noise"].steps[0].value_hashes[0][0]
    assert is_equivalent("checks.json", text, text.replace(value_hash, "abcdefab"))
    assert not is_equivalent("checks.json", text, text.replace("squared residuals", "residuals"))


@pytest.mark.slow
def test_graded_feedback_describes_the_missing_step(harness):
    notebook = harness.get_notebook_factory(LESSON).fill_notebook()
    notebook = replace_source(notebook, "fit.ssr / residual_df", "plots.crop.diff().abs().median()")
    (answer,) = harness.grade_notebook(LESSON, notebook).failed_answers
    assert "Your code does not arrive at the sum of the squared residuals." in answer.render_text("en")
    assert "나오지 않습니다: 잔차제곱합." in answer.render_text("ko")
