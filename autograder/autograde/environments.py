"""Run a notebook that loses points on Colab's library versions too, and keep the best result.

The notebook as a whole counts in one environment. The pinned one wins if nothing distinguishes them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.autograde.result import AutogradeResult
from autograder.autograde.version_dependence import may_depend_on_versions
from autograder.labkit.checks.answer_key import AnswerKey
from autograder.labkit.checks.enums import CheckStatus
from autograder.labkit.checks.notebook_source import NotebookSource
from autograder.labkit.diagnosis.client import find_equal_answers
from autograder.labkit.execution.protocol import ExecutionRequest, ExecutionResult, NotebookTimeoutError, RunnerError
from autograder.labkit.grading import find_failed_answers
from autograder.labkit.notebook.reader import NotebookCell
from autograder.labkit.notebook.saved_output import find_names_shown_as_passed
from autograder.sandbox.runner import DEFAULT_PYTHON, SandboxRunner

# Other library versions could not improve an answer with one of these statuses.
FINAL_STATUSES = (CheckStatus.CORRECT, CheckStatus.UNASKED, CheckStatus.HARDCODED)


@dataclass(frozen=True)
class EnvironmentRun:
    """The execution of a notebook by the interpreter `python`, before any diagnosis."""

    python: Path
    execution: ExecutionResult
    failed_names: list[str]  # The answers that another environment might improve, in the answer key's order.


def run_in_environments(
    runner: SandboxRunner,
    request: ExecutionRequest,
    answer_key: AnswerKey,
    source: NotebookSource,
    cells: Sequence[NotebookCell],
) -> tuple[list[EnvironmentRun], str]:
    """Execute `request` in the pinned environment, then in Colab's current and previous ones while answers fail.

    Colab's are skipped if they cannot change an answer. `cells` are the submitted ones, with their saved output.
    Return the runs that may differ, and the error of an unavailable environment that could have mattered, or "".
    """

    def create_run(python: Path, execution: ExecutionResult) -> EnvironmentRun:
        return EnvironmentRun(python, execution, find_failed_answers(answer_key, execution, source, FINAL_STATUSES))

    pinned_execution = runner.submit_request(replace(request, monitor_versions=True)).result()
    pinned_run = create_run(DEFAULT_PYTHON, pinned_execution)
    runs, colab_error = [pinned_run], ""
    may_pass_elsewhere = pinned_run.failed_names and (
        find_names_shown_as_passed(cells, pinned_run.failed_names) or may_depend_on_versions(request, pinned_execution)
    )
    if not may_pass_elsewhere:
        return runs, colab_error
    for get_python in (runner.get_colab_python, runner.get_previous_colab_python):
        if not all(run.failed_names for run in runs):
            break
        try:
            python = get_python()
            if not python:
                continue
            execution = runner.submit_request(request, python).result()
        except NotebookTimeoutError:
            continue
        except RunnerError as error:
            colab_error = str(error)
            continue
        # An error can hide a line that works in only one environment. Without any, all code has run in both.
        has_events = pinned_execution.events or execution.events
        if has_events or len(find_equal_answers(execution, pinned_execution, answer_key)) < len(answer_key.answers):
            runs.append(create_run(python, execution))
    return runs, colab_error if all(run.failed_names for run in runs) else ""


def select_best_result(
    runs: Sequence[EnvironmentRun], grade_run: Callable[[EnvironmentRun], AutogradeResult]
) -> AutogradeResult:
    """Return the result with the most points. `grade_run` is slow, so it is called only for `runs` that could win."""
    first_run, *other_runs = sorted(runs, key=lambda run: (len(run.failed_names), len(run.execution.events)))
    best_result = grade_run(first_run)
    for run in other_runs:
        penalized_names = {
            answer.name
            for answer in best_result.failed_answers
            if answer.status not in (CheckStatus.BLANK, CheckStatus.WAITING, CheckStatus.NOT_RUN, *FINAL_STATUSES)
        }
        # The first failed answer of a run loses its points whatever the diagnosis finds.
        may_carry_forward = penalized_names.intersection(run.failed_names[1:])
        passes_directly = penalized_names.intersection(first_run.failed_names) - set(run.failed_names)
        if may_carry_forward or passes_directly:
            result = grade_run(run)
            # If either diagnosis is incomplete, its run could have been the better one.
            diagnosis_error = best_result.diagnosis_error or result.diagnosis_error
            better_result = result if result.points > best_result.points else best_result
            best_result = replace(better_result, diagnosis_error=diagnosis_error)
    return best_result
