"""One batch of `grade`: collect the submissions, snapshot their lessons, and execute the notebooks that need it."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

from autograder.autograde.grader import AutograderSpec
from autograder.course.discovery import Course, find_id, match_ids
from autograder.errors import ReglabError
from autograder.labkit.execution.protocol import RunnerError
from autograder.pipeline.collection import collect_submissions
from autograder.pipeline.execution import (
    describe_environment,
    execute_submissions,
    needs_execution,
    record_grader_error,
    save_execution,
)
from autograder.pipeline.options import GradeOptions
from autograder.pipeline.progress import NO_PROGRESS, ProgressReporter
from autograder.pipeline.settings import apply_column_and_policy, apply_roster, apply_stored_makeup
from autograder.sandbox.runner import SandboxRunner
from autograder.store.connection import LockedStore
from autograder.store.identity import assign_roster
from autograder.store.lesson_snapshot import LessonSnapshot
from autograder.store.makeup_settings import infer_makeup_id, set_original
from autograder.store.settings import DEFAULT_ROSTER_KEY
from autograder.store.submissions import SubmissionRecord, find_main_assignments

logger = logging.getLogger(__name__)


class GradingBatch:
    """Grades submissions into `store`, with the lessons of `course` and the workers of `runner`.

    The store keeps a snapshot of each lesson from its first use, so that editing a master changes no grade. Its
    lock is released during every slow step but the ingestion, so that the web app can store edits.
    """

    def __init__(
        self, store: LockedStore, course: Course, runner: SandboxRunner, progress: ProgressReporter = NO_PROGRESS
    ) -> None:
        self._store = store
        self._course = course
        self._runner = runner
        self._progress = progress

    def grade_inputs(self, options: GradeOptions) -> int:
        """Store the submissions in `options.input_paths`, and execute every stored one that needs it.

        Returns the number of notebooks executed. Results are committed as they arrive, so a killed run resumes.
        """
        assignment_ids = self._store_inputs(options)
        outdated_ids = []
        for assignment_id in assignment_ids:
            if not self._store.has_spec(assignment_id):
                # The spec is expensive, and is built only when a notebook of the lesson is executed.
                self._store.save_lesson(self._create_snapshot(assignment_id))
            elif options.update_lessons:
                self._validate_update(assignment_id)
                outdated_ids.append(assignment_id)
            elif self._has_master_changed(assignment_id):
                logger.warning(
                    "The course's %s has changed. This directory keeps its own version, "
                    "unless you pass --update-lesson.",
                    assignment_id,
                )
        executed_count = sum(map(self._update_lesson, outdated_ids))
        submissions = list(self._store.submissions.values())
        with self._store.release_lock():  # `needs_execution` may install Colab's libraries.
            pending = [submission for submission in submissions if needs_execution(submission, self._runner)]
        if pending:
            executed_count += sum(
                1 for _ in self._progress.track_submissions(self._grade_pending(pending), len(pending))
            )
        self._store.commit()
        return executed_count

    def _store_inputs(self, options: GradeOptions) -> list[str]:
        """Store the submissions and the settings in `options`, and return the ids of the assignments they concern."""
        store = self._store
        selected_id = self._resolve_id(options.assignment) if options.assignment else None
        original_id = options.counts_as and self._resolve_id(options.counts_as)
        if options.input_paths:
            counts = collect_submissions(store, self._course, options, selected_id, self._runner.start_workers)
            assignment_ids = sorted(counts)
            target_ids = find_main_assignments(counts)
            if original_id is not None:
                makeup_id = selected_id or infer_makeup_id(store, counts, original_id)
                self._store_makeup(makeup_id, original_id)
                target_ids = [makeup_id]
            apply_column_and_policy(store, options, target_ids)
        else:
            assignment_ids = [selected_id] if selected_id else list(store.lessons)
            if original_id is not None:
                apply_stored_makeup(store, selected_id, original_id)
            if options.roster:
                apply_roster(store, options.roster, assignment_ids)
            apply_column_and_policy(store, options, assignment_ids)
        store.settings.set_cell_timeout(self._runner.cell_timeout)
        return assignment_ids

    def _resolve_id(self, id_prefix: str) -> str:
        """Return the id of the stored, own or bundled lesson that `id_prefix` selects. Raises ReglabError."""
        known_ids = sorted({*self._store.lessons, *self._course.ids})
        has_match = bool(match_ids(id_prefix, known_ids))
        source_course = self._course.get_source_course(id_prefix)
        return find_id(id_prefix, known_ids if has_match or source_course is self._course else source_course.ids)

    def _store_makeup(self, makeup_id: str, original_id: str) -> None:
        """Do as `set_original`. An original that has not been graded yet gets a snapshot and the latest roster."""
        store = self._store
        set_original(store, makeup_id, original_id)
        if original_id and original_id not in store.lessons:
            store.save_lesson(self._create_snapshot(original_id))
            if roster_file := store.settings.rosters.get(DEFAULT_ROSTER_KEY):
                assign_roster(store, roster_file, [original_id])

    def _create_snapshot(self, assignment_id: str) -> LessonSnapshot:
        course = self._course.get_source_course(assignment_id)
        return LessonSnapshot.from_lesson(course.get_lesson(assignment_id), is_bundled=course.is_bundled)

    def _build_spec(self, assignment_id: str) -> AutograderSpec:
        """Return the spec of the course's current lesson, with hidden data sampled for it."""
        with self._store.release_lock():
            # These import numpy and pandas, which a run with nothing to execute must not wait for.
            from autograder.build.data_sampling import load_secret
            from autograder.build.spec_generation import build_autograder_spec

            secret = load_secret(self._store.paths.internal_directory / "secret")
            return build_autograder_spec(self._course.get_lesson(assignment_id), self._runner, secret)

    def _save_snapshot(self, assignment_id: str, spec: AutograderSpec) -> None:
        """Store the course's current lesson as the next revision, with its `spec`."""
        store = self._store
        revision = store.lessons[assignment_id].revision + 1 if store.has_spec(assignment_id) else 1
        store.save_lesson(replace(self._create_snapshot(assignment_id), revision=revision), spec)

    def _has_master_changed(self, assignment_id: str) -> bool:
        """Return True if the course's lesson is known to differ from its snapshot."""
        snapshot = self._store.lessons[assignment_id]
        course = self._course.get_source_course(assignment_id)
        if course.is_bundled != snapshot.is_bundled or not snapshot.fingerprint:  # Format 1 stored none.
            return False
        try:
            return course.get_lesson(assignment_id).compute_fingerprint() != snapshot.fingerprint
        except ReglabError:  # The master was deleted, or cannot be parsed.
            return False

    def _validate_update(self, assignment_id: str) -> None:
        """Raise ReglabError unless the course has a lesson that can replace the snapshot of `assignment_id`."""
        course = self._course.get_source_course(assignment_id)
        if course.is_bundled and not is_snapshot_of_bundled_lesson(self._store.lessons[assignment_id], course):
            raise ReglabError(
                f"To update {assignment_id}, run the command inside the course's directory. "
                "No course at or above the working directory has that assignment."
            )
        course.get_lesson(assignment_id)

    def _update_lesson(self, assignment_id: str) -> int:
        """Regrade an assignment with the course's current lesson, and return the number of notebooks executed.

        The snapshot and all results are saved in one transaction, so after a failure the old ones remain.
        """
        store, runner = self._store, self._runner
        submission_ids = [
            submission.submission_id
            for submission in store.submissions.values()
            if submission.assignment_id == assignment_id and submission.is_notebook
        ]
        executions = []
        try:
            spec = self._build_spec(assignment_id)
            completed = execute_submissions(submission_ids, spec, store, runner)
            for execution in self._progress.track_submissions(completed, len(submission_ids)):
                execution.raise_grader_error()
                executions.append(execution)
        except RunnerError as error:
            raise ReglabError(f"{assignment_id} was not updated, and keeps its earlier results: {error}") from None
        self._save_snapshot(assignment_id, spec)
        store.settings.record_environment(describe_environment(runner))
        for execution in executions:
            save_execution(execution, spec, store, runner.cell_timeout)
        store.commit()
        return len(executions)

    def _grade_pending(self, pending: Sequence[SubmissionRecord]) -> Iterator[SubmissionRecord]:
        """Grade `pending` one assignment at a time, and yield each submission after its result is committed."""
        store, runner = self._store, self._runner
        runner.start_workers()
        available_ids = {*self._course.ids, *self._course.bundled_ids}
        for assignment_id in sorted({submission.assignment_id for submission in pending}):
            submission_ids = [record.submission_id for record in pending if record.assignment_id == assignment_id]
            try:
                if not store.has_spec(assignment_id) and assignment_id in available_ids:
                    self._save_snapshot(assignment_id, self._build_spec(assignment_id))
            except RunnerError as error:
                for submission_id in submission_ids:
                    record_grader_error(store.submissions[submission_id], error)
                    store.save_submission(store.submissions[submission_id])
            if not store.has_spec(assignment_id):
                continue
            spec = store.load_spec(assignment_id)
            store.settings.record_environment(describe_environment(runner))
            for execution in execute_submissions(submission_ids, spec, store, runner):
                submission = save_execution(execution, spec, store, runner.cell_timeout)
                store.commit()
                yield submission


def is_snapshot_of_bundled_lesson(snapshot: LessonSnapshot, bundled_course: Course) -> bool:
    """Return True if `snapshot` was taken from `bundled_course`, the course that is installed with reglab.

    Format 1 recorded neither that nor a fingerprint, so its snapshots are compared by answer names and points.
    """
    if snapshot.fingerprint or snapshot.id not in bundled_course.ids:
        return snapshot.is_bundled
    bundled_snapshot = LessonSnapshot.from_lesson(bundled_course.get_lesson(snapshot.id), is_bundled=True)
    return _list_names_and_points(snapshot) == _list_names_and_points(bundled_snapshot)


def _list_names_and_points(snapshot: LessonSnapshot) -> list[tuple[object, float]]:
    return [(question.names, question.points) for question in snapshot.questions]
