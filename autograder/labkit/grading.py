"""Grade one notebook on one dataset: execute, pre-check, diagnose, check.

`reglab grade`, Gradescope and check.py all call `grade_notebook`, so they cannot disagree about the same code. The
`grader` of a live notebook does not execute anything, and shares the diagnosis and the checker.
"""

from collections.abc import Collection
from dataclasses import dataclass

from .checks.answer_key import AnswerKey
from .checks.checker import check_answers
from .checks.enums import CheckStatus, DatasetKind
from .checks.models import Diagnosis
from .checks.notebook_source import NotebookSource
from .checks.result import CheckResult
from .diagnosis.client import RequestRunner, diagnose_notebook
from .execution.data_files import DataFiles
from .execution.protocol import ExecutionRequest, ExecutionResult
from .notebook.missing_values import refine_notebook_results

# An answer with one of these statuses has its points, or has a known cause already.
STATUSES_WITHOUT_DIAGNOSIS = (
    CheckStatus.CORRECT,
    CheckStatus.CARRIED_FORWARD,
    CheckStatus.CHOICE_RECORDED,
    CheckStatus.KNOWN_MISTAKE,
    CheckStatus.UNASKED,
)


@dataclass(frozen=True)
class GradedNotebook:
    """The output of each stage of `grade_notebook`."""

    execution: ExecutionResult
    diagnosis: Diagnosis
    results: dict[str, CheckResult]  # By answer name, in the answer key's order.


def grade_notebook(
    run_request: RequestRunner,
    request: ExecutionRequest,
    answer_key: AnswerKey,
    source: NotebookSource,
    *,
    practice: tuple[AnswerKey, DataFiles] | None = None,
    execution: ExecutionResult | None = None,
) -> GradedNotebook:
    """Execute `request`, whose code is `source`, with `run_request`, and check its answers against `answer_key`.

    `practice` is the answer key and the data files on which to search for faults if `answer_key` is secret.
    Pass `execution` if `request` has been executed already. Raises NotebookTimeoutError or RunnerError.
    """
    execution = execution or run_request(request)
    # The search gives its answer key to the student's process, so it must never use the hidden one. A lesson
    # snapshot that was stored without practice data is therefore graded without a diagnosis.
    can_diagnose = practice is not None or answer_key.dataset_kind != DatasetKind.HIDDEN
    failed_names = find_failed_answers(answer_key, execution, source) if can_diagnose else []
    diagnosis = diagnose_notebook(run_request, request, execution, failed_names, answer_key, practice)
    results = check_answers(answer_key, execution.answers, source, diagnosis, execution.events)
    results = refine_notebook_results(results, answer_key, source, execution.events)
    return GradedNotebook(execution, diagnosis, results)


def find_failed_answers(
    answer_key: AnswerKey,
    execution: ExecutionResult,
    source: NotebookSource,
    ignored_statuses: Collection[CheckStatus] = STATUSES_WITHOUT_DIAGNOSIS,
) -> list[str]:
    """Pre-check `execution`: return the computed answers whose status is not one of `ignored_statuses`.

    Returns no names if all of those are merely not attempted, since there is then no fault to find.
    """
    statuses = {
        name: result.status
        for name, result in check_answers(answer_key, execution.answers, source, events=execution.events).items()
        if not answer_key.answers[name].options
        and result.status not in ignored_statuses
        and not (answer_key.answers[name].probe and result.status == CheckStatus.BLANK)
    }
    question_count = len({answer_key.answers[name].question for name in statuses})
    placeholder_count = sum(cell.count("...") for cell in source.cells)
    are_unattempted = (
        placeholder_count >= question_count
        and not execution.events
        and all(status == CheckStatus.BLANK for status in statuses.values())
    )
    return [] if are_unattempted else list(statuses)
