"""Add a master and its data directory to a course, either completely or not at all."""

import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from autograder.course.master_file import NOTEBOOK_NAME, SCRIPT_NAME
from autograder.errors import ReglabError
from autograder.fileio import write_atomically

ID_PATTERN = re.compile(r"[A-Za-z0-9]([\w.-]{0,62}\w)?", re.ASCII)


def list_targets(assignment_id: str) -> list[Path]:
    """Return the relative paths of both masters and of the data directory. Raises ReglabError for an invalid id."""
    if not ID_PATTERN.fullmatch(assignment_id):
        raise ReglabError(f"The id {assignment_id!r} must be at most 64 letters, digits, '-', '_' and '.', as hw1 is.")
    directory = Path("solutions", assignment_id)
    return [directory / NOTEBOOK_NAME, directory / SCRIPT_NAME, Path("data", assignment_id)]


def stage_lesson(
    staging_root: Path, assignment_id: str, master_name: str, master_text: str, files: Mapping[str, Path]
) -> Path:
    """Write a master and copy its data `files` to the course at `staging_root`, and return the master's path."""
    master = staging_root / "solutions" / assignment_id / master_name
    write_atomically(master, master_text)
    for name, path in files.items():
        target = staging_root / "data" / assignment_id / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)
    return master


def replace_targets(targets: Sequence[Path], staging_root: Path, course_root: Path) -> None:
    """Replace the relative paths `targets` of `course_root` by those of `staging_root`: all of them, or none."""
    moves = [(course_root / target, staging_root / "replaced" / target) for target in targets]
    moves += [(staging_root / target, course_root / target) for target in reversed(targets)]
    completed_moves = []
    try:
        for source, destination in moves:
            if source.exists():
                destination.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(source, destination)
                completed_moves.append((source, destination))
    except BaseException:
        for source, destination in reversed(completed_moves):
            shutil.move(destination, source)
        raise
