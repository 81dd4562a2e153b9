"""Write the feedback pages and the archives that return them, skipping those whose inputs are unchanged."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path

from autograder.gradebook.entry_values import format_entry_value
from autograder.gradebook.student_grade import StudentGrade
from autograder.gradebook.sync import ReportData
from autograder.reports.feedback import (
    build_feedback,
    describe_makeup,
    detect_class_languages,
    has_feedback,
    render_feedback_page,
)
from autograder.reports.feedback_archive import list_feedback_files, pack_feedback_archive
from autograder.reports.feedback_notebook import render_feedback_notebook
from autograder.reports.lms_exports import LmsExport, format_names, get_feedback_archive_name
from autograder.reports.manifest import Manifest
from autograder.reports.page_paths import PagePaths
from autograder.serialization import compute_digest

# A change to any source file in these packages may change a page.
RENDERER_PACKAGES = ("reports", "gradebook", "labkit/i18n")
RENDERER_SUFFIXES = (".py", ".html", ".css", ".toml")


class FeedbackWriter:
    """Writes the feedback on `data.grades` to `page_paths`, and records each file in `manifest`."""

    def __init__(self, data: ReportData, page_paths: PagePaths, manifest: Manifest) -> None:
        self._data = data
        self._page_paths = page_paths
        self._manifest = manifest
        self._class_languages = detect_class_languages(data.grades)
        lessons = {grade.assignment_id: grade.lesson for grade in data.grades}
        self._assignment_ids = sorted(assignment_id for assignment_id, lesson in lessons.items() if lesson)
        renderer_digest = _hash_renderer_source()
        assignment_digests = {
            assignment_id: compute_digest(
                renderer_digest, lesson and asdict(lesson), self._class_languages[assignment_id]
            )
            for assignment_id, lesson in lessons.items()
        }
        self._input_digests = {
            grade: compute_digest(assignment_digests[grade.assignment_id], _list_page_inputs(grade))
            for grade in filter(has_feedback, data.grades)
        }

    def write_pages(self) -> None:
        """Write each page that is missing, modified or outdated."""
        for grade, input_digest in self._input_digests.items():
            self._manifest.write_if_changed(self._get_page_path(grade), input_digest, partial(self._render_page, grade))

    def write_archives(self) -> list[LmsExport]:
        """Write a zip for each assignment and platform, and return them. `write_pages` must have run."""
        return [export for assignment_id in self._assignment_ids for export in self._write_zips(assignment_id)]

    def _write_zips(self, assignment_id: str) -> Iterator[LmsExport]:
        # A student who submitted only a make-up gets the feedback in the make-up's zip.
        grades = [
            grade
            for grade in self._input_digests
            if grade.assignment_id == assignment_id and (grade.submission or not grade.makeup_grade)
        ]
        files = list(list_feedback_files(grades, self._data.rosters.get(assignment_id)))
        reachable_grades = {file.grade for file in files}
        caveats = ""
        if unreachable_names := [grade.display_name for grade in grades if grade not in reachable_grades]:
            caveats += f". It cannot reach {format_names(unreachable_names)}"
        if held_names := [file.grade.display_name for file in files if file.grade.holds]:
            caveats += f". It has no feedback for the held grades of {format_names(held_names)}"
        exported_files = [file for file in files if not file.grade.holds]
        for platform in sorted({file.platform for file in exported_files}):
            members = [file for file in exported_files if file.platform == platform]
            relative_path = f"gradebooks/{get_feedback_archive_name(platform, assignment_id)}"
            input_digest = compute_digest([(file.name, self._input_digests[file.grade]) for file in members])
            pack_archive = partial(pack_feedback_archive, members, self._read_page, self._render_notebook)
            self._manifest.write_if_changed(relative_path, input_digest, pack_archive)
            description = f"returns the feedback of {len(members)}{caveats}"
            yield LmsExport(self._data.paths.root / relative_path, f"{platform}-feedback", assignment_id, description)

    def _get_page_path(self, grade: StudentGrade) -> str:
        return self._page_paths[grade.assignment_id, grade.student_id]

    def _read_page(self, grade: StudentGrade) -> bytes:
        return (self._data.paths.root / self._get_page_path(grade)).read_bytes()

    def _render_page(self, grade: StudentGrade) -> str:
        cells = self._data.load_cells(grade.submission)
        return render_feedback_page(build_feedback(grade, cells, self._class_languages[grade.assignment_id]))

    def _render_notebook(self, grade: StudentGrade) -> bytes:
        cells = self._data.load_cells(grade.submission)
        feedback = build_feedback(grade, cells, self._class_languages[grade.assignment_id])
        return render_feedback_notebook(feedback, grade.lesson, cells).encode()


def _list_page_inputs(grade: StudentGrade) -> list[object]:
    """Return the values of `grade` on which its page depends, without loading the notebook."""
    inputs: list[object] = [
        grade.name,
        grade.manual_points,
        grade.comments,
        {
            name: [(asdict(item), is_met) for item, is_met in results]
            for name, results in grade.criterion_results.items()
        },
        sorted(grade.voided_questions),
        sorted(grade.full_credit_questions),
        format_entry_value(grade.adjustment),
        format_entry_value(grade.late_exception),
        grade.is_excused,
        grade.is_late,
        grade.total,
        grade.policy.late_penalty_percent,
        bool(grade.holds),
        describe_makeup(grade, "en"),
    ]
    if submission := grade.submission:
        inputs += [submission.submission_id, submission.content.output_digest, submission.provenance.file]
        inputs += [submission.outcome.execution_count, submission.outcome.status]
    return inputs


def _hash_renderer_source() -> str:
    """Return a digest of the code, templates and catalogs that render a page, so that an upgrade rewrites all."""
    package_directory = Path(__file__).parents[1]
    paths = sorted(path for package in RENDERER_PACKAGES for path in (package_directory / package).rglob("*.*"))
    return compute_digest([path.read_text(encoding="utf-8") for path in paths if path.suffix in RENDERER_SUFFIXES])
