"""`--counts-as`: the lesson "other", out of 6 points, is a make-up for "line", out of 9."""

import csv
import zipfile
from dataclasses import replace

import pytest

from autograder.course.discovery import Course
from autograder.pipeline.options import PolicyOptions
from autograder.web.session import GradingSession
from autograder.web.views import render_feedback_preview, render_student_page
from tests.downloads import Student, build_roster_rows, write_download, write_roster, write_rows
from tests.workspace import GradingWorkspace, create_two_lesson_course, encode_notebook, read_csv_rows

STUDENTS = [Student(number) for number in range(1, 6)]
# 1001 and 1002 earn 9 and 7 in the original. The others miss it.
INITIAL_COLUMN = {"1001": "9", "1002": "7", "1003": "0", "1004": "0", "1005": "0"}


class MakeupWorkspace(GradingWorkspace):
    """A workspace with shortcuts for the original "line" and the make-up "other"."""

    def create_student(self, number, *mistake_names, lesson="other", **options):
        """Return the student `number`, with a notebook of `lesson` that has `mistake_names`."""
        notebook = self.create_notebook(*mistake_names, lesson=lesson, free_response=f"{lesson} {number}")
        return Student(number, {f"{lesson}.ipynb": encode_notebook(notebook)}, **options)

    def grade_download(self, students, *arguments, platform="canvas", status=0):
        """Run `reglab grade` with `arguments` on a new download of `students`."""
        directory = self.root / f"download-{len(list(self.root.glob('download-*')))}"
        download = write_download(platform, students, directory)
        return self.run_cli("grade", download, "--out", self.results_directory, *arguments, status=status)

    def grade_original(self, platform="canvas"):
        """Grade and mark the original, with a roster whose column is out of 100, and zeros for missing work."""
        roster = write_roster(platform, STUDENTS, self.root, title="line", maximum=100)
        students = [self.create_student(1, lesson="line"), self.create_student(2, "explained", lesson="line")]
        self.grade_download(students, "--roster", roster, "--missing", "zero", platform=platform)
        self.edit_marks_csv({"line 1": "3", "line 2": "3"})
        self.run_report()

    def grade_makeup(self, students, *arguments, platform="canvas"):
        """Grade the make-up of `students`, and void its free response, which leaves 6 points."""
        self.grade_download(students, "--counts-as", "line", *arguments, platform=platform)
        self.add_entry("other", "q4", "", "void")

    def add_entry(self, assignment_id, question, student_id, points):
        """Add a row to marks.csv, and merge it."""
        row = {"assignment": assignment_id, "question": question, "student": student_id, "points": points}
        self.edit_marks_csv({}, row)
        self.run_report()

    def set_counts_as(self, original_id, makeup_id="other", status=0):
        """Run `reglab report --counts-as`."""
        arguments = "--assignment", makeup_id, "--counts-as", original_id
        return self.run_cli("report", self.results_directory, *arguments, status=status)

    def read_term_column(self, assignment_id="line"):
        """Return the column `assignment_id` of term.csv, by student id."""
        return {row["student"]: row[assignment_id] for row in read_csv_rows(self.results_directory / "term.csv")}

    def read_export(self, name="canvas-line.csv"):
        """Return the last field of each student's row of a Canvas gradebook file, by student id."""
        with (self.results_directory / "gradebooks" / name).open(encoding="utf-8-sig") as stream:
            return {row[1]: float(row[-1]) for row in list(csv.reader(stream))[2:]}

    def read_grade(self, student_id, assignment_id="line"):
        """Return one row of grades.csv."""
        rows = read_csv_rows(self.results_directory / "grades.csv")
        (row,) = (row for row in rows if (row["student"], row["assignment"]) == (student_id, assignment_id))
        return row

    def read_page(self, student_id, assignment_id="line"):
        """Return the HTML of a feedback page."""
        return (self.results_directory / self.read_grade(student_id, assignment_id)["feedback"]).read_text("utf-8")

    def list_exports(self):
        """Return the names of the files to upload."""
        return sorted(path.name for path in (self.results_directory / "gradebooks").iterdir())


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return create_two_lesson_course(tmp_path_factory.mktemp("course"))


@pytest.fixture
def empty(harness, cached_spec, course, tmp_path):
    """A workspace in which nothing is graded."""
    return MakeupWorkspace(harness, tmp_path, course)


@pytest.fixture(scope="module")
def graded_template(harness, cached_spec, course, tmp_path_factory):
    workspace = MakeupWorkspace(harness, tmp_path_factory.mktemp("graded"), course)
    workspace.grade_original()
    return workspace


@pytest.fixture
def graded(graded_template, tmp_path):
    """A workspace in which the original is graded."""
    return graded_template.copy_to(tmp_path)


@pytest.fixture(scope="module")
def made_up_template(graded_template, tmp_path_factory):
    workspace = graded_template.copy_to(tmp_path_factory.mktemp("made-up"))
    workspace.grade_makeup([workspace.create_student(3, "explained"), workspace.create_student(4)])
    return workspace


@pytest.fixture
def made_up(made_up_template, tmp_path):
    """A workspace in which 1003 and 1004, who missed the original, earned 4 and 6 in the make-up."""
    return made_up_template.copy_to(tmp_path)


def test_percentage_replaces_the_zero_and_nobody_else_is_missing(made_up):
    assert list(read_csv_rows(made_up.results_directory / "term.csv")[0]) == ["student", "name", "line", "total"]
    assert made_up.read_term_column() == INITIAL_COLUMN | {"1003": "6", "1004": "9"}
    assert made_up.read_export() == {"1001": 100, "1002": 77.78, "1003": 66.67, "1004": 100, "1005": 0}
    assert made_up.read_grade_rows("assignment", "student", "status")[2:] == [
        ("line", "1003", "made-up"),
        ("line", "1004", "made-up"),
        ("line", "1005", "missing"),
        ("other", "1003", "graded"),
        ("other", "1004", "graded"),
    ]
    changes = made_up.read_changes("assignment", "student", "grade", "from", "to", "why")
    assert [change[3:] for change in changes if change[:3] == ("line", "1003", "total")][1:] == [
        ("0", "", "The make-up other counts, with no total yet. The zero for missing work no longer applies."),
        ("", "6", "The make-up other counts, with 4 of 6."),
    ]


def test_feedback_explains_the_makeup_and_is_returned_once(made_up):
    assert "“Another field”. Its 4 / 6 counts as 6 / 9 here." in made_up.read_page("1003")
    assert "Nothing was submitted" not in made_up.read_page("1003")
    assert "This is a make-up for “Water and crop”." in made_up.read_page("1003", "other")
    assert made_up.list_exports() == ["canvas-line-feedback.zip", "canvas-line.csv", "canvas-other-feedback.zip"]
    with zipfile.ZipFile(made_up.results_directory / "gradebooks/canvas-other-feedback.zip") as archive:
        assert [b"This is a make" in archive.read(name) for name in archive.namelist()] == [True, True]
    output = made_up.run_cli("report", made_up.results_directory).stdout
    assert "The make-up other counts as line for 2 students." in output
    assert "cannot reach" not in output


def test_web_app_shows_the_makeup_and_keeps_it(made_up):
    with GradingSession(made_up.results_directory).open_transaction() as session:
        (work,) = session.gradebook.index.find_students("line", "1003")
        page = render_student_page(session, work)
        assert "<b>6 / 9</b> · made-up" in page
        assert "student?assignment=other&amp;student=1003" in page
        assert "counts as 6 / 9" in render_feedback_preview(session, work)
        session.write_reports()
    assert made_up.read_export()["1003"] == 66.67


def test_undoing_restores_the_grades_and_setting_again_keeps_the_entries(made_up):
    expected_column = made_up.read_term_column()
    made_up.set_counts_as("none")
    assert made_up.read_term_column() == INITIAL_COLUMN
    assert made_up.read_term_column("other")["1003"] == "4"
    assert "canvas-other.csv" in made_up.list_exports()
    assert any("The make-up other no longer counts." in why for (why,) in made_up.read_changes("why"))
    made_up.add_entry("other", "total", "1005", "excused")

    made_up.set_counts_as("li")
    made_up.run_report()
    assert made_up.read_term_column() == expected_column
    assert "canvas-other.csv" not in made_up.list_exports()
    made_up.set_counts_as("none")
    assert made_up.read_term_column("other")["1005"] == "excused"
    assert made_up.warnings == []


def test_later_makeup_needs_no_option_and_is_flagged_if_it_lowers_the_grade(made_up):
    made_up.grade_download([made_up.create_student(1, "explained"), made_up.create_student(2)])
    assert made_up.read_term_column() == {"1001": "6", "1002": "9", "1003": "6", "1004": "9", "1005": "0"}
    assert "lowers the total from 9 to 6" in made_up.read_grade("1001")["review"]
    assert made_up.read_grade("1002")["review"] == ""

    made_up.add_entry("other", "total", "1001", "excused")
    assert [made_up.read_grade("1001")[column] for column in ("total", "status", "review")] == ["9", "graded", ""]


@pytest.mark.parametrize("points", ["0", "excused"])
def test_override_or_excusal_of_the_original_is_held_until_one_side_is_chosen(made_up, points):
    made_up.add_entry("line", "total", "1003", points)
    assert made_up.read_term_column()["1003"] == "held"
    assert "1003" not in made_up.read_export()
    made_up.add_entry("other", "total", "1003", "excused")
    assert made_up.read_term_column()["1003"] == points


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--assignment", "other", "--counts-as", "lien"), "There is no assignment 'lien'"),
        (("--assignment", "other", "--counts-as", "other"), "cannot count as itself"),
        (("--assignment", "line", "--counts-as", "other"), "is itself a make-up for line"),
        (("--assignment", "line", "--counts-as", "none"), "nothing to undo"),
        (("--assignment", "other", "--counts-as", ""), "Name an assignment, or none"),
        (("--counts-as", "line"), "Say which assignment is the make-up"),
        (("--assignment", "other", "--column", "Quiz"), "has no column of its own"),
    ],
)
def test_invalid_setting_is_refused(made_up, arguments, message):
    assert message in made_up.run_cli("report", made_up.results_directory, *arguments, status=2).stderr


@pytest.mark.slow
def test_late_policy_holds_and_overrides_of_the_makeup_carry_over(made_up):
    made_up.grade_download([made_up.create_student(5, late=True)], "--counts-as", "line", "--late-penalty", "50")
    assert made_up.read_term_column() == INITIAL_COLUMN | {"1003": "6", "1004": "9", "1005": "4.5"}
    made_up.add_entry("other", "late", "1005", "until 2030-02-03")
    assert made_up.read_term_column()["1005"] == "held"
    assert "1005" not in made_up.read_export()
    made_up.add_entry("other", "total", "1005", "5")
    assert made_up.read_export()["1005"] == 83.33
    made_up.add_entry("line", "adjust", "1005", "+1")
    assert "this adjustment has no effect" in made_up.read_grade("1005")["review"]


@pytest.mark.slow
def test_blank_or_unreadable_makeup_never_replaces_work(made_up):
    blank = made_up.harness.get_notebook_factory(made_up.course.get_lesson("other")).blank
    blank_files = {"other.ipynb": encode_notebook(blank)}
    damaged_files = {"other.ipynb": blank_files["other.ipynb"][:200]}
    students = [Student(1, blank_files), Student(2, damaged_files), Student(5, {"other.pdf": b"%PDF-1.4"})]
    made_up.grade_download(students, "--counts-as", "line")
    assert made_up.read_term_column() == {"1001": "9", "1002": "held", "1003": "6", "1004": "9", "1005": "held"}
    assert "so it does not count" in made_up.read_grade("1001")["review"]
    assert "The make-up other has no score" in made_up.read_grade("1005")["review"]

    made_up.grade_download([Student(5, blank_files)])
    assert [made_up.read_grade("1005")[column] for column in ("total", "status")] == ["0", "made-up"]


@pytest.mark.slow
def test_makeup_of_an_unknown_student_holds_the_zeros(made_up):
    made_up.grade_download([made_up.create_student(9)])
    assert made_up.read_term_column()["1005"] == "held"
    made_up.reassign_submission(made_up.read_grade("1009", "other")["file"], "1005")
    assert made_up.read_term_column() == INITIAL_COLUMN | {"1003": "6", "1004": "9", "1005": "9"}


@pytest.mark.slow
def test_makeup_before_the_original_makes_nobody_missing(empty):
    roster = write_roster("canvas", STUDENTS, empty.root, title="line", maximum=100)
    empty.grade_makeup([empty.create_student(3, "explained")], "--roster", roster, "--missing", "zero")
    assert empty.read_term_column() == {"1003": "6"}
    assert empty.read_export() == {"1003": 66.67}
    empty.grade_original()
    assert empty.read_term_column() == INITIAL_COLUMN | {"1003": "6"}


@pytest.mark.slow
def test_mixed_download_without_a_roster(empty):
    students = [empty.create_student(number, lesson="line") for number in (1, 2)] + [empty.create_student(3)]
    empty.grade_makeup(students)
    empty.run_report(assignment="line", policy=PolicyOptions(missing_zero=True))
    assert empty.read_term_column() == {"1001": "", "1002": "", "1003": "9"}
    empty.drop_student("1003")
    assert "1003" not in empty.read_term_column()


@pytest.mark.slow
def test_moodle_makeup_with_other_participant_numbers_fills_the_original_worksheet(empty):
    empty.grade_original("moodle")
    # In the make-up, Student 003 has the participant number that Student 001 has in the original.
    student = replace(empty.create_student(1, "explained"), name="Student 003")
    student.email = STUDENTS[2].email
    roster = write_rows(empty.root / "makeup.csv", build_roster_rows("moodle", [student]))
    empty.grade_makeup([student], "--roster", roster, platform="moodle")
    rows = read_csv_rows(empty.results_directory / "gradebooks/moodle-worksheet-line.csv")
    grades = {row["Identifier"]: float(row["Grade"]) for row in rows}
    assert (grades["Participant 3001"], grades["Participant 3003"]) == (100, 66.67)


@pytest.mark.slow
def test_two_makeups_of_one_student_are_held_until_one_is_excused(made_up):
    made_up.course = create_two_lesson_course(made_up.root / "course")
    made_up.run_cli("compose", "retake", "other:q1", "--title", "Retake")
    made_up.course = Course(made_up.course.root)
    students = [made_up.create_student(number, lesson="retake") for number in (3, 5)]
    error = made_up.grade_download([*students, made_up.create_student(2)], "--counts-as", "line", status=2).stderr
    assert "cannot tell which of other, retake is the make-up" in error
    made_up.grade_download(students, "--counts-as", "line")
    assert made_up.read_term_column() == INITIAL_COLUMN | {"1003": "held", "1004": "9", "1005": "9"}
    made_up.add_entry("retake", "total", "1003", "excused")
    assert made_up.read_term_column()["1003"] == "6"

    made_up.set_counts_as("none", makeup_id="retake")
    assert "because other counts as line" in made_up.set_counts_as("retake", makeup_id="line", status=2).stderr


def test_refused_grade_stores_nothing(graded):
    makeup = graded.create_student(3)
    assert "no assignment 'lien'" in graded.grade_download([makeup], "--counts-as", "lien", status=2).stderr
    assert "found no notebook" in graded.grade_download([makeup], "--counts-as", "other", status=2).stderr
    stray = graded.create_student(3, lesson="line")
    assert "its earlier submissions" in graded.grade_download([stray], "--counts-as", "other", status=2).stderr
    graded.run_report()
    assert graded.read_grade_rows("assignment", "total") == [("line", total) for total in INITIAL_COLUMN.values()]


def test_mistyped_id_creates_no_directory(empty):
    empty.grade_download([empty.create_student(3)], "--counts-as", "lien", status=2)
    assert not empty.results_directory.exists()
