"""Entries edited_rows into marks.csv, or imported from another marks file."""

import csv
import io

import openpyxl
import pytest

from autograder.errors import ReglabError
from autograder.fileio import decode_text
from tests.downloads import write_rows
from tests.workspace import GradingWorkspace, read_csv_rows

RESPONSES = {"007": "First.", "0008": "Second.", "s009": ""}
EXPECTED_POINTS = {"007": ("6", "1.5", "7.5"), "0008": ("5", "3", "8"), "s009": ("6", "", "")}


@pytest.fixture(scope="module")
def graded_workspace(harness, cached_spec, tmp_path_factory):
    workspace = GradingWorkspace(harness, tmp_path_factory.mktemp("marks"))
    for student, text in RESPONSES.items():
        mistake_names = ["explained"] if student == "0008" else []
        workspace.submit_notebook(student, workspace.create_notebook(*mistake_names, free_response=text))
    (workspace.submissions_directory / "s010.pdf").write_bytes(b"%PDF-1.7")
    workspace.run_grade()
    return workspace


@pytest.fixture
def workspace(graded_workspace, tmp_path):
    return graded_workspace.copy_to(tmp_path)


def read_points(workspace):
    grades = workspace.read_grades("score", "written", "total")
    return {student: grades[student] for student in grades if student in RESPONSES}


def read_csv_fields(path, separator):
    return list(csv.reader(io.StringIO(decode_text(path.read_bytes()).lstrip("\ufeff")), delimiter=separator))


def test_ungraded_responses_are_listed_without_points_or_student(workspace):
    assert read_points(workspace) == {"007": ("6", "", ""), "0008": ("4", "", ""), "s009": ("6", "", "")}
    rows = read_csv_rows(workspace.marks_csv)
    assert [(row["text"], row["student"], row["points"]) for row in rows] == [
        ("(empty)", "", ""),
        ("First.", "", ""),
        ("Second.", "", ""),
    ]
    workspace.edit_marks_csv({"(empty)": "0"})
    workspace.run_report()
    assert read_points(workspace)["s009"] == ("6", "0", "6")


@pytest.mark.parametrize(
    ("separator", "encoding", "decimal_points"),
    [(",", "utf-8", "1.5"), (";", "utf-8-sig", "1,5"), ("\t", "utf-16", "1,5"), (",", "cp949", "1.5")],
)
def test_separator_encoding_and_extra_columns_survive_rewrite(workspace, separator, encoding, decimal_points):
    response_ids = {row["text"]: row["answer"] for row in read_csv_rows(workspace.marks_csv)}
    edited_rows = [
        ["첫째 과제 채점표"],
        [],
        ["Grader", "POINTS", "Assignment", "Question", "Answer", "Student", "Comment"],
        [
            "=A1",
            decimal_points,
            "line",
            "q4",
            response_ids["First."].lower(),
            "",
            '좋은 답입니다, "햇볕"도\n생각해 보세요',
        ],
        [""] * 7,
        ["조교", "3", "LINE", "Q4", response_ids["Second."], "", ""],
        ["", "", "line", "q4", response_ids["(empty)"], "", ""],
        ["", "1", "line", "2", "", "8", "부분 점수를 드립니다"],  # The spreadsheet has dropped the id's zeros.
    ]
    write_rows(workspace.marks_csv, edited_rows, separator=separator, encoding=encoding)
    workspace.run_report()
    assert read_points(workspace) == EXPECTED_POINTS
    assert "생각해 보세요" in workspace.get_feedback_path("007").read_text(encoding="utf-8")
    original_content = workspace.marks_csv.read_bytes()
    workspace.run_report()
    assert workspace.marks_csv.read_bytes() == original_content

    workspace.submit_notebook("s011", workspace.create_notebook(free_response="Late."))
    assert workspace.run_grade() == 1
    assert read_points(workspace) == EXPECTED_POINTS
    *existing_rows, new_row = read_csv_fields(workspace.marks_csv, separator)
    assert [row[:2] for row in existing_rows] == [row[:2] for row in edited_rows]
    assert existing_rows[2] == [*edited_rows[2], "out_of", "stored"] and existing_rows[3][6] == edited_rows[3][6]
    assert new_row[1:4] == ["", "line", "q4"] and new_row[4] not in response_ids.values()


@pytest.mark.parametrize(
    ("invalid_row", "expected_error"),
    [
        ({"student": "007", "question": "q4", "points": "3.5"}, "maximum of 3"),
        ({"student": "007", "question": "score", "points": "7"}, "maximum of 6"),
        ({"student": "007", "question": "q1", "points": "-1"}, "from 0"),
        ({"student": "007", "question": "q1", "points": "01. Mai"}, "not a number"),
        ({"student": "007", "question": "q1", "points": "nan"}, "not a number"),
        ({"student": "s404", "question": "q1", "points": "1"}, "'s404', who has no row"),
        ({"student": "2.03E+11", "question": "q1", "points": "1"}, "rounded"),
        ({"student": "007", "question": "q9", "points": "1"}, "q1 to q4"),
        ({"student": "007", "points": "1"}, "no question"),
        ({"student": "007", "assignment": "curve", "comment": "Good."}, "assignments: line"),
        ({"answer": "BBBBBB-BBBB", "points": "1"}, "no answer in this directory"),
        ({"question": "q1", "points": "1"}, "needs an answer's code or a student"),
        ({"student": "007", "question": "q1", "points": "void"}, "holds for everyone"),
    ],
)
def test_invalid_row_is_reported_by_number_and_changes_no_file(workspace, invalid_row, expected_error):
    workspace.edit_marks_csv({"First.": "2"}, invalid_row)
    before = {path: path.read_bytes() for path in workspace.results_directory.glob("*.*") if path.is_file()}
    with pytest.raises(ReglabError, match=rf"Row 5 of .*marks\.csv .*{expected_error}"):
        workspace.run_report()
    assert before == {path: path.read_bytes() for path in before}


def test_contradictory_rows_for_one_response_are_rejected(workspace):
    first = read_csv_rows(workspace.marks_csv)[1]
    workspace.edit_marks_csv({"First.": "2"}, first | {"points": "1"})
    with pytest.raises(ReglabError, match=r"Row 5 .* where row 3 gives 2"):
        workspace.run_report()


def test_invalid_row_does_not_cause_reexecution(workspace):
    workspace.edit_marks_csv({"First.": "30"})
    workspace.submit_notebook("s011", workspace.create_notebook())
    with pytest.raises(ReglabError, match="Row 3"):
        workspace.run_grade()
    workspace.edit_marks_csv({"First.": "3"})
    assert workspace.run_grade() == 0
    assert workspace.read_grades()["s011"]["score"] == "6"


def test_overrides_and_voids(workspace):
    workspace.edit_marks_csv(
        {"First.": "1", "Second.": "2"},
        {"question": "q2", "points": "Void", "comment": "The prompt was unclear."},
        {"student": "007", "question": "q4", "points": "3"},
        {"student": "0008", "question": "score", "points": "2.5", "comment": "Two days late."},
        {"student": "s009", "question": "total", "points": "1"},
        {"student": "s010", "question": "score", "points": "3"},
        {"student": "s010", "question": "q4", "points": "2"},
    )
    workspace.run_report()
    assert workspace.read_grades("score", "max_score", "total", "max_total", "status") == {
        "007": ("4", "4", "7", "7", "graded"),
        "0008": ("2.5", "4", "4.5", "7", "graded"),
        "s009": ("4", "4", "1", "7", "graded"),
        "s010": ("3", "4", "5", "7", "graded"),
    }
    page = workspace.get_feedback_path("0008").read_text(encoding="utf-8")
    assert "Two days late." in page and "The prompt was unclear." in page
    second = [row for row in read_csv_rows(workspace.results_directory / "questions.csv") if row["student"] == "0008"][
        1
    ]
    assert [second[name] for name in ("points", "max_points", "kind", "faults")] == [
        "",
        "0",
        "void",
        "noise: explained",
    ]


def test_entry_for_replaced_response_is_flagged_and_not_counted(workspace):
    workspace.edit_marks_csv({"First.": "1", "Second.": "2"})
    workspace.submit_notebook("007", workspace.create_notebook(free_response="Better."))
    workspace.submit_notebook("0008", workspace.create_notebook(free_response="Second.  "))
    workspace.run_grade()
    grades = workspace.read_grades("total", "review")
    assert grades["007"][0] == "" and "The answer to q4 changed after it was given 1." in grades["007"][1]
    assert grades["0008"][0] == "8" and "changed" not in grades["0008"][1]
    assert [(row["text"], row["points"]) for row in read_csv_rows(workspace.marks_csv)][1:] == [
        ("First.", "1"),
        ("Second.", "2"),
        ("Better.", ""),
    ]
    workspace.edit_marks_csv({"Better.": "3"})
    workspace.run_report()
    total, review = workspace.read_grades("total", "review")["007"]
    assert total == "9" and "changed" not in review


def test_override_applies_to_resubmission_and_is_flagged(workspace):
    workspace.edit_marks_csv({}, {"student": "0008", "question": "q2", "points": "1"})
    workspace.submit_notebook("0008", workspace.create_notebook(free_response="Second."))
    workspace.run_grade()
    score, review = workspace.read_grades("score", "review")["0008"]
    assert score == "5" and "An override is in force" in review


def test_entries_are_restored_from_marks_csv_after_store_deletion(workspace):
    workspace.edit_marks_csv({"First.": "1"})
    (workspace.results_directory / ".reglab/store.sqlite").unlink()
    assert workspace.run_grade() == 3
    assert read_points(workspace)["007"] == ("6", "1", "7")


def test_imported_workbook_is_merged_unless_it_conflicts(workspace):
    def write_workbook(points_by_text):
        workbook, rows = openpyxl.Workbook(), read_csv_rows(workspace.marks_csv)
        workbook.active.append(list(rows[0]))
        for row in rows:
            edited_row = row | {"points": points_by_text.get(row["text"])}
            workbook.active.append(list(edited_row.values()))
        path = workspace.root / "second-grader.xlsx"
        workbook.save(path)
        return path

    workspace.edit_marks_csv({"Second.": "3"}, {"student": "0008", "question": "q2", "points": "1"})
    original_content = workspace.marks_csv.read_bytes()
    for points_by_text, expected_error in (
        ({"First.": 1.5, "Second.": 2}, r"Row 4 .* differs from the stored mark \(3"),
        ({"First.": 9}, "Row 3"),
    ):
        with pytest.raises(ReglabError, match=expected_error):
            workspace.run_report(write_workbook(points_by_text))
        assert workspace.marks_csv.read_bytes() == original_content
    workspace.run_report(write_workbook({"First.": 1.5}))
    workspace.run_report()
    assert read_points(workspace) == EXPECTED_POINTS


def test_only_changed_or_damaged_feedback_pages_are_rewritten(workspace):
    def read_page_inodes():
        return {page.stem: page.stat().st_ino for page in workspace.results_directory.glob("feedback/*/*")}

    workspace.run_report()
    before = read_page_inodes()
    workspace.edit_marks_csv({"First.": "2"})
    workspace.run_report()
    assert {student for student, inode in read_page_inodes().items() if inode != before[student]} == {"007"}
    workspace.get_feedback_path("s009").write_text("", encoding="utf-8")
    workspace.get_feedback_path("s010").unlink()
    workspace.run_report()
    assert all(workspace.get_feedback_path(student).stat().st_size for student in ("s009", "s010"))
