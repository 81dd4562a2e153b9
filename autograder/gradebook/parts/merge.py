"""Add the grades of a returned part to the gradebook.

Each response is merged three ways: the part's version is compared with the one that was last merged from that part,
and with the stored entry. Only what the grader has changed since is applied, and only over their own or empty fields.
A version that cannot be applied is skipped with a warning, so that it does not block the rest of the part.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from autograder.errors import ReglabError
from autograder.gradebook.conflicts import is_conflicting_edit
from autograder.gradebook.entry_values import format_entry_value
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.marks_csv_row import MarksCsvRow
from autograder.gradebook.parts.reader import ReturnedPart
from autograder.gradebook.parts.rubric_import import RubricImporter
from autograder.gradebook.parts.versions import (
    compute_content_digest,
    identify_entry,
    list_part_rubrics,
    list_row_versions,
    list_stored_versions,
)
from autograder.gradebook.rubric import switch_mode
from autograder.gradebook.targets import ResolvedTarget
from autograder.store.grade_records import GradeEntry
from autograder.store.part_records import AssignedResponse, GradeVersion, MergedVersion, PartRecord
from autograder.store.repository import ResultStore

logger = logging.getLogger(__name__)

MAX_LISTED_RESPONSE_COUNT = 10
# What a browser or a file manager appends to the name of a second download or a copy.
COPY_SUFFIX_PATTERN = re.compile(r"( ?\(\d+\)| \d+|( -)? copy)+$", re.IGNORECASE)
CONFLICT_WARNING = (
    "Not merged, because the stored mark differs and this grader has not seen it. "
    "To take the grader's, withdraw the stored mark and merge again"
)
COMMENT_CONFLICT_WARNING = "The comment is not merged, because this grader has not seen the stored one"
OLD_COPY_WARNING = (
    "Not merged, because a later copy of this part was merged before. If this mark is the right one, "
    "enter it in `reglab mark`"
)
RESUBMITTED_WARNING = "The student has submitted another answer since the split, so this mark does not count for it"
REMOVED_WARNING = "Not merged, because the question or the submission is no longer in this directory"
NO_ITEMS_WARNING = "Merged without any ticked rubric items, which are not in a marks file. Merge the whole directory"


def merge_returned_part(returned: ReturnedPart, store: ResultStore, gradebook: Gradebook) -> None:
    """Merge `returned` into `gradebook`, and save the record of its part in `store`. The caller commits both.

    Raises ReglabError if it is not from this results directory, or if a row of its marks file is invalid.
    """
    all_parts = store.load_parts()
    for part in _find_parts(returned, all_parts):
        other_parts = [other for other in all_parts if other is not part]
        _PartMerger(part, returned, gradebook).merge_grades(other_parts)
        store.save_part(part)


def find_parts_by_rows(rows: Sequence[MarksCsvRow], parts: Sequence[PartRecord]) -> list[PartRecord]:
    """Return those of `parts` that have a response of `rows`."""
    response_ids = {row.response_id for row in rows}
    return [part for part in parts if not response_ids.isdisjoint(part.responses)]


def _find_parts(returned: ReturnedPart, parts: Sequence[PartRecord]) -> list[PartRecord]:
    """Return the part that `returned` is. A marks file may have the rows of several."""
    if returned.gradebook:
        matches = [part for part in parts if part.part_id == returned.part_id]
    else:
        matches = find_parts_by_rows(returned.rows, parts)
    if not matches:
        raise ReglabError(
            f"{returned.path} was not split from this results directory. Merge it into the one that it came from."
        )
    if not returned.gradebook:
        for row in returned.rows:
            if (row.points or row.comment) and not any(row.response_id in part.responses for part in matches):
                raise row.create_error("is not for an answer of that part. Correct its `answer`, or delete the row.")
    return matches


class _PartMerger:
    """Merges one returned copy of `part`, and updates `part` with what was merged."""

    def __init__(self, part: PartRecord, returned: ReturnedPart, gradebook: Gradebook) -> None:
        self._part = part
        self._returned = returned
        self._gradebook = gradebook
        self._path = str(returned.path.resolve())
        self._warnings: dict[str, list[str]] = defaultdict(list)  # The responses that each warning applies to.
        self._importers = {
            (lesson.id, question.free_response_name): RubricImporter(part, gradebook, lesson.id, question)
            for lesson in gradebook.lessons.values()
            for question in lesson.questions
            if (lesson.id, question.free_response_name) in part.question_keys
        }

    def merge_grades(self, other_parts: Sequence[PartRecord]) -> None:
        """Merge every grade and every added rubric item, and log a warning for each kind of exception."""
        self._update_grader_name()
        versions: Mapping[str, GradeVersion]
        if part_gradebook := self._returned.gradebook:
            self._import_rubrics(part_gradebook)
            versions = list_stored_versions(self._part, part_gradebook)
        else:
            versions = list_row_versions(self._part, self._returned.rows)
        for response_id, version in versions.items():
            self._merge_version(self._part.responses[response_id], version)
        for importer in self._importers.values():
            importer.remove_superseded_items(other_parts)
        if not versions:
            logger.warning("%s has no marks yet.", self._returned.path)
        for warning, descriptions in self._warnings.items():
            lines = descriptions[:MAX_LISTED_RESPONSE_COUNT]
            if len(descriptions) > len(lines):
                lines.append(f"and {len(descriptions) - len(lines)} more")
            logger.warning("%s: %s:\n  %s", self._returned.path, warning, "\n  ".join(lines))

    def _update_grader_name(self) -> None:
        """Rename the grader, also in their current entries, if the directory has another name than `split` gave it."""
        old_name, new_name = self._part.grader, self._returned.name
        known_names = {"", self._part.default_name, old_name}
        if known_names & {new_name, COPY_SUFFIX_PATTERN.sub("", new_name)}:
            return
        self._part.grader = new_name
        for response in self._part.responses.values():
            entry = self._gradebook.latest_entries.get(response.target)
            if response.merged and entry and entry.grader == old_name:
                self._gradebook.add_entry(replace(entry, grader=new_name, row_digests=()))

    def _import_rubrics(self, part_gradebook: Gradebook) -> None:
        for initial_rubric, rubric in list_part_rubrics(self._part, part_gradebook):
            if importer := self._importers.get((rubric.options.assignment_id, rubric.options.free_response_name)):
                importer.import_new_items(rubric)
            part_items = switch_mode(rubric, initial_rubric.options.mode).items
            for item in initial_rubric.items:
                if item not in part_items:
                    warning = "The grader changed or removed these shared items. Your items and their points are kept"
                    self._warnings[warning].append(f"{item.points:+g} {item.comment!r}")

    def _merge_version(self, response: AssignedResponse, version: GradeVersion) -> None:
        merged, digest = response.merged, compute_content_digest(version)
        if merged and digest == compute_content_digest(merged.version):
            if version.source.serial > merged.version.source.serial:
                response.merged = replace(merged, version=version)
            return
        target = self._gradebook.index.resolve_target(response.target)
        importer = self._importers.get((response.target.assignment_id, response.free_response_name))
        if not (target and importer and self._gradebook.index.find_author(target.response_id)):
            self._warnings[REMOVED_WARNING].append(response.target.response_id)
            return
        if merged and self._is_old_copy(version, merged):
            self._add_warning(OLD_COPY_WARNING, target, version.entry)
            return

        entry, changed_items = importer.convert_version(version)
        if not self._apply_entry(target, entry, version, merged):
            return
        earlier_digests: tuple[str, ...] = ()
        if merged and merged.version.source.serial == version.source.serial:
            earlier_digests = (*merged.earlier_digests, compute_content_digest(merged.version))
        response.merged = MergedVersion(version, entry, earlier_digests, self._path, self._returned.mtime)
        for item in changed_items:
            warning = f"The item {item.points:+g} {item.comment!r} has changed since the split. Check these marks"
            self._add_warning(warning, target, version.entry)
        if not self._gradebook.index.find_works_with_response(target.response_id):
            self._add_warning(RESUBMITTED_WARNING, target, version.entry)
        if version.source.serial and not version.source.digest:
            self._add_warning(NO_ITEMS_WARNING, target, version.entry)

    def _is_old_copy(self, version: GradeVersion, merged: MergedVersion) -> bool:
        """Return True if `version` is not a successor of `merged`."""
        source = merged.version.source
        if version.source.serial < source.serial:
            return True
        part_gradebook = self._returned.gradebook
        if part_gradebook and source.digest and identify_entry(part_gradebook.history[source.serial - 1]) != source:
            return True  # It was graded in a second copy of the part.
        if version.source.serial > source.serial:
            return False
        # A spreadsheet's edits have no history. Modification times are comparable only at one path.
        if self._path == merged.path and self._returned.mtime != merged.mtime:
            return self._returned.mtime < merged.mtime
        return compute_content_digest(version) in merged.earlier_digests

    def _apply_entry(
        self, target: ResolvedTarget, entry: GradeEntry, version: GradeVersion, merged: MergedVersion | None
    ) -> bool:
        """Store the fields of `entry` that changed since `merged`. Return False if any of them conflicts."""
        stored = new_entry = self._gradebook.get_entry(target)
        base = merged.converted_entry if merged else GradeEntry(stored.target)
        previous = merged.version if merged else None
        if _get_grade(version.entry) != _get_grade(previous.entry if previous else base) or (
            previous and version.added_items != previous.added_items
        ):
            # A change of the rubric or of the maximum alters the points of an entry, which remains the grader's own.
            is_own = merged and stored.grader == self._part.grader
            seen = (_get_grade(base), _get_grade(GradeEntry(stored.target)))
            if not is_own and is_conflicting_edit(stored=_get_grade(stored), proposed=_get_grade(entry), seen=seen):
                self._add_warning(CONFLICT_WARNING, target, entry)
                return False
            if _get_grade(stored) != _get_grade(entry):
                new_entry = replace(entry, target=stored.target, comment=stored.comment, grader=self._part.grader)

        is_comment_edited = entry.comment != base.comment
        has_conflict = is_comment_edited and is_conflicting_edit(
            stored=stored.comment, proposed=entry.comment, seen=("", base.comment)
        )
        if has_conflict:
            self._add_warning(COMMENT_CONFLICT_WARNING, target, entry)
        elif is_comment_edited and entry.comment != stored.comment:
            grader = new_entry.grader if new_entry.value else self._part.grader
            new_entry = replace(new_entry, comment=entry.comment, grader=grader, max_points=entry.max_points)
        if new_entry is not stored:
            self._gradebook.add_entry(replace(new_entry, row_digests=(), import_path="", import_mtime=0.0))
        return not has_conflict

    def _add_warning(self, warning: str, target: ResolvedTarget, entry: GradeEntry) -> None:
        """List `target` under `warning`, with the points of the part's `entry` and the stored ones."""
        author = self._gradebook.index.find_author(target.response_id)
        student_id = author.work.student_id if author else ""
        points, stored_points = (
            format_entry_value(value) or "none" for value in (entry.value, self._gradebook.get_entry(target).value)
        )
        self._warnings[warning].append(
            f"{target.assignment_id} {target.question} {target.response_id} of {student_id!r}: "
            f"{points} in the part, {stored_points} stored"
        )


def _get_grade(entry: GradeEntry) -> tuple[object, ...]:
    """Return the fields of `entry` that are merged as one, since the points follow from the selected items."""
    return entry.value, frozenset(entry.rubric_item_ids)
