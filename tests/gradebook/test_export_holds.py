"""A grade that may be wrong is in no export, and returns to all of them once it is resolved."""

import re
import zipfile
from contextlib import suppress
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from autograder.autograde import environments
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.holds import HoldReason
from autograder.gradebook.sync import sync_gradebook
from autograder.gradebook.targets import ResolvedTarget
from autograder.labkit.execution.protocol import RunnerError
from autograder.pipeline.execution import record_grader_error
from autograder.pipeline.options import PolicyOptions
from autograder.reports import ci
from autograder.reports.writer import write_reports
from autograder.sandbox.runner import DEFAULT_PYTHON
from autograder.store.connection import open_store
from autograder.web.commands import GradeEditRequest, GradeForm, apply_grade_edit
from autograder.web.session import GradingSession
from autograder.web.views import render_finish_page
from tests.downloads import Student, build_roster_rows, write_download, write_files, write_roster, write_rows
from tests.support import insert_cells, replace_source
from tests.workspace import (
    GradingWorkspace,
    RecordingProgress,
    create_two_lesson_course,
    encode_notebook,
    read_csv_rows,
)

MISSING_ZERO = PolicyOptions(missing_zero=True)
GRADE_COLUMNS = {
    "canvas": "line (reglab)",
    "moodle": "Grade",
    "moodle-gradebook": "Water and crop (out of 9)",
    "brightspace": "line Points Grade",
}


def create_student(workspace, number, *mistakes, **options):
    notebook = workspace.create_notebook(*mistakes, free_response=f"Reason {number}.")
    return Student(number, {"hw.ipynb": encode_notebook(notebook)}, **options)


def grade_class(workspace, platform, students, *, roster=None, **options):
    """Grade the download of `students`, and give each written answer 3 of 3. A correct notebook totals 9."""
    roster = roster or write_roster(platform, students, workspace.root, maximum=9)
    workspace.run_grade(write_download(platform.partition("-")[0], students, workspace.root), roster=roster, **options)
    workspace.edit_marks_csv({f"Reason {student.number}.": "3" for student in students})
    workspace.run_report()


def add_override(workspace, student, question, points):
    workspace.edit_marks_csv({}, {"student": student, "question": question, "points": points})
    workspace.run_report()


def update_result(workspace, student, **fields):
    with open_store(workspace.results_directory) as store:
        (submission,) = (submission for submission in store.submissions.values() if submission.student_id == student)
        result = replace(submission.outcome.result, **fields)
        submission.outcome = replace(submission.outcome, result=result)
        store.save_submission(submission)
        store.commit()
    workspace.run_report()


def load_results(workspace):
    with open_store(workspace.results_directory) as store:
        return sync_gradebook(store)


def get_hold_reasons(workspace):
    grades = load_results(workspace).grades
    return {grade.student_id: [hold.reason for hold in grade.holds] for grade in grades if grade.holds}


def read_exported_grades(workspace, platform="canvas"):
    """Return the grades in the gradebook file, in roster order. A blank, which would erase a grade, fails."""
    rows = (row for path in workspace.results_directory.glob("gradebooks/*.csv") for row in read_csv_rows(path))
    return [round(float(row[GRADE_COLUMNS[platform]]), 5) for row in rows if "Points Possible" not in row.values()]


def count_returned_files(workspace):
    (path,) = workspace.results_directory.glob("gradebooks/*.zip")
    with zipfile.ZipFile(path) as archive:
        return len(archive.namelist())


def read_term(workspace):
    return [(row["line"], row["total"]) for row in read_csv_rows(workspace.results_directory / "term.csv")]


@pytest.mark.parametrize(
    "platform",
    [
        "canvas",
        pytest.param("moodle", marks=pytest.mark.slow),
        pytest.param("moodle-gradebook", marks=pytest.mark.slow),
        pytest.param("brightspace", marks=pytest.mark.slow),
    ],
)
def test_incomplete_diagnosis_is_in_no_export_until_score_override(workspace, platform):
    students = [create_student(workspace, 1), create_student(workspace, 2, "explained")]
    student_id = students[1].get_roster_id(platform)
    grade_class(workspace, platform, students)
    assert read_exported_grades(workspace, platform) == [9, 7]

    update_result(workspace, student_id, diagnosis_error="it timed out")
    assert read_exported_grades(workspace, platform) == [9]
    assert read_term(workspace) == [("9", "9"), ("held", "")]
    assert count_returned_files(workspace) == 1
    review = workspace.read_grades()[student_id]["review"]
    assert review.startswith("Not exported:") and "it timed out" in review and "override the score" in review
    assert "provisional" in workspace.get_feedback_path(student_id).read_text(encoding="utf-8")
    grades = load_results(workspace).grades
    assert [grade.reaches_percent(50) for grade in grades] == [True, False]
    suite = ElementTree.fromstring(ci.render_junit(grades, 50)).find("testsuite")
    assert [(case[0].tag, case[0].get("message")) for case in suite] == [("system-out", None), ("error", "held")]
    assert f"| {student_id} | line |  | held |" in ci.render_summary(grades, 50)

    add_override(workspace, student_id, "score", "4")
    assert read_exported_grades(workspace, platform) == [9, 7]
    assert read_term(workspace) == [("9", "9"), ("7", "7")]
    assert count_returned_files(workspace) == 2
    assert workspace.read_grades()[student_id]["review"] == ""
    assert "provisional" not in workspace.get_feedback_path(student_id).read_text(encoding="utf-8")


def test_offline_colab_retry_holds_lost_points_until_rerun(workspace, monkeypatch):
    def raise_offline_error():
        raise RunnerError("they could not be installed")

    monkeypatch.setattr(workspace.harness.runner, "get_colab_python", raise_offline_error)
    monkeypatch.setattr(environments, "may_depend_on_versions", lambda request, execution: True)
    students = [create_student(workspace, 1), create_student(workspace, 2, "explained")]
    grade_class(workspace, "canvas", students)
    assert get_hold_reasons(workspace) == {"1002": [HoldReason.COLAB_NOT_TRIED]}
    assert read_exported_grades(workspace) == [9]
    monkeypatch.setattr(workspace.harness.runner, "get_colab_python", lambda: DEFAULT_PYTHON)
    grade_class(workspace, "canvas", students)
    assert read_exported_grades(workspace) == [9, 7]


@pytest.mark.parametrize(
    ("student", "question", "points", "expected"),
    [
        ("1001", "q2", "1", [8]),
        ("1001", "total", "5", [5]),
        ("", "q2", "full", [9]),
        ("", "q2", "void", [7]),
        ("1001", "q1", "1", []),
        ("1001", "adjust", "+1", []),
    ],
)
def test_hold_ends_only_if_override_replaces_unconfirmed_points(workspace, student, question, points, expected):
    grade_class(workspace, "canvas", [create_student(workspace, 1, "explained")])
    update_result(workspace, "1001", colab_error="they could not be installed")
    add_override(workspace, student, question, points)
    assert read_exported_grades(workspace) == expected


def test_only_failures_that_may_not_be_the_students_are_held(workspace):
    def replace_answer(code):
        return replace_source(workspace.create_notebook(), "noise = fit", code)

    saved_pass = replace_source(workspace.create_notebook(), "fit.ssr", "fit.new_name_of_ssr")
    (check,) = (cell for cell in saved_pass["cells"] if cell["source"] == 'grader.check("q2")')
    check["outputs"] = [{"output_type": "execute_result", "data": {"text/plain": "  ✓ `noise` — passed (2 / 2)"}}]
    truncated = workspace.create_notebook()
    end = next(index for index, cell in enumerate(truncated["cells"]) if cell["source"] == 'grader.check("q1")')
    notebooks = {
        "library": replace_answer("import no_such_library\nnoise = no_such_library.fit"),
        "saved-pass": saved_pass,
        "truncated": truncated | {"cells": truncated["cells"][: end + 1]},
        "unused-library": insert_cells(workspace.create_notebook("explained"), "import no_such_library"),
        "misspelled-import": replace_answer("from statistics import no_such_name\nnoise = no_such_name.fit"),
        "crash": replace_answer("import os; os.abort()\nnoise = fit"),
        "blank": workspace.get_blank_notebook(),
        "copy-1": workspace.create_notebook(free_response="Same."),
        "copy-2": workspace.create_notebook(free_response="Same."),
    }
    for student, notebook in notebooks.items():
        workspace.submit_notebook(student, notebook)
    workspace.run_grade()
    assert get_hold_reasons(workspace) == {
        "library": [HoldReason.MISSING_LIBRARY],
        "saved-pass": [HoldReason.SAVED_CHECK_PASSED],
        "truncated": [HoldReason.TRUNCATED_NOTEBOOK],
    }
    assert all(
        workspace.read_grades()[student]["review"] for student in ("misspelled-import", "crash", "blank", "copy-1")
    )


def test_grader_error_holds_earlier_result_until_rerun(workspace):
    students = [create_student(workspace, 1, "explained")]
    grade_class(workspace, "canvas", students)
    with open_store(workspace.results_directory) as store:
        (submission,) = store.submissions.values()
        record_grader_error(submission, RunnerError("the worker was killed"))
        store.save_submission(submission)
        write_reports(sync_gradebook(store))
    assert get_hold_reasons(workspace) == {"1001": [HoldReason.GRADER_ERROR]}
    assert not list(workspace.results_directory.glob("gradebooks/*"))
    grade_class(workspace, "canvas", students)
    assert read_exported_grades(workspace) == [7]


def test_interrupted_resubmission_holds_earlier_grade_until_rerun(workspace):
    class InterruptingProgress(RecordingProgress):
        def track_submissions(self, submissions, total):
            raise InterruptedError

    grade_class(workspace, "canvas", [create_student(workspace, 1, "explained")])
    download = write_download("canvas", [create_student(workspace, 1)], workspace.root / "later")
    with suppress(InterruptedError):
        workspace.run_grade(download, progress=InterruptingProgress())
    workspace.run_report()
    assert get_hold_reasons(workspace) == {"1001": [HoldReason.PENDING_SUBMISSION]}
    assert read_exported_grades(workspace) == []
    workspace.run_grade(download)
    assert read_exported_grades(workspace) == [9]


@pytest.mark.parametrize("platform", ["canvas", pytest.param("brightspace", marks=pytest.mark.slow)])
def test_damaged_resubmission_holds_earlier_grade_until_readable_copy(workspace, platform):
    grade_class(workspace, platform, [create_student(workspace, 1, "explained")])
    resubmission = create_student(workspace, 1, late=True)
    damaged = Student(1, {"hw.ipynb": resubmission.files["hw.ipynb"][:900]}, late=True)
    workspace.run_grade(write_download(platform, [damaged], workspace.root / "second"))
    assert get_hold_reasons(workspace) == {damaged.get_roster_id(platform): [HoldReason.UNREADABLE_RESUBMISSION]}
    assert read_exported_grades(workspace, platform) == []
    workspace.run_grade(write_download(platform, [resubmission], workspace.root / "third"))
    assert read_exported_grades(workspace, platform) == [9]


@pytest.mark.parametrize(("resolution", "expected"), [("new row", 8), ("web app", 8), ("withdraw", 9)])
def test_override_of_earlier_submission_is_held_until_confirmed(workspace, resolution, expected):
    grade_class(workspace, "canvas", [create_student(workspace, 1, "explained")])
    add_override(workspace, "1001", "q2", "1")
    workspace.run_grade(write_download("canvas", [create_student(workspace, 1)], workspace.root / "later"))
    workspace.run_report()
    assert get_hold_reasons(workspace) == {"1001": [HoldReason.STALE_OVERRIDE]}
    assert read_exported_grades(workspace) == []
    if resolution == "new row":
        add_override(workspace, "1001", "q2", "1")
    else:
        request = GradeEditRequest(
            targets=[ResolvedTarget("line", "q2", student_id="1001")],
            field="points",
            entry=GradeForm(points="1" if resolution == "web app" else ""),
            seen=[GradeForm(points="1")],
        )
        with open_store(workspace.results_directory) as store:
            gradebook = Gradebook.from_store(store)
            apply_grade_edit(gradebook, request)
            gradebook.save_changes(store)
            store.commit()
        workspace.run_report()
    assert read_exported_grades(workspace) == [expected]


def test_total_override_is_held_after_maximum_changes(workspace):
    grade_class(workspace, "canvas", [create_student(workspace, 1)])
    add_override(workspace, "1001", "total", "6")
    add_override(workspace, "", "q2", "void")
    assert get_hold_reasons(workspace) == {"1001": [HoldReason.CHANGED_MAXIMUM]}
    assert read_exported_grades(workspace) == []
    rows = [row | {"out_of": "7"} if row["question"] == "total" else row for row in read_csv_rows(workspace.marks_csv)]
    write_rows(workspace.marks_csv, [list(rows[0]), *(row.values() for row in rows)])
    workspace.run_report()
    assert read_exported_grades(workspace) == [6]


def test_late_penalty_without_due_time_holds_grades(workspace):
    students = [create_student(workspace, 1), create_student(workspace, 2, late=True)]
    grade_class(workspace, "brightspace", students, policy=PolicyOptions(late_penalty_percent=50.0))
    assert get_hold_reasons(workspace) == {student.sid: [HoldReason.NO_DUE_TIME] for student in students}
    assert read_exported_grades(workspace, "brightspace") == []
    workspace.run_cli("report", workspace.results_directory, "--due", "2030-01-31")
    assert read_exported_grades(workspace, "brightspace") == [9, 4.5]


def test_late_penalty_without_submission_time_holds_grade_until_waived(workspace):
    students = [create_student(workspace, 1), create_student(workspace, 2, late=True), Student(3)]
    grade_class(workspace, "canvas", students, policy=PolicyOptions(late_penalty_percent=50.0))
    workspace.run_grade(workspace.submit_notebook("s003", workspace.create_notebook(free_response="By email.")))
    workspace.edit_marks_csv({"By email.": "3"})
    add_override(workspace, "1002", "late", "until 2030-02-03")
    assert get_hold_reasons(workspace) == {student: [HoldReason.NO_SUBMISSION_TIME] for student in ("1002", "1003")}
    assert read_exported_grades(workspace) == [9]
    add_override(workspace, "1003", "late", "waived")
    assert read_exported_grades(workspace) == [9, 9]


@pytest.mark.parametrize("platform", ["moodle", pytest.param("brightspace", marks=pytest.mark.slow)])
@pytest.mark.parametrize(("resolution", "expected"), [("give", [9, 9, 0]), ("drop", [9, 0, 0]), ("total", [9, 0])])
def test_unmatched_submission_holds_missing_zeros(workspace, platform, resolution, expected):
    enrolled = [Student(1), Student(2), Student(3)]
    students = [create_student(workspace, 1), create_student(workspace, 2, name="Spelled Otherwise")]
    roster = write_roster(platform, enrolled, workspace.root, maximum=9)
    grade_class(workspace, platform, students, roster=roster, policy=MISSING_ZERO)
    author, absent = (student.get_roster_id(platform) for student in enrolled[1:])
    assert get_hold_reasons(workspace) == {student: [HoldReason.UNMATCHED_SUBMISSION] for student in (author, absent)}
    assert read_exported_grades(workspace, platform) == [9]
    (unmatched,) = (row for row in workspace.read_grades().values() if "Matches nobody" in row["review"])
    assert f"{unmatched['file']} (id {unmatched['student']})" in workspace.read_grades()[author]["review"]
    if resolution == "give":
        workspace.reassign_submission(unmatched["file"], author)
    elif resolution == "drop":
        workspace.drop_student(unmatched["student"])
    else:
        add_override(workspace, absent, "total", "0")
    assert read_exported_grades(workspace, platform) == expected


def test_unassigned_file_holds_only_zeros_that_it_may_replace(harness, cached_spec, tmp_path):
    workspace = GradingWorkspace(harness, tmp_path, create_two_lesson_course(tmp_path))
    roster = write_rows(tmp_path / "roster.csv", [["id"], *([f"s00{number}"] for number in range(1, 7))])
    for student in ("s001", "s002", "s003"):
        workspace.submit_notebook(student, workspace.create_notebook(free_response=student))
    workspace.submit_notebook("s004", workspace.create_notebook(lesson="other"))
    workspace.run_grade(roster=roster, policy=MISSING_ZERO)
    assert get_hold_reasons(workspace) == {"s004": [HoldReason.UNASSIGNED_SUBMISSION]}

    workspace.run_grade(write_files(tmp_path / "mail", {"scan.pdf": b"%PDF-1.7"}))
    assert get_hold_reasons(workspace)["s006"] == [HoldReason.UNMATCHED_SUBMISSION]
    workspace.reassign_submission("scan.pdf", "s005")
    assert get_hold_reasons(workspace) == {student: [HoldReason.UNASSIGNED_SUBMISSION] for student in ("s004", "s005")}


def test_canvas_group_holds_missing_zeros(workspace):
    roster = write_roster("canvas", [Student(1), Student(2), Student(3)], workspace.root)
    grade_class(
        workspace, "canvas", [create_student(workspace, 1, name="Regressors")], roster=roster, policy=MISSING_ZERO
    )
    assert get_hold_reasons(workspace) == {student: [HoldReason.GROUP_SUBMISSION] for student in ("1002", "1003")}
    assert read_exported_grades(workspace) == [9]
    add_override(workspace, "1002", "total", "9")
    add_override(workspace, "1003", "total", "0")
    assert read_exported_grades(workspace) == [9, 9, 0]


@pytest.mark.parametrize("name", ["Mary-Jo O'Neil", "José de la Peña", "김 민수"])
def test_canvas_individual_submission_holds_no_zero(workspace, name):
    grade_class(workspace, "canvas", [create_student(workspace, 1, name=name), Student(2)], policy=MISSING_ZERO)
    assert read_exported_grades(workspace) == [9, 0]


@pytest.mark.parametrize(("has_group_column", "expected"), [(True, [9, 0]), (False, [9])])
def test_moodle_team_holds_zeros_of_teammates_after_give(workspace, has_group_column, expected):
    rows = build_roster_rows("moodle", [Student(1), Student(2), Student(3)], maximum=9)
    if has_group_column:
        rows = [[*row, team] for row, team in zip(rows, ["Group", "Team A", "Team A", "Team B"], strict=True)]
    roster = write_rows(workspace.root / "worksheet.csv", rows)
    grade_class(workspace, "moodle", [create_student(workspace, 77, name="Team A")], roster=roster, policy=MISSING_ZERO)
    assert read_exported_grades(workspace, "moodle") == expected[1:]
    workspace.reassign_submission("hw.ipynb", "3001")
    assert get_hold_reasons(workspace)["3002"] == [HoldReason.GROUP_SUBMISSION]
    assert read_exported_grades(workspace, "moodle") == expected


def test_anonymous_canvas_download_names_cause_and_exports_no_zero(workspace):
    download = write_files(
        workspace.submissions_directory, {"anon_aB3dE_50010_hw.ipynb": encode_notebook(workspace.create_notebook())}
    )
    workspace.run_grade(download, roster=write_roster("canvas", [Student(1)], workspace.root), policy=MISSING_ZERO)
    assert "anonymous grading" in workspace.read_grades()["aB3dE"]["review"]
    assert read_exported_grades(workspace) == []


def test_canvas_upload_warns_of_second_late_deduction(workspace):
    grade_class(workspace, "canvas", [create_student(workspace, 1, late=True)])
    assert "Late Policies" in workspace.run_cli("report", workspace.results_directory, "--late-penalty", "10").stdout
    assert "Late Policies" not in workspace.run_cli("report", workspace.results_directory, "--late-penalty", "0").stdout


def test_terminal_and_finish_page_name_every_held_grade(workspace):
    missing = [Student(number) for number in range(2, 30)]
    missing[0].name = "<b>Bold</b>"
    roster = write_roster("canvas", [Student(1), *missing], workspace.root)
    grade_class(
        workspace, "canvas", [create_student(workspace, 1, name="Regressors")], roster=roster, policy=MISSING_ZERO
    )
    terminal = workspace.run_cli("report", workspace.results_directory, "--fail-under", "0", status=1).stdout
    with GradingSession(workspace.results_directory).open_transaction() as session:
        page = render_finish_page(session)
    assert "<b>Bold" not in page
    for output in (terminal, page):
        assert all(f"({student.get_download_id('canvas')})" in output for student in missing)
        assert output.count("To resolve:") == 1 and "with the group's grade for a member" in output


@pytest.mark.parametrize("content", [b"", b'{"feedback/', b"[]", b"null", b"\xff\x00", b'{"marks.csv": []}'])
def test_damaged_manifest_is_rebuilt_and_outdated_upload_deleted(workspace, content):
    grade_class(workspace, "canvas", [create_student(workspace, 1, "explained")])
    manifest = workspace.results_directory / ".reglab/written.json"
    expected_page = workspace.get_feedback_path("1001").read_bytes()
    manifest.write_bytes(content)
    workspace.run_report()
    assert workspace.get_feedback_path("1001").read_bytes() == expected_page and workspace.marks_csv.exists()
    assert count_returned_files(workspace) == 1

    manifest.write_bytes(content)
    update_result(workspace, "1001", diagnosis_error="it crashed")
    assert not list(workspace.results_directory.glob("gradebooks/*"))


def test_damaged_similarity_files_are_rebuilt_or_reported(workspace, tmp_path_factory):
    grade_class(workspace, "canvas", [create_student(workspace, 1)])
    earlier = workspace.copy_to(tmp_path_factory.mktemp("earlier"))
    workspace.run_cli("report", workspace.results_directory, "--compare-with", earlier.results_directory)
    (cache,), (copy,) = (
        workspace.results_directory.glob(".reglab/similar/*"),
        workspace.results_directory.glob(".reglab/earlier-work/*"),
    )
    expected_cache = cache.read_bytes()
    cache.write_bytes(b"")
    workspace.run_cli("report", workspace.results_directory)
    assert cache.read_bytes() == expected_cache

    copy.write_bytes(b"")
    assert f"{copy} is damaged" in workspace.run_cli("report", workspace.results_directory, status=2).stderr
    workspace.run_cli("report", workspace.results_directory, "--compare-with", earlier.results_directory)
    assert copy.stat().st_size


@pytest.mark.parametrize("moved_source", ["noise = fit", "fit = smf"])
def test_code_in_text_cell_is_explained_and_flagged_for_review(workspace, moved_source):
    notebook = workspace.create_notebook()
    (cell,) = (cell for cell in notebook["cells"] if moved_source in cell["source"])
    cell["cell_type"] = "markdown"
    workspace.submit_notebook("kim", notebook)
    workspace.run_grade()
    name = moved_source.split()[0]
    assert re.search(rf"The code for [\w, ]*{name} is in a Markdown", workspace.read_grades()["kim"]["review"])
    page = workspace.get_feedback_path("kim").read_text(encoding="utf-8")
    assert "is in a Markdown or raw cell" in page and "Not attempted" not in page
