"""Select which of a student's submissions for one assignment determines the grade."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from autograder.autograde.ranking import compute_ranking_points
from autograder.store.submissions import WRONG_ASSIGNMENT, SubmissionRecord, parse_timestamp

# Orders submissions from oldest to newest: the timestamp, the late label and the batch.
Recency = tuple[float, bool, int]


def select_submission(submissions: Sequence[SubmissionRecord]) -> tuple[SubmissionRecord, list[str]]:
    """Return the one of `submissions` that counts, and review notes about the others.

    The latest notebook that is not blank counts, and `_break_tie` breaks a tie. If the student reverted to it from
    another notebook, the result is a copy whose `submitted_at` is the time of that resubmission.
    """
    recency = _compute_recency(submissions)
    deferred = _find_deferred_notebooks(submissions)
    notebooks = [submission for submission in submissions if submission.is_notebook and submission not in deferred]
    attempted = [notebook for notebook in notebooks if not notebook.is_blank]
    with_choices = [notebook for notebook in notebooks if _get_ranking_points(notebook) > 0]
    candidates = attempted or with_choices or notebooks or submissions
    latest = max(recency[candidate] for candidate in candidates)
    selected = _break_tie([candidate for candidate in candidates if recency[candidate] == latest])

    review_notes = []
    for other in sorted(submissions, key=get_storage_order):
        is_duplicate = other.is_notebook and other.content.digest == selected.content.digest
        if other is selected or is_duplicate:
            continue
        if note := _describe_unselected(other, selected, recency, is_deferred=other in deferred):
            review_notes.append(note)

    if len(selected.timing.times) > 1:
        selected = replace(selected, timing=replace(selected.timing, times=_find_effective_times(selected, candidates)))
    return selected, review_notes


def get_storage_order(submission: SubmissionRecord) -> tuple[int, str, str]:
    """Return a sort key that depends only on the fields of `submission`, and not on when it was last saved."""
    return submission.provenance.batch, submission.provenance.file, submission.submission_id


def _compute_recency(submissions: Sequence[SubmissionRecord]) -> dict[SubmissionRecord, Recency]:
    """Return the sort key of each of `submissions`. Times and late labels are used only if all have them."""
    has_times = _have_comparable_times(submissions)
    has_late_labels = all(submission.timing.is_late is not None for submission in submissions)
    return {
        submission: (
            parse_timestamp(submission.timing.times[-1]) if has_times else 0.0,
            has_late_labels and bool(submission.timing.is_late),
            submission.provenance.batch,
        )
        for submission in submissions
    }


def _have_comparable_times(submissions: Sequence[SubmissionRecord]) -> bool:
    """Return True if each of `submissions` has a time, and either all or none of the latest times have a zone."""
    if not all(submission.timing.times for submission in submissions):
        return False
    latest_times = [datetime.fromisoformat(submission.timing.times[-1]) for submission in submissions]
    return len({time.tzinfo is None for time in latest_times}) == 1


def _find_deferred_notebooks(submissions: Sequence[SubmissionRecord]) -> list[SubmissionRecord]:
    """Return the pending notebooks that are newer than a result. That result counts until they are executed."""
    graded_batches = [submission.provenance.batch for submission in submissions if submission.outcome.result]
    first_graded_batch = min(graded_batches, default=math.inf)
    return [
        submission
        for submission in submissions
        if submission.is_notebook and submission.is_pending and submission.provenance.batch > first_graded_batch
    ]


def _describe_unselected(
    other: SubmissionRecord, selected: SubmissionRecord, recency: dict[SubmissionRecord, Recency], *, is_deferred: bool
) -> str | None:
    """Return the review note about `other`, or None if the instructor need not know that `selected` replaced it."""
    has_same_name = other.provenance.file == selected.provenance.file
    file = other.provenance.path if has_same_name else other.provenance.file
    result, selected_result = other.outcome.result, selected.outcome.result
    if is_deferred:
        return f"A later notebook, {file}, has yet to be run. Grade again."
    if other.is_notebook and not other.is_blank and other.provenance.location != selected.provenance.location:
        score_clause = f", which scores {result.points:g}" if result else ""
        return f"Several notebooks: {file}{score_clause}, was set aside."
    if result and selected_result and result.points > selected_result.points:
        return f"Several notebooks: an earlier version of this file scored {result.points:g}."
    if other.is_blank and recency[other] > recency[selected]:
        earned = "only multiple-choice points" if result and result.points else "nothing"
        return f"A later notebook, {file}, earns {earned} and was set aside."
    is_unreadable = not other.is_notebook and other.outcome.status != WRONG_ASSIGNMENT
    if selected.is_notebook and is_unreadable and recency[other] >= recency[selected]:
        return f"Also submitted {file}: {other.error_text}"
    return None


def _get_ranking_points(submission: SubmissionRecord) -> float:
    outcome = submission.outcome
    return compute_ranking_points(outcome.result, outcome.choice_names or ()) if outcome.result else -1


def _break_tie(submissions: Sequence[SubmissionRecord]) -> SubmissionRecord:
    """Return the best of `submissions`, which were submitted together, whichever options are correct.

    If an earlier release graded any of them, the actual scores decide as they did then, so no final grade changes.
    """
    use_actual_points = any(
        submission.outcome.result and submission.outcome.choice_names is None for submission in submissions
    )

    def get_rank(submission: SubmissionRecord) -> tuple[bool, float, int, str]:
        result = submission.outcome.result
        points = result.points if result and use_actual_points else _get_ranking_points(submission)
        # A pending notebook ranks first, since the best score is unknown until it has been executed.
        return submission.is_pending, points, len(submission.free_response_text), submission.submission_id

    return max(submissions, key=get_rank)


def _find_effective_times(selected: SubmissionRecord, candidates: Sequence[SubmissionRecord]) -> tuple[str, ...]:
    """Return the times of `selected` since another of `candidates` last superseded it, or else its last time."""
    times = selected.timing.times
    superseded_at = -math.inf
    for other in candidates:
        if other.content.digest == selected.content.digest:
            continue
        for time in other.timing.times:
            if time not in times or _break_tie([selected, other]) is other:
                superseded_at = max(superseded_at, parse_timestamp(time))
    return tuple(time for time in times if parse_timestamp(time) > superseded_at) or times[-1:]
