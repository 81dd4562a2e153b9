"""A short term through the CLI: two homeworks, an exam, a make-up for it, and the exports to Canvas."""

import zipfile

import nbformat
import pytest

from autograder.course.discovery import Course
from tests.downloads import Student, write_download, write_rows
from tests.workspace import GradingWorkspace, create_two_lesson_course, encode_notebook, read_csv_rows

# The lessons are out of 9, 9 and 5 points, and the make-up is out of 3.
CANVAS_COLUMNS = {"line": ("Homework 1", 10), "other": ("Homework 2", 10), "midterm": ("Midterm", 100)}


def write_gradebook(path):
    """Write Canvas's gradebook export for four students, with `CANVAS_COLUMNS`."""
    titles = [f"{title} ({2001 + index})" for index, (title, _) in enumerate(CANVAS_COLUMNS.values())]
    rows = [
        ["Student", "ID", "SIS Login ID", "Section", *titles],
        ["Points Possible", "", "", "", *(maximum for _, maximum in CANVAS_COLUMNS.values())],
        *([f"{number:03}, Student", 1000 + number, f"s{number:03}", "A", "", "", ""] for number in range(1, 5)),
    ]
    return write_rows(path, rows)


def release_exam(workspace, assignment_id):
    """Run `reglab release --exam`, and return the notebook that students receive."""
    workspace.run_cli("release", assignment_id, "--exam", "--out", workspace.root / "release")
    with zipfile.ZipFile(workspace.root / "release" / assignment_id / "student.zip") as archive:
        (name,) = (name for name in archive.namelist() if name.endswith(".ipynb"))
        return nbformat.reads(archive.read(name).decode(), as_version=4)


def grade_assignment(workspace, assignment_id, mistakes_by_student, *arguments, late_student=None, blank=None):
    """Grade a download with a notebook for each student number in `mistakes_by_student`.

    The students fill in `blank`, by default the lesson's ordinary notebook.
    """
    lesson = workspace.course.get_lesson(assignment_id)
    factory = workspace.harness.get_notebook_factory(lesson)
    factory.blank = blank or factory.blank
    students = []
    for number, mistake_names in mistakes_by_student.items():
        mistakes = [mistake for mistake in lesson.mistakes if mistake.name in mistake_names]
        notebook = factory.fill_notebook(mistakes=mistakes, free_response=f"Answer {number}.")
        students.append(Student(number, {"work.ipynb": encode_notebook(notebook)}, late=number == late_student))
    download = write_download("canvas", students, workspace.root / assignment_id)
    if assignment_id in CANVAS_COLUMNS:
        arguments += ("--column", CANVAS_COLUMNS[assignment_id][0], "--missing", "zero")
    workspace.run_cli("grade", download, "--out", workspace.results_directory, *arguments)


def read_uploaded_grades(workspace, assignment_id):
    """Return the title of the column that the gradebook file of `assignment_id` fills, and its grades in order."""
    _, *rows = read_csv_rows(workspace.results_directory / f"gradebooks/canvas-{assignment_id}.csv")
    title = list(rows[0])[-1]
    return title, [float(row[title]) for row in rows]


@pytest.mark.slow
def test_two_homeworks_an_exam_a_makeup_and_the_exports(harness, cached_spec, tmp_path):
    workspace = GradingWorkspace(harness, tmp_path, create_two_lesson_course(tmp_path / "course"))
    results_directory = workspace.results_directory
    workspace.run_cli("compose", "midterm", "line:q1-q2", "--title", "Midterm")
    workspace.run_cli("compose", "retake", "other:q1", "--title", "Retake")
    workspace.course = Course(workspace.course.root)
    roster = write_gradebook(tmp_path / "gradebook.csv")

    grade_assignment(workspace, "line", {1: [], 2: ["explained"], 3: [], 4: []}, "--roster", roster)
    grade_assignment(workspace, "other", {1: [], 2: [], 3: []}, "--late-penalty", "10", late_student=2)
    workspace.edit_marks_csv({"Answer 1.": "3", "Answer 2.": "3", "Answer 3.": "2", "Answer 4.": "0"})
    workspace.run_cli("report", results_directory)
    grade_assignment(workspace, "midterm", {1: [], 2: ["explained"]}, blank=release_exam(workspace, "midterm"))
    assert read_uploaded_grades(workspace, "midterm") == ("Midterm (2003)", [100, 60, 0, 0])

    grade_assignment(workspace, "retake", {3: ["one-df"]}, "--counts-as", "midterm")

    term_rows = read_csv_rows(results_directory / "term.csv")
    assert list(term_rows[0]) == ["student", "name", "line", "midterm", "other", "total"]
    assert [list(row.values())[2:] for row in term_rows] == [
        ["9", "5", "9", "23"],
        ["7", "3", "8.1", "18.1"],
        ["8", "3.33", "8", "19.33"],
        ["6", "0", "0", "6"],
    ]
    assert [read_uploaded_grades(workspace, assignment_id) for assignment_id in CANVAS_COLUMNS] == [
        ("Homework 1 (2001)", [10, 7.78, 8.89, 6.67]),
        ("Homework 2 (2002)", [10, 9, 8.89, 0]),
        ("Midterm (2003)", [100, 60, 66.67, 0]),
    ]
    assert not (results_directory / "gradebooks/canvas-retake.csv").exists()
    with zipfile.ZipFile(results_directory / "gradebooks/canvas-retake-feedback.zip") as archive:
        assert archive.namelist() == ["003student_1003_50030_work.ipynb"]
    missing = [row[:2] for row in workspace.read_grade_rows("assignment", "student", "status") if row[2] == "missing"]
    assert missing == [("midterm", "1004"), ("other", "1004")]
    changes = workspace.read_changes("assignment", "student", "grade", "from", "to", "why")
    reason = "The make-up retake counts, with 2 of 3. The zero for missing work no longer applies."
    assert ("midterm", "1003", "total", "0", "3.33", reason) in changes
