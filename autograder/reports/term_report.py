"""Write term.csv and term.html: a row for each student across assignments, and the class's weakest questions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from autograder.fileio import write_atomically
from autograder.gradebook.entry_values import EXCUSED, format_points
from autograder.gradebook.holds import HELD
from autograder.gradebook.student_grade import DECIMAL_DIGITS, StudentGrade
from autograder.gradebook.term_ids import list_term_ids
from autograder.lms import Roster
from autograder.reports.class_report import AssignmentOverview, QuestionStatistics, build_overviews
from autograder.reports.page_paths import PagePaths
from autograder.reports.search_terms import collect_search_terms
from autograder.reports.templating import render_template
from autograder.spreadsheets import write_sheet
from autograder.store.lesson_snapshot import LessonSnapshot

MAX_WEAK_QUESTION_COUNT = 10
# A question is ranked once this fraction of the largest number of students has points for it. Otherwise a lesson
# that one student submitted by mistake, or the first graded response of many, could head the list.
MIN_GRADED_FRACTION = 0.25


@dataclass(frozen=True)
class TermRow:
    """One student's grades in all assignments."""

    term_id: str
    grades: dict[str, StudentGrade]  # By assignment id. An assignment in which the student has no row is absent.

    @property
    def name(self) -> str:
        """The student's name in the first assignment that has one."""
        return next((grade.name for grade in self.grades.values() if grade.name), "")

    @property
    def is_held(self) -> bool:
        """Whether any of `grades` has a hold."""
        return any(grade.holds for grade in self.grades.values())

    @property
    def total(self) -> float | None:
        """The sum of the totals. None if a grade is held, or if none has a total."""
        totals = [total for grade in self.grades.values() if (total := grade.total) is not None]
        return round(sum(totals), DECIMAL_DIGITS) if totals and not self.is_held else None

    @property
    def max_total(self) -> float:
        """The sum of the maxima of those grades that have a total."""
        return round(sum(grade.max_total for grade in self.grades.values() if grade.total is not None), DECIMAL_DIGITS)


class WeakQuestion(NamedTuple):
    """A question on which the class lost points."""

    lesson: LessonSnapshot
    statistics: QuestionStatistics


def write_term_report(
    results_directory: Path, grades: Sequence[StudentGrade], rosters: Mapping[str, Roster], page_paths: PagePaths
) -> None:
    """Write term.csv and term.html into `results_directory`. `grades` must be sorted by assignment."""
    overviews = build_overviews(grades)
    lessons = [overview.lesson for overview in overviews if not overview.original_lesson]
    assignment_ids = sorted(lesson.id for lesson in lessons)
    rows = build_term_rows(grades, rosters)
    csv_rows = (
        [
            row.term_id,
            row.name,
            *(_format_term_grade(row.grades.get(assignment_id)) for assignment_id in assignment_ids),
            format_points(row.total),
        ]
        for row in rows
    )
    write_sheet(results_directory / "term.csv", ("student", "name", *assignment_ids, "total"), csv_rows)
    page = render_template(
        "term.html",
        rows=rows,
        lessons=lessons,
        weak_questions=find_weakest_questions(overviews),
        page_paths=page_paths,
        collect_search_terms=collect_search_terms,
    )
    write_atomically(results_directory / "term.html", page)


def build_term_rows(grades: Sequence[StudentGrade], rosters: Mapping[str, Roster]) -> list[TermRow]:
    """Return a row for each student of `grades`, sorted by id. Make-ups and files of no assignment are omitted."""
    grades = [grade for grade in grades if grade.lesson and not grade.original_lesson]
    grades_by_student: dict[str, dict[str, StudentGrade]] = defaultdict(dict)
    for term_id, grade in zip(list_term_ids(grades, rosters), grades, strict=True):
        grades_by_student[term_id][grade.assignment_id] = grade
    return [TermRow(term_id, student_grades) for term_id, student_grades in sorted(grades_by_student.items())]


def find_weakest_questions(overviews: Sequence[AssignmentOverview]) -> list[WeakQuestion]:
    """Return the questions of `overviews` with the lowest mean fraction of their points, the lowest first."""
    questions = [
        WeakQuestion(overview.lesson, statistics)
        for overview in overviews
        for statistics in overview.compute_question_statistics()
    ]
    min_graded_count = MIN_GRADED_FRACTION * max((item.statistics.graded_count for item in questions), default=0)
    weak_questions = [
        item
        for item in questions
        if item.statistics.graded_count >= min_graded_count
        and item.statistics.full_points_count < item.statistics.graded_count
    ]
    return sorted(weak_questions, key=lambda item: item.statistics.mean_fraction or 0)[:MAX_WEAK_QUESTION_COUNT]


def _format_term_grade(grade: StudentGrade | None) -> str:
    if grade is None:
        return ""
    if grade.holds:
        return HELD
    return EXCUSED if grade.is_excused else format_points(grade.total)
