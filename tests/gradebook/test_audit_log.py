"""changes.csv has a row for each change of a status that decides what is exported."""

from dataclasses import replace

import pytest

from autograder.autograde.grader import AutograderSpec
from autograder.store.connection import open_store
from tests.downloads import Student, write_download, write_roster
from tests.workspace import encode_notebook


@pytest.fixture
def workspace(workspace, monkeypatch):
    """The student 1001, whose grade is held for an incomplete diagnosis, and the missing student 1002."""
    students = [Student(1, {"hw.ipynb": encode_notebook(workspace.create_notebook("explained"))}), Student(2)]
    grade_notebook = AutograderSpec.grade_notebook
    monkeypatch.setattr(
        AutograderSpec, "grade_notebook", lambda *args: replace(grade_notebook(*args), diagnosis_error="timeout")
    )
    roster = write_roster("canvas", students, workspace.root)
    workspace.run_grade(write_download("canvas", students, workspace.root), roster=roster, assignment="line")
    return workspace


def read_status_changes(workspace, student_id):
    changes = workspace.read_changes("student", "grade", "from", "to", "why")
    return [change[2:] for change in changes if change[:2] == (student_id, "status")]


def test_each_status_change_is_logged_once_although_no_number_changes(workspace):
    workspace.edit_marks_csv({}, {"student": "1002", "question": "total", "points": "excused"})
    workspace.run_report()
    workspace.run_report()
    workspace.edit_marks_csv({"": "withdraw"})
    workspace.run_report()
    workspace.drop_student("1002")
    workspace.run_report()
    workspace.restore_student("1002")
    assert read_status_changes(workspace, "1002") == [
        ("", "excused", "The excuse applies."),
        ("excused", "", "The excuse no longer applies."),
        ("", "dropped", "The student was dropped."),
        ("dropped", "", "The student was restored."),
    ]

    workspace.edit_marks_csv({}, {"student": "1001", "question": "score", "points": "4"})
    workspace.run_report()
    hold, release = read_status_changes(workspace, "1001")
    assert hold[:2] == ("", "held") and "timeout" in hold[2]
    assert release == ("held", "", "The score was given 4. The grade is no longer held.")


def test_snapshot_without_export_status_logs_no_change(workspace):
    changes = workspace.read_changes("student", "grade", "from", "to")
    with open_store(workspace.results_directory) as store:
        for snapshot in store.load_grade_snapshots():
            store.save_grade_snapshot(replace(snapshot, export_status=None), [])
        store.commit()
    workspace.run_report()
    assert workspace.read_changes("student", "grade", "from", "to") == changes
