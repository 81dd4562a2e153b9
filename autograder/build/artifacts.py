"""Build the artifacts that a course's repository commits: `assignments/<id>/` and the executed solution notebook."""

import re
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from autograder.autograde.grader import AutograderSpec
from autograder.autograde.result import AnswerResult
from autograder.build.artifact_diff import have_close_tables, is_equivalent
from autograder.build.cell_failures import report_blank_events, report_events
from autograder.build.further_errors import add_further_errors
from autograder.build.lesson_runtime import render_lock_file
from autograder.build.notebook_json import Notebook, get_cell_sources, serialize_notebook
from autograder.build.otter_master import find_block
from autograder.build.student_package import (
    PublicDatasets,
    build_public_datasets,
    build_student_package,
    read_student_modules,
)
from autograder.course.error_collector import ErrorCollector
from autograder.course.lesson import Answer, AuthorError, Lesson, Problem
from autograder.errors import ReglabError
from autograder.fileio import write_atomically
from autograder.labkit.checks.answer_key import KEY_FILE
from autograder.labkit.checks.enums import CheckStatus
from autograder.labkit.checks.models import ExecutionEvent
from autograder.labkit.checks.notebook_source import NotebookSource
from autograder.labkit.checks.probes import CaseProbe
from autograder.labkit.client.assignment_files import read_key
from autograder.labkit.execution.data_files import FileContent
from autograder.labkit.execution.protocol import ExecutionResult, NotebookTimeoutError
from autograder.sandbox.runner import SandboxRunner

# The date and the time that statsmodels prints in each summary.
TIMESTAMP_PATTERN = re.compile(r"\b[A-Z][a-z]{2}, \d\d [A-Z][a-z]{2} \d{4}\b|\b\d\d:\d\d:\d\d\b(?=.*Log-Likelihood)")


def build_artifacts(
    lessons: list[Lesson], runner: SandboxRunner, on_error: Callable[[Lesson, ReglabError], None] | None = None
) -> Iterator[tuple[Lesson, dict[str, FileContent]]]:
    """Yield each of `lessons` with the result of `build_lesson_artifacts`.

    The error of a lesson that cannot be built is passed to `on_error`, or raised if that is None.
    """
    runner.start_workers()
    executor = ThreadPoolExecutor(2)  # Later lessons' keys are built while Otter Assign occupies the main thread.
    try:
        futures = [executor.submit(build_public_datasets, lesson, runner) for lesson in lessons]
        for lesson, future in zip(lessons, futures, strict=True):
            try:
                files = _build_or_collect_errors(lesson, future, runner)
            except ReglabError as error:
                if on_error is None:
                    raise
                on_error(lesson, error)
            else:
                yield lesson, files
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


def build_lesson_artifacts(lesson: Lesson, datasets: PublicDatasets, runner: SandboxRunner) -> dict[str, FileContent]:
    """Return the content of each artifact of `lesson` by its path relative to the course.

    Raises AuthorError unless the solution notebook earns every point and the blank notebook earns none.
    """
    first_language, *other_languages = lesson.languages
    student_files, assign_output = build_student_package(lesson, first_language, datasets)
    solution, blank = assign_output.solution, assign_output.student
    spec = AutograderSpec(datasets.public.answer_key, datasets.public.files, assign_output.tests)
    solution_future = runner.submit_request(spec.create_request(get_cell_sources(solution), record=True))
    blank_future = runner.submit_request(spec.create_request(get_cell_sources(blank)))
    errors = ErrorCollector()
    for language in other_languages:  # These packages are not committed, but they must pass the leak check too.
        with errors.catch_errors():
            build_student_package(lesson, language, datasets)
    with errors.catch_errors():
        _verify_notebook(lesson, spec, solution, solution_future.result(), is_solution=True)
    with errors.catch_errors():
        blank_execution = _remove_shared_events(blank, blank_future.result(), solution, solution_future.result())
        _verify_notebook(lesson, spec, blank, blank_execution, is_solution=False)
    errors.raise_errors()
    _warn_of_missing_perturbation(lesson)
    insert_outputs(solution, solution_future.result())
    artifacts = {f"assignments/{lesson.id}/{name}": text for name, text in student_files.items()}
    artifacts |= render_lock_file(lesson)
    return artifacts | {f"solutions/{lesson.id}/{lesson.id}.ipynb": serialize_notebook(solution)}


def find_stale_paths(course_root: Path, lesson: Lesson, artifacts: dict[str, FileContent]) -> list[str]:
    """Return the paths under `course_root` that are missing or differ from `artifacts`, then the obsolete ones.

    The copies of labkit and check.py do not count, because git ignores them.
    """
    assignment_path = f"assignments/{lesson.id}"
    ignored_paths = {f"{assignment_path}/{name}" for name in read_student_modules()}

    def is_up_to_date(relative_path: str) -> bool:
        path = course_root / relative_path
        if not path.is_file():
            return False
        content = artifacts[relative_path]
        if isinstance(content, bytes):
            is_perturbed = relative_path.startswith(f"{assignment_path}/practice/")
            return content == path.read_bytes() or (is_perturbed and have_close_tables(path, content))
        return is_equivalent(path.name, content, path.read_text(encoding="utf-8", errors="replace"))

    changed_paths = [path for path in artifacts if path not in ignored_paths and not is_up_to_date(path)]
    existing_paths = {
        path.relative_to(course_root).as_posix() for path in _find_built_files(course_root / assignment_path, lesson)
    }
    return changed_paths + sorted(existing_paths - artifacts.keys())


def _find_built_files(assignment_directory: Path, lesson: Lesson) -> list[Path]:
    """Return the tests and data files that an earlier build wrote, among which some may now be `grader_data`."""
    earlier_key = read_key(assignment_directory / KEY_FILE)
    data_names = {file.name for file in lesson.data_files}.union(earlier_key.data_paths if earlier_key else ())
    paths = [
        *assignment_directory.glob("tests/*"),
        *assignment_directory.glob("practice/**/*"),
        *(assignment_directory / name for name in data_names),
    ]
    return [path for path in paths if path.is_file() and path.resolve().is_relative_to(assignment_directory.resolve())]


def save_artifacts(course_root: Path, artifacts: dict[str, FileContent], stale_paths: list[str]) -> None:
    """Write each of `stale_paths` from `artifacts`, or delete it if it is no longer an artifact."""
    for relative_path in stale_paths:
        if relative_path in artifacts:
            write_atomically(course_root / relative_path, artifacts[relative_path])
        else:
            (course_root / relative_path).unlink()


def copy_modules(assignment_directory: Path) -> None:
    """Replace labkit and check.py in `assignment_directory` with the current ones."""
    shutil.rmtree(assignment_directory / "labkit", ignore_errors=True)
    for name, text in read_student_modules().items():
        write_atomically(assignment_directory / name, text, durable=False)


def _build_or_collect_errors(
    lesson: Lesson, datasets: Future[PublicDatasets], runner: SandboxRunner
) -> dict[str, FileContent]:
    """Return the artifacts of `lesson`, or raise one AuthorError with all of its errors that can be found."""
    try:
        return build_lesson_artifacts(lesson, datasets.result(), runner)
    except NotebookTimeoutError as error:
        raise lesson.create_error(1, f"the solution or the blank notebook did not finish: {error}") from None
    except AuthorError as error:
        raise add_further_errors(error, lesson, runner) from None


def _remove_shared_events(
    blank: Notebook, blank_execution: ExecutionResult, solution: Notebook, solution_execution: ExecutionResult
) -> ExecutionResult:
    """Return `blank_execution` without the events that the solution has in the same cell, which are reported for it."""

    def identify_event(notebook: Notebook, event: ExecutionEvent) -> tuple[str, str]:
        return notebook["cells"][event.cell_number - 1]["id"], event.detail

    solution_events = {identify_event(solution, event) for event in solution_execution.events}
    events = [event for event in blank_execution.events if identify_event(blank, event) not in solution_events]
    return replace(blank_execution, events=events)


def _verify_notebook(
    lesson: Lesson, spec: AutograderSpec, notebook: Notebook, execution: ExecutionResult, *, is_solution: bool
) -> None:
    """Check that no cell failed, and that every answer passes if `is_solution`, and is blank otherwise."""
    blocks = [find_block(lesson, cell["id"]) for cell in notebook["cells"]]
    if is_solution:
        report_events(lesson, execution.events, blocks, "the solution")
    else:
        report_blank_events(lesson, execution.events, blocks)
    errors = ErrorCollector()
    result = spec.score_execution(execution, NotebookSource(get_cell_sources(notebook)))
    for answer, answer_result in zip(lesson.answers, result.answers, strict=True):
        with errors.catch_errors():
            _verify_answer(lesson, answer, answer_result, is_solution=is_solution)
    errors.raise_errors()


def _verify_answer(lesson: Lesson, answer: Answer, result: AnswerResult, *, is_solution: bool) -> None:
    if is_solution:
        if not result.has_passed:
            feedback = result.render_text(lesson.languages[0])
            message = f"the solution notebook loses the points of {answer.name}. {feedback}"
            raise lesson.create_error(answer.line_number, message)
    elif isinstance(answer.probe, CaseProbe):  # As in otter and nbgrader, it may pass or fail in any way.
        if result.points:
            lesson.warnings.add(Problem(answer.line_number, f"the blank notebook earns the points of {answer.name}"))
    elif result.points:
        lesson.report_problem(answer.line_number, f"the blank notebook earns the points of {answer.name}")
    elif result.status != CheckStatus.BLANK:
        lesson.report_problem(answer.line_number, f"in the blank notebook, {answer.name} must be `...` or unset")


def _warn_of_missing_perturbation(lesson: Lesson) -> None:
    """Record a warning if `lesson` accepts typed answers, though it has neither `perturb=False` nor `fixed=True`."""
    answer = next((answer for answer in lesson.answers if not answer.fixed), None)
    if answer and lesson.requests_perturbation and not lesson.is_perturbed:
        message = (
            f"a typed value earns the points of {answer.name} and of every other answer, because `data` has no CSV, "
            "Excel or Stata table that can be perturbed. Add one, or accept that with lesson(perturb=False)"
        )
        lesson.warnings.add(Problem(answer.line_number, message))


def insert_outputs(notebook: Notebook, execution: ExecutionResult) -> None:
    """Store the outputs of `execution` in the cells of `notebook`, without timestamps."""
    for execution_count, (cell_number, outputs) in enumerate(execution.outputs.items(), 1):
        for output in outputs:
            if "text" in output:
                output["text"] = _mask_timestamps(output["text"])
            else:
                output["data"] = {mime_type: _mask_timestamps(text) for mime_type, text in output["data"].items()}
        notebook["cells"][cell_number - 1] |= {"outputs": outputs, "execution_count": execution_count}


def _mask_timestamps(text: str) -> str:
    """Replace each timestamp in `text` with spaces, so that builds are reproducible and tables stay aligned."""
    return TIMESTAMP_PATTERN.sub(lambda match: " " * len(match[0]), text)
