"""The commands on a course: `build` and `release`."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.build import artifacts
from autograder.build.data_sampling import load_secret
from autograder.course.discovery import Course
from autograder.course.lesson import Lesson
from autograder.errors import ReglabError
from autograder.pipeline import runners

logger = logging.getLogger(__name__)


def build_lessons(course: Course, id_prefixes: Sequence[str], *, is_dry_run: bool) -> Iterator[tuple[str, list[str]]]:
    """Build the lessons that `id_prefixes` select, or all, and yield each one's id with its stale paths.

    Unless `is_dry_run`, those paths have been rewritten or deleted by then. A lesson with errors does not stop the
    others: one ReglabError with the errors of all is raised at the end.
    """
    assignment_ids = list(dict.fromkeys(map(course.resolve_id, id_prefixes or course.ids)))
    errors: dict[str, ReglabError] = {}  # By assignment id.

    def record_error(lesson: Lesson, error: ReglabError) -> None:
        _log_warnings(lesson)
        errors[lesson.id] = error

    with runners.create_course_runner() as runner:
        runner.start_workers()
        lessons = []
        for assignment_id in assignment_ids:
            try:
                lessons.append(course.get_lesson(assignment_id))
            except ReglabError as error:
                errors[assignment_id] = error
        for lesson, files in artifacts.build_artifacts(lessons, runner, on_error=record_error):
            _log_warnings(lesson)
            stale_paths = artifacts.find_stale_paths(course.root, lesson, files)
            if not is_dry_run:
                artifacts.save_artifacts(course.root, files, stale_paths)
                artifacts.copy_modules(course.root / "assignments" / lesson.id)
            yield lesson.id, stale_paths
    if errors:
        failed_ids = [assignment_id for assignment_id in assignment_ids if assignment_id in errors]
        messages = [str(errors[assignment_id]) for assignment_id in failed_ids]
        raise ReglabError("\n".join([f"{', '.join(failed_ids)} could not be built.", *messages]))


def release_lessons(
    lessons: Sequence[Lesson], output_directory: Path, *, data: str, language: str | None, is_exam: bool = False
) -> Iterator[Lesson]:
    """Write the zips of each of `lessons` to `output_directory`/ID, and yield the lesson when they are written.

    `data` is "stand-in", "real", or a directory with the real files. `language` defaults to each lesson's first.
    Raises ReglabError, before anything is written, if a directory holds the other edition than `is_exam` selects.
    """
    from autograder.release import editions  # `build` does not need these.
    from autograder.release.zips import write_release

    for lesson in lessons:
        editions.verify_same_edition(output_directory / lesson.id, is_exam=is_exam)
    secret = load_secret(output_directory / ".secret")
    with runners.create_course_runner() as runner:
        for lesson in lessons:
            lesson_directory = output_directory.resolve() / lesson.id
            write_release(
                lesson, runner, lesson_directory, data=data, language=language, secret=secret, is_exam=is_exam
            )
            _log_warnings(lesson)
            if is_exam:
                for warning in editions.describe_exposure(lesson):
                    logger.warning("Warning: %s", warning)
            yield lesson


def _log_warnings(lesson: Lesson) -> None:
    """Log the problems of `lesson` that did not stop its build."""
    for problem in sorted(lesson.warnings):
        logger.warning("Warning: %s", problem.format_message(lesson.master))
