"""The digest by which a stored entry recognizes the row that it was made from."""

from pathlib import Path

import pytest

from autograder.gradebook.marks_csv_row import MarksCsvRow

COLUMNS = ("assignment", "question", "answer", "student", "points", "out_of", "comment", "stored")


@pytest.mark.parametrize(
    ("fields", "expected_digest"),
    [
        (("line", "q4", "BWMZHF-PGVM", "", "2", "3", "", ""), "8d93e464cc1c738b59cf6503eb7765fc"),
        (("LINE", "4", "bwmzhf-pgvm", "", "2,0", "3.00", "", ""), "8d93e464cc1c738b59cf6503eb7765fc"),
        (("", "adjust", "", "1001", "-10.00%", "", "", ""), "ccaa31c40e70df1cd9fc2ab176adcfc3"),
    ],
)
def test_digest_equals_that_stored_by_format_2(fields, expected_digest):
    """The expected digests are those in tests/store/format_2/store.sql."""
    row = MarksCsvRow.from_fields(Path("marks.csv"), 2, dict(zip(COLUMNS, fields, strict=True)))
    assert row.digest == expected_digest
