"""The result of autograding one notebook. These classes are stored, so their field names are a file format."""

from dataclasses import dataclass

from autograder.labkit.checks.enums import CheckStatus, EventType
from autograder.labkit.checks.result import PASSING_STATUSES
from autograder.labkit.i18n import LocalizedMessage


@dataclass(frozen=True)
class FaultyLine:
    """A line of the student's code at which a fault was located. Both numbers start at 1."""

    cell_number: int
    line_number: int
    source: str


@dataclass(frozen=True)
class AnswerResult:
    """The points and feedback of one answer. `messages` is for display: logic reads the other fields."""

    question: str
    name: str
    points: float
    max_points: float
    status: CheckStatus
    messages: tuple[LocalizedMessage, ...]
    known_mistake: str = ""  # The name of the master's mistake that was made here, or carried forward to here.
    selected_option: str = ""  # The option letter of a multiple-choice answer, whether correct or not.
    verified_fault_type: str = ""  # The fault type of a patch that makes the answer correct.
    suspected_fault_type: str = ""  # Only in results migrated from format 2: a fault type that no patch proved.
    is_question_absent: bool = False  # The answer is blank, and the notebook ends before its question.
    actual_summary: str = ""  # A short text of a wrong value with no known cause. Equal values have equal texts.
    faulty_lines: tuple[FaultyLine, ...] = ()
    finding_type: str = ""  # The type of the finding that the messages explain.

    @property
    def has_passed(self) -> bool:
        """Whether it earns all its points. For a test case that is worth none, its status decides."""
        return self.points == self.max_points if self.max_points else self.status in PASSING_STATUSES

    @property
    def fault_type(self) -> str:
        """The verified or suspected fault type, or "" if there is neither."""
        return self.verified_fault_type or self.suspected_fault_type

    @property
    def wrong_option(self) -> str:
        """The selected option if it is wrong, else ""."""
        return self.selected_option if self.status == CheckStatus.WRONG else ""

    @property
    def mistake_label(self) -> str:
        """The text for the `faults` and `mistake` columns of questions.csv, or "" if the cause has no name."""
        return self.known_mistake or self.wrong_option or self.suspected_fault_type

    def render_text(self, language: str) -> str:
        """Return the messages as plain text in `language`, each starting on a new line."""
        return "\n".join(message.render_text(language) for message in self.messages)


@dataclass(frozen=True)
class EventReport:
    """An `ExecutionEvent`, with its message for the student."""

    cell_number: int  # Starts at 1, and counts cells of every type.
    event_type: EventType
    detail: str  # The exception, the import statement or the path.
    message: LocalizedMessage
    question_number: int = 0  # The question that the cell belongs to, or 0.


@dataclass(frozen=True)
class AutogradeResult:
    """The result of each answer in a notebook, and the reasons why its points may be too low."""

    answers: tuple[AnswerResult, ...]
    events: tuple[EventReport, ...]
    unasked_names: tuple[str, ...] = ()  # Answers and free responses that the notebook's revision does not ask for.
    colab_error: str = ""  # Why it was not run on Colab's libraries, although it lost points on the pinned ones.
    passed_locally: tuple[str, ...] = ()  # Failed answers that the notebook's saved output shows as passed.
    text_cell_names: tuple[str, ...] = ()  # Variables that it lacks, and that a Markdown or raw cell assigns.
    diagnosis_error: str = ""  # Why the patch search did not finish. Carried-forward points may be missing.

    @property
    def failed_answers(self) -> list[AnswerResult]:
        """The answers that earn less than their maximum."""
        return [answer for answer in self.answers if answer.points < answer.max_points]

    @property
    def points(self) -> float:
        """The points earned by all answers."""
        return sum(answer.points for answer in self.answers)

    @property
    def max_points(self) -> float:
        """The most that all answers can earn."""
        return sum(answer.max_points for answer in self.answers)

    def get_points_by_question(self) -> dict[str, float]:
        """Return the points earned in each question, such as "q1"."""
        totals: dict[str, float] = {}
        for answer in self.answers:
            totals[answer.question] = totals.get(answer.question, 0) + answer.points
        return totals
