"""Find the submissions that may belong to a student who appears to have none."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from autograder.file_tree.filename_parsing import split_words
from autograder.gradebook.holds import ExportHold, HoldReason
from autograder.gradebook.student_work import StudentWork
from autograder.lms import PlatformIdentity, Roster, RosterEntry, get_platform
from autograder.store.submissions import SubmissionRecord

MAX_LISTED_FILE_COUNT = 3
CAUSES = {
    HoldReason.UNMATCHED_SUBMISSION: "The 0 for missing work may be wrong, as nobody on the roster matches {files}.",
    HoldReason.UNASSIGNED_SUBMISSION: "The 0 for missing work may be wrong: {files} may be meant for this assignment.",
    HoldReason.GROUP_SUBMISSION: "The 0 for missing work may be wrong: {files} may be from this student's group.",
}


class _Candidate(NamedTuple):
    """A submission that may belong to another student than its present one."""

    reason: HoldReason
    label: str
    student_ids: set[str] | None = None  # Its possible authors. None means anyone on the roster.


def attach_missing_zero_holds(
    works: Sequence[StudentWork], rosters: Mapping[str, Roster], main_assignment_ids: set[str]
) -> None:
    """Set `missing_zero_holds` of each of `works` that has no submission. `works` has no dropped student."""
    missing_by_assignment = defaultdict(list)
    for work in works:
        if work.submission is None and work.policy.missing_zero:
            missing_by_assignment[work.assignment_id].append(work)
    for assignment_id, missing in missing_by_assignment.items():
        submitted = [work for work in works if work.assignment_id == assignment_id and work.submission]
        submitted += [
            replace(makeup, roster_entry=work.roster_entry)
            for work in works
            if work.assignment_id == assignment_id
            for makeup in work.makeups
        ]
        assigned_ids = {assignment_id, *main_assignment_ids}
        unassigned = [work for work in works if work.assignment_id not in assigned_ids and not work.original_lesson]
        candidates = [
            *_find_unowned_submissions(submitted, rosters[assignment_id]),
            *_find_unassigned_submissions(unassigned, submitted, assignment_id, rosters[assignment_id]),
        ]
        for work in missing:
            work.missing_zero_holds = _build_holds(work.student_id, candidates)


def _build_holds(student_id: str, candidates: Sequence[_Candidate]) -> list[ExportHold]:
    labels_by_reason = defaultdict(list)
    for candidate in candidates:
        if candidate.student_ids is None or student_id in candidate.student_ids:
            labels_by_reason[candidate.reason].append(candidate.label)
    holds = []
    for reason, labels in labels_by_reason.items():
        files = ", ".join(labels[:MAX_LISTED_FILE_COUNT])
        if len(labels) > MAX_LISTED_FILE_COUNT:
            files += f" and {len(labels) - MAX_LISTED_FILE_COUNT} more"
        holds.append(ExportHold(reason, CAUSES[reason].format(files=files)))
    return holds


def _find_unowned_submissions(submitted: Sequence[StudentWork], roster: Roster) -> Iterator[_Candidate]:
    """Yield the submissions in `submitted` that match nobody on `roster`, or that may be a group's."""
    groups = _read_groups(roster)
    roster_names = {_normalize_name(entry.name) for entry in roster.entries}
    for work in submitted:
        for submission in {submission.provenance.file: submission for submission in work.submissions}.values():
            if member_ids := groups.get((submission.hints.platform, _normalize_name(submission.hints.name))):
                yield _Candidate(HoldReason.GROUP_SUBMISSION, submission.provenance.file, member_ids)
            elif work.roster_entry is None:
                yield _describe_unmatched(submission)
            elif _has_group_name(submission, work.roster_entry, roster_names):
                yield _Candidate(HoldReason.GROUP_SUBMISSION, submission.provenance.file)


def _find_unassigned_submissions(
    unassigned: Sequence[StudentWork], submitted: Sequence[StudentWork], assignment_id: str, roster: Roster
) -> Iterator[_Candidate]:
    """Yield the unreadable files, and the notebooks of unassigned lessons, that may be for `assignment_id`."""
    assignment_ids = {assignment_id, *(work.assignment_id for work in submitted)}  # With those of its make-ups.
    input_digests = {submission.provenance.input_digest for work in submitted for submission in work.submissions}
    roster_ids = {entry.student_id for entry in roster.entries}
    roster_names = {_normalize_name(entry.name) for entry in roster.entries}
    for work in unassigned:
        for submission in work.submissions:
            if submission.candidate_assignments:
                is_possible = not assignment_ids.isdisjoint(submission.candidate_assignments)
            else:
                is_possible = not submission.assignment_id or submission.provenance.input_digest in input_digests
            if not is_possible:
                continue
            if work.student_id not in roster_ids:
                yield _describe_unmatched(submission)
            elif work.roster_entry and _has_group_name(submission, work.roster_entry, roster_names):
                yield _Candidate(HoldReason.GROUP_SUBMISSION, submission.provenance.file)
            else:
                yield _Candidate(HoldReason.UNASSIGNED_SUBMISSION, submission.provenance.file, {work.student_id})


def _describe_unmatched(submission: SubmissionRecord) -> _Candidate:
    return _Candidate(HoldReason.UNMATCHED_SUBMISSION, f"{submission.provenance.file} (id {submission.student_id})")


def _has_group_name(submission: SubmissionRecord, entry: RosterEntry, roster_names: set[str]) -> bool:
    """Return True if `submission`, which was matched to `entry`, has a name that is probably a group's.

    Some platforms put a group's name where a student's would be, without listing the members. Such a name is not among
    the normalized `roster_names`.
    """
    identity = PlatformIdentity(submission.submitter_id, submission.hints.name)
    may_be_group = bool(entry.name) and get_platform(submission.hints.platform).may_be_group(identity, entry)
    return may_be_group and _normalize_name(identity.name) not in roster_names


def _read_groups(roster: Roster) -> dict[tuple[str, str], set[str]]:
    """Return the student ids of each group that `roster` lists, by platform name and normalized group name."""
    groups = defaultdict(set)
    for group_name, student_ids in get_platform(roster.platform_name).read_groups(roster).items():
        groups[roster.platform_name, _normalize_name(group_name)].update(student_ids)
    return groups


def _normalize_name(name: str) -> str:
    """Return the letters of `name` in sorted order, then its digits: a download may reorder and join its words.

    >>> _normalize_name("Jo Park") == _normalize_name("parkjo"), _normalize_name("T 12") == _normalize_name("T 21")
    (True, False)
    """
    return "".join(sorted("".join(split_words(name)), key=lambda character: "~" if character.isdigit() else character))
