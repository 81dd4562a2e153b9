"""After an error, nothing is lost and the advice leads to the intended result."""

import os
import re
import shlex
from dataclasses import replace

import pytest

from autograder.autograde.grader import AutograderSpec
from autograder.store.connection import open_store
from tests.downloads import Student, write_download, write_roster, write_rows
from tests.support import run_reglab
from tests.workspace import GradingWorkspace, encode_notebook


@pytest.fixture
def students(workspace):
    """Grade a late and a punctual student, and enter invalid points for the first."""
    students = [
        Student(n, {"hw.ipynb": encode_notebook(workspace.create_notebook(free_response=f"Reason {n}."))}, late=n == 1)
        for n in (1, 2)
    ]
    workspace.run_grade(write_download("canvas", students, workspace.root))
    workspace.edit_marks_csv({"Reason 1.": "30"})
    return students


@pytest.mark.slow
def test_persistent_options_survive_rejected_marks_csv(workspace, students):
    roster = write_roster("canvas", [*students, Student(3)], workspace.root, title="Week 1", maximum=9)
    options = ["--late-penalty", 50, "--due", "2030-01-31", "--missing", "zero", "--column", "Week 1"]
    assert (
        "Row "
        in run_reglab(
            "report", workspace.results_directory, *options, "--roster", roster, "--drop", 1002, status=2
        ).stderr
    )
    workspace.edit_marks_csv({"Reason 1.": "3"})
    workspace.run_report()
    assert workspace.read_grades("total") == {"1001": ("4.5",), "1003": ("0",)}
    with open_store(workspace.results_directory) as store:
        assert (store.settings.columns, store.settings.policies["line"].due) == ({"line": "Week 1"}, "2030-01-31 23:59")


@pytest.mark.skipif(os.name == "nt", reason="The advice is parsed as a POSIX command line.")
@pytest.mark.slow
def test_advised_retry_repeats_unstored_options(workspace, students):
    header = ["assignment", "question", "answer", "student", "points", "comment"]
    marks_file = write_rows(workspace.root / "more marks.csv", [header, ["line", "q3", "", "1001", "0", ""]])
    summary, file = workspace.root / "summary.md", workspace.read_grades()["1002"]["file"]
    options = ["--marks", marks_file, "--give", file, "auditor", "--summary", summary, "--fail-under", 100]
    error = run_reglab("report", workspace.results_directory, "--late-penalty", 50, *options, status=2).stderr
    workspace.edit_marks_csv({"Reason 1.": "3"})
    run_reglab(*shlex.split(re.findall(r"`reglab (report .*)`", error)[-1]), status=1)
    assert workspace.read_grades("score", "total") == {"1001": ("5", "4"), "auditor": ("6", "")}
    assert summary.exists()


def test_incomplete_diagnosis_is_retried_until_complete(workspace, monkeypatch):
    workspace.submit_notebook("s001", workspace.create_notebook("explained"))
    grade_notebook = AutograderSpec.grade_notebook
    with monkeypatch.context() as patch:
        patch.setattr(
            AutograderSpec, "grade_notebook", lambda *args: replace(grade_notebook(*args), diagnosis_error="timeout")
        )
        assert [workspace.run_grade(), workspace.run_grade()] == [1, 1]
    assert [workspace.run_grade(), workspace.run_grade()] == [1, 0]


def test_corruption_advice_recovers_manual_grades(workspace, students):
    workspace.edit_marks_csv({"Reason 1.": "3", "Reason 2.": "1"}, {"student": "1002", "question": "q3", "points": "0"})
    workspace.run_report()
    new_workspace = GradingWorkspace(workspace.harness, workspace.root / "new")
    new_workspace.run_grade(workspace.root / "canvas.zip")
    new_workspace.run_report(workspace.marks_csv)
    assert new_workspace.read_grades("total") == workspace.read_grades("total") == {"1001": ("9",), "1002": ("6",)}
