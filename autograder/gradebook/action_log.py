"""Index the stored entries and rubric changes by the action that made them."""

from dataclasses import dataclass, field

from autograder.store.grade_records import Action, GradeEntry, RubricChange


@dataclass
class ActionRecord:
    """All that one action changed."""

    action: Action
    entry_changes: list[tuple[GradeEntry, GradeEntry]] = field(default_factory=list)  # Before and after, oldest first.
    rubric_change: RubricChange | None = None


class ActionLog:
    """The actions of a gradebook. It is rebuilt from the store, so it survives a reload and a restart."""

    def __init__(self) -> None:
        self.records: dict[int, ActionRecord] = {}  # By action number. The numbers are consecutive.
        self._records_by_edit_id: dict[str, ActionRecord] = {}

    def record_entry(self, previous_entry: GradeEntry | None, entry: GradeEntry) -> None:
        """Record that `entry` replaced `previous_entry`, if an action made it."""
        if entry.action:
            self._ensure_record(entry.action).entry_changes.append((previous_entry or GradeEntry(entry.target), entry))

    def record_rubric_change(self, change: RubricChange) -> None:
        """Record `change`, unless Undo made it."""
        if not change.is_undo:
            self._ensure_record(change.action).rubric_change = change

    def find_record(self, edit_id: str) -> ActionRecord | None:
        """Return the action of the request `edit_id`, or None if that request has changed nothing."""
        return self._records_by_edit_id.get(edit_id)

    def _ensure_record(self, action: Action) -> ActionRecord:
        record = self.records.setdefault(action.number, ActionRecord(action))
        self._records_by_edit_id[action.edit_id] = record
        return record
