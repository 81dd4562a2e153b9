"""Relate an incoming file to the stored submissions: the same file, a copy, a new version, or a name collision."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from autograder.file_tree.filename_parsing import contains_id
from autograder.store.submission_index import SubmissionIndex
from autograder.store.submissions import SubmissionRecord

BARE_ID = re.compile(r"[A-Za-z]?\d+")  # Such as 20300001 or s12.


@dataclass
class SubmissionMatcher:
    """Queries about an `incoming` record, which is not stored yet. None of them modifies a record.

    The parameter `is_on_roster` says whether the hints of `incoming` match an entry of its assignment's roster.
    """

    submissions: Mapping[str, SubmissionRecord]  # The stored ones, by id.
    index: SubmissionIndex
    seen_ids: Container[str]  # Of the stored submissions that a file of this run has already matched.
    is_single_file_input: bool  # True if the only input path is a file.
    # Pairs of an earlier and a present directory that a shared notebook shows to be two downloads of one class.
    equivalent_directories: set[tuple[str, str]] = field(default_factory=set)

    def find_same_file(self, incoming: SubmissionRecord, *, is_on_roster: bool) -> SubmissionRecord | None:
        """Return the submission that was read from the same file, which may have been moved or renamed since."""
        if incoming.hints.platform:
            return None
        digest, provenance = incoming.content.digest, incoming.provenance
        unmoved = (stored for stored in self.index.by_path[provenance.path] if stored.content.digest == digest)
        candidates = []
        if provenance.inode:
            candidates.append(self.index.by_digest_and_inode[digest, provenance.inode])
        if incoming.hints.claimed_id in provenance.file:
            # The relative path names the student, and it survives a move of the directory or zip above it.
            candidates.append(self.index.by_digest_and_file[digest, provenance.file])
        if is_on_roster:
            # The instructor may have corrected the file name to match the roster.
            candidates.append(self.index.unmatched_by_digest[digest])
        moved = (
            stored
            for stored in chain(*candidates)
            if stored.submission_id not in self.seen_ids and _is_removed(stored.provenance.path, provenance.path)
        )
        return next((stored for stored in chain(unmoved, moved) if stored.submission_id not in self.seen_ids), None)

    def find_original(self, incoming: SubmissionRecord) -> SubmissionRecord | None:
        """Return the same student's submission with the same cells, from another file or an earlier download."""
        stored = self.submissions.get(incoming.submission_id)
        if stored and (
            stored.attribution.is_manually_assigned
            or stored.hints.platform
            or stored.hints.path_components == incoming.hints.path_components
        ):
            return stored
        digest, student_id = incoming.content.digest, incoming.student_id
        indexed = self.index.by_digest_and_student[digest, student_id]
        same_student = (stored for stored in indexed if stored.student_id == student_id)
        qualified = self.index.by_digest_and_name_collision[digest, incoming.submitter_id]
        return next(chain(same_student, qualified), None)

    def find_reassigned_version(self, incoming: SubmissionRecord, *, is_on_roster: bool) -> SubmissionRecord | None:
        """Return an earlier version of the file that was moved with `--give`, unless `incoming` names a student."""
        if incoming.hints.platform or is_on_roster or _contains_id(incoming):
            return None
        for stored in self.index.by_path[incoming.provenance.path]:
            if stored.assignment_id == incoming.assignment_id and stored.attribution.is_manually_assigned:
                return stored
        return None

    def has_newer_version(self, stored: SubmissionRecord, path: str) -> bool:
        """Return True if a later batch read another notebook of the student of `stored` from `path`."""
        return any(
            other.is_notebook
            and (other.assignment_id, other.student_id) == (stored.assignment_id, stored.student_id)
            and other.provenance.batch > stored.provenance.batch
            for other in self.index.by_path[path]
        )

    def has_name_collision(
        self, incoming: SubmissionRecord, *, is_on_roster: bool, excluding: SubmissionRecord | None = None
    ) -> bool:
        """Return True if a notebook in another directory has the submitter id of `incoming`, and may be another's.

        The stored submission `excluding` is ignored.
        """
        if incoming.hints.platform or is_on_roster:
            return False
        submitter_id = incoming.submitter_id
        same_id = [
            stored
            for stored in self.index.by_assignment_and_submitter[incoming.assignment_id, submitter_id]
            if stored.is_notebook and stored.submitter_id == submitter_id and stored is not excluding
        ]
        if not same_id or any(stored.provenance.path == incoming.provenance.path for stored in same_id):
            return False
        directories = {stored.provenance.parent_directory for stored in same_id}
        directory = incoming.provenance.parent_directory
        if directory in directories or any((other, directory) in self.equivalent_directories for other in directories):
            return False
        return not self._has_unique_id(incoming, directories)

    def _has_unique_id(self, incoming: SubmissionRecord, directories: set[str]) -> bool:
        """Return True if the submitter id of `incoming`, which also occurs in `directories`, is one student's."""
        hints = incoming.hints
        is_single_file = self.is_single_file_input and "/" not in incoming.provenance.file
        has_digit = any(map(str.isdigit, incoming.submitter_id))
        if not (_contains_id(incoming) or (is_single_file and has_digit)):
            return False
        if hints.directory is None and BARE_ID.fullmatch(hints.claimed_id):
            return True
        # Many students name a file `hw1` or `stat301`, but not within one directory.
        neighbors = (stored for directory in directories for stored in self.index.by_parent_directory[directory])
        return any(stored.submitter_id != incoming.submitter_id for stored in neighbors)


def is_renamed(stored: SubmissionRecord, incoming: SubmissionRecord, *, is_forced: bool) -> bool:
    """Return True if `incoming`, which is the same file as `stored`, names another student, who should get it.

    Unless `is_forced`, that requires a change of the file's path other than a move of a directory above it.
    """
    has_same_ids = (stored.submitter_id, stored.student_id) == (incoming.submitter_id, incoming.student_id)
    if stored.attribution.is_manually_assigned or has_same_ids:
        return False
    stored_id = stored.hints.display_id
    if stored_id.directory is not None and replace(stored_id, directory=None) == incoming.hints.display_id:
        return False  # It was qualified after a name collision, and it stays qualified.
    file = incoming.provenance.file
    is_only_moved = stored.provenance.file == file and incoming.submitter_id in file
    return is_forced or (stored.provenance.path != incoming.provenance.path and not is_only_moved)


def read_inode(path: str) -> str:
    """Return the inode number and modification time of `path`, or "" if it is absent or inside an archive."""
    try:
        status = Path(path).stat()
    except OSError:
        return ""
    return f"{status.st_ino} {status.st_mtime_ns}"


def _contains_id(submission: SubmissionRecord) -> bool:
    return contains_id(submission.hints.claimed_id) or contains_id(submission.hints.directory or "")


def _is_removed(old_path: str, new_path: str) -> bool:
    """Return True if `old_path` no longer exists. A file in a zip is also removed if `new_path` is in that zip."""
    if ".zip/" not in old_path:
        return not read_inode(old_path)
    archive_path = old_path.partition(".zip/")[0] + ".zip"
    return new_path.startswith(f"{archive_path}/") or not read_inode(archive_path)
