"""The gradebook file that is written for each platform's roster."""

import csv

import pytest

from autograder.collect.roster import read_roster
from autograder.errors import ReglabError
from autograder.lms import GradebookColumn
from autograder.reports.gradebooks import fill_gradebook
from tests.downloads import Student, build_roster_rows, write_rows

STUDENTS = [Student(1), Student(2), Student(3)]


def create_column(points, assignment_id="01-ratios", title="Ratios"):
    return GradebookColumn(assignment_id, [title], 30, points)


def export_gradebooks(tmp_path, rows, *columns, name="export.csv", separator=","):
    roster = read_roster(write_rows(tmp_path / name, rows, separator=separator))
    return {
        export.path.name: list(csv.reader(export.path.read_text(encoding="utf-8-sig").splitlines()))
        for export in fill_gradebook(roster, columns, tmp_path / "out")
    }


def test_canvas_export_scales_points_and_omits_ungraded_students(tmp_path):
    rows = build_roster_rows("canvas", STUDENTS, title="Homework 1: Ratios")
    rows[2][5], rows[4][5], rows[5][5] = "20,00", "12", "ex"
    assert export_gradebooks(tmp_path, rows, create_column({"1001": 10, "1003": 30}), separator=";") == {
        "canvas-01-ratios.csv": [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Homework 1: Ratios (2001)"],
            ["Points Possible", "", "", "", "", "20.0"],
            ["001, Student", "1001", "0000001", "s001", "Section A", "6.67"],
        ]
    }


@pytest.mark.parametrize(
    ("titles", "score", "expected"),
    [
        (["Essay (1)", "Lab 01-ratios (2)"], "5", "Lab 01-ratios (2)"),
        (["Homework 1 (1)", "Final Score"], "", "01-ratios (reglab)"),
        (["Midterm Exam (1)", "Migrations (2)"], "", "01-ratios (reglab)"),
        (["Homework 1 (1)", "Final Score"], "5", "01-ratios (reglab)"),
        (["Essay (1)", "Week 3: Ratios (2)"], "", "Week 3: Ratios (2)"),
        (["Ratios (1)", "Ratios (2)"], "", "01-ratios (reglab)"),
    ],
)
def test_canvas_column_is_reused_only_if_title_matches_uniquely(tmp_path, titles, score, expected):
    rows = build_roster_rows("canvas", STUDENTS)
    rows[0][5:], rows[2][5:], rows[3][5:] = titles, ["30", "30"], [score, score]
    ((header, _, row),) = export_gradebooks(tmp_path, rows, create_column({"1001": 0})).values()
    assert (header[-1], float(row[-1])) == (expected, 0)


@pytest.mark.parametrize(
    ("requested_title", "expected"), [("homework 1", "Homework 1 (2001)"), ("Homework 2", "Homework 2")]
)
def test_requested_title_selects_column(tmp_path, requested_title, expected):
    column = GradebookColumn("01-ratios", ["Ratios"], 30, {"1001": 3}, requested_title)
    ((header, *_),) = export_gradebooks(tmp_path, build_roster_rows("canvas", STUDENTS), column).values()
    assert header[-1] == expected


def test_moodle_worksheet_changes_only_grade_column(tmp_path):
    rows = build_roster_rows("moodle", STUDENTS, maximum=100)
    tables = export_gradebooks(tmp_path, rows, create_column({"3002": 15}))
    assert tables == {"moodle-worksheet-01-ratios.csv": [rows[0][:-1], [*rows[2][:4], "50.0", *rows[2][5:-1]]]}


def test_moodle_worksheet_zero_is_nonzero_until_rounded_to_five_decimals(tmp_path):
    """Some versions of Moodle skip a grade that is falsy in PHP, and all store five decimals."""
    ((_, row),) = export_gradebooks(
        tmp_path, build_roster_rows("moodle", STUDENTS), create_column({"3001": 0})
    ).values()
    assert float(row[4]) > 0 and round(float(row[4]), 5) == 0


def test_moodle_worksheet_omits_comment_column(tmp_path):
    rows = build_roster_rows("moodle", STUDENTS)
    rows[1][-1] = "- see me"
    ((header, _),) = export_gradebooks(tmp_path, rows, create_column({"3001": 15})).values()
    assert header == rows[0][:-1]


def test_brightspace_export_scales_points_to_matching_item(tmp_path):
    rows = [[*row[:-1], "", row[-1]] for row in build_roster_rows("brightspace", STUDENTS)]
    rows[0][-2] = "Week 3: Ratios Points Grade <Numeric MaxPoints:10 Weight:5>"
    assert export_gradebooks(tmp_path, rows, create_column({"0000002": 15}))["brightspace-01-ratios.csv"] == [
        ["OrgDefinedId", "Username", "Week 3: Ratios Points Grade", "End-of-Line Indicator"],
        ["#0000002", "#s002", "5.0", "#"],
    ]


def test_moodle_worksheet_is_filled_only_for_assignment_in_file_name(tmp_path):
    columns = create_column({"3001": 30}), create_column({"3001": 15}, "02-slopes", "Slopes")
    tables = export_gradebooks(
        tmp_path, build_roster_rows("moodle", STUDENTS), *columns, name="Grades-STAT-Slopes-12.csv"
    )
    assert tables["moodle-worksheet-02-slopes.csv"][1][4] == "10.0"
    assert tables["moodle-gradebook-01-ratios.csv"][1] == ["s001@example.edu", "30", "100"]
    assert len(tables) == 2


def test_moodle_gradebook_omits_incomplete_id_columns(tmp_path):
    rows = build_roster_rows("moodle-gradebook", STUDENTS)
    rows[2][2] = ""
    assert export_gradebooks(tmp_path, rows, create_column({"0000001": 15, "s002@example.edu": 7.5})) == {
        "moodle-gradebook-01-ratios.csv": [
            ["Email address", "Ratios (out of 30)", "Ratios (percent)"],
            ["s001@example.edu", "15", "50.0"],
            ["s002@example.edu", "7.5", "25.0"],
        ]
    }


def test_moodle_worksheet_with_scale_raises(tmp_path):
    rows = build_roster_rows("moodle", STUDENTS)
    rows[0][5] = "Scale"
    with pytest.raises(ReglabError, match="in points"):
        export_gradebooks(tmp_path, rows, create_column({"3001": 1}))


def test_stale_export_is_deleted(tmp_path):
    rows = build_roster_rows("canvas", STUDENTS)
    assert export_gradebooks(tmp_path, rows, create_column({"1001": 1}))
    assert export_gradebooks(tmp_path, rows, create_column({})) == {}
    assert not list((tmp_path / "out").iterdir())


def test_plain_roster_gives_no_gradebook(tmp_path):
    assert export_gradebooks(tmp_path, build_roster_rows("plain", STUDENTS), create_column({"0000001": 1})) == {}


def test_canvas_export_is_independent_of_column_order_and_case(tmp_path):
    rows = build_roster_rows("canvas", STUDENTS, title="Ratios")
    expected = export_gradebooks(tmp_path, rows, create_column({"1001": 15}))
    rows[0][5], rows[3][1] = "Ratios（2001）", "1001.0"
    rows[0][:5] = [title.lower() for title in rows[0][:5]]
    assert export_gradebooks(tmp_path, [row[::-1] for row in rows], create_column({"1001": 15})) == expected
