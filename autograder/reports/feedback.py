"""Build one student's feedback, and render it as a page.

`Feedback` contains nothing of the lesson that students may not see, so no template can leak it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from markupsafe import Markup

from autograder.autograde.result import AnswerResult, AutogradeResult, EventReport
from autograder.gradebook.entry_values import LATE, SCORE, TOTAL, format_entry_value, format_points
from autograder.gradebook.student_grade import StudentGrade
from autograder.labkit.checks.enums import CheckStatus, EventType
from autograder.labkit.i18n import (
    AUTHORED,
    QUOTE,
    LocalizedMessage,
    MessageRole,
    select_data_variant,
    translate_message,
)
from autograder.labkit.notebook.errors import describe_next_step
from autograder.labkit.notebook.free_response import FreeResponse
from autograder.labkit.notebook.reader import NotebookCell
from autograder.reports.cell_views import CellView, build_cell_views
from autograder.reports.markup import collect_attachments, render_message, render_phrase
from autograder.reports.templating import render_template
from autograder.store.grade_records import PercentAdjustment
from autograder.store.lesson_snapshot import LessonSnapshot, QuestionSnapshot
from autograder.store.submissions import GRADER_ERROR, NOT_RUN

MAX_DISPLAYED_EVENT_COUNT = 8
# For any other status, the feedback is more specific than the question's hint.
STATUSES_WITH_HINT = {
    CheckStatus.BLANK,
    CheckStatus.WRONG_TYPE,
    CheckStatus.WRONG_SHAPE,
    CheckStatus.NAN,
    CheckStatus.WRONG,
}
SHIM_EVENT_TYPES = {EventType.LIBRARY, EventType.PATH}  # The grader compensated for these, so they are listed last.


class QuestionStatus(StrEnum):
    """How a question stands for one student. Each value is also a CSS class."""

    FULL_POINTS = "full"
    PARTIAL_POINTS = "part"
    NO_POINTS = "none"
    UNGRADED = "waiting"
    VOID = "void"
    UNASKED = "unasked"


@dataclass(frozen=True)
class QuestionFeedback:
    """The points, messages and cells of one question."""

    name: str
    title: str
    points: float | None
    max_points: float
    status: QuestionStatus
    # If a void or an override decides the points: the id, below "page.", of the text that says so.
    override_message_id: str
    answers: list[tuple[AnswerResult, list[Markup]]]  # Each with its messages as HTML.
    hint: str
    is_free_response: bool
    free_response: FreeResponse | None
    criteria: list[tuple[str, bool]]  # The Markdown text of each criterion, and whether it was met.
    comment: str
    cells: list[CellView]


@dataclass(frozen=True)
class Feedback:
    """All that one student is told, on a page or in their returned notebook. Every text is in `language`."""

    language: str
    title: str
    student_labels: list[str]  # The name and the id.
    file_name: str
    is_late: bool
    points: dict[str, float | None]  # By column name of grades.csv, with the maximums under "max_" and that name.
    calculation: list[tuple[str, str]]  # The steps from the earned points to the total, if those two differ.
    makeup_notice: str  # Which assignment this one is a make-up for, or which make-up replaces it. Otherwise "".
    remarks: list[str]
    error_lines: list[str]  # Why there is no score, and what to do.
    comment: str
    event_lines: list[str]
    questions: list[QuestionFeedback]
    other_cells: list[CellView]
    attachments: dict[str, Markup]


def has_feedback(grade: StudentGrade) -> bool:
    """Return True if the student submitted something or has a make-up that counts, or if an entry names them."""
    return bool(grade.submission or grade.makeup_grade) or grade.has_own_entry


def detect_class_languages(grades: Sequence[StudentGrade]) -> dict[str, str]:
    """Return the language for students without a notebook, by assignment id.

    It is that of most notebooks of the assignment, or else of most notebooks in `grades`, or else the lesson's.
    """
    counts_by_assignment: dict[str, Counter[str]] = defaultdict(Counter)
    all_counts: Counter[str] = Counter()
    for grade in grades:
        if grade.submission and grade.submission.is_notebook:
            counts_by_assignment[grade.assignment_id][grade.submission.content.language] += 1
            all_counts[grade.submission.content.language] += 1
    languages = {}
    for assignment_id, lesson in {grade.assignment_id: grade.lesson for grade in grades}.items():
        counts = counts_by_assignment[assignment_id] or all_counts
        languages[assignment_id] = max(
            sorted(counts), key=counts.__getitem__, default=lesson.language if lesson else "en"
        )
    return languages


def build_feedback(grade: StudentGrade, cells: Sequence[NotebookCell], class_language: str) -> Feedback:
    """Return the feedback on `grade`, whose notebook has `cells`. Without a notebook, it is in `class_language`."""
    lesson, submission, result = grade.lesson, grade.submission, grade.result
    language = submission.content.language if submission and submission.is_notebook else class_language
    cell_views = build_cell_views(lesson, submission, cells, language) if lesson and submission else {}
    questions = []
    if lesson:
        has_points_to_show = bool(cells or grade.manual_points)
        answers_by_question = defaultdict(list)
        for answer in result.answers if result else ():
            answers_by_question[answer.question].append(answer)
        questions = [
            _build_question_feedback(
                grade, lesson, question, answers_by_question[question.name], language, cell_views.get(question.name, [])
            )
            for question in lesson.questions
            if has_points_to_show or question.name in grade.comments
        ]
    file_name = submission.provenance.file.rpartition("/")[2] if submission else ""
    return Feedback(
        language=language,
        title=_get_title(lesson, language) if lesson else file_name,
        student_labels=[label for label in dict.fromkeys([grade.name, grade.student_id]) if label],
        file_name=file_name,
        is_late=bool(grade.is_late),
        points=grade.get_column_values(),
        calculation=list(_describe_calculation(grade, language)),
        makeup_notice=describe_makeup(grade, language),
        remarks=_list_remarks(grade, language),
        error_lines=[] if result or grade.makeup_grade else _describe_missing_result(grade, language),
        comment=grade.comments.get("", ""),
        event_lines=[event.message.render_text(language) for event in _select_events(result)] if result else [],
        questions=questions,
        other_cells=cell_views.get("", []),
        attachments=collect_attachments(cells),
    )


def render_feedback_page(feedback: Feedback) -> str:
    """Return `feedback` as a self-contained HTML page."""

    def translate_label(message_id: str, **params: object) -> str:
        return translate_message(feedback.language, f"page.{message_id}", **params)

    return render_template("feedback.html", translate=translate_label, **vars(feedback))


def describe_makeup(grade: StudentGrade, language: str) -> str:
    """Return the `Feedback.makeup_notice` of `grade`."""
    if original_lesson := grade.original_lesson:
        return translate_message(language, "page.makeup", title=_get_title(original_lesson, language))
    makeup = grade.makeup_grade
    if makeup is None or makeup.lesson is None:
        return ""
    title = _get_title(makeup.lesson, language)
    if grade.total is None:
        return translate_message(language, "page.made-up.ungraded", title=title)
    return translate_message(
        language,
        "page.made-up",
        title=title,
        points=f"{format_points(makeup.total)} / {format_points(makeup.max_total)}",
        total=f"{format_points(grade.total)} / {format_points(grade.max_total)}",
    )


def _get_title(lesson: LessonSnapshot, language: str) -> str:
    return lesson.title.get(language, lesson.id)


def _list_remarks(grade: StudentGrade, language: str) -> list[str]:
    result = grade.result
    conditions = {
        "page.excused": grade.is_excused,
        "page.provisional": grade.holds,
        "page.overridden": SCORE in grade.manual_points or TOTAL in grade.manual_points,
        "page.waived": grade.is_late and grade.is_lateness_waived,
        "page.perfect": result and not result.failed_answers and grade.score == grade.max_score,
        select_data_variant("page.data", is_perturbed=not grade.lesson or grade.lesson.is_perturbed): result,
    }
    return [translate_message(language, message_id) for message_id, applies in conditions.items() if applies]


def _select_events(result: AutogradeResult) -> list[EventReport]:
    """Return the events of `result` to list at the end of the page: those that no failed answer already reports."""
    errored_answers = [answer for answer in result.answers if answer.status == CheckStatus.ERROR]
    reported_cell_numbers = {line.cell_number for answer in errored_answers for line in answer.faulty_lines}

    def is_reported(event: EventReport) -> bool:
        if event.event_type == EventType.ERROR and event.cell_number in reported_cell_numbers:
            return True
        return any(event.message in answer.messages for answer in errored_answers)

    events = [event for event in result.events if not is_reported(event)]
    return sorted(events, key=lambda event: event.event_type in SHIM_EVENT_TYPES)[:MAX_DISPLAYED_EVENT_COUNT]


def _describe_missing_result(grade: StudentGrade, language: str) -> list[str]:
    """Return the sentences that say why `grade` has no autograded result, and what the student should do."""
    if grade.submission is None:
        return [translate_message(language, "page.missing")]
    lines = []
    outcome = grade.submission.outcome
    # The details of a failure on the grader's machine are for the instructor only.
    if outcome.detail and outcome.status not in (GRADER_ERROR, NOT_RUN):
        lines.append(outcome.detail.render_text(language))
    if grade.score is None and grade.total is None and not grade.is_excused:
        if not grade.submission.is_notebook:
            lines.append(describe_next_step(outcome.status).render_text(language))
        lines.append(translate_message(language, "page.problem-next"))
    return lines


def _describe_calculation(grade: StudentGrade, language: str) -> Iterator[tuple[str, str]]:
    """Yield the label and the points of each step from the earned points to the total."""
    corrections = grade.get_corrections()
    if not corrections or grade.makeup_grade:
        return
    earned_points = format_points(grade.earned_points)
    yield translate_message(language, "page.earned"), earned_points
    for name, points in corrections.items():
        if name == LATE:
            formula = f" ({-grade.policy.late_penalty_percent:g}% × {earned_points})"
        elif isinstance(grade.adjustment, PercentAdjustment):
            formula = f" ({format_entry_value(grade.adjustment)} × {earned_points})"
        else:
            formula = ""
        signed_points = f"{points + 0:+.10g}"  # Adding 0 turns -0.0 into 0.0.
        yield translate_message(language, f"page.{name}") + formula.replace("-", "−"), signed_points.replace("-", "−")
    yield translate_message(language, "page.total"), format_points(grade.total)


def _build_question_feedback(
    grade: StudentGrade,
    lesson: LessonSnapshot,
    question: QuestionSnapshot,
    answers: list[AnswerResult],
    language: str,
    cells: list[CellView],
) -> QuestionFeedback:
    autograded_points = sum(answer.points for answer in answers) if answers else None
    points = grade.manual_points.get(question.name, autograded_points)
    if grade.result and not question.points:
        points = 0
    status = _get_question_status(grade, question, points)
    override_message_id = _get_override_message_id(grade, question)
    # After an override, the autograder's findings are shown only if they can explain points that are still lost.
    has_lost_points = status in (QuestionStatus.PARTIAL_POINTS, QuestionStatus.NO_POINTS)
    if override_message_id and not (has_lost_points and any(answer.points < answer.max_points for answer in answers)):
        answers = []
        cells = [replace(cell, source_html=Markup.escape(cell.source)) for cell in cells]
    needs_hint = any(answer.status in STATUSES_WITH_HINT for answer in answers)
    return QuestionFeedback(
        name=question.name,
        title=question.title.get(language, ""),
        points=points,
        max_points=grade.get_max_points(question),
        status=status,
        override_message_id=override_message_id,
        answers=[
            (answer, [_render_answer_message(message, answer, lesson, language) for message in answer.messages])
            for answer in answers
            if answer.status != CheckStatus.UNASKED
        ],
        hint=question.hint.get(language, "") if needs_hint else "",
        is_free_response=grade.has_free_response(question) and status != QuestionStatus.UNASKED,
        free_response=grade.get_free_response(question),
        criteria=[] if override_message_id else _list_criteria(grade, question, language),
        comment=grade.comments.get(question.name, ""),
        cells=cells,
    )


def _list_criteria(grade: StudentGrade, question: QuestionSnapshot, language: str) -> list[tuple[str, bool]]:
    results = grade.criterion_results.get(question.name, [])
    return [(item.translations.get(language, item.comment), is_met) for item, is_met in results]


def _get_question_status(grade: StudentGrade, question: QuestionSnapshot, points: float | None) -> QuestionStatus:
    max_points = grade.get_max_points(question)
    if question.name in grade.voided_questions:
        return QuestionStatus.VOID
    if not grade.is_asked(question):
        return QuestionStatus.UNASKED
    if not max_points and grade.result:
        has_failed = any(answer.question == question.name and not answer.has_passed for answer in grade.result.answers)
        return QuestionStatus.NO_POINTS if has_failed else QuestionStatus.FULL_POINTS
    if points is None:
        return QuestionStatus.UNGRADED
    if points >= max_points:
        return QuestionStatus.FULL_POINTS
    return QuestionStatus.PARTIAL_POINTS if points else QuestionStatus.NO_POINTS


def _get_override_message_id(grade: StudentGrade, question: QuestionSnapshot) -> str:
    if question.name in grade.voided_questions:
        return "void-why"
    if question.name in grade.full_credit_questions:
        return "full"
    if question.name in grade.manual_points and not question.free_response_name:
        return "overridden"
    return ""


def _render_answer_message(
    message: LocalizedMessage, answer: AnswerResult, lesson: LessonSnapshot, language: str
) -> Markup:
    """Return one `message` of `answer` as HTML. Only an author's text is Markdown."""
    if message.id == QUOTE:
        return Markup("<samp>{}<mark>{}</mark>{}</samp>").format(*message.split_quote())
    text = message.render_text(language)
    html = render_phrase(text) if message.id == AUTHORED else render_message(text)
    states_cause = message.role in (MessageRole.AUTHORED, MessageRole.FAULT_ADVICE)
    if states_cause and not answer.has_passed:
        return Markup("<strong>{}</strong>").format(html)
    if message.id == "choice.seen":  # The option's text follows, so that the student need not open the notebook.
        option_text = lesson.options[answer.name][answer.selected_option][language]
        return html + Markup(" <q>{}</q>").format(render_phrase(option_text))
    return html
