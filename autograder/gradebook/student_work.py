"""What one student submitted for one assignment: the input of a grade, apart from the manual entries."""

from dataclasses import dataclass, field

from autograder.autograde.result import AutogradeResult
from autograder.gradebook.holds import ExportHold
from autograder.labkit.notebook.free_response import FreeResponse
from autograder.lms import RosterEntry
from autograder.store.grade_records import GradingPolicy
from autograder.store.lesson_snapshot import LessonSnapshot, QuestionSnapshot
from autograder.store.submissions import SubmissionRecord


@dataclass(eq=False)
class StudentWork:
    """One student's submissions for one assignment. A student on the roster may have none."""

    student_id: str
    name: str
    lesson: LessonSnapshot | None  # None if the assignment of the submitted file is unknown.
    submissions: list[SubmissionRecord]
    submission: SubmissionRecord | None = None  # The selected submission: the one that counts.
    roster_entry: RosterEntry | None = None
    alternative_ids: list[str] = field(default_factory=list)  # Aliases and former ids, which an entry may name.
    policy: GradingPolicy = field(default_factory=GradingPolicy)
    submitted_at: str = ""  # In ISO 8601, or empty if unknown.
    is_dropped: bool = False  # A dropped student is in no report.
    submission_notes: list[str] = field(default_factory=list)  # The review notes that no entry can change.
    missing_zero_holds: list[ExportHold] = field(default_factory=list)  # These apply unless the grade is overridden.
    original_lesson: LessonSnapshot | None = None  # If `lesson` is a make-up, the lesson that it counts as.
    makeups: list["StudentWork"] = field(default_factory=list)  # The student's work in the make-ups of `lesson`.

    @property
    def display_name(self) -> str:
        """The name and the id, or only the id if there is no other name."""
        return self.student_id if self.name in ("", self.student_id) else f"{self.name} ({self.student_id})"

    @property
    def assignment_id(self) -> str:
        """The lesson's id, or "" if the assignment is unknown."""
        return self.lesson.id if self.lesson else ""

    @property
    def lesson_questions(self) -> list[QuestionSnapshot]:
        """Every question of the lesson, including those that do not count for this student."""
        return self.lesson.questions if self.lesson else []

    @property
    def result(self) -> AutogradeResult | None:
        """The autograde result of the selected submission."""
        return self.submission.outcome.result if self.submission else None

    def get_asked_points(self, question: QuestionSnapshot) -> float:
        """Return the points of `question`, less those of answers that the student's version of the lesson lacks."""
        result = self.result
        if result is None or not result.unasked_names:
            return question.points
        if question.free_response_name:
            return 0 if question.free_response_name in result.unasked_names else question.points
        asked_answers = (answer for answer in result.answers if answer.name not in result.unasked_names)
        return sum(answer.max_points for answer in asked_answers if answer.question == question.name)

    def get_free_response(self, question: QuestionSnapshot) -> FreeResponse | None:
        """Return the response to `question`, or None if the selected submission has no cell for it."""
        return self.submission.content.free_responses.get(question.free_response_name) if self.submission else None

    def has_free_response(self, question: QuestionSnapshot) -> bool:
        """Return True if `question` needs manual grading, even if its response is empty or was not found."""
        return bool(self.submission and question.free_response_name in self.submission.content.free_responses)
