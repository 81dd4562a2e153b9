"""Reading rosters, and matching submitted files to their entries."""

import pytest

from autograder.collect import collect_files
from autograder.collect.roster import read_roster
from autograder.collect.roster_matching import RosterMatcher
from autograder.collect.submitted_file import IdentityHints
from autograder.errors import ReglabError
from tests.downloads import PLATFORMS, Student, build_notebook, write_download, write_roster, write_rows


def parse_roster_text(tmp_path, text, encoding="utf-8"):
    rows = [line.split(",") for line in text.splitlines()]
    return read_roster(write_rows(tmp_path / "roster.csv", rows, encoding=encoding))


@pytest.mark.parametrize("export_format", ["native", "plain", "moodle-gradebook"])
@pytest.mark.parametrize("platform", PLATFORMS)
def test_download_matches_roster(tmp_path, platform, export_format):
    export_format = platform if export_format == "native" else export_format
    students = [Student(n, {"hw.ipynb": build_notebook(str(n))}) for n in (1, 2, 3)]
    students[2].name = "학생 003"
    roster = read_roster(write_roster(export_format, [*students, Student(4)], tmp_path))
    actual = {
        file.cells[0].source: RosterMatcher(roster).match_hints(file.hints).student_id
        for file in collect_files([write_download(platform, students, tmp_path)])
    }
    assert actual == {str(student.number): student.get_roster_id(export_format) for student in students}
    assert len(roster.entries) == 4


def test_google_classroom_date_and_points_rows_are_not_students(tmp_path):
    students = [Student(1), Student(2, name="Student Date"), Student(3, name="Points")]
    roster = read_roster(write_roster("classroom", students, tmp_path))
    assert [entry.student_id for entry in roster.entries] == [student.email for student in students]


@pytest.mark.parametrize(
    "text",
    [
        "성,이름,이메일 주소,과제 1\n날짜,,,2030. 1. 31.\n점수,,,20\n학생,001,s001@example.edu,",
        "Last Name,First Name,Email Address,Quiz\nDATE,,,\nPOINTS,,,20\nStudent,001,s001@example.edu,",
        "First Name,Last Name,Email Address,Quiz\n,Date,,Jan 31\n,Points,,20\n001,Student,s001@example.edu,",
        "Last Name,First Name,Email Address,Quiz\nStudent,001,s001@example.edu,\nDate,,,Jan 31\nPoints,,,20",
    ],
    ids=["korean", "capitals", "columns-reordered", "rows-sorted"],
)
def test_google_classroom_metadata_rows_are_skipped_in_edited_export(tmp_path, text):
    assert [entry.student_id for entry in parse_roster_text(tmp_path, text).entries] == ["s001@example.edu"]


def test_student_with_only_a_family_name_is_kept(tmp_path):
    roster = parse_roster_text(tmp_path, "Last Name,First Name,Email Address\nMononym,,\nStudent,001,s001@example.edu")
    assert [entry.student_id for entry in roster.entries] == ["Mononym", "s001@example.edu"]


def test_korean_roster_with_title_row(tmp_path):
    roster = parse_roster_text(
        tmp_path, "수강생\n\n번호,학번,성명\n1,0017,학생 017\n,,\n2,0018,학생 018\n합계,2,", "cp949"
    )
    assert [(entry.student_id, entry.name) for entry in roster.entries] == [("0017", "학생 017"), ("0018", "학생 018")]


ROSTER = """ID,Name,Email
20300001,Student A,s001@example.edu
20300002,Student A,s002@example.edu
20300003,Student C,s003@example.edu
17,Student D,s004@example.edu"""


def match_student_id(roster, claimed_id="", **hints):
    entry = RosterMatcher(roster).match_hints(IdentityHints(claimed_id, **hints))
    return entry and entry.student_id


@pytest.mark.parametrize(
    ("student", "name", "aliases", "expected"),
    [
        ("20300002", "Student A", (), "20300002"),
        ("x", "", ("S001@Example.edu",), "20300001"),
        ("s003", "", (), "20300003"),
        ("0017", "", (), "17"),
        ("1003", "cstudent", (), "20300003"),
        ("1001", "Student A", (), None),  # Two have this name.
        ("17", "Student C", (), None),  # One's id, another's name.
        ("20300001", "", ("s003@example.edu",), None),
        ("20300099", "Student C", (), None),  # The same name, with an id that is not on the roster.
        ("s003@other.example.edu", "Student C", (), None),
        ("", "", (), None),
    ],
)
def test_institution_ids_match_only_one_consistent_entry(tmp_path, student, name, aliases, expected):
    roster = parse_roster_text(tmp_path, ROSTER)
    assert match_student_id(roster, student, name=name, aliases=aliases, platform="gradescope") == expected


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("student_c", "20300003"),
        ("Student C (1)", "20300003"),
        ("Copy of hw1 - C Student - final", "20300003"),
        ("hw1_20300003 (1)", "20300003"),
        ("20300003학생", "20300003"),
        ("Tue/20300003", "20300003"),
        ("hw-1-s003/notebooks/hw", "20300003"),
        ("late/0017/hw", "17"),
        ("Student A_20300002", "20300002"),
        ("Student A", None),
        ("hw 17", None),
        ("20300001_20300002", None),
        ("Student C_20300002", None),  # One digit is wrong.
        ("Student C/hw_20300002", None),
        ("Student C_20300099", None),
    ],
)
def test_path_match_requires_all_components_to_agree(tmp_path, path, expected):
    assert match_student_id(parse_roster_text(tmp_path, ROSTER), path_components=path.split("/")) == expected


@pytest.mark.parametrize("platform", ["canvas", "moodle", "brightspace"])
def test_internal_platform_id_is_ignored_in_plain_roster(tmp_path, platform):
    roster = parse_roster_text(tmp_path, ROSTER)
    for number in ("55500001", "20300001"):
        assert match_student_id(roster, number, name="Student C", platform=platform) == "20300003"
    assert match_student_id(roster, "20300001", name="Student Z", platform=platform) is None


def test_moodle_group_does_not_match_participant_with_same_number(tmp_path):
    roster = read_roster(write_roster("moodle", [Student(12)], tmp_path))
    names = ("Team Red", "Student 012", "Participant")
    assert [match_student_id(roster, "3012", name=name, platform="moodle") for name in names] == [None, "3012", "3012"]


def test_canvas_name_collision_with_unknown_id_is_unmatched(tmp_path):
    roster = read_roster(write_roster("canvas", [Student(1)], tmp_path))
    assert match_student_id(roster, "1001", name="001student", platform="canvas") == "1001"
    assert match_student_id(roster, "1099", name="001student", platform="canvas") is None


@pytest.mark.parametrize(
    ("text", "error_pattern"),
    [
        ("id,name\n1,Student A\n1,Student B", "Rows 2 and 3"),
        ("name\nStudent A\nStudent A", "Rows 2 and 3"),
        ("id,name\n2.03E+11,Student A", "Row 2 .* rounded"),
        ("id,name", "no students"),
        ("x,y\n1,2", "column titles"),
    ],
)
def test_invalid_roster_raises(tmp_path, text, error_pattern):
    with pytest.raises(ReglabError, match=error_pattern):
        parse_roster_text(tmp_path, text)
