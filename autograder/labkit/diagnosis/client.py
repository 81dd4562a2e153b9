"""Request the diagnosis of a notebook from a worker, and verify what the worker proposes.

The patch search runs on data whose answer key students already have, so the worker can judge its own patches.
Its report is only a proposal: the patched cells are then executed on the graded data, and judged in this process.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Protocol

from ..checks.answer_key import AnswerKey
from ..checks.enums import FATAL_EVENT_TYPES
from ..checks.models import Diagnosis
from ..execution.data_files import DataFiles
from ..execution.progress import Phase
from ..execution.protocol import (
    ExecutionRequest,
    ExecutionResult,
    NotebookTimeoutError,
    RepairProposal,
    RepairRequest,
    RepairResult,
    Request,
    ResultT,
    RunnerError,
)

FAULT_TYPES_WITHOUT_PATCH = ("", "typed")  # No fault was found, or the answer is hardcoded.


class RequestRunner(Protocol):
    """A function that runs `request` in a worker. It raises NotebookTimeoutError or RunnerError."""

    def __call__(self, request: Request[ResultT], /) -> ResultT: ...


def diagnose_notebook(
    run_request: RequestRunner,
    request: ExecutionRequest,
    result: ExecutionResult,
    answers_to_diagnose: list[str],
    answer_key: AnswerKey,
    practice: tuple[AnswerKey, DataFiles] | None = None,
    refuted_answers: Sequence[str] = (),
) -> Diagnosis:
    """Diagnose `answers_to_diagnose`. `result` is the result of `request`, and `answer_key` has its expected values.

    The search runs on the answer key and files of `practice`. Without `practice`, the data of `request` are public
    and are used instead. A search that fails is reported in `Diagnosis.error`.

    If a patch holds only on the practice data and later answers rely on it, the search is repeated once, with its
    answer among the `refuted_answers`.
    """
    if not answers_to_diagnose:
        return Diagnosis()
    public_key, public_files = practice or (answer_key, request.files)
    repair_request = RepairRequest(
        request.cells,
        public_files,
        request.questions,
        public_key,
        answers_to_diagnose,
        skip_points=result.skip_points,
        probes=request.probes,
        runtime=request.runtime,
        refuted_answers=list(refuted_answers),
    )
    try:
        repair_result = run_request(repair_request)
        proposal = _sanitize_proposal(repair_result, request.cells, answer_key)
        if proposal is None:
            return Diagnosis(error="its report was malformed")
        proposal = replace(proposal, error=proposal.error or _describe_new_stop(repair_result, result))
        if practice and not _is_feedback_only(proposal, answer_key):
            diagnosis = _verify_proposal(proposal, run_request, request, result, answer_key)
            if refuted_answers or not (names := _find_refuted_causes(proposal, diagnosis, answer_key)):
                return diagnosis
            retried = diagnose_notebook(run_request, request, result, answers_to_diagnose, answer_key, practice, names)
            return diagnosis if retried.error else retried
    except NotebookTimeoutError:
        return Diagnosis(error="it ran out of time")
    except RunnerError as error:
        if practice:  # In grading this is a grader error, and the whole notebook is run again.
            raise
        return Diagnosis(error=str(error))
    # A live notebook may hold values that its history does not reproduce.
    reproduced_names = find_equal_answers(repair_result, result, answer_key)
    return _restrict_diagnosis(_convert_to_diagnosis(proposal), reproduced_names)


def _find_refuted_causes(proposal: RepairProposal, diagnosis: Diagnosis, answer_key: AnswerKey) -> list[str]:
    """Return the plain answers among the causes of `proposal` whose patch the verified `diagnosis` has dropped."""
    return [
        name
        for name in dict.fromkeys(proposal.causes.values())
        if proposal.faults[name].fault_type
        and not diagnosis.faults[name].fault_type
        and not answer_key.answers[name].probe
    ]


def _is_feedback_only(proposal: RepairProposal, answer_key: AnswerKey) -> bool:
    """Return True if `proposal` is only about probes, was found on the graded data, and changes no points."""
    is_about_probes = all(answer_key.answers[name].probe for name in proposal.faults)
    return is_about_probes and not (answer_key.is_perturbed or proposal.causes or proposal.float32_answers)


def _sanitize_proposal(repair_result: RepairResult, cells: list[str], answer_key: AnswerKey) -> RepairProposal | None:
    """Return the proposal without what does not refer to `cells` and `answer_key`, or None if it is malformed.

    The validator has checked only its types, and student code could have written it.
    """
    proposal, names = repair_result.proposal, list(answer_key.answers)
    if proposal is None or not proposal.patched_values.keys() >= set(names):
        return None
    faults = {
        name: proposal.faults[name].remove_invalid_references(cells, names) for name in names if name in proposal.faults
    }
    float32_answers = proposal.float32_answers if uses_single_precision(cells) else []
    return replace(
        proposal,
        faults=faults,
        patched_values={name: proposal.patched_values[name] for name in names},
        causes={name: proposal.causes[name] for name in names if proposal.causes.get(name) in faults},
        float32_answers=[name for name in names if name in float32_answers],
        # Substituting a choice or a probe would reveal its expected value to the student's code.
        substituted_answers=[
            name
            for name in faults
            if name in proposal.substituted_answers
            and not (answer_key.answers[name].options or answer_key.answers[name].probe)
        ],
    )


def _convert_to_diagnosis(proposal: RepairProposal) -> Diagnosis:
    return Diagnosis(
        proposal.faults, proposal.patched_values, proposal.causes, frozenset(proposal.float32_answers), proposal.error
    )


def _describe_new_stop(later_result: ExecutionResult, first_result: ExecutionResult) -> str:
    """Describe a cell that exceeded a limit in `later_result` and not in `first_result`. Return "" if there is none."""
    stopped_cells = {point.task.number for point in first_result.skip_points if point.task.phase is Phase.CELL}
    for event in later_result.events:
        if event.event_type in FATAL_EVENT_TYPES and event.cell_number not in stopped_cells:
            return f"cell {event.cell_number} was stopped ({event.event_type})"
    return ""


def _verify_proposal(
    proposal: RepairProposal,
    run_request: RequestRunner,
    request: ExecutionRequest,
    result: ExecutionResult,
    answer_key: AnswerKey,
) -> Diagnosis:
    """Execute the patched cells on the data of `request`, and keep only the patches and credit that hold there.

    Their slice is executed first. It can confirm the whole proposal, but only the whole notebook can refute a part.
    """
    claimed_names = find_claimed_answers(proposal, answer_key)
    if not claimed_names:
        return replace(_convert_to_diagnosis(proposal), patched_values={})
    substitutes = {name: answer_key.answers[name].value for name in proposal.substituted_answers}
    is_sliced = bool(proposal.sliced_cells) and proposal.sliced_cells != proposal.patched_cells
    for cells in [proposal.sliced_cells, proposal.patched_cells] if is_sliced else [proposal.patched_cells]:
        patched_result = run_request(replace(request, cells=cells, substitutes=substitutes))
        correct_names = {
            name
            for name, spec in answer_key.answers.items()
            if spec.comparison.matches_value(patched_result.answers[name], spec.value)
        }
        if correct_names >= claimed_names:
            break
    faults = dict(proposal.faults)
    for name, fault in proposal.faults.items():
        is_verified = name in correct_names and name not in substitutes
        if fault.fault_type not in FAULT_TYPES_WITHOUT_PATCH and not is_verified:
            faults[name] = replace(fault, fault_type="", locations=())
    causes = {
        name: cause
        for name, cause in proposal.causes.items()
        if correct_names.issuperset(answer_key.get_answer_group(cause))
        and not (answer_key.answers[name].probe and cause in substitutes)
    }
    return Diagnosis(
        faults,
        patched_result.answers,
        causes,
        frozenset(proposal.float32_answers).difference(faults),
        proposal.error or _describe_new_stop(patched_result, result),
    )


def find_claimed_answers(proposal: RepairProposal, answer_key: AnswerKey) -> set[str]:
    """Return the answers whose patched values the verification of `proposal` depends on."""
    return {
        *(name for name, fault in proposal.faults.items() if fault.fault_type not in FAULT_TYPES_WITHOUT_PATCH),
        *proposal.causes,
        *(name for cause in proposal.causes.values() for name in answer_key.get_answer_group(cause)),
        *proposal.float32_answers,
    }


def _restrict_diagnosis(diagnosis: Diagnosis, names: set[str]) -> Diagnosis:
    """Return `diagnosis` with nothing about the answers outside `names`."""
    return replace(
        diagnosis,
        faults={name: fault for name, fault in diagnosis.faults.items() if name in names},
        causes={name: cause for name, cause in diagnosis.causes.items() if name in names},
        float32_answers=diagnosis.float32_answers & names,
    )


def uses_single_precision(cells: Iterable[str]) -> bool:
    """Return True if the code in `cells` mentions the float32 type."""
    return any("float32" in cell or "single" in cell for cell in cells)


def find_equal_answers(result: ExecutionResult, other_result: ExecutionResult, answer_key: AnswerKey) -> set[str]:
    """Return the answers of `answer_key` that have the same value in `result` and `other_result`, within tolerance."""
    equal_names = set()
    for name, spec in answer_key.answers.items():
        value, other_value = result.answers[name], other_result.answers[name]
        is_identical = repr(value) == repr(other_value)  # Unlike `==`, this holds for NaN.
        are_both_blank = value.is_blank and other_value.is_blank
        if is_identical or are_both_blank or spec.comparison.matches_value(value, other_value):
            equal_names.add(name)
    return equal_names
