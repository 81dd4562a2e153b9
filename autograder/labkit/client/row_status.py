"""The statuses that a row of a panel can show."""

from enum import StrEnum

from ..checks.enums import CheckStatus
from ..checks.result import CheckResult, Symptom


class ProgressStatus(StrEnum):
    """The status of a row that no `CheckStatus` describes. Like those, it has the message `state.<value>`."""

    UNCHECKED = "unchecked"
    CHANGED = "changed"  # The answer's last result is out of date.
    OUTDATED = "outdated"  # The answer's value is out of date, so its cell must run again.
    NO_VALUE = "no-value"  # The answer is blank, although the student has written code for it.
    PUBLIC_PASSED = "public-passed"  # The public part of a probe passes, and grading runs a hidden part too.
    WITHHELD = "withheld"  # Hidden tests, which only grading runs.
    RESPONSE_WRITTEN = "written"
    RESPONSE_EMPTY = "unwritten"
    RESPONSE_MISPLACED = "stray"  # The student's text is near the question, and not in its answer region.
    RESPONSE_UNKNOWN = "unseen"  # There is no saved file, or it lacks the question.


RowStatus = CheckStatus | ProgressStatus


def get_row_status(result: CheckResult) -> RowStatus:
    """Return the status to show for `result`. `CheckStatus.BLANK` is shown only for unattempted work."""
    is_attempted = result.symptom not in (Symptom.BLANK, Symptom.QUESTION_ABSENT)
    return ProgressStatus.NO_VALUE if result.status == CheckStatus.BLANK and is_attempted else result.status
