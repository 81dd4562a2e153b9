"""Indexes over stored submissions, so that the cost of ingesting a file does not grow with the class size."""

from collections import defaultdict
from collections.abc import Hashable
from typing import TypeVar

from autograder.collect.submitted_file import IdentityHints
from autograder.store.submissions import SubmissionRecord

K = TypeVar("K", bound=Hashable)
Index = defaultdict[K, list[SubmissionRecord]]


class SubmissionIndex:
    """Lists of submissions by the values that they had when `add_submission` was called.

    Entries are never removed, so a caller that needs the present value of a field compares it again. Most keys
    include the content digest, and stay selective even if the whole class submits the same notebook.
    """

    def __init__(self) -> None:
        self.by_path: Index[str] = defaultdict(list)
        self.by_parent_directory: Index[str] = defaultdict(list)
        self.by_assignment_and_submitter: Index[tuple[str, str]] = defaultdict(list)
        self.by_assignment_seed_and_name: Index[tuple[str, str, str]] = defaultdict(list)
        self.by_digest: Index[str] = defaultdict(list)
        self.by_digest_and_file: Index[tuple[str, str]] = defaultdict(list)
        self.by_digest_and_inode: Index[tuple[str, str]] = defaultdict(list)
        self.by_digest_and_student: Index[tuple[str, str]] = defaultdict(list)
        self.by_digest_and_name_collision: Index[tuple[str, str]] = defaultdict(list)
        self.unmatched_by_digest: Index[str] = defaultdict(list)
        self.qualified_hints_by_submitter: dict[str, IdentityHints] = {}  # Only hints with a `directory`.

    def add_submission(self, submission: SubmissionRecord, *, is_unmatched: bool) -> None:
        """Index `submission`. `is_unmatched` says that its assignment has a roster without its student."""
        assignment_id, hints, provenance = submission.assignment_id, submission.hints, submission.provenance
        digest = submission.content.digest
        self.by_path[provenance.path].append(submission)
        self.by_parent_directory[provenance.parent_directory].append(submission)
        self.by_assignment_and_submitter[assignment_id, submission.submitter_id].append(submission)
        self.by_assignment_seed_and_name[assignment_id, submission.anonymous_id_seed, hints.name].append(submission)
        self.by_digest[digest].append(submission)
        self.by_digest_and_file[digest, provenance.file].append(submission)
        self.by_digest_and_inode[digest, provenance.inode].append(submission)
        self.by_digest_and_student[digest, submission.student_id].append(submission)
        self.by_digest_and_name_collision[digest, submission.attribution.name_collision].append(submission)
        if is_unmatched:
            self.unmatched_by_digest[digest].append(submission)
        if hints.directory is not None:
            self.qualified_hints_by_submitter[submission.submitter_id] = hints
