"""Keep an exam edition apart from the ordinary one, and find where its answers are available already."""

import zipfile
from contextlib import suppress
from pathlib import Path

from autograder.course.discovery import Course, find_bundled_course
from autograder.course.lesson import Lesson, Question
from autograder.errors import ReglabError
from autograder.labkit.checks.answer_key import KEY_FILE
from autograder.labkit.client.assignment_files import READ_ERRORS, read_key


def verify_same_edition(directory: Path, *, is_exam: bool) -> None:
    """Raise ReglabError if `directory` has a student.zip that is an exam and `is_exam` is False, or the reverse."""
    path = directory / "student.zip"
    if not path.exists():
        return
    answer_key = None
    with suppress(*READ_ERRORS), zipfile.ZipFile(path) as archive:
        answer_key = read_key(zipfile.Path(archive, KEY_FILE))
    was_exam = answer_key is not None and answer_key.is_exam  # An earlier version's key may be unreadable.
    if was_exam and not is_exam:
        raise ReglabError(f"{path} is an exam edition. Add --exam, or choose another --out for the ordinary edition.")
    if is_exam and not was_exam:
        raise ReglabError(
            f"{path} is not an exam edition: anyone who has it can read the answers. "
            f"Choose another --out, or delete {directory} if it was never handed out."
        )


def describe_exposure(lesson: Lesson) -> list[str]:
    """Return a warning for each other source of the answers of `lesson`: a bundled lesson, or one of its course."""
    bundled_course = find_bundled_course()
    warnings = []
    courses = [bundled_course]
    if bundled_course.root == lesson.course_root:
        warnings.append(
            f"{lesson.id} is in reglab's own course. Unless you added it, its solutions and answer keys are public."
        )
    else:
        courses.append(Course(lesson.course_root))
    for course in courses:
        for other in course.get_valid_lessons():
            names = [question.name for question in lesson.questions if _has_question(other, question)]
            if not names or other.master == lesson.master:
                continue
            source = (
                "of reglab's own course, whose solutions and answer keys are public"
                if course.is_bundled
                else "whose ordinary student.zip and solutions.zip have the answers"
            )
            warnings.append(f"{lesson.id} shares {', '.join(names)} with {other.id}, {source}.")
    return warnings


def _has_question(lesson: Lesson, question: Question) -> bool:
    """Return True if a question of `lesson` has the title of `question` in some language, and as many answers."""
    return any(
        len(other.answers) == len(question.answers)
        and not set(other.title.values()).isdisjoint(question.title.values())
        for other in lesson.questions
    )
