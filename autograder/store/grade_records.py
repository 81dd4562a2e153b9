"""The stored records of manual grading and of the audit log.

The attribute names are the JSON schema of the store, so renaming one needs a migration.
"""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Discriminator

WEB_APP_ORIGIN = "the marking page"  # The `import_path` of an entry from the web app. This text is stored.


@dataclass(frozen=True)
class Points:
    """Points for a free response, or an override of one student's question, score or total."""

    points: float
    kind: Literal["points"] = "points"


@dataclass(frozen=True)
class Void:
    """The question counts for nobody, and is removed from the maximum."""

    kind: Literal["void"] = "void"


@dataclass(frozen=True)
class FullCredit:
    """Every student with an autograde result gets the question's maximum."""

    kind: Literal["full"] = "full"


@dataclass(frozen=True)
class PointAdjustment:
    """Points that are added to one student's total. A deduction is negative."""

    points: float
    kind: Literal["point-adjustment"] = "point-adjustment"


@dataclass(frozen=True)
class PercentAdjustment:
    """A percentage of one student's earned points that is added to the total. A deduction is negative."""

    percent: float
    kind: Literal["percent-adjustment"] = "percent-adjustment"


@dataclass(frozen=True)
class Extension:
    """One student's own due time, in ISO 8601. Without a UTC offset it is in the local time zone."""

    due: str
    kind: Literal["extension"] = "extension"


@dataclass(frozen=True)
class Waiver:
    """The late penalty does not apply to one student."""

    kind: Literal["waived"] = "waived"


@dataclass(frozen=True)
class Excused:
    """One student has no total for the assignment."""

    kind: Literal["excused"] = "excused"


Adjustment = PointAdjustment | PercentAdjustment
EntryValue = Points | Void | FullCredit | Adjustment | Extension | Waiver | Excused


@dataclass(frozen=True)
class GradeTarget:
    """What a grade entry applies to, in terms that remain valid if the lesson's questions are renumbered.

    With a `response_id` it is one free response, with a `student_id` it is a part of one student's grade, and with
    neither it is a question for the whole class. With neither `answer_names` nor `grade_field`, it is the general
    comment on a student's work.
    """

    assignment_id: str
    answer_names: tuple[str, ...] = ()  # These identify the question.
    grade_field: str = ""  # "score", "total", "adjust" or "late", for a target that is not a question.
    response_id: str = ""
    student_id: str = ""


@dataclass(frozen=True)
class Action:
    """One edit in the web app, which Undo reverts as a whole. It can span several entries and a rubric change."""

    number: int  # The action's position among all actions, from 1.
    tab_id: str  # Identifies the browser tab that made it.
    edit_id: str  # Identifies the request. Successive requests for one text field share a `number`.
    rubric_revision: int = 0  # The number of rubric changes before it.


@dataclass(frozen=True)
class GradeEntry:
    """One manual grading decision. Entries are append-only: the highest `serial` of each target is the current one.

    An entry that is not filled withdraws the earlier entries of its target.
    """

    target: GradeTarget
    value: Annotated[EntryValue, Discriminator("kind")] | None = None
    comment: str = ""
    max_points: float = 0.0  # The target's maximum when `value` was entered.
    submission_id: str = ""  # The student's selected submission when `value` was entered.
    expired_points: float | None = None  # Points that were withdrawn because a missing student has since submitted.
    row_digests: tuple[str, ...] = ()  # The digest of each spreadsheet row that the entry was made from.
    rubric_item_ids: tuple[int, ...] = ()
    import_path: str = ""  # The file that it was merged from, or WEB_APP_ORIGIN. Empty for marks.csv.
    import_mtime: float = 0.0  # The modification time of `import_path`.
    timestamp: str = ""
    serial: int = 0  # The entry's position in the history, from 1.
    # The manual adjustment of the items' total. Read it with `rubric.get_adjustment`, since `value` takes precedence.
    rubric_adjustment: float | None = None
    grader: str = ""  # Who made an entry that was merged from a part of `reglab split`.
    action: Action | None = None  # None unless Undo can revert the entry.

    @property
    def is_filled(self) -> bool:
        """True if the entry has a value, a comment or a rubric item."""
        return self.value is not None or bool(self.comment or self.rubric_item_ids)

    def has_same_points(self, other: "GradeEntry") -> bool:
        """Return True if `other` has the same value and the same rubric items."""
        return (self.value, self.rubric_item_ids) == (other.value, other.rubric_item_ids)


@dataclass(frozen=True)
class RubricItem:
    """Points and a comment that a manual grader can select for any response to one question."""

    item_id: int
    assignment_id: str
    free_response_name: str  # This identifies the question.
    points: float
    comment: str
    # A criterion is from the lesson's rubric. Feedback lists it as met or not met, and not as a comment.
    is_criterion: bool = False
    translations: dict[str, str] = field(default_factory=dict)  # By language. `comment` is the fallback.


RubricMode = Literal["add", "deduct"]  # Whether the selected items are added to 0 or to the question's maximum.


@dataclass(frozen=True)
class RubricOptions:
    """The settings of one question's rubric. A question has them from the time that it first has an item."""

    assignment_id: str
    free_response_name: str
    max_points: float  # The question's maximum, to which the items' points are scaled.
    mode: RubricMode = "add"
    source_text: str = ""  # The lesson's rubric from which criteria were loaded, if any were.

    def applies_to(self, target: GradeTarget) -> bool:
        """Return True if `target` is a response to this question."""
        is_same_question = target.assignment_id == self.assignment_id and self.free_response_name in target.answer_names
        return is_same_question and bool(target.response_id)


@dataclass(frozen=True)
class Rubric:
    """The options and the items of one question."""

    options: RubricOptions
    items: tuple[RubricItem, ...] = ()


@dataclass(frozen=True)
class RubricChange:
    """One change of a question's rubric in the web app. Changes are append-only."""

    before: Rubric
    after: Rubric
    action: Action
    is_undo: bool = False


@dataclass(frozen=True)
class GradingPolicy:
    """An assignment's policy for late and missing work."""

    late_penalty_percent: float = 0.0  # A percentage of the student's earned points.
    due: str = ""  # In ISO 8601, or empty.
    missing_zero: bool = False  # Whether a student without a submission has a total of 0, rather than none.


@dataclass(frozen=True)
class GradeSnapshot:
    """A row of grades.csv as it was last written, with the inputs from which it was computed."""

    assignment_id: str
    student_id: str
    columns: dict[str, float | None] = field(default_factory=dict)  # By column name. Empty if the row is gone.
    submission_id: str = ""
    execution_count: int = 0
    lesson_revision: int = 0
    manual_points: dict[str, float] = field(default_factory=dict)
    voided: list[str] = field(default_factory=list)  # Question names.
    adjustments: list[str] = field(default_factory=list)  # An English description of each one that applied.
    # "excused", "held" or "dropped", or "" if the total is exported as it is. None if a release did not record it.
    export_status: str | None = None
    makeup_id: str = ""  # The make-up that determined the total, if one did.
    makeup_points: str = ""  # The total in that make-up, such as "7 of 9". Empty if it had none.


@dataclass(frozen=True)
class GradeChange:
    """A row of changes.csv: one number of grades.csv, or the export status of its row, that changed, and why."""

    timestamp: str
    assignment_id: str
    student_id: str
    grade_column: str
    before: int | float | str | None  # Without `int`, pydantic warns when it serializes an integral number of points.
    after: int | float | str | None
    reason: str
