"""Render report.html: the distribution of scores, the difficulty of each question, and the commonest mistakes."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import mean, median

from autograder.autograde.result import AnswerResult, AutogradeResult
from autograder.gradebook.student_grade import StudentGrade
from autograder.labkit.checks.enums import CheckStatus, EventType
from autograder.labkit.i18n import ERROR_ADVICE_PREFIX, FAULT_TYPE_PREFIX, FINDING_PREFIX, translate_message
from autograder.labkit.notebook.free_response import FreeResponse
from autograder.reports.search_terms import collect_search_terms
from autograder.reports.templating import render_template
from autograder.store.lesson_snapshot import LessonSnapshot, QuestionSnapshot
from autograder.store.submissions import MADE_UP, MISSING, GradingEnvironment

HISTOGRAM_BIN_COUNT = 10
# For a failed answer with neither a known mistake nor a fault type.
STATUS_DESCRIPTIONS = {
    CheckStatus.HARDCODED: "The number was typed in, or depends on one that was.",
    CheckStatus.ROUNDED: "The right value, but rounded.",
    CheckStatus.WRONG_TYPE: "Not the kind of value that was asked for.",
    CheckStatus.WRONG_SHAPE: "Not the shape that was asked for.",
    CheckStatus.NAN: "A missing or infinite value.",
    CheckStatus.ERROR: "Python raised an error on the way.",
    CheckStatus.WRONG: "Wrong through an earlier answer's code.",
    CheckStatus.NOT_RUN: "The code is in a Markdown or raw cell, so it was not run.",
}
# For an answer whose cell was stopped without an exception.
STOP_DESCRIPTIONS = {
    EventType.TIMEOUT: "A cell ran out of time and was stopped.",
    EventType.CRASH: "A cell crashed Python.",
    EventType.MEMORY: "A cell took too much memory and was stopped.",
    EventType.DISK: "A cell wrote too much to files and was stopped.",
}


@dataclass(frozen=True)
class QuestionStatistics:
    """How the class did on one question."""

    question: QuestionSnapshot
    is_void: bool
    mean_fraction: float | None  # Of the question's points, among the students who have points for it.
    graded_count: int
    full_points_count: int
    blank_count: int


@dataclass(frozen=True)
class MistakeGroup:
    """The students who failed an answer in the same way. If `label` is empty, `text` is their shared wrong value."""

    question: str
    label: str
    text: str
    grades_by_answer_name: dict[str, list[StudentGrade]]  # The students, under each answer that they lost this way.
    is_authored: bool = False  # Only then is `text` Markdown. Any other text may quote a student's names or labels.

    @property
    def grades(self) -> list[StudentGrade]:
        """The students of all the answers, each once."""
        return list(dict.fromkeys(grade for grades in self.grades_by_answer_name.values() for grade in grades))


@dataclass(frozen=True)
class AssignmentOverview:
    """The statistics of one assignment."""

    lesson: LessonSnapshot
    grades: list[StudentGrade]
    percents: list[float]  # The autograded score of each student who has one.

    @property
    def original_lesson(self) -> LessonSnapshot | None:
        """If the assignment is a make-up, the lesson that it counts as."""
        return self.grades[0].original_lesson

    @property
    def made_up_count(self) -> int:
        """The number of students whose total is that of a make-up."""
        return sum(grade.status == MADE_UP for grade in self.grades)

    @property
    def mean_percent(self) -> float:
        """The mean of `percents`."""
        return mean(self.percents)

    @property
    def median_percent(self) -> float:
        """The median of `percents`."""
        return median(self.percents)

    @property
    def missing_count(self) -> int:
        """The number of students who submitted nothing."""
        return sum(grade.status == MISSING for grade in self.grades)

    @property
    def ungraded_response_count(self) -> int:
        """The number of free responses that still need manual grading."""
        return sum(len(grade.ungraded_questions) for grade in self.grades)

    def compute_histogram(self) -> list[int]:
        """Return the number of `percents` in each of HISTOGRAM_BIN_COUNT equal bins. The last includes 100."""
        counts = [0] * HISTOGRAM_BIN_COUNT
        for percent in self.percents:
            bin_index = int(round(percent, 6) * HISTOGRAM_BIN_COUNT / 100)
            counts[min(bin_index, HISTOGRAM_BIN_COUNT - 1)] += 1
        return counts

    def compute_question_statistics(self) -> list[QuestionStatistics]:
        """Return the statistics of each question, in the lesson's order."""
        points_by_student = [grade.get_points_by_question() for grade in self.grades]
        blank_counts = Counter(name for grade in self.grades for name in _list_blank_questions(grade))
        statistics = []
        for question in self.lesson.questions:
            all_points = (student_points.get(question.name) for student_points in points_by_student)
            graded_points = [points for points in all_points if points is not None]
            statistics.append(
                QuestionStatistics(
                    question=question,
                    is_void=question.name in self.grades[0].voided_questions,
                    mean_fraction=mean(graded_points) / question.points if graded_points and question.points else None,
                    graded_count=len(graded_points),
                    full_points_count=sum(points >= question.points for points in graded_points),
                    blank_count=blank_counts[question.name],
                )
            )
        return statistics

    def group_mistakes(self) -> tuple[list[MistakeGroup], list[MistakeGroup]]:
        """Return the groups with a known cause, and the unexplained wrong values that several students share.

        Each list has the largest group first. Voided questions are omitted.
        """
        groups: dict[tuple[str, ...], MistakeGroup] = {}
        for grade in self.grades:
            for answer, result in _iter_mistakes(grade):
                label, text = self._describe_cause(answer, result)
                # A fault type is counted for the whole question, whichever of its answers was penalized.
                is_diagnosed = (_has_own_fault_label(answer) or answer.finding_type) and not answer.known_mistake
                scope = answer.question if is_diagnosed else answer.name
                # A finding's text names the student's own variables, so its group shows that of the first student.
                group_key = (scope, label, "" if answer.finding_type else text)
                is_authored = bool(answer.known_mistake or answer.wrong_option)
                group = groups.setdefault(group_key, MistakeGroup(answer.question, label, text, {}, is_authored))
                group.grades_by_answer_name.setdefault(answer.name, []).append(grade)
        sorted_groups = sorted(groups.values(), key=lambda group: len(group.grades), reverse=True)
        explained = [group for group in sorted_groups if group.label]
        return explained, [group for group in sorted_groups if not group.label and len(group.grades) > 1]

    def _describe_cause(self, answer: AnswerResult, result: AutogradeResult) -> tuple[str, str]:
        """Return a short label and a sentence for the cause of the failed `answer` of `result`.

        For an unexplained value, the label is "" and the text is that value.
        """
        language = self.lesson.language
        if answer.actual_summary:
            return "", answer.actual_summary
        if letter := answer.wrong_option:
            return "a wrong option", f"Chose ({letter}): “{self.lesson.options[answer.name][letter][language]}”"
        if answer.known_mistake:
            return answer.known_mistake, self.lesson.mistakes[answer.known_mistake][language]
        if answer.status == CheckStatus.ERROR:
            for event in result.events:
                if event.event_type in STOP_DESCRIPTIONS and event.message in answer.messages:
                    return event.event_type, STOP_DESCRIPTIONS[event.event_type]
            for message in answer.messages:
                if message.id.startswith(ERROR_ADVICE_PREFIX):
                    return answer.status, message.render_text(language)
        for message in answer.messages:
            if message.id == FINDING_PREFIX + answer.finding_type:
                return f"mistake: {answer.finding_type}", message.render_text(language)
        if _has_own_fault_label(answer):
            return f"mistake: {answer.fault_type}", translate_message(language, FAULT_TYPE_PREFIX + answer.fault_type)
        return answer.status, STATUS_DESCRIPTIONS.get(answer.status, "")


def _has_own_fault_label(answer: AnswerResult) -> bool:
    """Return True if `answer` has a fault type that does not repeat its status, as "typed" and "rounded" do."""
    return answer.fault_type not in ("", answer.status)


def _iter_mistakes(grade: StudentGrade) -> Iterator[tuple[AnswerResult, AutogradeResult]]:
    """Yield each answer of `grade` that was attempted and failed in a question that counts, with its result."""
    if (result := grade.result) is None:
        return
    for answer in result.failed_answers:
        is_attempted = answer.status not in (CheckStatus.BLANK, CheckStatus.WAITING, CheckStatus.UNASKED)
        if is_attempted and answer.question not in grade.voided_questions:
            yield answer, result


def _list_blank_questions(grade: StudentGrade) -> list[str]:
    """Return the names of the questions that `grade` has an empty response to, or only blank answers."""
    answers = grade.result.answers if grade.result else []
    attempted_questions = {answer.question for answer in answers if answer.status != CheckStatus.BLANK}

    def is_blank(question: QuestionSnapshot) -> bool:
        if question.free_response_name:
            return grade.get_free_response(question) == FreeResponse()
        return grade.result is not None and question.name not in attempted_questions

    return [question.name for question in grade.lesson_questions if is_blank(question)]


def build_overviews(grades: Sequence[StudentGrade]) -> list[AssignmentOverview]:
    """Return an overview of each known assignment in `grades`, which must be sorted by assignment."""
    overviews = []
    for _, group in groupby(grades, lambda grade: grade.assignment_id):
        assignment_grades = list(group)
        if lesson := assignment_grades[0].lesson:
            scores = ((grade.score, grade.max_score) for grade in assignment_grades)
            percents = [100 * score / max_score for score, max_score in scores if max_score and score is not None]
            overviews.append(AssignmentOverview(lesson, assignment_grades, percents))
    return overviews


def render_report_page(
    grades: Sequence[StudentGrade],
    page_paths: Mapping[tuple[str, str], str],
    environment: GradingEnvironment | None,
    similar_cluster_count: int,
) -> str:
    """Return the HTML of the class report. `page_paths` has each feedback page, by assignment id and student id."""
    flagged_grades = [grade for grade in grades if grade.review_notes]
    return render_template(
        "report.html",
        grades=grades,
        overviews=build_overviews(grades),
        flagged_grades=sorted(flagged_grades, key=lambda grade: grade.score is not None),
        is_simulated=any(grade.submission and grade.submission.provenance.is_simulated for grade in grades),
        page_paths=page_paths,
        similar_cluster_count=similar_cluster_count,
        collect_search_terms=collect_search_terms,
        environment=environment,
    )
