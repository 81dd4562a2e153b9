"""What was observed while a probe ran. It is only for messages, and the student's process can forge it."""

from dataclasses import dataclass
from typing import Annotated

from ..validation import Truncate
from .enums import EventType

MAX_OUTPUT_LENGTH = 4_000
MAX_SUMMARY_LENGTH = 300
MAX_REPORTED_CALL_COUNT = 100

Summary = Annotated[str, Truncate(MAX_SUMMARY_LENGTH)]


@dataclass(frozen=True)
class CallReport:
    """One call of a function answer on a public input."""

    call: Summary  # Such as "square(2)".
    result: Summary  # The repr of the result, or "" if the call raised an exception.


@dataclass(frozen=True)
class ProbeReport:
    """The details of one run of a probe. It has no text that the probe's hidden part produced."""

    output: Annotated[str, Truncate(MAX_OUTPUT_LENGTH)] = ""  # What a test case printed and displayed.
    calls: Annotated[tuple[CallReport, ...], Truncate(MAX_REPORTED_CALL_COUNT)] = ()
    error: Summary = ""  # The type and message of an exception in the public part.
    error_line_number: int = 0  # The line of a test case at which that exception was raised.
    student_error_type: Summary = ""  # The nearest built-in class of an exception from the student's own code.
    wrote_to_stderr: bool = False  # Set only if that fails the test case.
    placeholder_name: Summary = ""  # A subject that is still `...`, or a function that is not implemented.
    undefined_name: Summary = ""  # A subject that does not exist.
    stop_reason: EventType | None = None  # The limit for which the supervisor stopped the probe.
