"""A grade moves only when the instructor asks, and changes.csv says so."""

import base64
import shutil

import pytest

from autograder.build.notebook_json import create_cell
from autograder.errors import ReglabError
from autograder.labkit.execution.protocol import RunnerError
from tests.downloads import Student, write_roster, write_rows
from tests.pipeline.fakes import MASTER_EDITS, FailingRunner
from tests.workspace import GradingWorkspace, create_two_lesson_course, read_csv_rows


def edit_master(workspace, edit):
    """Apply the function named `edit` in `MASTER_EDITS` to the master of "line"."""
    master = workspace.course.root / "solutions/line/master.py"
    master.write_text(MASTER_EDITS[edit](master.read_text(encoding="utf-8")), encoding="utf-8")


@pytest.fixture
def workspace(workspace):
    """A workspace with its own copy of the course, which a test may edit."""
    return GradingWorkspace(workspace.harness, workspace.root, create_two_lesson_course(workspace.root))


@pytest.fixture
def finalized(workspace):
    """A workspace in which two students have final grades."""
    workspace.submit_notebook("s001", workspace.create_notebook(free_response="First."))
    workspace.submit_notebook(
        "s002", workspace.create_notebook("explained", hardcoded={"residual_sum": "a"}, free_response="Second.")
    )
    workspace.run_grade()
    workspace.edit_marks_csv({"First.": "2", "Second.": "3"}, {"student": "s002", "question": "q3", "points": "0.5"})
    workspace.run_report()
    assert workspace.read_grade_rows("total", "max_total") == [("8", "9"), ("6.5", "9")]
    return workspace


@pytest.mark.parametrize("edit", MASTER_EDITS)
def test_master_edit_changes_no_grade_when_submissions_are_added(finalized, edit):
    before, changes = finalized.read_grades(), finalized.read_changes("why")
    late, other = finalized.create_notebook(free_response="Late."), finalized.create_notebook(lesson="other")
    edit_master(finalized, edit)
    assert finalized.run_grade() == 0
    assert (finalized.read_grades(), finalized.read_changes("why")) == (before, changes)
    assert "--update-lesson" in finalized.warnings[-1]
    finalized.run_grade(finalized.submit_notebook("s003", late))
    finalized.run_grade(finalized.submit_notebook("s004", other))
    assert finalized.read_grades().items() >= before.items()
    assert finalized.read_grades("score", "max_total")["s003"] == ("6", "9")


def test_lesson_update_matches_marks_and_overrides_by_name(finalized):
    stale_csv = finalized.marks_csv.read_bytes()
    edit_master(finalized, "shorter")
    assert finalized.run_grade(update_lessons=True) == 2
    finalized.marks_csv.write_bytes(stale_csv)
    finalized.run_report()
    assert finalized.read_grade_rows("score", "total", "max_total", "review") == [
        ("4", "6", "7", ""),
        ("3.5", "6.5", "7", ""),
    ]
    kinds = [
        (row["question"], row["kind"])
        for row in read_csv_rows(finalized.results_directory / "questions.csv")
        if row["student"] == "s002"
    ]
    assert kinds == [("q1", "autograded"), ("q2", "overridden"), ("q3", "written")]
    assert ("s001", "total", "8", "6", "The lesson was updated.") in finalized.read_changes(
        "student", "grade", "from", "to", "why"
    )


def test_lesson_update_scales_marks_to_new_maximum(finalized):
    stale_csv = finalized.marks_csv.read_bytes()
    edit_master(finalized, "reweighted")
    finalized.run_grade(update_lessons=True)
    assert finalized.read_grade_rows("written", "max_written") == [("4", "6"), ("6", "6")]
    finalized.marks_csv.write_bytes(stale_csv)
    finalized.edit_marks_csv({"First.": "1"})
    with pytest.raises(ReglabError, match="is out of 3, but q4 is now out of 6"):
        finalized.run_report()


def test_failed_lesson_update_changes_no_grade(finalized):
    before = finalized.read_grades()
    edit_master(finalized, "reweighted")
    with pytest.raises(ReglabError, match="was not updated"):
        finalized.run_grade(update_lessons=True, runner=FailingRunner(RunnerError("the template process ended")))
    finalized.run_grade()
    assert finalized.read_grades() == before


def test_update_lesson_option_requires_course_directory(finalized, tmp_path_factory, monkeypatch):
    before, outside_directory = finalized.read_grades(), tmp_path_factory.mktemp("elsewhere")
    edit_master(finalized, "reweighted")
    grade_arguments = ("grade", "--out", finalized.results_directory, "--unconfined")
    with monkeypatch.context() as patch:
        patch.setenv("REGLAB_SECRET", "another")
        finalized.run_cli(*grade_arguments, finalized.submissions_directory, cwd=outside_directory)
    assert (
        "inside the course"
        in finalized.run_cli(*grade_arguments, "--update-lesson", cwd=outside_directory, status=2).stderr
    )
    assert finalized.read_grades() == before
    stdout = finalized.run_cli(*grade_arguments, "--update-lesson").stdout
    assert "Grades that moved: 2" in stdout and "s001: written 2 → 4" in stdout


def test_notebook_of_longer_revision_is_graded_on_shared_questions(workspace):
    workspace.submit_notebook("s001", workspace.create_notebook())
    edit_master(workspace, "shorter")
    workspace.run_grade()
    assert workspace.read_grade_rows("score", "max_score", "review") == [("4", "4", "")]


def test_notebook_of_shorter_revision_is_not_penalized_for_absent_question(workspace, harness, tmp_path):
    earlier = GradingWorkspace(harness, tmp_path / "earlier", create_two_lesson_course(tmp_path / "earlier"))
    edit_master(earlier, "shorter")
    workspace.submit_notebook("s001", earlier.create_notebook(free_response="First."))
    complete = workspace.create_notebook(free_response="Second.")
    remaining_cells = [
        cell for cell in complete["cells"] if not any(word in cell["source"] for word in ("`noise`", "noise =", '"q2"'))
    ]
    workspace.submit_notebook("s002", complete | {"cells": remaining_cells})
    workspace.run_grade(
        roster=write_roster("canvas", [Student(1), Student(2)], workspace.root, title="Water and crop", maximum=9)
    )
    workspace.edit_marks_csv({"First.": "3", "Second.": "3"})
    workspace.run_report()
    assert workspace.read_grade_rows("total", "max_total") == [("7", "7"), ("7", "9")]
    assert "another version, without noise" in workspace.read_grades()["1001"]["review"]
    assert [
        row["Water and crop (2001)"]
        for row in read_csv_rows(workspace.results_directory / "gradebooks/canvas-line.csv")
    ] == [
        "9.0",
        "9.0",
        "7.0",
    ]
    assert "Not in your version" in workspace.get_feedback_path("1001").read_text(encoding="utf-8")


def test_blank_resubmission_is_ignored_after_prompt_edit(workspace):
    worked, blank = workspace.create_notebook(), workspace.get_blank_notebook()
    edit_master(workspace, "reworded")
    workspace.run_grade(workspace.submit_notebook("s001", worked))
    workspace.run_grade(workspace.submit_notebook("s001", blank))
    assert workspace.read_grade_rows("score") == [("6",)]


@pytest.mark.parametrize("damage", ["deleted", "stale", "stale and edited", "emptied"])
def test_stored_marks_survive_damaged_marks_csv(workspace, damage):
    workspace.submit_notebook("s001", workspace.create_notebook(free_response="First."))
    workspace.run_grade()
    copies = {"stale": workspace.marks_csv.read_bytes()}
    workspace.edit_marks_csv({"First.": "1"})
    copies["stale and edited"] = workspace.marks_csv.read_bytes()
    workspace.run_report()
    workspace.edit_marks_csv({"First.": "2"}, {"student": "s001", "question": "q2", "points": "1", "comment": "Größe"})
    workspace.run_report()
    if damage == "deleted":
        workspace.marks_csv.unlink()
    elif damage == "emptied":
        workspace.edit_marks_csv({"First.": ""})
    else:
        workspace.marks_csv.write_bytes(copies[damage])
    workspace.run_report()
    assert workspace.read_grade_rows("total") == [("7",)]
    assert [(row["question"], row["points"], row["comment"]) for row in read_csv_rows(workspace.marks_csv)] == [
        ("q4", "2", ""),
        ("noise", "1", "Größe"),
    ]
    assert any("The stored marks hold" in line for line in workspace.warnings)


def test_mark_can_be_corrected_repeatedly_and_withdrawn(finalized):
    for points in ("3", "2", "3", "withdraw", "3"):
        finalized.edit_marks_csv({"First.": points})
        finalized.run_report()
        assert finalized.read_grades()["s001"]["written"] == points.replace("withdraw", "")
    assert [
        (old, new)
        for student, column, old, new in finalized.read_changes("student", "grade", "from", "to")
        if (student, column) == ("s001", "written")
    ] == [*(("", "2"), ("2", "3"), ("3", "2"), ("2", "3"), ("3", ""), ("", "3"))]


def test_void_and_override_can_be_withdrawn(finalized):
    finalized.edit_marks_csv({}, {"question": "q2", "points": "void"})
    finalized.run_report()
    rows = [
        row | {"points": row["points"] if row["answer"] else "Withdraw"} for row in read_csv_rows(finalized.marks_csv)
    ]
    write_rows(finalized.marks_csv, [list(rows[0]), *(row.values() for row in rows)])
    finalized.run_report()
    assert finalized.read_grade_rows("total", "max_total") == [("8", "9"), ("6", "9")]


@pytest.mark.parametrize("reported", [True, False])
def test_zero_for_missing_work_expires_on_submission(workspace, reported):
    workspace.submit_notebook("s001", workspace.create_notebook())
    workspace.run_grade(roster=write_roster("plain", [Student(1), Student(2)], workspace.root))
    workspace.edit_marks_csv({}, {"student": "2", "question": "total", "points": "0"})
    if reported:
        workspace.run_report()
    workspace.submit_notebook("s002", workspace.create_notebook(free_response="Late."))
    workspace.run_grade()
    workspace.edit_marks_csv({"Late.": "3"})
    workspace.run_report()
    total, review = workspace.read_grades("total", "review")["0000002"]
    assert total == "9" and "no longer counts" in review


def test_total_override_is_flagged_after_void_until_confirmed(finalized):
    finalized.edit_marks_csv({}, {"student": "s001", "question": "total", "points": "8.5"})
    finalized.run_report()
    finalized.edit_marks_csv({}, {"question": "q2", "points": "void"})
    finalized.run_report()
    total, review = finalized.read_grades("total", "review")["s001"]
    assert total == "7" and "set to 8.5 of 9, and the maximum is now 7" in review
    rows = [
        row | {"points": "6.5"} if row["question"] == "total" else row for row in read_csv_rows(finalized.marks_csv)
    ]
    write_rows(finalized.marks_csv, [list(rows[0]), *(row.values() for row in rows)])
    finalized.run_report()
    assert finalized.read_grades("total", "review")["s001"] == ("6.5", "")


def test_export_adds_column_unless_column_option_names_one(workspace):
    workspace.submit_notebook("s001", workspace.create_notebook(free_response="First."))
    workspace.run_grade(roster=write_roster("canvas", [Student(1)], workspace.root, title="Midterm Exam"))
    workspace.edit_marks_csv({"First.": "3"})
    assert "a new column, 'line (reglab)'" in workspace.run_cli("report", workspace.results_directory).stdout
    workspace.run_cli("report", workspace.results_directory, "--column", "midterm exam")
    workspace.run_report()
    assert "Midterm Exam (2001)" in read_csv_rows(workspace.results_directory / "gradebooks/canvas-line.csv")[0]


@pytest.mark.parametrize("together", [True, False])
def test_single_notebook_of_other_lesson_marks_nobody_missing(workspace, together):
    roster = write_roster("plain", [Student(n) for n in range(1, 5)], workspace.root)
    for number in (1, 2, 3):
        workspace.submit_notebook(f"s00{number}", workspace.create_notebook())
    other_lesson_path = workspace.submit_notebook(
        "s004",
        workspace.harness.get_notebook_factory(workspace.course.get_lesson("other")).blank,
        None if together else workspace.root / "mail",
    )
    workspace.run_grade(roster=roster)
    workspace.run_grade(other_lesson_path, roster=roster)
    assert workspace.read_grade_rows("assignment", "status")[3:] == [("line", "missing"), ("other", "graded")]


def test_invalid_master_blocks_neither_list_nor_other_lessons(workspace):
    shutil.copytree(workspace.course.root / "solutions/other", workspace.course.root / "solutions/draft")
    (workspace.course.root / "solutions/draft/master.py").write_text("# %%\nunfinished(", encoding="utf-8")
    workspace.submit_notebook("s001", workspace.create_notebook())
    workspace.run_grade()
    assert workspace.read_grade_rows("score") == [("6",)]
    listing = workspace.run_cli("list")
    assert "other" in listing.stdout and "draft/master.py:1" in listing.stderr


def test_attachments_and_misplaced_responses_appear_on_answers_page(workspace):
    image_tags = []
    for student in ("s001", "s002"):
        encoded = base64.b64encode(b"\x89PNG\r\n\x1a\n" + student.encode()).decode()
        notebook = workspace.create_notebook(free_response="![image.png](attachment:image.png)")
        next(cell for cell in notebook["cells"] if cell["id"] == "answer-q4")["attachments"] = {
            "image.png": {"image/png": encoded}
        }
        workspace.submit_notebook(student, notebook)
        image_tags.append(f'<img src="data:image/png;base64,{encoded}"')
    misplaced = workspace.create_notebook(skipped=["q4"])
    misplaced["cells"].insert(
        [cell["id"] for cell in misplaced["cells"]].index("answer-q4") - 1, create_cell("markdown", "Sun.", "mine")
    )
    workspace.submit_notebook("s003", misplaced)
    workspace.submit_notebook("s004", workspace.create_notebook(skipped=["q4"]))
    workspace.run_grade()
    page = workspace.render_answers_page()
    assert page.count("<article") == 4 and "attachment:" not in page and "Sun." in page
    assert all(tag in page for tag in image_tags)
    assert workspace.get_feedback_path("s001").read_text(encoding="utf-8").count(image_tags[0]) == 1
    assert [bool(review) for (review,) in workspace.read_grade_rows("review")] == [False, False, True, False]


def test_withdrawn_void_can_be_added_again(finalized):
    for _ in range(2):
        finalized.edit_marks_csv({}, {"question": "q2", "points": "void"})
        finalized.run_report()
        assert finalized.read_grades()["s001"]["max_total"] == "7"
        rows = [
            row | {"points": row["points"].replace("void", "withdraw")} for row in read_csv_rows(finalized.marks_csv)
        ]
        write_rows(finalized.marks_csv, [list(rows[0]), *(row.values() for row in rows)])
        finalized.run_report()
        assert finalized.read_grades()["s001"]["max_total"] == "9"


def test_repeated_merge_keeps_correction_and_warns(finalized):
    (row,) = (row for row in read_csv_rows(finalized.marks_csv) if row["text"] == "First.")
    download = write_rows(finalized.root / "new-marks.csv", [list(row), (row | {"points": "1"}).values()])
    finalized.run_report(download, download)
    assert finalized.read_grades()["s001"]["written"] == "1"
    finalized.edit_marks_csv({"First.": "3"})
    finalized.run_report(download)
    assert finalized.read_grades()["s001"]["written"] == "3" and "older mark in row 2" in finalized.warnings[-1]


def test_column_option_applies_to_graded_assignment(workspace):
    roster = write_roster("canvas", [Student(1), Student(2)], workspace.root)
    for lesson in ("line", "other"):
        for student in ("s001", "s002"):
            path = workspace.submit_notebook(
                f"{lesson}/{student}", workspace.create_notebook(lesson=lesson, free_response="Mine.")
            )
        workspace.run_grade(path.parent, roster=roster, column=f"Week of {lesson}")
    workspace.edit_marks_csv({"Mine.": "3"})
    workspace.run_report()
    for lesson in ("line", "other"):
        assert f"Week of {lesson}" in read_csv_rows(workspace.results_directory / f"gradebooks/canvas-{lesson}.csv")[0]


def test_roster_applies_with_update_lesson_and_no_input_path(finalized):
    roster = write_roster("plain", [Student(1), Student(2)], finalized.root)
    finalized.run_cli(
        "grade", "--out", finalized.results_directory, "--unconfined", "--update-lesson", "--roster", roster
    )
    assert finalized.read_grade_rows("student", "total") == [("0000001", "8"), ("0000002", "6.5")]
