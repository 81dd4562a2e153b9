"""Hazards of missing values: code that has each, and similar code whose fault is another."""

import pytest

INCOMPLETE_TABLE = "df = table.assign(z=table.z.where(table.index > 2))"
MEAN_OF_Z = "answer = table.z[3:].mean()"

HAZARDS = {
    "filled_with_zero": (
        MEAN_OF_Z,
        INCOMPLETE_TABLE,
        "answer = df.fillna(0).z.mean()",
        ("missing-filled", "df.fillna(0)"),
    ),
    "gap_in_unused_column": (
        "answer = table.y.mean()",
        INCOMPLETE_TABLE,
        "answer = df.dropna().y.mean()",
        ("missing-dropped", "df.dropna()"),
    ),
}
NEAR_MISSES = {
    "filled_in_unused_column": (MEAN_OF_Z, INCOMPLETE_TABLE, "answer = df.fillna(0).x.mean()"),
    "correct_rows_dropped": (MEAN_OF_Z, INCOMPLETE_TABLE, "answer = df.dropna().z.median()"),
}


@pytest.mark.parametrize("case", HAZARDS)
def test_hazard_is_found(find_hazards, case):
    solution, earlier_cell, student_cell, expected = HAZARDS[case]
    assert find_hazards(solution, student_cell, earlier_cell) == [expected]


@pytest.mark.parametrize("case", NEAR_MISSES)
def test_near_miss_has_no_finding(find_hazards, case):
    solution, earlier_cell, student_cell = NEAR_MISSES[case]
    assert find_hazards(solution, student_cell, earlier_cell) == []
