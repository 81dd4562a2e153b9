"""Execute stored notebooks in parallel, and save each result in its submission record."""

import platform
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import metadata
from itertools import islice

from autograder.autograde.assignment_detection import detect_language
from autograder.autograde.grader import AutograderSpec
from autograder.autograde.ranking import get_choice_names
from autograder.autograde.result import AutogradeResult
from autograder.labkit.checks.enums import EventType
from autograder.labkit.execution.protocol import NotebookTimeoutError, RunnerError
from autograder.labkit.i18n import create_message
from autograder.labkit.notebook.free_response import FreeResponse, read_free_responses
from autograder.sandbox.runner import SandboxRunner
from autograder.store.connection import LockedStore
from autograder.store.environment import find_installed_libraries, get_timestamp
from autograder.store.repository import ResultStore
from autograder.store.submissions import (
    GRADED,
    GRADER_ERROR,
    NOT_RUN,
    OUT_OF_TIME,
    GradingEnvironment,
    SubmissionRecord,
)

RECORDED_LIBRARIES = ("reglab", "otter-grader", "numpy", "pandas", "scipy", "statsmodels", "scikit-learn", "ipython")
# Enough that no worker is idle while the thread that scores the first notebook imports otter.
QUEUED_NOTEBOOKS_PER_WORKER = 16
# Reopening the database and its checkpoint cost ten times as much as saving a result, so results are saved in batches.
RESULT_BATCH_SECONDS = 0.2


def needs_execution(submission: SubmissionRecord, runner: SandboxRunner) -> bool:
    """Return True if `submission` has no complete result, or if `runner` could now produce a better one.

    A better one is possible after a timeout under another `cell_timeout`, or once a missing library is installed.
    """
    outcome, result = submission.outcome, submission.outcome.result
    if submission.is_notebook and outcome.status in (NOT_RUN, GRADER_ERROR):
        return True
    if result and ((result.colab_error and runner.has_colab()) or result.diagnosis_error):
        return True
    cell_timed_out = result is not None and any(event.event_type == EventType.TIMEOUT for event in result.events)
    if (cell_timed_out or outcome.status == OUT_OF_TIME) and outcome.cell_timeout != runner.cell_timeout:
        return True
    return result is not None and _find_failed_but_installed_libraries(result) > set(outcome.installed_libraries)


def _find_failed_but_installed_libraries(result: AutogradeResult) -> set[str]:
    """Return the libraries whose import failed in `result`, and that are installed now."""
    return find_installed_libraries([event.detail for event in result.events if event.event_type == EventType.LIBRARY])


@dataclass(frozen=True)
class NotebookExecution:
    """One execution of a stored submission. `future` has its result or its error."""

    submission_id: str
    future: Future[AutogradeResult]
    language: str
    free_responses: dict[str, FreeResponse | None]

    def raise_grader_error(self) -> None:
        """Raise the error of `future`, unless it has none or the notebook merely timed out."""
        with suppress(NotebookTimeoutError):
            self.future.result()


def execute_submissions(
    submission_ids: Sequence[str], spec: AutograderSpec, store: LockedStore, runner: SandboxRunner
) -> Iterator[NotebookExecution]:
    """Execute `submission_ids` with `spec`, and yield each execution when it is complete, for `save_execution`.

    The lock of `store` is released, which commits, whenever this waits for a worker. Only a bounded number of
    notebooks is in memory, and only the calling thread uses `store`.
    """
    unstarted_ids = iter(submission_ids)
    max_running_count = QUEUED_NOTEBOOKS_PER_WORKER * runner.worker_count
    running: dict[Future[AutogradeResult], NotebookExecution] = {}
    executor = ThreadPoolExecutor(max_running_count)
    try:
        while True:
            cells_by_id = {
                submission_id: store.load_cells(store.submissions[submission_id])
                for submission_id in islice(unstarted_ids, max_running_count - len(running))
            }
            if not (running or cells_by_id):
                return
            with store.release_lock():
                for submission_id, cells in cells_by_id.items():
                    future = executor.submit(spec.grade_notebook, cells, runner)
                    language = detect_language(spec.answer_key, cells)
                    free_responses = read_free_responses(cells, spec.answer_key)
                    running[future] = NotebookExecution(submission_id, future, language, free_responses)
                wait(running, timeout=RESULT_BATCH_SECONDS)
                wait(running, return_when=FIRST_COMPLETED)
            # This includes those that completed while the lock was being reacquired.
            for future in [future for future in running if future.done()]:
                yield running.pop(future)
    finally:
        executor.shutdown(wait=False)


def describe_environment(runner: SandboxRunner) -> GradingEnvironment:
    """Return the environment in which `runner` executes notebooks, with the current time."""
    versions = {name: metadata.version(name) for name in RECORDED_LIBRARIES} | {"Python": platform.python_version()}
    return GradingEnvironment(get_timestamp(), runner.is_sandboxed, versions)


def save_execution(
    execution: NotebookExecution, spec: AutograderSpec, store: ResultStore, cell_timeout: float
) -> SubmissionRecord:
    """Save the complete `execution` in the current record of its submission, and return that. The caller commits."""
    submission = store.submissions[execution.submission_id]
    # A stored response is never replaced, because its manual grade is for that exact text.
    stored_responses = submission.content.free_responses
    new_responses = {
        name: response for name, response in execution.free_responses.items() if name not in stored_responses
    }
    submission.content = replace(
        submission.content, language=execution.language, free_responses=stored_responses | new_responses
    )
    _record_result(submission, execution.future, spec, cell_timeout)
    store.save_submission(submission)
    return submission


def _record_result(
    submission: SubmissionRecord, future: Future[AutogradeResult], spec: AutograderSpec, cell_timeout: float
) -> None:
    """Set the outcome of `submission` from the completed `future`."""
    outcome = submission.outcome
    try:
        result = future.result()
    except NotebookTimeoutError as error:
        outcome = replace(outcome, status=OUT_OF_TIME, detail=error.reason, result=None)
    except RunnerError as error:
        record_grader_error(submission, error)
        return
    else:
        outcome = replace(
            outcome,
            status=GRADED,
            detail=None,
            result=result,
            choice_names=get_choice_names(spec.answer_key),
            installed_libraries=sorted(_find_failed_but_installed_libraries(result)),
        )
    submission.outcome = replace(outcome, cell_timeout=cell_timeout, execution_count=outcome.execution_count + 1)


def record_grader_error(submission: SubmissionRecord, error: RunnerError) -> None:
    """Record that the grader failed on `submission`. Any earlier result is kept, and the next run retries it."""
    detail = create_message("stopped.fault", cause=str(error))
    submission.outcome = replace(submission.outcome, status=GRADER_ERROR, detail=detail)
