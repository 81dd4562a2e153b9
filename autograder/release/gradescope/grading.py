"""Grade one Gradescope submission. Each `deadline` here is a value of `time.monotonic()`."""

import time
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from autograder.autograde.assignment_detection import detect_assignment, detect_language
from autograder.autograde.grader import AutograderSpec
from autograder.autograde.otter_adapter import serialize_otter_results
from autograder.autograde.ranking import compute_ranking_points, get_choice_names
from autograder.autograde.result import AutogradeResult
from autograder.collect.submitted_file import SubmittedFile
from autograder.fileio import write_atomically
from autograder.labkit.execution.protocol import NotebookTimeoutError
from autograder.labkit.i18n import LocalizedMessage, create_message, translate_message
from autograder.labkit.notebook.errors import describe_next_step
from autograder.labkit.notebook.reader import NotebookCell
from autograder.release.gradescope.bundle import Bundle
from autograder.release.gradescope.results import (
    TIMEOUT_STATUS,
    Graded,
    Ungraded,
    create_grader_error,
    render_results_json,
)
from autograder.release.gradescope.submission_reader import read_submission
from autograder.sandbox.runner import SandboxRunner


def grade_directory(
    root: Path, bundle: Bundle, create_runner: Callable[[], AbstractContextManager[SandboxRunner]], deadline: float
) -> None:
    """Grade `root`/submission, and write results.json for Gradescope and results.pkl for otter to `root`/results.

    Any exception in grading, or in `create_runner`, is reported as an error of the grader and not of the student.
    """
    answer_key = bundle.spec.answer_key
    try:
        with create_runner() as runner:
            outcome = grade_submission(root / "submission", bundle, runner, deadline)
    except Exception:
        traceback.print_exc()  # Gradescope shows it only to the instructor.
        outcome = create_grader_error(answer_key.language)
    write_atomically(
        root / "results" / "results.json", render_results_json(outcome, answer_key, is_exam=bundle.is_exam)
    )
    if isinstance(outcome, Graded):
        otter_results = serialize_otter_results(outcome.result, outcome.language)
    else:
        otter_results = serialize_otter_results(outcome.message, answer_key.language)
    write_atomically(root / "results" / "results.pkl", otter_results)


def grade_submission(directory: Path, bundle: Bundle, runner: SandboxRunner, deadline: float) -> Graded | Ungraded:
    """Return the outcome of the best notebook in `directory`, with its result on the practice data.

    Multiple-choice points do not count in selecting it, because the selection would reveal the correct options.
    """
    files = read_submission(directory)
    graded_files: list[tuple[Graded, SubmittedFile]] = []
    failures = []
    for file in files:
        outcome = _grade_file(file, bundle, runner, deadline)
        if isinstance(outcome, Ungraded):
            failures.append(outcome)
        else:
            graded_files.append((outcome, file))
        if time.monotonic() > deadline:
            break
    if not graded_files:
        # In an exam the status decides what is shown, and a timeout is a result of running the code.
        is_timeout_hidden = bundle.is_exam and any(failure.status == TIMEOUT_STATUS for failure in failures)
        status = TIMEOUT_STATUS if is_timeout_hidden else failures[0].status
        return Ungraded(status, "\n\n".join(failure.message for failure in failures))

    choice_names = get_choice_names(bundle.spec.answer_key)
    best_outcome, best_file = max(graded_files, key=lambda pair: compute_ranking_points(pair[0].result, choice_names))
    ignored_file_names = tuple(file.file for file in files if file.file != best_outcome.file_name)
    practice_spec = bundle.spec.practice
    practice_result = _grade_cells(practice_spec, best_file.cells, runner, deadline) if practice_spec else None
    return replace(best_outcome, practice_result=practice_result, ignored_file_names=ignored_file_names)


def _grade_file(file: SubmittedFile, bundle: Bundle, runner: SandboxRunner, deadline: float) -> Graded | Ungraded:
    assignment_id = bundle.spec.answer_key.assignment_id
    language = detect_language(bundle.spec.answer_key, file.cells)

    def create_ungraded(status: str, detail: LocalizedMessage) -> Ungraded:
        reason = f"{file.file}: {detail.render_text(language)}" if file.file else detail
        message = translate_message(
            language, "gradescope.ungraded", reason=reason, assignment=assignment_id, advice=describe_next_step(status)
        )
        return Ungraded(status, message)

    if file.error:
        return create_ungraded(file.error.status, file.error.detail)
    detected_id = detect_assignment(bundle.lessons, file.cells)
    if detected_id is None:
        return create_ungraded("unknown-assignment", create_message("file.unknown-assignment"))
    if detected_id != assignment_id:
        detail = create_message("file.wrong-assignment", other=detected_id, assignment=assignment_id)
        return create_ungraded("wrong-assignment", detail)
    result = _grade_cells(bundle.spec, file.cells, runner, deadline)
    if result is None:
        return create_ungraded(TIMEOUT_STATUS, create_message("stopped.time"))
    return Graded(file.file, language, result)


def _grade_cells(
    spec: AutograderSpec, cells: Sequence[NotebookCell], runner: SandboxRunner, deadline: float
) -> AutogradeResult | None:
    """Return the result of `cells`, or None if the notebook's timeout or `deadline` is reached first."""
    # No `with` block, which would wait for the thread. The thread ends when the runner is closed.
    future = ThreadPoolExecutor(1).submit(spec.grade_notebook, cells, runner)
    try:
        return future.result(timeout=deadline - time.monotonic())
    except (NotebookTimeoutError, TimeoutError):
        return None
