"""Revert an action of the web app by appending its inverse. A field that has changed since is left as it is."""

from dataclasses import replace

from autograder.gradebook.action_log import ActionRecord
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.rubric import convert_entry
from autograder.store.grade_records import WEB_APP_ORIGIN, Action, GradeEntry, RubricChange


def find_undoable_action(gradebook: Gradebook, tab_id: str, seen_action_count: int) -> ActionRecord | None:
    """Return the latest action that is not undone, among those of `tab_id` and the first `seen_action_count`.

    So a tab never reverts what another tab has done since it was opened.
    """
    records = gradebook.actions.records
    for number in range(len(records), 0, -1):
        is_eligible = number <= seen_action_count or records[number].action.tab_id == tab_id
        if is_eligible and number not in gradebook.undone_actions:
            return records[number]
    return None


def undo_action(gradebook: Gradebook, record: ActionRecord) -> bool:
    """Revert `record`. Return False if all or part of it was kept, because it has changed since.

    Either way the action counts as undone, so that the next Undo reaches the one before it.
    """
    gradebook.undone_actions.add(record.action.number)
    if record.rubric_change:
        return _revert_rubric_change(gradebook, record.rubric_change, record.entry_changes)
    is_complete = True
    reverted_entries: dict[object, GradeEntry] = {}
    for before, after in reversed(record.entry_changes):
        current = reverted_entries.get(after.target) or gradebook.latest_entries[after.target]
        before, after = (_convert_to_current_rubric(gradebook, entry, record.action) for entry in (before, after))
        if reverted_entry := _revert_fields(current, before, after):
            reverted_entries[after.target] = reverted_entry
        else:
            is_complete = False
    for entry in reverted_entries.values():
        gradebook.add_entry(replace(entry, row_digests=(), import_path=WEB_APP_ORIGIN))
    gradebook.update_outdated_points()  # A restored entry may predate a change of the maximum, or a submission.
    return is_complete


def _revert_fields(current: GradeEntry, before: GradeEntry, after: GradeEntry) -> GradeEntry | None:
    """Return `current` without the edit from `before` to `after`, or None if the edited field has changed since."""
    if before.comment != after.comment:
        if current.comment != after.comment:
            return None
        grader = before.grader if current.has_same_points(before) else current.grader
        return replace(current, comment=before.comment, grader=grader)
    return _restore_points(current, before) if current.has_same_points(after) else None


def _restore_points(current: GradeEntry, before: GradeEntry) -> GradeEntry:
    """Return `before` with the comment of `current`."""
    return replace(before, comment=current.comment, max_points=before.max_points or current.max_points)


def _convert_to_current_rubric(gradebook: Gradebook, entry: GradeEntry, action: Action) -> GradeEntry:
    """Return `entry`, which is from the time of `action`, as the rubric changes since would have left it."""
    changes = [
        change
        for change in gradebook.rubric_changes[action.rubric_revision :]
        if change.before.options.applies_to(entry.target)
    ]
    if not changes or changes[0].before == changes[-1].after:
        return entry
    return convert_entry(entry, changes[0].before, changes[-1].after)


def _revert_rubric_change(
    gradebook: Gradebook, change: RubricChange, entry_changes: list[tuple[GradeEntry, GradeEntry]]
) -> bool:
    """Restore the rubric from before `change`, unless it has changed since, or an item that it added is in use."""
    options = change.after.options
    added_ids = {item.item_id for item in change.after.items} - {item.item_id for item in change.before.items}
    is_added_item_used = any(added_ids & set(entry.rubric_item_ids) for entry in gradebook.current_entries.values())
    if is_added_item_used or gradebook.rubrics[options.assignment_id, options.free_response_name] != change.after:
        return False
    # Conversion cannot tell which responses had a removed item, so those that have not changed since are restored.
    restored_entries = {
        after.target: _restore_points(gradebook.latest_entries[after.target], before)
        for before, after in entry_changes
        if gradebook.latest_entries[after.target].has_same_points(after)
    }
    gradebook.change_rubric(RubricChange(change.after, change.before, change.action, is_undo=True), restored_entries)
    return True
