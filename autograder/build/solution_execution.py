"""Execute a lesson's solution in a worker, optionally with known mistakes applied, and read its values.

A side expression is the `scale` of an answer, or the test of a conclusion. It is assigned to a private variable just
before its question's check, so that the worker reports its value along with the answers.
"""

from concurrent.futures import Future
from dataclasses import replace

from autograder.build.cell_failures import describe_timeout, report_events
from autograder.build.lesson_runtime import get_runtime_settings
from autograder.course.lesson import Answer, AuthorError, Block, Lesson, Mistake, Question
from autograder.course.locations import describe_line
from autograder.labkit.checks.answer_key import AnswerKey
from autograder.labkit.checks.values import NormalizedValue
from autograder.labkit.execution.data_files import DataFiles
from autograder.labkit.execution.protocol import (
    ExecutionRequest,
    ExecutionResult,
    NotebookTimeoutError,
    ProfileRequest,
    ProfileResult,
    StepFragment,
)
from autograder.sandbox.runner import SandboxRunner


def submit_solution(
    lesson: Lesson, files: DataFiles, runner: SandboxRunner, *mistakes: Mistake
) -> Future[ExecutionResult]:
    """Start executing the request of `create_solution_request`."""
    return runner.submit_request(create_solution_request(lesson, files, *mistakes))


def create_solution_request(lesson: Lesson, files: DataFiles, *mistakes: Mistake) -> ExecutionRequest:
    """Return the request to execute the solution on the data `files`, with `mistakes` applied.

    Without mistakes, it has side expressions, and its reports cover hidden tests.
    """
    names_by_question = {
        question.name: [*(answer.name for answer in question.answers), *_get_side_expressions(question)]
        for question in lesson.questions
    }
    cells = [_get_cell_source(lesson, block, mistakes, has_side_expressions=not mistakes) for block in lesson.blocks]
    probes = {
        answer.name: replace(answer.probe, reveals_hidden_part=not mistakes)
        for answer in lesson.answers
        if answer.probe
    }
    return ExecutionRequest(cells, files, names_by_question, probes=probes, runtime=get_runtime_settings(lesson))


def submit_public_parts(lesson: Lesson, files: DataFiles, runner: SandboxRunner) -> Future[ExecutionResult]:
    """Start executing the solution as a student's notebook runs: with only the public part of each probe."""
    probes = {
        answer.name: probe for answer in lesson.answers if answer.probe and (probe := answer.probe.get_public_part())
    }
    names_by_question = {
        question.name: [answer.name for answer in question.answers if not answer.is_withheld]
        for question in lesson.questions
    }
    cells = [_get_cell_source(lesson, block, (), has_side_expressions=False) for block in lesson.blocks]
    return runner.submit_request(
        ExecutionRequest(cells, files, names_by_question, probes=probes, runtime=get_runtime_settings(lesson))
    )


def submit_profile(
    lesson: Lesson, answer_key: AnswerKey, files: DataFiles, runner: SandboxRunner
) -> Future[ProfileResult]:
    """Start profiling the solution: hashing its intermediate values and its steps, for diagnosis."""
    cells = [_get_cell_source(lesson, block, (), has_side_expressions=False) for block in lesson.blocks]
    step_fragments = {
        question.name: [StepFragment(step.cell_number, step.fragment) for step in question.steps]
        for question in lesson.questions
    }
    request = ProfileRequest(
        cells,
        files,
        answer_key.get_names_by_question(),
        answer_key,
        step_fragments,
        probes=answer_key.get_probes(),
        runtime=answer_key.runtime,
    )
    return runner.submit_request(request)


def wait_for_values(
    lesson: Lesson, future: Future[ExecutionResult], description: str = "the solution"
) -> dict[str, NormalizedValue]:
    """Return the answers and side expressions of a `future` from `submit_solution`.

    Raises an AuthorError about `description` if the execution timed out or reported any event.
    """
    try:
        execution = future.result()
    except NotebookTimeoutError as error:
        message = f"{description} did not finish: {str(error).rstrip('.')}{describe_timeout(lesson)}"
        raise lesson.create_error(1, message) from None
    report_events(lesson, execution.events, lesson.blocks, description, values=execution.answers)
    return execution.answers


def wait_for_mistake(lesson: Lesson, future: Future[ExecutionResult], mistake: Mistake) -> dict[str, NormalizedValue]:
    """Do what `wait_for_values` does for an execution with `mistake`, but report an error at the mistake's line."""
    try:
        return wait_for_values(lesson, future, f"the mistake {mistake.name!r}")
    except AuthorError as error:
        line_number, message = error.problems[0]
        location = describe_line(lesson.master, line_number) if line_number > 1 else ""
        raise lesson.create_error(mistake.line_number, f"{message} ({location})" if location else message) from None


def get_conclusion_variable_name(question: Question, conclusion_index: int) -> str:
    """Return the variable that is True if the conclusion at `conclusion_index` of `question` holds."""
    return f"_holds_{question.name}_{conclusion_index}"


def get_scale_variable_name(answer: Answer) -> str:
    """Return the variable that holds the value of `answer.scale`."""
    return f"_scale_{answer.name}"


def _get_side_expressions(question: Question) -> dict[str, tuple[int, str]]:
    """Return the line number and the source of each side expression of `question`, by its variable name."""
    expressions = {
        get_scale_variable_name(answer): (answer.line_number, answer.scale)
        for answer in question.answers
        if answer.scale
    }
    for index, conclusion in enumerate(question.conclusions):
        name = get_conclusion_variable_name(question, index)
        expressions[name] = conclusion.line_number, f"bool({conclusion.expression})"
    return expressions


def _get_cell_source(lesson: Lesson, block: Block, mistakes: tuple[Mistake, ...], *, has_side_expressions: bool) -> str:
    """Return the code to execute for `block`. It is "" for a skipped block, so cell numbers match `lesson.blocks`."""
    if block.role == "checks" and block.question:
        expressions = _get_side_expressions(block.question) if has_side_expressions else {}
        # Each is on the line of its declaration, so that an error names that line.
        lines: list[list[str]] = [[] for _ in block.source.split("\n")] if expressions else [[]]
        for name, (line_number, expression) in expressions.items():
            lines[line_number - block.line_number].append(f"{name} = {expression}")
        lines[-1].append(f"grader.check({block.question.name!r})")
        return "\n".join(map("; ".join, lines))
    return lesson.get_source(block, *mistakes) if block.role in ("provided", "solution") else ""
