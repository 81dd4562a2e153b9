"""Grading again into a results directory that already has results."""

import sqlite3
from contextlib import closing

import pytest

from autograder.errors import ReglabError
from autograder.labkit.execution.protocol import NotebookTimeoutError, RunnerError
from autograder.labkit.i18n import create_message
from autograder.pipeline.batch import GradingBatch
from autograder.pipeline.options import GradeOptions
from autograder.store.connection import open_store
from autograder.store.repository import SCHEMA_VERSION
from tests.downloads import Student, write_files, write_roster
from tests.pipeline.fakes import FailingRunner
from tests.support import insert_cells, replace_source
from tests.workspace import GradingWorkspace, create_two_lesson_course


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return create_two_lesson_course(tmp_path_factory.mktemp("two"))


@pytest.fixture
def two_lessons(workspace, course):
    """A workspace for a course with two lessons."""
    return GradingWorkspace(workspace.harness, workspace.root, course)


def test_identical_notebooks_are_each_executed_and_flagged(workspace):
    for student in ("s001", "s002"):
        workspace.submit_notebook(student, workspace.create_notebook())
    assert workspace.run_grade() == 2
    assert "the same as that of s002" in workspace.read_grades()["s001"]["review"]
    assert workspace.run_grade() == 0


def test_unchanged_rerun_writes_no_feedback_page(workspace):
    def read_modification_times():
        return {page: page.stat().st_mtime_ns for page in workspace.results_directory.glob("feedback/*/*.html")}

    workspace.submit_notebook("right", workspace.create_notebook())
    workspace.submit_notebook("blank", workspace.get_blank_notebook())
    workspace.run_grade()
    first_times = read_modification_times()
    assert workspace.run_grade() == 0
    assert len(first_times) == 2
    assert read_modification_times() == first_times


def test_late_notebook_keeps_rows_marks_and_roster(workspace):
    workspace.submit_notebook("s001", workspace.create_notebook(free_response="First."))
    workspace.run_grade(roster=write_roster("plain", [Student(n) for n in (1, 2, 3)], workspace.root))
    workspace.edit_marks_csv({"First.": "3"})
    assert (
        workspace.run_grade(
            workspace.submit_notebook("s002", workspace.create_notebook("explained"), workspace.root / "mail")
        )
        == 1
    )
    assert workspace.read_grade_rows("student", "score", "total", "status") == [
        ("0000001", "6", "9", "graded"),
        ("0000002", "4", "", "graded"),
        ("0000003", "", "", "missing"),
    ]


def test_resubmission_stays_selected_after_regrading_old_directory(workspace):
    workspace.submit_notebook("s001", workspace.create_notebook())
    workspace.run_grade()
    workspace.run_grade(
        workspace.submit_notebook("s001", workspace.create_notebook("explained"), workspace.root / "mail")
    )
    assert workspace.run_grade() == 0
    ((score, review),) = workspace.read_grade_rows("score", "review")
    assert score == "4" and review.startswith("Several notebooks")


def test_separately_graded_directories_are_separate_students(workspace):
    for student in ("s001", "s002", "s001"):
        workspace.run_grade(workspace.submit_notebook(f"{student}/line", workspace.create_notebook()).parent)
    assert workspace.read_grade_rows("student") == [("s001",), ("s002",)]


def test_directory_graded_alone_and_with_class_has_one_row(workspace):
    student_directory = workspace.submit_notebook("s001/mine", workspace.create_notebook(free_response="First.")).parent
    workspace.submit_notebook("s002/hw", workspace.create_notebook())
    workspace.run_grade(student_directory)
    workspace.edit_marks_csv({"First.": "3"})
    for path in (workspace.submissions_directory, student_directory, student_directory):
        workspace.run_grade(path, student_from="folder" if path == workspace.submissions_directory else None)
        assert workspace.read_grade_rows("student", "total") == [("s001", "9"), ("s002", "")]


def test_file_modified_in_place_is_graded_as_current_version(workspace):
    outcomes = []
    for mistakes in (("explained",), (), ("explained",)):
        workspace.submit_notebook("s001", workspace.create_notebook(*mistakes))
        outcomes.append((workspace.run_grade(), *workspace.read_grades("score", "review")["s001"]))
    assert outcomes == [
        (1, "4", ""),
        (1, "6", ""),
        (0, "4", "Several notebooks: an earlier version of this file scored 6."),
    ]


def test_resaved_draft_does_not_become_latest_submission(workspace):
    draft = workspace.create_notebook("explained")
    workspace.submit_notebook("s001/hw", workspace.create_notebook())
    workspace.submit_notebook("s001/hw draft", draft)
    workspace.submit_notebook("s002/hw", workspace.create_notebook(free_response="Mine."))
    workspace.run_grade(student_from="folder")
    next(cell for cell in draft["cells"] if "outputs" in cell)["outputs"] = [{"output_type": "stream", "text": "1"}]
    workspace.submit_notebook("s001/hw draft", draft)
    assert workspace.run_grade() == 0
    assert workspace.read_grades("score", "file")["s001"] == ("6", "s001/hw.ipynb")


@pytest.mark.parametrize(("later", "expected_note"), [("blank", "earns nothing"), ("broken", "truncated")])
def test_later_blank_or_truncated_file_keeps_score(workspace, later, expected_note):
    workspace.submit_notebook("s002", workspace.create_notebook(free_response="Mine."))
    path = workspace.submit_notebook("s001", workspace.create_notebook("explained"))
    workspace.run_grade()
    workspace.submit_notebook("s001", workspace.get_blank_notebook()) if later == "blank" else path.write_bytes(
        path.read_bytes()[:900]
    )
    workspace.run_grade()
    score, review = workspace.read_grades("score", "review")["s001"]
    assert score == "4" and expected_note in review


@pytest.mark.parametrize("alone", [True, False])
@pytest.mark.parametrize("directory_name", ["submissions", "mail"])
def test_resubmission_deletes_unreadable_file_record(workspace, alone, directory_name):
    if not alone:
        workspace.submit_notebook("s002", workspace.create_notebook(free_response="Mine."))
    write_files(workspace.submissions_directory, {"s001.pdf": b"%PDF-1.7"})
    workspace.run_grade()
    assert workspace.read_grades("assignment", "score", "status")["s001"] == (
        "" if alone else "line",
        "",
        "not-a-notebook",
    )
    workspace.submit_notebook("s001", workspace.create_notebook(), workspace.root / directory_name)
    workspace.run_grade(workspace.root / directory_name)
    assert workspace.read_grades("assignment", "score", "review")["s001"] == ("line", "6", "")
    assert [page.parent.name for page in workspace.results_directory.glob("feedback/*/s001.html")] == ["line"]

    workspace.run_grade()  # The first download may still hold the PDF.
    assert workspace.read_grades("assignment", "score")["s001"] == ("line", "6")


def test_second_assignment_with_same_file_names_keeps_all_rows(two_lessons):
    two_lessons.submit_notebook("s001", two_lessons.create_notebook())
    write_files(two_lessons.submissions_directory, {"s002.ipynb": b""})
    two_lessons.run_grade()
    two_lessons.submit_notebook("s001", two_lessons.create_notebook("explained", lesson="other"))
    two_lessons.submit_notebook("s002", two_lessons.create_notebook(lesson="other"))
    assert two_lessons.run_grade() == 2
    assert two_lessons.read_grade_rows("assignment", "student", "score", "status") == [
        ("line", "s001", "6", "graded"),
        ("line", "s002", "", "empty-file"),
        ("other", "s001", "4", "graded"),
        ("other", "s002", "6", "graded"),
    ]


def test_unreadable_file_in_mixed_download_has_no_assignment(two_lessons):
    two_lessons.submit_notebook("s001", two_lessons.create_notebook())
    two_lessons.submit_notebook("s002", two_lessons.create_notebook(lesson="other"))
    write_files(two_lessons.submissions_directory, {"s003.ipynb": b""})
    two_lessons.run_grade()
    assert two_lessons.read_grades("assignment", "max_score", "status")["s003"] == ("", "", "empty-file")


def test_wrong_or_unknown_assignment_has_no_score(two_lessons):
    two_lessons.submit_notebook("s001", two_lessons.create_notebook())
    two_lessons.submit_notebook("s002", two_lessons.create_notebook(lesson="other"))
    two_lessons.submit_notebook("s003", {"cells": [{"cell_type": "code", "source": "x = 1"}]})
    assert two_lessons.run_grade(assignment="line") == 1
    assert two_lessons.read_grades("assignment", "score", "status") == {
        "s001": ("line", "6", "graded"),
        "s002": ("line", "", "wrong-assignment"),
        "s003": ("line", "", "unknown-assignment"),
    }


def test_wrong_assignment_option_leaves_no_rows(two_lessons):
    two_lessons.submit_notebook("s001", two_lessons.create_notebook())
    two_lessons.run_grade(assignment="other", roster=write_roster("plain", [Student(1)], two_lessons.root))
    two_lessons.run_grade(assignment="line")
    assert two_lessons.read_grade_rows("assignment", "score") == [("line", "6")]


def test_results_inside_input_directory_are_not_collected(workspace):
    workspace.submit_notebook("s001", workspace.create_notebook(), workspace.root)
    workspace.run_grade(workspace.root)
    workspace.run_grade(workspace.root)
    workspace.run_grade(*workspace.root.iterdir())
    assert workspace.read_grade_rows("student", "score") == [("s001", "6")]

    workspace.submit_notebook("s002", workspace.create_notebook("explained"), workspace.results_directory)
    workspace.run_grade(workspace.results_directory)
    assert workspace.read_grade_rows("student", "score") == [("s001", "6"), ("s002", "4")]


def test_grader_error_has_no_score_and_is_retried(workspace):
    workspace.submit_notebook("s001", workspace.create_notebook())
    workspace.run_grade(runner=FailingRunner(RunnerError("the template process ended")))
    assert workspace.read_grade_rows("score", "status") == [("", "grader-error")]
    assert "template" not in workspace.get_feedback_path("s001").read_text(encoding="utf-8").partition("<body>")[2]
    assert workspace.run_grade() == 1
    assert workspace.read_grade_rows("score", "status", "review") == [("6", "graded", "")]


def test_changed_cell_timeout_reruns_only_timed_out_notebooks(workspace):
    workspace.submit_notebook("s001", workspace.create_notebook())
    workspace.run_grade()
    workspace.submit_notebook("s002", workspace.create_notebook("explained"))
    timeout_runner = FailingRunner(NotebookTimeoutError(create_message("stopped.time")), cell_timeout=1.0)
    assert [workspace.run_grade(runner=timeout_runner), workspace.run_grade(runner=timeout_runner)] == [1, 0]
    assert workspace.read_grade_rows("score", "status") == [("6", "graded"), ("", "out-of-time")]
    assert workspace.run_grade() == 1


def test_review_notes_for_execution_events_and_blank_work(workspace):
    def create_with_missing_import(*mistakes):
        return insert_cells(workspace.create_notebook(*mistakes), "import no_such_library")

    unprompted = workspace.create_notebook()
    unprompted["cells"] = [cell for cell in unprompted["cells"] if cell["cell_type"] == "code"]
    workspace.submit_notebook("harmless", create_with_missing_import())
    workspace.submit_notebook("mistaken", create_with_missing_import("explained"))
    workspace.submit_notebook(
        "library", replace_source(create_with_missing_import(), "noise = fit", "noise = no_such_library.fit")
    )
    workspace.submit_notebook(
        "crash", replace_source(workspace.create_notebook(), "noise = fit", "import os; os.abort()\nnoise = fit")
    )
    workspace.submit_notebook("blank", workspace.get_blank_notebook())
    workspace.submit_notebook("unprompted", unprompted)
    workspace.run_grade()
    review = {student: row["review"] for student, row in workspace.read_grades().items()}
    assert review["harmless"] == review["mistaken"] == ""
    assert "no_such_library" in review["library"]
    assert "crashed Python, and points were lost" in review["crash"]
    assert review["blank"] == "No answer earned a point."
    assert review["unprompted"] == "The written answer to q4 was not found."


def test_rerun_recovers_from_full_disk(workspace):
    workspace.submit_notebook("s001", workspace.create_notebook())
    workspace.run_grade()
    workspace.submit_notebook("s002", insert_cells(workspace.create_notebook("explained"), "# long" * 50_000))
    with pytest.raises(ReglabError, match="disk is full"), open_store(workspace.results_directory) as store:
        store._database.execute("PRAGMA max_page_count = 1")  # The database cannot grow beyond its current size.
        batch = GradingBatch(store, workspace.course, workspace.harness.runner)
        batch.grade_inputs(GradeOptions(input_paths=[workspace.submissions_directory]))
    assert workspace.run_grade() == 1
    assert workspace.read_grade_rows("score") == [("6",), ("4",)]


def test_empty_input_newer_format_and_corrupt_store_are_rejected(workspace):
    workspace.submissions_directory.mkdir()
    with pytest.raises(ReglabError, match="No submissions"):
        workspace.run_grade()
    path = workspace.results_directory / ".reglab/store.sqlite"
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (SCHEMA_VERSION,)
        database.execute(f"PRAGMA user_version = {SCHEMA_VERSION + 1}")
    with pytest.raises(ReglabError, match=rf"newer reglab \(format {SCHEMA_VERSION + 1}"):
        workspace.run_grade()
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(ReglabError, match="damaged"):
        workspace.run_grade()
