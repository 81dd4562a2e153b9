"""The `text` column of marks.csv has each response in full."""

import pytest

from autograder.gradebook.marks_csv_update import TRUNCATION_NOTICE
from tests.downloads import write_rows
from tests.workspace import read_csv_rows

EXCEL_CELL_LIMIT = 32_767  # In UTF-16 code units.
LONG_RESPONSE = "=1+1 " + 'The "slope", 기울기; is positive. ' * 100 + "The end."


def test_response_is_complete_up_to_cell_limit_and_stays_text(workspace):
    workspace.submit_notebook("s1", workspace.create_notebook(free_response=LONG_RESPONSE))
    workspace.submit_notebook("s2", workspace.create_notebook(free_response="@" + "😀" * 20_000))
    workspace.run_grade()
    complete, truncated = (row["text"] for row in read_csv_rows(workspace.marks_csv))
    assert complete == f"'{LONG_RESPONSE}"
    assert truncated == "'@" + "😀" * 16_349 + TRUNCATION_NOTICE
    assert len(truncated.encode("utf-16-le")) <= 2 * EXCEL_CELL_LIMIT
    content = workspace.marks_csv.read_bytes()
    workspace.run_report()
    assert workspace.marks_csv.read_bytes() == content


@pytest.mark.parametrize(
    ("old_text", "expected_text"),
    [
        (f"'{LONG_RESPONSE[:300]}…", f"'{LONG_RESPONSE}"),
        (f"'{LONG_RESPONSE[:300]}...".encode("ascii", "replace").decode(), f"'{LONG_RESPONSE}"),
        ("The grader's own note.", "The grader's own note."),
    ],
    ids=["excerpt", "excerpt-saved-as-ascii", "edited"],
)
def test_only_former_excerpt_is_replaced_in_existing_file(workspace, old_text, expected_text):
    workspace.submit_notebook("s1", workspace.create_notebook(free_response=LONG_RESPONSE))
    workspace.run_grade()
    (row,) = read_csv_rows(workspace.marks_csv)
    row |= {"text": old_text, "points": "2", "initials": "AB"}
    write_rows(workspace.marks_csv, [list(row), list(row.values())])
    workspace.run_report()
    (row,) = read_csv_rows(workspace.marks_csv)
    assert (row["text"], row["points"], row["initials"]) == (expected_text, "2", "AB")
