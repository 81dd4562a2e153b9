"""The requests that a worker serves, the results that it reports, and the files that carry them.

Student code runs in the worker and can forge its report, so every result is parsed by `labkit.validation`.
"""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Generic, TypeVar

from ..checks.answer_key import AnswerKey, StepProfile
from ..checks.model_signature import ModelSignature
from ..checks.models import ExecutionEvent, FaultReport
from ..checks.probes import Probe
from ..checks.runtime_settings import RuntimeSettings
from ..checks.values import NormalizedValue
from ..i18n import LocalizedMessage
from ..validation import Fallback, ParseWith, Truncate, VerbatimText, compile_validator, serialize_json, validate_json
from .data_files import DataFiles
from .limits import MAX_DETAIL_LENGTH, MAX_EVENT_COUNT
from .progress import Progress

CellSource = VerbatimText  # A cell with a lone surrogate must fail to compile, as it does in Jupyter.
# An invalid value becomes one of an unsupported type, and so costs only its own answer.
ReportedValue = Annotated[NormalizedValue, ParseWith(NormalizedValue.from_json)]
CellOutputs = dict[int, list[dict[str, Any]]]  # Outputs in the notebook format, by cell number.


@dataclass(frozen=True)
class ExecutionResult:
    """The answers that a notebook computed, and the errors and limit violations on the way."""

    answers: dict[str, ReportedValue]
    events: Annotated[list[ExecutionEvent], Truncate(MAX_EVENT_COUNT)]
    outputs: CellOutputs = field(default_factory=dict)  # Empty unless the request set `record_outputs`.
    skip_points: list[Progress] = field(default_factory=list)  # Where the worker hung or crashed.
    has_version_dependent_operation: bool = True  # False only if the request set `monitor_versions`.


@dataclass(frozen=True)
class AnswerProfile:
    """What the diagnosis may know about how the solution computes one answer. See `AnswerSpec` for the fields."""

    intermediate_value_hashes: list[str]
    steps: tuple[StepProfile, ...] = ()
    model_signatures: list[ModelSignature] = field(default_factory=list)


@dataclass(frozen=True)
class ProfileResult(ExecutionResult):
    """The result of a `ProfileRequest`."""

    profiles: dict[str, AnswerProfile] = field(default_factory=dict)  # By answer name.


@dataclass(frozen=True)
class RepairProposal:
    """What the patch search found. It is unverified: see `diagnosis.client`, and `Diagnosis` for the shared fields."""

    faults: dict[str, FaultReport]
    patched_values: dict[str, ReportedValue]
    causes: dict[str, str]
    float32_answers: list[str]
    patched_cells: list[CellSource]
    substituted_answers: list[str]  # The answers whose expected value replaces the student's in `patched_cells`.
    error: Annotated[str, Truncate(MAX_DETAIL_LENGTH)]
    sliced_cells: list[CellSource] = field(default_factory=list)  # The part of `patched_cells` to verify first, if any.


@dataclass(frozen=True)
class RepairResult(ExecutionResult):
    """The result of a `RepairRequest`. Its `answers` are those of the unpatched notebook."""

    proposal: Annotated[RepairProposal | None, Fallback(None)] = None  # None if it is missing or malformed.


ResultT = TypeVar("ResultT", bound=ExecutionResult)


@dataclass(frozen=True)
class Request(Generic[ResultT]):
    """The fields that all requests share. A runner answers a `Request[ResultT]` with a `ResultT`."""

    cells: list[CellSource]  # Every cell in order, with "" for those that are not code.
    # The supervisor writes them to the working directory, so the request that a worker reads has only their names.
    files: Annotated[DataFiles, ParseWith(dict)]
    questions: dict[str, list[str]]  # The names of the variables that `grader.check(question)` reads.
    skip_points: list[Progress] = field(default_factory=list, kw_only=True)  # Known to hang or crash the worker.
    probes: dict[str, Probe] = field(default_factory=dict, kw_only=True)  # For the answers that are not variables.
    runtime: RuntimeSettings = field(default_factory=RuntimeSettings, kw_only=True)

    @property
    def result_type(self) -> type[ResultT]:
        """The dataclass that the worker's report must match."""
        raise NotImplementedError

    @property
    def answer_names(self) -> list[str]:
        """The variables of all questions, in order."""
        return [name for names in self.questions.values() for name in names]


@dataclass(frozen=True)
class ExecutionRequest(Request[ExecutionResult]):
    """Execute the cells once, and report the answers."""

    record_outputs: bool = False  # Also report what the cells display, as for the solution notebook.
    substitutes: dict[str, NormalizedValue] = field(default_factory=dict)  # Expected values that patched cells read.
    monitor_versions: bool = False  # Run the cells under a `VersionMonitor`.

    @property
    def result_type(self) -> type[ExecutionResult]:
        """See `Request.result_type`."""
        return ExecutionResult


@dataclass(frozen=True)
class StepFragment:
    """The expression `source` in the cell `cell_number` of a solution, whose value the master describes."""

    cell_number: int
    source: str


@dataclass(frozen=True)
class ProfileRequest(Request[ProfileResult]):
    """Trace the cells, which are a lesson's solution, and report an `AnswerProfile` for each answer."""

    answer_key: AnswerKey
    step_fragments: dict[str, list[StepFragment]] = field(default_factory=dict)  # By question name.

    @property
    def result_type(self) -> type[ProfileResult]:
        """See `Request.result_type`."""
        return ProfileResult


@dataclass(frozen=True)
class RepairRequest(Request[RepairResult]):
    """Search for patches that correct `answers_to_diagnose`, and report a `RepairProposal`."""

    answer_key: AnswerKey  # Student code can read it, so it must be a key that students already have.
    answers_to_diagnose: list[str]
    refuted_answers: list[str] = field(default_factory=list)  # Those whose patch failed on the graded data.

    @property
    def result_type(self) -> type[RepairResult]:
        """See `Request.result_type`."""
        return RepairResult


AnyRequest = ExecutionRequest | ProfileRequest | RepairRequest
REQUEST_TYPES: dict[str, type[AnyRequest]] = {
    request_type.__name__: request_type for request_type in (ExecutionRequest, ProfileRequest, RepairRequest)
}


def compile_request_validators() -> None:
    """Fill the validator cache, so that the workers that are forked afterwards need not compile one."""
    compile_validator(AnyRequest)


def serialize_request(request: Request[Any]) -> str:
    """Return `request` as ASCII JSON, tagged with its type. The content of each data file is left empty."""
    fields = replace(request, files=dict.fromkeys(request.files, ""))
    return serialize_json({"type": type(request).__name__, "fields": fields})


def parse_request(text: str | bytes) -> AnyRequest:
    """Return the request that `serialize_request` wrote as `text`."""
    message = json.loads(text)
    return validate_json(REQUEST_TYPES[message["type"]], message["fields"])


@dataclass(frozen=True)
class WorkerSlot:
    """The files through which one worker at a time is run. Student code may write only in `working_directory`."""

    root: Path
    index: int

    @property
    def working_directory(self) -> Path:
        """The directory in which the notebook runs."""
        return self.root / f"work-{self.index}"

    @property
    def request_path(self) -> Path:
        """The file from which the worker reads its request."""
        return self.root / f"request-{self.index}"

    @property
    def report_path(self) -> Path:
        """The file that holds the worker's `Progress` record, followed by its result as JSON."""
        return self.root / f"report-{self.index}"


class RunnerError(Exception):
    """The runner failed, through no fault of the notebook."""


class NotebookTimeoutError(Exception):
    """The notebook as a whole exceeded its timeout or its number of restarts. `reason` is shown to the student."""

    def __init__(self, reason: LocalizedMessage) -> None:
        super().__init__(reason.render_text("en"))
        self.reason = reason
