"""Build the zip from which a course platform returns each student's feedback."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from autograder.fileio import create_zip
from autograder.gradebook.student_grade import StudentGrade
from autograder.lms import PlatformIdentity, Roster, get_platform
from autograder.lms.exports import FEEDBACK_PAGE_NAME

FeedbackRenderer = Callable[[StudentGrade], bytes]


@dataclass(frozen=True)
class FeedbackFile:
    """One member of a feedback archive."""

    platform: str
    name: str  # Its path in the archive, by which the platform finds the student.
    grade: StudentGrade


def list_feedback_files(grades: Sequence[StudentGrade], roster: Roster | None) -> Iterator[FeedbackFile]:
    """Yield a file for each of `grades` that a platform can deliver. `grades` and `roster` are of one assignment."""
    matching_roster = roster if roster and _is_roster_for_assignment(roster, grades) else None
    for grade in grades:
        if feedback_file := _create_file_from_roster(grade, matching_roster) or _create_file_from_upload(grade):
            yield feedback_file


def _is_roster_for_assignment(roster: Roster, grades: Sequence[StudentGrade]) -> bool:
    """Return True if `roster` has the id of any submission in `grades`, and so was exported for this assignment."""
    return any(
        submission.hints.platform == roster.platform_name and submission.submitter_id == grade.student_id
        for grade in grades
        if grade.roster_entry
        for submission in grade.submissions
    )


def _create_file_from_roster(grade: StudentGrade, roster: Roster | None) -> FeedbackFile | None:
    if roster is None or grade.roster_entry is None:
        return None
    platform = get_platform(roster.platform_name)
    path = platform.get_roster_feedback_path(roster, PlatformIdentity(grade.student_id, grade.name))
    return FeedbackFile(platform.name, path, grade) if path else None


def _create_file_from_upload(grade: StudentGrade) -> FeedbackFile | None:
    # Feedback on a manually assigned file would go to the student who uploaded it.
    uploads = [
        submission
        for submission in grade.submissions
        if submission.hints.platform and not submission.attribution.is_manually_assigned
    ]
    if not uploads:
        return None
    # A platform may know only the files of the latest attempt.
    latest = max(uploads, key=lambda submission: (submission.provenance.batch, submission is grade.submission))
    platform = get_platform(latest.hints.platform)
    path = platform.get_feedback_path(PlatformIdentity(latest.submitter_id, latest.hints.name), latest.provenance.file)
    return FeedbackFile(platform.name, path, grade) if path else None


def pack_feedback_archive(
    files: Iterable[FeedbackFile], render_page: FeedbackRenderer, render_notebook: FeedbackRenderer
) -> bytes:
    """Return a zip of `files`. By its extension, each is a notebook, a zip of page and notebook, or else a page."""

    def render_file(file: FeedbackFile) -> bytes:
        extension = PurePosixPath(file.name).suffix.lower()
        if extension == ".ipynb":
            return render_notebook(file.grade)
        if extension != ".zip":
            return render_page(file.grade)
        members = [(FEEDBACK_PAGE_NAME, render_page(file.grade))]
        if file.grade.result:
            members.append(("feedback.ipynb", render_notebook(file.grade)))
        return create_zip(members)

    return create_zip((file.name, render_file(file)) for file in files)
