"""Find the other errors of a lesson whose build has stopped, so that its author reads them all at once."""

from collections.abc import Collection
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace

from autograder.build.cell_failures import report_blank_events, trace_failures
from autograder.build.key_generation import build_answer_key
from autograder.build.leak_check import check_for_leaks
from autograder.build.lesson_runtime import get_runtime_settings
from autograder.build.notebook_json import Notebook, get_cell_sources, serialize_notebook
from autograder.build.otter_assign import run_otter_assign
from autograder.build.otter_master import find_block
from autograder.course.error_collector import ErrorCollector
from autograder.course.lesson import Answer, AuthorError, Block, Lesson
from autograder.labkit.checks.probes import CaseProbe
from autograder.labkit.execution.protocol import ExecutionRequest, NotebookTimeoutError
from autograder.sandbox.runner import SandboxRunner


def add_further_errors(error: AuthorError, lesson: Lesson, runner: SandboxRunner) -> AuthorError:
    """Return `error`, which stopped the build of `lesson`, together with the errors that do not follow from it."""
    errors = ErrorCollector()
    errors.add_error(error)
    remainder = deepcopy(lesson)
    while _remove_failed_parts(remainder, errors.line_numbers):
        with errors.catch_errors(), suppress(NotebookTimeoutError):
            build_answer_key(remainder, remainder.load_shipped_data(), runner)
            break
    notebooks = [run_otter_assign(lesson, language, {}).student for language in lesson.languages]
    with errors.catch_errors(), suppress(NotebookTimeoutError):  # A timeout is reported once the rest builds.
        _check_cells(lesson, notebooks[0], runner, errors.line_numbers)
    for notebook in notebooks:
        with errors.catch_errors():
            check_for_leaks(lesson, {f"{lesson.id}.ipynb": serialize_notebook(notebook)})
    return errors.combine_errors()


def _remove_failed_parts(lesson: Lesson, line_numbers: Collection[int]) -> bool:
    """Remove from `lesson` the code and declarations at `line_numbers`, and all that depends on them.

    Return False if there are none.
    """
    failed_indexes = {
        index
        for index, block in enumerate(lesson.blocks)
        if block.role in ("provided", "solution") and _has_line(block, line_numbers)
    }
    affected_indexes, affected_names = trace_failures(lesson.blocks, failed_indexes)
    previous_state = deepcopy((lesson.blocks, lesson.questions))
    for index in failed_indexes | affected_indexes:
        block = lesson.blocks[index]
        lesson.blocks[index] = replace(block, source="")
        if block.role == "checks" and (question := block.question):
            question.conclusions = []
            question.answers = [replace(answer, scale=None) for answer in question.answers]
        elif block.role == "solution" and (question := block.question):
            question.mistakes, question.steps = [], []
    for question in lesson.questions:
        answers = [answer for answer in question.answers if not _has_failed(answer, line_numbers, affected_names)]
        if len(answers) < len(question.answers):
            question.answers, question.mistakes, question.steps = answers, [], []
        question.conclusions = [each for each in question.conclusions if each.line_number not in line_numbers]
        question.mistakes = [each for each in question.mistakes if each.line_number not in line_numbers]
        question.steps = [each for each in question.steps if each.line_number not in line_numbers]
    return (lesson.blocks, lesson.questions) != previous_state


def _has_line(block: Block, line_numbers: Collection[int]) -> bool:
    return any(0 <= line_number - block.line_number <= block.source.count("\n") for line_number in line_numbers)


def _has_failed(answer: Answer, line_numbers: Collection[int], affected_names: set[str]) -> bool:
    """Return True if `answer` is declared at one of `line_numbers`, or may read one of `affected_names`."""
    if answer.name in affected_names or (answer.probe and affected_names):
        return True
    line_count = answer.probe.source.count("\n") + 1 if isinstance(answer.probe, CaseProbe) else 1
    return any(0 <= line_number - answer.line_number < line_count for line_number in line_numbers)


def _check_cells(
    lesson: Lesson, notebook: Notebook, runner: SandboxRunner, failed_line_numbers: Collection[int]
) -> None:
    """Execute `notebook`, and report its events up to the first that is in a cell with a known error."""
    files = lesson.load_shipped_data().files
    request = ExecutionRequest(get_cell_sources(notebook), files, {}, runtime=get_runtime_settings(lesson))
    blocks = [find_block(lesson, cell["id"]) for cell in notebook["cells"]]
    events = []
    for event in runner.submit_request(request).result().events:
        block = blocks[event.cell_number - 1]
        if block and _has_line(block, failed_line_numbers):
            break  # Later events may follow from it.
        events.append(event)
    report_blank_events(lesson, events, blocks)
