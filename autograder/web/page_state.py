"""Tell a page what has changed in the store since it last asked, and what its Undo button would revert."""

from typing import Annotated

from pydantic import BaseModel, Field

from autograder.gradebook.action_log import ActionRecord
from autograder.gradebook.entry_values import format_entry_value
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.undo import find_undoable_action, undo_action
from autograder.serialization import compute_digest
from autograder.web.commands import build_form

Count = Annotated[int, Field(ge=0)]


class PageCursor(BaseModel):
    """How much of the store's history a page has seen. The page sends it with every request."""

    tab_id: str = ""
    entry_count: Count | None = None  # None asks for no entries.
    seen_action_count: Count | None = None  # The number of actions when the tab was opened. None in its first request.


def build_page_state(gradebook: Gradebook, cursor: PageCursor) -> dict[str, object]:
    """Return the form of each target that has changed since `cursor`, and the page's next cursor values."""
    new_entries = [] if cursor.entry_count is None else gradebook.history[cursor.entry_count :]
    targets = dict.fromkeys(gradebook.index.resolve_target(entry.target) for entry in new_entries)
    record = _find_action(gradebook, cursor)
    return {
        "forms": [(target, build_form(gradebook, target).model_dump()) for target in targets if target],
        "entry_count": len(gradebook.history),
        "action_count": len(gradebook.actions.records),
        "rubric_revision": compute_rubric_revision(gradebook),
        "undoable_action": _describe_action(gradebook, record) if record else "",
    }


def compute_rubric_revision(gradebook: Gradebook) -> str:
    """Return a digest that differs after any change of a rubric. A merge or a lesson update adds no `RubricChange`."""
    return compute_digest(len(gradebook.rubric_changes), repr(gradebook.rubrics))


def undo_last_action(gradebook: Gradebook, cursor: PageCursor) -> dict[str, object]:
    """Revert the action that the page of `cursor` may undo. Return a message for the user, and the first target."""
    record = _find_action(gradebook, cursor)
    if record is None:
        return {"message": "There is nothing to undo."}
    description = _describe_action(gradebook, record)
    if undo_action(gradebook, record):
        message = f"Undone: {description}."
    else:
        message = f"Not undone where it has changed since: {description}."
    if record.rubric_change:
        return {"message": message}
    return {"message": message, "target": gradebook.index.resolve_target(record.entry_changes[0][1].target)}


def _find_action(gradebook: Gradebook, cursor: PageCursor) -> ActionRecord | None:
    seen_count = len(gradebook.actions.records) if cursor.seen_action_count is None else cursor.seen_action_count
    return find_undoable_action(gradebook, cursor.tab_id, seen_count)


def _describe_action(gradebook: Gradebook, record: ActionRecord) -> str:
    """Return a phrase that identifies `record`, since it may have been made on another page."""
    if record.rubric_change:
        return f"a change of the rubric in {record.rubric_change.after.options.assignment_id}"
    before, after = record.entry_changes[0][0], record.entry_changes[-1][1]
    target = gradebook.index.resolve_target(after.target)
    parts = [after.target.assignment_id, target and target.question, after.target.response_id, after.target.student_id]
    location = " ".join(filter(None, parts))
    if before.comment != after.comment:
        return f"the comment on {location}"
    old_text, new_text = (format_entry_value(entry.value) or "empty" for entry in (before, after))
    return f"{old_text} → {new_text} in {location}"
