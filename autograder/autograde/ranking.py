"""Rank one student's notebooks without using the correct option of any multiple-choice answer.

Ranked by their scores, files that differ only in the selected option would always win that question.
"""

from collections.abc import Collection

from autograder.autograde.result import AutogradeResult
from autograder.labkit.checks.answer_key import AnswerKey
from autograder.labkit.checks.enums import CheckStatus


def get_choice_names(answer_key: AnswerKey) -> list[str]:
    """Return the names of the multiple-choice answers of `answer_key`."""
    return [name for name, spec in answer_key.answers.items() if spec.options]


def compute_ranking_points(result: AutogradeResult, choice_names: Collection[str]) -> float:
    """Return the points of `result` if the option selected for each of `choice_names` were correct."""
    return sum(
        answer.max_points if answer.name in choice_names and answer.status == CheckStatus.WRONG else answer.points
        for answer in result.answers
    )
