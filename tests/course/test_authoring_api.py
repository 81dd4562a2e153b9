"""The names and parameters that masters rely on."""

import inspect

import pytest

from autograder.course.authoring_api import LessonDeclarations, QuestionDeclarations
from autograder.course.lesson import AuthorError
from tests.course.one_question import create_lesson
from tests.support import TINY_COURSE

DOCUMENTED_PARAMETERS = {
    "lesson": [
        "title",
        "topics",
        "data",
        "grader_data",
        "perturb",
        "languages",
        "in_code",
        "strict",
        "requirements",
        "seed",
        "seed_variable",
        "timeout",
        "stub",
    ],
    "answer": [
        "name",
        "points",
        "fixed",
        "ordered",
        "scale",
        "tolerance",
        "interval",
        "gaps",
        "test_inputs",
        "public_inputs",
        "solver_tolerance",
    ],
    "predictions": ["name", "points", "at_most", "partial_credit"],
    "choice": ["name", "points", "options"],
    "option": ["says", "why"],
    "written": ["name", "points", "rubric", "model", "code"],
    "hint": ["says"],
    "mistake": ["name", "replace", "by", "say"],
    "step": ["fragment", "say"],
    "conclusion": ["claim", "test"],
    "about": ["topics", "minutes", "needs"],
    "alias": ["names"],
    "all_or_nothing": [],
}


def test_authoring_calls_have_the_documented_parameters():
    lesson = TINY_COURSE.get_lesson("line")
    calls = LessonDeclarations(lesson).get_authoring_calls()
    calls |= QuestionDeclarations(lesson, lesson.questions[0]).get_authoring_calls()
    assert {name: list(inspect.signature(call).parameters) for name, call in calls.items()} == DOCUMENTED_PARAMETERS


def test_bad_argument_is_reported_with_the_documented_call_name(tmp_path):
    with pytest.raises(AuthorError, match=r"master\.py:\d+: answer\(\) got an unexpected keyword argument 'point'"):
        create_lesson(tmp_path, "slope = 1  # SOLUTION", 'answer("slope", point=1)')
