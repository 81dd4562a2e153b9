"""Every lesson is recognized, and read, from its notebook alone."""

import pytest

from autograder.autograde.assignment_detection import (
    LessonIdentifiers,
    detect_assignment,
    detect_assignment_lazily,
    detect_language,
)
from autograder.labkit.notebook.free_response import FreeResponse, read_free_responses
from autograder.labkit.notebook.reader import NotebookCell
from autograder.store.lesson_snapshot import LessonSnapshot
from tests.support import COURSE, create_lesson_params, get_cells

IDENTIFIERS = [LessonSnapshot.from_lesson(lesson, is_bundled=False).identifiers for lesson in COURSE.get_lessons()]


@pytest.mark.parametrize("assignment_id", create_lesson_params(COURSE.ids))
def test_assignment_language_and_responses_are_detected(harness, assignment_id):
    lesson = COURSE.get_lesson(assignment_id)
    answer_key = harness.get_spec(lesson).answer_key
    for language in lesson.languages:
        notebook_factory = harness.get_notebook_factory(lesson, language)
        cells = get_cells(notebook_factory.fill_notebook())
        other_setup_cell = NotebookCell("code", f'grader = labkit.start("{COURSE.ids[0]}", "en")')
        code_cells = [cell for cell in cells if cell.cell_type == "code" and "labkit" not in cell.source]
        assert detect_assignment(IDENTIFIERS, cells) == detect_assignment(IDENTIFIERS, code_cells) == assignment_id
        assert detect_assignment(IDENTIFIERS, [other_setup_cell, *code_cells]) == assignment_id
        assert detect_language(answer_key, cells) == language
        assert list(read_free_responses(cells, answer_key).values()) == [
            FreeResponse(question.free_response.model_answer[language])
            for question in lesson.questions
            if question.free_response
        ]
        stripped_cells = [NotebookCell(cell.cell_type, cell.source) for cell in get_cells(notebook_factory.blank)]
        for blank_cells in (get_cells(notebook_factory.blank), stripped_cells):
            assert set(read_free_responses(blank_cells, answer_key).values()) == {FreeResponse()}


def test_unrelated_notebook_matches_no_assignment():
    assert detect_assignment(IDENTIFIERS, [NotebookCell("code", "import pandas as pd\nfit = 3")]) is None


@pytest.mark.parametrize(
    ("source", "expected_id", "expected_loaded_ids"),
    [
        ('labkit.start("first")\na = 1\nb = 2', "first", {"first"}),
        ('labkit.start("first")\nc = 1\nd = 2', "second", {"first", "second", "draft"}),
        ('labkit.start("first")\na = 1\nc = 1\nd = 2', "second", {"first", "second", "draft"}),
        ('labkit.start("draft")\nc = 1\nd = 2', "second", {"first", "second", "draft"}),
        ("a = 1\nb = 2", "first", {"first", "second", "draft"}),
        ("x = 1", None, {"first", "second", "draft"}),
    ],
)
def test_lazy_detection_loads_other_lessons_only_if_one_could_win(source, expected_id, expected_loaded_ids):
    lessons = {
        "first": LessonIdentifiers("first", {"en": "Means"}, ["a", "b"]),
        "second": LessonIdentifiers("second", {"en": "Slopes"}, ["c", "d"]),
    }
    cells, loaded_ids = [NotebookCell("code", source)], set()

    def load_identifiers(assignment_id):
        loaded_ids.add(assignment_id)
        return lessons.get(assignment_id)

    assert detect_assignment_lazily([*lessons, "draft"], load_identifiers, cells) == expected_id
    assert detect_assignment(lessons.values(), cells) == expected_id
    assert loaded_ids == expected_loaded_ids
