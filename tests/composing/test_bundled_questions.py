"""Every question of the bundled lessons composes alone, and so do mixtures across lessons."""

import builtins
import random
import re
from contextlib import nullcontext
from functools import cache

import pytest

from autograder.build.artifacts import build_artifacts
from autograder.composing.composition import CompositionRequest, compose_master
from autograder.composing.outline import estimate_minutes
from autograder.composing.selection import QuestionBank
from autograder.course.discovery import Course
from autograder.course.markers import parse_code
from autograder.labkit.diagnosis.def_use import analyze_statement
from autograder.pipeline import runners
from autograder.pipeline.composing import compose_lesson, stage_composition
from tests.support import COURSE, ROOT

BANK = QuestionBank([COURSE])
MIXTURE_COUNT = 30
SELECTORS = [f"{lesson.id[:2]}:{question.name}" for lesson in COURSE.get_lessons() for question in lesson.questions]
# Each mixture has five questions before their prerequisites.
MIXTURES = [" ".join(random.Random(seed).sample(SELECTORS, 5)) for seed in range(MIXTURE_COUNT)]
STATIC_SAMPLE = {"02:q8", "06:q2", MIXTURES[0]}
BUILD_SAMPLE = "05:q2 09:q6"


def create_request(selectors, languages=()):
    return CompositionRequest(BANK.select_questions(selectors.split()), "Homework", languages=languages)


def list_undefined_names(lesson):
    """Return the names that the code of `lesson` reads before any cell assigns them."""
    defined_names, undefined_names = {*dir(builtins), "grader"}, []
    for block in lesson.blocks:
        source = block.source
        if block.role == "checks":
            expressions = [conclusion.expression for conclusion in block.question.conclusions]
            expressions += [text for answer in block.question.answers for text in (answer.name, answer.scale) if text]
            source = "\n".join(expressions)
        for def_use in map(analyze_statement, parse_code(source).body):
            defined_names |= def_use.assigns
            undefined_names += (def_use.reads | def_use.deferred_reads) - defined_names
    return undefined_names


@cache
def list_assigned_names(assignment_id):
    blocks = COURSE.get_lesson(assignment_id).blocks
    statements = [statement for block in blocks for statement in parse_code(block.source).body]
    return {name for statement in statements for name in analyze_statement(statement).assigns}


def list_quoted_names(lesson):
    """Return the backticked names with an underscore in all that students read. Column names and labels have none."""
    texts = [block.text for block in lesson.blocks]
    for question in lesson.questions:
        texts += [question.hint, *(item.message for item in question.mistakes)]
        texts += [step.description for step in question.steps]
        options = [option for answer in question.answers for option in answer.options.values()]
        texts += [text for option in options for text in (option.text, option.explanation)]
    return set(re.findall(r"`(\w+_\w+)[`.(\[]", "\n".join(version for text in texts for version in text.values())))


def assert_self_contained(selectors, directory):
    composition = compose_master(create_request(selectors))
    lesson = stage_composition(composition, "hw", directory)
    assert composition.master_name == "master.py"
    assert lesson.languages == ("en", "ko")
    assert [question.title for question in lesson.questions] == [
        question.title for excerpt in composition.excerpts for question in excerpt.questions
    ]
    assert list_undefined_names(lesson) == [], selectors
    source_names = set().union(*(list_assigned_names(excerpt.lesson.id) for excerpt in composition.excerpts))
    code_words = set(re.findall(r"\w+", "\n".join(block.source for block in lesson.blocks if block.role != "checks")))
    assert (list_quoted_names(lesson) & source_names) - code_words == set(), selectors
    assert not re.search("By the end|## Recap|this lesson|<!-- (for|end)|이 실습", composition.master_text), selectors


@pytest.mark.parametrize("selectors", sorted(STATIC_SAMPLE))
def test_composition_is_self_contained(selectors, tmp_path):
    assert_self_contained(selectors, tmp_path)


@pytest.mark.exhaustive
def test_every_question_and_mixture_is_self_contained(tmp_path):
    for selectors in [*SELECTORS, *MIXTURES]:
        assert_self_contained(selectors, tmp_path)


@pytest.mark.parametrize(
    "selectors",
    [
        pytest.param(BUILD_SAMPLE, marks=pytest.mark.slow),
        *(pytest.param(selectors, marks=pytest.mark.exhaustive) for selectors in [*SELECTORS, *MIXTURES]),
    ],
)
def test_composition_builds(selectors, harness, tmp_path, monkeypatch):
    """The build raises an error unless the solution earns every point and the blank notebook earns none."""
    monkeypatch.setattr(runners, "create_course_runner", lambda: nullcontext(harness.runner))
    language = "ko" if selectors in MIXTURES[::3] else "en"
    compose_lesson(create_request(selectors, [language]), "hw", tmp_path, overwrite=False)
    ((lesson, artifacts),) = build_artifacts(Course(tmp_path).get_lessons(), harness.runner)
    assert lesson.strict
    assert not lesson.warnings
    assert "assignments/hw/hw.ipynb" in artifacts


def test_each_question_declares_topics_and_minutes_that_add_up_to_the_manual():
    manual = (ROOT / "docs" / "lessons.md").read_text(encoding="utf-8")
    for lesson in COURSE.get_lessons():
        assert all(question.topics and question.minutes for question in lesson.questions)
        minutes = re.search(rf"^\| `{lesson.id}` \|.*? \| (\d+) \|", manual, re.MULTILINE)[1]
        assert sum(map(estimate_minutes, lesson.questions)) == int(minutes)
