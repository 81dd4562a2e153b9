"""Two Moodle sections whose downloads give one participant number to different students."""

import pytest

from tests.downloads import Student, write_download, write_roster
from tests.workspace import encode_notebook


def grade_section(workspace, directory, name, *mistakes, free_response="Reason.", with_worksheet=False):
    students = [
        Student(
            1,
            {"hw.ipynb": encode_notebook(workspace.create_notebook(*mistakes, free_response=free_response))},
            name=name,
        )
    ]
    roster = write_roster("moodle", students, workspace.root / directory) if with_worksheet else None
    workspace.run_grade(write_download("moodle", students, workspace.root / directory), roster=roster)


@pytest.mark.parametrize("shuffle_seed", [None, 0, 1])
@pytest.mark.parametrize("with_worksheet", [False, True])
def test_resubmission_keeps_its_student(workspace, with_worksheet, shuffle_seed):
    grade_section(workspace, "a", "Student A", with_worksheet=with_worksheet)
    grade_section(workspace, "b", "Student B", "one-df", with_worksheet=with_worksheet)
    grade_section(workspace, "a-again", "Student A", with_worksheet=with_worksheet)
    if shuffle_seed is not None:
        workspace.shuffle_store(shuffle_seed)
    grade_section(workspace, "b-again", "Student B", "explained", with_worksheet=with_worksheet)
    assert sorted(workspace.read_grade_rows("name", "score")) == [("Student A", "6"), ("Student B", "4")]


def test_participant_id_stays_reserved_after_reassignment(workspace):
    grade_section(workspace, "a", "Student A")
    grade_section(workspace, "b", "Student B", "one-df")
    workspace.reassign_submission(workspace.read_grades()["3001"]["file"], "auditor")
    grade_section(workspace, "b-again", "Student B", "explained")
    assert workspace.read_grades("score") == {"3001 Student B": ("4",), "auditor": ("6",)}


def test_unmatched_student_with_shared_id_has_one_row(workspace):
    students = [Student(1, {"hw.ipynb": encode_notebook(workspace.create_notebook())}, name="Student A")]
    other_section = [Student(1, {"hw.ipynb": encode_notebook(workspace.create_notebook("one-df"))}, name="Student B")]
    downloads = [
        write_download("moodle", section, workspace.root / section[0].name) for section in (students, other_section)
    ]
    workspace.run_grade(*downloads, roster=write_roster("plain", students, workspace.root))
    grade_section(workspace, "b-again", "Student B", "explained")
    assert sorted(workspace.read_grade_rows("name", "score")) == [("Student A", "6"), ("Student B", "4")]
