"""Write grades.csv, questions.csv and changes.csv."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from autograder.autograde.result import AnswerResult
from autograder.gradebook.audit_log import format_logged_value
from autograder.gradebook.entry_values import format_points
from autograder.gradebook.student_grade import StudentGrade
from autograder.spreadsheets import write_sheet
from autograder.store.grade_records import GradeChange
from autograder.store.lesson_snapshot import QuestionSnapshot

LATE_LABELS = {True: "yes", False: "no", None: ""}
GRADES_HEADER = (
    *("student", "name", "assignment", "score", "max_score", "written", "max_written", "total", "max_total"),
    *("status", "late", "submitted", "review", "file", "feedback"),
)
QUESTIONS_HEADER = (
    *("student", "assignment", "question", "points", "max_points"),
    *("kind", "faults", "comment", "mistake", "faulty_line"),
)
CHANGES_HEADER = ("when", "student", "assignment", "grade", "from", "to", "why")


def write_grades(path: Path, grades: Sequence[StudentGrade], page_paths: Mapping[tuple[str, str], str]) -> None:
    """Write a row for each of `grades`. `page_paths` has each feedback page, by assignment id and student id."""
    rows = (
        [
            grade.student_id,
            grade.name,
            grade.assignment_id,
            *(format_points(points) if grade.lesson else "" for points in grade.get_column_values().values()),
            grade.status,
            LATE_LABELS[grade.is_late],
            grade.submitted_at,
            " ".join(grade.review_notes),
            grade.submission and grade.submission.provenance.file,
            page_paths.get((grade.assignment_id, grade.student_id)),
        ]
        for grade in grades
    )
    write_sheet(path, GRADES_HEADER, rows)


def write_questions(path: Path, grades: Sequence[StudentGrade]) -> None:
    """Write a row for each question of each of `grades`, with its points, mistakes and faulty lines."""
    write_sheet(path, QUESTIONS_HEADER, (row for grade in grades for row in _build_question_rows(grade)))


def _build_question_rows(grade: StudentGrade) -> Iterator[list[object]]:
    if grade.lesson is None:
        return
    points_by_question = grade.get_points_by_question()
    for question in grade.lesson.questions:
        is_counted = question.name in points_by_question
        failed_answers = _get_failed_answers(grade, question.name)
        mistakes = (answer.mistake_label for answer in failed_answers if answer.name not in grade.lesson.options)
        faulty_lines = dict.fromkeys(line for answer in failed_answers for line in answer.faulty_lines)
        yield [
            grade.student_id,
            grade.assignment_id,
            question.name,
            format_points(points_by_question.get(question.name)),
            format_points(grade.get_max_points(question) if is_counted else 0),
            _get_question_kind(grade, question, is_counted=is_counted),
            describe_faults(grade, question.name),
            grade.comments.get(question.name),
            "; ".join(dict.fromkeys(filter(None, mistakes))),
            "\n".join(line.source for line in faulty_lines),
        ]


def _get_question_kind(grade: StudentGrade, question: QuestionSnapshot, *, is_counted: bool) -> str:
    if question.name in grade.voided_questions:
        return "void"
    if not is_counted:
        return "unasked"
    if question.free_response_name:
        return "written"
    return "overridden" if question.name in grade.manual_points else "autograded"


def describe_faults(grade: StudentGrade, question_name: str) -> str:
    """Return each failed answer of the question, with the name of its mistake or else its status."""
    failed_answers = _get_failed_answers(grade, question_name)
    return "; ".join(f"{answer.name}: {answer.mistake_label or answer.status}" for answer in failed_answers)


def _get_failed_answers(grade: StudentGrade, question_name: str) -> list[AnswerResult]:
    failed_answers = grade.result.failed_answers if grade.result else []
    return [answer for answer in failed_answers if answer.question == question_name]


def write_changes(path: Path, changes: Sequence[GradeChange]) -> None:
    """Write the audit log `changes`, one row for each."""
    rows = (
        [
            change.timestamp,
            change.student_id,
            change.assignment_id,
            change.grade_column,
            format_logged_value(change.before),
            format_logged_value(change.after),
            change.reason,
        ]
        for change in changes
    )
    write_sheet(path, CHANGES_HEADER, rows)
