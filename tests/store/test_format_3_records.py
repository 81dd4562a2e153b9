"""The conversions to format 3 that restructure a value, including cases that the format-2 fixture lacks."""

import json
from pathlib import Path

import pytest

from autograder.collect.display_id import DisplayId
from autograder.labkit.i18n import LANGUAGES, LocalizedMessage
from autograder.serialization import from_json
from autograder.store.grade_records import (
    Excused,
    Extension,
    FullCredit,
    GradeEntry,
    PercentAdjustment,
    PointAdjustment,
    Points,
    Void,
    Waiver,
)
from autograder.store.migrations import format_3_keys, format_3_records
from autograder.store.submissions import SubmissionRecord


def create_format_2_submission(**fields):
    """Return a submission with the keys that both formats 1 and 2 supply."""
    return {
        **dict.fromkeys(("key", "assignment", "student", "name", "platform", "pseudonym", "owner", "submitted"), ""),
        **dict.fromkeys(("file", "path", "home", "origin"), ""),
        **{"aliases": [], "former_owners": [], "batch": 1, "late": None},
        **fields,
    }


def migrate_submission(**fields):
    converted = format_3_records.convert_submission(create_format_2_submission(**fields))
    return from_json(SubmissionRecord, json.dumps(converted))


@pytest.mark.parametrize(
    ("student_id", "fields", "expected"),
    [
        ("c++", {"student": "c++"}, DisplayId("c++")),
        ("tue/kim", {"student": "tue/kim"}, DisplayId("kim", "tue")),
        ("tue/kim++", {"student": "tue/kim++", "namesake": "kim"}, DisplayId("kim", "tue", 2)),
        ("tue/c+++", {"student": "tue/c+++", "namesake": "c++"}, DisplayId("c++", "tue", 1)),
        ("a/b", {"student": "a/b", "platform": "gradescope"}, DisplayId("a/b")),
        ("3001 Jo", {"student": "3001", "name": "Jo"}, DisplayId("3001", name="Jo")),
        ("3001 (unmatched)", {"student": "3001", "name": "Jo"}, DisplayId("3001", is_unmatched=True)),
        ("3001 Jo", {"student": "notes"}, DisplayId("3001 Jo")),
    ],
)
def test_student_id_is_split_into_fields(student_id, fields, expected):
    submission = migrate_submission(owner="later", former_owners=["", student_id], **fields)
    assert submission.attribution.initial_id == expected
    assert expected.render() == student_id
    assert submission.submitter_id == fields["student"]


def test_fields_added_late_in_format_2_are_kept():
    times = ("2030-01-30 10:00:00", "2030-01-31 10:00:00")
    submission = migrate_submission(submitted=times[0], resubmitted=times[1:], choice_names=["sign"])
    assert (submission.timing.times, submission.outcome.choice_names) == (times, ["sign"])


@pytest.mark.parametrize(
    ("grade_field", "points", "expected"),
    [
        ("", None, None),
        ("", 0.0, Points(0.0)),
        ("total", 2.5, Points(2.5)),
        ("adjust", -1.0, PointAdjustment(-1.0)),
        ("adjust", "+5%", PercentAdjustment(5.0)),
        ("late", "until 2030-01-31 23:59", Extension("2030-01-31 23:59")),
        ("late", "waived", Waiver()),
        ("total", "excused", Excused()),
        ("", "void", Void()),
        ("", "full", FullCredit()),
    ],
)
def test_entry_points_become_typed_value(grade_field, points, expected):
    entry = {"target": {"assignment": "line", "whole": grade_field}, "points": points}
    assert from_json(GradeEntry, json.dumps(format_3_records.convert_grade_entry(entry))).value == expected


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"mistake": "one-df"}, {"known_mistake": "one-df"}),
        ({"slip": "operator"}, {"verified_fault_type": "operator"}),
        ({"mistake": "operator", "slip": "operator"}, {"suspected_fault_type": "operator"}),
        ({"mistake": "a", "lines": [{"id": "choice.seen", "words": {"letter": "a"}}]}, {"selected_option": "a"}),
        ({"lines": [{"id": "absent", "words": {}}]}, {"is_question_absent": True}),
    ],
)
def test_answer_result_mistake_is_split_by_meaning(fields, expected):
    answer = format_3_records.convert_answer_result({"lines": []} | fields)
    assert {key: value for key, value in answer.items() if value and key != "messages"} == expected


def test_message_id_map_applies_to_nested_messages(monkeypatch):
    monkeypatch.setattr(format_3_keys, "MESSAGE_IDS", {"inner": "renamed"})
    message = {"id": "outer", "words": {"count": 0, "cause": {"id": "inner", "words": {"id": "inner"}}}}
    assert format_3_records.convert_message(message) == {
        "id": "outer",
        "params": {"count": 0, "cause": {"id": "renamed", "params": {"id": "inner"}}},
    }


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_format_2_message_renders_after_conversion(language):
    # The file lists the placeholders of each catalog id that format 2 could store.
    params_by_id = json.loads((Path(__file__).parent / "format_2/message_params.json").read_text(encoding="utf-8"))
    for message_id, param_names in params_by_id.items():
        stored = {"id": message_id, "words": dict.fromkeys(param_names, 7)}
        text = LocalizedMessage(**format_3_records.convert_message(stored)).render_text(language)
        assert text.count("7") >= len(param_names), message_id
