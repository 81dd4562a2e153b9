"""Decide which grades are held: those whose value the grader itself cannot confirm."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta, timezone

from autograder.autograde.result import AnswerResult, EventReport
from autograder.gradebook.due_times import depends_on_zone
from autograder.gradebook.entry_values import SCORE, TOTAL
from autograder.gradebook.holds import ExportHold, HoldReason
from autograder.gradebook.student_grade import StudentGrade
from autograder.labkit.checks.enums import CheckStatus, EventType
from autograder.lms import get_platform
from autograder.store.grade_records import GradeEntry, Points
from autograder.store.submissions import GRADER_ERROR, SubmissionRecord, parse_timestamp

EXTREME_ZONES = (timezone(timedelta(hours=-12)), timezone(timedelta(hours=14)))
# Statuses of a file that may contain a notebook, unlike a PDF or an empty file.
UNREADABLE_NOTEBOOK_STATUSES = ("damaged-notebook", "damaged-zip", "encrypted-zip", "too-large", "unreadable")


def find_holds(grade: StudentGrade, overrides: Mapping[str, GradeEntry]) -> list[ExportHold]:
    """Return the holds of `grade`, to which every entry has been applied.

    `overrides` has the entries that name this student, by question name or by one of GRADE_FIELDS.
    """
    if grade.is_excused:
        return []
    holds = list(_check_overrides(grade, overrides))
    if TOTAL in grade.manual_points:
        return holds
    if grade.submission is None:
        exports_zero = grade.policy.missing_zero and SCORE not in grade.manual_points
        return [*holds, *grade.missing_zero_holds] if exports_zero else holds
    if SCORE not in grade.manual_points:
        holds += _check_result(grade, grade.submission)
        holds += _check_unreadable_resubmissions(grade, grade.submission)
    return [
        *holds,
        *_check_pending_submissions(grade, grade.submission),
        *_check_lateness(grade),
        *_check_time_zone(grade, grade.submission),
    ]


def is_student_fault(answer: AnswerResult) -> bool:
    """Return True if the failure of `answer` is traced to the student's code or choice."""
    has_named_cause = bool(answer.known_mistake or answer.wrong_option or answer.fault_type or answer.finding_type)
    return has_named_cause or answer.status in (CheckStatus.HARDCODED, CheckStatus.ROUNDED, CheckStatus.UNASKED)


def is_missing_library(event: EventReport, submission: SubmissionRecord) -> bool:
    """Return True if `event` is a failed import of a library that was not installed when `submission` ran."""
    if event.event_type != EventType.LIBRARY:
        return False
    _, _, imported = event.detail.partition(" ")  # After `import` or `from`.
    return imported.partition(" ")[0].partition(".")[0] not in submission.outcome.installed_libraries


def _check_result(grade: StudentGrade, submission: SubmissionRecord) -> Iterator[ExportHold]:
    """Yield the reasons why an answer that still costs points may have deserved them."""
    result = submission.outcome.result
    if result is None or not result.failed_answers:
        return
    autograded = {question.name for question in grade.questions} - grade.manual_points.keys()
    failed = [
        answer
        for answer in result.failed_answers
        if answer.question in autograded and answer.status != CheckStatus.UNASKED
    ]
    if not failed:
        return
    if result.colab_error:
        cause = f"It lost points, and was not tried on Colab's libraries: {result.colab_error}."
        yield ExportHold(HoldReason.COLAB_NOT_TRIED, cause)
    if error := result.diagnosis_error.rstrip("."):
        cause = f"The search for its faults did not finish ({error}), so carried-forward points may be missing."
        yield ExportHold(HoldReason.DIAGNOSIS_INCOMPLETE, cause)
    if submission.outcome.status == GRADER_ERROR:
        yield ExportHold(HoldReason.GRADER_ERROR, "The grader failed on a rerun, so the score is from an earlier run.")
    if absent := [answer.name for answer in failed if answer.is_question_absent]:
        cause = f"The notebook ends before the question on {', '.join(absent)}. It may be of an earlier version."
        yield ExportHold(HoldReason.TRUNCATED_NOTEBOOK, cause)
    # A patch does not lift this hold: it also repairs a name that is valid in another version of a library.
    if passed := [answer.name for answer in failed if answer.name in result.passed_locally]:
        cause = f"The saved notebook shows {', '.join(passed)} as passed, which failed in grading."
        yield ExportHold(HoldReason.SAVED_CHECK_PASSED, cause)
    imports = dict.fromkeys(event.detail for event in result.events if is_missing_library(event, submission))
    if imports and not all(map(is_student_fault, failed)):
        cause = f"It imports a library that grading lacks ({'; '.join(imports)}), and points were lost."
        yield ExportHold(HoldReason.MISSING_LIBRARY, cause)


def _check_unreadable_resubmissions(grade: StudentGrade, submission: SubmissionRecord) -> Iterator[ExportHold]:
    """Yield a hold for each file that would have replaced `submission`, had it been readable."""
    for other in grade.submissions:
        if (
            submission.outcome.result
            and other.outcome.status in UNREADABLE_NOTEBOOK_STATUSES
            and _is_later(other, submission)
        ):
            cause = f"The score is that of an earlier notebook, as the later {other.provenance.file} could not be read."
            yield ExportHold(HoldReason.UNREADABLE_RESUBMISSION, cause)


def _is_later(first: SubmissionRecord, second: SubmissionRecord) -> bool:
    """Return True if `first` came after `second`: by the platform's times, else by the run that collected each."""
    if first.submitted_at and second.submitted_at:
        return parse_timestamp(first.timing.times[-1]) > parse_timestamp(second.timing.times[-1])
    return first.provenance.batch > second.provenance.batch


def _check_pending_submissions(grade: StudentGrade, submission: SubmissionRecord) -> Iterator[ExportHold]:
    """Yield a hold if a notebook that has not been run could replace `submission`."""
    others = (other for other in grade.submissions if other.content.digest not in ("", submission.content.digest))
    if submission.outcome.result and any(other.is_pending for other in others):
        yield ExportHold(HoldReason.PENDING_SUBMISSION, "Another notebook of this student has no result yet.")


def _check_lateness(grade: StudentGrade) -> Iterator[ExportHold]:
    """Yield a hold if there is a late penalty, and it is unknown whether it applies."""
    if not grade.policy.late_penalty_percent or grade.is_lateness_waived or grade.is_late is not None:
        return
    if grade.submitted_at:
        yield ExportHold(HoldReason.NO_DUE_TIME, "There is a late penalty, and no due time.")
    elif grade.extension:
        yield ExportHold(HoldReason.NO_SUBMISSION_TIME, "It has an extension, and no time to compare with it.")
    else:
        cause = "There is a late penalty, and the submission has neither a time nor a late label."
        yield ExportHold(HoldReason.NO_SUBMISSION_TIME, cause)


def _check_time_zone(grade: StudentGrade, submission: SubmissionRecord) -> Iterator[ExportHold]:
    """Yield a hold if a late penalty depends on the zone of a submission time that has none."""
    due = grade.extension or grade.policy.due
    if not (grade.policy.late_penalty_percent and due and grade.submitted_at) or grade.is_lateness_waived:
        return
    if get_platform(submission.hints.platform).has_zoned_times:
        if depends_on_zone(grade.submitted_at, due, EXTREME_ZONES):
            cause = "An earlier version stored its time without the zone, on which its lateness depends."
            yield ExportHold(HoldReason.DROPPED_TIME_ZONE, cause)
    elif depends_on_zone(grade.submitted_at, due, (None, datetime.fromisoformat(due).tzinfo)):
        cause = "Its time has no zone, and is late in only one of this machine's zone and the due time's."
        yield ExportHold(HoldReason.UNKNOWN_PLATFORM_ZONE, cause)


def _check_overrides(grade: StudentGrade, overrides: Mapping[str, GradeEntry]) -> Iterator[ExportHold]:
    """Yield a hold for each override that determines the total, and was entered under other circumstances."""
    for name, entry in overrides.items():
        if not isinstance(entry.value, Points) or not _is_part_of_total(grade, name):
            continue
        if grade.submission and entry.submission_id != grade.submission.submission_id:
            cause = f"An override is in force for {name}, and may have been meant for an earlier submission."
            yield ExportHold(HoldReason.STALE_OVERRIDE, cause)
        max_points = {SCORE: grade.max_score, TOTAL: grade.max_total}.get(name, entry.max_points)
        if max_points != entry.max_points:
            entered = f"{entry.value.points:g} of {entry.max_points:g}"
            cause = f"The {name} was set to {entered}, and the maximum is now {max_points:g}."
            yield ExportHold(HoldReason.CHANGED_MAXIMUM, cause)


def _is_part_of_total(grade: StudentGrade, name: str) -> bool:
    """Return False if the override of `name` is for a voided question, or is superseded by that of a sum."""
    if TOTAL in grade.manual_points:
        return name == TOTAL
    superseded = SCORE in grade.manual_points
    return name == SCORE or any(
        question.name == name and (question.free_response_name or not superseded) for question in grade.questions
    )
