"""A number that was copied from an output into a longer calculation."""

from dataclasses import replace

import pytest

from autograder.build.key_generation import _find_given_numbers
from tests.labkit.diagnosis.tiny_lesson import LESSON, NOISE, get_answer
from tests.support import get_failed_answers


@pytest.mark.parametrize(
    ("source", "expected_highlight"),
    [
        ("noise = 0.856 * len(plots)", "0.856"),
        ("ssr = fit.ssr\nnoise = 93.7 / residual_df", "93.7"),  # A patch puts the variable in its place.
        ("noise = 1.96 * len(plots)", None),
        ("for size in [30]:\n    print(0.856)\n    noise = size**size", None),
    ],
)
def test_only_copied_number_is_called_hardcoded(grade_edited, source, expected_highlight):
    result = grade_edited((NOISE, source))
    answer = get_answer(result, "noise")
    assert get_failed_answers(result).keys() == {"noise"}
    assert (answer.status == "typed") == bool(expected_highlight)
    if expected_highlight:
        assert [message.split_quote()[1] for message in answer.messages if message.id == "quote"] == [
            expected_highlight
        ]


def test_given_numbers_come_from_prompts_and_not_from_explanations():
    texts = {"prompt": {"en": "An inch is 2.54 cm."}, "explanation": {"en": "The slope is 0.856."}}
    blocks = [replace(block, text=texts.get(block.role, block.text)) for block in LESSON.blocks]
    given_numbers = _find_given_numbers(replace(LESSON, blocks=blocks))
    assert 2.54 in given_numbers and 0.856 not in given_numbers
