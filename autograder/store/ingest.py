"""Add the files that `collect_files` found to the store, and merge them with the submissions of earlier runs."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePosixPath

from autograder.autograde.assignment_detection import LessonIdentifiers, detect_assignment_lazily, has_assignment_id
from autograder.collect.submitted_file import IdentityHints, SubmittedFile
from autograder.course.discovery import Course
from autograder.course.lesson import AuthorError
from autograder.errors import ReglabError
from autograder.labkit.i18n import create_message
from autograder.labkit.notebook.errors import SubmissionError
from autograder.labkit.notebook.reader import NotebookCell
from autograder.serialization import compute_digest
from autograder.store.identity import StudentResolver, assign_roster
from autograder.store.lesson_snapshot import LessonSnapshot
from autograder.store.repository import ResultStore
from autograder.store.settings import DEFAULT_ROSTER_KEY
from autograder.store.submission_index import SubmissionIndex
from autograder.store.submission_matching import SubmissionMatcher, is_renamed, read_inode
from autograder.store.submissions import (
    UNKNOWN_ASSIGNMENT,
    WRONG_ASSIGNMENT,
    Attribution,
    ExecutionOutcome,
    FileProvenance,
    SubmissionContent,
    SubmissionRecord,
    SubmissionTiming,
    compute_content_digest,
    find_main_assignments,
)
from autograder.store.worksheet_times import backfill_worksheet_times, record_worksheet_times


@dataclass
class SubmissionIngester:
    """Stores one batch of files. Create it, and call `ingest_files` once. It does not commit."""

    store: ResultStore
    course: Course
    input_paths: Sequence[Path]
    on_new_notebook: Callable[[], None]  # This lets the caller start workers during ingestion.
    roster_file: str | None = None  # The result of `copy_roster`, if the command has `--roster`.
    selected_assignment_id: str | None = None  # From `--assignment`. A notebook of any other is stored as an error.
    is_simulated: bool = False  # True if the demo wrote the files.
    force_rename: bool = False  # With `--student-from`: a stored file moves to the student whom it now names.

    def __post_init__(self) -> None:
        self._input_digest = compute_digest(sorted(str(path.resolve()) for path in self.input_paths))
        self._batch = self.store.settings.batch_count + 1
        self._assignment_ids = sorted({*self.course.ids, *self.store.lessons})
        self._bundled_ids = sorted(set(self.course.bundled_ids) - set(self._assignment_ids))
        self._get_identifiers = cache(self._load_identifiers)
        self._resolver = StudentResolver(self.store)
        self._previous = list(self.store.submissions.values())  # The submissions of earlier batches.
        self._seen: dict[str, SubmissionRecord] = {}  # Those that the files of this batch created or matched, by id.
        self._index = SubmissionIndex()
        for submission in self._previous:
            self._index_submission(submission)
        is_single_file_input = len(self.input_paths) == 1 and self.input_paths[0].is_file()
        self._matcher = SubmissionMatcher(self.store.submissions, self._index, self._seen, is_single_file_input)

    def ingest_files(self, files: Iterable[SubmittedFile]) -> Counter[str]:
        """Store `files`, and return the number of distinct submissions among them for each assignment id."""
        backfill_worksheet_times(self.store)
        unreadable: list[tuple[SubmittedFile, SubmissionError]] = []
        colliding: list[tuple[SubmittedFile, str]] = []
        for file in files:
            assignment_or_error = file.error or self._detect_assignment(file)
            if isinstance(assignment_or_error, SubmissionError):
                unreadable.append((replace(file, cells=()), assignment_or_error))
            elif not self._store_notebook(file, self._get_hints(file), assignment_or_error):
                colliding.append((file, assignment_or_error))
        for file, assignment_id in colliding:
            self._store_colliding_notebook(file, assignment_id)
        if not self._seen and not unreadable:
            raise ReglabError("No submissions were found there.")
        self._store_unreadable_files(unreadable)
        self._delete_superseded_errors()
        self.store.settings.record_batch(self._batch)

        counts = Counter(submission.assignment_id for submission in self._seen.values() if submission.assignment_id)
        if self.roster_file:
            # A stray notebook of an earlier assignment must not replace that assignment's roster.
            assign_roster(self.store, self.roster_file, find_main_assignments(counts))
        record_worksheet_times(self.store, self._seen.values())
        return counts

    # Creating records

    def _load_identifiers(self, assignment_id: str) -> LessonIdentifiers | None:
        """Return those of the stored snapshot, or else of the course's master. Return None if that is invalid."""
        if snapshot := self.store.lessons.get(assignment_id):
            return snapshot.identifiers
        try:
            return LessonSnapshot.from_lesson(self.course.get_lesson(assignment_id), is_bundled=False).identifiers
        except AuthorError:  # A draft must not block the other lessons.
            return None

    def _detect_assignment(self, file: SubmittedFile) -> str | SubmissionError:
        """Return the id of the assignment of the notebook `file`, or the reason why it cannot be graded."""
        if identical := self._index.by_digest[compute_content_digest(file.cells)]:
            assignment_id: str | None = identical[0].assignment_id
        else:
            candidate_ids = [*self._assignment_ids, *self._find_bundled_ids(file)]
            assignment_id = detect_assignment_lazily(candidate_ids, self._get_identifiers, file.cells)
        if not assignment_id:
            return SubmissionError(UNKNOWN_ASSIGNMENT, create_message("file.unknown-assignment"))
        if self.selected_assignment_id and assignment_id != self.selected_assignment_id:
            message = create_message(
                "file.wrong-assignment", other=assignment_id, assignment=self.selected_assignment_id
            )
            return SubmissionError(WRONG_ASSIGNMENT, message)
        return assignment_id

    def _find_bundled_ids(self, file: SubmittedFile) -> Iterator[str]:
        """Yield the bundled lessons that `file` names, except one that the course has a copy of, with its title."""
        for bundled_id in self._bundled_ids:
            if any(has_assignment_id(cell.code, bundled_id) for cell in file.cells):
                bundled_lesson = self._get_identifiers(bundled_id)
                own_lessons = filter(None, map(self._get_identifiers, self._assignment_ids))
                if bundled_lesson and all(lesson.title != bundled_lesson.title for lesson in own_lessons):
                    yield bundled_id

    def _get_hints(self, file: SubmittedFile) -> IdentityHints:
        """Return the hints of `file`.

        For a path that was stored before, collection repeats the stored submitter id. If that is a qualified id, the
        stored hints supply its fields.
        """
        hints = file.hints
        if stored := self._index.qualified_hints_by_submitter.get(hints.claimed_id):
            return replace(
                hints, claimed_id=stored.claimed_id, directory=stored.directory, collision_count=stored.collision_count
            )
        return hints

    def _create_record(
        self, file: SubmittedFile, hints: IdentityHints, assignment_id: str, digest: str
    ) -> tuple[SubmissionRecord, bool]:
        """Return an unsaved record of `file` without content, and whether `hints` match a roster entry.

        `digest` distinguishes the submission id from those of the submitter's other files.
        """
        self._ensure_roster(assignment_id)
        resolution = self._resolver.resolve_hints(hints, assignment_id)
        times = (file.submitted_at.isoformat(" ", "seconds"),) if file.submitted_at else ()
        record = SubmissionRecord(
            submission_id=compute_digest(hints.display_id.render(), hints.name, digest),
            assignment_id=assignment_id,
            hints=hints,
            attribution=Attribution(resolution.display_id.render(), resolution.display_id, hints.display_id),
            provenance=FileProvenance(
                file=file.file,
                path=file.path,
                parent_directory=file.parent_directory,
                input_digest=self._input_digest,
                batch=self._batch,
                inode=read_inode(file.path),
                is_simulated=self.is_simulated,
            ),
            timing=SubmissionTiming(times, file.is_late),
        )
        return record, resolution.is_on_roster

    def _ensure_roster(self, assignment_id: str) -> None:
        """If `assignment_id` has no roster yet, give it that of this run, or else the latest one."""
        roster_files = self.store.settings.rosters
        roster_file = self.roster_file or roster_files.get(DEFAULT_ROSTER_KEY)
        if roster_file and assignment_id not in roster_files:
            assign_roster(self.store, roster_file, [assignment_id])
            self._resolver = StudentResolver(self.store)

    def _index_submission(self, submission: SubmissionRecord) -> None:
        self._index.add_submission(submission, is_unmatched=self._resolver.is_unmatched(submission))

    # Notebooks

    def _store_notebook(
        self, file: SubmittedFile, hints: IdentityHints, assignment_id: str, name_collision: str = ""
    ) -> bool:
        """Store the notebook `file`, or update the submission that it duplicates.

        Return False, and store nothing, if the id in `hints` may be another student's. `name_collision` is the id
        that `hints` had before they were qualified, if they were.
        """
        digest = compute_content_digest(file.cells)
        incoming, is_on_roster = self._create_record(file, hints, assignment_id, digest)
        incoming.content = SubmissionContent(digest if file.cells else "", _compute_output_digest(file.cells))
        incoming.attribution = replace(incoming.attribution, name_collision=name_collision)

        same_file = self._matcher.find_same_file(incoming, is_on_roster=is_on_roster)
        if same_file and is_renamed(same_file, incoming, is_forced=self.force_rename):
            if self._matcher.has_name_collision(incoming, is_on_roster=is_on_roster, excluding=same_file):
                return False
            self._apply_rename(same_file, incoming)
        if original := same_file or self._matcher.find_original(incoming):
            self._merge_duplicate(original, incoming, file.cells)
            return True

        if reassigned := self._matcher.find_reassigned_version(incoming, is_on_roster=is_on_roster):
            student = self.store.get_student(reassigned)
            incoming.attribution = replace(
                incoming.attribution,
                student_id=student.student_id,
                initial_id=student.display_id,
                is_manually_assigned=True,
            )
        elif self._matcher.has_name_collision(incoming, is_on_roster=is_on_roster):
            return False
        self._add_notebook(incoming, file.cells)
        return True

    def _store_colliding_notebook(self, file: SubmittedFile, assignment_id: str) -> None:
        """Store `file`, which `_store_notebook` refused, under an id that its directory qualifies if necessary."""
        hints = self._get_hints(file)
        # Since the first attempt, a classmate's unchanged file may have shown that this directory was graded before.
        if self._store_notebook(file, hints, assignment_id):
            return
        colliding_id = hints.display_id.render()
        directory = PurePosixPath(file.parent_directory).name
        hints = replace(hints, claimed_id=colliding_id, directory=directory, collision_count=0)
        while not self._store_notebook(file, hints, assignment_id, name_collision=colliding_id):
            hints = replace(hints, collision_count=hints.collision_count + 1)

    def _add_notebook(self, incoming: SubmissionRecord, cells: Sequence[NotebookCell]) -> None:
        """Save `incoming` as a new submission."""
        self.on_new_notebook()
        # A submission that was moved to another student keeps its id and its response ids, so these must differ.
        while incoming.submission_id in self.store.submissions:
            incoming.submission_id = compute_digest(incoming.submission_id)
        while self._is_seed_in_use(incoming):
            seed = incoming.attribution.anonymous_id_seed
            seed = replace(seed, collision_count=seed.collision_count + 1)
            incoming.attribution = replace(incoming.attribution, anonymous_id_seed=seed)
        self.store.save_submission(incoming, cells)
        self._index_submission(incoming)
        self._seen[incoming.submission_id] = incoming

    def _is_seed_in_use(self, incoming: SubmissionRecord) -> bool:
        """Return True if another student's response ids have the same inputs as those of `incoming`."""
        key = incoming.assignment_id, incoming.anonymous_id_seed, incoming.hints.name
        return any(stored.student_id != incoming.student_id for stored in self._index.by_assignment_seed_and_name[key])

    def _apply_rename(self, stored: SubmissionRecord, incoming: SubmissionRecord) -> None:
        """Move `stored` to the student whom the new file name in `incoming` identifies."""
        stored.hints = replace(
            incoming.hints, name=stored.hints.name, aliases=stored.hints.aliases, platform=stored.hints.platform
        )
        stored.attribution = replace(stored.attribution, name_collision=incoming.attribution.name_collision)
        self.store.move_submission(stored, incoming.attribution.initial_id)
        self._index_submission(stored)

    def _merge_duplicate(
        self, stored: SubmissionRecord, incoming: SubmissionRecord, cells: Sequence[NotebookCell]
    ) -> None:
        """Update `stored` with the location, outputs and time of `incoming`, which has the same source in `cells`."""
        before = replace(stored)
        # A duplicate is not a newer submission, unless it has overwritten one: then the student has reverted to it.
        is_reversion = self._matcher.has_newer_version(stored, incoming.provenance.path)
        batch = self._batch if is_reversion else stored.provenance.batch
        if not stored.is_blank:
            directories = stored.provenance.parent_directory, incoming.provenance.parent_directory
            self._matcher.equivalent_directories.add(directories)

        if stored.submission_id not in self._seen:  # Of several copies in one batch, the first is recorded.
            self._seen[stored.submission_id] = stored
            stored.provenance = replace(incoming.provenance, is_simulated=stored.provenance.is_simulated)
            stored.hints = replace(stored.hints, aliases=incoming.hints.aliases or stored.hints.aliases)
            stored.content = replace(stored.content, output_digest=incoming.content.output_digest)
        stored.provenance = replace(stored.provenance, batch=batch)
        stored.timing = _merge_timing(stored.timing, incoming.timing)

        if vars(stored) != vars(before):
            has_new_outputs = stored.content.output_digest != before.content.output_digest
            self.store.save_submission(stored, cells if has_new_outputs else ())

    # Files that cannot be graded

    def _store_unreadable_files(self, unreadable: Sequence[tuple[SubmittedFile, SubmissionError]]) -> None:
        """Store each file of `unreadable` with its error, under the assignments that it may be for."""
        batch_counts = Counter(submission.assignment_id for submission in self._seen.values())
        counts_by_directory: dict[str, Counter[str]] = defaultdict(Counter)
        for submission in self._seen.values():
            counts_by_directory[submission.provenance.parent_directory][submission.assignment_id] += 1
        submitted_assignments: dict[str, set[str]] = defaultdict(set)
        for submission in self._seen.values() or self._previous:
            if submission.is_notebook:
                submitted_assignments[submission.submitter_id].add(submission.assignment_id)

        for file, error in unreadable:
            neighbor_counts = counts_by_directory.get(file.parent_directory) or batch_counts
            submitted = submitted_assignments[file.hints.claimed_id]
            candidates = self._find_candidate_assignments(file, error, neighbor_counts, submitted)
            self._store_unreadable_file(file, error, candidates)

    def _find_candidate_assignments(
        self, file: SubmittedFile, error: SubmissionError, neighbor_counts: Counter[str], submitted: set[str]
    ) -> list[str]:
        """Return the ids of the assignments that the unreadable `file` may be for.

        `neighbor_counts` counts the notebooks that came with it by assignment. `submitted` are the assignments for
        which its submitter has a notebook.
        """
        if self.selected_assignment_id:
            return [self.selected_assignment_id]
        if neighbor_counts:
            main_assignments = find_main_assignments(neighbor_counts)
            return [candidate for candidate in main_assignments if candidate not in submitted] or main_assignments[:1]
        # No file of this batch is readable, as when it is a single late file.
        for stored in self._index.by_path[file.path]:
            if stored.outcome.status == error.status:
                return stored.candidate_assignments
        expected_ids = self.store.lessons.keys() - self.store.settings.original_ids.keys()  # Nobody owes a make-up.
        return sorted(expected_ids - submitted or submitted)

    def _store_unreadable_file(self, file: SubmittedFile, error: SubmissionError, candidates: list[str]) -> None:
        assignment_id = candidates[0] if len(candidates) == 1 else ""
        digest = compute_digest(file.file, error.status, assignment_id)
        incoming, _ = self._create_record(file, self._get_hints(file), assignment_id, digest)
        incoming.outcome = ExecutionOutcome(error.status, error.detail)
        incoming.candidate_assignments = candidates
        if incoming.submission_id not in self.store.submissions:
            self.store.save_submission(incoming)
        self._seen[incoming.submission_id] = self.store.submissions[incoming.submission_id]

    def _delete_superseded_errors(self) -> None:
        """Delete the record of each earlier unreadable file that a file of this batch replaces."""
        assignments_with_notebooks = {
            submission.assignment_id for submission in self.store.submissions.values() if submission.is_notebook
        }
        seen_by_student, seen_by_path = defaultdict(list), defaultdict(list)
        for submission in self._seen.values():
            seen_by_student[submission.student_id].append(submission)
            seen_by_path[submission.provenance.path].append(submission)
        for stored in self._previous:
            if stored.is_notebook or stored.submission_id in self._seen:
                continue
            same_path = seen_by_path[stored.provenance.path]
            # The same file was stored before under an assignment that was unknown or wrongly named.
            is_reclassified = bool(same_path) and stored.assignment_id not in assignments_with_notebooks
            related = [*seen_by_student[stored.student_id], *same_path]
            if is_reclassified or any(self._is_replacement(submission, stored) for submission in related):
                self.store.delete_submission(stored)

    def _is_replacement(self, submission: SubmissionRecord, unreadable: SubmissionRecord) -> bool:
        """Return True if `submission`, of the same student or path, replaces the earlier `unreadable` file."""
        candidates = unreadable.candidate_assignments
        if candidates and submission.assignment_id not in candidates:
            return False
        has_same_input = submission.provenance.input_digest == unreadable.provenance.input_digest
        is_new_notebook = submission.is_notebook and submission.provenance.batch == self._batch
        return has_same_input or is_new_notebook


def _compute_output_digest(cells: Sequence[NotebookCell]) -> str:
    outputs = "\0".join(cell.output + "".join(cell.images) for cell in cells)
    return hashlib.sha256(outputs.encode()).hexdigest()[:32]


def _merge_timing(stored: SubmissionTiming, incoming: SubmissionTiming) -> SubmissionTiming:
    """Return the times of both. The result is late only if each of the two that has a label is late."""
    for time in incoming.times:
        stored = stored.add_time(time)
    labels = [is_late for is_late in (stored.is_late, incoming.is_late) if is_late is not None]
    return replace(stored, is_late=all(labels) if labels else None)
