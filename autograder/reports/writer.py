"""Write every output of a results directory."""

from collections.abc import Sequence

from autograder.fileio import write_atomically
from autograder.gradebook.entry_values import LATE
from autograder.gradebook.student_grade import StudentGrade
from autograder.gradebook.sync import ReportData
from autograder.lms import GradebookColumn
from autograder.reports.class_report import render_report_page
from autograder.reports.csv_reports import write_changes, write_grades, write_questions
from autograder.reports.feedback_writer import FeedbackWriter
from autograder.reports.gradebooks import fill_gradebook
from autograder.reports.lms_exports import LmsExport, list_upload_names
from autograder.reports.manifest import Manifest
from autograder.reports.page_paths import get_page_paths
from autograder.reports.similarity_report import write_similarity_report
from autograder.reports.term_report import write_term_report
from autograder.similarity.clusters import SimilarCluster
from autograder.store.lesson_snapshot import LessonSnapshot


def write_reports(data: ReportData, clusters: Sequence[SimilarCluster] = ()) -> list[LmsExport]:
    """Write the tables, pages and exports for `data`, delete obsolete ones, and return the files to upload."""
    root, grades = data.paths.root, data.grades
    page_paths = get_page_paths(grades)
    write_grades(root / "grades.csv", grades, page_paths)
    write_term_report(root, grades, data.rosters, page_paths)
    write_similarity_report(root, clusters, page_paths)
    write_questions(root / "questions.csv", grades)
    write_changes(root / "changes.csv", data.changes)

    manifest = Manifest(data.paths)
    manifest.declare_outputs(page_paths.values())
    feedback_writer = FeedbackWriter(data, page_paths, manifest)
    feedback_writer.write_pages()
    write_atomically(root / "report.html", render_report_page(grades, page_paths, data.environment, len(clusters)))

    exports = _write_gradebooks(data)
    for export in exports:
        manifest.add_output(export.path.relative_to(root).as_posix())
    exports += feedback_writer.write_archives()
    # An outdated export may contain a grade that is now held, so it is deleted even if the manifest was lost.
    assignment_ids = {grade.assignment_id for grade in grades}
    manifest.finalize_outputs(
        f"gradebooks/{name}" for assignment_id in assignment_ids for name in list_upload_names(assignment_id)
    )
    return exports


def _write_gradebooks(data: ReportData) -> list[LmsExport]:
    """Fill in each roster with the grades of the assignments that use it."""
    lessons = {grade.assignment_id: grade.lesson for grade in data.grades if not grade.original_lesson}
    exports = []
    for roster in dict.fromkeys(data.rosters.values()):
        columns = [
            _build_gradebook_column(lesson, data)
            for assignment_id, lesson in lessons.items()
            if lesson and data.rosters.get(assignment_id) is roster
        ]
        exports += fill_gradebook(roster, columns, data.paths.root / "gradebooks")
    return exports


def _build_gradebook_column(lesson: LessonSnapshot, data: ReportData) -> GradebookColumn:
    grades = [grade for grade in data.grades if grade.assignment_id == lesson.id]
    voided_questions = grades[0].voided_questions  # The same for every student.
    max_points = sum(question.points for question in lesson.questions if question.name not in voided_questions)
    # A make-up, or a notebook of another revision, may have another maximum, and keeps its percentage.
    exported_totals: dict[StudentGrade, float] = {
        grade: total
        for grade in grades
        if grade.roster_entry and not grade.holds and (total := grade.scale_total(max_points)) is not None
    }
    return GradebookColumn(
        assignment_id=lesson.id,
        titles=list(lesson.title.values()),
        max_points=max_points,
        points={grade.student_id: total for grade, total in exported_totals.items()},
        requested_title=data.columns.get(lesson.id, ""),
        excused_ids={grade.student_id for grade in grades if grade.is_excused},
        change_times={
            change.student_id: change.timestamp for change in data.changes if change.assignment_id == lesson.id
        },
        unmatched_names=[grade.display_name for grade in grades if not grade.roster_entry],
        held_names=[grade.display_name for grade in grades if grade.roster_entry and grade.holds],
        has_late_penalty=any(grade.effective_grade.get_corrections().get(LATE) for grade in exported_totals),
    )
