"""The text and the stored form of each type of entry value."""

import pytest

from autograder.gradebook.entry_values import format_entry_value, parse_entry_value
from autograder.serialization import from_json, to_json
from autograder.store.grade_records import (
    Excused,
    Extension,
    FullCredit,
    GradeEntry,
    GradeTarget,
    PercentAdjustment,
    PointAdjustment,
    Points,
    Void,
    Waiver,
)


@pytest.mark.parametrize(
    ("question", "text", "expected_value", "expected_text"),
    [
        ("q1", "1,5", Points(1.5), "1.5"),
        ("q1", "Void", Void(), "void"),
        ("q1", "FULL", FullCredit(), "full"),
        ("adjust", "+2", PointAdjustment(2), "2"),
        ("adjust", "-10.00%", PercentAdjustment(-10), "-10%"),
        ("late", "2030/2/1", Extension("2030-02-01 23:59"), "until 2030-02-01 23:59"),
        ("late", "Waived", Waiver(), "waived"),
        ("total", "excused", Excused(), "excused"),
    ],
)
def test_value_round_trips_through_text_and_json(question, text, expected_value, expected_text):
    is_class_wide = isinstance(expected_value, Void | FullCredit)
    value = parse_entry_value(text, question, 9, is_class_wide=is_class_wide)
    assert value == expected_value
    assert format_entry_value(value) == expected_text
    assert parse_entry_value(expected_text, question, 9, is_class_wide=is_class_wide) == value
    entry = GradeEntry(GradeTarget("line"), value)
    assert from_json(GradeEntry, to_json(entry)) == entry
