"""One student's grade in one assignment, and the arithmetic of its points."""

from dataclasses import dataclass, field
from functools import cached_property

from autograder.gradebook.due_times import is_past_due
from autograder.gradebook.entry_values import ADJUST, EXCUSED, LATE, SCORE, TOTAL
from autograder.gradebook.holds import ExportHold
from autograder.gradebook.student_work import StudentWork
from autograder.store.grade_records import Adjustment, Extension, PercentAdjustment, RubricItem, Waiver
from autograder.store.lesson_snapshot import QuestionSnapshot
from autograder.store.submissions import GRADED, MADE_UP, MISSING

DECIMAL_DIGITS = 6  # Sums are rounded to this, which removes floating-point error.
MAKEUP_DECIMAL_DIGITS = 2  # A make-up's scaled total is rounded to this, as course platforms round a grade.


@dataclass(eq=False)
class StudentGrade(StudentWork):
    """One row of grades.csv: a student's work with every current entry applied.

    `compute_grades` creates it. Its sums are cached, so its points and voided questions must not change afterwards.
    """

    manual_points: dict[str, float] = field(default_factory=dict)  # By question name, SCORE or TOTAL.
    comments: dict[str, str] = field(default_factory=dict)  # By question name. The general comment is under "".
    # By question name: each criterion, and whether it was met. Empty unless the criteria decided the points.
    criterion_results: dict[str, list[tuple[RubricItem, bool]]] = field(default_factory=dict)
    outdated_points: dict[str, float] = field(default_factory=dict)  # By question, for a response that has changed.
    voided_questions: set[str] = field(default_factory=set)
    full_credit_questions: set[str] = field(default_factory=set)  # Their `manual_points` are from a class-wide entry.
    adjustment: Adjustment | None = None
    late_exception: Extension | Waiver | None = None
    is_excused: bool = False
    has_own_entry: bool = False  # Whether a filled entry names this student.
    holds: list[ExportHold] = field(default_factory=list)  # A grade with a hold is in no export.
    review_notes: list[str] = field(default_factory=list)  # The `review` column, as complete sentences.
    makeup_grade: "StudentGrade | None" = None  # The student's grade in the make-up that determines `total`.

    def get_column_values(self) -> dict[str, float | None]:
        """Return the points columns of grades.csv, by column name and in column order."""
        return {
            "score": self.score,
            "max_score": self.max_score,
            "written": self.free_response_points,
            "max_written": self.max_free_response_points,
            "total": self.total,
            "max_total": self.max_total,
        }

    @property
    def status(self) -> str:
        """The `status` column of grades.csv."""
        if self.is_excused:
            return EXCUSED
        if self.makeup_grade:
            return MADE_UP
        if self.score is not None:
            return GRADED
        return self.submission.outcome.status if self.submission else MISSING

    @cached_property
    def questions(self) -> list[QuestionSnapshot]:
        """The questions that count: those that are not voided, and that the student was asked."""
        return [
            question
            for question in self.lesson_questions
            if question.name not in self.voided_questions and self.is_asked(question)
        ]

    @property
    def ungraded_questions(self) -> list[QuestionSnapshot]:
        """The free-response questions that must be graded manually before there is a total."""
        if TOTAL in self.manual_points or self.is_excused:
            return []
        return [
            question
            for question in self.questions
            if question.points and self.has_free_response(question) and question.name not in self.manual_points
        ]

    def is_asked(self, question: QuestionSnapshot) -> bool:
        """Return True unless the student's version of the lesson lacks `question`, and it has no manual points."""
        if question.points:
            return bool(self.get_max_points(question))
        return not (self.result and set(question.names) <= set(self.result.unasked_names))

    def get_max_points(self, question: QuestionSnapshot) -> float:
        """Return this student's maximum for `question`. Manual points are always out of the whole question."""
        return question.points if question.name in self.manual_points else self.get_asked_points(question)

    def get_points_by_question(self) -> dict[str, float | None]:
        """Return the points of each question that counts, with None for one that is not graded yet."""
        return self._get_points(self.questions)

    def _get_points(self, questions: list[QuestionSnapshot]) -> dict[str, float | None]:
        autograded_points = self.result.get_points_by_question() if self.result else {}
        if self.result:  # A question without points does not wait for a manual grader.
            autograded_points |= {question.name: 0 for question in questions if not question.points}
        names = (question.name for question in questions)
        return {name: self.manual_points.get(name, autograded_points.get(name)) for name in names}

    def _sum_points(self, questions: list[QuestionSnapshot]) -> float | None:
        points = list(self._get_points(questions).values())
        return None if None in points else round(sum(filter(None, points)), DECIMAL_DIGITS)

    @property
    def _autograded_questions(self) -> list[QuestionSnapshot]:
        return [question for question in self.questions if not question.free_response_name]

    @property
    def _free_response_questions(self) -> list[QuestionSnapshot]:
        return [question for question in self.questions if question.free_response_name]

    @cached_property
    def score(self) -> float | None:
        """The points of the autograded questions, with overrides. None unless each of them has points."""
        if SCORE in self.manual_points:
            return min(self.manual_points[SCORE], self.max_score)
        if self.result or (self.manual_points and self.max_score):
            return self._sum_points(self._autograded_questions)
        return None

    @cached_property
    def max_score(self) -> float:
        """The maximum of `score`."""
        return round(sum(map(self.get_max_points, self._autograded_questions)), DECIMAL_DIGITS)

    @cached_property
    def free_response_points(self) -> float | None:
        """The points of the free-response questions. None unless each of them is graded."""
        if self.max_free_response_points or self.score is not None:
            return self._sum_points(self._free_response_questions)
        return None

    @cached_property
    def max_free_response_points(self) -> float:
        """The maximum of `free_response_points`."""
        return round(sum(question.points for question in self._free_response_questions), DECIMAL_DIGITS)

    @property
    def earned_points(self) -> float | None:
        """The total before the late penalty and the adjustment."""
        score, free_response_points = self.score, self.free_response_points
        if self.policy.missing_zero and not self.submission:
            return round((score or 0) + (free_response_points or 0), DECIMAL_DIGITS)
        if score is None or free_response_points is None:
            return None
        return round(score + free_response_points, DECIMAL_DIGITS)

    def get_corrections(self) -> dict[str, float]:
        """Return the points that the late penalty (under LATE) and the adjustment (under ADJUST) add to the total.

        Percentages are of `earned_points`. Neither applies to a total that is overridden or excused.
        """
        earned_points = self.earned_points
        if earned_points is None or TOTAL in self.manual_points or self.is_excused:
            return {}
        corrections = {}
        if self.is_penalized:
            corrections[LATE] = -round(earned_points * self.policy.late_penalty_percent / 100, DECIMAL_DIGITS)
        if isinstance(self.adjustment, PercentAdjustment):
            corrections[ADJUST] = round(earned_points * self.adjustment.percent / 100, DECIMAL_DIGITS)
        elif self.adjustment is not None:
            corrections[ADJUST] = self.adjustment.points
        return corrections

    @property
    def total(self) -> float | None:
        """The final grade, which is never negative. None if the student is excused or grading is incomplete."""
        if self.makeup_grade is None:
            return self.own_total
        total = self.scale_total(self.max_total)
        return None if total is None else round(total, MAKEUP_DECIMAL_DIGITS)

    @property
    def effective_grade(self) -> "StudentGrade":
        """The grade whose percentage counts: `makeup_grade`, or else this one."""
        return self.makeup_grade or self

    def scale_total(self, max_points: float) -> float | None:
        """Return the unrounded total as the same fraction of `max_points`. None without a total or a maximum."""
        grade = self.effective_grade
        total = grade.own_total
        return total * (max_points / grade.max_total) if total is not None and grade.max_total else None

    @property
    def own_total(self) -> float | None:
        """What `total` is without a make-up."""
        if TOTAL in self.manual_points:
            return min(self.manual_points[TOTAL], self.max_total)
        if self.is_excused or (earned_points := self.earned_points) is None:
            return None
        return max(0.0, round(earned_points + sum(self.get_corrections().values()), DECIMAL_DIGITS))

    @property
    def max_total(self) -> float:
        """The maximum of `total`, which only an adjustment can exceed."""
        return round(self.max_score + self.max_free_response_points, DECIMAL_DIGITS)

    @property
    def exported_total(self) -> float | None:
        """The total, or None while the grade is held."""
        return None if self.holds else self.total

    def reaches_percent(self, percent: float) -> bool:
        """Return True if the student is excused, or has a score that is not held and is at least `percent`."""
        if self.is_excused:
            return True
        grade = self.effective_grade
        score = None if self.holds else grade.score
        return score is not None and round(100 * score - percent * grade.max_score, DECIMAL_DIGITS) >= 0

    @property
    def extension(self) -> str:
        """The student's own due time, or "" if there is none."""
        return self.late_exception.due if isinstance(self.late_exception, Extension) else ""

    @property
    def is_lateness_waived(self) -> bool:
        """True if the student is exempt from the late penalty."""
        return isinstance(self.late_exception, Waiver)

    @property
    def is_late(self) -> bool | None:
        """Lateness by the submission time and the due time, or else by the platform's label. None if unknown."""
        due = self.extension or self.policy.due
        if due and self.submitted_at:
            return is_past_due(self.submitted_at, due)
        is_labeled_late = self.submission.timing.is_late if self.submission else None
        # The label refers to the class's due time, so the submission may still be within an extension.
        return None if self.extension and is_labeled_late else is_labeled_late

    @property
    def is_penalized(self) -> bool:
        """True if there is a late penalty, and it applies to this student."""
        return bool(self.policy.late_penalty_percent and not self.is_lateness_waived and self.is_late)
