"""Execute the solution once with each known mistake, in a single worker where that gives the same values.

Starting a worker takes longer than most solutions do, and over a second where it cannot be forked.
"""

from concurrent.futures import Future
from dataclasses import replace
from itertools import chain

from autograder.build.solution_execution import create_solution_request, submit_solution
from autograder.course.lesson import Lesson
from autograder.labkit.execution.data_files import DataFiles
from autograder.labkit.execution.protocol import ExecutionResult, NotebookTimeoutError, RunnerError
from autograder.labkit.execution.run_sequence import RunSequence, get_run_alias
from autograder.sandbox.runner import SandboxRunner

MIN_SEQUENCE_LENGTH = 3  # For fewer mistakes, the run that checks the sequence costs as much as it saves.


def submit_mistakes(
    lesson: Lesson, files: DataFiles, runner: SandboxRunner, solution: ExecutionResult
) -> list[Future[ExecutionResult]]:
    """Return what `submit_solution` would for each mistake of `lesson`. `solution` is its result without one."""
    results = _run_sequence(lesson, files, runner, solution)
    if results is None:
        return [submit_solution(lesson, files, runner, mistake) for mistake in lesson.mistakes]
    futures: list[Future[ExecutionResult]] = [Future() for _ in results]
    for future, result in zip(futures, results, strict=True):
        future.set_result(result)
    return futures


def _run_sequence(
    lesson: Lesson, files: DataFiles, runner: SandboxRunner, solution: ExecutionResult
) -> list[ExecutionResult] | None:
    """Run all mistakes and then the solution in one worker, and return the mistakes' results.

    Return None if any run reports an event, or if the last differs from `solution`: a run has then left state behind.
    """
    if len(lesson.mistakes) < MIN_SEQUENCE_LENGTH or solution.events or any(answer.probe for answer in lesson.answers):
        return None
    requests = [create_solution_request(lesson, files, mistake) for mistake in lesson.mistakes]
    requests.append(create_solution_request(lesson, files))
    questions, names = requests[0].questions, requests[0].answer_names
    cells = [
        f"from {RunSequence.__module__} import RunSequence as _Sequence\n_sequence = _Sequence(globals(), {names})"
    ]
    for run_index, request in enumerate(requests):
        cells += [*filter(None, request.cells), f"_sequence.finish_run({run_index})"]
    aliases = [{name: get_run_alias(run_index, name) for name in names} for run_index in range(len(requests))]
    all_questions = questions | {"": list(chain.from_iterable(map(dict.values, aliases)))}
    try:
        execution = runner.submit_request(replace(requests[0], cells=cells, questions=all_questions)).result()
    except (NotebookTimeoutError, RunnerError):  # The limits on time and report size are those of one run.
        return None
    *mistake_answers, solution_answers = (
        {name: execution.answers[alias] for name, alias in run_aliases.items()} for run_aliases in aliases
    )
    if execution.events or repr(solution_answers) != repr(solution.answers):  # Unlike `!=`, it equates NaNs.
        return None
    return [ExecutionResult(answers, events=[]) for answers in mistake_answers]
