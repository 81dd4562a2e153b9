"""The enumerations that checking, execution and the stored results share.

Their values are stored, written to CSV files and used in message ids, so they must not change.
"""

from enum import StrEnum


class CheckStatus(StrEnum):
    """The outcome of checking one answer."""

    CORRECT = "right"
    CARRIED_FORWARD = "follows"  # Wrong only because of an earlier answer's fault, so it keeps its points.
    CHOICE_RECORDED = "chosen"  # An option was selected, and this answer key withholds the correct one.
    UNASKED = "unasked"  # The notebook is a revision of the lesson that does not ask for this answer.
    BLANK = "blank"
    WAITING = "waiting"  # Attempted, but its code needs a variable or function that is still blank.
    NOT_RUN = "not-run"  # Undefined in a live kernel, as after a restart, or assigned only in a text cell.
    WRONG_TYPE = "type"
    WRONG_SHAPE = "shape"
    NAN = "nan"  # Contains a missing or infinite value.
    KNOWN_MISTAKE = "mistake"  # Equals the value of a mistake that the master lists.
    HARDCODED = "typed"
    ROUNDED = "rounded"
    FAULT_FOUND = "slip"  # A patch of the student's code makes it correct.
    ERROR = "error"  # An exception or a resource limit stopped the code that computes it.
    WRONG = "wrong"  # Any other wrong value or option.


class EventType(StrEnum):
    """What happened while a cell was executed."""

    ERROR = "error"  # It raised an exception.
    TIMEOUT = "timeout"
    CRASH = "crash"  # It ended the worker process.
    MEMORY = "memory"  # It exceeded the memory limit.
    DISK = "disk"  # It exceeded the limit on written files.
    LIBRARY = "library"  # It imported a missing module, which was replaced by a stub.
    PATH = "path"  # It read a data file by another path, and was redirected to the grader's copy.


# The events that end the worker process.
FATAL_EVENT_TYPES = (EventType.TIMEOUT, EventType.CRASH, EventType.MEMORY, EventType.DISK)


class DatasetKind(StrEnum):
    """Which data an answer key was computed on."""

    PUBLIC = "own"  # The files beside the student's notebook.
    PRACTICE = "practice"  # A perturbed copy that students also have, for check.py.
    HIDDEN = "grading"  # A perturbed copy, drawn from the instructor's secret, that decides the points.
