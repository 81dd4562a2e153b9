"""The attribution of submissions to students, over several runs."""

import random
import shutil

import pytest

from autograder.collect.display_id import DisplayId
from autograder.errors import ReglabError
from autograder.store.connection import open_store
from tests.downloads import Student, build_zip, write_download, write_files, write_roster, write_rows
from tests.workspace import GradingWorkspace, create_two_lesson_course, encode_notebook, read_csv_rows

ROSTER = [["Student ID", "Name"], *([f"2030000{n}", f"Student {letter}"] for n, letter in enumerate("ABCDEFGH", 1))]


@pytest.fixture
def roster(workspace):
    return write_rows(workspace.root / "roster.csv", ROSTER)


def read_scored_grades(workspace):
    return {student_id: row for student_id, row in workspace.read_grades("score", "total", "review").items() if row[0]}


def test_conflicting_name_and_id_is_unmatched_until_rename(workspace, roster):
    path = workspace.submit_notebook("Student A_20300002", workspace.create_notebook(free_response="First."))
    workspace.submit_notebook("20300002", workspace.create_notebook("explained", free_response="Second."))
    workspace.run_grade(roster=roster)
    workspace.edit_marks_csv({"First.": "3"})
    workspace.run_report()
    assert read_scored_grades(workspace) == {
        "20300002": ("4", "", ""),
        "Student A_20300002": ("6", "9", "Matches nobody on the roster."),
    }
    path.rename(path.with_stem("Student A_20300001"))
    assert workspace.run_grade() == 0
    assert read_scored_grades(workspace) == {"20300001": ("6", "9", ""), "20300002": ("4", "", "")}
    assert sorted(page.stem for page in workspace.results_directory.glob("feedback/*/*")) == ["20300001", "20300002"]


def test_rename_moves_submission_to_correct_student(workspace, roster):
    path = workspace.submit_notebook("20300002", workspace.create_notebook())
    workspace.run_grade(roster=roster)
    path.rename(path.with_stem("20300001"))
    workspace.run_grade()
    assert list(read_scored_grades(workspace)) == ["20300001"]


def test_copy_of_deleted_file_does_not_move_its_submission(workspace, roster):
    workspace.submit_notebook("20300001", workspace.create_notebook())
    workspace.run_grade(roster=roster)
    workspace.submit_notebook("20300002", workspace.create_notebook())
    (workspace.submissions_directory / "20300001.ipynb").unlink()
    workspace.run_grade()
    assert list(read_scored_grades(workspace)) == ["20300001", "20300002"]


def test_roster_matches_single_file_section_and_browser_copy(workspace, roster):
    workspace.submit_notebook("Tue/hw_20300003", workspace.create_notebook())
    workspace.submit_notebook("Mon/Student A", workspace.create_notebook())
    workspace.run_grade(roster=roster)
    workspace.submit_notebook("Mon/Student A (1)", workspace.create_notebook("explained"))
    workspace.run_grade()
    assert {student_id: row[0] for student_id, row in read_scored_grades(workspace).items()} == {
        "20300001": "4",
        "20300003": "6",
    }


def test_separately_graded_submission_zips_are_distinct_students(workspace):
    for student, mistakes in (("s1", ()), ("s2", ("explained",))):
        name = f"late/{student}/line-submission.zip"
        write_files(
            workspace.root, {name: build_zip({"line.ipynb": encode_notebook(workspace.create_notebook(*mistakes))})}
        )
        workspace.run_grade(workspace.root / name)
    assert workspace.read_grade_rows("student", "score") == [("s1", "6"), ("s2", "4")]


@pytest.mark.parametrize("name", ["student", "s1"])
def test_equal_names_in_two_sections_stay_separate_until_reassigned(workspace, name):
    name = f"{name} a"
    workspace.run_grade(
        workspace.submit_notebook(f"mon/{name}", workspace.create_notebook(free_response="First.")).parent
    )
    for _ in range(2):
        workspace.run_grade(workspace.submit_notebook(f"tue/{name}", workspace.create_notebook("explained")).parent)
        assert workspace.read_grade_rows("student", "score") == [(name, "6"), (f"tue/{name}", "4")]
    assert "--give" in workspace.read_grades()[f"tue/{name}"]["review"]
    workspace.reassign_submission(f"tue/{name}.ipynb", name)
    assert workspace.run_grade(workspace.submissions_directory / "tue") == 0
    assert workspace.read_grade_rows("student", "score") == [(name, "4")]


def test_second_download_in_another_directory_matches_same_students(workspace):
    for directory, mistakes in (("first", ()), ("second", ("explained",))):
        workspace.submit_notebook(f"{directory}/a", workspace.create_notebook(*mistakes, free_response="First."))
        workspace.run_grade(
            workspace.submit_notebook(f"{directory}/b", workspace.create_notebook(free_response="Second.")).parent
        )
    assert workspace.read_grade_rows("student", "score") == [("a", "4"), ("b", "6")]


def test_reassignment_keeps_manual_grades_and_survives_regrading(workspace):
    students = [
        Student(1, {"hw.ipynb": encode_notebook(workspace.create_notebook(free_response="First."))}),
        Student(2),
    ]
    download = write_download("canvas", students, workspace.root)
    workspace.run_grade(download, roster=write_roster("canvas", students, workspace.root))
    workspace.edit_marks_csv({"First.": "2"})
    for file, student, cause in (
        ("hw", "1002", "not one file"),
        (workspace.read_grades()["1001"]["file"], "9", "no one student"),
    ):
        with pytest.raises(ReglabError, match=cause):
            workspace.reassign_submission(file, student)
    workspace.reassign_submission(workspace.read_grades()["1001"]["file"], "Student 002")
    assert workspace.run_grade(download) == 0
    assert workspace.read_grade_rows("student", "total", "status") == [("1001", "", "missing"), ("1002", "8", "graded")]
    assert "now counts for 1002" in workspace.read_changes("why")[-4][0]


def test_dropped_student_is_omitted_and_restored_with_grades(workspace, roster):
    workspace.submit_notebook("20300001", workspace.create_notebook(free_response="First."))
    workspace.submit_notebook("20300002", workspace.create_notebook())
    workspace.run_grade(roster=roster)
    workspace.edit_marks_csv({"First.": "2"})
    workspace.drop_student("20300001")
    workspace.drop_student("Student H")
    workspace.run_grade()
    assert list(workspace.read_grades()) == [f"2030000{n}" for n in range(2, 8)]
    assert not list(workspace.results_directory.glob("feedback/*/20300001*"))
    workspace.restore_student("20300001")
    assert workspace.read_grades()["20300001"]["total"] == "8"


def test_student_absent_from_new_roster_keeps_id(workspace, roster):
    workspace.submit_notebook("Student A", workspace.create_notebook())
    workspace.run_grade(roster=roster)
    workspace.run_grade(roster=write_rows(roster, [ROSTER[0], *ROSTER[2:]]))
    assert read_scored_grades(workspace) == {"20300001": ("6", "", "Matches nobody on the roster.")}


def generate_file_paths(rng, students):
    """Return a notebook path for each of `students`, in a random layout. A slash after ".zip" leads into the zip."""
    prefix = rng.choice(["", "", "week 1/"])
    sections = rng.choice([[""], [""], ["mon/", "tue/"], ["", "", "late/"]])
    patterns = rng.choice(
        [
            ["{}.ipynb"],
            ["{}.ipynb", "{}.zip/line.ipynb", "{}.zip/mine.ipynb"],
            ["{}/line.ipynb", "{}/line-submission.zip/line.ipynb", "{}/line/line.ipynb"],
            ["{}/hw.ipynb"],
            ["{}/line.ipynb", "{}/mine.ipynb", "{}/hw final.ipynb"],
            ["{}.zip/line.ipynb"],
        ]
    )
    return {student: prefix + rng.choice(sections) + rng.choice(patterns).format(student) for student in students}


def write_submission(workspace, student, path):
    """Write at `path` a notebook whose free response names `student`."""
    archive_stem, separator, member_name = path.partition(".zip/")
    notebook = encode_notebook(workspace.create_notebook(free_response=f"By {student}."))
    files = {f"{archive_stem}.zip": build_zip({member_name: notebook})} if separator else {path: notebook}
    write_files(workspace.submissions_directory, files)


def read_authors(workspace, students):
    """Return, for each student student_id with a score, those of `students` whom its feedback page names."""
    authors = {}
    for row in read_csv_rows(workspace.results_directory / "grades.csv"):
        if row["score"]:
            page = (workspace.results_directory / row["feedback"]).read_text("utf-8")
            authors[row["student"]] = [student for student in students if f"By {student}." in page]
    return authors


TREE_SEEDS = [
    *range(4),
    *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(4, 24)),
    *(pytest.param(seed, marks=pytest.mark.exhaustive) for seed in range(24, 400)),
]


@pytest.mark.parametrize("seed", TREE_SEEDS)
def test_random_directory_tree_is_attributed_correctly_or_rejected_with_advice(workspace, roster, seed):
    rng = random.Random(seed)
    has_roster = seed % 3 == 0
    roster_ids = {rng.choice(row): row[0] for row in ROSTER[1 : rng.randint(3, 7)]}
    paths = generate_file_paths(rng, roster_ids)
    student_from_values = [
        value
        for value in ("file", "folder")
        if all((value == "folder") == (f"{student}/" in path) for student, path in paths.items())
    ]
    previous_authors, submitters = {}, []
    while paths:
        for student in [*paths][: rng.choice([1, 1, 3, 9])]:
            write_submission(workspace, student, paths.pop(student))
            submitters.append(student)
        try:
            workspace.run_grade(roster=roster if has_roster else None)
        except ReglabError as error:
            assert not has_roster and "--student-from file" in str(error)
            workspace.run_grade(student_from=student_from_values[0])
        authors = read_authors(workspace, submitters)
        assert authors.items() >= previous_authors.items()
        assert sorted(authors.values()) == sorted([student] for student in submitters)
        assert authors == {roster_ids[student] if has_roster else student: [student] for student in submitters}
        previous_authors = authors


@pytest.mark.parametrize("name", ["hw1", "stat301"])
def test_late_files_named_after_assignment_are_distinct_students(workspace, name):
    for student, mistakes in (("s1", ()), ("s2", ("explained",))):
        workspace.run_grade(workspace.submit_notebook(f"late/{student}/{name}", workspace.create_notebook(*mistakes)))
    assert workspace.read_grades("score") == {name: ("6",), f"s2/{name}": ("4",)}


def test_numbered_name_matches_same_student_in_another_directory(workspace):
    for student in ("student-001", "student-002"):
        workspace.submit_notebook(student, workspace.create_notebook())
    workspace.run_grade()
    workspace.run_grade(
        workspace.submit_notebook("student-001", workspace.create_notebook("explained"), workspace.root / "mail")
    )
    assert workspace.read_grade_rows("student", "score") == [("student-001", "4"), ("student-002", "6")]


@pytest.mark.parametrize("change", ["moved", "copied", "read by file"])
def test_name_collision_persists_after_regrading(workspace, change):
    workspace.submit_notebook("mon/kim", workspace.create_notebook())
    workspace.submit_notebook("tue/kim", workspace.create_notebook("explained"))
    workspace.run_grade(student_from="file")
    directory = workspace.submissions_directory
    if change != "read by file":
        directory = (shutil.move if change == "moved" else shutil.copytree)(
            workspace.submissions_directory, workspace.root / "elsewhere"
        )
    assert workspace.run_grade(directory, student_from="file") == 0
    assert workspace.read_grade_rows("student", "score") == [("kim", "6"), ("tue/kim", "4")]


def test_overrides_and_comments_follow_reassigned_submissions(workspace, roster):
    workspace.submit_notebook("20300001", workspace.create_notebook())
    workspace.submit_notebook("20300002", workspace.create_notebook("explained"))
    workspace.run_grade(roster=roster)
    workspace.edit_marks_csv(
        {},
        {"student": "20300001", "question": "total", "points": "8"},
        {"student": "20300001", "comment": "Nice plots."},
        {"student": "20300002", "question": "total", "points": "5"},
    )
    workspace.run_report()
    workspace.reassign_submission("20300001.ipynb", "20300003")
    workspace.reassign_submission("20300002.ipynb", "20300001")
    workspace.run_grade()
    assert workspace.read_grade_rows("student", "total")[:3] == [("20300001", "5"), ("20300002", ""), ("20300003", "8")]
    assert [
        "Nice plots." in workspace.get_feedback_path(student_id).read_text("utf-8")
        for student_id in ("20300001", "20300003")
    ] == [False, True]


def test_reassignment_survives_new_version_and_new_roster_ids(workspace, roster):
    workspace.submit_notebook("notes", workspace.create_notebook("explained"))
    workspace.run_grade(roster=roster)
    workspace.reassign_submission("notes.ipynb", "20300001")
    workspace.drop_student("20300001")
    workspace.submit_notebook("notes", workspace.create_notebook())
    workspace.run_grade()
    workspace.run_grade(roster=write_rows(roster, [["Student ID", "Username"], ["7001", "20300001"]]))
    assert not read_scored_grades(workspace)
    workspace.restore_student("7001")
    assert workspace.read_grade_rows("student", "score") == [("7001", "6")]


def test_stray_notebook_does_not_replace_earlier_assignment_roster(workspace):
    workspace = GradingWorkspace(workspace.harness, workspace.root, create_two_lesson_course(workspace.root))
    for week, first, lessons in (("one", 1, ["line"] * 3), ("two", 11, ["other", "other", "line"])):
        uploads = [{"hw.ipynb": encode_notebook(workspace.create_notebook(lesson=lesson))} for lesson in lessons]
        students = [
            Student(first + index, files, name=f"Student {'ABC'[index]}") for index, files in enumerate(uploads)
        ]
        directory = workspace.root / week
        workspace.run_grade(
            write_download("moodle", students, directory), roster=write_roster("moodle", students, directory)
        )
    assert workspace.read_grade_rows("assignment", "student")[:4] == [
        *(("line", f"300{n}") for n in (1, 2, 3)),
        ("other", "3011"),
    ]


def test_reassigned_submission_does_not_share_response_id_with_original_student(workspace, roster):
    workspace.submit_notebook("20300001", workspace.create_notebook(free_response="Sun."))
    workspace.run_grade(roster=roster)
    workspace.edit_marks_csv({"Sun.": "3"})
    workspace.reassign_submission("20300001.ipynb", "20300002")
    workspace.run_grade(
        workspace.submit_notebook(
            "20300001", workspace.create_notebook("explained", free_response="Sun."), workspace.root / "mail"
        )
    )
    assert workspace.read_grade_rows("student", "score", "written")[:2] == [
        ("20300001", "4", ""),
        ("20300002", "6", "3"),
    ]


def test_new_version_of_qualified_file_keeps_its_student(workspace):
    for section in ("mon", "tue"):
        workspace.run_grade(
            workspace.submit_notebook(f"{section}/kim", workspace.create_notebook(free_response=section)).parent
        )
    workspace.run_grade(workspace.submit_notebook("tue/kim", workspace.create_notebook("explained")).parent)
    assert workspace.read_grade_rows("student", "score") == [("kim", "6"), ("tue/kim", "4")]
    with open_store(workspace.results_directory) as store:
        display_ids = [submission.hints.display_id for submission in store.submissions.values()]
    assert display_ids == [DisplayId("kim"), DisplayId("kim", directory="tue"), DisplayId("kim", directory="tue")]


def test_equal_directory_names_add_collision_suffix(workspace):
    for term in ("a", "b", "c"):
        notebook = workspace.create_notebook(free_response=f"In {term}.")
        workspace.run_grade(workspace.submit_notebook(f"{term}/late/kim", notebook).parent)
    assert list(workspace.read_grades()) == ["kim", "late/kim", "late/kim+"]


def test_former_ids_move_with_reassigned_submission(workspace):
    workspace.submit_notebook("kim", workspace.create_notebook(free_response="First."))
    workspace.submit_notebook("lee", workspace.create_notebook(free_response="Second."))
    workspace.run_grade()
    workspace.reassign_submission("kim.ipynb", "lee")
    workspace.reassign_submission("kim.ipynb", "park")
    with open_store(workspace.results_directory) as store:
        alternative_ids = {student.student_id: set(student.alternative_ids) for student in store.students.values()}
    assert alternative_ids == {"lee": {"lee"}, "park": {"kim", "lee"}}
