"""Copy submission times from a roster to its submissions, for platforms whose downloads have no times.

Such a roster is called a worksheet, as in Moodle. It has only each student's latest time. The times are therefore
stored with the submissions: otherwise a newer worksheet would make an identical resubmission late.
"""

from collections import defaultdict
from collections.abc import Iterable

from autograder.lms import get_platform
from autograder.store.assignment_settings import load_rosters
from autograder.store.repository import ResultStore
from autograder.store.submissions import SubmissionRecord


def record_worksheet_times(store: ResultStore, submissions: Iterable[SubmissionRecord]) -> None:
    """Add the time in the current worksheet to `submissions`, which are those of the latest download.

    A time that one of the student's submissions already has is skipped: the worksheet predates the download.
    """
    current_groups = _group_by_student(submissions)
    if not current_groups:
        return
    rosters = load_rosters(store)
    entries = {
        (assignment_id, entry.student_id): entry
        for assignment_id, roster in rosters.items()
        for entry in roster.entries
    }
    stored_groups = _group_by_student(store.submissions.values())
    for (assignment_id, student_id), group in current_groups.items():
        entry = entries.get((assignment_id, student_id))
        platform = get_platform(group[0].hints.platform)
        time = platform.find_roster_time(rosters[assignment_id], entry, student_id) if entry else None
        if time is None:
            continue
        text = time.isoformat(" ", "seconds")
        if any(text in stored.timing.times for stored in stored_groups[assignment_id, student_id]):
            continue
        for submission in group:
            submission.add_submission_time(text)
            store.save_submission(submission)


def record_new_worksheet_times(store: ResultStore) -> None:
    """Record the times of a worksheet that came without a download, for each student's most recent batch."""
    submissions = []
    for group in _group_by_student(store.submissions.values()).values():
        latest_batch = max(submission.provenance.batch for submission in group)
        submissions += [submission for submission in group if submission.provenance.batch == latest_batch]
    record_worksheet_times(store, submissions)


def backfill_worksheet_times(store: ResultStore) -> None:
    """Record the times that an earlier release left in the worksheet, where they can describe only one batch."""
    submissions = []
    for group in _group_by_student(store.submissions.values()).values():
        if len({submission.provenance.batch for submission in group}) == 1:
            submissions += [submission for submission in group if not submission.submitted_at]
    record_worksheet_times(store, submissions)


def _group_by_student(submissions: Iterable[SubmissionRecord]) -> dict[tuple[str, str], list[SubmissionRecord]]:
    """Group the `submissions` that a worksheet can describe, and that count under their download's id.

    The keys are the assignment id and that student id.
    """
    groups = defaultdict(list)
    for submission in submissions:
        if (
            get_platform(submission.hints.platform).has_roster_times
            and submission.student_id == submission.submitter_id
        ):
            groups[submission.assignment_id, submission.submitter_id].append(submission)
    return groups
