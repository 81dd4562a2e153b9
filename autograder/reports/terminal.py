"""Print a command's progress bar, and its summary when it has finished."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from statistics import mean
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Column, Table
from rich.text import Text

from autograder.gradebook.audit_log import format_logged_value
from autograder.gradebook.entry_values import format_points
from autograder.gradebook.student_grade import StudentGrade
from autograder.reports.held_grades import group_held_grades
from autograder.reports.lms_exports import LmsExport
from autograder.store.grade_records import GradeChange

MAX_LISTED_REVIEW_COUNT = 8
MAX_LISTED_CHANGE_COUNT = 20

ItemT = TypeVar("ItemT")


def show_progress(submissions: Iterable[ItemT], total: int) -> Iterable[ItemT]:
    """Yield `submissions`, of which there are `total`, and show a progress bar if stderr is a terminal."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield from submissions
        return
    # Otter Assign redirects the streams itself, and a high refresh rate would take CPU time from the notebooks.
    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        refresh_per_second=3,
        redirect_stdout=False,
        redirect_stderr=False,
        transient=True,
    ) as progress:
        yield from progress.track(submissions, total, description="Grading")


def show_summary(
    grades: Sequence[StudentGrade],
    results_directory: Path,
    exports: Sequence[LmsExport],
    changes: Sequence[GradeChange],
    similar_cluster_count: int,
) -> None:
    """Print the counts for each assignment, what needs attention, this command's `changes`, and the next steps."""
    console = Console(markup=False, highlight=False, emoji=False)
    console.print("", _build_count_table(grades), "", sep="\n")
    paragraphs = [
        list(_format_makeups(grades)),
        _format_review_notes(grades),
        _format_changes(changes, grades, results_directory),
        _format_held_grades(grades),
        list(_format_next_steps(grades, results_directory, exports, similar_cluster_count)),
    ]
    text = "\n\n".join("\n".join(map(_replace_control_characters, lines)) for lines in paragraphs if lines)
    console.print(text, soft_wrap=True)


def _replace_control_characters(text: str) -> str:
    """Return `text` with spaces for the terminal control codes that a file name could contain."""
    return "".join(character if character.isprintable() else " " for character in text)


def _build_count_table(grades: Sequence[StudentGrade]) -> Table:
    titles = ("graded", "no score", "missing", "mean", "to review", "to mark")
    count_columns = (Column(title, justify="right") for title in titles)
    table = Table(Column("assignment", no_wrap=True), *count_columns, box=None, pad_edge=False)
    for assignment_id, group in groupby(grades, lambda grade: grade.assignment_id):
        assignment_grades = list(group)
        scores = [score for grade in assignment_grades if (score := grade.score) is not None]
        unscored = [grade for grade in assignment_grades if grade.score is None and not grade.makeup_grade]
        missing_count = sum(not grade.submission for grade in unscored)
        max_score = max(grade.max_score for grade in assignment_grades)
        fields = (
            assignment_id or "unknown",
            len(scores),
            len(unscored) - missing_count,
            missing_count,
            f"{mean(scores):.1f} / {format_points(max_score)}" if scores else "",
            sum(bool(grade.review_notes) for grade in assignment_grades),
            sum(len(grade.ungraded_questions) for grade in assignment_grades),
        )
        table.add_row(*(Text(str(field)) for field in fields))
    return table


def _format_makeups(grades: Sequence[StudentGrade]) -> Iterator[str]:
    """Yield a line for each make-up among `grades`, with its original and the number of students it counts for."""
    original_ids = {grade.assignment_id: grade.original_lesson.id for grade in grades if grade.original_lesson}
    student_counts = Counter(grade.makeup_grade.assignment_id for grade in grades if grade.makeup_grade)
    for makeup_id, original_id in original_ids.items():
        student_count = student_counts[makeup_id]
        noun = "student" if student_count == 1 else "students"
        yield f"The make-up {makeup_id} counts as {original_id} for {student_count} {noun}."


def _format_review_notes(grades: Sequence[StudentGrade]) -> list[str]:
    """Return a line for each of the first grades with a review note that is not a hold. Unscored ones come first."""
    flagged_grades = sorted(filter(_list_notes_without_holds, grades), key=lambda grade: grade.score is not None)
    lines = [
        f"{grade.display_name}: {' '.join(_list_notes_without_holds(grade))}"
        for grade in flagged_grades[:MAX_LISTED_REVIEW_COUNT]
    ]
    if len(flagged_grades) > MAX_LISTED_REVIEW_COUNT:
        lines.append(f"The report lists {len(flagged_grades) - MAX_LISTED_REVIEW_COUNT} more to review.")
    return lines


def _list_notes_without_holds(grade: StudentGrade) -> list[str]:
    hold_texts = {hold.review_text for hold in grade.holds}
    return [note for note in grade.review_notes if note not in hold_texts]


def _format_changes(
    changes: Sequence[GradeChange], grades: Sequence[StudentGrade], results_directory: Path
) -> list[str]:
    """Return a heading and a line for each student who had points before `changes`, or nothing if there is none."""
    display_names = {grade.student_id: grade.display_name for grade in grades}
    revisions = (change for change in changes if change.before is not None)
    lines = []
    for (_, student_id), group in groupby(revisions, lambda change: (change.assignment_id, change.student_id)):
        student_changes = list(group)
        columns = ", ".join(
            f"{change.grade_column} {format_logged_value(change.before)} → "
            f"{format_logged_value(change.after) or 'none'}"
            for change in student_changes
        )
        lines.append(f"  {display_names.get(student_id, student_id)}: {columns}. {student_changes[-1].reason}")
    if not lines:
        return []
    heading = f"Grades that moved: {len(lines)}, listed in {results_directory / 'changes.csv'}"
    ellipsis = ["  …"] if len(lines) > MAX_LISTED_CHANGE_COUNT else []
    return [heading, *lines[:MAX_LISTED_CHANGE_COUNT], *ellipsis]


def _format_held_grades(grades: Sequence[StudentGrade]) -> list[str]:
    """Return lines that name every held grade among `grades`, with its cause and its resolution."""
    held_count = sum(bool(grade.holds) for grade in grades)
    if not held_count:
        return []
    lines = [f"Held grades, which are in no export: {held_count}"]
    for group in group_held_grades(grades):
        for cause, held_grades in group.grades_by_cause.items():
            lines.append(f"  {group.assignment_id}, {'; '.join(grade.display_name for grade in held_grades)}: {cause}")
        lines.append(f"    To resolve: {group.resolution}")
    lines.append("  Enter an override in `reglab mark`, under students, or in marks.csv.")
    return lines


def _format_next_steps(
    grades: Sequence[StudentGrade], results_directory: Path, exports: Sequence[LmsExport], similar_cluster_count: int
) -> Iterator[str]:
    yield f"Report:   {results_directory / 'report.html'}"
    yield f"Grades:   {results_directory / 'grades.csv'}"
    yield f"Feedback: {results_directory / 'feedback'}"
    if similar_cluster_count:
        yield f"Similar:  {results_directory / 'similar.html'} has {similar_cluster_count} to look at"
    unfinished_assignment_ids = {grade.assignment_id for grade in grades if grade.ungraded_questions}
    unfinished_assignment_ids |= {grade.assignment_id for grade in grades if grade.effective_grade.ungraded_questions}
    if unfinished_assignment_ids:
        yield f"Next:     reglab mark {shlex.quote(str(results_directory))}"
    for export in exports:
        label = "After marking, upload" if export.assignment_id in unfinished_assignment_ids else "Upload:  "
        yield f"{label} {export.path}, which {export.description}"
        yield f"          {export.upload_instructions}"
