"""The type and shape of an answer, which is all that an exam edition knows about it.

These classes are written to checks.json, so their field names are a file format.
"""

from dataclasses import dataclass
from enum import StrEnum


class FormKind(StrEnum):
    """What an answer's variable must hold."""

    VALUE = "value"  # A scalar, a list or a table.
    NAMES = "names"  # Any number of strings.
    CHOICE = "choice"
    FUNCTION = "function"
    TESTED = "tested"  # Any object. Test cases read it in grading.


@dataclass(frozen=True)
class AnswerForm:
    """The requirements on one variable of `question`, such as "q1"."""

    question: str
    name: str
    kind: FormKind
    item_types: tuple[str, ...] = ()  # Of "bool", "float" and "str".
    shape: tuple[int | None, ...] = ()  # A length is None if it may be part of the answer.
    labels: tuple[tuple[str, ...], ...] = ()  # For each axis. They are empty if they may be part of the answer.
    option_letters: tuple[str, ...] = ()
