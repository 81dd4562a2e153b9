"""An export hold keeps a grade that may be wrong out of every export, until a rerun or a person resolves it."""

from dataclasses import dataclass
from enum import Enum

HELD = "held"  # What an export shows for a grade that has a hold.


class HoldReason(Enum):
    """Why a grade is held. Each value tells the instructor how to resolve such a hold."""

    COLAB_NOT_TRIED = "Grade again with a network connection, or override the score."
    DIAGNOSIS_INCOMPLETE = "Grade again. If the search fails again, check the lost answers and override the score."
    MISSING_LIBRARY = "Install the library and grade again, or override the score."
    GRADER_ERROR = "Grade again, or override the score."
    SAVED_CHECK_PASSED = "Read the code in the student's feedback, and override the score or those questions."
    TRUNCATED_NOTEBOOK = "Grade the complete notebook, or override the score or those questions."
    PENDING_SUBMISSION = "Grade again, or override the total."
    UNREADABLE_RESUBMISSION = "Ask the student for the notebook and grade it, or override the score."
    STALE_OVERRIDE = "Withdraw the override, or enter its points again: in `reglab mark`, or in a new row of marks.csv."
    CHANGED_MAXIMUM = "Enter the points again in `reglab mark`, or correct the row's points or out_of in marks.csv."
    NO_DUE_TIME = "Pass the deadline as `--due`, or remove the penalty with `--late-penalty 0`."
    UNKNOWN_PLATFORM_ZONE = "Enter the due time or the extension again as the platform shows it, without a zone."
    DROPPED_TIME_ZONE = "Grade Gradescope's download again."
    NO_SUBMISSION_TIME = (
        "Set the student's lateness to `waived`, with an adjustment if the work was late, "
        "or remove the penalty for everyone with `--late-penalty 0`."
    )
    UNMATCHED_SUBMISSION = (
        "Run `reglab report DIR` with `--give FILE STUDENT`, or with `--drop ID` if the file is from outside the "
        "class. Or override the missing student's total."
    )
    UNASSIGNED_SUBMISSION = "Grade the student's notebook for this assignment, or override the total."
    GROUP_SUBMISSION = (
        "Override the total: with the group's grade for a member, or with 0. "
        "Or pass `--missing blank` to export no zeros."
    )
    HELD_MAKEUP = "Resolve the hold on the student's make-up."
    UNSCORED_MAKEUP = "Grade a readable copy of the make-up, override its total, or excuse the student from it."
    SEVERAL_MAKEUPS = "Excuse the student from each make-up that should not count."
    MAKEUP_CONFLICT = (
        "Withdraw the override or excusal to count the make-up, or excuse the student from the make-up to ignore it."
    )


@dataclass(frozen=True)
class ExportHold:
    """Holds are derived from the stored results on every run, so one ends as soon as its cause is gone."""

    reason: HoldReason
    cause: str  # Complete sentences, for the instructor.

    @property
    def resolution(self) -> str:
        """What the instructor can do to end the hold."""
        return self.reason.value

    @property
    def review_text(self) -> str:
        """The hold as a review note."""
        return f"Not exported: {self.cause} {self.resolution}"
