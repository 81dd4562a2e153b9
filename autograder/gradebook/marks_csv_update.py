"""Decide what must change in marks.csv for it to show every current entry and every response that needs grading."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from autograder.gradebook.free_responses import ListedResponse, list_free_responses
from autograder.gradebook.marks_csv_row import MarksCsvRow, is_same_field
from autograder.gradebook.student_grade import StudentGrade
from autograder.store.grade_records import GradeEntry, GradeTarget

# Excel's limit is 32,767 UTF-16 code units. The rest is for an escaping apostrophe and `TRUNCATION_NOTICE`.
MAX_TEXT_CODE_UNITS = 32_700
TRUNCATION_NOTICE = "… (`reglab mark` shows the rest)"
# Earlier releases wrote 300 characters and an ellipsis, which a spreadsheet program may have saved as three dots.
FORMER_EXCERPT_LENGTHS = range(301, 304)
# A second row for one target is emptied, as the first row shows the merged entry.
DUPLICATE_ROW_FIELDS = {"points": "", "comment": "", "stored": ""}


@dataclass
class MarksCsvUpdate:
    """Changes to marks.csv. Fields are keyed by column name."""

    changed_fields: dict[int, dict[str, str]] = field(default_factory=dict)  # By row number.
    new_rows: list[dict[str, str]] = field(default_factory=list)
    unlisted_entries: list[GradeEntry] = field(default_factory=list)  # The filled entries that had no row.


def compute_update(
    rows: Sequence[MarksCsvRow],
    row_targets: Mapping[int, GradeTarget],
    latest_entries: Mapping[GradeTarget, GradeEntry],
    grades: Sequence[StudentGrade],
) -> MarksCsvUpdate:
    """Return the update after which `rows` show `latest_entries` and the responses of `grades`.

    `row_targets` has the target of each row that has an entry, by row number, as `merge_rows` returns it.
    """
    responses = list_free_responses(grades)
    response_fields = {response.response_id: _format_response(response) for response in responses}
    response_targets = {target.response_id: target for target in latest_entries if target.response_id}
    unlisted = dict(latest_entries)
    update = MarksCsvUpdate()

    def take_entry_fields(target: GradeTarget | None) -> dict[str, str]:
        return _format_entry(unlisted.pop(target)) if target else {}

    for row in rows:
        target = response_targets.get(row.response_id) if row.response else row_targets.get(row.row_number)
        if target and target not in unlisted:
            desired_fields = DUPLICATE_ROW_FIELDS
        else:
            desired_fields = take_entry_fields(target) | response_fields.get(row.response_id, {})
        if changed_fields := _find_changed_fields(row, desired_fields):
            update.changed_fields[row.row_number] = changed_fields
    update.unlisted_entries = [entry for entry in unlisted.values() if entry.is_filled]

    listed_response_ids = {row.response_id for row in rows}
    for grade, question, response_id in responses:
        target = response_targets.get(response_id)
        if response_id not in listed_response_ids and (target or question.name not in grade.manual_points):
            listed_response_ids.add(response_id)
            update.new_rows.append(take_entry_fields(target) | response_fields[response_id])
    update.new_rows += [_format_entry(entry) for entry in unlisted.values() if entry.is_filled]
    return update


def _find_changed_fields(row: MarksCsvRow, desired_fields: Mapping[str, str]) -> dict[str, str]:
    """Return the `desired_fields` that differ in `row`. `text` is never read, so it replaces only an excerpt."""
    actual_fields = row.to_fields()
    changed_fields = {
        column: text
        for column, text in desired_fields.items()
        if column != "text" and not is_same_field(actual_fields[column], text)
    }
    full_text = desired_fields.get("text", "")
    may_be_excerpt = len(row.response_text) in FORMER_EXCERPT_LENGTHS and len(full_text) >= FORMER_EXCERPT_LENGTHS.start
    if may_be_excerpt and row.response_text != full_text:
        changed_fields["text"] = full_text
    return changed_fields


def _format_entry(entry: GradeEntry) -> dict[str, str]:
    return MarksCsvRow.from_entry(entry).to_fields()


def _format_response(response: ListedResponse) -> dict[str, str]:
    return {
        "assignment": response.grade.assignment_id,
        "question": response.question.name,
        "answer": response.response_id,
        "out_of": f"{response.question.points:g}",
        "text": _truncate_to_cell_limit(response.text or "(empty)"),
    }


def _truncate_to_cell_limit(text: str) -> str:
    """Return `text`, or its first `MAX_TEXT_CODE_UNITS` and `TRUNCATION_NOTICE` if it is longer."""
    encoded = text.encode("utf-16-le", errors="replace")
    max_byte_count = 2 * MAX_TEXT_CODE_UNITS
    if len(encoded) <= max_byte_count:
        return text
    return encoded[:max_byte_count].decode("utf-16-le", errors="ignore") + TRUNCATION_NOTICE
