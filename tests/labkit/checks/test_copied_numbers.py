"""Which literals behind a wrong answer count as copied from an output."""

import pytest

from autograder.labkit.checks.answer_key import AnswerKey, AnswerSpec
from autograder.labkit.checks.copied_numbers import is_copied_into_wrong_answer
from autograder.labkit.checks.enums import DatasetKind
from autograder.labkit.checks.values import hash_numbers, normalize_value

PUBLIC_VALUES = {"slope": -0.4271, "r_squared": 0.7512, "total": 486.3, "fitted": [n / 100 for n in range(60, 70)] * 2}
SPECS = {
    name: AnswerSpec("q1", 1, normalize_value(9.3), public_value=normalize_value(value))
    for name, value in PUBLIC_VALUES.items()
}
SPECS["factor"] = AnswerSpec("q1", 1, normalize_value(9.3), intermediate_value_hashes=[hash_numbers([1.05])])
ANSWER_KEY = AnswerKey("line", "en", DatasetKind.PRACTICE, {}, SPECS, {}, given_numbers=[2.54, 1234.5])


@pytest.mark.parametrize("literal", [0.000662, 0.856, 3.85, 74776279.1, 1.984, 0.43, 486])
def test_measured_number_is_copied(literal):
    assert is_copied_into_wrong_answer(literal, ANSWER_KEY)


@pytest.mark.parametrize(
    "literal",
    [
        *(0.975, 0.025, 0.995, 97.5, 1.96, 1.645, 2.576, 2.58, 1.959964, 3.14159, 0.333),  # Conventional.
        *(2.54, 1234.5),  # Given by the lesson.
        *(0.05, 0.75, 0.37, 999.0, 1e-8, 0.0),  # Short, and the rounding of no answer, or a likely threshold.
        1.05,  # A literal of the solution.
        0.63,  # An item of a long answer.
        9.3,  # A value on other data than the student's.
        *(float("inf"), 10**400),
    ],
    ids=lambda literal: str(literal)[:10],
)
def test_constant_is_not_copied(literal):
    assert not is_copied_into_wrong_answer(literal, ANSWER_KEY)
