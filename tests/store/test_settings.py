"""The settings that a results directory keeps between runs."""

import pytest

from autograder.store.settings import Settings


@pytest.mark.parametrize(
    ("id_changes", "expected"),
    [
        ([("1", "2")], ["1", "2"]),
        ([("1", "2"), ("2", "3")], ["1", "2"]),
        ([("1", "2"), ("2", "1")], ["2"]),
        ([("unmatched", "1")], ["1"]),
    ],
)
def test_dropped_status_follows_student_through_id_changes(id_changes, expected):
    settings = Settings(dropped=["1"])
    settings.update_dropped_ids(id_changes)
    assert settings.dropped == expected
