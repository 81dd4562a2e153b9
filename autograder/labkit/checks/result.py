"""The result of checking one answer, as structured data. `result_messages` renders it for the student."""

from dataclasses import dataclass, field
from enum import Enum, auto

from .enums import CheckStatus
from .models import ExecutionEvent, FaultReport, SourceSpan
from .values import NormalizedValue

PASSING_STATUSES = (CheckStatus.CORRECT, CheckStatus.CARRIED_FORWARD, CheckStatus.CHOICE_RECORDED)


class Symptom(Enum):
    """What is wrong with an answer, as far as its value and source show without a diagnosis."""

    BLANK = auto()
    QUESTION_ABSENT = auto()  # Blank, and the notebook ends before its question.
    ASSIGNED_AFTER_CHECK = auto()  # Blank at its check, and assigned in a later cell.
    CELL_FAILED = auto()  # Blank, and `CheckResult.event` stopped a cell that assigns it.
    IN_TEXT_CELL = auto()  # Blank, and assigned in a Markdown or raw cell.
    NOT_RUN = auto()  # Undefined in a live kernel.
    OVERWRITTEN = auto()  # Blank, because a `...` placeholder replaced the student's value.
    MISNAMED = auto()  # Blank, and the student's code assigns the similar `CheckResult.related_name`.
    UNFINISHED = auto()  # Blank, and the student's own statement that assigns it still has a placeholder.
    COMPUTED_NONE = auto()  # The student's code completed, and gave None.
    WAITING = auto()  # Its code needs `CheckResult.related_name`, which is blank.
    UNQUOTED_OPTION = auto()  # An option letter that is written as a variable.
    AFTER_UNQUOTED_OPTION = auto()  # Blank, because the unquoted option of `CheckResult.related_name` stopped its cell.
    INVALID_OPTION = auto()
    WRONG_TYPE = auto()
    WRONG_SHAPE = auto()
    NAN = auto()
    ROUNDED = auto()
    HARDCODED = auto()  # A wrong literal, or a value that did not change with the data.
    HARDCODED_CORRECT = auto()  # A literal that is correct on this dataset.
    HARDCODED_ROUNDED = auto()  # A literal that is the rounded value on the public dataset.
    RMSE_TOO_HIGH = auto()
    WRONG_VALUE = auto()
    PROBE_FAILED = auto()  # A test case or function answer failed, and its subjects are not blank.


class Cause(Enum):
    """The evidence for why an answer is wrong."""

    KNOWN_MISTAKE = auto()  # Its value is that of `CheckResult.known_mistake`.
    EARLIER_FAULT = auto()  # It earns more once the answer `CheckResult.carried_from` is fixed.
    SHARED_CODE = auto()  # It shares suspicious statements with the wrong answer `FaultReport.depends_on`.
    FATAL_EVENT = auto()  # `CheckResult.event` ended the worker process in a cell that it needs.
    FINDING = auto()  # The trace shows the cause, which is `FaultReport.finding`.
    PATCH = auto()  # A patch of the student's code makes it correct.
    RUNTIME_ERROR = auto()  # Its code raised an exception or used a function that returns nothing. No patch was found.
    ISOLATED = auto()  # No patch was found for a probe, but the code before one statement is ruled out.
    SUSPICION = auto()  # The diagnosis has suspicious lines, a missing step or a mutated table, but no proof.


@dataclass(frozen=True)
class CheckResult:
    """The status of the answer `name` with the value `actual`, and the evidence for that status."""

    name: str
    actual: NormalizedValue
    status: CheckStatus
    symptom: Symptom | None = None
    cause: Cause | None = None
    fault: FaultReport = field(default_factory=FaultReport)  # The diagnosis of this answer, if it was used.
    event: ExecutionEvent | None = None
    known_mistake: str = ""  # The name of the master's mistake that was made here, or carried forward to here.
    selected_option: str = ""  # The option letter of a multiple-choice answer, whether correct or not.
    verified_fault_type: str = ""  # The fault type that execution proved.
    locations: tuple[SourceSpan, ...] = ()  # The student's lines that are proved to be at fault.
    carried_from: str = ""  # The earlier answer whose fault this one inherits.
    same_fault_as: str = ""  # An earlier probe of the question, whose feedback describes `fault` already.
    related_name: str = ""  # The other variable that `symptom` refers to.
    related_question_number: int = 0  # The question of `related_name`, if it is known and is another question.
    tiered_value: NormalizedValue | None = None  # The predictions that were scored for partial credit, if any.
    partial_points: float = 0.0  # The points of the tier that `tiered_value` reaches.

    @property
    def passed(self) -> bool:
        """Whether the answer loses no points in this check."""
        return self.status in PASSING_STATUSES

    @property
    def is_unexplained(self) -> bool:
        """Whether the answer is a wrong value of the right type and shape, with no known cause."""
        return self.symptom is Symptom.WRONG_VALUE and self.cause in (None, Cause.SUSPICION)
