"""Record each change to a grade, with its cause. changes.csv shows this log."""

from collections.abc import Iterator, Mapping, Sequence

from autograder.gradebook.entry_values import EXCUSED, SCORE, TOTAL, format_entry_value, format_points
from autograder.gradebook.holds import HELD, ExportHold
from autograder.gradebook.student_grade import StudentGrade
from autograder.store.environment import get_timestamp
from autograder.store.grade_records import GradeChange, GradeSnapshot
from autograder.store.repository import ResultStore

STATUS_COLUMN = "status"  # The `grade_column` of a change of `GradeSnapshot.export_status`.
DROPPED = "dropped"
EXCUSE_PHRASE = "excuse"


def record_changes(store: ResultStore, grades: Sequence[StudentGrade]) -> None:
    """Save a snapshot of each of `grades` that differs from its last one, and log each value that changed.

    The cause is inferred from the two snapshots, so it is not lost if the command that caused it was interrupted.
    """
    old_snapshots = {(old.assignment_id, old.student_id): old for old in store.load_grade_snapshots()}
    new_snapshots = {(grade.assignment_id, grade.student_id): _take_snapshot(grade) for grade in grades if grade.lesson}
    former_student_ids = {old.submission_id: old.student_id for old in old_snapshots.values()}
    holds = {(grade.assignment_id, grade.student_id): grade.holds for grade in grades}
    dropped_ids = set(store.settings.dropped)
    timestamp = get_timestamp()
    for key in sorted(old_snapshots.keys() | new_snapshots.keys()):
        old = old_snapshots.get(key, GradeSnapshot(*key, export_status=""))
        new = new_snapshots.get(key) or _create_removed_snapshot(old, is_dropped=old.student_id in dropped_ids)
        if old == new:
            continue
        reason = " ".join(_describe_causes(old, new, store, former_student_ids))
        changes = []
        old_status = _get_previous_status(old, new)
        if old_status != new.export_status:
            status_reason = _describe_status_change(old_status, reason, holds.get(key, ()))
            statuses = old_status or None, new.export_status or None
            changes.append(GradeChange(timestamp, *key, STATUS_COLUMN, *statuses, status_reason))
        changes += [
            GradeChange(timestamp, *key, column, old.columns.get(column), new.columns.get(column), reason)
            for column in _list_changed_columns(old, new)
        ]
        store.save_grade_snapshot(new, changes)


def format_logged_value(value: float | str | None) -> str:
    """Return the text of the `before` or `after` of a `GradeChange`."""
    return value if isinstance(value, str) else format_points(value)


def _create_removed_snapshot(old: GradeSnapshot, *, is_dropped: bool) -> GradeSnapshot:
    """Return the snapshot that follows `old` when grades.csv has no such row."""
    if not old.columns:
        return old
    return GradeSnapshot(old.assignment_id, old.student_id, export_status=DROPPED if is_dropped else "")


def _get_previous_status(old: GradeSnapshot, new: GradeSnapshot) -> str | None:
    """Return the export status of `old`. If it was not recorded, any hold in `new` is assumed to have existed."""
    if old.export_status is not None:
        return old.export_status
    if EXCUSE_PHRASE in old.adjustments:
        return EXCUSED
    return HELD if new.export_status == HELD else ""


def _describe_status_change(old_status: str | None, reason: str, holds: Sequence[ExportHold]) -> str:
    """Return `reason`, with the causes of the current `holds`, and with the end of `old_status` if it omits that."""
    sentences = [reason, *(hold.cause for hold in holds)]
    if old_status == HELD:
        sentences.append("The grade is no longer held.")
    if old_status == DROPPED:
        sentences.insert(0, "The student was restored.")
    return " ".join(filter(None, sentences)) or "The student is no longer on the roster."


def _list_changed_columns(old: GradeSnapshot, new: GradeSnapshot) -> list[str]:
    """Return the columns to log. The maxima of a row that has just appeared or disappeared are left out."""
    changed = [column for column in new.columns or old.columns if old.columns.get(column) != new.columns.get(column)]
    if old.columns and new.columns:
        return changed
    return [column for column in changed if not column.startswith("max_")]


def _take_snapshot(grade: StudentGrade) -> GradeSnapshot:
    return GradeSnapshot(
        grade.assignment_id,
        grade.student_id,
        columns=grade.get_column_values(),
        submission_id=grade.submission.submission_id if grade.submission else "",
        execution_count=grade.submission.outcome.execution_count if grade.submission else 0,
        lesson_revision=grade.lesson.revision if grade.lesson else 0,
        manual_points=dict(grade.manual_points),
        voided=sorted(grade.voided_questions),
        adjustments=list(_describe_adjustments(grade)),
        export_status=_get_export_status(grade),
        makeup_id=grade.makeup_grade.assignment_id if grade.makeup_grade else "",
        makeup_points=_format_makeup_points(grade.makeup_grade),
    )


def _format_makeup_points(makeup: StudentGrade | None) -> str:
    if makeup is None or makeup.total is None:
        return ""
    return f"{format_points(makeup.total)} of {format_points(makeup.max_total)}"


def _get_export_status(grade: StudentGrade) -> str:
    if grade.is_excused:
        return EXCUSED
    return HELD if grade.holds else ""


def _describe_adjustments(grade: StudentGrade) -> Iterator[str]:
    """Yield a phrase for each policy and adjustment that applies. They are compared with stored ones: do not reword."""
    if grade.is_penalized:
        yield f"late penalty of {grade.policy.late_penalty_percent:g}%"
    if grade.policy.missing_zero and not (grade.submission or grade.makeup_grade):
        yield "zero for missing work"
    if grade.is_excused:
        yield EXCUSE_PHRASE
    if grade.adjustment:
        yield f"adjustment of {format_entry_value(grade.adjustment)}"
    if grade.late_exception:
        yield f"extension until {grade.extension}" if grade.extension else "waiver of lateness"


def _describe_causes(
    old: GradeSnapshot, new: GradeSnapshot, store: ResultStore, former_student_ids: Mapping[str, str]
) -> Iterator[str]:
    """Yield a sentence for each difference. `former_student_ids` maps a submission id to the student it counted for."""
    old_submission = store.submissions.get(old.submission_id)
    new_submission = store.submissions.get(new.submission_id)
    is_removed = not new.columns
    if is_removed and new.student_id in store.settings.dropped:
        yield "The student was dropped."
        return
    if old_submission and old_submission.student_id != old.student_id:
        yield f"{old_submission.provenance.file} now counts for {old_submission.student_id}."
    if new_submission and new_submission is not old_submission:
        former_student_id = former_student_ids.get(new_submission.submission_id, new.student_id)
        if former_student_id != new.student_id:
            yield f"{new_submission.provenance.file} counted for {former_student_id} until now."
        elif new_submission.outcome.result and not new_submission.outcome.execution_count:
            yield f"{new_submission.provenance.file} was graded before changes were recorded."
        else:
            yield f"{new_submission.provenance.file} now counts."
    yield from _describe_makeup_change(old, new)
    if is_removed:
        if not old.submission_id and old.assignment_id in store.settings.original_ids:
            yield f"{old.assignment_id} is a make-up, so nobody is missing from it."
        return
    if old.lesson_revision and old.lesson_revision != new.lesson_revision:
        yield "The lesson was updated."
        return
    if new_submission and new_submission is old_submission and old.execution_count != new.execution_count:
        yield "The notebook was graded again." if old.execution_count else "The notebook was graded."
    yield from _describe_manual_changes(old, new)


def _describe_makeup_change(old: GradeSnapshot, new: GradeSnapshot) -> Iterator[str]:
    if old.makeup_id and old.makeup_id != new.makeup_id:
        yield f"The make-up {old.makeup_id} no longer counts."
    if new.makeup_id and (old.makeup_id, old.makeup_points) != (new.makeup_id, new.makeup_points):
        yield f"The make-up {new.makeup_id} counts, with {new.makeup_points or 'no total yet'}."


def _describe_manual_changes(old: GradeSnapshot, new: GradeSnapshot) -> Iterator[str]:
    for name in sorted(old.manual_points.keys() | new.manual_points.keys()):
        subject = f"The {name}" if name in (SCORE, TOTAL) else name
        if name not in new.manual_points:
            yield f"{subject} lost its mark of {old.manual_points[name]:g}."
        elif old.manual_points.get(name) != new.manual_points[name]:
            yield f"{subject} was given {new.manual_points[name]:g}."
    yield from (f"The {phrase} applies." for phrase in new.adjustments if phrase not in old.adjustments)
    yield from (f"The {phrase} no longer applies." for phrase in old.adjustments if phrase not in new.adjustments)
    yield from (f"{name} was voided." for name in new.voided if name not in old.voided)
    yield from (f"{name} counts again." for name in old.voided if name not in new.voided)
