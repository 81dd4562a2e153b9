"""Submitting one file for each option must not earn the points of a multiple-choice question."""

from dataclasses import replace

import pytest

from autograder.course.discovery import Course
from autograder.store.connection import open_store
from autograder.store.selection import select_submission
from tests.downloads import Student, write_download
from tests.support import copy_tiny_course, replace_source
from tests.workspace import GradingWorkspace, encode_notebook


def make_option_files(workspace, **options):
    notebook = workspace.create_notebook(**options)
    return {
        f"hw-{letter}.ipynb": encode_notebook(
            replace_source(notebook, 'residual_sum = "b"', f'residual_sum = "{letter}"')
        )
        for letter in "abcd"
    }


@pytest.fixture
def workspaces(workspace):
    """Return a workspace for each correct option of a choice that has the options a to d."""
    workspaces = {}
    for letter in "abcd":
        root = copy_tiny_course(workspace.root / letter)
        master = root / "solutions/line/master.py"
        option = 'option({"en": "X", "ko": "X"}, why={"en": "Another reason.", "ko": "다른 이유."})'
        text = master.read_text(encoding="utf-8").replace("    b=option", f"    c={option}, d={option},\n    b=option")
        master.write_text(text.replace('residual_sum = "b"', f'residual_sum = "{letter}"'), encoding="utf-8")
        workspaces[letter] = GradingWorkspace(workspace.harness, workspace.root / letter, Course(root))
    return workspaces


@pytest.mark.slow
def test_selected_file_does_not_depend_on_correct_option(workspace, workspaces):
    only_choice = make_option_files(workspace, skipped=("q1", "q2", "q4"))
    download = write_download(
        "canvas", [Student(1, make_option_files(workspace)), Student(2, only_choice)], workspace.root
    )
    for variant in workspaces.values():
        variant.run_grade(download)
    for student, expected_scores in (("1001", ["5", "5", "5", "6"]), ("1002", ["0", "0", "0", "1"])):
        rows = [variant.read_grades()[student] for variant in workspaces.values()]
        assert len({row["file"] for row in rows}) == 1
        assert sorted(row["score"] for row in rows) == expected_scores


def test_later_choice_only_notebook_does_not_replace_attempted_one(workspace):
    workspace.submit_notebook("s001", workspace.create_notebook("explained"))
    workspace.run_grade()
    workspace.submit_notebook("s001", workspace.create_notebook(skipped=("q1", "q2", "q4")))
    workspace.run_grade()
    assert workspace.read_grade_rows("score") == [("4",)]


def test_results_without_choice_names_keep_selected_file(workspace):
    wrong_option = make_option_files(workspace, free_response="The longer answer breaks the tie.")["hw-a.ipynb"]
    correct_option = make_option_files(workspace, free_response="Shorter.")["hw-b.ipynb"]
    workspace.run_grade(
        write_download("canvas", [Student(1, {"hw.ipynb": wrong_option, "hw-1.ipynb": correct_option})], workspace.root)
    )
    assert workspace.read_grade_rows("score") == [("5",)]
    with open_store(workspace.results_directory) as store:
        submissions = list(store.submissions.values())
    for legacy in submissions:  # One such record is enough, as when only the other was executed again.
        without_choice_names = replace(legacy, outcome=replace(legacy.outcome, choice_names=None))
        mixed = [without_choice_names if submission is legacy else submission for submission in submissions]
        selected, _ = select_submission(mixed)
        assert selected.outcome.result.points == 6
