"""The reasons why a submitted file cannot be graded."""

from dataclasses import dataclass
from enum import Enum, auto

from ..i18n import LocalizedMessage, create_message


class ParseErrorCode(Enum):
    """Why the content of a file could not be parsed as a notebook."""

    NOT_JSON = auto()  # It does not even begin like a JSON object, so it is probably another file type.
    NO_CELL_LIST = auto()
    NO_CELLS = auto()
    NESTED_TOO_DEEPLY = auto()
    MERGE_CONFLICT = auto()
    TRUNCATED = auto()
    INVALID_JSON = auto()
    INVALID_VERSION_3 = auto()


_STATUSES_AND_MESSAGE_IDS = {
    ParseErrorCode.NOT_JSON: ("not-a-notebook", "file.not-a-notebook"),
    ParseErrorCode.NO_CELL_LIST: ("not-a-notebook", "file.other-json"),
    ParseErrorCode.NO_CELLS: ("empty-file", "file.no-cells"),
    ParseErrorCode.NESTED_TOO_DEEPLY: ("damaged-notebook", "file.nested"),
    ParseErrorCode.MERGE_CONFLICT: ("damaged-notebook", "file.merge-conflict"),
    ParseErrorCode.TRUNCATED: ("damaged-notebook", "file.truncated"),
    ParseErrorCode.INVALID_JSON: ("damaged-notebook", "file.damaged"),
    ParseErrorCode.INVALID_VERSION_3: ("damaged-notebook", "file.damaged-old"),
}
# For any other status, the student submitted something else than a notebook.
_NEXT_STEP_IDS_BY_STATUS = {
    "damaged-notebook": "resubmit.damaged",
    "empty-file": "resubmit.damaged",
    "unreadable": "resubmit.damaged",
    "too-large": "resubmit.smaller",
    "out-of-time": "resubmit.faster",
    "wrong-assignment": "resubmit.assignment",
    "unknown-assignment": "resubmit.assignment",
}


@dataclass(frozen=True)
class SubmissionError:
    """Why a file cannot be graded."""

    status: str  # The value of the `status` column, such as "not-a-notebook".
    detail: LocalizedMessage
    code: ParseErrorCode | None = None  # Set only if `read_cells` rejected the file's content.


class UnreadableSubmissionError(Exception):
    """Raised for a file that cannot be graded. Callers record `error`, so the user never sees a traceback."""

    def __init__(self, status: str, detail: LocalizedMessage, code: ParseErrorCode | None = None) -> None:
        super().__init__(status, detail)
        self.error = SubmissionError(status, detail, code)


def create_parse_error(code: ParseErrorCode, **params: int) -> UnreadableSubmissionError:
    """Return the error for `code`. `params` fills the placeholders of its message."""
    status, message_id = _STATUSES_AND_MESSAGE_IDS[code]
    return UnreadableSubmissionError(status, create_message(message_id, **params), code)


def create_limit_error(limit_name: str, maximum: int) -> UnreadableSubmissionError:
    """Return the error for a file that exceeds `maximum`. Its message has the id `limit.<limit_name>`."""
    return UnreadableSubmissionError("too-large", create_message(f"limit.{limit_name}", limit=maximum))


def describe_next_step(status: str) -> LocalizedMessage:
    """Return what a student should do about a submission that was not graded, and has `status`."""
    return create_message(_NEXT_STEP_IDS_BY_STATUS.get(status, "page.submit-notebook"))
