"""The diagnostics lesson accepts the row orders that its prompts allow, and no other."""

import pytest

from autograder.labkit.checks.enums import CheckStatus
from tests.support import COURSE, get_failed_answers, replace_source

ANSWER_NAMES = ["leverages", "standardized", "studentized", "cooks"]

pytestmark = pytest.mark.slow


def grade_converted_answers(harness, conversion, names):
    """Return the result of the solution with the method calls `conversion` appended to each answer of `names`."""
    lesson = COURSE.get_lesson("10-diagnostics")
    notebook = harness.get_notebook_factory(lesson).fill_notebook()
    for question in lesson.questions:
        check_call = f'grader.check("{question.name}")'
        statements = [
            f"{answer.name} = {answer.name}{conversion}" for answer in question.answers if answer.name in names
        ]
        if statements:
            notebook = replace_source(notebook, check_call, "\n".join([*statements, check_call]))
    return harness.grade_notebook(lesson, notebook)


@pytest.mark.parametrize(
    ("conversion", "names"), [(".sort_values()", ANSWER_NAMES), (".to_numpy()", ["studentized", "cooks"])]
)
def test_labelled_values_in_any_order_and_arrays_in_table_order_pass(harness, conversion, names):
    assert get_failed_answers(grade_converted_answers(harness, conversion, names)) == {}


def test_sorted_values_without_their_labels_fail(harness):
    result = grade_converted_answers(harness, ".sort_values(ignore_index=True)", ["cooks"])
    assert get_failed_answers(result) == {"cooks": CheckStatus.FAULT_FOUND}
