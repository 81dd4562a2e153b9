"""The command `compose`, which adds a master made of other lessons' questions to a course."""

import tempfile
from collections.abc import Collection
from pathlib import Path

from autograder.composing.composition import Composition, CompositionRequest, compose_master
from autograder.course.lesson import Lesson
from autograder.course.parser import read_master
from autograder.errors import ReglabError
from autograder.pipeline.lesson_files import list_targets, replace_targets, stage_lesson


def compose_lesson(
    request: CompositionRequest, assignment_id: str, course_root: Path, *, overwrite: bool
) -> Composition:
    """Write the master for `request` to solutions/ and data/ of `course_root`, as the assignment `assignment_id`.

    With `overwrite`, it replaces that assignment's master and data directory. After a ReglabError nothing has changed.
    """
    targets = list_targets(assignment_id)
    if not overwrite and (existing := [str(target) for target in targets if (course_root / target).exists()]):
        raise ReglabError(f"{' and '.join(existing)} would be replaced. Choose another id, or pass --force.")
    composition = compose_master(request)
    for path in (*(outline.lesson.master for outline in request.numbers_by_outline), *composition.files.values()):
        if any(path.resolve().is_relative_to((course_root / target).resolve()) for target in targets):
            raise ReglabError(f"{assignment_id} would replace its own source, {path}. Choose another id.")

    with tempfile.TemporaryDirectory(dir=course_root, prefix=".compose-") as temporary_directory:
        staging_root = Path(temporary_directory)
        lesson = stage_composition(composition, assignment_id, staging_root)
        if ineffective_names := _find_ineffective_mistakes(lesson, composition.unverified_mistake_names):
            composition = compose_master(request, ineffective_names)
            stage_composition(composition, assignment_id, staging_root)
        replace_targets(targets, staging_root, course_root)
    return composition


def stage_composition(composition: Composition, assignment_id: str, staging_root: Path) -> Lesson:
    """Write `composition` to the course at `staging_root`, and return it parsed. Raises ReglabError."""
    master_name = composition.master_name
    master = stage_lesson(staging_root, assignment_id, master_name, composition.master_text, composition.files)
    try:
        return read_master(master)
    except ReglabError as error:
        cause = str(error).replace(str(master), master_name)
        raise ReglabError(f"These questions do not give a valid master, so nothing was written: {cause}") from None


def _find_ineffective_mistakes(lesson: Lesson, mistake_names: Collection[str]) -> list[str]:
    """Return those of `mistake_names` that change no answer of `lesson`. It runs nothing if there are none."""
    if not mistake_names:
        return []
    from autograder.build.mistake_effects import find_ineffective_mistakes
    from autograder.pipeline import runners

    with runners.create_course_runner() as runner:
        return find_ineffective_mistakes(lesson, mistake_names, runner)
