"""Grading each platform's download, from the zip to grades.csv and the gradebook file."""

import pytest

from tests.downloads import PLATFORMS, Student, write_download, write_roster
from tests.support import save_notebook
from tests.workspace import encode_notebook, read_csv_rows


@pytest.mark.parametrize(
    ("platform", "class_size"),
    [
        *((platform, 10) for platform in PLATFORMS),
        pytest.param(PLATFORMS[0], 300, marks=pytest.mark.slow),
        *(pytest.param(platform, 300, marks=pytest.mark.exhaustive) for platform in PLATFORMS[1:]),
    ],
)
def test_download_gives_one_grade_per_student(workspace, platform, class_size):
    students, expected = [], {}
    for number in range(1, class_size + 1):
        correct, incorrect = (
            encode_notebook(workspace.create_notebook(*mistakes, free_response=f"Reason {number}."))
            for mistakes in ((), ("explained",))
        )
        files, outcome = {
            1: ({}, ("missing", "", False)),
            2: ({"hw.ipynb": correct[:900]}, ("damaged-notebook", "", True)),
            3: ({"hw.pdf": b"%PDF-1.7"}, ("not-a-notebook", "", True)),
            4: ({"hw.ipynb": incorrect, "hw (1).ipynb": correct}, ("graded", "6", True)),
            5: ({"hw.ipynb": correct, "hw (1).ipynb": correct}, ("graded", "6", False)),
            6: (
                {"hw.ipynb": encode_notebook(workspace.get_blank_notebook()), "hw (1).ipynb": incorrect},
                ("graded", "4", False),
            ),
            7: ({"hw.ipynb": incorrect}, ("graded", "4", False)),
        }.get(number % 10, ({"hw.ipynb": correct}, ("graded", "6", False)))
        students.append(Student(number, files, late=number % 10 == 8))
        expected[students[-1].get_roster_id(platform)] = ("line", *outcome)

    roster = write_roster(platform, students, workspace.root)
    workspace.run_grade(write_download(platform, students, workspace.root), roster=roster)

    grades = workspace.read_grades()
    actual = {
        student_id: (row["assignment"], row["status"], row["score"], bool(row["review"]))
        for student_id, row in grades.items()
    }
    assert actual == expected
    late, punctual = (grades[students[index].get_roster_id(platform)] for index in (7, 8))
    if platform == "canvas":
        assert (late["late"], punctual["late"]) == ("yes", "no")
    elif platform != "moodle":
        assert late["submitted"] > punctual["submitted"] > "2030"


@pytest.mark.parametrize(("platform", "column"), [("canvas", "Water and crop (2001)"), ("moodle", "Grade")])
def test_gradebook_contains_only_final_grades(workspace, platform, column):
    students = [
        Student(n, {"hw.ipynb": encode_notebook(workspace.create_notebook(free_response=f"Reason {n}."))})
        for n in (1, 2)
    ]
    roster = write_roster(platform, [*students, Student(3)], workspace.root, title="Water and crop", maximum=18)
    workspace.run_grade(write_download(platform, students, workspace.root), roster=roster)
    assert not list(workspace.results_directory.glob("gradebooks/*.csv"))

    roster.unlink()
    workspace.edit_marks_csv({"Reason 2.": "1.5"})
    workspace.run_report()
    (upload,) = workspace.results_directory.glob("gradebooks/*.csv")
    graded_rows = [row for row in read_csv_rows(upload) if "Points Possible" not in row.values()]
    assert [float(row[column]) for row in graded_rows] == [15]
    assert students[1].get_download_id(platform) in " ".join(graded_rows[0].values())


def test_later_roster_keeps_grade_entries_and_flags_unmatched_student(workspace):
    students = [
        Student(n, {"hw.ipynb": encode_notebook(workspace.create_notebook(free_response=f"Reason {n}."))})
        for n in (1, 2)
    ]
    download = write_download("blackboard", students, workspace.root)
    workspace.run_grade(download)
    workspace.edit_marks_csv({"Reason 1.": "2"}, {"student": "s001", "question": "q2", "points": "1"})

    assert (
        workspace.run_grade(download, roster=write_roster("blackboard", [students[0], Student(3)], workspace.root)) == 0
    )
    assert workspace.read_grades("total", "status", "review") == {
        "0000001": ("7", "graded", ""),
        "0000003": ("", "missing", ""),
        "s002": ("", "graded", "Matches nobody on the roster."),
    }


def test_same_id_with_different_names_gives_two_grades(workspace):
    for name, mistakes in (("Student 101", ()), ("Student 201", ("explained",))):
        student = Student(1, {"hw.ipynb": encode_notebook(workspace.create_notebook(*mistakes))}, name=name)
        workspace.run_grade(write_download("moodle", [student], workspace.root / name))
    assert workspace.read_grade_rows("name", "score") == [("Student 101", "6"), ("Student 201", "4")]


@pytest.mark.parametrize("platform", ["canvas", "blackboard"])
def test_later_submission_is_selected_regardless_of_grading_order(workspace, platform):
    for directory_name, late, mistakes in (("second", True, ("explained",)), ("first", False, ())):
        student = Student(1, {"hw.ipynb": encode_notebook(workspace.create_notebook(*mistakes))}, late=late)
        workspace.run_grade(write_download(platform, [student], workspace.root / directory_name))
    ((score, review),) = workspace.read_grade_rows("score", "review")
    assert score == "4" and "which scores 6, was set aside" in review


def test_review_note_distinguishes_files_with_equal_names(workspace):
    for directory_name, mistakes in (("week", ()), ("late", ("explained",))):
        workspace.run_grade(
            save_notebook(workspace.create_notebook(*mistakes), workspace.root / directory_name / "s017.ipynb").parent
        )
    ((review,),) = workspace.read_grade_rows("review")
    assert "week/s017.ipynb, which scores 6, was set aside" in review
