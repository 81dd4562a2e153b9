"""Late penalties, adjustments, extensions, excuses and full credit, from marks.csv to the reports."""

import os
from dataclasses import replace

import pytest

from autograder.errors import ReglabError
from autograder.gradebook.sync import sync_gradebook
from autograder.pipeline.options import PolicyOptions
from autograder.reports.term_report import write_term_report
from autograder.reports.writer import write_reports
from autograder.store.connection import open_store
from tests.downloads import Student, build_roster_rows, write_download, write_roster, write_rows
from tests.workspace import encode_notebook, read_csv_rows

RESPONSE_POINTS = {f"Reason {n}.": "2" for n in (1, 2, 3)}


def grade_class(workspace, platform="canvas", **options):
    """Grade three students who earn 8 of 9, the last two late, and one missing student. Return their ids."""
    students = [
        Student(n, {"hw.ipynb": encode_notebook(workspace.create_notebook(free_response=f"Reason {n}."))}, n > 1)
        for n in (1, 2, 3)
    ]
    students.append(Student(4))
    options.setdefault("roster", write_roster(platform, students, workspace.root))
    workspace.run_grade(write_download(platform, students, workspace.root), **options)
    workspace.edit_marks_csv(RESPONSE_POINTS)
    workspace.run_report()
    return list(workspace.read_grades())


def add_entry(workspace, student, question, points):
    """Append a row to marks.csv, and return the resulting totals."""
    workspace.edit_marks_csv({}, {"student": student, "question": question, "points": points})
    workspace.run_report()
    return [total for (total,) in workspace.read_grade_rows("total")]


def test_adjustments_track_score_and_appear_in_every_output(workspace):
    first, second, third, missing = grade_class(workspace)
    workspace.run_cli("report", workspace.results_directory, "--late-penalty", "25%", "--missing", "zero")
    assert add_entry(workspace, third, "late", "Waived") == ["8", "6", "8", "0"]
    assert add_entry(workspace, second, "adjust", "-10%") == ["8", "5.2", "8", "0"]
    assert add_entry(workspace, second, "q2", "0") == ["8", "3.9", "8", "0"]
    page = workspace.get_feedback_path(second).read_text(encoding="utf-8")
    assert all(text in page for text in ("Earned<td>6", "(−25% × 6)<td>−1.5", "(−10% × 6)<td>−0.6", "Total<td>3.9"))
    assert add_entry(workspace, "", "q2", "full") == ["8", "3.9", "8", "0"]
    assert add_entry(workspace, first, "adjust", "+2") == ["10", "3.9", "8", "0"]
    assert add_entry(workspace, missing, "total", "excused") == ["10", "3.9", "8", ""]
    workspace.run_cli(
        "report", workspace.results_directory, "--fail-under", 0, "--junit", junit := workspace.root / "junit.xml"
    )
    assert '<skipped message="excused"' in junit.read_text(encoding="utf-8")
    assert [
        row["line (reglab)"] for row in read_csv_rows(workspace.results_directory / "gradebooks/canvas-line.csv")[1:]
    ] == [
        "10.0",
        "3.9",
        "8.0",
        "EX",
    ]
    assert [(row["line"], row["total"]) for row in read_csv_rows(workspace.results_directory / "term.csv")][2:] == [
        ("8", "8"),
        ("excused", ""),
    ]
    assert all(reason for (reason,) in workspace.read_changes("why"))
    assert (second, "6", "The late penalty of 25% applies.") in workspace.read_changes("student", "to", "why")

    before = workspace.marks_csv.read_bytes()
    workspace.marks_csv.write_bytes(before.replace(b"-10%", b"-10.00%"))  # As a spreadsheet saves it.
    workspace.run_cli("report", workspace.results_directory, "--late-penalty", "0", "--missing", "blank")
    assert workspace.read_grade_rows("total") == [("10",), ("5.4",), ("8",), ("",)]


def test_full_credit_requires_submission_and_hides_check_result(workspace):
    workspace.submit_notebook("s1", workspace.create_notebook("explained", free_response="One."))
    workspace.run_grade(roster=write_rows(workspace.root / "list.csv", [["id"], ["s1"], ["s2"]]))
    assert "explained sum" in workspace.get_feedback_path("s1").read_text(encoding="utf-8")
    add_entry(workspace, "", "q2", "full")
    assert add_entry(workspace, "", "q4", "FULL") == ["9", ""]
    assert "explained sum" not in workspace.get_feedback_path("s1").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "platform",
    ["moodle", pytest.param("blackboard", marks=pytest.mark.slow), pytest.param("brightspace", marks=pytest.mark.slow)],
)
def test_submission_time_is_compared_with_due_time_and_extension(workspace, platform):
    options = {"policy": PolicyOptions(late_penalty_percent=50.0, due="2030-01-31 21:01")}
    if platform == "moodle":
        rows = build_roster_rows(platform, [Student(n) for n in (1, 2, 3, 4)])
        rows[1][7], rows[2][7], rows[3][7] = (
            "Thursday, 31 January 2030, 9:01 PM",
            *["Friday, 1 February 2030, 21:01"] * 2,
        )
        options["roster"] = write_rows(workspace.root / "worksheet.csv", rows)
    _, second, third, _ = grade_class(workspace, platform, **options)
    assert add_entry(workspace, second, "late", "until 2030-02-01") == ["8", "8", "4", ""]
    assert add_entry(workspace, third, "late", "2030/2/1 9:00") == ["8", "8", "4", ""]
    assert workspace.read_grade_rows("late") == [("no",), ("no",), ("yes",), ("",)]


@pytest.mark.parametrize(
    ("question", "points", "expected_error"),
    [
        ("late", "1/2/2030", "not a time"),
        ("adjust", "-200%", "more than"),
        ("q1", "excused", "number"),
        ("q1", "full", "everyone"),
    ],
)
def test_invalid_entry_value_is_rejected(workspace, question, points, expected_error):
    student, *_ = grade_class(workspace)
    with pytest.raises(ReglabError, match=expected_error):
        add_entry(workspace, student, question, points)


def test_imported_file_overwrites_only_its_own_entries(workspace):
    workspace.submit_notebook("s1", workspace.create_notebook(free_response="One."))
    workspace.run_grade()
    (row,) = read_csv_rows(workspace.marks_csv)
    for mtime, points in enumerate(["2", "3", "2"], 1):
        path = write_rows(workspace.root / "first.csv", [list(row), (row | {"points": points}).values()])
        os.utime(path, (mtime, mtime))
        workspace.run_report(path)
        assert workspace.read_grade_rows("written") == [(points,)]
    with pytest.raises(ReglabError, match="had not seen"):
        workspace.run_report(write_rows(workspace.root / "second.csv", [list(row), (row | {"points": "1"}).values()]))


def test_comments_without_notebook_use_class_language(workspace):
    workspace.submit_notebook("s1", workspace.create_notebook(language="ko"))
    (workspace.submissions_directory / "s2.pdf").write_bytes(b"%PDF-1.7\n")
    workspace.run_grade(roster=write_rows(workspace.root / "list.csv", [["id"], ["s1"], ["s2"], ["s3"]]))
    workspace.edit_marks_csv(
        {}, {"student": "s2", "question": "q1", "comment": "To two."}, {"student": "s3", "comment": "To three."}
    )
    workspace.run_report()
    unreadable, missing = (workspace.get_feedback_path(student).read_text(encoding="utf-8") for student in ("s2", "s3"))
    assert "To two." in unreadable and ".ipynb로 끝나는" in unreadable
    assert "To three." in missing and "제출된 파일이 없습니다" in missing


def test_term_report_merges_renumbered_moodle_participants(workspace):
    grade_class(workspace, "moodle")
    with open_store(workspace.results_directory) as store:
        results = sync_gradebook(store)
    other = replace(results.grades[0].lesson, id="other")
    later = [replace(row, lesson=other, student_id=f"9{row.student_id}") for row in results.grades]
    write_term_report(
        workspace.results_directory,
        results.grades + later,
        dict.fromkeys(("line", "other"), results.rosters["line"]),
        page_paths={},
    )
    totals = [(row["student"], row["total"]) for row in read_csv_rows(workspace.results_directory / "term.csv")]
    assert totals == [*((f"s00{n}@example.edu", "16") for n in (1, 2, 3)), ("s004@example.edu", "")]


def test_export_description_names_excused_unmatched_and_held_students(workspace):
    enrolled = [Student(1), Student(2), Student(3, name="Spelled Otherwise")]
    roster = write_roster("brightspace", enrolled, workspace.root / "list")
    first, *_ = grade_class(workspace, "brightspace", roster=roster, policy=PolicyOptions(missing_zero=True))
    add_entry(workspace, first, "total", "excused")
    with open_store(workspace.results_directory) as store:
        description = write_reports(sync_gradebook(store))[0].description
    assert all(
        part in description for part in ("leaves out Student 003", "held grades of Spelled", "excuse Student 001")
    )
