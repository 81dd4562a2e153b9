"""Add the edits in a marks file to the gradebook.

A row that was written from an entry, or that has already been merged, is not an edit. Nor is an emptied field or a
deleted row. So merging an old copy of a file undoes nothing.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from autograder.errors import ReglabError
from autograder.gradebook.conflicts import is_conflicting_edit
from autograder.gradebook.entry_values import WITHDRAW, format_entry_value, parse_entry_value, parse_points
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.marks_csv_row import MarksCsvRow, is_same_field, parse_row_target
from autograder.gradebook.targets import ResolvedTarget
from autograder.spreadsheets import normalize_field
from autograder.store.grade_records import WEB_APP_ORIGIN, EntryValue, GradeEntry, GradeTarget


@dataclass
class MergeResult:
    """How the rows of a merged file relate to the gradebook."""

    targets: dict[int, GradeTarget] = field(default_factory=dict)  # By row number, for each row that has an entry.
    stale_rows: list[MarksCsvRow] = field(default_factory=list)  # These show a superseded entry, or were emptied.


class _FileVersion(NamedTuple):
    """The `import_path` and `import_mtime` of the entries that a file makes. marks.csv has the defaults."""

    path: str = ""
    mtime: float = 0.0

    def is_later_version(self, entry: GradeEntry) -> bool:
        """Return True if this is a later version of the imported file that made `entry`."""
        return bool(entry.import_path) and self.path == entry.import_path and self.mtime > entry.import_mtime


def merge_rows(rows: Sequence[MarksCsvRow], gradebook: Gradebook, *, is_imported: bool) -> MergeResult:
    """Add an entry to `gradebook` for each target that `rows` edit. `is_imported` is False only for marks.csv.

    Raises ReglabError at a row that is invalid, or that conflicts with a stored entry (see `conflicts.py`). The
    caller must then discard `gradebook`, which may have the entries of other rows.
    """
    version = _FileVersion()
    if is_imported and rows:
        version = _FileVersion(str(rows[0].path.resolve()), rows[0].path.stat().st_mtime)
    known_entries = _match_known_rows(rows, gradebook, version)
    result = MergeResult()
    unchanged_rows: dict[GradeTarget, list[MarksCsvRow]] = defaultdict(list)
    edited_rows: dict[ResolvedTarget, list[MarksCsvRow]] = defaultdict(list)
    for row in rows:
        if entry := known_entries.get(row.row_number):
            result.targets[row.row_number] = entry.target
            if _has_same_content(entry, gradebook.latest_entries[entry.target]):
                unchanged_rows[entry.target].append(row)
            else:
                result.stale_rows.append(row)
        elif row.points or row.comment:
            edited_rows[parse_row_target(row, gradebook.index)].append(row)
        elif emptied_entry := _find_base_entry(row, gradebook):
            result.targets[row.row_number] = emptied_entry.target
            if gradebook.latest_entries[emptied_entry.target].is_filled:
                result.stale_rows.append(row)

    # Class-wide entries come first, as a void lowers the maximum that an override is checked against.
    for is_class_wide in (True, False):
        # Each builder reads its maximum when it is created, so the order of the rows does not affect the maxima.
        builders = {
            target: _EntryBuilder(gradebook, target, unchanged_rows[gradebook.get_entry(target).target], version)
            for target in edited_rows
            if target.is_class_wide == is_class_wide
        }
        for target, builder in builders.items():
            for row in edited_rows[target]:
                builder.apply_row(row)
                result.targets[row.row_number] = builder.entry.target
            gradebook.add_entry(builder.entry)
    return result


def _is_from_web_app_or_part(entry: GradeEntry) -> bool:
    return entry.import_path == WEB_APP_ORIGIN or bool(entry.grader)


def _has_same_content(first: GradeEntry, second: GradeEntry) -> bool:
    return (first.value, first.comment) == (second.value, second.comment)


def _match_known_rows(
    rows: Sequence[MarksCsvRow], gradebook: Gradebook, version: _FileVersion
) -> dict[int, GradeEntry]:
    """Return the entry that each of `rows` was written from or has already made, by row number."""
    entries_by_digest = {
        digest: entry
        for entry in gradebook.history
        for digest in (*entry.row_digests, MarksCsvRow.from_entry(entry).digest)
    }
    base_entries = filter(None, (_find_base_entry(row, gradebook) for row in rows))
    up_to_date_targets = {entry.target for entry in base_entries if entry is gradebook.latest_entries[entry.target]}
    known_entries = {}
    for row in rows:
        if entry := entries_by_digest.get(row.digest):
            # A row with an old digest is still an edit in two cases. It was typed into a file that also shows the
            # target's latest entry, or a later version of an imported file reverts that file's own correction.
            latest_entry = gradebook.latest_entries[entry.target]
            is_retyped = not row.base_entry and entry.target in up_to_date_targets
            is_reverted = latest_entry is not entry and version.is_later_version(latest_entry)
            if not is_retyped and not is_reverted:
                known_entries[row.row_number] = entry
    return known_entries


def _find_base_entry(row: MarksCsvRow, gradebook: Gradebook) -> GradeEntry | None:
    """Return the saved entry that the `stored` column of `row` names, if there is one."""
    serial = row.base_serial
    return gradebook.history[serial - 1] if 0 < serial <= gradebook.saved_entry_count else None


class _EntryBuilder:
    """Build the next entry of one target from the edited rows of one file. Only an edited field changes anything."""

    def __init__(
        self, gradebook: Gradebook, target: ResolvedTarget, unchanged_rows: Sequence[MarksCsvRow], version: _FileVersion
    ) -> None:
        """Start from the current entry of `target`. `unchanged_rows` are the file's rows that still show it."""
        self._gradebook = gradebook
        self._target = target
        self._version = version
        self._stored_entry = stored = gradebook.get_entry(target)
        self._submission_id = gradebook.index.get_submission_id(target)
        self._max_points = gradebook.get_max_points(target)
        self._points_row = next((row for row in unchanged_rows if row.points), None)  # The row that sets the value.
        self._comments = [row.comment for row in unchanged_rows if row.comment]

        is_marks_csv = not version.path
        is_unseen_entry = _is_from_web_app_or_part(stored) and not unchanged_rows
        self._may_overwrite = (is_marks_csv and not is_unseen_entry) or version.is_later_version(stored)

        self.entry = replace(
            stored,
            row_digests=(),
            expired_points=None,
            max_points=stored.max_points or self._max_points,
            submission_id=self._submission_id if stored.value is None else stored.submission_id,
        )

    def apply_row(self, row: MarksCsvRow) -> None:
        """Update `entry` with the fields in which `row` differs from the entry that its author saw."""
        base_entry = _find_base_entry(row, self._gradebook)
        if base_entry is None or base_entry.target != self.entry.target:
            base_entry = GradeEntry(self.entry.target)
        is_withdrawn = normalize_field(row.points) == WITHDRAW
        if is_withdrawn:
            self._set_value(row, None, base_entry)
            self.entry = replace(self.entry, rubric_item_ids=(), rubric_adjustment=None)
            self._points_row = None
        elif row.points:
            self._apply_points(row, base_entry)
        self._apply_comment(row, base_entry, is_withdrawn=is_withdrawn)
        if not _has_same_content(self.entry, self._stored_entry):
            self.entry = replace(self.entry, import_path=self._version.path, import_mtime=self._version.mtime)
        self.entry = replace(self.entry, row_digests=(*self.entry.row_digests, row.digest))

    def _apply_points(self, row: MarksCsvRow, base_entry: GradeEntry) -> None:
        try:
            value = self._parse_edited_value(row, base_entry)
        except ValueError as error:
            raise row.create_error(str(error)) from None
        if value is None:
            return
        if self._points_row and value != self.entry.value:
            other = f"row {self._points_row.row_number} gives {self._points_row.points}"
            raise row.create_error(f"gives {row.points} points where {other}. Keep one of them.")
        self._set_value(row, value, base_entry)
        self._points_row = row

    def _parse_edited_value(self, row: MarksCsvRow, base_entry: GradeEntry) -> EntryValue | None:
        """Return the value of `row`, or None if neither `points` nor `out_of` was edited. Raises ValueError."""
        row_max_points = parse_points(row.max_points) if row.max_points else base_entry.max_points
        if is_same_field(row.points, format_entry_value(base_entry.value)) and row_max_points == base_entry.max_points:
            return None
        name, max_points = self._target.question, self._max_points
        if row.max_points and row_max_points != max_points and self._gradebook.index.find_question(self._target):
            raise ValueError(
                f"is out of {row_max_points:g}, but {name} is now out of {max_points:g}. Correct both numbers."
            )
        return parse_entry_value(row.points, name, max_points, is_class_wide=self._target.is_class_wide)

    def _set_value(self, row: MarksCsvRow, value: EntryValue | None, base_entry: GradeEntry) -> None:
        if is_conflicting_edit(stored=self._stored_entry.value, proposed=value, seen=(None, base_entry.value)):
            self._require_overwrite_permission(row)
        if value != self._stored_entry.value:
            self.entry = replace(self.entry, grader="")
        self.entry = replace(self.entry, value=value, max_points=self._max_points, submission_id=self._submission_id)

    def _apply_comment(self, row: MarksCsvRow, base_entry: GradeEntry, *, is_withdrawn: bool) -> None:
        """Apply the comment of `row`. Withdrawing the points also withdraws a comment that was not edited."""
        is_edited = row.comment.split() != base_entry.comment.split()
        if normalize_field(row.comment) == WITHDRAW or (is_withdrawn and not is_edited):
            self.entry = replace(self.entry, comment="")
        elif row.comment and is_edited:
            stored_comment = self._stored_entry.comment
            if is_conflicting_edit(stored=stored_comment, proposed=row.comment, seen=("", base_entry.comment)):
                self._require_overwrite_permission(row)
            self._comments.append(row.comment)
            self.entry = replace(self.entry, comment="\n".join(dict.fromkeys(self._comments)))

    def _require_overwrite_permission(self, row: MarksCsvRow) -> None:
        if not self._may_overwrite:
            raise _create_conflict_error(row, self._stored_entry)


def _create_conflict_error(row: MarksCsvRow, stored_entry: GradeEntry) -> ReglabError:
    stored_fields = [format_entry_value(stored_entry.value), stored_entry.comment and repr(stored_entry.comment)]
    if _is_from_web_app_or_part(stored_entry):
        advice = "change it in `reglab mark`"
    else:
        advice = "enter the new points or comment in marks.csv and import again"
        if stored_entry.import_path:
            advice += f". A later version of {stored_entry.import_path} may correct it too"
    return row.create_error(
        f"differs from the stored mark ({', '.join(filter(None, stored_fields))}), which its grader had not seen. "
        f"Delete that row to keep the stored mark, or {advice}."
    )
