"""The edits that a page can request. Each names what the page showed, so that no unseen entry is overwritten."""

from dataclasses import replace
from typing import Annotated, Literal
from uuid import uuid4

from pydantic import BaseModel, Field

from autograder.errors import ReglabError
from autograder.gradebook.action_log import ActionRecord
from autograder.gradebook.conflicts import is_conflicting_edit
from autograder.gradebook.entry_values import (
    GRADE_FIELDS,
    format_entry_value,
    format_points,
    parse_entry_value,
    parse_points,
)
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.rubric import apply_selection, compute_adjustment, get_adjustment, infer_mode, switch_mode
from autograder.gradebook.targets import ResolvedTarget
from autograder.gradebook.undo import undo_action
from autograder.spreadsheets import parse_number
from autograder.store.grade_records import (
    WEB_APP_ORIGIN,
    Action,
    FullCredit,
    GradeEntry,
    Points,
    Rubric,
    RubricChange,
    RubricItem,
    RubricMode,
)

MAX_TEXT_LENGTH = 10_000
FormText = Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]
RELOAD_ADVICE = "Reload the page to see it as it is now."


class GradeForm(BaseModel):
    """A grade entry as the input fields of a page show it."""

    points: FormText = ""
    comment: FormText = ""
    rubric_item_ids: list[int] = []
    adjustment: FormText = ""  # Only a response whose question has rubric items shows one.

    @classmethod
    def from_entry(cls, entry: GradeEntry, rubric: Rubric | None = None) -> "GradeForm":
        """Return the form that shows `entry`. `rubric` is that of its question, if it is for a response."""
        adjustment = get_adjustment(rubric, entry) if rubric and rubric.items else None
        # A stored comment may be longer than a page can send, so the fields are not validated.
        return cls.model_construct(
            points=format_entry_value(entry.value),
            comment=entry.comment,
            rubric_item_ids=list(entry.rubric_item_ids),
            adjustment=f"{adjustment:+.10g}" if adjustment else "",
        )


class SeenForm(BaseModel):
    """The fields of a `GradeForm` that a page showed before an edit."""

    points: str = ""
    comment: str = ""
    rubric_item_ids: list[int] = []

    model_config = {"from_attributes": True}


class ActionRequest(BaseModel):
    """An edit that Undo can revert. It is applied at most once, so a page may repeat it if it got no reply."""

    tab_id: str = ""
    edit_id: str = Field(default_factory=lambda: uuid4().hex)


class GradeEditRequest(ActionRequest):
    """Set one `field` of the entry of each of `targets` to its value in `entry`."""

    # Identical responses are graded together.
    targets: list[ResolvedTarget] = Field(min_length=1)
    field: Literal["points", "comment", "rubric_item_ids", "adjustment"]
    entry: GradeForm
    seen: list[SeenForm]
    rubric_mode: RubricMode | None = None  # The mode that the page showed.
    pending_edit_ids: list[str] = []  # The form's earlier requests that have no reply yet. Their results count as seen.
    # The requests that sent earlier text from the field since it got the focus. They form one action with this one.
    draft_edit_ids: list[str] = []


class RubricEditRequest(ActionRequest):
    """Add, change or remove one rubric item, or else set the rubric's `mode`."""

    assignment_id: str
    free_response_name: str
    item_id: int = 0  # 0 adds an item.
    points: FormText = ""
    comment: FormText = ""
    seen: tuple[str, str] = ("", "")  # The points and the comment that the page showed.
    remove: bool = False
    mode: RubricMode | None = None


class StudentEditRequest(BaseModel):
    """Give a submission to a student, or drop or restore a student, as the options of `reglab report` do."""

    action: Literal["give", "drop", "restore"]
    student_id: Annotated[str, Field(pattern=r"\S", max_length=200)]
    submission_id: str = ""  # Only for "give".


class ConflictError(ReglabError):
    """An edit would overwrite the entry `stored`, which the page has not shown."""

    def __init__(self, stored: GradeForm) -> None:
        super().__init__("This was changed elsewhere since the page showed it.")
        self.stored = stored


class InvalidValueError(ReglabError):
    """The text of a points field is not a value that its target can have."""


def build_form(gradebook: Gradebook, target: ResolvedTarget) -> GradeForm:
    """Return the form that shows the current entry of `target`."""
    return GradeForm.from_entry(gradebook.get_entry(target), gradebook.find_rubric(target))


def apply_grade_edit(gradebook: Gradebook, request: GradeEditRequest) -> GradeForm:
    """Add the entries of `request` to `gradebook`, and return the new form of the first target that it applies to.

    It skips `list_skipped_targets`. Raises ConflictError or ReglabError, having stored nothing of `request`, if the
    edit is refused for any other target. An invalid value also reverts the earlier drafts of the same field.
    """
    skipped_targets = set(list_skipped_targets(gradebook, request))
    targets = [target for target in request.targets if target not in skipped_targets]
    if gradebook.actions.find_record(request.edit_id):
        return build_form(gradebook, targets[0])
    for target in targets:
        _validate_target(gradebook, target)
    draft_record = _find_draft_record(gradebook, request)
    try:
        new_entries = [_build_edited_entry(gradebook, target, request) for target in targets]
    except InvalidValueError:
        if draft_record:  # The "1" of a "10" is stored if the window loses the focus between the two keystrokes.
            undo_action(gradebook, draft_record)
        raise
    edits = list(zip(map(gradebook.get_entry, targets), new_entries, strict=True))
    for old_entry, new_entry in edits:
        _check_conflict(old_entry, new_entry, request)
    action = (
        replace(draft_record.action, edit_id=request.edit_id) if draft_record else _create_action(gradebook, request)
    )
    rubric = gradebook.find_rubric(targets[0])
    for old_entry, new_entry in edits:
        is_changed = GradeForm.from_entry(old_entry, rubric) != GradeForm.from_entry(new_entry, rubric)
        if is_changed or _is_override_confirmation(old_entry, new_entry):
            gradebook.add_entry(new_entry, action)
    return build_form(gradebook, targets[0])


def list_skipped_targets(gradebook: Gradebook, request: GradeEditRequest) -> list[ResolvedTarget]:
    """Return the members of a group that were replaced or overridden, so that they do not block the others.

    If that is true of every member, none is skipped, and the edit is refused.
    """
    targets = [
        target
        for target in request.targets
        if target.response_id
        and (
            not gradebook.index.find_works_with_response(target.response_id) or _is_blocked(gradebook, target, request)
        )
    ]
    return targets if len(targets) < len(request.targets) else []


def _is_blocked(gradebook: Gradebook, target: ResolvedTarget, request: GradeEditRequest) -> bool:
    return request.field != "comment" and bool(describe_overriding_entry(gradebook, target))


def _create_action(gradebook: Gradebook, request: ActionRequest) -> Action:
    return Action(len(gradebook.actions.records) + 1, request.tab_id, request.edit_id, len(gradebook.rubric_changes))


def _find_draft_record(gradebook: Gradebook, request: GradeEditRequest) -> ActionRecord | None:
    """Return the action that `request` continues, if it is not undone."""
    records = filter(None, map(gradebook.actions.find_record, request.draft_edit_ids))
    return next((record for record in records if record.action.number not in gradebook.undone_actions), None)


def describe_overriding_entry(gradebook: Gradebook, target: ResolvedTarget) -> str:
    """Return why points for the response `target` would not count, or "" if they would."""
    class_wide_target = ResolvedTarget(target.assignment_id, target.question)
    if isinstance(gradebook.get_entry(class_wide_target).value, FullCredit):
        return "Everyone has full points for this question."
    for work in gradebook.index.find_works_with_response(target.response_id):
        override = gradebook.get_entry(class_wide_target._replace(student_id=work.student_id))
        if override.value is not None:
            points = format_entry_value(override.value)
            return f"An override gives this student {points}. Change or empty it in the student's view."
    return ""


def _check_conflict(old_entry: GradeEntry, new_entry: GradeEntry, request: GradeEditRequest) -> None:
    if old_entry.action and old_entry.action.edit_id in request.pending_edit_ids:
        return
    stored, proposed = GradeForm.from_entry(old_entry), GradeForm.from_entry(new_entry)
    for name in SeenForm.model_fields:
        seen_values = [getattr(form, name) for form in request.seen]
        if is_conflicting_edit(stored=getattr(stored, name), proposed=getattr(proposed, name), seen=seen_values):
            raise ConflictError(stored)


def _is_override_confirmation(old: GradeEntry, new: GradeEntry) -> bool:
    """Return True if `new` repeats the value of `old` for another submission or maximum, which ends a hold."""
    is_override = bool(old.target.student_id) and old.value is not None
    return is_override and (old.submission_id, old.max_points) != (new.submission_id, new.max_points)


def _validate_target(gradebook: Gradebook, target: ResolvedTarget) -> None:
    """Raise ReglabError if `target` no longer exists, because the page was rendered before another change."""
    index = gradebook.index
    lesson_changed_message = f"The lesson has changed. {RELOAD_ADVICE}"
    question_names = [question.name for question in index.list_questions(target.assignment_id)]
    valid_names = [*question_names, "", *GRADE_FIELDS] if target.student_id else question_names
    if not question_names or target.question not in valid_names:
        raise ReglabError(lesson_changed_message)
    if target.response_id:
        author = index.find_author(target.response_id)
        if not author or target != ResolvedTarget(author.work.assignment_id, author.question.name, target.response_id):
            raise ReglabError(lesson_changed_message)
        if not index.find_works_with_response(target.response_id):
            raise ReglabError(f"Another submission has replaced this answer. {RELOAD_ADVICE}")
    elif target.student_id:
        student_ids = [work.student_id for work in index.find_students(target.assignment_id, target.student_id)]
        if student_ids != [target.student_id]:
            raise ReglabError(f"This student's row has changed. {RELOAD_ADVICE}")


def _build_edited_entry(gradebook: Gradebook, target: ResolvedTarget, request: GradeEditRequest) -> GradeEntry:
    """Return the current entry of `target` with `request` applied. Raises ReglabError if the new value is invalid."""
    max_points = gradebook.get_max_points(target)
    submission_id = gradebook.index.get_submission_id(target)
    entry = replace(gradebook.get_entry(target), row_digests=(), import_path=WEB_APP_ORIGIN)
    if request.field == "comment":
        # A comment does not confirm the value, so the entry keeps the grader, maximum and submission of that value.
        return replace(
            entry,
            comment=request.entry.comment.replace("\r\n", "\n").rstrip(),
            max_points=entry.max_points or max_points,
            submission_id=entry.submission_id if entry.is_filled else submission_id,
        )
    if target.response_id and (reason := describe_overriding_entry(gradebook, target)):
        raise ReglabError(reason)
    rubric = gradebook.find_rubric(target)
    if request.field == "points":
        entry = _set_typed_value(entry, request.entry.points, target, max_points, rubric)
    elif rubric is None or request.rubric_mode not in (None, rubric.options.mode):
        raise ReglabError(f"The rubric has changed. {RELOAD_ADVICE}")
    elif request.field == "adjustment":
        adjustment = _parse_adjustment(request.entry.adjustment, max_points)
        entry = apply_selection(rubric, entry, entry.rubric_item_ids, adjustment)
    elif {item.item_id for item in rubric.items} >= set(request.entry.rubric_item_ids):
        entry = apply_selection(rubric, entry, request.entry.rubric_item_ids, get_adjustment(rubric, entry))
    else:
        raise ReglabError("That rubric item was removed. Reload the page.")
    return replace(entry, max_points=max_points, submission_id=submission_id, expired_points=None, grader="")


def _set_typed_value(
    entry: GradeEntry, text: str, target: ResolvedTarget, max_points: float, rubric: Rubric | None
) -> GradeEntry:
    """Return `entry` with the value `text`. An empty `text` withdraws the value, and the items that have points."""
    if not text.strip():
        comment_item_ids = {item.item_id for item in rubric.items if not item.points} if rubric else set()
        item_ids = tuple(item_id for item_id in entry.rubric_item_ids if item_id in comment_item_ids)
        return replace(entry, value=None, rubric_item_ids=item_ids, rubric_adjustment=None)
    try:
        value = parse_entry_value(text, target.question, max_points, is_class_wide=target.is_class_wide)
    except ValueError as error:
        raise InvalidValueError(f"This {error}") from None
    if rubric and isinstance(value, Points):
        entry = replace(entry, rubric_adjustment=compute_adjustment(rubric, entry.rubric_item_ids, value.points))
    return replace(entry, value=value)


def _parse_adjustment(text: str, max_points: float) -> float | None:
    try:
        adjustment = parse_points(text) if text.strip() else None
    except ValueError as error:
        raise InvalidValueError(f"The adjustment {error}") from None
    if adjustment and abs(adjustment) > max_points:
        raise InvalidValueError(f"The adjustment is {text}, but must be from -{max_points:g} to {max_points:g}.")
    return adjustment


def apply_rubric_edit(gradebook: Gradebook, request: RubricEditRequest) -> None:
    """Change a rubric of `gradebook` as `request` says, and update the entries of its question.

    Raises ReglabError, having changed nothing, if the item is invalid or differs from what the page showed.
    """
    if gradebook.actions.find_record(request.edit_id):
        return
    questions = gradebook.index.list_questions(request.assignment_id)
    question = next((other for other in questions if other.free_response_name == request.free_response_name), None)
    if not (question and question.free_response_name):
        raise ReglabError(f"The lesson has changed. {RELOAD_ADVICE}")
    rubric = gradebook.get_rubric(request.assignment_id, question)
    if request.mode:
        new_rubric = switch_mode(rubric, request.mode)
    elif request.item_id:
        new_rubric = _change_item(rubric, request)
    else:
        new_rubric = _add_item(gradebook, rubric, request)
    if new_rubric != rubric:
        gradebook.change_rubric(RubricChange(rubric, new_rubric, _create_action(gradebook, request)))


def _add_item(gradebook: Gradebook, rubric: Rubric, request: RubricEditRequest) -> Rubric:
    """Return `rubric` with the item of `request`, unless it has an equal one."""
    item = _parse_rubric_item(request, gradebook.get_unused_item_id(), rubric.options.max_points)
    if any((other.points, other.comment) == (item.points, item.comment) for other in rubric.items):
        return rubric
    if (request.assignment_id, request.free_response_name) not in gradebook.rubric_options:
        rubric = switch_mode(rubric, infer_mode([item]))  # No mode has been chosen, so the first item sets it.
    return replace(rubric, items=(*rubric.items, item))


def _change_item(rubric: Rubric, request: RubricEditRequest) -> Rubric:
    """Return `rubric` with the item of `request` changed or removed."""
    old_item = next((item for item in rubric.items if item.item_id == request.item_id), None)
    if old_item is None or (format_points(old_item.points), old_item.comment) != request.seen:
        raise ReglabError("This item was changed elsewhere. Reload the page.")
    if request.remove:
        return replace(rubric, items=tuple(item for item in rubric.items if item is not old_item))
    parsed_item = _parse_rubric_item(request, old_item.item_id, rubric.options.max_points)
    # The translations of a reworded criterion would say something else.
    translations = old_item.translations if parsed_item.comment == old_item.comment else {}
    new_item = replace(parsed_item, is_criterion=old_item.is_criterion, translations=translations)
    return replace(rubric, items=tuple(new_item if item is old_item else item for item in rubric.items))


def _parse_rubric_item(request: RubricEditRequest, item_id: int, max_points: float) -> RubricItem:
    try:
        points = parse_number(request.points or "0")
    except ValueError as error:
        raise ReglabError(f"An item needs points such as 1 or -0.5, but {error}.") from None
    comment = request.comment.strip()
    if abs(points) > max_points or not comment:
        raise ReglabError(f"An item needs a comment, and points from -{max_points:g} to {max_points:g}.")
    return RubricItem(item_id, request.assignment_id, request.free_response_name, points, comment)
