"""The rule by which a lesson's rubric becomes rubric items."""

import pytest

from autograder.course.discovery import Course
from autograder.gradebook.criteria import parse_criteria
from autograder.store.lesson_snapshot import LessonSnapshot, QuestionSnapshot
from tests.support import ROOT


def parse_rubric(text, **translations):
    question = QuestionSnapshot("q1", {}, 4, [], {}, "essay", text, rubric_translations=translations)
    return parse_criteria("lesson", question, first_item_id=1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Any model will do.\n\n- 1: first\n- 2.5 points: a: b\n  and c", [(1, "first"), (2.5, "a: b and c")]),
        ("* 1점: 하나\n  - 1: nested", [(1, "하나 - 1: nested")]),
        ("- 4: complete\n- 2: half\n- 0: absent", []),
        ("Has dots.\n- no points", []),
    ],
)
def test_list_items_with_points_are_criteria(text, expected):
    assert [(item.points, item.comment) for item in parse_rubric(text)] == expected


def test_translation_needs_same_points():
    items = parse_rubric("- 1: one\n- 2: two", ko="- 1점: 하나\n- 2점: 둘", fr="- 2: deux\n- 1: un")
    assert [item.translations for item in items] == [{"ko": "하나"}, {"ko": "둘"}]


def test_criteria_of_every_lesson_sum_to_maximum_in_both_languages():
    course = Course(ROOT)
    lessons = [course.get_lesson(path.parent.name) for path in ROOT.glob("solutions/*/master.py")]
    snapshots = [LessonSnapshot.from_lesson(lesson, is_bundled=True) for lesson in lessons]
    questions = [question for lesson in snapshots for question in lesson.questions if question.free_response_name]
    assert len(questions) >= 12
    for question in questions:
        items = parse_criteria("lesson", question, first_item_id=1)
        assert sum(item.points for item in items) == question.points
        assert all(item.translations.keys() == {"en", "ko"} for item in items)
