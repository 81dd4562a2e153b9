"""Using a bundled lesson in a course that has assignments of its own."""

import shutil

import pytest

from autograder.course.discovery import Course
from autograder.errors import ReglabError
from tests.support import COURSE, ROOT, TINY_COURSE, copy_tiny_course
from tests.workspace import GradingWorkspace

BUNDLED_ID = "01-sums-of-squares"


def test_own_lesson_is_selected_before_a_bundled_one(tmp_path):
    root = copy_tiny_course(tmp_path)
    (root / "solutions/line").rename(root / "solutions/01-line")
    course = Course(root)
    selected_ids = [course.get_lesson(id_prefix).id for id_prefix in ("01", "02", BUNDLED_ID)]
    assert selected_ids == ["01-line", "02-interaction", BUNDLED_ID]
    with pytest.raises(ReglabError, match="The course has: 01-line"):
        course.resolve_id("02")  # `build` must not write a bundled lesson's files here.


@pytest.mark.parametrize("assignment", [None, "01"])
def test_notebook_of_bundled_lesson_is_graded(harness, workspace, assignment):
    assert workspace.course.root == TINY_COURSE.root
    workspace.submit_notebook("s1", harness.get_notebook_factory(COURSE.get_lesson(BUNDLED_ID)).fill_notebook())
    workspace.run_grade(assignment=assignment)
    assert workspace.read_grade_rows("assignment", "score") == [(BUNDLED_ID, "20")]
    assert workspace.run_grade(update_lessons=True) == 1


@pytest.mark.slow
def test_notebook_of_renamed_copy_is_graded_as_the_copy(harness, cached_spec, tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "course/data")
    (tmp_path / "course/solutions/week1").mkdir(parents=True)
    shutil.copy(ROOT / "solutions" / BUNDLED_ID / "master.py", tmp_path / "course/solutions/week1")
    workspace = GradingWorkspace(harness, tmp_path, Course(tmp_path / "course"))
    workspace.submit_notebook("s1", harness.get_notebook_factory(COURSE.get_lesson(BUNDLED_ID)).fill_notebook())
    workspace.run_grade()
    assert workspace.read_grade_rows("assignment") == [("week1",)]
