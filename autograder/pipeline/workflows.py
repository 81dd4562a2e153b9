"""One function for each command on a results directory: `grade`, `report`, `mark` and `demo`.

The workers and this process each need seconds to import their libraries. So that they do it at the same time, the
stages are imported inside the functions, after the workers have been started.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.course.discovery import Course, find_id
from autograder.errors import ReglabError
from autograder.pipeline import runners
from autograder.pipeline.options import (
    DEFAULT_OUTPUT_OPTIONS,
    GradeOptions,
    OutputOptions,
    ReportOptions,
    RunnerOptions,
)
from autograder.pipeline.progress import NO_PROGRESS, ProgressReporter
from autograder.sandbox.runner import SandboxRunner
from autograder.store.paths import ResultPaths

if TYPE_CHECKING:
    from autograder.pipeline.outputs import PipelineResult
    from autograder.store.repository import ResultStore


def has_results(results_directory: Path) -> bool:
    """Return True if `results_directory` contains a store."""
    return ResultPaths(results_directory).database.is_file()


@contextmanager
def open_graded_store(
    results_directory: Path, *, with_run_lock: bool = True, allow_part: bool = False
) -> Iterator["ResultStore"]:
    """Do as `open_store`, but raise ReglabError if `results_directory` has no store or no submission.

    It also raises for a grader's part, unless `allow_part`.
    """
    from autograder.store.connection import open_store

    if not has_results(results_directory):
        raise ReglabError(f"{results_directory} holds no results. Name the directory that `reglab grade` had as --out.")
    with open_store(results_directory, with_run_lock=with_run_lock) as store:
        if not store.submissions:
            raise ReglabError(f"Nothing has been graded into {results_directory} yet.")
        if not allow_part:
            _reject_part(store)
        yield store


def _reject_part(store: "ResultStore") -> None:
    if store.settings.part_id:
        raise ReglabError(
            f"{store.paths.root} is a grader's part, and not a results directory. Open it with `reglab mark`, or "
            f"merge it with `reglab report DIR --marks {store.paths.root}`."
        )


def run_grade(
    results_directory: Path,
    course: Course,
    options: GradeOptions,
    runner: RunnerOptions | SandboxRunner,
    output_options: OutputOptions = DEFAULT_OUTPUT_OPTIONS,
    progress: ProgressReporter = NO_PROGRESS,
) -> "PipelineResult":
    """Grade `options.input_paths` into `results_directory`, which is created if necessary, and write every output.

    `runner` is either the options for a new runner, or a running one that the caller closes.
    """
    from autograder.store.connection import open_store

    if isinstance(runner, RunnerOptions) and runner.is_sandboxed:
        runners.require_sandbox()
    _validate_grade_options(results_directory, course, options)
    with open_store(results_directory) as store, ExitStack() as runner_stack:
        _reject_part(store)
        private_paths = [course.root, results_directory, *options.input_paths]
        cell_timeout, is_first_run = store.settings.cell_timeout, not store.submissions
        with store.release_lock():
            active_runner = runner_stack.enter_context(_open_runner(runner, cell_timeout, private_paths))
            if is_first_run:  # Otherwise there may be no notebook to execute.
                active_runner.start_workers()
            from autograder.gradebook.sync import sync_before_changes
            from autograder.pipeline.batch import GradingBatch
            from autograder.pipeline.outputs import finalize_results

        previous_change_count = len(store.load_changes())
        sync_before_changes(store, strict=options.update_lessons)
        executed_count = GradingBatch(store, course, active_runner, progress).grade_inputs(options)
        with store.release_lock():
            runner_stack.close()
        progress.report_executed_count(executed_count)
        return finalize_results(store, previous_change_count, output_options)


def _validate_grade_options(results_directory: Path, course: Course, options: GradeOptions) -> None:
    """Raise ReglabError for an unknown assignment or an unreadable roster, before anything is written."""
    from autograder.collect.roster import read_roster

    if not results_directory.exists():  # An existing store may have a lesson of its own.
        for id_prefix in filter(None, (options.assignment, options.counts_as)):
            course.get_lesson(id_prefix)
    if options.roster:
        read_roster(options.roster)


def _open_runner(
    runner_or_options: RunnerOptions | SandboxRunner, stored_cell_timeout: float, private_paths: list[Path]
) -> AbstractContextManager[SandboxRunner]:
    """Return a context manager for the runner. An existing runner is not closed on exit."""
    if isinstance(runner_or_options, RunnerOptions):
        return runners.create_grading_runner(runner_or_options, stored_cell_timeout, private_paths)
    return nullcontext(runner_or_options)


def run_report(
    results_directory: Path, options: ReportOptions, output_options: OutputOptions = DEFAULT_OUTPUT_OPTIONS
) -> "PipelineResult":
    """Apply `options` and marks.csv to the stored results in `results_directory`, and write every output."""
    from autograder.collect.roster import read_roster
    from autograder.gradebook.sync import sync_before_changes
    from autograder.pipeline.outputs import finalize_results
    from autograder.pipeline.settings import apply_column_and_policy, apply_roster, apply_stored_makeup
    from autograder.store.identity import drop_student, reassign_submission

    with open_graded_store(results_directory) as store:
        previous_change_count = len(store.load_changes())
        assignment_ids = list(store.lessons)
        if options.assignment:
            assignment_ids = [find_id(options.assignment, assignment_ids)]
        changes_students = options.reassignments or options.students_to_drop or options.students_to_restore
        if options.roster or changes_students or options.counts_as is not None:
            sync_before_changes(store, strict=False)
        if options.counts_as is not None:
            apply_stored_makeup(store, assignment_ids[0] if options.assignment else None, options.counts_as)
        if options.roster:
            read_roster(options.roster)  # An unreadable roster must raise before it is copied into the store.
            apply_roster(store, options.roster, assignment_ids)
        for student in (*options.students_to_drop, *options.students_to_restore):
            drop_student(store, student, restore=student in options.students_to_restore)
        apply_column_and_policy(store, options, assignment_ids)
        store.commit()
        # These are committed only together with marks.csv. If one of its rows is invalid, its overrides are not
        # stored, and could not follow a submission that had already moved to another student.
        for file, student in options.reassignments:
            reassign_submission(store, file, student)
        return finalize_results(store, previous_change_count, output_options, options)


def begin_manual_grading(results_directory: Path) -> int:
    """Check that `results_directory` has results, and return the length of its audit log."""
    with open_graded_store(results_directory, with_run_lock=False, allow_part=True) as store:
        return len(store.load_changes())


def finish_manual_grading(results_directory: Path, previous_change_count: int) -> "PipelineResult":
    """Write every output after the web app has stopped. `begin_manual_grading` returns `previous_change_count`."""
    from autograder.pipeline.outputs import finalize_results

    with open_graded_store(results_directory, with_run_lock=False) as store:
        return finalize_results(store, previous_change_count)


def finish_part(part_directory: Path) -> int:
    """Update the marks.csv of a grader's part after the web app has stopped. Return how many responses are ungraded."""
    from autograder.gradebook.parts.allocation import list_ungraded_responses
    from autograder.gradebook.sync import sync_gradebook

    with open_graded_store(part_directory, with_run_lock=False, allow_part=True) as store:
        return len(list_ungraded_responses(sync_gradebook(store).grades))


def run_demo(
    results_directory: Path,
    course: Course,
    student_count: int,
    assignment: str | None = None,
    progress: ProgressReporter = NO_PROGRESS,
) -> "PipelineResult":
    """Write a simulated class into `results_directory`, replacing any earlier one, and grade it.

    `assignment` defaults to the course's first. Raises ReglabError if the directory holds a real class.
    """
    with runners.create_course_runner() as runner:
        runner.start_workers()
        from autograder.demo.output_directory import replace_simulated_class, require_demo_directory
        from autograder.pipeline.batch import GradingBatch
        from autograder.pipeline.outputs import finalize_results
        from autograder.store.connection import open_store

        lesson = course.get_lesson(assignment or course.ids[0])
        with open_store(results_directory) as store:
            require_demo_directory(store)
            submissions_directory = replace_simulated_class(store, lesson, student_count, runner)
            progress.report_simulated_class(student_count, submissions_directory)
            options = GradeOptions(input_paths=[submissions_directory], assignment=lesson.id, is_simulated=True)
            GradingBatch(store, course, runner, progress).grade_inputs(options)
            return finalize_results(store, previous_change_count=0)
