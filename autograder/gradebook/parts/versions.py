"""List the grades in a returned part, in terms of the rubric that the part was created with."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

from autograder.gradebook.entry_values import WITHDRAW, parse_entry_value
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.marks_csv_row import MarksCsvRow
from autograder.gradebook.rubric import convert_entry, switch_mode
from autograder.serialization import compute_digest, to_json
from autograder.spreadsheets import normalize_field
from autograder.store.grade_records import GradeEntry, Rubric
from autograder.store.part_records import AssignedResponse, GradeVersion, PartRecord, SourceEntry

logger = logging.getLogger(__name__)


def identify_entry(entry: GradeEntry) -> SourceEntry:
    """Return the identity of the saved `entry` of a part, which is the same in every later copy of that part."""
    return SourceEntry(entry.serial, compute_digest(entry.timestamp, entry.comment, repr(entry.value)))


def list_part_rubrics(part: PartRecord, part_gradebook: Gradebook) -> Iterator[tuple[Rubric, Rubric]]:
    """Yield each rubric that `part` was created with, together with its present state in `part_gradebook`."""
    for lesson in part_gradebook.lessons.values():
        for question in lesson.questions:
            yield (
                part.get_rubric(lesson.id, question.free_response_name),
                part_gradebook.get_rubric(lesson.id, question),
            )


def list_stored_versions(part: PartRecord, part_gradebook: Gradebook) -> dict[str, GradeVersion]:
    """Return the version of each response that has an entry in `part_gradebook`, by its id in `part`."""
    saved_entries = {entry.target: entry for entry in part_gradebook.history[: part_gradebook.saved_entry_count]}
    versions = {}
    for target, entry in part_gradebook.current_entries.items():
        question = part_gradebook.index.find_question(target)
        if target.response_id not in part.responses or question is None:
            if entry.is_filled:
                logger.warning("%s has a mark for something other than its answers, which is not merged.", part.grader)
            continue
        initial_rubric = part.get_rubric(target.assignment_id, question.free_response_name)
        rubric = part_gradebook.get_rubric(target.assignment_id, question)
        # A grader's change of mode or of a shared item must not affect other responses. It is kept in the points.
        mode = initial_rubric.options.mode if initial_rubric.items else rubric.options.mode
        if mode != rubric.options.mode:
            entry = convert_entry(entry, rubric, switch_mode(rubric, mode))
        shared_ids = {item.item_id for item in initial_rubric.items}
        added_items = (item for item in rubric.items if item.item_id in set(entry.rubric_item_ids) - shared_ids)
        source = identify_entry(saved_entries[entry.target]) if entry.target in saved_entries else SourceEntry()
        versions[target.response_id] = GradeVersion(source, entry, tuple(added_items), mode)
    return versions


def list_row_versions(part: PartRecord, rows: Sequence[MarksCsvRow]) -> dict[str, GradeVersion]:
    """Return the version of each response of `part` that `rows` fill in, for a marks file without its store.

    Raises ReglabError at a row that is invalid, or that contradicts an earlier one.
    """
    versions: dict[str, GradeVersion] = {}
    for row in rows:
        if row.response_id in part.responses and (row.points or row.comment):
            version = _parse_row(row, part, part.responses[row.response_id])
            if versions.setdefault(row.response_id, version) != version:
                raise row.create_error(f"differs from an earlier row for {row.response_id}. Keep one of them.")
    return versions


def _parse_row(row: MarksCsvRow, part: PartRecord, response: AssignedResponse) -> GradeVersion:
    """Apply `row` to the version of `response` that was last merged. An empty field changes nothing."""
    rubric = part.get_rubric(response.target.assignment_id, response.free_response_name)
    empty_entry = GradeEntry(response.target)
    version = GradeVersion(SourceEntry(row.base_serial), empty_entry, (), rubric.options.mode)
    if response.merged and response.merged.version.source.serial == row.base_serial:
        version = response.merged.version
    entry = version.entry
    if normalize_field(row.points) == WITHDRAW:
        version = replace(version, added_items=())
        entry = replace(empty_entry, comment="" if row.comment == entry.comment else row.comment)
        return replace(version, entry=entry)
    if row.points:
        try:
            value = parse_entry_value(row.points, "that question", rubric.options.max_points, is_class_wide=False)
        except ValueError as error:
            raise row.create_error(str(error)) from None
        entry = replace(entry, value=value)
    if row.comment and row.comment.split() != entry.comment.split():
        entry = replace(entry, comment="" if normalize_field(row.comment) == WITHDRAW else row.comment)
    return replace(version, entry=entry)


def compute_content_digest(version: GradeVersion) -> str:
    """Return a digest of what a student would see of `version`: its points, selected items and comment."""
    entry = version.entry
    items = [to_json(item) for item in version.added_items]
    return compute_digest(repr(entry.value), entry.rubric_item_ids, items, entry.comment.split())
