"""Decide whether a make-up determines a student's grade in the original: the assignment that it counts as."""

from collections.abc import Iterator, Sequence

from autograder.gradebook.entry_values import SCORE, TOTAL, format_points
from autograder.gradebook.hold_rules import UNREADABLE_NOTEBOOK_STATUSES
from autograder.gradebook.holds import ExportHold, HoldReason
from autograder.gradebook.student_grade import StudentGrade


def apply_makeups(original: StudentGrade, makeups: Sequence[StudentGrade]) -> list[str]:
    """Set `original.makeup_grade` if one of the student's `makeups` counts, and return the review notes.

    A make-up that counts replaces the holds of `original`. One from which the student is excused never counts, and
    one without work counts only if the student has no work in the original or in another make-up.
    """
    candidates = [makeup for makeup in makeups if not makeup.is_excused]
    ignored = []
    if any(map(_has_work, [original, *candidates])):
        ignored = [makeup for makeup in candidates if not (_has_work(makeup) or _is_damaged(makeup))]
    review_notes = [
        f"The make-up {makeup.assignment_id} is blank or unreadable, so it does not count." for makeup in ignored
    ]
    candidates = [makeup for makeup in candidates if makeup not in ignored]
    if not candidates:
        return review_notes
    original.makeup_grade = max(candidates, key=_get_batch)
    original.holds = list(_find_holds(original, candidates))
    original.is_excused = False  # An excusal is now a hold, and must not be exported either.
    return [*review_notes, *_describe_replaced_grade(original, original.makeup_grade)]


def _has_total_override(grade: StudentGrade) -> bool:
    return TOTAL in grade.manual_points


def _has_work(grade: StudentGrade) -> bool:
    """Return True if `grade` has a notebook that is not known to be blank, or a file whose points were overridden."""
    if grade.submission is None:
        return False
    is_overridden = SCORE in grade.manual_points or _has_total_override(grade)
    return is_overridden or (grade.submission.is_notebook and not grade.submission.is_blank)


def _is_damaged(grade: StudentGrade) -> bool:
    """Return True if a file of `grade` could not be read, and may contain a notebook."""
    return any(submission.outcome.status in UNREADABLE_NOTEBOOK_STATUSES for submission in grade.submissions)


def _get_batch(grade: StudentGrade) -> int:
    return max(submission.provenance.batch for submission in grade.submissions)


def _find_holds(original: StudentGrade, makeups: Sequence[StudentGrade]) -> Iterator[ExportHold]:
    """Yield the holds of `original`, for which each of `makeups` could count."""
    assignment_ids = " and ".join(makeup.assignment_id for makeup in makeups)
    if len(makeups) > 1:
        yield ExportHold(HoldReason.SEVERAL_MAKEUPS, f"The student submitted the make-ups {assignment_ids}.")
        return
    (makeup,) = makeups
    if original.is_excused or _has_total_override(original):
        decision = "The student is excused" if original.is_excused else "The total is overridden"
        yield ExportHold(HoldReason.MAKEUP_CONFLICT, f"{decision}, and there is also the make-up {assignment_ids}.")
    if makeup.holds:
        yield ExportHold(HoldReason.HELD_MAKEUP, f"The grade of the make-up {assignment_ids} is held.")
    elif not makeup.max_total or (makeup.score is None and makeup.total is None):
        yield ExportHold(HoldReason.UNSCORED_MAKEUP, f"The make-up {assignment_ids} has no score.")


def _describe_replaced_grade(original: StudentGrade, makeup: StudentGrade) -> Iterator[str]:
    """Yield a review note for each part of the student's own result in `original` that `makeup` takes away."""
    if original.holds or (total := original.total) is None:
        return
    subject = f"The make-up {makeup.assignment_id}"
    resolution = "To keep the original, excuse the student from the make-up."
    own_total = original.own_total
    if own_total is not None and total < own_total:
        yield f"{subject} lowers the total from {format_points(own_total)} to {format_points(total)}. {resolution}"
    elif own_total is None and original.submission and total < original.max_total:
        yield f"{subject} replaces a submission that has no total yet, and may lower the grade. {resolution}"
    if original.adjustment:
        yield f"{subject} counts, so this adjustment has no effect. Enter it for the make-up."
